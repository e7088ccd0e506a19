//! From an `[[effect]]` table to an item. All but a trail's brushes follows from the description.

use glam::UVec2;

use super::{
    Item, Result, Scene,
    body::{Body, Origin, SceneEffect},
    brushes, clip_keys,
    load::read_parameters,
    source::Node,
};
use crate::{
    builtin::Trail, clip::Layer, effect::Parameters, error::check_range, limits::MAX_CANVAS_SIZE,
    renderer::Renderer, resources::CanvasDesc,
};

/// Keys that each override the other, so that a table with both is a mistake.
const RIVALS: [[&str; 2]; 2] = [["threshold", "progress"], ["rect", "size"]];
/// And those of an effect that may be in the world.
const WORLD_RIVALS: [[&str; 2]; 3] =
    [["position", "center"], ["position", "rect"], ["diameter", "size"]];

pub(super) fn read(scene: &mut Scene, renderer: &mut Renderer, table: Node<'_>) -> Result<Item> {
    table.entries()?;
    let mut effect = of_kind(scene, renderer, table)?;
    let is_in_clip = scene.clip.is_some();
    let needs = effect.layer.instance.needs();
    let is_trail = effect.layer.instance.typed::<Trail>().is_some();
    let is_quad =
        ["center", "size"].iter().all(|name| effect.has(name) && effect.layer.get(name).is_some());

    let mut other_keys = vec!["kind", "name", "enabled"];
    match effect.origin {
        Origin::Renderer => {}
        Origin::Shader(_) => other_keys.extend(["shader", "vertex", "godot", "stand_ins"]),
        Origin::Clip(_) => other_keys.push("clip"),
    }
    if is_in_clip {
        other_keys.extend(clip_keys::OF_EFFECT);
    }
    if needs.accepts_mesh {
        other_keys.push("mesh");
        if let Some(node) = table.get("mesh") {
            let (solid, id) = scene.assets.mesh(renderer, node)?;
            node.blame(effect.layer.set_mesh(solid, id))?;
        }
    }
    if needs.canvas.is_some() {
        other_keys.push("resolution");
        let [width, height] = scene.viewport_size().as_dvec2().to_array();
        // An effect with no `rect` has a canvas of the viewport's size all the same.
        let _ = effect.layer.set("rect", &[0.0, 0.0, width, height]);
    }
    if is_trail {
        other_keys.extend(brushes::KEYS);
    }
    let assets = &mut scene.assets;
    let entries =
        read_parameters(&mut effect.layer, table, &other_keys, is_in_clip, assets, renderer)?;

    check_placement(&effect, is_quad, scene, table)?;
    if let Some(format) = needs.canvas {
        let size = *effect.layer.resolution.insert(resolution(&effect, scene, table)?);
        // In a clip, each playback borrows one.
        if !is_in_clip {
            let canvas = scene.assets.canvas(renderer, CanvasDesc::new(size).format(format));
            table.blame(canvas.and_then(|canvas| effect.layer.instance.set_canvas(canvas)))?;
        }
    }
    if is_trail {
        effect.layer.brushes = brushes::read(table)?;
    }
    if is_in_clip {
        effect.cues = clip_keys::cues(table)?;
    }
    let mut item = Item::new(Body::Effect(effect.into()), table.line(), entries);
    item.name = table.get("name").map_or(Ok(""), |node| node.text())?.into();
    item.enabled = table.get("enabled").map_or(Ok(true), |node| node.toggle())?;
    Ok(item)
}

/// The effect that `kind` names, with its defaults.
fn of_kind(scene: &mut Scene, renderer: &mut Renderer, table: Node<'_>) -> Result<SceneEffect> {
    let node = table.require("kind")?;
    let kinds: Vec<_> =
        renderer.effects().chain(["shader", "clip"]).map(|name| (name, ())).collect();
    node.choice(&kinds)?;
    match node.text()? {
        "shader" => scene.assets.shader(renderer, table),
        "clip" if scene.clip.is_some() => Err(node.error("a clip cannot play another; fire both")),
        "clip" => scene.assets.clip(renderer, table),
        kind => {
            let instance = node.blame(renderer.instance(kind))?;
            Ok(SceneEffect::new(Layer::new(instance), Origin::Renderer))
        }
    }
}

/// `is_quad` says that the effect always has a centre and a size.
fn check_placement(
    effect: &SceneEffect,
    is_quad: bool,
    scene: &Scene,
    table: Node<'_>,
) -> Result<()> {
    let may_face_camera = effect.may_face_camera();
    let world_rivals = WORLD_RIVALS.into_iter().filter(|_| effect.may_be_in_world());
    for [one, other] in RIVALS.into_iter().chain(world_rivals) {
        if let (Some(_), Some(second)) = (table.get(one), table.get(other)) {
            return Err(second.error(format!("give `{one}` or `{other}`, not both")));
        }
    }
    if may_face_camera
        && let (Some(diameter), None) = (table.get("diameter"), table.get("position"))
    {
        return Err(diameter.error("`diameter` is in the world, so it needs a `position`"));
    }
    let has_diameter = may_face_camera
        && table.get("position").is_some()
        && effect.layer.get("diameter").is_some();
    if let Some(size) = table.get("size").filter(|_| has_diameter) {
        return Err(size.error("with a `position`, give `diameter` in place of `size`"));
    }
    let instance = &effect.layer.instance;
    // A position that the game gives is not set yet.
    if instance.needs().camera || (may_face_camera && table.get("position").is_some()) {
        let cause = || format!("this {} is 3D, so the scene needs a [camera]", instance.kind());
        return scene.lens().map(drop).ok_or_else(|| table.error(cause()));
    }
    let may_be_quad = ["center", "size"].iter().all(|name| effect.has(name));
    if is_quad || (may_be_quad && table.get("center").or(table.get("size")).is_some()) {
        // In a clip, it is about the origin.
        if scene.clip.is_none() {
            table.require("center")?;
        }
        table.require("size")?;
    }
    Ok(())
}

fn resolution(effect: &SceneEffect, scene: &Scene, table: Node<'_>) -> Result<UVec2> {
    if scene.clip.is_some() {
        // A clip knows no viewport, nor the `rect` that the game will give.
        let rect = effect.has("rect").then(|| table.require("rect")).transpose()?;
        if rect.is_none_or(|rect| rect.get("param").is_some()) {
            table.require("resolution")?;
        }
    }
    if let Some(node) = table.get("resolution") {
        return Ok(node.whole_numbers("[width, height]", 1, MAX_CANVAS_SIZE)?.into());
    }
    let size = effect.natural_resolution().unwrap_or(scene.viewport_size());
    let node = table.get("rect").unwrap_or(table);
    node.blame(check_range("rect", size.max_element(), 0, MAX_CANVAS_SIZE))?;
    Ok(size)
}
