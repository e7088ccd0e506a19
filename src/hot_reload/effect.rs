//! An instance of a shader that is compiled from its file, and can be compiled again.

use std::{collections::BTreeMap, path::Path};

use super::ShaderFile;
use crate::{
    builtin::{Particles, ShadedParticles},
    draw::{Art, Effect, Painter, Reads, Shape},
    effect::{
        EffectInstance, Parameter, Parameters, ShaderEffect, ShaderFor, ShaderOptions,
        ShaderRequest,
    },
    error::Result,
    geometry::Quad,
    handle::TextureId,
    renderer::Renderer,
};

/// An [instance](EffectInstance) of a `.frag` file that is compiled at run time. It needs the
/// feature `hot-reload`. With the feature `godot` it also takes a `.gdshader` or `.shader` file.
///
/// Its [`Parameters`] are the shader's push constants and textures, by their names in the source.
/// The names that they have in an instance work too. It covers the viewport, and its reads are
/// [inferred](Reads::Inferred), until told otherwise.
#[derive(Debug)]
pub struct GlslEffect {
    file: ShaderFile,
    instance: EffectInstance,
    /// The index of each parameter that the host has set, and any texture. They outlast a reload.
    given: BTreeMap<usize, Option<TextureId>>,
}

impl GlslEffect {
    /// Compiles the file and registers its shader. Effects of one renderer share both, for as long
    /// as the file and its includes stay the same.
    pub fn load(renderer: &mut Renderer, path: impl AsRef<Path>) -> Result<Self> {
        Self::of(renderer, ShaderRequest::of(path.as_ref()))
    }

    /// The same for a Godot shader whose extension does not tell its `version`.
    #[cfg(feature = "godot")]
    pub fn load_godot(
        renderer: &mut Renderer,
        path: impl AsRef<Path>,
        version: crate::effect::GodotVersion,
    ) -> Result<Self> {
        let request = ShaderRequest { godot: Some(version), ..ShaderRequest::of(path.as_ref()) };
        Self::of(renderer, request)
    }

    /// An emitter whose particles are drawn with the `.frag` file at `path`, and with the `.vert`
    /// file `vertex` if there is one. It has the parameters of [`Particles`] too.
    pub fn load_for_particles(
        renderer: &mut Renderer,
        path: impl AsRef<Path>,
        vertex: Option<&Path>,
    ) -> Result<Self> {
        let request = ShaderRequest {
            shader_for: ShaderFor::Particles,
            vertex: vertex.map(Into::into),
            ..ShaderRequest::of(path.as_ref())
        };
        Self::of(renderer, request)
    }

    /// Gives it all the values of an emitter, if it was [loaded for one](Self::load_for_particles).
    pub fn set_particles(&mut self, particles: &Particles) -> Result<()> {
        particles.apply_to(&mut self.instance)
    }

    fn of(renderer: &mut Renderer, request: ShaderRequest) -> Result<Self> {
        let file = ShaderFile::load(renderer, request)?;
        Ok(Self { instance: file.template.clone(), file, given: BTreeMap::new() })
    }

    /// Compiles the file again. Values that were set stay, where their name and type do.
    ///
    /// After an error the last good shader keeps drawing. Frames in flight keep theirs either way.
    pub fn reload(&mut self, renderer: &mut Renderer) -> Result<()> {
        self.file.reload(renderer)?;
        let old = std::mem::replace(&mut self.instance, self.file.template.clone());
        if let Some(old) = old.values_as::<ShaderEffect>() {
            self.change_options(|options| *options = old.options);
        }
        if let Some(old) = old.values_as::<ShadedParticles>() {
            self.set_particles(&old.emitter)?;
        }
        for (index, texture) in std::mem::take(&mut self.given) {
            let name = old.described()[index].name();
            // What no longer fits goes back to its default.
            let _ = self.instance.find(name).and_then(|index| match texture {
                Some(texture) => self.set_texture_at(index, texture),
                None => self.set_at(index, &old.get(name).unwrap_or_default()),
            });
        }
        Ok(())
    }

