//! One value track, with its transitions, splines and loop worked into straight pieces.

use std::f64::consts::TAU;

use crate::text::Value;

/// How far a straight piece may be from a curve, as a share of the curve's rise.
const TOLERANCE: f64 = 0.004;
/// A curve between two keys is halved at most so many times.
const MAX_HALVINGS: u32 = 6;
/// The most steps that a whole number takes between two keys.
const MAX_STEPS: f64 = 256.0;

/// A key as Godot saves it.
#[derive(Clone)]
pub(super) struct Key {
    pub time: f64,
    pub value: Value,
    /// The exponent of the easing from here to the next key.
    pub transition: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Interpolation {
    /// Nothing is set before the first key.
    Discrete,
    Nearest,
    Linear,
    Cubic,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Looping {
    Once,
    /// With `wraps`, the last key leads on to the first.
    Repeat {
        wraps: bool,
    },
    PingPong,
}

/// Values with straight lines between them. Two at one time make a jump.
pub(super) struct Track {
    /// In order of time, and never empty. The property has its own value before the first.
    pub points: Vec<(f64, Value)>,
    pub period: Option<f64>,
}

impl Track {
    /// `None` if no key is within the animation's `length`.
    pub fn new(
        mut keys: Vec<Key>,
        way: Interpolation,
        is_angle: bool,
        looping: Looping,
        length: f64,
    ) -> Option<Self> {
        keys.retain(|key| key.time <= length + 1e-5);
        keys.sort_by(|a, b| a.time.total_cmp(&b.time));
        let (first, last) = (keys.first()?.clone(), keys.last()?.clone());
        let is_discrete = way == Interpolation::Discrete;
        if looping == (Looping::Repeat { wraps: true }) || (is_discrete && looping != Looping::Once)
        {
            keys.insert(0, Key { time: (last.time - length).min(first.time), ..last });
            keys.push(Key { time: (first.time + length).max(length), ..first });
        } else if !is_discrete {
            keys.insert(0, Key { time: first.time.min(0.0), ..first });
        }
        if is_angle {
            turn_the_short_way(&mut keys);
        }

        let mut whole = Self { points: vec![(keys[0].time, keys[0].value.clone())], period: None };
        for index in 0..keys.len() - 1 {
            whole.add_way_from(&keys, index, way);
        }
        let mut track = whole.cut_to(length, looping != Looping::Once);
        match looping {
            Looping::Once => {}
            Looping::Repeat { .. } => track.period = Some(length),
            Looping::PingPong => {
                let mut back = track.points.clone();
                back.reverse();
                track.points.extend(back.into_iter().map(|(time, it)| (2.0 * length - time, it)));
                track.period = Some(2.0 * length);
            }
        }
        Some(track)
    }

    fn add_way_from(&mut self, keys: &[Key], index: usize, way: Interpolation) {
        let (from, to) = (&keys[index], &keys[index + 1]);
        let time_at = |share: f64| from.time + (to.time - from.time) * share;
        let is_smooth = matches!(way, Interpolation::Linear | Interpolation::Cubic);
        let are_toggles = matches!((&from.value, &to.value), (Value::Bool(_), Value::Bool(_)));
        if !is_smooth || from.transition == 0.0 || from.value.numbers().is_empty() {
            // Godot blends a toggle as a number, and rounds that.
            let time = if is_smooth && are_toggles { time_at(0.5) } else { to.time };
            self.points.extend([(time, from.value.clone()), (time, to.value.clone())]);
            return;
        }
        let around = [&keys[index.saturating_sub(1)], from, to, keys.get(index + 2).unwrap_or(to)];
        let value_at = |share: f64| {
            let share = ease(share, from.transition);
            match way {
                Interpolation::Cubic => spline(around, share),
                _ => mix(&from.value, &to.value, share),
            }
        };
        let tolerance = TOLERANCE * distance(&from.value, &to.value).max(1e-3);
        let mut pending = vec![(0.0, 1.0, 0)];
        while let Some((start, end, halvings)) = pending.pop() {
            let ends = [value_at(start), value_at(end)];
            let is_straight = [0.25, 0.5, 0.75].into_iter().all(|share| {
                let on_curve = value_at(start + (end - start) * share);
                distance(&on_curve, &mix(&ends[0], &ends[1], share)) <= tolerance
            });
            if is_straight || halvings == MAX_HALVINGS {
                self.points.push((time_at(end), value_at(end)));
            } else {
                let middle = 0.5 * (start + end);
                pending.extend([(middle, end, halvings + 1), (start, middle, halvings + 1)]);
            }
        }
    }

    /// The part from 0 to `length`. One that `fills` it has a point at its end.
    fn cut_to(&self, length: f64, fills: bool) -> Self {
        let start = self.value_at(0.0, false).map(|value| (0.0, value));
        let is_inside = |time: f64| time > 0.0 && (time < length || !fills);
        let inside = self.points.iter().filter(|(time, _)| is_inside(*time)).cloned();
        let end = self.value_at(length, true).filter(|_| fills).map(|value| (length, value));
        Self { points: start.into_iter().chain(inside).chain(end).collect(), period: None }
    }

    /// Turns the slopes of a whole number, such as a frame, into the steps that rounding gives.
    pub fn round(&mut self) {
        let mut points = vec![self.points[0].clone()];
        for pair in self.points.windows(2) {
            let ((start, from), (end, to)) = (&pair[0], &pair[1]);
            let (&Value::Number(from), &Value::Number(to)) = (from, to) else { return };
            let (sign, steps) = ((to - from).signum(), (to.round() - from.round()).abs());
            for step in 0..steps.min(MAX_STEPS) as u32 {
                let left = from.round() + sign * f64::from(step);
                let time = start + (end - start) * (left + 0.5 * sign - from) / (to - from);
                points.extend([(time, Value::Number(left)), (time, Value::Number(left + sign))]);
            }
            points.push((*end, Value::Number(to.round())));
        }
        self.points = points;
    }

    /// At a jump, `just_before` picks the value that is left. `None` before the track sets any.
    pub fn value_at(&self, time: f64, just_before: bool) -> Option<Value> {
        let time = match self.period {
            Some(period) if time > period => time % period,
            _ => time,
        };
        let next =
            self.points.partition_point(|&(at, _)| at < time || (at == time && !just_before));
        let (start, from) = &self.points[next.checked_sub(1)?];
        Some(match self.points.get(next) {
            Some((end, to)) => mix(from, to, (time - start) / (end - start)),
            None => from.clone(),
        })
    }
}

fn distance(a: &Value, b: &Value) -> f64 {
    a.numbers().iter().zip(b.numbers()).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max)
}

fn mix(from: &Value, to: &Value, share: f64) -> Value {
    let between = |a: f64, b: f64| if share == 1.0 { b } else { a + (b - a) * share };
    match (from, to) {
        (&Value::Number(a), &Value::Number(b)) => Value::Number(between(a, b)),
        (Value::Numbers(a), Value::Numbers(b)) if a.len() == b.len() => {
            Value::Numbers(a.iter().zip(b).map(|(&a, &b)| between(a, b)).collect())
        }
        _ => from.clone(),
    }
}

/// An exponent above 1 eases in, one below 1 eases out, and a negative one eases both ends.
fn ease(share: f64, exponent: f64) -> f64 {
    match exponent {
        1.0.. => share.powf(exponent),
        0.0.. => 1.0 - (1.0 - share).powf(1.0 / exponent),
        _ if share < 0.5 => 0.5 * (2.0 * share).powf(-exponent),
        _ => 1.0 - 0.5 * (2.0 - 2.0 * share).powf(-exponent),
    }
}

/// A Catmull-Rom spline between the middle two keys, with their times as its knots.
fn spline(keys: [&Key; 4], share: f64) -> Value {
    let time = keys[1].time + (keys[2].time - keys[1].time) * share;
    let along = |a: &Value, b: &Value, from: usize, to: usize| {
        let span = keys[to].time - keys[from].time;
        mix(a, b, if span > 0.0 { (time - keys[from].time) / span } else { 0.0 })
    };
    let [a, b, c] = [0, 1, 2].map(|at| along(&keys[at].value, &keys[at + 1].value, at, at + 1));
    along(&along(&a, &b, 0, 2), &along(&b, &c, 1, 3), 1, 2)
}

fn turn_the_short_way(keys: &mut [Key]) {
    for index in 1..keys.len() {
        let before = keys[index - 1].value.numbers().to_vec();
        for (angle, before) in parts_mut(&mut keys[index].value).iter_mut().zip(before) {
            *angle -= TAU * ((*angle - before) / TAU).round();
        }
    }
}

pub(super) fn parts_mut(value: &mut Value) -> &mut [f64] {
    match value {
        Value::Number(number) => std::slice::from_mut(number),
        Value::Numbers(numbers) => numbers,
        _ => &mut [],
    }
}
