//! The effects that a renderer knows by name.

use std::any::TypeId;

use ashfx_shader::pragmas::Pragmas;

use super::Renderer;
use crate::{
    builtin,
    effect::{
        CatalogEntry, CompiledShader, Definition, EffectInstance, Loaded, Loader, Registry,
        ShaderEffect, StockTextures,
    },
    error::Result,
    handle::{ShaderId, TextureId},
    resources::{ShaderDesc, TextureDesc},
};

/// Effects by name.
impl Renderer {
    /// The names of the built-in effects, and of those that were added.
    pub fn effects(&self) -> impl Iterator<Item = &str> {
        self.catalog.names()
    }

    /// A new instance of the effect of this name, with its defaults.
    pub fn instance(&self, effect: &str) -> Result<EffectInstance> {
        self.catalog.instance(effect)
    }

    /// The same for a built-in effect, even if one of the host's hides it.
    pub(crate) fn built_in_instance(&self, effect: &str) -> Option<EffectInstance> {
        self.catalog.built_in_instance(effect)
    }

    /// Loads an effect's assets, so that it can be drawn and made by name. It hides an earlier
    /// effect of that name. Adding it again does nothing.
    pub fn add_effect<E: Definition>(&mut self) -> Result<()> {
        match self.catalog.has(TypeId::of::<E>()) {
            true => Ok(()),
            false => self.add_entry(CatalogEntry::load::<E>),
        }
    }

    /// Adds a shader for quads, meshes or particles as an effect, under the name in `desc`. It hides an earlier
    /// effect of that name.
    ///
    /// Its parameters are the members of its block and its textures, so the SPIR-V must keep its
    /// names, and `desc` need not give a size. `pragmas` holds its `#pragma ashfx` lines, if any;
    /// it may be the whole source. Comments are skipped, and a pragma under an `#if` that the text
    /// alone does not settle is refused.
    ///
    /// # Safety
    ///
    /// As for [`add_shader`](Self::add_shader).
    pub unsafe fn add_shader_effect(&mut self, desc: &ShaderDesc<'_>, pragmas: &str) -> Result<()> {
        let parsed = Pragmas::of_text(desc.name, pragmas)
            .map_err(|log| crate::error::Error::ShaderSource { log })?;
        self.add_entry(|loader| {
            // SAFETY: the caller's promise.
            let effect = unsafe { ShaderEffect::load(loader, desc, &parsed) }?;
            Ok(CatalogEntry { template: builtin::shader_instance(effect), assets: None })
        })
    }

    /// Removes an effect that was added, with its assets. Its instances can no longer be drawn.
    pub fn remove_effect(&mut self, effect: &str) -> Result<()> {
        let owned = self.catalog.remove(effect)?;
        if let Some(definition) = owned.definition {
            self.resources.assets.remove(definition);
        }
        self.unload(owned.loaded);
        Ok(())
    }

    pub(super) fn add_built_in_effects(&mut self) -> Result<()> {
        let (stock, _) = self.load(StockTextures::load)?;
        stock.install(&mut self.resources);
        builtin::ALL.iter().try_for_each(|load| self.add_entry(load))?;
        self.catalog.mark_all_as_built_in();
        Ok(())
    }

    fn add_entry(
        &mut self,
        load: impl FnOnce(&mut Loader<'_>) -> Result<CatalogEntry>,
    ) -> Result<()> {
        let (entry, loaded) = self.load(load)?;
        let definition = entry.assets.as_ref().map(|(definition, _)| *definition);
        if let Some((definition, assets)) = entry.assets {
            self.resources.assets.insert(definition, assets);
        }
        self.catalog.add(entry.template, definition, loaded);
        Ok(())
    }

    /// Runs `load`, and returns what it added too. If it fails, that is removed again.
    pub(crate) fn load<T>(
        &mut self,
        load: impl FnOnce(&mut Loader<'_>) -> Result<T>,
    ) -> Result<(T, Loaded)> {
        let mut loader = Loader::new(self);
        let result = load(&mut loader);
        let loaded = loader.loaded;
        match result {
            Ok(value) => Ok((value, loaded)),
            Err(error) => {
                self.unload(loaded);
                Err(error)
            }
        }
    }

    /// Removes a shader, unless it was compiled from a file and has other users.
    pub(crate) fn release_shader(&mut self, shader: ShaderId) -> Result<()> {
        #[cfg(feature = "hot-reload")]
        if self.compiled_files.release(shader) > 0 {
            return Ok(());
        }
        self.remove_shader(shader)?;
        let others = self.loaded_with_shader.remove(&shader).unwrap_or_default();
        self.unload(others);
        Ok(())
    }

    /// The instance has every default. Give the shader to `release_shader`, which removes all that this adds.
    ///
    /// # Safety
    ///
    /// The SPIR-V is valid for Vulkan, as a compiler's output is.
    pub(crate) unsafe fn load_shader(
        &mut self,
        shader: &CompiledShader,
    ) -> Result<(ShaderId, EffectInstance)> {
        // SAFETY: the caller's promise.
        let (effect, loaded) = self.load(|loader| unsafe { shader.load(loader) })?;
        self.loaded_with_shader.insert(effect.shader(), loaded);
        Ok((effect.shader(), builtin::shader_instance(effect)))
    }

    /// Removal fails only for what the host has removed already.
    pub(crate) fn unload(&mut self, loaded: Loaded) {
        loaded.shaders.into_iter().for_each(|shader| drop(self.remove_shader(shader)));
        loaded.textures.into_iter().for_each(|texture| drop(self.remove_texture(texture)));
    }
}

impl Registry for Renderer {
    unsafe fn add_shader(&mut self, desc: &ShaderDesc<'_>) -> Result<ShaderId> {
        // SAFETY: the caller's promise.
        unsafe { Renderer::add_shader(self, desc) }
    }

    unsafe fn add_shader_on_demand(&mut self, desc: ShaderDesc<'static>) -> ShaderId {
        let key = self.resources.shaders.add_on_demand(move || desc.inspect().map(Into::into));
        ShaderId(self.resources.shaders.bits(key))
    }

    fn add_texture(&mut self, desc: &TextureDesc<'_>) -> Result<TextureId> {
        Renderer::add_texture(self, desc)
    }
}
