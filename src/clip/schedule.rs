//! How a playback's age goes through its clip's keyframes: the intro, the laps of the loop, and the
//! outro that a stop leads to.

use super::script::{Ending, Head};

/// So much before the end of a span of time is its last moment.
pub(crate) const INSTANT: f64 = 1e-6;

#[derive(Clone, Copy)]
pub(super) struct Schedule<'a> {
    pub head: &'a Head,
    /// The age at which it was stopped, or infinity.
    pub stop: f64,
}

/// A part of the keyframes that is played through once.
#[derive(Clone, Copy)]
struct Pass {
    kind: PassKind,
    ages: [f64; 2],
    /// The times of the keyframes. A stop may end it sooner, and a clip that holds stays at the end.
    times: [f64; 2],
}

#[derive(Clone, Copy, PartialEq)]
enum PassKind {
    /// The intro with the first lap, or the whole of a clip that does not loop.
    First,
    Lap,
    Outro,
}

impl Schedule<'_> {
    /// The time of the keyframes at `age`. `None` before it begins, and from its `end` on.
    pub fn time_at(&self, age: f64) -> Option<f64> {
        let leaves = self.leaves();
        if age < leaves {
            return self.head.time_at(age);
        }
        let time = self.head.looped()?[1] + (age - leaves);
        (time < self.head.duration).then_some(time)
    }

    /// The same, but the keyframes wait at their first time and stay at their last.
    pub fn held_time_at(&self, age: f64) -> f64 {
        let Some(pass) = self.pass_at(age) else {
            return if self.head.is_placed { 0.0 } else { age };
        };
        (pass.times[0] + (age.min(pass.ages[1]) - pass.ages[0])).min(pass.times[1])
    }

    /// The next age at which the keyframes reach a key, go elsewhere or come to rest. `key_after` gives
    /// the next key on their clock.
    pub fn key_after(&self, age: f64, key_after: impl Fn(f64) -> f64) -> f64 {
        let Some(Pass { ages, times, .. }) = self.pass_at(age) else {
            return if age < 0.0 { 0.0 } else { f64::INFINITY };
        };
        let key = key_after(times[0] + (age - ages[0])).min(times[1]);
        let ahead = [ages[0] + (key - times[0]), ages[1]].into_iter().filter(|&it| it > age);
        if age < ages[1] { ahead.fold(f64::INFINITY, f64::min) } else { f64::INFINITY }
    }

    /// The age from which only its lingering layers are left.
    pub fn end(&self) -> f64 {
        match self.head.looped() {
            Some([_, loop_end]) => self.leaves() + (self.head.duration - loop_end),
            None if self.head.ending == Ending::Hold => self.stop,
            None => self.stop.min(self.head.duration),
        }
    }

    /// The latest span of ages that began by `age` in which something was on. `on_before` gives the
    /// same on the clock of the keyframes.
    pub fn span_before(
        &self,
        age: f64,
        on_before: &dyn Fn(f64) -> Option<[f64; 2]>,
    ) -> Option<[f64; 2]> {
        let Pass { kind, ages, times } = self.pass_at(age)?;
        let age_of = |time: f64| ages[0] + (time - times[0]);
        let played = (age.min(ages[1] - 0.5 * INSTANT) - ages[0]).max(0.0);
        let last_time = (times[0] + played).min(times[1] - 0.5 * INSTANT);
        let found = on_before(last_time).filter(|&[_, off]| off > times[0]);
        let Some([on, off]) = found else {
            let is_whole_lap = kind == PassKind::Lap && last_time >= times[1] - 2.0 * INSTANT;
            // The other laps are the same, so only the intro is left.
            let earlier = if is_whole_lap { times[1] } else { ages[0].min(age) };
            return self.span_before(earlier - INSTANT, on_before);
        };
        let end = if off >= times[1] { ages[1] } else { age_of(off).min(ages[1]) };
        let start = match kind {
            _ if on >= times[0] => age_of(on),
            // It came on in the intro, and has filled every lap since.
            PassKind::Lap if off >= times[1] && times[0] > 0.0 => on.max(0.0),
            PassKind::Outro => match self.span_before(ages[0] - INSTANT, on_before) {
                Some([start, end]) if end >= ages[0] => start,
                _ => ages[0],
            },
            PassKind::First | PassKind::Lap => ages[0],
        };
        Some([start, end])
    }

    /// The age at which it leaves its loop, or whatever else a stop ends.
    fn leaves(&self) -> f64 {
        match self.head.looped() {
            Some([start, end]) if self.head.finishes_loop => {
                let period = end - start;
                end + ((self.stop - end) / period).ceil().max(0.0) * period
            }
            _ => self.stop,
        }
    }

    /// The latest that began by `age`.
    fn pass_at(&self, age: f64) -> Option<Pass> {
        let (duration, leaves) = (self.head.duration, self.leaves());
        let looped = self.head.looped();
        if let Some([_, loop_end]) = looped
            && age >= leaves
            && loop_end < duration
        {
            let (ages, times) = ([leaves, self.end()], [loop_end, duration]);
            return Some(Pass { kind: PassKind::Outro, ages, times });
        }
        let age = age.min(leaves - INSTANT);
        if age < 0.0 {
            return None;
        }
        let Some([start, end]) = looped else {
            return Some(Pass {
                kind: PassKind::First,
                ages: [0.0, self.end()],
                times: [0.0, duration],
            });
        };
        if age < end {
            return Some(Pass {
                kind: PassKind::First,
                ages: [0.0, end.min(leaves)],
                times: [0.0, end],
            });
        }
        let lap = ((age - end) / (end - start)).floor();
        let ages = [lap, lap + 1.0].map(|lap| (end + lap * (end - start)).min(leaves));
        Some(Pass { kind: PassKind::Lap, ages, times: [start, end] })
    }
}

/// How long a playback's particles and ribbons outlive it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Lingering {
    /// The most of any layer.
    pub seconds: f32,
    /// The time by which all are gone, in a clip that ends by itself.
    pub until: f32,
}

impl Lingering {
    /// Takes in a layer that runs until `end`.
    pub fn add(&mut self, seconds: f64, end: f64) {
        if seconds > 0.0 {
            self.seconds = self.seconds.max(seconds as f32);
            self.until = self.until.max((end + seconds) as f32);
        }
    }

    /// Whether something may be left at an `age` at which the schedule itself does not play.
    pub fn lasts_to(&self, age: f64, schedule: &Schedule<'_>) -> bool {
        let is_gone = schedule.head.ending == Ending::Stop && age >= self.until.into();
        self.seconds > 0.0
            && age >= 0.0
            && !is_gone
            && age < schedule.end() + f64::from(self.seconds)
    }
}
