//! Gathers the pixels and the code that a packed clip holds.

use super::{document::Document, error::Result, loaded::Scene, toml_file};
use crate::{
    clip::pack,
    effect::{CompiledShader, ShaderRequest},
    limits::MAX_PACKED_BYTES,
};

impl Scene {
    /// A clip's file as one that [`Clip::from_bytes`](crate::Clip::from_bytes) takes, with its
    /// textures, meshes and compiled shaders and the clips that it plays, which are read again. The same files give the same bytes,
    /// wherever they are.
    pub fn pack(&self) -> Result<Vec<u8>> {
        self.clip()?;
        self.document().pack()
    }
}

impl Document {
    fn pack(&self) -> Result<Vec<u8>> {
        let script = pack(&self.script).map_err(|cause| self.blame(cause))?;

        let mut images = Vec::new();
        for &texture in script.textures() {
            let no_file = || self.blame("a texture was made in code, so it has no file to pack");
            let file = self.files.file_of(texture).ok_or_else(no_file)?;
            let unreadable = |cause| self.blame(format!("{}: {cause}", file.source));
            images.push((file, file.decode().map_err(unreadable)?));
        }
        let textures = images.iter().map(|(file, image)| file.packed(image)).collect();
        let clips = script.clips().iter().map(|&path| {
            match self.files.clips.get(path).and_then(|file| file.document.as_ref()) {
                Some(document) => document.pack(),
                None => toml_file::read_bytes(path, MAX_PACKED_BYTES),
            }
        });
        let clips = clips.collect::<Result<Vec<_>>>()?;
        let shaders = compile(script.shaders());
        let bytes = shaders.and_then(|shaders| script.finish(textures, shaders, &clips));
        bytes.map_err(|cause| self.blame(cause))
    }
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
