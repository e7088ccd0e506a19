//! From a scene's TOML to a scene.

use ash::vk;
use glam::{UVec2, Vec2};

use super::{
    Background, Item, Result, Scene, VERSION,
    assets::Assets,
    body::{Body, Lens, Placement},
    item::{Entry, Given},
    keyframes::Keyframes,
    source::{Node, Source},
    trail::SceneTrail,
};
use crate::{
    builtin::{Cloak, Manga, Shockwave, Sprite, Trail, Whirlpool},
    effect::{Parameter, ParameterKind},
    error::check_time,
    geometry::{Rect, extent},
    limits::MAX_IMAGE_SIZE,
    renderer::Renderer,
};

/// The size of a scene with neither `size` nor `background`.
const DEFAULT_SIZE: UVec2 = UVec2::new(1280, 720);

#[derive(Clone, Copy)]
enum Kind {
    Sprite,
    Shockwave,
    Cloak,
    Manga,
    Whirlpool,
    Trail,
    Shader,
}

const KINDS: [(&str, Kind); 7] = [
    ("sprite", Kind::Sprite),
    ("shockwave", Kind::Shockwave),
    ("cloak", Kind::Cloak),
    ("manga", Kind::Manga),
    ("whirlpool", Kind::Whirlpool),
    ("trail", Kind::Trail),
    ("shader", Kind::Shader),
];

