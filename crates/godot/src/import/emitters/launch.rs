//! Where particles are born, and how they set out.

use super::{Emitter, Vector, normalized, set_unless_zero, varied::Varied};
use crate::import::{Importer, Layer};

/// Godot's `EmissionShape`.
const SPHERE: i64 = 1;
const SPHERE_SURFACE: i64 = 2;
const BOX: i64 = 3;
const POINTS: i64 = 4;
const DIRECTED_POINTS: i64 = 5;
const RING: i64 = 6;

impl Emitter<'_> {
    pub(super) fn set_launch(&self, importer: &mut Importer, layer: &mut Layer) {
        self.set_shape(importer, layer);
        if self.is_planar() && !self.is_flat {
            layer.set("planar", true);
        }
        let speed = self.varied("initial_velocity", 0.0);
        if !speed.is_zero() {
            layer.set("direction", self.written(self.direction()));
            let spread = self.process.number("spread", 45.0).abs().min(180.0);
            layer.set("spread", spread);
            if !self.is_planar() && spread > 0.0 {
                layer.set("spread_pattern", "square");
                let flatness = self.process.number("flatness", 0.0).clamp(0.0, 1.0);
                set_unless_zero(layer, "flatness", Varied::constant(flatness));
            }
            layer.set("speed", speed);
        }
        let inherited = self.process.number("inherit_velocity_ratio", 0.0).clamp(-100.0, 100.0);
        set_unless_zero(layer, "inherit_velocity", Varied::constant(inherited));
    }

    /// As it was typed, unless that has no length.
    pub(super) fn direction(&self) -> Vector {
        let [x, y, z] = self.vector("direction", [1.0, 0.0, 0.0]);
        let is_level = self.is_planar() || self.is_flat;
        let direction = [x, y, if is_level { 0.0 } else { z }];
        let unset = if is_level { [1.0, 0.0, 0.0] } else { [0.0, 0.0, 1.0] };
        if normalized(direction).is_some() { direction } else { unset }
    }

    fn set_shape(&self, importer: &mut Importer, layer: &mut Layer) {
        let is_2d_only = self.is_flat && !self.is_gpu;
        let radius = self.process.number("emission_sphere_radius", 1.0).abs();
        match self.process.whole("emission_shape", 0) {
            SPHERE => {
                layer.set("shape", if is_2d_only { "ring" } else { "sphere" });
                layer.set("radius", radius);
                if is_2d_only {
                    layer.set("inner_radius", 0);
                }
                layer.set("clustering", 1);
            }
            SPHERE_SURFACE => {
                layer.set("shape", "sphere_surface");
                layer.set("radius", radius);
            }
            BOX => {
                let name =
                    if is_2d_only { "emission_rect_extents" } else { "emission_box_extents" };
                layer.set("shape", "box");
                layer.set("extents", self.written(self.vector(name, [1.0; 3]).map(f64::abs)));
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
            if self.vector(name, plain) != plain {
                layer.set(key, self.written(self.vector(name, plain)));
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
