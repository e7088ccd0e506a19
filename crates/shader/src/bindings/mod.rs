//! The one table of what a shader can be given, as `ashfx.glsl` declares it.
//!
//! The checks at registration, the descriptor set layout and its writes all follow from it.

mod blocks;

use ash::vk::{self, Filter};

pub use self::blocks::{
    CellTaps, Constants, DrawBlock, FadeBlock, FadedDrawBlock, GeneratedBlock, TiltedDrawBlock,
    ViewBlock,
};
use crate::limits::MAX_TEXTURES;

/// The descriptor set of all but a generated shape's blocks.
pub const SET: u32 = 0;
/// The set of those blocks. They change with each emitter, and then disturb nothing of the fragment stage's.
pub const GENERATED_SET: u32 = 1;
/// The binding of the [`ViewBlock`].
pub const VIEW_BLOCK: u32 = 0;
/// The copy of the screen.
pub const SCREEN: u32 = 1;
/// The copy of the depth buffer.
pub const DEPTH: u32 = 2;
/// The sampler that blends four pixels of either.
pub(crate) const LINEAR_PIXEL_SAMPLER: u32 = 3;
/// The sampler that takes the nearest pixel of either.
pub(crate) const NEAREST_PIXEL_SAMPLER: u32 = 4;
/// Where a block of parameters is when it is too large for push constants.
pub(crate) const SPILLED_PARAMETERS: u32 = 8;
/// The binding of the [`DrawBlock`].
pub const DRAW_BLOCK: u32 = 10;
/// The blurred screen.
pub const BLURRED: u32 = 11;
/// The screen's mip levels, side by side in one image.
pub const LEVELS: u32 = 12;
/// The binding of the [`GeneratedBlock`].
const GENERATED_BLOCK: u32 = 14;
/// The binding of a generated shape's data.
const GENERATED_DATA: u32 = 15;
/// The table of curves and gradients, which only a vertex stage reads.
pub const CURVES: u32 = 46;
/// The slot of the blurred screen. The library's own slots follow those of a shader's textures.
pub const BLURRED_SLOT: u32 = MAX_TEXTURES;
/// The slot of the screen's mip levels.
pub const LEVELS_SLOT: u32 = MAX_TEXTURES + 1;
/// The slot of the table of curves.
pub const CURVES_SLOT: u32 = MAX_TEXTURES + 2;
/// With the screen and depth, those of the fragment stage are the 16 images that every device has.
pub const ALL_SLOTS: usize = MAX_TEXTURES as usize + 3;
/// The binding of texture slot 0. The other slots follow it.
const FIRST_TEXTURE: u32 = 16;
/// The binding of the first sampler for textures. The others follow it.
const FIRST_SAMPLER: u32 = 32;
/// With the two for the screen, these are the 16 that every device has.
pub const MAX_SAMPLERS: usize = 14;
/// The largest alignment that a device may ask of a dynamic offset.
pub const BLOCK_ALIGNMENT: usize = 256;

/// A row of the [`TABLE`].
#[derive(Clone, Copy)]
pub struct Binding {
    /// Its number in the set.
    pub number: u32,
    /// Its name in `ashfx.glsl`, where it has one.
    pub name: &'static str,
    /// What is there.
    pub content: Content,
}

/// What a binding holds.
#[derive(Clone, Copy)]
pub enum Content {
    /// A [`ViewBlock`], at a dynamic offset.
    View,
    /// A draw's parameters, at a dynamic offset. Only `link` puts a block here.
    Parameters,
    /// A [`DrawBlock`], at a dynamic offset.
    Draw,
    /// A [`GeneratedBlock`], at a dynamic offset.
    Generated,
    /// The data of a generated shape, at a dynamic offset.
    GeneratedData,
    /// The copy of the screen.
    Screen,
    /// The copy of the depth buffer.
    Depth,
    /// A texture of the shader, or a filtered copy of the screen.
    Texture {
        /// Below [`ALL_SLOTS`].
        slot: usize,
    },
    /// It clamps, and its coordinates count pixels.
    PixelSampler(Filter),
    /// For one of a shader's [uses](crate::SamplerUse). Only the linker puts a sampler here.
    TextureSampler {
        /// Which of those uses.
        index: usize,
    },
}

