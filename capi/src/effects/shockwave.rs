//! The shockwave.

use std::ffi::c_char;

use ashfx::{Shockwave, glam::Vec2};

use crate::{
    error::AshfxResult,
    frame::draw,
    growable::{init, read},
    renderer::{AshfxRenderer, enter},
    values::{AshfxTextureId, AshfxVec2, Bool32},
};

/// A quad that pushes the picture outwards from its centre, along a ring or a mask.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct AshfxShockwave {
    struct_size: u32,
    /// The centre, in pixels.
    center: AshfxVec2,
    /// The width and height, in pixels.
    size: AshfxVec2,
    /// The clockwise turn, in radians.
    rotation: f32,
    /// How hard it pushes, from 0 to 1.
    strength: f32,
    /// The ring's radius, in half-sizes.
    radius: f32,
    /// How far the ring reaches to either side of its radius, in half-sizes.
    width: f32,
    /// Measures the push in viewport heights along both axes, so it is no stronger sideways.
    isotropic: Bool32,
    /// Takes the ring's place: red scales the push along x, and green along y. May be 0.
    mask: AshfxTextureId,
    /// Its alpha blends the pushed picture with the one beneath. With 0 it is opaque.
    sprite: AshfxTextureId,
}

growable!(AshfxShockwave ends with sprite);

parameters! {
    AshfxShockwave => Shockwave = Shockwave::new(Vec2::ZERO, 0.0);
    center, size, rotation, strength, radius, width, isotropic;
    textures: mask, sprite;
}

impl AshfxShockwave {
    pub(crate) fn to_effect(self) -> Shockwave {
        self.with_parameters(Shockwave::new(Vec2::ZERO, 0.0))
    }
}

/// Fills in the defaults.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_shockwave_init(
    out: *mut AshfxShockwave,
    struct_size: usize,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe { init("ashfx_shockwave_init", out, struct_size) }
}

/// Adds a shockwave to the open recording.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_draw_shockwave(
    renderer: *mut AshfxRenderer,
    shockwave: *const AshfxShockwave,
    name: *const c_char,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        enter("ashfx_draw_shockwave", renderer, |state| {
            draw(&mut state.engine, &read(shockwave, "shockwave")?.to_effect(), name)
        })
    }
}
