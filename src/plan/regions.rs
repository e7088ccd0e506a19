//! Turns the areas that a wave reads into regions that do not overlap, so no pixel is copied twice.

use super::{
    grid::{Grid, SIDE},
    packed::PackedArea,
};
use crate::geometry::Area;

pub(super) struct Regions {
    /// Per cell, the bounds of the areas that touch it, and a bit that is set if there are any.
    cells: Vec<[PackedArea; SIDE]>,
    occupied: [u64; SIDE],
}

impl Default for Regions {
    fn default() -> Self {
        Self { cells: vec![[PackedArea::NONE; SIDE]; SIDE], occupied: [0; SIDE] }
    }
}

impl Regions {
    /// Appends disjoint regions that cover `areas`. An area that shares no cell stays as it is.
    pub fn cover(
        &mut self,
        grid: Grid,
        areas: impl Iterator<Item = Area> + Clone,
        out: &mut Vec<Area>,
    ) {
        // Per row, a bit for each cell that one area touches, and for each that several do.
        let mut seen = [0u64; SIDE];
        let mut shared = [0u64; SIDE];
        for area in areas.clone() {
            let cells = grid.cells(&area);
            let bits = cells.column_bits();
            for row in cells.rows_inside() {
                shared[row] |= seen[row] & bits;
                seen[row] |= bits;
            }
            let [top, bottom] = cells.outer_rows();
            let before = [seen[top], seen[bottom]];
            for (row, before) in [top, bottom].into_iter().zip(before) {
                shared[row] |= before & bits;
                seen[row] |= bits;
            }
        }

        let mut any_shared = false;
        for area in areas {
            let cells = grid.cells(&area);
            let bits = cells.column_bits();
            let [top, bottom] = cells.outer_rows();
            let outer = shared[top] | shared[bottom];
            let shared_columns = cells.rows_inside().fold(outer, |all, row| all | shared[row]);
            let is_alone = shared_columns & bits == 0;
            if is_alone {
                out.push(area);
                continue;
            }
            any_shared = true;
            let packed = PackedArea::new(&area);
            let [left, right] = cells.outer_columns();
            let mut add_to = |row: usize| {
                let cells = &mut self.cells[row];
                cells[left] = cells[left].union(packed);
                cells[right] = cells[right].union(packed);
                (left + 1..right).for_each(|column| cells[column] = cells[column].union(packed));
                self.occupied[row] |= bits;
            };
            [top, bottom].into_iter().for_each(&mut add_to);
            cells.rows_inside().for_each(add_to);
        }
        if any_shared {
            self.drain_cells(grid, out);
        }
    }

    /// Joins the occupied cells into runs along each row, and equal runs down the rows.
    fn drain_cells(&mut self, grid: Grid, out: &mut Vec<Area>) {
        // Per column, the region in `out` that the last run starting there went into.
        let mut above = [usize::MAX; SIDE];
        for (row, (cells, occupied)) in self.cells.iter_mut().zip(&mut self.occupied).enumerate() {
            let mut bits = std::mem::take(occupied);
            let mut take_next = || {
                let column = bits.trailing_zeros() as usize;
                let bounds = std::mem::replace(cells.get_mut(column)?, PackedArea::NONE);
                bits = without_lowest_bit(bits);
                Some((column, bounds.unpack().intersection(&grid.cell_area(column, row))))
            };
            let mut ahead = take_next();
            while let Some((first, mut run)) = ahead {
                ahead = take_next();
                while let Some((_, next)) = ahead
                    && continues_to_the_right(&run, &next)
                {
                    run.max.x = next.max.x;
                    ahead = take_next();
                }
                match out.get_mut(above[first]) {
                    Some(up) if continues_downwards(up, &run) => {
                        up.max.y = run.max.y;
                    }
                    _ => {
                        above[first] = out.len();
                        out.push(run);
                    }
                }
            }
        }
    }
}

#[inline]
fn without_lowest_bit(bits: u64) -> u64 {
    bits & (bits - 1)
}

#[inline]
fn continues_to_the_right(area: &Area, next: &Area) -> bool {
    next.min.x == area.max.x && next.min.y == area.min.y && next.max.y == area.max.y
}

#[inline]
fn continues_downwards(area: &Area, next: &Area) -> bool {
    next.min.y == area.max.y && next.min.x == area.min.x && next.max.x == area.max.x
}
