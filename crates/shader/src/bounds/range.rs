//! A range of numbers, and arithmetic that holds whatever a GPU may make of numbers in it.

use std::ops::{Add, Div, Mul, Neg, Sub};

/// The relative error of one operation: four of a float's last places.
pub(super) const ROUNDING: f64 = 4.0 * f32::EPSILON as f64;
/// A GPU may flush anything smaller to zero.
const SMALLEST: f64 = f32::MIN_POSITIVE as f64;
const LARGEST: f64 = f32::MAX as f64;
/// The relative error of a number of relaxed precision.
pub(super) const RELAXED_ROUNDING: f64 = 1.0 / 1024.0;
/// Such a number may overflow from here on, and be flushed to zero below the inverse of this.
const RELAXED_LIMIT: f64 = 16384.0;

/// The values that a float, an integer or a boolean may have. The ends may be infinite.
///
/// Integers count as signed, and booleans as 0 and 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    /// The least.
    pub min: f64,
    /// The most.
    pub max: f64,
    /// Whether it may also be NaN.
    pub may_be_nan: bool,
}

impl Range {
    /// Nothing is known.
    pub const ANY: Self = Self::new(f64::NEG_INFINITY, f64::INFINITY).or_nan(true);
    /// Empty, and neutral in a union.
    pub const NONE: Self = Self::new(f64::INFINITY, f64::NEG_INFINITY);
    /// From 0 to 1.
    pub const UNIT: Self = Self::new(0.0, 1.0);
    pub(super) const INTEGERS: Self = Self::new(i32::MIN as f64, i32::MAX as f64);

    /// From `min` to `max`, and never NaN.
    #[inline]
    pub const fn new(min: f64, max: f64) -> Self {
        Self { min, max, may_be_nan: false }
    }

    /// One value. A NaN gives [`ANY`](Self::ANY).
    #[inline]
    pub fn exactly(value: impl Into<f64>) -> Self {
        let value = value.into();
        if value.is_nan() { Self::ANY } else { Self::new(value, value) }
    }

    /// A float that a shader is given.
    #[inline]
    pub fn of_float(value: f32) -> Self {
        let range = Self::exactly(value);
        if value.is_subnormal() { range.union(Self::exactly(0)) } else { range }
    }

    /// With its ends in either order.
    #[inline]
    pub fn between(one: f64, other: f64) -> Self {
        Self::new(one.min(other), one.max(other))
    }

    #[inline]
    pub(super) const fn or_nan(self, may_be_nan: bool) -> Self {
        Self { may_be_nan: self.may_be_nan | may_be_nan, ..self }
    }

