//! Shows a trail as water: soft, bright inside, foaming and refracting.

use ashfx_shader::Blend;
use glam::{Vec2, Vec3};

use super::{State, Trail};
use crate::{
    builtin::support::{add_shader, phase},
    draw::{Draw, Painter, Reads, Shape},
    effect::Loader,
    error::Result,
    geometry::Rect,
    handle::ShaderId,
    resources::ShaderDesc,
};

/// The texels of fall after which the streaks repeat. `trail_water.frag` has it too.
const FLOW_PERIOD: f64 = 512.0;

push_block! {
    "trail_water.frag" => struct Push {
        color: [f32; 4],
        core_color: Vec3,
        core: f32,
        foam_color: Vec3,
        foam: f32,
        corner: Vec2,
        scale: Vec2,
        size: Vec2,
        levels: Vec2,
        fallen: f32,
        softness: f32,
        thickness: f32,
        refraction: f32,
    }
}

#[derive(Clone, Copy)]
pub(super) struct WaterShaders {
    blended: ShaderId,
    refracting: ShaderId,
}

impl WaterShaders {
    pub fn load(loader: &mut Loader<'_>) -> Self {
        let desc = ShaderDesc::new("trail water", spirv!("trail_water.frag"))
            .push_size(size_of::<Push>())
            .blend(Blend::Over);
        Self {
            blended: add_shader(loader, desc),
            refracting: add_shader(loader, desc.premultiplied_blend(Blend::Replace)),
        }
    }
}

impl Trail<'_> {
    /// Whether it takes more than one flat colour where the canvas is wet.
    pub(super) fn is_water(&self) -> bool {
        self.inverted || self.softness + self.core + self.foam + self.refraction > 0.0
    }

    /// For a canvas of `size` texels that is up to date.
    pub(super) fn show_water(
        &self,
        painter: &mut Painter<'_>,
        state: &mut State,
        size: Vec2,
    ) -> Result<()> {
        state.wetness.parts(&mut state.parts);
        let painted = state.parts.drain(..).reduce(|all, part| all.union(&part));
        // A soft edge sways and spreads beyond the paint, and filtering adds a texel.
        let margin = (3.0 * self.softness + 1.0) / size;
        let (part, levels) = match painted {
            Some(_) if self.inverted => (Rect::UNIT, Vec2::X),
            Some(part) => (Rect::from_corners(part.min() - margin, part.max() + margin), Vec2::Y),
            // A dry canvas is not stepped, so it may still hold old paint.
            None if self.inverted => (Rect::UNIT, Vec2::ONE),
            None => return Ok(()),
        };
        let transform = painter.transform();
        let push = Push {
            color: painter.target_color(self.color.truncate()).extend(self.color.w).to_array(),
            core_color: painter.target_color(self.core_color),
            core: self.core,
            foam_color: painter.target_color(self.foam_color),
            foam: self.foam,
            corner: transform.to_pixel(self.rect.min()),
            scale: size / self.rect.size,
            size,
            levels,
            fallen: phase(painter.time(), (FLOW_PERIOD * self.fall_interval).recip()),
            softness: self.softness,
            thickness: self.thickness,
            refraction: self.refraction,
        };
        let shaders = painter.assets::<Trail<'static>>()?.water;
        let reach = self.refraction * transform.x_axis().abs().element_sum();
        let (shader, reads) = match self.refraction > 0.0 {
            true => (shaders.refracting, Reads::Within(reach)),
            false => (shaders.blended, Reads::Nothing),
        };
        let parts = [part];
        let draw = Draw::new(shader, Shape::Parts(transform.rect(self.rect), &parts)).in_pixels();
        painter.draw(draw.push(&push).canvas(0, self.canvas).reads(reads))
    }
}
