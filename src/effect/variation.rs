//! How a parameter varies, for those who know it only by name.

use super::{Accepts, ParameterKind};
use crate::{
    curve::{Curve, Gradient},
    error::{Error, Result},
};

/// How a parameter may vary.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Varies {
    /// It has one value at a time.
    No,
    /// It may be random, and has no curve.
    AtRandom,
    /// It may be random, and may follow a curve over each particle's life.
    OverLife,
    /// It may be random, and may follow a curve along a ribbon, from head to tail.
    OverLength,
    /// It may be random, and may follow a curve by a particle's speed, from rest to full speed.
    OverSpeed,
}

impl Varies {
    /// The key of its curve in a file. `None` if it takes no curve.
    pub fn curve_key(self) -> Option<&'static str> {
        match self {
            Self::No | Self::AtRandom => None,
            Self::OverLife => Some("over_life"),
            Self::OverLength => Some("over_length"),
            Self::OverSpeed => Some("over_speed"),
        }
    }
}

/// A parameter's random range and curves, for access by name, in the units of files. A typed effect
/// holds them in a [`Varied`](crate::Varied). The default does not vary.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct Variation {
    /// The two ends of its range, which take the place of its value.
    pub random: Option<[Vec<f64>; 2]>,
    /// What multiplies a number or a vector: nothing, one curve, or one for each axis.
    pub curves: Vec<Curve>,
    /// What multiplies a colour.
    pub gradient: Option<Gradient>,
    /// A random pick from this multiplies a colour too.
    pub palette: Option<Gradient>,
}

impl Variation {
    /// Sets the two ends of its range.
    pub fn random(self, low: &[f64], high: &[f64]) -> Self {
        Self { random: Some([low.into(), high.into()]), ..self }
    }

    /// Sets one curve, or one for each axis.
    pub fn curves(self, curves: &[Curve]) -> Self {
        Self { curves: curves.into(), ..self }
    }

    /// Sets a colour's gradient.
    pub fn gradient(self, gradient: Gradient) -> Self {
        Self { gradient: Some(gradient), ..self }
    }

    /// Sets the gradient that a colour is picked from.
    pub fn palette(self, palette: Gradient) -> Self {
        Self { palette: Some(palette), ..self }
    }

    pub(crate) fn check(&self, name: &str, accepts: &Accepts) -> Result<()> {
        let has_curve = !self.curves.is_empty() || self.gradient.is_some();
        let fits_kind = match accepts.kind {
            ParameterKind::Rgba => self.curves.is_empty(),
            _ => self.curves.len() <= accepts.numbers() && self.gradient.or(self.palette).is_none(),
        };
        let may_vary = accepts.varies != Varies::No;
        if !may_vary || !fits_kind || (has_curve && accepts.varies.curve_key().is_none()) {
            return Err(accepts.cannot_vary_so(name));
        }
        self.random.iter().flatten().try_for_each(|end| accepts.check(name, end))
    }
}

impl Accepts {
    #[cold]
    pub(crate) fn cannot_vary_so(&self, name: &str) -> Error {
        let expected = match (self.varies, self.kind) {
            (Varies::No, _) => "one value, with no random range or curve",
            (Varies::AtRandom, _) => "a value or a random range, with no curve",
            (_, ParameterKind::Rgba) => "given gradients, and no curves",
            _ => "given no gradient, and at most one curve for each axis",
        };
        Error::invalid(name, expected)
    }
}
