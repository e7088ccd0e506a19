//! How a shockwave's rim varies along its ring, as a table by direction.

use glam::{UVec2, Vec2};

use super::whirlpool_noise::noise;
use crate::{
    effect::Loader,
    error::Result,
    handle::TextureId,
    resources::{TextureDesc, TextureRole},
};

/// For half of the ring. The finest noise has about four to a cell.
const COLUMNS: u32 = 1024;

/// Adds the table, with the rim's swell in red and the streaks of its wake in green. One sample then
/// takes the place of four noises.
///
/// The upper half of the ring is the first row. Along a row, `x / (|x| + |y|)` goes from -1 to 1.
pub(super) fn add_table(loader: &mut Loader<'_>) -> Result<TextureId> {
    let desc = TextureDesc::rgba8_on_demand(UVec2::new(COLUMNS, 2), || {
        let row = |side: f32| {
            (0..COLUMNS).flat_map(move |column| {
                let x = 2.0 * (column as f32 + 0.5) / COLUMNS as f32 - 1.0;
                texel(Vec2::new(x, side * (1.0 - x.abs())).normalize())
            })
        };
        row(-1.0).chain(row(1.0)).collect()
    });
    loader.add_texture(&desc.name("shockwave rim").only_as(TextureRole::Data))
}

fn texel(way: Vec2) -> [u8; 4] {
    let swell = 0.65 * noise(3.0 * way + 8.0) + 0.35 * noise(9.0 * way + 24.0);
    let streak = 0.6 * noise(22.0 * way + 64.0) + 0.4 * noise(57.0 * way + 128.0);
    [swell, swell * streak * streak, 0.0, 0.0].map(|it| (255.0 * it).round() as u8)
}
