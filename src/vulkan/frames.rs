//! The ring of frames in flight.

use super::{
    demand::Demand,
    descriptors::LEAST_BATCH,
    factory::Factory,
    frame_data::{FrameData, LEAST_BUFFER_SIZE},
};
use crate::error::Result;

#[derive(Default)]
struct Slot {
    /// One for each recording; those past `used` wait for a frame that has more.
    recordings: Vec<FrameData>,
    used: usize,
}

#[derive(Default)]
pub(super) struct Frames {
    slots: Vec<Slot>,
    current: usize,
    /// How many descriptor sets `prepare` asked for.
    prepared_sets: usize,
    /// The recordings in a frame, and the bytes and the sets in one recording.
    recordings: Demand,
    bytes: Demand,
    sets: Demand,
}

impl Frames {
    pub fn new(in_flight: u32) -> Self {
        Self { slots: (0..in_flight).map(|_| Slot::default()).collect(), ..Self::default() }
    }

    pub fn in_flight(&self) -> usize {
        self.slots.len()
    }

    /// Moves on to the slot of a frame that has finished, and returns that frame's recordings.
    pub fn advance(&mut self) -> &[FrameData] {
        self.current = (self.current + 1) % self.slots.len();
        let slot = &mut self.slots[self.current];
        &slot.recordings[..std::mem::take(&mut slot.used)]
    }

    /// Begins a frame, and frees what the slots of finished frames hold far beyond recent need.
    pub fn trim(&mut self) {
        [&mut self.recordings, &mut self.bytes, &mut self.sets]
            .into_iter()
            .for_each(Demand::next_frame);
        let least_sets = 2 * self.prepared_sets.max(LEAST_BATCH);
        for slot in self.slots.iter_mut().filter(|slot| slot.used == 0) {
            slot.recordings.truncate(self.recordings.peak().max(1));
            slot.recordings.retain(|data| {
                !self.bytes.is_far_below(data.buffer.size, LEAST_BUFFER_SIZE)
                    && !self.sets.is_far_below(data.sets.capacity(), least_sets)
            });
        }
    }

    /// Frees all that a small frame would not need. Every frame has finished.
    pub fn reclaim(&mut self) {
        self.slots.iter_mut().for_each(|slot| slot.used = 0);
        self.recordings = Demand::default();
        self.bytes = Demand::default();
        self.sets = Demand::default();
        self.trim();
    }

    pub fn abandon(&mut self) {
        self.slots[self.current].used = 0;
    }

    /// Gives every frame the data of its first recording, with this many descriptor `sets`.
    pub fn prepare(&mut self, factory: &Factory, sets: usize) -> Result<()> {
        self.prepared_sets = self.prepared_sets.max(sets);
        for slot in &mut self.slots {
            if slot.recordings.is_empty() {
                slot.recordings.push(FrameData::new(factory)?);
            }
            slot.recordings[0].sets.reserve(factory, sets)?;
        }
        Ok(())
    }

    /// Data that no unfinished frame uses. It stays that until `keep`.
    pub fn unused(&mut self, factory: &Factory) -> Result<&mut FrameData> {
        let slot = &mut self.slots[self.current];
        if slot.used == slot.recordings.len() {
            slot.recordings.push(FrameData::new(factory)?);
        }
        Ok(&mut slot.recordings[slot.used])
    }

    /// Returns its place among the frame's recordings.
    pub fn keep(&mut self) -> usize {
        let slot = &mut self.slots[self.current];
        let data = &slot.recordings[slot.used];
        slot.used += 1;
        self.recordings.note(slot.used);
        self.bytes.note(data.bytes_in_use);
        self.sets.note(data.sets.in_use());
        slot.used - 1
    }

    pub fn note_recorded(&mut self, recording: usize) {
        self.slots[self.current].recordings[recording].is_recorded = true;
    }
}
