//! A `.frag` file and its latest good program.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use crate::{
    effect::ShaderProgram,
    error::{Error, Result},
    renderer::Renderer,
    resources::ShaderDesc,
    shader::{compile::glsl, pragmas::Pragmas},
};

#[derive(Debug)]
pub(crate) struct ShaderFile {
    /// Its own path is the first, and those that it includes follow.
    files: Vec<PathBuf>,
    pub program: Arc<ShaderProgram>,
}

impl ShaderFile {
    pub fn load(renderer: &mut Renderer, path: &Path) -> Result<Self> {
        let mut files = vec![path.to_owned()];
        let program = compile(renderer, &mut files)?;
        Ok(Self { files, program })
    }

    /// After an error the last good program stays.
    pub fn reload(&mut self, renderer: &mut Renderer) -> Result<()> {
        let program = compile(renderer, &mut self.files)?;
        renderer.remove_shader(std::mem::replace(&mut self.program, program).shader)
    }

    pub fn unload(self, renderer: &mut Renderer) -> Result<()> {
        renderer.remove_shader(self.program.shader)
    }

    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(PathBuf::as_path)
    }
}

/// Compiles the first of `files`, and adds to them all that it reads, even if it then fails.
fn compile(renderer: &mut Renderer, files: &mut Vec<PathBuf>) -> Result<Arc<ShaderProgram>> {
    let path = files[0].clone();
    let mut pragmas = Pragmas::default();
    let mut pragmas_read = Ok(());
    let spirv = glsl::compile(&path, true, |path, text| {
        if !files.iter().any(|known| known == path) {
            files.push(path.into());
        }
        pragmas_read = pragmas_read.clone().and_then(|()| pragmas.read(path, text));
    });
    let spirv = spirv.map_err(|log| Error::ShaderSource { log })?;
    pragmas_read?;

    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let desc = ShaderDesc::new(&name, &spirv);
    // SAFETY: the SPIR-V is a compiler's output.
    let (program, _) =
        renderer.load(|loader| unsafe { ShaderProgram::load(loader, &desc, &pragmas) })?;
    Ok(program)
}
