//! How finely a device's samplers place a read between texels.

use glam::{UVec2, Vec2};

#[derive(Clone, Copy)]
pub(crate) struct SubTexels {
    bits: u32,
}

impl SubTexels {
    /// What desktop GPUs have. A finer step would be lost in an `f32` on the largest images.
    pub const FINEST: Self = Self { bits: 8 };
    /// What Vulkan promises.
    const COARSEST: Self = Self { bits: 4 };

    /// From the device's `subTexelPrecisionBits`.
    pub fn of_bits(bits: u32) -> Self {
        Self { bits: bits.clamp(Self::COARSEST.bits, Self::FINEST.bits) }
    }

    /// The last place where a bilinear read touches nothing beyond `size`, even with a weight of 0.
    pub fn last_tap(self, size: UVec2) -> Vec2 {
        size.as_vec2() - (0.5 + 1.0 / (1 << self.bits) as f32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{geometry::Area, limits::MAX_IMAGE_SIZE};

    /// The first of the two texels that a sampler of so many bits reads at `place`.
    fn first_texel(place: f32, bits: u32) -> i32 {
        let steps = f64::from(1 << bits);
        (((f64::from(place) - 0.5) * steps).round() / steps).floor() as i32
    }

    #[test]
    fn the_last_tap_stays_inside_on_every_device() {
        for bits in 4..=16 {
            for side in [2, 1080, MAX_IMAGE_SIZE] {
                let last = SubTexels::of_bits(bits).last_tap(UVec2::splat(side)).x;
                assert_eq!(first_texel(last, bits) + 1, side as i32 - 1, "{bits} bits, {side}");
            }
        }
    }

    #[test]
    fn what_is_copied_holds_both_texels_of_the_coarsest_sampler() {
        // A shader may be this far from the place that its draw declared.
        const ROUNDING: f32 = 1.0 / 64.0;
        for place in (0..=512).map(|step| 10.0 + step as f32 / 512.0) {
            let copied = Area::sampled_by(Vec2::splat(place), Vec2::splat(place), UVec2::splat(20));
            for read in [place - ROUNDING, place + ROUNDING] {
                let first = first_texel(read, SubTexels::COARSEST.bits);
                assert!(copied.min.x <= first && first + 1 < copied.max.x, "{read}: {copied:?}");
            }
        }
    }
}
