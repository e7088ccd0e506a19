//! GLSL to SPIR-V. `build.rs` shares this file, so both compile a shader the same way.

use std::{
    cell::RefCell,
    fs,
    path::{Path, PathBuf},
};

use shaderc::{CompileOptions, Compiler, EnvVersion, ResolvedInclude, ShaderKind, TargetEnv};

const LIBRARY_INCLUDES: [(&str, &str); 3] = [
    ("ashfx_sprite.glsl", include_str!("../../../shaders-glsl/include/ashfx_sprite.glsl")),
    ("ashfx.glsl", include_str!("../../../shaders-glsl/include/ashfx.glsl")),
    ("ashfx_view.glsl", include_str!("../../../shaders-glsl/include/ashfx_view.glsl")),
];

const MAX_INCLUDE_DEPTH: usize = 32;

/// Compiles a `.vert` or `.frag` file. `on_read` sees the path and text of each file that is read.
/// An error's text names the file and line.
pub fn compile(
    path: &Path,
    embed_source: bool,
    on_read: impl FnMut(&Path, &str),
) -> Result<Vec<u8>, String> {
    let on_read = RefCell::new(on_read);
    let read = |path: &Path| {
        let text =
            fs::read_to_string(path).map_err(|error| format!("{}: {error}", path.display()))?;
        let text = text.trim_start_matches('\u{feff}').replace('\0', " ");
        on_read.borrow_mut()(path, &text);
        Ok::<_, String>(text)
    };

    // The optimiser stays off: it would strip the names that a capture shows, and drivers optimise.
    let mut options = CompileOptions::new().map_err(|error| error.to_string())?;
    options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_1 as u32);
    if embed_source {
        options.set_generate_debug_info();
    }
    options.set_include_callback(|name, _, includer, depth| {
        if depth > MAX_INCLUDE_DEPTH {
            return Err(format!("includes nest deeper than {MAX_INCLUDE_DEPTH}"));
        }
        if let Some((_, text)) = LIBRARY_INCLUDES.iter().find(|(known, _)| *known == name) {
            return Ok(ResolvedInclude { resolved_name: name.into(), content: (*text).into() });
        }
        let path = PathBuf::from(includer).with_file_name(name);
        Ok(ResolvedInclude { resolved_name: path.display().to_string(), content: read(&path)? })
    });

    let is_vertex = path.extension().is_some_and(|stage| stage == "vert");
    let stage = if is_vertex { ShaderKind::Vertex } else { ShaderKind::Fragment };
    let source = read(path)?;
    let name = path.display().to_string();
    Compiler::new()
        .and_then(|compiler| {
            compiler.compile_into_spirv(&source, stage, &name, "main", Some(&options))
        })
        .map(|spirv| spirv.as_binary_u8().to_vec())
        .map_err(|error| match error {
            shaderc::Error::CompilationError(_, log) => log.trim_end().to_owned(),
            other => format!("{name}: {other}"),
        })
}
