//! Canvases, which trails and other feedback effects keep their state in.

use ashfx::{CanvasDesc, CanvasId, ash::vk, glam::UVec2};

use crate::{
    boundary::output,
    error::AshfxResult,
    growable::{init, read},
    renderer::{AshfxRenderer, enter},
    values::AshfxCanvasId,
};

/// A pair of images that an effect keeps from frame to frame.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct AshfxCanvasDesc {
    struct_size: u32,
    /// In texels. Required.
    size: vk::Extent2D,
    /// The format of both images. `VK_FORMAT_UNDEFINED` stands for `R8_UNORM`, which a trail needs.
    format: vk::Format,
}

growable!(AshfxCanvasDesc ends with format);

/// Fills in the defaults.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_canvas_desc_init(
    out: *mut AshfxCanvasDesc,
    struct_size: usize,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe { init("ashfx_canvas_desc_init", out, struct_size) }
}

/// Creates a blank canvas, for a trail or a feedback effect of your own.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_add_canvas(
    renderer: *mut AshfxRenderer,
    desc: *const AshfxCanvasDesc,
    canvas: *mut AshfxCanvasId,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        enter("ashfx_add_canvas", renderer, |state| {
            let canvas = output(canvas, "canvas")?;
            let given = read(desc, "desc")?;
            let mut desc = CanvasDesc::new(UVec2::new(given.size.width, given.size.height));
            if given.format != vk::Format::UNDEFINED {
                desc = desc.format(given.format);
            }
            *canvas = state.renderer.get()?.add_canvas(&desc)?.to_bits();
            Ok(())
        })
    }
}

/// Makes a canvas blank.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_reset_canvas(
    renderer: *mut AshfxRenderer,
    canvas: AshfxCanvasId,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        enter("ashfx_reset_canvas", renderer, |state| {
            Ok(state.renderer.get()?.reset_canvas(CanvasId::from_bits(canvas))?)
        })
    }
}

/// Gives a canvas another size, and makes it blank.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_resize_canvas(
    renderer: *mut AshfxRenderer,
    canvas: AshfxCanvasId,
    size: vk::Extent2D,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        enter("ashfx_resize_canvas", renderer, |state| {
            let size = UVec2::new(size.width, size.height);
            Ok(state.renderer.get()?.resize_canvas(CanvasId::from_bits(canvas), size)?)
        })
    }
}

/// Forgets a canvas.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_remove_canvas(
    renderer: *mut AshfxRenderer,
    canvas: AshfxCanvasId,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        enter("ashfx_remove_canvas", renderer, |state| {
            Ok(state.renderer.get()?.remove_canvas(CanvasId::from_bits(canvas))?)
        })
    }
}
