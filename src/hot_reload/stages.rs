//! From a shader's files to its SPIR-V, in whichever language it is written.

use std::path::Path;

use crate::{
    effect::ShaderRequest,
    error::{Error, Result},
    shader::{
        compile::{self, glsl},
        pragmas::Pragmas,
    },
};

pub(crate) struct Stages {
    pub fragment: Vec<u8>,
    pub vertex: Option<Vec<u8>>,
    pub pragmas: Pragmas,
}

/// `on_read` sees the path and text of each file that is read.
pub(crate) fn compile(
    request: &ShaderRequest,
    on_read: &mut dyn FnMut(&Path, &str),
) -> Result<Stages> {
    if let Some(version) = request.godot_version() {
        return from_godot(&request.path, version, on_read)
            .map_err(|log| Error::ShaderSource { log });
    }
    let mut stage = |path: &Path| {
        glsl::compile(path, true, &mut *on_read).map_err(|log| Error::ShaderSource { log })
    };
    let fragment = stage(&request.path)?;
    let vertex = request.vertex.as_deref().map(stage).transpose()?;
    let mut pragmas = compile::pragmas(&request.path)?;
    if let Some(vertex) = &request.vertex {
        pragmas.fill_from(compile::pragmas(vertex)?);
    }
    Ok(Stages { fragment, vertex, pragmas })
}

#[cfg(feature = "godot")]
fn from_godot(
    path: &Path,
    version: crate::effect::GodotVersion,
    on_read: &mut dyn FnMut(&Path, &str),
) -> Result<Stages, String> {
    let translation = crate::godot::translate(path, version, on_read)?;
    let stage = |text: &str, kind| {
        glsl::compile_text(path, text, kind).map_err(|log| translation.explain(&log))
    };
    let fragment = stage(&translation.fragment, shaderc::ShaderKind::Fragment)?;
    let vertex = translation.vertex.as_ref().map(|text| stage(text, shaderc::ShaderKind::Vertex));
    let vertex = vertex.transpose()?;
    Ok(Stages { fragment, vertex, pragmas: Pragmas { is_godot: true, ..translation.pragmas } })
}

#[cfg(not(feature = "godot"))]
fn from_godot(
    path: &Path,
    _: crate::effect::GodotVersion,
    _: &mut dyn FnMut(&Path, &str),
) -> Result<Stages, String> {
    Err(format!("{}: a Godot shader needs ashfx built with the feature `godot`", path.display()))
}
