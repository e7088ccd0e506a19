//! How long the clip is, and whether it then ends, holds or loops.

use toml::Value as Toml;

use super::{Drawn, WHITE, earlier};
use crate::import::{Importer, Node, Value, numbers};

/// Loops of different lengths meet again within so many laps of the longest, or come closest.
const MAX_LAPS: u32 = 60;
const MAX_SECONDS: f64 = 86_400.0;

/// The times that the keyframes of all layers take.
#[derive(Default)]
struct Lengths {
    /// The last key of those that do not loop.
    once: f64,
    periods: Vec<f64>,
}

impl Lengths {
    fn add(&mut self, value: &Toml) {
        let Some(table) = value.as_table() else { return };
        let Some(keys) = table.get("keys").and_then(Toml::as_array) else {
            return table.values().for_each(|inner| self.add(inner));
        };
        let time = |key: Option<&Toml>| key?.get(0)?.clone().try_into::<f64>().ok();
        let (Some(first), Some(last)) = (time(keys.first()), time(keys.last())) else { return };
        if table.get("loop") != Some(&true.into()) {
            self.once = self.once.max(last);
        } else if last > first {
            self.periods.push(last - first);
        }
    }

    /// The time after which all loops are back where they began.
    fn common_period(&self) -> Option<f64> {
        let longest = self.periods.iter().copied().reduce(f64::max)?;
        let miss = |time: f64| {
            let misses = self.periods.iter().map(|it| (time - it * (time / it).round()).abs());
            misses.fold(1e-3, f64::max)
        };
        let laps = (1..=MAX_LAPS).map(|laps| longest * f64::from(laps));
        laps.min_by(|&a, &b| miss(a).total_cmp(&miss(b)))
    }
}

impl Importer {
    /// When a track hides the node and its children for good.
    pub(super) fn hidden_from(&self, node: &Node) -> Option<f64> {
        let from = |name, default, is_hidden: fn(&Value) -> bool| {
            let property =
                self.is_animated(&node.object, name).then_some((&node.object, name, default))?;
            self.settled(property).filter(|(_, value)| is_hidden(value)).map(|(time, _)| time)
        };
        earlier(
            from("visible", Value::Bool(true), |value| value.flag() == Some(false)),
            from("modulate", Value::Numbers(WHITE.into()), |value| value.vector(WHITE)[3] <= 0.0),
        )
    }

    pub(super) fn set_ending(&mut self, drawn: &mut [Drawn]) {
        let last_end = drawn.iter().filter_map(|it| it.end).fold(0.0, f64::max);
        let seconds = |time: f64| if time > 0.0 { time.clamp(0.001, MAX_SECONDS) } else { 1.0 };
        if drawn.iter().all(|it| it.end.is_some()) {
            self.clip.keys.set("duration", seconds(last_end));
            return;
        }
        let mut lengths = Lengths { once: last_end, ..Lengths::default() };
        let layers = drawn.iter().map(|it| &it.layer).chain(self.walk.groups.values());
        layers.flat_map(|layer| layer.values()).for_each(|value| lengths.add(value));
        let Some(period) = lengths.common_period().map(seconds) else {
            self.clip.keys.set("duration", seconds(lengths.once)).set("hold", true);
            return;
        };
        if lengths.once == 0.0 {
            self.clip.keys.set("duration", period).set("loop", true);
            return;
        }
        // What happens once is the intro, and the laps begin when that is over.
        let start = seconds(lengths.once);
        self.clip
            .keys
            .set("duration", start + period)
            .set("loop", numbers(&[start, start + period]));
        for Drawn { layer, end, .. } in drawn {
            if let Some(end) = end.filter(|&end| end > 0.0 && layer.get("during").is_none()) {
                layer.set("during", numbers(&[0.0, end.min(start)]));
            }
        }
    }
}
