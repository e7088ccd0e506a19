//! What some built-in effects offer besides their parameters.

use std::ffi::c_char;

use ashfx::{Cloak, Trail, Whirlpool};

use crate::{
    boundary::{check_pointer, guard, output, shared},
    brushes::AshfxBrush,
    error::{AshfxResult, Failure},
    frame::draw,
    instances::AshfxInstance,
    renderer::{AshfxRenderer, enter},
    values::AshfxVec2,
};

/// The width and height of a cloak's default dissolve noise.
pub const ASHFX_CLOAK_NOISE_SIZE: u32 = 128;
const _: () = assert!(ASHFX_CLOAK_NOISE_SIZE == Cloak::NOISE_SIZE);

/// Writes the texels of the default `dissolve_noise`, row by row, to upload as `R8G8B8A8_UNORM` for
/// your own material. `size` is the room in bytes: 4 for each texel.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_cloak_default_noise(texels: *mut u8, size: usize) -> AshfxResult {
    guard("ashfx_cloak_default_noise", || {
        check_pointer(texels, "texels")?;
        let noise = Cloak::default_noise();
        if size < noise.len() {
            return Err(Failure::invalid("size", &format!("at least {}", noise.len())));
        }
        // SAFETY: the caller promises `size` bytes there.
        unsafe { texels.copy_from_nonoverlapping(noise.as_ptr(), noise.len()) };
        Ok(())
    })
}

/// Adds an instance of "trail" to the open recording, after running the steps that are due. Call it
/// in every frame. The instance needs its canvas, in the default format. From frame to frame a
/// brush is known by its place among the `count` `brushes`.
///
/// The paint advances in fixed steps of your clock, so the frame rate does not change the picture.
/// When the clock goes back, it starts again dry.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_draw_trail_instance(
    renderer: *mut AshfxRenderer,
    instance: *const AshfxInstance,
    brushes: *const AshfxBrush,
    count: u32,
    name: *const c_char,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        enter("ashfx_draw_trail_instance", renderer, |state| {
            let trail = shared(instance, "instance")?.typed::<Trail>()?;
            let brushes = state.brushes.read(brushes, count)?;
            draw(&mut state.renderer, &trail.brushes(&brushes[..count as usize]), name)
        })
    }
}

/// The y of the surface that an instance of "whirlpool" draws over `ground`, which is x and z in
/// the world, in a frame at `time`. Beyond the plane the surface goes on, smooth. It needs no
/// renderer.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_whirlpool_instance_height_at(
    instance: *const AshfxInstance,
    ground: AshfxVec2,
    time: f64,
    height: *mut f32,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    guard("ashfx_whirlpool_instance_height_at", || unsafe {
        let height = output(height, "height")?;
        let whirlpool = shared(instance, "instance")?.typed::<Whirlpool>()?;
        *height = whirlpool.height_at(ground.into(), time)?;
        Ok(())
    })
}

/// The velocity of what floats on an instance of "whirlpool" at `ground`, along x and z in units a
/// second: the swell's in open water, and the foam's towards the funnel's middle.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_whirlpool_instance_flow_at(
    instance: *const AshfxInstance,
    ground: AshfxVec2,
    time: f64,
    flow: *mut AshfxVec2,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    guard("ashfx_whirlpool_instance_flow_at", || unsafe {
        let flow = output(flow, "flow")?;
        let whirlpool = shared(instance, "instance")?.typed::<Whirlpool>()?;
        *flow = whirlpool.flow_at(ground.into(), time)?.into();
        Ok(())
    })
}
