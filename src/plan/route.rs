//! Decides which image each wave draws on.
//!
//! Most draw on the target. A *flip* is a wave that reads the picture and replaces all of it, so it
//! can draw on another image and sample the old one in place of a copy. Several flips take turns
//! with the working image and the screen copy, and the last draws on the target.

use ash::vk::ImageUsageFlags as Usage;
use glam::IVec2;

use super::{
    CopyMode,
    builder::{Builder, footprints},
    transients,
    waves::WaveEntry,
};
use crate::{
    draw::{Cover, DrawList, ResolvedView},
    geometry::Area,
    resources::{Image, Resources},
};

/// Has draws that leave alpha alone write the screen's, where that makes flips of them. It costs
/// a sample, so it is done only where flips save a copy: from a source, or two in a row.
///
/// The copy mode has no say, so that every mode draws with the same pipelines.
pub(super) fn carry_alpha_where_it_pays(list: &mut DrawList, view: &ResolvedView) {
    let could_flip = list.footprints.iter().filter(|it| it.could_flip()).count();
    if !can_flip(view) || (could_flip < 2 && view.source.is_none()) {
        return;
    }
    // Inside the host's pass nothing flips, but a first draw can still stand in for the source's copy.
    let candidates = match &view.inside {
        Some(inside) => usize::from(view.source.is_some() && !inside.has_scene_color),
        None => usize::MAX,
    };
    for footprint in list.footprints.iter_mut().take(candidates) {
        if footprint.could_flip() && footprint.cover == Cover::AllButAlpha {
            footprint.cover = Cover::All;
            footprint.reads = Area::of_size(view.size);
            list.draws[footprint.draw as usize].raster.carries_alpha = true;
        }
    }
}

/// Shaders take the screen to start at its image's origin, and to have one sample.
pub(crate) fn can_flip(view: &ResolvedView) -> bool {
    view.origin == IVec2::ZERO && !view.target.is_multisampled()
}

/// A host that lends the screen copy wants the library to hold no image that it can do without.
pub(crate) fn may_use_working_image(view: &ResolvedView) -> bool {
    let is_for_flips = can_flip(view) && view.screen_copy.is_none();
    view.inside.is_none()
        && view.has_readable_screen()
        && (is_for_flips || !view.target.is_readable())
}

pub(crate) fn can_draw_on_copy(view: &ResolvedView, resources: &Resources) -> bool {
    view.screen_copy.is_none_or(|lent| resources.targets[lent.key].has(Usage::COLOR_ATTACHMENT))
}

impl Builder<'_> {
    /// Whether the first of a wave's draws leaves nothing of what it is drawn on.
    pub(super) fn is_covered(&self, entries: &[WaveEntry]) -> bool {
        footprints(self.list, entries).next().is_some_and(|first| first.cover == Cover::All)
    }

    fn is_flip(&self, entries: &[WaveEntry]) -> bool {
        self.mode == CopyMode::Planned
            && can_flip(self.view)
            && self.is_covered(entries)
            && footprints(self.list, entries).next().is_some_and(|first| first.could_flip())
    }

    /// The wave from which all draw on the target: the last flip, or the last reader of a picture
    /// that could not be read there.
    pub(super) fn first_wave_on_target<'p>(
        &self,
        mut waves: impl DoubleEndedIterator<Item = &'p [WaveEntry]>,
    ) -> u32 {
        let is_readable = self.view.target.is_readable();
        let reads = |entries| footprints(self.list, entries).any(|it| !it.reads.is_empty());
        let last = waves.rfind(|entries| self.is_flip(entries) || (!is_readable && reads(entries)));
        last.map_or(0, |entries| entries[0].wave())
    }

    /// What a wave before `first_wave_on_target` draws on, given the `next` wave.
    pub(super) fn intermediate_image(
        &mut self,
        entries: &[WaveEntry],
        next: &[WaveEntry],
    ) -> Image {
        let is_flip = self.is_flip(entries);
        if !is_flip && self.picture == self.target {
            return self.target;
        }
        let spec = transients::working_image(&self.view.target);
        let working = may_use_working_image(self.view)
            .then(|| *self.working_image.get_or_insert_with(|| self.out.add_transient(spec)));
        if let Some(working) = working.filter(|&working| !is_flip || self.picture != working) {
            return working;
        }
        // Only a flip can follow on the screen copy: any other wave needs it for its regions.
        let is_copy_free = Some(self.picture) != self.screen_copy && self.can_sample_picture();
        if is_flip
            && self.is_flip(next)
            && is_copy_free
            && can_draw_on_copy(self.view, self.resources)
        {
            return self.screen_copy();
        }
        working.filter(|_| !self.view.target.has(Usage::SAMPLED)).unwrap_or(self.target)
    }
}
