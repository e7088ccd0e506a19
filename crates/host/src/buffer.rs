//! Buffers that the CPU can read and write.

use std::rc::Rc;

use anyhow::{Context, Result};
use ash::vk;
use gpu_allocator::MemoryLocation;

use crate::{Gpu, ImageUse, image::color_layer, memory::Memory};

/// A mapped buffer. Drop it only when the GPU has finished with it.
pub struct Buffer {
    /// The Vulkan object.
    pub handle: vk::Buffer,
    size: usize,
    memory: Memory,
}

impl Buffer {
    /// A buffer of `size` bytes, whose contents are undefined.
    pub fn new(gpu: &Rc<Gpu>, size: usize, usage: vk::BufferUsageFlags) -> Result<Self> {
        let info = vk::BufferCreateInfo::default().size(size as u64).usage(usage);
        // `CpuToGpu` would take scarce video memory, which a buffer for copies does not need.
        let copied = vk::BufferUsageFlags::TRANSFER_SRC | vk::BufferUsageFlags::TRANSFER_DST;
        let location = if usage.intersects(copied) {
            MemoryLocation::GpuToCpu
        } else {
            MemoryLocation::CpuToGpu
        };
        // SAFETY: the device is alive, and the memory is allocated for this very buffer.
        unsafe {
            let handle = gpu.device.create_buffer(&info, None)?;
            let mut buffer = Self { handle, size, memory: Memory::none(gpu) };
            let requirements = gpu.device.get_buffer_memory_requirements(handle);
            let allocation = buffer.memory.allocate(requirements, location)?;
            gpu.device.bind_buffer_memory(handle, allocation.memory(), allocation.offset())?;
            Ok(buffer)
        }
    }

    /// A buffer with a copy of `bytes`.
    pub fn holding(gpu: &Rc<Gpu>, bytes: &[u8], usage: vk::BufferUsageFlags) -> Result<Self> {
        let mut buffer = Self::new(gpu, bytes.len(), usage)?;
        buffer.bytes()?.copy_from_slice(bytes);
        Ok(buffer)
    }

    /// Its contents, to read or write while the GPU does not.
    pub fn bytes(&mut self) -> Result<&mut [u8]> {
        let mapped = self.memory.allocation.mapped_slice_mut();
        Ok(&mut mapped.context("the buffer is not mapped")?[..self.size])
    }

    /// Records a copy of one layer of a colour image, for `bytes` to give once it has run.
    ///
    /// # Safety
    ///
    /// `commands` is being recorded outside a pass, `image` will be ready to copy from,
    /// and this is a transfer destination that holds `extent` of its pixels.
    pub unsafe fn copy_from_image(
        &self,
        commands: vk::CommandBuffer,
        image: vk::Image,
        layer: u32,
        extent: vk::Extent3D,
    ) {
        let device = &self.memory.gpu.device;
        let layout = ImageUse::TRANSFER_SRC.layout;
        let region = vk::BufferImageCopy::default()
            .image_subresource(color_layer(layer))
            .image_extent(extent);
        let to_host = vk::MemoryBarrier::default()
            .src_access_mask(vk::AccessFlags::TRANSFER_WRITE)
            .dst_access_mask(vk::AccessFlags::HOST_READ);
        // SAFETY: the caller's promises.
        unsafe {
            device.cmd_copy_image_to_buffer(commands, image, layout, self.handle, &[region]);
            device.cmd_pipeline_barrier(
                commands,
                vk::PipelineStageFlags::TRANSFER,
                vk::PipelineStageFlags::HOST,
                vk::DependencyFlags::empty(),
                &[to_host],
                &[],
                &[],
            );
        }
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        // SAFETY: its owner has waited for the GPU.
        unsafe { self.memory.gpu.device.destroy_buffer(self.handle, None) }
    }
}
