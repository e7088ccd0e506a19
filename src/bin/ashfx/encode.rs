//! Frames of sRGB RGBA, as PNG or GIF.

use anyhow::Result;
use ashfx::glam::UVec2;

use crate::palette;

/// Browsers show a frame of less than 20 ms for 100 ms.
pub const MAX_GIF_FPS: f64 = 50.0;
/// From 1, which finds the best palette, to 30.
const QUANTIZER_SPEED: i32 = 4;

/// A still PNG for one frame, and an animated one for more.
pub fn png(
    size: UVec2,
    fps: f64,
    frames: impl ExactSizeIterator<Item = Result<Vec<u8>>>,
) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut writer = png_writer(&mut bytes, png::ColorType::Rgba, size, fps, frames.len() as u32)?;
    for frame in frames {
        writer.write_image_data(&frame?)?;
    }
    writer.finish()?;
    Ok(bytes)
}

/// Begins such a PNG of `count` frames. Grey values are data, and have no colour space.
pub fn png_writer(
    bytes: &mut Vec<u8>,
    color: png::ColorType,
    size: UVec2,
    fps: f64,
    count: u32,
) -> Result<png::Writer<&mut Vec<u8>>> {
    let mut encoder = png::Encoder::new(bytes, size.x, size.y);
    encoder.set_color(color);
    if color != png::ColorType::Grayscale {
        encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    }
    if count > 1 {
        encoder.set_animated(count, 0)?;
        // The delay is a fraction of two 16-bit numbers.
        let scale = if fps < 600.0 { 100.0 } else { 1.0 };
        encoder.set_frame_delay(scale as u16, (fps * scale).round() as u16)?;
    }
    Ok(encoder.write_header()?)
}

/// An opaque GIF that loops. Each frame holds only the pixels that changed.
pub fn gif(
    size: UVec2,
    fps: f64,
    frames: impl Iterator<Item = Result<Vec<u8>>>,
) -> Result<Vec<u8>> {
    let (width, height) = (size.x.try_into()?, size.y.try_into()?);
    let mut encoder = gif::Encoder::new(Vec::new(), width, height, &[])?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    let mut previous: Vec<u8> = Vec::new();
    for (index, pixels) in (0u32..).zip(frames) {
        let pixels = pixels?;
        let mut changes = changed_pixels(&pixels, &previous);
        // Delays are in hundredths of a second, so their rounding is spread over the frames.
        let start = |index: u32| (100.0 * f64::from(index) / fps).round();
        let mut frame = gif::Frame::from_rgba_speed(width, height, &mut changes, QUANTIZER_SPEED);
        palette::restore_rare_colors(&mut frame, changes.as_chunks().0);
        encoder.write_frame(&gif::Frame {
            delay: (start(index + 1) - start(index)) as u16,
            dispose: gif::DisposalMethod::Keep,
            ..frame
        })?;
        previous = pixels;
    }
    Ok(encoder.into_inner()?)
}

/// The picture, opaque where its colour differs from `previous` and clear elsewhere.
fn changed_pixels(pixels: &[u8], previous: &[u8]) -> Vec<u8> {
    let mut previous_colors = previous.as_chunks().0.iter().map(|&[r, g, b, _]| [r, g, b]);
    let changes = pixels.as_chunks().0.iter().flat_map(|&[r, g, b, _]| {
        let is_unchanged = previous_colors.next() == Some([r, g, b]);
        if is_unchanged { [0; 4] } else { [r, g, b, u8::MAX] }
    });
    changes.collect()
}
