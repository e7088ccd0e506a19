//! From a scene's TOML to a scene.

use ash::vk;
use glam::UVec2;

use super::{
    Background, Item, Result, Scene, VERSION,
    assets::Assets,
    body::{Body, FlatView, Lens},
    clip_keys,
    clips::ClipParts,
    effects,
    item::{Entry, Written},
    keyframes,
    source::{Node, Source},
};
use crate::{
    clip::Clip,
    effect::{OWN_PREFIX, Parameter, ParameterKind, Parameters},
    error::{check_count, check_time, check_white_level},
    limits::{MAX_CLIP_EFFECTS, MAX_IMAGE_SIZE},
    renderer::Renderer,
};

/// The size of a scene with neither `size` nor `background`.
pub(super) const DEFAULT_SIZE: UVec2 = UVec2::new(1280, 720);

/// The keys of a scene and of a clip, in which most only say how it is shown by itself.
const COMMON_KEYS: [&str; 6] = ["version", "background", "size", "time", "camera", "effect"];
const SCENE_KEYS: [&str; 3] = ["viewport", "white_level", "view"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// A scene, or a clip that is shown by itself.
    Show,
    /// Only a clip, which then needs no background.
    Fire,
}

/// Also returns the clip, if the file is one.
pub(super) fn scene(
    renderer: &mut Renderer,
    source: &Source<'_>,
    purpose: Purpose,
) -> Result<(Scene, Option<Clip>)> {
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
        clip: None,
        assets: Assets::default(),
    };
    let filled = fill(&mut scene, renderer, source.root(), purpose);
    match filled.and_then(|()| scene.clip.as_ref().map(|_| scene.clip()).transpose()) {
        Ok(clip) => Ok((scene, clip)),
        Err(error) => {
            scene.unload(renderer);
            Err(error)
        }
    }
}

fn fill(
    scene: &mut Scene,
    renderer: &mut Renderer,
    root: Node<'_>,
    purpose: Purpose,
) -> Result<()> {
    // A newer file may have keys that are unknown here, and the version is the better message.
    if let Some(version) = root.get("version") {
        check_version(version)?;
    }
    let is_clip = purpose == Purpose::Fire
        || ["duration", "loop", "hold"].iter().any(|key| root.get(key).is_some());
    if is_clip {
        let root = root.named("clip");
        root.require("version")?;
        scene.clip = Some(ClipParts { head: clip_keys::head(root)?, declared: Vec::new() });
    }
    let own_keys: &[_] = if is_clip { &clip_keys::OF_CLIP } else { &SCENE_KEYS };
    root.allow(&[&COMMON_KEYS, own_keys].concat())?;
    root.require("version")?;
    if purpose == Purpose::Show {
        read_picture(scene, renderer, root)?;
    }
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
        let entries = read_parameters(&mut lens, table, &[], false, &mut scene.assets, renderer)?;
        scene.camera = Some(Item::new(Body::Camera(lens), table.line(), entries));
        table.require("eye").and(table.require("look_at"))?;
    }
    if let Some(table) = root.get("view") {
        let mut view = FlatView::DEFAULT;
        let entries = read_parameters(&mut view, table, &[], false, &mut scene.assets, renderer)?;
        scene.view = Some(Item::new(Body::View(view), table.line(), entries));
    }
    if let Some(list) = root.get("effect") {
        for table in list.list("a list of tables: write [[effect]]")? {
            if is_clip {
                table.blame(check_count("effects", scene.effects.len() + 1, MAX_CLIP_EFFECTS))?;
            }
            let item = effects::read(scene, renderer, table)?;
            scene.effects.push(item);
        }
    }
    if let Some((parts, table)) = scene.clip.as_mut().zip(root.get("params")) {
        for node in table.entries()? {
            let declared =
                clip_keys::declared(node, &mut scene.effects, &mut scene.assets, renderer);
            parts.declared.push(declared?);
        }
    }
    scene.set_time(scene.time)
}

/// Reads its background and its size.
fn read_picture(scene: &mut Scene, renderer: &mut Renderer, root: Node<'_>) -> Result<()> {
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
    Ok(())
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

/// Sets each parameter that `table` has a key for. A shader's or a clip's own are in its table `params`.
pub(super) fn read_parameters(
    values: &mut dyn Parameters,
    table: Node<'_>,
    other_keys: &[&str],
    is_in_clip: bool,
    assets: &mut Assets,
    renderer: &mut Renderer,
) -> Result<Vec<Entry>> {
    let parameters = values.parameters();
    let names = parameters.iter().map(Parameter::name);
    let own_keys: Vec<_> = names.clone().filter_map(|name| name.strip_prefix(OWN_PREFIX)).collect();
    let mut keys = other_keys.to_vec();
    if !own_keys.is_empty() || keys.contains(&"shader") || keys.contains(&"clip") {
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
        let written = match node.get("param").filter(|_| is_in_clip) {
            Some(input) => {
                node.allow(&["param"]).and(input.text()).map(|it| Written::Input(it.into()))
            }
            None if node.is_table() && parameter.kind() != ParameterKind::Texture => {
                keyframes::read(node, parameter, is_in_clip).map(Written::Keyframes)
            }
            None => read_plain_value(node, parameter, assets, renderer),
        }?;
        let entry = entries.push_mut(Entry { parameter: parameter.clone(), written });
        node.blame(entry.apply(values))?;
    }
    // A scene may have a million of these lists.
    entries.shrink_to_fit();
    Ok(entries)
}

/// Numbers or a texture.
pub(super) fn read_plain_value(
    node: Node<'_>,
    parameter: &Parameter,
    assets: &mut Assets,
    renderer: &mut Renderer,
) -> Result<Written> {
    if parameter.kind() == ParameterKind::Texture {
        assets.texture(renderer, node).map(|(file, texture)| Written::Texture(file, texture))
    } else {
        node.value(parameter).map(Written::Value)
    }
}
