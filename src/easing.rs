//! The curves of playbacks and keyframes.

/// How a value moves from its start to its end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Easing {
    /// At one speed.
    #[default]
    Linear,
    /// Slowly at first.
    In,
    /// Slowly at last.
    Out,
    /// Slowly at both ends.
    InOut,
    /// Not at all, until it jumps at the end.
    Step,
}

impl Easing {
    /// The share of the way that is covered after `share` of the time.
    #[inline]
    pub fn apply(self, share: f64) -> f64 {
        let t = share.clamp(0.0, 1.0);
        match self {
            Self::Linear => t,
            Self::In => t * t,
            Self::Out => t * (2.0 - t),
            Self::InOut => t * t * (3.0 - 2.0 * t),
            Self::Step => t.floor(),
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
