//! Gathers the pixels and the code that a packed clip holds.

use std::{fmt::Display, path::Path};

use super::{
    document::Document,
    error::{Result, SceneError},
    files::{ClipFile, Files},
    loaded::Scene,
    toml_file,
};
use crate::{
    clip::{Script, pack},
    effect::{CompiledShader, ShaderRequest},
    limits::MAX_PACKED_BYTES,
};

impl Scene {
    /// A clip's file as one that [`Clip::from_bytes`](crate::Clip::from_bytes) takes, with its
    /// textures, meshes and compiled shaders and the clips that it plays, which are read again. The same files give the same bytes,
    /// wherever they are.
    pub fn pack(&self) -> Result<Vec<u8>> {
        self.clip()?;
        let Document { path, script, files, .. } = self.document();
        pack_file(path, script, files)
    }
}

/// `files` are those that the clip at `path` has read.
fn pack_file(path: &Path, script: &Script, files: &Files) -> Result<Vec<u8>> {
    let blame = |cause: &dyn Display| SceneError::new(path, None, cause);
    let script = pack(script).map_err(|cause| blame(&cause))?;

    let mut images = Vec::new();
    for &texture in script.textures() {
        let no_file = || blame(&"a texture was made in code, so it has no file to pack");
        let file = files.file_of(texture).ok_or_else(no_file)?;
        let unreadable = |cause| blame(&format!("{}: {cause}", file.source));
        images.push((file, file.decode().map_err(unreadable)?));
    }
    let textures = images.iter().map(|(file, image)| file.packed(image)).collect();
    let clips = script.clips().iter().map(|&path| match files.clips.get(path) {
        Some(ClipFile { clip, files: Some(files), .. }) => pack_file(path, clip.script(), files),
        _ => toml_file::read_bytes(path, MAX_PACKED_BYTES),
    });
    let clips = clips.collect::<Result<Vec<_>>>()?;
    let shaders = compile(script.shaders());
    let bytes = shaders.and_then(|shaders| script.finish(textures, shaders, &clips));
    bytes.map_err(|cause| blame(&cause))
}

/// Without their source, which would name this machine's folders.
#[cfg(feature = "hot-reload")]
fn compile(requests: &[&ShaderRequest]) -> crate::error::Result<Vec<CompiledShader>> {
    use crate::hot_reload::stages;

    let compiler = stages::compiler();
    let mut shaders = Vec::new();
    for request in requests {
        let mut shader = stages::compile(&compiler, request, &mut |_, _| ())?;
        for code in [&mut shader.stages.fragment].into_iter().chain(&mut shader.stages.vertex) {
            if let Some(stripped) = ashfx_shader::without_source(code) {
                *code = stripped;
            }
        }
        shaders.push(shader);
    }
    Ok(shaders)
}

#[cfg(not(feature = "hot-reload"))]
fn compile(requests: &[&ShaderRequest]) -> crate::error::Result<Vec<CompiledShader>> {
    if requests.is_empty() {
        return Ok(Vec::new());
    }
    Err(crate::error::Error::invalid("shader", "compiled, which needs the feature `hot-reload`"))
}
