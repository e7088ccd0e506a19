//! The coarse grid that finds what is near an area.

use std::ops::Range;

use glam::{IVec2, UVec2};

use crate::geometry::Area;

/// The most cells along a side, so that a row's occupancy is one `u64`.
pub(super) const SIDE: usize = 64;

/// Square cells, a power of two in size, over a viewport.
#[derive(Clone, Copy, Default)]
pub(super) struct Grid {
    /// A cell is 2 to this power in pixels along each side.
    shift: u32,
}

/// A block of cells.
pub(super) struct Cells {
    pub columns: Range<usize>,
    pub rows: Range<usize>,
}

/// A small area spans one or two cells at random, so a loop over them is often mispredicted. It is
/// quicker to visit both ends, even where they are the same, and loop only over what is between.
impl Cells {
    #[inline]
    pub fn outer_rows(&self) -> [usize; 2] {
        [self.rows.start % SIDE, (self.rows.end - 1) % SIDE]
    }

    #[inline]
    pub fn outer_columns(&self) -> [usize; 2] {
        [self.columns.start % SIDE, (self.columns.end - 1) % SIDE]
    }

    /// A bit for each of its columns.
    #[inline]
    pub fn column_bits(&self) -> u64 {
        (u64::MAX >> (SIDE - self.columns.len())) << self.columns.start
    }

    #[inline]
    pub fn rows_inside(&self) -> Range<usize> {
        self.rows.start + 1..self.rows.end - 1
    }
}

impl Grid {
    pub fn over(size: UVec2) -> Self {
        // Below 16 pixels, finer cells cost more time than they save.
        let cell = size.max_element().div_ceil(SIDE as u32).max(16).next_power_of_two();
        Self { shift: cell.trailing_zeros() }
    }

    pub fn coarser(self) -> Self {
        Self { shift: self.shift + 1 }
    }

    /// The cells that `area` touches. It lies within the viewport and is not empty.
    #[inline]
    pub fn cells(self, area: &Area) -> Cells {
        let first = area.min >> self.shift;
        let last = (area.max - 1) >> self.shift;
        Cells {
            columns: first.x as usize..last.x as usize + 1,
            rows: first.y as usize..last.y as usize + 1,
        }
    }

    #[inline]
    pub fn cell_area(self, column: usize, row: usize) -> Area {
        let cell = IVec2::new(column as i32, row as i32);
        Area { min: cell << self.shift, max: (cell + 1) << self.shift }
    }
}
