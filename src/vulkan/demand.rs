//! When memory that a spike took is given back.

/// Frames after which memory that they did not need has been given back.
pub(super) const PATIENCE: u64 = 240;

/// The most of something that recent frames needed.
#[derive(Default)]
pub(crate) struct Demand {
    frames: u64,
    /// In the current period of half the patience, and in the one before.
    current: usize,
    previous: usize,
}

impl Demand {
    pub fn note(&mut self, needed: usize) {
        self.current = self.current.max(needed);
    }

    pub fn next_frame(&mut self) {
        self.frames += 1;
        if self.frames.is_multiple_of(PATIENCE / 2) {
            self.previous = std::mem::take(&mut self.current);
        }
    }

    pub fn peak(&self) -> usize {
        self.current.max(self.previous)
    }

    /// Whether to give back a stock of `held`. Stocks double as they grow, so it takes twice that
    /// much slack, or a demand that wavers would have them made over and over.
    pub fn is_far_below(&self, held: usize, always_kept: usize) -> bool {
        held > always_kept.max(4 * self.peak())
    }
}
