//! What other nodes mean for an emitter.

use super::length;
use crate::import::{Importer, Node, Value};

impl Importer {
    /// What the node and those above it scale all lengths by. `None` if that changes or is uneven.
    pub(super) fn even_scale(&self, node: &Node) -> Option<f64> {
        let mut whole = 1.0;
        for node in std::iter::once(node).chain(self.ancestors(node)) {
            if self.is_animated(&node.object, "scale") {
                return None;
            }
            // The root's own scale is reset.
            if node.path != self.chosen {
                whole *= own_scale(node)?;
            }
            if node.object.flag("top_level", false) {
                break;
            }
        }
        Some(whole).filter(|it| (1e-6..1e6).contains(it))
    }

    /// Whether the node or one above it is at some time scaled more along one axis than another.
    pub(super) fn is_ever_uneven(&self, node: &Node) -> bool {
        std::iter::once(node).chain(self.ancestors(node)).any(|node| {
            let unset = Value::Numbers(vec![1.0; 3]);
            let is_uneven = |scale: &[Value]| !is_even(scale[0].numbers());
            let (points, _) = self.points(&[(&node.object, "scale", unset)], is_uneven);
            (self.is_animated(&node.object, "scale") && points.iter().any(|it| it.1))
                || (node.path != self.chosen && own_scale(node).is_none())
        })
    }

    /// Whether its particles are born only from those of another emitter.
    pub(super) fn is_sub_emitter(&self, node: &Node) -> bool {
        let Some(root) = self.scene.find(&self.chosen) else { return false };
        root.descendants().into_iter().any(|source| {
            let path = source.object.text("sub_emitter").filter(|path| !path.is_empty());
            path.is_some_and(|path| source.path != node.path && leads_to(source, path, node))
        })
    }
}

fn own_scale(node: &Node) -> Option<f64> {
    let scales = match node.object.numbers("transform") {
        rows if rows.len() == 12 => {
            [0, 1, 2].map(|axis| length([rows[axis], rows[3 + axis], rows[6 + axis]])).to_vec()
        }
        _ => node.object.numbers("scale").to_vec(),
    };
    let is_plain = is_even(&scales) && node.object.number("skew", 0.0) == 0.0;
    is_plain.then(|| scales.first().map_or(1.0, |it| it.abs()))
}

fn is_even(scales: &[f64]) -> bool {
    scales.iter().all(|it| (it - scales[0]).abs() <= 1e-3 * scales[0].abs())
}

/// Whether a `NodePath` in `source` names `target`.
fn leads_to(source: &Node, path: &str, target: &Node) -> bool {
    if let Some(name) = path.strip_prefix('%') {
        return name == target.name;
    }
    let mut names = Vec::new();
    for name in source.path.split('/').chain(path.split('/')) {
        match name {
            "." | "" => {}
            ".." => _ = names.pop(),
            _ => names.push(name),
        }
    }
    names.into_iter().eq(target.path.split('/').filter(|&name| name != "."))
}
