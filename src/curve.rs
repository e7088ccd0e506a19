//! A number or a colour that changes from 0 to 1, such as over a particle's life.

use std::{
    fmt,
    ops::{Add, Mul, Sub},
};

use ashfx_shader::limits::MAX_COLOR;
use glam::Vec4;

use crate::{
    error::{Error, Result},
    limits::{MAX_COORDINATE, MAX_CURVE_POINTS},
};

/// What is at a point: a number, or a colour.
trait Sample: Copy + Add<Output = Self> + Sub<Output = Self> + Mul<f32, Output = Self> {
    const ZERO: Self;
    const ONE: Self;
    /// What `is_allowed` asks for, as an error message puts it.
    const RULE: &str;

    fn is_allowed(self) -> bool;
    fn widened(range: [Self; 2], by: Self) -> [Self; 2];
    fn bits(self) -> impl Iterator<Item = u32>;
}

impl Sample for f32 {
    const ZERO: Self = 0.0;
    const ONE: Self = 1.0;
    const RULE: &str = "its value must be within a million of 0";

    fn is_allowed(self) -> bool {
        self.abs() <= MAX_COORDINATE
    }

    fn widened([least, greatest]: [Self; 2], by: Self) -> [Self; 2] {
        [least.min(by), greatest.max(by)]
    }

    fn bits(self) -> impl Iterator<Item = u32> {
        [self.to_bits()].into_iter()
    }
}

impl Sample for Vec4 {
    const ZERO: Self = Self::ZERO;
    const ONE: Self = Self::ONE;
    const RULE: &str = "its colour must be from 0 to 1, or somewhat more for HDR, and not to 255";

    fn is_allowed(self) -> bool {
        self.cmpge(Self::ZERO).all() && self.cmple(Self::splat(MAX_COLOR).with_w(1.0)).all()
    }

    fn widened([least, greatest]: [Self; 2], by: Self) -> [Self; 2] {
        [least.min(by), greatest.max(by)]
    }

    fn bits(self) -> impl Iterator<Item = u32> {
        self.to_array().map(f32::to_bits).into_iter()
    }
}

/// What each draw reads comes first, so that it shares a cache line.
#[derive(Clone, Copy, PartialEq)]
#[repr(C)]
struct Points<T> {
    range: [T; 2],
    /// Of the points, and whether they are stepped. It is 0 for the constant 1.
    hash: u64,
    count: u8,
    is_stepped: bool,
    times: [f32; MAX_CURVE_POINTS as usize],
    values: [T; MAX_CURVE_POINTS as usize],
}

impl<T: Sample> Points<T> {
    const ONE: Self = {
        let mut values = [T::ZERO; _];
        values[0] = T::ONE;
        Self { range: [T::ONE; 2], hash: 0, count: 1, is_stepped: false, times: [0.0; _], values }
    };

    fn new(points: impl IntoIterator<Item = (f32, T)>) -> Result<Self> {
        let mut this = Self { count: 0, ..Self::ONE };
        let mut before = 0.0;
        for (index, (time, value)) in points.into_iter().enumerate() {
            let bad = |reason| Err(Error::BadCurve { point: index + 1, reason });
            if index == MAX_CURVE_POINTS as usize {
                return bad("there may be 32 points at most");
            } else if !(0.0..=1.0).contains(&time) {
                return bad("its place must be from 0 to 1");
            } else if time < before {
                return bad("its place is before that of the point before it");
            } else if !value.is_allowed() {
                return bad(T::RULE);
            }
            (this.times[index], this.values[index], before) = (time, value, time);
            this.range = if index == 0 { [value; 2] } else { T::widened(this.range, value) };
            this.count += 1;
        }
        if this.count == 0 {
            return Err(Error::BadCurve { point: 1, reason: "there must be at least one point" });
        }
        Ok(this.hashed())
    }

