//! How the outline of a ribbon is drawn.

use ashfx_shader::Blend;
use glam::{Vec3, Vec4};

use super::{
    Ribbon,
    outline::{Outline, Rib},
    spine::Spine,
};
use crate::{
    builtin::support::{add_shader, phase, texture_info},
    draw::{Draw, Generated, Painter, Shape},
    effect::Loader,
    error::Result,
    handle::ShaderId,
    limits::MAX_GENERATED_BYTES,
    resources::ShaderDesc,
};

const RIBS_IN_DRAW: usize = MAX_GENERATED_BYTES as usize / size_of::<Rib>();

push_block! {
    "ribbon.frag", "ribbon_multiply.frag" => struct Look {
        color: Vec4,
        gradient_row: u32,
        u_scale: f32,
        u_offset: f32,
        feather: f32,
    }
}

/// Each is a variant.
enum Pictured {
    Plain,
    Stretched,
    Tiled,
}

#[derive(Clone, Copy)]
pub struct Shaders {
    blended: ShaderId,
    added: ShaderId,
    subtracted: ShaderId,
    multiplied: ShaderId,
}

impl Shaders {
    pub(super) fn load(loader: &mut Loader<'_>) -> Self {
        let mut add = |code, blend| {
            let desc = ShaderDesc::new("ribbon", code).for_generated(spirv!("ribbon.vert"));
            add_shader(
                loader,
                desc.push_size(size_of::<Look>()).variants(Pictured::Tiled as u32 + 1).blend(blend),
            )
        };
        Self {
            blended: add(spirv!("ribbon.frag"), Blend::Over),
            added: add(spirv!("ribbon.frag"), Blend::Add),
            subtracted: add(spirv!("ribbon.frag"), Blend::Subtract),
            multiplied: add(spirv!("ribbon_multiply.frag"), Blend::Multiply),
        }
    }
}

impl Ribbon {
    /// `ends` are the shares of the length that the spine's first and last node have.
    pub(super) fn draw_spine(
        &self,
        painter: &mut Painter<'_>,
        spine: &Spine<'_>,
        ends: [f32; 2],
        seed: u32,
    ) -> Result<()> {
        let share_per_unit = (ends[1] - ends[0]) / spine.length();
        let Some(last) = spine.nodes.last().filter(|_| share_per_unit.is_normal()) else {
            return Ok(());
        };
        let [of_width, of_color] = [seed >> 16, seed & 0xffff].map(|bits| bits as f32 / 65_535.0);
        let color = self.color.low().lerp(self.color.high(), of_color);
        let (u_scale, u_at_start) = match self.tile_length {
            Some(tile) => {
                let scale = 1.0 / (tile * last.scale * share_per_unit.abs());
                (scale, -scale * ends[0].min(ends[1]))
            }
            None => (1.0, 0.0),
        };
        let look = Look {
            color: color * self.color.palette_gradient().map_or(Vec4::ONE, |it| it.at(of_color)),
            gradient_row: self.color.gradient().map_or(Ok(0), |it| painter.gradient_row(it))?,
            u_scale,
            u_offset: u_at_start - phase(painter.time(), self.scroll),
            feather: self.feather,
        };
        let mut outline = Outline::new(self, of_width, [ends[0], share_per_unit]);
        for nodes in spine.nodes.chunk_by(|_, next| !next.is_cut).filter(|nodes| nodes.len() > 1) {
            outline.trace(nodes);
            if share_per_unit < 0.0 {
                // It was traced from its end, which would mirror its texture.
                for rib in &mut outline.ribs {
                    rib.edges.reverse();
                    rib.reaches.reverse();
                }
            }
            for first in (0..outline.ribs.len() - 1).step_by(RIBS_IN_DRAW - 1) {
                let ribs = &outline.ribs[first..outline.ribs.len().min(first + RIBS_IN_DRAW)];
                self.draw_ribs(painter, ribs, &look, self.greatest_width() * last.scale)?;
            }
        }
        Ok(())
    }

    fn draw_ribs(
        &self,
        painter: &mut Painter<'_>,
        ribs: &[Rib],
        look: &Look,
        width: f32,
    ) -> Result<()> {
        let points = ribs.iter().flat_map(|rib| [rib.middle, rib.edges[0], rib.edges[1]]);
        let bounds = points.fold([Vec3::INFINITY, Vec3::NEG_INFINITY], |[least, most], vertex| {
            [least.min(vertex.point), most.max(vertex.point)]
        });
        let quads = Generated::quads(2 * (ribs.len() as u32 - 1));
        let quads = quads.piece_size(width).data_bytes(bytemuck::cast_slice(ribs));
        let is_3d = self.position.is_some() || painter.is_in_world();
        let quads = if is_3d { quads.in_world(bounds) } else { quads.flat(bounds) };
        let shaders = painter.assets::<Self>()?;
        let shader = match self.blend {
            Blend::Add => shaders.added,
            Blend::Subtract => shaders.subtracted,
            Blend::Multiply => shaders.multiplied,
            _ => shaders.blended,
        };
        let draw = Draw::new(shader, Shape::Generated(&quads)).push(look);
        let draw = self.soft.map_or(draw, |distance| draw.soft(distance));
        let Some(texture) = self.sprite else {
            return painter.draw(draw.variant(Pictured::Plain as u32));
        };
        texture_info(painter, texture, "sprite")?;
        let wraps = self.tile_length.is_some() || self.scroll != 0.0;
        let pictured = if wraps { Pictured::Tiled } else { Pictured::Stretched };
        painter.draw(draw.variant(pictured as u32).texture(0, texture))
    }
}
