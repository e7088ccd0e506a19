//! A textured quad.

use ashfx_shader::Blend;
use glam::{Vec2, Vec3, Vec4};

use super::art::{Picture, Sampled};
use super::support::{add_shader, texture_info};
use crate::{
    draw::{Draw, Effect, Painter, Shape},
    effect::{Accepts, Definition, Flipbook, Loader, Needs, ParameterRole, Past, StockTexture},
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
        /// The width and height, in pixels, or in world units where it has a `position`.
        size: Vec2 = Vec2::new(128.0, 192.0), Accepts::SIZE;
        /// The clockwise turn: radians in the setter, degrees by name.
        rotation: f32 = 0.0, Accepts::ANGLE;
        /// Mirrors the picture left to right.
        flip_x: bool = false, Accepts::TOGGLE;
        /// Mirrors it top to bottom.
        flip_y: bool = false, Accepts::TOGGLE;
        /// A colour with opacity, which multiplies the picture.
        modulate: Vec4 = Vec4::ONE, Accepts::RGBA;
        /// How it meets what is there, by its alpha. As a number: 0 over, 1 add, 2 subtract, 3 multiply.
        blend: Blend = Blend::Over, Accepts::BLEND;
        /// The columns and rows of a flipbook, into which `cell` or the whole picture is divided.
        grid: [u32; 2] = [1, 1], Flipbook::GRID;
        /// The frame of that flipbook that it starts on, counted from `first_frame`.
        frame: f32 = 0.0, Flipbook::FRAME;
        /// The frames that it moves on in a second.
        frame_rate: f32 = 0.0, Flipbook::RATE;
        /// The first of the grid's cells that it plays, counted from 0 along each row in turn.
        first_frame: u32 = 0, Flipbook::FIRST;
        /// Whether it starts again after its last frame, or holds that.
        frame_loop: bool = true, Accepts::TOGGLE;
    }
    optional {
        /// The part of a sprite sheet to show, in texels.
        cell: Rect, Accepts::CELL;
        /// How many frames its flipbook has. If unset, the rest of the grid.
        frame_count: u32, Flipbook::COUNT;
        /// A place in the world, where it is a billboard. It takes the place of `center`.
        position: Vec3, Accepts::POSITION_3D;
        /// In the 3D world, how far in front of geometry it starts to fade. 0 is off. If unset, up to a fifth of its size.
        soft: f32, Accepts::SOFT;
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

    /// A sprite of `size` world units about `position`, so its [`View`](crate::View) needs a camera.
    /// It is hidden by what is nearer.
    pub fn in_world(position: Vec3, size: Vec2) -> Self {
        Self { position: Some(position), size, ..Self::DEFAULT }
    }
}

#[derive(Clone, Copy)]
pub struct Shaders {
    opaque: ShaderId,
    blended: ShaderId,
    added: ShaderId,
    subtracted: ShaderId,
    multiplied: ShaderId,
}

impl Definition for Sprite {
    const NAME: &str = "sprite";
    const ROLES: &[(&str, ParameterRole)] = &[
        ("center", ParameterRole::Center),
        ("size", ParameterRole::Size),
        ("rotation", ParameterRole::Rotation),
        ("position", ParameterRole::Position),
    ];
    type Assets = Shaders;

    fn load(loader: &mut Loader<'_>) -> Result<Shaders> {
        let desc = |code| ShaderDesc::new("sprite", code).variants(Sampled::COUNT);
        let (desc, multiplier) =
            (desc(spirv!("sprite.frag")), desc(spirv!("sprite_multiply.frag")));
        Ok(Shaders {
            opaque: add_shader(loader, desc.blend(Blend::Replace)),
            blended: add_shader(loader, desc.blend(Blend::Over)),
            added: add_shader(loader, desc.blend(Blend::Add)),
            subtracted: add_shader(loader, desc.blend(Blend::Subtract)),
            multiplied: add_shader(loader, multiplier.blend(Blend::Multiply)),
        })
    }

    #[inline]
    fn draw_with_past(&self, painter: &mut Painter<'_>, past: &Past<'_>) -> Result<()> {
        self.paint(painter, past)
    }

    fn needs(&self) -> Needs {
        Needs::default().camera(self.position.is_some())
    }

    fn bounds(&self, _: &Painter<'_>) -> Option<Sphere> {
        Some(match self.position {
            Some(position) => Sphere::new(position, 0.5 * self.size.length()),
            None => Sphere::of_quad(self.center, self.size),
        })
    }
}

impl Effect for Sprite {
    fn draw(&self, painter: &mut Painter<'_>) -> Result<()> {
        self.paint(painter, &Past::default())
    }
}

impl Sprite {
    fn paint(&self, painter: &mut Painter<'_>, past: &Past<'_>) -> Result<()> {
        self.check()?;
        let shaders = painter.assets::<Self>()?;
        let texture = self.sprite.unwrap_or(painter.stock_texture(StockTexture::Figure));
        let info = texture_info(painter, texture, "sprite")?;
        let mut picture = Picture {
            texture: info,
            cell: self.cell,
            flip_x: self.flip_x,
            flip_y: self.flip_y,
            modulate: self.modulate,
        };
        picture.check_cell()?;
        let sheet = || picture.texture.size;
        picture.cell = flipbook_of!(self).cell_at(painter.time(), past, self.cell, sheet)?;
        let quad = Quad::new(self.center, self.size).rotation(self.rotation);
        let about_position = Quad { center: Vec2::ZERO, ..quad };
        let pixels = match self.position {
            _ if painter.is_tilted(self.position) => None,
            Some(position) => {
                painter.billboard(position)?.and_then(|it| Some(it.quad(about_position)?.size))
            }
            None => Some(self.size * painter.transform().scale()),
        };
        let parts = [picture.visible_part(pixels)];
        let shape = match self.position {
            Some(position) => Shape::Billboard(position, about_position),
            None => Shape::Parts(quad, &parts),
        };
        // The shader that replaces would take two draws to fade.
        let is_in_world = self.position.is_some() || painter.is_in_world();
        let is_soft = is_in_world && self.soft != Some(0.0) && painter.has_readable_depth();
        let may_fade = is_soft || painter.is_tilted(self.position);
        let shader = match self.blend {
            Blend::Add => shaders.added,
            Blend::Subtract => shaders.subtracted,
            Blend::Multiply => shaders.multiplied,
            _ if info.min.w == 1.0 && self.modulate.w == 1.0 && !may_fade => shaders.opaque,
            _ => shaders.blended,
        };
        let draw = Draw::new(shader, shape).variant(picture.sampled(painter, pixels) as u32);
        let draw = self.soft.map_or(draw, |distance| draw.soft(distance));
        painter.draw(draw.texture(0, texture).art(&picture.art()))
    }
}
