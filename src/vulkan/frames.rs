//! The ring of frames in flight.

use super::{factory::Factory, frame_data::FrameData};
use crate::error::Result;

#[derive(Default)]
struct Slot {
    /// One for each recording; those past `used` wait for a frame that has more.
    recordings: Vec<FrameData>,
    used: usize,
}

pub(super) struct Frames {
    slots: Vec<Slot>,
    current: usize,
}

impl Frames {
    pub fn new(in_flight: u32) -> Self {
        Self { slots: (0..in_flight).map(|_| Slot::default()).collect(), current: 0 }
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

    pub fn abandon(&mut self) {
        self.slots[self.current].used = 0;
    }

    /// Gives every frame the data of its first recording, with a stock of `sets`.
    pub fn prepare(&mut self, factory: &Factory, sets: usize) -> Result<()> {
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

    pub fn keep(&mut self) {
        self.slots[self.current].used += 1;
    }
}
