//! The commands that fill new textures.

use ash::vk;
use glam::UVec2;

use super::{
    commands::{Barrier, Commands},
    image::ImageLayer,
    recorder::Barriers,
};
use crate::{draw::ImageState, geometry::extent, resources::texels::level_sizes};

/// An image that nothing has used yet.
pub(super) const NEW: ImageState = ImageState::new(
    vk::ImageLayout::UNDEFINED,
    vk::PipelineStageFlags::TOP_OF_PIPE,
    vk::AccessFlags::empty(),
);

#[derive(Clone, Copy)]
pub(super) struct UploadCopy {
    /// Every mip level, one after another.
    pub staging: vk::Buffer,
    pub texel_bytes: u64,
    pub to: ImageLayer,
    /// The image's.
    pub number: u64,
    pub size: UVec2,
    /// `NEW`, unless another plan may have uploaded and sampled it first.
    pub entry: ImageState,
}

/// With the library's barriers, it leaves the textures ready to sample.
///
/// # Safety
///
/// `commands` is outside a render pass, and the buffers and images are alive. With the host's
/// barriers, the images will be in `TRANSFER_DST`.
pub(super) unsafe fn record(commands: &Commands<'_>, uploads: &[UploadCopy], barriers: Barriers) {
    if uploads.is_empty() {
        return;
    }
    let filled = ImageState::TRANSFER_DST;
    let moved = uploads.iter().filter(|_| barriers == Barriers::Library);
    // SAFETY: the caller's promises, and the buffers hold all the images' texels.
    unsafe {
        commands.begin_label(c"ashfx uploads", Commands::COPY_COLOR);
        commands.barrier(moved.clone().map(|it| Barrier {
            layer: it.to,
            from: it.entry,
            to: filled,
        }));
        for upload in uploads {
            let mut offset = 0;
            for (level, size) in (0..upload.to.levels).zip(level_sizes(upload.size)) {
                let region = vk::BufferImageCopy::default()
                    .buffer_offset(offset)
                    .image_subresource(upload.to.for_copy().mip_level(level))
                    .image_extent(extent(size).into());
                commands.device.cmd_copy_buffer_to_image(
                    commands.buffer,
                    upload.staging,
                    upload.to.image,
                    filled.layout(),
                    &[region],
                );
                offset += u64::from(size.element_product()) * upload.texel_bytes;
            }
        }
        let ready = ImageState::TEXTURE;
        commands.barrier(moved.map(|it| Barrier { layer: it.to, from: filled, to: ready }));
        commands.end_label();
    }
}
