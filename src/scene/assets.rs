//! What a scene has registered in its renderer. Each file is read once.

use std::{
    collections::{BTreeMap, HashMap, hash_map::Entry},
    error::Error,
    path::{Path, PathBuf},
};

use glam::UVec2;
use image::{DynamicImage, ImageDecoder, ImageReader};

use super::{Result, meshes::Solid, source::Node};
use crate::{
    error::check_count,
    handle::{CanvasId, MeshId, ShaderId, TextureId},
    limits::{MAX_IMAGE_SIZE, MAX_SCENE_CANVAS_TEXELS},
    renderer::Renderer,
    resources::{CanvasDesc, ShaderDesc, TextureDesc},
    shader::Blend,
};

#[derive(Debug, Default)]
pub(super) struct Assets {
    textures: BTreeMap<PathBuf, (TextureId, UVec2)>,
    meshes: HashMap<Solid, MeshId>,
    pub canvases: Vec<CanvasId>,
    canvas_texels: usize,
    backdrop: Option<ShaderId>,
}

impl Assets {
    /// The image that `node` names, and its size.
    pub fn texture(
        &mut self,
        renderer: &mut Renderer,
        node: Node<'_>,
    ) -> Result<(TextureId, UVec2)> {
        let path = node.path()?;
        if let Some(loaded) = self.textures.get(&path) {
            return Ok(*loaded);
        }
        let loaded = load_image(renderer, &path).map_err(|cause| {
            node.error(format!("`{}`: cannot load {}: {cause}", node.key, path.display()))
        })?;
        self.textures.insert(path, loaded);
        Ok(loaded)
    }

    pub fn mesh(&mut self, renderer: &mut Renderer, node: Node<'_>) -> Result<MeshId> {
        let solid = node.choice(&Solid::NAMES)?;
        if let Entry::Vacant(entry) = self.meshes.entry(solid) {
            entry.insert(node.blame(solid.register(renderer))?);
        }
        Ok(self.meshes[&solid])
    }

    pub fn canvas(
        &mut self,
        renderer: &mut Renderer,
        size: UVec2,
    ) -> crate::error::Result<CanvasId> {
        self.canvas_texels += size.element_product() as usize;
        check_count(
            "resolution, summed over all trails",
            self.canvas_texels,
            MAX_SCENE_CANVAS_TEXELS,
        )?;
        Ok(*self.canvases.push_mut(renderer.add_canvas(&CanvasDesc::new(size))?))
    }

    pub fn backdrop(&mut self, renderer: &mut Renderer) -> crate::error::Result<ShaderId> {
        let desc = ShaderDesc::new("backdrop", spirv!("backdrop.frag")).blend(Blend::Replace);
        // SAFETY: the SPIR-V is a compiler's output.
        Ok(*self.backdrop.insert(unsafe { renderer.add_shader(&desc) }?))
    }

    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.textures.keys().map(PathBuf::as_path)
    }

    /// Removal fails only with another renderer, which has nothing to remove.
    pub fn unload(self, renderer: &mut Renderer) {
        self.textures.into_values().for_each(|(texture, _)| drop(renderer.remove_texture(texture)));
        self.meshes.into_values().for_each(|mesh| drop(renderer.remove_mesh(mesh)));
        self.canvases.into_iter().for_each(|canvas| drop(renderer.remove_canvas(canvas)));
        self.backdrop.into_iter().for_each(|shader| drop(renderer.remove_shader(shader)));
    }
}

fn load_image(
    renderer: &mut Renderer,
    path: &Path,
) -> std::result::Result<(TextureId, UVec2), Box<dyn Error>> {
    let mut decoder = ImageReader::open(path)?.with_guessed_format()?.into_decoder()?;
    let size = UVec2::from(decoder.dimensions());
    if size.max_element() > MAX_IMAGE_SIZE {
        return Err(format!(
            "it is {}x{}, and the limit is {MAX_IMAGE_SIZE} a side",
            size.x, size.y
        )
        .into());
    }
    let orientation = decoder.orientation()?;
    let mut image = DynamicImage::from_decoder(decoder)?;
    image.apply_orientation(orientation);
    let pixels = image.into_rgba8();
    let (size, name) =
        (pixels.dimensions().into(), path.file_name().unwrap_or_default().to_string_lossy());
    Ok((renderer.add_texture(&TextureDesc::rgba8(size, &pixels).name(&name))?, size))
}
