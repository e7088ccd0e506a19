//! Draws whose blend the hardware would get wrong on the target.
//!
//! They are drawn on the *blend image*, which is clear and holds linear light, so triangles that
//! overlap still add up. In their places in the wave's pass, a draw applies that image to the screen.
//! Each reads all that it writes, so those of one wave do not overlap, and they share one pass.
//! Only `CopyMode::Once` inside the host's pass lets them overlap. Each kind of blend then has an image.

use ashfx_shader::Blend;

use super::{
    Load, PassRole, PlannedDraw,
    builder::{Builder, WavePass, footprints},
    depth::DepthUse,
    transients,
    waves::WaveEntry,
};
use crate::{
    draw::Footprint,
    geometry::Area,
    resources::{Copiers, Image},
};

impl Builder<'_> {
    fn blend_image(&mut self, number: usize) -> Image {
        let spec = transients::blend_image(&self.view.target);
        *self.blend_images[number].get_or_insert_with(|| self.out.add_transient(spec))
    }

    fn blend_of(&self, footprint: &Footprint) -> Blend {
        let shader = &self.resources.shaders[self.list.draws[footprint.draw as usize].shader];
        shader.blend_on(self.view.encoding, self.view.target.is_premultiplied)
    }

    /// Which of `blend_images` a draw is on.
    fn blend_image_of(&self, footprint: &Footprint) -> usize {
        match self.may_blends_overlap {
            true => Copiers::blend_operation(self.blend_of(footprint)) as usize,
            false => 0,
        }
    }

    /// Adds the passes of those draws at `entries` that blend apart, which sample `screen`.
    #[cold]
    pub(super) fn blend_passes(&mut self, entries: &[WaveEntry], screen: Image, depth: DepthUse) {
        let sampled_depth = self.sampled_depth(depth);
        let images = if self.may_blends_overlap { self.blend_images.len() } else { 1 };
        for number in 0..images {
            let first = self.out.draws.len();
            let mut area = Area::NONE;
            for footprint in footprints(self.list, entries) {
                if footprint.blends_apart && self.blend_image_of(footprint) == number {
                    area = area.union(&footprint.writes);
                    self.out.add_target_draw(footprint, screen, sampled_depth);
                }
            }
            let draws = first..self.out.draws.len();
            if !draws.is_empty() {
                let (role, color) = (PassRole::Blend, self.blend_image(number));
                self.wave_pass(WavePass { role, color, area, load: Load::Clear, draws, depth });
            }
        }
    }

    /// Adds the draw that applies to `screen` what one that blends apart left on the blend image.
    #[cold]
    pub(super) fn apply_blend(&mut self, footprint: Footprint, screen: Image) {
        let image = self.blend_image(self.blend_image_of(&footprint));
        let drawn = &self.list.draws[footprint.draw as usize];
        let copier =
            self.resources.copiers.blend(self.blend_of(&footprint), self.view.target.samples);
        let draw = self.list.add_copy(copier, image, drawn.owner);
        let scissor = footprint.writes;
        self.list.confine(draw, scissor, self.view.size);
        self.out.draws.push(PlannedDraw { draw, scissor, screen: Some(screen), depth: None });
    }
}
