//! Where a canvas lies on screen at the time of a step.

use glam::{DVec2, UVec2, Vec2};

use crate::geometry::Rect;

/// A `Rect` in `f64`, so that interpolating it adds no noise.
#[derive(Clone, Copy)]
pub(super) struct CanvasRect {
    corner: DVec2,
    size: DVec2,
}

impl From<Rect> for CanvasRect {
    fn from(rect: Rect) -> Self {
        Self { corner: rect.min().as_dvec2(), size: rect.size.as_dvec2() }
    }
}

impl CanvasRect {
    pub fn towards(self, next: Self, share: f64) -> Self {
        Self {
            corner: self.corner + (next.corner - self.corner) * share,
            size: self.size + (next.size - self.size) * share,
        }
    }

    /// The texel under `position`, unless the canvas covers no area. It is rounded to a fine grid,
    /// which hides the noise of interpolating at different frame rates.
    pub fn texel_at(self, position: DVec2, canvas_size: UVec2) -> Option<Vec2> {
        let texels = (position - self.corner) * canvas_size.as_dvec2() / self.size;
        Some(((texels * 1024.0).round() / 1024.0).as_vec2()).filter(|texel| texel.is_finite())
    }
}
