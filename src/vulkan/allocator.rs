//! Where device memory comes from: the host's allocator, or `gpu-allocator`.

use std::{
    ffi::c_void,
    sync::{Arc, Mutex},
};

use ash::{prelude::VkResult, vk};
use gpu_allocator::{
    AllocationSizes, MemoryLocation,
    vulkan::{Allocation, AllocationCreateDesc, AllocationScheme, Allocator, AllocatorCreateDesc},
};
use slotmap::{Key as _, KeyData, SlotMap};

use super::{RendererDesc, context::lock};
use crate::{
    error::{Error, Result},
    handle::Key,
};

/// A source of device memory, for [`RendererDesc::allocator`]. The library binds it itself.
///
/// # Safety
///
/// A block must satisfy its request, and stay valid and unshared until it is freed.
pub unsafe trait MemoryAllocator: Send {
    /// Finds memory for one buffer or image.
    fn allocate(&mut self, request: &MemoryRequest<'_>) -> VkResult<MemoryBlock>;

    /// Takes back a block that the GPU no longer uses.
    fn free(&mut self, block: MemoryBlock);
}

/// What one buffer or image needs.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MemoryRequest<'a> {
    /// What it is for.
    pub name: &'a str,
    /// Its size, alignment and memory types.
    pub requirements: vk::MemoryRequirements,
    /// If set, it is a buffer, whose memory must be host-visible, host-coherent and
    /// [mapped](MemoryBlock::mapped). If not, it is an image with optimal tiling, which is best
    /// device-local.
    pub host_visible: bool,
}

/// A part of a `VkDeviceMemory`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MemoryBlock {
    /// The memory object.
    pub memory: vk::DeviceMemory,
    /// Where the block starts in it.
    pub offset: u64,
    /// The address of the block's first byte, or null where it is not mapped.
    pub mapped: *mut c_void,
    /// Whatever the allocator needs to free it.
    pub user_data: u64,
}

// SAFETY: the pointer is only an address here, and mapped memory belongs to no thread.
unsafe impl Send for MemoryBlock {}
// SAFETY: as above.
unsafe impl Sync for MemoryBlock {}

impl MemoryBlock {
    /// A block with these fields.
    pub fn new(memory: vk::DeviceMemory, offset: u64, mapped: *mut c_void, user_data: u64) -> Self {
        Self { memory, offset, mapped, user_data }
    }
}

pub(super) struct GpuAllocator {
    allocator: Arc<Mutex<Allocator>>,
    live: SlotMap<Key, Allocation>,
}

impl GpuAllocator {
    /// The least that `gpu-allocator` takes. Anything larger gets memory of its own.
    const BLOCK_SIZE: u64 = 4 << 20;

    pub fn shared(allocator: Arc<Mutex<Allocator>>) -> Self {
        Self { allocator, live: SlotMap::new() }
    }

    pub fn own(desc: &RendererDesc<'_>) -> Result<Self> {
        let allocator = Allocator::new(&AllocatorCreateDesc {
            instance: desc.instance.clone(),
            device: desc.device.clone(),
            physical_device: desc.physical_device,
            debug_settings: Default::default(),
            buffer_device_address: false,
            allocation_sizes: AllocationSizes::new(Self::BLOCK_SIZE, Self::BLOCK_SIZE),
        });
        let allocator = allocator.map_err(|_| Error::invalid("physical_device", "a device"))?;
        Ok(Self::shared(Arc::new(Mutex::new(allocator))))
    }
}

// SAFETY: gpu-allocator honours the requirements, and its CpuToGpu memory is coherent and mapped.
unsafe impl MemoryAllocator for GpuAllocator {
    fn allocate(&mut self, request: &MemoryRequest<'_>) -> VkResult<MemoryBlock> {
        let is_mapped = request.host_visible;
        let desc = AllocationCreateDesc {
            name: request.name,
            requirements: request.requirements,
            location: if is_mapped { MemoryLocation::CpuToGpu } else { MemoryLocation::GpuOnly },
            linear: is_mapped,
            allocation_scheme: AllocationScheme::GpuAllocatorManaged,
        };
        let allocation = lock(&self.allocator)
            .allocate(&desc)
            .map_err(|_| vk::Result::ERROR_OUT_OF_DEVICE_MEMORY)?;
        // SAFETY: the handle is only bound to, never freed or mapped.
        let memory = unsafe { allocation.memory() };
        let offset = allocation.offset();
        let mapped = allocation.mapped_ptr().map_or(std::ptr::null_mut(), |at| at.as_ptr());
        Ok(MemoryBlock::new(memory, offset, mapped, self.live.insert(allocation).data().as_ffi()))
    }

    fn free(&mut self, block: MemoryBlock) {
        if let Some(allocation) = self.live.remove(KeyData::from_ffi(block.user_data).into()) {
            // It fails only for an allocation of another allocator.
            let _ = lock(&self.allocator).free(allocation);
        }
    }
}
