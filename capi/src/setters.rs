//! Setting an instance's parameters by name, each in one call.

use std::ffi::c_char;

use ashfx::Parameters;

use crate::{
    boundary::{exclusive, guard, text},
    error::AshfxResult,
    instances::AshfxInstance,
    values::AshfxTextureId,
};

/// The whole of the entry point `call`.
#[doc = pointer_rules!()]
unsafe fn set_numbers(
    call: &str,
    instance: *mut AshfxInstance,
    parameter: *const c_char,
    numbers: &[f64],
) -> AshfxResult {
    // SAFETY: the caller's promise.
    guard(call, || unsafe {
        let instance = exclusive(instance, "instance")?;
        Ok(instance.effect.set(text(parameter, "parameter")?, numbers)?)
    })
}

/// Sets the parameter of this name to one number. An angle is in degrees, and a toggle is 0 or 1.
/// After a failure the parameter is as it was.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_set_number(
    instance: *mut AshfxInstance,
    parameter: *const c_char,
    number: f64,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe { set_numbers("ashfx_set_number", instance, parameter, &[number]) }
}

/// Sets the parameter of this name to two numbers, such as a centre or a size.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_set_vec2(
    instance: *mut AshfxInstance,
    parameter: *const c_char,
    x: f64,
    y: f64,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe { set_numbers("ashfx_set_vec2", instance, parameter, &[x, y]) }
}

/// Sets the parameter of this name to three numbers, such as a position in the world or a colour.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_set_vec3(
    instance: *mut AshfxInstance,
    parameter: *const c_char,
    x: f64,
    y: f64,
    z: f64,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe { set_numbers("ashfx_set_vec3", instance, parameter, &[x, y, z]) }
}

/// Sets the parameter of this name to four numbers, such as a colour with alpha, or a rectangle's
/// x, y, width and height.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_set_vec4(
    instance: *mut AshfxInstance,
    parameter: *const c_char,
    x: f64,
    y: f64,
    z: f64,
    w: f64,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe { set_numbers("ashfx_set_vec4", instance, parameter, &[x, y, z, w]) }
}

/// Sets the texture parameter of this name. 0 unsets it.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_set_texture(
    instance: *mut AshfxInstance,
    parameter: *const c_char,
    texture: AshfxTextureId,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    guard("ashfx_set_texture", || unsafe {
        let instance = exclusive(instance, "instance")?;
        let index = instance.effect.find(text(parameter, "parameter")?)?;
        instance.set_texture(index, texture)
    })
}
