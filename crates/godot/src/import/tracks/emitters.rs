//! The tracks of an emitter that mean something else in a clip: its switch and its speed.

use toml::Value as Toml;

use super::keyframes;
use crate::import::{Importer, Node, Value};

/// The range of a clip's `time_scale`.
const SPEEDS: [f64; 2] = [0.01, 100.0];
/// The keys that a changing speed gets while it changes, and as many afterwards.
const SPEED_KEYS: u32 = 12;

impl Importer {
    /// The layer's `emitting`. `None` if no track switches it, so that it emits from time 0.
    pub fn emitting(&self, node: &Node) -> Option<Toml> {
        let (points, loops) = self.switches(node)?;
        Some(keyframes(
            points.into_iter().map(|(time, is_on)| (time, is_on.into())).collect(),
            loops,
        ))
    }

    /// When the last particle of an emitter has died. `None` if it goes on.
    pub(in crate::import) fn emitter_end(&self, node: &Node) -> Option<f64> {
        let (mut points, loops) = self.switches(node).unwrap_or((vec![(0.0, true)], false));
        points.dedup_by(|next, last| next.1 == last.1);
        match *points.last()? {
            _ if loops && points.len() > 1 => None,
            (_, true) if !node.object.flag("one_shot", false) => None,
            (time, _) => Some(time + self.shot_seconds(node)),
        }
    }

    /// The layer's `time_scale`. That multiplies the emitter's whole age, where Godot's speed adds up
    /// frame by frame. So under a track it is the mean speed so far.
    pub fn time_scale(&self, node: &Node) -> Toml {
        let (speeds, loops) = self.speeds(node);
        let (end, last) = speeds[speeds.len() - 1];
        if end == 0.0 {
            return last.into();
        }
        let mean_until = |time: f64| {
            let pieces = speeds.windows(2).filter(|pair| pair[0].0 < pair[1].0.min(time));
            let areas = pieces.map(|pair| {
                let ((start, from), (end, to)) = (pair[0], pair[1]);
                let span = end.min(time) - start;
                span * (from + 0.5 * (to - from) * span / (end - start))
            });
            let mean = (areas.sum::<f64>() + last * (time - end).max(0.0)) / time;
            (mean * 1e4).round() / 1e4
        };
        if loops {
            return mean_until(end).into();
        }
        let during = (1..=SPEED_KEYS).map(|key| end * f64::from(key) / f64::from(SPEED_KEYS));
        let after = (1..=SPEED_KEYS).map(|key| end * 1.3f64.powf(key.into()));
        let means = during.chain(after).map(|time| (time, mean_until(time).into()));
        keyframes([(0.0, speeds[0].1.into())].into_iter().chain(means).collect(), false)
    }

    fn speeds(&self, node: &Node) -> (Vec<(f64, f64)>, bool) {
        let speed =
            |values: &[Value]| values[0].number().unwrap_or(1.0).clamp(SPEEDS[0], SPEEDS[1]);
        self.points(&[(&node.object, "speed_scale", Value::Number(1.0))], speed)
    }

    /// From the first birth of a shot to its last death.
    fn shot_seconds(&self, node: &Node) -> f64 {
        let slowest = self.speeds(node).0.iter().map(|&(_, speed)| speed).fold(SPEEDS[1], f64::min);
        let lives = 2.0 - node.object.number("explosiveness", 0.0).clamp(0.0, 1.0);
        node.object.number("lifetime", 1.0).max(0.0) * lives / slowest
    }

    fn switches(&self, node: &Node) -> Option<(Vec<(f64, bool)>, bool)> {
        if !self.is_animated(&node.object, "emitting") {
            return None;
        }
        let is_on = |values: &[Value]| values[0].flag().unwrap_or(true);
        let (points, loops) = self.points(&[(&node.object, "emitting", Value::Bool(true))], is_on);
        if !node.object.flag("one_shot", false) {
            return Some((points, loops));
        }
        // A shot switches itself off when it is over, so a later key that is on fires another.
        let shot = self.shot_seconds(node);
        let births = 1.0 - node.object.number("explosiveness", 0.0).clamp(0.0, 1.0);
        let last_birth = (shot * births / (1.0 + births)).max(0.5 * shot);
        let (mut switches, mut started) = (Vec::new(), None::<f64>);
        for (time, is_on) in points {
            if let Some(start) = started.filter(|start| is_on && time >= start + shot - 1e-4) {
                let off = (start + last_birth).min(time);
                switches.retain(|&(at, _)| at <= off);
                switches.extend([(off, true), (off, false), (time, false)]);
                started = None;
            }
            started = is_on.then(|| started.unwrap_or(time));
            switches.push((time, is_on));
        }
        Some((switches, loops))
    }
}
