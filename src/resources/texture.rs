//! Textures, and what is known of their contents.

use ash::vk;
use glam::{UVec2, Vec4};

use super::{Encoding, Role, coverage, format, texels::Channel, unsupported};
use crate::{
    color::encode_channel,
    error::{Error, Result, check_range},
    geometry::Rect,
    limits::MAX_IMAGE_SIZE,
};

/// A texture, for [`Renderer::add_texture`](crate::Renderer::add_texture).
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct TextureDesc<'a> {
    pub(crate) name: &'a str,
    pub(crate) contents: TextureContents<'a>,
    /// It takes the place of the pixels in `contents`.
    pub(crate) generator: Option<Generator>,
    pub(crate) role: Option<TextureRole>,
    pub(crate) is_premultiplied: bool,
    /// Whether its 16-bit pixels are premultiplied linear light where they are taken as colour.
    pub(crate) holds_light: bool,
    /// Whether colour bleeds into its clear texels for Godot's shaders. If unset, its pixels decide.
    pub(crate) bleeds: Option<bool>,
    is_nearest: bool,
    pub(crate) wrap: Option<Wrap>,
}

/// What a texture shows beyond its edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Wrap {
    Clamp,
    Repeat,
    Mirror,
}

impl Wrap {
    pub fn repeating_if(repeats: bool) -> Self {
        if repeats { Self::Repeat } else { Self::Clamp }
    }
}

