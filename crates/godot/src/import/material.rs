//! The scene of one node that shows a material which is imported by itself.

use std::rc::Rc;

use super::{Importer, Node, Object, Result, Value};

/// The pixels along each side of the square that shows a 2D material.
const SQUARE: f64 = 256.0;
const PARTICLES: f64 = 64.0;
const PARTICLE_METRES: f64 = 0.1;

impl Importer {
    pub(super) fn scene_of_material(&mut self, material: &Rc<Object>) -> Result<Node> {
        let code = match material.resource("shader").filter(|it| it.class == "Shader") {
            Some(shader) => self.shader_source(shader)?,
            None => String::new(),
        };
        let object = match (material.class.as_str(), shader_type(&code)) {
            ("ParticleProcessMaterial", _) => particles(material),
            ("StandardMaterial3D" | "ORMMaterial3D", _) | ("ShaderMaterial", Some("spatial")) => {
                solid(material)
            }
            ("CanvasItemMaterial", _) | ("ShaderMaterial", Some("canvas_item")) => {
                rectangle(material, code.contains("hint_screen_texture"))
            }
            ("ShaderMaterial", _) => {
                return Err(material.error("it needs a `canvas_item` or a `spatial` shader"));
            }
            (class, _) => return Err(material.error(format!("a {class} is not a material"))),
        };
        let name = material.file.file_stem().unwrap_or_default().to_string_lossy().into();
        Ok(Node { name, path: ".".into(), object, children: Vec::new() })
    }
}

fn shader_type(code: &str) -> Option<&str> {
    let rest = code.lines().find_map(|line| line.trim_start().strip_prefix("shader_type"))?;
    Some(rest.split(';').next()?.trim())
}

fn rectangle(material: &Rc<Object>, covers_screen: bool) -> Object {
    let half = 0.5 * SQUARE;
    let place: &[_] = if covers_screen {
        &[("anchor_right", 1.0), ("anchor_bottom", 1.0)]
    } else {
        &[
            ("offset_left", -half),
            ("offset_top", -half),
            ("offset_right", half),
            ("offset_bottom", half),
        ]
    };
    let place = place.iter().map(|&(name, number)| (name, Value::Number(number)));
    made_for(material, "ColorRect", place.chain([("material", Value::Resource(material.clone()))]))
}

fn solid(material: &Rc<Object>) -> Object {
    let shape = if material.whole("billboard_mode", 0) == 0 { "SphereMesh" } else { "QuadMesh" };
    let mesh = made_for(material, shape, [("material", Value::Resource(material.clone()))]);
    made_for(material, "MeshInstance3D", [("mesh", Value::Resource(mesh.into()))])
}

fn particles(material: &Rc<Object>) -> Object {
    let mut properties = vec![
        ("amount", Value::Number(PARTICLES)),
        ("process_material", Value::Resource(material.clone())),
    ];
    // The editor sets this flag on the material of a 2D emitter.
    if material.flag("particle_flag_disable_z", false) {
        return made_for(material, "GPUParticles2D", properties);
    }
    let look = [
        ("transparency", Value::Number(1.0)),
        ("vertex_color_use_as_albedo", Value::Bool(true)),
        ("billboard_mode", Value::Number(3.0)),
        ("billboard_keep_scale", Value::Bool(true)),
    ];
    let look = Value::Resource(made_for(material, "StandardMaterial3D", look).into());
    let size = Value::Numbers(vec![PARTICLE_METRES; 2]);
    let quad = made_for(material, "QuadMesh", [("size", size), ("material", look)]);
    properties.push(("draw_pass_1", Value::Resource(quad.into())));
    made_for(material, "GPUParticles3D", properties)
}

/// An object that messages place where the material is.
fn made_for<'a>(
    material: &Object,
    class: &str,
    properties: impl IntoIterator<Item = (&'a str, Value)>,
) -> Object {
    Object {
        class: class.into(),
        file: material.file.clone(),
        line: material.line,
        properties: properties.into_iter().map(|(name, value)| (name.into(), value)).collect(),
        ..Object::default()
    }
}
