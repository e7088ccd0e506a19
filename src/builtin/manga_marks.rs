//! Where the manga has speed lines and shards, as a table by angle and radius.
//!
//! A hash picks the cells that have them. It is chaotic, so a shader could repeat it only with
//! `precise` arithmetic, which is slow on Metal.

use glam::{UVec2, Vec2};

use super::whirlpool_noise::noise;
use crate::{
    easing::ease,
    effect::Loader,
    error::Result,
    handle::TextureId,
    resources::{TextureDesc, TextureRole},
};

/// Columns in a radian and rows in a unit of radius. Both kinds of cell are whole texels at this
/// scale. These three are in `manga.frag` too.
const TEXELS_PER_UNIT: [i32; 2] = [72, 288];
/// The columns to either side of the angle 0: just over π.
const HALF_WIDTH: i32 = 227;
pub(super) const WIDTH: u32 = 2 * HALF_WIDTH as u32;
/// The last row is past the outermost line, and stands for all that is further out.
const HEIGHT: i32 = 304;

/// Beside a soft line. The table's widths are shares of it.
pub(super) const WIDEST_STROKE: f32 = 2.7;

/// Lines or shards.
struct MarkKind {
    /// Cells in a radian and in a unit of radius.
    cells_per_unit: [i32; 2],
    /// The share of the cells that have none.
    gaps: f32,
    /// The radii between which they fade in, and those between which they fade out.
    rise: [f32; 2],
    fall: [f32; 2],
}

const LINES: MarkKind =
    MarkKind { cells_per_unit: [24, 18], gaps: 0.18, rise: [0.08, 0.3], fall: [0.78, 1.05] };
const SHARDS: MarkKind =
    MarkKind { cells_per_unit: [18, 32], gaps: 0.91, rise: [0.12, 0.5], fall: [0.5, 0.9] };

impl MarkKind {
    /// How strong it is in each texel of a row.
    fn row(&self, row: i32) -> impl Iterator<Item = u8> {
        let radius = (row as f32 + 0.5) / TEXELS_PER_UNIT[1] as f32;
        let ramp = |[from, to]: [f32; 2]| ease(((radius - from) / (to - from)).clamp(0.0, 1.0));
        let strength = (255.0 * ramp(self.rise) * (1.0 - ramp(self.fall))).round() as u8;
        let cell = |axis: usize, texel: i32| {
            (texel * self.cells_per_unit[axis]).div_euclid(TEXELS_PER_UNIT[axis]) as f32
        };
        let ring = cell(1, row);
        (-HALF_WIDTH..HALF_WIDTH)
            .map(move |column| if hash(cell(0, column), ring) >= self.gaps { strength } else { 0 })
    }
}

/// The radius at which the stroke with this number starts, and its width.
fn stroke(number: u32) -> [u8; 2] {
    let [start, weight] = [3.0, 7.0].map(|row| noise(Vec2::new(number as f32, row)));
    let width = (0.3 + 2.4 * weight * weight) / WIDEST_STROKE;
    [0.14 + 0.36 * start, width].map(|it| (255.0 * it).round() as u8)
}

/// Adds the table, with lines in red and shards in green. Blue and alpha hold a stroke in each column.
pub(super) fn add_table(loader: &mut Loader<'_>) -> Result<TextureId> {
    let desc = TextureDesc::rgba8_on_demand(UVec2::new(WIDTH, HEIGHT as u32), || {
        let strokes: Vec<_> = (0..WIDTH).map(stroke).collect();
        let marks = (0..HEIGHT).flat_map(|row| LINES.row(row).zip(SHARDS.row(row)).zip(&strokes));
        marks.flat_map(|((line, shard), &[start, width])| [line, shard, start, width]).collect()
    });
    loader.add_texture(&desc.name("manga marks").only_as(TextureRole::Data))
}

/// From 0 to 1. Any other order of operations gives another picture.
pub(super) fn hash(x: f32, y: f32) -> f32 {
    let frac = |x: f32| x - x.floor();
    let (a, b) = (frac(123.34 * x), frac(456.21 * y));
    let k = a * (a + 45.32) + b * (b + 45.32);
    frac((a + k) * (b + k))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_marks_end_just_before_the_last_row() {
        let has_marks = |row| LINES.row(row).chain(SHARDS.row(row)).any(|strength| strength > 0);
        assert!(has_marks(HEIGHT - 10) && !has_marks(HEIGHT - 1));
    }
}
