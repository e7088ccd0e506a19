//! A clip's file as its designer typed it. Saving changes only what was edited.

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use ashfx::{Renderer, scene::Scene};
use atomic_write_file::AtomicWriteFile;
use toml::Value;

use crate::{effect_tables, patch};

pub struct Draft {
    path: PathBuf,
    text: String,
    /// What `text` says, as the library writes it. An edit is a difference from this.
    as_read: Value,
}

impl Draft {
    /// `scene` was read from `text`, and that from `path`.
    pub fn new(scene: &Scene, text: String, path: &Path) -> Result<Self> {
        Ok(Self { path: path.canonicalize()?, text, as_read: snapshot(scene)? })
    }

    /// Whether its file still says what was last read or saved.
    pub fn is_current(&self) -> bool {
        fs::read(&self.path).is_ok_and(|bytes| bytes == self.text.as_bytes())
    }

    /// `removed` are the numbers of the effects that `scene` no longer has. After an error a file that was there is as it was.
    pub fn save(
        &mut self,
        fx: &mut Renderer,
        scene: &Scene,
        path: &Path,
        removed: &[usize],
    ) -> Result<()> {
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let (folder, is_own) = (path.with_file_name("").canonicalize()?, path == self.path);
        if path.exists() {
            ensure!(path.is_file(), "{} is not a regular file", path.display());
            ensure!(
                !is_own || self.is_current(),
                "the file has changed since it was loaded; mend it, or save under another name"
            );
        }

        let edited = snapshot(scene)?;
        let (mut before, from_folder) = (self.as_read.clone(), written_in(&folder, scene)?);
        let is_beside = Some(folder.as_path()) == self.path.parent();
        if !is_beside {
            forget_paths(&mut before);
        }
        let after = if is_beside { &edited } else { &from_folder };
        let text = effect_tables::update(&self.text, &mut before, removed, after, &from_folder)
            .and_then(|text| patch::apply(&text, &before, after));
        const LAYOUT: &str = "an edit does not fit the file's layout; write each key on one line";
        let text = text.context(LAYOUT)?;

        // Only a text that loads as the edited clip replaces the file.
        let reread = Scene::parse(fx, &text, &path)?;
        let as_read = snapshot(&reread);
        reread.unload(fx);
        ensure!(patch::is_same(&as_read?, &edited), LAYOUT);

        let mut file = AtomicWriteFile::open(&path)?;
        file.write_all(text.as_bytes())?;
        file.commit()?;
        if is_own {
            (self.text, self.as_read) = (text, edited);
        }
        Ok(())
    }
}

/// It is written in an empty folder, so each of its paths has a slash.
fn snapshot(scene: &Scene) -> Result<Value> {
    written_in(tempfile::tempdir()?.path(), scene)
}

fn written_in(folder: &Path, scene: &Scene) -> Result<Value> {
    let path = tempfile::NamedTempFile::new_in(folder)?.into_temp_path();
    scene.save(&path)?;
    let mut table: toml::Table = fs::read_to_string(&path)?.parse()?;
    // Nothing here edits it, and by default it changes with the file's own.
    table.remove("name");
    Ok(Value::Table(table))
}

/// So that all of a snapshot's paths count as edited.
fn forget_paths(value: &mut Value) {
    match value {
        Value::String(text) if text.contains('/') => text.clear(),
        Value::Array(items) => items.iter_mut().for_each(forget_paths),
        Value::Table(table) => table.iter_mut().for_each(|(_, it)| forget_paths(it)),
        _ => {}
    }
}
