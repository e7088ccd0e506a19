//! The host's own effects: draws on the target, and steps of canvases.

use std::ffi::c_char;

use ashfx::{CanvasId, Draw, Painter, ShaderId, Shape, limits::MAX_SCRATCH_PASSES};

use crate::{
    boundary::output,
    checked_renderer::FnEffect,
    draw::AshfxDraw,
    error::{AshfxResult, Failure},
    frame::draw,
    renderer::{AshfxRenderer, enter},
    values::{AshfxCanvasId, AshfxVec2, Bool32},
};

/// Adds an effect of your own, made of `count` draws. If one fails, none is added.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_draw(
    renderer: *mut AshfxRenderer,
    draws: *const AshfxDraw,
    count: u32,
    name: *const c_char,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        enter("ashfx_draw", renderer, |state| {
            let draws = state.draws.read(draws, count)?;
            let paint =
                |painter: &mut Painter<'_>| draws.clone().try_for_each(|it| painter.draw(it));
            draw(&mut state.renderer, &FnEffect(paint), name)
        })
    }
}

/// Adds an effect of several passes. The last of `draws` is on the target. Each of the others, of
/// which there may be 8, draws a scratch image with a shader for `ASHFX_SHADER_FOR_SCRATCH`.
///
/// A scratch image has the viewport's pixels. A pass may read the screen and the images of earlier
/// passes, which count from 0, and is drawn only where later ones read it.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_draw_with_passes(
    renderer: *mut AshfxRenderer,
    draws: *const AshfxDraw,
    count: u32,
    name: *const c_char,
) -> AshfxResult {
    const MAX_DRAWS: usize = MAX_SCRATCH_PASSES as usize + 1;
    // SAFETY: the caller's promises.
    unsafe {
        enter("ashfx_draw_with_passes", renderer, |state| {
            if !(1..=MAX_DRAWS).contains(&(count as usize)) {
                return Err(Failure::invalid("count", &format!("from 1 to {MAX_DRAWS}")));
            }
            let mut all = [Draw::new(ShaderId::default(), Shape::Full); MAX_DRAWS];
            for (slot, given) in all.iter_mut().zip(state.draws.read(draws, count)?) {
                *slot = given;
            }
            let last = count as usize - 1;
            let paint =
                |painter: &mut Painter<'_>| painter.draw_with_passes(&all[..last], all[last]);
            draw(&mut state.renderer, &FnEffect(paint), name)
        })
    }
}

/// Moves the whole picture by `offset`, in the units of flat shapes, with x right and y down.
///
/// All the shakes of a recording add up, to a length of at most 24 pixels or a sixteenth of the
/// viewport's height, whichever is more. One draw applies the sum, in the place of the last shake
/// but after every draw in the 3D world. It reads the screen. In timings the call counts as an effect.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_shake(
    renderer: *mut AshfxRenderer,
    offset: AshfxVec2,
    name: *const c_char,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        enter("ashfx_shake", renderer, |state| {
            let paint = |painter: &mut Painter<'_>| painter.shake(offset.into());
            draw(&mut state.renderer, &FnEffect(paint), name)
        })
    }
}

/// Advances a canvas: clears its back image to zero, makes `count` draws on it, and swaps the two.
///
/// The draws are flat shapes in the canvas's texels. They cannot read the screen, because all steps
/// run before the first draw on the target. In statistics and timings the call counts as an effect.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_step(
    renderer: *mut AshfxRenderer,
    canvas: AshfxCanvasId,
    draws: *const AshfxDraw,
    count: u32,
    name: *const c_char,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        enter("ashfx_step", renderer, |state| {
            let canvas = CanvasId::from_bits(canvas);
            let draws = state.draws.read(draws, count)?;
            let paint = |painter: &mut Painter<'_>| painter.step(canvas, draws.clone());
            draw(&mut state.renderer, &FnEffect(paint), name)
        })
    }
}

/// Whether the next draw of the open recording can read depth: your buffer can be sampled and the
/// view gives its states, or the library's own has been drawn to.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_has_readable_depth(
    renderer: *mut AshfxRenderer,
    has_depth: *mut Bool32,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        enter("ashfx_has_readable_depth", renderer, |state| {
            let has_depth = output(has_depth, "has_depth")?;
            *has_depth = state.renderer.ask_painter(|painter| painter.has_readable_depth())?.into();
            Ok(())
        })
    }
}
