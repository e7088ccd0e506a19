//! Notices when files are saved.

use std::{
    path::{Path, PathBuf},
    sync::mpsc::{Receiver, channel},
};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use crate::error::{Error, Result};

/// Tells which files were saved, also by editors that rename a new file over the old one. It needs
/// the feature `hot-reload`.
///
/// Alone in this crate, it runs a thread.
#[derive(Debug)]
pub struct FileWatcher {
    watcher: RecommendedWatcher,
    events: Receiver<notify::Result<Event>>,
    /// Each as it was given, and as events name it.
    files: Vec<(PathBuf, PathBuf)>,
}

impl FileWatcher {
    /// A watcher of nothing yet.
    pub fn new() -> Result<Self> {
        let (sender, events) = channel();
        let watcher = notify::recommended_watcher(sender);
        let refuse = |cause| Error::ShaderSource { log: format!("cannot watch files: {cause}") };
        Ok(Self { watcher: watcher.map_err(refuse)?, events, files: Vec::new() })
    }

    /// Adds a file, unless it is watched already.
    pub fn watch(&mut self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        if self.files.iter().any(|(given, _)| given == path) {
            return Ok(());
        }
        let mut watch = || -> notify::Result<PathBuf> {
            let real = path.canonicalize()?;
            // The folder, because a watch on the file itself would not outlive a rename.
            self.watcher.watch(real.parent().unwrap_or(&real), RecursiveMode::NonRecursive)?;
            Ok(real)
        };
        let refuse = |cause| Error::ShaderSource { log: format!("{}: {cause}", path.display()) };
        let real = watch().map_err(refuse)?;
        self.files.push((path.into(), real));
        Ok(())
    }

    /// The files that changed since the last call, as they were given. It does not wait.
    pub fn changed(&mut self) -> Vec<PathBuf> {
        let changes = self.events.try_iter().flatten().filter(|event| !event.kind.is_access());
        let touched: Vec<_> = changes.flat_map(|event| event.paths).collect();
        // Between an editor's two renames the file is missing; the second brings another event.
        let saved = self.files.iter().filter(|(_, real)| touched.contains(real) && real.exists());
        saved.map(|(given, _)| given.clone()).collect()
    }
}
