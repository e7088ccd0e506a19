//! From the TOML of a scene or a clip to its script and its backdrop.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    backdrop::Backdrop,
    clip_keys,
    error::{Result, SceneError},
    files::{ClipFile, Files},
    layers,
    parameters::Context,
    toml_file::{self, Node, TomlFile},
};
use crate::{
    clip::{Clip, ClipLayer, Layer, Origin, Script, instance_named},
    error::{Error, check_count},
    limits::{MAX_CLIP_DEPTH, MAX_CLIP_EFFECTS, MAX_PACKED_BYTES},
    renderer::Renderer,
};

/// The newest format, which is the one that is written.
pub(super) const VERSION: u32 = 1;

/// The keys of a scene and of a clip, in which most only say how it is shown by itself.
const COMMON_KEYS: [&str; 6] = ["version", "background", "size", "time", "camera", "effect"];
const SCENE_KEYS: [&str; 3] = ["viewport", "white_level", "view"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose<'a> {
    /// A scene, or a clip that is shown by itself.
    Show,
    /// Only a clip, which then needs no background. The clips of these files play it.
    Fire(&'a [PathBuf]),
}

#[derive(Debug)]
pub(super) struct Document {
    pub path: PathBuf,
    /// The clips that were made of it share it, so an edit copies it while one of them lives.
    pub script: Arc<Script>,
    pub backdrop: Backdrop,
    pub files: Files,
}

impl Document {
    /// Also returns its clip, as making that checks the rest. After an error the renderer is as it
    /// was.
    pub fn read(
        renderer: &mut Renderer,
        file: &TomlFile<'_>,
        purpose: Purpose<'_>,
    ) -> Result<(Self, Clip)> {
        let mut files = Files::default();
        let (script, backdrop) = match read_root(renderer, &mut files, file, purpose) {
            Ok(parts) => parts,
            Err(error) => {
                files.unload(renderer);
                return Err(error);
            }
        };
        let document = Self { path: file.path.into(), script: Arc::new(script), backdrop, files };
        match document.check_camera(document.backdrop.time).and_then(|()| document.new_clip()) {
            Ok(clip) => Ok((document, clip)),
            Err(error) => {
                document.files.unload(renderer);
                Err(error)
            }
        }
    }

    /// As `read`, for a Godot scene or material.
    #[cfg(feature = "godot")]
    pub fn import(
        renderer: &mut Renderer,
        path: &Path,
        purpose: Purpose<'_>,
    ) -> Result<(Self, Clip)> {
        let mut import = super::imported::Import::new(path, clip_keys::name_of_file(path).into())?;
        let (imported, clip_path) = (import.update(path)?, import.clip_path());
        let read = TomlFile::new(&clip_path, &imported.clip)
            .and_then(|file| Self::read(renderer, &file, purpose));
        let (mut document, clip) = read.map_err(|error| {
            let cause = imported.explain(&clip_path, error.line(), &error.to_string());
            SceneError::new(path, None, cause)
        })?;
        document.path = path.into();
        document.files.import = Some(import);
        // These are lines of a text that the user never sees.
        Arc::make_mut(&mut document.script).layers.iter_mut().for_each(|layer| layer.line = None);
        Ok((document, clip))
    }

    #[cfg(not(feature = "godot"))]
    pub fn import(_: &mut Renderer, path: &Path, _: Purpose<'_>) -> Result<(Self, Clip)> {
        Err(SceneError::new(path, None, "it needs ashfx built with the feature `godot`"))
    }

    pub fn add_layer(&mut self, renderer: &mut Renderer, keys: &str) -> Result<&mut Layer> {
        let (file, is_clip) = (TomlFile::new(&self.path, keys)?, self.is_clip());
        let (table, own) = (file.root().named("effect"), is_clip.then(|| real_path(&self.path)));
        let open_clips = own.as_slice();
        let context = &mut Context { renderer, files: &mut self.files, is_clip, open_clips };
        let mut layer = layers::read(new_layer(context, table)?, table, context, &self.backdrop)?;
        layer.line = None;
        let mut script = Script::clone(&self.script);
        script.layers.push(layer.clone());
        Clip::new(script).map_err(|cause| self.blame_layer(&layer, cause))?;
        Ok(Arc::make_mut(&mut self.script).layers.push_mut(layer))
    }

    pub fn is_clip(&self) -> bool {
        self.script.head.is_placed
    }

    /// Its script as it is now, ready to draw.
    pub fn new_clip(&self) -> Result<Clip> {
        Clip::of_shared(self.script.clone()).map_err(|error| match error.layer {
            Some(number) => self.blame_layer(&self.script.layers[number], error.cause),
            None => self.blame(error.cause),
        })
    }

    /// The time of its keyframes when its clock is at `time`.
    pub fn keyframe_time(&self, time: f64) -> f64 {
        self.script.head.time_at(time).unwrap_or(time)
    }

    pub fn check_camera(&self, time: f64) -> Result<()> {
        let Some(camera) = &self.backdrop.camera else { return Ok(()) };
        let checked = self.backdrop.check_camera(self.keyframe_time(time));
        checked.map_err(|cause| self.blame_layer(camera, cause))
    }

    /// Its own file, and all that it read.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        std::iter::once(self.path.as_path()).chain(self.files.paths())
    }

    pub fn blame(&self, cause: impl std::fmt::Display) -> SceneError {
        SceneError::new(&self.path, None, cause)
    }

    pub fn blame_layer(&self, layer: &Layer, cause: Error) -> SceneError {
        SceneError::new(&self.path, layer.line, format!("{}: {cause}", layer.kind()))
    }
}

