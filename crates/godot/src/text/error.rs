//! Why an import failed.

use std::{fmt, path::Path};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an effect cannot be imported. It is one line, which starts with the file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(String);

impl Error {
    /// `line` counts from 1, and 0 means the whole file.
    pub(crate) fn new(file: &Path, line: usize, why: impl fmt::Display) -> Self {
        let file = file.display();
        Self(one_line(&match line {
            0 => format!("{file}: {why}"),
            _ => format!("{file}:{line}: {why}"),
        }))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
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
