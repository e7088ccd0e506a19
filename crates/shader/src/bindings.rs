//! The one table of what a shader can be given, as `ashfx.glsl` declares it.
//!
//! The checks at registration, the descriptor set layout and its writes all follow from it.

use std::{mem::offset_of, ops::RangeInclusive};

use ash::vk::{self, Filter};
use bytemuck::NoUninit;
use glam::{Mat4, Vec2, Vec4};

use super::reflect::{Resource, ResourceKind, Stage};
use crate::limits::MAX_TEXTURES;

/// The only descriptor set.
pub const SET: u32 = 0;
pub const VIEW_BLOCK: u32 = 0;
pub const SCREEN: u32 = 1;
/// Where a block of parameters is when it is too large for push constants.
pub const SPILLED_PARAMETERS: u32 = 8;
pub const DRAW_BLOCK: u32 = 10;
pub const BLURRED: u32 = 11;
pub const LEVELS: u32 = 12;
/// The library's own slots, which follow those of a shader's textures.
pub const BLURRED_SLOT: u32 = MAX_TEXTURES;
pub const LEVELS_SLOT: u32 = MAX_TEXTURES + 1;
/// With the screen and depth, these are the 16 images that every device has.
pub const ALL_SLOTS: usize = MAX_TEXTURES as usize + 2;
/// The binding of texture slot 0. The other slots follow it.
const FIRST_TEXTURE: u32 = 16;
/// The binding of the first sampler for textures. The others follow it.
const FIRST_SAMPLER: u32 = 32;
/// With the two for the screen, these are the 16 that every device has.
pub const MAX_SAMPLERS: usize = 14;
/// The largest alignment that a device may ask of a dynamic offset.
pub const BLOCK_ALIGNMENT: usize = 256;

#[derive(Clone, Copy)]
pub struct Binding {
    pub number: u32,
    /// Its name in `ashfx.glsl`, where it has one.
    pub name: &'static str,
    pub content: Content,
}

#[derive(Clone, Copy)]
pub enum Content {
    /// A [`ViewBlock`], at a dynamic offset.
    View,
    /// A draw's parameters, at a dynamic offset. Only `link` puts a block here.
    Parameters,
    /// A [`DrawBlock`], at a dynamic offset.
    Draw,
    Screen,
    Depth,
    Texture {
        slot: usize,
    },
    /// It clamps, and its coordinates count pixels.
    PixelSampler(Filter),
    /// For one of a shader's [uses](super::samplers). Only the linker puts a sampler here.
    TextureSampler {
        index: usize,
    },
}

/// How a texture is sampled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sampling {
    pub is_nearest: bool,
    pub repeats: bool,
    /// Colour is premultiplied and mipmapped. Data is as it was given, at level 0.
    pub is_color: bool,
}

/// A sampler of `ashfx.glsl` that the linker replaces with one for each texture.
pub struct DeclaredSampler {
    pub number: u32,
    pub name: &'static str,
    pub sampling: Sampling,
}

pub const DECLARED_SAMPLERS: [DeclaredSampler; 5] = {
    const PLAIN: Sampling = Sampling { is_nearest: false, repeats: false, is_color: false };
    const fn row(number: u32, name: &'static str, sampling: Sampling) -> DeclaredSampler {
        DeclaredSampler { number, name, sampling }
    }
    [
        row(5, "ashfx_clamp_sampler", PLAIN),
        row(6, "ashfx_repeat_sampler", Sampling { repeats: true, ..PLAIN }),
        row(7, "ashfx_nearest_sampler", Sampling { is_nearest: true, ..PLAIN }),
        row(9, "ashfx_color_sampler", Sampling { is_color: true, ..PLAIN }),
        row(
            13,
            "ashfx_nearest_repeat_sampler",
            Sampling { is_nearest: true, repeats: true, ..PLAIN },
        ),
    ]
};

const fn row(number: u32, name: &'static str, content: Content) -> Binding {
    Binding { number, name, content }
}

