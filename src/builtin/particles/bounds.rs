//! A box that holds an emitter's particles, from the ranges of its parameters alone. It must allow for
//! all that `ashfx_particle_motion.glsl` does.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Mat3A, Vec2, Vec3, Vec3A};

use super::{
    Particles,
    defaults::{is_used, largest, range},
    region::Region,
    scale::{Placed, greatest_scale},
    tier::Tier,
};
use crate::{effect::Varied, sphere::Sphere};

/// The least and the greatest value along each axis.
#[derive(Clone, Copy)]
struct Hull {
    min: Vec3A,
    max: Vec3A,
}

impl Hull {
    const EMPTY: Self = Self { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY };
    const ZERO: Self = Self::about(Vec3A::ZERO);

    const fn about(point: Vec3A) -> Self {
        Self { min: point, max: point }
    }

    fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    fn plus(self, other: Self) -> Self {
        Self { min: self.min + other.min, max: self.max + other.max }
    }

    fn grown(self, reach: Vec3A) -> Self {
        Self { min: self.min - reach, max: self.max + reach }
    }

    /// Times any number in a range.
    fn times(self, [low, high]: [f32; 2]) -> Self {
        let [a, b, c, d] = [self.min * low, self.min * high, self.max * low, self.max * high];
        Self { min: a.min(b).min(c.min(d)), max: a.max(b).max(c.max(d)) }
    }

    /// The length of its longest vector.
    fn reach(self) -> f32 {
        self.max.max(-self.min).length()
    }
}

/// All the places that the living particles may have come from, in the draw's space.
pub(super) struct Sources {
    region: Region,
    direction: Vec3A,
    /// The cosine and the sine of the widest angle from that.
    cone: Vec2,
    free_axes: Vec3A,
    origins: Hull,
    /// Of a birth from its origin.
    offsets: Hull,
    /// The velocities of a speed of 1.
    ways: Hull,
    emitter_velocities: Hull,
    /// The most that any place lengthens a vector by.
    scale: f32,
    /// The same for its sizes and forces.
    pub unit: f32,
    inherits_scale: bool,
    places: u32,
}

impl Sources {
    pub fn new(emitter: &Particles, region: &Region) -> Self {
        Self {
            region: emitter.bounding_region(region),
            direction: emitter.heading(emitter.direction).into(),
            cone: emitter.widest_cone(),
            free_axes: emitter.free_axes().into(),
            origins: Hull::EMPTY,
            offsets: Hull::EMPTY,
            ways: Hull::EMPTY,
            emitter_velocities: Hull::ZERO,
            scale: 0.0,
            unit: 0.0,
            inherits_scale: emitter.inherits_scale(),
            places: 0,
        }
    }

    /// The vertex stage mixes two places linearly, which stays within what these hold.
    pub fn add_place(&mut self, Placed { place, unit }: &Placed) {
        let axes = &place.matrix3;
        let (middle, reach) = self.region.extent(axes);
        self.origins = self.origins.union(Hull::about(place.translation));
        self.offsets = self.offsets.union(Hull::about(middle).grown(reach));

        // Along each axis: the whole length if the cone holds that axis, and else as far as its edge leans.
        let Mat3A { x_axis: x, y_axis: y, z_axis: z } = *axes;
        let squared = x * x + y * y + z * z * self.free_axes.z;
        let (ahead, whole) = (*axes * self.direction, squared.map(f32::sqrt));
        let aside =
            (squared * 1.000_001 - ahead * ahead).max(Vec3A::ZERO).map(f32::sqrt) * self.cone.y;
        let most = |ahead: Vec3A| {
            Vec3A::select(ahead.cmpge(whole * self.cone.x), whole, ahead * self.cone.x + aside)
        };
        self.ways = self.ways.union(Hull { min: -most(-ahead), max: most(ahead) });
        self.scale = self.scale.max(greatest_scale(axes));
        self.unit = self.unit.max(if self.inherits_scale { self.scale.max(*unit) } else { *unit });
        self.places += 1;
    }

    pub fn add_velocity(&mut self, velocity: Vec3A) {
        self.emitter_velocities = self.emitter_velocities.union(Hull::about(velocity));
    }
}

