//! A clip of one effect, whose values and duration each playback gives.

use super::{
    keyframes::Ramp,
    layer::{Layer, Setting},
    loaded::Clip,
    script::{Ending, Script},
};
use crate::{easing::Easing, effect::EffectInstance, error::Result};

/// How long a playback takes, and how it moves.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Tween {
    pub(super) duration: f64,
    pub(super) shape: TweenShape,
}

/// What of a tween is a part of its clip.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct TweenShape {
    easing: Easing,
    ending: Ending,
}

impl Tween {
    /// One that takes `duration` seconds.
    pub const fn new(duration: f64) -> Self {
        Self { duration, shape: TweenShape { easing: Easing::Linear, ending: Ending::Stop } }
    }

    /// Default: [`Easing::Linear`].
    pub const fn easing(mut self, easing: Easing) -> Self {
        self.shape.easing = easing;
        self
    }

    /// Whether it stays at its end until it is cancelled, as a cloak may. Default: false.
    pub const fn hold(mut self, hold: bool) -> Self {
        self.shape.ending = if hold { Ending::Hold } else { Ending::Stop };
        self
    }
}

/// How one kind of tween moves its effect. It is a `static`, as a player knows it by its address.
#[derive(Debug)]
pub(crate) struct TweenRecipe {
    pub effect: fn() -> EffectInstance,
    /// The parameters that move, with the tween's easing.
    pub ramps: fn(Easing) -> Vec<(&'static str, Ramp)>,
}

impl TweenRecipe {
    /// It lasts a second, which each playback stretches to its own duration.
    pub(super) fn clip(&self, shape: TweenShape) -> Result<Clip> {
        let mut layer = Layer::new((self.effect)());
        for (name, ramp) in (self.ramps)(shape.easing) {
            layer.write(name, Setting::Ramp(ramp))?;
        }
        let mut script = Script::new(1.0).ending(shape.ending).layer(layer);
        script.head.is_placed = false;
        Clip::new(script)
    }
}
