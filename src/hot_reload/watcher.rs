//! Notices when files are saved.

use std::{
    path::{Path, PathBuf},
    sync::mpsc::{Receiver, channel},
    time::SystemTime,
};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use crate::error::{Error, Result};

/// Tells which files were saved, also by editors that rename a new file over the old one, and
/// also after their folder was deleted and made again. It needs the feature `hot-reload`.
///
/// Alone in this crate, it runs a thread.
#[derive(Debug)]
pub struct FileWatcher {
    watcher: RecommendedWatcher,
    events: Receiver<notify::Result<Event>>,
    files: Vec<WatchedFile>,
}

#[derive(Debug)]
struct WatchedFile {
    given: PathBuf,
    /// As events name it.
    real: PathBuf,
    /// `None` while it is missing.
    stamp: Option<Stamp>,
}

/// A watch dies with its folder, and says nothing when a folder above it is moved. This shows the
/// change all the same. It is too coarse to replace events: two quick saves can share one.
#[derive(Debug, PartialEq)]
struct Stamp {
    modified: Option<SystemTime>,
    length: u64,
}

impl Stamp {
    fn of(path: &Path) -> Option<Self> {
        let metadata = path.metadata().ok()?;
        Some(Self { modified: metadata.modified().ok(), length: metadata.len() })
    }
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
        if self.files.iter().any(|file| file.given == path) {
            return Ok(());
        }
        let refuse = |cause| Error::ShaderSource { log: format!("{}: {cause}", path.display()) };
        let real = watch_folder_of(&mut self.watcher, path).map_err(refuse)?;
        self.files.push(WatchedFile { given: path.into(), stamp: Stamp::of(&real), real });
        Ok(())
    }

    /// The files that changed since the last call, as they were given. It does not wait.
    pub fn changed(&mut self) -> Vec<PathBuf> {
        let changes = self.events.try_iter().flatten().filter(|event| !event.kind.is_access());
        let touched: Vec<_> = changes.flat_map(|event| event.paths).collect();
        let mut saved = Vec::new();
        for file in &mut self.files {
            let before = std::mem::replace(&mut file.stamp, Stamp::of(&file.real));
            // A missing file is reported when it is back, as after an editor's second rename.
            if file.stamp.is_some() && (file.stamp != before || touched.contains(&file.real)) {
                // Its folder may be a new one. If that cannot be watched, stamps still work.
                let _ = watch_folder_of(&mut self.watcher, &file.real);
                saved.push(file.given.clone());
            }
        }
        saved
    }
}

/// A watch on the file itself would not outlive a rename. Returns the file as events name it.
fn watch_folder_of(watcher: &mut RecommendedWatcher, path: &Path) -> notify::Result<PathBuf> {
    let real = path.canonicalize()?;
    watcher.watch(real.parent().unwrap_or(&real), RecursiveMode::NonRecursive)?;
    Ok(real)
}
