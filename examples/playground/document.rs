//! The open scene, kept up to date with its files. After an error the last good one stays.

use std::{
    path::{Path, PathBuf},
    rc::Rc,
};

use anyhow::Result;
use ashfx::{FileWatcher, Renderer};
use host::Gpu;

use crate::{draft::Draft, stage::Stage};

const SHADER_ENDINGS: [&str; 5] = ["frag", "vert", "glsl", "gdshader", "shader"];

pub struct Document {
    pub stage: Stage,
    /// Why the files on disk are not what is drawn.
    pub error: Option<String>,
    /// Whether that is more than a shader, so that only loading it all again can mend it.
    is_behind: bool,
    watcher: FileWatcher,
    gpu: Rc<Gpu>,
}

impl Document {
    pub fn new(gpu: &Rc<Gpu>, fx: &mut Renderer, path: &Path) -> Result<Self> {
        let (watcher, stage) = (FileWatcher::new()?, Stage::open(gpu, fx, path)?);
        let mut this = Self { stage, error: None, is_behind: false, watcher, gpu: gpu.clone() };
        this.conclude(Ok(()));
        Ok(this)
    }

    pub fn open(&mut self, fx: &mut Renderer, path: &Path) -> Result<()> {
        let stage = Stage::open(&self.gpu, fx, path)?;
        let closed = std::mem::replace(&mut self.stage, stage).close(&self.gpu, fx);
        self.is_behind = false;
        self.conclude(closed);
        Ok(())
    }

    pub fn reload_saved_files(&mut self, fx: &mut Renderer) {
        let mut saved = self.watcher.changed();
        // The watcher still has the files of scenes that were open before.
        saved.retain(|path| self.stage.scene.files().any(|file| file == path));
        // The playground's own save needs no reload.
        if !self.is_behind && self.stage.draft.as_ref().is_some_and(Draft::is_current) {
            saved.retain(|path| Some(path.as_path()) != self.stage.scene.files().next());
        }
        if saved.is_empty() {
            return;
        }
        let is_shader = |path: &PathBuf| {
            path.extension().is_some_and(|it| SHADER_ENDINGS.iter().any(|ending| it == *ending))
        };
        let result = if saved.iter().all(is_shader) && !self.is_behind {
            // This keeps what the sliders have set.
            let reloaded = self.stage.scene.reload_shaders(fx).map_err(Into::into);
            reloaded.and(self.stage.refresh())
        } else {
            self.is_behind = true;
            self.reopen(fx)
        };
        self.conclude(result);
    }

    /// It keeps the time, and the arguments of a clip.
    fn reopen(&mut self, fx: &mut Renderer) -> Result<()> {
        let (path, time) = (self.stage.path.clone(), self.stage.scene.time());
        let arguments = self.stage.firing.as_ref().map(|firing| firing.arguments.clone());
        self.open(fx, &path)?;
        if let Some((firing, arguments)) = self.stage.firing.as_mut().zip(arguments) {
            firing.arguments = arguments;
        }
        Ok(self.stage.scene.set_time(time)?)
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
