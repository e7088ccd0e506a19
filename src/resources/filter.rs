//! The shader that blurs the screen and makes its mip levels.

use ash::vk;
use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use super::{Shader, ShaderDesc};
use crate::error::Result;

/// Every device can draw on it and filter it, and it holds any target's values.
pub(crate) const SCRATCH_FORMAT: vk::Format = vk::Format::R16G16B16A16_SFLOAT;

/// The last is a line of 13 taps that converts from linear light.
const FILTER_VARIANTS: u32 = 14;

/// The push constants of `filter.frag`, which explains them.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct FilterBlock {
    pub scale: Vec2,
    pub offset: Vec2,
    pub least: Vec2,
    pub most: Vec2,
    pub direction: Vec2,
    pub center_weight: f32,
    pub padding: f32,
    pub taps: [Vec2; 6],
}

pub(super) fn shader() -> Result<Shader> {
    let desc = ShaderDesc::new("filter", spirv!("filter.frag")).for_scratch();
    desc.push_size(size_of::<FilterBlock>()).variants(FILTER_VARIANTS).inspect()
}

/// The shader that makes the levels which Godot shaders read.
pub(super) fn godot_level_shader() -> Result<Shader> {
    let desc = ShaderDesc::new("filter", spirv!("godot_level.frag")).for_scratch();
    desc.push_size(size_of::<FilterBlock>()).variants(4).inspect()
}
