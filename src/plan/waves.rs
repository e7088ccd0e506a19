//! Puts each draw in the earliest wave that keeps the meaning of the order.

use glam::UVec2;

use super::{
    CopyMode,
    grid::{Grid, SIDE},
};
use crate::{
    draw::{Footprint, Group},
    geometry::Area,
    limits::MAX_DRAWS,
};

/// A draw's place in the recording: its wave, then its group, then its number among the footprints.
/// They share one word, so that sorting into the order of recording is quick.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Place(u64);

impl Place {
    const FOOTPRINT_BITS: u32 = MAX_DRAWS.ilog2() + 1;
    const GROUP_BITS: u32 = u16::BITS;

    fn new(wave: u32, group: Group, footprint: usize) -> Self {
        let wave_and_group = u64::from(wave) << Self::GROUP_BITS | u64::from(group.0);
        Self(wave_and_group << Self::FOOTPRINT_BITS | footprint as u64)
    }

    pub fn wave(self) -> u32 {
        (self.0 >> (Self::GROUP_BITS + Self::FOOTPRINT_BITS)) as u32
    }

    pub fn footprint(self) -> usize {
        (self.0 % (1 << Self::FOOTPRINT_BITS)) as usize
    }
}

#[derive(Clone, Copy, Default)]
struct Cell {
    /// The first wave whose copy holds every write so far.
    readable_from: u32,
    /// The last wave that reads or writes it.
    writable_from: u32,
}

#[derive(Default)]
pub(super) struct Waves {
    cells: Vec<[Cell; SIDE]>,
    pub places: Vec<Place>,
}

impl Waves {
    pub fn assign(&mut self, draws: &[Footprint], size: UVec2, mode: CopyMode) {
        self.places.clear();
        if mode == CopyMode::Planned {
            self.assign_earliest(draws, size);
            self.places.sort_unstable();
            return;
        }
        let mut wave = 0;
        for (index, draw) in draws.iter().enumerate() {
            wave += u32::from(!draw.reads.is_empty() && (mode != CopyMode::Once || wave == 0));
            self.places.push(Place::new(wave, Group::IN_ORDER, index));
        }
    }

    fn assign_earliest(&mut self, draws: &[Footprint], size: UVec2) {
        if draws.is_empty() {
            return;
        }
        let grid = Grid::over(size);
        self.cells.clear();
        self.cells.resize(grid.cells(&Area::of_size(size)).rows.end, [Cell::default(); SIDE]);

        for (index, draw) in draws.iter().enumerate() {
            let written = grid.cells(&draw.writes);
            let read = (!draw.reads.is_empty()).then(|| grid.cells(&draw.reads));

            let mut wave = 0;
            let mut untouched_from = 0;
            for row in &self.cells[written.rows.clone()] {
                for cell in &row[written.columns.clone()] {
                    wave = wave.max(cell.writable_from);
                    untouched_from = untouched_from.max(cell.readable_from);
                }
            }
            if let Some(read) = read {
                for row in &self.cells[read.rows.clone()] {
                    wave = row[read.columns.clone()]
                        .iter()
                        .fold(wave, |wave, cell| wave.max(cell.readable_from));
                }
                for row in &mut self.cells[read.rows] {
                    for cell in &mut row[read.columns.clone()] {
                        cell.writable_from = cell.writable_from.max(wave);
                    }
                }
            }
            for row in &mut self.cells[written.rows] {
                row[written.columns.clone()]
                    .fill(Cell { readable_from: wave + 1, writable_from: wave });
            }

            // A draw over nothing else of its wave can move up to others with its pipeline.
            let group = if untouched_from <= wave { draw.group } else { Group::IN_ORDER };
            self.places.push(Place::new(wave, group, index));
        }
    }
}
