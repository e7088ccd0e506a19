//! What one recording writes for the GPU to read: view blocks, instances and set 0.

use ash::vk::{self, BufferUsageFlags as Usage};
use bytemuck::{NoUninit, bytes_of, cast_slice};
use glam::{Mat4, Vec2};

use super::{buffer::Buffer, descriptors::Set, factory::Factory, timing::Queries};
use crate::{
    draw::{DrawList, Setting},
    error::Result,
};

/// `AshfxView` in `ashfx_view.glsl`.
#[derive(Clone, Copy, NoUninit)]
#[repr(C)]
struct ViewBlock {
    view_projection: Mat4,
    origin: Vec2,
    size: Vec2,
    inverse_size: Vec2,
    time: f32,
    nearness_sign: f32,
}

/// The largest minUniformBufferOffsetAlignment that a device may have.
const BLOCK_STRIDE: usize = 256;

/// Which copies a draw's set 0 holds. The others are stood in for, because a shader may mention a
/// copy that was never made, and Vulkan would still want it in the right layout.
#[derive(Clone, Copy)]
pub(super) enum Sight {
    Blind,
    Screen,
    ScreenAndDepth,
}

/// It is reused by a later frame, once its own has finished.
pub(super) struct FrameData {
    pub buffer: Buffer,
    /// Where the instances start in `buffer`.
    pub instances: u64,
    sets: [Set; 3],
    pub queries: Queries,
}

impl FrameData {
    pub fn new(factory: &Factory) -> Result<Self> {
        let set = |name| factory.layouts.view_sets.take(name);
        let sets = [set("view")?, set("view with screen")?, set("view with screen and depth")?];
        Ok(Self { buffer: buffer(factory, 0)?, instances: 0, sets, queries: Queries::default() })
    }

    /// The dynamic offset of the block for an entry of `DrawList::canvas_sizes`. The target's is 0.
    pub fn canvas_block(size_index: usize) -> u32 {
        ((1 + size_index) * BLOCK_STRIDE) as u32
    }

    pub fn set(&self, sight: Sight) -> vk::DescriptorSet {
        self.sets[sight as usize].handle
    }

    /// # Safety
    ///
    /// No unfinished frame uses `self`, and the views are live and sampled.
    pub unsafe fn fill(
        &mut self,
        factory: &Factory,
        list: &DrawList,
        setting: &Setting,
        stand_in: vk::ImageView,
        [screen, depth]: [Option<vk::ImageView>; 2],
    ) -> Result<()> {
        let instances = Self::canvas_block(list.canvas_sizes.len()) as usize;
        let size = instances + size_of_val(list.instances.as_slice());
        if self.buffer.size < size {
            self.buffer = buffer(factory, size)?;
        }
        let block = |origin, size: Vec2| ViewBlock {
            view_projection: setting.camera.unwrap_or(Mat4::IDENTITY),
            origin,
            size,
            inverse_size: size.recip(),
            time: setting.time.rem_euclid(3600.0) as f32,
            nearness_sign: if setting.target.reversed_z { 1.0 } else { -1.0 },
        };
        self.buffer.write(0, bytes_of(&block(setting.origin.as_vec2(), setting.size.as_vec2())));
        for (index, size) in list.canvas_sizes.iter().enumerate() {
            let block = block(Vec2::ZERO, size.as_vec2());
            self.buffer.write(Self::canvas_block(index) as usize, bytes_of(&block));
        }
        self.buffer.write(instances, cast_slice(&list.instances));
        self.instances = instances as u64;

        let contents = [
            Some([stand_in; 2]),
            screen.map(|it| [it, stand_in]),
            screen.zip(depth).map(Into::into),
        ];
        for (set, views) in self.sets.iter().zip(contents) {
            let Some([screen, depth]) = views else { continue };
            // SAFETY: the caller's promises.
            unsafe {
                set.write_view_block(self.buffer.handle(), size_of::<ViewBlock>());
                set.write_image(1, screen);
                set.write_image(2, depth);
            }
        }
        Ok(())
    }
}

/// Twice what is needed, so that a count which wavers does not make a new one.
fn buffer(factory: &Factory, needed: usize) -> Result<Buffer> {
    let usage = Usage::UNIFORM_BUFFER | Usage::VERTEX_BUFFER;
    Buffer::new(&factory.context, "frame data", (2 * needed).max(16 << 10), usage)
}
