//! Puts each draw in the earliest wave that keeps the meaning of the order.

use glam::UVec2;

use super::{
    CopyMode,
    depth_order::{DepthCopies, DepthOrder, Readers},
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

/// The lesser is the better plan.
#[derive(PartialEq, PartialOrd)]
struct Cost {
    passes: usize,
    depth_copies: usize,
}

#[derive(Default)]
pub(super) struct Waves {
    pub history: History,
    depth_order: DepthOrder,
    pub depth_copies: DepthCopies,
    pub entries: Vec<WaveEntry>,
    /// The entries in the order of the draws, and where the next of each wave goes in `entries`.
    unsorted: Vec<WaveEntry>,
    next_of_wave: Vec<usize>,
    /// The plan by `Readers::Join`, while the other is tried.
    joined_entries: Vec<WaveEntry>,
    joined_copies: DepthCopies,
}

impl Waves {
    /// `in_place` is whether a wave that writes no depth can sample it with no copy.
    pub fn assign(&mut self, draws: &mut [Footprint], size: UVec2, mode: CopyMode, in_place: bool) {
        if mode == CopyMode::Planned {
            return self.plan(draws, size, in_place);
        }
        let is_exact = mode != CopyMode::Once;
        if is_exact && draws.iter().any(|draw| draw.tests_depth) {
            self.attach_depth_as_planned(draws, size, in_place);
        }
        self.entries.clear();
        self.depth_copies.clear();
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
            if !draw.depth_reads.is_empty() {
                self.depth_copies.add(wave, draw.depth_reads);
            }
        }
    }

    /// Puts every draw in one wave, for the host's pass.
    pub fn assign_one(&mut self, draws: &[Footprint], size: UVec2, copies_depth: bool) {
        self.entries.clear();
        self.depth_copies.clear();
        self.history.reset(size);
        for (index, draw) in draws.iter().enumerate() {
            let writes = PackedArea::new(&draw.writes);
            let beneath = Access { reads: writes, writes: PackedArea::NONE };
            let is_over_another = self.history.earliest(beneath, &draw.writes, 0) > 0;
            let group = if is_over_another { Group::IN_ORDER } else { draw.group };
            self.history.insert(writes, writes, 0);
            self.entries.push(WaveEntry::new(0, group, index));
            if copies_depth && !draw.depth_reads.is_empty() {
                self.depth_copies.add(0, draw.depth_reads);
            }
        }
        self.entries.sort_unstable();
    }

    fn plan(&mut self, draws: &[Footprint], size: UVec2, in_place: bool) {
        if draws.iter().all(|draw| draw.depth_reads.is_empty()) {
            self.depth_copies.clear();
            self.assign_earliest(draws, size, |_, _, wave| wave);
        } else {
            let joined = self.plan_with_depth(draws, size, in_place, Readers::Join);
            // Waiting can save a copy of depth, and can cost waves. Only planning both ways tells.
            if in_place && self.depth_order.could_wait {
                self.joined_entries.clone_from(&self.unsorted);
                self.joined_copies.set(&self.depth_copies);
                if self.plan_with_depth(draws, size, in_place, Readers::Wait) >= joined {
                    self.unsorted.clone_from(&self.joined_entries);
                    self.depth_copies.set(&self.joined_copies);
                }
            }
        }
        self.sort();
    }

    fn plan_with_depth(
        &mut self,
        draws: &[Footprint],
        size: UVec2,
        in_place: bool,
        rule: Readers,
    ) -> Cost {
        self.depth_order.reset(size, rule);
        self.assign_earliest(draws, size, DepthOrder::place);
        self.depth_copies.clear();
        self.depth_order.find_copies(in_place, &mut self.depth_copies);
        let waves = self.unsorted.iter().map(|entry| entry.wave() as usize + 1).max().unwrap_or(0);
        let depth_copies = self.depth_copies.copies.len();
        Cost { passes: waves + depth_copies, depth_copies }
    }

    /// A flat draw has another pipeline in a pass with depth. Two pipelines need not round alike,
    /// and on lavapipe they do not, so the modes that check the plan give each draw the same one.
    fn attach_depth_as_planned(&mut self, draws: &mut [Footprint], size: UVec2, in_place: bool) {
        self.plan(draws, size, in_place);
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

    /// `for_depth` takes the wave that colour allows a draw to the one that depth allows too.
    fn assign_earliest(
        &mut self,
        draws: &[Footprint],
        size: UVec2,
        for_depth: impl Fn(&mut DepthOrder, &Footprint, u32) -> u32,
    ) {
        self.unsorted.clear();
        if draws.is_empty() {
            return;
        }
        let history = &mut self.history;
        history.reset(size);
        // Draws with scratch passes take turns with the same images, so each needs its own wave.
        let mut next_for_scratch = 0;
        for (index, draw) in draws.iter().enumerate() {
            let writes = PackedArea::new(&draw.writes);
            let mut wave = if draw.has_scratch { next_for_scratch } else { 0 };
            let mut group = draw.group;
            // Most draws read all that they write, and so come after whatever is beneath them.
            if draw.reads.contains(&draw.writes) {
                let reads = PackedArea::new(&draw.reads);
                wave = history.earliest(Access { reads, writes }, &draw.reads, wave);
                wave = for_depth(&mut self.depth_order, draw, wave);
                history.insert(reads, writes, wave);
            } else {
                let none = PackedArea::NONE;
                let reads = (!draw.reads.is_empty()).then(|| PackedArea::new(&draw.reads));
                if let Some(reads) = reads {
                    wave = history.earliest(Access { reads, writes: none }, &draw.reads, wave);
                }
                wave = history.earliest(Access { reads: none, writes }, &draw.writes, wave);
                wave = for_depth(&mut self.depth_order, draw, wave);
                // Only a draw over nothing else of its wave can move up to others with its pipeline.
                if history.is_written_from(writes, &draw.writes, wave) {
                    group = Group::IN_ORDER;
                }
                reads.into_iter().for_each(|reads| history.insert(reads, none, wave));
                history.insert(writes, writes, wave);
            }
            if draw.has_scratch {
                next_for_scratch = wave + 1;
            }
            self.unsorted.push(WaveEntry::new(wave, group, index));
        }
    }
}
