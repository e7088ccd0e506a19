//! Buffers that the CPU writes.

use std::sync::Arc;

use ash::vk;

use super::{
    context::{Context, Owned},
    memory::Memory,
};
use crate::{
    error::{Error, Result},
    resources::Purpose,
};

/// Its memory is coherent, so the host's submit makes writes visible with no flush.
pub(super) struct Buffer {
    buffer: Owned<vk::Buffer>,
    memory: Memory,
    pub size: usize,
}

impl Buffer {
    /// `size` is not 0.
    pub fn new(
        context: &Arc<Context>,
        name: &str,
        size: usize,
        usage: vk::BufferUsageFlags,
    ) -> Result<Self> {
        let device = &context.device;
        let info = vk::BufferCreateInfo::default().size(size as u64).usage(usage);
        // SAFETY: the device is valid, and the memory is allocated for this very buffer.
        unsafe {
            let buffer = context.own(device.create_buffer(&info, None), name)?;
            let requirements = device.get_buffer_memory_requirements(buffer.handle);
            let memory = Memory::new(context, name, requirements, Purpose::Buffer)?;
            device
                .bind_buffer_memory(buffer.handle, memory.block.memory, memory.block.offset)
                .map_err(Error::from_vulkan("vkBindBufferMemory"))?;
            Ok(Self { buffer, memory, size })
        }
    }

    pub fn handle(&self) -> vk::Buffer {
        self.buffer.handle
    }

    pub fn write(&mut self, offset: usize, bytes: &[u8]) {
        assert!(offset + bytes.len() <= self.size, "buffers are sized for what is written");
        // SAFETY: the block is mapped and at least `size` bytes long, and only `self` writes it.
        unsafe {
            let to = self.memory.block.mapped.cast::<u8>().add(offset);
            to.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
        }
    }
}
