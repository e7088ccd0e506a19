//! The one document. A clip's TOML, its packed file, a scene and code all come to this.

use super::{
    layer::{Layer, Setting},
    rounding::{allowance, within_loop},
};
use crate::{
    error::{Error, Result, check_range},
    handle::TextureId,
    limits::{MAX_SCALE, MAX_TIME},
};

/// The description of a clip, for [`Clip::new`](crate::Clip::new). Its methods match the keys of a
/// clip's file.
///
/// ```
/// use ashfx::{Clip, Easing, Keyframes, Layer, Script, Shockwave, glam::Vec2};
///
/// let mut ring = Layer::new(Shockwave::new(Vec2::ZERO, 600.0));
/// let growth = Keyframes::new([(0.0, [0.05]), (0.6, [0.75])]).easing(Easing::Out);
/// ring.set_keyframes("radius", growth)?;
/// ring.set_keyframes("strength", Keyframes::new([(0.0, [0.5]), (0.6, [0.0])]).times("power"))?;
/// let clip = Clip::new(Script::new(0.6).parameter("power", &[1.0]).layer(ring))?;
/// # Ok::<(), ashfx::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Script {
    /// What captures, timings and plans call it. It may be empty.
    pub(crate) name: String,
    pub(crate) head: Head,
    pub(crate) inputs: Vec<Input>,
    pub(crate) layers: Vec<Layer>,
}

/// What holds for the whole clip.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Head {
    pub duration: f64,
    pub ending: Ending,
    /// The part that repeats, if that is not the whole. The intro is before it and the outro after.
    pub loop_span: Option<[f64; 2]>,
    /// Whether a stop waits for the end of the lap.
    pub finishes_loop: bool,
    /// Whether it is drawn over other playbacks. If unset, it is when it has a hit.
    pub is_on_top: Option<bool>,
    /// How many units of its flat effects make one of the 3D world.
    pub pixels_per_unit: f64,
    /// The distance in the 3D world over which its flashes, shakes and screen layers fade out. It is
    /// above 0, and may be infinite.
    pub range: Option<f64>,
    /// Whether its layers see the playback's own clock and origin. Those of a scene or a tween
    /// see the host's.
    pub is_placed: bool,
}

/// What a clip does at its end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// It is over.
    #[default]
    Stop,
    /// It starts again, until it is stopped.
    Loop,
    /// It keeps its last look, until it is stopped.
    Hold,
}

/// A parameter that the clip exposes. Its kind is that of the parameters which it feeds.
#[derive(Clone, Debug)]
pub(crate) struct Input {
    pub name: String,
    pub about: String,
    /// A `Value` or a `Texture`.
    pub default: Option<Setting>,
    pub range: Option<[f64; 2]>,
}

/// Why a script makes no clip.
pub(crate) struct ScriptError {
    /// The number of the layer that is at fault.
    #[cfg_attr(not(feature = "scene"), allow(dead_code, reason = "only a file has lines to name"))]
    pub layer: Option<usize>,
    pub cause: Error,
}

impl Script {
    /// A script of `duration` seconds, with no layers yet.
    pub fn new(duration: f64) -> Self {
        let head = Head::new(duration);
        Self { name: String::new(), head, inputs: Vec::new(), layers: Vec::new() }
    }

    /// What captures, timings and plans call it. Default: `clip`.
    pub fn name(mut self, name: &str) -> Self {
        self.name = name.into();
        self
    }

    /// Adds a layer, which is drawn over the earlier ones.
    pub fn layer(mut self, layer: Layer) -> Self {
        self.layers.push(layer);
        self
    }

    /// Exposes a parameter for its layers to use and the game to set.
    pub fn parameter(self, name: &str, default: &[f64]) -> Self {
        self.input(name, Some(Setting::Value(default.into())))
    }

    /// Exposes a texture for its layers to use and the game to set.
    pub fn texture_parameter(self, name: &str, default: Option<TextureId>) -> Self {
        self.input(name, default.map(Setting::Texture))
    }

    /// What the clip does at its end. Default: [`Ending::Stop`].
    pub fn ending(mut self, ending: Ending) -> Self {
        self.head.ending = ending;
        self.head.loop_span = None;
        self
    }

    /// Has it loop from `start` to `end`. What comes before is its intro. What comes after is its
    /// outro, which plays when it is [stopped](crate::Player::stop).
    pub fn loop_between(mut self, start: f64, end: f64) -> Self {
        self.head.ending = Ending::Loop;
        self.head.loop_span = Some([start, end]);
        self
    }

