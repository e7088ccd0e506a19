//! The files that a scene has read, each once, and what they became in its renderer.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use super::{error::Result, meshes::Meshes, texture_file::TextureFile, toml_file::Node};
#[cfg(feature = "hot-reload")]
use crate::{
    clip::Origin,
    effect::{GodotVersion, ShaderFor, ShaderRequest},
    hot_reload::ShaderFile,
};
use crate::{
    clip::{Clip, Layer, Owned, Registered},
    error::check_count,
    handle::{CanvasId, TextureId},
    limits::{MAX_DATA_TEXTURE_SAMPLES, MAX_SCENE_CANVAS_TEXELS},
    renderer::Renderer,
    resources::CanvasDesc,
};

/// Adds a texture that is written as in a scene: a gradient, a curve, a noise, or the path of an
/// image. It stays until it is [removed](Renderer::remove_texture).
///
/// ```
/// # let fx = &mut ashfx::Renderer::without_device()?;
/// let cells = ashfx::scene::add_texture(fx, "{ noise = 'cellular', size = [64, 64] }")?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn add_texture(
    renderer: &mut Renderer,
    toml: &str,
) -> Result<TextureId, super::error::SceneError> {
    super::texture_file::with_node(toml, |node| Files::default().texture(renderer, node))
}

#[derive(Debug, Default)]
pub(super) struct Files {
    /// All but the shaders and the clips below, which can be reloaded.
    pub registered: Registered,
    textures: BTreeMap<TextureFile, TextureId>,
    pub meshes: Meshes,
    canvas_texels: usize,
    data_texture_samples: u64,
    pub clips: BTreeMap<PathBuf, ClipFile>,
    #[cfg(feature = "hot-reload")]
    pub shaders: BTreeMap<ShaderRequest, ShaderFile>,
    #[cfg(feature = "godot")]
    pub import: Option<super::imported::Import>,
}

#[derive(Debug)]
pub(super) struct ClipFile {
    pub clip: Clip,
    /// Its own, and all that it read.
    pub paths: Vec<PathBuf>,
    /// What the clip draws with. `None` for a packed clip, which owns that itself.
    pub files: Option<Files>,
}

impl ClipFile {
    /// The clip, which then owns all that it draws with.
    pub fn close(self) -> Clip {
        match self.files {
            Some(files) => self.clip.owning(files.close()),
            None => self.clip,
        }
    }
}

impl Files {
    /// The image that `node` names.
    pub fn texture(&mut self, renderer: &mut Renderer, node: Node<'_>) -> Result<TextureId> {
        let file = TextureFile::read(node)?;
        if let Some(&texture) = self.textures.get(&file) {
            return Ok(texture);
        }
        self.data_texture_samples += file.samples;
        let samples = self.data_texture_samples.min(u32::MAX.into()) as usize;
        let what = "samples in all the textures that are written as data";
        node.blame(check_count(what, samples, MAX_DATA_TEXTURE_SAMPLES))?;
        let texture = file.decode().and_then(|image| Ok(file.packed(&image).register(renderer)?));
        let texture = texture.map_err(|cause| {
            node.error(format!("`{}`: cannot load {}: {cause}", node.key, file.source))
        })?;
        self.registered.textures.push(texture);
        self.textures.insert(file, texture);
        Ok(texture)
    }

    /// `None` for a texture that the host gave a layer.
    pub fn file_of(&self, texture: TextureId) -> Option<&TextureFile> {
        self.textures.iter().find(|&(_, &known)| known == texture).map(|(file, _)| file)
    }

    /// A layer of the file that a table's `shader` names.
    #[cfg(feature = "hot-reload")]
    pub fn shader(&mut self, renderer: &mut Renderer, table: Node<'_>) -> Result<Layer> {
        let request = shader_request(table)?;
        if !self.shaders.contains_key(&request) {
            let node = table.require("shader")?;
            let file = ShaderFile::load(renderer, request.clone());
            let file = file.map_err(|cause| node.error(format!("`shader`: {cause}")))?;
            self.shaders.insert(request.clone(), file);
        }
        let mut layer = Layer::new(self.shaders[&request].template.clone());
        layer.origin = Origin::Shader(request);
        Ok(layer)
    }

