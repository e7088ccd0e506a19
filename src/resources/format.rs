//! What the library knows about formats.

use ash::vk::{Format as F, ImageAspectFlags};

use crate::error::Error;

/// What a format is wanted for.
#[derive(Clone, Copy)]
pub(crate) enum Role {
    Target,
    Hdr10Target,
    ReactiveMask,
    Depth,
    SceneDepth,
    Canvas,
    Texture,
    DataTexture,
    Position,
    Uv,
    Normal,
}

pub(crate) fn unsupported(role: Role, format: F) -> Error {
    let (role, alternatives) = match role {
        Role::Target => (
            "target",
            "8-bit RGBA or BGRA (UNORM or SRGB), A2B10G10R10_UNORM_PACK32 or R16G16B16A16_SFLOAT",
        ),
        Role::Hdr10Target => (
            "HDR10 target",
            "A2B10G10R10_UNORM_PACK32, A2R10G10B10_UNORM_PACK32 or R16G16B16A16_UNORM",
        ),
        Role::ReactiveMask => (
            "reactive mask",
            "R8_UNORM, R16_SFLOAT, or R16_UNORM or R32_SFLOAT if the device can blend it",
        ),
        Role::Depth => {
            ("depth", "D32_SFLOAT, D16_UNORM or a depth-stencil format that the device has")
        }
        Role::SceneDepth => ("scene depth", "R32_SFLOAT or a depth format"),
        Role::Canvas => ("canvas", "R8_UNORM, R8G8B8A8_UNORM, R16G16B16A16_SFLOAT or the like"),
        Role::Texture => {
            ("texture", "a colour format that can be filtered, such as R8G8B8A8_UNORM")
        }
        Role::DataTexture => (
            "data texture",
            "a UNORM view of the image: noises, masks and the textures of a Godot shader are read \
            as stored, and an sRGB view would decode them",
        ),
        Role::Position => ("vertex position", "R32G32B32_SFLOAT or R16G16B16A16_SFLOAT"),
        Role::Normal => ("normal", "R32G32B32_SFLOAT, R16G16B16A16_SNORM or R8G8B8A8_SNORM"),
        Role::Uv => ("texture coordinate", "R32G32_SFLOAT, R16G16_SFLOAT or R16G16_UNORM"),
    };
    Error::UnsupportedFormat { role, format, alternatives }
}

const SRGB_TARGETS: [F; 3] = [F::R8G8B8A8_SRGB, F::B8G8R8A8_SRGB, F::A8B8G8R8_SRGB_PACK32];
const FLOAT_TARGETS: [F; 3] =
    [F::R16G16B16A16_SFLOAT, F::B10G11R11_UFLOAT_PACK32, F::R32G32B32A32_SFLOAT];
const BYTE_TARGETS: [F; 3] = [F::R8G8B8A8_UNORM, F::B8G8R8A8_UNORM, F::A8B8G8R8_UNORM_PACK32];
const DEEP_TARGETS: [F; 3] =
    [F::A2B10G10R10_UNORM_PACK32, F::A2R10G10B10_UNORM_PACK32, F::R16G16B16A16_UNORM];

/// Every device can blend the first two.
pub(super) const MASK_FORMATS: [F; 4] = [F::R8_UNORM, F::R16_SFLOAT, F::R16_UNORM, F::R32_SFLOAT];

pub(super) fn is_target(format: F) -> bool {
    [SRGB_TARGETS, FLOAT_TARGETS, BYTE_TARGETS, DEEP_TARGETS].as_flattened().contains(&format)
}

pub(super) fn is_srgb_target(format: F) -> bool {
    SRGB_TARGETS.contains(&format)
}

pub(super) fn is_float_target(format: F) -> bool {
    FLOAT_TARGETS.contains(&format)
}

pub(super) fn can_hold_hdr10(format: F) -> bool {
    DEEP_TARGETS.contains(&format)
}

/// The target format that differs from `format` only in the order of its channels.
pub(super) fn in_rgba_order(format: F) -> F {
    match format {
        F::B8G8R8A8_UNORM | F::A8B8G8R8_UNORM_PACK32 => F::R8G8B8A8_UNORM,
        F::B8G8R8A8_SRGB | F::A8B8G8R8_SRGB_PACK32 => F::R8G8B8A8_SRGB,
        F::A2R10G10B10_UNORM_PACK32 => F::A2B10G10R10_UNORM_PACK32,
        _ => format,
    }
}

pub(super) fn is_canvas(format: F) -> bool {
    let narrow = [
        F::R8_UNORM,
        F::R8G8_UNORM,
        F::R16_SFLOAT,
        F::R16G16_SFLOAT,
        F::R32_SFLOAT,
        F::R32G32_SFLOAT,
    ];
    is_target(format) || narrow.contains(&format)
}

