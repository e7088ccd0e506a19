//! What a scene has registered in its renderer. Each file is read once.

use std::{
    collections::{BTreeMap, HashMap, hash_map::Entry},
    path::{Path, PathBuf},
};

use super::{
    Result,
    body::{Origin, SceneEffect},
    clips,
    placed_clip::PlacedClip,
    source::Node,
    texture_file::TextureFile,
};
use crate::{
    clip::{Clip, Layer, Solid},
    error::check_count,
    handle::{CanvasId, MeshId, ShaderId, TextureId},
    limits::MAX_SCENE_CANVAS_TEXELS,
    renderer::Renderer,
    resources::{CanvasDesc, ShaderDesc},
    shader::Blend,
};
#[cfg(feature = "hot-reload")]
use crate::{
    effect::{GodotVersion, ShaderRequest},
    hot_reload::ShaderFile,
};

#[derive(Debug, Default)]
pub(super) struct Assets {
    textures: BTreeMap<TextureFile, TextureId>,
    meshes: HashMap<Solid, MeshId>,
    pub canvases: Vec<CanvasId>,
    canvas_texels: usize,
    backdrop: Option<ShaderId>,
    /// Each with the files that it read.
    pub clips: BTreeMap<PathBuf, (Clip, Vec<PathBuf>)>,
    #[cfg(feature = "hot-reload")]
    pub shaders: BTreeMap<ShaderRequest, ShaderFile>,
}

impl Assets {
    /// The image that `node` names.
    pub fn texture(
        &mut self,
        renderer: &mut Renderer,
        node: Node<'_>,
    ) -> Result<(TextureFile, TextureId)> {
        let file = TextureFile::read(node)?;
        if let Some(&loaded) = self.textures.get(&file) {
            return Ok((file, loaded));
        }
        let loaded = file.decode().and_then(|image| Ok(file.packed(&image).register(renderer)?));
        let loaded = loaded.map_err(|cause| {
            node.error(format!("`{}`: cannot load {}: {cause}", node.key, file.path.display()))
        })?;
        self.textures.insert(file.clone(), loaded);
        Ok((file, loaded))
    }

    /// An instance of the file that a `kind = "shader"` names.
    #[cfg(feature = "hot-reload")]
    pub fn shader(&mut self, renderer: &mut Renderer, table: Node<'_>) -> Result<SceneEffect> {
        let node = table.require("shader")?;
        let is_for_meshes = table.get("mesh").is_some();
        let vertex_path = |node: Node<'_>| {
            let path = node.path()?;
            if path.extension().is_none_or(|stage| stage != "vert") {
                return Err(node.error("`vertex` must name a `.vert` file"));
            }
            Ok(path)
        };
        let vertex = table.get("vertex").map(vertex_path).transpose()?;
        let godot = table.get("godot").map(|node| match node.number("3 or 4")? {
            3.0 => Ok(GodotVersion::Three),
            4.0 => Ok(GodotVersion::Four),
            _ => Err(node.must_be("3 or 4")),
        });
        let has_stand_ins = table.get("stand_ins").map_or(Ok(false), |node| node.toggle())?;
        let request = ShaderRequest {
            path: node.path()?,
            is_for_meshes,
            vertex,
            godot: godot.transpose()?,
            has_stand_ins,
        };
        if let Some(key) =
            table.get("mesh").or(table.get("vertex")).filter(|_| request.godot_version().is_some())
        {
            return Err(key.error("a Godot shader is flat, and has its own `vertex()`"));
        }
        if !self.shaders.contains_key(&request) {
            let file = ShaderFile::load(renderer, request.clone());
            let file = file.map_err(|cause| node.error(format!("`shader`: {cause}")))?;
            self.shaders.insert(request.clone(), file);
        }
        let layer = Layer::new(self.shaders[&request].template.clone());
        Ok(SceneEffect::new(Layer { has_stand_ins, ..layer }, Origin::Shader(request)))
    }

    #[cfg(not(feature = "hot-reload"))]
    pub fn shader(&mut self, _: &mut Renderer, table: Node<'_>) -> Result<SceneEffect> {
        Err(table.error("kind `shader` needs ashfx built with the feature `hot-reload`"))
    }

    /// An instance of the file that a `kind = "clip"` names.
    pub fn clip(&mut self, renderer: &mut Renderer, table: Node<'_>) -> Result<SceneEffect> {
        let node = table.require("clip")?;
        let path = node.path()?;
        if !self.clips.contains_key(&path) {
            let loaded = clips::load_with_files(renderer, &path);
            let loaded = loaded.map_err(|cause| node.error(format!("`clip`: {cause}")))?;
            self.clips.insert(path.clone(), loaded);
        }
        let layer = Layer::new(PlacedClip::instance(&self.clips[&path].0));
        Ok(SceneEffect::new(layer, Origin::Clip(path)))
    }

    pub fn mesh(&mut self, renderer: &mut Renderer, node: Node<'_>) -> Result<(Solid, MeshId)> {
        let solid = node.choice(&Solid::NAMES)?;
        if let Entry::Vacant(entry) = self.meshes.entry(solid) {
            entry.insert(node.blame(solid.register(renderer))?);
        }
        Ok((solid, self.meshes[&solid]))
    }

    pub fn canvas(
        &mut self,
        renderer: &mut Renderer,
        desc: CanvasDesc,
    ) -> crate::error::Result<CanvasId> {
        self.canvas_texels += desc.size.element_product() as usize;
        check_count(
            "resolution, summed over all trails",
            self.canvas_texels,
            MAX_SCENE_CANVAS_TEXELS,
        )?;
        Ok(*self.canvases.push_mut(renderer.add_canvas(&desc)?))
    }

    /// Adds the shader that draws the background. `code` is one of the library's.
    pub fn backdrop(
        &mut self,
        renderer: &mut Renderer,
        name: &str,
        code: &'static [u8],
    ) -> crate::error::Result<ShaderId> {
        let desc = ShaderDesc::new(name, code).blend(Blend::Replace);
        // SAFETY: the SPIR-V is a compiler's output.
        Ok(*self.backdrop.insert(unsafe { renderer.add_shader(&desc) }?))
    }

    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let files = self.textures.keys().map(|file| file.path.as_path());
        let of_clips = self.clips.values().flat_map(|(_, files)| files).map(PathBuf::as_path);
        let files = files.chain(of_clips);
        #[cfg(feature = "hot-reload")]
        let files = files.chain(self.shaders.values().flat_map(ShaderFile::files));
        files
    }

    /// Removal fails only with another renderer, which has nothing to remove.
    pub fn unload(self, renderer: &mut Renderer) {
        self.textures.into_values().for_each(|texture| drop(renderer.remove_texture(texture)));
        self.meshes.into_values().for_each(|mesh| drop(renderer.remove_mesh(mesh)));
        self.canvases.into_iter().for_each(|canvas| drop(renderer.remove_canvas(canvas)));
        #[cfg(feature = "hot-reload")]
        self.shaders.into_values().for_each(|file| drop(file.unload(renderer)));
        self.clips.into_values().for_each(|(clip, _)| clip.unload(renderer));
        self.backdrop.into_iter().for_each(|shader| drop(renderer.remove_shader(shader)));
    }
}