    /// The least range that holds both.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self::new(self.min.min(other.min), self.max.max(other.max))
            .or_nan(self.may_be_nan | other.may_be_nan)
    }

    /// With each end moved into `min..=max`.
    #[inline]
    pub fn clamped(self, min: f64, max: f64) -> Self {
        self.map(|end| end.max(min).min(max))
    }

    /// With a margin on each side.
    #[inline]
    pub fn grown(self, margin: f64) -> Self {
        match margin.is_finite() {
            true => Self { min: self.min - margin, max: self.max + margin, ..self },
            false => Self::ANY,
        }
    }

    /// What a fragment stage may get of a varying that has these values at the vertices.
    #[inline]
    pub fn interpolated(self) -> Self {
        // One value stays exact if it is whole, because it may be an integer.
        let is_whole = self.single().is_some_and(|it| it == it.floor());
        let margin = (self.max - self.min) / 256.0 + 16.0 * ROUNDING * self.magnitude();
        if is_whole { self } else { self.grown(margin) }
    }

    /// What a fragment stage may get as the derivative of a varying with this slope and these values.
    #[inline]
    pub fn as_slope_of(self, values: Self) -> Self {
        self.grown(self.magnitude() / 256.0 + 32.0 * ROUNDING * values.magnitude())
    }

    /// What it may be at relaxed precision. Small whole ends stay exact, and large ends stay whole.
    pub(super) fn relaxed(self) -> Self {
        let up = |end: f64| {
            let raised = end + end.abs() * RELAXED_ROUNDING;
            match end.abs() {
                size if size * RELAXED_ROUNDING > 1.0 => raised.ceil(),
                _ if end == end.floor() => end,
                size if size * RELAXED_LIMIT >= 1.0 => raised,
                _ if end > 0.0 => RELAXED_LIMIT.recip(),
                _ => 0.0,
            }
        };
        let range = Self { min: -up(-self.min), max: up(self.max), ..self };
        if range.magnitude() < RELAXED_LIMIT { range } else { Self::ANY }
    }

    /// A copy, field by field. A plain one loads the flag with its padding, which stalls a processor
    /// that has only just stored the flag alone.
    #[inline(always)]
    pub(super) fn get(&self) -> Self {
        Self { min: self.min, max: self.max, may_be_nan: self.may_be_nan }
    }

    /// An assignment, field by field for the same reason.
    #[inline(always)]
    pub(super) fn set(&mut self, Self { min, max, may_be_nan }: Self) {
        (self.min, self.max, self.may_be_nan) = (min, max, may_be_nan);
    }

    /// Unlike `==`, it tells the two zeros apart, as some operations do.
    #[inline]
    pub(super) fn is_identical_to(self, other: Self) -> bool {
        (self.min.to_bits() == other.min.to_bits())
            & (self.max.to_bits() == other.max.to_bits())
            & (self.may_be_nan == other.may_be_nan)
    }

    /// Its one value, if it has no other.
    #[inline]
    pub fn single(self) -> Option<f64> {
        (self.min == self.max && !self.may_be_nan).then_some(self.min)
    }

    /// Whether every value in it is finite.
    #[inline]
    pub fn is_bounded(self) -> bool {
        !self.is_infinite() && !self.may_be_nan
    }

    /// Whether an end is infinite.
    #[inline]
    pub fn is_infinite(self) -> bool {
        self.magnitude() == f64::INFINITY
    }

    /// The distance from zero to its further end.
    #[inline]
    pub fn magnitude(self) -> f64 {
        (-self.min).max(self.max)
    }

    #[inline]
    pub(super) fn has_zero(self) -> bool {
        self.min <= 0.0 && self.max >= 0.0
    }

    /// For a boolean.
    #[inline]
    pub fn may_be_true(self) -> bool {
        self.max > 0.0
    }

    #[inline]
    pub(super) fn may_be_false(self) -> bool {
        self.min < 1.0
    }

    /// Through a function that never falls.
    #[inline]
    pub(super) fn map(self, rising: impl Fn(f64) -> f64) -> Self {
        Self { min: rising(self.min), max: rising(self.max), ..self }
    }

    /// With a relative error, and what underflow and overflow make of it.
    #[inline]
    pub(super) fn with_error(self, share: f64) -> Self {
        Self { min: -raised(-self.min, share), max: raised(self.max, share), ..self }
    }

    /// After a correctly rounded operation, which cannot step over a small whole number. That keeps
    /// the counter of a loop exact.
    #[inline]
    fn rounded(self) -> Self {
        let up = |end: f64| if end == f64::from(end as i16) { end } else { raised(end, ROUNDING) };
        Self { min: -up(-self.min), max: up(self.max), ..self }
    }

    #[inline]
    pub(super) fn abs(self) -> Self {
        Self { min: self.min.max(-self.max).max(0.0), max: self.magnitude(), ..self }
    }

    #[inline]
    pub(super) fn squared(self) -> Self {
        self.abs().map(|end| end * end).rounded()
    }

    /// Beside a NaN, the other operand may win.
    #[inline]
    pub(super) fn lesser(self, other: Self) -> Self {
        let limit = |one: Self| if one.may_be_nan { f64::INFINITY } else { one.max };
        let max = limit(self).min(limit(other)).min(self.max.max(other.max));
        Self { max, ..self.union(other) }
    }

    #[inline]
    pub(super) fn greater(self, other: Self) -> Self {
        -(-self).lesser(-other)
    }

    /// The product with no rounding.
    #[inline]
    pub(super) fn times(self, other: Self) -> Self {
        let product = |a: f64, b: f64| if a == 0.0 || b == 0.0 { 0.0 } else { a * b };
        let by = |end| Self::between(product(end, other.min), product(end, other.max));
        by(self.min).union(by(self.max)).or_nan(self.may_be_nan | other.may_be_nan)
    }

    /// The sum with no rounding.
    #[inline]
    pub(super) fn plus(self, other: Self) -> Self {
        let sum = Self::new(self.min + other.min, self.max + other.max);
        if sum.min.is_nan() || sum.max.is_nan() {
            return Self::ANY;
        }
        sum.or_nan(self.may_be_nan | other.may_be_nan | (self.is_infinite() & other.is_infinite()))
    }
}

/// An upper end after a relative error. It keeps its sign.
#[inline]
fn raised(end: f64, share: f64) -> f64 {
    if end > 0.0 {
        let end = (end * (1.0 + share)).max(SMALLEST);
        if end > LARGEST { f64::INFINITY } else { end }
    } else {
        let end = (end * (1.0 - share)).max(-LARGEST);
        if end > -SMALLEST { 0.0 } else { end }
    }
}

impl Neg for Range {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self { min: -self.max, max: -self.min, ..self }
    }
}

impl Add for Range {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        self.plus(other).rounded()
    }
}

impl Sub for Range {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self.plus(-other).rounded()
    }
}

impl Mul for Range {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        let is_zero_by_infinity =
            (self.is_infinite() && other.has_zero()) || (other.is_infinite() && self.has_zero());
        self.times(other).or_nan(is_zero_by_infinity).rounded()
    }
}

impl Div for Range {
    type Output = Self;

    #[inline]
    fn div(self, other: Self) -> Self {
        // Even a range that only ends at zero may hold a zero of either sign.
        if other.has_zero() {
            return Self::ANY;
        }
        let inverse = Self { min: other.max.recip(), max: other.min.recip(), ..other };
        self.mul(inverse.with_error(ROUNDING)).with_error(ROUNDING)
    }
}
