//! Output files. One that was there stays as it was until the new one is whole.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use atomic_write_file::AtomicWriteFile;

use crate::interrupt;

/// It has a temporary file only for moments, so that an interrupted run leaves none.
pub struct OutputFile {
    path: PathBuf,
}

impl OutputFile {
    /// Fails now, before any work, if the file cannot be written.
    pub fn open(path: &Path) -> Result<Self> {
        let file = Self { path: path.into() };
        file.with_temporary(AtomicWriteFile::discard)?;
        Ok(file)
    }

    pub fn commit(self, bytes: &[u8]) -> Result<()> {
        self.with_temporary(|mut file| file.write_all(bytes).and_then(|()| file.commit()))
    }

    fn with_temporary(&self, finish: impl FnOnce(AtomicWriteFile) -> io::Result<()>) -> Result<()> {
        let path = &self.path;
        let write = || {
            ensure!(path.is_file() || !path.exists(), "it is not a regular file");
            Ok(finish(AtomicWriteFile::open(path.canonicalize().unwrap_or(path.into()))?)?)
        };
        interrupt::postponed(write).with_context(|| format!("cannot write {}", path.display()))
    }
}

/// Tells what an import left out.
pub fn print_notes<'a>(notes: impl Iterator<Item = &'a str>) {
    // Nobody may be reading, which is no reason to fail.
    notes.for_each(|note| drop(writeln!(io::stderr(), "{note}")));
}
