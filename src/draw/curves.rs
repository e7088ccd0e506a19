//! Curves and gradients, for vertex stages to read.

use super::Painter;
use crate::{
    curve::{Curve, Gradient},
    error::Result,
};

impl Painter<'_> {
    /// The number by which a vertex stage reads a curve, with `ashfx_curve` of `ashfx_curves.glsl`.
    /// It holds for this frame. 0 always stands for the constant 1.
    ///
    /// A curve is uploaded by the first frame or warm-up that asks for it.
    #[inline]
    pub fn curve_row(&mut self, curve: &Curve) -> Result<u32> {
        self.resources.curves.curve_row(curve)
    }

    /// The same for a gradient, and `ashfx_gradient`.
    #[inline]
    pub fn gradient_row(&mut self, gradient: &Gradient) -> Result<u32> {
        self.resources.curves.gradient_row(gradient)
    }
}
