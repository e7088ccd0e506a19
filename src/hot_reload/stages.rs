//! From a shader's files to its SPIR-V, in whichever language it is written.

use std::path::Path;

use ashfx_shader::{Compiler, Stages, check_size};

use crate::{
    effect::{CompiledShader, ShaderFor, ShaderRequest},
    error::{Error, Result},
};

/// The name and text of each file in `shaders-glsl/include`.
const INCLUDES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/includes.rs"));

/// One that has the library's includes.
pub(crate) fn compiler() -> Compiler {
    Compiler::new(INCLUDES)
}

/// `on_read` sees the path and text of each file that is read.
pub(crate) fn compile(
    compiler: &Compiler,
    request: &ShaderRequest,
    on_read: &mut dyn FnMut(&Path, &str),
) -> Result<CompiledShader> {
    let path = &request.path;
    let stages = match request.godot_version() {
        None => compiler.compile_stages(path, request.vertex.as_deref(), on_read),
        #[cfg(feature = "godot")]
        Some(version) => {
            let version = match version {
                crate::effect::GodotVersion::Three => ashfx_godot::Version::Three,
                crate::effect::GodotVersion::Four => ashfx_godot::Version::Four,
            };
            let surface = match request.shader_for {
                ShaderFor::Quads => ashfx_godot::Surface::Usual,
                ShaderFor::Meshes => ashfx_godot::Surface::Mesh,
                ShaderFor::Particles => ashfx_godot::Surface::Particles,
            };
            ashfx_godot::compile(compiler, path, version, surface, on_read)
        }
        #[cfg(not(feature = "godot"))]
        Some(_) => Err(format!(
            "{}: a Godot shader needs ashfx built with the feature `godot`",
            path.display()
        )),
    };
    let stages = stages.and_then(|it| within_limits(it, request));
    let stages = stages.map_err(|log| Error::ShaderSource { log })?;
    let shader_for = match request.shader_for {
        ShaderFor::Quads if stages.pragmas.material.is_some() => ShaderFor::Meshes,
        asked_for => asked_for,
    };
    Ok(CompiledShader {
        name: path.file_name().unwrap_or_default().to_string_lossy().into(),
        shader_for,
        has_stand_ins: request.has_stand_ins,
        stages,
    })
}

/// Only the SPIR-V has the exact size of each type, and tells which overload a call means.
fn within_limits(stages: Stages, request: &ShaderRequest) -> std::result::Result<Stages, String> {
    let check = |spirv, path: &Path| {
        check_size(spirv).map_err(|cause| format!("{}: {cause}", path.display()))
    };
    check(&stages.fragment, &request.path)?;
    if let Some(vertex) = &stages.vertex {
        check(vertex, request.vertex.as_deref().unwrap_or(&request.path))?;
    }
    Ok(stages)
}
