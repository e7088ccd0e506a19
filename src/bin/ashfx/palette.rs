//! A GIF's palette favours common colours, so a small spark loses its own. This gives it back.

type Color = [u8; 3];

/// The squared distance from its colour within which a pixel is left as it is.
const TOLERATED: u32 = 20 * 20;
/// The rest of the palette stays with the common colours.
const MAX_RESTORED: usize = 64;

/// A pixel that is shown in too different a colour.
struct Outlier {
    position: usize,
    color: Color,
    error: u32,
    /// The entry that it was moved to.
    entry: Option<u8>,
}

/// Frees palette entries by merging similar ones, and gives them to the pixels whose colour is
/// most wrong. `pixels` are the RGBA that `frame` was made from.
pub fn restore_rare_colors(frame: &mut gif::Frame<'_>, pixels: &[[u8; 4]]) {
    let Some(palette) = &mut frame.palette else { return };
    let palette: &mut [Color] = palette.as_chunks_mut().0;
    let entries = frame.buffer.to_mut();

    let mut uses = vec![0u64; palette.len()];
    let mut outliers = Vec::new();
    for (position, (&[r, g, b, alpha], &entry)) in pixels.iter().zip(&*entries).enumerate() {
        let color = [r, g, b];
        if alpha == 0 {
            continue;
        }
        let was_made_clear = Some(entry) == frame.transparent;
        let error = if was_made_clear {
            u32::MAX
        } else {
            squared_distance(color, palette[usize::from(entry)])
        };
        if error > TOLERATED {
            outliers.push(Outlier { position, color, error, entry: None });
        } else {
            uses[usize::from(entry)] += 1;
        }
    }

    let is_opaque = |entry: &usize| Some(*entry as u8) != frame.transparent;
    let mut common: Vec<usize> = (0..palette.len()).filter(is_opaque).collect();
    let mut merged_into: Vec<usize> = (0..palette.len()).collect();
    for _ in 0..MAX_RESTORED {
        let worst = outliers.iter().max_by_key(|outlier| outlier.error);
        let Some(&Outlier { color, error, .. }) = worst.filter(|it| it.error > TOLERATED) else {
            break;
        };
        let Some(Merge { freed, kept }) = cheapest_merge(palette, &common, &uses, error) else {
            break;
        };
        common.retain(|&entry| entry != freed);
        uses[kept] += uses[freed];
        merged_into.iter_mut().filter(|entry| **entry == freed).for_each(|entry| *entry = kept);
        palette[freed] = color;
        for outlier in &mut outliers {
            let error = squared_distance(outlier.color, color);
            if error < outlier.error {
                outlier.error = error;
                outlier.entry = Some(freed as u8);
            }
        }
    }
    entries.iter_mut().for_each(|entry| *entry = merged_into[usize::from(*entry)] as u8);
    for outlier in outliers {
        entries[outlier.position] = outlier.entry.unwrap_or(entries[outlier.position]);
    }
}

/// The pixels of one entry move to another.
struct Merge {
    freed: usize,
    kept: usize,
}

/// The merge that changes the picture least, of those that move a pixel by much less than the
/// `error` that they would mend.
fn cheapest_merge(palette: &[Color], common: &[usize], uses: &[u64], error: u32) -> Option<Merge> {
    let pairs =
        common.iter().flat_map(|&freed| common.iter().map(move |&kept| Merge { freed, kept }));
    let costs = pairs.filter(|merge| merge.freed != merge.kept).filter_map(|merge| {
        let moved = squared_distance(palette[merge.freed], palette[merge.kept]);
        (moved < error / 4).then(|| (u64::from(moved) * (uses[merge.freed] + 1), merge))
    });
    costs.min_by_key(|(cost, _)| *cost).map(|(_, merge)| merge)
}

fn squared_distance(one: Color, other: Color) -> u32 {
    let square = |channel: usize| u32::from(one[channel].abs_diff(other[channel])).pow(2);
    square(0) + square(1) + square(2)
}
