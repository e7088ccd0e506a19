//! The conversions of `ashfx_color_spaces.glsl`, for colours that are the same in every pixel of a draw.

use glam::{Mat3, Vec3};

/// What a white level of 1 stands for in HDR10.
pub(crate) const REFERENCE_WHITE_NITS: f32 = 203.0;

pub(crate) fn decode(encoded: Vec3) -> Vec3 {
    encoded.map(decode_channel)
}

pub(crate) fn decode_channel(encoded: f32) -> f32 {
    if encoded <= 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) }
}

pub(crate) fn encode_channel(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

/// From linear light with BT.709 primaries to PQ with BT.2020's.
pub(crate) fn nits_to_hdr10(nits: Vec3) -> Vec3 {
    const TO_BT2020: Mat3 = Mat3::from_cols(
        Vec3::new(0.627_403_9, 0.069_097_3, 0.016_391_4),
        Vec3::new(0.329_283, 0.919_540_4, 0.088_013_3),
        Vec3::new(0.043_313_1, 0.011_362_3, 0.895_595_3),
    );
    // The constants are those of SMPTE ST 2084.
    let power = (TO_BT2020 * nits / 10_000.0).clamp(Vec3::ZERO, Vec3::ONE).powf(1305.0 / 8192.0);
    ((107.0 + 2413.0 * power) / (128.0 + 2392.0 * power)).powf(2523.0 / 32.0)
}
