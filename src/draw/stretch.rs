//! Flat shapes under a parent that is stretched or mirrored.
//!
//! Effects lay them out as if it were not. The stretch then goes into their [tilt](super::tilt).

use glam::{Affine2, Mat2, Vec2, Vec3};

use super::{Painter, ResolvedView};
use crate::{error::Result, transform::ViewTransform};

/// What a layer's parents change in its view, besides its camera and its opacity.
pub(crate) struct ChildView {
    pub transform: ViewTransform,
    /// From the pixels that flat shapes are laid out in to those that they are drawn at.
    pub stretch: Option<Affine2>,
    pub tint: Vec3,
    /// Whether the camera has a parent's mirror in it.
    pub is_mirrored: bool,
}

impl Painter<'_> {
    /// Runs `body` in the view of a child. This painter's view is a nested one.
    pub(crate) fn as_child(
        &mut self,
        child: &ChildView,
        body: impl FnOnce(&mut Painter<'_>) -> Result<()>,
    ) -> Result<()> {
        let ChildView { transform, stretch, tint, is_mirrored } = *child;
        let transform = Some(transform).filter(|it| *it != ViewTransform::IDENTITY);
        body(&mut self.in_view(&ResolvedView {
            transform,
            stretch,
            tint,
            is_mirrored,
            ..*self.view
        }))
    }

    /// `stretch` in pixels, if it is about `position` and along the axes of a quad that stands there.
    pub(crate) fn stretch_at(&self, position: Vec3, stretch: Mat2) -> Result<Option<Affine2>> {
        let billboard = self.billboard(position)?;
        Ok(billboard.and_then(|it| stretch_about(it.center(), self.view.roll, stretch)))
    }
}

/// `stretch` about a pixel, along axes of which `x_axis` is the first. `None` if it changes nothing.
pub(crate) fn stretch_about(pixel: Vec2, x_axis: Vec2, stretch: Mat2) -> Option<Affine2> {
    const ROUNDING: f32 = 1e-5;
    let axes = Affine2::from_cols(x_axis, x_axis.perp(), pixel);
    let is_even = stretch.abs_diff_eq(Mat2::IDENTITY, ROUNDING);
    (!is_even).then(|| axes * Affine2::from_mat2(stretch) * axes.inverse())
}
