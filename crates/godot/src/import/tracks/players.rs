//! Finds the animation that each `AnimationPlayer` plays, and what its value tracks drive.

use std::cell::Cell;

use super::{
    Driver, address, owner_of,
    track::{Interpolation, Key, Looping, Track, parts_mut},
};
use crate::{
    import::Importer,
    project::Node,
    text::{Object, Value},
};

impl Importer {
    /// Reads the tracks of the players at and below the last of `line`, which begins at the root.
    /// Returns whether any of them has the animation that was asked for.
    pub(in crate::import) fn read_players(&mut self, line: &mut Vec<&Node>) -> bool {
        let Some(&node) = line.last() else { return false };
        let mut is_found = node.object.class == "AnimationPlayer" && self.read_player(node, line);
        for child in &node.children {
            line.push(child);
            is_found |= self.read_players(line);
            line.pop();
        }
        is_found
    }

    fn read_player(&mut self, player: &Node, line: &[&Node]) -> bool {
        let all = animations(&player.object);
        let named = |name: &str| all.iter().find(|(it, _)| it == name).map(|&(_, it)| it);
        let wanted = self.animation.as_deref().and_then(named);
        match wanted.or_else(|| player.object.text("autoplay").and_then(named)) {
            Some(animation) if player.object.flag("active", true) => {
                self.read_animation(player, line, animation);
            }
            Some(_) => {}
            None => {
                let names = all.iter().map(|(name, _)| name).filter(|name| *name != "RESET");
                let names: Vec<_> = names.map(|name| format!("{name:?}")).collect();
                if !names.is_empty() {
                    let names = names.join(", ");
                    self.leave_out(
                        player,
                        format!("animations that only `--animation` plays: {names}"),
                    );
                }
            }
        }
        wanted.is_some()
    }

    fn read_animation(&mut self, player: &Node, line: &[&Node], animation: &Object) {
        let root_path = player.object.text("root_node").unwrap_or("..");
        let Some(root) = follow(line.to_vec(), root_path) else { return };
        let speed = player.object.number("speed_scale", 1.0).max(1e-3);
        let length = animation.number("length", 1.0).max(1e-3) / speed;
        for index in 0.. {
            let key = |name: &str| format!("tracks/{index}/{name}");
            let Some(kind) = animation.text(&key("type")) else { break };
            let path = animation.text(&key("path")).unwrap_or("");
            if !animation.flag(&key("enabled"), true) || kind == "audio" {
                continue;
            }
            if kind != "value" {
                self.leave_out(player, format!("the {kind} track {path:?}"));
                continue;
            }
            let (node_path, property) = path.split_once(':').unwrap_or((path, ""));
            let target = follow(root.clone(), node_path).and_then(|mut line| line.pop());
            let (Some(target), Some(data)) = (target, animation.get(&key("keys"))) else {
                continue;
            };
            let (owner, property) = owner_of(&target.object, property);
            let (property, component) = split_component(property);

            let mut keys = keys(data, speed);
            let property = in_usual_form(property, &mut keys);
            let mode = animation.whole(&key("interp"), 1);
            let is_angle = mode >= 3;
            let way = match mode {
                _ if data.get("update").and_then(Value::number) == Some(1.0) => {
                    Interpolation::Discrete
                }
                0 => Interpolation::Nearest,
                2 | 4 => Interpolation::Cubic,
                _ => Interpolation::Linear,
            };
            let looping = match animation.whole("loop_mode", 0) {
                1 => Looping::Repeat { wraps: animation.flag(&key("loop_wrap"), true) },
                2 => Looping::PingPong,
                _ => Looping::Once,
            };
            // A sprite gets a layer for each picture. Nothing else can be swapped.
            let swaps = keys.iter().any(|key| matches!(key.value, Value::Resource(_)));
            if swaps && property != "texture" {
                self.leave_out(player, format!("the track {path:?}, which swaps resources"));
                continue;
            }
            let Some(mut track) = Track::new(keys, way, is_angle, looping, length) else {
                continue;
            };
            if property == "frame" {
                track.round();
            }
            let (node, path) = (address(&target.object), path.to_owned());
            let driver = Driver { track, component, node, path, is_used: Cell::new(false) };
            self.tracks
                .drivers
                .entry((address(owner), property.to_owned()))
                .or_default()
                .push(driver);
        }
    }
}

