//! One firing of a clip.

use super::{
    arguments::Arguments, extent::Extent, flashes::FlashDetector, place::Place, script::Head,
};

/// All that tells it from the other playbacks of its clip.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Playback {
    /// When it is fired, on the host's clock.
    pub start: f64,
    /// The host's seconds in one second of its clip.
    pub stretch: f64,
    pub place: Place,
    pub(super) arguments: Arguments,
    /// For its arguments, once a frame has needed it.
    pub(super) extent: Option<Extent>,
    pub(super) flashes: FlashDetector,
    /// The latest of its player's rounds in which it could not be drawn.
    pub(super) failed_in: u64,
}

impl Playback {
    #[inline]
    pub fn new(start: f64, place: Place, arguments: Arguments) -> Self {
        Self {
            start,
            stretch: 1.0,
            place,
            arguments,
            extent: None,
            flashes: FlashDetector::default(),
            failed_in: 0,
        }
    }

    #[inline]
    pub(super) fn arguments_mut(&mut self) -> &mut Arguments {
        self.extent = None;
        &mut self.arguments
    }

    /// The time of its clip's keyframes at the host's `clock`. `None` while it does not play.
    pub fn time_at(&self, clock: f64, head: &Head) -> Option<f64> {
        head.time_at((clock - self.start) / self.stretch)
    }
}