/// How a texture is sampled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sampling {
    /// It takes the nearest texel, and does not blend four.
    pub is_nearest: bool,
    /// It wraps round, and does not clamp.
    pub repeats: bool,
    /// Every other repeat is mirrored. Only a texture asks for that, and no shader.
    pub mirrors: bool,
    /// Colour is premultiplied and mipmapped. Data is as it was given, at level 0.
    pub is_color: bool,
    /// It may read any mip level. Colour does, and a Godot shader with a mipmap hint.
    pub has_levels: bool,
    /// The texels are sRGB-encoded, and are decoded before they are filtered. Their alpha is straight.
    pub decodes: bool,
}

/// From this bit on, [`DrawBlock::linear_slots`] has the slots whose textures a sampler can
/// [decode](Sampling::decodes). The shader decodes any other after it is filtered.
pub const FIRST_DECODED_SLOT: u32 = 16;

/// How the screen's mip levels are made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LevelKind {
    /// For `ashfx_screen_level`: with Godot 4's kernel and plain edges, of the values that the target holds.
    Library,
    /// With Godot 3's kernel, of sRGB-encoded values.
    Godot3,
    /// With Godot 4's kernel, of sRGB-encoded values.
    Godot4,
}

impl LevelKind {
    /// A shader asks for a kind by the name that it gives the image at [`LEVELS`].
    pub const fn image_name(self) -> &'static str {
        match self {
            Self::Library => "ashfx_level_copies",
            Self::Godot3 => "ashfx_godot_3_levels",
            Self::Godot4 => "ashfx_godot_4_levels",
        }
    }
}

/// A sampler of `ashfx.glsl` that the linker replaces with one for each texture.
pub(crate) struct DeclaredSampler {
    pub number: u32,
    #[cfg_attr(not(test), expect(dead_code, reason = "a test holds the GLSL against it"))]
    pub name: &'static str,
    pub sampling: Sampling,
}

const PLAIN: Sampling = Sampling {
    is_nearest: false,
    repeats: false,
    mirrors: false,
    is_color: false,
    has_levels: false,
    decodes: false,
};

pub(crate) const DECLARED_SAMPLERS: [DeclaredSampler; 6] = {
    const fn row(number: u32, name: &'static str, sampling: Sampling) -> DeclaredSampler {
        DeclaredSampler { number, name, sampling }
    }
    [
        row(5, "ashfx_clamp_sampler", PLAIN),
        row(6, "ashfx_repeat_sampler", Sampling { repeats: true, ..PLAIN }),
        row(7, "ashfx_nearest_sampler", Sampling { is_nearest: true, ..PLAIN }),
        row(9, "ashfx_color_sampler", Sampling { is_color: true, has_levels: true, ..PLAIN }),
        row(
            13,
            "ashfx_nearest_repeat_sampler",
            Sampling { is_nearest: true, repeats: true, ..PLAIN },
        ),
        row(47, "ashfx_top_color_sampler_", Sampling { is_color: true, ..PLAIN }),
    ]
};

/// A Godot shader declares four more samplers for data, which have levels: at this binding, plus 1
/// to repeat, plus 2 for the nearest texel.
const FIRST_WITH_LEVELS: u32 = 28;
/// And eight that decode, numbered in the same way, plus 4 to have levels.
const FIRST_DECODING: u32 = 48;

const fn row(number: u32, name: &'static str, content: Content) -> Binding {
    Binding { number, name, content }
}

