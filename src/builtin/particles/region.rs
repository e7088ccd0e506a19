//! The shape that particles are born in.

use glam::{Affine3A, Mat3A, UVec4, Vec3, Vec3A, Vec4};

use super::{
    EmitterShape, Particles,
    block::{Block, Lists},
};
use crate::error::{Error, Result};

/// What the vertex stage picks a point from. Each reaches from -1 to 1.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ShapeCode {
    Box,
    Line,
    /// It is round z.
    Ring,
    Sphere,
}

/// One of those, in the emitter's own space.
#[derive(Clone, Copy)]
pub(super) struct Region {
    pub code: ShapeCode,
    pub place: Affine3A,
}

impl Region {
    /// Its middle, and how far it reaches from there along each axis, once `axes` have mapped it.
    pub fn extent(&self, axes: &Mat3A) -> (Vec3A, Vec3A) {
        let Mat3A { x_axis: x, y_axis: y, z_axis: z } = *axes * self.place.matrix3;
        let reach = match self.code {
            ShapeCode::Box | ShapeCode::Line => x.abs() + y.abs() + z.abs(),
            ShapeCode::Ring => (x * x + y * y).map(f32::sqrt) + z.abs(),
            ShapeCode::Sphere => (x * x + y * y + z * z).map(f32::sqrt),
        };
        (*axes * self.place.translation, reach)
    }
}

impl Particles {
    /// Giving `points` is enough to be born at them.
    pub(super) fn listed_points(&self) -> Option<&[Vec3]> {
        let uses_them = matches!(self.shape, EmitterShape::Point | EmitterShape::Points);
        self.points.as_deref().filter(|_| uses_them)
    }

    pub(super) fn check_points(&self) -> Result<()> {
        let Some(points) = self.listed_points() else {
            return match self.shape {
                EmitterShape::Points => Err(Error::invalid("points", "given, for that `shape`")),
                _ => Ok(()),
            };
        };
        let lengths = [
            ("point_directions", self.point_directions.as_deref().map(<[_]>::len)),
            ("point_colors", self.point_colors.as_deref().map(<[_]>::len)),
        ];
        match lengths.into_iter().find(|(_, length)| length.is_some_and(|it| it != points.len())) {
            Some((name, _)) => Err(Error::invalid(name, "as long a list as `points`")),
            None => Ok(()),
        }
    }

    /// For a list of points, this only scales and moves them.
    pub(super) fn region(&self) -> Region {
        let radius = self.outer_radius();
        let (code, axes) = match self.shape {
            _ if self.listed_points().is_some() => (ShapeCode::Box, Mat3A::IDENTITY),
            EmitterShape::Point | EmitterShape::Points => (ShapeCode::Box, Mat3A::ZERO),
            EmitterShape::Box => (ShapeCode::Box, Mat3A::from_diagonal(self.extents)),
            EmitterShape::Line => (ShapeCode::Line, Mat3A::from_diagonal(self.extents)),
            EmitterShape::Ring => {
                let axis = Vec3A::from(self.ring_axis());
                let (x, y) = axis.any_orthonormal_pair();
                (
                    ShapeCode::Ring,
                    Mat3A::from_cols(x * radius, y * radius, axis * 0.5 * self.height),
                )
            }
            EmitterShape::Sphere | EmitterShape::SphereSurface => {
                (ShapeCode::Sphere, Mat3A::IDENTITY * radius)
            }
        };
        // A depth that is not shown matters only to the forces that go by a particle's place.
        let keeps_depth = self.has_square_spread() && self.needs_steps();
        let kept = if keeps_depth { Vec3::ONE } else { self.free_axes() };
        let scale = Mat3A::from_diagonal(self.shape_scale.unwrap_or(Vec3::ONE) * kept);
        let translation = (self.shape_offset * kept).into();
        Region { code, place: Affine3A { matrix3: scale * axes, translation } }
    }

    /// One that holds every birth.
    pub(super) fn bounding_region(&self, region: &Region) -> Region {
        let Some(points) = self.listed_points() else { return *region };
        let widen = |[min, max]: [Vec3; 2], &point: &Vec3| [min.min(point), max.max(point)];
        let [min, max] = points.iter().fold([Vec3::MAX, Vec3::MIN], widen);
        let of_points =
            Affine3A::from_translation(min.midpoint(max)) * Affine3A::from_scale(0.5 * (max - min));
        Region { place: region.place * of_points, ..*region }
    }

    fn outer_radius(&self) -> f32 {
        match self.shape {
            EmitterShape::SphereSurface => self.radius,
            _ => self.radius.max(self.inner_radius.unwrap_or(0.0)),
        }
    }

    /// The hole's share of the radius to a power, and the inverse of that power. A distance from the
    /// middle is evenly spread once it is raised to it.
    pub(super) fn radial_powers(&self) -> [f32; 2] {
        let (dimensions, unset) = match self.shape {
            EmitterShape::Ring => (2.0, 1.0),
            EmitterShape::Sphere => (3.0, 0.0),
            _ => return [1.0; 2],
        };
        let power = dimensions + (1.0 - dimensions) * self.clustering;
        let share =
            |inner: f32| inner.min(self.radius) / self.outer_radius().max(f32::MIN_POSITIVE);
        [self.inner_radius.map_or(unset, |inner| share(inner).powf(power)), power.recip()]
    }

    /// Each point with its colour is a word. Then each pair of `point_directions` is one.
    pub(super) fn list_points(&self, block: &mut Block, lists: &mut Lists<'_>) {
        let Some(points) = self.listed_points() else { return };
        block.point_count = points.len() as u32;
        block.points = lists.next();
        lists.extend(points.iter().enumerate().map(|(index, point)| {
            let color = self.point_colors.as_ref().map_or(Vec4::ONE, |colors| colors[index]);
            let color = u32::from_le_bytes((255.0 * color + 0.5).to_array().map(|it| it as u8));
            UVec4::from((bytemuck::cast::<_, glam::UVec3>(*point), color))
        }));
        let Some(directions) = &self.point_directions else { return };
        let direction = |index: usize| {
            let [x, y, z] = (32767.0 * self.heading(directions.get(index).copied()))
                .to_array()
                .map(|it| u32::from(it as i16 as u16));
            [x | y << 16, z]
        };
        block.point_directions = lists.next();
        let pairs = (0..points.len()).step_by(2);
        lists.extend(pairs.map(|index| bytemuck::cast([direction(index), direction(index + 1)])));
    }
}
