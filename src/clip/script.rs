//! What a clip says, as plain data. Its TOML and its packed file both come to this.

use glam::UVec2;

use super::{brushes::ScriptedBrush, keyframes::Keyframes, solids::Solid};
use crate::{
    error::{Error, Result, check_range},
    limits::{MAX_SCALE, MAX_TIME},
};

/// Its textures and shaders are known by their place in lists that come with it.
#[derive(Clone, Debug)]
pub(crate) struct Script {
    pub head: Head,
    pub inputs: Vec<Input>,
    pub effects: Vec<ScriptedEffect>,
}

/// What holds for the whole clip.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Head {
    pub duration: f64,
    pub ending: Ending,
    /// Whether it is drawn over other playbacks. If unset, it is when it has a manga frame.
    pub is_on_top: Option<bool>,
    /// How many units of its flat effects make one of the 3D world.
    pub pixels_per_unit: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Stop,
    Loop,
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

#[derive(Clone, Debug)]
pub(crate) struct ScriptedEffect {
    pub kind: Kind,
    pub mesh: Option<Solid>,
    /// The size of its canvas.
    pub resolution: Option<UVec2>,
    pub brushes: Vec<ScriptedBrush>,
    pub cues: Cues,
    /// By the name of the parameter.
    pub settings: Vec<(String, Setting)>,
}

#[derive(Clone, Debug)]
pub(crate) enum Kind {
    /// An effect that the renderer has by this name.
    Named(String),
    Shader(u32),
}

/// What only an effect in a clip has.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cues {
    /// When it is drawn: from the first time, until the second.
    pub during: Option<[f64; 2]>,
    /// The parameters that make it flash, and that make it shake. At 0 they do not.
    pub flashes: Vec<String>,
    pub shakes: Vec<String>,
}

#[derive(Clone, Debug)]
pub(crate) enum Setting {
    Value(Vec<f64>),
    Keyframes(Keyframes),
    Texture(u32),
    /// Whatever the game gives the input of this name.
    Input(String),
}

impl Head {
    pub fn check_duration(duration: f64) -> Result<()> {
        check_range("duration", duration, 0.0, MAX_TIME)?;
        if duration > 0.0 { Ok(()) } else { Err(Error::invalid("duration", "above 0")) }
    }

    pub fn check_pixels_per_unit(pixels: f64) -> Result<()> {
        check_range("pixels_per_unit", pixels as f32, MAX_SCALE.recip(), MAX_SCALE)
    }

    /// The time of its keyframes, `age` seconds after it was fired. `None` while it does not play.
    pub fn time_at(&self, age: f64) -> Option<f64> {
        match self.ending {
            _ if age < 0.0 => None,
            _ if age < self.duration => Some(age),
            Ending::Stop => None,
            Ending::Loop => Some(age % self.duration),
            Ending::Hold => Some(self.duration),
        }
    }
}

impl Cues {
    pub fn check_during([start, end]: [f64; 2]) -> Result<()> {
        if start <= end { Ok(()) } else { Err(Error::invalid("during", "[start, end], in order")) }
    }
}
