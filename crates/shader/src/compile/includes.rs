//! What an `#include` brings in.

use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
};

use shaderc::ResolvedInclude;

use crate::directives;

const MAX_DEPTH: usize = 32;
/// Headers that each include the next one twice double the work at every level.
const MAX_INCLUDES: usize = 10_000;

/// A file that any shader can include by its name.
pub(super) struct LibraryInclude {
    pub name: String,
    pub text: String,
}

/// A file's text, as the compiler takes it. An error names the file.
pub fn read_source(path: &Path) -> Result<String, String> {
    let text = fs::read_to_string(path).map_err(|error| format!("{}: {error}", path.display()))?;
    Ok(text.trim_start_matches('\u{feff}').replace('\0', " "))
}

/// The files of one run of the compiler.
pub(super) struct Includes<'a, F> {
    library: &'a [LibraryInclude],
    /// Is given each file's text, and returns what the compiler is to see.
    filter: F,
    /// The files that are being read, the outermost first.
    open: Vec<PathBuf>,
    /// Those that said `#pragma once`.
    read_once: HashSet<PathBuf>,
    count: usize,
    /// Why it gave up. The compiler goes on after an error, so later includes are left empty.
    pub runaway: Option<String>,
}

impl<'a, F: FnMut(&Path, String) -> String> Includes<'a, F> {
    pub fn new(library: &'a [LibraryInclude], filter: F) -> Self {
        Self {
            library,
            filter,
            open: Vec::new(),
            read_once: HashSet::new(),
            count: 0,
            runaway: None,
        }
    }

    pub fn resolve(
        &mut self,
        name: &str,
        includer: &str,
        depth: usize,
    ) -> Result<ResolvedInclude, String> {
        if let Some(include) = self.library.iter().find(|include| include.name == name) {
            return Ok(ResolvedInclude {
                resolved_name: name.into(),
                content: include.text.clone(),
            });
        }
        let path = Path::new(includer).with_file_name(name);
        let content = self.enter(&path, depth)?;
        Ok(ResolvedInclude { resolved_name: path.display().to_string(), content })
    }

    /// The text of a file that is `depth` includes away from the shader's own.
    pub fn enter(&mut self, path: &Path, depth: usize) -> Result<String, String> {
        let real = path.canonicalize().unwrap_or_else(|_| path.into());
        if self.runaway.is_some() || self.read_once.contains(&real) {
            return Ok("\n".into());
        }
        self.open.truncate(depth);
        self.open.push(real.clone());
        self.count += 1;
        // Only depth proves a cycle, because a header with a guard may well be entered again.
        if depth > MAX_DEPTH || self.count > MAX_INCLUDES {
            self.runaway = Some(self.explain_runaway());
            return Ok("\n".into());
        }
        let text = read_source(path)?;
        if directives::find(&text).iter().any(|it| it.words() == ["pragma", "once"]) {
            self.read_once.insert(real);
        }
        Ok((self.filter)(path, text))
    }

    fn explain_runaway(&self) -> String {
        let cycle = (0..self.open.len()).rev().find_map(|end| {
            let start = self.open[..end].iter().rposition(|file| *file == self.open[end])?;
            Some(&self.open[start..=end])
        });
        let Some(cycle) = cycle else {
            return format!("includes nest deeper than {MAX_DEPTH}, or number over {MAX_INCLUDES}");
        };
        let names: Vec<_> = cycle
            .iter()
            .map(|file| file.file_name().unwrap_or_default().to_string_lossy())
            .collect();
        format!("the includes form a cycle: {}; add `#pragma once`", names.join(" -> "))
    }
}