const NAMED: [Binding; 9] = [
    row(VIEW_BLOCK, "ashfx_view", Content::View),
    row(SCREEN, "ashfx_screen_copy", Content::Screen),
    row(2, "ashfx_depth_copy", Content::Depth),
    row(3, "ashfx_pixel_linear_sampler", Content::PixelSampler(Filter::LINEAR)),
    row(4, "ashfx_pixel_nearest_sampler", Content::PixelSampler(Filter::NEAREST)),
    row(SPILLED_PARAMETERS, "", Content::Parameters),
    row(DRAW_BLOCK, "ashfx_draw", Content::Draw),
    row(BLURRED, "ashfx_blurred_copy", Content::Texture { slot: BLURRED_SLOT as usize }),
    row(LEVELS, "ashfx_level_copies", Content::Texture { slot: LEVELS_SLOT as usize }),
];

/// Every binding of the layout, in the order of their numbers.
pub const TABLE: [Binding; NAMED.len() + MAX_TEXTURES as usize + MAX_SAMPLERS] = {
    const FIRST_SAMPLER_ROW: usize = NAMED.len() + MAX_TEXTURES as usize;
    let mut table = [NAMED[0]; _];
    let mut at = 0;
    while at < table.len() {
        table[at] = if at < NAMED.len() {
            NAMED[at]
        } else if at < FIRST_SAMPLER_ROW {
            let slot = at - NAMED.len();
            row(texture_binding(slot as u32), "", Content::Texture { slot })
        } else {
            let index = at - FIRST_SAMPLER_ROW;
            row(sampler_binding(index as u32), "", Content::TextureSampler { index })
        };
        at += 1;
    }
    table
};

impl Content {
    pub fn descriptor_type(self) -> vk::DescriptorType {
        match self {
            Self::View | Self::Draw => vk::DescriptorType::UNIFORM_BUFFER_DYNAMIC,
            Self::Parameters => vk::DescriptorType::STORAGE_BUFFER_DYNAMIC,
            Self::Screen | Self::Depth | Self::Texture { .. } => vk::DescriptorType::SAMPLED_IMAGE,
            Self::PixelSampler(_) | Self::TextureSampler { .. } => vk::DescriptorType::SAMPLER,
        }
    }

    pub fn stages(self) -> vk::ShaderStageFlags {
        match self {
            Self::View | Self::Parameters | Self::Draw => BOTH_STAGES,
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
            (Self::Draw, ResourceKind::UniformBlock(size)) => {
                size as usize <= size_of::<DrawBlock>()
            }
            (Self::Screen | Self::Depth | Self::Texture { .. }, ResourceKind::Texture) => true,
            (Self::PixelSampler(_), ResourceKind::Sampler) => true,
            _ => false,
        }
    }
}

pub const BOTH_STAGES: vk::ShaderStageFlags = vk::ShaderStageFlags::from_raw(
    vk::ShaderStageFlags::VERTEX.as_raw() | vk::ShaderStageFlags::FRAGMENT.as_raw(),
);

pub const fn texture_binding(slot: u32) -> u32 {
    FIRST_TEXTURE + slot
}

pub const fn sampler_binding(index: u32) -> u32 {
    FIRST_SAMPLER + index
}

/// The texture slot that a shader declares at `set` and `binding`, if it is one.
///
/// The first `ashfx.glsl` gave each slot a set of its own, and its SPIR-V is still taken.
pub fn texture_slot(set: u32, binding: u32) -> Option<u32> {
    let slot = match (set, binding) {
        (SET, _) => binding.checked_sub(FIRST_TEXTURE)?,
        (_, 0) => set - 1,
        _ => return None,
    };
    (slot < MAX_TEXTURES).then_some(slot)
}

