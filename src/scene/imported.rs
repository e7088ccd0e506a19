//! A Godot scene or material that is loaded as a clip. The clip's shaders and pictures are kept in a
//! temporary folder for as long as they may be read again.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use ashfx_godot::{ImportOptions, Imported};
use tempfile::TempDir;

use super::{
    clip_keys::name_of_file,
    document::{Document, Purpose},
    error::{Result, SceneError},
    toml_file::TomlFile,
};
use crate::{clip::Clip, renderer::Renderer};

#[derive(Debug)]
pub(super) struct Import {
    folder: TempDir,
    /// The files of the Godot project that it was made from.
    pub inputs: BTreeSet<PathBuf>,
    pub notes: Vec<String>,
}

impl Import {
    /// Imports `path`, and writes the clip's files. After an import that fails they are as they were.
    pub fn update(&mut self, path: &Path) -> Result<Imported> {
        let options = ImportOptions { prefix: &name_of_file(path), ..ImportOptions::default() };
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

impl Document {
    /// As `read`, for a Godot scene or material.
    pub fn import(
        renderer: &mut Renderer,
        path: &Path,
        purpose: Purpose<'_>,
    ) -> Result<(Self, Clip)> {
        let folder = tempfile::tempdir().map_err(|it| unwritable(path, &it))?;
        let mut import = Import { folder, inputs: BTreeSet::new(), notes: Vec::new() };
        let imported = import.update(path)?;
        let clip_path = import.folder.path().join(format!("{}.toml", name_of_file(path)));
        let read = TomlFile::new(&clip_path, &imported.clip)
            .and_then(|file| Self::read(renderer, &file, purpose));
        let (mut document, clip) = read.map_err(|error| {
            SceneError::new(
                path,
                None,
                imported.explain(&clip_path, error.line(), &error.to_string()),
            )
        })?;
        document.path = path.into();
        document.files.import = Some(import);
        // These are lines of a text that the user never sees.
        Arc::make_mut(&mut document.script).layers.iter_mut().for_each(|layer| layer.line = None);
        Ok((document, clip))
    }
}

fn unwritable(path: &Path, cause: &std::io::Error) -> SceneError {
    SceneError::new(path, None, format!("cannot write a temporary file: {cause}"))
}
