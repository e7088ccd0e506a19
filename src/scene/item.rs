//! One table of a scene: an effect or the camera, with the values that were given for it.

use std::path::{Path, PathBuf};

use super::{SceneError, body::Body, keyframes::Keyframes};
use crate::{
    effect::{Parameter, ParameterKind},
    error::Result,
};

/// What the file, or an edit, says of one parameter.
#[derive(Debug)]
pub(super) enum Given {
    Value(Vec<f64>),
    Keyframes(Keyframes),
    File(PathBuf),
}

#[derive(Debug)]
pub(super) struct Entry {
    pub name: String,
    pub kind: ParameterKind,
    pub given: Given,
}

/// An effect of a [`Scene`](super::Scene), or its camera. Its parameters are the keys of its table,
/// with values as [`Parameters`](crate::Parameters) has them.
#[derive(Debug)]
pub struct Item {
    pub(super) body: Body,
    pub(super) name: String,
    pub(super) line: usize,
    pub(super) enabled: bool,
    pub(super) entries: Vec<Entry>,
}

impl Item {
    /// Its `kind`, or `"camera"`.
    pub fn kind(&self) -> &str {
        self.body.kind()
    }

    /// Its `name`, or `""`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it is drawn.
    pub fn is_enabled(&self) -> bool {
        self.enabled
    }

    /// Turns an effect on or off. A camera ignores it.
    pub fn set_enabled(&mut self, enabled: bool) {
        self.enabled = enabled;
    }

    /// Describes its parameters.
    pub fn parameters(&self) -> Vec<Parameter> {
        self.body.parameters()
    }

    /// A parameter's value at the scene's time.
    pub fn get(&self, name: &str) -> Option<Vec<f64>> {
        self.body.get(name)
    }

    /// Sets a parameter, in place of any keyframes.
    pub fn set(&mut self, name: &str, value: &[f64]) -> Result<()> {
        self.body.set(name, value)?;
        let given = Given::Value(value.into());
        if let Some(entry) = self.entries.iter_mut().find(|entry| entry.name == name) {
            entry.given = given;
        } else if let Some(parameter) = self.parameters().iter().find(|it| it.name == name) {
            self.entries.push(Entry { name: name.into(), kind: parameter.kind(), given });
        }
        Ok(())
    }

    /// Whether a parameter has keyframes.
    pub fn is_keyframed(&self, name: &str) -> bool {
        self.entries.iter().any(|it| it.name == name && matches!(it.given, Given::Keyframes(_)))
    }

    pub(super) fn animate(&mut self, time: f64) -> Result<()> {
        for Entry { name, kind, given } in &self.entries {
            if let Given::Keyframes(keyframes) = given {
                self.body.set(name, &keyframes.at(time, *kind)[..kind.components()])?;
            }
        }
        self.body.check()
    }

    #[cfg(feature = "hot-reload")]
    pub(super) fn reload(&mut self, renderer: &mut crate::renderer::Renderer) -> Result<()> {
        let Body::Shader(shader) = &mut self.body else { return Ok(()) };
        shader.effect.reload(renderer)?;
        let parameters = self.parameters();
        self.entries.retain(|entry| {
            parameters.iter().any(|it| it.name == entry.name && it.kind() == entry.kind)
        });
        Ok(())
    }

    pub(super) fn error(&self, path: &Path, cause: crate::error::Error) -> SceneError {
        SceneError::new(path, Some(self.line), format!("{}: {cause}", self.kind()))
    }
}
