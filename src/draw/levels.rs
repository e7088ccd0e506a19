//! The screen's mip levels. Each halves the last bilinearly and blurs it, as in Godot.
//!
//! Levels 1 and up lie side by side in one image, where `ashfx_blur.glsl` and the `screen.glsl` of
//! Godot shaders find them.

use ashfx_shader::bindings::LevelKind;
use glam::{IVec2, UVec2, Vec2};

use super::{
    InputImage,
    filter::{Filter, Filters, Kernel, Plane, Tap, centers},
};
use crate::{geometry::Area, handle::Key, limits::MAX_IMAGE_SIZE, resources::Encoding};

const SIDES: [Tap; 3] = [
    Tap { distance: 1.0, weight: 0.189_879 },
    Tap { distance: 2.0, weight: 0.131_514 },
    Tap { distance: 3.0, weight: 0.071_303 },
];

/// Godot 3 blurs down with these, and takes `SIDES` across at half the distance.
const NARROW_SIDES: [Tap; 3] = [
    Tap { distance: 1.0, weight: 0.244_77 },
    Tap { distance: 2.0, weight: 0.061_36 },
    Tap { distance: 2.0, weight: 0.0 },
];

/// A level with no more than this share in a read cannot be seen, and is not built.
pub(super) const LEAST_LEVEL: f64 = 1.0 / 256.0;

/// The bits of the variant of `godot_level.frag`.
const IS_CONVERTED: u32 = 1;
const CLAMPS_PAIRS: u32 = 2;

/// How the levels of one draw are made.
#[derive(Clone, Copy)]
pub(super) struct Recipe {
    pub kind: LevelKind,
    /// The screen's.
    pub encoding: Encoding,
    pub godot_shader: Key,
}

impl Recipe {
    fn add(self, filters: &mut Filters<'_>, filter: &Filter<'_>, area: Area) -> Area {
        let edges = match self.kind {
            LevelKind::Library => return filters.add(filter, area),
            LevelKind::Godot3 => 0,
            LevelKind::Godot4 => CLAMPS_PAIRS,
        };
        let is_converted =
            filter.from.image == InputImage::Screen && self.encoding != Encoding::Srgb;
        let variant = edges | if is_converted { IS_CONVERTED } else { 0 };
        filters.add_with(self.godot_shader, variant, filter, area)
    }
}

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
    recipe: Recipe,
    image: InputImage,
    highest: u32,
    sampled: Area,
) -> Area {
    let viewport = filters.screen.size;
    let is_godot_3 = recipe.kind == LevelKind::Godot3;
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
        let sides = if is_godot_3 { &NARROW_SIDES } else { &SIDES };
        let down = Filter::new(rows, to, Kernel::Line { direction: Vec2::Y, sides });
        let area = recipe.add(filters, &down, with_spare(area, to.size));

        // The taps lie round the centre of a texel of this level, so this pass also halves.
        let scale = from.size.as_vec2() / to.size.as_vec2();
        let direction = Vec2::X * if is_godot_3 { 0.5 * scale } else { scale };
        let kernel = Kernel::Line { direction, sides: &SIDES };
        let inset = if is_godot_3 { Vec2::splat(0.5) } else { 0.5 * scale };
        let across = Filter { scale, inset, ..Filter::new(from, rows, kernel) };
        for_next_level = recipe.add(filters, &across, with_spare(area, to.size));
    }
    for_next_level
}

/// Adds the spare column and row to an area that reaches them.
fn with_spare(area: Area, size: UVec2) -> Area {
    Area { max: area.max + IVec2::from(area.max.cmpeq(size.as_ivec2())), ..area }
}
