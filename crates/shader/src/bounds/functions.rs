//! The functions of GLSL over ranges, each with more error than Vulkan allows it.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use super::range::{ROUNDING, Range};

/// The absolute error of a sine or a cosine: twice what Vulkan allows.
pub(super) const SINE_ERROR: f64 = 1.0 / 1024.0;
/// Of an inverse function, or `tanh`. Vulkan allows `atan` 4096 last places, which at π is half this.
const ANGLE_ERROR: f64 = 1.0 / 512.0;
/// Of a logarithm near 1: four times what Vulkan allows.
const LOGARITHM_ERROR: f64 = 1.0 / 524_288.0;
/// With a larger exponent, the error of a logarithm can leave nothing of a power.
const LARGEST_EXPONENT: f64 = 1e6;
/// The relative error of a root or a power.
const POWER_ERROR: f64 = 1e-4;
const SIGNED_UNIT: Range = Range::new(-1.0, 1.0);

pub(super) fn fract(x: Range) -> Range {
    let whole = x.min.floor();
    match x.is_bounded() && x.max < whole + 1.0 {
        true => (x - Range::exactly(whole)).clamped(0.0, 1.0),
        false => Range::UNIT.or_nan(!x.is_bounded()),
    }
}

pub(super) fn modulo(x: Range, period: Range) -> Range {
    let periods = (x / period).map(f64::floor);
    if periods.single().is_some() {
        return x - period * periods;
    }
    let error = 2.0 * ROUNDING * (x.magnitude() + period.magnitude());
    match periods.is_infinite() {
        true => Range::ANY,
        false => period.union(Range::exactly(0)).grown(error).or_nan(x.may_be_nan),
    }
}

pub(super) fn sin(x: Range) -> Range {
    wave(x, 0.0)
}

pub(super) fn cos(x: Range) -> Range {
    wave(x, FRAC_PI_2)
}

/// The sine of `x + phase`. Vulkan promises no precision beyond half a turn either way, so there it
/// may be any value that a sine has.
fn wave(x: Range, phase: f64) -> Range {
    if x.magnitude() > PI || x.may_be_nan {
        return SIGNED_UNIT.grown(SINE_ERROR).or_nan(!x.is_bounded());
    }
    let x = x.plus(Range::exactly(phase));
    let passes = |angle: f64| ((x.min - angle) / TAU).ceil() * TAU + angle <= x.max;
    let ends = Range::between(x.min.sin(), x.max.sin());
    let min = if passes(-FRAC_PI_2) { -1.0 } else { ends.min };
    Range::new(min, if passes(FRAC_PI_2) { 1.0 } else { ends.max }).grown(SINE_ERROR)
}

pub(super) fn asin(x: Range) -> Range {
    match x.magnitude() <= 1.0 && !x.may_be_nan {
        true => x.map(f64::asin).grown(ANGLE_ERROR),
        false => Range::new(-FRAC_PI_2, FRAC_PI_2).grown(ANGLE_ERROR).or_nan(true),
    }
}

pub(super) fn atan2(y: Range, x: Range) -> Range {
    let is_defined = x.is_bounded() && y.is_bounded() && !(x.has_zero() && y.has_zero());
    if !is_defined || (x.min <= 0.0 && y.has_zero()) {
        return Range::new(-PI, PI).grown(ANGLE_ERROR).or_nan(!is_defined);
    }
    let along = |y: f64| Range::between(y.atan2(x.min), y.atan2(x.max));
    along(y.min).union(along(y.max)).grown(ANGLE_ERROR)
}

pub(super) fn tanh(x: Range) -> Range {
    // As a quotient of powers, it may overflow.
    let is_defined = x.magnitude() < 40.0 && !x.may_be_nan;
    if is_defined { x.map(f64::tanh) } else { SIGNED_UNIT.or_nan(true) }.grown(ANGLE_ERROR)
}

pub(super) fn sqrt(x: Range) -> Range {
    x.abs().map(f64::sqrt).with_error(2.0 * ROUNDING).or_nan(x.min < 0.0)
}

