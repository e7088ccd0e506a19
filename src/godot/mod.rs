//! Godot's shading language to GLSL.
//!
//! The text goes through `lexer`, `preprocessor` and `parser`. Then `emit` resolves the names and
//! writes the user's code, and `stages` puts round it what the engine would. Types are left to the
//! GLSL compiler, whose messages `explain` turns back into the user's terms.

mod builtins;
mod constant;
mod emit;
mod explain;
mod lexer;
mod limits;
mod macros;
mod names;
mod parser;
mod preprocessor;
mod samplers;
mod source;
mod stages;
mod syntax;
#[cfg(test)]
mod tests;
mod uniforms;

use std::path::Path;

use self::source::Sources;
use crate::{effect::GodotVersion, shader::pragmas::Pragmas};

/// A `canvas_item` shader as GLSL.
pub(crate) struct Translation {
    pub fragment: String,
    /// Only where the shader has a `vertex()`.
    pub vertex: Option<String>,
    pub pragmas: Pragmas,
    sources: Sources,
}

impl Translation {
    /// The GLSL compiler's log, in the terms of the user's own file.
    pub fn explain(&self, compiler_log: &str) -> String {
        explain::explain(compiler_log, &self.sources)
    }
}

/// `on_read` sees the path and text of each file that is read.
pub(crate) fn translate(
    path: &Path,
    version: GodotVersion,
    on_read: &mut dyn FnMut(&Path, &str),
) -> Result<Translation, String> {
    let mut sources = Sources::default();
    sources.read(path, on_read)?;
    let stages = preprocessor::run(&mut sources, on_read)
        .and_then(parser::shader)
        .and_then(|shader| stages::write(&shader, version, &sources));
    let stages::Stages { fragment, vertex, pragmas } =
        stages.map_err(|it| sources.describe(&it))?;
    Ok(Translation { fragment, vertex, pragmas, sources })
}
