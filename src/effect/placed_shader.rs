//! A user's shader as an instance: its own parameters, and those that say where it is drawn.

use std::sync::Arc;

use glam::{Mat4, Vec2, Vec3, Vec4};

use super::{
    Accepts, EffectInstance, Needs, Parameter, ParameterKind, ShaderProgram, StockTexture,
    fields::{self, Fields},
    instance::{Values, takes_no},
    shader_program::{SPRITE_TEXTURE, ShaderValues},
};
use crate::{
    draw::{Art, Cull, Effect, Painter, Reads, Shape},
    error::{Error, Result},
    geometry::{Quad, Rect},
    handle::{CanvasId, MeshId, TextureId},
    resources::Resources,
};

/// Before the name of a shader's own parameter, so that it cannot clash with one of `Placement`.
pub(crate) const OWN_PREFIX: &str = "params.";

parameters! {
    /// What a shader covers and reads.
    struct Placement {
        /// The quad's centre, in pixels.
        center: Vec2 = Vec2::ZERO, Accepts::POSITION_2D;
        /// The quad's clockwise turn.
        rotation: f32 = 0.0, Accepts::ANGLE;
        /// Whether it reads the screen at all.
        reads_screen: bool = true, Accepts::TOGGLE;
        /// Mirrors `ashfx_uv` left to right.
        flip_x: bool = false, Accepts::TOGGLE;
        /// Mirrors it top to bottom.
        flip_y: bool = false, Accepts::TOGGLE;
        /// A colour with opacity, which multiplies what `ashfx_sprite` gives.
        modulate: Vec4 = Vec4::ONE, Accepts::RGBA;
        /// Whether a mesh writes depth.
        depth_write: bool = true, Accepts::TOGGLE;
        /// Which of a mesh's faces are left out. As a number: 0 none, 1 back, 2 front.
        cull: Cull = Cull::None, Accepts::CULL;
    }
    optional {
        /// A place in the world, where it is a billboard. Its `size` is then in world units.
        position: Vec3, Accepts::POSITION_3D;
        /// A billboard's width and height, in place of `size`. With neither they are 1.
        diameter: f32, Accepts::positive(ParameterKind::Number).slider(0.0, 20.0);
        /// The quad's width and height, in pixels. With neither this nor `rect` it covers the viewport.
        size: Vec2, Accepts::SIZE;
        /// A rectangle to cover in place of the quad, in pixels.
        rect: Rect, Accepts::RECT;
        /// How far from a pixel it reads, in pixels. Without it, the library works that out.
        reach: f32, Accepts::positive(ParameterKind::Number).slider(0.0, 100.0);
        /// The standard deviation of `ashfx_screen_blurred`, in the units of its shape.
        blur: f32, Accepts::SIGMA;
        /// The highest mip level that it reads with `ashfx_screen_level`.
        levels: f32, Accepts::positive(ParameterKind::Number).slider(0.0, 8.0);
        /// The part of a sprite sheet that `ashfx_sprite` shows, in texels.
        cell: Rect, Accepts::CELL;
    }
}

impl Placement {
    fn shape(&self) -> Shape<'static> {
        if let Some(position) = self.position {
            let size = self.diameter.map(Vec2::splat).or(self.size).unwrap_or(Vec2::ONE);
            return Shape::Billboard(position, Quad::new(Vec2::ZERO, size).rotation(self.rotation));
        }
        let quad = self.rect.map(Quad::from).or(self.size.map(|size| Quad::new(self.center, size)));
        quad.map_or(Shape::Full, |quad| Shape::Quad(quad.rotation(self.rotation)))
    }

    fn art(&self) -> Art {
        Art { cell: self.cell, flip_x: self.flip_x, flip_y: self.flip_y, modulate: self.modulate }
    }

    fn reads(&self) -> Reads {
        match self.reads_screen {
            true => self.reach.map_or(Reads::Inferred, Reads::Within),
            false => Reads::Nothing,
        }
    }
}

/// The shader's own parameters come first.
#[derive(Clone, Debug)]
struct PlacedShader {
    own: ShaderValues,
    placement: Placement,
    mesh: Option<(MeshId, Mat4)>,
}

