//! A Godot scene or material that is loaded as a clip. The clip's shaders and pictures are kept in a
//! temporary folder for as long as they may be read again.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use ashfx_godot::{ImportOptions, Imported};
use tempfile::TempDir;

use super::error::{Result, SceneError};

#[derive(Debug)]
pub(super) struct Import {
    folder: TempDir,
    /// The clip's.
    name: String,
    /// The files of the Godot project that it was made from.
    pub inputs: BTreeSet<PathBuf>,
    pub notes: Vec<String>,
}

impl Import {
    /// One of the file at `path` that has no files yet.
    pub fn new(path: &Path, name: String) -> Result<Self> {
        let folder = tempfile::tempdir().map_err(|it| unwritable(path, &it))?;
        Ok(Self { folder, name, inputs: BTreeSet::new(), notes: Vec::new() })
    }

    /// Where its clip would be, beside its files.
    pub fn clip_path(&self) -> PathBuf {
        self.folder.path().join(format!("{}.toml", self.name))
    }

    /// Imports `path`, and writes the clip's files. After an import that fails they are as they were.
    pub fn update(&mut self, path: &Path) -> Result<Imported> {
        let options = ImportOptions { prefix: &self.name, ..ImportOptions::default() };
        let imported = ashfx_godot::import(path, &options, &mut self.inputs);
        self.inputs.retain(|input| input != path && input.is_file());
        let imported = imported.map_err(|it| SceneError::new(it.file(), it.line(), it.cause()))?;
        for (name, bytes) in &imported.files {
            fs::write(self.folder.path().join(name), bytes).map_err(|it| unwritable(path, &it))?;
        }
        self.notes.clone_from(&imported.notes);
        Ok(imported)
    }

    /// Whether the file is one of its temporary ones.
    pub fn holds(&self, path: &Path) -> bool {
        path.starts_with(self.folder.path())
    }
}

fn unwritable(path: &Path, cause: &std::io::Error) -> SceneError {
    SceneError::new(path, None, format!("cannot write a temporary file: {cause}"))
}