/// Whether the table has what `resource` declares, for a shader of `stage`.
pub fn provides(resource: &Resource, stage: Stage) -> bool {
    let number = match texture_slot(resource.set, resource.binding) {
        Some(slot) => texture_binding(slot),
        None if resource.set == SET => resource.binding,
        None => return false,
    };
    if DECLARED_SAMPLERS.iter().any(|sampler| sampler.number == number) {
        return resource.kind == ResourceKind::Sampler && stage == Stage::Fragment;
    }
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
pub struct ViewBlock {
    pub view_projection: Mat4,
    pub origin: Vec2,
    pub size: Vec2,
    pub inverse_size: Vec2,
    pub time: f32,
    pub nearness_sign: f32,
    pub white_level: f32,
    pub inverse_white_level: f32,
    pub source_white_level: f32,
    pub padding: f32,
    pub world_x_axis: Vec2,
    pub inverse_world_x_axis: Vec2,
    pub world_origin: Vec2,
    pub scale: f32,
    pub rotation: f32,
    /// From clip space to the way from the eye, as a homogeneous vector.
    pub from_eye: Mat4,
    /// Where reads of the screen stop.
    pub last_tap: Vec2,
    pub end_padding: Vec2,
}

impl ViewBlock {
    /// The offset of `from_eye`.
    pub const FROM_EYE: RangeInclusive<usize> =
        offset_of!(Self, from_eye)..=offset_of!(Self, from_eye);
    /// The offsets of the members that hold the 2D camera.
    pub const TRANSFORM: RangeInclusive<usize> =
        offset_of!(Self, world_x_axis)..=offset_of!(Self, rotation);
    /// The offsets of all that a nested view changes: the clock and both cameras.
    pub const OF_NEST: [RangeInclusive<usize>; 4] = [
        offset_of!(Self, view_projection)..=offset_of!(Self, view_projection),
        offset_of!(Self, time)..=offset_of!(Self, time),
        Self::TRANSFORM,
        Self::FROM_EYE,
    ];
}

/// `AshfxDraw` in `ashfx_view.glsl`. Only draws whose shader uses it get one. New members go at the end.
#[derive(Clone, Copy, PartialEq, NoUninit)]
#[repr(C)]
pub struct DrawBlock {
    /// In texels. Its size is negative for the whole texture.
    pub cell: Vec4,
    pub modulate: Vec4,
    /// 1 along each axis that `ashfx_sprite` mirrors.
    pub flips: Vec2,
    /// A bit for each slot whose colour samples as linear light.
    pub linear_slots: u32,
    /// The same for straight alpha.
    pub straight_slots: u32,
    /// The same for the nearest filter.
    pub nearest_slots: u32,
    /// From a pixel to its texel in the blurred screen.
    pub blur_scale: f32,
    pub blur_border: f32,
    pub highest_level: f32,
    /// In pixels. It is zero unless the shader reads it, so that other draws can share a block.
    pub quad_size: Vec2,
    pub near_fade: f32,
    /// A bit for each slot that has no texture.
    pub empty_slots: u32,
    pub first_texture_size: Vec2,
    pub padding: [u32; 2],
}

impl DrawBlock {
    /// The offset of `quad_size`.
    pub const QUAD_SIZE: RangeInclusive<usize> =
        offset_of!(Self, quad_size)..=offset_of!(Self, quad_size);
}

/// The specialization constants of `ashfx_view.glsl`.
#[derive(Clone, Copy, NoUninit)]
#[repr(C)]
pub struct Constants {
    pub linear_target: vk::Bool32,
    pub variant: u32,
    pub premultiplied_target: vk::Bool32,
    pub float_target: vk::Bool32,
    pub hdr10_target: vk::Bool32,
}

impl Constants {
    pub const ENTRIES: [vk::SpecializationMapEntry; 5] = [
        Self::entry(0, offset_of!(Self, linear_target)),
        Self::entry(1, offset_of!(Self, variant)),
        Self::entry(2, offset_of!(Self, premultiplied_target)),
        Self::entry(3, offset_of!(Self, float_target)),
        Self::entry(4, offset_of!(Self, hdr10_target)),
    ];

    const fn entry(constant_id: u32, offset: usize) -> vk::SpecializationMapEntry {
        vk::SpecializationMapEntry { constant_id, offset: offset as u32, size: size_of::<u32>() }
    }
}

pub fn is_depth_copy(resource: &Resource) -> bool {
    let is_its_row =
        |row: &Binding| row.number == resource.binding && matches!(row.content, Content::Depth);
    resource.set == SET && TABLE.iter().any(is_its_row)
}