impl ShaderProgram {
    /// An instance with every default.
    pub fn instance(self: &Arc<Self>) -> EffectInstance {
        let prefixed = |it: &Parameter| {
            let is_sprite = self.is_sprite_shader && it.name == SPRITE_TEXTURE;
            let name = if is_sprite { "sprite".into() } else { format!("{OWN_PREFIX}{}", it.name) };
            Parameter { name, ..it.clone() }
        };
        let own = self.parameters.iter().map(prefixed);
        let parameters = own.chain(fields::parameters::<Placement>()).collect();
        let own = ShaderValues::new(self.clone());
        let values = PlacedShader { own, placement: Placement::DEFAULT, mesh: None };
        EffectInstance::new(&self.name, parameters, values)
    }

    /// The same, and with stock pictures in its textures if it `has_stand_ins`.
    pub fn template(
        self: &Arc<Self>,
        has_stand_ins: bool,
        resources: &Resources,
    ) -> Result<EffectInstance> {
        let mut instance = self.instance();
        for index in 0..self.parameters.len() {
            let parameter = &instance.described()[index];
            if has_stand_ins && parameter.kind() == ParameterKind::Texture {
                let stock = StockTexture::standing_in_for(parameter.name());
                instance.set_texture_at(index, stock.id(resources))?;
            }
        }
        Ok(instance)
    }
}

impl PlacedShader {
    /// A parameter's index in `Placement`, unless it is the shader's own.
    fn in_placement(&self, index: usize) -> Option<usize> {
        index.checked_sub(self.own.program.parameters.len())
    }
}

impl Values for PlacedShader {
    fn load(&self, index: usize) -> Option<Vec<f64>> {
        match self.in_placement(index) {
            Some(index) => fields::load(&self.placement, index),
            None => self.own.load(index),
        }
    }

    fn store(&mut self, index: usize, value: &[f64]) {
        match self.in_placement(index) {
            Some(index) => fields::store(&mut self.placement, index, value),
            None => self.own.store(index, value),
        }
    }

    fn store_texture(&mut self, index: usize, texture: TextureId) {
        match self.in_placement(index) {
            Some(index) => fields::store_texture(&mut self.placement, index, texture),
            None => self.own.store_texture(index, texture),
        }
    }

    fn reset(&mut self, index: usize) {
        match self.in_placement(index) {
            Some(index) => self.placement.reset_field(index),
            None => self.own.reset(index),
        }
    }

    fn needs(&self) -> Needs {
        let is_for_meshes = self.own.program.is_for_meshes;
        Needs {
            camera: is_for_meshes || self.placement.position.is_some(),
            accepts_mesh: is_for_meshes,
            canvas: None,
        }
    }

    fn set_mesh(&mut self, mesh: MeshId, model: Mat4) -> Result<()> {
        if !self.needs().accepts_mesh {
            return Err(takes_no("mesh"));
        }
        self.mesh = Some((mesh, model));
        Ok(())
    }

    fn set_canvas(&mut self, _: CanvasId) -> Result<()> {
        Err(takes_no("canvas"))
    }

    fn boxed_clone(&self) -> Box<dyn Values> {
        Box::new(self.clone())
    }
}

impl Effect for PlacedShader {
    fn draw(&self, painter: &mut Painter<'_>) -> Result<()> {
        let shape = match self.mesh {
            Some((mesh, model)) => Shape::Mesh(mesh, model),
            None if self.own.program.is_for_meshes => {
                return Err(Error::invalid("mesh", "set, because the shader is for meshes"));
            }
            None => self.placement.shape(),
        };
        let draw = self.own.draw(shape, self.placement.reads());
        let draw = draw.depth_write(self.placement.depth_write).cull(self.placement.cull);
        let draw = self.placement.blur.map_or(draw, |sigma| draw.blur(sigma));
        let draw = self.placement.levels.map_or(draw, |highest| draw.levels(highest));
        let art = self.placement.art();
        let is_centred = self.placement.rect.is_none() && shape != Shape::Full;
        painter.draw(self.own.fit_to_sprite(draw.art(&art), &art, !is_centred, painter)?)
    }
}
