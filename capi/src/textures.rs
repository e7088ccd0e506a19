//! Textures, from pixels or from the host's views.

use std::ffi::{c_char, c_void};

use ashfx::{TextureDesc, TextureId, TextureRole, ash::vk, glam::UVec2};

use crate::{
    boundary::{array, check_flags, has_flag, optional_name, output},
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
    /// One of your own 2D, single-sampled views. A sprite uses all its mip levels.
    view: vk::ImageView,
    /// Any of the `ASHFX_TEXTURE_` bits.
    flags: u64,
}

growable!(AshfxTextureDesc ends with flags);

/// `pixels` has 16 bits a channel.
pub const ASHFX_TEXTURE_16_BIT: u64 = 1;
/// Its colour is already multiplied by its alpha.
pub const ASHFX_TEXTURE_PREMULTIPLIED: u64 = 2;
/// Takes the nearest texel and does not blend, for pixel art.
pub const ASHFX_TEXTURE_NEAREST: u64 = 4;
/// It repeats beyond its edges, as noises do anyway.
pub const ASHFX_TEXTURE_REPEAT: u64 = 8;
/// It is clamped at its edges, as sprites and masks are anyway.
pub const ASHFX_TEXTURE_CLAMP: u64 = 16;
/// It is only a sprite. This or the next saves memory where pixels are not all opaque.
pub const ASHFX_TEXTURE_ONLY_COLOR: u64 = 32;
/// It is only a noise or a mask.
pub const ASHFX_TEXTURE_ONLY_DATA: u64 = 64;
/// In place of `REPEAT`: it repeats, and every other copy is mirrored.
pub const ASHFX_TEXTURE_MIRRORED_REPEAT: u64 = 128;

const KNOWN_FLAGS: u64 = ASHFX_TEXTURE_16_BIT
    | ASHFX_TEXTURE_PREMULTIPLIED
    | ASHFX_TEXTURE_NEAREST
    | ASHFX_TEXTURE_REPEAT
    | ASHFX_TEXTURE_CLAMP
    | ASHFX_TEXTURE_ONLY_COLOR
    | ASHFX_TEXTURE_ONLY_DATA
    | ASHFX_TEXTURE_MIRRORED_REPEAT;

impl AshfxTextureDesc {
    /// # Safety
    ///
    /// As for `ashfx_add_texture`.
    unsafe fn to_desc<'a>(self) -> Outcome<TextureDesc<'a>> {
        // SAFETY: the caller's promises.
        unsafe {
            let desc = if self.view == vk::ImageView::null() {
                let size = UVec2::new(self.size.width, self.size.height);
                if has_flag(self.flags, ASHFX_TEXTURE_16_BIT) {
                    let count = self.pixels_size / size_of::<u16>();
                    TextureDesc::rgba16(size, array(self.pixels.cast(), count, "pixels")?)
                } else {
                    TextureDesc::rgba8(size, array(self.pixels.cast(), self.pixels_size, "pixels")?)
                }
            } else if self.pixels.is_null() {
                TextureDesc::view(self.view, self.format)
            } else {
                return Err(Failure::invalid("pixels", "null where there is a `view`"));
            };
            self.with_flags(optional_name(self.name)?.map_or(desc, |name| desc.name(name)))
        }
    }

    fn with_flags(self, desc: TextureDesc<'_>) -> Outcome<TextureDesc<'_>> {
        check_flags(self.flags, KNOWN_FLAGS)?;
        let has = |flag| has_flag(self.flags, flag);
        let desc = desc
            .premultiplied(has(ASHFX_TEXTURE_PREMULTIPLIED))
            .nearest(has(ASHFX_TEXTURE_NEAREST));
        let mirrors = has(ASHFX_TEXTURE_MIRRORED_REPEAT);
        let desc = match (has(ASHFX_TEXTURE_REPEAT) || mirrors, has(ASHFX_TEXTURE_CLAMP)) {
            (true, false) if mirrors => desc.mirrored_repeat(),
            (false, false) => desc,
            (true, true) => return Err(Failure::invalid("flags", "REPEAT or CLAMP, not both")),
            (repeats, _) => desc.repeat(repeats),
        };
        match (has(ASHFX_TEXTURE_ONLY_COLOR), has(ASHFX_TEXTURE_ONLY_DATA)) {
            (false, false) => Ok(desc),
            (true, false) => Ok(desc.only_as(TextureRole::Color)),
            (false, true) => Ok(desc.only_as(TextureRole::Data)),
            (true, true) => Err(Failure::invalid("flags", "ONLY_COLOR or ONLY_DATA, not both")),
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
/// `SHADER_READ_ONLY_OPTIMAL` and visible to fragment shaders, and to vertex shaders if a Godot
/// shader's `vertex()` samples it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_add_texture(
    renderer: *mut AshfxRenderer,
    desc: *const AshfxTextureDesc,
    texture: *mut AshfxTextureId,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        enter("ashfx_add_texture", renderer, |state| {
            let texture = output(texture, "texture")?;
            let desc = read(desc, "desc")?.to_desc()?;
            *texture = state.renderer.get()?.add_texture(&desc)?.to_bits();
            Ok(())
        })
    }
}

/// Bounds on the values that sampling a texture can give, so that an effect can draw and copy less.
/// The texels of your own views are unknown, so they get the widest bounds.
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
    /// An inner and an outer radius about the centre, where 1 is half the texture's size. Outside
    /// this ring, red and green are 0.
    mask_radii: [f32; 2],
    /// Whether it samples as linear light, as sRGB and float formats do.
    is_linear: Bool32,
    /// Its size in texels, or 0 by 0 for one of your own views.
    size: vk::Extent2D,
}

growable!(AshfxTextureInfo ends with size);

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
            let found = if state.renderer.is_recording() {
                state.renderer.ask_painter(|painter| painter.texture_info(texture))??
            } else {
                state.renderer.get()?.texture_info(texture)?
            };
            let value = AshfxTextureInfo {
                struct_size: 0,
                min: found.min.into(),
                max: found.max.into(),
                visible_part: found.visible_part.into(),
                mask_part: found.mask_part.into(),
                mask_radii: found.mask_radii,
                is_linear: found.is_linear.into(),
                size: found
                    .size
                    .map(|size| vk::Extent2D { width: size.x, height: size.y })
                    .unwrap_or_default(),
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
            Ok(state.renderer.get()?.remove_texture(TextureId::from_bits(texture))?)
        })
    }
}
