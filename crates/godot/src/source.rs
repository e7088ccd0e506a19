//! The files of one shader, places in them, and what is wrong at a place.

use std::{
    fs,
    path::{Path, PathBuf},
};

use ashfx_shader::read_source;

use crate::limits::MAX_BYTES;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Place {
    /// An index into `Sources::files`.
    pub file: usize,
    pub line: u32,
}

/// Why a shader is refused.
#[derive(Debug)]
pub(super) struct Fault {
    pub place: Place,
    pub cause: String,
}

pub(super) type Result<T> = std::result::Result<T, Fault>;

impl Place {
    pub fn fault(self, cause: impl Into<String>) -> Fault {
        Fault { place: self, cause: cause.into() }
    }

    pub fn refuse<T>(self, cause: impl Into<String>) -> Result<T> {
        Err(self.fault(cause))
    }
}

#[derive(Debug)]
pub(super) struct File {
    pub path: PathBuf,
    /// With every line ending as `\n`.
    pub text: String,
}

impl File {
    /// The path, as a `#line` directive can hold it.
    pub fn label(&self) -> String {
        let path = self.path.display().to_string().replace('\\', "/");
        path.replace(|it: char| it == '"' || it.is_control(), "?")
    }
}

/// The shader's own file, then those that it includes.
#[derive(Debug, Default)]
pub(super) struct Sources {
    pub files: Vec<File>,
}

impl Sources {
    /// Adds a file, and gives its index.
    pub fn read(
        &mut self,
        path: &Path,
        on_read: &mut dyn FnMut(&Path, &str),
    ) -> std::result::Result<usize, String> {
        let name = path.display();
        let about = fs::metadata(path).map_err(|error| format!("{name}: {error}"))?;
        if !about.is_file() {
            return Err(format!("{name}: not a file"));
        }
        let so_far: u64 = self.files.iter().map(|file| file.text.len() as u64).sum();
        if about.len().saturating_add(so_far) > MAX_BYTES.into() {
            return Err(format!(
                "{name}: a shader and its includes may have at most {MAX_BYTES} bytes"
            ));
        }
        let text = read_source(path)?;
        on_read(path, &text);
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        self.files.push(File { path: path.into(), text });
        Ok(self.files.len() - 1)
    }

    /// `file:line`.
    pub fn name(&self, place: Place) -> String {
        format!("{}:{}", self.files[place.file].path.display(), place.line)
    }

    pub fn describe(&self, fault: &Fault) -> String {
        format!("{}: {}", self.name(fault.place), fault.cause)
    }
}
