//! Reads a project's files, within the limits.

use std::{fs, io::Read, path::Path};

use super::Project;
use crate::{
    limits::{MAX_READ_BYTES, MAX_SCENE_BYTES},
    text::{Error, Object, Reader, Result},
};

impl Project {
    /// The whole file, if it has at most `limit` bytes.
    pub fn read(&mut self, path: &Path, limit: usize) -> Result<Vec<u8>> {
        self.inputs.insert(path.into());
        let fail = |why: std::io::Error| Error::new(path, 0, why);
        let metadata = fs::metadata(path).map_err(fail)?;
        if !metadata.is_file() {
            return Err(Error::new(path, 0, "it is not a regular file"));
        }
        // People link folders into their projects, but a link must not pass a private file off as a shader.
        let real = path.canonicalize().map_err(fail)?;
        if !real.starts_with(&self.root) && extension(&real) != extension(path) {
            let why = "it is a link to another kind of file, outside the project";
            return Err(Error::new(path, 0, why));
        }
        if metadata.len() > limit as u64 {
            return Err(Error::new(path, 0, format!("it may have at most {} MiB", limit >> 20)));
        }
        self.bytes_read += metadata.len() as usize;
        if self.bytes_read > MAX_READ_BYTES {
            let why = format!("an import may read at most {} MiB", MAX_READ_BYTES >> 20);
            return Err(Error::new(path, 0, why));
        }
        read_start(path, limit).map_err(fail)
    }

    /// Without a byte order mark, and with every line ending as `\n`.
    pub fn read_text(&mut self, path: &Path) -> Result<String> {
        let bytes = self.read(path, MAX_SCENE_BYTES)?;
        if bytes.starts_with(b"RSRC") || bytes.starts_with(b"RSCC") {
            return Err(binary(path));
        }
        self.count_bytes(path, bytes.len())?;
        let text = std::str::from_utf8(&bytes).map_err(|error| {
            let line = bytes[..error.valid_up_to()].split(|&it| it == b'\n').count();
            Error::new(path, line, "it is not UTF-8 text")
        })?;
        Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n"))
    }

    pub(super) fn count_bytes(&mut self, path: &Path, bytes: usize) -> Result<()> {
        self.bytes += bytes;
        if self.bytes > MAX_SCENE_BYTES {
            let most = MAX_SCENE_BYTES >> 20;
            let why =
                format!("a scene may have at most {most} MiB of text, with all that it names");
            return Err(Error::new(path, 0, why));
        }
        Ok(())
    }

    /// One section of `project.godot` or of an `.import` file. It is empty if the file lacks it.
    pub(super) fn settings(&mut self, path: &Path, name: &str) -> Result<Object> {
        let text = self.read_text(path)?;
        let mut reader = Reader::new(path, &text);
        while let Some(section) = reader.section(&mut |_| Ok(None))? {
            if section.heading.class == name {
                return Ok(section.body);
            }
        }
        Ok(Object::default())
    }
}

pub(super) fn read_start(path: &Path, bytes: usize) -> std::io::Result<Vec<u8>> {
    let mut start = Vec::new();
    fs::File::open(path)?.take(bytes as u64).read_to_end(&mut start)?;
    Ok(start)
}

pub(crate) fn binary(path: &Path) -> Error {
    let why =
        "it is a binary scene or resource (.scn or .res): in Godot, save it as .tscn or .tres";
    Error::new(path, 0, why)
}

/// In lower case, and empty if it has none.
pub(super) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
