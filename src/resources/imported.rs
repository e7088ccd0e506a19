//! Texels as Godot's importer leaves them: straight, with colour bled into the clear ones, and with
//! mip levels that are plain means of four.

use glam::{IVec2, UVec2};

use super::texels::{Channel, level_sizes, texels_in_all_levels, with_room_for};
use crate::error::Result;

/// Of 255, the least alpha of a texel that keeps its colour and lends it to others.
const LEAST_VISIBLE: u32 = 20;
/// How many texels along each axis a colour bleeds.
const REACH: i32 = 4;
/// Of 255, how much two colours may differ and still continue each other.
const ALIKE: u32 = 8;

pub(crate) fn is_clear<C: Channel>(texel: &[C; 4]) -> bool {
    texel[3].into() < LEAST_VISIBLE * (C::MAX / 255)
}

/// Every level of a picture. Unless `bleeds` says, its pixels decide whether colour bleeds.
pub(crate) fn imported_levels<C: Channel>(
    given: &[[C; 4]],
    size: UVec2,
    bleeds: Option<bool>,
) -> Result<Vec<[C; 4]>> {
    let mut texels = with_room_for(texels_in_all_levels(size))?;
    texels.extend_from_slice(given);
    if bleeds != Some(false) && given.iter().any(is_clear) {
        let share_alike = bleed(given, size, &mut texels);
        if bleeds.is_none() && share_alike > 0.5 && !has_one_filler(given) {
            // Its author has continued the picture under the clear texels, which leaves no fringe.
            texels.copy_from_slice(given);
        }
    }
    add_levels(&mut texels, size);
    Ok(texels)
}

/// Whether all the texels with no alpha have one colour, as a paint program fills them.
fn has_one_filler<C: Channel>(given: &[[C; 4]]) -> bool {
    let mut empty = given.iter().filter(|texel| texel[3].into() == 0);
    empty.next().is_none_or(|first| empty.all(|texel| texel == first))
}

/// Gives each clear texel the colour of the nearest visible one within reach. Returns the share of
/// those that had much the same colour before.
fn bleed<C: Channel>(given: &[[C; 4]], size: UVec2, texels: &mut [[C; 4]]) -> f32 {
    let span = || -REACH..=REACH;
    let mut offsets: Vec<_> = span().flat_map(|y| span().map(move |x| IVec2::new(x, y))).collect();
    // The sort is stable, so that of equally near texels the first in reading order wins.
    offsets.sort_by_key(|offset| offset.length_squared());
    let visible_at = |place: IVec2| {
        let is_inside = place.min_element() >= 0 && place.as_uvec2().cmplt(size).all();
        let texel = is_inside.then(|| &given[(place.y * size.x as i32 + place.x) as usize]);
        texel.filter(|it| !is_clear(it))
    };

    let (mut bled, mut alike) = (0u32, 0u32);
    let width = size.x as usize;
    let mut is_near = vec![false; width];
    for (y, row) in texels.chunks_exact_mut(width).enumerate() {
        mark_columns_near(given, y, &mut is_near);
        for (x, texel) in row.iter_mut().enumerate().filter(|(x, it)| is_near[*x] && is_clear(it)) {
            let place = IVec2::new(x as i32, y as i32);
            let Some(nearest) = offsets.iter().find_map(|&it| visible_at(place + it)) else {
                continue;
            };
            let difference =
                |channel: usize| texel[channel].into().abs_diff(nearest[channel].into());
            bled += 1;
            alike += u32::from((0..3).all(|it| difference(it) <= ALIKE * (C::MAX / 255)));
            texel[..3].copy_from_slice(&nearest[..3]);
        }
    }
    alike as f32 / bled.max(1) as f32
}

/// Marks where row `y` has a visible texel within reach, so that wide clear areas need no search.
fn mark_columns_near<C: Channel>(given: &[[C; 4]], y: usize, is_near: &mut [bool]) {
    const NEAR: usize = REACH as usize;
    let width = is_near.len();
    let rows = given.chunks_exact(width).take(y + NEAR + 1).skip(y.saturating_sub(NEAR));
    is_near.fill(false);
    for x in (0..width).filter(|&x| rows.clone().any(|row| !is_clear(&row[x]))) {
        is_near[x.saturating_sub(NEAR)..(x + NEAR + 1).min(width)].fill(true);
    }
}

/// Appends the other levels to the top one. As in Godot, an odd last row or column is left out.
fn add_levels<C: Channel>(texels: &mut Vec<[C; 4]>, size: UVec2) {
    let mut start = 0;
    for (from, to) in level_sizes(size).zip(level_sizes(size).skip(1)) {
        for place in (0..to.y).flat_map(|y| (0..to.x).map(move |x| UVec2::new(x, y))) {
            let four = [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|corner| {
                let place = (2 * place + corner).min(from - 1);
                texels[start + (place.y * from.x + place.x) as usize]
            });
            let sum = |channel: usize| four.iter().map(|texel| texel[channel].into()).sum::<u32>();
            texels.push([0, 1, 2, 3].map(|channel| C::narrow((sum(channel) + 2) / 4)));
        }
        start += from.element_product() as usize;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RED: [u8; 4] = [200, 0, 0, 255];

    fn top_level(row: &[[u8; 4]]) -> Vec<[u8; 4]> {
        imported_levels(row, UVec2::new(row.len() as u32, 1), None).unwrap()[..row.len()].to_vec()
    }

    #[test]
    fn colour_bleeds_four_texels_into_any_filler() {
        for filler in [[0; 4], [255, 255, 255, 0], [196, 0, 0, 0]] {
            let mut row = [filler; 7];
            row[0] = RED;
            assert_eq!(top_level(&row)[1..5], [[200, 0, 0, 0]; 4]);
            assert_eq!(top_level(&row)[5..], [filler; 2]);
        }
        let leftovers = [RED, [0, 9, 0, 19], [0, 0, 90, 0], [7, 7, 7, 0]];
        assert_eq!(top_level(&leftovers)[1..], [[200, 0, 0, 19], [200, 0, 0, 0], [200, 0, 0, 0]]);
    }

    #[test]
    fn a_picture_that_goes_on_under_its_clear_texels_is_kept() {
        let row = [RED, [198, 0, 0, 0], [196, 0, 0, 0], [194, 0, 0, 0], [90, 0, 0, 0]];
        assert_eq!(top_level(&row), row);
        let bled = imported_levels(&row, UVec2::new(5, 1), Some(true)).unwrap();
        assert_eq!(bled[1..5], [[200, 0, 0, 0]; 4]);
    }

    #[test]
    fn levels_are_means_of_straight_colour() {
        let row = [[200u8, 0, 0, 255], [0, 100, 0, 55], [9; 4]];
        assert_eq!(
            imported_levels(&row, UVec2::new(3, 1), Some(false)).unwrap()[3],
            [100, 50, 0, 155]
        );
    }
}
