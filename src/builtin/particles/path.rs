//! Where an emitter is, and where it was when its particles were born.

use glam::{Mat3A, Vec2, Vec3A, Vec4, Vec4Swizzles};

use super::{
    ParticleSpace, Particles,
    births::Run,
    block::{Lists, RunBlock, rows_of},
    bounds::Sources,
    scale::{Placed, longest_axis},
};
use crate::effect::{Past, PastKeys};

/// Straight pieces of the path in a particle's life.
pub(super) const SEGMENTS_IN_LIFE: usize = 24;

pub(super) struct Path<'a> {
    emitter: &'a Particles,
    past: &'a Past<'a>,
    /// Those of its `center` or its `position`, and of its `rotation`.
    origin_keys: Option<PastKeys<'a>>,
    rotation_keys: Option<PastKeys<'a>>,
    /// Whether particles may have been born anywhere but at its present place.
    pub leaves_behind: bool,
}

impl<'a> Path<'a> {
    pub fn new(emitter: &'a Particles, past: &'a Past<'a>) -> Self {
        let stays = emitter.space == ParticleSpace::World;
        let keys = |name| stays.then(|| past.keys(name)).flatten();
        let origin_keys = keys(if emitter.is_flat() { "center" } else { "position" });
        let rotation_keys = keys("rotation");
        let has_moved = past.has_moved() || origin_keys.is_some() || rotation_keys.is_some();
        Self { emitter, past, origin_keys, rotation_keys, leaves_behind: stays && has_moved }
    }

    pub fn place_at(&self, time: f64) -> Placed {
        let Particles { center, position, rotation, .. } = self.emitter;
        let origin = match self.origin_keys {
            Some(keys) => keys.at(time).xyz(),
            None => position.unwrap_or(center.extend(0.0)),
        };
        let rotation = self.rotation_keys.map_or(*rotation, |keys| keys.at(time).x.to_radians());
        let mut place = self.past.place_at(time);
        place.translation = place.transform_point3a(origin.into());
        if rotation != 0.0 {
            // Clockwise is from x to y only where y is down.
            let turn = Vec2::from_angle(if position.is_none() { rotation } else { -rotation });
            let Mat3A { x_axis, y_axis, .. } = place.matrix3;
            place.matrix3.x_axis = x_axis * turn.x + y_axis * turn.y;
            place.matrix3.y_axis = y_axis * turn.x - x_axis * turn.y;
        }
        let clip_axes = (!self.emitter.inherits_scale()).then(|| self.past.clip_axes_at(time));
        let unit = longest_axis(clip_axes.as_ref().unwrap_or(&place.matrix3), position.is_none());
        if position.is_none() {
            // A flat place does not scale z, which would then be far longer or shorter than a unit.
            let normal = |axes: Mat3A| axes.x_axis.cross(axes.y_axis);
            let own = normal(place.matrix3);
            place.matrix3.z_axis = match clip_axes.map(|it| normal(it).normalize_or_zero()) {
                None => own / unit,
                // A parent that mirrors it does not reverse its orbits.
                Some(clips) => {
                    let own = own.try_normalize().filter(|own| own.dot(clips) > -0.9999);
                    own.unwrap_or(clips) * unit
                }
            };
        }
        Placed { place, unit }
    }

    /// Lists its places while the particles of a run were born. They are at fixed times from the run's
    /// start, so that a particle does not shift from frame to frame.
    pub fn sample(
        &self,
        run: &Run,
        now: f64,
        block: &mut RunBlock,
        lists: &mut Lists<'_>,
        sources: &mut Sources,
    ) {
        let emitter = self.emitter;
        let (life, time_scale) = (emitter.seconds_of_life(), f64::from(emitter.time_scale));
        let mut step = life / SEGMENTS_IN_LIFE as f64;
        let bursts = emitter.burst_rhythm(run);
        // Each burst then begins on a sample.
        let period = emitter.period.map(|period| period / time_scale).or(self.past.period);
        if let Some(period) = period.filter(|&period| bursts.count > 0.0 && period > step) {
            step = period / (period / step).floor();
        }
        let mut end = run.end - run.start;
        if bursts.cycles <= 1.0 && emitter.births_per_second() == 0.0 {
            end = end.min(bursts.gap * bursts.count / time_scale + step);
        }
        let first = ((now - life - run.start).min(end) / step).floor().max(0.0);
        // A very short last segment would give no true velocity.
        let segments =
            ((end / step - 0.05).ceil() - first).clamp(1.0, SEGMENTS_IN_LIFE as f64 + 2.0);
        let last_step = (end - (first + segments - 1.0) * step).max(1e-6);

        block.path = lists.next();
        block.path_age = ((now - run.start - first * step) * time_scale) as f32;
        block.path_step = (step * time_scale) as f32;
        block.last_path_step = (last_step * time_scale) as f32;
        block.last_segment = (segments - 1.0) as f32;
        let mut before: Option<(f64, Vec3A)> = None;
        let mut length_before = 0.0;
        for sample in 0..=segments as u32 {
            let is_last = sample == segments as u32;
            let time = run.start + if is_last { end } else { (first + f64::from(sample)) * step };
            let placed = self.place_at(time);
            let place = placed.place;
            let mut jump = None;
            if let Some(from) = before.replace((time, place.translation)) {
                let way = place.translation - from.1;
                if way.length() > 1.5 * length_before {
                    jump = self.jump_between(from, (time, place.translation));
                }
                length_before = if jump.is_some() { 0.0 } else { way.length() };
                let seconds = if is_last { block.last_path_step } else { block.path_step };
                sources.add_velocity(if jump.is_some() { Vec3A::ZERO } else { way / seconds });
            }
            let [x, y, z] = rows_of(&place);
            let more = Vec4::new(jump.unwrap_or(0.0), placed.unit, 0.0, 0.0);
            lists.extend([x, y, z, more].map(bytemuck::cast));
            sources.add_place(&placed);
        }
    }

    /// Where between two times, as a share, it went most of the way in an instant. No particle is born
    /// along a teleport.
    fn jump_between(&self, first: (f64, Vec3A), last: (f64, Vec3A)) -> Option<f32> {
        const HALVINGS: u32 = 12;
        let most = 0.55 * first.1.distance(last.1);
        let (mut from, mut to) = (first, last);
        for _ in 0..HALVINGS {
            let time = from.0.midpoint(to.0);
            let middle = (time, self.place_at(time).place.translation);
            if middle.1.distance(from.1) > most {
                to = middle;
            } else if middle.1.distance(to.1) > most {
                from = middle;
            } else {
                return None;
            }
        }
        Some((((from.0 - first.0) / (last.0 - first.0)) as f32).max(1e-4))
    }
}
