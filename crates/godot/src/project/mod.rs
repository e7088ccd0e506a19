//! A Godot project on disk, whose scenes load as trees with every reference resolved.

mod files;
mod paths;
mod resources;
mod tree;

use std::{
    collections::{BTreeSet, HashMap},
    path::{Path, PathBuf},
    rc::Rc,
};

pub(crate) use self::{files::binary, tree::Node};
use crate::text::{Error, Object, Result};

/// What a `.tscn` or a `.tres` file holds.
#[derive(Clone)]
pub(crate) enum Contents {
    /// With the bytes of text that its nodes took.
    Scene(Rc<Node>, usize),
    Resource(Rc<Object>),
}

#[derive(Default)]
pub(crate) struct Project {
    /// What `res://` means.
    root: PathBuf,
    /// The `[rendering]` section of `project.godot`.
    pub rendering: Object,
    /// Every file that was read or looked for.
    pub inputs: BTreeSet<PathBuf>,
    loaded: HashMap<PathBuf, Result<Contents>>,
    /// The files that are being loaded, each named by the one before.
    loading: Vec<PathBuf>,
    /// Bytes of text so far, and of all the files that were read.
    bytes: usize,
    bytes_read: usize,
    /// Filled when a path first proves stale.
    uids: Option<HashMap<String, PathBuf>>,
}

impl Project {
    /// Loads `file` in its project: the nearest folder up with a `project.godot`, or else its own.
    pub fn open(&mut self, file: &Path) -> Result<Contents> {
        self.inputs.insert(file.into());
        let file = file.canonicalize().map_err(|why| Error::new(file, 0, why))?;
        let mut folders = file.ancestors().skip(1);
        match folders.find(|folder| folder.join("project.godot").is_file()) {
            Some(root) => {
                self.root = root.into();
                self.rendering = self.settings(&root.join("project.godot"), "rendering")?;
            }
            None => self.root = file.parent().unwrap_or(&file).into(),
        }
        self.load(&file)
    }
}
