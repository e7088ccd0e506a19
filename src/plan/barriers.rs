//! Follows the state of each image, and turns each change of use into a barrier.

use super::{Op, Schedule, Transition};
use crate::{draw::ImageState, resources::Image};

/// The state of every image that the tracker does not list.
const AT_REST: ImageState = ImageState::SHADER_READ;

#[derive(Default)]
pub(super) struct Tracker {
    /// Few: the host's images, and those that are being written.
    in_use: Vec<ImageInUse>,
    /// How many of the schedule's transitions are in a barrier already.
    flushed: usize,
}

struct ImageInUse {
    image: Image,
    state: ImageState,
}

impl Tracker {
    pub fn clear(&mut self) {
        self.in_use.clear();
        self.flushed = 0;
    }
}

impl Schedule {
    /// Says what state an image is in, with no barrier.
    pub(super) fn assume(&mut self, image: Image, state: ImageState) {
        self.tracker.in_use.retain(|it| it.image != image);
        self.tracker.in_use.push(ImageInUse { image, state });
    }

    /// Has the next barrier make `image` ready for use as `to`, unless it is ready.
    #[inline]
    pub(super) fn need(&mut self, image: Image, to: ImageState) {
        let in_use = &mut self.tracker.in_use;
        let index = in_use.iter().position(|it| it.image == image);
        let from = index.map_or(AT_REST, |index| in_use[index].state);
        if from.allows(&to) {
            return;
        }
        match index {
            Some(index) => in_use[index].state = to,
            None => in_use.push(ImageInUse { image, state: to }),
        }
        self.transitions.push(Transition { image, from, to });
    }

    /// Has the next barrier put one of the library's images to rest, where any draw can sample it.
    pub(super) fn rest(&mut self, image: Image) {
        self.need(image, AT_REST);
        self.tracker.in_use.retain(|it| it.image != image);
    }

    /// Makes one barrier of the transitions since the last.
    pub(super) fn flush(&mut self) {
        let pending = self.tracker.flushed..self.transitions.len();
        if !pending.is_empty() {
            self.tracker.flushed = pending.end;
            self.ops.push(Op::Barrier(pending));
            self.stats.barriers += 1;
        }
    }
}
