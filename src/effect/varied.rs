//! A value that differs from particle to particle, and over each one's life.

use std::{fmt::Debug, ops::Mul};

use glam::{Vec2, Vec3, Vec4};

use super::{
    Accepts, Variation, Varies,
    fields::{Numbers, Value},
};
use crate::{
    curve::{Curve, Gradient},
    error::Result,
};

/// A parameter that may be random, and may follow a curve. `T` is `f32`, `Vec2` or `Vec3`, or `Vec4`
/// for a colour.
///
/// It is a constant or a random mix of two values, times a [`Curve`] over life. A vector has a curve
/// for each axis. A colour has a [`Gradient`], and may also be multiplied by a random pick from another.
///
/// ```
/// use ashfx::{Curve, Varied};
///
/// let size = Varied::<f32>::random(6.0, 12.0).over_life(Curve::new([(0.0, 1.0), (1.0, 0.0)])?);
/// assert_eq!(size.at(1.0, 0.5), 6.0);
/// # Ok::<(), ashfx::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
// What each draw reads comes first, so that it shares a cache line.
#[repr(C)]
pub struct Varied<T: Varying> {
    low: T,
    high: T,
    /// A bit for each of `curves` that was given.
    given: u8,
    curves: T::Curves,
}

/// A type that [`Varied`] can hold.
pub trait Varying: Numbers + Debug + PartialEq + Mul<Output = Self> {
    /// A curve for each axis, or a colour's two gradients.
    type Curves: Copy + Debug + PartialEq + Send + Sync;
    /// Those that change nothing.
    const NO_CURVES: Self::Curves;

    /// Gives `varied` the curves of `variation`, in place of its own.
    fn take_curves(varied: &mut Varied<Self>, variation: &Variation);
    /// Puts those of `varied` in `variation`.
    fn give_curves(varied: &Varied<Self>, variation: &mut Variation);
}

impl<T: Varying> Varied<T> {
    /// A constant.
    pub const fn new(value: T) -> Self {
        Self::random(value, value)
    }

    /// A random value, uniformly distributed between `low` and `high`.
    pub const fn random(low: T, high: T) -> Self {
        Self { low, high, given: 0, curves: T::NO_CURVES }
    }

    /// Its value for a random number of 0, before any curve.
    #[inline]
    pub fn low(&self) -> T {
        self.low
    }

    /// Its value for a random number of 1, before any curve.
    #[inline]
    pub fn high(&self) -> T {
        self.high
    }

    /// Whether [`low`](Self::low) and [`high`](Self::high) differ.
    #[inline]
    pub fn is_random(&self) -> bool {
        self.low != self.high
    }

    #[inline]
    fn has(&self, curve: usize) -> bool {
        self.given & (1 << curve) != 0
    }
}

impl<T: Varying> From<T> for Varied<T> {
    fn from(value: T) -> Self {
        Self::new(value)
    }
}

/// The least and the greatest product of a number from each range.
#[inline]
fn product_range([low, high]: [f32; 2], [least, greatest]: [f32; 2]) -> [f32; 2] {
    let products = Vec4::new(low, low, high, high) * Vec4::new(least, greatest, least, greatest);
    [products.min_element(), products.max_element()]
}

macro_rules! with_a_curve_for_each_axis {
    ($($type:ty, $axes:literal;)*) => {$(
        impl Varying for $type {
            type Curves = [Curve; $axes];
            const NO_CURVES: Self::Curves = [Curve::ONE; $axes];

            fn take_curves(varied: &mut Varied<Self>, Variation { curves, .. }: &Variation) {
                varied.given = if curves.is_empty() { 0 } else { (1 << $axes) - 1 };
                let mut repeated = curves.iter().copied().cycle();
                varied.curves.fill_with(|| repeated.next().unwrap_or(Curve::ONE));
            }

            fn give_curves(varied: &Varied<Self>, variation: &mut Variation) {
                let are_alike = varied.curves.iter().all(|curve| *curve == varied.curves[0]);
                let count = if are_alike { usize::from(varied.has(0)) } else { $axes };
                variation.curves = varied.curves[..count].into();
            }
        }

        impl Varied<$type> {
            /// Multiplies it by a curve. Along a ribbon, life is the share of its length.
            pub fn over_life(self, curve: Curve) -> Self {
                self.over_life_by_axis([curve; $axes])
            }

            /// The same with a curve for each axis.
            pub fn over_life_by_axis(self, curves: [Curve; $axes]) -> Self {
                Self { given: (1 << $axes) - 1, curves, ..self }
            }

            /// The curve of an axis, if it was given one. That of a number is at 0.
            #[inline]
            pub fn curve(&self, axis: usize) -> Option<&Curve> {
                self.curves.get(axis).filter(|_| self.has(axis))
            }

            /// Its value for a `random` number and a share of `life`, both from 0 to 1.
            pub fn at(&self, random: f32, life: f32) -> $type {
                let factors = self.curves.each_ref().map(|curve| curve.at(life));
                (self.low + (self.high - self.low) * random) * bytemuck::cast::<_, $type>(factors)
            }

            /// The least and the greatest value that each axis can have.
            #[inline]
            pub fn range(&self) -> [$type; 2] {
                let [low, high]: [[f32; $axes]; 2] = bytemuck::cast([self.low, self.high]);
                let ranges: [_; $axes] = std::array::from_fn(|axis| {
                    let factors = self.curve(axis).map_or([1.0; 2], Curve::range);
                    product_range([low[axis], high[axis]], factors)
                });
                [0, 1].map(|end| bytemuck::cast(ranges.map(|range| range[end])))
            }
        }
    )*};
}