pub(super) fn scene(renderer: &mut Renderer, source: &Source<'_>) -> Result<Scene> {
    let mut scene = Scene {
        path: source.path.into(),
        background: Background::BuiltIn(Default::default()),
        size: DEFAULT_SIZE,
        viewport: None,
        time: 0.0,
        camera: None,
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
    root.allow(&["version", "background", "size", "viewport", "time", "camera", "effect"])?;
    root.require("version")?;
    let size = root.get("size").map(|it| it.whole_numbers("[width, height]", 1, MAX_IMAGE_SIZE));
    let size = size.transpose()?.map(UVec2::from);
    scene.background = match root.get("background") {
        Some(node) => {
            let texture;
            (texture, scene.size) = scene.assets.texture(renderer, node)?;
            Background::Image(node.path()?, texture)
        }
        None => Background::BuiltIn(root.blame(scene.assets.backdrop(renderer))?),
    };
    scene.size = size.unwrap_or(scene.size);
    scene.viewport = root.get("viewport").map(|node| viewport(node, scene.size)).transpose()?;
    if let Some(node) = root.get("time") {
        scene.time = node.number("a number")?;
        node.blame(check_time("time", scene.time))?;
    }
    if let Some(table) = root.get("camera") {
        let camera = scene.camera.insert(item(Body::Camera(Lens::DEFAULT), table));
        read_parameters(camera, table, &[], &mut scene.assets, renderer)?;
        table.require("eye").and(table.require("look_at"))?;
    }
    if let Some(list) = root.get("effect") {
        for table in list.list("a list of tables: write [[effect]]")? {
            read_effect(scene, renderer, table)?;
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

fn item(body: Body, table: Node<'_>) -> Item {
    Item { body, name: String::new(), line: table.line(), enabled: true, entries: Vec::new() }
}

fn read_effect(scene: &mut Scene, renderer: &mut Renderer, table: Node<'_>) -> Result<()> {
    table.entries()?;
    let (body, own_keys) = new_body(scene, renderer, table)?;
    let item = scene.effects.push_mut(item(body, table));
    let keys = [&["kind", "name", "enabled"], own_keys].concat();
    read_parameters(item, table, &keys, &mut scene.assets, renderer)?;
    item.name = table.get("name").map_or(Ok(""), |node| node.text())?.into();
    item.enabled = table.get("enabled").map_or(Ok(true), |node| node.toggle())?;

    for [one, other] in [["threshold", "progress"], ["rect", "size"]] {
        if let (Some(_), Some(second)) = (table.get(one), table.get(other)) {
            return Err(second.error(format!("give `{one}` or `{other}`, not both")));
        }
    }
    let is_quad = match item.body {
        Body::Whirlpool(_) | Body::MeshCloak { .. } if scene.camera.is_none() => {
            return Err(
                table.error(format!("this {} is 3D, so the scene needs a [camera]", item.kind()))
            );
        }
        Body::Whirlpool(_) => false,
        Body::Sprite(_) | Body::Shockwave(_) | Body::Cloak(_) => true,
        _ => table.get("center").or(table.get("size")).is_some(),
    };
    if is_quad {
        table.require("center").and(table.require("size"))?;
    }
    if let Body::Trail(trail) = &mut item.body {
        trail.read(table)?;
        trail.trail.canvas = table.blame(scene.assets.canvas(renderer, trail.resolution))?;
    }
    Ok(())
}

/// An effect with its defaults, and the keys that it has besides its parameters.
fn new_body(
    scene: &mut Scene,
    renderer: &mut Renderer,
    table: Node<'_>,
) -> Result<(Body, &'static [&'static str])> {
    Ok(match (table.require("kind")?.choice(&KINDS)?, table.get("mesh")) {
        (Kind::Sprite, _) => (Body::Sprite(Sprite::DEFAULT), &[]),
        (Kind::Shockwave, _) => (Body::Shockwave(Shockwave::DEFAULT), &[]),
        (Kind::Cloak, None) => (Body::Cloak(Cloak::DEFAULT), &["mesh"]),
        (Kind::Cloak, Some(node)) => {
            let (mesh, mesh_name) = (scene.assets.mesh(renderer, node)?, node.text()?.into());
            let (cloak, placement) = (Cloak::DEFAULT, Placement::DEFAULT);
            (Body::MeshCloak { cloak, placement, mesh, mesh_name }, &["mesh"])
        }
        (Kind::Manga, _) => (Body::Manga(Manga::DEFAULT), &[]),
        (Kind::Whirlpool, _) => (Body::Whirlpool(Whirlpool::DEFAULT), &[]),
        (Kind::Trail, _) => {
            let view = scene.viewport.map_or(extent(scene.size), |viewport| viewport.extent);
            let whole =
                Rect::from_corners(Vec2::ZERO, UVec2::new(view.width, view.height).as_vec2());
            let trail = Trail::DEFAULT.rect(whole);
            (
                Body::Trail(SceneTrail { trail, resolution: UVec2::ONE, brushes: Vec::new() }),
                &SceneTrail::KEYS,
            )
        }
        #[cfg(feature = "hot-reload")]
        (Kind::Shader, _) => {
            let node = table.require("shader")?;
            let effect = crate::hot_reload::GlslEffect::load(renderer, node.path()?);
            let effect = effect.map_err(|cause| node.error(format!("`shader`: {cause}")))?;
            (Body::Shader(super::shader::SceneShader::new(effect)), &["shader", "params"])
        }
        #[cfg(not(feature = "hot-reload"))]
        (Kind::Shader, _) => {
            return Err(
                table.error("kind `shader` needs ashfx built with the feature `hot-reload`")
            );
        }
    })
}

fn read_parameters(
    item: &mut Item,
    table: Node<'_>,
    other_keys: &[&str],
    assets: &mut Assets,
    renderer: &mut Renderer,
) -> Result<()> {
    let parameters = item.parameters();
    let (nested, direct): (Vec<_>, Vec<_>) =
        parameters.iter().partition(|it| it.name.contains('.'));
    for (table, parameters, other_keys) in
        [(Some(table), direct, other_keys), (table.get("params"), nested, &[])]
    {
        let Some(table) = table else { continue };
        let keys = parameters.iter().filter_map(|it| it.name.rsplit('.').next());
        table.allow(&other_keys.iter().copied().chain(keys.clone()).collect::<Vec<_>>())?;
        for (key, parameter) in keys.zip(&parameters) {
            let Some(node) = table.get(key) else { continue };
            let given = read_parameter(&mut item.body, node, parameter, assets, renderer)?;
            item.entries.push(Entry {
                name: parameter.name.clone(),
                kind: parameter.kind(),
                given,
            });
        }
    }
    Ok(())
}

fn read_parameter(
    body: &mut Body,
    node: Node<'_>,
    parameter: &Parameter,
    assets: &mut Assets,
    renderer: &mut Renderer,
) -> Result<Given> {
    if parameter.kind() == ParameterKind::Texture {
        node.blame(body.set_texture(&parameter.name, assets.texture(renderer, node)?.0))?;
        Ok(Given::File(node.path()?))
    } else if node.is_table() {
        let keyframes = Keyframes::read(node, parameter)?;
        node.blame(body.set(&parameter.name, &keyframes.keys[0].1))?;
        Ok(Given::Keyframes(keyframes))
    } else {
        let value = node.value(parameter.kind())?;
        node.blame(body.set(&parameter.name, &value))?;
        Ok(Given::Value(value))
    }
}
