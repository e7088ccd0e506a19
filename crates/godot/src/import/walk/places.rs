//! Transforms. A node gets a group only if it does more than stand at an offset.

use std::f64::consts::{FRAC_PI_4, SQRT_2};

use toml::Value as Toml;

use super::{Inherited, classes::Space};
use crate::import::{Importer, Layer, Node, Object, Value, numbers};

/// A node's own space: that of a group, moved by an offset.
#[derive(Clone, Default)]
pub(super) struct Place {
    pub parent: Option<String>,
    pub offset: [f64; 3],
}

/// A node's transform where no track drives it. A 2D node has one angle.
struct Still {
    position: Vec<f64>,
    rotation: Value,
    scale: Vec<f64>,
}

impl Importer {
    /// Takes `own` from the parent's space into the node's. `group` has the node's other keys.
    pub(super) fn enter(
        &mut self,
        node: &Node,
        mut group: Layer,
        own: &mut Inherited,
        is_root: bool,
    ) {
        let object = &node.object;
        let axes = if own.space == Space::Node3D { 3 } else { 2 };
        let parent_size = own.size.replace([0.0; 2]);
        // The root's transform is reset, so its saved values are not looked at.
        let saved =
            if is_root && own.space != Space::Control { &Object::default() } else { object };
        let mut still = match own.space {
            Space::None => return,
            Space::Node3D => decomposed(saved),
            Space::Node2D | Space::Control => Still {
                position: saved.vector("position", [0.0; 2]).into(),
                rotation: Value::Number(saved.number("rotation", 0.0)),
                scale: saved.vector("scale", [1.0; 2]).into(),
            },
        };
        let mut pivot = [0.0; 3];
        if own.space == Space::Control {
            // An effect that has a width counts from the origin, whatever its anchors are.
            let has_width = object.number("offset_right", 0.0) > object.number("offset_left", 0.0);
            let parent_size = if is_root && has_width { Some([0.0; 2]) } else { parent_size };
            let Some((corner, size)) = rect(object, parent_size) else {
                (own.size, own.place.offset) = (None, [0.0; 3]);
                if group != Layer::new("group") {
                    self.add_group(&node.name, group, &mut own.place);
                }
                return;
            };
            (still.position, own.size) = (corner.into(), Some(size));
            let ratio = object.vector("pivot_offset_ratio", [0.0; 2]);
            let offset = object.vector("pivot_offset", [0.0; 2]);
            pivot = [offset[0] + ratio[0] * size[0], offset[1] + ratio[1] * size[1], 0.0];
        }

        let moving = |name, still: Value, convert: &dyn Fn(&Value) -> Toml| {
            if self.is_animated(object, name) {
                self.animated(node, name, still, convert)
            } else {
                convert(&still)
            }
        };
        let origin = sum(own.place.offset, pivot);
        let position = moving("position", Value::Numbers(still.position), &|value| {
            numbers(&sum(origin, value.vector([0.0; 3]))[..axes])
        });
        let turn = |value: &Value| match value.vector([0.0; 3]).map(degrees) {
            angles if axes == 3 => numbers(&angles),
            [angle, ..] => angle.into(),
        };
        let skew = if own.space == Space::Node2D { saved.number("skew", 0.0) } else { 0.0 };
        // A skew is a stretch along the diagonal, between two turns.
        let diagonal = if skew == 0.0 { 0.0 } else { FRAC_PI_4 + 0.5 * skew };
        let rotation = moving("rotation", still.rotation, &|value| match value {
            Value::Number(angle) => turn(&Value::Number(angle + diagonal)),
            angles => turn(angles),
        });
        let scale = moving("scale", Value::Numbers(still.scale), &|value| {
            numbers(&value.vector([1.0; 3])[..axes])
        });

        if rotation != turn(&Value::Null) {
            group.set(if axes == 3 { "angles" } else { "rotation" }, rotation);
        }
        if skew != 0.0 {
            group.set("scale", numbers(&[SQRT_2 * diagonal.cos(), SQRT_2 * diagonal.sin()]));
        } else if scale != numbers(&[1.0; 3][..axes]) {
            group.set("scale", scale.clone());
        }
        let offset = match position.as_array() {
            Some(still) if group == Layer::new("group") => {
                std::array::from_fn(|axis| still.get(axis).and_then(Toml::as_float).unwrap_or(0.0))
            }
            _ => {
                if axes == 3 || position != numbers(&[0.0; 2]) {
                    group.set(place_key(own.space), position);
                }
                self.add_group(&format!("{} node", node.name), group, &mut own.place);
                [0.0; 3]
            }
        };
        own.place.offset = sum(offset, pivot.map(|it| -it));
        if skew != 0.0 {
            let mut inner = Layer::new("group");
            inner.set("rotation", -45.0).set("scale", scale);
            self.add_group(&format!("{} skew", node.name), inner, &mut own.place);
        }
    }
}

