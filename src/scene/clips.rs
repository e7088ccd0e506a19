//! From a clip's file, as it was read and edited, to a clip that can be fired or packed.

use std::{fs::File, io::Read, path::Path};

use super::{
    Item, Result, Scene, SceneError,
    body::Origin,
    clip_keys::Declared,
    item::{Entry, Written},
    load::{self, Purpose},
    source::{self, Source},
    texture_file::TextureFile,
};
use crate::{
    clip::{
        Clip,
        packed::{MAGIC, Packed, PackedShader},
        script::{Cues, Head, Input, Kind, Script, ScriptedEffect, Setting},
    },
    effect::ShaderRequest,
    handle::TextureId,
    limits::MAX_PACKED_BYTES,
    renderer::Renderer,
};

/// What a clip's file has besides its effects.
#[derive(Debug)]
pub(super) struct ClipParts {
    pub head: Head,
    pub declared: Vec<Declared>,
}

impl ClipParts {
    /// An edit may have replaced the last use of one.
    pub fn in_use<'a>(&'a self, effects: &'a [Item]) -> impl Iterator<Item = &'a Declared> {
        let uses = effects.iter().flat_map(|item| &item.entries).map(|it| it.written.input());
        self.declared.iter().filter(move |it| uses.clone().any(|used| used == Some(&it.name)))
    }
}

impl Clip {
    /// Loads a clip's TOML file with the files that it names. It needs the feature `scene`. After an
    /// error the renderer is as it was. For a packed clip, call [`from_bytes`](Self::from_bytes).
    pub fn load(renderer: &mut Renderer, path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        if is_packed(path) {
            let cause = "it is a packed clip: read it, and give its bytes to `Clip::from_bytes`";
            return Err(SceneError::new(path, None, cause));
        }
        load_with_files(renderer, path).map(|(clip, _)| clip)
    }
}

/// Also returns the files that it read.
pub(super) fn load_with_files(
    renderer: &mut Renderer,
    path: &Path,
) -> Result<(Clip, Vec<std::path::PathBuf>)> {
    if is_packed(path) {
        let bytes = source::read_bytes(path, MAX_PACKED_BYTES)?;
        // SAFETY: a file that the host names is trusted, as its shaders are.
        let clip = unsafe { Clip::from_bytes(renderer, &bytes) };
        return Ok((clip.map_err(|cause| SceneError::new(path, None, cause))?, vec![path.into()]));
    }
    let bytes = source::read_file(path)?;
    let source = Source::new(path, source::as_text(path, &bytes)?)?;
    let (scene, clip) = load::scene(renderer, &source, Purpose::Fire)?;
    let clip = clip.ok_or_else(|| scene.not_a_clip())?;
    let files = scene.files().map(Into::into).collect();
    clip.on_unload(|renderer| scene.unload(renderer));
    Ok((clip, files))
}

/// By its name or, as a game may rename it, by how it begins.
pub(super) fn is_packed(path: &Path) -> bool {
    let mut start = [0; MAGIC.len()];
    // A pipe would lose what is read from it.
    let has_magic = path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == *MAGIC;
    has_magic || path.extension().is_some_and(|it| it.eq_ignore_ascii_case("ashfx"))
}

/// A scene that was read from a clip's file.
impl Scene {
    /// The `duration` of a clip. `None` for a scene.
    pub fn duration(&self) -> Option<f64> {
        self.clip.as_ref().map(|parts| parts.head.duration)
    }

    /// The clip as it is now, to fire. It draws with this scene's textures and shaders, so it lasts
    /// until they are reloaded or unloaded, and needs no unloading itself.
    pub fn clip(&self) -> Result<Clip> {
        let (script, listed) = self.script()?;
        let layers = self.effects.iter().filter_map(|item| item.body.effect());
        let textures: Vec<_> = listed.textures.iter().map(|&(_, id)| id).collect();
        Clip::assemble(&script, layers.map(|it| it.layer.clone()).collect(), &textures).map_err(
            |(effect, cause)| match effect {
                Some(number) => self.effects[number].error(&self.path, cause),
                None => SceneError::new(&self.path, None, cause),
            },
        )
    }

