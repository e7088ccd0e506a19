//! Decides when memory that only a few busy frames needed is freed.

/// Memory is freed after at most this many frames that did not need it.
pub(super) const IDLE_FRAMES: u64 = 240;

/// The most of something that recent frames needed.
#[derive(Default)]
pub(crate) struct Demand {
    frames: u64,
    /// The most in the current period of `IDLE_FRAMES / 2` frames, and in the one before.
    current: usize,
    previous: usize,
}

impl Demand {
    pub fn note(&mut self, needed: usize) {
        self.current = self.current.max(needed);
    }

    pub fn next_frame(&mut self) {
        self.frames += 1;
        if self.frames.is_multiple_of(IDLE_FRAMES / 2) {
            self.previous = std::mem::take(&mut self.current);
        }
    }

    pub fn peak(&self) -> usize {
        self.current.max(self.previous)
    }

    /// Whether to free something with room for `held`. Capacity doubles as it grows, so it is freed
    /// only at four times the peak, or a demand that wavers would have it made over and over.
    pub fn is_far_below(&self, held: usize, always_kept: usize) -> bool {
        held > always_kept.max(4 * self.peak())
    }
}
