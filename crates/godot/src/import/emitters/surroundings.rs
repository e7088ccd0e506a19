//! What other nodes mean for an emitter.

use super::length;
use crate::import::{Importer, Node};

impl Importer {
    /// The most that the node and those above it lengthen a vector by. The root's own scale is reset.
    pub(super) fn whole_scale(&self, node: &Node) -> f64 {
        let chain = std::iter::once(node).chain(self.ancestors(node));
        let scaled =
            chain.filter(|it| it.path != self.chosen && !self.is_animated(&it.object, "scale"));
        Some(scaled.map(own_scale).product()).filter(|it| (1e-6..1e6).contains(it)).unwrap_or(1.0)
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

fn own_scale(node: &Node) -> f64 {
    match node.object.numbers("transform") {
        rows if rows.len() == 12 => (0..3)
            .map(|axis| length([rows[axis], rows[3 + axis], rows[6 + axis]]))
            .fold(0.0, f64::max),
        _ => node.object.numbers("scale").iter().map(|it| it.abs()).reduce(f64::max).unwrap_or(1.0),
    }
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
