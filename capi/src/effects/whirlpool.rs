//! The whirlpool.

use std::ffi::c_char;

use ashfx::{
    Whirlpool,
    glam::{Vec2, Vec3},
};

use crate::{
    boundary::{guard, output, shared},
    error::AshfxResult,
    frame::draw,
    growable::{init, read},
    instances::AshfxInstance,
    renderer::{AshfxRenderer, enter},
    values::{AshfxTextureId, AshfxVec2, AshfxVec3},
};

/// An opaque, unlit, depth-tested water plane in a right-handed world with y up. It needs a camera.
/// All its terms are in world space, so the funnel does not move with `origin`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct AshfxWhirlpool {
    struct_size: u32,
    /// The middle of the plane.
    origin: AshfxVec3,
    /// The plane's size in x and z.
    extent: AshfxVec2,
    /// The squares along each side.
    cells: u32,
    /// The funnel's x and z in the world.
    center: AshfxVec2,
    /// The funnel's radius, in fives of units.
    scale: f32,
    /// How far the funnel sinks.
    depth: f32,
    /// The colour of open water.
    water_color: AshfxVec3,
    /// The colour at the bottom of the funnel.
    deep_color: AshfxVec3,
    /// How fast the foam is drawn in, in repeats of its noise a second.
    foam_speed: f32,
    /// The repeats of that noise in five units of radius.
    foam_tiling: f32,
    /// The repeats of that noise round the funnel.
    foam_turns: i32,
    /// The spiral's turns a second.
    spiral_speed: f32,
    /// The spiral's windings in five units of radius.
    spiral_tiling: f32,
    /// How fast the swell travels along x and z, in units a second.
    wave_speed: f32,
    /// There is foam where its red is 0.5 or more. With 0 it is a built-in noise.
    noise: AshfxTextureId,
}

growable!(AshfxWhirlpool ends with noise);

parameters! {
    AshfxWhirlpool => Whirlpool = Whirlpool::new(Vec3::ZERO, Vec2::ZERO);
    origin, extent, cells, center, scale, depth, water_color, deep_color, foam_speed, foam_tiling,
    foam_turns, spiral_speed, spiral_tiling, wave_speed;
    textures: noise;
}

impl AshfxWhirlpool {
    fn to_effect(self) -> Whirlpool {
        self.with_parameters(Whirlpool::new(Vec3::ZERO, Vec2::ZERO))
    }
}

/// Fills in the defaults.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_whirlpool_init(
    out: *mut AshfxWhirlpool,
    struct_size: usize,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe { init("ashfx_whirlpool_init", out, struct_size) }
}

/// Adds a whirlpool to the open recording.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_draw_whirlpool(
    renderer: *mut AshfxRenderer,
    whirlpool: *const AshfxWhirlpool,
    name: *const c_char,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        enter("ashfx_draw_whirlpool", renderer, |state| {
            draw(&mut state.engine, &read(whirlpool, "whirlpool")?.to_effect(), name)
        })
    }
}

/// The y of the drawn surface over `ground`, which is x and z in the world, in a frame at `time`.
/// Beyond the plane the surface goes on, smooth. It needs no renderer.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_whirlpool_height_at(
    whirlpool: *const AshfxWhirlpool,
    ground: AshfxVec2,
    time: f64,
    height: *mut f32,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    guard("ashfx_whirlpool_height_at", || unsafe {
        let height = output(height, "height")?;
        let whirlpool = read(whirlpool, "whirlpool")?.to_effect();
        *height = whirlpool.height_at(ground.into(), time)?;
        Ok(())
    })
}

/// The velocity of what floats at `ground`, along x and z in units a second: the swell's in open
/// water, and the foam's towards the funnel's middle.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_whirlpool_flow_at(
    whirlpool: *const AshfxWhirlpool,
    ground: AshfxVec2,
    time: f64,
    flow: *mut AshfxVec2,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    guard("ashfx_whirlpool_flow_at", || unsafe {
        let flow = output(flow, "flow")?;
        let whirlpool = read(whirlpool, "whirlpool")?.to_effect();
        *flow = whirlpool.flow_at(ground.into(), time)?.into();
        Ok(())
    })
}

/// `ashfx_whirlpool_height_at` for an instance of "whirlpool".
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

/// `ashfx_whirlpool_flow_at` for an instance of "whirlpool".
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