pub(super) fn exp2(x: Range) -> Range {
    if x.may_be_nan {
        return Range::new(0.0, f64::INFINITY).or_nan(true);
    }
    x.map(f64::exp2).with_error(POWER_ERROR)
}

pub(super) fn log2(x: Range) -> Range {
    if x.min < 0.0 || x.may_be_nan {
        return Range::ANY;
    }
    x.map(f64::log2).with_error(ROUNDING).grown(LOGARITHM_ERROR)
}

pub(super) fn pow(x: Range, y: Range) -> Range {
    let is_modest = y.magnitude() <= LARGEST_EXPONENT && !y.may_be_nan;
    if x.may_be_nan || !is_modest || (x.has_zero() && y.min <= 0.0) {
        return Range::ANY;
    }
    let of_size = |x: Range| {
        let of = |base: f64| Range::between(base.powf(y.min), base.powf(y.max));
        let error = (POWER_ERROR * (1.0 + y.magnitude())).min(0.5);
        of(x.min).union(of(x.max)).with_error(error)
    };
    if x.min >= 0.0 {
        return of_size(x.abs());
    }
    // It is undefined, and drivers give a NaN, the power of the size, or a product.
    let of_negative = of_size(x.clamped(f64::NEG_INFINITY, 0.0).abs());
    of_size(x.abs()).union(-of_negative).or_nan(true)
}

pub(super) fn mix(from: Range, to: Range, share: Range) -> Range {
    let at =
        |share: f64| from.times(Range::exactly(1.0 - share)).plus(to.times(Range::exactly(share)));
    let error = ROUNDING * (from.magnitude() + to.magnitude()) * (1.0 + share.magnitude());
    at(share.min).union(at(share.max)).grown(error).with_error(0.0).or_nan(share.may_be_nan)
}

/// `t * t * (3 - 2 * t)`.
pub(super) fn hermite(t: Range) -> Range {
    if t.min >= 0.0 && t.max <= 1.0 {
        return t.map(|t| t * t * (3.0 - 2.0 * t)).with_error(2.0 * ROUNDING);
    }
    t.squared() * (Range::exactly(3) - Range::exactly(2) * t)
}

pub(super) fn smoothstep(from: Range, to: Range, x: Range) -> Range {
    let along = x - from;
    let width = to - from;
    // Dividing by zero gives an infinity, which the clamp mends, unless it divides a zero.
    if width.has_zero() && along.is_bounded() && width.is_bounded() {
        return hermite(Range::UNIT).or_nan(along.has_zero());
    }
    let share = along / width;
    hermite(if share.may_be_nan { Range::UNIT.or_nan(true) } else { share.clamped(0.0, 1.0) })
}

/// A component of a vector over `divisor`, which is its length with `extra` added or as a least value.
pub(super) fn direction(component: Range, divisor: Range, extra: Range) -> Range {
    let quotient = component / divisor;
    if extra.min < 0.0 {
        return quotient;
    }
    let limit = 1.0 + 4.0 * ROUNDING;
    let side = |is_reached: bool| if is_reached { limit } else { 0.0 };
    quotient.clamped(-side(component.min < 0.0), side(component.max > 0.0))
}

/// The difference between two values in the range `value`. `estimate` leaves out their last
/// `rounding`, which is a share of their size.
pub(super) fn change(value: Range, estimate: Range, rounding: f64) -> Range {
    if !value.is_bounded() {
        return Range::ANY;
    }
    let width = value.max - value.min;
    let estimate = if estimate.may_be_nan { Range::new(-width, width) } else { estimate };
    estimate.grown(rounding * value.magnitude()).clamped(-width, width).with_error(ROUNDING)
}

/// The same with no rounding, and leaving out a NaN, which chooses no mip level.
pub(super) fn ideal_change(value: Range, estimate: Range) -> Range {
    let width = if value.is_infinite() { f64::INFINITY } else { value.max - value.min };
    Range::new(estimate.min, estimate.max).clamped(-width, width)
}