    /// Whether a stop waits for the loop to reach its end, so that no keyframed value jumps.
    /// Default: false.
    pub fn finish_loop(mut self, finishes: bool) -> Self {
        self.head.finishes_loop = finishes;
        self
    }

    /// Whether it is drawn after the playbacks that are not. Default: whether it has a
    /// [hit](crate::ParameterRole::Hit).
    pub fn on_top(mut self, is_on_top: bool) -> Self {
        self.head.is_on_top = Some(is_on_top);
        self
    }

    /// How many of its pixels make a unit of the 3D world. Default: 100.
    pub fn pixels_per_unit(mut self, pixels: f64) -> Self {
        self.head.pixels_per_unit = pixels;
        self
    }

    /// The distance, in units of the 3D world, over which its flashes, shakes and screen layers fade
    /// out. It is above 0, and with infinity they never do.
    pub fn range(mut self, distance: f64) -> Self {
        self.head.range = Some(distance);
        self
    }

    /// An edit may have replaced the last use of one.
    #[cfg(feature = "scene")]
    pub(crate) fn inputs_in_use(&self) -> impl Iterator<Item = &Input> {
        self.inputs.iter().filter(|input| self.first_use_of(&input.name).is_some())
    }

    /// The first layer that uses an input, and the name of the parameter there.
    #[cfg(feature = "scene")]
    pub(crate) fn first_use_of(&self, input: &str) -> Option<(&Layer, &str)> {
        self.layers.iter().find_map(|layer| {
            let (name, _) = layer.settings.iter().find(|(_, it)| it.input() == Some(input))?;
            Some((layer, name.as_str()))
        })
    }

    fn input(mut self, name: &str, default: Option<Setting>) -> Self {
        self.inputs.retain(|input| input.name != name);
        self.inputs.push(Input { name: name.into(), about: String::new(), default, range: None });
        self
    }
}

impl Head {
    pub const DEFAULT_PIXELS_PER_UNIT: f64 = 100.0;

    pub const fn new(duration: f64) -> Self {
        Self {
            duration,
            ending: Ending::Stop,
            loop_span: None,
            finishes_loop: false,
            is_on_top: None,
            pixels_per_unit: Self::DEFAULT_PIXELS_PER_UNIT,
            range: None,
            is_placed: true,
        }
    }

    pub fn check_duration(duration: f64) -> Result<()> {
        check_range("duration", duration, 0.0, MAX_TIME)?;
        if duration > 0.0 { Ok(()) } else { Err(Error::invalid("duration", "above 0")) }
    }

    pub fn check_pixels_per_unit(pixels: f64) -> Result<()> {
        check_range("pixels_per_unit", pixels as f32, MAX_SCALE.recip(), MAX_SCALE)
    }

    pub fn check_fade_range(range: Option<f64>) -> Result<()> {
        let is_valid = range.is_none_or(|range| range > 0.0);
        if is_valid { Ok(()) } else { Err(Error::invalid("range", "above 0")) }
    }

    pub fn check_loop(&self) -> Result<()> {
        let fits = |[start, end]: [f64; 2]| 0.0 <= start && start < end && end <= self.duration;
        if !self.loop_span.is_none_or(fits) {
            return Err(Error::invalid("loop", "[start, end], in order and within the duration"));
        }
        if self.finishes_loop && self.ending != Ending::Loop {
            return Err(Error::invalid("finish_loop", "left out, because the clip does not loop"));
        }
        Ok(())
    }

    /// The times between which it loops, if it does.
    #[inline]
    pub fn looped(&self) -> Option<[f64; 2]> {
        (self.ending == Ending::Loop).then(|| self.loop_span.unwrap_or([0.0, self.duration]))
    }

    /// The time of its keyframes, `age` seconds after it was fired and before any stop. `None` while
    /// it does not play.
    pub fn time_at(&self, age: f64) -> Option<f64> {
        // A tween's age is a share of its duration, and has no keys to land on.
        let allowance = if self.is_placed { allowance(self.duration) } else { 0.0 };
        let [start, end] = self.looped().unwrap_or([0.0, self.duration]);
        match self.ending {
            _ if age < -allowance => None,
            _ if age < end - allowance => Some(age.max(0.0)),
            Ending::Stop => None,
            Ending::Loop => Some(start + within_loop(age - start, end - start)),
            Ending::Hold => Some(self.duration),
        }
    }
}
