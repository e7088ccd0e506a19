//! The values that a warm-up tries a layer with.

use super::{
    arguments::ParameterValues,
    pose::Slot,
    track::{Curve, Track},
};
use crate::effect::{Accepts, Parameter, ParameterKind};

/// The most combinations of dials that are tried, besides each value by itself.
const MOST_COMBINATIONS: usize = 256;

/// A whole number with no more values than this is tried with each.
const FEW_CHOICES: f64 = 16.0;

/// A parameter, and the values of it that may each lead to other draws.
pub(super) struct Dial {
    pub slot: Slot,
    /// The first is an ordinary one. An empty one leaves an option unset.
    pub values: Vec<Vec<f64>>,
}

impl Dial {
    /// `None` for a track that changes nothing by itself.
    pub fn of_track(track: &Track, arguments: &ParameterValues) -> Option<Self> {
        let (keyframes, factor) = match &track.curve {
            Curve::Keyframes { keyframes, factor } => (keyframes, factor),
            Curve::Argument(place) => {
                let given = arguments.numbers_at(place).unwrap_or_default();
                let given = given.iter().map(|&number| number.into()).collect();
                let mut dial = Self::free(track.slot, &track.accepts, given);
                // A cell, of which this one is inside any sheet.
                if dial.values[0].is_empty() {
                    dial.add(&track.accepts, vec![0.0, 0.0, 1.0, 1.0]);
                }
                return Some(dial);
            }
            Curve::Ramp(_) | Curve::AsGiven => return None,
        };
        let [least, greatest] = [0, 1].map(|end| -> Vec<f64> {
            (0..track.accepts.numbers()).map(|index| keyframes.range(index)[end]).collect()
        });
        let middle = least.iter().zip(&greatest).map(|(low, high)| low.midpoint(*high)).collect();
        let mut dial = match factor {
            Some(_) => Self::free(track.slot, &track.accepts, middle),
            None => Self::new(track.slot, &track.accepts, middle),
        };
        let zero = least.iter().zip(&greatest).map(|(&low, &high)| match track.hazard {
            Some(_) => 0.0,
            None => 0f64.max(low).min(high),
        });
        dial.add(&track.accepts, zero.collect());
        if let ([low], [high]) = (&least[..], &greatest[..]) {
            dial.add_choices(&track.accepts, [*low, *high]);
        }
        dial.add(&track.accepts, least);
        dial.add(&track.accepts, greatest);
        Some(dial)
    }

    /// For a parameter of an instance. `None` for a toggle or a choice, which stays as it was given.
    pub fn of_number(index: usize, parameter: &Parameter, given: Vec<f64>) -> Option<Self> {
        let accepts = &parameter.accepts;
        let is_number = accepts.kind != ParameterKind::Toggle && accepts.choices.is_empty();
        is_number.then(|| Self::free(Slot::Instance(index), accepts, given))
    }

    /// One that the game can set to anything.
    fn free(slot: Slot, accepts: &Accepts, given: Vec<f64>) -> Self {
        let mut dial = Self::new(slot, accepts, given);
        let [low, high] = accepts.slider.map(f64::from);
        let limits = accepts.limits.map(f64::from);
        for number in [0.0, low, low.midpoint(high), high].into_iter().chain(limits) {
            dial.add(accepts, vec![number; accepts.numbers()]);
        }
        // A size or a rectangle that is not square.
        if accepts.numbers() > 1 {
            let numbers = (0..accepts.numbers()).map(|index| high / (1 + index % 4) as f64);
            dial.add(accepts, numbers.collect());
        }
        dial.add_choices(accepts, limits);
        dial
    }

    fn new(slot: Slot, accepts: &Accepts, ordinary: Vec<f64>) -> Self {
        let mut dial = Self { slot, values: Vec::new() };
        dial.add(accepts, ordinary);
        dial
    }

    fn add_choices(&mut self, accepts: &Accepts, [low, high]: [f64; 2]) {
        if accepts.kind == ParameterKind::Whole && high - low < FEW_CHOICES {
            for choice in low as i64..=high as i64 {
                self.add(accepts, vec![choice as f64; accepts.numbers()]);
            }
        }
    }

    /// Adds what is accepted and nearest to `value`.
    fn add(&mut self, accepts: &Accepts, mut value: Vec<f64>) {
        for (index, number) in value.iter_mut().enumerate() {
            let is_toggle = accepts.kind == ParameterKind::Toggle;
            *number = accepts.nearest(index, if is_toggle { number.round() } else { *number });
        }
        if !self.values.contains(&value) {
            self.values.push(value);
        }
    }
}

/// Positions of dials that have so many values each: all there are, if those are few. Otherwise
/// each value by itself, and then a scatter, in which from few to most dials are turned.
pub(super) fn combinations(counts: &[usize]) -> Vec<Vec<usize>> {
    let total = counts.iter().try_fold(1usize, |total, &count| total.checked_mul(count));
    if let Some(total) = total.filter(|&total| total <= MOST_COMBINATIONS) {
        let digits = |mut number: usize| {
            let digit = |&count: &usize| {
                let digit = number % count;
                number /= count;
                digit
            };
            counts.iter().map(digit).collect()
        };
        return (0..total).map(digits).collect();
    }
    let mut all = vec![vec![0; counts.len()]];
    for (dial, &count) in counts.iter().enumerate() {
        for position in 1..count {
            all.push_mut(vec![0; counts.len()])[dial] = position;
        }
    }
    let mut state = 1u64;
    let mut below = |bound: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % bound
    };
    for turned_of_eight in [1, 2, 4, 7].into_iter().cycle().take(MOST_COMBINATIONS) {
        let position = |&count: &usize| if below(8) < turned_of_eight { below(count) } else { 0 };
        all.push(counts.iter().map(position).collect());
    }
    all
}
