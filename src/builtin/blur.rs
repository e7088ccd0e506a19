//! Frosted glass.

use glam::{Vec2, Vec4};

use super::support::{add_shader, texture_info};
use crate::{
    color::decode,
    draw::{Draw, Effect, Painter, Reads, Shape},
    effect::{Accepts, Definition, Loader, ParameterRole},
    error::Result,
    geometry::{Quad, Rect},
    handle::ShaderId,
    resources::ShaderDesc,
    sphere::Sphere,
};

parameters! {
    /// A Gaussian blur of what is behind it, like frosted glass.
    pub struct Blur {
        /// The Gaussian's standard deviation, in pixels. At 0 nothing is blurred.
        sigma: f32 = 8.0, Accepts::SIGMA;
        /// The quad's centre, in pixels.
        center: Vec2 = Vec2::ZERO, Accepts::POSITION_2D;
        /// The clockwise turn: radians in the setter, degrees by name.
        rotation: f32 = 0.0, Accepts::ANGLE;
        /// A colour that is laid over the blur, by its opacity.
        tint: Vec4 = Vec4::new(1.0, 1.0, 1.0, 0.0), Accepts::RGBA;
    }
    optional {
        /// The quad's width and height, in pixels. With neither this nor `rect` it covers the viewport.
        size: Vec2, Accepts::SIZE;
        /// A rectangle to cover in place of the quad, in pixels.
        rect: Rect, Accepts::RECT;
    }
    textures {
        /// Its alpha says how much of the glass shows.
        mask;
    }
}

impl Blur {
    /// A blur of `sigma` pixels over the whole viewport.
    pub fn new(sigma: f32) -> Self {
        Self { sigma, ..Self::DEFAULT }
    }
}

push_block! {
    "blur.frag" => struct Push {
        tint: Vec4,
    }
}

// The parts of the variant, as in `blur.frag`.
const TINTED: u32 = 1;
const MASKED: u32 = 2;

#[derive(Clone, Copy)]
pub struct Shaders {
    glass: ShaderId,
}

impl Definition for Blur {
    const NAME: &str = "blur";
    const ROLES: &[(&str, ParameterRole)] = &[
        ("center", ParameterRole::Center),
        ("size", ParameterRole::Size),
        ("rotation", ParameterRole::Rotation),
        ("rect", ParameterRole::Rect),
    ];
    type Assets = Shaders;

    fn load(loader: &mut Loader<'_>) -> Result<Shaders> {
        let desc = ShaderDesc::new("blur", spirv!("blur.frag"));
        Ok(Shaders { glass: add_shader(loader, desc.push_size(size_of::<Push>()).variants(4)) })
    }

    fn bounds(&self, _: &Painter<'_>) -> Option<Sphere> {
        self.rect.map(Sphere::of_rect).or(self.size.map(|size| Sphere::of_quad(self.center, size)))
    }
}

impl Effect for Blur {
    fn draw(&self, painter: &mut Painter<'_>) -> Result<()> {
        self.check()?;
        self.mask.map(|mask| texture_info(painter, mask, "mask")).transpose()?;
        let is_tinted = self.tint.w > 0.0;
        if self.sigma == 0.0 && !is_tinted {
            return Ok(());
        }
        let quad = self.rect.map(Quad::from).or(self.size.map(|size| Quad::new(self.center, size)));
        let shape = quad.map_or(Shape::Full, |quad| Shape::Quad(quad.rotation(self.rotation)));
        let push = Push { tint: decode(self.tint.truncate()).extend(self.tint.w.min(1.0)) };
        let mut variant = if is_tinted { TINTED } else { 0 };
        if self.mask.is_some() {
            variant += MASKED;
        }
        let draw = Draw::new(painter.assets::<Self>()?.glass, shape)
            .push(&push)
            .variant(variant)
            .reads(Reads::Within(0.0))
            .blur(self.sigma);
        painter.draw(self.mask.map_or(draw, |mask| draw.texture(0, mask)))
    }
}
