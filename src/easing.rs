//! The curves of playbacks and keyframes.

use std::f64::consts::TAU;

use crate::error::{Result, check_range};

/// How a value moves from its start to its end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Easing {
    /// At one speed.
    #[default]
    Linear,
    /// Slowly at first.
    In,
    /// Slowly at the end.
    Out,
    /// Slowly at both ends.
    InOut,
    /// Not at all, until it jumps at the end.
    Step,
    /// Overshoots the end by a tenth of the distance, and comes back.
    Back,
    /// Pulls back by a tenth of the distance, and then goes to the end.
    BackIn,
    /// Reaches the end quickly, and oscillates about it like a spring.
    Elastic,
    /// As a ball that falls on the end, and bounces three times.
    Bounce,
    /// Along a curve of your own.
    Bezier(Bezier),
}

/// A cubic Bézier curve from (0, 0) to (1, 1), as CSS has them. x is the share of the time, and y
/// that of the way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bezier([f32; 4]);

/// Its numbers are finite.
impl Eq for Bezier {}

impl Bezier {
    /// From its two handles, as `[x1, y1, x2, y2]`. An x is from 0 to 1. A y is from -16 to 16, and
    /// overshoots beyond 0 and 1.
    pub fn new(handles: [f32; 4]) -> Result<Self> {
        for &[x, y] in handles.as_chunks().0 {
            check_range("x of a Bézier handle", x, 0.0, 1.0)?;
            check_range("y of a Bézier handle", y, -16.0, 16.0)?;
        }
        Ok(Self(handles))
    }

    /// Its two handles, as `[x1, y1, x2, y2]`.
    pub fn handles(self) -> [f32; 4] {
        self.0
    }

    fn y_at(self, x: f64) -> f64 {
        let [x1, y1, x2, y2] = self.0.map(f64::from);
        let cubic = |one: f64, two: f64, t: f64| {
            3.0 * t * (1.0 - t) * (one * (1.0 - t) + two * t) + t * t * t
        };
        // x never falls, so halving finds it, to the precision of an `f32`.
        let [mut low, mut high] = [0.0f64, 1.0];
        for _ in 0..26 {
            let middle = low.midpoint(high);
            *(if cubic(x1, x2, middle) < x { &mut low } else { &mut high }) = middle;
        }
        cubic(y1, y2, low.midpoint(high))
    }
}

impl Easing {
    /// The eased progress after the fraction `share` of the time. It is below 0 or above 1 where
    /// the easing overshoots.
    #[inline]
    pub fn apply(self, share: f64) -> f64 {
        let t = share.clamp(0.0, 1.0);
        match self {
            Self::Linear => t,
            Self::In => t * t,
            Self::Out => t * (2.0 - t),
            Self::InOut => t * t * (3.0 - 2.0 * t),
            Self::Step => t.floor(),
            _ => self.apply_seldom_used(t),
        }
    }

    #[inline(never)]
    fn apply_seldom_used(self, t: f64) -> f64 {
        let back_in = |t: f64| t * t * (2.70158 * t - 1.70158);
        match self {
            _ if t == 0.0 || t == 1.0 => t,
            Self::Back => 1.0 - back_in(1.0 - t),
            Self::BackIn => back_in(t),
            Self::Elastic => 1.0 - (-10.0 * t).exp2() * (t * TAU / 0.3).cos(),
            Self::Bounce => {
                // Each arc is half as long as the one before, and so a quarter as high.
                let arcs = [(0.0, 1.0), (1.5, 0.5), (2.25, 0.25), (2.625, 0.125)];
                let height = |(top, half): (f64, f64)| half * half - (2.75 * t - top).powi(2);
                1.0 - arcs.into_iter().map(height).fold(0.0, f64::max)
            }
            Self::Bezier(curve) => curve.y_at(t),
            _ => t,
        }
    }

    /// Bounds on what [`apply`](Self::apply) gives.
    pub(crate) fn range(self) -> [f64; 2] {
        match self {
            Self::Back => [0.0, 1.101],
            Self::BackIn => [-0.101, 1.0],
            Self::Elastic => [0.0, 1.374],
            Self::Bezier(Bezier([_, y1, _, y2])) => {
                [y1.min(y2).min(0.0), y1.max(y2).max(1.0)].map(f64::from)
            }
            _ => [0.0, 1.0],
        }
    }
}

/// The curve of smoothstep, as `ease` in `math.glsl`.
pub(crate) fn ease(t: f32) -> f32 {
    t * t * (3.0 - 2.0 * t)
}

/// How far `time` is into a `period`. Most times are in the first, and a remainder is a call into
/// the C library.
#[inline]
pub(crate) fn wrapped(time: f64, period: f64) -> f64 {
    if (0.0..period).contains(&time) { time } else { time.rem_euclid(period) }
}
