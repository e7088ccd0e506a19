//! One firing of a clip.

use super::{arguments::Arguments, flashes::FlashDetector, place::Place, script::Head};

/// All that tells it from the other playbacks of its clip.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Playback {
    /// When it is fired, on the host's clock.
    pub start: f64,
    /// The host's seconds in one second of its clip.
    pub stretch: f64,
    pub place: Place,
    pub arguments: Arguments,
    pub(super) flashes: FlashDetector,
}

impl Playback {
    #[inline]
    pub fn new(start: f64, place: Place, arguments: Arguments) -> Self {
        Self { start, stretch: 1.0, place, arguments, flashes: FlashDetector::default() }
    }

    /// The time of its clip's keyframes at the host's `clock`. `None` while it does not play.
    pub fn time_at(&self, clock: f64, head: &Head) -> Option<f64> {
        head.time_at((clock - self.start) / self.stretch)
    }
}
