//! Where a playback has been, for the particles and ribbons that stay behind.

use std::collections::VecDeque;

use glam::{Quat, Vec3};

use crate::sphere::Sphere;

/// A [`Place`](super::Place) as far as it moves. A flat one has a z of 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Waypoint {
    pub position: Vec3,
    pub scale: f32,
    pub rotation: f32,
    pub orientation: Quat,
}

/// A player records it. In a scene it follows from keyframes.
pub(crate) trait Path {
    fn at(&self, age: f64) -> Waypoint;
}

/// What holds a playback's recent path in the 3D world, for culling and sorting.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Wake {
    /// Of its origin.
    pub bounds: Sphere,
    pub largest_scale: f32,
}

#[derive(Clone, Copy, Debug)]
struct Sample {
    age: f64,
    point: Waypoint,
    /// It came here at once, and not by way of the places between.
    is_teleport: bool,
}

/// The samples in the time that a path is kept for. Frames that come faster are thinned out.
const SAMPLES: usize = 120;
/// Two more lie before that time, for the curve to start from, and the latest is not thinned out.
const CAPACITY: usize = SAMPLES + 4;

/// The places that frames were drawn at, with a smooth curve through them.
#[derive(Debug)]
pub(super) struct RecordedPath {
    /// In order of age. There is at least one.
    samples: VecDeque<Sample>,
    /// Whether the next sample is a teleport.
    has_teleported: bool,
}

impl Clone for RecordedPath {
    /// The clone has its full capacity too.
    fn clone(&self) -> Self {
        let mut samples = VecDeque::with_capacity(CAPACITY);
        samples.extend(&self.samples);
        Self { samples, ..*self }
    }
}

impl RecordedPath {
    /// It must be restarted before it is used.
    pub fn new() -> Self {
        Self { samples: VecDeque::with_capacity(CAPACITY), has_teleported: false }
    }

    /// It has been at `point` until `age`.
    pub fn restart(&mut self, age: f64, point: Waypoint) {
        self.samples.clear();
        self.samples.push_back(Sample { age: age.max(0.0), point, is_teleport: false });
        self.has_teleported = false;
    }

    pub fn teleport(&mut self) {
        self.has_teleported = true;
    }

    /// Takes note of a frame, and forgets what is more than `kept` seconds older.
    pub fn record(&mut self, age: f64, point: Waypoint, kept: f64) {
        // An emitter's oldest particles lie between two places, of which one is a little older.
        let kept = 1.1 * kept;
        let mut is_teleport = std::mem::take(&mut self.has_teleported);
        let samples = &mut self.samples;
        // The clock stands still, or has gone back.
        while let Some(later) = samples.pop_back_if(|last| last.age >= age) {
            is_teleport |= later.is_teleport;
        }
        if samples.is_empty() {
            return self.restart(age, point);
        }
        let last = samples.len() - 1;
        if last > 0 && samples[last].age - samples[last - 1].age < kept / SAMPLES as f64 {
            is_teleport |= samples[last].is_teleport;
            samples.pop_back();
        }
        while samples.len() == CAPACITY || samples.get(2).is_some_and(|it| it.age < age - kept) {
            samples.pop_front();
        }
        samples.push_back(Sample { age, point, is_teleport });
    }

    pub fn wake(&self) -> Wake {
        let mut before = self.samples[0].point.position;
        let (mut least, mut most) = (before, before);
        let (mut longest_step_squared, mut largest_scale) = (0.0_f32, 0.0_f32);
        for Sample { point, .. } in &self.samples {
            (least, most) = (least.min(point.position), most.max(point.position));
            longest_step_squared =
                longest_step_squared.max(before.distance_squared(point.position));
            largest_scale = largest_scale.max(point.scale);
            before = point.position;
        }
        // The curve strays from the samples by less than a step.
        let radius = 0.5 * least.distance(most) + longest_step_squared.sqrt();
        Wake { bounds: Sphere::new(least.midpoint(most), radius), largest_scale }
    }

    /// The seconds of the step that ends at a sample, and its mean velocity.
    fn step_to(&self, index: usize) -> Option<(f32, Vec3)> {
        let to = self.samples.get(index).filter(|it| !it.is_teleport)?;
        let from = &self.samples[index.checked_sub(1)?];
        let seconds = ((to.age - from.age) as f32).max(1e-9);
        Some((seconds, (to.point.position - from.point.position) / seconds))
    }

    /// That of the parabola through a sample and its neighbours. `None` at an end of the path.
    fn velocity_at(&self, index: usize) -> Option<Vec3> {
        let (seconds_before, before) = self.step_to(index)?;
        let (seconds_after, after) = self.step_to(index + 1)?;
        let velocity = before.lerp(after, seconds_before / (seconds_before + seconds_after));
        // Or the curve would swing past a place where the playback halts, or sets out from.
        Some(velocity.clamp_length_max(2.0 * before.length().min(after.length())))
    }
}

impl Path for RecordedPath {
    fn at(&self, age: f64) -> Waypoint {
        let next = self.samples.partition_point(|sample| sample.age <= age);
        let from = &self.samples[next.saturating_sub(1)];
        let Some((seconds, mean)) = self.step_to(next) else { return from.point };
        let share = (age - from.age) as f32 / seconds;
        let (from, to) = (from.point, self.samples[next].point);

        // A cubic Hermite curve. With a velocity at one end only, it is a parabola.
        let [first, last] = match [self.velocity_at(next - 1), self.velocity_at(next)] {
            [Some(first), Some(last)] => [first - mean, last - mean],
            [Some(first), None] => [first - mean, mean - first],
            [None, Some(last)] => [mean - last, last - mean],
            [None, None] => [Vec3::ZERO; 2],
        };
        let bulge = (first * (1.0 - share) - last * share) * (share * (1.0 - share) * seconds);
        // Angles wrap, so it turns the shorter way.
        let turn = to.rotation - from.rotation;
        let turn = turn - std::f32::consts::TAU * (turn / std::f32::consts::TAU).round();
        Waypoint {
            position: from.position + (to.position - from.position) * share + bulge,
            scale: from.scale + (to.scale - from.scale) * share,
            rotation: from.rotation + turn * share,
            orientation: match from.orientation == to.orientation {
                true => from.orientation,
                false => from.orientation.slerp(to.orientation, share),
            },
        }
    }
}
