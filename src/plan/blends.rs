//! Draws whose blend the hardware would get wrong on the target.
//!
//! They are drawn on the *blend image*, which is clear and holds linear light, so triangles that
//! overlap still add up. In their places in the wave's pass, a draw applies that image to the screen.
//! Each reads all that it writes, so those of one wave do not overlap, and they share one pass.

use super::{
    Load, PassRole, PlannedDraw,
    builder::{Builder, WavePass, footprints},
    depth::DepthUse,
    transients,
    waves::WaveEntry,
};
use crate::{draw::Footprint, geometry::Area, resources::Image};

impl Builder<'_> {
    fn blend_image(&mut self) -> Image {
        let spec = transients::blend_image(&self.view.target);
        *self.blend_image.get_or_insert_with(|| self.out.add_transient(spec))
    }

    /// Adds the pass of those draws at `entries` that blend apart, which sample `screen`.
    #[cold]
    pub(super) fn blend_pass(&mut self, entries: &[WaveEntry], screen: Image, depth: DepthUse) {
        let color = self.blend_image();
        let sampled_depth = self.sampled_depth(depth);
        let first = self.out.draws.len();
        let mut area = Area::NONE;
        for footprint in footprints(self.list, entries).filter(|it| it.blends_apart) {
            area = area.union(&footprint.writes);
            self.out.add_target_draw(footprint, screen, sampled_depth);
        }
        let draws = first..self.out.draws.len();
        let role = PassRole::Blend;
        self.wave_pass(WavePass { role, color, area, load: Load::Clear, draws, depth });
    }

    /// Adds the draw that applies to `screen` what one that blends apart left on the blend image.
    #[cold]
    pub(super) fn apply_blend(&mut self, footprint: Footprint, screen: Image) {
        let image = self.blend_image();
        let drawn = &self.list.draws[footprint.draw as usize];
        let target = &self.view.target;
        let shader = &self.resources.shaders[drawn.shader];
        let blend = shader.blend_on(self.view.encoding, target.is_premultiplied);
        let copier = self.resources.copiers.blend(blend, target.samples);
        let draw = self.list.add_copy(copier, image, drawn.owner);
        let scissor = footprint.writes;
        self.list.confine(draw, scissor, self.view.size);
        self.out.draws.push(PlannedDraw { draw, scissor, screen: Some(screen), depth: None });
    }
}
