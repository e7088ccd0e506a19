//! One table of a scene: an effect, the camera or the view, with the values that were given for it.

use std::path::Path;

use super::{SceneError, body::Body, texture_file::TextureFile};
use crate::{
    clip::{Keyframes, Layer, TrailPast},
    draw::{Effect, Painter},
    easing::Easing,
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
    /// The parameter of this name that its clip exposes.
    Input(String),
}

impl Written {
    /// The parameter of its clip that it uses.
    pub fn input(&self) -> Option<&str> {
        match self {
            Self::Input(name) => Some(name),
            Self::Keyframes(keyframes) => keyframes.times.as_deref(),
            _ => None,
        }
    }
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
            Written::Input(_) => Ok(()),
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

    /// Sets a parameter, in place of any keyframes or any parameter of its clip.
    pub fn set(&mut self, name: &str, value: &[f64]) -> Result<()> {
        self.write(Entry {
            parameter: self.parameter(name)?,
            written: Written::Value(value.into()),
        })
    }

    /// Whether a parameter has keyframes.
    pub fn is_keyframed(&self, name: &str) -> bool {
        self.written_keyframes(name).is_some()
    }

    /// A parameter's keyframes, if it has any: each is a time and a value.
    pub fn keyframes(&self, name: &str) -> impl Iterator<Item = (f64, &[f64])> {
        let keys = self.written_keyframes(name).into_iter().flat_map(|it| &it.keys);
        keys.map(|(time, value)| (*time, value.as_slice()))
    }

    /// The easing between a parameter's keyframes, if it has any.
    pub fn easing(&self, name: &str) -> Option<Easing> {
        self.written_keyframes(name).map(|it| it.easing)
    }

    /// Gives a parameter keyframes, in order of time. Their `loop` and `times` stay. The value
    /// follows them from the next [`set_time`](super::Scene::set_time).
    pub fn set_keyframes<'a>(
        &mut self,
        name: &str,
        keys: impl IntoIterator<Item = (f64, &'a [f64])>,
        easing: Easing,
    ) -> Result<()> {
        let parameter = self.parameter(name)?;
        let old = self.written_keyframes(name);
        let keyframes = Keyframes {
            keys: keys.into_iter().map(|(time, value)| (time, value.into())).collect(),
            easing: if parameter.accepts.choices.is_empty() { easing } else { Easing::Step },
            loops: old.is_some_and(|old| old.loops),
            times: old.and_then(|old| old.times.clone()),
        };
        keyframes.check(&parameter)?;
        self.write(Entry { parameter, written: Written::Keyframes(keyframes) })
    }

    /// The name of the parameter of its clip that a parameter takes, or is multiplied by.
    pub fn clip_parameter(&self, name: &str) -> Option<&str> {
        self.written(name)?.input()
    }

    fn parameter(&self, name: &str) -> Result<Parameter> {
        let parameters = self.parameters();
        let parameter = parameters.iter().find(|parameter| parameter.name == name);
        parameter.cloned().ok_or_else(|| unknown_parameter(name, &parameters))
    }

    fn write(&mut self, new: Entry) -> Result<()> {
        new.apply(self.body.values_mut())?;
        match self.entries.iter_mut().find(|entry| entry.parameter.name == new.parameter.name) {
            Some(entry) => *entry = new,
            None => self.entries.push(new),
        }
        Ok(())
    }

    fn written_keyframes(&self, name: &str) -> Option<&Keyframes> {
        match self.written(name)? {
            Written::Keyframes(keyframes) => Some(keyframes),
            _ => None,
        }
    }

    pub(super) fn draw(&self, frame: &mut Frame<'_>) -> Result<()> {
        let Some(effect) = self.body.effect() else { return Ok(()) };
        let past = TrailPast { rect: self.written_keyframes("rect"), period: None };
        frame.draw_named(&self.name, &LayerWithPast(&effect.layer, past))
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

    /// Takes a shader's or a clip's new instance. What was written stays, where it still fits.
    #[cfg(feature = "hot-reload")]
    pub(super) fn replace_instance(&mut self, instance: crate::effect::EffectInstance) {
        let Body::Effect(effect) = &mut self.body else { return };
        let layer = &mut effect.layer;
        layer.instance = instance;
        // It was compiled for meshes, as the one before it was, so this cannot fail.
        let _ = layer.apply_pose();
        let parameters = layer.parameters();
        self.entries.retain(|entry| {
            let Parameter { name, accepts, .. } = &entry.parameter;
            let is_same = |new: &Parameter| new.name == *name && new.kind() == accepts.kind;
            parameters.iter().any(is_same) && entry.apply(layer).is_ok()
        });
    }

    pub(super) fn error(&self, path: &Path, cause: Error) -> SceneError {
        SceneError::new(path, Some(self.line), format!("{}: {cause}", self.kind()))
    }
}

struct LayerWithPast<'a>(&'a Layer, TrailPast<'a>);

impl Effect for LayerWithPast<'_> {
    fn draw(&self, painter: &mut Painter<'_>) -> Result<()> {
        self.0.draw(painter, self.1)
    }
}
