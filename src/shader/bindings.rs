//! The one table of what a shader can be given, as `ashfx.glsl` declares it.
//!
//! The checks at registration, the descriptor set layout and its writes all follow from it.

use std::mem::offset_of;

use ash::vk::{self, Filter, SamplerAddressMode as Address};
use bytemuck::NoUninit;
use glam::{Mat4, Vec2};

use super::reflect::{Resource, ResourceKind, Stage};
use crate::limits::MAX_TEXTURES;

/// The only descriptor set.
pub(crate) const SET: u32 = 0;
/// Where a block of parameters is when it is too large for push constants.
pub(crate) const SPILLED_PARAMETERS: u32 = 8;
/// The binding of texture slot 0. The other slots follow it.
const FIRST_TEXTURE: u32 = 16;
/// The largest alignment that a device may ask of a dynamic offset.
pub(crate) const BLOCK_ALIGNMENT: usize = 256;

#[derive(Clone, Copy)]
pub(crate) struct Binding {
    pub number: u32,
    /// Its name in `ashfx.glsl`, where it has one.
    pub name: &'static str,
    pub content: Content,
}

#[derive(Clone, Copy)]
pub(crate) enum Content {
    /// A [`ViewBlock`], at a dynamic offset.
    View,
    /// A draw's parameters, at a dynamic offset. Only `link` puts a block here.
    Parameters,
    Screen,
    Depth,
    Texture {
        slot: usize,
    },
    Sampler(Sampler),
}

#[derive(Clone, Copy)]
pub(crate) struct Sampler {
    pub filter: Filter,
    pub address: Address,
    pub units: Units,
}

/// What a sampler's coordinates count.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Units {
    Pixels,
    /// 0 to 1 across the image.
    Uv,
}

const NAMED: [Binding; 9] = {
    use Units::{Pixels, Uv};
    const CLAMP: Address = Address::CLAMP_TO_EDGE;
    const fn row(number: u32, name: &'static str, content: Content) -> Binding {
        Binding { number, name, content }
    }
    const fn sampler(filter: Filter, address: Address, units: Units) -> Content {
        Content::Sampler(Sampler { filter, address, units })
    }
    [
        row(0, "ashfx_view", Content::View),
        row(1, "ashfx_screen_copy", Content::Screen),
        row(2, "ashfx_depth_copy", Content::Depth),
        row(3, "ashfx_pixel_linear_sampler", sampler(Filter::LINEAR, CLAMP, Pixels)),
        row(4, "ashfx_pixel_nearest_sampler", sampler(Filter::NEAREST, CLAMP, Pixels)),
        row(5, "ashfx_clamp_sampler", sampler(Filter::LINEAR, CLAMP, Uv)),
        row(6, "ashfx_repeat_sampler", sampler(Filter::LINEAR, Address::REPEAT, Uv)),
        row(7, "ashfx_nearest_sampler", sampler(Filter::NEAREST, CLAMP, Uv)),
        row(SPILLED_PARAMETERS, "", Content::Parameters),
    ]
};

/// Every binding, in the order of their numbers.
pub(crate) const TABLE: [Binding; NAMED.len() + MAX_TEXTURES as usize] = {
    let mut table = [NAMED[0]; _];
    let mut index = 0;
    while index < table.len() {
        table[index] = match index.checked_sub(NAMED.len()) {
            None => NAMED[index],
            Some(slot) => Binding {
                number: texture_binding(slot as u32),
                name: "",
                content: Content::Texture { slot },
            },
        };
        index += 1;
    }
    table
};

impl Content {
    pub fn descriptor_type(self) -> vk::DescriptorType {
        match self {
            Self::View => vk::DescriptorType::UNIFORM_BUFFER_DYNAMIC,
            Self::Parameters => vk::DescriptorType::STORAGE_BUFFER_DYNAMIC,
            Self::Screen | Self::Depth | Self::Texture { .. } => vk::DescriptorType::SAMPLED_IMAGE,
            Self::Sampler(_) => vk::DescriptorType::SAMPLER,
        }
    }

    pub fn stages(self) -> vk::ShaderStageFlags {
        match self {
            Self::View | Self::Parameters => BOTH_STAGES,
            _ => vk::ShaderStageFlags::FRAGMENT,
        }
    }

    /// Whether a shader may declare this as `kind`.
    fn can_be(self, kind: ResourceKind) -> bool {
        match (self, kind) {
            // A shader built against an older `ashfx.glsl` knows only the first members.
            (Self::View, ResourceKind::UniformBlock(size)) => {
                size as usize <= size_of::<ViewBlock>()
            }
            (Self::Screen | Self::Depth | Self::Texture { .. }, ResourceKind::Texture) => true,
            (Self::Sampler(_), ResourceKind::Sampler) => true,
            _ => false,
        }
    }
}

pub(crate) const BOTH_STAGES: vk::ShaderStageFlags = vk::ShaderStageFlags::from_raw(
    vk::ShaderStageFlags::VERTEX.as_raw() | vk::ShaderStageFlags::FRAGMENT.as_raw(),
);

pub(crate) const fn texture_binding(slot: u32) -> u32 {
    FIRST_TEXTURE + slot
}

/// The texture slot that a shader declares at `set` and `binding`, if it is one.
///
/// The first `ashfx.glsl` gave each slot a set of its own, and its SPIR-V is still taken.
pub(crate) fn texture_slot(set: u32, binding: u32) -> Option<u32> {
    let slot = match (set, binding) {
        (SET, _) => binding.checked_sub(FIRST_TEXTURE)?,
        (_, 0) => set - 1,
        _ => return None,
    };
    (slot < MAX_TEXTURES).then_some(slot)
}

/// Whether the table has what `resource` declares, for a shader of `stage`.
pub(crate) fn provides(resource: &Resource, stage: Stage) -> bool {
    let number = match texture_slot(resource.set, resource.binding) {
        Some(slot) => texture_binding(slot),
        None if resource.set == SET => resource.binding,
        None => return false,
    };
    let stage = match stage {
        Stage::Vertex => vk::ShaderStageFlags::VERTEX,
        Stage::Fragment => vk::ShaderStageFlags::FRAGMENT,
    };
    TABLE.iter().any(|row| {
        row.number == number
            && row.content.can_be(resource.kind)
            && row.content.stages().contains(stage)
    })
}

/// `AshfxView` in `ashfx_view.glsl`. New members go at the end.
#[derive(Clone, Copy, PartialEq, NoUninit)]
#[repr(C)]
pub(crate) struct ViewBlock {
    pub view_projection: Mat4,
    pub origin: Vec2,
    pub size: Vec2,
    pub inverse_size: Vec2,
    pub time: f32,
    pub nearness_sign: f32,
}

/// The specialization constants of `ashfx_view.glsl`.
#[derive(Clone, Copy, NoUninit)]
#[repr(C)]
pub(crate) struct Constants {
    pub linear_target: vk::Bool32,
    pub variant: u32,
}

impl Constants {
    pub const ENTRIES: [vk::SpecializationMapEntry; 2] = [
        Self::entry(0, offset_of!(Self, linear_target)),
        Self::entry(1, offset_of!(Self, variant)),
    ];

    const fn entry(constant_id: u32, offset: usize) -> vk::SpecializationMapEntry {
        vk::SpecializationMapEntry { constant_id, offset: offset as u32, size: size_of::<u32>() }
    }
}
