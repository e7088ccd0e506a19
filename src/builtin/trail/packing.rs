//! How a canvas holds its texels. It mirrors `trail_packing.glsl`.

use glam::{UVec2, Vec2};

use crate::geometry::{Quad, Rect};

/// As a number, it is the variant of the shaders of a step.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Packing {
    /// Each pixel in the left quarter of the image holds four texels, so a step shades a quarter as many.
    #[default]
    Bits,
    /// Each pixel is a texel, so that water can filter them.
    Pixels,
}

impl Packing {
    pub const VARIANTS: u32 = 2;
    /// The most texels in a pixel.
    pub const MOST: u32 = 4;

    /// How many share a pixel.
    pub fn texels(self) -> u32 {
        if self == Self::Bits { Self::MOST } else { 1 }
    }

    /// The pixels that hold a canvas of `size` texels. `parts` of the canvas become parts of those.
    pub fn place(self, size: UVec2, parts: [&mut [Rect]; 2]) -> Quad {
        let texels = self.texels();
        let width = size.x.div_ceil(texels);
        let filled = Vec2::new(size.x as f32 / (width * texels) as f32, 1.0);
        for part in parts.into_iter().flatten() {
            *part = Rect::from_corners(part.min() * filled, part.max() * filled);
        }
        Rect::from_corners(Vec2::ZERO, size.with_x(width).as_vec2()).into()
    }
}
