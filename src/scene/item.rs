//! One table of a scene: an effect, the camera or the view, with the values that were given for it.

use std::path::Path;

use super::{
    SceneError, body::Body, brushes::SceneTrail, keyframes::Keyframes, texture_file::TextureFile,
};
use crate::{
    effect::{Parameter, Parameters, unknown_parameter},
    error::{Error, Result},
    handle::TextureId,
    renderer::Frame,
};

/// What the file, or an edit, says of one parameter.
#[derive(Debug)]
pub(super) enum Written {
    Value(Vec<f64>),
    Keyframes(Keyframes),
    Texture(TextureFile, TextureId),
}

#[derive(Debug)]
pub(super) struct Entry {
    pub parameter: Parameter,
    pub written: Written,
}

impl Entry {
    /// Keyframes give their first value.
    pub fn apply(&self, values: &mut dyn Parameters) -> Result<()> {
        let name = self.parameter.name();
        match &self.written {
            Written::Value(value) => values.set(name, value),
            Written::Keyframes(keyframes) => values.set(name, &keyframes.keys[0].1),
            Written::Texture(_, texture) => values.set_texture(name, *texture),
        }
    }
}

/// An effect of a [`Scene`](super::Scene), its camera or its view. Its parameters are the keys of
/// its table, with values as [`Parameters`](crate::Parameters) has them.
#[derive(Debug)]
pub struct Item {
    pub(super) body: Body,
    pub(super) name: String,
    pub(super) line: usize,
    pub(super) enabled: bool,
    pub(super) entries: Vec<Entry>,
    /// Only for its memory, so that animating does not allocate.
    animated: Vec<f64>,
}

impl Item {
    pub(super) fn new(body: Body, line: usize, entries: Vec<Entry>) -> Self {
        Self { body, name: String::new(), line, enabled: true, entries, animated: Vec::new() }
    }

    /// Its `kind`, `"camera"` or `"view"`.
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

    /// Turns an effect on or off. A camera or a view ignores it.
    pub fn set_enabled(&mut self, enabled: bool) {
        self.enabled = enabled;
    }

    /// Describes its parameters.
    pub fn parameters(&self) -> Vec<Parameter> {
        self.body.values().parameters()
    }

    /// A parameter's value at the scene's time.
    pub fn get(&self, name: &str) -> Option<Vec<f64>> {
        self.body.values().get(name)
    }

    /// Sets a parameter, in place of any keyframes.
    pub fn set(&mut self, name: &str, value: &[f64]) -> Result<()> {
        let parameters = self.parameters();
        let parameter = parameters.iter().find(|parameter| parameter.name == name);
        let parameter = parameter.ok_or_else(|| unknown_parameter(name, &parameters))?.clone();
        self.body.values_mut().set(name, value)?;
        let written = Written::Value(value.into());
        match self.entries.iter_mut().find(|entry| entry.parameter.name == name) {
            Some(entry) => entry.written = written,
            None => self.entries.push(Entry { parameter, written }),
        }
        Ok(())
    }

    /// Whether a parameter has keyframes.
    pub fn is_keyframed(&self, name: &str) -> bool {
        self.keyframes(name).is_some()
    }

    fn keyframes(&self, name: &str) -> Option<&Keyframes> {
        match self.written(name)? {
            Written::Keyframes(keyframes) => Some(keyframes),
            _ => None,
        }
    }

    pub(super) fn draw(&self, frame: &mut Frame<'_>) -> Result<()> {
        let Some(effect) = self.body.effect() else { return Ok(()) };
        match effect.instance.typed() {
            Some(trail) => {
                let rect = self.keyframes("rect");
                frame.draw_named(&self.name, &SceneTrail { trail, brushes: &effect.brushes, rect })
            }
            None => frame.draw_named(&self.name, &effect.instance),
        }
    }

    pub(super) fn written(&self, name: &str) -> Option<&Written> {
        self.entries.iter().find(|entry| entry.parameter.name == name).map(|entry| &entry.written)
    }

    pub(super) fn animate(&mut self, time: f64) -> Result<()> {
        for Entry { parameter, written } in &self.entries {
            if let Written::Keyframes(keyframes) = written {
                self.animated.clear();
                self.animated.extend(keyframes.at(time, parameter.kind()));
                self.body.values_mut().set(parameter.name(), &self.animated)?;
            }
        }
        match &self.body {
            Body::Camera(lens) if !lens.camera(1.0).view_projection().is_finite() => {
                Err(Error::invalid("look_at", "apart from `eye`"))
            }
            _ => Ok(()),
        }
    }

    /// Takes a shader's new instance. What was written stays, where it still fits.
    #[cfg(feature = "hot-reload")]
    pub(super) fn replace_instance(&mut self, instance: crate::effect::EffectInstance) {
        let Body::Effect(effect) = &mut self.body else { return };
        effect.instance = instance;
        if let Some(mesh) = &effect.mesh {
            // It was compiled for meshes, as the one before it was, so this cannot fail.
            let _ = effect.instance.set_mesh(mesh.id, mesh.pose.model());
        }
        let parameters = effect.parameters();
        self.entries.retain(|entry| {
            let Parameter { name, accepts, .. } = &entry.parameter;
            let is_same = |new: &Parameter| new.name == *name && new.kind() == accepts.kind;
            parameters.iter().any(is_same) && entry.apply(effect.as_mut()).is_ok()
        });
    }

    pub(super) fn error(&self, path: &Path, cause: Error) -> SceneError {
        SceneError::new(path, Some(self.line), format!("{}: {cause}", self.kind()))
    }
}
