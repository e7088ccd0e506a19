//! Particles as sprites.

use ashfx_shader::Blend;
use glam::{Vec3, Vec4};

use super::{Orient, Particles, emit::Emitted, tier::Tier};
use crate::{
    builtin::{
        art::{Picture, Sampled},
        support::{add_shader, texture_info},
    },
    draw::{Draw, Generated, Painter, Shape},
    effect::{Loader, PARTICLE_VARIANTS},
    error::Result,
    geometry::Rect,
    handle::ShaderId,
    resources::ShaderDesc,
};

/// How `particle.glsl` finds a particle's picture. Those between the first and the last are as [`Sampled`] has them.
#[derive(Clone, Copy)]
enum Pictured {
    Dot,
    Even,
    Squashed,
    AnyTexture,
    TopLevel,
}

impl Pictured {
    const COUNT: u32 = 5;
}

#[derive(Clone, Copy)]
pub struct Shaders {
    sprites: Blends,
    /// For meshes and streaks.
    pub(super) looks: Blends,
}

impl Shaders {
    pub(super) fn load(loader: &mut Loader<'_>) -> Self {
        let sprites = [spirv!("particle.frag"), spirv!("particle_multiply.frag")];
        let looks = [spirv!("particle_look.frag"), spirv!("particle_look_multiply.frag")];
        Self {
            sprites: Blends::load(
                loader,
                spirv!("particle.vert"),
                sprites,
                Tier::COUNT * Pictured::COUNT,
            ),
            looks: Blends::load(loader, spirv!("particle_look.vert"), looks, PARTICLE_VARIANTS),
        }
    }
}

/// A shader for each blend.
#[derive(Clone, Copy)]
pub(super) struct Blends {
    blended: ShaderId,
    added: ShaderId,
    subtracted: ShaderId,
    multiplied: ShaderId,
}

impl Blends {
    fn load(
        loader: &mut Loader<'_>,
        vertex: &'static [u8],
        [fragment, multiplier]: [&'static [u8]; 2],
        variants: u32,
    ) -> Self {
        let mut add = |code, blend| {
            let desc = ShaderDesc::new("particles", code).for_generated(vertex);
            add_shader(loader, desc.variants(variants).blend(blend))
        };
        Self {
            blended: add(fragment, Blend::Over),
            added: add(fragment, Blend::Add),
            subtracted: add(fragment, Blend::Subtract),
            multiplied: add(multiplier, Blend::Multiply),
        }
    }

    pub(super) fn with(&self, blend: Blend) -> ShaderId {
        match blend {
            Blend::Add => self.added,
            Blend::Subtract => self.subtracted,
            Blend::Multiply => self.multiplied,
            _ => self.blended,
        }
    }
}

impl Particles {
    /// `None` for the soft dot.
    pub(super) fn picture(&self, painter: &Painter<'_>) -> Result<Option<Picture>> {
        let Some(sprite) = self.sprite else { return Ok(None) };
        let texture = texture_info(painter, sprite, "sprite")?;
        let picture =
            Picture { texture, cell: self.cell, flip_x: false, flip_y: false, modulate: Vec4::ONE };
        picture.check_cell()?;
        Ok(Some(picture))
    }

    /// The proportions of one frame of its picture.
    pub(super) fn shape_of(&self, picture: Option<&Picture>) -> Vec3 {
        let texels = picture.and_then(|it| {
            it.cell.map(|cell| cell.size).or(it.texture.size.map(|it| it.as_vec2()))
        });
        let frame = texels.map(|texels| texels / self.grid_size()).filter(|frame| frame.x > 0.0);
        Vec3::new(1.0, frame.map_or(1.0, |frame| (frame.y / frame.x).min(1e4)), 1.0)
    }

    fn pictured(&self, painter: &Painter<'_>, picture: &Picture) -> Pictured {
        let faces_camera = matches!(self.orientation(), Orient::Camera | Orient::Velocity)
            && !painter.facing().is_tilted();
        let keeps_shape = faces_camera && self.proportions.is_none() && self.stretch.is_none();
        let pixels = picture.texture.size.filter(|_| keeps_shape).map(|texels| texels.as_vec2());
        match picture.sampled(painter, pixels) {
            Sampled::Even | Sampled::Squashed if !self.mipmaps => Pictured::TopLevel,
            Sampled::Even => Pictured::Even,
            Sampled::Squashed => Pictured::Squashed,
            _ => Pictured::AnyTexture,
        }
    }

    /// A point round a thin particle would be mostly empty.
    fn is_roughly_square(&self, picture: Option<&Picture>) -> bool {
        let keeps_shape = self.proportions.is_none() && self.stretch.is_none();
        keeps_shape && (0.5..=2.0).contains(&self.shape_of(picture).y)
    }

    /// The part of each quad that is drawn. A clear margin is left out where it can change nothing.
    fn drawn_part(&self, painter: &Painter<'_>, picture: &Picture, pictured: Pictured) -> Rect {
        // Mip levels spread into the margin, and several samples would show the new edge.
        let is_needless = matches!(pictured, Pictured::TopLevel)
            && self.grid.is_none()
            && !self.depth_write
            && !painter.view.target.is_multisampled();
        if is_needless { picture.texture.visible_part } else { Rect::UNIT }
    }

    pub(super) fn draw_sprites(
        &self,
        painter: &mut Painter<'_>,
        mut emitted: Emitted<'_>,
        picture: Option<&Picture>,
    ) -> Result<()> {
        let shader = painter.assets::<Self>()?.sprites.with(self.blend);
        let radius = self.picture_radius(emitted.size, emitted.stretch);
        let pictured = picture.map_or(Pictured::Dot, |it| self.pictured(painter, it));
        let part = picture.map_or(Rect::UNIT, |it| self.drawn_part(painter, it, pictured));
        emitted.set_look([
            Vec4::from((part.min(), part.max())),
            Vec4::ZERO,
            Vec4::ZERO,
            Vec4::ZERO,
        ]);
        let mut quads = emitted.shape(Generated::quads(emitted.count), radius);
        if self.is_roughly_square(picture) {
            quads = quads.allow_points(emitted.size.truncate().length());
        }
        let variant = emitted.tier as u32 + Tier::COUNT * pictured as u32;
        let draw = self.finish(Draw::new(shader, Shape::Generated(&quads)).variant(variant));
        match self.sprite.zip(picture) {
            Some((sprite, picture)) => painter.draw(draw.texture(0, sprite).art(&picture.art())),
            None => painter.draw(draw),
        }
    }
}
