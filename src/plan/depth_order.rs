//! Orders the draws that sample depth against those that write it, and finds the copies they need.
//!
//! A wave that writes no depth samples the buffer where it lies. Any other samples a copy, which
//! stays good for a draw until something writes depth where that draw reads.

use std::ops::Range;

use glam::UVec2;

use super::{
    history::{Access, History},
    packed::PackedArea,
};
use crate::{draw::Footprint, geometry::Area};

/// What a draw that samples depth does about a wave which so far only writes it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Readers {
    /// It joins, and the wave needs a copy.
    #[default]
    Join,
    /// It goes in the next wave, and may hold other draws back.
    Wait,
}

/// What the draws so far of one wave do with depth.
#[derive(Clone, Copy, Default)]
struct WaveUse {
    reads: bool,
    writes: bool,
}

#[derive(Clone, Copy)]
struct Reader {
    area: Area,
    /// A copy serves it if it is made in any wave from this one to its own.
    final_from: u32,
    wave: u32,
}

/// Its memory is kept from frame to frame.
#[derive(Default)]
pub(super) struct DepthOrder {
    history: History,
    rule: Readers,
    waves: Vec<WaveUse>,
    readers: Vec<Reader>,
    /// Whether `Readers::Wait` would have placed any draw elsewhere.
    pub could_wait: bool,
}

impl DepthOrder {
    pub fn reset(&mut self, size: UVec2, rule: Readers) {
        self.history.reset(size);
        self.rule = rule;
        self.waves.clear();
        self.readers.clear();
        self.could_wait = false;
    }

    /// The wave for `draw`, which colour allows from `least` on.
    pub fn place(&mut self, draw: &Footprint, least: u32) -> u32 {
        let none = PackedArea::NONE;
        let area = draw.depth_reads;
        let reads = (!area.is_empty()).then(|| PackedArea::new(&area));
        let writes = draw.writes_depth.then(|| PackedArea::new(&draw.writes));
        if reads.is_none() && writes.is_none() {
            return least;
        }
        let final_from = reads
            .map_or(0, |reads| self.history.earliest(Access { reads, writes: none }, &area, 0));
        let mut wave = least.max(final_from);
        match writes {
            Some(writes) => {
                wave = self.history.earliest(Access { reads: none, writes }, &draw.writes, wave);
            }
            None if self.rule == Readers::Join => self.could_wait |= self.only_writes(wave),
            None => wave += u32::from(self.only_writes(wave)),
        }

        if self.waves.len() <= wave as usize {
            self.waves.resize(wave as usize + 1, WaveUse::default());
        }
        if let Some(reads) = reads {
            self.history.insert(reads, none, wave);
            self.waves[wave as usize].reads = true;
            self.readers.push(Reader { area, final_from, wave });
        }
        if let Some(writes) = writes {
            self.history.insert(writes, writes, wave);
            self.waves[wave as usize].writes = true;
        }
        wave
    }

    fn only_writes(&self, wave: u32) -> bool {
        self.waves.get(wave as usize).is_some_and(|it| it.writes && !it.reads)
    }

    /// Lists the fewest copies that serve the draws which were placed. Each is made as late as it
    /// can be, and takes in every later read whose depth is final by then.
    pub fn find_copies(&mut self, can_sample_in_place: bool, out: &mut DepthCopies) {
        let Self { readers, waves, .. } = self;
        readers.retain(|it| !can_sample_in_place || waves[it.wave as usize].writes);
        readers.sort_unstable_by_key(|it| it.final_from);
        let mut last_served = None;
        let mut rest = &readers[..];
        while let Some(first) = rest.first() {
            let mut wave = first.wave;
            let is_final = |reader: &&Reader| {
                // One that is not final yet has a later wave, so it leaves this as it is.
                wave = wave.min(reader.wave);
                reader.final_from <= wave
            };
            let (served, later) = rest.split_at(rest.iter().take_while(is_final).count());
            let start = out.areas.len();
            out.areas.extend(served.iter().map(|it| it.area));
            let adds_to_earlier = last_served >= Some(wave);
            out.copies.push(DepthCopy { wave, areas: start..out.areas.len(), adds_to_earlier });
            last_served = last_served.max(served.iter().map(|it| it.wave).max());
            rest = later;
        }
    }
}

#[derive(Default)]
pub(super) struct DepthCopies {
    /// In the order of their waves.
    pub copies: Vec<DepthCopy>,
    pub areas: Vec<Area>,
}

#[derive(Clone)]
pub(super) struct DepthCopy {
    /// It is made before this wave's draws.
    pub wave: u32,
    /// Into `DepthCopies::areas`. They may overlap.
    pub areas: Range<usize>,
    /// Draws that are still to come read what an earlier copy left in the image.
    pub adds_to_earlier: bool,
}

impl DepthCopies {
    pub fn clear(&mut self) {
        self.copies.clear();
        self.areas.clear();
    }

    /// As `clone_from`, which would allocate if it were derived.
    pub fn set(&mut self, other: &Self) {
        self.copies.clone_from(&other.copies);
        self.areas.clone_from(&other.areas);
    }

    pub fn before(&self, wave: u32) -> Option<&DepthCopy> {
        self.copies.binary_search_by_key(&wave, |it| it.wave).ok().map(|index| &self.copies[index])
    }

    /// Has `wave`, which is the latest so far, copy `area` too.
    pub fn add(&mut self, wave: u32, area: Area) {
        let end = self.areas.len();
        match self.copies.last_mut().filter(|last| last.wave == wave) {
            Some(last) => last.areas.end += 1,
            None => {
                self.copies.push(DepthCopy { wave, areas: end..end + 1, adds_to_earlier: false })
            }
        }
        self.areas.push(area);
    }
}
