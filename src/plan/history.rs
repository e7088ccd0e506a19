//! What the draws so far have read and written, and in which waves.
//!
//! It is exact to the pixel, yet a call costs only the cells that its area touches. A cell lists
//! the marks that cover part of it, and is split in four when it has too many that still matter.

use std::hint::select_unpredictable;

use glam::{IVec2, UVec2};

use super::{grid::Grid, packed::PackedArea};
use crate::geometry::Area;

/// The longest list that a cell may have.
const MOST_LINKS: u16 = 128;
/// How many of a list's newest marks are tried for hiding an older one.
const MOST_HIDERS: usize = 16;

/// The areas that an earlier draw read and wrote, and its wave.
#[derive(Clone, Copy, Default)]
struct Mark {
    /// What it read or wrote, which an earlier wave must not overwrite.
    used: PackedArea,
    /// The part of that which it wrote.
    written: PackedArea,
    /// The wave after its own, which is the first that can read what it wrote.
    next_wave: u32,
}

impl Mark {
    /// Whether it holds back every draw at least as far as `other` does.
    #[inline]
    fn hides(&self, other: &Self) -> bool {
        self.next_wave >= other.next_wave
            && self.used.contains(other.used)
            && self.written.contains(other.written)
    }

    #[inline(always)]
    fn earliest(&self, access: Access) -> u32 {
        let to_write = self.next_wave.saturating_sub(1);
        let to_write = select_unpredictable(self.used.touches(access.writes), to_write, 0);
        select_unpredictable(self.written.touches(access.reads), self.next_wave, to_write)
    }
}

/// What a draw that is yet to be placed does.
#[derive(Clone, Copy)]
pub(super) struct Access {
    pub reads: PackedArea,
    pub writes: PackedArea,
}

impl Access {
    /// Whether no mark with a `next_wave` of up to `peak` can keep it out of `wave`.
    #[inline(always)]
    fn is_clear_of(self, peak: u32, wave: u32) -> bool {
        // A draw that only writes may share a wave with the draw that left the mark.
        let only_writes = self.reads == PackedArea::NONE;
        peak <= wave + u32::from(only_writes)
    }
}

/// The lists run from the newest mark to the oldest, and end at link 0, whose peak is 0.
#[derive(Clone, Copy, Default)]
struct Link {
    mark: Mark,
    /// No mark from here on has a greater `next_wave`.
    peak: u32,
    next: u32,
}

#[derive(Clone, Copy, Default)]
struct Cell {
    bounds: PackedArea,
    /// The first wave that can read all of it, and write all of it, by the marks that cover it.
    readable_from: u32,
    writable_from: u32,
    /// The greatest `next_wave` of the marks that touch it.
    peak: u32,
    /// Its first link or, once it is split, the first of its four quarters.
    first: u32,
    links: u16,
    is_split: bool,
}

impl Cell {
    fn new(bounds: Area) -> Self {
        Self { bounds: PackedArea::new(&bounds), ..Self::default() }
    }

    #[inline(always)]
    fn is_covered_by_a_mark(&self) -> bool {
        (self.readable_from | self.writable_from) != 0
    }
}

#[derive(Default)]
pub(super) struct History {
    grid: Grid,
    columns: usize,
    /// Those of the grid, row by row, and then the quarters.
    cells: Vec<Cell>,
    links: Vec<Link>,
    /// The list of links that can be used again.
    spare: u32,
    /// The greatest of the cells' peaks.
    peak: u32,
    /// The newest mark. It goes into the cells only if the next does not hide it, which makes a stack
    /// of draws in one place cheap.
    latest: Mark,
    /// The cells and links that were looked at.
    #[cfg(test)]
    pub work: std::cell::Cell<u64>,
}

impl History {
    /// Starts afresh, on a viewport of `size`.
    pub fn reset(&mut self, size: UVec2) {
        self.grid = Grid::over(size).coarser();
        let all = self.grid.cells(&Area::of_size(size));
        self.columns = all.columns.end;
        self.cells.clear();
        for row in all.rows {
            let cell = |column| Cell::new(self.grid.cell_area(column, row));
            self.cells.extend(all.columns.clone().map(cell));
        }
        self.links.clear();
        self.links.push(Link::default());
        self.spare = 0;
        self.peak = 0;
        self.latest = Mark::default();
    }

    /// The earliest wave for `access`, which lies within `area`, or `least` if that is later.
    #[inline(always)]
    pub fn earliest(&self, access: Access, area: &Area, least: u32) -> u32 {
        let mut best = least.max(self.latest.earliest(access));
        if access.is_clear_of(self.peak, best) {
            return best;
        }
        let cells = self.grid.cells(area);
        for row in cells.rows {
            for cell in &self.cells[row * self.columns..][cells.columns.clone()] {
                best = self.earliest_in(cell, access, best);
            }
        }
        best
    }

    /// Whether a draw of `wave` or later wrote some of `area`, which `packed` is too.
    #[inline(always)]
    pub fn is_written_from(&self, packed: PackedArea, area: &Area, wave: u32) -> bool {
        let access = Access { reads: packed, writes: PackedArea::NONE };
        // The layers of one effect lie on each other, so the latest mark often settles it.
        self.latest.earliest(access) > wave || self.earliest(access, area, wave) > wave
    }

