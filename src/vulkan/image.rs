//! An image, the library's or the host's, with its views and framebuffers.

use std::sync::{Arc, atomic::Ordering};

use ash::vk;
use glam::UVec2;

use super::{
    commands::CopySource,
    context::{Context, Owned},
    garbage::{Garbage, Tracked},
    memory::Memory,
    passes::{Attachments, Passes},
};
use crate::{
    error::{Error, Result, check_range},
    geometry::extent,
    plan::ImageFacts,
    resources::{ImageSpec, depth_aspects},
};

/// One layer of an image. Only textures have more than the top mip level.
#[derive(Clone, Copy)]
pub(super) struct ImageLayer {
    pub image: vk::Image,
    pub format: vk::Format,
    pub index: u32,
    pub levels: u32,
}

impl ImageLayer {
    /// All its aspects, as barriers and attachments need.
    pub fn range(&self) -> vk::ImageSubresourceRange {
        vk::ImageSubresourceRange {
            aspect_mask: depth_aspects(self.format).unwrap_or(vk::ImageAspectFlags::COLOR),
            base_mip_level: 0,
            level_count: self.levels,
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
    unsafe fn view(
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

pub(super) struct DeviceImage {
    pub layer: ImageLayer,
    pub size: UVec2,
    pub samples: vk::SampleCountFlags,
    name: String,
    number: u64,
    framebuffers: Vec<Framebuffer>,
    view: Owned<vk::ImageView>,
    /// For sampling a depth buffer that has stencil too.
    view_without_stencil: Option<Owned<vk::ImageView>>,
    /// `None` for the host's.
    _storage: Option<Storage>,
}

struct Storage {
    _image: Owned<vk::Image>,
    _memory: Memory,
}

struct Framebuffer {
    /// The number of the depth buffer in it.
    depth: Option<u64>,
    object: Owned<vk::Framebuffer>,
}

/// A live depth buffer, to attach beside a colour image.
#[derive(Clone, Copy)]
pub(super) struct DepthView {
    number: u64,
    format: vk::Format,
    size: UVec2,
    view: vk::ImageView,
}

impl DeviceImage {
    /// The caller has checked that the device has the format and the samples.
    pub fn new(context: &Arc<Context>, spec: &ImageSpec<'_>) -> Result<Self> {
        Self::with_levels(context, spec, 1)
    }

    /// The same, with mip levels.
    pub fn with_levels(context: &Arc<Context>, spec: &ImageSpec<'_>, levels: u32) -> Result<Self> {
        let ImageSpec { name, format, size, .. } = *spec;
        check_range("size", size.max_element(), 1, context.limits.max_image_dimension2_d)?;
        let device = &context.device;
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(extent(size).into())
            .mip_levels(levels)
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
            let layer = ImageLayer { image: image.handle, format, index: 0, levels };
            Ok(Self {
                layer,
                size,
                samples: spec.samples,
                name: name.into(),
                number: context.images_made.fetch_add(1, Ordering::Relaxed),
                framebuffers: Vec::new(),
                view: layer.view(context, name, vk::ImageAspectFlags::empty())?,
                view_without_stencil: None,
                _storage: Some(Storage { _image: image, _memory: memory }),
            })
        }
    }

    /// One of the host's images.
    ///
    /// # Safety
    ///
    /// The image is alive, bound to memory and as described.
    pub unsafe fn of_host(
        context: &Arc<Context>,
        name: &str,
        layer: ImageLayer,
        usage: vk::ImageUsageFlags,
        size: UVec2,
        samples: vk::SampleCountFlags,
    ) -> Result<Self> {
        // SAFETY: the caller vouches for the image.
        let view_without = |aspects| unsafe { layer.view(context, name, aspects) };
        let stencil = vk::ImageAspectFlags::STENCIL;
        let needs_second_view = layer.range().aspect_mask.contains(stencil)
            && usage.contains(vk::ImageUsageFlags::SAMPLED);
        Ok(Self {
            layer,
            size,
            samples,
            name: name.into(),
            number: context.images_made.fetch_add(1, Ordering::Relaxed),
            framebuffers: Vec::new(),
            view: view_without(vk::ImageAspectFlags::empty())?,
            view_without_stencil: needs_second_view.then(|| view_without(stencil)).transpose()?,
            _storage: None,
        })
    }

    #[inline]
    pub fn sampled_view(&self) -> vk::ImageView {
        self.view_without_stencil.as_ref().unwrap_or(&self.view).handle
    }

    /// An image does not keep its usage, so that is left empty.
    pub fn facts(&self) -> ImageFacts {
        let Self { layer, size, samples, number, .. } = *self;
        let ImageLayer { image: handle, format, index: layer, levels } = layer;
        let usage = vk::ImageUsageFlags::empty();
        ImageFacts { handle, format, size, samples, usage, layer, levels, number }
    }

    pub fn as_copy_source(&self) -> CopySource {
        CopySource { layer: self.layer, size: self.size, samples: self.samples }
    }

    pub fn is_depth_buffer(&self) -> bool {
        depth_aspects(self.layer.format).is_some()
    }

    pub fn as_depth(&self) -> DepthView {
        DepthView {
            number: self.number,
            format: self.layer.format,
            size: self.size,
            view: self.view.handle,
        }
    }

    /// Those of a pass that draws on this image.
    pub fn attachments(&self, depth: Option<DepthView>) -> Attachments {
        let depth = depth.map(|depth| depth.format);
        Attachments { color: self.layer.format, samples: self.samples, depth, host: None }
    }

    /// The framebuffer of such a pass, which is made on first use.
    pub fn framebuffer(
        &mut self,
        passes: &mut Passes,
        depth: Option<DepthView>,
    ) -> Result<vk::Framebuffer> {
        let number = depth.map(|depth| depth.number);
        if let Some(made) = self.framebuffers.iter().find(|made| made.depth == number) {
            return Ok(made.object.handle);
        }
        let name = format!("{}{}", self.name, depth.map_or("", |_| " with depth"));
        let views: Vec<_> = [self.view.handle].into_iter().chain(depth.map(|it| it.view)).collect();
        // Either may be a transient that is larger than was asked.
        let size = depth.map_or(self.size, |depth| self.size.min(depth.size));
        // SAFETY: the views are live and large enough, and the attachments are theirs.
        let object = unsafe { passes.framebuffer(&name, self.attachments(depth), &views, size) }?;
        Ok(self.framebuffers.push_mut(Framebuffer { depth: number, object }).object.handle)
    }
}

impl Tracked<DeviceImage> {
    /// Lets go of the framebuffer that has `depth` in it.
    pub fn retire_framebuffer(&mut self, garbage: &mut Garbage, depth: DepthView) {
        let index = self.framebuffers.iter().position(|made| made.depth == Some(depth.number));
        let framebuffer = index.map(|index| self.framebuffers.swap_remove(index).object);
        garbage.retire(framebuffer.map(|framebuffer| self.part(framebuffer)));
    }
}
