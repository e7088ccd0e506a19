//! Where a canvas can be wet, so that only those bands are stepped and drawn.
//!
//! Paint only ever moves straight down, so a coarse mask for each row can follow it on the CPU.

use std::collections::VecDeque;

use glam::{UVec2, Vec2};

use super::packing::Packing;
use crate::geometry::{Area, Rect};

/// The most bands of rows. More would fit the paint closer, for more instances in every pass.
const BANDS: u32 = 48;

#[derive(Default)]
pub(super) struct Wetness {
    size: UVec2,
    /// From the top down. Each bit stands for a block of columns.
    rows: VecDeque<u64>,
    wet_rows: u32,
}

impl Clone for Wetness {
    fn clone(&self) -> Self {
        Self { rows: self.rows.clone(), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        self.size = source.size;
        self.wet_rows = source.wet_rows;
        self.rows.clone_from(&source.rows);
    }
}

impl Wetness {
    pub fn dry(&mut self, size: UVec2) {
        self.size = size;
        self.wet_rows = 0;
        self.rows.clear();
        self.rows.resize(size.y as usize, 0);
    }

    pub fn is_dry(&self) -> bool {
        self.wet_rows == 0
    }

    pub fn fall(&mut self) {
        self.wet_rows -= u32::from(self.rows.pop_back().is_some_and(|row| row != 0));
        self.rows.push_front(0);
    }

    /// `rect` is in texels.
    pub fn wet(&mut self, rect: &Rect) {
        let area = Area::touched_by(rect, self.size);
        if area.is_empty() {
            return;
        }
        let [first, last] = [area.min.x, area.max.x - 1].map(|x| x as u32 / self.block_width());
        let bits = blocks(first, last + 1);
        for row in self.rows.range_mut(area.min.y as usize..area.max.y as usize) {
            self.wet_rows += u32::from(*row == 0);
            *row |= bits;
        }
    }

    /// Fills `parts` with rectangles that do not overlap and hold all that can be wet, in the
    /// canvas's coordinates from 0 to 1. Dry rows at the top and bottom of a band are left out.
    pub fn parts(&self, parts: &mut Vec<Rect>) {
        self.parts_of_rows(|y| self.rows[y], parts);
    }

    /// The same, but they need not hold what is wet in `other`, which has the same size.
    pub fn parts_outside(&self, other: &Self, parts: &mut Vec<Rect>) {
        self.parts_of_rows(|y| self.rows[y] & !other.rows[y], parts);
    }

    fn parts_of_rows(&self, row_at: impl Fn(usize) -> u64, parts: &mut Vec<Rect>) {
        parts.clear();
        if self.is_dry() {
            return;
        }
        // Devices shade whole blocks of pixels, so a border within one would have it shaded twice.
        let height = self.size.y.div_ceil(BANDS).next_multiple_of(8);
        for top in (0..self.size.y).step_by(height as usize) {
            let band = (top..(top + height).min(self.size.y)).map(|y| (y, row_at(y as usize)));
            let mut bits = 0;
            let mut first = u32::MAX;
            let mut end = 0;
            for (y, row) in band.filter(|&(_, row)| row != 0) {
                bits |= row;
                first = first.min(y);
                end = y + 1;
            }
            // Each run of wet blocks is one rectangle.
            while bits != 0 {
                let left = bits.trailing_zeros();
                let right = left + (bits >> left).trailing_ones();
                bits &= !blocks(left, right);
                let corner = |block: u32, y: u32| {
                    Vec2::new((block * self.block_width()) as f32, y as f32) / self.size.as_vec2()
                };
                parts.push(Rect::from_corners(corner(left, first), corner(right, end)));
            }
        }
    }

    /// No pixel of a packed canvas is in two blocks.
    fn block_width(&self) -> u32 {
        self.size.x.div_ceil(64).next_multiple_of(Packing::MOST)
    }
}

/// The bits of a row for the blocks from `first` up to but not including `end`.
fn blocks(first: u32, end: u32) -> u64 {
    (u64::MAX << first) & !u64::MAX.unbounded_shl(end)
}
