//! Compiles the `canvas_item` and `spatial` shaders of Godot 3 and 4 for `ashfx`, whose feature `godot` this is.
//!
//! The text goes through `lexer`, `preprocessor` and `parser`. Then `emit` resolves the names and
//! writes the user's code, and `stages` or `spatial` puts round it what the engine would. Types are left to the
//! GLSL compiler, whose messages `explain` turns back into the user's terms.

mod builtins;
mod canvas_particle;
mod constant;
mod emit;
mod explain;
mod import;
mod limits;
mod names;
mod parser;
mod preprocessor;
mod project;
mod samplers;
mod source;
mod spatial;
mod stages;
mod syntax;
#[cfg(test)]
mod tests;
mod text;
mod uniforms;

use std::path::Path;

use ashfx_shader::{
    Compiler, Stage, Stages,
    pragmas::Pragmas,
    text::{lexer, macros},
};

pub use self::{
    import::{ImportOptions, Imported, import},
    text::Error as ImportError,
};
use self::{source::Sources, syntax::Kind};

/// The Godot that a shader was written for. The same text can mean different things in each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Version {
    /// Godot 3, whose shaders are `.shader` files.
    Three,
    /// Godot 4, whose shaders are `.gdshader` files.
    Four,
}

/// What a shader is to draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Surface {
    /// What its type is for: a quad for `canvas_item`, and a mesh for `spatial`.
    Usual,
    /// A mesh.
    Mesh,
    /// The particles of an emitter.
    Particles,
}

/// Compiles the shader at `path`. `compiler` must have the includes of `ashfx`, and `on_read` sees
/// the path and text of each file that is read. An error names the user's own file and line.
pub fn compile(
    compiler: &Compiler,
    path: &Path,
    version: Version,
    surface: Surface,
    on_read: &mut dyn FnMut(&Path, &str),
) -> Result<Stages, String> {
    let translation = translate(path, version, surface, on_read)?;
    let (fragment, vertex) = translation.compile(compiler, path)?;
    Ok(Stages { fragment, vertex, pragmas: translation.pragmas })
}

/// A shader as GLSL.
struct Translation {
    fragment: String,
    /// `None` where the library's own will do.
    vertex: Option<String>,
    pragmas: Pragmas,
    sources: Sources,
}

impl Translation {
    /// The SPIR-V of the fragment stage, and of the vertex stage if there is one.
    fn compile(
        &self,
        compiler: &Compiler,
        path: &Path,
    ) -> Result<(Vec<u8>, Option<Vec<u8>>), String> {
        let compile = |text: &str, stage| {
            let spirv = compiler.compile_text(path, text, stage);
            spirv.map_err(|log| explain::explain(&log, &self.sources))
        };
        let fragment = compile(&self.fragment, Stage::Fragment)?;
        let vertex = self.vertex.as_ref().map(|text| compile(text, Stage::Vertex)).transpose()?;
        Ok((fragment, vertex))
    }
}

fn translate(
    path: &Path,
    version: Version,
    surface: Surface,
    on_read: &mut dyn FnMut(&Path, &str),
) -> Result<Translation, String> {
    let mut sources = Sources::default();
    sources.read(path, on_read)?;
    let glsl =
        preprocessor::run(&mut sources, on_read).and_then(parser::shader).and_then(|shader| {
            match shader.kind {
                Kind::CanvasItem => stages::write(&shader, version, surface, &sources),
                Kind::Spatial => spatial::write(&shader, version, surface, &sources),
            }
        });
    let stages::Glsl { fragment, vertex, pragmas } = glsl.map_err(|it| sources.describe(&it))?;
    Ok(Translation { fragment, vertex, pragmas, sources })
}
