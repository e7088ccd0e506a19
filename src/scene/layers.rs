//! From an `[[effect]]` table to a layer. All of it follows from what its effect declares.

use glam::UVec2;

use super::{
    backdrop::Backdrop, brushes, clip_keys, error::Result, parameters::Context, placement,
    toml_file::Node,
};
use crate::{
    clip::{Layer, Origin},
    effect::{Needs, Parameters},
    error::check_range,
    limits::MAX_CANVAS_SIZE,
    resources::CanvasDesc,
};

/// `layer` has the effect that the table's `kind` names, with its defaults.
pub(super) fn read(
    mut layer: Layer,
    table: Node<'_>,
    context: &mut Context<'_>,
    backdrop: &Backdrop,
) -> Result<Layer> {
    let needs = layer.instance().needs();
    let is_always_a_quad = placement::is_always_a_quad(&layer);
    if let Some(node) = table.get("mesh").filter(|_| needs.accepts_mesh) {
        let solid = context.files.meshes.read(node)?;
        let mesh = context.files.registered.mesh(context.renderer, &solid);
        node.blame(mesh.and_then(|mesh| layer.set_solid(solid, mesh)))?;
    }
    let rect = layer.instance().roles().placement().rect;
    if let Some(rect) = rect.filter(|_| needs.canvas.is_some()) {
        let [width, height] = backdrop.viewport_size().as_dvec2().to_array();
        // An effect whose rectangle cannot be that keeps its own default.
        let _ = layer.instance_mut().set(rect, &[0.0, 0.0, width, height]);
    }
    let other_keys = other_keys(&layer.origin, needs, context.is_clip);
    context.read_settings(&mut layer, table, &other_keys)?;

    placement::check_rivals(&layer, table)?;
    placement::imply_position(&mut layer, table)?;
    if !placement::is_3d(&layer) {
        // In a clip or under a parent, a quad with no centre is about the origin.
        let needs_center = !context.is_clip && table.get("parent").is_none();
        placement::check_quad(&layer, table, is_always_a_quad, needs_center)?;
    } else if !backdrop.has_camera {
        let kind = layer.instance().kind();
        return Err(table.error(format!("this {kind} is 3D, so the scene needs a [camera]")));
    } else if is_always_a_quad {
        placement::check_world_size(&layer, table)?;
    }
    if let Some(format) = needs.canvas {
        let size = resolution(&layer, table, context.is_clip, backdrop)?;
        layer.resolution = Some(size);
        // In a clip, each playback borrows one.
        if !context.is_clip {
            let canvas =
                context.files.canvas(context.renderer, CanvasDesc::new(size).format(format));
            table.blame(canvas.and_then(|canvas| layer.instance_mut().set_canvas(canvas)))?;
        }
    }
    if needs.brushes {
        brushes::read(&mut layer, table)?;
    }
    if context.is_clip {
        clip_keys::read_cues(&mut layer, table)?;
    }
    layer.name = table.get("name").map_or(Ok(""), |node| node.text())?.into();
    layer.set_parent(table.get("parent").map(|node| node.text()).transpose()?);
    layer.is_enabled = table.get("enabled").map_or(Ok(true), |node| node.toggle())?;
    layer.line = Some(table.line());
    Ok(layer)
}

/// The keys of its table that are no parameters.
fn other_keys(origin: &Origin, needs: Needs, is_in_clip: bool) -> Vec<&'static str> {
    let mut keys = vec!["kind", "name", "enabled", "parent"];
    match origin {
        Origin::Code | Origin::Named => {}
        Origin::Shader(_) => keys.extend(["shader", "vertex", "godot", "stand_ins"]),
        Origin::Clip(_) => keys.push("clip"),
    }
    if is_in_clip {
        keys.extend(clip_keys::OF_LAYER);
    }
    keys.extend(needs.accepts_mesh.then_some("mesh"));
    keys.extend(needs.canvas.map(|_| "resolution"));
    if needs.brushes {
        keys.extend(brushes::KEYS);
    }
    keys
}

fn resolution(
    layer: &Layer,
    table: Node<'_>,
    is_in_clip: bool,
    backdrop: &Backdrop,
) -> Result<UVec2> {
    let rect = layer.instance().roles().placement().rect;
    if is_in_clip {
        // A clip knows no viewport, nor the rectangle that the game will give.
        let rect = rect.map(|rect| table.require(rect)).transpose()?;
        if rect.is_none_or(|rect| rect.get("param").is_some()) {
            table.require("resolution")?;
        }
    }
    if let Some(node) = table.get("resolution") {
        return Ok(node.whole_numbers("[width, height]", 1, MAX_CANVAS_SIZE)?.into());
    }
    let size = placement::natural_resolution(layer).unwrap_or(backdrop.viewport_size());
    let node = rect.and_then(|rect| table.get(rect)).unwrap_or(table);
    let name = rect.unwrap_or("resolution");
    node.blame(check_range(name, size.max_element(), 0, MAX_CANVAS_SIZE))?;
    Ok(size)
}
