//! The timing of one playback.

use crate::easing::Easing;

/// How long a playback takes, and how it moves.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Tween {
    pub(super) duration: f64,
    pub(super) easing: Easing,
    hold: bool,
}

impl Tween {
    /// One that takes `duration` seconds.
    pub const fn new(duration: f64) -> Self {
        Self { duration, easing: Easing::Linear, hold: false }
    }

    /// Default: [`Easing::Linear`].
    pub const fn easing(self, easing: Easing) -> Self {
        Self { easing, ..self }
    }

    /// Whether it stays at its end until it is cancelled, as a cloak may. Default: false.
    pub const fn hold(self, hold: bool) -> Self {
        Self { hold, ..self }
    }

    /// The share of its time that has passed `age` seconds after its start, while it plays.
    pub(super) fn share(self, age: f64) -> Option<f64> {
        match age {
            ..0.0 => None,
            _ if age < self.duration => Some(age / self.duration),
            _ => self.hold.then_some(1.0),
        }
    }
}
