//! Barriers between two uses of an image.

use ash::vk;

use crate::Gpu;

/// One side of a barrier.
#[derive(Clone, Copy, Debug)]
pub struct ImageUse {
    /// The layout that the image has.
    pub layout: vk::ImageLayout,
    /// The stages that use it.
    pub stage: vk::PipelineStageFlags,
    /// How they use it.
    pub access: vk::AccessFlags,
}

impl ImageUse {
    pub(crate) const UNUSED: Self = Self {
        layout: vk::ImageLayout::UNDEFINED,
        stage: vk::PipelineStageFlags::ALL_COMMANDS,
        access: vk::AccessFlags::MEMORY_WRITE,
    };
    pub(crate) const TRANSFER_SRC: Self = Self {
        layout: vk::ImageLayout::TRANSFER_SRC_OPTIMAL,
        stage: vk::PipelineStageFlags::TRANSFER,
        access: vk::AccessFlags::TRANSFER_READ,
    };
    pub(crate) const TRANSFER_DST: Self = Self {
        layout: vk::ImageLayout::TRANSFER_DST_OPTIMAL,
        stage: vk::PipelineStageFlags::TRANSFER,
        access: vk::AccessFlags::TRANSFER_WRITE,
    };
}

impl Gpu {
    /// Records a barrier.
    ///
    /// # Safety
    ///
    /// `commands` is being recorded, outside a pass, and `range` was last used as `from`.
    pub unsafe fn barrier(
        &self,
        commands: vk::CommandBuffer,
        image: vk::Image,
        range: vk::ImageSubresourceRange,
        from: ImageUse,
        to: ImageUse,
    ) {
        let barrier = vk::ImageMemoryBarrier::default()
            .image(image)
            .subresource_range(range)
            .src_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
            .dst_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
            .old_layout(from.layout)
            .src_access_mask(from.access)
            .new_layout(to.layout)
            .dst_access_mask(to.access);
        // SAFETY: the caller's promises.
        unsafe {
            self.device.cmd_pipeline_barrier(
                commands,
                from.stage,
                to.stage,
                vk::DependencyFlags::empty(),
                &[],
                &[],
                &[barrier],
            )
        }
    }
}
