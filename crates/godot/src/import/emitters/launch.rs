//! Where particles are born, and how they set out.

use toml::Value as Toml;

use super::{Emitter, Vector, normalized, set_unless_zero, varied::Varied, vector_of};
use crate::import::{Importer, Layer, Value};

/// Godot's `EmissionShape`.
const SPHERE: i64 = 1;
const SPHERE_SURFACE: i64 = 2;
const BOX: i64 = 3;
const POINTS: i64 = 4;
const DIRECTED_POINTS: i64 = 5;
const RING: i64 = 6;

fn is_zero(value: &Toml) -> bool {
    value.as_float().is_some_and(|it| Varied::constant(it).is_zero())
}

impl Emitter<'_> {
    pub(super) fn set_launch(&self, importer: &mut Importer, layer: &mut Layer) {
        self.set_shape(importer, layer);
        if self.is_planar() && !self.is_flat {
            layer.set("planar", true);
        }
        if let Some(speed) = self.speed(importer) {
            // The directions of points are worked out from the one that was saved.
            let direction = match layer.get("point_directions") {
                Some(_) => self.written(self.direction()),
                None => {
                    self.keyed_vector(importer, "direction", [1.0, 0.0, 0.0], |it| self.aimed(it))
                }
            };
            layer.set("direction", direction);
            let spread = self.keyed_number(importer, "spread", 45.0, |it| it.abs().min(180.0));
            let is_square = !self.is_planar() && !is_zero(&spread);
            layer.set("spread", spread);
            if is_square {
                layer.set("spread_pattern", "square");
                let flatness =
                    self.keyed_number(importer, "flatness", 0.0, |it| it.clamp(0.0, 1.0));
                if !is_zero(&flatness) {
                    layer.set("flatness", flatness);
                }
            }
            layer.set("speed", speed);
        }
        let inherited = self
            .keyed_number(importer, "inherit_velocity_ratio", 0.0, |it| it.clamp(-100.0, 100.0));
        if !is_zero(&inherited) {
            layer.set("inherit_velocity", inherited);
        }
    }

    /// `None` if it is always 0. Keys hold one number, so tracks must move both ends of its range alike.
    fn speed(&self, importer: &mut Importer) -> Option<Toml> {
        let [low, high] = ["initial_velocity_min", "initial_velocity_max"]
            .map(|name| self.keyed_number(importer, name, 0.0, |it| it));
        if low.is_table() && low == high {
            return Some(low);
        } else if low.is_table() || high.is_table() {
            importer.leave_out(self.node, "the tracks on a random range of `initial_velocity`");
        }
        Some(self.varied("initial_velocity", 0.0)).filter(|it| !it.is_zero()).map(Toml::from)
    }

    /// A number of the process material, or its keyframes.
    fn keyed_number(
        &self,
        importer: &Importer,
        name: &str,
        default: f64,
        convert: impl Fn(f64) -> f64,
    ) -> Toml {
        importer.animated_in(self.process, name, Value::Number(default), |it| {
            convert(it.number().unwrap_or(default)).into()
        })
    }

    fn keyed_vector(
        &self,
        importer: &Importer,
        name: &str,
        default: Vector,
        convert: impl Fn(Vector) -> Vector,
    ) -> Toml {
        importer.animated_in(self.process, name, Value::Numbers(default.into()), |it| {
            self.written(convert(vector_of(it.numbers()).unwrap_or(default)))
        })
    }

    pub(super) fn direction(&self) -> Vector {
        self.aimed(self.vector("direction", [1.0, 0.0, 0.0]))
    }

    /// A direction as it was typed, unless that has no length.
    fn aimed(&self, [x, y, z]: Vector) -> Vector {
        let is_level = self.is_planar() || self.is_flat;
        let direction = [x, y, if is_level { 0.0 } else { z }];
        let unset = if is_level { [1.0, 0.0, 0.0] } else { [0.0, 0.0, 1.0] };
        if normalized(direction).is_some() { direction } else { unset }
    }

    fn set_shape(&self, importer: &mut Importer, layer: &mut Layer) {
        let is_2d_only = self.is_flat && !self.is_gpu;
        let radius =
            |importer| self.keyed_number(importer, "emission_sphere_radius", 1.0, f64::abs);
        match self.process.whole("emission_shape", 0) {
            SPHERE => {
                layer.set("shape", if is_2d_only { "ring" } else { "sphere" });
                layer.set("radius", radius(importer));
                if is_2d_only {
                    layer.set("inner_radius", 0);
                }
                layer.set("clustering", 1);
            }
            SPHERE_SURFACE => {
                layer.set("shape", "sphere_surface");
                layer.set("radius", radius(importer));
            }
            BOX => {
                let name =
                    if is_2d_only { "emission_rect_extents" } else { "emission_box_extents" };
                layer.set("shape", "box");
                layer.set(
                    "extents",
                    self.keyed_vector(importer, name, [1.0; 3], |it| it.map(f64::abs)),
                );
            }
            POINTS => self.set_points(importer, layer, false),
            DIRECTED_POINTS => self.set_points(importer, layer, true),
            RING => self.set_ring(importer, layer, is_2d_only),
            _ => {}
        }
        for (key, name, plain) in [
            ("shape_scale", "emission_shape_scale", [1.0; 3]),
            ("shape_offset", "emission_shape_offset", [0.0; 3]),
        ] {
            let value = self.keyed_vector(importer, name, plain, |it| it);
            if value != self.written(plain) {
                layer.set(key, value);
            }
        }
    }

    fn set_ring(&self, importer: &mut Importer, layer: &mut Layer, is_2d_only: bool) {
        let number = |name, default| self.process.number(name, default).abs();
        let radius = number("emission_ring_radius", 1.0).max(0.001);
        let inner_radius = number("emission_ring_inner_radius", if is_2d_only { 0.8 } else { 0.0 });
        let height = if is_2d_only { 0.0 } else { number("emission_ring_height", 1.0) };

        // A cone becomes the tube that is as wide as its middle.
        let slope = (90.0 - number("emission_ring_cone_angle", 90.0)).to_radians().tan();
        let narrowing = (slope * height / radius).clamp(0.0, 1.0);
        if narrowing > 0.05 {
            importer.leave_out(self.node, "the cone angle of an emission ring");
        }
        let share = 1.0 - 0.5 * narrowing;
        layer.set("shape", "ring");
        layer.set("radius", share * radius.max(inner_radius));
        layer.set("inner_radius", share * radius.min(inner_radius));

        let axis =
            normalized(self.vector("emission_ring_axis", [0.0; 3])).unwrap_or([0.0, 0.0, 1.0]);
        // A flat ring is round z unless it is told otherwise, and its height then does not show.
        if !self.is_flat || axis[2].abs() < 0.7 {
            layer.set("axis", self.written(axis));
            set_unless_zero(layer, "height", Varied::constant(height));
        }
    }
}