impl Clip {
    /// Loads a clip's TOML file with the files that it names. It needs the feature `scene`. After an
    /// error the renderer is as it was. For a packed clip, call [`from_bytes`](Self::from_bytes).
    ///
    /// With the feature `godot` it also imports a `.tscn` or `.tres` file.
    pub fn load(renderer: &mut Renderer, path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        if toml_file::is_packed(path) {
            let cause = "it is a packed clip: read it, and give its bytes to `Clip::from_bytes`";
            return Err(SceneError::new(path, None, cause));
        }
        load_clip_file(renderer, path, &[]).map(ClipFile::close)
    }
}

impl Renderer {
    /// Whether a [`Scene`](super::Scene) may be a packed clip, or name one. It needs the feature
    /// `scene`. Default: false, since no check can make the SPIR-V in such a file safe for a driver.
    ///
    /// # Safety
    ///
    /// While it is on, each packed clip that a scene loads or reloads is one that
    /// [`Clip::from_bytes`] may be given.
    pub unsafe fn trust_packed_clips(&mut self, trusts: bool) {
        self.trusts_packed_clips = trusts;
    }
}

/// Packed or not. `outer` are the files of the clips that play it.
pub(super) fn load_clip_file(
    renderer: &mut Renderer,
    path: &Path,
    outer: &[PathBuf],
) -> Result<ClipFile> {
    if outer.contains(&real_path(path)) {
        return Err(SceneError::new(path, None, "a clip cannot play itself, even through others"));
    }
    let depth = check_count("clips within clips", outer.len(), MAX_CLIP_DEPTH);
    depth.map_err(|cause| SceneError::new(path, None, cause))?;
    if toml_file::is_packed(path) {
        if !renderer.trusts_packed_clips {
            let cause = "a packed clip holds SPIR-V that cannot be checked: name its TOML file, \
                or allow it with the unsafe `Renderer::trust_packed_clips`";
            return Err(SceneError::new(path, None, cause));
        }
        let bytes = toml_file::read_bytes(path, MAX_PACKED_BYTES)?;
        // SAFETY: the promise of whoever called `trust_packed_clips`.
        let clip = unsafe { Clip::from_bytes(renderer, &bytes) };
        let clip = clip.map_err(|cause| SceneError::new(path, None, cause))?;
        if !clip.came_with_name() {
            clip.set_name(&clip_keys::name_of_file(path));
        }
        return Ok(ClipFile { clip, paths: vec![path.into()], files: None });
    }
    let (document, clip) = if toml_file::is_imported(path) {
        Document::import(renderer, path, Purpose::Fire(outer))?
    } else {
        let bytes = toml_file::read_file(path)?;
        let file = TomlFile::new(path, toml_file::as_text(path, &bytes)?)?;
        Document::read(renderer, &file, Purpose::Fire(outer))?
    };
    let paths = document.paths().map(PathBuf::from).collect();
    Ok(ClipFile { clip, paths, files: Some(document.files) })
}

