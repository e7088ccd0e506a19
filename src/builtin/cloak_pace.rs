//! From a cloak's progress to its threshold. `ashfx_dissolve.glsl` does the same, and rounds alike.

/// Where `progress` ends: above every noise value.
const FULL_THRESHOLD: f32 = 1.001;

/// The values below which each sixteenth of the default noise lies.
#[expect(clippy::approx_constant, reason = "one of them is near 1 / π by chance")]
const QUANTILES: [f32; 17] = [
    0.071, 0.282, 0.318, 0.348, 0.388, 0.438, 0.479, 0.519, 0.557, 0.589, 0.619, 0.649, 0.677,
    0.703, 0.737, 0.798, 0.906,
];

pub(super) fn threshold(progress: f32, edge_width: f32) -> f32 {
    progress * FULL_THRESHOLD - (1.0 - progress) * edge_width
}

pub(super) fn even_threshold(progress: f32, edge_width: f32) -> f32 {
    let place = 16.0 * progress.clamp(0.0, 1.0);
    let index = (place as usize).min(15);
    let mix = |from: f32, to: f32, share: f32| from * (1.0 - share) + to * share;
    let even = mix(QUANTILES[index], QUANTILES[index + 1], place - index as f32);
    // The ends are those of `threshold`, so that any noise starts with no glow and leaves no speck.
    let started = mix(-edge_width, even, (4.0 * place).min(1.0));
    mix(FULL_THRESHOLD, started, (4.0 * (16.0 - place)).min(1.0))
}
