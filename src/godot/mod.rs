//! Godot's shading language to GLSL.

use std::path::Path;

use crate::{effect::GodotVersion, shader::pragmas::Pragmas};

/// A `canvas_item` shader as GLSL.
pub(crate) struct Translation {
    pub fragment: String,
    /// Only where the shader has a `vertex()`.
    pub vertex: Option<String>,
    pub pragmas: Pragmas,
}

impl Translation {
    /// The GLSL compiler's log, in the terms of the user's own file.
    pub fn explain(&self, compiler_log: &str) -> String {
        compiler_log.into()
    }
}

/// `on_read` sees the path and text of each file that is read.
pub(crate) fn translate(
    path: &Path,
    _version: GodotVersion,
    _on_read: &mut dyn FnMut(&Path, &str),
) -> Result<Translation, String> {
    Err(format!("{}: Godot shaders cannot be translated yet", path.display()))
}
