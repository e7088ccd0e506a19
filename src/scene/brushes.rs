//! The brushes of a `kind = "trail"`.

use glam::Vec2;

use super::{Result, source::Node};
use crate::{builtin::BrushPoint, clip::ScriptedBrush, error::check_count, limits::MAX_BRUSHES};

pub(super) const KEYS: [&str; 2] = ["brush_path", "brushes"];

/// Reads those keys from an effect's table.
pub(super) fn read(table: Node<'_>) -> Result<Vec<ScriptedBrush>> {
    let mut brushes = Vec::new();
    let mut add = |node: Node<'_>, brush: ScriptedBrush| {
        node.blame(check_count("brushes", brushes.len() + 1, MAX_BRUSHES))?;
        node.blame(brushes.push_mut(brush).brush().check())
    };
    if let Some(node) = table.get("brush_path") {
        add(node, ScriptedBrush { path: path(node)?, ..ScriptedBrush::default() })?;
    }
    let listed = table.get("brushes").map(|list| list.list("a list of tables")).transpose()?;
    for node in listed.into_iter().flatten() {
        node.allow(&["path", "radius", "down"])?;
        let brush = ScriptedBrush {
            path: path(node.require("path")?)?,
            radius: node.get("radius").map(|it| it.number("a number")).transpose()?,
            down: node.get("down").map(|it| it.numbers("[start, end]")).transpose()?,
        };
        add(node, brush)?;
    }
    Ok(brushes)
}

fn path(node: Node<'_>) -> Result<Vec<BrushPoint>> {
    const FORM: &str = "a list of [time, x, y]";
    let point = |[time, x, y]: [f64; 3]| BrushPoint::new(time, Vec2::new(x as f32, y as f32));
    node.list(FORM)?.map(|item| item.numbers(FORM).map(point)).collect()
}
