//! The keyframes of one parameter, as a copy to edit.

use ashfx::{Easing, scene::Item};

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
}

impl Track {
    /// It is empty if the parameter has no keyframes.
    pub fn of(item: &Item, name: &str) -> Self {
        let keys = item.keyframes(name).map(|(time, value)| (time, value.into())).collect();
        Self { keys, easing: item.easing(name).unwrap_or_default() }
    }

    /// With no keys left, the parameter keeps its present value.
    pub fn write(&self, item: &mut Item, name: &str) -> ashfx::Result<()> {
        let keys = self.keys.iter().map(|(time, value)| (*time, value.as_slice()));
        match item.get(name).filter(|_| self.keys.is_empty()) {
            Some(value) => item.set(name, &value),
            None => item.set_keyframes(name, keys, self.easing),
        }
    }

    /// Gives a value to the key at `time`, which is added if there is none. Returns its number.
    pub fn set(&mut self, time: f64, value: Vec<f64>) -> usize {
        let time = snapped(time);
        // Of two keys at one time, which make a jump, the later one shows.
        let index = self.keys.iter().rposition(|(at, _)| snapped(*at) == time);
        let index = index.unwrap_or_else(|| {
            let index = self.keys.partition_point(|(at, _)| *at < time);
            self.keys.insert(index, (time, Vec::new()));
            index
        });
        self.keys[index].1 = value;
        index
    }

    /// Moves a key as near to `time` as its neighbours let it.
    pub fn shift(&mut self, index: usize, time: f64) {
        let earliest = index.checked_sub(1).map_or(f64::MIN, |before| self.keys[before].0);
        let latest = self.keys.get(index + 1).map_or(f64::MAX, |after| after.0);
        self.keys[index].0 = time.clamp(earliest, latest);
    }
}