    /// The clip as one file for [`Clip::from_bytes`], with its textures and its compiled shaders,
    /// which are read again. The same files give the same bytes, wherever they are.
    pub fn pack(&self) -> Result<Vec<u8>> {
        let blame = |cause: &dyn std::fmt::Display| SceneError::new(&self.path, None, cause);
        self.clip()?;
        let (script, listed) = self.script()?;
        let images = listed.textures.iter().map(|(file, _)| {
            file.decode().map_err(|cause| blame(&format!("{}: {cause}", file.path.display())))
        });
        let images = images.collect::<Result<Vec<_>>>()?;
        let compiled = listed.shaders.iter().map(|it| compile(it).map_err(|cause| blame(&cause)));
        let mut compiled = compiled.collect::<Result<Vec<_>>>()?;
        let shaders =
            listed.shaders.iter().zip(&mut compiled).map(|(request, compiled)| PackedShader {
                name: request.path.file_name().unwrap_or_default().to_string_lossy().into(),
                is_for_meshes: request.is_for_meshes,
                has_stand_ins: request.has_stand_ins,
                pragmas: std::mem::take(&mut compiled.pragmas),
                fragment: &compiled.fragment,
                vertex: compiled.vertex.as_deref(),
            });
        let textures =
            listed.textures.iter().zip(&images).map(|((file, _), image)| file.packed(image));
        let packed = Packed { textures: textures.collect(), shaders: shaders.collect(), script };
        packed.to_bytes().map_err(|cause| blame(&cause))
    }

    fn not_a_clip(&self) -> SceneError {
        SceneError::new(&self.path, None, "it is not a clip's TOML file, which has a `duration`")
    }

    fn script(&self) -> Result<(Script, Listed<'_>)> {
        let parts = self.clip.as_ref().ok_or_else(|| self.not_a_clip())?;
        let mut listed = Listed::default();
        let inputs =
            parts.in_use(&self.effects).map(|Declared { name, about, default, range }| Input {
                name: name.clone(),
                about: about.clone(),
                default: default.as_ref().map(|entry| listed.setting(entry)),
                range: *range,
            });
        let inputs = inputs.collect();
        let effects = self.effects.iter().filter_map(|item| listed.effect(item)).collect();
        Ok((Script { head: parts.head, inputs, effects }, listed))
    }
}

/// The textures and shaders of a script, in the order of their first use.
#[derive(Default)]
struct Listed<'a> {
    textures: Vec<(&'a TextureFile, TextureId)>,
    shaders: Vec<&'a ShaderRequest>,
}

impl<'a> Listed<'a> {
    fn effect(&mut self, item: &'a Item) -> Option<ScriptedEffect> {
        let effect = item.body.effect()?;
        let kind = match &effect.origin {
            Origin::Shader(request) => Kind::Shader(number_in(&mut self.shaders, request)),
            _ => Kind::Named(item.kind().into()),
        };
        // One that is turned off never shows, and the clip keeps the parameters that it uses.
        let during = if item.enabled { effect.cues.during } else { Some([0.0; 2]) };
        let settings = item.entries.iter().map(|it| (it.parameter.name.clone(), self.setting(it)));
        Some(ScriptedEffect {
            kind,
            mesh: effect.layer.mesh.as_ref().map(|mesh| mesh.solid),
            resolution: effect.layer.resolution,
            brushes: effect.layer.brushes.clone(),
            cues: Cues { during, ..effect.cues.clone() },
            settings: settings.collect(),
        })
    }

    fn setting(&mut self, entry: &'a Entry) -> Setting {
        match &entry.written {
            Written::Value(value) => Setting::Value(value.clone()),
            Written::Keyframes(keyframes) => Setting::Keyframes(keyframes.clone()),
            Written::Input(name) => Setting::Input(name.clone()),
            Written::Texture(file, id) => {
                Setting::Texture(number_in(&mut self.textures, (file, *id)))
            }
        }
    }
}

/// It is added to the list if it is new.
fn number_in<T: PartialEq>(list: &mut Vec<T>, item: T) -> u32 {
    let number = list.iter().position(|listed| *listed == item).unwrap_or(list.len());
    if number == list.len() {
        list.push(item);
    }
    number as u32
}

struct Compiled {
    fragment: Vec<u8>,
    vertex: Option<Vec<u8>>,
    pragmas: crate::shader::pragmas::Pragmas,
}

#[cfg(feature = "hot-reload")]
fn compile(request: &ShaderRequest) -> crate::error::Result<Compiled> {
    let stages = crate::hot_reload::stages::compile(request, &mut |_, _| ())?;
    let stripped = |code: Vec<u8>| crate::shader::without_source(&code).unwrap_or(code);
    let (fragment, vertex) = (stripped(stages.fragment), stages.vertex.map(stripped));
    Ok(Compiled { fragment, vertex, pragmas: stages.pragmas })
}

#[cfg(not(feature = "hot-reload"))]
fn compile(_: &ShaderRequest) -> crate::error::Result<Compiled> {
    Err(crate::error::Error::invalid("shader", "compiled, which needs the feature `hot-reload`"))
}
