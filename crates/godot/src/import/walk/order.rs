//! The order of drawing.

use toml::Value as Toml;

use super::classes::{Space, material};
use crate::import::{Importer, Layer, Node};

/// Layers are sorted by this, and equal ones stay in the order of the walk.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Order {
    pass: Pass,
    /// A 2D node's `z_index`, or a 3D material's `render_priority`.
    rank: i64,
    /// A 2D node with no 2D parent is drawn after the whole of those before it.
    canvas_root: usize,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Pass {
    Opaque,
    #[default]
    Transparent,
    Canvas,
}

/// The children that are drawn before the node, and those after it.
pub(super) fn children(node: &Node) -> (Vec<&Node>, Vec<&Node>) {
    let mut children: Vec<_> = node.children.iter().collect();
    if node.object.flag("y_sort_enabled", false) {
        let y = |node: &Node| node.object.vector("position", [0.0; 2])[1];
        children.sort_by(|a, b| y(a).total_cmp(&y(b)));
    }
    children.into_iter().partition(|child| child.object.flag("show_behind_parent", false))
}

impl Importer {
    pub(super) fn order_of(&mut self, node: &Node, space: Space, parent: Option<Order>) -> Order {
        if !space.is_flat() {
            return Order::default();
        }
        let parent = parent.unwrap_or_else(|| {
            self.walk.canvas_roots += 1;
            Order { pass: Pass::Canvas, rank: 0, canvas_root: self.walk.canvas_roots }
        });
        let base = if node.object.flag("z_as_relative", true) { parent.rank } else { 0 };
        Order { rank: base + node.object.whole("z_index", 0), ..parent }
    }

    pub(super) fn order_of_layer(&self, node: &Node, layer: &Layer, of_node: Order) -> Order {
        if of_node.pass == Pass::Canvas {
            return of_node;
        }
        let rank = material(node).unwrap_or(&node.object).whole("render_priority", 0);
        let shader = layer.get("shader").and_then(Toml::as_str);
        let is_opaque = match shader.and_then(|name| self.files.contents.get(name)) {
            Some(code) => is_opaque(&String::from_utf8_lossy(code)),
            None => layer.get("depth_write") == Some(&true.into()),
        };
        Order { pass: if is_opaque { Pass::Opaque } else { Pass::Transparent }, rank, ..of_node }
    }
}

/// Whether Godot draws a `spatial` shader in its opaque pass.
fn is_opaque(code: &str) -> bool {
    let lines = code.lines().filter_map(|line| line.split("//").next());
    let words = lines.flat_map(|line| line.split(|it: char| !it.is_alphanumeric() && it != '_'));
    let (mut has_alpha, mut cuts_alpha) = (false, false);
    for word in words {
        match word {
            "ALPHA" => has_alpha = true,
            "ALPHA_SCISSOR_THRESHOLD" | "ALPHA_HASH_SCALE" => cuts_alpha = true,
            "blend_add"
            | "blend_sub"
            | "blend_mul"
            | "blend_premul_alpha"
            | "depth_draw_never"
            | "depth_test_disabled"
            | "hint_screen_texture"
            | "hint_depth_texture" => return false,
            _ => {}
        }
    }
    !has_alpha || cuts_alpha
}
