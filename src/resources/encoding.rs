//! What the values that shaders read from an image, and write to it, stand for.

use ash::vk;
use ashfx_shader::bindings::Constants;
use glam::Vec3;

use super::format;
use crate::color::{REFERENCE_WHITE_NITS, decode, nits_to_hdr10};

/// The brightest paper white in HDR10. It keeps a white flash far from the format's 10,000 nits.
const MAX_WHITE_NITS: f32 = 1000.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Encoding {
    /// sRGB-encoded, with white at 1: a UNORM format.
    Srgb,
    /// Linear light, with white at 1: an sRGB format, which the hardware converts, or a float canvas.
    Linear,
    /// Linear light, with white at the view's level. Values may be negative, or not finite.
    Float,
    /// HDR10: PQ, with BT.2020 primaries.
    Pq,
}

impl Encoding {
    /// The specialization constants of a pipeline that draws in it.
    pub fn constants(self, variant: u32, is_premultiplied: bool, is_tilted: bool) -> Constants {
        Constants {
            linear_target: self.is_linear().into(),
            variant,
            premultiplied_target: is_premultiplied.into(),
            float_target: (self == Self::Float).into(),
            hdr10_target: (self == Self::Pq).into(),
            is_tilted: is_tilted.into(),
            is_point: false.into(),
        }
    }

    /// Of an image whose white is 1 whatever the view says, such as a canvas.
    pub fn without_white_level(format: vk::Format) -> Self {
        if format::is_linear(format) { Self::Linear } else { Self::Srgb }
    }

    pub fn is_linear(self) -> bool {
        matches!(self, Self::Linear | Self::Float)
    }

    /// Whether art is filtered and blended in linear light on it, and not in encoded values.
    pub fn mixes_light(self) -> bool {
        self != Self::Srgb
    }

    /// The white level that holds in a view which asks for `level`.
    pub fn white_level(self, level: f32) -> f32 {
        match self {
            Self::Srgb | Self::Linear => 1.0,
            Self::Float => level,
            Self::Pq => level.min(MAX_WHITE_NITS / REFERENCE_WHITE_NITS),
        }
    }

    /// An sRGB-encoded colour in this encoding, like `ashfx_from_encoded`.
    pub fn color(self, encoded: Vec3, white_level: f32) -> Vec3 {
        match self {
            Self::Srgb => encoded,
            Self::Linear => decode(encoded),
            Self::Float => decode(encoded) * white_level,
            Self::Pq => nits_to_hdr10(decode(encoded) * (white_level * REFERENCE_WHITE_NITS)),
        }
    }
}
