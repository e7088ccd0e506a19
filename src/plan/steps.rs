//! Orders canvas steps in rounds. The steps of a round do not depend on each other, and so share
//! one barrier.

use slotmap::SecondaryMap;

use super::{Load, Op, Pass, PassRole, PlannedDraw, Scope, builder::Builder};
use crate::{
    draw::{DrawList, ImageState, InputImage, Step},
    geometry::Area,
    handle::Key,
    resources::Image,
};

/// The most steps after one barrier. With those before them and the images of a wave, they stay
/// within the 64 transitions that the recorder puts in one call.
const MOST_STEPS_PER_BARRIER: usize = 24;

/// Its memory is kept from frame to frame.
#[derive(Default)]
pub(super) struct Rounds {
    /// In the order of recording.
    order: Vec<OrderedStep>,
    canvases: SecondaryMap<Key, Earliest>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct OrderedStep {
    round: u32,
    /// Into `DrawList::steps`.
    step: usize,
}

/// The first rounds in which a canvas may be used, after the steps so far.
#[derive(Clone, Copy, Default)]
struct Earliest {
    read: u32,
    write: u32,
}

impl Rounds {
    /// Puts each step after those that wrote what it reads, and those that used what it writes.
    fn assign(&mut self, list: &DrawList) {
        self.order.clear();
        self.canvases.clear();
        for (index, step) in list.steps.iter().enumerate() {
            let readable = canvases_read(list, step).map(|canvas| self.earliest(canvas).read);
            let round = readable.fold(self.earliest(step.canvas).write, u32::max);
            for canvas in canvases_read(list, step) {
                let Earliest { read, write } = self.earliest(canvas);
                self.canvases.insert(canvas, Earliest { read, write: write.max(round + 1) });
            }
            self.canvases.insert(step.canvas, Earliest { read: round + 1, write: round + 1 });
            self.order.push(OrderedStep { round, step: index });
        }
        self.order.sort_unstable();
    }

    fn earliest(&self, canvas: Key) -> Earliest {
        self.canvases.get(canvas).copied().unwrap_or_default()
    }
}

fn canvases_read(list: &DrawList, step: &Step) -> impl Iterator<Item = Key> {
    let inputs = step.draws.clone().flat_map(|draw| list.inputs_of(&list.draws[draw as usize]));
    inputs.filter_map(|input| match input.image {
        InputImage::Drawn(Image::Canvas(canvas, _)) => Some(canvas),
        _ => None,
    })
}

impl Builder<'_> {
    pub(super) fn steps(&mut self) {
        if self.list.steps.is_empty() {
            return;
        }
        self.out.rounds.assign(self.list);
        let order = std::mem::take(&mut self.out.rounds.order);
        let mut scope = None;
        let rounds = order.chunk_by(|one, other| one.round == other.round);
        for batch in rounds.flat_map(|round| round.chunks(MOST_STEPS_PER_BARRIER)) {
            for ordered in batch {
                let image = self.list.steps[ordered.step].image();
                self.out.assume(image, ImageState::DISCARDED);
                self.out.need(image, ImageState::COLOR_ATTACHMENT);
            }
            for ordered in batch {
                let owner = self.list.steps[ordered.step].owner;
                if scope != Some(owner) {
                    self.out.ops.extend(scope.replace(owner).map(|_| Op::End));
                    self.out.ops.push(Op::Begin(Scope::Steps { owner }));
                }
                // Only the first finds anything to flush.
                self.out.flush();
                self.step_pass(ordered.step);
            }
            batch.iter().for_each(|ordered| self.out.rest(self.list.steps[ordered.step].image()));
        }
        self.out.ops.push(Op::End);
        self.out.rounds.order = order;
    }

    /// Its image is ready, and the canvases that it samples are at rest.
    fn step_pass(&mut self, index: usize) {
        let step = &self.list.steps[index];
        let whole = Area::of_size(self.resources.canvases.pool[step.canvas].desc.size);
        let block = self.view.step_block(whole);
        if self.out.view_blocks.last() != Some(&block) {
            self.out.view_blocks.push(block);
        }
        let planned = |draw| PlannedDraw { draw, scissor: whole, screen: None, depth: None };
        let pass = Pass {
            role: PassRole::Step { owner: step.owner },
            color: step.image(),
            load: Load::Clear,
            depth: None,
            viewport: whole,
            area: whole,
            view_block: self.out.view_blocks.len() - 1,
            draws: self.out.add_draws(step.draws.clone().map(planned)),
        };
        self.out.stats.steps += 1;
        self.out.add_ready_pass(pass);
    }
}
