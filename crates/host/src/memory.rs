//! The memory of one image or buffer.

use std::rc::Rc;

use anyhow::{Context, Result};
use ash::vk;
use gpu_allocator::{
    MemoryLocation,
    vulkan::{Allocation, AllocationCreateDesc, AllocationScheme},
};

use crate::Gpu;

pub struct Memory {
    pub gpu: Rc<Gpu>,
    pub allocation: Allocation,
}

impl Memory {
    pub fn none(gpu: &Rc<Gpu>) -> Self {
        Self { gpu: gpu.clone(), allocation: Allocation::default() }
    }

    pub fn allocate(
        &mut self,
        requirements: vk::MemoryRequirements,
        location: MemoryLocation,
    ) -> Result<&Allocation> {
        let desc = AllocationCreateDesc {
            name: "host",
            requirements,
            location,
            // Here every buffer is mapped and no image is.
            linear: location != MemoryLocation::GpuOnly,
            allocation_scheme: AllocationScheme::GpuAllocatorManaged,
        };
        let allocator = self.gpu.allocator.get().context("no allocator")?;
        self.allocation = allocator.borrow_mut().allocate(&desc)?;
        Ok(&self.allocation)
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        if let Some(allocator) = self.gpu.allocator.get() {
            // It fails only for an allocation of another allocator.
            let _ = allocator.borrow_mut().free(std::mem::take(&mut self.allocation));
        }
    }
}
