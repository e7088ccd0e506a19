//! Random ranges, curves and gradients for an instance's parameters.

use std::ffi::c_char;

use ashfx::{Curve, Gradient, Parameters, Variation};

use crate::{
    boundary::{array, exclusive, guard, text},
    error::{AshfxResult, Failure, Outcome},
    instances::AshfxInstance,
    values::{AshfxVec4, Bool32},
};

/// A point of a curve.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct AshfxCurvePoint {
    /// From 0 to 1: a fraction of a particle's life, or of a ribbon's length.
    place: f32,
    /// What multiplies the parameter there.
    value: f32,
}

/// A point of a gradient.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct AshfxGradientPoint {
    /// From 0 to 1.
    place: f32,
    /// sRGB-encoded, with straight alpha.
    color: AshfxVec4,
}

/// As the `axis` of `ashfx_set_curve`: a number, or all of a vector.
pub const ASHFX_EVERY_AXIS: u32 = 0xFFFF_FFFF;

/// The whole of the entry point `call`. `change` is also told how many numbers the parameter has.
#[doc = pointer_rules!()]
unsafe fn vary(
    call: &str,
    instance: *mut AshfxInstance,
    parameter: *const c_char,
    change: impl FnOnce(&mut Variation, usize) -> Outcome,
) -> AshfxResult {
    // SAFETY: the caller's promise.
    guard(call, || unsafe {
        let (instance, name) = (exclusive(instance, "instance")?, text(parameter, "parameter")?);
        let index = instance.effect.find(name)? as u32;
        let axes = instance.parameters.get(index)?.parameter.kind().components();
        let mut variation = instance.effect.variation(name).unwrap_or_default();
        change(&mut variation, axes)?;
        Ok(instance.effect.set_variation(name, &variation)?)
    })
}

/// `None` for no points.
#[doc = pointer_rules!()]
unsafe fn gradient(
    points: *const AshfxGradientPoint,
    count: u32,
    stepped: Bool32,
) -> Outcome<Option<Gradient>> {
    // SAFETY: the caller's promise.
    let points = unsafe { array(points, count as usize, "points") }?;
    let colors = points.iter().map(|point| (point.place, point.color.into()));
    let gradient = (count > 0).then(|| Gradient::new(colors)).transpose()?;
    Ok(gradient.map(|it| if stepped.get() { it.stepped() } else { it }))
}

/// Makes a parameter a random mix of `low` and `high`, which have `count` numbers each. One number
/// stands for every axis of a vector. Setting a value takes the place of the range.
///
/// This and the next three are for parameters whose `flags` allow them. They
/// allocate, and keep what the others have set.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_set_random(
    instance: *mut AshfxInstance,
    parameter: *const c_char,
    low: *const f64,
    high: *const f64,
    count: u32,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        vary("ashfx_set_random", instance, parameter, |variation, _| {
            let ends = [array(low, count as usize, "low")?, array(high, count as usize, "high")?];
            variation.random = Some(ends.map(Vec::from));
            Ok(())
        })
    }
}

/// Multiplies a number or a vector by a curve of up to 32 points in order, or by none if `count` is
/// 0. `axis` is 0, 1, 2 or `ASHFX_EVERY_AXIS`. If it is `stepped`, each point holds until the next.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_set_curve(
    instance: *mut AshfxInstance,
    parameter: *const c_char,
    axis: u32,
    points: *const AshfxCurvePoint,
    count: u32,
    stepped: Bool32,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        vary("ashfx_set_curve", instance, parameter, |Variation { curves, .. }, axes| {
            let points = array(points, count as usize, "points")?.iter();
            let curve = (count > 0).then(|| Curve::new(points.map(|it| (it.place, it.value))));
            let curve = curve.transpose()?.map(|it| if stepped.get() { it.stepped() } else { it });
            if axis == ASHFX_EVERY_AXIS {
                *curves = curve.into_iter().collect();
                return Ok(());
            }
            curves.resize(axes, curves.first().copied().unwrap_or(Curve::ONE));
            let no_axis = || Failure::invalid("axis", "one that the parameter has");
            *curves.get_mut(axis as usize).ok_or_else(no_axis)? = curve.unwrap_or(Curve::ONE);
            Ok(())
        })
    }
}

/// Multiplies a colour by a gradient, as `ashfx_set_curve` multiplies a number by a curve.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_set_gradient(
    instance: *mut AshfxInstance,
    parameter: *const c_char,
    points: *const AshfxGradientPoint,
    count: u32,
    stepped: Bool32,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        vary("ashfx_set_gradient", instance, parameter, |variation, _| {
            gradient(points, count, stepped).map(|it| variation.gradient = it)
        })
    }
}

/// Multiplies a colour by a random pick from a gradient. A `count` of 0 removes the palette.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_set_palette(
    instance: *mut AshfxInstance,
    parameter: *const c_char,
    points: *const AshfxGradientPoint,
    count: u32,
    stepped: Bool32,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        vary("ashfx_set_palette", instance, parameter, |variation, _| {
            gradient(points, count, stepped).map(|it| variation.palette = it)
        })
    }
}
