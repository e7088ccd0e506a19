//! A view within the view, with a clock and an origin of its own, as a playing clip has.

use glam::Mat4;

use super::{Facing, Painter, ResolvedView};
use crate::{geometry::Area, resources::Surface, transform::ViewTransform};

/// What a nested view has in place of the outer one's.
#[derive(Clone, Copy)]
pub(crate) struct Nest {
    pub time: f64,
    /// To the viewport's pixels.
    pub transform: ViewTransform,
    /// From its 3D world to the outer one's.
    pub model: Option<Mat4>,
    /// Its pixels in a unit of its 3D world, if it stands in the outer one.
    pub clip_pixels_per_unit: Option<f32>,
    /// Whether its flat draws are at the depth of its 3D origin.
    pub is_in_world: bool,
    pub facing: Facing,
    /// The scale of its place.
    pub scale: f32,
    /// From 0 to 1. It fades every draw on the target, whatever its blend.
    pub opacity: f32,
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

    pub(crate) fn nested<T>(&mut self, nest: &Nest, body: impl FnOnce(&mut Painter<'_>) -> T) -> T {
        let camera = self.view.camera;
        let view = ResolvedView {
            time: nest.time,
            transform: Some(nest.transform).filter(|it| *it != ViewTransform::IDENTITY),
            camera: camera.map(|camera| nest.model.map_or(camera, |model| camera * model)),
            clip_pixels_per_unit: nest.clip_pixels_per_unit,
            is_nested: true,
            is_in_world: nest.is_in_world,
            facing: nest.facing,
            clip_scale: self.view.clip_scale * nest.scale,
            opacity: self.view.opacity * nest.opacity,
            ..*self.view
        };
        self.list.inference.forget_view();
        let result = body(&mut self.in_view(&view));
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
