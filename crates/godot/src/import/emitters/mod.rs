//! Godot's four particle nodes, as layers of the kind `particles`.
//!
//! A GPU node keeps most of its settings in a `ParticleProcessMaterial`, and a CPU node has nearly the
//! same ones itself, so one [`Emitter`] reads both.

mod births;
mod color;
mod forces;
mod launch;
mod look;
mod points;
mod surroundings;
#[cfg(test)]
mod tests;
mod varied;

use toml::Value as Toml;

use self::varied::Varied;
use super::{
    Importer, Layer, Node, Object, Result,
    textures::{self, Curve},
};

type Vector = [f64; 3];

struct Emitter<'a> {
    node: &'a Node,
    /// The process material, or the CPU node itself.
    process: &'a Object,
    is_gpu: bool,
    is_flat: bool,
    /// What Godot's sizes and forces measure in the node's own units. Unless its coordinates are
    /// local, it scales only where particles are born and how fast they set out.
    unit: f64,
    /// Whether no one `unit` undoes that scale, so that the layer must not inherit it.
    ignores_scale: bool,
}

impl Importer {
    /// The layers of a `GPUParticles2D`, `GPUParticles3D`, `CPUParticles2D` or `CPUParticles3D`.
    pub fn emitter(&mut self, node: &Node) -> Result<Vec<Layer>> {
        let object = &node.object;
        let is_gpu = object.class.starts_with("GPU");
        let process: &Object = match object.resource("process_material") {
            _ if !is_gpu => object,
            Some(material) if material.class == "ParticleProcessMaterial" => material,
            Some(_) => {
                self.leave_out(node, "an emitter with a custom `particles` shader");
                return Ok(Vec::new());
            }
            None => return Ok(Vec::new()),
        };
        if self.is_sub_emitter(node) {
            self.leave_out(node, "a sub-emitter");
            return Ok(Vec::new());
        }
        let is_local = object.flag("local_coords", false);
        let scale = if is_local { Some(1.0) } else { self.even_scale(node) };
        let emitter = Emitter {
            node,
            process,
            is_gpu,
            is_flat: object.class.ends_with("2D"),
            unit: scale.map_or(1.0, f64::recip),
            ignores_scale: scale.is_none(),
        };

        let mut layer = Layer::new("particles");
        if !emitter.is_flat {
            layer.set("position", vec![0, 0, 0]);
        }
        if is_local {
            layer.set("space", "local");
        }
        if emitter.ignores_scale {
            layer.set("inherit_scale", false);
        }
        emitter.set_births(self, &mut layer);
        emitter.set_launch(self, &mut layer);
        emitter.set_forces(self, &mut layer);
        emitter.set_color(self, &mut layer);
        emitter.note_changes_to_the_past(self, &layer);
        emitter.with_looks(self, layer)
    }
}

impl Emitter<'_> {
    fn lifetime(&self) -> f64 {
        self.node.object.number("lifetime", 1.0).clamp(0.001, 3600.0)
    }

    fn has_flag(&self, name: &str) -> bool {
        self.process.flag(&format!("particle_flag_{name}"), false)
    }

    /// Whether it is a new material in a 2D node, which Godot makes planar and gives another gravity.
    fn is_adapted_to_2d(&self) -> bool {
        self.is_flat
            && self.is_gpu
            && !self.has_flag("disable_z")
            && self.vector("gravity", [0.0, -9.8, 0.0]) == [0.0, -9.8, 0.0]
    }

    /// Whether Godot keeps its motion in x and y. It may not, even in a 2D node.
    fn is_planar(&self) -> bool {
        self.has_flag("disable_z") || (self.is_flat && !self.is_gpu) || self.is_adapted_to_2d()
    }

    /// A `Vector2` or a `Vector3`.
    fn vector(&self, name: &str, default: Vector) -> Vector {
        vector_of(self.process.numbers(name)).unwrap_or(default)
    }

    fn axes(&self) -> usize {
        if self.is_flat { 2 } else { 3 }
    }

    /// With as many numbers as the layer has axes, since three would make it 3D.
    fn written(&self, vector: Vector) -> Toml {
        vector[..self.axes()]
            .iter()
            .map(|&it| if it.abs() < 1e-9 { 0.0 } else { it })
            .collect::<Vec<_>>()
            .into()
    }

    fn curve(&self, name: &str) -> Option<Curve> {
        self.process.resource(name).map(|curve| textures::curve(curve))
    }

    /// From `NAME_min`, `NAME_max` and `NAME_curve`. Setting one end past the other moves both.
    fn varied(&self, name: &str, default: f64) -> Varied {
        let low = self.process.number(&format!("{name}_min"), default);
        let high = self.process.number(&format!("{name}_max"), default.max(low));
        Varied { low: low.min(high), high, curve: self.curve(&format!("{name}_curve")) }
    }
}

/// The curves of a vector, for so many axes.
fn by_axis(curves: [Curve; 3], axes: usize) -> Toml {
    let named = ["x", "y", "z"].into_iter().zip(curves).take(axes);
    named.map(|(axis, curve)| (axis.to_owned(), curve.to_toml())).collect::<toml::Table>().into()
}

fn vector_of(numbers: &[f64]) -> Option<Vector> {
    match *numbers {
        [x, y] => Some([x, y, 0.0]),
        [x, y, z] => Some([x, y, z]),
        _ => None,
    }
}

fn length(vector: Vector) -> f64 {
    vector.iter().map(|it| it * it).sum::<f64>().sqrt()
}

fn normalized(vector: Vector) -> Option<Vector> {
    let length = length(vector);
    (length > 1e-9).then(|| vector.map(|it| it / length))
}

fn set_unless_zero(layer: &mut Layer, key: &str, value: Varied) {
    if !value.is_zero() {
        layer.set(key, value);
    }
}