/// What is left of a speed, summed over `seconds` of `drag`, and the sum of that.
fn drag_sums(drag: f32, seconds: f32) -> [f32; 2] {
    let x = drag * seconds;
    if x < 0.1 {
        return [seconds, 0.5 * seconds * seconds];
    }
    let first = (1.0 - (-x).exp()) / x;
    [first * seconds, (1.0 - first) / x * seconds * seconds]
}

/// Where particles can be, and how fast.
pub(super) struct Flight {
    /// The least and the greatest corner of a box that holds their positions.
    pub centers: [Vec3; 2],
    pub top_speed: f32,
}

impl Flight {
    /// Applies an uneven scale about `origin`.
    pub fn squash(&mut self, squash: &Mat3A, origin: Vec3) {
        let [min, max] = self.centers;
        let middle = origin + *squash * (min.midpoint(max) - origin);
        let reach = squash.abs() * (0.5 * (max - min));
        self.centers = [middle - reach, middle + reach];
    }
}

impl Particles {
    /// The cosine and the sine of the widest angle between a launch and `direction`.
    fn widest_cone(&self) -> Vec2 {
        let spread = self.spread_angle();
        let is_square = self.has_square_spread();
        if self.listed_points().is_some()
            || spread > PI - 0.002
            || (is_square && spread >= FRAC_PI_2)
        {
            return Vec2::NEG_X;
        }
        // A GPU's sine may be off by a thousandth.
        let edge = Vec2::from_angle(spread + 0.001);
        if !is_square {
            return edge;
        }
        let level = edge.x.max(0.0);
        let corner = edge.x * (level / (level + edge.y * edge.y)).sqrt();
        Vec2::new(corner, (1.0 - corner * corner).max(0.0).sqrt())
    }

    /// The most acceleration that has no one direction.
    fn aimless_acceleration(&self) -> f32 {
        let by_place = [&self.radial_acceleration, &self.tangential_acceleration, &self.turbulence];
        by_place.iter().map(|it| largest(it, 0.0)).sum::<f32>()
            + range(&self.acceleration, 0.0)[1].max(0.0)
    }

    /// For particles up to `age`. `gravity` is that of the block, and `unit` is the emitter's now.
    pub(super) fn flight(
        &self,
        sources: &Sources,
        tier: Tier,
        gravity: Vec3,
        unit: f32,
        age: f32,
    ) -> Flight {
        let Sources { scale, unit: greatest_unit, origins, .. } = *sources;
        let is_still = sources.places == 1;
        let [mut coasting, falling] = drag_sums(range(&self.drag, 0.0)[0].max(0.0), age);
        let least_unit = if is_still { unit } else { 0.0 };
        let pull = Hull::about(gravity.into())
            .times([least_unit, greatest_unit])
            .times(range(&self.gravity_scale, 1.0));
        let push = greatest_unit * self.aimless_acceleration();
        let carrying = greatest_unit * largest(&self.radial_speed, 0.0);

        let speeds = range(&self.speed, 0.0);
        let mut velocities = sources.ways.times(speeds);
        let mut fastest = scale * speeds[1].max(-speeds[0]);
        if let Some(speed) = self.speed.as_ref().filter(|_| tier == Tier::Stepped)
            && let Some(curve) = speed.curve(0)
        {
            // The steps add what the curve changes apart from the launch itself.
            let launches = sources.ways.times([speed.low(), speed.high()]);
            let boosts = launches.times(curve.range().map(|it| it - 1.0));
            velocities = launches.union(Hull::ZERO).plus(boosts.union(Hull::ZERO));
            fastest = velocities.reach();
        }
        if self.inherit_velocity.is_some() {
            let inherited = sources.emitter_velocities.times(range(&self.inherit_velocity, 0.0));
            velocities = velocities.union(Hull::ZERO).plus(inherited);
            fastest += inherited.reach();
        }
        let top_speed = fastest + (pull.reach() + push) * coasting + carrying;

        let braking =
            least_unit * (range(&self.damping, 0.0)[0] - range(&self.acceleration, 0.0)[1]);
        if tier != Tier::Stepped && braking > 0.0 {
            coasting = coasting.min(0.5 * fastest / braking);
        }
        let mut travel = velocities.times([0.0, coasting]).plus(pull.times([0.0, falling]));
        if tier != Tier::Stepped {
            let is_slowed =
                [&self.drag, &self.damping, &self.acceleration].into_iter().any(is_used);
            // What is thrown against gravity turns back, and has that much further to fall.
            let peak = |speed: Vec3A, pull: Vec3A, otherwise: Vec3A| {
                let seconds = (speed / -pull).clamp(Vec3A::ZERO, Vec3A::splat(age));
                let peak = (speed + 0.5 * pull * seconds) * seconds;
                let last = ((speed + 0.5 * pull * age) * age).max(Vec3A::ZERO);
                let falling = if is_slowed { otherwise } else { last };
                Vec3A::select(pull.cmplt(Vec3A::ZERO), peak, falling).min(otherwise)
            };
            travel.max = peak(velocities.max, pull.max, travel.max);
            travel.min = -peak(-velocities.min, -pull.min, -travel.min);
        }
        let wandering = push * falling + carrying * age;
        let mut offsets = sources.offsets.plus(travel).grown(Vec3A::splat(wandering));
        let mut reach = 0.0;
        if is_used(&self.orbit) {
            reach =
                sources.offsets.reach() + fastest * coasting + pull.reach() * falling + wandering;
            offsets = Hull::ZERO.grown(Vec3A::splat(reach));
        }
        let rounding = 0.002 * offsets.reach() + 1e-6 * origins.reach();
        let Hull { min, max } = origins.plus(offsets).grown(Vec3A::splat(rounding));
        Flight {
            centers: [min.into(), max.into()],
            top_speed: top_speed + reach * largest(&self.orbit, 0.0),
        }
    }