    #[inline(always)]
    fn earliest_in(&self, cell: &Cell, access: Access, least: u32) -> u32 {
        self.count_work();
        let mut best = least;
        if cell.is_covered_by_a_mark() {
            let from = |area, wave| if cell.bounds.touches(area) { wave } else { 0 };
            best = best.max(from(access.reads, cell.readable_from));
            best = best.max(from(access.writes, cell.writable_from));
        }
        if cell.is_split {
            return self.earliest_in_quarters(cell, access, best);
        }
        let mut link = &self.links[cell.first as usize];
        while !access.is_clear_of(link.peak, best) {
            self.count_work();
            best = best.max(link.mark.earliest(access));
            link = &self.links[link.next as usize];
        }
        best
    }

    #[inline(never)]
    fn earliest_in_quarters(&self, cell: &Cell, access: Access, mut best: u32) -> u32 {
        let area = access.reads.union(access.writes);
        for quarter in &self.cells[cell.first as usize..][..4] {
            if !access.is_clear_of(quarter.peak, best) && quarter.bounds.touches(area) {
                best = self.earliest_in(quarter, access, best);
            }
        }
        best
    }

    /// Adds a draw in `wave`. `used` is not empty, and contains `written`.
    #[inline(always)]
    pub fn insert(&mut self, used: PackedArea, written: PackedArea, wave: u32) {
        let mark = Mark { used, written, next_wave: wave + 1 };
        let mark = std::mem::replace(&mut self.latest, mark);
        if mark.next_wave == 0 || self.latest.hides(&mark) {
            return;
        }
        self.peak = self.peak.max(mark.next_wave);
        let cells = self.grid.cells(&mark.used.unpack());
        for row in cells.rows {
            for column in cells.columns.clone() {
                self.add(row * self.columns + column, mark);
            }
        }
    }

    #[inline(always)]
    fn add(&mut self, index: usize, mark: Mark) {
        self.count_work();
        let cell = &mut self.cells[index];
        cell.peak = cell.peak.max(mark.next_wave);
        if mark.used.contains(cell.bounds) {
            cell.writable_from = cell.writable_from.max(mark.next_wave - 1);
            if mark.written.contains(cell.bounds) {
                cell.readable_from = cell.readable_from.max(mark.next_wave);
                return;
            } else if !mark.written.touches(cell.bounds) {
                return;
            }
        }
        if cell.is_split || cell.links == MOST_LINKS {
            self.add_to_crowded_cell(index, mark);
        } else {
            let link = Link { mark, peak: cell.peak, next: cell.first };
            cell.links += 1;
            if self.spare == 0 {
                cell.first = self.links.len() as u32;
                self.links.push(link);
            } else {
                cell.first = self.spare;
                let reused = &mut self.links[self.spare as usize];
                self.spare = reused.next;
                *reused = link;
            }
        }
    }

    #[inline(never)]
    fn add_to_crowded_cell(&mut self, index: usize, mark: Mark) {
        if !self.cells[index].is_split {
            self.thin_out(index);
            return self.add(index, mark);
        }
        let first = self.cells[index].first as usize;
        for quarter in first..first + 4 {
            if self.cells[quarter].bounds.touches(mark.used) {
                self.add(quarter, mark);
            }
        }
    }

    /// Drops the hidden marks of a full cell, and splits it if that leaves it over half full.
    /// A cell of one pixel never fills, because whatever touches it covers it.
    fn thin_out(&mut self, index: usize) {
        let cell @ Cell { bounds, first: mut next, .. } = self.cells[index];
        let mut showing = [Mark::default(); MOST_LINKS as usize];
        let mut count = 0;
        while next != 0 {
            let link = &mut self.links[next as usize];
            let [used, written] =
                [link.mark.used, link.mark.written].map(|area| area.intersection(bounds));
            let mark = Mark { used, written, ..link.mark };
            // The link moves to the spare list.
            let following = link.next;
            link.next = self.spare;
            self.spare = next;
            next = following;
            let hiders = &showing[..count.min(MOST_HIDERS)];
            if mark.next_wave > cell.readable_from && !hiders.iter().any(|newer| newer.hides(&mark))
            {
                showing[count] = mark;
                count += 1;
            }
        }
        let is_split = count > showing.len() / 2;
        let first = if is_split { self.cells.len() as u32 } else { 0 };
        self.cells[index] = Cell { first, links: 0, is_split, ..cell };
        if is_split {
            self.cells.extend(quarters(bounds.unpack()).map(Cell::new));
        }
        for &mark in showing[..count].iter().rev() {
            self.add(index, mark);
        }
    }

    #[inline(always)]
    fn count_work(&self) {
        #[cfg(test)]
        self.work.update(|work| work + 1);
    }
}

fn quarters(bounds: Area) -> [Area; 4] {
    let half = (bounds.max - bounds.min) / 2;
    [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|corner| {
        let min = bounds.min + corner * half;
        Area { min, max: min + half }
    })
}
