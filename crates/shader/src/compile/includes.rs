//! What an `#include` brings in.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::files::{File, Files};
use crate::limits::{MAX_INCLUDE_DEPTH, MAX_INCLUDED_BYTES, MAX_INCLUDES};

pub(super) struct Included {
    /// As messages give it.
    pub name: String,
    pub file: Arc<File>,
}

/// One pass over a shader and what it includes.
pub(super) struct Includes<'a, 'f> {
    files: &'a mut Files<'f>,
    /// The files that are being read, the outermost first.
    open: Vec<PathBuf>,
    /// Those that said `#pragma once`.
    read_once: HashSet<PathBuf>,
    count: u32,
    bytes: usize,
    /// Why it gave up. The compiler goes on after an error, so later includes are left empty.
    pub runaway: Option<String>,
}

impl<'a, 'f> Includes<'a, 'f> {
    pub fn new(files: &'a mut Files<'f>) -> Self {
        let (open, read_once) = Default::default();
        Self { files, open, read_once, count: 0, bytes: 0, runaway: None }
    }

    pub fn resolve(
        &mut self,
        name: &str,
        includer: &str,
        depth: usize,
    ) -> Result<Included, String> {
        if let Some(file) = self.files.library.get(name).cloned() {
            return Ok(Included { name: name.into(), file: self.counted(file) });
        }
        // A path that was written on Windows.
        self.enter(&Path::new(includer).with_file_name(name.replace('\\', "/")), depth)
    }

    /// A file that is `depth` includes away from the shader's own.
    pub fn enter(&mut self, path: &Path, depth: usize) -> Result<Included, String> {
        let name = path.display().to_string();
        let real = path.canonicalize().unwrap_or_else(|_| path.into());
        if self.runaway.is_some() || self.read_once.contains(&real) {
            return Ok(Included { name, file: self.counted(empty()) });
        }
        self.open.truncate(depth);
        self.open.push(real.clone());
        let file = self.files.get(path, &real)?;
        if file.is_read_once {
            self.read_once.insert(real);
        }
        Ok(Included { name, file: self.counted(file) })
    }

    fn counted(&mut self, file: Arc<File>) -> Arc<File> {
        self.count += 1;
        self.bytes += file.text.len();
        // Only depth proves a cycle, because a header with a guard may well be entered again.
        let is_runaway = self.open.len() > MAX_INCLUDE_DEPTH as usize + 1
            || self.count > MAX_INCLUDES
            || self.bytes > MAX_INCLUDED_BYTES as usize;
        if is_runaway && self.runaway.is_none() {
            self.runaway = Some(self.explain_runaway());
        }
        if self.runaway.is_some() { empty() } else { file }
    }

    fn explain_runaway(&self) -> String {
        let cycle = (0..self.open.len()).rev().find_map(|end| {
            let start = self.open[..end].iter().rposition(|file| *file == self.open[end])?;
            Some(&self.open[start..=end])
        });
        let Some(cycle) = cycle else {
            return format!(
                "includes nest over {MAX_INCLUDE_DEPTH} deep, number over {MAX_INCLUDES} or bring \
                in over {MAX_INCLUDED_BYTES} bytes"
            );
        };
        let names: Vec<_> = cycle
            .iter()
            .map(|file| file.file_name().unwrap_or_default().to_string_lossy())
            .collect();
        format!("the includes form a cycle: {}; add `#pragma once`", names.join(" -> "))
    }
}

fn empty() -> Arc<File> {
    File::verbatim("\n")
}
