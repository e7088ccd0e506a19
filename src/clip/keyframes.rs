//! Values that change with a scene's or a clip's clock.

use crate::{
    easing::Easing,
    effect::{Parameter, ParameterKind},
    error::{Error, Result, check_time},
};

/// A packed clip numbers them in this order.
pub(crate) const EASINGS: [(&str, Easing); 5] = [
    ("linear", Easing::Linear),
    ("in", Easing::In),
    ("out", Easing::Out),
    ("in_out", Easing::InOut),
    ("step", Easing::Step),
];

#[derive(Clone, Debug)]
pub(crate) struct Keyframes {
    /// At least one, in order of time.
    pub keys: Vec<(f64, Vec<f64>)>,
    pub easing: Easing,
    pub loops: bool,
    /// The parameter of its clip that multiplies it.
    pub times: Option<String>,
}

impl Keyframes {
    /// The form of `keys`, as an error message puts it.
    pub const FORM: &str = "a list of [time, value], in order of time";

    pub fn constant(value: Vec<f64>) -> Self {
        Self { keys: vec![(0.0, value)], easing: Easing::Linear, loops: false, times: None }
    }

    pub fn check(&self, parameter: &Parameter) -> Result<()> {
        for (time, value) in &self.keys {
            check_time("keys", *time)?;
            parameter.accepts.check(&parameter.name, value)?;
        }
        let is_ordered = self.keys.is_sorted_by(|(before, _), (after, _)| before <= after);
        if self.keys.is_empty() || !is_ordered {
            return Err(Error::invalid("keys", Self::FORM));
        }
        Ok(())
    }

    /// The numbers of the value at `time`.
    pub fn at(&self, time: f64, kind: ParameterKind) -> impl Iterator<Item = f64> {
        let (first, last) = (self.keys[0].0, self.keys[self.keys.len() - 1].0);
        let time = if self.loops && last > first {
            first + (time - first).rem_euclid(last - first)
        } else {
            time
        };
        let next = self.keys.partition_point(|(at, _)| *at <= time);
        let (start, from) = &self.keys[next.saturating_sub(1)];
        let (end, to) = &self.keys[next.min(self.keys.len() - 1)];
        let easing = if kind == ParameterKind::Toggle { Easing::Step } else { self.easing };
        let share = if end > start { easing.apply((time - start) / (end - start)) } else { 0.0 };
        from.iter().zip(to).map(move |(&from, &to)| {
            let between = (from + (to - from) * share).clamp(from.min(to), from.max(to));
            if kind == ParameterKind::Whole { between.round() } else { between }
        })
    }
}
