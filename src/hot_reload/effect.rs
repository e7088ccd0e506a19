//! The effect that a `.frag` file makes.

use std::path::Path;

use super::ShaderFile;
use crate::{
    draw::{Art, Effect, Painter, Reads, Shape},
    effect::{Parameter, Parameters, ShaderRequest, ShaderValues, unknown_parameter},
    error::Result,
    geometry::Quad,
    handle::TextureId,
    renderer::Renderer,
};

/// An effect compiled at run time from a `.frag` file. It needs the feature `hot-reload`.
/// With the feature `godot` it also takes a `.gdshader` or `.shader` file, whose sprite is `TEXTURE`.
///
/// Its [`Parameters`] are the shader's push constants and textures. It covers the viewport, and its
/// reads are [inferred](Reads::Inferred), until told otherwise.
#[derive(Debug)]
pub struct GlslEffect {
    file: ShaderFile,
    values: ShaderValues,
    /// For each parameter, whether the host gave its value, which then outlasts a reload.
    is_set: Vec<bool>,
    shape: Shape<'static>,
    reads: Reads,
    blur: Option<f32>,
    levels: Option<f32>,
    art: Art,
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
        Self::of(
            renderer,
            ShaderRequest { godot: Some(version), ..ShaderRequest::of(path.as_ref()) },
        )
    }

    fn of(renderer: &mut Renderer, request: ShaderRequest) -> Result<Self> {
        let file = ShaderFile::load(renderer, request)?;
        let values = ShaderValues::new(file.program.clone());
        let is_set = vec![false; file.program.parameters.len()];
        Ok(Self {
            file,
            values,
            is_set,
            shape: Shape::Full,
            reads: Reads::Inferred,
            blur: None,
            levels: None,
            art: Art::PLAIN,
        })
    }

    /// Compiles the file again. Values that were set stay, where their name and type do.
    ///
    /// After an error the last good shader keeps drawing. Frames in flight keep theirs either way.
    pub fn reload(&mut self, renderer: &mut Renderer) -> Result<()> {
        self.file.reload(renderer)?;
        let program = self.file.program.clone();
        let was_set = std::mem::replace(&mut self.is_set, vec![false; program.parameters.len()]);
        let old = std::mem::replace(&mut self.values, ShaderValues::new(program));
        for index in (0..was_set.len()).filter(|&index| was_set[index]) {
            let name = old.program.parameters[index].name();
            // What no longer fits goes back to its default.
            let _ = match old.texture(index) {
                Some(texture) => self.set_texture(name, texture),
                None => self.set(name, &old.load(index).unwrap_or_default()),
            };
        }
        Ok(())
    }

    /// Removes its shader from the renderer, unless another effect shares it.
    pub fn unload(self, renderer: &mut Renderer) -> Result<()> {
        self.file.unload(renderer)
    }

    /// Its file and those that it includes, for a [`FileWatcher`](crate::FileWatcher).
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.file.files()
    }

    /// What it covers. `None` is the whole viewport.
    pub fn set_quad(&mut self, quad: Option<Quad>) {
        self.shape = quad.map_or(Shape::Full, Shape::Quad);
    }

    /// Makes it cover a [billboard](Shape::Billboard) instead.
    pub fn set_billboard(&mut self, position: glam::Vec3, quad: Quad) {
        self.shape = Shape::Billboard(position, quad);
    }

    /// The cell, mirrors and tint of what it samples with `ashfx_sprite`.
    pub fn set_art(&mut self, art: Art) {
        self.art = art;
    }

    /// Where it reads the screen.
    pub fn set_reads(&mut self, reads: Reads) {
        self.reads = reads;
    }

    /// The standard deviation of `ashfx_screen_blurred`, in the units of its shape.
    pub fn set_blur(&mut self, sigma: f32) {
        self.blur = Some(sigma);
    }

    /// The highest mip level that it reads with `ashfx_screen_level`.
    pub fn set_levels(&mut self, highest: f32) {
        self.levels = Some(highest);
    }

    fn find(&self, name: &str) -> Result<(usize, &Parameter)> {
        let parameters = &self.file.program.parameters;
        let found = parameters.iter().enumerate().find(|(_, parameter)| parameter.name == name);
        found.ok_or_else(|| unknown_parameter(name, parameters))
    }
}

impl Parameters for GlslEffect {
    fn parameters(&self) -> Vec<Parameter> {
        self.file.program.parameters.clone()
    }

    fn get(&self, name: &str) -> Option<Vec<f64>> {
        self.values.load(self.find(name).ok()?.0)
    }

    fn set(&mut self, name: &str, value: &[f64]) -> Result<()> {
        let (index, parameter) = self.find(name)?;
        parameter.accepts.check(name, value)?;
        self.values.store(index, value);
        self.is_set[index] = true;
        Ok(())
    }

    fn set_texture(&mut self, name: &str, texture: TextureId) -> Result<()> {
        let (index, parameter) = self.find(name)?;
        parameter.accepts.check_texture(name)?;
        self.values.store_texture(index, texture);
        self.is_set[index] = true;
        Ok(())
    }
}

impl Effect for GlslEffect {
    fn draw(&self, painter: &mut Painter<'_>) -> Result<()> {
        let draw = self.values.draw(self.shape, self.reads).art(&self.art);
        let draw =
            self.values.fit_to_sprite(draw, &self.art, self.shape == Shape::Full, painter)?;
        let draw = self.blur.map_or(draw, |sigma| draw.blur(sigma));
        painter.draw(self.levels.map_or(draw, |highest| draw.levels(highest)))
    }
}