    #[cfg(not(feature = "hot-reload"))]
    pub fn shader(&mut self, _: &mut Renderer, table: Node<'_>) -> Result<Layer> {
        Err(table.error("`shader` needs ashfx built with the feature `hot-reload`"))
    }

    pub fn canvas(
        &mut self,
        renderer: &mut Renderer,
        desc: CanvasDesc,
    ) -> crate::error::Result<CanvasId> {
        self.canvas_texels += desc.size.element_product() as usize;
        let what = "resolution, summed over all trails";
        check_count(what, self.canvas_texels, MAX_SCENE_CANVAS_TEXELS)?;
        Ok(*self.registered.canvases.push_mut(renderer.add_canvas(&desc)?))
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        let paths = self.textures.keys().filter_map(TextureFile::path);
        let paths = paths.chain(self.meshes.paths());
        let paths = paths.chain(self.clips.values().flat_map(|it| &it.paths).map(PathBuf::as_path));
        #[cfg(feature = "hot-reload")]
        let paths = paths.chain(self.shaders.values().flat_map(ShaderFile::files));
        #[cfg(feature = "godot")]
        let paths = paths.chain(self.import.iter().flat_map(|it| &it.inputs).map(PathBuf::as_path));
        paths.filter(|path| !self.is_temporary(path))
    }

    /// Whether an import made the file, so that it goes when the scene does.
    #[cfg_attr(not(feature = "godot"), allow(unused_variables, reason = "nothing is imported"))]
    pub fn is_temporary(&self, path: &Path) -> bool {
        #[cfg(feature = "godot")]
        if let Some(import) = &self.import {
            return import.holds(path);
        }
        false
    }

    /// What its own import, and those of its clips, left out.
    pub fn left_out(&self) -> Vec<&str> {
        let notes = self.clips.values().flat_map(|it| &it.files).flat_map(Self::left_out);
        #[cfg(feature = "godot")]
        let notes = notes.chain(self.import.iter().flat_map(|it| &it.notes).map(String::as_str));
        notes.collect()
    }

    /// All that was registered.
    pub fn close(self) -> Owned {
        let clips = self.clips.into_values().map(ClipFile::close).collect();
        #[cfg_attr(not(feature = "hot-reload"), allow(unused_mut, reason = "there are no shaders"))]
        let mut registered = self.registered;
        #[cfg(feature = "hot-reload")]
        registered.shaders.extend(self.shaders.into_values().map(|file| file.shader));
        Owned { registered, clips }
    }

    pub fn unload(self, renderer: &mut Renderer) {
        self.close().remove_from(renderer);
    }
}

#[cfg(feature = "hot-reload")]
fn shader_request(table: Node<'_>) -> Result<ShaderRequest> {
    let vertex_path = |node: Node<'_>| {
        let path = node.path()?;
        if path.extension().is_none_or(|stage| stage != "vert") {
            return Err(node.error("`vertex` must name a `.vert` file"));
        }
        Ok(path)
    };
    let godot_version = |node: Node<'_>| match node.number("3 or 4")? {
        3.0 => Ok(GodotVersion::Three),
        4.0 => Ok(GodotVersion::Four),
        _ => Err(node.must_be("3 or 4")),
    };
    let kind = table.require("kind")?;
    let shader_for = match table.get("mesh") {
        _ if kind.text()? == "particles" => ShaderFor::Particles,
        Some(_) => ShaderFor::Meshes,
        None => ShaderFor::Quads,
    };
    let request = ShaderRequest {
        path: table.require("shader")?.path()?,
        shader_for,
        vertex: table.get("vertex").map(vertex_path).transpose()?,
        godot: table.get("godot").map(godot_version).transpose()?,
        has_stand_ins: table.get("stand_ins").map_or(Ok(false), |node| node.toggle())?,
    };
    match table.get("vertex") {
        Some(key) if request.godot_version().is_some() => {
            Err(key.error("a Godot shader has its own `vertex()`"))
        }
        _ => Ok(request),
    }
}
