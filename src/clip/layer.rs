//! One effect of a script, with what is said of it.

use glam::UVec2;

use super::{
    group::Group,
    keyframes::{Keyframes, Ramp},
    pose::{Pose, PosedInstance, PosedMesh, Slot},
    solids::Solid,
    stance::Stance,
};
use crate::{
    draw::Facing,
    easing::Easing,
    effect::{BrushPath, Definition, EffectInstance, Parameter, Parameters, Variation},
    error::{Error, Result, check_count},
    handle::{MeshId, TextureId},
    limits::MAX_BRUSHES,
    renderer::Renderer,
    resources::CanvasDesc,
};

/// One effect of a [`Script`](crate::Script): an `[[effect]]` of a file, or one that code made.
///
/// Its parameters have the names and units of files. Setting one takes the place of its keyframes,
/// or of the clip's parameter that it had.
#[derive(Clone, Debug)]
pub struct Layer {
    /// They are those of the settings, with keyframes at their first key.
    pub(super) values: PosedInstance,
    /// By the name of the parameter, in the order that they were given.
    pub(crate) settings: Vec<(String, Setting)>,
    /// The same for ranges and curves. A parameter with a range has no setting.
    pub(crate) variations: Vec<(String, Variation)>,
    pub(crate) name: String,
    /// The name of another layer.
    pub(crate) parent: Option<String>,
    pub(crate) is_enabled: bool,
    /// The size of its canvas.
    pub(crate) resolution: Option<UVec2>,
    pub(crate) brushes: Vec<BrushPath>,
    pub(crate) cues: Cues,
    #[cfg(feature = "scene")]
    pub(crate) origin: Origin,
    /// Where its table begins in its file.
    #[cfg(feature = "scene")]
    pub(crate) line: Option<usize>,
}

/// What a layer says of one parameter.
#[derive(Clone, Debug)]
pub(crate) enum Setting {
    Value(Vec<f64>),
    Keyframes(Keyframes),
    Texture(TextureId),
    /// Whatever the game gives the clip's parameter of this name.
    Input(String),
    Ramp(Ramp),
}

impl Setting {
    /// The parameter of its clip that it uses.
    pub fn input(&self) -> Option<&str> {
        match self {
            Self::Input(name) => Some(name),
            Self::Keyframes(keyframes) => keyframes.times.as_deref(),
            _ => None,
        }
    }
}

/// What only a layer of a clip has.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cues {
    /// When it is drawn: from the first time, until the second.
    pub during: Option<[f64; 2]>,
    /// The parameters that make it flash, besides those that its effect declares.
    pub flashes: Vec<String>,
    /// The same for shakes.
    pub shakes: Vec<String>,
}

/// Where a layer's effect came from, so that its file can be written again.
#[cfg(feature = "scene")]
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Origin {
    /// It has values that no file could name.
    Code,
    /// The renderer has it by name.
    Named,
    #[cfg_attr(not(feature = "hot-reload"), allow(dead_code, reason = "nothing compiles it"))]
    Shader(crate::effect::ShaderRequest),
    Clip(std::path::PathBuf),
}

impl Layer {
    /// A typed effect or an instance. It keeps its values, until they are set or have keyframes.
    pub fn new(effect: impl Into<EffectInstance>) -> Self {
        Self {
            values: PosedInstance { instance: effect.into(), mesh: None, stance: Stance::DEFAULT },
            settings: Vec::new(),
            variations: Vec::new(),
            name: String::new(),
            parent: None,
            is_enabled: true,
            resolution: None,
            brushes: Vec::new(),
            cues: Cues::default(),
            #[cfg(feature = "scene")]
            origin: Origin::Code,
            #[cfg(feature = "scene")]
            line: None,
        }
    }

    /// A layer that draws nothing, and serves as a [parent](Self::set_parent). Its parameters are
    /// `center`, `rotation`, `position`, `angles`, `scale`, `modulate` and `visible`.
    pub fn group() -> Self {
        Self::new(Group::DEFAULT)
    }

    /// The name of its effect, or its `kind` in its file.
    pub fn kind(&self) -> &str {
        #[cfg(feature = "scene")]
        if let Origin::Shader(request) = &self.origin {
            let is_for_particles = request.shader_for == crate::effect::ShaderFor::Particles;
            return if is_for_particles { "particles" } else { "shader" };
        }
        self.instance().kind()
    }

    /// Its `name` in its file, or `""`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Names it, for its children and for captures.
    pub fn set_name(&mut self, name: &str) {
        self.name = name.into();
    }

    /// The name of its parent.
    pub fn parent(&self) -> Option<&str> {
        self.parent.as_deref()
    }

    /// Makes this layer move, rotate, scale, fade and hide with the layer of that name.
    pub fn set_parent(&mut self, parent: Option<&str>) {
        self.parent = parent.map(String::from);
    }

    /// The start and end that [`set_during`](Self::set_during) or its file gave it, if any.
    pub fn during(&self) -> Option<[f64; 2]> {
        self.cues.during
    }

    /// Whether it is drawn.
    pub fn is_enabled(&self) -> bool {
        self.is_enabled
    }