    fn hashed(self) -> Self {
        let words = self.iter().flat_map(|(time, value)| time.bits().chain(value.bits()));
        let start = 2 * size_of::<T>() as u64 + u64::from(self.is_stepped);
        let hash = words.fold(mixed(start), |hash, word| mixed(hash ^ u64::from(word)));
        let is_one = self.range.iter().all(|end| end.bits().eq(T::ONE.bits()));
        Self { hash: if is_one { 0 } else { hash }, ..self }
    }

    fn iter(&self) -> impl ExactSizeIterator<Item = (f32, T)> + '_ {
        self.times.iter().copied().zip(self.values.iter().copied()).take(self.count.into())
    }

    /// `has_passed` tells the points that lie behind `time`, and so which side of a jump it is on.
    fn at(&self, time: f32, has_passed: impl Fn(f32) -> bool) -> T {
        let times = &self.times[..self.count.into()];
        let next = times.iter().take_while(|&&point| has_passed(point)).count();
        let (from, to) = (next.saturating_sub(1), next.min(times.len() - 1));
        if self.is_stepped || from == to {
            return self.values[from];
        }
        let share = (time - times[from]) / (times[to] - times[from]);
        self.values[from] + (self.values[to] - self.values[from]) * share
    }
}

/// The last step of SplitMix64.
fn mixed(word: u64) -> u64 {
    let word = word.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let word = (word ^ (word >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let word = (word ^ (word >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ (word >> 31)
}

/// A number that changes with a place from 0 to 1: over a particle's life, or along a ribbon.
///
/// It goes straight from point to point, and is held before the first and after the last.
///
/// ```
/// let swell = ashfx::Curve::new([(0.0, 0.0), (0.25, 2.0), (1.0, 0.0)])?;
/// assert_eq!(swell.at(0.125), 1.0);
/// # Ok::<(), ashfx::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq)]
#[must_use]
pub struct Curve(Points<f32>);

/// A colour that changes as a [`Curve`] does. It is sRGB-encoded with straight alpha, and is
/// interpolated in that form. It may be above 1, for HDR.
#[derive(Clone, Copy, PartialEq)]
#[must_use]
pub struct Gradient(Points<Vec4>);

macro_rules! made_of_points {
    ($($type:ident of $value:ty),*) => {$(
        impl $type {
            /// The one that is 1 everywhere, and so changes nothing that it multiplies.
            pub const ONE: Self = Self(Points::ONE);

            /// From 1 to [`MAX_CURVE_POINTS`] pairs of a place from 0 to 1 and a value, in order.
            /// Two at one place make a jump. Any other list is an [`Error::BadCurve`].
            pub fn new(points: impl IntoIterator<Item = (f32, $value)>) -> Result<Self> {
                Points::new(points).map(Self)
            }

            /// The same points without interpolation: each value holds until the next point.
            pub fn stepped(self) -> Self {
                Self(Points { is_stepped: true, ..self.0 }.hashed())
            }

            /// Whether it is [`stepped`](Self::stepped).
            pub fn is_stepped(&self) -> bool {
                self.0.is_stepped
            }

            /// Its points, each a place and a value.
            pub fn points(&self) -> impl ExactSizeIterator<Item = (f32, $value)> + '_ {
                self.0.iter()
            }

            /// Its value at a place.
            pub fn at(&self, place: f32) -> $value {
                self.0.at(place, |point| point <= place)
            }

            /// Its least and its greatest value.
            #[inline]
            pub fn range(&self) -> [$value; 2] {
                self.0.range
            }

            /// The ends of the straight line that stands for it from `start` to `end`.
            pub(crate) fn line_over(&self, start: f32, end: f32) -> [$value; 2] {
                if self.is_stepped() {
                    return [self.at(start.midpoint(end)); 2];
                }
                [self.at(start), self.0.at(end, |point| point < end)]
            }

            /// Tells it from any other curve or gradient. It is 0 for one that is 1 everywhere.
            #[inline]
            pub(crate) fn content_hash(&self) -> u64 {
                self.0.hash
            }
        }

        impl fmt::Debug for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(if self.is_stepped() { "stepped " } else { "" })?;
                f.debug_list().entries(self.points()).finish()
            }
        }
    )*};
}

made_of_points!(Curve of f32, Gradient of Vec4);
