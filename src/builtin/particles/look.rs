//! What a particle is drawn as: a sprite, a mesh or a streak.

use glam::{Mat4, Vec3, Vec4};

use super::{Particles, defaults::largest, emit::Emitted, shaded::ShadedParticles, tier::Tier};
use crate::{
    builtin::art::Picture,
    draw::{Cull, Draw, Generated, Painter, Shape},
    effect::{PARTICLE_SPRITE_SLOT, PARTICLE_VARIANTS, Past, with_material},
    error::Result,
    handle::MeshId,
    sphere::Sphere,
};

const _: () = assert!(PARTICLE_VARIANTS == 2 * Tier::COUNT);

#[derive(Clone, Copy)]
enum Look {
    Sprite,
    /// With how far it reaches from its origin, where its model puts it.
    Mesh {
        mesh: MeshId,
        model: Mat4,
        reach: f32,
    },
    Streak {
        seconds: f32,
    },
}

impl Particles {
    /// Draws each particle as this mesh. A mesh that is 1 unit across is drawn `size` across.
    pub fn mesh(self, mesh: MeshId) -> Self {
        Self { mesh: Some((mesh, Mat4::IDENTITY)), ..self }
    }

    fn look(&self, painter: &Painter<'_>) -> Result<Look> {
        Ok(match self.mesh {
            Some((mesh, model)) => {
                Look::Mesh { mesh, model, reach: painter.mesh_bounds(mesh, model)?.reach() }
            }
            None if self.streak > 0.0 => Look::Streak { seconds: self.streak },
            None => Look::Sprite,
        })
    }

    /// What stands for `proportions` if they are unset.
    fn shape_as(&self, look: Look, picture: Option<&Picture>) -> Vec3 {
        if matches!(look, Look::Sprite) { self.shape_of(picture) } else { Vec3::ONE }
    }

    /// How far a vertex can be from the path of a particle with that `size` and `stretch`.
    fn radius_as(&self, look: Look, size: Vec3, stretch: f32) -> f32 {
        match look {
            Look::Sprite => self.picture_radius(size, stretch),
            Look::Mesh { reach, .. } => reach * (size.max_element() + stretch),
            Look::Streak { .. } => 0.5 * size.x * largest(&self.streak_width, 1.0),
        }
    }

    /// A sphere that holds it at any time.
    pub(super) fn whole_bounds(&self, painter: &Painter<'_>) -> Result<Sphere> {
        let look = self.look(painter)?;
        let shape = self.shape_as(look, self.picture(painter)?.as_ref());
        Ok(self.sphere(shape, |size, stretch| self.radius_as(look, size, stretch)))
    }

    /// With the library's shaders, unless `user` has one.
    pub(super) fn draw_with(
        &self,
        painter: &mut Painter<'_>,
        past: &Past<'_>,
        user: Option<&ShadedParticles>,
    ) -> Result<()> {
        self.check()?;
        let (look, picture) = (self.look(painter)?, self.picture(painter)?);
        let picture = picture.as_ref();
        self.emit(painter, past, self.shape_as(look, picture), |painter, emitted| {
            match (look, user) {
                (Look::Sprite, None) => self.draw_sprites(painter, emitted, picture),
                _ => self.draw_any(painter, emitted, look, picture, user),
            }
        })
    }

    /// With `ashfx_particle_vertex.glsl`, which can make any look.
    fn draw_any(
        &self,
        painter: &mut Painter<'_>,
        mut emitted: Emitted<'_>,
        look: Look,
        picture: Option<&Picture>,
        user: Option<&ShadedParticles>,
    ) -> Result<()> {
        emitted.set_look(self.numbers_of(look, painter)?);
        let displacement = user.map_or(0.0, |user| user.displacement() * emitted.scale);
        let radius = self.radius_as(look, emitted.size, emitted.stretch) + displacement;
        let count = emitted.count;
        let pieces = match look {
            Look::Sprite => emitted.shape(Generated::quads(count), radius),
            Look::Streak { .. } => {
                emitted.shape(Generated::strips(count, self.streak_segments), radius)
            }
            // A solid meets geometry with a hard edge.
            Look::Mesh { mesh, .. } => {
                emitted.shape(Generated::meshes(count, mesh), radius).piece_size(0.0)
            }
        };
        let material = user.and_then(ShadedParticles::material);
        let chooses_faces = self.cull.is_some() || material.is_some();
        let pieces = if chooses_faces { pieces } else { pieces.hide_inner_faces() };
        let shape = Shape::Generated(&pieces);
        let draw = match user {
            Some(user) => user.draw_over(shape),
            None => Draw::new(painter.assets::<Self>()?.looks.with(self.blend), shape),
        };
        let draw = draw.variant(emitted.tier as u32 + Tier::COUNT * u32::from(picture.is_some()));
        let draw = self.finish(draw);
        let draw = material.map_or(draw, |it| with_material(draw, it, self.soft));
        // A streak has only the side that faces the camera, however its strip twists.
        let is_one_sided = material.is_some() && matches!(look, Look::Streak { .. });
        let draw = if is_one_sided { draw.cull(Cull::None) } else { draw };
        match self.sprite.zip(picture) {
            Some((sprite, picture)) => {
                painter.draw(draw.texture(PARTICLE_SPRITE_SLOT, sprite).art(&picture.art()))
            }
            None => painter.draw(draw),
        }
    }

    /// Gives a draw of any look its way of meeting depth.
    pub(super) fn finish<'a>(&self, draw: Draw<'a>) -> Draw<'a> {
        let draw = draw.depth_write(self.depth_write).cull(self.cull.unwrap_or_default());
        self.soft.map_or(draw, |distance| draw.soft(distance))
    }

    /// What `ashfx_particle_vertex.glsl` takes from the emitter's block.
    fn numbers_of(&self, look: Look, painter: &mut Painter<'_>) -> Result<[Vec4; 4]> {
        Ok(match look {
            Look::Sprite => [Vec4::ZERO; 4],
            Look::Mesh { model, .. } => [
                model.row(0),
                model.row(1),
                model.row(2),
                Vec4::new(self.streak, 0.0, 0.0, self.shading),
            ],
            Look::Streak { seconds } => {
                let width = self.streak_width.as_ref();
                let width_row =
                    width.and_then(|it| it.curve(0)).map_or(Ok(0), |it| painter.curve_row(it))?;
                let color = &self.streak_color;
                let color_row = color.gradient().map_or(Ok(0), |it| painter.gradient_row(it))?;
                let palette_row =
                    color.palette_gradient().map_or(Ok(0), |it| painter.gradient_row(it))?;
                let widths = width.map_or(Vec3::ONE, |it| Vec3::new(it.low(), it.high(), 0.0));
                let rows = Vec4::new(seconds, width_row as f32, color_row as f32, 0.0);
                [widths.extend(palette_row as f32), color.low(), color.high(), rows]
            }
        })
    }
}