    /// Turns it on or off. A scene's cameras ignore it.
    pub fn set_enabled(&mut self, is_enabled: bool) {
        self.is_enabled = is_enabled;
    }

    /// A parameter's value at `time`, before any factor multiplies its keyframes.
    pub fn value_at(&self, name: &str, time: f64) -> Option<Vec<f64>> {
        let Some(keyframes) = self.keyframes(name) else { return self.get(name) };
        let (slot, parameter) = self.values.find(name).ok()?;
        // Through the effect, so that it has the precision that is drawn.
        let mut values = self.values.clone();
        values.store(slot, &keyframes.at(time, &parameter.accepts).collect::<Vec<_>>());
        values.load(slot)
    }

    /// A parameter's keyframes, if it has any.
    pub fn keyframes(&self, name: &str) -> Option<&Keyframes> {
        match self.setting(name)? {
            Setting::Keyframes(keyframes) => Some(keyframes),
            _ => None,
        }
    }

    /// Gives a parameter keyframes.
    pub fn set_keyframes(&mut self, name: &str, keyframes: Keyframes) -> Result<()> {
        self.write(name, Setting::Keyframes(keyframes))
    }

    /// The name of the clip's parameter that feeds or multiplies the layer's parameter `name`.
    pub fn clip_parameter(&self, name: &str) -> Option<&str> {
        self.setting(name)?.input()
    }

    /// Makes the layer's parameter `name` take the value that the game gives to the clip's
    /// parameter `clip_parameter`.
    pub fn set_clip_parameter(&mut self, name: &str, clip_parameter: &str) -> Result<()> {
        self.write(name, Setting::Input(clip_parameter.into()))
    }

    /// Sets its `facing` and its `axis`, which only a flat effect has.
    pub fn set_facing(&mut self, facing: Facing) -> Result<()> {
        let (choice, axis) = Stance::values_of(facing);
        if let Some(axis) = axis {
            self.set("axis", &axis.as_dvec3().to_array())?;
        }
        self.set("facing", &[choice.into()])
    }

    /// Draws it only from `start` until `end`. Default: the whole clip.
    pub fn set_during(&mut self, start: f64, end: f64) -> Result<()> {
        if start.partial_cmp(&end).is_none_or(std::cmp::Ordering::is_gt) {
            return Err(Error::invalid("during", "[start, end], in order"));
        }
        self.cues.during = Some([start, end]);
        Ok(())
    }

    /// Names the parameters that make it flash. At 0 each must turn its flash off.
    pub fn set_flashes(&mut self, parameters: &[&str]) {
        self.cues.flashes = parameters.iter().map(|&name| name.into()).collect();
    }

    /// Names the parameters that make the picture shake. At 0 each must turn its shake off.
    pub fn set_shakes(&mut self, parameters: &[&str]) {
        self.cues.shakes = parameters.iter().map(|&name| name.into()).collect();
    }

    /// Has each playback borrow a canvas of this size, if its effect [needs](crate::Needs) one.
    pub fn set_resolution(&mut self, size: UVec2) -> Result<()> {
        CanvasDesc::new(size).check()?;
        self.resolution = Some(size);
        Ok(())
    }

    /// Adds a brush, for an effect that [takes them](crate::Needs::brushes).
    pub fn add_brush(&mut self, brush: BrushPath) -> Result<()> {
        check_count("brushes", self.brushes.len() + 1, MAX_BRUSHES)?;
        brush.check()?;
        self.brushes.push(brush);
        Ok(())
    }

    /// One that is turned off never shows, and its clip keeps the parameters that it uses.
    pub(super) fn shown_during(&self) -> Option<[f64; 2]> {
        if self.is_enabled { self.cues.during } else { Some([0.0, 0.0]) }
    }

    pub(crate) fn instance(&self) -> &EffectInstance {
        &self.values.instance
    }

    /// To give it what is no setting, and is not saved.
    #[cfg(feature = "scene")]
    pub(crate) fn instance_mut(&mut self) -> &mut EffectInstance {
        &mut self.values.instance
    }

    #[cfg(feature = "scene")]
    pub(crate) fn solid(&self) -> Option<&Solid> {
        self.values.mesh.as_ref().map(|mesh| &mesh.solid)
    }

    pub(crate) fn set_solid(&mut self, solid: Solid, id: MeshId) -> Result<()> {
        self.values.mesh = Some(PosedMesh { id, solid, pose: Pose::DEFAULT });
        self.values.apply_pose()
    }

    #[cfg(feature = "scene")]
    pub(crate) fn parameter(&self, name: &str) -> Result<Parameter> {
        self.values.find(name).map(|(_, parameter)| parameter)
    }

    pub(crate) fn setting(&self, name: &str) -> Option<&Setting> {
        self.settings.iter().find(|(known, _)| known == name).map(|(_, setting)| setting)
    }

