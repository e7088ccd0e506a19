//! The fine detail of sunlit water, baked into one tile that repeats.

use std::f32::consts::TAU;

use glam::{IVec2, Mat2, UVec2, Vec2, ivec2};

use super::whirlpool_noise::{lattice, noise_of};
use crate::{
    effect::Loader,
    error::Result,
    handle::TextureId,
    resources::{TextureDesc, TextureRole},
};

/// The texels along a side. `whirlpool_shaded.frag` has it too.
const SIDE: u32 = 256;
/// The slope that a full channel stands for. `whirlpool_shaded.frag` has it too.
const STEEPEST: f32 = 2.5;
/// The crests of each ripple along the tile's two sides. They are whole, so it has no seam.
const RIPPLES: [[i8; 2]; 7] = [[4, 3], [-6, 1], [2, -7], [3, 8], [-9, -4], [10, -6], [-3, 13]];
/// The tile's side for the net of foam, in world units.
const NET_UNITS: i32 = 4;

/// Adds the tile. Red and green are the ripples' slope, and blue is the net of foam.
pub(super) fn add_tile(loader: &mut Loader<'_>) -> Result<TextureId> {
    let desc = TextureDesc::rgba8_on_demand(UVec2::splat(SIDE), || {
        let texel = |index| {
            let place = UVec2::new(index % SIDE, index / SIDE).as_vec2() / SIDE as f32;
            let slope = 0.5 + 0.5 * ripple_slope(place) / STEEPEST;
            [slope.x, slope.y, net(place), 1.0].map(|value| (255.0 * value).round() as u8)
        };
        (0..SIDE * SIDE).flat_map(texel).collect()
    });
    loader.add_texture(&desc.name("whirlpool ripples").only_as(TextureRole::MipmappedData))
}

/// Each ripple has sharp crests, is shorter than the one before, and rides on it.
fn ripple_slope(mut place: Vec2) -> Vec2 {
    let mut slope = Vec2::ZERO;
    for (start, crests) in (0u8..).zip(RIPPLES) {
        let crests = Vec2::from(crests.map(f32::from));
        let frequency = crests.length();
        let (sin, cos) = (TAU * place.dot(crests) + f32::from(start).powi(2)).sin_cos();
        let rise = crests * ((sin - 1.0).exp() * cos / frequency);
        slope += rise;
        place -= rise * (0.11 / frequency);
    }
    slope
}

/// A net of bubbles, from 0 to 1.
fn net(place: Vec2) -> f32 {
    let coarse = turned_noise(place, ivec2(3, 1), 0.0);
    let veins = (2.0 * turned_noise(place, ivec2(4, -3), 1.5 * coarse) - 1.0).abs();
    0.3 * coarse + 0.5 * veins + 0.2 * turned_noise(place, ivec2(13, 7), 0.0)
}

/// Noise that repeats with the tile, in which a unit along x crosses `cells` of its lattice.
fn turned_noise(place: Vec2, cells: IVec2, shift: f32) -> f32 {
    let to_lattice = Mat2::from_cols(cells.as_vec2(), cells.perp().as_vec2()) * NET_UNITS as f32;
    let period = IVec2::splat(NET_UNITS * cells.length_squared());
    // Turned back, nodes that are a tile apart are a whole period apart.
    let value =
        |node: IVec2| lattice(ivec2(node.dot(cells), node.dot(cells.perp())).rem_euclid(period));
    noise_of(value, to_lattice * place + shift)
}
