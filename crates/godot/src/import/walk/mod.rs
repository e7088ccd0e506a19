//! Walks the nodes: where each is, how it is tinted, when it shows and in which order it is drawn.

mod classes;
mod ending;
mod order;
mod places;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};

use toml::Value as Toml;

use self::{
    classes::Space,
    order::Order,
    places::{Place, shift},
};
use super::{Importer, Layer, Node, Result, Value, numbers};
use crate::limits::{MAX_LAYERS, MAX_PARENTS};

const WHITE: [f64; 4] = [1.0; 4];

/// What the walk has found so far.
#[derive(Default)]
pub(super) struct Walk {
    /// By name. A group is written only if something below it draws.
    groups: HashMap<String, Layer>,
    drawn: Vec<Drawn>,
    /// With the last number that was put after each.
    names: HashMap<String, usize>,
    control_size: Option<[f64; 2]>,
    /// How many 2D nodes had no 2D parent.
    canvas_roots: usize,
}

struct Drawn {
    layer: Layer,
    order: Order,
    /// When the last of it is gone. `None` if it stays until the clip is stopped.
    end: Option<f64>,
}

/// What a node hands down to its children.
#[derive(Clone, Default)]
struct Inherited {
    space: Space,
    place: Place,
    /// The size that a `Control` is anchored to. `None` is the screen.
    size: Option<[f64; 2]>,
    order: Order,
    /// When a track hides it for good.
    end: Option<f64>,
}

impl Importer {
    /// Fills the clip from `root`, which is `scene` or a node within it.
    pub fn walk(&mut self, _scene: &Node, root: &Node) -> Result<()> {
        let has_animation = self.read_players(&mut vec![root]);
        self.check_animation(root, has_animation)?;
        self.visit(root, &Inherited::default(), true)?;

        let mut drawn = std::mem::take(&mut self.walk.drawn);
        drawn.sort_by_key(|it| it.order);
        self.set_ending(&mut drawn);
        for Drawn { layer, .. } in drawn {
            self.push_with_groups(root, layer)?;
        }
        self.check_layers(root, self.clip.layers.len())
    }

    /// A layer's name that no other has.
    pub fn unique_name(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while self.walk.names.contains_key(&name) {
            let number = self.walk.names.entry(wanted.into()).or_insert(1);
            *number += 1;
            name = format!("{wanted} {number}");
        }
        self.walk.names.insert(name.clone(), 1);
        name
    }

    /// The size of the `Control` that is being converted. `None` if it is anchored to the screen.
    pub fn control_size(&self) -> Option<[f64; 2]> {
        self.walk.control_size
    }

    fn visit(&mut self, node: &Node, parent: &Inherited, is_root: bool) -> Result<()> {
        let (object, space) = (&node.object, Space::of(node));
        let visible = match self.animated(node, "visible", Value::Bool(true), flag) {
            _ if is_root && !self.is_animated(object, "visible") => true.into(),
            Toml::Boolean(false) => return Ok(()),
            visible => visible,
        };
        if !self.note_what_is_left_out(node) {
            return Ok(());
        }

        // Godot hands nothing down through a node of another kind.
        let is_attached = space.follows(parent.space) && !object.flag("top_level", false);
        let mut own = if is_attached { parent.clone() } else { Inherited::default() };
        own.space = space;
        own.order = self.order_of(node, space, is_attached.then_some(own.order));
        own.end = earlier(own.end, self.hidden_from(node));

        let mut group = Layer::new("group");
        if visible.as_bool().is_none() {
            group.set("visible", visible);
        }
        if space.is_flat() {
            self.set_tint(node, "modulate", &mut group);
        }
        self.enter(node, group, &mut own, is_root);

        let (behind, in_front) = order::children(node);
        for child in behind {
            self.visit(child, &own, false)?;
        }
        self.draw(node, &own)?;
        for child in in_front {
            self.visit(child, &own, false)?;
        }
        Ok(())
    }

