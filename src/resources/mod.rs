//! What the host has registered, as far as planning needs to know it. No Vulkan calls.

mod assets;
mod canvas;
mod closed_mesh;
mod copiers;
mod coverage;
mod curve_table;
mod encoding;
mod filter;
mod format;
mod generated;
mod image;
mod imported;
mod lazy_pool;
mod leases;
mod mesh;
mod pass_layout;
mod shader;
mod shake;
mod shown_flashes;
mod sub_texels;
mod target;
pub(crate) mod texels;
mod texture;
mod texture_forms;
mod transient;
mod vertex_stage;

use std::sync::Arc;

pub use canvas::CanvasDesc;
pub(crate) use canvas::Canvases;
pub(crate) use closed_mesh::Outside;
pub(crate) use copiers::{Copier, Copiers, CopyTo, DEPTH_COPY_FORMAT};
pub(crate) use encoding::Encoding;
pub(crate) use filter::{FilterBlock, SCRATCH_FORMAT};
pub(crate) use format::{Role, depth_aspects, unsupported};
pub(crate) use image::{Image, ImageSpec, Purpose, Side};
use lazy_pool::LazyPool;
pub use mesh::MeshDesc;
pub(crate) use mesh::{ATTRIBUTES, Buffers, Mesh, MeshContents, VertexLayout};
pub(crate) use pass_layout::{PassLayout, Subpass};
pub use shader::ShaderDesc;
pub(crate) use shader::{Code, Shader, Surface, words};
pub(crate) use shown_flashes::{FLASH_WINDOW, ShownFlashes};
pub(crate) use sub_texels::SubTexels;
pub use target::{DepthDesc, TargetDesc};
pub(crate) use texture::{Pixels, TextureContents, Wrap};
pub use texture::{TextureDesc, TextureInfo, TextureRole};
pub(crate) use texture_forms::{GivenPicture, KeptPicture, TextureForm, TextureForms};
pub use transient::TransientDesc;
pub(crate) use vertex_stage::location;

use crate::handle::{Key, Pool, TextureId};

pub(crate) struct Resources {
    pub targets: Pool<TargetDesc>,
    /// Only the backend has their handles.
    pub render_passes: Pool<()>,
    pub transients: Pool<TransientDesc>,
    pub textures: LazyPool<TextureInfo>,
    pub generated_textures: generated::GeneratedTextures,
    pub curves: curve_table::CurveTable,
    pub canvases: Canvases,
    pub leases: leases::Leases,
    pub meshes: Pool<Mesh>,
    /// A warm-up on another thread may be reading one.
    pub shaders: LazyPool<Arc<Shader>>,
    /// The shader of blurs and mip levels.
    pub filter: Key,
    /// That of the levels of Godot shaders.
    pub godot_level_filter: Key,
    /// That of the one draw for all shakes.
    pub shake: Key,
    pub assets: assets::Assets,
    pub copiers: Copiers,
    pub sub_texels: SubTexels,
    /// As the host said in `RendererDesc::store_op_none`. True with no device.
    pub has_store_op_none: bool,
    /// The same for `RendererDesc::enabled_features`.
    pub features: Features,
    /// Those that a reactive mask can have on the device.
    pub mask_formats: Vec<ash::vk::Format>,
    pub shown_flashes: ShownFlashes,
}

impl Resources {
    /// Textures that differ in what effects choose their shaders by. It generates none.
    pub fn one_texture_of_each_kind(&self) -> Vec<TextureId> {
        let mut kinds = std::collections::BTreeMap::new();
        let is_usable =
            |&key: &Key| !self.generated_textures.lacks_image(key) && !self.curves.owns(key);
        for key in self.textures.keys().filter(is_usable) {
            let Some(it) = self.textures.get(key) else { continue };
            let is_opaque = it.min.w >= 1.0;
            let kind = [is_opaque, it.is_premultiplied, it.is_linear, it.has_color_forms];
            kinds.entry(kind).or_insert(TextureId(self.textures.bits(key)));
        }
        kinds.into_values().collect()
    }
}

impl Default for Resources {
    fn default() -> Self {
        let mut shaders = LazyPool::default();
        Self {
            targets: Pool::default(),
            render_passes: Pool::default(),
            transients: Pool::default(),
            textures: LazyPool::default(),
            generated_textures: Default::default(),
            curves: Default::default(),
            canvases: Canvases::default(),
            leases: leases::Leases::default(),
            meshes: Pool::default(),
            copiers: Copiers::register(&mut shaders),
            filter: shaders.add_on_demand(|| filter::shader().map(Arc::new)),
            godot_level_filter: shaders
                .add_on_demand(|| filter::godot_level_shader().map(Arc::new)),
            shake: shaders.add_on_demand(|| shake::shader().map(Arc::new)),
            shaders,
            assets: assets::Assets::default(),
            sub_texels: SubTexels::FINEST,
            has_store_op_none: true,
            features: Features { has_independent_blend: true, has_large_points: true },
            mask_formats: format::MASK_FORMATS.into(),
            shown_flashes: ShownFlashes::default(),
        }
    }
}

/// The optional features of a device that the library can use.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Features {
    pub has_independent_blend: bool,
    pub has_large_points: bool,
}
