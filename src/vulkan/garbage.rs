//! Keeps what was removed until the frames that used it have finished.

use std::{
    collections::VecDeque,
    ops::{Deref, DerefMut},
};

/// The last two frames that used something. The latest may yet be abandoned; the other was not.
#[derive(Clone, Copy, Default)]
struct Uses {
    latest: u64,
    earlier: u64,
}

/// A value that knows which frames used it. A recording that does must call [`Garbage::note_use`].
pub(super) struct Tracked<T> {
    value: T,
    uses: Uses,
}

impl<T> Tracked<T> {
    /// A part that was taken out of it, which the same frames may use.
    pub fn part<P>(&self, value: P) -> Tracked<P> {
        Tracked { value, uses: self.uses }
    }
}

impl<T> Deref for Tracked<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> DerefMut for Tracked<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.value
    }
}

pub(super) struct Garbage {
    /// It counts every frame that was begun, from 1, so that 0 can mean none.
    frame: u64,
    /// The frames with recordings that a command buffer may still hold, oldest first.
    unfinished: VecDeque<u64>,
    waiting: Vec<(Uses, Box<dyn Send>)>,
}

impl Default for Garbage {
    fn default() -> Self {
        Self { frame: 1, unfinished: VecDeque::new(), waiting: Vec::new() }
    }
}

impl Garbage {
    pub fn frame(&self) -> u64 {
        self.frame
    }

    pub fn track<T>(&self, value: T) -> Tracked<T> {
        Tracked { value, uses: Uses::default() }
    }

    #[inline]
    pub fn note_use<T>(&self, Tracked { uses, .. }: &mut Tracked<T>) {
        if uses.latest != self.frame {
            if self.unfinished.contains(&uses.latest) {
                uses.earlier = uses.latest;
            }
            uses.latest = self.frame;
        }
    }

    /// What no unfinished frame uses goes at once.
    pub fn retire<T: Send + 'static>(&mut self, tracked: Option<Tracked<T>>) {
        if let Some(tracked) = tracked.filter(|it| it.uses.is_in(&self.unfinished)) {
            self.waiting.push((tracked.uses, Box::new(tracked.value)));
        }
    }

    pub fn count_recording(&mut self) {
        if self.unfinished.back() != Some(&self.frame) {
            self.unfinished.push_back(self.frame);
        }
    }

    /// Takes back the current frame, whose recordings will never run.
    pub fn forget_frame(&mut self) {
        self.unfinished.pop_back_if(|frame| *frame == self.frame);
    }

    /// All recorded frames but the latest `still_running` have finished.
    pub fn next_frame(&mut self, still_running: usize) {
        self.frame += 1;
        self.unfinished.drain(..self.unfinished.len().saturating_sub(still_running));
        self.waiting.retain(|(uses, _)| uses.is_in(&self.unfinished));
    }
}

impl Uses {
    fn is_in(&self, frames: &VecDeque<u64>) -> bool {
        frames.contains(&self.latest) || frames.contains(&self.earlier)
    }
}