/// The one use of a texture, for [`TextureDesc::only_as`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TextureRole {
    /// A sprite. It is kept premultiplied, with mip levels.
    Color,
    /// A noise or a mask. It is kept as it was given.
    Data,
    /// Data with mip levels, for `ashfx_repeated_level`.
    MipmappedData,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Pixels<'a> {
    Rgba8(&'a [u8]),
    Rgba16(&'a [u16]),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum TextureContents<'a> {
    Pixels(UVec2, Pixels<'a>),
    /// RGBA with straight alpha. Like a view, it has one image for every use, with one level.
    HalfFloats(UVec2, &'a [u16]),
    View(vk::ImageView, vk::Format),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Generator {
    pub size: UVec2,
    pub pixels: fn() -> Vec<u8>,
}

impl<'a> TextureDesc<'a> {
    /// Rows of RGBA bytes from the top down, with straight alpha. They are copied, and the upload
    /// is part of the next recording that draws anything.
    pub fn rgba8(size: UVec2, pixels: &'a [u8]) -> Self {
        Self::new(TextureContents::Pixels(size, Pixels::Rgba8(pixels)))
    }

    /// As [`rgba8`](Self::rgba8), with 16 bits a channel, for a noise or a mask that must be
    /// smooth.
    pub fn rgba16(size: UVec2, pixels: &'a [u16]) -> Self {
        Self::new(TextureContents::Pixels(size, Pixels::Rgba16(pixels)))
    }

    /// The same with the bits of half floats, for values outside 0 to 1.
    pub(crate) fn half_floats(size: UVec2, pixels: &'a [u16]) -> Self {
        Self::new(TextureContents::HalfFloats(size, pixels)).only_as(TextureRole::Data)
    }

    /// As [`rgba8`](Self::rgba8), but `pixels` is called only when the texture is first needed, or
    /// by [`prepare`](crate::Renderer::prepare). A wrong size is reported then.
    pub fn rgba8_on_demand(size: UVec2, pixels: fn() -> Vec<u8>) -> Self {
        Self { generator: Some(Generator { size, pixels }), ..Self::rgba8(size, &[]) }
    }

    /// One of the host's own views. A sprite uses all its mip levels. Noises and masks are data,
    /// read from the top level, so a draw that would read an sRGB view as one is refused.
    ///
    /// # Safety
    ///
    /// `view` must be a 2D, single-sampled view in `format` of an image with `SAMPLED` usage on the
    /// renderer's device. Whenever a recording that draws with the texture runs, the view must be
    /// alive, in `SHADER_READ_ONLY_OPTIMAL` and visible to fragment shaders, and to vertex shaders
    /// if a Godot shader's `vertex()` samples it.
    pub unsafe fn view(view: vk::ImageView, format: vk::Format) -> Self {
        Self::new(TextureContents::View(view, format))
    }

    /// The name in captures and in the allocator.
    pub fn name(self, name: &'a str) -> Self {
        Self { name, ..self }
    }

    /// Whether its colour is already multiplied by its alpha. Default: false.
    pub fn premultiplied(self, is_premultiplied: bool) -> Self {
        Self { is_premultiplied, ..self }
    }

    /// Takes the nearest texel and does not blend, for pixel art. Default: false.
    pub fn nearest(self, is_nearest: bool) -> Self {
        Self { is_nearest, ..self }
    }

    /// Whether it repeats beyond its edges, or is clamped. Default: noises repeat, and others do not.
    pub fn repeat(self, repeats: bool) -> Self {
        Self { wrap: Some(Wrap::repeating_if(repeats)), ..self }
    }

    /// Makes it repeat with every other copy mirrored. This overrides [`repeat`](Self::repeat).
    pub fn mirrored_repeat(self) -> Self {
        Self { wrap: Some(Wrap::Mirror), ..self }
    }

    /// Saves memory. Without this, pixels that are not all opaque are kept for both roles.
    pub fn only_as(self, role: TextureRole) -> Self {
        Self { role: Some(role), ..self }
    }

    fn new(contents: TextureContents<'a>) -> Self {
        Self {
            name: "texture",
            contents,
            generator: None,
            role: None,
            holds_light: false,
            is_premultiplied: false,
            is_nearest: false,
            bleeds: None,
            wrap: None,
        }
    }

    /// The same settings for other pixels, with no name.
    pub(super) fn with_rgba8<'b>(&self, size: UVec2, pixels: &'b [u8]) -> TextureDesc<'b> {
        let &Self { role, is_premultiplied, is_nearest, wrap, .. } = self;
        TextureDesc { role, is_premultiplied, is_nearest, wrap, ..TextureDesc::rgba8(size, pixels) }
    }

    pub(crate) fn inspect(&self) -> Result<TextureInfo> {
        let mut info = self.inspect_contents()?;
        let is_converted = info.size.is_some() && !self.is_only_data();
        info.is_premultiplied = self.is_premultiplied || is_converted;
        info.has_color_forms = is_converted;
        if self.holds_light {
            // As colour it is encoded, which raises it.
            info.max = info.max.truncate().map(encode_channel).extend(info.max.w).max(info.max);
        }
        info.is_nearest = self.is_nearest;
        info.is_mipmapped_data = self.role == Some(TextureRole::MipmappedData);
        info.wrap = self.wrap;
        if self.role == Some(TextureRole::Color) && info.min.w < 1.0 {
            // Read as data, it is premultiplied all the same.
            info.min *= Vec4::W;
        }
        if self.wrap == Some(Wrap::Repeat) {
            // Each edge then blends with the opposite one.
            let TextureInfo { visible_part, mask_part, mask_radii, .. } = TextureInfo::UNKNOWN;
            info = TextureInfo { visible_part, mask_part, mask_radii, ..info };
        }
        Ok(info)
    }

    fn is_only_data(&self) -> bool {
        matches!(self.role, Some(TextureRole::Data | TextureRole::MipmappedData))
    }

    fn inspect_contents(&self) -> Result<TextureInfo> {
        match self.contents {
            TextureContents::Pixels(size, Pixels::Rgba8(channels)) => {
                inspect_pixels(size, channels)
            }
            TextureContents::Pixels(size, Pixels::Rgba16(channels)) => {
                inspect_pixels(size, channels)
            }
            TextureContents::HalfFloats(size, channels) => {
                check_size(size, channels)?;
                Ok(TextureInfo { size: Some(size), is_normalized: false, ..TextureInfo::UNKNOWN })
            }
            TextureContents::View(view, _) if view == vk::ImageView::null() => {
                Err(Error::invalid("view", "an image view, not null"))
            }
            TextureContents::View(_, format) if format::depth_aspects(format).is_some() => {
                Err(unsupported(Role::Texture, format))
            }
            TextureContents::View(_, format) if format::is_srgb(format) && self.is_only_data() => {
                Err(unsupported(Role::DataTexture, format))
            }
            TextureContents::View(_, format) => Ok(TextureInfo {
                srgb_format: format::is_srgb(format).then_some(format),
                is_linear: format::is_linear(format),
                is_normalized: format::is_normalized(format),
                ..TextureInfo::UNKNOWN
            }),
        }
    }
}

fn inspect_pixels<C: Channel>(size: UVec2, channels: &[C]) -> Result<TextureInfo> {
    check_size(size, channels).map(|()| coverage::inspect(size, channels.as_chunks().0))
}

fn check_size<C>(size: UVec2, channels: &[C]) -> Result<()> {
    check_range("size", size.min_element(), 1, MAX_IMAGE_SIZE)?;
    check_range("size", size.max_element(), 1, MAX_IMAGE_SIZE)?;
    let expected = size.x as usize * size.y as usize * size_of::<[C; 4]>();
    match size_of_val(channels) {
        given if given == expected => Ok(()),
        given => Err(Error::invalid("pixels", format!("{expected} bytes, not {given}"))),
    }
}

/// Bounds on what sampling a texture can give, so that an effect can draw and copy less.
///
/// The pixels of a host's own view are unknown, so its bounds are the widest.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TextureInfo {
    /// The least value of each channel.
    pub min: Vec4,
    /// The greatest value of each channel.
    pub max: Vec4,
    /// Outside this, in texture coordinates, alpha is 0.
    pub visible_part: Rect,
    /// Outside this, in texture coordinates, red and green are 0.
    pub mask_part: Rect,
    /// Outside this ring about the centre, in half-sizes, red and green are 0.
    pub mask_radii: [f32; 2],
    /// Whether its values are linear light, as those of a lent sRGB or float view are.
    pub is_linear: bool,
    /// Its size in texels. `None` for a view of the host's.
    pub size: Option<UVec2>,
    /// Whether it is premultiplied where it is sampled as colour.
    pub is_premultiplied: bool,
    /// Whether `min` and `max` are sure to hold, which they are not for floats or signed numbers.
    pub(crate) is_normalized: bool,
    /// Of a lent view that decodes its texels, and so cannot be data.
    pub(crate) srgb_format: Option<vk::Format>,
    /// Whether the library makes its mip levels, in the values that each target filters.
    pub(crate) has_color_forms: bool,
    pub(crate) is_mipmapped_data: bool,
    pub(crate) is_nearest: bool,
    pub(crate) wrap: Option<Wrap>,
}

impl TextureInfo {
    pub(super) const UNKNOWN: Self = Self {
        min: Vec4::ZERO,
        max: Vec4::ONE,
        visible_part: Rect::UNIT,
        mask_part: Rect::UNIT,
        mask_radii: [0.0, std::f32::consts::SQRT_2],
        is_linear: false,
        size: None,
        is_normalized: true,
        is_premultiplied: false,
        srgb_format: None,
        has_color_forms: false,
        is_mipmapped_data: false,
        is_nearest: false,
        wrap: None,
    };

    /// Whether a sampler that decodes gets linear light from it.
    #[inline]
    pub(crate) fn can_give_light(&self) -> bool {
        self.is_linear || self.has_color_forms
    }

    /// Whether, as colour on an image in `encoding`, it samples as linear light.
    #[inline]
    pub(crate) fn is_linear_on(&self, encoding: Encoding) -> bool {
        self.is_linear || (self.has_color_forms && encoding.mixes_light())
    }
}
