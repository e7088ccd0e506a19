//! Where to sample a sheet's cell on a quad, so that no pixel need work out its own footprint.
//!
//! The taps are those that `ashfx_footprint.glsl` would find, where it would take at most four.

use ashfx_shader::bindings::CellTaps;
use glam::{UVec2, Vec2};

use crate::geometry::Rect;

/// A footprint that is only this little too long, in doublings, gets no more taps.
const SLACK: f32 = 0.03;

/// The last mip level at which `cell` is made of whole texels of its sheet.
pub(crate) fn aligned_level(cell: Rect, sheet: UVec2) -> u32 {
    let [position, size] = [cell.position, cell.size].map(|it| it.as_uvec2());
    let is_whole = position.as_vec2() == cell.position && size.as_vec2() == cell.size;
    let edges = position | size | sheet;
    if is_whole { (edges.x | edges.y).trailing_zeros() } else { 0 }
}

/// What each pixel covers of a cell that is drawn on a quad.
pub(crate) struct CellFootprint {
    cell: Rect,
    sheet: Vec2,
    /// It may have a fraction.
    level: f32,
    /// By how many doublings the pixel is longer than a texel of that level, along each axis.
    beyond: Vec2,
}

impl CellFootprint {
    pub fn new(cell: Rect, sheet: UVec2, pixels: Vec2) -> Self {
        let wanted = (cell.size / pixels).map(|it| if it > 1.0 { it.log2() } else { 0.0 });
        let level = wanted.min_element().min(aligned_level(cell, sheet) as f32);
        let beyond = (wanted - level).map(|it| if it > SLACK { it } else { 0.0 });
        Self { cell, sheet: sheet.as_vec2(), level, beyond }
    }

    /// Whether [`taps`](Self::taps) cover it: one on each of two levels, or two by two on one.
    pub fn takes_few_taps(&self) -> bool {
        let most = if self.level.fract() == 0.0 { 1.0 + SLACK } else { 0.0 };
        self.beyond.max_element() <= most
    }

    pub fn taps(&self) -> CellTaps {
        let Self { cell, sheet, .. } = *self;
        let level = self.level as u32;
        let texel = (1u32 << level) as f32;
        // A pair parts gradually.
        let spread = texel * self.beyond.map(|it| it.min(1.0 + SLACK).exp2() - 1.0);
        let least = (cell.min() - 0.001).ceil() + 0.5 * texel;
        let most = (cell.max() + 0.001).floor() - 0.5 * texel;
        CellTaps {
            scale: cell.size / sheet,
            origin: (cell.position - 0.5 * spread) / sheet,
            least: least.min(most) / sheet,
            most: most / sheet,
            spread: spread / sheet,
            coarser_inset: 0.5 * texel / sheet,
            level: level as f32,
            coarser_share: self.level - level as f32,
        }
    }
}
