//! Meshes and their materials, on mesh instances, 3D sprites and 3D particles.

mod meshes;
mod model;
mod program;
mod sprites;
mod standard;
#[cfg(test)]
mod tests;

use std::{iter::successors, rc::Rc};

use self::{
    model::Model,
    standard::{Geometry, Standard},
};
use super::{Importer, Layer, Node, Object, Result, Value, numbers, textures::Sampling};

/// The most materials that are taken from a chain of `next_pass`.
const MAX_PASSES: usize = 8;

impl Importer {
    /// The layers of a mesh instance or a 3D sprite. Any other node has none.
    pub fn mesh_instance(&mut self, node: &Node) -> Result<Vec<Layer>> {
        let mut layer = Layer::new("shader");
        layer.set("position", numbers(&[0.0; 3]));
        match node.object.class.as_str() {
            "MeshInstance3D" => self.spatial_look(node, "mesh", &layer),
            "Sprite3D" => self.sprite_3d(node, &layer),
            "AnimatedSprite3D" => self.animated_sprite_3d(node, &layer),
            _ => Ok(Vec::new()),
        }
    }

    /// A copy of `layer` for each material of the mesh in the node's `property`.
    pub fn spatial_look(
        &mut self,
        node: &Node,
        property: &str,
        layer: &Layer,
    ) -> Result<Vec<Layer>> {
        let Some(mesh) = node.object.resource(property) else { return Ok(Vec::new()) };
        let own = ["material_override", "surface_material_override/0"];
        let first =
            own.iter().find_map(|it| node.object.resource(it)).or(mesh.resource("material"));
        let mut passes: Vec<_> = passes_from(first).map(Some).collect();
        if passes.is_empty() {
            passes.push(None);
        }
        passes.extend(passes_from(node.object.resource("material_overlay")).map(Some));

        let mut layers = Vec::new();
        for material in passes {
            let mut layer = layer.clone();
            let Some(geometry) = self.geometry(node, mesh, material, &mut layer) else { continue };
            let is_drawn = match material {
                Some(material) => self.material(node, material, geometry, &mut layer)?,
                None => {
                    layer.set("shader", self.add_file("default.gdshader", standard::DEFAULT));
                    true
                }
            };
            layers.extend(is_drawn.then_some(layer));
        }
        Ok(layers)
    }

    /// Sets the layer's mesh or streak. It gives `None` if the mesh is left out.
    fn geometry(
        &mut self,
        node: &Node,
        mesh: &Object,
        material: Option<&Object>,
        layer: &mut Layer,
    ) -> Option<Geometry> {
        let is_standard = material.is_some_and(is_standard);
        let has_points = material.is_some_and(|it| it.flag("use_point_size", false));
        if is_standard && (has_points || mesh.class == "PointMesh") {
            let Some(points) = Model::points(mesh) else {
                self.leave_out(node, format!("a {} that is drawn as points", mesh.class));
                return None;
            };
            layer.set("mesh", self.add_file("points.glb", points.to_glb()));
            return Some(Geometry::Points);
        }
        if meshes::is_trail(mesh) {
            let sections = count(mesh, "sections", 5, 1);
            let mut length = mesh.number("section_length", 0.2) * f64::from(sections);
            if node.object.flag("trail_enabled", false) {
                layer.set("streak", trail_seconds(&node.object, sections));
                // A streak takes a mesh that is 1 high.
                length = 1.0;
            }
            layer.set("mesh", self.add_file("trail.glb", Model::trail(mesh, length).to_glb()));
        } else if let Some(shape) = meshes::shape(mesh) {
            layer.set("mesh", shape);
        } else {
            self.leave_out(node, format!("a mesh of the class {}", mesh.class));
            return None;
        }
        Some(Geometry::Triangles)
    }

    /// Sets the layer's shader and its values. It gives `false` if the material is left out.
    fn material(
        &mut self,
        node: &Node,
        material: &Object,
        geometry: Geometry,
        layer: &mut Layer,
    ) -> Result<bool> {
        let fades = node.object.number("transparency", 0.0) > 0.0
            || self.is_animated(&node.object, "transparency");
        if material.class == "ShaderMaterial" {
            if fades {
                self.leave_out(node, "its `transparency`, under a shader material");
            }
            return self.shader_material(node, material, layer);
        }
        if !is_standard(material) {
            self.leave_out(node, format!("a material of the class {}", material.class));
            return Ok(false);
        }
        for (switch, feature) in standard::LEFT_OUT {
            if material.flag(switch, false) {
                self.leave_out(node, format!("{feature} in its material"));
            }
        }
        let standard = Standard::new(material, geometry, fades);
        layer.set("shader", self.add_file("material.gdshader", standard.program.text()));
        for (name, default) in standard.values {
            let convert = |value: &Value| like(&default, value);
            layer.set(
                &format!("params.{name}"),
                self.animated_in(material, name, default.clone(), convert),
            );
        }
        if fades {
            let zero = Value::Number(0.0);
            let convert = |value: &Value| like(&zero, value);
            layer.set(
                "params.transparency",
                self.animated(node, "transparency", zero.clone(), convert),
            );
        }
        for name in standard.textures {
            if let Some(picture) = material.resource(name)
                && let Some(texture) = self.texture(node, picture, Sampling::default())?
            {
                layer.set(&format!("params.{name}"), texture.value);
            }
        }
        Ok(true)
    }
}

fn is_standard(material: &Object) -> bool {
    matches!(material.class.as_str(), "StandardMaterial3D" | "ORMMaterial3D")
}

/// A material and those after it.
fn passes_from(first: Option<&Rc<Object>>) -> impl Iterator<Item = &Object> {
    successors(first, |it| it.resource("next_pass")).take(MAX_PASSES).map(|it| &**it)
}

/// How far an emitter's trail reaches back. Godot shares `trail_lifetime` out among the joints, and
/// has one section fewer than those.
pub(super) fn trail_seconds(emitter: &Object, sections: u32) -> f64 {
    let share = f64::from(sections) / f64::from(sections + 1);
    share * emitter.number("trail_lifetime", 0.3).clamp(0.01, 3600.0)
}

/// A value for a uniform, with as many numbers as its default has.
fn like(default: &Value, value: &Value) -> toml::Value {
    let pick = |(index, default): (usize, &f64)| *value.numbers().get(index).unwrap_or(default);
    match default.numbers().iter().enumerate().map(pick).collect::<Vec<_>>()[..] {
        [number] => number.into(),
        ref several => numbers(several),
    }
}

/// A count of a mesh's parts, within what a shape may have.
fn count(mesh: &Object, name: &str, default: i64, least: i64) -> u32 {
    mesh.whole(name, default).clamp(least, meshes::MAX_SEGMENTS.into()) as u32
}
