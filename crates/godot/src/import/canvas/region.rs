//! A region that passes its picture's edges, as a tiled or scrolling one does. A `cell` cannot.

use toml::Value as Toml;

use crate::import::{Importer, Layer, Node, numbers};

/// The part of a shader that shows any `region` of a `picture`.
pub(super) const CODE: &str = "
uniform sampler2D picture;
uniform vec4 region;

void fragment() {
	COLOR *= texture(picture, (region.xy + UV * region.zw) / vec2(textureSize(picture, 0)));
}
";

impl Importer {
    /// Gives such a `cell` to the uniforms of `CODE`. Where that cannot be, it is moved inside.
    pub(super) fn fit_region(&mut self, node: &Node, layer: &mut Layer, sheet: [f64; 2]) {
        let Some(cell) = layer.remove("cell") else { return };
        let fitted = inside(&cell, sheet);
        let has_shader = self.material_of(node).is_some_and(|it| it.class == "ShaderMaterial");
        if fitted == cell {
            layer.set("cell", cell);
        } else if has_shader || layer.get("grid").is_some() {
            self.leave_out(node, "the part of its region that passes the picture's edges");
            layer.set("cell", fitted);
        } else if let Some(picture) = layer.remove("sprite") {
            layer.set("params.picture", picture).set("params.region", cell);
        }
    }
}

/// `value` is a cell, its keyframes, or a part of those.
fn inside(value: &Toml, sheet: [f64; 2]) -> Toml {
    match value {
        Toml::Table(keys) => {
            Toml::Table(keys.iter().map(|(key, it)| (key.clone(), inside(it, sheet))).collect())
        }
        Toml::Array(items) => match items[..] {
            [Toml::Float(x), Toml::Float(y), Toml::Float(width), Toml::Float(height)] => {
                let [width, height] = [width.min(sheet[0]), height.min(sheet[1])];
                let [x, y] = [x.min(sheet[0] - width), y.min(sheet[1] - height)];
                numbers(&[x.max(0.0), y.max(0.0), width, height])
            }
            _ => Toml::Array(items.iter().map(|it| inside(it, sheet)).collect()),
        },
        other => other.clone(),
    }
}
