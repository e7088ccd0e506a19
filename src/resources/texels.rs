//! Texels as colour is filtered: premultiplied, with every mip level.

use bytemuck::Pod;
use glam::UVec2;

/// 8 or 16 bits.
pub(crate) trait Channel: Pod + Ord + Into<u32> {
    const MAX: u32;

    /// `value` is at most `MAX`.
    fn narrow(value: u32) -> Self;
}

impl Channel for u8 {
    const MAX: u32 = u8::MAX as u32;

    fn narrow(value: u32) -> Self {
        value as Self
    }
}

impl Channel for u16 {
    const MAX: u32 = u16::MAX as u32;

    fn narrow(value: u32) -> Self {
        value as Self
    }
}

pub(crate) fn premultiply<C: Channel>(texels: &mut [[C; 4]]) {
    for [red, green, blue, alpha] in texels {
        let alpha: u32 = (*alpha).into();
        if alpha < C::MAX {
            for channel in [red, green, blue] {
                *channel = C::narrow(((*channel).into() * alpha + C::MAX / 2) / C::MAX);
            }
        }
    }
}

/// The size of each mip level, from the top one.
pub(crate) fn level_sizes(size: UVec2) -> impl Iterator<Item = UVec2> + Clone {
    (0..=size.max_element().ilog2()).map(move |level| (size >> level).max(UVec2::ONE))
}

/// Appends the other levels to the top one.
pub(crate) fn add_levels<C: Channel>(texels: &mut Vec<[C; 4]>, size: UVec2) {
    texels.reserve(texels.len() / 2);
    let mut start = 0;
    for (from, to) in level_sizes(size).zip(level_sizes(size).skip(1)) {
        let columns: Vec<_> = (0..to.x).map(|x| Span::new(x, from.x, to.x)).collect();
        for rows in (0..to.y).map(|y| Span::new(y, from.y, to.y)) {
            for columns in &columns {
                let mean = mean(&texels[start..], from.x as usize, columns, &rows);
                texels.push(mean);
            }
        }
        start += from.element_product() as usize;
    }
}

/// The texels along one axis that a texel of the next level covers: two, or parts of three where
/// the size is odd. Leaving one out would shift the picture from level to level.
struct Span {
    first: usize,
    count: usize,
    weights: [f32; 3],
}

impl Span {
    fn new(index: u32, from: u32, to: u32) -> Self {
        let first = 2 * index as usize;
        match from {
            1 => Self { first, count: 1, weights: [1.0, 0.0, 0.0] },
            _ if from.is_multiple_of(2) => Self { first, count: 2, weights: [0.5, 0.5, 0.0] },
            _ => {
                let weights = [to - index, to, index + 1].map(|share| share as f32 / from as f32);
                Self { first, count: 3, weights }
            }
        }
    }
}

fn mean<C: Channel>(level: &[[C; 4]], width: usize, columns: &Span, rows: &Span) -> [C; 4] {
    // Starting from a half makes the casts below round to the nearest.
    let [mut red, mut green, mut blue, mut alpha] = [0.5f32; 4];
    for y in 0..rows.count {
        for x in 0..columns.count {
            let weight = rows.weights[y] * columns.weights[x];
            let texel = level[(rows.first + y) * width + columns.first + x];
            red += weight * texel[0].into() as f32;
            green += weight * texel[1].into() as f32;
            blue += weight * texel[2].into() as f32;
            alpha += weight * texel[3].into() as f32;
        }
    }
    [
        C::narrow(red as u32),
        C::narrow(green as u32),
        C::narrow(blue as u32),
        C::narrow(alpha as u32),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_odd_size_keeps_its_mean_and_its_symmetry() {
        let mut texels = [250u8, 0, 100, 0, 250].map(|value| [value; 4]).to_vec();
        add_levels(&mut texels, UVec2::new(5, 1));
        assert_eq!(texels[5..], [[120; 4]; 3]);
    }

    #[test]
    fn what_a_clear_texel_holds_is_gone() {
        let mut texels = [[65535u16, 9, 9, 0], [65535, 0, 2, 32768]];
        premultiply(&mut texels);
        assert_eq!(texels, [[0; 4], [32768, 0, 1, 32768]]);
    }
}
