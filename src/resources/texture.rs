//! Textures, and what is known of their contents.

use ash::vk;
use glam::{UVec2, Vec4};

use super::{Role, coverage, format, unsupported};
use crate::{
    error::{Error, Result, check_range},
    geometry::Rect,
    limits::MAX_IMAGE_SIZE,
};

/// A texture, for [`Renderer::add_texture`](crate::Renderer::add_texture).
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct TextureDesc<'a> {
    pub(crate) name: &'a str,
    pub(crate) source: TextureSource<'a>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum TextureSource<'a> {
    Pixels(UVec2, &'a [u8]),
    View(vk::ImageView, vk::Format),
}

impl<'a> TextureDesc<'a> {
    /// Rows of RGBA bytes from the top down, with straight alpha. They are copied, and the upload
    /// is part of the next recording that draws anything.
    pub fn rgba8(size: UVec2, pixels: &'a [u8]) -> Self {
        Self { name: "texture", source: TextureSource::Pixels(size, pixels) }
    }

    /// One of the host's own views. Only its top mip level is sampled. Noises and masks are data,
    /// so give them a view that is not sRGB.
    ///
    /// # Safety
    ///
    /// `view` must be a 2D, single-sampled view in `format` of an image with `SAMPLED` usage on the
    /// renderer's device. Whenever a recording that draws with the texture runs, the view must be
    /// alive, in `SHADER_READ_ONLY_OPTIMAL` and visible to fragment shaders.
    pub unsafe fn view(view: vk::ImageView, format: vk::Format) -> Self {
        Self { name: "texture", source: TextureSource::View(view, format) }
    }

    /// The name in captures and in the allocator.
    pub fn name(self, name: &'a str) -> Self {
        Self { name, ..self }
    }

    pub(crate) fn inspect(&self) -> Result<TextureInfo> {
        match self.source {
            TextureSource::Pixels(size, bytes) => {
                check_range("size", size.min_element(), 1, MAX_IMAGE_SIZE)?;
                check_range("size", size.max_element(), 1, MAX_IMAGE_SIZE)?;
                let expected = size.x as usize * size.y as usize * 4;
                if bytes.len() != expected {
                    return Err(Error::invalid(
                        "pixels",
                        format!("{expected} bytes, not {}", bytes.len()),
                    ));
                }
                Ok(coverage::inspect(size, bytes.as_chunks().0))
            }
            TextureSource::View(view, _) if view == vk::ImageView::null() => {
                Err(Error::invalid("view", "an image view, not null"))
            }
            TextureSource::View(_, format) if format::depth_aspects(format).is_some() => {
                Err(unsupported(Role::Texture, format))
            }
            TextureSource::View(_, format) => Ok(TextureInfo {
                min: Vec4::ZERO,
                max: Vec4::ONE,
                visible_part: Rect::UNIT,
                mask_part: Rect::UNIT,
                mask_radii: [0.0, std::f32::consts::SQRT_2],
                is_linear: format::is_linear(format),
            }),
        }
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
    /// Whether it samples as linear light, as sRGB and float formats do.
    pub is_linear: bool,
}
