//! Textures, from pixels or from the host's views.

use std::ffi::{c_char, c_void};

use ashfx::{TextureDesc, TextureId, ash::vk, glam::UVec2};

use crate::{
    boundary::{array, optional_name, output},
    error::{AshfxResult, Failure, Outcome},
    growable::{init, read, write},
    renderer::{AshfxRenderer, enter},
    values::{AshfxRect, AshfxTextureId, AshfxVec4, Bool32},
};

/// A texture: either `pixels` with their size, or `view` with its format.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct AshfxTextureDesc {
    struct_size: u32,
    /// The width and height of `pixels`.
    size: vk::Extent2D,
    /// The format of `view`. Noises and masks are data, so give them a view that is not sRGB.
    format: vk::Format,
    /// The name in captures and in the allocator. May be null.
    name: *const c_char,
    /// Rows of RGBA bytes from the top down, with straight alpha. They are copied, and the upload
    /// is part of the next recording that draws anything.
    pixels: *const c_void,
    /// The size of `pixels` in bytes.
    pixels_size: usize,
    /// One of your own 2D, single-sampled views. Only its top mip level is sampled.
    view: vk::ImageView,
}

growable!(AshfxTextureDesc ends with view);

impl AshfxTextureDesc {
    /// # Safety
    ///
    /// As for `ashfx_add_texture`.
    unsafe fn to_desc<'a>(self) -> Outcome<TextureDesc<'a>> {
        // SAFETY: the caller's promises.
        unsafe {
            let desc = if self.view == vk::ImageView::null() {
                let pixels = array(self.pixels.cast(), self.pixels_size, "pixels")?;
                TextureDesc::rgba8(UVec2::new(self.size.width, self.size.height), pixels)
            } else if self.pixels.is_null() {
                TextureDesc::view(self.view, self.format)
            } else {
                return Err(Failure::invalid("pixels", "null where there is a `view`"));
            };
            Ok(optional_name(self.name)?.map_or(desc, |name| desc.name(name)))
        }
    }
}

/// Fills in the defaults.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_texture_desc_init(
    out: *mut AshfxTextureDesc,
    struct_size: usize,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe { init("ashfx_texture_desc_init", out, struct_size) }
}

/// Registers a texture.
///
/// # Safety
///
/// Whenever a recording that draws with a `view` runs, the view is alive, in
/// `SHADER_READ_ONLY_OPTIMAL` and visible to fragment shaders.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_add_texture(
    renderer: *mut AshfxRenderer,
    desc: *const AshfxTextureDesc,
    texture: *mut AshfxTextureId,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        enter("ashfx_add_texture", renderer, |state| {
            let (texture, desc) = (output(texture, "texture")?, read(desc, "desc")?.to_desc()?);
            *texture = state.engine.renderer()?.add_texture(&desc)?.to_bits();
            Ok(())
        })
    }
}

/// Bounds on what sampling a texture can give, so that an effect can draw and copy less. Those of
/// one of your own views are the widest.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct AshfxTextureInfo {
    struct_size: u32,
    /// The least value of each channel.
    min: AshfxVec4,
    /// The greatest value of each channel.
    max: AshfxVec4,
    /// Outside this, in texture coordinates, alpha is 0.
    visible_part: AshfxRect,
    /// Outside this, in texture coordinates, red and green are 0.
    mask_part: AshfxRect,
    /// Outside this ring about the centre, in half-sizes, red and green are 0.
    mask_radii: [f32; 2],
    /// Whether it samples as linear light, as sRGB and float formats do.
    is_linear: Bool32,
}

growable!(AshfxTextureInfo ends with is_linear);

/// What is known of a texture's contents. A recording may be open.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_get_texture_info(
    renderer: *mut AshfxRenderer,
    texture: AshfxTextureId,
    info: *mut AshfxTextureInfo,
    struct_size: usize,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        enter("ashfx_get_texture_info", renderer, |state| {
            let texture = TextureId::from_bits(texture);
            let found = match state.engine.is_recording() {
                true => state.engine.ask_painter(|painter| painter.texture_info(texture))?,
                false => state.engine.renderer()?.texture_info(texture),
            }?;
            let value = AshfxTextureInfo {
                struct_size: 0,
                min: found.min.into(),
                max: found.max.into(),
                visible_part: found.visible_part.into(),
                mask_part: found.mask_part.into(),
                mask_radii: found.mask_radii,
                is_linear: found.is_linear.into(),
            };
            write(value, info, struct_size, "info")
        })
    }
}

/// Forgets a texture.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_remove_texture(
    renderer: *mut AshfxRenderer,
    texture: AshfxTextureId,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        enter("ashfx_remove_texture", renderer, |state| {
            Ok(state.engine.renderer()?.remove_texture(TextureId::from_bits(texture))?)
        })
    }
}
