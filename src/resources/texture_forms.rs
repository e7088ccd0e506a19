//! The forms that uploaded pixels take on the device, and which of them serves each use.

use ash::vk;
use ashfx_shader::bindings::Sampling;
use glam::UVec2;

use super::{
    Encoding, Pixels, Shader, TextureDesc, TextureRole,
    imported::{imported_levels, is_clear},
    texels::{
        Channel, encoded_from_light, encoded_levels, light_of, linear_levels, to_srgb_bytes,
        with_room_for,
    },
};
use crate::error::Result;

/// An image that is made from a texture's pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TextureForm {
    /// As they were given, with one level.
    Data,
    /// Premultiplied and mipmapped in sRGB-encoded values.
    EncodedColor,
    /// Premultiplied and mipmapped in linear light, which is what it samples as.
    LinearColor,
    /// As Godot imports them: straight and mipmapped, with colour bled into clear texels.
    Imported,
    /// The top level of that. It has no image of its own.
    ImportedTop,
    /// As Godot imports them, decoded to linear light before they are filtered.
    ImportedLight,
}

impl TextureForm {
    pub const ALL: [Self; 6] = [
        Self::Data,
        Self::EncodedColor,
        Self::LinearColor,
        Self::Imported,
        Self::ImportedTop,
        Self::ImportedLight,
    ];

    /// For a shader that samples in this way, on an image in `encoding`.
    #[inline]
    pub fn for_use(shader: &Shader, sampling: Sampling, encoding: Encoding) -> Self {
        match sampling {
            Sampling { is_color: true, .. } => Self::color_on(shader.surface.encoding(encoding)),
            Sampling { decodes: true, .. } => Self::ImportedLight,
            Sampling { has_levels: true, .. } => Self::Imported,
            _ if shader.is_godots => Self::ImportedTop,
            _ => Self::Data,
        }
    }

    /// For sampling as colour, on an image in `encoding`.
    pub fn color_on(encoding: Encoding) -> Self {
        if encoding.mixes_light() { Self::LinearColor } else { Self::EncodedColor }
    }
}

/// Which forms a texture can have.
#[derive(Clone, Copy)]
pub(crate) struct TextureForms {
    role: Option<TextureRole>,
    /// Premultiplying changes nothing, so the top level of the encoded colour is the data.
    color_is_data: bool,
    /// Colour may bleed into some of its texels.
    has_clear_texels: bool,
}

impl TextureForms {
    /// A view of the host's has one image for every use.
    pub const OF_VIEW: Self =
        Self { role: Some(TextureRole::Data), color_is_data: false, has_clear_texels: false };

    pub fn of(desc: &TextureDesc<'_>, pixels: Pixels<'_>) -> Self {
        let color_is_data = desc.is_premultiplied
            || match pixels {
                Pixels::Rgba8(channels) => is_as_if_premultiplied(channels),
                Pixels::Rgba16(channels) => is_as_if_premultiplied(channels),
            };
        let has_clear_texels = match pixels {
            Pixels::Rgba8(channels) => channels.as_chunks().0.iter().any(is_clear),
            Pixels::Rgba16(channels) => channels.as_chunks().0.iter().any(is_clear),
        };
        Self {
            role: desc.role,
            color_is_data: color_is_data && !desc.holds_light,
            has_clear_texels: has_clear_texels && desc.bleeds != Some(false),
        }
    }

    /// The form that stands for `wanted`.
    #[inline]
    pub fn serving(self, wanted: TextureForm) -> TextureForm {
        match (self.role, wanted) {
            (Some(TextureRole::Data), _) => TextureForm::Data,
            (Some(TextureRole::MipmappedData), _) => TextureForm::Imported,
            (None, TextureForm::ImportedTop) if self.has_clear_texels => TextureForm::Imported,
            (_, TextureForm::ImportedTop) => self.serving(TextureForm::Data),
            (Some(TextureRole::Color), TextureForm::Data | TextureForm::Imported) => {
                TextureForm::EncodedColor
            }
            (Some(TextureRole::Color), TextureForm::ImportedLight) => TextureForm::LinearColor,
            (None, TextureForm::Data) if self.color_is_data => TextureForm::EncodedColor,
            _ => wanted,
        }
    }

    /// Whether it may be sampled as data without going against its role.
    pub fn is_for_data(self) -> bool {
        self.role != Some(TextureRole::Color)
    }
}

fn is_as_if_premultiplied<C: Channel>(channels: &[C]) -> bool {
    let is_unchanged =
        |texel: &[C; 4]| texel[3].into() == C::MAX || texel[..3] == [C::narrow(0); 3];
    channels.as_chunks().0.iter().all(is_unchanged)
}

/// A texture's pixels, as they are borrowed from the host or from a [`KeptPicture`].
#[derive(Clone, Copy)]
pub(crate) struct GivenPicture<'a> {
    pub name: &'a str,
    pub size: UVec2,
    pub pixels: Pixels<'a>,
    pub is_premultiplied: bool,
    pub holds_light: bool,
    pub bleeds: Option<bool>,
}

