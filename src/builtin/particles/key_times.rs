//! The times at which keyframes are sampled for births, with straight lines between.
//!
//! The clock is cut into fixed slices. A slice's samples follow from that slice alone, so a particle
//! finds the same values in every frame.

use glam::Vec4;

use crate::{effect::PastKeys, error::Result};

const SLICES_IN_LIFE: usize = 8;
/// Besides the one that it begins with, which is the last of the slice before.
const SAMPLES_IN_SLICE: usize = 6;
/// A life may begin and end inside a slice.
pub(super) const MOST_SAMPLES: usize = 1 + (SLICES_IN_LIFE + 1) * SAMPLES_IN_SLICE;

/// Where slices begin, as a share of one. A step on an edge would be taken for a slope, and people put
/// keys at round times.
const PHASE: f64 = 0.381_966;
/// So long before a key, a track has surely not reached it.
const MOMENT: f64 = 1e-4;
/// How far a straight line may be from a track, as a share of the track's range.
const TOLERANCE: f32 = 0.001;

/// A parameter with keyframes.
pub(super) struct Keyed<'a> {
    pub name: &'a str,
    pub keys: PastKeys<'a>,
    pub numbers: usize,
    /// From its least to its greatest, along the axis where that is most. It is above 0.
    extent: f32,
}

impl<'a> Keyed<'a> {
    pub fn new(name: &'a str, keys: PastKeys<'a>, numbers: usize) -> Self {
        let ranges = (0..numbers).map(|number| keys.range(number));
        let extent =
            ranges.map(|[least, greatest]| (greatest - least) as f32).fold(1e-20, f32::max);
        Self { name, keys, numbers, extent }
    }

    fn share_of_range(&self, difference: Vec4) -> f32 {
        difference.abs().max_element() / self.extent
    }

    fn steps_at(&self, time: f64) -> bool {
        let [at, before, earlier] = [0.0, 1.0, 2.0].map(|it| self.keys.at(time - it * MOMENT));
        self.share_of_range(at - before) > 4.0 * self.share_of_range(before - earlier) + TOLERANCE
    }

    /// How far it is from a straight line between two times.
    fn bend(&self, start: f64, end: f64) -> f32 {
        let (from, to) = (self.keys.at(start), self.keys.at(end));
        // An easing may cross the line halfway.
        let off = [0.3f32, 0.7].map(|share| {
            let on_track = self.keys.at(start + (end - start) * f64::from(share));
            self.share_of_range(on_track - from.lerp(to, share))
        });
        off[0].max(off[1])
    }
}

/// A time at which the tracks are read.
#[derive(Clone, Copy, Default)]
struct Sample {
    time: f64,
    /// Where it is one side of a step, the time of that step.
    step: Option<f64>,
    /// How far the tracks are from straight since the sample before.
    bend: f32,
}

/// Calls `take` with the time of each sample for the `life` until `now`, in order, and with the time of
/// the birth that has just its values. Those differ at a step, whose two samples are for one time.
pub(super) fn for_each_sample_time<'a>(
    tracks: impl Iterator<Item = &'a Keyed<'a>> + Clone,
    now: f64,
    life: f64,
    mut take: impl FnMut(f64, f64) -> Result<()>,
) -> Result<()> {
    let length = life.max(100.0 * MOMENT) / SLICES_IN_LIFE as f64;
    let last = (now / length - PHASE).floor();
    let edge = |slice: usize| (last - SLICES_IN_LIFE as f64 + slice as f64 + PHASE) * length;
    // A birth on a step must not fall short of it by rounding.
    let early = (0.5 * MOMENT).max(1e-6 * life);
    let mut latest = edge(0);
    take(latest, latest)?;
    for slice in 0..=SLICES_IN_LIFE {
        let mut samples = Slice::new(edge(slice));
        if samples.add_keys(tracks.clone(), edge(slice + 1)).is_none() {
            samples.count = 1;
        }
        samples.push(edge(slice + 1), None);
        samples.follow_bends(tracks.clone());
        for sample in &samples.samples[1..samples.count] {
            latest = latest.max(sample.step.map_or(sample.time, |step| step - early));
            take(sample.time, latest)?;
        }
    }
    Ok(())
}

/// The samples of one slice, in order of time.
struct Slice {
    samples: [Sample; 1 + SAMPLES_IN_SLICE],
    count: usize,
}

impl Slice {
    fn new(start: f64) -> Self {
        Self { samples: [Sample { time: start, ..Sample::default() }; _], count: 1 }
    }

    fn push(&mut self, time: f64, step: Option<f64>) {
        self.samples[self.count] = Sample { time, step, bend: 0.0 };
        self.count += 1;
    }

    /// Adds a sample at each key before `end`, or two where it steps. `None` if they leave no room for
    /// the end.
    fn add_keys<'a>(
        &mut self,
        tracks: impl Iterator<Item = &'a Keyed<'a>> + Clone,
        end: f64,
    ) -> Option<()> {
        let mut after = self.samples[0].time;
        loop {
            let key = tracks.clone().map(|it| it.keys.key_after(after)).fold(end, f64::min);
            if key >= end {
                return Some(());
            }
            let is_step = tracks.clone().any(|it| it.steps_at(key));
            if self.count + usize::from(is_step) >= SAMPLES_IN_SLICE {
                return None;
            }
            if is_step {
                self.push(key - MOMENT, Some(key));
            }
            self.push(key, is_step.then_some(key));
            after = key + 0.1 * MOMENT;
        }
    }

    /// Halves the piece that is furthest from straight, while there is room.
    fn follow_bends<'a>(&mut self, tracks: impl Iterator<Item = &'a Keyed<'a>> + Clone) {
        let measure = |samples: &mut [Sample], piece: usize| {
            let (start, end) = (samples[piece - 1].time, samples[piece].time);
            let bends = tracks.clone().map(|it| it.bend(start, end));
            let is_step = end - start < 2.0 * MOMENT;
            samples[piece].bend = if is_step { 0.0 } else { bends.fold(0.0, f32::max) };
        };
        (1..self.count).for_each(|piece| measure(&mut self.samples, piece));
        while self.count <= SAMPLES_IN_SLICE {
            let bend = |piece: &usize| self.samples[*piece].bend;
            let bent = (1..self.count).filter(|piece| bend(piece) > TOLERANCE);
            let Some(piece) = bent.max_by(|one, other| bend(one).total_cmp(&bend(other))) else {
                return;
            };
            self.push(self.samples[piece - 1].time.midpoint(self.samples[piece].time), None);
            self.samples[piece..self.count].rotate_right(1);
            (piece..=piece + 1).for_each(|piece| measure(&mut self.samples, piece));
        }
    }
}
