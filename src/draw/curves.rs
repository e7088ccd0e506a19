//! Curves and gradients, for vertex stages to read.

use super::Painter;
use crate::{
    curve::{Curve, Gradient},
    error::Result,
};

impl Painter<'_> {
    /// The row to pass to `ashfx_curve` of `ashfx_curves.glsl`, so that a vertex shader reads this
    /// curve. It is valid for this frame. Row 0 is always the constant 1.
    ///
    /// A curve is uploaded by the first frame or warm-up that asks for it.
    #[inline]
    pub fn curve_row(&mut self, curve: &Curve) -> Result<u32> {
        self.resources.curves.curve_row(curve)
    }

    /// As [`curve_row`](Self::curve_row), for a gradient and `ashfx_gradient`.
    #[inline]
    pub fn gradient_row(&mut self, gradient: &Gradient) -> Result<u32> {
        self.resources.curves.gradient_row(gradient)
    }
}
