//! Gives the draws of a wave the screen and the depth that they read.

use std::ops::Range;

use ash::vk::ImageUsageFlags as Usage;
use glam::UVec2;

use super::{
    CopyMode, Load, Op, Pass, PassRole, PlannedDraw, Schedule,
    builder::{Builder, TARGET_BLOCK, footprints},
    depth_order::DepthCopy,
    grid::Grid,
    inside::samples_scene_color,
    transients,
    waves::WaveEntry,
};
use crate::{
    draw::{ImageState, Owner},
    geometry::Area,
    resources::{Copier, CopyTo, Image},
};

impl Builder<'_> {
    /// Whether a wave that draws on another image can sample the picture where it is.
    pub(super) fn can_sample_picture(&self) -> bool {
        let (from, to) = (self.picture_desc(), &self.view.target);
        // Later draws see the picture as the target holds it. So must the first, or what a draw
        // sees would depend on its wave.
        let looks_alike = from.holds_the_same_as(to)
            || (from.is_encoded_like(to)
                && self.view.source_white_level == self.view.white_level
                && self.list.footprints.len() == 1)
            || samples_scene_color(self.view, self.resources);
        // Shaders take the viewport to start at the image's origin.
        (self.picture != self.target || to.has(Usage::SAMPLED))
            && looks_alike
            && self.view.origin == glam::IVec2::ZERO
            && self.mode != CopyMode::ShowReach
    }

    pub(super) fn screen_copy(&mut self) -> Image {
        let spec = transients::screen_copy(&self.view.target, self.view.size);
        *self.screen_copy.get_or_insert_with(|| self.out.add_transient(spec))
    }

    /// Returns the copy.
    pub(super) fn copy_screen(&mut self, entries: &[WaveEntry]) -> Image {
        let copy = self.screen_copy();
        let mut load = Load::Discard;
        if self.mode == CopyMode::ShowReach {
            self.out.need(copy, ImageState::TRANSFER_DST);
            self.out.flush();
            self.out.ops.push(Op::Clear(copy));
            load = Load::Keep;
        }
        let is_sampled = Some(self.picture) == self.out.source
            || (self.picture == self.target && !self.view.target.has(Usage::TRANSFER_SRC));
        let reads = footprints(self.list, entries).map(|it| it.reads).filter(|it| !it.is_empty());
        // A mark compares a draw's output with what was there.
        let marked = footprints(self.list, if self.mask.is_some() { entries } else { &[] });
        let reads = reads.chain(marked.filter(|it| !it.reads.is_empty()).map(|it| it.writes));
        let mut regions = self.out.add_regions(reads, self.view.size, self.mode);
        if self.view.target.is_multisampled() && !is_sampled {
            regions = self.joined(regions);
        }
        let pixels: u64 = self.out.regions[regions.clone()].iter().map(Area::pixels).sum();
        self.out.stats.copied_pixels += pixels;

        if is_sampled {
            let copiers = &self.resources.copiers;
            let copier = copiers.color(self.picture_desc(), &self.view.target, CopyTo::Origin);
            let role = PassRole::ScreenCopy { regions: regions.clone() };
            let viewport = Area::of_size(self.view.size);
            self.copy_by_pass(
                PassCopy { role, copier, from: self.picture, to: copy, viewport, load },
                regions,
            );
        } else {
            self.out.need(self.picture, ImageState::TRANSFER_SRC);
            self.out.need(copy, ImageState::TRANSFER_DST);
            self.out.flush();
            let origin = self.view.origin;
            self.out.ops.push(Op::Copy { from: self.picture, origin, to: copy, regions });
        }
        self.out.rest(copy);
        copy
    }

    /// A pass, because a transfer can neither resolve depth nor copy it to a colour image.
    pub(super) fn copy_depth(&mut self, planned: &DepthCopy) {
        let viewport = self.view.viewport();
        let spec = transients::depth_copy(viewport.max.as_uvec2());
        let copy = *self.depth_copy.get_or_insert_with(|| self.out.add_transient(spec));
        let reads = self.depth_copies.areas[planned.areas.clone()].iter().copied();
        let regions = self.out.add_regions(reads, self.view.size, self.mode);
        let pass = PassCopy {
            role: PassRole::DepthCopy { regions: regions.clone() },
            copier: self.resources.copiers.depth(self.view.target.samples),
            from: self.depth_buffer(),
            to: copy,
            viewport,
            load: if planned.adds_to_earlier { Load::Keep } else { Load::Discard },
        };
        self.copy_by_pass(pass, regions);
        self.out.rest(copy);
    }

    fn copy_by_pass(&mut self, copy: PassCopy, regions: Range<usize>) {
        let draw = self.list.add_copy(copy.copier, copy.from, Owner::NOBODY);
        let first = self.out.draws.len();
        let mut area = Area::NONE;
        for &scissor in &self.out.regions[regions] {
            area = area.union(&scissor);
            self.out.draws.push(PlannedDraw { draw, scissor, screen: None, depth: None });
        }
        let pass = Pass {
            role: copy.role,
            color: copy.to,
            load: copy.load,
            depth: None,
            viewport: copy.viewport,
            area,
            view_block: TARGET_BLOCK,
            draws: first..self.out.draws.len(),
        };
        self.out.add_pass(pass, self.list);
    }

    /// Replaces the last regions by their bounds. Some drivers resolve the whole image for each
    /// region, and MoltenVK does so twice.
    fn joined(&mut self, regions: Range<usize>) -> Range<usize> {
        let all = self.out.regions.drain(regions.clone());
        let bounds = all.fold(Area::NONE, |bounds, region| bounds.union(&region));
        self.out.regions.push(bounds);
        regions.start..self.out.regions.len()
    }
}

impl Schedule {
    /// Lists the regions that a copy of `areas` takes, in a viewport of `size`.
    fn add_regions(
        &mut self,
        areas: impl Iterator<Item = Area> + Clone,
        size: UVec2,
        mode: CopyMode,
    ) -> Range<usize> {
        let first = self.regions.len();
        match mode {
            CopyMode::EveryDraw | CopyMode::Once => self.regions.push(Area::of_size(size)),
            _ => self.merger.cover(Grid::over(size), areas, &mut self.regions),
        }
        first..self.regions.len()
    }
}

/// A copy that is drawn.
struct PassCopy {
    role: PassRole,
    copier: Copier,
    from: Image,
    to: Image,
    /// Where the viewport lies in `to`.
    viewport: Area,
    load: Load,
}
