//! GLSL to SPIR-V. `build.rs` shares this file, so both compile a shader the same way.

use std::{cell::RefCell, path::Path};

use shaderc::{CompilationArtifact, CompileOptions, Compiler, EnvVersion, ShaderKind, TargetEnv};

use super::includes::Includes;

/// What the compiler says of a `#pragma once`, which `Includes` has honoured.
const ONCE_WARNING: &str = "'#pragma once' : not implemented";

/// Compiles a `.vert` or `.frag` file. `on_read` sees the path and text of each file that is read.
/// An error's text names the file and line.
pub fn compile(
    path: &Path,
    embed_source: bool,
    mut on_read: impl FnMut(&Path, &str),
) -> Result<Vec<u8>, String> {
    let is_vertex = path.extension().is_some_and(|stage| stage == "vert");
    let stage = if is_vertex { ShaderKind::Vertex } else { ShaderKind::Fragment };
    let filter = |path: &Path, text: String| {
        on_read(path, &text);
        text
    };
    let spirv = run(path, None, filter, |compiler, source, name, options| {
        if embed_source {
            options.set_generate_debug_info();
        }
        compiler.compile_into_spirv(source, stage, name, "main", Some(options))
    })?;
    Ok(spirv.as_binary_u8().to_vec())
}

/// Compiles GLSL that was generated from the file at `path`.
#[cfg(feature = "godot")]
#[allow(dead_code, reason = "`build.rs` does not call it")]
pub fn compile_text(path: &Path, text: &str, stage: ShaderKind) -> Result<Vec<u8>, String> {
    let spirv = run(
        path,
        Some(text),
        |_, text| text,
        |compiler, source, name, options| {
            options.set_generate_debug_info();
            compiler.compile_into_spirv(source, stage, name, "main", Some(options))
        },
    )?;
    Ok(spirv.as_binary_u8().to_vec())
}

/// What the preprocessor makes of a file, after `filter` has rewritten it and each include.
pub fn preprocess(
    path: &Path,
    filter: impl FnMut(&Path, String) -> String,
) -> Result<String, String> {
    let output = run(path, None, filter, |compiler, source, name, options| {
        compiler.preprocess(source, name, "main", Some(options))
    })?;
    Ok(output.as_text())
}

/// `text` stands in for the file's own.
fn run(
    path: &Path,
    text: Option<&str>,
    filter: impl FnMut(&Path, String) -> String,
    step: impl FnOnce(
        &Compiler,
        &str,
        &str,
        &mut CompileOptions<'_>,
    ) -> shaderc::Result<CompilationArtifact>,
) -> Result<CompilationArtifact, String> {
    let includes = RefCell::new(Includes::new(filter));
    let source = match text {
        Some(text) => text.into(),
        None => includes.borrow_mut().enter(path, 0)?,
    };

    // The optimiser stays off: it would strip the names that a capture shows, and drivers optimise.
    let mut options = CompileOptions::new().map_err(|error| error.to_string())?;
    options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_1 as u32);
    options.set_include_callback(|name, _, includer, depth| {
        includes.borrow_mut().resolve(name, includer, depth)
    });

    let name = path.display().to_string();
    let output = Compiler::new().and_then(|compiler| step(&compiler, &source, &name, &mut options));
    if let Some(cause) = includes.borrow_mut().runaway.take() {
        return Err(format!("{name}: {cause}"));
    }
    output.map_err(|error| match error {
        shaderc::Error::CompilationError(_, log) => {
            let lines = log.trim_end().lines().filter(|line| !line.contains(ONCE_WARNING));
            lines.collect::<Vec<_>>().join("\n")
        }
        other => format!("{name}: {other}"),
    })
}
