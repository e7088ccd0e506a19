//! The matrix that takes a tilted shape from its layout to the screen.

use glam::{Affine2, Mat4, Vec2, Vec4};

use super::{DrawList, Instance};
use crate::geometry::Quad;

/// From the pixels that a shape is laid out in to clip space.
#[derive(Clone, Copy)]
pub(crate) struct Tilt(pub(super) Mat4);

impl Tilt {
    /// One that leaves pixels where they are, at the depth and the w of a point in clip space.
    pub(super) fn none(size: Vec2, point: Vec4) -> Self {
        let per_pixel = 2.0 * point.w / size.max(Vec2::ONE);
        let top_left = Vec4::new(-point.w, -point.w, point.z, point.w);
        Self(Mat4::from_cols(Vec4::X * per_pixel.x, Vec4::Y * per_pixel.y, Vec4::ZERO, top_left))
    }

    /// The tilt that applies `stretch` to the layout, and then this one.
    pub(super) fn after(&self, stretch: &Affine2) -> Self {
        let [x, y, offset] = stretch.to_cols_array_2d().map(|column| self.along(column.into()));
        Self(Mat4::from_cols(x, y, Vec4::ZERO, offset + self.0.w_axis))
    }

    /// From the coordinates of `quad`.
    pub(super) fn of_quad(&self, quad: &Quad) -> Mat4 {
        let axes = quad.axes();
        let corner = quad.center - axes * Vec2::splat(0.5);
        let [x, y] = [axes.x_axis, axes.y_axis].map(|axis| self.along(axis));
        Mat4::from_cols(x, y, Vec4::ZERO, self.along(corner) + self.0.w_axis)
    }

    /// The change in clip space along an offset in the layout.
    pub fn along(&self, offset: Vec2) -> Vec4 {
        self.0.x_axis * offset.x + self.0.y_axis * offset.y
    }

    /// From the clip space that a vertex stage gives, in a viewport of `size`.
    fn after_vertex_stage(&self, size: Vec2) -> Mat4 {
        let half = 0.5 * size;
        let [x, y] = [Vec2::X, Vec2::Y].map(|axis| self.along(axis * half));
        Mat4::from_cols(x, y, Vec4::ZERO, self.along(half) + self.0.w_axis)
    }
}

/// Where a draw's tilt is among the instances, which keeps `Placed` small.
#[derive(Clone, Copy)]
pub(super) struct TiltAt(u32);

impl TiltAt {
    /// Adds a tilt, for a viewport of `size`.
    pub fn add(list: &mut DrawList, tilt: Tilt, size: Vec2) -> Self {
        let at = list.instances.len() as u32;
        list.instances.extend([tilt.after_vertex_stage(size), tilt.0].map(Instance::from));
        Self(at)
    }

    /// What `gl_Position` is multiplied by.
    pub fn matrix(self, list: &DrawList) -> Mat4 {
        bytemuck::cast(list.instances[self.0 as usize])
    }

    pub fn tilt(self, list: &DrawList) -> Tilt {
        Tilt(bytemuck::cast(list.instances[self.0 as usize + 1]))
    }
}
