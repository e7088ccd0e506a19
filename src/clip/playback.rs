//! One firing of a clip.

use super::{
    arguments::Arguments,
    clock::Clock,
    extent::Extent,
    flashes::FlashDetector,
    path::Wake,
    place::Place,
    schedule::{Lingering, Schedule},
    script::Head,
};

/// All that tells it from the other playbacks of its clip. A `clock` that it is given is its own.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Playback {
    /// When it is fired.
    pub start: f64,
    /// The age at which it was stopped, or infinity.
    pub stop: f64,
    /// The seconds of its age in one second of its clip.
    pub stretch: f64,
    pub seed: u32,
    pub place: Place,
    /// `None` unless it has moved, and has layers that stay behind.
    pub wake: Option<Wake>,
    /// It follows its player's.
    pub(super) clock: Clock,
    pub(super) arguments: Arguments,
    /// For its arguments, once a frame has needed it.
    pub(super) extent: Option<Extent>,
    /// That of its latest extent, and at first its clip's.
    pub(super) lingering: Lingering,
    pub(super) flashes: FlashDetector,
    /// The latest of its player's rounds in which it could not be drawn.
    pub(super) failed_in: u64,
}

impl Playback {
    #[inline]
    pub fn new(start: f64, place: Place, arguments: Arguments) -> Self {
        Self {
            start,
            stop: f64::INFINITY,
            stretch: 1.0,
            seed: 0,
            place,
            wake: None,
            clock: Clock::UNCHANGED,
            arguments,
            extent: None,
            lingering: Lingering::default(),
            flashes: FlashDetector::default(),
            failed_in: 0,
        }
    }

    #[inline]
    pub(super) fn arguments_mut(&mut self) -> &mut Arguments {
        self.extent = None;
        &mut self.arguments
    }

    /// The time of its clip's keyframes at `clock`. `None` while it does not play, or only lingers.
    #[inline]
    pub fn time_at(&self, clock: f64, head: &Head) -> Option<f64> {
        match clock - self.start {
            age if age < self.stop => head.time_at(age / self.stretch),
            age => self.schedule(head).time_at(age),
        }
    }

    /// Whether it plays at `clock`, or its particles and ribbons linger.
    #[inline]
    pub(super) fn shows_at(&self, clock: f64, head: &Head) -> bool {
        self.time_at(clock, head).is_some()
            || self.lingering.lasts_to(clock - self.start, &self.schedule(head))
    }

    /// Whether a layer with this `during` ran so shortly before `age` that it may still linger.
    pub(super) fn has_lately_run(&self, during: [f64; 2], age: f64, head: &Head) -> bool {
        let [start, end] = during;
        let on_before = |time| (start <= time && start < end).then_some(during);
        let latest = self.schedule(head).span_before(age, &on_before);
        latest.is_some_and(|[_, end]| age < end + f64::from(self.lingering.seconds))
    }

    pub(super) fn schedule<'a>(&self, head: &'a Head) -> Schedule<'a> {
        Schedule { head, stop: self.stop }
    }
}

/// The seed of the playback with this `number` among its player's or its scene's, if it is given
/// none. These do not begin with the small numbers that people choose.
pub(crate) fn default_seed(number: u32) -> u32 {
    crate::draw::mix_seed(u32::MAX, number)
}
