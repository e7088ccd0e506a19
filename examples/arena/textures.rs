//! The images that the engine's own shaders sample.

use std::rc::Rc;

use anyhow::Result;
use ash::{
    Device,
    vk::{self, ImageAspectFlags as Aspect, ImageUsageFlags as Usage},
};
use ashfx::{Cloak, ImageState, glam::UVec2};
use host::{Buffer, Gpu, Image, Owned};

const KIND: vk::DescriptorType = vk::DescriptorType::COMBINED_IMAGE_SAMPLER;
/// An image whose contents are not needed. The frame before may still be sampling it.
pub const STALE: ImageState = ImageState::new(
    vk::ImageLayout::UNDEFINED,
    ImageState::SHADER_READ.stage(),
    vk::AccessFlags::empty(),
);

/// The layout of a set with one texture.
pub fn set_layout(gpu: &Rc<Gpu>) -> Result<Owned<vk::DescriptorSetLayout>> {
    let binding = [vk::DescriptorSetLayoutBinding::default()
        .descriptor_type(KIND)
        .descriptor_count(1)
        .stage_flags(vk::ShaderStageFlags::FRAGMENT)];
    let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&binding);
    // SAFETY: an example is dropped with the GPU idle.
    Ok(unsafe {
        gpu.own(
            gpu.device.create_descriptor_set_layout(&info, None)?,
            Device::destroy_descriptor_set_layout,
        )
    })
}

/// An image in a descriptor set, repeated, and bilinear unless it is depth. Drop it only when the GPU has finished.
pub struct Texture {
    pub set: vk::DescriptorSet,
    _pool: Owned<vk::DescriptorPool>,
    _sampler: Owned<vk::Sampler>,
    pub view: Owned<vk::ImageView>,
    pub image: Image,
}

impl Texture {
    /// A new colour image in `SHADER_READ`, so that it can be bound before it is drawn on.
    pub fn at_rest(
        gpu: &Rc<Gpu>,
        layout: vk::DescriptorSetLayout,
        info: vk::ImageCreateInfo<'static>,
    ) -> Result<Self> {
        let image = Image::new(gpu, info)?;
        // SAFETY: `run` is recording, and any image can leave `UNDEFINED`.
        gpu.run(|commands| unsafe {
            host::transition(commands, &image, Aspect::COLOR, STALE, ImageState::SHADER_READ);
            Ok(())
        })?;
        Self::new(gpu, layout, image)
    }

    pub fn new(gpu: &Rc<Gpu>, layout: vk::DescriptorSetLayout, image: Image) -> Result<Self> {
        let (device, layouts) = (&gpu.device, [layout]);
        let (aspect, filter) = match image.info.usage.contains(Usage::DEPTH_STENCIL_ATTACHMENT) {
            true => (Aspect::DEPTH, vk::Filter::NEAREST),
            false => (Aspect::COLOR, vk::Filter::LINEAR),
        };
        let view = image.view(aspect)?;
        let sampler = vk::SamplerCreateInfo::default().mag_filter(filter).min_filter(filter);
        let sizes = [vk::DescriptorPoolSize { ty: KIND, descriptor_count: 1 }];
        let pool = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
        // SAFETY: the pool holds one set of this layout, and the result keeps all that the set names.
        unsafe {
            let sampler = gpu.own(device.create_sampler(&sampler, None)?, Device::destroy_sampler);
            let pool = gpu
                .own(device.create_descriptor_pool(&pool, None)?, Device::destroy_descriptor_pool);
            let info = vk::DescriptorSetAllocateInfo::default()
                .descriptor_pool(*pool)
                .set_layouts(&layouts);
            let set = device.allocate_descriptor_sets(&info)?[0];
            let images = [vk::DescriptorImageInfo {
                sampler: *sampler,
                image_view: *view,
                image_layout: ImageState::SHADER_READ.layout(),
            }];
            let write = vk::WriteDescriptorSet::default()
                .dst_set(set)
                .descriptor_type(KIND)
                .image_info(&images);
            device.update_descriptor_sets(&[write], &[]);
            Ok(Self { set, _pool: pool, _sampler: sampler, view, image })
        }
    }
}

/// The cloak's default noise, in the state `SHADER_READ`.
pub fn upload_noise(gpu: &Rc<Gpu>) -> Result<Image> {
    let info = Image::info(vk::Format::R8G8B8A8_UNORM, UVec2::splat(Cloak::NOISE_SIZE));
    let image = Image::new(gpu, info.usage(Usage::SAMPLED | Usage::TRANSFER_DST))?;
    let texels = Buffer::holding(gpu, &Cloak::default_noise(), vk::BufferUsageFlags::TRANSFER_SRC)?;
    let layer = vk::ImageSubresourceLayers::default().aspect_mask(Aspect::COLOR).layer_count(1);
    let region = vk::BufferImageCopy::default().image_subresource(layer).image_extent(info.extent);
    let filled = ImageState::TRANSFER_DST;
    // SAFETY: `run` is recording and waits, and the buffer holds the whole image.
    gpu.run(|commands| unsafe {
        host::transition(commands, &image, Aspect::COLOR, ImageState::UNDEFINED, filled);
        gpu.device.cmd_copy_buffer_to_image(
            commands,
            texels.handle,
            image.handle,
            filled.layout(),
            &[region],
        );
        host::transition(commands, &image, Aspect::COLOR, filled, ImageState::SHADER_READ);
        Ok(())
    })?;
    Ok(image)
}
