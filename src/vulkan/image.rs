//! The library's own images, and views of anyone's.

use std::sync::Arc;

use ash::vk;
use glam::UVec2;

use super::{
    context::{Context, Owned},
    memory::{Memory, Purpose},
};
use crate::{
    error::{Error, Result, check_range},
    geometry::extent,
    resources::depth_aspects,
};

/// One layer of the top mip level of an image.
#[derive(Clone, Copy, Default)]
pub(super) struct Layer {
    pub image: vk::Image,
    pub format: vk::Format,
    pub index: u32,
}

impl Layer {
    /// All its aspects, as barriers and attachments need.
    pub fn range(&self) -> vk::ImageSubresourceRange {
        vk::ImageSubresourceRange {
            aspect_mask: depth_aspects(self.format).unwrap_or(vk::ImageAspectFlags::COLOR),
            base_mip_level: 0,
            level_count: 1,
            base_array_layer: self.index,
            layer_count: 1,
        }
    }

    pub fn for_copy(&self) -> vk::ImageSubresourceLayers {
        vk::ImageSubresourceLayers {
            aspect_mask: vk::ImageAspectFlags::COLOR,
            mip_level: 0,
            base_array_layer: self.index,
            layer_count: 1,
        }
    }

    /// A view of all its aspects but `left_out`.
    ///
    /// # Safety
    ///
    /// The image is alive, bound to memory and as described.
    pub unsafe fn view(
        &self,
        context: &Arc<Context>,
        name: &str,
        left_out: vk::ImageAspectFlags,
    ) -> Result<Owned<vk::ImageView>> {
        let range = self.range();
        let info = vk::ImageViewCreateInfo::default()
            .image(self.image)
            .view_type(vk::ImageViewType::TYPE_2D)
            .format(self.format)
            .subresource_range(range.aspect_mask(range.aspect_mask & !left_out));
        // SAFETY: the caller vouches for the image.
        context.own(unsafe { context.device.create_image_view(&info, None) }, name)
    }
}

pub(super) struct ImageSpec<'a> {
    pub name: &'a str,
    pub purpose: Purpose,
    pub format: vk::Format,
    pub size: UVec2,
    pub samples: vk::SampleCountFlags,
    /// Besides `SAMPLED`, which all of them are.
    pub usage: vk::ImageUsageFlags,
}

pub(super) struct Image {
    pub view: Owned<vk::ImageView>,
    pub layer: Layer,
    pub size: UVec2,
    _image: Owned<vk::Image>,
    _memory: Memory,
}

impl Image {
    /// The caller has checked that the device has the format and the samples.
    pub fn new(context: &Arc<Context>, spec: &ImageSpec<'_>) -> Result<Self> {
        let ImageSpec { name, format, size, .. } = *spec;
        check_range("size", size.max_element(), 1, context.limits.max_image_dimension2_d)?;
        let device = &context.device;
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(extent(size).into())
            .mip_levels(1)
            .array_layers(1)
            .samples(spec.samples)
            .usage(spec.usage | vk::ImageUsageFlags::SAMPLED);
        // SAFETY: the device is valid, and the memory is allocated for this very image.
        unsafe {
            let image = context.own(device.create_image(&info, None), name)?;
            let requirements = device.get_image_memory_requirements(image.handle);
            let memory = Memory::new(context, name, requirements, spec.purpose)?;
            device
                .bind_image_memory(image.handle, memory.block.memory, memory.block.offset)
                .map_err(Error::from_vulkan("vkBindImageMemory"))?;
            let layer = Layer { image: image.handle, format, index: 0 };
            let view = layer.view(context, name, vk::ImageAspectFlags::empty())?;
            Ok(Self { view, layer, size, _image: image, _memory: memory })
        }
    }
}
