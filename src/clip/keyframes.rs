//! Values that change with a scene's or a clip's clock.

use super::rounding::{allowance, within_loop};
use crate::{
    easing::Easing,
    effect::{Accepts, Parameter, ParameterKind},
    error::{Error, Result, check_time},
};

/// A packed clip numbers them in this order.
pub(crate) const EASINGS: [(&str, Easing); 9] = [
    ("linear", Easing::Linear),
    ("in", Easing::In),
    ("out", Easing::Out),
    ("in_out", Easing::InOut),
    ("step", Easing::Step),
    ("back", Easing::Back),
    ("back_in", Easing::BackIn),
    ("elastic", Easing::Elastic),
    ("bounce", Easing::Bounce),
];

/// The values of a parameter over time. They are held before the first key and after the last.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct Keyframes {
    /// Each is a time and a value. There is at least one, and they are in order of time.
    pub keys: Vec<(f64, Vec<f64>)>,
    /// How the value moves from each key to the next.
    pub easing: Easing,
    /// For each key, an easing towards the next key that overrides `easing`. The list may be
    /// shorter than `keys`.
    pub easings: Vec<Option<Easing>>,
    /// Whether they repeat, from the first key's time to the last's.
    pub loops: bool,
    /// The parameter of their clip that multiplies them.
    pub times: Option<String>,
}

impl Keyframes {
    /// The form of `keys`, as an error message puts it.
    pub(crate) const FORM: &str = "a list of [time, value], in order of time";

    /// Keyframes that are linear and do not repeat.
    pub fn new(keys: impl IntoIterator<Item = (f64, impl Into<Vec<f64>>)>) -> Self {
        let keys = keys.into_iter().map(|(time, value)| (time, value.into())).collect();
        Self { keys, easing: Easing::Linear, easings: Vec::new(), loops: false, times: None }
    }

    /// Sets how the value moves from each key to the next.
    pub fn easing(self, easing: Easing) -> Self {
        Self { easing, ..self }
    }

    /// Sets how it moves from one `key`, counted from 0, to the next.
    pub fn easing_from(mut self, key: usize, easing: Easing) -> Self {
        // One that is past the last key only has to make the list too long, which is refused.
        let key = key.min(self.keys.len());
        self.easings.resize(self.easings.len().max(key + 1), None);
        self.easings[key] = Some(easing);
        self
    }

    /// Sets whether they repeat.
    pub fn loops(self, loops: bool) -> Self {
        Self { loops, ..self }
    }

    /// Multiplies them by the clip's [parameter](crate::Script::parameter) of this name.
    pub fn times(self, parameter: &str) -> Self {
        Self { times: Some(parameter.into()), ..self }
    }

    pub(super) fn check(&self, parameter: &Parameter) -> Result<()> {
        for (time, value) in &self.keys {
            check_time("keys", *time)?;
            parameter.accepts.check(&parameter.name, value)?;
        }
        let is_ordered = self.keys.is_sorted_by(|(before, _), (after, _)| before <= after);
        if self.keys.is_empty() || !is_ordered {
            return Err(Error::invalid("keys", Self::FORM));
        }
        if self.easings.len() > self.keys.len() {
            return Err(Error::invalid("easings", "given only for keys that are there"));
        }
        Ok(())
    }

    #[inline(always)]
    fn easing_after(&self, key: usize) -> Easing {
        self.easings.get(key).copied().flatten().unwrap_or(self.easing)
    }

    /// Bounds on the number at `index` of the value, over all time. They may be past its limits.
    pub(crate) fn range(&self, index: usize) -> [f64; 2] {
        let numbers = || self.keys.iter().map(|(_, key)| key[index]);
        let overshoots =
            numbers().zip(numbers().skip(1)).enumerate().flat_map(|(key, (from, to))| {
                let [under, over] = self.easing_after(key).range();
                [from + (to - from) * under, to + (to - from) * (over - 1.0)]
            });
        let widen = |[least, most]: [f64; 2], number: f64| [least.min(number), most.max(number)];
        numbers().chain(overshoots).fold([f64::INFINITY, f64::NEG_INFINITY], widen)
    }

    /// The numbers of the value at `time`. An overshoot stops at the limits of `accepts`.
    #[inline(always)]
    pub(crate) fn at(&self, time: f64, accepts: &Accepts) -> impl Iterator<Item = f64> {
        let kind = accepts.kind;
        let (time, next) = self.on_key_if_close(self.time_in_loop(time));
        let (start, from) = &self.keys[next.saturating_sub(1)];
        let (end, to) = &self.keys[next.min(self.keys.len() - 1)];
        let easing = match kind {
            ParameterKind::Toggle => Easing::Step,
            _ => self.easing_after(next.saturating_sub(1)),
        };
        let share = if end > start { easing.apply((time - start) / (end - start)) } else { 0.0 };
        from.iter().zip(to).enumerate().map(move |(index, (&from, &to))| {
            let (least, most) = if from < to { (from, to) } else { (to, from) };
            let between = from + (to - from) * share;
            if !(0.0..=1.0).contains(&share) {
                return accepts.nearest(index, between);
            }
            // Keys are finite, so this needs none of the care that `clamp` and `min` take.
            let between = if between < least { least } else { between };
            let between = if between > most { most } else { between };
            if kind == ParameterKind::Whole { between.round() } else { between }
        })
    }

    /// The time of the next key, or infinity.
    pub(super) fn key_after(&self, time: f64) -> f64 {
        let in_loop = self.time_in_loop(time);
        let next = self.keys.get(self.count_until(in_loop));
        next.map_or(f64::INFINITY, |(key, _)| time + (key - in_loop))
    }

    #[inline]
    fn time_in_loop(&self, time: f64) -> f64 {
        let (first, last) = (self.keys[0].0, self.keys[self.keys.len() - 1].0);
        if self.loops && last > first {
            first + within_loop(time - first, last - first)
        } else {
            time
        }
    }

    /// The next key's time, if only rounding keeps `time` short of it, and how many keys are
    /// up to there.
    #[inline]
    fn on_key_if_close(&self, time: f64) -> (f64, usize) {
        let next = self.count_until(time);
        let Some(&(key, _)) = self.keys.get(next) else { return (time, next) };
        let span = next.checked_sub(1).map_or(f64::INFINITY, |before| key - self.keys[before].0);
        if key - time <= allowance(span) { (key, self.count_until(key)) } else { (time, next) }
    }

    #[inline]
    fn count_until(&self, time: f64) -> usize {
        let is_past = |(at, _): &(f64, _)| *at <= time;
        match self.keys.len() {
            // Most have few, and a processor runs ahead through a scan but waits on a bisection.
            ..=8 => self.keys.iter().take_while(|key| is_past(key)).count(),
            _ => self.keys.partition_point(is_past),
        }
    }
}

/// A curve from time 0 to 1 whose ends each playback gives, as those of a tween are.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Ramp {
    /// From 0 to the value in the playback's effect.
    Grow(Easing),
    /// From that value to 0.
    Fade(Easing),
    /// Between two numbers that the playback has besides its effect.
    Between(Easing),
}

impl Ramp {
    pub fn at(self, time: f64, given: f32, [from, to]: [f32; 2]) -> f32 {
        match self {
            Self::Grow(easing) => given * easing.apply(time) as f32,
            Self::Fade(easing) => given * (1.0 - easing.apply(time) as f32),
            Self::Between(easing) => from + (to - from) * easing.apply(time) as f32,
        }
    }
}
