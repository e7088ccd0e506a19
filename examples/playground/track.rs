//! The keyframes of one parameter, as a copy to edit.

use ashfx::{Easing, Keyframes, Layer, Parameters};

/// Keys are placed at whole hundredths of a second, so that the file stays readable.
const STEPS_PER_SECOND: f64 = 100.0;

pub fn snapped(time: f64) -> f64 {
    (time * STEPS_PER_SECOND).round() / STEPS_PER_SECOND
}

#[derive(Clone, Default, PartialEq)]
pub struct Track {
    /// In order of time.
    pub keys: Vec<(f64, Vec<f64>)>,
    pub easing: Easing,
    /// For each key, its own.
    pub easings: Vec<Option<Easing>>,
}

impl Track {
    /// It is empty if the parameter has no keyframes.
    pub fn of(layer: &Layer, name: &str) -> Self {
        let copy = |it: &Keyframes| Self {
            keys: it.keys.clone(),
            easing: it.easing,
            easings: (0..it.keys.len()).map(|key| it.easings.get(key).copied().flatten()).collect(),
        };
        layer.keyframes(name).map(copy).unwrap_or_default()
    }

    /// With no keys left, the parameter keeps the value that it has at `time`.
    pub fn write(&self, layer: &mut Layer, name: &str, time: f64) -> ashfx::Result<()> {
        if let Some(value) = layer.value_at(name, time).filter(|_| self.keys.is_empty()) {
            return layer.set(name, &value);
        }
        let mut keyframes = Keyframes::new(self.keys.clone()).easing(self.easing);
        for (key, easing) in
            self.easings.iter().enumerate().filter_map(|(key, it)| Some((key, (*it)?)))
        {
            keyframes = keyframes.easing_from(key, easing);
        }
        if let Some(old) = layer.keyframes(name) {
            keyframes.loops = old.loops;
            keyframes.times.clone_from(&old.times);
        }
        layer.set_keyframes(name, keyframes)
    }

    /// Gives a value to the key at `time`, which is added if there is none. Returns its number.
    pub fn set(&mut self, time: f64, value: Vec<f64>) -> usize {
        let time = snapped(time);
        // Of two keys at one time, which make a jump, the later one shows.
        let index = self.keys.iter().rposition(|(at, _)| snapped(*at) == time);
        let index = index.unwrap_or_else(|| {
            let index = self.keys.partition_point(|(at, _)| *at < time);
            self.keys.insert(index, (time, Vec::new()));
            self.easings.insert(index, None);
            index
        });
        self.keys[index].1 = value;
        index
    }

    pub fn remove(&mut self, index: usize) {
        self.keys.remove(index);
        self.easings.remove(index);
    }

    /// Moves a key as near to `time` as its neighbours let it.
    pub fn shift(&mut self, index: usize, time: f64) {
        let earliest = index.checked_sub(1).map_or(f64::MIN, |before| self.keys[before].0);
        let latest = self.keys.get(index + 1).map_or(f64::MAX, |after| after.0);
        self.keys[index].0 = time.clamp(earliest, latest);
    }
}
