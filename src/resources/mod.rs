//! What the host has registered, as far as planning needs to know it. No Vulkan calls.

mod assets;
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

use crate::handle::{Key, Pool};

#[derive(Default)]
pub(crate) struct Resources {
    pub targets: Pool<TargetDesc>,
    pub textures: Pool<TextureInfo>,
    pub canvases: Canvases,
    pub meshes: Pool<Mesh>,
    pub shaders: Pool<Shader>,
    pub assets: assets::Assets,
    /// What an empty texture slot holds.
    pub white: Key,
}
