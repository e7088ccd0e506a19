//! The files of one shader, places in them, and what is wrong at a place.

use std::path::{Path, PathBuf};

use ashfx_shader::read_source;
pub(super) use ashfx_shader::text::{Fault, Place, Result};

use crate::limits::MAX_SOURCE_BYTES;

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
        let text = read_source(path)?;
        on_read(path, &text);
        let so_far: usize = self.files.iter().map(|file| file.text.len()).sum();
        if so_far + text.len() > MAX_SOURCE_BYTES as usize {
            let name = path.display();
            return Err(format!(
                "{name}: a shader and its includes may have at most {MAX_SOURCE_BYTES} bytes"
            ));
        }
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
