//! What a draw list keeps of its shakes.

use glam::DVec2;

use super::Owner;

/// The shakes of a recording so far.
#[derive(Clone, Copy, Default)]
pub(crate) struct Shakes {
    /// In pixels, with no cap. In `f32` it would depend on the order of its terms.
    pub(super) sum: DVec2,
    /// How many footprints come before its draw: all up to the last shake, or the last draw in 3D.
    pub place: usize,
    /// Whoever shook last. Captures and timings have the draw under it.
    pub owner: Owner,
}

impl Shakes {
    #[inline(always)]
    pub(super) fn needs_draw(&self) -> bool {
        self.sum != DVec2::ZERO
    }
}
