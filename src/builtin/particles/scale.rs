//! What the scale of an emitter's place means for its particles.

use glam::{Affine3A, Mat3A, Vec3, Vec3A};

use super::{Orient, ParticleSpace, Particles};

/// Where an emitter is at one time.
#[derive(Clone, Copy)]
pub(super) struct Placed {
    /// From its own space to the draw's.
    pub place: Affine3A,
    /// The length there of the unit of its sizes and forces.
    pub unit: f32,
}

/// None is 0.
fn lengths(axes: &Mat3A) -> Vec3A {
    let squares = [axes.x_axis, axes.y_axis, axes.z_axis].map(Vec3A::length_squared);
    Vec3A::from(squares).max(Vec3A::splat(1e-30)).map(f32::sqrt)
}

/// The length of the longest axis, or of the longer of x and y. It is never 0.
pub(super) fn longest_axis(axes: &Mat3A, is_flat: bool) -> f32 {
    let z = if is_flat { 0.0 } else { axes.z_axis.length_squared() };
    axes.x_axis.length_squared().max(axes.y_axis.length_squared()).max(z).max(1e-30).sqrt()
}

/// No less than the most that `axes` lengthen a vector by, and just that if they are square to each other.
pub(super) fn greatest_scale(axes: &Mat3A) -> f32 {
    let Mat3A { x_axis: x, y_axis: y, z_axis: z } = axes.transpose() * *axes;
    (x.abs() + y.abs() + z.abs()).max_element().sqrt()
}

impl Placed {
    /// What turns each of its axes into that of a picture, as `ashfx_turn_of_` finds it.
    pub fn axis_scales(&self, inherits_scale: bool) -> Vec3 {
        match inherits_scale {
            true => Vec3::splat(self.unit.recip()),
            false => lengths(&self.place.matrix3).recip().into(),
        }
    }

    /// How much a picture's diagonal is lengthened by axes that are not square to each other.
    pub fn skew(&self, inherits_scale: bool) -> f32 {
        let axes = self.place.matrix3 * Mat3A::from_diagonal(self.axis_scales(inherits_scale));
        greatest_scale(&axes).max(1.0)
    }

    /// Makes its scale even, and returns the squash that gives back its axes.
    pub fn take_squash(&mut self) -> Mat3A {
        let axes = self.place.matrix3 * self.unit.recip();
        if (axes.transpose() * axes).abs_diff_eq(Mat3A::IDENTITY, 1e-5) {
            return Mat3A::IDENTITY;
        }
        // Any turn would do for motion. The nearest keeps a picture that faces the camera upright.
        let Mat3A { x_axis: x, y_axis: y, z_axis: z } = axes;
        let right = x.try_normalize().or(y.cross(z).try_normalize()).unwrap_or(Vec3A::X);
        let square = |axis: Vec3A| {
            let rest = axis.reject_from_normalized(right);
            (rest.length_squared() > 1e-8).then(|| rest.normalize())
        };
        let up = square(y).or(square(z.cross(right))).unwrap_or(right.any_orthonormal_vector());
        let front = right.cross(up);
        let turn = Mat3A::from_cols(right, up, if front.dot(z) < 0.0 { -front } else { front });
        self.place.matrix3 = turn * self.unit;
        axes * turn.transpose()
    }
}

impl Particles {
    /// Whether even simple motion would look wrong within an uneven scale. It does not depend on the
    /// scale itself, so that a parent's keyframes never call for another pipeline.
    pub(super) fn may_need_squash(&self) -> bool {
        let is_linear =
            self.is_flat() && self.orientation() == Orient::Camera && self.stretch.is_none();
        self.space == ParticleSpace::Local && !is_linear
    }
}