    /// The most that a particle measures along each side. `shape` stands for `proportions` if unset.
    pub(super) fn largest_size(&self, shape: Vec3) -> Vec3 {
        let furthest = |factors: &Varied<Vec3>| {
            let [least, greatest] = factors.range();
            greatest.max(-least)
        };
        self.proportions.as_ref().map_or(shape, furthest)
            * self.scale_by_speed.as_ref().map_or(Vec3::ONE, furthest)
            * largest(&self.size, self.default_size())
    }

    /// How far from its position a picture reaches, with a stretch of that `length`.
    pub(super) fn picture_radius(&self, size: Vec3, length: f32) -> f32 {
        let corner = self.pivot.abs().max((1.0 - self.pivot).abs());
        (size.truncate() * corner).length() + length * corner.length()
    }

    /// A sphere that holds all of an emitter that stands still, at any time. A clip asks with each
    /// number at its largest, so it takes no credit for damping. `radius_of` gives how far
    /// a particle of some size and stretch reaches.
    pub(super) fn sphere(&self, shape: Vec3, radius_of: impl Fn(Vec3, f32) -> f32) -> Sphere {
        let life = self.longest_life();
        let (middle, reach) = self.bounding_region(&self.region()).extent(&Mat3A::IDENTITY);
        let pull =
            self.gravity.length() * largest(&self.gravity_scale, 1.0) + self.aimless_acceleration();
        let launch = self.speed.as_ref().map_or(0.0, |speed| {
            let boost =
                speed.curve(0).map_or(0.0, |it| (it.range()[1] - 1.0).max(1.0 - it.range()[0]));
            speed.low().abs().max(speed.high().abs()) * (1.0 + boost)
        });
        let carrying = largest(&self.radial_speed, 0.0);
        let [coasting, falling] = drag_sums(range(&self.drag, 0.0)[0].max(0.0), life);
        let flown = launch * coasting + pull * falling + carrying * life;
        let travel = middle.length() + reach.length() + flown;
        let top_speed = launch + carrying + pull * coasting + travel * largest(&self.orbit, 0.0);
        let picture = radius_of(self.largest_size(shape), top_speed * largest(&self.stretch, 0.0));
        // The clip would shrink the sphere by a scale that these particles do not follow.
        let is_unknown = is_used(&self.inherit_velocity) || !self.inherits_scale();
        let radius = if is_unknown { f32::INFINITY } else { travel + picture };
        Sphere::new(self.position.unwrap_or(self.center.extend(0.0)), radius)
    }
}
