//! A shader's file and its latest good program.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use ashfx_shader::Stages;

use super::stages;
use crate::{
    effect::{EffectInstance, ShaderProgram, ShaderRequest, compiled_files::SourceFile},
    error::Result,
    renderer::Renderer,
    resources::ShaderDesc,
};

#[derive(Debug)]
pub(crate) struct ShaderFile {
    request: ShaderRequest,
    /// Its own path is the first, and its vertex stage and includes follow.
    files: Vec<PathBuf>,
    pub program: Arc<ShaderProgram>,
    /// It has every default. Its copies share one list of parameters.
    pub template: EffectInstance,
}

impl ShaderFile {
    pub fn load(renderer: &mut Renderer, request: ShaderRequest) -> Result<Self> {
        let mut files = [&request.path].into_iter().chain(&request.vertex).cloned().collect();
        let program = share_or_compile(renderer, &request, &mut files)?;
        let template = program.template(request.has_stand_ins, &renderer.resources)?;
        Ok(Self { request, files, template, program })
    }

    /// After an error the last good program stays.
    pub fn reload(&mut self, renderer: &mut Renderer) -> Result<()> {
        let program = share_or_compile(renderer, &self.request, &mut self.files)?;
        self.template = program.template(self.request.has_stand_ins, &renderer.resources)?;
        let old = std::mem::replace(&mut self.program, program);
        release(renderer, &old)
    }

    pub fn unload(self, renderer: &mut Renderer) -> Result<()> {
        release(renderer, &self.program)
    }

    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(PathBuf::as_path)
    }
}

fn release(renderer: &mut Renderer, program: &ShaderProgram) -> Result<()> {
    match renderer.compiled_files.release(program.shader) {
        0 => renderer.remove_shader(program.shader),
        _ => Ok(()),
    }
}

/// It adds to `files` all that it reads, even if it then fails.
fn share_or_compile(
    renderer: &mut Renderer,
    request: &ShaderRequest,
    files: &mut Vec<PathBuf>,
) -> Result<Arc<ShaderProgram>> {
    let path = request.path.clone();
    let folder = path.parent().unwrap_or(Path::new(""));
    let mut add_file = |file: PathBuf| {
        if !files.contains(&file) {
            files.push(file);
        }
    };
    if let Some(shared) = renderer.compiled_files.share(request) {
        shared.sources.iter().for_each(|source| add_file(folder.join(&source.path)));
        return Ok(shared.program.clone());
    }

    let mut sources = Vec::new();
    let Stages { fragment, vertex, pragmas } = stages::compile(request, &mut |file, text| {
        add_file(file.into());
        let outside_folder = || std::path::absolute(file).unwrap_or_else(|_| file.into());
        let path = file.strip_prefix(folder).map_or_else(|_| outside_folder(), Into::into);
        sources.push(SourceFile { path, text: text.into() });
    })?;

    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let desc = ShaderDesc::new(&name, &fragment);
    let desc = if request.is_for_meshes { desc.for_meshes() } else { desc };
    let desc = vertex.as_ref().map_or(desc, |vertex| desc.vertex(vertex));
    // SAFETY: the SPIR-V is a compiler's output.
    let (program, _) =
        renderer.load(|loader| unsafe { ShaderProgram::load(loader, &desc, &pragmas) })?;
    renderer.compiled_files.add(request, sources, program.clone());
    Ok(program)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_file_compiles_once_for_each_change_however_it_is_spelled() {
        let fx = &mut Renderer::without_device().unwrap();
        let folder = tempfile::tempdir().unwrap();
        let at = |name: &str| folder.path().join(name);
        fs::create_dir(at("sub")).unwrap();
        fs::write(at("a.frag"), "#version 450\n#include <ashfx.glsl>\n#include \"b.glsl\"\n")
            .unwrap();
        fs::write(at("b.glsl"), "void main() { ashfx_color = vec4(0); }").unwrap();
        let spellings = ["a.frag", "./a.frag", "sub/../a.frag"].into_iter().cycle().take(50);
        let mut files: Vec<_> = spellings
            .map(|name| ShaderFile::load(fx, ShaderRequest::of(at(name))).unwrap())
            .collect();
        let first = files[0].program.shader;
        assert!(files.iter().all(|file| file.program.shader == first));
        assert!(files[2].files().eq([&at("sub/../a.frag"), &at("sub/../b.glsl")]));

        fs::write(at("b.glsl"), "void main() { ashfx_color = vec4(1); }").unwrap();
        files.iter_mut().for_each(|file| file.reload(fx).unwrap());
        let second = files[0].program.shader;
        assert!(second != first && files.iter().all(|file| file.program.shader == second));
        assert!(fx.remove_shader(first).is_err(), "its last user removed it");
        files.into_iter().for_each(|file| file.unload(fx).unwrap());
        assert!(fx.remove_shader(second).is_err());
    }
}
