//! The 2D nodes that draw: sprites, rectangles, lines and polygons.

mod changing;
mod flipbook;
mod line;
mod look;
mod polygon;
mod rectangles;
mod region;
mod sprite;
#[cfg(test)]
mod tests;

use toml::Value as Toml;

use super::{Importer, Layer, Node, Result, Value, textures::color};

const WHITE: [f64; 4] = [1.0; 4];

impl Importer {
    /// What a 2D node draws, in its own space.
    pub fn canvas_item(&mut self, node: &Node) -> Result<Vec<Layer>> {
        let layers = match node.object.class.as_str() {
            "Sprite2D" => self.sprite(node)?,
            "AnimatedSprite2D" => self.animated_sprite(node)?,
            "ColorRect" => vec![self.color_rect(node)],
            "TextureRect" => Vec::from_iter(self.texture_rect(node)?),
            "Line2D" => Vec::from_iter(self.line(node)?),
            "Polygon2D" => Vec::from_iter(self.polygon(node)?),
            _ => Vec::new(),
        };
        let mut finished = Vec::new();
        for mut layer in layers {
            self.canvas_look(node, &mut layer)?;
            finished.extend(self.with_changing_gradient(node, layer)?);
        }
        Ok(finished)
    }

    /// The node's `self_modulate`, times its colour `property` if it has one.
    fn own_color(&self, node: &Node, property: Option<&str>) -> Toml {
        let names = ["self_modulate"].into_iter().chain(property);
        let properties: Vec<_> =
            names.map(|name| (&node.object, name, Value::Numbers(WHITE.into()))).collect();
        self.animated_together(&properties, |colors| {
            color(std::array::from_fn(|it| colors.iter().map(|of| of.vector(WHITE)[it]).product()))
        })
    }

    /// A layer of a sprite with the node's colour and flips.
    fn flat_layer(&self, node: &Node, color_property: Option<&str>) -> Layer {
        let mut layer = Layer::new("sprite");
        set_unless(&mut layer, "modulate", self.own_color(node, color_property), color(WHITE));
        for (key, property) in [("flip_x", "flip_h"), ("flip_y", "flip_v")] {
            let is_on = |it: &Value| (it.flag() == Some(true)).into();
            let flips = self.animated(node, property, Value::Bool(false), is_on);
            set_unless(&mut layer, key, flips, false);
        }
        layer
    }
}

/// Leaves out a key that has its default.
fn set_unless(layer: &mut Layer, key: &str, value: Toml, default: impl Into<Toml>) {
    if value != default.into() {
        layer.set(key, value);
    }
}
