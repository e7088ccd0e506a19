//! What is wrong with a scene, and where.

use std::{
    fmt,
    path::{Path, PathBuf},
};

pub(super) type Result<T, E = SceneError> = std::result::Result<T, E>;

/// Why a scene could not be loaded, drawn or saved. It displays as one message that names the file,
/// the line, the key and the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SceneError {
    path: PathBuf,
    line: Option<usize>,
    cause: String,
}

impl SceneError {
    pub(super) fn new(path: &Path, line: Option<usize>, cause: impl fmt::Display) -> Self {
        Self { path: path.into(), line, cause: cause.to_string() }
    }

    /// For a scene whose text is not that of its file.
    pub(super) fn without_line(self) -> Self {
        Self { line: None, ..self }
    }

    /// The scene file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The line, from 1, where the cause has one.
    pub fn line(&self) -> Option<usize> {
        self.line
    }
}

impl fmt::Display for SceneError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}, line {line}: {}", self.path.display(), self.cause),
            None => write!(f, "{}: {}", self.path.display(), self.cause),
        }
    }
}

impl std::error::Error for SceneError {}
