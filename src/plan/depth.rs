//! Gives passes the depth buffer, and draws the depth that they sample.

use super::{
    CopyMode, DepthAttachment, Load, Store, builder::Builder, transients, waves::WaveEntry,
};
use crate::{
    draw::{ImageState, ResolvedView},
    geometry::Area,
    resources::Image,
};

/// The library's depth buffer, for 3D draws on a target that has none.
pub(super) struct OwnDepth {
    image: Image,
    /// All that draws test or read, until a pass has cleared it.
    uncleared: Option<Area>,
    /// After this wave its contents are not needed.
    last_wave: u32,
}

/// What a pass does with the depth buffer itself.
#[derive(Clone, Copy, Default)]
pub(super) struct DepthUse {
    pub is_attached: bool,
    pub is_written: bool,
    pub is_sampled: bool,
    /// No later pass needs it.
    pub is_last: bool,
}

/// Shaders take depth to have one sample.
pub(super) fn can_sample_in_place(view: &ResolvedView) -> bool {
    !view.target.is_multisampled()
}

impl Builder<'_> {
    pub(super) fn add_own_depth(&mut self, entries: &[WaveEntry]) {
        if self.list.first_depth_draw.is_none() || self.view.target.depth.is_some() {
            return;
        }
        let mut used = Area::NONE;
        let mut last_wave = 0;
        for entry in entries {
            let footprint = &self.list.footprints[entry.footprint()];
            if footprint.tests_depth {
                used = used.union(&footprint.writes);
                last_wave = entry.wave();
            }
            if !footprint.depth_reads.is_empty() {
                used = used.union(&footprint.depth_reads);
                last_wave = entry.wave();
            }
        }
        let image = self.out.add_transient(transients::depth_buffer(&self.view.target));
        self.own_depth = Some(OwnDepth { image, uncleared: Some(used), last_wave });
    }

    pub(super) fn depth_buffer(&self) -> Image {
        self.own_depth.as_ref().map_or(Image::Depth(self.view.target_key), |own| own.image)
    }

    /// Whether the draws of a wave that sample depth can do without a copy. The modes that check the
    /// plan always make one.
    pub(super) fn samples_depth_in_place(&self, writes_depth: bool) -> bool {
        !writes_depth && self.mode == CopyMode::Planned && can_sample_in_place(self.view)
    }

    /// What the draws of a wave sample as depth.
    pub(super) fn sampled_depth(&self, depth: DepthUse) -> Option<Image> {
        if depth.is_sampled { Some(self.depth_buffer()) } else { self.depth_copy }
    }

    pub(super) fn is_last_use_of_depth(&self, wave: u32) -> bool {
        self.own_depth.as_ref().is_some_and(|own| own.last_wave <= wave)
    }

    pub(super) fn is_depth_uncleared(&self) -> bool {
        self.own_depth.as_ref().is_some_and(|own| own.uncleared.is_some())
    }

    /// Has the next barrier make the depth buffer ready for a pass, and widens the pass's `area` to
    /// all that it must clear.
    #[inline]
    pub(super) fn use_depth(
        &mut self,
        depth: DepthUse,
        area: &mut Area,
    ) -> Option<DepthAttachment> {
        let image = self.depth_buffer();
        if !depth.is_attached {
            if depth.is_sampled {
                self.out.need(image, ImageState::DEPTH_READ_ONLY);
            }
            return None;
        }
        // Only the render area is cleared, so the first pass takes in all later uses of depth too.
        let to_clear = self.own_depth.as_mut().and_then(|own| own.uncleared.take());
        *area = to_clear.map_or(*area, |to_clear| area.union(&to_clear));
        let is_read_only = !depth.is_written && to_clear.is_none();
        let store = if is_read_only && self.view.has_store_op_none {
            Store::Untouched
        } else if depth.is_last && !depth.is_sampled {
            // Were it sampled, a tiled GPU could discard one tile while the next still reads it.
            Store::Discard
        } else {
            Store::Keep
        };
        let state = match (is_read_only, store) {
            (false, _) => ImageState::DEPTH_ATTACHMENT,
            (true, Store::Untouched) => ImageState::DEPTH_READ_ONLY,
            (true, _) => ImageState::DEPTH_READ_ONLY_AND_STORED,
        };
        self.out.need(image, state);
        let load = if to_clear.is_some() { Load::Clear } else { Load::Keep };
        let is_stored_after_sampling = depth.is_sampled && store != Store::Untouched;
        self.out.stats.barriers += u32::from(is_stored_after_sampling);
        Some(DepthAttachment { image, load, store, is_read_only, is_stored_after_sampling })
    }
}
