//! Why an import failed.

use std::{
    fmt,
    path::{Path, PathBuf},
};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an effect cannot be imported. It is one line, which starts with the file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    file: PathBuf,
    line: Option<usize>,
    cause: String,
}

impl Error {
    /// `line` counts from 1, and 0 means the whole file.
    pub(crate) fn new(file: &Path, line: usize, why: impl fmt::Display) -> Self {
        let file = one_line(&file.to_string_lossy()).into();
        Self { file, line: (line > 0).then_some(line), cause: one_line(&why.to_string()) }
    }

    /// The file that is to blame.
    pub fn file(&self) -> &Path {
        &self.file
    }

    /// The line, from 1, where the cause has one.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// What is wrong there.
    pub fn cause(&self) -> &str {
        &self.cause
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        write!(formatter, "{}{line}: {}", self.file.display(), self.cause)
    }
}

impl std::error::Error for Error {}

/// Escapes whatever would break a line or steer a terminal.
pub(crate) fn one_line(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for letter in text.chars() {
        if letter.is_control()
            || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        {
            line.extend(letter.escape_default());
        } else {
            line.push(letter);
        }
    }
    line
}
