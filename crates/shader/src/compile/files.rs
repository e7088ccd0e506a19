//! The files of one stage, each read once and made fit for the compiler.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use crate::{
    directives::{self, Directive, is_space},
    limits::MAX_SOURCE_BYTES,
    pragmas::is_pragma,
    text::{read_source, too_many_bytes},
};

/// The pragmas that glslang acts on. It would ignore any other, but refuses some text in it.
const COMPILERS_PRAGMAS: [&str; 5] = ["optimize", "debug", "STDGL", "use_", "glslang_"];

#[derive(Default)]
pub(super) struct File {
    /// With the same lines as the file, but with plain spaces and only the compiler's own pragmas.
    pub text: String,
    /// Each `#pragma ashfx`, with the place in `text` that it was taken from.
    pub pragmas: Vec<(usize, Directive)>,
    /// Whether it says `#pragma once`.
    pub is_read_once: bool,
}

impl File {
    /// For text that is fit as it is.
    pub fn verbatim(text: &str) -> Arc<Self> {
        Arc::new(Self { text: text.into(), ..Self::default() })
    }

    fn of(source: &str) -> Self {
        let mut file = Self::default();
        let mut copied = 0;
        for directive in directives::find(source) {
            let words = directive.words();
            let ["pragma", name, ..] = words[..] else { continue };
            let is_compilers = COMPILERS_PRAGMAS.iter().any(|it| name.starts_with(it));
            if is_compilers && words.iter().all(|word| word.is_ascii()) {
                continue;
            }
            file.is_read_once |= words == ["pragma", "once"];
            file.push(&source[copied..directive.span.start]);
            copied = directive.span.end;
            let line_ends: String = source[directive.span.clone()].matches('\n').collect();
            if is_pragma(&directive) {
                file.pragmas.push((file.text.len(), directive));
            }
            file.text += &line_ends;
        }
        file.push(&source[copied..]);
        file
    }

    /// A path in quotes keeps the spaces that it has.
    fn push(&mut self, source: &str) {
        if source.is_ascii() {
            return self.text.push_str(source);
        }
        let mut is_quoted = false;
        self.text.extend(source.chars().map(|letter| {
            is_quoted = (is_quoted != (letter == '"')) && letter != '\n';
            if !letter.is_ascii() && is_space(letter) && !is_quoted { ' ' } else { letter }
        }));
    }
}

pub(super) struct Files<'a> {
    /// Those that any shader can include, by their names.
    pub library: &'a HashMap<String, Arc<File>>,
    on_read: &'a mut dyn FnMut(&Path, &str),
    /// By their real paths.
    read: HashMap<PathBuf, Arc<File>>,
    bytes: usize,
}

impl<'a> Files<'a> {
    pub fn new(
        library: &'a HashMap<String, Arc<File>>,
        on_read: &'a mut dyn FnMut(&Path, &str),
    ) -> Self {
        Self { library, on_read, read: HashMap::new(), bytes: 0 }
    }

    /// `real` is `path` with its links resolved. An error names the file.
    pub fn get(&mut self, path: &Path, real: &Path) -> Result<Arc<File>, String> {
        if let Some(file) = self.read.get(real) {
            return Ok(Arc::clone(file));
        }
        let source = read_source(path)?;
        (self.on_read)(path, &source);
        self.bytes += source.len();
        if self.bytes > MAX_SOURCE_BYTES as usize {
            return Err(format!("{}: {}", path.display(), too_many_bytes()));
        }
        let file = Arc::new(File::of(&source));
        self.read.insert(real.into(), Arc::clone(&file));
        Ok(file)
    }

    pub fn have_pragmas(&self) -> bool {
        self.read.values().any(|file| !file.pragmas.is_empty())
    }
}
