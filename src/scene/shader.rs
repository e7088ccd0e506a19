//! `kind = "shader"`: a `.frag` file, where it is drawn, and its own parameters under `params`.

use glam::Vec2;

use crate::{
    draw::{Effect, Painter, Reads},
    effect::{Parameter, ParameterKind, Parameters, Rule},
    error::Result,
    geometry::{Quad, Rect},
    handle::TextureId,
    hot_reload::GlslEffect,
};

const PREFIX: &str = "params.";

parameters! {
    /// What a shader covers and reads.
    pub(super) struct Extent {
        /// The quad's centre, in pixels.
        center: Vec2 = Vec2::ZERO, Rule::POSITION;
        /// The quad's clockwise turn.
        rotation: f32 = 0.0, Rule::ANGLE;
        /// Whether it reads the screen at all.
        reads_screen: bool = true, Rule::TOGGLE;
    }
    optional {
        /// The quad's width and height, in pixels. With neither this nor `rect` it covers the viewport.
        size: Vec2, Rule::SIZE;
        /// A rectangle to cover in place of the quad, in pixels.
        rect: Rect, Rule::RECT;
        /// How far from a pixel it reads, in pixels. Without it, it may read anywhere.
        reach: f32, Rule::positive(ParameterKind::Number, 100.0);
    }
}

#[derive(Debug)]
pub(super) struct SceneShader {
    pub effect: GlslEffect,
    extent: Extent,
}

impl SceneShader {
    pub fn new(effect: GlslEffect) -> Self {
        Self { effect, extent: Extent::DEFAULT }
    }
}

impl Parameters for SceneShader {
    fn parameters(&self) -> Vec<Parameter> {
        let own = self.effect.parameters().into_iter();
        let own = own.map(|it| Parameter { name: format!("{PREFIX}{}", it.name), ..it });
        own.chain(self.extent.parameters()).collect()
    }

    fn get(&self, name: &str) -> Option<Vec<f64>> {
        name.strip_prefix(PREFIX).map_or_else(|| self.extent.get(name), |own| self.effect.get(own))
    }

    fn set(&mut self, name: &str, value: &[f64]) -> Result<()> {
        if let Some(own) = name.strip_prefix(PREFIX) {
            return self.effect.set(own, value);
        }
        self.extent.set(name, value)?;
        let Extent { center, rotation, reads_screen, size, rect, reach } = self.extent;
        let quad = rect.map(Quad::from).or(size.map(|size| Quad::new(center, size)));
        self.effect.set_quad(quad.map(|quad| quad.rotation(rotation)));
        self.effect.set_reads(match reads_screen {
            true => reach.map_or(Reads::Everything, Reads::Within),
            false => Reads::Nothing,
        });
        Ok(())
    }

    fn set_texture(&mut self, name: &str, texture: TextureId) -> Result<()> {
        self.effect.set_texture(name.strip_prefix(PREFIX).unwrap_or(name), texture)
    }
}

impl Effect for SceneShader {
    fn draw(&self, painter: &mut Painter<'_>) -> Result<()> {
        self.effect.draw(painter)
    }
}