fn entries(value: Option<&Value>) -> impl Iterator<Item = (&str, &Value)> {
    let pairs = if let Some(Value::Map(pairs)) = value { &pairs[..] } else { &[] };
    pairs.iter().filter_map(|(name, value)| Some((name.text()?, value)))
}

/// A player's animations, by the names that play them.
fn animations(player: &Object) -> Vec<(String, &Object)> {
    // Godot 4.6 saves each library as a property, and earlier ones saved a dictionary.
    let separate = player.properties.iter();
    let separate = separate.filter_map(|(name, it)| Some((name.strip_prefix("libraries/")?, it)));
    let mut all = Vec::new();
    for (prefix, library) in entries(player.get("libraries")).chain(separate) {
        let Value::Resource(library) = library else { continue };
        for (name, animation) in entries(library.get("_data")) {
            let Value::Resource(animation) = animation else { continue };
            let slash = if prefix.is_empty() { "" } else { "/" };
            all.push((format!("{prefix}{slash}{name}"), &**animation));
        }
    }
    all
}

/// The line of nodes from the root to where `path` leads from the end of `line`.
fn follow<'a>(mut line: Vec<&'a Node>, path: &str) -> Option<Vec<&'a Node>> {
    for name in path.split('/').filter(|name| !matches!(*name, "" | ".")) {
        if name == ".." {
            line.pop();
        } else if let Some(unique) = name.strip_prefix('%') {
            while !find_unique(&mut line, unique) {
                line.pop()?;
            }
        } else {
            line.push(line.last()?.children.iter().find(|child| child.name == name)?);
        }
    }
    Some(line)
}

/// Extends `line` down to the node with a scene-unique name, if there is one.
fn find_unique(line: &mut Vec<&Node>, name: &str) -> bool {
    let Some(&node) = line.last() else { return false };
    for child in &node.children {
        line.push(child);
        let is_it = child.name == name && child.object.flag("unique_name_in_owner", false);
        if is_it || find_unique(line, name) {
            return true;
        }
        line.pop();
    }
    false
}

fn split_component(property: &str) -> (&str, Option<usize>) {
    match property.rsplit_once(':') {
        Some((whole, "x" | "r")) => (whole, Some(0)),
        Some((whole, "y" | "g")) => (whole, Some(1)),
        Some((whole, "z" | "b")) => (whole, Some(2)),
        Some((whole, "w" | "a")) => (whole, Some(3)),
        _ => (property, None),
    }
}

fn keys(data: &Value, speed: f64) -> Vec<Key> {
    let numbers = |name| data.get(name).map_or(&[][..], Value::numbers);
    let Some(Value::List(values)) = data.get("values") else { return Vec::new() };
    let (times, transitions) = (numbers("times"), numbers("transitions"));
    let key = |(index, (time, value)): (usize, (&f64, &Value))| Key {
        time: time / speed,
        value: value.clone(),
        transition: transitions.get(index).copied().unwrap_or(1.0),
    };
    times.iter().zip(values).enumerate().map(key).filter(|key| key.time.is_finite()).collect()
}

/// The name under which a property is saved, where Godot has a second one for it.
fn in_usual_form<'a>(property: &'a str, keys: &mut [Key]) -> &'a str {
    if property != "rotation_degrees" {
        return property;
    }
    for key in keys {
        parts_mut(&mut key.value).iter_mut().for_each(|angle| *angle = angle.to_radians());
    }
    "rotation"
}
