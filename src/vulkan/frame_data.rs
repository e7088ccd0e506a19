//! What one recording writes for the GPU to read: a buffer, and descriptor sets.

use ash::vk::{self, BufferUsageFlags as Usage};
use ashfx_shader::bindings::{BLOCK_ALIGNMENT, ViewBlock};
use bytemuck::{bytes_of, cast_slice};

use super::{
    buffer::Buffer,
    descriptors::{DescriptorSets, SetContents},
    factory::Factory,
    timing::Queries,
};
use crate::{draw::DrawList, error::Result, limits::MAX_GENERATED_BYTES, plan::Schedule};

pub(super) const LEAST_BUFFER_SIZE: usize = 32 << 10;
const VIEW_BLOCK_STRIDE: usize = size_of::<ViewBlock>().next_multiple_of(BLOCK_ALIGNMENT);

/// It is reused by a later frame, once its own has finished.
pub(super) struct FrameData {
    /// The view blocks, then the spilled parameters, then the instances.
    pub buffer: Buffer,
    pub bytes_in_use: usize,
    pub spilled_offset: u32,
    pub instances_offset: u64,
    pub sets: DescriptorSets,
    pub queries: Queries,
    /// False while its plan is only bound, and for good if that is dropped.
    pub is_recorded: bool,
}

impl FrameData {
    pub fn new(factory: &Factory) -> Result<Self> {
        Ok(Self {
            buffer: buffer(factory, 0)?,
            bytes_in_use: 0,
            spilled_offset: 0,
            instances_offset: 0,
            sets: DescriptorSets::default(),
            queries: Queries::default(),
            is_recorded: false,
        })
    }

    /// Where an entry of `Schedule::view_blocks` is in the buffer.
    pub fn view_block_offset(index: usize) -> u32 {
        (index * VIEW_BLOCK_STRIDE) as u32
    }

    /// Writes the buffer for a new recording, and frees the sets.
    ///
    /// # Safety
    ///
    /// No unfinished frame uses `self`.
    pub unsafe fn fill(
        &mut self,
        factory: &Factory,
        list: &DrawList,
        schedule: &Schedule,
    ) -> Result<()> {
        let instances: &[u8] = cast_slice(&list.instances);
        let spilled_offset = schedule.view_blocks.len() * VIEW_BLOCK_STRIDE;
        let instances_offset = spilled_offset + list.spilled_bytes.len();
        // The descriptor of a shape's data spans the largest block, even from the last one's offset.
        let size = instances_offset + instances.len().max(MAX_GENERATED_BYTES as usize);
        if self.buffer.size < size {
            self.buffer = buffer(factory, size)?;
        }
        for (index, block) in schedule.view_blocks.iter().enumerate() {
            self.buffer.write(Self::view_block_offset(index) as usize, bytes_of(block));
        }
        self.buffer.write(spilled_offset, &list.spilled_bytes);
        self.buffer.write(instances_offset, instances);
        self.is_recorded = false;
        self.bytes_in_use = size;
        self.spilled_offset = spilled_offset as u32;
        self.instances_offset = instances_offset as u64;
        // SAFETY: the caller's promise.
        unsafe { self.sets.reset() };
        Ok(())
    }

    /// # Safety
    ///
    /// `fill` was called for this recording, and the views are live and sampled.
    #[inline]
    pub unsafe fn set_for(
        &mut self,
        factory: &Factory,
        contents: &SetContents,
    ) -> Result<vk::DescriptorSet> {
        // SAFETY: only `fill` replaces the buffer, and the caller vouches for the views.
        unsafe { self.sets.set_for(factory, self.buffer.handle(), contents) }
    }

    /// The set of generated shapes' blocks, once `set_for` has been called.
    pub fn generated_set(&self) -> vk::DescriptorSet {
        self.sets.generated
    }
}

/// Twice what is needed, so that a count which wavers does not make a new one.
fn buffer(factory: &Factory, needed: usize) -> Result<Buffer> {
    let usage = Usage::UNIFORM_BUFFER | Usage::STORAGE_BUFFER | Usage::VERTEX_BUFFER;
    Buffer::new(&factory.context, "frame data", (2 * needed).max(LEAST_BUFFER_SIZE), usage)
}
