//! From a smooth curve to the few straight pieces that a clip's curves have.

/// The most points of a clip's curve or gradient.
pub(super) const MAX_POINTS: usize = 32;

/// How many even steps a curve is sampled at, besides its own points.
const STEPS: u32 = 256;

pub(super) type Point<const N: usize> = (f64, [f64; N]);

/// Straight pieces from 0 to 1 that stay within `tolerance` of `at`, as far as their number allows.
/// `corners` are the places where it may bend or jump.
pub(super) fn baked<const N: usize>(
    corners: impl Iterator<Item = f64>,
    at: impl Fn(f64) -> [f64; N],
    tolerance: f64,
) -> Vec<Point<N>> {
    let mut places: Vec<_> = corners.filter(|it| (0.0..=1.0).contains(it)).collect();
    places.truncate(STEPS as usize);
    places.extend((0..=STEPS).map(|step| f64::from(step) / f64::from(STEPS)));
    places.sort_by(f64::total_cmp);
    places.dedup();
    let mut samples = Vec::new();
    for place in places {
        let (before, value) = (at(place - 1e-9), at(place));
        if place > 0.0 && distance(before, value) > tolerance {
            samples.push((place, before));
        }
        samples.push((place, value));
    }
    simplified(&samples, tolerance)
}

/// Starts with the ends, and keeps adding the sample that is furthest off.
fn simplified<const N: usize>(samples: &[Point<N>], tolerance: f64) -> Vec<Point<N>> {
    let mut kept = vec![0, samples.len() - 1];
    while kept.len() < MAX_POINTS {
        let errors = kept.windows(2).flat_map(|ends| {
            let (from, to) = (samples[ends[0]], samples[ends[1]]);
            (ends[0] + 1..ends[1]).map(move |index| {
                (distance(between(from, to, samples[index].0), samples[index].1), index)
            })
        });
        match errors.max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((error, index)) if error > tolerance => {
                kept.insert(kept.partition_point(|&it| it < index), index);
            }
            _ => break,
        }
    }
    kept.into_iter().map(|index| samples[index]).collect()
}

fn distance<const N: usize>(a: [f64; N], b: [f64; N]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max)
}

/// On the straight line through two points.
pub(super) fn between<const N: usize>(from: Point<N>, to: Point<N>, place: f64) -> [f64; N] {
    let share = if to.0 > from.0 { (place - from.0) / (to.0 - from.0) } else { 0.0 };
    std::array::from_fn(|axis| from.1[axis] + (to.1[axis] - from.1[axis]) * share)
}

/// The indices of the points before and after `place`. Beyond the ends both are that end's.
pub(super) fn around<T>(points: &[T], place: f64, place_of: impl Fn(&T) -> f64) -> [usize; 2] {
    let next = points.partition_point(|it| place_of(it) <= place);
    [next.saturating_sub(1), next.min(points.len().saturating_sub(1))]
}
