//! A plan's Vulkan objects, as plain handles. The renderer keeps them alive through the plan's frame.

use std::sync::Arc;

use ash::vk;

use super::{
    commands::{Barrier, CopySource, DeviceCalls},
    image::ImageLayer,
    scopes::Scopes,
    uploads::UploadCopy,
};
use crate::{handle::Key, resources::Buffers};

/// It owns no object, so it may outlive the device. Its memory is kept from frame to frame.
#[derive(Default)]
pub(crate) struct Resolved {
    pub(super) calls: Option<Arc<DeviceCalls>>,
    pub(super) layout: vk::PipelineLayout,
    pub(super) far_depth: f32,
    /// The buffer of its `FrameData`.
    pub(super) data_buffer: vk::Buffer,
    pub(super) instances_offset: u64,
    pub(super) generated_set: vk::DescriptorSet,
    /// The pool, and how many queries to reset.
    pub(super) timestamps: Option<(vk::QueryPool, u32)>,
    pub(super) uploads: Vec<UploadCopy>,
    /// One for each of `Schedule::transitions`.
    pub(super) barriers: Vec<Barrier>,
    pub(super) transfers: Vec<Transfer>,
    /// One for each of `Schedule::passes`.
    pub(super) passes: Vec<ResolvedPass>,
    /// One for each of `Schedule::draws`.
    pub(super) draws: Vec<ResolvedDraw>,
    /// Draws in a row share one.
    pub(super) meshes: Vec<(Key, Buffers)>,
    pub(super) scopes: Scopes,
}

/// The images of a copy, or twice that of a clear.
pub(super) struct Transfer {
    /// Into `Schedule::ops`.
    pub op: usize,
    pub from: CopySource,
    pub to: ImageLayer,
}

/// Both are null for the host's pass.
#[derive(Default)]
pub(super) struct ResolvedPass {
    pub render_pass: vk::RenderPass,
    pub framebuffer: vk::Framebuffer,
}

pub(super) struct ResolvedDraw {
    /// Into `DrawList::draws`.
    pub draw: u32,
    /// 0 unless its parameters are push constants.
    pub push_size: u32,
    /// Into `Resolved::meshes`, if it draws one.
    pub mesh: u32,
    pub scissor: vk::Rect2D,
    pub pipeline: vk::Pipeline,
    pub set: BoundSet,
    /// Where a generated shape's block is. Its data starts at the next aligned offset.
    pub generated_offset: u32,
}

/// The descriptor set, and where its blocks are in the frame's buffer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct BoundSet {
    pub set: vk::DescriptorSet,
    pub view_offset: u32,
    pub parameters_offset: u32,
    pub draw_offset: u32,
}

impl Resolved {
    /// Forgets all that binding adds. The uploads are chosen apart from that.
    pub(super) fn unbind(&mut self) {
        self.timestamps = None;
        self.barriers.clear();
        self.transfers.clear();
        self.passes.clear();
        self.draws.clear();
        self.meshes.clear();
        self.scopes.clear();
    }

    pub(super) fn transfer(&self, op: usize) -> &Transfer {
        &self.transfers[self.transfers.partition_point(|it| it.op < op)]
    }

    /// What a secondary buffer needs to continue one of `Schedule::passes`.
    pub fn inheritance(&self, pass: usize) -> vk::CommandBufferInheritanceInfo<'static> {
        let ResolvedPass { render_pass, framebuffer } = self.passes[pass];
        vk::CommandBufferInheritanceInfo::default()
            .render_pass(render_pass)
            .framebuffer(framebuffer)
    }

    /// The numbers of the images that it uploads.
    pub fn uploaded_images(&self) -> impl Iterator<Item = u64> {
        self.uploads.iter().map(|upload| upload.number)
    }
}
