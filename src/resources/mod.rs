//! What the host has registered, as far as planning needs to know it. No Vulkan calls.

mod canvas;
mod coverage;
mod format;
mod mesh;
mod shader;
mod target;
mod texture;

pub use canvas::CanvasDesc;
pub(crate) use canvas::Canvases;
pub(crate) use format::{Role, depth_aspects, is_linear, unsupported};
pub use mesh::MeshDesc;
pub(crate) use mesh::{Buffers, Mesh, MeshSource, VertexLayout};
pub use shader::ShaderDesc;
pub(crate) use shader::{Shader, Surface, words};
pub use target::{DepthDesc, TargetDesc};
pub(crate) use texture::TextureSource;
pub use texture::{TextureDesc, TextureInfo};

use crate::{
    builtin::Builtins,
    handle::{Key, Pool},
};

#[derive(Default)]
pub(crate) struct Resources {
    pub targets: Pool<TargetDesc>,
    pub textures: Pool<TextureInfo>,
    pub canvases: Canvases,
    pub meshes: Pool<Mesh>,
    pub shaders: Pool<Shader>,
    pub builtins: Builtins,
    /// What an empty texture slot holds.
    pub white: Key,
}
