//! The brushes of a layer whose effect takes some.

use glam::Vec2;

use super::{error::Result, toml_file::Node};
use crate::{
    clip::Layer,
    effect::{BrushPath, BrushPoint},
};

pub(super) const KEYS: [&str; 2] = ["brush_path", "brushes"];

/// Reads those keys from the layer's table.
pub(super) fn read(layer: &mut Layer, table: Node<'_>) -> Result<()> {
    if let Some(node) = table.get("brush_path") {
        node.blame(layer.add_brush(BrushPath::new(points(node)?)))?;
    }
    let listed = table.get("brushes").map(|list| list.list("a list of tables")).transpose()?;
    for node in listed.into_iter().flatten() {
        node.allow(&["path", "radius", "down"])?;
        let brush = BrushPath {
            points: points(node.require("path")?)?,
            radius: node.get("radius").map(|it| it.number("a number")).transpose()?,
            down: node.get("down").map(|it| it.numbers("[start, end]")).transpose()?,
        };
        node.blame(layer.add_brush(brush))?;
    }
    Ok(())
}

fn points(node: Node<'_>) -> Result<Vec<BrushPoint>> {
    const FORM: &str = "a list of [time, x, y]";
    let point = |[time, x, y]: [f64; 3]| BrushPoint::new(time, Vec2::new(x as f32, y as f32));
    node.list(FORM)?.map(|item| item.numbers(FORM).map(point)).collect()
}
