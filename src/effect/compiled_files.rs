//! The `.frag` files that a renderer has compiled, so that many effects share one shader.

use std::path::{Path, PathBuf};

use ashfx_shader::read_source;

use super::{EffectInstance, ShaderRequest};
use crate::handle::ShaderId;

/// A file as the compiler read it.
pub(crate) struct SourceFile {
    /// From the shader's folder.
    pub path: PathBuf,
    pub text: String,
}

pub(crate) struct CompiledFile {
    /// With links and `..` resolved in its folder.
    request: ShaderRequest,
    /// Its own file is the first.
    pub sources: Vec<SourceFile>,
    pub shader: ShaderId,
    /// It has every default.
    pub template: EffectInstance,
    users: usize,
}

#[derive(Default)]
pub(crate) struct CompiledFiles(Vec<CompiledFile>);

impl CompiledFiles {
    /// Adds a user to what was compiled for `request`, if no file of it has changed since.
    pub fn share(&mut self, request: &ShaderRequest) -> Option<&CompiledFile> {
        let request = resolved(request);
        let is_unchanged = |source: &SourceFile| {
            read_source(&request.path.with_file_name("").join(&source.path))
                .is_ok_and(|text| text == source.text)
        };
        let found = self
            .0
            .iter_mut()
            .find(|file| file.request == request && file.sources.iter().all(is_unchanged))?;
        found.users += 1;
        Some(found)
    }

    /// It begins with one user.
    pub fn add(
        &mut self,
        request: &ShaderRequest,
        sources: Vec<SourceFile>,
        shader: ShaderId,
        template: EffectInstance,
    ) {
        self.0.push(CompiledFile {
            request: resolved(request),
            sources,
            shader,
            template,
            users: 1,
        });
    }

    /// Takes a user away, and returns how many are left.
    pub fn release(&mut self, shader: ShaderId) -> usize {
        let Some(index) = self.0.iter().position(|file| file.shader == shader) else {
            return 0;
        };
        self.0[index].users -= 1;
        let users = self.0[index].users;
        if users == 0 {
            self.0.swap_remove(index);
        }
        users
    }
}

fn resolved(request: &ShaderRequest) -> ShaderRequest {
    ShaderRequest {
        path: in_real_folder(&request.path),
        vertex: request.vertex.as_deref().map(in_real_folder),
        ..*request
    }
}

/// The file itself may be a link, but its includes are found beside the link.
fn in_real_folder(file: &Path) -> PathBuf {
    let folder = file.with_file_name(".");
    let mut path = folder.canonicalize().unwrap_or(folder);
    path.extend(file.file_name());
    path
}
