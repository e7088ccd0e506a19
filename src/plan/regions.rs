//! Turns the areas that a wave reads into regions that do not overlap, so no pixel is copied twice.

use super::grid::{Cells, Grid, SIDE};
use crate::geometry::Area;

pub(super) struct Regions {
    /// Per cell, the bounds of what is read in it. Meaningful where `occupied` has its bit.
    cells: Vec<[Area; SIDE]>,
    occupied: [u64; SIDE],
}

impl Default for Regions {
    fn default() -> Self {
        Self { cells: vec![[Area::NONE; SIDE]; SIDE], occupied: [0; SIDE] }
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
        let columns =
            |cells: &Cells| (u64::MAX >> (SIDE - cells.columns.len())) << cells.columns.start;
        // Per row, a bit for each cell that one area touches, and for each that several do.
        let mut seen = [0u64; SIDE];
        let mut shared = [0u64; SIDE];
        for area in areas.clone() {
            let cells = grid.cells(&area);
            let bits = columns(&cells);
            for row in cells.rows {
                shared[row] |= seen[row] & bits;
                seen[row] |= bits;
            }
        }

        let mut any_shared = false;
        for area in areas {
            let cells = grid.cells(&area);
            let bits = columns(&cells);
            if shared[cells.rows.clone()].iter().all(|row| row & bits == 0) {
                out.push(area);
                continue;
            }
            any_shared = true;
            for row in cells.rows {
                for column in cells.columns.clone() {
                    let part = area.intersection(&grid.cell_area(column, row));
                    let cell = &mut self.cells[row][column];
                    *cell = if self.occupied[row] >> column & 1 == 1 {
                        cell.union(&part)
                    } else {
                        part
                    };
                }
                self.occupied[row] |= bits;
            }
        }
        if any_shared {
            self.drain_cells(out);
        }
    }

    /// Joins the occupied cells into runs along each row, and equal runs down the rows.
    fn drain_cells(&mut self, out: &mut Vec<Area>) {
        // Per column, the region in `out` that the last run starting there went into.
        let mut above = [usize::MAX; SIDE];
        for (cells, occupied) in self.cells.iter().zip(&mut self.occupied) {
            let mut bits = std::mem::take(occupied);
            while bits != 0 {
                let first = bits.trailing_zeros() as usize;
                let mut run = cells[first];
                bits &= bits - 1;
                while let Some(next) = cells.get(bits.trailing_zeros() as usize)
                    && (next.min.x, next.min.y, next.max.y) == (run.max.x, run.min.y, run.max.y)
                {
                    run.max.x = next.max.x;
                    bits &= bits - 1;
                }
                match out.get_mut(above[first]) {
                    Some(up)
                        if (up.min.x, up.max.x, up.max.y) == (run.min.x, run.max.x, run.min.y) =>
                    {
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
