//! The screen's mip levels. Each halves the last bilinearly and blurs it, as in Godot 4.
//!
//! Levels 1 and up lie side by side in one image, where `ashfx_blur.glsl` finds them.

use glam::{IVec2, UVec2, Vec2};

use super::{
    InputImage,
    filter::{Filter, Filters, Kernel, Plane, Tap, centers},
};
use crate::{geometry::Area, limits::MAX_IMAGE_SIZE};

const SIDES: [Tap; 3] = [
    Tap { distance: 1.0, weight: 0.189_879 },
    Tap { distance: 2.0, weight: 0.131_514 },
    Tap { distance: 3.0, weight: 0.071_303 },
];

/// `asked`, or the level of one texel if that is lower.
pub(super) fn highest(asked: f32, viewport: UVec2) -> f32 {
    asked.min(viewport.max_element().max(1).ilog2() as f32)
}

/// A level from 1 up. Each has a spare column and row, which a filter may touch with no weight.
fn plane(image: InputImage, level: u32, viewport: UVec2) -> Plane {
    let longest = viewport.max_element();
    Plane {
        image,
        size: (viewport >> level).max(UVec2::ONE),
        origin: IVec2::new((longest - (longest >> (level - 1)) + level - 1) as i32, 0),
        image_size: UVec2::new(longest + MAX_IMAGE_SIZE.ilog2(), (viewport.y / 2).max(1) + 1),
    }
}

/// Lists the passes that let `image` be read over `sampled` at every level up to `highest`, and
/// returns what they read of the screen.
pub(super) fn add_passes(
    filters: &mut Filters<'_>,
    image: InputImage,
    highest: u32,
    sampled: Area,
) -> Area {
    let viewport = filters.screen.size;
    // Each level is blurred across into this one image, and from there down into its own plane.
    let rows = filters.list.scratch.new_image();
    let rows_size = plane(image, 1, viewport).size + 1;
    let mut for_next_level = Area::NONE;
    for level in (1..=highest).rev() {
        let to = plane(image, level, viewport);
        let from = if level == 1 { filters.screen } else { plane(image, level - 1, viewport) };
        let rows = Plane { image: rows, origin: IVec2::ZERO, image_size: rows_size, ..to };

        let shrink = to.size.as_vec2() / viewport.as_vec2();
        let [first, last] = centers(sampled).map(|center| center * shrink);
        let area = Area::sampled_by(first, last, to.size).union(&for_next_level);
        let down = Filter::new(rows, to, Kernel::Line { direction: Vec2::Y, sides: &SIDES });
        let area = filters.add(&down, with_spare(area, to.size));

        // Each tap lands on the centre of a texel of this level, so this pass also halves.
        let scale = from.size.as_vec2() / to.size.as_vec2();
        let kernel = Kernel::Line { direction: Vec2::X * scale, sides: &SIDES };
        let across = Filter { scale, inset: 0.5 * scale, ..Filter::new(from, rows, kernel) };
        for_next_level = filters.add(&across, with_spare(area, to.size));
    }
    for_next_level
}

/// Adds the spare column and row to an area that reaches them.
fn with_spare(area: Area, size: UVec2) -> Area {
    Area { max: area.max + IVec2::from(area.max.cmpeq(size.as_ivec2())), ..area }
}
