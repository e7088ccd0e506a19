//! The effect that a `.frag` file makes.

use std::path::{Path, PathBuf};

use super::program::{Input, Program};
use crate::{
    draw::{Draw, Effect, Painter, Reads, Shape},
    effect::{Parameter, ParameterKind, Parameters, not_settable},
    error::Result,
    geometry::Quad,
    handle::TextureId,
    limits::MAX_PUSH_BYTES,
    renderer::Renderer,
};

/// An effect compiled at run time from a `.frag` file. It needs the feature `hot-reload`.
///
/// Its [`Parameters`] are the shader's push constants and textures. It covers the viewport and may
/// read all of it, until told otherwise.
#[derive(Debug)]
pub struct GlslEffect {
    /// The shader's own file is the first.
    files: Vec<PathBuf>,
    program: Program,
    quad: Option<Quad>,
    reads: Reads,
}

impl GlslEffect {
    /// Compiles the file and registers its shader.
    pub fn load(renderer: &mut Renderer, path: impl AsRef<Path>) -> Result<Self> {
        let mut files = vec![path.as_ref().to_owned()];
        let program = Program::load(renderer, path.as_ref(), &mut files)?;
        Ok(Self { files, program, quad: None, reads: Reads::Everything })
    }

    /// Compiles the file again. Values that were set stay, where their name and type do.
    ///
    /// After an error the last good shader keeps drawing. Frames in flight keep theirs either way.
    pub fn reload(&mut self, renderer: &mut Renderer) -> Result<()> {
        let path = self.files[0].clone();
        let program = Program::load(renderer, &path, &mut self.files)?;
        let old = std::mem::replace(&mut self.program, program);
        for Input { parameter, value, texture, .. } in old.inputs.iter().filter(|it| it.is_set) {
            // What no longer fits goes back to its default.
            let _ = match texture {
                Some(texture) => self.set_texture(&parameter.name, *texture),
                None => self.set(&parameter.name, &parameter.rule.present(*value)),
            };
        }
        renderer.remove_shader(old.shader)
    }

    /// Removes its shader from the renderer.
    pub fn unload(self, renderer: &mut Renderer) -> Result<()> {
        renderer.remove_shader(self.program.shader)
    }

    /// Its file and those that it includes, for a [`FileWatcher`](crate::FileWatcher).
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(PathBuf::as_path)
    }

    /// What it covers. `None` is the whole viewport.
    pub fn set_quad(&mut self, quad: Option<Quad>) {
        self.quad = quad;
    }

    /// Where it reads the screen.
    pub fn set_reads(&mut self, reads: Reads) {
        self.reads = reads;
    }

    fn index(&self, name: &str, is_texture: bool) -> Result<usize> {
        let is_wanted = |Input { parameter, .. }: &Input| {
            parameter.name == name && (parameter.kind() == ParameterKind::Texture) == is_texture
        };
        let index = self.program.inputs.iter().position(is_wanted);
        index.ok_or_else(|| not_settable(name, self.parameters()))
    }
}

impl Parameters for GlslEffect {
    fn parameters(&self) -> Vec<Parameter> {
        self.program.inputs.iter().map(|input| input.parameter.clone()).collect()
    }

    fn get(&self, name: &str) -> Option<Vec<f64>> {
        let input = &self.program.inputs[self.index(name, false).ok()?];
        Some(input.parameter.rule.present(input.value))
    }

    fn set(&mut self, name: &str, value: &[f64]) -> Result<()> {
        let index = self.index(name, false)?;
        let input = &mut self.program.inputs[index];
        (input.value, input.is_set) = (input.parameter.rule.accept(name, value)?, true);
        Ok(())
    }

    fn set_texture(&mut self, name: &str, texture: TextureId) -> Result<()> {
        let index = self.index(name, true)?;
        let input = &mut self.program.inputs[index];
        (input.texture, input.is_set) = (Some(texture), true);
        Ok(())
    }
}

impl Effect for GlslEffect {
    fn draw(&self, painter: &mut Painter<'_>) -> Result<()> {
        let mut block = [0u32; MAX_PUSH_BYTES as usize / 4];
        let mut draw = Draw::new(self.program.shader, self.quad.map_or(Shape::Full, Shape::Quad));
        for input in &self.program.inputs {
            if let Some(texture) = input.texture {
                draw = draw.texture(input.place as u32, texture);
            }
            let kind = input.parameter.kind();
            for lane in 0..kind.components() {
                block[input.place / 4 + lane] = match kind {
                    ParameterKind::Whole | ParameterKind::Toggle => input.value.x as i32 as u32,
                    _ => (input.value[lane] as f32).to_bits(),
                };
            }
        }
        let push = &bytemuck::bytes_of(&block)[..self.program.push_size];
        painter.draw(draw.push_bytes(push).reads(self.reads))
    }
}
