//! When particles are born, how long they live, and in which order they are drawn.

use toml::Value as Toml;

use super::{Emitter, varied::Varied};
use crate::import::{Importer, Layer, Value};

impl Emitter<'_> {
    pub(super) fn set_births(&self, importer: &mut Importer, layer: &mut Layer) {
        let object = &self.node.object;
        let share = |name| object.number(name, 0.0).clamp(0.0, 1.0);
        let (amount, lifetime) = (object.whole("amount", 8).max(1), self.lifetime());
        let is_one_shot = object.flag("one_shot", false);
        let emitting = importer.emitting(self.node);

        // Godot has `amount` slots, and fills each anew once in a lifetime.
        layer.set("count", amount);
        if share("explosiveness") < 1.0 {
            layer.set("burst_time", lifetime * (1.0 - share("explosiveness")));
            if share("randomness") > 0.0 {
                layer.set("jitter", share("randomness"));
            }
        }
        if !is_one_shot {
            layer.set("period", lifetime);
        } else if emitting.is_none() {
            // Or it would burst in each lap of a clip that loops.
            layer.set("period", lifetime);
            layer.set("bursts", 1);
        }
        if let Some(keys) = emitting {
            layer.set("emitting", keys);
        }
        let shortest = 1.0 - self.process.number("lifetime_randomness", 0.0).clamp(0.0, 1.0);
        layer.set("lifetime", Varied { low: shortest, high: 1.0, curve: None }.times(lifetime));

        let density = importer.animated(self.node, "amount_ratio", Value::Number(1.0), |ratio| {
            ratio.number().unwrap_or(1.0).clamp(0.0, 1.0).into()
        });
        for (key, value) in [("density", density), ("time_scale", importer.time_scale(self.node))] {
            if value != Toml::Float(1.0) && value != Toml::Integer(1) {
                layer.set(key, value);
            }
        }
        if self.prewarm() > 0.0 {
            layer.set("prewarm", self.prewarm());
        }
        if object.number("interp_to_end", 0.0) > 0.0 {
            importer.leave_out(self.node, "`interp_to_end`");
        }
    }

    /// Notes the keys of `layer` that change a particle's whole life, where Godot's act from then on.
    pub(super) fn note_changes_to_the_past(&self, importer: &mut Importer, layer: &Layer) {
        let has_keys = |key| layer.get(key).is_some_and(|it| it.get("keys").is_some());
        if has_keys("gravity") {
            let what = "the past of the track on `gravity`, so living particles fall as if its \
                present value had always held";
            importer.leave_out(self.node, what);
        }
        let of_births = [
            "density",
            "speed",
            "direction",
            "spread",
            "flatness",
            "inherit_velocity",
            "radius",
            "extents",
            "shape_scale",
            "shape_offset",
        ];
        if has_keys("time_scale") && of_births.into_iter().any(has_keys) {
            let what = "the timing of tracks on births under a track on `speed_scale`";
            importer.leave_out(self.node, what);
        }
    }

    /// How often Godot moves its particles in a second, in a game that runs at 60 frames.
    pub(super) fn steps_per_second(&self) -> f64 {
        match self.node.object.number("fixed_fps", if self.is_gpu { 30.0 } else { 0.0 }) {
            fixed if fixed > 0.0 => fixed,
            _ => 60.0,
        }
    }

    /// Godot runs whole steps until it has passed `preprocess`.
    fn prewarm(&self) -> f64 {
        let object = &self.node.object;
        let seconds = object.number("preprocess", 0.0);
        let rate = Some(object.number("fixed_fps", 0.0)).filter(|&it| it > 0.0).unwrap_or(30.0);
        if seconds > 0.0 { (((seconds * rate).floor() + 1.0) / rate).min(3600.0) } else { 0.0 }
    }

    pub(super) fn set_order(&self, importer: &mut Importer, layer: &mut Layer) {
        const BY_SLOT: i64 = 0;
        const BY_AGE: i64 = 1;
        let object = &self.node.object;
        match object.whole("draw_order", if self.is_gpu && self.is_flat { BY_AGE } else { BY_SLOT })
        {
            BY_SLOT if !object.flag("one_shot", false) => {
                layer.set("in_front", "last_of_burst");
            }
            BY_SLOT | BY_AGE => {}
            2 if self.is_gpu => {
                layer.set("in_front", "oldest");
            }
            _ => importer.leave_out(self.node, "the sorting of particles by depth"),
        }
    }
}
