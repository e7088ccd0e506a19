//! The pass that measures a picture's brightness for the manga.

use glam::Vec2;

use super::support::add_shader;
use crate::{
    draw::{Draw, Painter, Reads, Shape},
    effect::Loader,
    error::Result,
    geometry::Rect,
    handle::ShaderId,
    resources::ShaderDesc,
};

/// Where `manga.frag` finds the result.
const SLOT: u32 = 1;

push_block! {
    "manga_meter.frag" => struct Push {
        focus: Vec2,
        gain: f32,
        tolerance: f32,
    }
}

#[derive(Clone, Copy)]
pub(super) struct Meter(ShaderId);

impl Meter {
    pub fn load(loader: &mut Loader<'_>) -> Self {
        let desc = ShaderDesc::new("manga meter", spirv!("manga_meter.frag")).for_scratch();
        Self(add_shader(loader, desc.push_size(size_of::<Push>())))
    }

    /// Measures the picture round `focus`, and then draws `page`. Its `exposure` is kept within so many `stops` of the result.
    pub fn draw(
        self,
        painter: &mut Painter<'_>,
        page: Draw<'_>,
        focus: Vec2,
        exposure: f32,
        stops: f32,
    ) -> Result<()> {
        let focus = focus.clamp(Vec2::ZERO, Vec2::ONE);
        let push = Push { focus, gain: gain_of(exposure), tolerance: gain_of(stops) };
        let middle = 0.5 * painter.size();
        // A quad would be tilted with the page, and miss the middle.
        let shape = match painter.is_tilted(None) {
            true => Shape::Full,
            false => Shape::Quad(Rect::from_corners(middle - 2.0, middle + 2.0).into()),
        };
        let pass = Draw::new(self.0, shape).push(&push).in_pixels().reads(Reads::Everything);
        painter.draw_with_passes(&[pass], page.scratch(SLOT, 0).reads(Reads::Everything))
    }
}

/// What so many stops multiply an encoded value by. Those are close to light to the power of 1 / 2.2.
pub(super) fn gain_of(stops: f32) -> f32 {
    (stops / 2.2).exp2()
}