    /// Removes its shader from the renderer, unless another effect shares it.
    pub fn unload(self, renderer: &mut Renderer) -> Result<()> {
        renderer.release_shader(self.file.shader)
    }

    /// Its file and those that it includes, for a [`FileWatcher`](crate::FileWatcher).
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.file.files()
    }

    /// The instance that it draws, for a [`Layer`](crate::Layer), say. A copy of it can be drawn
    /// until the shader is reloaded or unloaded.
    pub fn instance(&self) -> &EffectInstance {
        &self.instance
    }

    /// What it covers. `None` is the whole viewport.
    pub fn set_quad(&mut self, quad: Option<Quad>) {
        self.change_options(|options| options.shape = Some(quad.map_or(Shape::Full, Shape::Quad)));
    }

    /// Makes it cover a [billboard](Shape::Billboard) instead.
    pub fn set_billboard(&mut self, position: glam::Vec3, quad: Quad) {
        self.change_options(|options| options.shape = Some(Shape::Billboard(position, quad)));
    }

    /// The cell, mirrors and tint of what it samples with `ashfx_sprite`.
    pub fn set_art(&mut self, art: Art) {
        let Art { cell, flip_x, flip_y, modulate, .. } = art;
        self.change_options(|old| *old = ShaderOptions { cell, flip_x, flip_y, modulate, ..*old });
    }

    /// Where it reads the screen. The library still works that out, and takes `reads` only for a
    /// coordinate that has no bound. [`Reads::Everything`] always counts.
    pub fn set_reads(&mut self, reads: Reads) {
        self.change_options(|options| options.reads = Some(reads));
    }

    /// The standard deviation of `ashfx_screen_blurred`, in the units of its shape.
    pub fn set_blur(&mut self, sigma: f32) {
        self.change_options(|options| options.blur = Some(sigma));
    }

    /// The highest mip level that it reads with `ashfx_screen_level`.
    pub fn set_levels(&mut self, highest: f32) {
        self.change_options(|options| options.levels = Some(highest));
    }

    fn change_options(&mut self, change: impl FnOnce(&mut ShaderOptions)) {
        if let Some(effect) = self.instance.values_as_mut::<ShaderEffect>() {
            change(&mut effect.options);
        }
    }

    fn set_at(&mut self, index: usize, value: &[f64]) -> Result<()> {
        self.instance.set_at(index, value)?;
        self.given.insert(index, None);
        Ok(())
    }

    fn set_texture_at(&mut self, index: usize, texture: TextureId) -> Result<()> {
        self.instance.set_texture_at(index, texture)?;
        self.given.insert(index, Some(texture));
        Ok(())
    }

    fn own_parameters(&self) -> &[Parameter] {
        match self.instance.values_as::<ShadedParticles>() {
            Some(particles) => particles.own_parameters(),
            None => self.instance.values_as().map_or(&[], ShaderEffect::own_parameters),
        }
    }

    /// A name in the source wins over one that every shader has, such as `size`.
    fn find(&self, name: &str) -> Result<usize> {
        let own = self.own_parameters().iter().position(|parameter| parameter.name == name);
        own.map_or_else(|| self.instance.find(name), Ok)
    }
}

impl Parameters for GlslEffect {
    fn parameters(&self) -> Vec<Parameter> {
        self.own_parameters().to_vec()
    }

    fn get(&self, name: &str) -> Option<Vec<f64>> {
        self.instance.values().load(self.find(name).ok()?)
    }

    fn set(&mut self, name: &str, value: &[f64]) -> Result<()> {
        self.set_at(self.find(name)?, value)
    }

    fn set_texture(&mut self, name: &str, texture: TextureId) -> Result<()> {
        self.set_texture_at(self.find(name)?, texture)
    }
}

impl Effect for GlslEffect {
    fn draw(&self, painter: &mut Painter<'_>) -> Result<()> {
        self.instance.draw(painter)
    }
}