const NAMED: [Binding; 12] = [
    row(VIEW_BLOCK, "ashfx_view", Content::View),
    row(SCREEN, "ashfx_screen_copy", Content::Screen),
    row(DEPTH, "ashfx_depth_copy", Content::Depth),
    row(LINEAR_PIXEL_SAMPLER, "ashfx_pixel_linear_sampler", Content::PixelSampler(Filter::LINEAR)),
    row(
        NEAREST_PIXEL_SAMPLER,
        "ashfx_pixel_nearest_sampler",
        Content::PixelSampler(Filter::NEAREST),
    ),
    row(SPILLED_PARAMETERS, "", Content::Parameters),
    row(DRAW_BLOCK, "ashfx_draw", Content::Draw),
    row(BLURRED, "ashfx_blurred_light", Content::Texture { slot: BLURRED_SLOT as usize }),
    row(LEVELS, LevelKind::Library.image_name(), Content::Texture { slot: LEVELS_SLOT as usize }),
    row(CURVES, "ashfx_curve_table", Content::Texture { slot: CURVES_SLOT as usize }),
    row(GENERATED_BLOCK, "ashfx_generated", Content::Generated),
    row(GENERATED_DATA, "", Content::GeneratedData),
];

/// Every binding of the layout, with the named ones first.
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
    /// The descriptor set that has it.
    #[inline]
    pub fn set(self) -> u32 {
        match self {
            Self::Generated | Self::GeneratedData => GENERATED_SET,
            _ => SET,
        }
    }

    /// Its type in the descriptor set.
    #[inline]
    pub fn descriptor_type(self) -> vk::DescriptorType {
        match self {
            Self::View | Self::Draw | Self::Generated | Self::GeneratedData => {
                vk::DescriptorType::UNIFORM_BUFFER_DYNAMIC
            }
            Self::Parameters => vk::DescriptorType::STORAGE_BUFFER_DYNAMIC,
            Self::Screen | Self::Depth | Self::Texture { .. } => vk::DescriptorType::SAMPLED_IMAGE,
            Self::PixelSampler(_) | Self::TextureSampler { .. } => vk::DescriptorType::SAMPLER,
        }
    }

    /// The stages that may use it.
    pub fn stages(self) -> vk::ShaderStageFlags {
        match self {
            Self::View | Self::Parameters | Self::Draw | Self::TextureSampler { .. } => BOTH_STAGES,
            Self::Texture { slot } if slot < MAX_TEXTURES as usize => BOTH_STAGES,
            Self::Generated | Self::GeneratedData => vk::ShaderStageFlags::VERTEX,
            Self::Texture { slot } if slot == CURVES_SLOT as usize => vk::ShaderStageFlags::VERTEX,
            _ => vk::ShaderStageFlags::FRAGMENT,
        }
    }
}

/// The vertex and the fragment stage.
pub const BOTH_STAGES: vk::ShaderStageFlags = vk::ShaderStageFlags::from_raw(
    vk::ShaderStageFlags::VERTEX.as_raw() | vk::ShaderStageFlags::FRAGMENT.as_raw(),
);

const fn texture_binding(slot: u32) -> u32 {
    FIRST_TEXTURE + slot
}

pub(crate) const fn sampler_binding(index: u32) -> u32 {
    FIRST_SAMPLER + index
}

/// The texture slot at `binding`, if it is one.
pub(crate) fn texture_slot(binding: u32) -> Option<u32> {
    binding.checked_sub(FIRST_TEXTURE).filter(|&slot| slot < MAX_TEXTURES)
}

/// How the sampler at `binding` samples, if it is one that a shader may declare for textures.
pub(crate) fn declared_sampling(binding: u32) -> Option<Sampling> {
    let numbered =
        |bits: u32| Sampling { repeats: bits & 1 != 0, is_nearest: bits & 2 != 0, ..PLAIN };
    match [FIRST_WITH_LEVELS, FIRST_DECODING].map(|first| binding.checked_sub(first)) {
        [Some(bits @ 0..4), _] => Some(Sampling { has_levels: true, ..numbered(bits) }),
        [_, Some(bits @ 0..8)] => {
            Some(Sampling { has_levels: bits & 4 != 0, decodes: true, ..numbered(bits) })
        }
        _ => DECLARED_SAMPLERS.iter().find(|it| it.number == binding).map(|it| it.sampling),
    }
}
