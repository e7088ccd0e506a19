//! `Sprite2D`.

use std::{cell::RefCell, rc::Rc};

use toml::Value as Toml;

use super::{look::MAX_GRID, set_unless};
use crate::import::{Importer, Layer, Node, Object, Result, Value, numbers, textures::Texture};

/// Where a sprite's picture is, at one moment.
struct Shape {
    /// The part of the file that the grid divides.
    cell: [f64; 4],
    grid: [f64; 2],
    size: [f64; 2],
    center: [f64; 2],
}

/// The properties that make a `Shape`, with their defaults.
fn shape_properties() -> [(&'static str, Value); 6] {
    [
        ("region_enabled", Value::Bool(false)),
        ("region_rect", Value::Numbers(vec![0.0; 4])),
        ("hframes", Value::Number(1.0)),
        ("vframes", Value::Number(1.0)),
        ("centered", Value::Bool(true)),
        ("offset", Value::Numbers(vec![0.0; 2])),
    ]
}

impl Shape {
    /// `values` start with those of `shape_properties`.
    fn new(texture: &Texture, values: &[Value]) -> Self {
        let [has_region, is_centered] = [0, 4].map(|it| values[it].flag() == Some(true));
        let whole = [0.0, 0.0, texture.size[0], texture.size[1]];
        let mut cell = texture.part(if has_region { values[1].vector(whole) } else { whole });
        cell[2..].iter_mut().for_each(|side| *side = side.abs());
        let grid = [2, 3].map(|it| values[it].number().unwrap_or(1.0).floor().clamp(1.0, MAX_GRID));
        let size = [cell[2] / grid[0], cell[3] / grid[1]];
        let center = middle(texture, size, is_centered, values[5].vector([0.0; 2]));
        Self { cell, grid, size, center }
    }
}

/// The middle of what shows of a sprite of `size`, which may lie within a clear margin.
pub(super) fn middle(
    texture: &Texture,
    size: [f64; 2],
    is_centered: bool,
    offset: [f64; 2],
) -> [f64; 2] {
    [0, 1].map(|axis| {
        let whole = size[axis] + texture.margin[axis + 2];
        let corner = offset[axis] - if is_centered { whole / 2.0 } else { 0.0 };
        corner + texture.margin[axis] + size[axis] / 2.0
    })
}

impl Importer {
    /// A layer for each texture that it has, or that a track gives it.
    pub(super) fn sprite(&mut self, node: &Node) -> Result<Vec<Layer>> {
        let seen: RefCell<Vec<Rc<Object>>> = RefCell::default();
        self.animated(node, "texture", Value::Null, |value| {
            let mut seen = seen.borrow_mut();
            let new = value.resource().filter(|it| !seen.iter().any(|old| Rc::ptr_eq(old, it)));
            seen.extend(new.cloned());
            false.into()
        });
        let mut layers = Vec::new();
        for resource in seen.into_inner() {
            if let Some(texture) = self.canvas_texture(node, &resource)? {
                let mut layer = self.sprite_layer(node, &resource, &texture);
                self.fit_region(node, &mut layer, texture.sheet);
                layers.push(layer);
            }
        }
        Ok(layers)
    }

    fn sprite_layer(&self, node: &Node, resource: &Rc<Object>, texture: &Texture) -> Layer {
        let object = &node.object;
        let names = shape_properties().into_iter().chain([("texture", Value::Null)]);
        let properties: Vec<_> = names.map(|(name, default)| (object, name, default)).collect();
        let of_shape = |part: fn(Shape) -> Toml| {
            self.animated_together(&properties, |values| part(Shape::new(texture, values)))
        };
        let size = self.animated_together(&properties, |values| {
            let is_shown = values[6].resource().is_some_and(|it| Rc::ptr_eq(it, resource));
            numbers(&if is_shown { Shape::new(texture, values).size } else { [0.0; 2] })
        });
        let mut layer = self.flat_layer(node, None);
        layer.set("sprite", texture.value.clone()).set("size", size);
        let whole = numbers(&[0.0, 0.0, texture.sheet[0], texture.sheet[1]]);
        set_unless(&mut layer, "center", of_shape(|it| numbers(&it.center)), numbers(&[0.0; 2]));
        set_unless(&mut layer, "cell", of_shape(|it| numbers(&it.cell)), whole);
        set_unless(&mut layer, "grid", of_shape(|it| numbers(&it.grid)), numbers(&[1.0; 2]));
        if layer.get("grid").is_some() {
            layer.set("frame", self.frame(node)).set("frame_loop", false);
        }
        layer
    }

    /// The `frame` of a sprite, for a flipbook, which drops a fraction.
    pub(super) fn frame(&self, node: &Node) -> Toml {
        let keys = |added: f64| match self.is_animated(&node.object, "frame_coords") {
            true => self.animated(node, "frame_coords", Value::Numbers(vec![0.0; 2]), |it| {
                let [column, row] = it.vector([0.0; 2]);
                (column + row * node.object.number("hframes", 1.0) + added).into()
            }),
            false => self.animated(node, "frame", Value::Number(0.0), |it| {
                (it.number().unwrap_or(0.0) + added).into()
            }),
        };
        let frame = keys(0.0);
        // Between keys Godot takes the nearest whole number.
        if frame.is_table() && frame.get("easing").is_none() { keys(0.5) } else { frame }
    }
}
