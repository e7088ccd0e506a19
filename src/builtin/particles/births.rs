//! Which of an emitter's births can be alive now. They are counted, and never listed.

use super::{
    Particles,
    block::{RunBlock, Stream},
};
use crate::{
    effect::Past,
    error::{Error, Result},
    limits::{MAX_EMITTER_RUNS, MAX_PARTICLES},
};

/// Times that differ by less are the same, but for rounding.
const INSTANT: f64 = 1e-7;
/// The same for an age in the vertex stage.
const INSTANT_ON_GPU: f64 = 1e-5;

/// A time in which the emitter ran without a break, on the painter's clock.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Run {
    pub start: f64,
    pub end: f64,
    pub prewarm: f64,
    /// The length of a lap and how many have begun, where it fills a loop.
    pub laps: Option<(f64, f64)>,
}

/// Those whose particles may be alive, with the latest first.
#[derive(Default)]
pub(super) struct Runs {
    runs: [Run; MAX_EMITTER_RUNS as usize],
    count: usize,
}

impl Runs {
    pub fn as_slice(&self) -> &[Run] {
        &self.runs[..self.count]
    }
}

/// So many births, a `gap` apart, in each of so many cycles. It is on the emitter's own clock.
#[derive(Clone, Copy)]
pub(super) struct Rhythm {
    pub count: f64,
    pub gap: f64,
    pub period: f64,
    pub cycles: f64,
}

impl Rhythm {
    /// How many are due by `time`.
    fn births_by(&self, time: f64) -> f64 {
        if time < 0.0 || self.cycles == 0.0 {
            return 0.0;
        }
        let cycle =
            if self.cycles > 1.0 { floor(time / self.period).min(self.cycles - 1.0) } else { 0.0 };
        let into_cycle = (time - cycle * self.period).max(0.0);
        let in_cycle = if self.gap > 0.0 { floor(into_cycle / self.gap) + 1.0 } else { self.count };
        cycle * self.count + in_cycle.min(self.count)
    }

    /// Those that are due after `first` and by `last`, with their ages at `now`.
    fn stream(&self, [first, last]: [f64; 2], now: f64) -> Stream {
        if self.count == 0.0 {
            return Stream::default();
        }
        let dead = self.births_by(first);
        let cycle = floor(dead / self.count);
        Stream {
            count: (self.births_by(last) - dead) as u32,
            first_id: dead as u64 as u32,
            first_place: (dead - cycle * self.count) as f32,
            cycle_age: (now - cycle * self.period) as f32,
        }
    }
}

/// For a number from 0. Without SSE4.1, `f64::floor` is a call.
fn floor(number: f64) -> f64 {
    number as i64 as f64
}

impl Particles {
    /// Refuses an emitter that would come to have too many, before it has them.
    pub(super) fn check_count(&self) -> Result<()> {
        let life = f64::from(self.longest_life());
        let bursts = self.burst_rhythm(&Run::default());
        let at_once = match bursts.cycles > 1.0 {
            true => (life / bursts.period).ceil().min(bursts.cycles),
            false => 1.0,
        };
        check_alive(bursts.count * at_once + self.births_per_second() * life)
    }

