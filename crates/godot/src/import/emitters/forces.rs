//! What moves a particle after its birth.

use super::{
    Emitter, Vector, by_axis, length, normalized, set_unless_zero,
    varied::{Varied, lives, sampled},
    vector_of,
};
use crate::import::{Importer, Layer, Value, table, textures};

impl Emitter<'_> {
    pub(super) fn set_forces(&self, importer: &mut Importer, layer: &mut Layer) {
        let gravity = self.gravity();
        if length(gravity) > 1e-9 || importer.is_animated(self.process, "gravity") {
            let written = |gravity: Vector| self.written(gravity.map(|it| it * self.unit));
            let value = match self.is_adapted_to_2d() {
                true => written(gravity),
                false => importer.animated_in(
                    self.process,
                    "gravity",
                    Value::Numbers(gravity.into()),
                    |it| written(vector_of(it.numbers()).unwrap_or(gravity)),
                ),
            };
            layer.set("gravity", value);
        }
        for (key, name) in [
            ("acceleration", "linear_accel"),
            ("radial_acceleration", "radial_accel"),
            ("radial_speed", "radial_velocity"),
        ] {
            set_unless_zero(layer, key, self.varied(name, 0.0).times(self.unit));
        }
        if let Some(limit) = self.curve("velocity_limit_curve") {
            layer.set("speed_limit", Varied::constant(self.unit).with_curve(Some(limit)));
        }
        self.set_damping(layer);
        self.set_tangential(importer, layer);
        self.set_orbit(importer, layer);
        self.set_directional_velocity(importer, layer);
        if self.process.flag("turbulence_enabled", false) {
            self.set_turbulence(layer);
        }
        if self.process.whole("collision_mode", 0) != 0 {
            importer.leave_out(self.node, "the collisions of particles");
        }
        if length(self.vector("velocity_pivot", [0.0; 3])) > 1e-6 {
            importer.leave_out(self.node, "`velocity_pivot`");
        }
    }

    fn gravity(&self) -> Vector {
        match self.is_flat {
            true if self.is_adapted_to_2d() => [0.0, 98.0, 0.0],
            true => self.vector("gravity", [0.0, 980.0, 0.0]),
            false => self.vector("gravity", [0.0, -9.8, 0.0]),
        }
    }

    /// About how fast a particle goes at that share of its life.
    fn typical_speed(&self, life: f64) -> f64 {
        let age = life * self.lifetime();
        let launch = self.varied("initial_velocity", 0.0);
        let middle = |name| self.varied(name, 0.0).middle();
        let gain = middle("linear_accel") + middle("radial_accel").abs() - middle("damping");
        let own = (launch.low.abs().midpoint(launch.high.abs()) + gain * age).max(0.0);
        own.hypot(length(self.gravity()) * age) + middle("radial_velocity").abs()
    }

    fn set_damping(&self, layer: &mut Layer) {
        let damping = self.varied("damping", 0.0).within(0.0, f64::MAX);
        if self.has_flag("damping_as_friction") {
            // Friction takes a twentieth of `damping` times the speed squared.
            let drag = damping.times(0.05 / self.unit).within(0.0, 1e6);
            set_unless_zero(layer, "quadratic_drag", drag);
        } else {
            set_unless_zero(layer, "damping", damping.times(self.unit));
        }
    }

    /// Out of a plane Godot accelerates round gravity, even in a 2D node.
    fn set_tangential(&self, importer: &mut Importer, layer: &mut Layer) {
        let tangential = self.varied("tangential_accel", 0.0).times(self.unit);
        if tangential.is_zero() {
            return;
        }
        if !self.is_planar() {
            // A process material puts a tiny gravity in the place of none.
            let up = normalized(self.gravity().map(|it| -it));
            let Some(up) = up.or(self.is_gpu.then_some([0.0, 1.0, 0.0])) else { return };
            // A flat layer's own axis is z, and it can be given any other only in its plane.
            if self.is_flat && up[2].abs() > 0.999 {
                layer.set("tangential_acceleration", tangential.times(up[2].signum()));
                return;
            }
            if self.is_flat && up[2].abs() > 0.05 {
                importer.leave_out(self.node, "the z of gravity, in a tangential acceleration");
            }
            self.set_axis(layer, "tangential_axis", self.written(up));
        }
        layer.set("tangential_acceleration", tangential);
    }

    /// Out of a plane Godot orbits by a curve for each axis, and not at all without those.
    fn set_orbit(&self, importer: &mut Importer, layer: &mut Layer) {
        let orbit = self.varied("orbit_velocity", 0.0).times(360.0);
        if self.is_planar() {
            set_unless_zero(layer, "orbit", orbit.times(-1.0));
            return;
        }
        let texture = self.process.resource("orbit_velocity_curve");
        let Some(texture) = texture.filter(|_| self.is_gpu && !orbit.is_zero()) else { return };
        // The three turns add up to one, about the vector of their speeds.
        let curves = textures::curves_xyz(texture);
        let at = |life: f64| curves.each_ref().map(|curve| curve.at(life));
        layer.set("orbit", orbit.with_curve(Some(sampled(|life| length(at(life))))));
        self.set_axis(layer, "orbit_axis", table([("over_life", by_axis(curves, 3))]));
        if importer.is_ever_uneven(self.node) && self.ignores_scale {
            importer.leave_out(self.node, "what an uneven scale does to the shape of an orbit");
        }
    }

    /// In a flat layer an axis counts only where particles have a depth, which this spread gives them.
    fn set_axis(&self, layer: &mut Layer, key: &str, axis: toml::Value) {
        layer.set(key, axis);
        if self.is_flat {
            layer.set("spread_pattern", "square");
        }
    }

    /// A `CurveXYZTexture` as its mean direction and a curve along that, and whether that is all of it.
    fn along_one_axis(&self, name: &str) -> Option<(Vector, textures::Curve, bool)> {
        let curves = textures::curves_xyz(self.process.resource(name)?);
        let at = |life: f64| curves.each_ref().map(|curve| curve.at(life));
        let axis =
            normalized(curves.each_ref().map(|curve| lives(21).map(|it| curve.at(it)).sum()))?;
        let along = |life: f64| at(life).iter().zip(axis).map(|(a, b)| a * b).sum::<f64>();
        let is_all = lives(21).all(|life| along(life).abs() >= 0.95 * length(at(life)));
        Some((axis, sampled(along), is_all))
    }

    /// It can take the place of a launch, where there is none.
    fn set_directional_velocity(&self, importer: &mut Importer, layer: &mut Layer) {
        let speed = self.varied("directional_velocity", 1.0);
        if speed.is_zero() || speed.curve.is_none() {
            return;
        }
        match self.along_one_axis("directional_velocity_curve") {
            Some((axis, curve, true)) if self.varied("initial_velocity", 0.0).is_zero() => {
                layer.set("direction", self.written(axis));
                layer.set("speed", speed.with_curve(Some(curve)));
            }
            _ => importer.leave_out(self.node, "`directional_velocity`"),
        }
    }

    /// In each step Godot turns a share of the velocity to a noise's direction, and keeps the speed.
    /// That is a drag, with eddies that make up for it.
    fn set_turbulence(&self, layer: &mut Layer) {
        let over_life = self.curve("turbulence_influence_over_life");
        let influence = self.varied("turbulence_influence", 0.1).within(0.0, 1.0);
        let drag =
            influence.times(self.steps_per_second()).within(0.0, 1000.0).with_curve(over_life);
        let push = |life| drag.mean_at(life) * self.typical_speed(life);
        let greatest = lives(21).map(push).fold(0.0, f64::max);
        if greatest <= 0.0 {
            return;
        }
        let curve = sampled(|life| push(life) / greatest);
        layer.set("turbulence", Varied::constant(greatest * self.unit).with_curve(Some(curve)));
        let scale = self.process.number("turbulence_noise_scale", 9.0).max(0.0);
        let frequency = (4.0 * (0.1 * scale).powf(0.25) - 3.0).abs().max(0.001);
        layer.set("turbulence_size", (self.unit / frequency).clamp(0.001, 1e6));
        layer.set("drag", drag);
    }
}
