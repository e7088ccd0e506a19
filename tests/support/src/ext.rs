//! The host's device and images in the terms of `ashfx`, which `ashfx_host` cannot name.

use ashfx::{ImageState, RendererDesc, TargetDesc, ash::vk};
use ashfx_host::{Gpu, Image, ImageUse};

pub trait GpuExt {
    fn renderer_desc(&self, frames_in_flight: u32) -> RendererDesc<'_>;
}

impl GpuExt for Gpu {
    fn renderer_desc(&self, frames_in_flight: u32) -> RendererDesc<'_> {
        RendererDesc::new(&self.instance.raw, self.physical.handle, &self.device, frames_in_flight)
            .debug_utils(self.instance.has_debug_utils)
            .store_op_none(self.has_store_op_none)
    }
}

pub trait ImageExt {
    fn target_desc(&self) -> TargetDesc;

    /// Records a barrier on all layers of `aspects`.
    ///
    /// # Safety
    ///
    /// `commands` is being recorded, outside a pass, and the image will be in the state `from`.
    unsafe fn transition(
        &self,
        commands: vk::CommandBuffer,
        aspects: vk::ImageAspectFlags,
        from: ImageState,
        to: ImageState,
    );
}

impl ImageExt for Image {
    fn target_desc(&self) -> TargetDesc {
        TargetDesc::new(self.handle, self.info.format, self.extent(), self.info.usage)
            .samples(self.info.samples)
    }

    unsafe fn transition(
        &self,
        commands: vk::CommandBuffer,
        aspects: vk::ImageAspectFlags,
        from: ImageState,
        to: ImageState,
    ) {
        // SAFETY: the caller's promises.
        unsafe { self.barrier(commands, aspects, image_use(from), image_use(to)) }
    }
}

fn image_use(state: ImageState) -> ImageUse {
    ImageUse { layout: state.layout(), stage: state.stage(), access: state.access() }
}