    pub(super) fn runs(&self, past: &Past<'_>, now: f64) -> Runs {
        let mut runs = Runs::default();
        if !self.emitting && past.keys("emitting").is_none() {
            return runs;
        }
        let oldest_birth = now - self.seconds_of_life();
        let mut spans = past.spans(Some("emitting"), now).peekable();
        // A run that `stop_time` rules out still counts, so that the search ends.
        for _ in 0..MAX_EMITTER_RUNS {
            let Some([start, end]) = spans.next().filter(|span| span[1] >= oldest_birth) else {
                break;
            };
            let mut run = Run { start, end, prewarm: self.prewarm.into(), laps: None };
            let abuts = |start: f64, before: &[f64; 2]| before[1] >= start - 10.0 * INSTANT;
            if let Some(&before) = spans.peek().filter(|before| start > 0.0 && abuts(start, before))
            {
                let mut earlier = past.spans(Some("emitting"), before[0]).skip(1);
                if before[0] == 0.0 || earlier.next().is_some_and(|it| abuts(before[0], &it)) {
                    // It has filled every lap of a loop, and so has run since the playback began.
                    let laps_before = (start / (start - before[0])).round();
                    run.laps = Some((start / laps_before, laps_before + 1.0));
                    run.start = 0.0;
                } else {
                    run.prewarm = 0.0;
                }
            }
            let is_first = run.start <= 0.0;
            run.start += self.start_time;
            run.end = run.end.min(self.stop_time.unwrap_or(f64::INFINITY));
            if run.start <= run.end + INSTANT && run.end >= oldest_birth {
                runs.runs[runs.count] = run;
                runs.count += 1;
            }
            if is_first {
                break;
            }
        }
        runs
    }

    /// The longest that a particle lives, on the painter's clock.
    pub(super) fn seconds_of_life(&self) -> f64 {
        f64::from(self.longest_life()) / f64::from(self.time_scale)
    }

    pub(super) fn burst_rhythm(&self, run: &Run) -> Rhythm {
        let count = f64::from(self.count.unwrap_or(0));
        let (period, cycles) = match (self.period, run.laps) {
            (Some(period), _) => (period, self.bursts.map_or(f64::INFINITY, f64::from)),
            (None, Some((lap, laps))) => (lap * f64::from(self.time_scale), laps),
            (None, None) => (self.burst_time.into(), 1.0),
        };
        let gap = f64::from(self.burst_time).min(period) / count.max(1.0);
        Rhythm { count, gap, period, cycles }
    }

    /// That of its `rate`.
    pub(super) fn flow_rhythm(&self) -> Rhythm {
        // Any less would put the second birth beyond the clock's end.
        let rate = self.births_per_second();
        let gap = rate.max(1e-12).recip();
        Rhythm { count: f64::from(rate > 0.0), gap, period: gap, cycles: f64::INFINITY }
    }

    /// The births of a run that may be alive, with no path yet, and the age of the oldest.
    pub(super) fn births(&self, run: &Run, now: f64, seed: u32) -> (RunBlock, f32) {
        let own_time = |time: f64| (time - run.start) * f64::from(self.time_scale) + run.prewarm;
        let (own_now, own_end) = (own_time(now).max(0.0), own_time(run.end).max(0.0));
        // A birth that is due just as the run ends belongs to what follows.
        let last = if run.end < now { (own_end - INSTANT).max(0.0) } else { own_now + INSTANT };
        let life = f64::from(self.longest_life());
        let stream = |rhythm: Rhythm| {
            let first = own_now - life - f64::from(self.jitter) * rhythm.gap + INSTANT;
            rhythm.stream([first, last], own_now)
        };
        let milliseconds = (1000.0 * run.start + 0.25) as i64 as u32;
        let block = RunBlock {
            burst: stream(self.burst_rhythm(run)),
            flow: stream(self.flow_rhythm()),
            key: mix(mix(seed, self.seed), milliseconds),
            least_age: (own_now - own_end - INSTANT_ON_GPU) as f32,
            ..RunBlock::default()
        };
        (block, own_now.min(life) as f32)
    }
}

pub(super) fn check_alive(count: f64) -> Result<()> {
    match count <= MAX_PARTICLES.into() {
        true => Ok(()),
        false => {
            Err(Error::out_of_range("particles alive at once", count, 0.0, MAX_PARTICLES.into()))
        }
    }
}

/// A hash of two numbers.
pub(super) fn mix(one: u32, other: u32) -> u32 {
    let bits = (u64::from(one) << 32 | u64::from(other))
        .wrapping_add(1)
        .wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((bits ^ bits >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93) >> 32) as u32
}
