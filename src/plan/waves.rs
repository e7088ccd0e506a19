//! Puts each draw in the earliest wave that keeps the meaning of the order.

use glam::UVec2;

use super::{
    CopyMode,
    history::{Access, History},
    packed::PackedArea,
};
use crate::{
    draw::{Footprint, Group},
    limits::MAX_DRAWS,
};

/// A draw's place in the recording: its wave, then its group, then its number among the footprints.
/// They share one word, so that sorting into the order of recording is quick.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct WaveEntry(u64);

impl WaveEntry {
    const FOOTPRINT_BITS: u32 = MAX_DRAWS.ilog2() + 1;
    const FOOTPRINT_MASK: u64 = (1 << Self::FOOTPRINT_BITS) - 1;
    const GROUP_BITS: u32 = u16::BITS;

    fn new(wave: u32, group: Group, footprint: usize) -> Self {
        let wave_and_group = (u64::from(wave) << Self::GROUP_BITS) | u64::from(group.0);
        Self((wave_and_group << Self::FOOTPRINT_BITS) | footprint as u64)
    }

    pub fn wave(self) -> u32 {
        (self.0 >> (Self::GROUP_BITS + Self::FOOTPRINT_BITS)) as u32
    }

    pub fn footprint(self) -> usize {
        (self.0 & Self::FOOTPRINT_MASK) as usize
    }
}

#[derive(Default)]
pub(super) struct Waves {
    pub history: History,
    /// The same for depth, in a recording that samples it.
    depth_history: History,
    pub entries: Vec<WaveEntry>,
    /// The entries in the order of the draws, and where the next of each wave goes in `entries`.
    unsorted: Vec<WaveEntry>,
    next_of_wave: Vec<usize>,
}

impl Waves {
    pub fn assign(&mut self, draws: &mut [Footprint], size: UVec2, mode: CopyMode) {
        if mode == CopyMode::Planned {
            return self.plan(draws, size);
        }
        let is_exact = mode != CopyMode::Once;
        if is_exact && draws.iter().any(|draw| draw.tests_depth) {
            self.attach_depth_as_planned(draws, size);
        }
        self.entries.clear();
        let mut wave = 0;
        let mut had_depth = false;
        for (index, draw) in draws.iter().enumerate() {
            let reads = !draw.reads.is_empty() || !draw.depth_reads.is_empty();
            let needs_copy = reads && (is_exact || wave == 0);
            let needs_other_pass = is_exact && draw.has_depth_attached != had_depth;
            had_depth = draw.has_depth_attached;
            let needs_own_images = draw.has_scratch || draw.blends_apart;
            wave += u32::from(needs_copy || needs_own_images || needs_other_pass);
            self.entries.push(WaveEntry::new(wave, Group::IN_ORDER, index));
        }
    }

    fn plan(&mut self, draws: &[Footprint], size: UVec2) {
        self.unsorted.clear();
        self.assign_earliest(draws, size);
        self.sort();
    }

    /// A flat draw has another pipeline in a pass with depth. Two pipelines need not round alike,
    /// and on lavapipe they do not, so the modes that check the plan give each draw the same one.
    fn attach_depth_as_planned(&mut self, draws: &mut [Footprint], size: UVec2) {
        self.plan(draws, size);
        for wave in self.entries.chunk_by(|one, other| one.wave() == other.wave()) {
            let has_depth = wave.iter().any(|entry| draws[entry.footprint()].tests_depth);
            wave.iter().for_each(|entry| draws[entry.footprint()].has_depth_attached = has_depth);
        }
    }

    /// A counting sort by wave. That leaves most waves in order already, so sorting each is quick.
    fn sort(&mut self) {
        let Self { entries, unsorted, next_of_wave, .. } = self;
        next_of_wave.clear();
        next_of_wave.resize(unsorted.len(), 0);
        unsorted.iter().for_each(|entry| next_of_wave[entry.wave() as usize] += 1);
        let mut start = 0;
        for next in next_of_wave.iter_mut().take_while(|count| **count > 0) {
            let count = *next;
            *next = start;
            start += count;
        }
        entries.clone_from(unsorted);
        for &entry in &*unsorted {
            let next = &mut next_of_wave[entry.wave() as usize];
            entries[*next] = entry;
            *next += 1;
        }
        entries
            .chunk_by_mut(|one, other| one.wave() == other.wave())
            .for_each(<[_]>::sort_unstable);
    }

    fn assign_earliest(&mut self, draws: &[Footprint], size: UVec2) {
        if draws.is_empty() {
            return;
        }
        let history = &mut self.history;
        history.reset(size);
        let is_depth_read = draws.iter().any(|draw| !draw.depth_reads.is_empty());
        if is_depth_read {
            self.depth_history.reset(size);
        }
        // Draws with scratch passes take turns with the same images, so each needs its own wave.
        let mut next_for_scratch = 0;
        for (index, draw) in draws.iter().enumerate() {
            let writes = PackedArea::new(&draw.writes);
            let mut wave = if draw.has_scratch { next_for_scratch } else { 0 };
            let mut group = draw.group;
            if is_depth_read {
                wave = earliest_for_depth(&self.depth_history, draw, wave);
            }
            // Most draws read all that they write, and so come after whatever is beneath them.
            if draw.reads.contains(&draw.writes) {
                let reads = PackedArea::new(&draw.reads);
                wave = history.earliest(Access { reads, writes }, &draw.reads, wave);
                history.insert(reads, writes, wave);
            } else {
                let none = PackedArea::NONE;
                let reads = (!draw.reads.is_empty()).then(|| PackedArea::new(&draw.reads));
                if let Some(reads) = reads {
                    wave = history.earliest(Access { reads, writes: none }, &draw.reads, wave);
                }
                wave = history.earliest(Access { reads: none, writes }, &draw.writes, wave);
                // Only a draw over nothing else of its wave can move up to others with its pipeline.
                let beneath = Access { reads: writes, writes: none };
                if history.earliest(beneath, &draw.writes, wave) > wave {
                    group = Group::IN_ORDER;
                }
                reads.into_iter().for_each(|reads| history.insert(reads, none, wave));
                history.insert(writes, writes, wave);
            }
            if is_depth_read {
                note_depth(&mut self.depth_history, draw, wave);
            }
            if draw.has_scratch {
                next_for_scratch = wave + 1;
            }
            self.unsorted.push(WaveEntry::new(wave, group, index));
        }
    }
}

/// The earliest wave, from `least` on, that follows the depth which `draw` reads and does not
/// precede the readers of the depth which it writes.
fn earliest_for_depth(history: &History, draw: &Footprint, least: u32) -> u32 {
    let none = PackedArea::NONE;
    let mut wave = least;
    if !draw.depth_reads.is_empty() {
        let reads = PackedArea::new(&draw.depth_reads);
        wave = history.earliest(Access { reads, writes: none }, &draw.depth_reads, wave);
    }
    if draw.writes_depth {
        let writes = PackedArea::new(&draw.writes);
        wave = history.earliest(Access { reads: none, writes }, &draw.writes, wave);
    }
    wave
}

fn note_depth(history: &mut History, draw: &Footprint, wave: u32) {
    if !draw.depth_reads.is_empty() {
        history.insert(PackedArea::new(&draw.depth_reads), PackedArea::NONE, wave);
    }
    if draw.writes_depth {
        let writes = PackedArea::new(&draw.writes);
        history.insert(writes, writes, wave);
    }
}
