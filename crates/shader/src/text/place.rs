//! Places in the files of one shader, and what is wrong at a place.

/// A line of one of a shader's files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    /// An index into the caller's list of files.
    pub file: usize,
    /// From 1.
    pub line: u32,
}

/// Why a shader is refused.
#[derive(Debug)]
pub struct Fault {
    /// Where.
    pub place: Place,
    /// What is wrong there.
    pub cause: String,
}

/// A value, or why the shader is refused.
pub type Result<T> = std::result::Result<T, Fault>;

impl Place {
    /// A fault here.
    pub fn fault(self, cause: impl Into<String>) -> Fault {
        Fault { place: self, cause: cause.into() }
    }

    /// The same, as an error.
    pub fn refuse<T>(self, cause: impl Into<String>) -> Result<T> {
        Err(self.fault(cause))
    }
}
