//! A particle's own number: a random range, times a curve over its life.

use toml::Value as Toml;

use crate::import::textures::Curve;

/// The most points that a clip's curve may have.
pub(super) const MAX_POINTS: usize = 32;

#[derive(Clone)]
pub(super) struct Varied {
    pub low: f64,
    pub high: f64,
    pub curve: Option<Curve>,
}

impl Varied {
    pub fn constant(value: f64) -> Self {
        Self { low: value, high: value, curve: None }
    }

    /// Godot's editor leaves numbers such as 2e-12 where 0 was typed.
    pub fn is_zero(&self) -> bool {
        self.low.abs().max(self.high.abs()) < 1e-9
    }

    pub fn middle(&self) -> f64 {
        self.low.midpoint(self.high)
    }

    /// The mean of all particles at that share of their lives.
    pub fn mean_at(&self, life: f64) -> f64 {
        self.middle() * self.curve.as_ref().map_or(1.0, |curve| curve.at(life))
    }

    pub fn times(self, factor: f64) -> Self {
        let (one, other) = (self.low * factor, self.high * factor);
        Self { low: one.min(other), high: one.max(other), ..self }
    }

    pub fn within(self, least: f64, greatest: f64) -> Self {
        Self {
            low: self.low.clamp(least, greatest),
            high: self.high.clamp(least, greatest),
            ..self
        }
    }

    pub fn with_curve(self, curve: Option<Curve>) -> Self {
        Self { curve, ..self }
    }
}

impl From<Varied> for Toml {
    fn from(Varied { low, high, curve }: Varied) -> Self {
        let mut table = toml::Table::new();
        if low != high {
            table.insert("random".into(), vec![low, high].into());
        } else if curve.is_none() {
            return low.into();
        } else {
            table.insert("value".into(), low.into());
        }
        table.extend(curve.map(|curve| ("over_life".into(), curve.to_toml())));
        table.into()
    }
}

/// So many even places from birth to death.
pub(super) fn lives(count: usize) -> impl Iterator<Item = f64> {
    (0..count).map(move |index| index as f64 / (count - 1) as f64)
}

/// The curve of a function of the share of a life.
pub(super) fn sampled(function: impl Fn(f64) -> f64) -> Curve {
    Curve { points: lives(21).map(|life| [life, function(life)]).collect() }
}

/// Godot's angle is the age times the present spin, where a clip sums the spin over the age. This is
/// the curve whose sum is Godot's angle.
pub(super) fn spin_curve(curve: &Curve) -> Curve {
    const HALF_STEP: f64 = 0.025;
    let turned = |life: f64| life * curve.at(life);
    sampled(|life| {
        let (before, after) = ((life - HALF_STEP).max(0.0), (life + HALF_STEP).min(1.0));
        (turned(after) - turned(before)) / (after - before)
    })
}
