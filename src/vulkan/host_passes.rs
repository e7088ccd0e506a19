//! The host's passes that pipelines have been built for.

use std::num::NonZeroU64;

use ash::vk;

use super::passes::Attachments;
use crate::{draw::ResolvedView, handle::Key, resources::PassLayout};

/// Stands for a `PassLayout` in the keys of pipelines, which are compared in every draw. No two
/// layouts ever get the same.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct HostNumber(NonZeroU64);

/// The pass that a pipeline is built for.
#[derive(Clone, Copy)]
pub(super) struct PipelinePass {
    /// Null for dynamic rendering. That of a host's subpass is looked up just before building.
    pub render_pass: vk::RenderPass,
    /// `None` for a pass of the library's.
    pub host: Option<PassLayout>,
}

#[derive(Default)]
pub(super) struct HostPasses {
    known: Vec<(HostNumber, PassLayout)>,
    numbers_given: u64,
}

impl HostPasses {
    /// Those of the pass that `view` is inside, if it is.
    pub fn attachments(&mut self, view: &ResolvedView) -> Option<Attachments> {
        let layout = view.inside.as_ref()?.layout;
        let known = self.known.iter().find(|(_, known)| *known == layout).map(|it| it.0);
        let number = known.unwrap_or_else(|| {
            let number = HostNumber(NonZeroU64::MIN.saturating_add(self.numbers_given));
            self.numbers_given += 1;
            self.known.push((number, layout));
            number
        });
        Some(Attachments {
            color: view.target.format,
            samples: view.target.samples,
            depth: layout.depth_format,
            host: Some(number),
        })
    }

    /// `None` once its render pass has been removed.
    pub fn layout(&self, number: HostNumber) -> Option<PassLayout> {
        self.known.iter().find(|(known, _)| *known == number).map(|(_, layout)| *layout)
    }

    pub fn remove(&mut self, render_pass: Key) {
        self.known.retain(|(_, it)| it.subpass.is_none_or(|it| it.render_pass != render_pass));
    }

    /// Whether a pipeline with `attachments` can never be used again.
    pub fn is_gone(&self, attachments: Attachments) -> bool {
        attachments.host.is_some_and(|number| self.layout(number).is_none())
    }
}

impl PipelinePass {
    pub fn subpass(&self) -> u32 {
        self.host.and_then(|layout| layout.subpass).map_or(0, |subpass| subpass.index)
    }

    /// Where the fragment stage must write its colour.
    pub fn output_location(&self) -> u32 {
        self.host.map_or(0, |layout| layout.color_index)
    }

    /// One for each colour attachment, of which the target's is `ours`.
    pub fn blend_states(
        &self,
        ours: vk::PipelineColorBlendAttachmentState,
        has_independent_blend: bool,
    ) -> Vec<vk::PipelineColorBlendAttachmentState> {
        let Some(layout) = self.host else { return vec![ours] };
        // Without `independentBlend` all must be equal. The others are then all unused.
        let others = if has_independent_blend { Default::default() } else { ours };
        let state = |index| if index == layout.color_index { ours } else { others };
        (0..layout.color_count).map(state).collect()
    }

    /// `None` unless it is begun by dynamic rendering.
    pub fn rendering(&self) -> Option<vk::PipelineRenderingCreateInfo<'_>> {
        let layout = self.host.as_ref().filter(|layout| layout.subpass.is_none())?;
        let info = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(layout.color_formats())
            .depth_attachment_format(layout.depth_format.unwrap_or_default())
            .stencil_attachment_format(layout.stencil_format.unwrap_or_default());
        Some(info)
    }
}
