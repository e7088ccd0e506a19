//! Finds the parts of an image that are not empty.

use glam::{IVec2, UVec2, Vec2, Vec4};

use super::{TextureInfo, texels::Channel};
use crate::geometry::{Area, Rect};

pub(super) fn inspect<C: Channel>(size: UVec2, texels: &[[C; 4]]) -> TextureInfo {
    let zero = C::narrow(0);
    let mut min = [C::narrow(C::MAX); 4];
    let mut max = [zero; 4];
    let mut visible = Area::NONE;
    let mut masked = Area::NONE;
    let mut inner = f32::INFINITY;
    let mut outer = 0.0f32;
    // A texel shows up to one texel from its centre along each axis.
    let reach = 2.0 / size.as_vec2();
    let from_centre =
        |x: usize, y: usize| ((Vec2::new(x as f32, y as f32) + 0.5) * reach - 1.0).abs();
    let is_masked = |texel: &[C; 4]| texel[0] != zero || texel[1] != zero;

    for (y, row) in texels.chunks_exact(size.x as usize).enumerate() {
        for texel in row {
            for channel in 0..4 {
                min[channel] = min[channel].min(texel[channel]);
                max[channel] = max[channel].max(texel[channel]);
            }
        }
        let span = |[first, last]: [usize; 2]| Area {
            min: IVec2::new(first as i32, y as i32),
            max: IVec2::new(last as i32 + 1, y as i32 + 1),
        };
        if let Some(ends) = ends(row, |texel| texel[3] != zero) {
            visible = visible.union(&span(ends));
        }
        if let Some(ends) = ends(row, is_masked) {
            masked = masked.union(&span(ends));
            outer = ends
                .iter()
                .fold(outer, |outer, &x| outer.max((from_centre(x, y) + reach).length()));
            let (left, right) = row.split_at(row.len() / 2);
            let nearest = [
                left.iter().rposition(is_masked),
                right.iter().position(is_masked).map(|x| x + left.len()),
            ];
            for x in nearest.into_iter().flatten() {
                inner = inner.min((from_centre(x, y) - reach).max(Vec2::ZERO).length());
            }
        }
    }

    let unit = |texel: [C; 4]| Vec4::from_array(texel.map(|it| it.into() as f32)) / C::MAX as f32;
    TextureInfo {
        min: unit(min),
        max: unit(max),
        visible_part: filtered_part(visible, size),
        mask_part: filtered_part(masked, size),
        mask_radii: [inner.min(outer), outer],
        size: Some(size),
        ..TextureInfo::UNKNOWN
    }
}

fn ends<T>(row: &[T], test: impl Fn(&T) -> bool) -> Option<[usize; 2]> {
    Some([row.iter().position(&test)?, row.iter().rposition(&test)?])
}

/// The texture coordinates at which a bilinear read touches `texels`.
fn filtered_part(texels: Area, size: UVec2) -> Rect {
    if texels.is_empty() {
        return Rect::default();
    }
    let size = size.as_vec2();
    Rect::from_corners((texels.min.as_vec2() - 0.5) / size, (texels.max.as_vec2() + 0.5) / size)
        .intersection(&Rect::UNIT)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_texel_shows_as_far_as_the_filter_carries_it() {
        let mut texels = [[0u8, 0, 9, 0]; 64];
        texels[4 * 8 + 6] = [0, 51, 9, 255];
        let info = inspect(UVec2::splat(8), &texels);
        let part = Rect::new(5.5 / 8.0, 3.5 / 8.0, 0.25, 0.25);
        assert_eq!((info.visible_part, info.mask_part), (part, part));
        assert_eq!(info.mask_radii, [0.375, Vec2::new(0.875, 0.375).length()]);
        assert_eq!((info.min.y, info.max.y), (0.0, 0.2));
    }

    #[test]
    fn an_empty_image_has_no_parts() {
        let info = inspect(UVec2::ONE, &[[0u8; 4]]);
        assert!(info.visible_part.is_empty() && info.mask_part.is_empty());
    }
}
