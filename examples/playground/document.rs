//! The open scene, kept up to date with its files. After an error the last good one stays, and
//! unsaved edits always do.

use std::{
    path::{Path, PathBuf},
    rc::Rc,
};

use anyhow::Result;
use ashfx::{FileWatcher, Renderer};
use host::BaseGpu;

use crate::{
    draft::Draft,
    edits::Edits,
    stage::{Stage, is_imported},
};

const SHADER_ENDINGS: [&str; 5] = ["frag", "vert", "glsl", "gdshader", "shader"];

pub struct Document {
    pub stage: Stage,
    /// Why the files on disk are not what is drawn.
    pub error: Option<String>,
    /// Whether that is more than a shader, so that only loading it all again can mend it.
    is_behind: bool,
    edits: Edits,
    watcher: FileWatcher,
    gpu: Rc<BaseGpu>,
}

impl Document {
    pub fn new(gpu: &Rc<BaseGpu>, fx: &mut Renderer, path: &Path) -> Result<Self> {
        let (watcher, mut stage) = (FileWatcher::new()?, Stage::open(gpu, fx, path)?);
        let (edits, gpu) = (Edits::new(&mut stage.scene), gpu.clone());
        let mut this = Self { stage, error: None, is_behind: false, edits, watcher, gpu };
        this.conclude(Ok(()));
        Ok(this)
    }

    /// It shows the file as it is, without any edits.
    pub fn open(&mut self, fx: &mut Renderer, path: &Path) -> Result<()> {
        let stage = Stage::open(&self.gpu, fx, path)?;
        let closed = self.replace_stage(stage, fx);
        self.edits = Edits::new(&mut self.stage.scene);
        self.conclude(closed);
        Ok(())
    }

    pub fn save(&mut self, fx: &mut Renderer, path: &Path) -> Result<()> {
        self.stage.save(fx, path, self.edits.removed())?;
        if path.canonicalize().ok() == self.stage.path.canonicalize().ok() {
            self.edits = Edits::new(&mut self.stage.scene);
        }
        Ok(())
    }

    /// `table` has the keys of an `[[effect]]`.
    pub fn add_layer(&mut self, fx: &mut Renderer, table: &str) -> Result<()> {
        self.edits.add_layer(fx, &mut self.stage.scene, table)?;
        Ok(self.stage.scene.files().try_for_each(|file| self.watcher.watch(file))?)
    }

    pub fn remove_layer(&mut self, number: usize) {
        self.edits.remove_layer(&mut self.stage.scene, number);
    }

    /// Returns what became of unsaved edits, if there were any.
    pub fn reload_saved_files(&mut self, fx: &mut Renderer) -> Option<String> {
        let mut saved = self.watcher.changed();
        // The watcher still has the files of scenes that were open before.
        saved.retain(|path| self.stage.scene.files().any(|file| file == path));
        // The playground's own save needs no reload.
        if !self.is_behind && self.stage.draft.as_ref().is_some_and(Draft::is_current) {
            saved.retain(|path| Some(path.as_path()) != self.stage.scene.files().next());
        }
        if saved.is_empty() {
            return None;
        }
        let is_shader = |path: &PathBuf| {
            path.extension().is_some_and(|it| SHADER_ENDINGS.iter().any(|ending| it == *ending))
        };
        self.edits.note(&mut self.stage.scene);
        // An imported clip's parameters follow from its shaders.
        let is_only_shaders = saved.iter().all(is_shader) && !is_imported(&self.stage.path);
        let result = if is_only_shaders && !self.is_behind {
            self.stage.scene.reload_shaders(fx).map_err(Into::into)
        } else {
            self.is_behind = true;
            self.reopen(fx)
        };
        let notice = self.edits.restore(&mut self.stage.scene).filter(|_| result.is_ok());
        let refreshed = self.stage.refresh();
        self.conclude(result.and(refreshed));
        notice
    }

    /// It keeps the time, and the arguments of a clip.
    fn reopen(&mut self, fx: &mut Renderer) -> Result<()> {
        let mut stage = Stage::open(&self.gpu, fx, &self.stage.path)?;
        self.edits.follow_file(fx, &mut stage.scene);
        if let Some((new, old)) = stage.firing.as_mut().zip(self.stage.firing.as_ref()) {
            new.arguments.clone_from(&old.arguments);
        }
        let timed = stage.scene.set_time(self.stage.scene.time());
        self.replace_stage(stage, fx).and(timed.map_err(Into::into))
    }

    fn replace_stage(&mut self, stage: Stage, fx: &mut Renderer) -> Result<()> {
        self.is_behind = false;
        std::mem::replace(&mut self.stage, stage).close(&self.gpu, fx)
    }

    fn conclude(&mut self, result: Result<()>) {
        // After an error too: the broken shader may include a new file.
        let watched = self.stage.scene.files().try_for_each(|file| self.watcher.watch(file));
        self.error =
            result.and(watched.map_err(Into::into)).err().map(|error| format!("{error:#}"));
        if let Some(error) = &self.error {
            eprintln!("{error}");
        }
    }
}
