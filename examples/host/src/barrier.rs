//! The host's own barriers, between the states that it declares to `ashfx`.

use ash::vk;
use ashfx::ImageState;
use ashfx_host::{Image, ImageUse};

/// Records a barrier on all layers of `aspects`.
///
/// # Safety
///
/// `commands` is being recorded, outside a pass, and the image will be in the state `from`.
pub unsafe fn transition(
    commands: vk::CommandBuffer,
    image: &Image,
    aspects: vk::ImageAspectFlags,
    from: ImageState,
    to: ImageState,
) {
    // SAFETY: the caller's promises.
    unsafe { image.barrier(commands, aspects, image_use(from), image_use(to)) }
}

pub fn image_use(state: ImageState) -> ImageUse {
    ImageUse { layout: state.layout(), stage: state.stage(), access: state.access() }
}
