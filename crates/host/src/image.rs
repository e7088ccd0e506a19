//! Images, their views, and reading them back.

use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use ash::vk::{self, ImageUsageFlags as Usage};
use glam::UVec2;
use gpu_allocator::MemoryLocation;

use crate::{Buffer, Gpu, ImageUse, Owned, memory::Memory, pixels::bytes_per_pixel};

/// An image with its memory. Drop it only when the GPU has finished with it.
pub struct Image {
    /// The Vulkan object.
    pub handle: vk::Image,
    /// What it was created from.
    pub info: vk::ImageCreateInfo<'static>,
    memory: Memory,
}

impl Image {
    /// What `new` takes, for an image with one layer and one sample that can be a target.
    pub fn info(format: vk::Format, size: UVec2) -> vk::ImageCreateInfo<'static> {
        vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(vk::Extent3D { width: size.x, height: size.y, depth: 1 })
            .mip_levels(1)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC)
    }

    /// Fails if the device does not support what `info` asks for.
    pub fn new(gpu: &Rc<Gpu>, info: vk::ImageCreateInfo<'static>) -> Result<Self> {
        let vk::ImageCreateInfo {
            format, image_type, tiling, usage, flags, samples, extent, ..
        } = info;
        // SAFETY: the handles are alive, support is checked first, and the memory is this image's.
        unsafe {
            let support = gpu.instance.raw.get_physical_device_image_format_properties(
                gpu.physical.handle,
                format,
                image_type,
                tiling,
                usage,
                flags,
            );
            let support =
                support.ok().with_context(|| format!("the device cannot draw on {format:?}"))?;
            let largest = support.max_extent.width.min(support.max_extent.height);
            ensure!(
                extent.width.max(extent.height) <= largest,
                "`size` is past the device's limit of {largest}"
            );
            ensure!(
                support.sample_counts.contains(samples),
                "the device has no {format:?} with {} samples",
                samples.as_raw()
            );

            let mut image = Self {
                handle: gpu.device.create_image(&info, None)?,
                info,
                memory: Memory::none(gpu),
            };
            let requirements = gpu.device.get_image_memory_requirements(image.handle);
            let allocation = image.memory.allocate(requirements, MemoryLocation::GpuOnly)?;
            gpu.device.bind_image_memory(image.handle, allocation.memory(), allocation.offset())?;
            Ok(image)
        }
    }

    /// In pixels.
    pub fn size(&self) -> UVec2 {
        UVec2::new(self.info.extent.width, self.info.extent.height)
    }

    /// Its size, as Vulkan takes it.
    pub fn extent(&self) -> vk::Extent2D {
        vk::Extent2D { width: self.info.extent.width, height: self.info.extent.height }
    }

    /// A view of the first layer. Drop it before the image.
    pub fn view(&self, aspects: vk::ImageAspectFlags) -> Result<Owned<vk::ImageView>> {
        // SAFETY: the image is 2D and has memory.
        unsafe { create_view(&self.memory.gpu, self.handle, self.info.format, aspects) }
    }

    /// Records a barrier on all layers of `aspects`.
    ///
    /// # Safety
    ///
    /// `commands` is being recorded, outside a pass, and the image was last used as `from`.
    pub unsafe fn barrier(
        &self,
        commands: vk::CommandBuffer,
        aspects: vk::ImageAspectFlags,
        from: ImageUse,
        to: ImageUse,
    ) {
        let range = first_layer(aspects)
            .level_count(self.info.mip_levels)
            .layer_count(self.info.array_layers);
        // SAFETY: the caller's promises.
        unsafe { self.memory.gpu.barrier(commands, self.handle, range, from, to) }
    }

    /// The pixels of one layer, with its samples resolved.
    ///
    /// # Safety
    ///
    /// It is a colour image that is ready to copy from.
    pub unsafe fn read(&self, layer: u32) -> Result<Vec<u8>> {
        if self.info.samples != vk::SampleCountFlags::TYPE_1 {
            // SAFETY: the caller's promise, and `resolve` leaves its result ready too.
            return unsafe { self.resolve(layer)?.read(0) };
        }
        let gpu = &self.memory.gpu;
        let size = self.size().element_product() as usize * bytes_per_pixel(self.info.format);
        let mut buffer = Buffer::new(gpu, size, vk::BufferUsageFlags::TRANSFER_DST)?;
        gpu.run(|commands| {
            // SAFETY: the caller's promise, and the buffer holds the whole layer.
            unsafe { buffer.copy_from_image(commands, self.handle, layer, self.info.extent) };
            Ok(())
        })?;
        Ok(buffer.bytes()?.to_vec())
    }

    /// # Safety
    ///
    /// It is a multisampled colour image that is ready to copy from.
    unsafe fn resolve(&self, layer: u32) -> Result<Self> {
        const COLOR: vk::ImageAspectFlags = vk::ImageAspectFlags::COLOR;
        let gpu = &self.memory.gpu;
        let info = Self::info(self.info.format, self.size());
        let resolved = Self::new(gpu, info.usage(info.usage | Usage::TRANSFER_DST))?;
        let region = vk::ImageResolve::default()
            .src_subresource(color_layer(layer))
            .dst_subresource(color_layer(0))
            .extent(self.info.extent);
        // SAFETY: the caller's promise, and the new image is taken through the right layouts.
        gpu.run(|commands| unsafe {
            resolved.barrier(commands, COLOR, ImageUse::UNUSED, ImageUse::TRANSFER_DST);
            gpu.device.cmd_resolve_image(
                commands,
                self.handle,
                ImageUse::TRANSFER_SRC.layout,
                resolved.handle,
                ImageUse::TRANSFER_DST.layout,
                &[region],
            );
            resolved.barrier(commands, COLOR, ImageUse::TRANSFER_DST, ImageUse::TRANSFER_SRC);
            Ok(())
        })?;
        Ok(resolved)
    }
}

impl Drop for Image {
    fn drop(&mut self) {
        // SAFETY: its owner has waited for the GPU.
        unsafe { self.memory.gpu.device.destroy_image(self.handle, None) }
    }
}

/// A view of the first layer of any image, such as a swapchain's.
///
/// # Safety
///
/// `image` is a 2D image of `format` with memory, and outlives every use of the view.
pub unsafe fn create_view(
    gpu: &Rc<Gpu>,
    image: vk::Image,
    format: vk::Format,
    aspects: vk::ImageAspectFlags,
) -> Result<Owned<vk::ImageView>> {
    let info = vk::ImageViewCreateInfo::default()
        .image(image)
        .view_type(vk::ImageViewType::TYPE_2D)
        .format(format)
        .subresource_range(first_layer(aspects));
    // SAFETY: the caller's promise.
    unsafe {
        let view = gpu.device.create_image_view(&info, None)?;
        Ok(gpu.own(view, ash::Device::destroy_image_view))
    }
}

/// The top mip level of the first layer.
pub fn first_layer(aspects: vk::ImageAspectFlags) -> vk::ImageSubresourceRange {
    vk::ImageSubresourceRange::default().aspect_mask(aspects).level_count(1).layer_count(1)
}

pub(crate) fn color_layer(layer: u32) -> vk::ImageSubresourceLayers {
    vk::ImageSubresourceLayers::default()
        .aspect_mask(vk::ImageAspectFlags::COLOR)
        .base_array_layer(layer)
        .layer_count(1)
}
