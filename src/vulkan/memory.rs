//! Device memory, and the account of it.

use std::sync::Arc;

use ash::vk;

use super::{
    MemoryAllocator, MemoryBlock, MemoryRequest,
    context::{Context, lock},
};
use crate::{
    error::{Error, Result},
    resources::Purpose,
};

/// The device memory that a renderer has allocated, in bytes. What was removed counts until its
/// frames have finished. The free space in an allocator's blocks does not count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct MemoryReport {
    /// Screen copies: usually one for each target format, which fits its largest viewport.
    /// Scratch images count here too.
    pub screen_copies: u64,
    /// The library's own depth buffers, and the copy of depth.
    pub depth: u64,
    /// Canvases.
    pub canvases: u64,
    /// Textures.
    pub textures: u64,
    /// Meshes, uploads and per-frame data.
    pub buffers: u64,
    /// How many buffers and images hold it all.
    pub allocations: u32,
}

impl MemoryReport {
    /// The sum of all kinds.
    pub fn total(&self) -> u64 {
        self.screen_copies + self.depth + self.canvases + self.textures + self.buffers
    }

    fn bytes(&mut self, purpose: Purpose) -> &mut u64 {
        match purpose {
            Purpose::ScreenCopy => &mut self.screen_copies,
            Purpose::Depth => &mut self.depth,
            Purpose::Canvas => &mut self.canvases,
            Purpose::Texture => &mut self.textures,
            Purpose::Buffer => &mut self.buffers,
        }
    }
}

pub(super) struct Heap {
    allocator: Box<dyn MemoryAllocator>,
    pub report: MemoryReport,
}

impl Heap {
    pub fn new(allocator: Box<dyn MemoryAllocator>) -> Self {
        Self { allocator, report: MemoryReport::default() }
    }
}

/// A block that is freed when dropped. A buffer's is mapped.
pub(super) struct Memory {
    pub block: MemoryBlock,
    size: u64,
    purpose: Purpose,
    context: Arc<Context>,
}

impl Memory {
    pub fn new(
        context: &Arc<Context>,
        name: &str,
        requirements: vk::MemoryRequirements,
        purpose: Purpose,
    ) -> Result<Self> {
        let name = &format!("ashfx {name}");
        let host_visible = purpose == Purpose::Buffer;
        let failed = Error::from_vulkan("allocating device memory");
        let mut heap = lock(&context.heap);
        let request = MemoryRequest { name, requirements, host_visible };
        let block = heap.allocator.allocate(&request).map_err(&failed)?;
        if host_visible && block.mapped.is_null() {
            heap.allocator.free(block);
            return Err(failed(vk::Result::ERROR_MEMORY_MAP_FAILED));
        }
        *heap.report.bytes(purpose) += requirements.size;
        heap.report.allocations += 1;
        Ok(Self { block, size: requirements.size, purpose, context: context.clone() })
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        let mut heap = lock(&self.context.heap);
        heap.allocator.free(self.block);
        *heap.report.bytes(self.purpose) -= self.size;
        heap.report.allocations -= 1;
    }
}