fn place_key(space: Space) -> &'static str {
    if space == Space::Node3D { "position" } else { "center" }
}

/// Moves a layer by `offset`. Returns `false` if it has no plain place to add that to.
pub(super) fn shift(layer: &mut Layer, offset: [f64; 3], space: Space) -> bool {
    if offset == [0.0; 3] {
        return true;
    }
    let (key, axes) = (place_key(space), if space == Space::Node3D { 3 } else { 2 });
    let kind = layer.get("kind").and_then(Toml::as_str);
    let is_placed = match kind {
        Some("group" | "particles") => true,
        Some("sprite" | "shader") => ["size", "mesh"].iter().any(|key| layer.get(key).is_some()),
        _ => false,
    };
    let own = layer.get(key).cloned().map_or(Ok(vec![0.0; axes]), Toml::try_into::<Vec<f64>>);
    let Some(own) = own.ok().filter(|_| is_placed) else { return false };
    layer.set(key, numbers(&sum(offset, Value::Numbers(own).vector([0.0; 3]))[..axes]));
    true
}

fn sum(a: [f64; 3], b: [f64; 3]) -> [f64; 3] {
    std::array::from_fn(|axis| a[axis] + b[axis])
}

/// Without the noise of the six digits that Godot saves.
fn degrees(radians: f64) -> f64 {
    (radians.to_degrees() * 1e3).round() / 1e3
}

/// A `Control`'s top left corner and its size. `None` if it stretches with the screen.
fn rect(control: &Object, parent_size: Option<[f64; 2]>) -> Option<([f64; 2], [f64; 2])> {
    let least = control.vector("custom_minimum_size", [0.0; 2]);
    let (mut corner, mut size) = ([0.0; 2], [0.0; 2]);
    let axes = [(["left", "right"], "grow_horizontal"), (["top", "bottom"], "grow_vertical")];
    for (axis, (sides, grows)) in axes.into_iter().enumerate() {
        let anchors = sides.map(|side| control.number(&format!("anchor_{side}"), 0.0));
        if parent_size.is_none() && anchors[0] != anchors[1] {
            return None;
        }
        let length = parent_size.map_or(0.0, |size| size[axis]);
        let edge = |side: usize| {
            anchors[side] * length + control.number(&format!("offset_{}", sides[side]), 0.0)
        };
        size[axis] = (edge(1) - edge(0)).max(least[axis]);
        let backwards = match control.whole(grows, 1) {
            0 => 1.0,
            2 => 0.5,
            _ => 0.0,
        };
        corner[axis] = edge(0) - backwards * (size[axis] - (edge(1) - edge(0)));
    }
    Some((corner, size))
}

/// A `Transform3D` is saved as the rows of its basis and then its origin. Godot's angles turn about
/// z, x and y, as a clip's do.
fn decomposed(node: &Object) -> Still {
    let all =
        node.vector("transform", [1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0]);
    let columns = [0, 1, 2].map(|axis| [all[axis], all[3 + axis], all[6 + axis]]);
    let [x, y, z] = columns;
    let volume: f64 = (0..3)
        .map(|at| x[at] * (y[(at + 1) % 3] * z[(at + 2) % 3] - y[(at + 2) % 3] * z[(at + 1) % 3]))
        .sum();
    let sign = if volume < 0.0 { -1.0 } else { 1.0 };
    let scale = columns.map(|[x, y, z]| sign * x.hypot(y).hypot(z));
    let at = |row: usize, axis: usize| match scale[axis] {
        0.0 => f64::from(row == axis),
        length => columns[axis][row] / length,
    };
    let level = at(1, 0).hypot(at(1, 1));
    let about_x = (-at(1, 2)).atan2(level);
    let angles = if level > 1e-4 {
        [about_x, at(0, 2).atan2(at(2, 2)), at(1, 0).atan2(at(1, 1))]
    } else {
        // It looks straight up or down, so that y and z turn about one line.
        [about_x, (-at(2, 0)).atan2(at(0, 0)), 0.0]
    };
    let scale = scale.map(|it| if (it - 1.0).abs() < 1e-5 { 1.0 } else { it });
    Still {
        position: all[9..].into(),
        rotation: Value::Numbers(angles.into()),
        scale: scale.into(),
    }
}
