//! A shader's file, and the latest version of it that compiled.

use std::path::{Path, PathBuf};

use super::stages;
use crate::{
    effect::{EffectInstance, ShaderRequest, compiled_files::SourceFile},
    error::Result,
    handle::ShaderId,
    renderer::Renderer,
};

#[derive(Debug)]
pub(crate) struct ShaderFile {
    request: ShaderRequest,
    /// Its own path is the first, and its vertex stage and includes follow.
    files: Vec<PathBuf>,
    /// Give it to `Renderer::release_shader` when the file is no longer needed.
    pub shader: ShaderId,
    /// It has every default. Its copies share one list of parameters.
    pub template: EffectInstance,
}

impl ShaderFile {
    pub fn load(renderer: &mut Renderer, request: ShaderRequest) -> Result<Self> {
        let mut files = [&request.path].into_iter().chain(&request.vertex).cloned().collect();
        let (shader, template) = share_or_compile(renderer, &request, &mut files)?;
        Ok(Self { request, files, shader, template })
    }

    /// After an error the last good shader stays.
    pub fn reload(&mut self, renderer: &mut Renderer) -> Result<()> {
        let (shader, template) = share_or_compile(renderer, &self.request, &mut self.files)?;
        let old_shader = std::mem::replace(&mut self.shader, shader);
        self.template = template;
        renderer.release_shader(old_shader)
    }

    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(PathBuf::as_path)
    }
}

/// It adds to `files` all that it reads, even if it then fails.
fn share_or_compile(
    renderer: &mut Renderer,
    request: &ShaderRequest,
    files: &mut Vec<PathBuf>,
) -> Result<(ShaderId, EffectInstance)> {
    let path = request.path.clone();
    let folder = path.parent().unwrap_or(Path::new(""));
    let mut add_file = |file: PathBuf| {
        if !files.contains(&file) {
            files.push(file);
        }
    };
    if let Some(shared) = renderer.compiled_files.share(request) {
        shared.sources.iter().for_each(|source| add_file(folder.join(&source.path)));
        return Ok((shared.shader, shared.template.clone()));
    }

    let mut sources = Vec::new();
    let compiler = renderer.compiler.get_or_insert_with(stages::compiler);
    let compiled = stages::compile(compiler, request, &mut |file, text| {
        add_file(file.into());
        let outside_folder = || std::path::absolute(file).unwrap_or_else(|_| file.into());
        let path = file.strip_prefix(folder).map_or_else(|_| outside_folder(), Into::into);
        sources.push(SourceFile { path, text: text.into() });
    })?;

    // SAFETY: the SPIR-V is a compiler's output.
    let (shader, template) = unsafe { renderer.load_shader(&compiled) }?;
    renderer.compiled_files.add(request, sources, shader, template.clone());
    Ok((shader, template))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn one_compiler_serves_every_load_and_reload() {
        let fx = &mut Renderer::without_device().unwrap();
        // No compiler that the library makes has this include.
        let output = "layout(location = 0) out vec4 color;";
        fx.compiler = Some(ashfx_shader::Compiler::new(&[("ours.glsl", output)]));
        let folder = tempfile::tempdir().unwrap();
        for name in ["a.frag", "b.frag"] {
            let path = folder.path().join(name);
            let write = |value: u32| {
                let main = format!("void main() {{ color = vec4({value}); }}");
                fs::write(&path, format!("#version 450\n#include <ours.glsl>\n{main}")).unwrap();
            };
            write(0);
            let mut file = ShaderFile::load(fx, ShaderRequest::of(&path)).unwrap();
            write(1);
            file.reload(fx).unwrap();
        }
    }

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
        let first = files[0].shader;
        assert!(files.iter().all(|file| file.shader == first));
        assert!(files[2].files().eq([&at("sub/../a.frag"), &at("sub/../b.glsl")]));

        fs::write(at("b.glsl"), "void main() { ashfx_color = vec4(1); }").unwrap();
        files.iter_mut().for_each(|file| file.reload(fx).unwrap());
        let second = files[0].shader;
        assert!(second != first && files.iter().all(|file| file.shader == second));
        assert!(fx.remove_shader(first).is_err(), "its last user removed it");
        files.into_iter().for_each(|file| fx.release_shader(file.shader).unwrap());
        assert!(fx.remove_shader(second).is_err());
    }
}
