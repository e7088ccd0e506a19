//! Values that change with the scene's clock.

use super::{Result, source::Node};
use crate::{
    easing::Easing,
    effect::{Parameter, ParameterKind},
    error::check_time,
};

pub(super) const EASINGS: [(&str, Easing); 5] = [
    ("linear", Easing::Linear),
    ("in", Easing::In),
    ("out", Easing::Out),
    ("in_out", Easing::InOut),
    ("step", Easing::Step),
];

#[derive(Debug)]
pub(super) struct Keyframes {
    /// At least one, in order of time.
    pub keys: Vec<(f64, Vec<f64>)>,
    pub easing: Easing,
    pub loops: bool,
}

impl Keyframes {
    pub fn read(node: Node<'_>, parameter: &Parameter) -> Result<Self> {
        const FORM: &str = "a list of [time, value], in order of time";
        node.allow(&["keys", "easing", "loop"])?;
        let list = node.require("keys")?;
        let mut keys: Vec<(f64, Vec<f64>)> = Vec::new();
        for key in list.list(FORM)? {
            let pair: Vec<_> = key.list(FORM)?.collect();
            let [time, mut value] = pair[..] else { return Err(key.must_be(FORM)) };
            let time = time.number(FORM)?;
            key.blame(check_time("keys", time))?;
            if keys.last().is_some_and(|(before, _)| *before > time) {
                return Err(key.must_be(FORM));
            }
            value.key = node.key;
            let numbers = value.value(parameter)?;
            value.blame(parameter.accepts.check(&parameter.name, &numbers))?;
            keys.push((time, numbers));
        }
        if keys.is_empty() {
            return Err(list.must_be(FORM));
        }
        let easing = node.get("easing").map_or(Ok(Easing::Linear), |it| it.choice(&EASINGS))?;
        // Nothing lies between two choices, though a third may have the number between theirs.
        let easing = if parameter.choices().is_empty() { easing } else { Easing::Step };
        Ok(Self { keys, easing, loops: node.get("loop").map_or(Ok(false), |it| it.toggle())? })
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
