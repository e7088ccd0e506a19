//! Keyframes that act on births. The vertex stage gets the values of the last lifetime as a list of
//! samples, and each particle takes those of its birth.

use bytemuck::Zeroable;
use glam::{Mat3A, Vec3};

use super::{
    EmitterShape, Particles,
    block::{BirthSample, rows_of},
    key_times::{Keyed, MOST_SAMPLES, for_each_sample_time},
};
use crate::{
    effect::{Parameters, Past, PastKeys, Varied},
    error::Result,
};

/// How many numbers a parameter has, if it belongs to a birth.
fn numbers_of(parameter: &str) -> Option<usize> {
    match parameter {
        "rate" | "count" | "density" | "lifetime" | "speed" | "inherit_velocity" | "spread"
        | "flatness" | "shape" | "radius" | "inner_radius" | "height" | "clustering" => Some(1),
        "direction" | "extents" | "axis" | "shape_scale" | "shape_offset" => Some(3),
        _ => None,
    }
}

/// How many parameters that names.
const PARAMETERS: usize = 18;

/// The keyframes of an emitter that act on its births.
pub(super) struct BirthKeys<'a> {
    emitter: &'a Particles,
    keyed: [Option<Keyed<'a>>; PARAMETERS],
}

impl<'a> BirthKeys<'a> {
    #[inline]
    pub fn are_in(past: &Past<'_>) -> bool {
        past.all_keys().any(|(name, _)| numbers_of(name).is_some())
    }

    pub fn new(emitter: &'a Particles, past: &Past<'a>) -> Self {
        // A list of points is no shape that a sample could hold.
        let mut found = past
            .all_keys()
            .filter(|&(name, _)| name != "shape" || emitter.points.is_none())
            .filter_map(|(name, keys)| Some(Keyed::new(name, keys, numbers_of(name)?)));
        Self { emitter, keyed: std::array::from_fn(|_| found.next()) }
    }

    fn iter(&self) -> impl Iterator<Item = &Keyed<'a>> + Clone {
        self.keyed.iter().map_while(Option::as_ref)
    }

    fn of(&self, parameter: &str) -> Option<PastKeys<'a>> {
        self.iter().find(|it| it.name == parameter).map(|it| it.keys)
    }

    /// An emitter that has all the births of `emitter` at any time, and whose particles live as long as
    /// any. It stays the same from frame to frame, and so each birth keeps its number and its time.
    fn fullest(&self) -> Particles {
        let emitter = self.emitter;
        // A warm-up tries values that the keys do not have.
        let greatest = |name, now: f64| Some(self.of(name)?.range(0)[1].max(now));
        let mut fullest = *emitter;
        fullest.rate = greatest("rate", emitter.births_per_second()).or(emitter.rate);
        if let Some(count) = greatest("count", emitter.count.unwrap_or(0).into()) {
            fullest.count = Some(count as u32);
        }
        if let Some(seconds) = greatest("lifetime", emitter.longest_life().into()) {
            fullest.lifetime = Varied::new(seconds as f32);
        }
        fullest
    }

    /// Calls `emit` with the fullest emitter and the samples until `now`, the oldest first. That emitter's
    /// shape and launch hold every sample's, so its bounds are those of the living particles.
    #[inline(never)]
    pub fn sample(
        &self,
        now: f64,
        emit: impl FnOnce(&Particles, &[BirthSample]) -> Result<()>,
    ) -> Result<()> {
        let (emitter, mut fullest) = (self.emitter, self.fullest());
        let (mut samples, mut count) = ([BirthSample::zeroed(); MOST_SAMPLES], 0);
        let mut then = *emitter;
        let [mut least, mut greatest] = [Vec3::INFINITY, Vec3::NEG_INFINITY];
        let mut widest_spread = 0.0f32;
        let mut has_turned = emitter.listed_points().is_some();
        for_each_sample_time(self.iter(), now, fullest.seconds_of_life(), |time, from| {
            for keyed in self.iter() {
                let numbers = keyed.keys.at(time).as_dvec4().to_array();
                then.set(keyed.name, &numbers[..keyed.numbers])?;
            }
            let age = (now - from) * f64::from(emitter.time_scale);
            let sample = then.birth_sample(&fullest, age as f32);
            samples[count] = sample;
            count += 1;

            let (middle, reach) = then.bounding_region(&then.region()).extent(&Mat3A::IDENTITY);
            least = least.min((middle - reach).into());
            greatest = greatest.max((middle + reach).into());
            widest_spread = widest_spread.max(sample.spread);
            has_turned |= then.direction != emitter.direction;
            widen(&mut fullest.speed, &then.speed);
            widen(&mut fullest.inherit_velocity, &then.inherit_velocity);
            Ok(())
        })?;
        fullest.shape = EmitterShape::Box;
        fullest.extents = 0.5 * (greatest - least);
        fullest.shape_offset = least.midpoint(greatest);
        fullest.shape_scale = None;
        fullest.spread = Some(if has_turned { std::f32::consts::PI } else { widest_spread });
        emit(&fullest, &samples[..count])
    }
}

/// Makes the random range of `number` hold that of `other`.
fn widen(number: &mut Option<Varied<f32>>, other: &Option<Varied<f32>>) {
    let (Some(number), Some(other)) = (number, other) else { return };
    let ends = glam::vec4(number.low(), number.high(), other.low(), other.high());
    let range = Varied::random(ends.min_element(), ends.max_element());
    *number = number.curve(0).map_or(range, |&curve| range.over_life(curve));
}

impl Particles {
    /// What it gives a particle that is born with its present values.
    fn birth_sample(&self, fullest: &Self, age: f32) -> BirthSample {
        let region = self.region();
        let low = |number: &Option<Varied<f32>>| number.as_ref().map_or(0.0, Varied::low);
        // With its length, so that it goes from sample to sample as its keys do.
        let direction = self.direction.map(|it| it * self.free_axes());
        let direction = direction.filter(|it| it.length_squared() > 1e-20);
        BirthSample {
            shape_place: rows_of(&region.place),
            direction: direction.unwrap_or_else(|| self.heading(None)),
            spread: self.spread_angle(),
            radial_powers: self.radial_powers(),
            shape: region.code as u32 as f32,
            flatness: self.flatness,
            lifetime: self.lifetime.low(),
            speed: low(&self.speed),
            inherit_velocity: low(&self.inherit_velocity),
            density: self.density,
            flow_share: (self.births_per_second() / fullest.births_per_second().max(1e-30)) as f32,
            burst_count: self.count.unwrap_or(0) as f32,
            unused: 0.0,
            age,
        }
    }
}