/// Whether shaders see linear light in `format`: it is sRGB or floating point.
pub(super) fn is_linear(format: F) -> bool {
    let others = [
        F::R8_SRGB,
        F::R8G8_SRGB,
        F::R8G8B8_SRGB,
        F::B8G8R8_SRGB,
        F::BC1_RGB_SRGB_BLOCK,
        F::BC1_RGBA_SRGB_BLOCK,
        F::BC2_SRGB_BLOCK,
        F::BC3_SRGB_BLOCK,
        F::BC7_SRGB_BLOCK,
        F::BC6H_UFLOAT_BLOCK,
        F::BC6H_SFLOAT_BLOCK,
        F::ETC2_R8G8B8_SRGB_BLOCK,
        F::ETC2_R8G8B8A1_SRGB_BLOCK,
        F::ETC2_R8G8B8A8_SRGB_BLOCK,
        F::PVRTC1_2BPP_SRGB_BLOCK_IMG,
        F::PVRTC1_4BPP_SRGB_BLOCK_IMG,
        F::PVRTC2_2BPP_SRGB_BLOCK_IMG,
        F::PVRTC2_4BPP_SRGB_BLOCK_IMG,
        F::E5B9G9R9_UFLOAT_PACK32,
        F::R16G16B16_SFLOAT,
        F::R32G32B32_SFLOAT,
    ];
    // The ASTC formats alternate between UNORM and sRGB.
    let is_astc_srgb = (F::ASTC_4X4_SRGB_BLOCK..=F::ASTC_12X12_SRGB_BLOCK).contains(&format)
        && (format.as_raw() - F::ASTC_4X4_SRGB_BLOCK.as_raw()) % 2 == 0;
    SRGB_TARGETS.contains(&format)
        || FLOAT_TARGETS.contains(&format)
        || others.contains(&format)
        || is_astc_srgb
}

/// Whether the sampler decodes what an image in `format` stores.
pub(super) fn is_srgb(format: F) -> bool {
    is_linear(format) && is_normalized(format)
}

/// Whether every channel of a colour `format` samples from 0 to 1: it is UNORM or sRGB. A format
/// that is not listed is taken to hold any value, which only makes inferred reads wider.
pub(super) fn is_normalized(format: F) -> bool {
    let runs = [
        F::R4G4_UNORM_PACK8..=F::R8_UNORM,
        F::BC1_RGB_UNORM_BLOCK..=F::BC4_UNORM_BLOCK,
        F::BC7_UNORM_BLOCK..=F::EAC_R11_UNORM_BLOCK,
        F::ASTC_4X4_UNORM_BLOCK..=F::ASTC_12X12_SRGB_BLOCK,
        F::PVRTC1_2BPP_UNORM_BLOCK_IMG..=F::PVRTC2_4BPP_SRGB_BLOCK_IMG,
    ];
    let others = [
        F::R8_SRGB,
        F::R8G8_UNORM,
        F::R8G8_SRGB,
        F::R8G8B8_UNORM,
        F::R8G8B8_SRGB,
        F::B8G8R8_UNORM,
        F::B8G8R8_SRGB,
        F::R16_UNORM,
        F::R16G16_UNORM,
        F::R16G16B16_UNORM,
        F::BC5_UNORM_BLOCK,
        F::EAC_R11G11_UNORM_BLOCK,
        F::A4R4G4B4_UNORM_PACK16,
        F::A4B4G4R4_UNORM_PACK16,
        F::A1B5G5R5_UNORM_PACK16_KHR,
        F::A8_UNORM_KHR,
    ];
    [SRGB_TARGETS, BYTE_TARGETS, DEEP_TARGETS].as_flattened().contains(&format)
        || runs.iter().any(|run| run.contains(&format))
        || others.contains(&format)
}

/// The aspects of a depth format, or `None` for any other.
pub(crate) fn depth_aspects(format: F) -> Option<ImageAspectFlags> {
    match format {
        F::D16_UNORM | F::X8_D24_UNORM_PACK32 | F::D32_SFLOAT => Some(ImageAspectFlags::DEPTH),
        F::D16_UNORM_S8_UINT | F::D24_UNORM_S8_UINT | F::D32_SFLOAT_S8_UINT => {
            Some(ImageAspectFlags::DEPTH | ImageAspectFlags::STENCIL)
        }
        _ => None,
    }
}

/// The size in bytes of an attribute in `format`, and of one of its components.
pub(super) fn attribute_size(role: Role, format: F) -> Option<(u32, u32)> {
    match (role, format) {
        (Role::Position | Role::Normal, F::R32G32B32_SFLOAT) => Some((12, 4)),
        (Role::Position | Role::Normal, F::R32G32B32A32_SFLOAT) => Some((16, 4)),
        (
            Role::Position,
            F::R16G16B16A16_SFLOAT | F::R16G16B16A16_SNORM | F::R16G16B16A16_UNORM,
        ) => Some((8, 2)),
        (Role::Normal, F::R16G16B16A16_SFLOAT | F::R16G16B16A16_SNORM) => Some((8, 2)),
        (Role::Normal, F::R8G8B8A8_SNORM) => Some((4, 1)),
        (Role::Normal, F::A2B10G10R10_SNORM_PACK32) => Some((4, 4)),
        (Role::Uv, F::R32G32_SFLOAT) => Some((8, 4)),
        (Role::Uv, F::R16G16_SFLOAT | F::R16G16_SNORM | F::R16G16_UNORM) => Some((4, 2)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_normalized_formats_of_core_vulkan_are_those_named_so() {
        let core = (1..=F::ASTC_12X12_SRGB_BLOCK.as_raw()).map(F::from_raw);
        for format in core.filter(|&format| depth_aspects(format).is_none()) {
            let name = format!("{format:?}");
            let is_named_so = name.contains("UNORM") || name.contains("SRGB");
            assert_eq!(is_normalized(format), is_named_so, "{name}");
            assert_eq!(is_srgb(format), name.contains("SRGB"), "{name}");
        }
    }
}
