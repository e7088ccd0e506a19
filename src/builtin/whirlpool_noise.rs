//! The noise of `ashfx_noise.glsl` on the CPU, and as a table for the whirlpool's pixels.

use glam::{IVec2, UVec2, Vec2};

use crate::{
    easing::ease,
    effect::Loader,
    error::Result,
    handle::TextureId,
    resources::{TextureDesc, TextureRole},
};

/// The noise repeats after this many cells.
const PERIOD: i32 = 256;

pub(super) fn noise(point: Vec2) -> f32 {
    noise_of(lattice, point)
}

/// Value noise between the values that `lattice` gives.
pub(super) fn noise_of(lattice: impl Fn(IVec2) -> f32, point: Vec2) -> f32 {
    let cell = point.floor().as_ivec2();
    let weight = point.fract_gl().map(ease);
    let at = |x, y| lattice(cell.wrapping_add(IVec2::new(x, y)));
    let row = |y| at(0, y) + (at(1, y) - at(0, y)) * weight.x;
    row(0) + (row(1) - row(0)) * weight.y
}

/// Adds a texture in which each texel holds the four corners of a cell, column by column. One fetch
/// then takes the place of twelve integer multiplies, which are slow on many GPUs.
pub(super) fn add_table(loader: &mut Loader<'_>) -> Result<TextureId> {
    let desc = TextureDesc::rgba8_on_demand(UVec2::splat(PERIOD as u32), || {
        let at = |x, y| (255.0 * lattice(IVec2::new(x, y))).round() as u8;
        let corners = |x, y| [at(x, y), at(x, y + 1), at(x + 1, y), at(x + 1, y + 1)];
        (0..PERIOD * PERIOD).flat_map(|i| corners(i % PERIOD, i / PERIOD)).collect()
    });
    loader.add_texture(&desc.name("whirlpool lattice").only_as(TextureRole::Data))
}

/// A hash, from 0 to 1. An `f32` holds only its top 24 bits.
pub(super) fn lattice(node: IVec2) -> f32 {
    let [x, y] = node.to_array().map(|along| along.rem_euclid(PERIOD) as u32);
    let hash = x.wrapping_mul(747_796_405).wrapping_add(y.wrapping_mul(1_597_334_677));
    let hash = (hash ^ (hash >> 15)).wrapping_mul(739_982_445);
    let hash = (hash ^ (hash >> 12)).wrapping_mul(695_872_825);
    (hash >> 8) as f32 / (1 << 24) as f32
}