    fn draw(&mut self, node: &Node, own: &Inherited) -> Result<()> {
        self.walk.control_size = own.size;
        let layers = self.layers_of(node)?;
        let (mut place, mut end) = (own.place.clone(), own.end);
        if classes::is_emitter(node) && !layers.is_empty() {
            end = earlier(end, self.emitter_end(node));
            let mut group = Layer::new("group");
            if own.space.is_flat() && self.set_tint(node, "self_modulate", &mut group) {
                self.add_group(&format!("{} tint", node.name), group, &mut place);
            }
        }
        for mut layer in layers {
            if layer.get("name").is_none() {
                layer.set("name", self.unique_name(&node.name));
            }
            if layer.get("parent").is_none() {
                if !shift(&mut layer, place.offset, own.space) {
                    let mut group = Layer::new("group");
                    shift(&mut group, std::mem::take(&mut place.offset), own.space);
                    self.add_group(&format!("{} place", node.name), group, &mut place);
                }
                if let Some(parent) = &place.parent {
                    layer.set("parent", parent.as_str());
                }
            }
            let order = self.order_of_layer(node, &layer, own.order);
            self.walk.drawn.push(Drawn { layer, order, end });
        }
        if classes::shows_its_tracks(node) {
            self.leave_out_unused_tracks(node);
        }
        self.check_layers(node, self.walk.drawn.len())
    }

    /// Returns whether there is a tint.
    fn set_tint(&self, node: &Node, property: &str, group: &mut Layer) -> bool {
        let tint = self.animated(node, property, Value::Numbers(WHITE.into()), |value| {
            let [red, green, blue, alpha] = value.vector(WHITE).map(|it| it.max(0.0));
            numbers(&[red, green, blue, alpha.min(1.0)])
        });
        let is_tinted = tint != numbers(&WHITE);
        if is_tinted {
            group.set("modulate", tint);
        }
        is_tinted
    }

    /// Makes `group` the parent of what is at `place`.
    fn add_group(&mut self, wanted_name: &str, mut group: Layer, place: &mut Place) {
        let name = self.unique_name(wanted_name);
        group.set("name", name.as_str());
        if let Some(parent) = place.parent.replace(name.clone()) {
            group.set("parent", parent);
        }
        self.walk.groups.insert(name, group);
    }

    /// Each group stands before the first layer that it holds.
    fn push_with_groups(&mut self, root: &Node, layer: Layer) -> Result<()> {
        let mut line = vec![layer];
        while let Some(name) = line[line.len() - 1].get("parent").and_then(Toml::as_str)
            && let Some(group) = self.walk.groups.remove(name)
        {
            line.push(group);
        }
        line.into_iter().rev().for_each(|layer| self.push(layer));
        self.check_parents(root)
    }

    fn check_parents(&self, root: &Node) -> Result<()> {
        let mut above = HashSet::new();
        let mut layer = self.clip.layers.last();
        while let Some(name) = layer.and_then(|it| it.get("parent"))
            && above.insert(name.as_str())
        {
            layer = self.clip.layers.iter().find(|it| it.get("name") == Some(name));
        }
        if above.len() > MAX_PARENTS {
            let why = format!(
                "a node may have at most {MAX_PARENTS} parents that turn, scale, tint or move it"
            );
            return Err(self.fail(&root.object, why));
        }
        Ok(())
    }

    fn check_layers(&self, node: &Node, count: usize) -> Result<()> {
        if count > MAX_LAYERS {
            let why = format!(
                "a clip may have at most {MAX_LAYERS} layers, and this scene needs more. \
                 Import its parts with `--node`"
            );
            return Err(self.fail(&node.object, why));
        }
        Ok(())
    }

    /// An animation that is asked for must be some player's or some sprite's.
    fn check_animation(&self, root: &Node, is_a_players: bool) -> Result<()> {
        let Some(wanted) = self.animation.as_deref().filter(|_| !is_a_players) else {
            return Ok(());
        };
        let is_wanted = |it: &Value| it.get("name").and_then(Value::text) == Some(wanted);
        let has_it = |node: &Node| {
            let frames = node.object.resource("sprite_frames");
            frames.is_some_and(|frames| frames.list("animations").iter().any(is_wanted))
        };
        if root.descendants().into_iter().any(has_it) {
            return Ok(());
        }
        Err(self.fail(&root.object, format!("nothing here has the animation {wanted:?}")))
    }
}

fn flag(value: &Value) -> Toml {
    value.flag().unwrap_or(true).into()
}

/// `None` is never.
fn earlier(a: Option<f64>, b: Option<f64>) -> Option<f64> {
    a.into_iter().chain(b).reduce(f64::min)
}
