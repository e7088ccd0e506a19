//! Lays out the scratch passes of a wave, and gives their images transients.
//!
//! A wave has at most one draw with such passes, so the next wave can use the same transients. The
//! host's pass may have more, which each keep the images that they sample.

use glam::UVec2;

use super::{
    CopyMode, Load, Op, Pass, PassRole, PlannedDraw, Schedule, Scope, transients, waves::WaveEntry,
};
use crate::{
    draw::{DrawList, ImageState, InputImage, ResolvedView, ScratchKind},
    geometry::Area,
    resources::Image,
};

/// The transient that one of the current draw's scratch images has.
pub(super) struct Loan {
    scratch: InputImage,
    image: Image,
}

impl Schedule {
    /// Adds the passes that the draws at `entries` need first. `screen` holds what they read of it.
    pub(super) fn scratch_passes(
        &mut self,
        list: &mut DrawList,
        view: &ResolvedView,
        mode: CopyMode,
        entries: &[WaveEntry],
        screen: Image,
    ) {
        if !list.may_sample_images {
            return;
        }
        let mut footprints = entries.iter().map(|entry| list.footprints[entry.footprint()]);
        let Some(consumer) = footprints.find(|it| it.has_scratch).map(|it| it.draw) else { return };
        let owner = list.draws[consumer as usize].owner;
        let block = view.block(Area::of_size(view.size));
        if self.view_blocks.last() != Some(&block) {
            self.view_blocks.push(block);
        }

        self.loans.clear();
        self.ops.push(Op::Begin(Scope::Scratch { owner }));
        for index in list.scratch.of(consumer) {
            let pass = list.scratch.passes[index];
            let color = match self.find(pass.image, screen) {
                Some(image) => image,
                None => self.lend(pass.image, pass.room, mode),
            };
            let first = self.draws.len();
            if let Some(draw) = pass.draw {
                self.name_inputs(list, draw, screen);
                let screen = pass.screen.and_then(|image| self.find(image, screen));
                self.draws.push(PlannedDraw { draw, scissor: pass.area, screen, depth: None });
            }
            let pass = Pass {
                role: PassRole::Scratch { kind: pass.kind, owner },
                color,
                load: if pass.kind == ScratchKind::Filter { Load::Discard } else { Load::Clear },
                depth: None,
                viewport: Area::of_size(pass.size),
                area: pass.area,
                view_block: self.view_blocks.len() - 1,
                draws: first..self.draws.len(),
            };
            self.add_pass(pass, list);
            self.rest(color);
        }
        self.ops.push(Op::End);
        self.name_inputs(list, consumer, screen);
    }

    /// Keeps later draws from taking the images that the one at `entry`, whose passes were the last
    /// to be added, samples. Inside the host's pass it is drawn only after all their passes.
    pub(super) fn keep_scratch_for(&mut self, list: &DrawList, entry: &WaveEntry) {
        let draw = &list.draws[list.footprints[entry.footprint()].draw as usize];
        self.kept_scratch.resize(self.transients.len(), false);
        for input in list.inputs_of(draw) {
            if let InputImage::Drawn(Image::Transient(index)) = input.image {
                self.kept_scratch[index as usize] = true;
            }
        }
    }

    fn find(&self, image: InputImage, screen: Image) -> Option<Image> {
        match image {
            InputImage::Screen => Some(screen),
            _ => self.loans.iter().find(|loan| loan.scratch == image).map(|loan| loan.image),
        }
    }

    /// Puts images in the place of a draw's `InputImage::Screen` and `InputImage::Scratch`.
    fn name_inputs(&self, list: &mut DrawList, draw: u32, screen: Image) {
        for index in list.draws[draw as usize].inputs.clone() {
            let image = &mut list.inputs[index as usize].image;
            *image = self.find(*image, screen).map_or(*image, InputImage::Drawn);
        }
    }

    /// The first scratch transient that this draw has not taken, made at least `size`. Which one that
    /// is does not depend on sizes, so none of them grows when the resolution falls.
    fn lend(&mut self, scratch: InputImage, size: UVec2, mode: CopyMode) -> Image {
        let is_kept = |index: u32| self.kept_scratch.get(index as usize) == Some(&true);
        let all = (0..).zip(&mut self.transients).filter(|(index, _)| !is_kept(*index));
        let image = match all.filter(|(_, it)| transients::is_scratch(it)).nth(self.loans.len()) {
            Some((index, spec)) => {
                spec.size = spec.size.max(size);
                Image::Transient(index)
            }
            None => self.add_transient(transients::scratch(size)),
        };
        self.loans.push(Loan { scratch, image });
        self.assume(image, ImageState::DISCARDED);
        if mode == CopyMode::ShowReach {
            self.need(image, ImageState::TRANSFER_DST);
            self.flush();
            self.ops.push(Op::Clear(image));
        }
        image
    }
}
