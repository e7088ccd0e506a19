//! What a script's file has registered in a renderer, and must remove when it is unloaded.

use super::solids::Solid;
use crate::{
    effect::{CompiledShader, EffectInstance},
    error::{Result, check_count},
    handle::{CanvasId, MeshId, ShaderId, TextureId},
    limits::MAX_SCENE_MESHES,
    renderer::Renderer,
};

#[derive(Debug, Default)]
pub(crate) struct Registered {
    pub textures: Vec<TextureId>,
    pub shaders: Vec<ShaderId>,
    pub canvases: Vec<CanvasId>,
    meshes: Vec<(Solid, MeshId)>,
}

impl Registered {
    /// Each solid is registered once.
    pub fn mesh(&mut self, renderer: &mut Renderer, solid: &Solid) -> Result<MeshId> {
        if let Some((_, mesh)) = self.meshes.iter().find(|(known, _)| known == solid) {
            return Ok(*mesh);
        }
        check_count("meshes", self.meshes.len() + 1, MAX_SCENE_MESHES)?;
        let mesh = solid.register(renderer)?;
        self.meshes.push((solid.clone(), mesh));
        Ok(mesh)
    }

    /// # Safety
    ///
    /// The SPIR-V is valid for Vulkan.
    pub unsafe fn shader(
        &mut self,
        renderer: &mut Renderer,
        shader: &CompiledShader,
    ) -> Result<EffectInstance> {
        // SAFETY: the caller's promise.
        let (id, instance) = unsafe { renderer.load_shader(shader) }?;
        self.shaders.push(id);
        Ok(instance)
    }

    /// Removal fails only with another renderer, which has nothing to remove.
    pub fn remove_from(self, renderer: &mut Renderer) {
        self.textures.into_iter().for_each(|texture| drop(renderer.remove_texture(texture)));
        self.meshes.into_iter().for_each(|(_, mesh)| drop(renderer.remove_mesh(mesh)));
        self.canvases.into_iter().for_each(|canvas| drop(renderer.remove_canvas(canvas)));
        self.shaders.into_iter().for_each(|shader| drop(renderer.release_shader(shader)));
    }
}
