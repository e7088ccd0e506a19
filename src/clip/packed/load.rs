//! From a packed clip to one that can be fired.

use std::collections::{HashMap, hash_map::Entry};

use super::{Packed, PackedShader, PackedTexture, codec::damaged};
use crate::{
    clip::{
        Clip,
        layer::Layer,
        script::{Kind, ScriptedEffect},
        solids::Solid,
    },
    effect::{Loaded, ShaderProgram},
    error::{Result, check_count},
    handle::{MeshId, TextureId},
    limits::{MAX_BRUSHES, MAX_CLIP_EFFECTS, MAX_TEXTURES},
    renderer::Renderer,
    resources::{CanvasDesc, ShaderDesc, TextureDesc},
};

impl Clip {
    /// Loads what `ashfx pack` wrote. It needs no cargo feature, and the bytes are not kept. After
    /// an error the renderer is as it was.
    ///
    /// Effects of the host's own that the clip names must have been
    /// [added](Renderer::add_effect).
    ///
    /// # Safety
    ///
    /// Its SPIR-V is trusted, as that of [`Renderer::add_shader`] is. A checksum finds damage, but
    /// not a file that was made to do harm.
    pub unsafe fn from_bytes(renderer: &mut Renderer, bytes: &[u8]) -> Result<Self> {
        let packed = Packed::from_bytes(bytes)?;
        let mut owned = Owned::default();
        // SAFETY: the caller's promise.
        match unsafe { owned.load(renderer, &packed) } {
            Ok(clip) => {
                clip.on_unload(|renderer| owned.release(renderer));
                Ok(clip)
            }
            Err(error) => {
                owned.release(renderer);
                Err(error)
            }
        }
    }
}

/// What a clip has registered.
#[derive(Default)]
struct Owned {
    loaded: Loaded,
    meshes: HashMap<Solid, MeshId>,
}

impl Owned {
    /// # Safety
    ///
    /// The SPIR-V is valid for Vulkan.
    unsafe fn load(&mut self, renderer: &mut Renderer, packed: &Packed<'_>) -> Result<Clip> {
        let Packed { textures, shaders, script } = packed;
        check_count("effects", script.effects.len(), MAX_CLIP_EFFECTS)?;
        check_count("shaders", shaders.len(), MAX_CLIP_EFFECTS)?;
        check_count("textures", textures.len(), MAX_CLIP_EFFECTS * MAX_TEXTURES)?;
        for texture in textures {
            self.loaded.textures.push(texture.register(renderer)?);
        }
        let mut templates = Vec::new();
        for shader in shaders {
            // SAFETY: the caller's promise.
            templates.push(unsafe { self.add_shader(renderer, shader) }?);
        }
        let layers = script.effects.iter().map(|effect| self.layer(renderer, effect, &templates));
        let layers = layers.collect::<Result<_>>()?;
        Clip::assemble(script, layers, &self.loaded.textures).map_err(|(_, error)| error)
    }

    /// # Safety
    ///
    /// The SPIR-V is valid for Vulkan.
    unsafe fn add_shader(
        &mut self,
        renderer: &mut Renderer,
        shader: &PackedShader<'_>,
    ) -> Result<Layer> {
        let desc = ShaderDesc::new(&shader.name, shader.fragment);
        let desc = if shader.is_for_meshes { desc.for_meshes() } else { desc };
        let desc = shader.vertex.map_or(desc, |vertex| desc.vertex(vertex));
        // SAFETY: the caller's promise.
        let (program, loaded) = renderer
            .load(|loader| unsafe { ShaderProgram::load(loader, &desc, &shader.pragmas) })?;
        self.loaded.shaders.extend(loaded.shaders);
        let has_stand_ins = shader.has_stand_ins;
        let instance = program.template(has_stand_ins, &renderer.resources)?;
        Ok(Layer { has_stand_ins, ..Layer::new(instance) })
    }

    fn layer(
        &mut self,
        renderer: &mut Renderer,
        effect: &ScriptedEffect,
        shaders: &[Layer],
    ) -> Result<Layer> {
        let mut layer = match &effect.kind {
            Kind::Named(name) => Layer::new(renderer.instance(name)?),
            Kind::Shader(number) => {
                let missing = damaged("it names a shader that it does not hold");
                shaders.get(*number as usize).ok_or(missing)?.clone()
            }
        };
        if let Some(solid) = effect.mesh {
            if let Entry::Vacant(entry) = self.meshes.entry(solid) {
                entry.insert(solid.register(renderer)?);
            }
            layer.set_mesh(solid, self.meshes[&solid])?;
        }
        effect.resolution.iter().try_for_each(|&size| CanvasDesc::new(size).check())?;
        check_count("brushes", effect.brushes.len(), MAX_BRUSHES)?;
        Ok(Layer { resolution: effect.resolution, brushes: effect.brushes.clone(), ..layer })
    }

    fn release(self, renderer: &mut Renderer) {
        renderer.unload(self.loaded);
        self.meshes.into_values().for_each(|mesh| drop(renderer.remove_mesh(mesh)));
    }
}

impl PackedTexture<'_> {
    pub fn register(&self, renderer: &mut Renderer) -> Result<TextureId> {
        let mut add = |desc: TextureDesc<'_>| {
            let desc = desc.name(&self.name).nearest(self.is_nearest);
            renderer.add_texture(&self.repeats.map_or(desc, |repeats| desc.repeat(repeats)))
        };
        if self.has_16_bits {
            let channels = self.pixels.as_chunks().0.iter().copied().map(u16::from_le_bytes);
            add(TextureDesc::rgba16(self.size, &channels.collect::<Vec<_>>()))
        } else {
            add(TextureDesc::rgba8(self.size, self.pixels))
        }
    }
}
