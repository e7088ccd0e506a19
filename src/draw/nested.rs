//! A view within the view, with a clock and an origin of its own, as a playing clip has.

use glam::{Mat3A, Mat4, Vec3};

use super::{Facing, Painter, ResolvedView};
use crate::{camera, geometry::Area, resources::Surface, transform::ViewTransform};

/// What a nested view has in place of the outer one's.
pub(crate) struct Nest {
    pub time: f64,
    /// To the viewport's pixels.
    pub transform: ViewTransform,
    /// From its 3D world to the outer one's.
    pub model: Option<Mat4>,
    /// Its pixels in a unit of its 3D world, if it stands in the outer one.
    pub clip_pixels_per_unit: Option<f32>,
    /// The scale of its place.
    pub scale: f32,
}

/// How one effect shows in a nested view.
#[derive(Clone, Copy)]
pub(crate) struct Showing {
    /// Whether its flat draws are at the depth of the 3D origin.
    pub is_in_world: bool,
    pub facing: Facing,
    /// From 0 to 1. It fades every draw on the target, whatever its blend.
    pub opacity: f32,
}

/// A view is large, so one copy of the outer view serves nest after nest. Its methods must be
/// given painters that are in that view.
#[derive(Clone)]
pub(crate) struct NestedView(ResolvedView);

impl NestedView {
    pub fn within(painter: &Painter<'_>) -> Self {
        Self(ResolvedView { is_nested: true, ..*painter.view })
    }

    #[inline(always)]
    pub fn move_to(&mut self, painter: &Painter<'_>, nest: &Nest) {
        self.set_transform(nest.transform);
        let (view, outer) = (&mut self.0, painter.view);
        view.time = nest.time;
        if let Some(camera) = outer.camera {
            view.camera = Some(nest.model.map_or(camera, |model| camera * model));
        }
        view.clip_pixels_per_unit = nest.clip_pixels_per_unit;
        view.clip_scale = outer.clip_scale * nest.scale;
    }

    pub fn time_and_seed(&self) -> (f64, Option<u32>) {
        (self.0.time, self.0.seed)
    }

    #[inline(always)]
    pub fn set_seed(&mut self, seed: u32) {
        self.0.seed = Some(seed);
    }

    #[inline(always)]
    pub fn set_transform(&mut self, transform: ViewTransform) {
        self.0.transform = Some(transform).filter(|it| *it != ViewTransform::IDENTITY);
    }
}

impl Painter<'_> {
    /// Whether flat shapes stand at the origin of the 3D world, as those of a clip do that was
    /// [fired there](crate::Place::in_world). What is nearer hides them.
    pub fn is_in_world(&self) -> bool {
        self.view.is_in_world
    }

    /// The [scale](crate::Place::scale) that the clip being drawn was fired with, or 1. Unlike the
    /// [transform's](Self::transform), it does not change with distance or zoom.
    pub fn clip_scale(&self) -> f32 {
        self.view.clip_scale
    }

    /// In a clip that stands in the world: a pixel of its flat shapes to the right, down and away,
    /// in its own 3D world, and the facing that makes them so.
    pub(crate) fn flat_axes(&self) -> Option<(Mat3A, Facing)> {
        let ResolvedView { camera, facing, roll, clip_pixels_per_unit, .. } = *self.view;
        let eye = camera::eye(&camera?, self.view.target.reversed_z);
        let [right, top] = facing.axes(&camera?, eye, Vec3::ZERO);
        let axes = Mat3A::from_cols(right.into(), (-top).into(), top.cross(right).into());
        let roll = if facing.is_tilted() { 0.0 } else { roll.to_angle() };
        Some((axes * Mat3A::from_rotation_z(roll) / clip_pixels_per_unit?, facing))
    }

    /// Runs `body` in this view with another clock.
    #[cold]
    pub(crate) fn at_time<T>(&mut self, time: f64, body: impl FnOnce(&mut Painter<'_>) -> T) -> T {
        let mut view = NestedView(ResolvedView { time, is_nested: true, ..*self.view });
        let ResolvedView { is_in_world, facing, .. } = *self.view;
        self.nested(&mut view, Showing { is_in_world, facing, opacity: 1.0 }, body)
    }

    #[inline(always)]
    pub(crate) fn nested<T>(
        &mut self,
        NestedView(view): &mut NestedView,
        showing: Showing,
        body: impl FnOnce(&mut Painter<'_>) -> T,
    ) -> T {
        view.is_in_world = showing.is_in_world;
        view.facing = showing.facing;
        view.opacity = self.view.opacity * showing.opacity;
        self.list.inference.forget_view();
        let result = body(&mut self.in_view(view));
        self.list.inference.forget_view();
        result
    }

    /// Returns the value for `DrawRecord::view_block`, in a pass that draws `picture`.
    #[inline(never)]
    pub(super) fn add_view_block(&mut self, surface: Surface, picture: Area) -> u32 {
        let block = match surface {
            Surface::Canvas(_) => self.view.step_block(picture),
            _ => self.view.block(picture),
        };
        self.list.add_block(&block)
    }
}