impl GivenPicture<'_> {
    /// Gives `take` the format of `form` and its texels: the top level, or all the levels.
    pub fn with_texels<T>(
        &self,
        form: TextureForm,
        take: impl FnOnce(vk::Format, Pixels<'_>) -> Result<T>,
    ) -> Result<T> {
        const BYTES: vk::Format = vk::Format::R8G8B8A8_UNORM;
        const SRGB_BYTES: vk::Format = vk::Format::R8G8B8A8_SRGB;
        const WORDS: vk::Format = vk::Format::R16G16B16A16_UNORM;
        let Self { size, is_premultiplied, .. } = *self;
        // One that is premultiplied must stay black where it is clear.
        let bleeds = if is_premultiplied { Some(false) } else { self.bleeds };
        match (form, self.pixels) {
            (TextureForm::EncodedColor | TextureForm::LinearColor, Pixels::Rgba16(light))
                if self.holds_light =>
            {
                let encoded = encoded_from_light(light.as_chunks().0)?;
                let pixels = Pixels::Rgba16(encoded.as_flattened());
                GivenPicture { pixels, holds_light: false, ..*self }.with_texels(form, take)
            }
            (TextureForm::Data, Pixels::Rgba8(_)) => take(BYTES, self.pixels),
            (TextureForm::Data, Pixels::Rgba16(_)) => take(WORDS, self.pixels),
            (TextureForm::EncodedColor, Pixels::Rgba8(given)) => {
                let levels = encoded_levels(given.as_chunks().0, size, is_premultiplied)?;
                take(BYTES, Pixels::Rgba8(levels.as_flattened()))
            }
            (TextureForm::EncodedColor, Pixels::Rgba16(given)) => {
                let levels = encoded_levels(given.as_chunks().0, size, is_premultiplied)?;
                take(WORDS, Pixels::Rgba16(levels.as_flattened()))
            }
            (TextureForm::LinearColor, Pixels::Rgba8(given)) => {
                let levels =
                    to_srgb_bytes(&linear_levels(given.as_chunks().0, size, is_premultiplied)?)?;
                take(SRGB_BYTES, Pixels::Rgba8(levels.as_flattened()))
            }
            (TextureForm::LinearColor, Pixels::Rgba16(given)) => {
                let levels = linear_levels(given.as_chunks().0, size, is_premultiplied)?;
                take(WORDS, Pixels::Rgba16(levels.as_flattened()))
            }
            (
                TextureForm::Imported | TextureForm::ImportedTop | TextureForm::ImportedLight,
                Pixels::Rgba8(given),
            ) => {
                let levels = imported_levels(given.as_chunks().0, size, bleeds)?;
                let format = if form == TextureForm::ImportedLight { SRGB_BYTES } else { BYTES };
                take(format, Pixels::Rgba8(levels.as_flattened()))
            }
            (
                TextureForm::Imported | TextureForm::ImportedTop | TextureForm::ImportedLight,
                Pixels::Rgba16(given),
            ) => {
                let mut levels = imported_levels(given.as_chunks().0, size, bleeds)?;
                // No format of 16 bits decodes.
                if form == TextureForm::ImportedLight && !self.holds_light {
                    let channels = levels.iter_mut().flat_map(|texel| &mut texel[..3]);
                    channels.for_each(|it| *it = light_of(f32::from(*it) / f32::from(u16::MAX)));
                }
                take(WORDS, Pixels::Rgba16(levels.as_flattened()))
            }
        }
    }

    pub fn keep(&self) -> Result<KeptPicture> {
        fn copy<C: Copy>(channels: &[C]) -> Result<Vec<C>> {
            let mut copy = with_room_for(channels.len())?;
            copy.extend_from_slice(channels);
            Ok(copy)
        }
        let pixels = match self.pixels {
            Pixels::Rgba8(channels) => KeptPixels::Rgba8(copy(channels)?),
            Pixels::Rgba16(channels) => KeptPixels::Rgba16(copy(channels)?),
        };
        let Self { name, size, is_premultiplied, holds_light, bleeds, .. } = *self;
        Ok(KeptPicture { name: name.into(), size, pixels, is_premultiplied, holds_light, bleeds })
    }
}

/// A copy in the host's memory, for the forms that no draw has needed yet.
pub(crate) struct KeptPicture {
    name: String,
    size: UVec2,
    pixels: KeptPixels,
    holds_light: bool,
    bleeds: Option<bool>,
    is_premultiplied: bool,
}

enum KeptPixels {
    Rgba8(Vec<u8>),
    Rgba16(Vec<u16>),
}

impl KeptPicture {
    pub fn given(&self) -> GivenPicture<'_> {
        let pixels = match &self.pixels {
            KeptPixels::Rgba8(channels) => Pixels::Rgba8(channels),
            KeptPixels::Rgba16(channels) => Pixels::Rgba16(channels),
        };
        let Self { size, is_premultiplied, holds_light, bleeds, .. } = *self;
        GivenPicture { name: &self.name, size, pixels, is_premultiplied, holds_light, bleeds }
    }
}
