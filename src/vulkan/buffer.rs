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
            let memory = match usage {
                vk::BufferUsageFlags::TRANSFER_SRC => staging_memory(context, name, requirements),
                _ => Memory::new(context, name, requirements, Purpose::Buffer),
            }?;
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

/// Allocators prefer video memory that the CPU can see, which is scarce and gains nothing for bytes
/// that are copied once. So plain host memory is asked for first.
fn staging_memory(
    context: &Arc<Context>,
    name: &str,
    requirements: vk::MemoryRequirements,
) -> Result<Memory> {
    // SAFETY: the context's handles are valid.
    let memory =
        unsafe { context.instance.get_physical_device_memory_properties(context.physical_device) };
    let allocate =
        |types| Memory::new(context, name, requirements.memory_type_bits(types), Purpose::Buffer);
    let allowed = requirements.memory_type_bits;
    match allowed & plain_host_types(memory.memory_types_as_slice()) {
        0 => allocate(allowed),
        plain => allocate(plain).or_else(|_| allocate(allowed)),
    }
}

/// The `memory_type_bits` of the types that the CPU can write and that are not video memory.
fn plain_host_types(types: &[vk::MemoryType]) -> u32 {
    use vk::MemoryPropertyFlags as Flags;
    let is_plain = |flags: Flags| {
        flags.contains(Flags::HOST_VISIBLE | Flags::HOST_COHERENT)
            && !flags.intersects(Flags::DEVICE_LOCAL | Flags::DEVICE_COHERENT_AMD)
    };
    (0..).zip(types).map(|(bit, it)| u32::from(is_plain(it.property_flags)) << bit).sum()
}

#[cfg(test)]
mod tests {
    use ash::vk::{self, MemoryPropertyFlags as Flags};

    #[test]
    fn plain_host_memory_is_coherent_and_outside_video_memory() {
        let host = Flags::HOST_VISIBLE | Flags::HOST_COHERENT;
        let types = [
            Flags::DEVICE_LOCAL,
            host,
            host | Flags::DEVICE_LOCAL,
            host | Flags::HOST_CACHED,
            host | Flags::DEVICE_COHERENT_AMD,
            Flags::HOST_VISIBLE | Flags::HOST_CACHED,
        ];
        let types = types.map(|flags| vk::MemoryType::default().property_flags(flags));
        assert_eq!(super::plain_host_types(&types), 0b1010);
    }
}
