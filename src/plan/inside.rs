//! Lays out a recording whose draws go inside a pass of the host's.
//!
//! It is one wave. All that the draws sample is made first, by passes of the library's, and every
//! barrier on the host's attachments comes before its pass.

use glam::IVec2;

use super::{
    DepthAttachment, Load, Op, Pass, PassRole, Scope, Store,
    builder::{Builder, TARGET_BLOCK, WaveSummary, footprints},
    depth::{self, DepthUse},
    waves::WaveEntry,
};
use crate::{
    draw::{ImageState, Inside, Raster, ResolvedView},
    geometry::Area,
    resources::Resources,
};

/// Whether draws that read depth need a copy of it. They cannot sample an attachment that is writable.
pub(crate) fn copies_depth(view: &ResolvedView, inside: &Inside) -> bool {
    let is_writable = inside.layout.depth_format.is_some() && !inside.is_depth_read_only;
    inside.scene_depth.is_none() && (is_writable || !depth::can_sample_in_place(view))
}

/// Whether a plan can ever have such a draw. `Refusals` turns the others away, and Vulkan refuses
/// even to build some of their pipelines.
pub(crate) fn may_draw(view: &ResolvedView, inside: &Inside, raster: Raster) -> bool {
    let fits_depth = match inside.layout.depth_format {
        Some(_) => !(raster.writes_depth && inside.is_depth_read_only),
        None => !raster.tests_depth || (!raster.writes_depth && view.target.depth.is_none()),
    };
    let has_source = view.source.is_some() && !inside.has_scene_color;
    fits_depth && (has_source || !raster.carries_alpha)
}

/// Whether draws can sample the scene colour that the host lent, which holds the picture as it is.
pub(crate) fn samples_scene_color(view: &ResolvedView, resources: &Resources) -> bool {
    let lent = view.source.filter(|_| view.inside.as_ref().is_some_and(|it| it.has_scene_color));
    lent.is_some_and(|lent| resources.targets[lent.key].is_encoded_like(&view.target))
        && view.source_white_level == view.white_level
        && view.origin == IVec2::ZERO
}

impl Builder<'_> {
    /// The host's pass takes the target in the state `target_exit`.
    pub(super) fn inside(
        &mut self,
        entries: &[WaveEntry],
        inside: &Inside,
        target_exit: ImageState,
    ) {
        let summary = WaveSummary::of(footprints(self.list, entries));
        self.out.ops.push(Op::Begin(Scope::Wave(0)));
        self.out.stats.waves = 1;
        let is_sampled = summary.reads_depth && self.ready_depth_to_read(entries, inside);
        let screen = self.copy_for_wave(entries, &summary, self.depth_copies.before(0));
        for entry in entries {
            if self.list.footprints[entry.footprint()].has_scratch {
                self.out.scratch_passes(self.list, self.view, self.mode, &[*entry], screen);
                self.out.keep_scratch_for(self.list, entry);
            }
        }
        if summary.blends_apart {
            let apart =
                WaveSummary::of(footprints(self.list, entries).filter(|it| it.blends_apart));
            let depth = DepthUse {
                is_attached: apart.has_depth_attached && inside.layout.depth_format.is_some(),
                is_written: apart.writes_depth,
                is_sampled: apart.reads_depth && is_sampled,
                is_last: false,
            };
            self.blend_passes(entries, screen, depth);
        }

        let depth = DepthUse { is_sampled, ..DepthUse::default() };
        // What hides the draws may be drawn in the host's pass itself, or in an earlier subpass.
        let is_later_subpass = inside.layout.subpass.is_some_and(|subpass| subpass.index > 0);
        let is_marked_after = summary.has_depth_attached
            && inside.layout.depth_format.is_some()
            && (!inside.is_depth_read_only || is_later_subpass);
        if !is_marked_after {
            self.mark_wave(entries.len(), screen, depth);
            self.finish_mask();
        }

        let first_draw = self.out.draws.len();
        let mut area = summary.writes;
        let is_elsewhere = self.picture != self.target && !inside.has_scene_color;
        if is_elsewhere && !self.is_covered(entries) && !self.view.viewport().is_empty() {
            area = Area::of_size(self.view.size);
            self.add_picture_copy();
        }
        self.add_wave_draws(entries, screen, depth);
        let pass = Pass {
            role: PassRole::Host,
            color: self.target,
            load: Load::Keep,
            depth: self.hand_over_depth(inside, is_sampled),
            viewport: self.view.viewport(),
            area,
            view_block: TARGET_BLOCK,
            draws: first_draw..self.out.draws.len(),
        };
        self.out.need_sampled_images(&pass, self.list);
        self.out.need(self.target, target_exit);
        self.out.flush();
        self.out.ops.extend([Op::Pass(self.out.passes.len()), Op::End]);
        self.out.passes.push(pass);
        if is_marked_after {
            self.mark_wave(entries.len(), screen, depth);
        }
    }

    /// Returns whether draws sample the depth buffer itself.
    fn ready_depth_to_read(&mut self, entries: &[WaveEntry], inside: &Inside) -> bool {
        let Some(lent) = self.out.scene_depth else {
            self.add_own_depth(entries);
            self.clear_own_depth();
            return !copies_depth(self.view, inside);
        };
        self.depth_copy = Some(lent.image);
        self.out.need(lent.image, lent.state);
        false
    }

    /// Has the next barrier make the depth buffer ready for the host's pass.
    fn hand_over_depth(&mut self, inside: &Inside, is_sampled: bool) -> Option<DepthAttachment> {
        let image = self.depth_buffer();
        let Some(states) = self.view.depth_states.filter(|_| inside.layout.depth_format.is_some())
        else {
            if is_sampled {
                self.out.need(image, ImageState::DEPTH_READ_ONLY);
            }
            return None;
        };
        self.out.need(image, if is_sampled { states.exit.and_sampled() } else { states.exit });
        Some(DepthAttachment {
            image,
            load: Load::Keep,
            store: Store::Keep,
            is_read_only: inside.is_depth_read_only,
            is_stored_after_sampling: false,
        })
    }
}