    /// Checks a setting, and puts it in place of any that the parameter had.
    pub(crate) fn write(&mut self, name: &str, mut setting: Setting) -> Result<()> {
        let (slot, parameter) = self.values.find(name)?;
        let add_z = |value: &mut Vec<f64>| {
            if parameter.accepts.may_lack_z && value.len() == 2 {
                value.push(0.0);
            }
        };
        match &mut setting {
            Setting::Keyframes(_) | Setting::Input(_) if parameter.accepts.is_list => {
                return Err(Error::invalid(name, "a plain list, which does not change"));
            }
            Setting::Value(value) => {
                add_z(value);
                parameter.accepts.check(name, value)?;
                self.values.store(slot, &widened(value, &parameter));
            }
            Setting::Keyframes(keyframes) => {
                keyframes.keys.iter_mut().for_each(|(_, key)| add_z(key));
                keyframes.check(&parameter)?;
                // Nothing lies between two choices, though a third may have a number between theirs.
                if !parameter.accepts.choices.is_empty() {
                    keyframes.easing = Easing::Step;
                    keyframes.easings.clear();
                }
                keyframes.keys.iter_mut().for_each(|(_, key)| parameter.accepts.widen(key));
                self.values.store(slot, &keyframes.keys[0].1);
            }
            Setting::Texture(texture) => match slot {
                Slot::Instance(index) => self.values.instance.set_texture_at(index, *texture)?,
                Slot::Pose(_) | Slot::Stance(_) => parameter.accepts.check_texture(name)?,
            },
            Setting::Input(_) | Setting::Ramp(_) => {}
        }
        if let Some((_, variation)) = self.variations.iter_mut().find(|(known, _)| known == name) {
            variation.random = None;
        }
        match self.settings.iter_mut().find(|(known, _)| known == name) {
            Some((_, old)) => *old = setting,
            None => self.settings.push((name.into(), setting)),
        }
        Ok(())
    }

    /// Shows an editor the default of the clip's parameter `input`, in all that take its value.
    #[cfg(feature = "scene")]
    pub(crate) fn show_default(&mut self, input: &str, default: &[f64]) {
        for (name, setting) in &self.settings {
            // One that does not fit is refused when the clip is made.
            if matches!(setting, Setting::Input(taken) if taken == input)
                && let Ok((slot, parameter)) = self.values.find(name)
                && parameter.accepts.check(name, default).is_ok()
            {
                self.values.store(slot, &widened(default, &parameter));
            }
        }
    }

    /// Takes the new instance of a shader or a clip that was reloaded. The settings stay, where
    /// they still fit.
    #[cfg(all(feature = "scene", feature = "hot-reload"))]
    pub(crate) fn replace_instance(&mut self, instance: EffectInstance) {
        let old = self.values.clone();
        self.values.instance = instance;
        // It was compiled for meshes if the one before it was, so this cannot fail.
        let _ = self.values.apply_pose();
        for (name, setting) in std::mem::take(&mut self.settings) {
            let kind_in = |values: &PosedInstance| Some(values.find(&name).ok()?.1.kind());
            if kind_in(&old) == kind_in(&self.values) {
                let _ = self.write(&name, setting);
            }
        }
        for (name, variation) in std::mem::take(&mut self.variations) {
            let _ = self.set_variation(&name, &variation);
        }
    }
}

/// With a number for each axis. The setting stays as short as it was written.
fn widened(value: &[f64], parameter: &Parameter) -> Vec<f64> {
    let mut value = value.to_vec();
    parameter.accepts.widen(&mut value);
    value
}

/// The effect that a file's `kind` names. One of the host's hides a group, as it would any other.
pub(crate) fn instance_named(renderer: &Renderer, kind: &str) -> Result<EffectInstance> {
    let group = |error| if kind == Group::NAME { Ok(Group::DEFAULT.into()) } else { Err(error) };
    renderer.instance(kind).or_else(group)
}

/// `get` gives the first key of a parameter that has keyframes.
impl Parameters for Layer {
    fn parameters(&self) -> Vec<Parameter> {
        self.values.parameters()
    }

    fn get(&self, name: &str) -> Option<Vec<f64>> {
        self.values.load(self.values.find(name).ok()?.0)
    }

    fn set(&mut self, name: &str, value: &[f64]) -> Result<()> {
        self.write(name, Setting::Value(value.into()))
    }

    fn set_texture(&mut self, name: &str, texture: TextureId) -> Result<()> {
        self.write(name, Setting::Texture(texture))
    }

    fn variation(&self, name: &str) -> Option<Variation> {
        let given = self.variations.iter().find(|(known, _)| known == name);
        given.map(|(_, variation)| variation.clone()).or_else(|| self.instance().variation(name))
    }

    /// A random range takes the place of keyframes, or of the clip's parameter. Curves multiply them.
    fn set_variation(&mut self, name: &str, variation: &Variation) -> Result<()> {
        variation.check(name, &self.values.find(name)?.1.accepts)?;
        let was_random = self.variation(name).is_some_and(|old| old.random.is_some());
        self.values.instance.set_variation(name, variation)?;
        self.variations.retain(|(known, _)| known != name);
        self.variations.push((name.into(), variation.clone()));
        if variation.random.is_some() {
            self.settings.retain(|(known, _)| known != name);
        } else if let Some(middle) = self.get(name).filter(|_| was_random) {
            self.set(name, &middle)?;
        }
        Ok(())
    }
}
