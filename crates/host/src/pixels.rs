//! From a target's format to 8-bit sRGB.

use ash::vk::Format;
use glam::{Mat3, Vec3, Vec4};
use half::f16;

/// In an image of one of the formats that a target can have.
pub fn bytes_per_pixel(format: Format) -> usize {
    match format {
        Format::R32G32B32A32_SFLOAT => 16,
        Format::R16G16B16A16_SFLOAT | Format::R16G16B16A16_UNORM => 8,
        Format::R16_SFLOAT | Format::R16_UNORM => 2,
        Format::R8_UNORM => 1,
        _ => 4,
    }
}

/// RGBA bytes from the pixels of a target whose white is 1.
pub fn to_srgb8(format: Format, bytes: Vec<u8>) -> Vec<u8> {
    to_srgb8_with_white(format, bytes, 1.0)
}

/// The same for any white level, which only a float format has.
pub fn to_srgb8_with_white(format: Format, bytes: Vec<u8>, white_level: f32) -> Vec<u8> {
    let from_linear = |[r, g, b, a]: [f32; 4]| {
        let [r, g, b] = [r, g, b].map(|channel| encode_srgb(channel / white_level));
        [r, g, b, to_byte(a)]
    };
    match format {
        Format::B8G8R8A8_UNORM | Format::B8G8R8A8_SRGB => {
            convert(&bytes, |[b, g, r, a]| [r, g, b, a])
        }
        Format::A2B10G10R10_UNORM_PACK32 => convert(&bytes, |pixel| {
            unpack(pixel, [10, 10, 10, 2]).map(|it| to_byte(it.normalized()))
        }),
        Format::B10G11R11_UFLOAT_PACK32 => convert(&bytes, |pixel| {
            let [r, g, b] = unpack(pixel, [11, 11, 10]).map(BitField::unsigned_float);
            from_linear([r, g, b, 1.0])
        }),
        Format::R16G16B16A16_UNORM => convert(&bytes, |pixel: [u8; 8]| {
            channels(&pixel)
                .map(|it| to_byte(f32::from(u16::from_le_bytes(it)) / f32::from(u16::MAX)))
        }),
        Format::R16G16B16A16_SFLOAT => convert(&bytes, |pixel: [u8; 8]| {
            from_linear(channels(&pixel).map(|it| f16::from_le_bytes(it).into()))
        }),
        Format::R32G32B32A32_SFLOAT => {
            convert(&bytes, |pixel: [u8; 16]| from_linear(channels(&pixel).map(f32::from_le_bytes)))
        }
        _ => bytes,
    }
}

/// The same from HDR10 in `A2B10G10R10_UNORM_PACK32`. What is past paper white or sRGB is clipped.
pub fn hdr10_to_srgb8(bytes: &[u8], white_level: f32, is_premultiplied: bool) -> Vec<u8> {
    const TO_BT709: Mat3 = Mat3::from_cols(
        Vec3::new(1.660_491, -0.124_550_5, -0.018_150_8),
        Vec3::new(-0.587_641_1, 1.132_899_9, -0.100_578_9),
        Vec3::new(-0.072_849_9, -0.008_349_4, 1.118_729_7),
    );
    // As `ashfx::View::white_level` documents it.
    let white_nits = (203.0 * white_level).min(1000.0);
    convert(bytes, |pixel| {
        let fields = unpack(pixel, [10, 10, 10, 2]);
        let stored = Vec4::from(fields.map(BitField::normalized));
        // Alpha was multiplied into the PQ values, and goes back into the sRGB ones.
        let coverage = if is_premultiplied && stored.w > 0.0 { stored.w } else { 1.0 };
        let linear = TO_BT709 * (stored.truncate() / coverage).map(pq_to_nits) / white_nits;
        let [r, g, b] =
            linear.to_array().map(|it| to_byte(f32::from(encode_srgb(it)) / 255.0 * coverage));
        [r, g, b, to_byte(stored.w)]
    })
}

/// The curve of SMPTE ST 2084, with its names for the constants.
pub fn pq_to_nits(pq: f32) -> f32 {
    const INVERSE_M1: f32 = 8192.0 / 1305.0;
    const INVERSE_M2: f32 = 32.0 / 2523.0;
    const C1: f32 = 107.0 / 128.0;
    const C2: f32 = 2413.0 / 128.0;
    const C3: f32 = 2392.0 / 128.0;
    let root = pq.min(1.0).powf(INVERSE_M2);
    10_000.0 * ((root - C1).max(0.0) / (C2 - C3 * root)).powf(INVERSE_M1)
}

/// From the premultiplied alpha of `to_srgb8` on such a target, to straight alpha.
pub fn straighten(format: Format, pixels: &mut [u8]) {
    // These multiply by alpha in linear light.
    let is_linear = matches!(
        format,
        Format::R8G8B8A8_SRGB
            | Format::B8G8R8A8_SRGB
            | Format::R16G16B16A16_SFLOAT
            | Format::R32G32B32A32_SFLOAT
    );
    for [color @ .., alpha] in pixels.as_chunks_mut::<4>().0 {
        if (1..u8::MAX).contains(alpha) {
            let alpha = f32::from(*alpha) / 255.0;
            for channel in color {
                let encoded = f32::from(*channel) / 255.0;
                *channel = if is_linear {
                    encode_srgb(decode_srgb(encoded) / alpha)
                } else {
                    to_byte(encoded / alpha)
                };
            }
        }
    }
}

fn decode_srgb(encoded: f32) -> f32 {
    if encoded <= 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) }
}

fn convert<const BYTES: usize>(bytes: &[u8], to_rgba: impl Fn([u8; BYTES]) -> [u8; 4]) -> Vec<u8> {
    bytes.as_chunks().0.iter().flat_map(|&pixel| to_rgba(pixel)).collect()
}

fn channels<const BYTES: usize>(pixel: &[u8]) -> [[u8; BYTES]; 4] {
    std::array::from_fn(|channel| pixel.as_chunks().0[channel])
}

/// One channel of a packed pixel.
struct BitField {
    value: u32,
    width: u32,
}

impl BitField {
    /// From 0 to 1.
    fn normalized(self) -> f32 {
        let largest = 2_u32.pow(self.width) - 1;
        self.value as f32 / largest as f32
    }

    /// It is a half float without its sign and its lowest bits.
    fn unsigned_float(self) -> f32 {
        const HALF_BITS_AFTER_SIGN: u32 = 15;
        f16::from_bits((self.value << (HALF_BITS_AFTER_SIGN - self.width)) as u16).into()
    }
}

/// Splits a pixel into channels of these widths, from its lowest bit up.
fn unpack<const CHANNELS: usize>(pixel: [u8; 4], widths: [u32; CHANNELS]) -> [BitField; CHANNELS] {
    let mut rest = u32::from_le_bytes(pixel);
    widths.map(|width| {
        let value = rest % (1 << width);
        rest >>= width;
        BitField { value, width }
    })
}

fn to_byte(value: f32) -> u8 {
    (value * 255.0).round() as u8
}

fn encode_srgb(linear: f32) -> u8 {
    to_byte(if linear <= 0.003_130_8 {
        12.92 * linear
    } else {
        1.055 * linear.powf(1.0 / 2.4) - 0.055
    })
}
