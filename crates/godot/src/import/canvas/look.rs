//! A 2D node's material, and how it filters its texture.

use std::rc::Rc;

use crate::{
    import::{
        Importer, Layer, Node, Object, Result, numbers,
        textures::{Sampling, Texture, Wrap, choice, needs_shader},
    },
    text::Problem,
};

/// A `CanvasItemMaterial`'s blend modes, as a shader names them.
const BLEND_MODES: [&str; 5] = ["mix", "add", "sub", "mul", "premul_alpha"];
/// The most columns or rows of a clip's flipbook.
pub(super) const MAX_GRID: f64 = 1024.0;

impl Importer {
    /// A texture with the filter and repeat that `node` has, or inherits from above or the project.
    pub fn canvas_texture(&mut self, node: &Node, texture: &Object) -> Result<Option<Texture>> {
        let setting = |name, default| {
            let key = format!("textures/canvas_textures/default_texture_{name}");
            self.project.rendering.whole(&key, default)
        };
        let of_project = Sampling {
            is_nearest: matches!(setting("filter", 1), 0 | 3),
            wrap: Wrap::numbered(setting("repeat", 0)),
        };
        let from_the_top = self.ancestors(node).into_iter().rev().chain([node]);
        let sampling = from_the_top.fold(of_project, |above, it| above.overridden_by(&it.object));
        self.texture(node, texture, sampling)
    }

    /// Whether the filter that `node` has or inherits is one with mip levels.
    pub fn filters_with_mipmaps(&self, node: &Node) -> bool {
        let upwards = [node].into_iter().chain(self.ancestors(node));
        let of_project =
            self.project.rendering.whole("textures/canvas_textures/default_texture_filter", 1);
        // A node numbers the filters from 1, since its 0 inherits.
        let own = upwards.map(|it| it.object.whole("texture_filter", 0)).find(|&it| it != 0);
        own.map_or(of_project >= 2, |filter| filter >= 3)
    }

    /// Gives `layer` the node's blend mode, or its shader. A sprite may become a `shader` layer.
    pub fn canvas_look(&mut self, node: &Node, layer: &mut Layer) -> Result<()> {
        let is_ribbon = is_kind(layer, "ribbon");
        let material = self.material_of(node).unwrap_or_default();
        match (&material.problem, material.class.as_str()) {
            (Some(Problem::Binary), _) => self.leave_out(node, "a material in a binary file"),
            (Some(_), _) => _ = self.read(&material)?,
            (_, "ShaderMaterial") if is_ribbon => self.leave_out(node, "the shader of a line"),
            (_, "ShaderMaterial") => _ = self.shader_material(node, &material, layer)?,
            (_, "CanvasItemMaterial") => self.set_blend(node, &material, layer),
            _ => {}
        }
        let shows_raw_texels = layer.get("sprite").is_some_and(needs_shader);
        if shows_raw_texels && is_ribbon {
            self.leave_out(
                node,
                "a line's picture as it is: an EXR's values, or an unmended alpha border",
            );
        }
        // Only a shader can cover the screen, or show a region beyond a picture's edges.
        let passes_edges = layer.get("size").is_none() || layer.get("params").is_some();
        let is_shaded = is_kind(layer, "sprite") && passes_edges || shows_raw_texels && !is_ribbon;
        if is_shaded && layer.get("shader").is_none() {
            self.set_plain_shader(&material, layer);
        }
        if is_kind(layer, "sprite") && layer.get("shader").is_some() {
            layer.set("kind", "shader").remove("blend");
            super::rectangles::suit_to_shader(node, layer);
            if material.class == "ShaderMaterial" {
                set_vertex_offset(layer);
            }
        }
        Ok(())
    }

    pub(super) fn material_of(&self, node: &Node) -> Option<Rc<Object>> {
        let mut upwards = [node].into_iter().chain(self.ancestors(node));
        let owner = upwards.find(|it| !it.object.flag("use_parent_material", false))?;
        owner.object.resource("material").cloned()
    }

    fn set_blend(&mut self, node: &Node, material: &Object, layer: &mut Layer) {
        if is_kind(layer, "particles") && material.flag("particles_animation", false) {
            let count = |name| material.number(name, 1.0).floor().clamp(1.0, MAX_GRID);
            let grid = ["particles_anim_h_frames", "particles_anim_v_frames"].map(count);
            layer.set("grid", numbers(&grid));
            layer.set("frame_loop", material.flag("particles_anim_loop", false));
        }
        if material.whole("light_mode", 0) == 2 {
            self.leave_out(node, "what only lights show");
            layer.set("enabled", false);
        }
        match choice(material, "blend_mode", 0, &BLEND_MODES) {
            "add" => _ = layer.set("blend", "add"),
            "sub" => _ = layer.set("blend", "subtract"),
            "mul" if is_kind(layer, "ribbon") => _ = layer.set("blend", "multiply"),
            // A clip's own blends all go by alpha, and these two do not.
            "mul" | "premul_alpha" if !is_kind(layer, "ribbon") => {
                self.set_plain_shader(material, layer);
            }
            _ => {}
        }
    }

    /// A shader that blends as `material` does, and shows the layer's region if it has one.
    fn set_plain_shader(&mut self, material: &Object, layer: &mut Layer) {
        let mode = choice(material, "blend_mode", 0, &BLEND_MODES);
        let rest = layer.get("params.region").map_or("", |_| super::region::CODE);
        let code = format!("shader_type canvas_item;\nrender_mode blend_{mode};\n{rest}");
        layer.set("shader", self.add_file(&format!("blend_{mode}.gdshader"), code));
    }
}

/// Godot's `VERTEX` counts from the node's origin, and a layer's from its middle or its corner.
fn set_vertex_offset(layer: &mut Layer) {
    let corner = || Some(layer.get("rect")?.as_array()?.get(..2)?.to_vec().into());
    if let Some(offset) = layer.get("center").cloned().or_else(corner) {
        super::set_unless(layer, "vertex_offset", offset, numbers(&[0.0; 2]));
    }
}

fn is_kind(layer: &Layer, kind: &str) -> bool {
    layer.get("kind").and_then(toml::Value::as_str) == Some(kind)
}
