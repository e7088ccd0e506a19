//! From an `[[effect]]` table to an item. All but a trail's brushes follows from the description.

use glam::UVec2;

use super::{
    Item, Result, Scene,
    body::{Body, Pose, SceneEffect, SceneMesh},
    brushes,
    load::read_parameters,
    source::Node,
};
use crate::{
    builtin::Trail, effect::Parameters, error::check_range, limits::MAX_CANVAS_SIZE,
    renderer::Renderer, resources::CanvasDesc,
};

/// Keys that each override the other, so that a table with both is a mistake.
const RIVALS: [[&str; 2]; 2] = [["threshold", "progress"], ["rect", "size"]];
/// And those of an effect that may face the camera.
const BILLBOARD_RIVALS: [[&str; 2]; 3] =
    [["position", "center"], ["position", "rect"], ["diameter", "size"]];

pub(super) fn read(scene: &mut Scene, renderer: &mut Renderer, table: Node<'_>) -> Result<Item> {
    table.entries()?;
    let mut effect = of_kind(scene, renderer, table)?;
    let needs = effect.instance.needs();
    let is_trail = effect.instance.typed::<Trail>().is_some();
    let is_quad = ["center", "size"].iter().all(|name| effect.instance.get(name).is_some());

    let mut other_keys = vec!["kind", "name", "enabled"];
    if effect.shader.is_some() {
        other_keys.extend(["shader", "vertex", "godot", "stand_ins"]);
    }
    if needs.accepts_mesh {
        other_keys.push("mesh");
        read_mesh(&mut effect, scene, renderer, table)?;
    }
    if needs.canvas.is_some() {
        other_keys.push("resolution");
        let [width, height] = scene.viewport_size().as_dvec2().to_array();
        // An effect with no `rect` has a canvas of the viewport's size all the same.
        let _ = effect.instance.set("rect", &[0.0, 0.0, width, height]);
    }
    if is_trail {
        other_keys.extend(brushes::KEYS);
    }
    let entries = read_parameters(&mut effect, table, &other_keys, &mut scene.assets, renderer)?;

    check_placement(&effect, is_quad, scene, table)?;
    if let Some(format) = needs.canvas {
        let size = *effect.resolution.insert(resolution(&effect, scene, table)?);
        let canvas = scene.assets.canvas(renderer, CanvasDesc::new(size).format(format));
        table.blame(canvas.and_then(|canvas| effect.instance.set_canvas(canvas)))?;
    }
    if is_trail {
        effect.brushes = brushes::read(table)?;
    }
    let mut item = Item::new(Body::Effect(effect.into()), table.line(), entries);
    item.name = table.get("name").map_or(Ok(""), |node| node.text())?.into();
    item.enabled = table.get("enabled").map_or(Ok(true), |node| node.toggle())?;
    Ok(item)
}

/// The effect that `kind` names, with its defaults.
fn of_kind(scene: &mut Scene, renderer: &mut Renderer, table: Node<'_>) -> Result<SceneEffect> {
    let node = table.require("kind")?;
    let kinds: Vec<_> = renderer.effects().chain(["shader"]).map(|name| (name, ())).collect();
    node.choice(&kinds)?;
    match node.text()? {
        "shader" => scene.assets.shader(renderer, table),
        kind => node.blame(renderer.instance(kind)).map(SceneEffect::new),
    }
}

fn read_mesh(
    effect: &mut SceneEffect,
    scene: &mut Scene,
    renderer: &mut Renderer,
    table: Node<'_>,
) -> Result<()> {
    let Some(node) = table.get("mesh") else { return Ok(()) };
    let id = scene.assets.mesh(renderer, node)?;
    let mesh = effect.mesh.insert(SceneMesh { id, name: node.text()?.into(), pose: Pose::DEFAULT });
    node.blame(effect.instance.set_mesh(id, mesh.pose.model()))
}

/// `is_quad` says that the effect always has a centre and a size.
fn check_placement(
    effect: &SceneEffect,
    is_quad: bool,
    scene: &Scene,
    table: Node<'_>,
) -> Result<()> {
    let may_face_camera = effect.may_face_camera();
    let billboard_rivals = BILLBOARD_RIVALS.into_iter().filter(|_| may_face_camera);
    for [one, other] in RIVALS.into_iter().chain(billboard_rivals) {
        if let (Some(_), Some(second)) = (table.get(one), table.get(other)) {
            return Err(second.error(format!("give `{one}` or `{other}`, not both")));
        }
    }
    if may_face_camera
        && let (Some(diameter), None) = (table.get("diameter"), table.get("position"))
    {
        return Err(diameter.error("`diameter` is in the world, so it needs a `position`"));
    }
    let has_diameter =
        may_face_camera && table.get("position").is_some() && effect.get("diameter").is_some();
    if let Some(size) = table.get("size").filter(|_| has_diameter) {
        return Err(size.error("with a `position`, give `diameter` in place of `size`"));
    }
    if effect.instance.needs().camera {
        let cause =
            || format!("this {} is 3D, so the scene needs a [camera]", effect.instance.kind());
        return scene.camera.as_ref().map(drop).ok_or_else(|| table.error(cause()));
    }
    let may_be_quad = ["center", "size"].iter().all(|name| effect.instance.find(name).is_ok());
    if is_quad || (may_be_quad && table.get("center").or(table.get("size")).is_some()) {
        table.require("center").and(table.require("size"))?;
    }
    Ok(())
}

fn resolution(effect: &SceneEffect, scene: &Scene, table: Node<'_>) -> Result<UVec2> {
    if let Some(node) = table.get("resolution") {
        return Ok(node.whole_numbers("[width, height]", 1, MAX_CANVAS_SIZE)?.into());
    }
    let size = effect.natural_resolution().unwrap_or(scene.viewport_size());
    let node = table.get("rect").unwrap_or(table);
    node.blame(check_range("rect", size.max_element(), 0, MAX_CANVAS_SIZE))?;
    Ok(size)
}
