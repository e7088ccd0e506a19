//! The passes that add a recording's draws to the host's reactive mask.
//!
//! A wave's draws are drawn again after its pass, while all that they sample is still there, with
//! pipelines that give their marks and keep the greatest. The waves themselves do not change.

use std::ops::Range;

use ash::vk::ImageLayout;

use super::{
    Load, Op, Pass, PassRole, PlannedDraw, Scope,
    builder::{Builder, TARGET_BLOCK, footprints},
    depth::DepthUse,
    transients,
    waves::WaveEntry,
};
use crate::{
    draw::{DrawRecord, Fading, Footprint, LentImage, Marking, Owner},
    geometry::Area,
    resources::{CopyTo, Image},
};

/// How far a plan has got with the mask.
pub(super) struct Mask<'a> {
    lent: LentImage,
    /// Those of every wave.
    entries: &'a [WaveEntry],
    /// Those that have been drawn on the picture, but not yet on the mask.
    waiting: Range<usize>,
    /// Its contents are undefined, and no pass has cleared it yet.
    is_stale: bool,
    /// What is drawn on in its place, to share a depth buffer with several samples.
    multisampled: Option<Image>,
}

impl<'a> Mask<'a> {
    pub fn new(lent: LentImage, entries: &'a [WaveEntry]) -> Self {
        let is_stale = lent.states.entry.layout() == ImageLayout::UNDEFINED;
        Self { lent, entries, waiting: 0..0, is_stale, multisampled: None }
    }
}

impl Builder<'_> {
    /// Marks the `count` draws of the wave that was just added, which sampled `screen` and used
    /// `depth`. If the next wave changes nothing that they need, they wait for its pass.
    #[inline]
    pub(super) fn mark_wave(&mut self, count: usize, screen: Image, depth: DepthUse) {
        let Some(mut mask) = self.mask.take() else { return };
        mask.waiting.end += count;
        let (entries, later) = mask.entries[mask.waiting.start..].split_at(mask.waiting.len());
        let next = later.chunk_by(|one, other| one.wave() == other.wave()).next();
        if !entries.is_empty() && !next.is_some_and(|next| self.can_wait(entries, next)) {
            let any = |test: fn(&Footprint) -> bool| footprints(self.list, entries).any(test);
            let waited_for_depth = footprints(self.list, &entries[..entries.len() - count])
                .any(|it| !it.depth_reads.is_empty());
            let depth = DepthUse {
                is_attached: any(|it| it.tests_depth)
                    && self.view.inside.is_none_or(|it| it.layout.depth_format.is_some()),
                is_written: false,
                is_sampled: depth.is_sampled || waited_for_depth,
                is_last: depth.is_last,
            };
            self.draw_marks(&mut mask, entries, screen, depth);
            mask.waiting.start = mask.waiting.end;
        }
        self.mask = Some(mask);
    }

    /// Adds what is left to do after the last wave.
    pub(super) fn finish_mask(&mut self) {
        let Some(mut mask) = self.mask.take() else { return };
        let first = self.out.draws.len();
        let mut area = Area::NONE;
        if let Some(image) = mask.multisampled {
            area = self.written_by(mask.entries);
            let target = &self.view.target;
            let copier = self.resources.copiers.color(target, target, CopyTo::Origin);
            let draw = self.list.add_copy(copier, image, Owner::NOBODY);
            self.list.draws[draw as usize].raster.marking = Marking::Resolving;
            self.out.draws.push(PlannedDraw { draw, scissor: area, screen: None, depth: None });
            // With no origin in its block, the copier leaves each pixel where it is.
            self.out.view_blocks.push(self.view.block(Area::of_size(self.view.size)));
        } else if !mask.is_stale {
            return;
        }
        let mut pass = self.pass_on_mask(&mut mask, area, first);
        if mask.multisampled.is_some() {
            pass.view_block = self.out.view_blocks.len() - 1;
        }
        self.add_mask_pass(pass);
    }

    fn can_wait(&self, entries: &[WaveEntry], next: &[WaveEntry]) -> bool {
        let is_depth_in_place = self.samples_depth_in_place(false);
        let needs_no_copy = |it: &Footprint| {
            it.reads.is_empty()
                && !it.has_scratch
                && (it.depth_reads.is_empty() || is_depth_in_place)
        };
        let mut both = footprints(self.list, entries).chain(footprints(self.list, next));
        footprints(self.list, entries).all(needs_no_copy) && !both.any(|it| it.writes_depth)
    }

    fn written_by(&self, entries: &[WaveEntry]) -> Area {
        footprints(self.list, entries).fold(Area::NONE, |area, it| area.union(&it.writes))
    }

    #[cold]
    fn draw_marks(
        &mut self,
        mask: &mut Mask<'_>,
        entries: &[WaveEntry],
        screen: Image,
        depth: DepthUse,
    ) {
        let first = self.out.draws.len();
        let sampled_depth = self.sampled_depth(depth);
        for entry in entries {
            let footprint = self.list.footprints[entry.footprint()];
            let footprint = self.list_marks(footprint);
            self.out.add_target_draw(&footprint, screen, sampled_depth);
        }
        let area = self.written_by(entries);
        let mut pass = match mask.multisampled {
            _ if !self.view.target.is_multisampled() => self.pass_on_mask(mask, area, first),
            Some(image) => self.mask_pass(image, Load::Keep, area, first),
            None => {
                let image = self.out.add_transient(transients::mask_samples(&self.view.target));
                mask.multisampled = Some(image);
                self.mask_pass(image, Load::Clear, self.written_by(mask.entries), first)
            }
        };
        pass.depth = self.use_depth(depth, &mut pass.area);
        self.add_mask_pass(pass);
    }

    /// Lists the draws that give the marks of those of `footprint`, and returns theirs.
    fn list_marks(&mut self, mut footprint: Footprint) -> Footprint {
        let draws = &mut self.list.draws;
        let first = footprint.draw as usize;
        footprint.draw = draws.len() as u32;
        // A draw that only mends alpha covers nothing more.
        footprint.has_second_side =
            footprint.has_second_side && draws[first + 1].raster.fading != Fading::MissingAlpha;
        if !self.resources.shaders[draws[first].shader].samples_picture {
            footprint.reads = Area::NONE;
        }
        for index in first..=first + usize::from(footprint.has_second_side) {
            let raster = draws[index].raster.marking(!footprint.reads.is_empty());
            draws.push(DrawRecord { raster, ..draws[index].clone() });
        }
        footprint
    }

    /// A pass on the host's image, with the draws from `first` on. The first clears a stale one.
    fn pass_on_mask(&self, mask: &mut Mask<'_>, area: Area, first: usize) -> Pass {
        let image = Image::Target(mask.lent.key);
        if !std::mem::take(&mut mask.is_stale) {
            return self.mask_pass(image, Load::Keep, area, first);
        }
        let size = self.resources.targets[mask.lent.key].size.min(self.view.target.size);
        let whole = Area { min: -self.view.origin, max: size.as_ivec2() - self.view.origin };
        self.mask_pass(image, Load::Clear, whole, first)
    }

    fn mask_pass(&self, color: Image, load: Load, area: Area, first: usize) -> Pass {
        Pass {
            role: PassRole::Mask,
            color,
            load,
            depth: None,
            viewport: self.view.viewport(),
            area,
            view_block: TARGET_BLOCK,
            draws: first..self.out.draws.len(),
        }
    }

    fn add_mask_pass(&mut self, pass: Pass) {
        self.out.ops.push(Op::Begin(Scope::Mask));
        self.out.add_pass(pass, self.list);
        self.out.ops.push(Op::End);
    }
}
