//! Turns a Godot 4 scene or material into a clip, in the public format. No script is ever run.

mod canvas;
mod clip;
mod emitters;
mod material;
mod output;
mod spatial;
mod textures;
mod tracks;
mod unavailable;
mod walk;

use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    fmt,
    path::{Path, PathBuf},
    rc::Rc,
};

pub(crate) use self::clip::{Layer, numbers, table};
use self::{clip::Clip, output::Files};
use crate::{
    limits::MAX_OUTPUT_BYTES,
    project::{Contents, Project},
    text::one_line,
};
pub(crate) use crate::{
    project::Node,
    text::{Error, Object, Result, Value},
};

/// What to take from a scene.
#[derive(Clone, Copy, Debug, Default)]
pub struct ImportOptions<'a> {
    /// The path of the node that is the effect. Without one it is the scene's root.
    pub node: Option<&'a str>,
    /// The animation to play.
    pub animation: Option<&'a str>,
    /// What the names of the clip's files start with.
    pub prefix: &'a str,
}

/// A clip and its files, in memory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Imported {
    /// The clip's TOML.
    pub clip: String,
    /// The shaders and pictures that go beside it. Their names have no folders.
    pub files: BTreeMap<String, Vec<u8>>,
    /// A line for each thing that was left out.
    pub notes: Vec<String>,
    sources: BTreeMap<String, String>,
}

impl Imported {
    /// The `message` of a failure to load the clip from `path`, at `line`, in the terms of the
    /// Godot project: it names the layer, and the shaders that the files are copies of.
    pub fn explain(&self, path: &Path, line: Option<usize>, message: &str) -> String {
        let place = line.map(|line| format!(", line {line}")).unwrap_or_default();
        let place = format!("{}{place}: ", path.display());
        let mut message = message.strip_prefix(&place).unwrap_or(message).to_owned();
        for (name, source) in &self.sources {
            message = message.replace(&*path.with_file_name(name).to_string_lossy(), source);
        }
        let folder = path.with_file_name("");
        let message = message.replace(&*folder.to_string_lossy(), "").replace(", line:", ", line ");
        // A layer's name is its first key.
        let lines: Vec<_> = self.clip.lines().collect();
        let start = lines.iter().take(line.unwrap_or(0)).rposition(|it| *it == "[[effect]]");
        let name = start.and_then(|start| lines.get(start + 1)?.strip_prefix("name = "));
        let layer = name.map(|name| format!("{name}: ")).unwrap_or_default();
        one_line(&format!("{layer}{}", message.trim_end().replace('\n', "; ")))
    }
}

/// Imports the `.tscn` or `.tres` file at `path`, and writes nothing. `inputs` gains the files that
/// the result depends on, even if it fails.
pub fn import(
    path: &Path,
    options: &ImportOptions,
    inputs: &mut BTreeSet<PathBuf>,
) -> Result<Imported> {
    let mut importer =
        Importer { animation: options.animation.map(String::from), ..Importer::default() };
    importer.files.prefix = options.prefix.into();
    let result = importer.convert(path, options.node);
    inputs.append(&mut importer.project.inputs);
    result.and_then(|()| importer.finish(path))
}

#[derive(Default)]
pub(crate) struct Importer {
    pub project: Project,
    pub clip: Clip,
    /// The animation that the user asked for.
    pub animation: Option<String>,
    /// The root of the scene, and the path of the node in it that is the effect.
    pub scene: Rc<Node>,
    pub chosen: String,
    tracks: tracks::Tracks,
    walk: walk::Walk,
    files: Files,
    pictures: textures::Pictures,
    /// The numbers and the textures in the clip's `[params]`.
    exposed_counts: [usize; 2],
    notes: Vec<String>,
    noted: HashSet<String>,
}

impl Importer {
    fn convert(&mut self, path: &Path, node: Option<&str>) -> Result<()> {
        let scene = match self.project.open(path)? {
            Contents::Scene(scene, _) => scene,
            Contents::Resource(material) => self.scene_of_material(&material)?.into(),
        };
        let wanted = node.unwrap_or(".");
        let unknown = || Error::new(path, 0, format!("the scene has no node `{wanted}`"));
        let root = scene.find(wanted).ok_or_else(unknown)?;
        (self.scene, self.chosen) = (scene.clone(), root.path.clone());
        self.note_unavailable(root)?;
        self.walk(&scene, root)
    }

    fn finish(self, path: &Path) -> Result<Imported> {
        if self.files.contents.values().map(Vec::len).sum::<usize>() > MAX_OUTPUT_BYTES {
            let why = format!("its pictures may have at most {} MiB", MAX_OUTPUT_BYTES >> 20);
            return Err(Error::new(path, 0, why));
        }
        let source = one_line(&path.file_name().unwrap_or_default().to_string_lossy());
        let clip = self.clip.text(&[format!("Imported from {source} by `ashfx import`.")]);
        Ok(Imported {
            clip,
            files: self.files.contents,
            notes: self.notes,
            sources: self.files.sources,
        })
    }

    /// Tells the user, once, that `what` is not in the clip: "a light", for example.
    pub fn leave_out(&mut self, node: &Node, what: impl fmt::Display) {
        let name = if node.path == "." { &node.name } else { &node.path };
        let note = node.object.error(format!("{name}: left out {what}")).to_string();
        if self.noted.insert(note.clone()) {
            self.notes.push(note);
        }
    }

    /// The nodes above `node` within the effect, its parent first.
    pub fn ancestors(&self, node: &Node) -> Vec<&Node> {
        let mut ancestors = Vec::new();
        let mut path = node.path.as_str();
        while path != self.chosen && path != "." {
            path = path.rsplit_once('/').map_or(".", |(parent, _)| parent);
            ancestors.extend(self.scene.find(path));
        }
        ancestors
    }

    pub fn push(&mut self, layer: Layer) {
        self.clip.layers.push(layer);
    }

    /// An error at the file and line of `object`.
    pub fn fail(&self, object: &Object, why: impl fmt::Display) -> Error {
        object.error(why)
    }
}
