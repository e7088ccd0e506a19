//! From a scene's TOML to a scene.

use ash::vk;
use glam::UVec2;

use super::{
    Background, Item, Result, Scene, VERSION,
    assets::Assets,
    body::{Body, FlatView, Lens},
    effects,
    item::{Entry, Written},
    keyframes::Keyframes,
    source::{Node, Source},
};
use crate::{
    effect::{OWN_PREFIX, Parameter, ParameterKind, Parameters},
    error::{check_time, check_white_level},
    limits::MAX_IMAGE_SIZE,
    renderer::Renderer,
};

/// The size of a scene with neither `size` nor `background`.
const DEFAULT_SIZE: UVec2 = UVec2::new(1280, 720);

pub(super) fn scene(renderer: &mut Renderer, source: &Source<'_>) -> Result<Scene> {
    let mut scene = Scene {
        path: source.path.into(),
        background: Background::default(),
        size: DEFAULT_SIZE,
        viewport: None,
        time: 0.0,
        white_level: 1.0,
        camera: None,
        view: None,
        effects: Vec::new(),
        assets: Assets::default(),
    };
    match fill(&mut scene, renderer, source.root()) {
        Ok(()) => Ok(scene),
        Err(error) => {
            scene.unload(renderer);
            Err(error)
        }
    }
}

fn fill(scene: &mut Scene, renderer: &mut Renderer, root: Node<'_>) -> Result<()> {
    // A newer file may have keys that are unknown here, and the version is the better message.
    if let Some(version) = root.get("version") {
        check_version(version)?;
    }
    root.allow(&[
        "version",
        "background",
        "size",
        "viewport",
        "time",
        "white_level",
        "camera",
        "view",
        "effect",
    ])?;
    root.require("version")?;
    let size = root.get("size").map(|it| it.whole_numbers("[width, height]", 1, MAX_IMAGE_SIZE));
    let size = size.transpose()?.map(UVec2::from);
    let shader = match root.get("background") {
        Some(node) => {
            let (file, texture) = scene.assets.texture(renderer, node)?;
            let info = node.blame(renderer.texture_info(texture))?;
            scene.size = info.size.unwrap_or(scene.size);
            scene.background.has_alpha = info.min.w < 1.0;
            scene.background.image = Some((file, texture));
            scene.assets.backdrop(renderer, "sprite", spirv!("background.frag"))
        }
        None => scene.assets.backdrop(renderer, "backdrop", spirv!("backdrop.frag")),
    };
    scene.background.shader = root.blame(shader)?;
    scene.size = size.unwrap_or(scene.size);
    scene.viewport = root.get("viewport").map(|node| viewport(node, scene.size)).transpose()?;
    if let Some(node) = root.get("time") {
        scene.time = node.number("a number")?;
        node.blame(check_time("time", scene.time))?;
    }
    if let Some(node) = root.get("white_level") {
        scene.white_level = node.number("a number")? as f32;
        node.blame(check_white_level(scene.white_level))?;
    }
    if let Some(table) = root.get("camera") {
        let mut lens = Lens::DEFAULT;
        let entries = read_parameters(&mut lens, table, &[], &mut scene.assets, renderer)?;
        scene.camera = Some(Item::new(Body::Camera(lens), table.line(), entries));
        table.require("eye").and(table.require("look_at"))?;
    }
    if let Some(table) = root.get("view") {
        let mut view = FlatView::DEFAULT;
        let entries = read_parameters(&mut view, table, &[], &mut scene.assets, renderer)?;
        scene.view = Some(Item::new(Body::View(view), table.line(), entries));
    }
    if let Some(list) = root.get("effect") {
        for table in list.list("a list of tables: write [[effect]]")? {
            let item = effects::read(scene, renderer, table)?;
            scene.effects.push(item);
        }
    }
    scene.set_time(scene.time)
}

fn check_version(node: Node<'_>) -> Result<()> {
    match node.number("a whole number")? {
        version if version == f64::from(VERSION) => Ok(()),
        version if version > f64::from(VERSION) => Err(node.error(format!(
            "`version` is {version}, but this release reads up to {VERSION}; use a newer ashfx"
        ))),
        _ => Err(node.must_be("1")),
    }
}

fn viewport(node: Node<'_>, size: UVec2) -> Result<vk::Rect2D> {
    let [x, y, width, height] = node.whole_numbers("[x, y, width, height]", 0, MAX_IMAGE_SIZE)?;
    if width == 0 || height == 0 || x + width > size.x || y + height > size.y {
        return Err(
            node.must_be(&format!("inside the scene's {}x{}, and not empty", size.x, size.y))
        );
    }
    let offset = vk::Offset2D { x: x as i32, y: y as i32 };
    Ok(vk::Rect2D { offset, extent: vk::Extent2D { width, height } })
}

/// Sets each parameter that `table` has a key for. A shader's own are in its table `params`.
pub(super) fn read_parameters(
    values: &mut dyn Parameters,
    table: Node<'_>,
    other_keys: &[&str],
    assets: &mut Assets,
    renderer: &mut Renderer,
) -> Result<Vec<Entry>> {
    let parameters = values.parameters();
    let names = parameters.iter().map(Parameter::name);
    let own_keys: Vec<_> = names.clone().filter_map(|name| name.strip_prefix(OWN_PREFIX)).collect();
    let mut keys = other_keys.to_vec();
    if !own_keys.is_empty() || keys.contains(&"shader") {
        keys.push("params");
    }
    keys.extend(names.filter(|name| !name.starts_with(OWN_PREFIX)));
    table.allow(&keys)?;
    let own_table = table.get("params");
    own_table.map_or(Ok(()), |own| own.allow(&own_keys))?;

    let mut entries = Vec::new();
    for parameter in &parameters {
        let node = match parameter.name.strip_prefix(OWN_PREFIX) {
            Some(key) => own_table.and_then(|own| own.get(key)),
            None => table.get(&parameter.name),
        };
        let Some(node) = node else { continue };
        let written = read_value(node, parameter, assets, renderer)?;
        let entry = entries.push_mut(Entry { parameter: parameter.clone(), written });
        node.blame(entry.apply(values))?;
    }
    // A scene may have a million of these lists.
    entries.shrink_to_fit();
    Ok(entries)
}

fn read_value(
    node: Node<'_>,
    parameter: &Parameter,
    assets: &mut Assets,
    renderer: &mut Renderer,
) -> Result<Written> {
    if parameter.kind() == ParameterKind::Texture {
        assets.texture(renderer, node).map(|(file, texture)| Written::Texture(file, texture))
    } else if node.is_table() {
        Keyframes::read(node, parameter).map(Written::Keyframes)
    } else {
        node.value(parameter).map(Written::Value)
    }
}