pub(super) fn real_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}

fn read_root(
    renderer: &mut Renderer,
    files: &mut Files,
    file: &TomlFile<'_>,
    purpose: Purpose<'_>,
) -> Result<(Script, Backdrop)> {
    let root = file.root();
    // A newer file may have keys that are unknown here, and the version is the better message.
    if let Some(version) = root.get("version") {
        check_version(version)?;
    }
    let is_clip = purpose != Purpose::Show
        || ["duration", "loop", "hold"].iter().any(|key| root.get(key).is_some());
    // A scene never ends, and is drawn by the host's clock and cameras.
    let mut script = Script::new(f64::INFINITY);
    script.head.is_placed = false;
    if is_clip {
        let root = root.named("clip");
        root.require("version")?;
        script.head = clip_keys::read_head(root)?;
        script.name = match root.get("name") {
            Some(node) => node.text()?.into(),
            None => clip_keys::name_of_file(file.path).into(),
        };
    }
    let own_keys: &[_] = if is_clip { &clip_keys::OF_CLIP } else { &SCENE_KEYS };
    root.allow(&[&COMMON_KEYS, own_keys].concat())?;
    root.require("version")?;

    let outer = if let Purpose::Fire(outer) = purpose { outer } else { &[] };
    let open_clips = &[outer, is_clip.then(|| real_path(file.path)).as_slice()].concat();
    let context = &mut Context { renderer, files, is_clip, open_clips };
    let mut backdrop = Backdrop::default();
    if purpose == Purpose::Show {
        backdrop.read_picture(context, root)?;
    }
    backdrop.read_view(context, root)?;
    if let Some(list) = root.get("effect") {
        for table in list.list("a list of tables: write [[effect]]")? {
            if is_clip {
                table.blame(check_count("effects", script.layers.len() + 1, MAX_CLIP_EFFECTS))?;
            }
            let layer = new_layer(context, table)?;
            script.layers.push(layers::read(layer, table, context, &backdrop)?);
        }
    }
    if let Some(table) = root.get("params") {
        for node in table.entries()? {
            clip_keys::read_input(&mut script, node, context)?;
        }
    }
    Ok((script, backdrop))
}

/// A layer of the effect that `kind` names, with its defaults.
fn new_layer(context: &mut Context<'_>, table: Node<'_>) -> Result<Layer> {
    let Context { renderer, files, open_clips, .. } = context;
    table.entries()?;
    let node = table.require("kind")?;
    let kinds: Vec<_> =
        renderer.effects().chain(["shader", "clip", "group"]).map(|name| (name, ())).collect();
    node.choice(&kinds)?;
    let (instance, origin) = match node.text()? {
        "shader" => return files.shader(renderer, table),
        "particles" if table.get("shader").is_some() => return files.shader(renderer, table),
        "clip" => {
            let node = table.require("clip")?;
            let path = node.path()?;
            if !files.clips.contains_key(&path) {
                let file = load_clip_file(renderer, &path, open_clips);
                let file = file.map_err(|cause| node.error(format!("`clip`: {cause}")))?;
                files.clips.insert(path.clone(), file);
            }
            (ClipLayer::instance(&files.clips[&path].clip), Origin::Clip(path))
        }
        kind => (node.blame(instance_named(renderer, kind))?, Origin::Named),
    };
    let mut layer = Layer::new(instance);
    layer.origin = origin;
    Ok(layer)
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
