//! What an emitter's parameters come to where they are not set.

use glam::{Vec2, Vec3};

use super::{Orient, ParticleSpace, Particles, SpreadPattern};
use crate::effect::Varied;

/// A number that may vary, and may not be set.
pub(super) type Optional = Option<Varied<f32>>;

/// Whether it is ever other than 0.
#[inline]
pub(super) fn is_used(number: &Optional) -> bool {
    number.as_ref().is_some_and(|it| it.low() != 0.0 || it.high() != 0.0)
}

#[inline]
pub(super) fn has_curve(number: &Optional) -> bool {
    number.as_ref().is_some_and(|it| it.curve(0).is_some())
}

/// The least and the greatest that it can be.
#[inline]
pub(super) fn range(number: &Optional, unset: f32) -> [f32; 2] {
    number.as_ref().map_or([unset; 2], |it| it.range())
}

/// The furthest from 0 that it can be.
#[inline]
pub(super) fn largest(number: &Optional, unset: f32) -> f32 {
    let [least, greatest] = range(number, unset);
    greatest.max(-least)
}

impl Particles {
    pub(super) fn is_flat(&self) -> bool {
        self.position.is_none()
    }

    pub(super) fn is_planar(&self) -> bool {
        self.is_flat() || self.planar
    }

    /// It multiplies a vector, to drop what leaves the plane.
    pub(super) fn free_axes(&self) -> Vec3 {
        Vec2::ONE.extend(if self.is_planar() { 0.0 } else { 1.0 })
    }

    /// A length of so many pixels, or else as many hundredths of a unit.
    pub(super) fn default_length(&self, pixels: f32) -> f32 {
        if self.is_flat() { pixels } else { 0.01 * pixels }
    }

    pub(super) fn default_size(&self) -> f32 {
        self.default_length(16.0)
    }

    pub(super) fn births_per_second(&self) -> f64 {
        self.rate.unwrap_or(if self.count.is_some() { 0.0 } else { 20.0 })
    }

    /// On its own clock.
    pub(super) fn longest_life(&self) -> f32 {
        self.lifetime.low().max(self.lifetime.high())
    }

    /// The unit vector of a direction. One with no length is up.
    pub(super) fn heading(&self, direction: Option<Vec3>) -> Vec3 {
        let up = if self.is_flat() { Vec3::NEG_Y } else { Vec3::Y };
        direction.map_or(up, |it| (it * self.free_axes()).normalize_or(up))
    }

    pub(super) fn spread_angle(&self) -> f32 {
        let is_aimed = self.direction.is_some() || self.point_directions.is_some();
        let unset = if is_aimed { 0.0 } else { std::f32::consts::PI };
        self.spread.unwrap_or(unset).min(std::f32::consts::PI)
    }

    pub(super) fn has_square_spread(&self) -> bool {
        self.spread_pattern == SpreadPattern::Square && !self.planar
    }

    pub(super) fn ring_axis(&self) -> Vec3 {
        let unset = if self.is_planar() { Vec3::Z } else { Vec3::Y };
        self.axis.map_or(unset, |axis| axis.normalize_or(unset))
    }

    /// Whether particles may leave the emitter's x and y, even if that is not shown.
    pub(super) fn moves_in_depth(&self) -> bool {
        !self.is_planar() || self.has_square_spread()
    }

    /// Its `orbit_axis`, where that counts.
    pub(super) fn own_orbit_axis(&self) -> Option<&Varied<Vec3>> {
        let has_length = |axis: &&Varied<Vec3>| [axis.low(), axis.high()] != [Vec3::ZERO; 2];
        self.orbit_axis.as_ref().filter(|_| self.moves_in_depth()).filter(has_length)
    }

    pub(super) fn default_orbit_axis(&self) -> Vec3 {
        if self.is_planar() { Vec3::Z } else { self.ring_axis() }
    }

    /// Whether its parents' scale reaches its sizes and forces.
    pub(super) fn inherits_scale(&self) -> bool {
        self.inherit_scale || self.space == ParticleSpace::Local
    }

    pub(super) fn orientation(&self) -> Orient {
        self.orient.unwrap_or(if self.stretch.is_some() {
            Orient::Velocity
        } else {
            Orient::Camera
        })
    }

    /// The columns and rows of its flipbook.
    pub(super) fn grid_size(&self) -> Vec2 {
        self.grid.map_or(Vec2::ONE, |grid| Vec2::from(grid.map(|count| count as f32)))
    }
}
