//! Texels as colour is filtered: premultiplied, with every mip level.

use bytemuck::Pod;
use glam::UVec2;

use crate::{
    color::{decode_channel, encode_channel},
    error::{Error, Result},
};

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

/// An empty list with room for `count` texels, or an error where memory is short.
pub(crate) fn with_room_for<T>(count: usize) -> Result<Vec<T>> {
    let mut texels = Vec::new();
    let short = Error::from_vulkan("allocating a texture's pixels");
    texels
        .try_reserve_exact(count)
        .map_err(|_| short(ash::vk::Result::ERROR_OUT_OF_HOST_MEMORY))?;
    Ok(texels)
}

/// Every level of a picture, premultiplied and averaged in the encoded values that it has.
pub(crate) fn encoded_levels<C: Channel>(
    given: &[[C; 4]],
    size: UVec2,
    is_premultiplied: bool,
) -> Result<Vec<[C; 4]>> {
    let mut texels = with_room_for(texels_in_all_levels(size))?;
    texels.extend_from_slice(given);
    if !is_premultiplied {
        premultiply(&mut texels);
    }
    add_levels(&mut texels, size);
    Ok(texels)
}

/// Every level of an sRGB-encoded picture as linear light, premultiplied and averaged there.
pub(crate) fn linear_levels<C: Channel>(
    given: &[[C; 4]],
    size: UVec2,
    is_premultiplied: bool,
) -> Result<Vec<[u16; 4]>> {
    let light: Vec<_> = (0..=C::MAX).map(|value| light_of(value as f32 / C::MAX as f32)).collect();
    let mut texels = with_room_for(texels_in_all_levels(size))?;
    texels.extend(given.iter().map(|&[red, green, blue, alpha]| {
        let alpha: u32 = alpha.into();
        let decoded = |channel: C| {
            let mut straight = channel.into();
            if is_premultiplied {
                straight = ((straight * C::MAX + alpha / 2) / alpha.max(1)).min(C::MAX);
            }
            light[straight as usize]
        };
        let wide_alpha = u16::narrow(alpha * (<u16 as Channel>::MAX / C::MAX));
        [decoded(red), decoded(green), decoded(blue), wide_alpha]
    }));
    premultiply(&mut texels);
    add_levels(&mut texels, size);
    Ok(texels)
}

/// Premultiplied linear light as sRGB-encoded colour with straight alpha.
pub(crate) fn encoded_from_light(light: &[[u16; 4]]) -> Result<Vec<[u16; 4]>> {
    let mut texels = with_room_for(light.len())?;
    texels.extend(light.iter().map(|&[red, green, blue, alpha]| {
        let [red, green, blue] = [red, green, blue].map(|channel| {
            let straight = f32::from(channel) / f32::from(alpha.max(1));
            (encode_channel(straight) * f32::from(u16::MAX)).round() as u16
        });
        [red, green, blue, alpha]
    }));
    Ok(texels)
}

/// Linear light as an 8-bit sRGB format stores it.
pub(crate) fn to_srgb_bytes(linear: &[[u16; 4]]) -> Result<Vec<[u8; 4]>> {
    // Each byte takes the light up to halfway to the next one.
    let mut byte_of_light = Vec::new();
    for byte in 0..=u8::MAX {
        let last = light_of((f32::from(byte) + 0.5) / 255.0);
        byte_of_light.resize(usize::from(last) + 1, byte);
    }
    let encoded = |light: u16| byte_of_light[usize::from(light)];
    let mut texels = with_room_for(linear.len())?;
    texels.extend(linear.iter().map(|&[red, green, blue, alpha]| {
        let narrow_alpha = u8::narrow((u32::from(alpha) + 128) / 257);
        [encoded(red), encoded(green), encoded(blue), narrow_alpha]
    }));
    Ok(texels)
}

/// The linear light of an encoded value, in 16 bits. It stops at white.
pub(super) fn light_of(encoded: f32) -> u16 {
    (decode_channel(encoded) * f32::from(u16::MAX)).round() as u16
}

fn premultiply<C: Channel>(texels: &mut [[C; 4]]) {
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

pub(crate) fn texels_in_all_levels(size: UVec2) -> usize {
    level_sizes(size).map(|size| size.element_product() as usize).sum()
}

/// Appends the other levels to the top one.
fn add_levels<C: Channel>(texels: &mut Vec<[C; 4]>, size: UVec2) {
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
    fn every_byte_comes_back_from_linear_light() {
        let given: Vec<_> = (0..=255).map(|value| [value, value, value, 255]).collect();
        let linear = linear_levels(&given, UVec2::splat(16), false).unwrap();
        assert_eq!(to_srgb_bytes(&linear).unwrap()[..256], given);
    }

    #[test]
    fn light_is_weighed_by_alpha_however_it_was_given() {
        let straight = [[255u8, 0, 0, 255], [0, 255, 0, 51]];
        let premultiplied = [[255u8, 0, 0, 255], [0, 51, 0, 51]];
        for (given, is_premultiplied) in [(straight, false), (premultiplied, true)] {
            let levels = linear_levels(&given, UVec2::new(2, 1), is_premultiplied).unwrap();
            assert_eq!(levels[2], [32768, 6554, 0, 39321]);
        }
    }

    #[test]
    fn what_a_clear_texel_holds_is_gone() {
        let mut texels = [[65535u16, 9, 9, 0], [65535, 0, 2, 32768]];
        premultiply(&mut texels);
        assert_eq!(texels, [[0; 4], [32768, 0, 1, 32768]]);
    }
}
