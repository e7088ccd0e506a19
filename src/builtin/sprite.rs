//! A textured quad.

use ashfx_shader::Blend;
use glam::{Vec2, Vec4};

use super::art::{Picture, Sampled};
use super::support::{add_shader, texture_info};
use crate::{
    draw::{Draw, Effect, Painter, Shape},
    effect::{Accepts, Definition, Loader, ParameterRole, StockTexture},
    error::Result,
    geometry::{Quad, Rect},
    handle::ShaderId,
    resources::ShaderDesc,
    sphere::Sphere,
};

parameters! {
    /// A textured quad, blended by its alpha. It puts the host's own art between effects.
    pub struct Sprite {
        /// The centre, in pixels.
        center: Vec2 = Vec2::ZERO, Accepts::POSITION_2D;
        /// The width and height, in pixels.
        size: Vec2 = Vec2::new(128.0, 192.0), Accepts::SIZE;
        /// The clockwise turn: radians in the setter, degrees by name.
        rotation: f32 = 0.0, Accepts::ANGLE;
        /// Mirrors the picture left to right.
        flip_x: bool = false, Accepts::TOGGLE;
        /// Mirrors it top to bottom.
        flip_y: bool = false, Accepts::TOGGLE;
        /// A colour with opacity, which multiplies the picture.
        modulate: Vec4 = Vec4::ONE, Accepts::RGBA;
    }
    optional {
        /// The part of a sprite sheet to show, in texels.
        cell: Rect, Accepts::CELL;
    }
    textures {
        /// The picture. Without one it is a built-in figure.
        sprite;
    }
}

impl Sprite {
    /// A sprite of `size` pixels about `center`.
    pub fn new(center: Vec2, size: Vec2) -> Self {
        Self { center, size, ..Self::DEFAULT }
    }
}

#[derive(Clone, Copy)]
pub struct Shaders {
    opaque: ShaderId,
    blended: ShaderId,
}

impl Definition for Sprite {
    const NAME: &str = "sprite";
    const ROLES: &[(&str, ParameterRole)] = &[
        ("center", ParameterRole::Center),
        ("size", ParameterRole::Size),
        ("rotation", ParameterRole::Rotation),
    ];
    type Assets = Shaders;

    fn load(loader: &mut Loader<'_>) -> Result<Shaders> {
        let desc = ShaderDesc::new("sprite", spirv!("sprite.frag")).variants(Sampled::COUNT);
        Ok(Shaders {
            opaque: add_shader(loader, desc.blend(Blend::Replace)),
            blended: add_shader(loader, desc.blend(Blend::Over)),
        })
    }

    fn bounds(&self, _: &Painter<'_>) -> Option<Sphere> {
        Some(Sphere::of_quad(self.center, self.size))
    }
}

impl Effect for Sprite {
    fn draw(&self, painter: &mut Painter<'_>) -> Result<()> {
        self.check()?;
        let shaders = painter.assets::<Self>()?;
        let texture = self.sprite.unwrap_or(painter.stock_texture(StockTexture::Figure));
        let info = texture_info(painter, texture, "sprite")?;
        let quad = Quad::new(self.center, self.size).rotation(self.rotation);
        let picture = Picture {
            texture: info,
            cell: self.cell,
            flip_x: self.flip_x,
            flip_y: self.flip_y,
            modulate: self.modulate,
        };
        picture.check_cell()?;
        let pixels = self.size * painter.transform().scale();
        let parts = [picture.visible_part(pixels)];
        let is_opaque = info.min.w == 1.0 && self.modulate.w == 1.0;
        let shader = if is_opaque { shaders.opaque } else { shaders.blended };
        let variant = picture.sampled(painter, Some(pixels)) as u32;
        let draw = Draw::new(shader, Shape::Parts(quad, &parts)).variant(variant);
        painter.draw(draw.texture(0, texture).art(&picture.art()))
    }
}