with_a_curve_for_each_axis! { f32, 1; Vec2, 2; Vec3, 3; }

macro_rules! from_one_number {
    ($($type:ty),*) => {$(
        /// The same on every axis.
        impl From<f32> for Varied<$type> {
            fn from(number: f32) -> Self {
                Self::new(<$type>::splat(number))
            }
        }

        /// The same on every axis.
        impl From<Varied<f32>> for Varied<$type> {
            fn from(number: Varied<f32>) -> Self {
                let vector = Self::random(<$type>::splat(number.low), <$type>::splat(number.high));
                number.curve(0).map_or(vector, |&curve| vector.over_life(curve))
            }
        }
    )*};
}

from_one_number!(Vec2, Vec3);

const OVER_LIFE: usize = 0;
const PALETTE: usize = 1;

impl Varying for Vec4 {
    type Curves = [Gradient; 2];
    const NO_CURVES: Self::Curves = [Gradient::ONE; 2];

    fn take_curves(varied: &mut Varied<Self>, Variation { gradient, palette, .. }: &Variation) {
        varied.given =
            u8::from(gradient.is_some()) << OVER_LIFE | u8::from(palette.is_some()) << PALETTE;
        varied.curves = [gradient, palette].map(|it| it.unwrap_or(Gradient::ONE));
    }

    fn give_curves(varied: &Varied<Self>, variation: &mut Variation) {
        variation.gradient = varied.gradient().copied();
        variation.palette = varied.palette_gradient().copied();
    }
}

impl Varied<Vec4> {
    /// Multiplies it by a gradient. Along a ribbon, life is the share of its length.
    pub fn over_life(self, gradient: Gradient) -> Self {
        self.with(OVER_LIFE, gradient)
    }

    /// Multiplies it by a colour that is picked at random from a gradient.
    pub fn palette(self, gradient: Gradient) -> Self {
        self.with(PALETTE, gradient)
    }

    /// What [`over_life`](Self::over_life) gave it.
    #[inline]
    pub fn gradient(&self) -> Option<&Gradient> {
        self.has(OVER_LIFE).then(|| &self.curves[OVER_LIFE])
    }

    /// What [`palette`](Self::palette) gave it.
    #[inline]
    pub fn palette_gradient(&self) -> Option<&Gradient> {
        self.has(PALETTE).then(|| &self.curves[PALETTE])
    }

    /// Its value for a `random` number and a share of `life`, both from 0 to 1.
    pub fn at(&self, random: f32, life: f32) -> Vec4 {
        let factor = self.curves[OVER_LIFE].at(life) * self.curves[PALETTE].at(random);
        self.low.lerp(self.high, random) * factor
    }

    /// The least and the greatest value that each channel can have.
    #[inline]
    pub fn range(&self) -> [Vec4; 2] {
        let own = [self.low.min(self.high), self.low.max(self.high)];
        let factors = self.gradient().into_iter().chain(self.palette_gradient());
        factors.map(Gradient::range).fold(own, |all, next| [all[0] * next[0], all[1] * next[1]])
    }

    fn with(mut self, index: usize, gradient: Gradient) -> Self {
        self.curves[index] = gradient;
        self.given |= 1 << index;
        self
    }
}

/// Fewer numbers than it has axes are repeated.
fn repeated<T: Numbers>(numbers: &[f64], unit: f64) -> T {
    T::from_numbers(&[0, 1, 2, 3].map(|axis| numbers[axis % numbers.len()]), unit)
}

impl<T: Varying> Value for Varied<T> {
    const NUMBERS: usize = T::COUNT;
    const IS_F64: bool = false;
    const IS_VARIED: bool = true;

    #[inline(always)]
    fn check(&self, name: &str, accepts: &Accepts) -> Result<()> {
        if accepts.varies == Varies::AtRandom && self.has(OVER_LIFE) {
            return Err(accepts.cannot_vary_so(name));
        }
        self.low.check(name, accepts)?;
        self.high.check(name, accepts)
    }

    fn component(&self, index: usize) -> f64 {
        (self.low.number(index) as f32).midpoint(self.high.number(index) as f32).into()
    }

    fn of(numbers: &[f64], unit: f64) -> Self {
        Self::new(repeated(numbers, unit))
    }

    fn set(&mut self, numbers: &[f64], unit: f64) {
        self.low = repeated(numbers, unit);
        self.high = self.low;
    }

    fn variation(&self, accepts: &Accepts) -> Option<Variation> {
        let shown = |end: T| (0..T::COUNT).map(|axis| accepts.shown(end.number(axis))).collect();
        let random = self.is_random().then(|| [self.low, self.high].map(shown));
        let mut variation = Variation { random, ..Variation::default() };
        T::give_curves(self, &mut variation);
        Some(variation)
    }

    fn vary(&mut self, variation: &Variation, unit: f64) {
        [self.low, self.high] = match &variation.random {
            Some(ends) => ends.each_ref().map(|end| repeated(end, unit)),
            None => {
                [T::from_numbers(&[0, 1, 2, 3].map(|axis| self.component(axis % T::COUNT)), 1.0); 2]
            }
        };
        T::take_curves(self, variation);
    }
}
