//! From an image's file to its pixels.

use std::{error::Error, fs, path::Path};

use glam::UVec2;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use crate::{clip::Channels, limits::MAX_IMAGE_SIZE};

/// The image, turned upright. An error leaves it to the caller to name the file.
pub(super) fn decode(path: &Path) -> Result<DynamicImage, Box<dyn Error>> {
    let reader = ImageReader::open(path)?.with_guessed_format()?;
    // These decoders would fill in what is missing, or pass over it. The others refuse it.
    let is_whole: fn(&[u8]) -> bool = match reader.format() {
        Some(ImageFormat::Png) => |file| after_png(file).is_some(),
        Some(ImageFormat::Jpeg) => |file| after_jpeg(file).is_some(),
        Some(ImageFormat::WebP) => |file| after_webp(file).is_some(),
        Some(ImageFormat::Tga | ImageFormat::Bmp | ImageFormat::OpenExr) => |_| true,
        _ => return Err("the formats that load are PNG, JPEG, TGA, WebP, BMP and EXR".into()),
    };
    let mut decoder = reader.into_decoder()?;
    let (width, height) = decoder.dimensions();
    if width.max(height) > MAX_IMAGE_SIZE {
        return Err(
            format!("it is {width}x{height}, and the limit is {MAX_IMAGE_SIZE} a side").into()
        );
    }
    if !is_whole(&fs::read(path)?) {
        return Err("the file is cut off before the image's end".into());
    }
    check_memory(&decoder)?;

    let orientation = decoder.orientation()?;
    let mut image = DynamicImage::from_decoder(decoder)?;
    image.apply_orientation(orientation);
    Ok(image)
}

/// The decoders abort the program when an allocation fails, so this tries one of their size first.
fn check_memory(decoder: &impl ImageDecoder) -> Result<(), String> {
    let (width, height) = decoder.dimensions();
    let color = decoder.color_type();
    let converted = if color.bytes_per_pixel() > color.channel_count() { 8 } else { 4 };
    // A decoder's own buffers are up to twice its result. Converting takes up to two copies.
    let per_pixel = usize::from(3 * color.bytes_per_pixel() + 2 * converted);
    let bytes = per_pixel.saturating_mul(width as usize * height as usize);
    let mut trial = Vec::<u8>::new();
    let reserved = trial.try_reserve_exact(bytes);
    // Or the compiler may leave the allocation out.
    std::hint::black_box(trial);
    reserved.map_err(|_| {
        format!("it is {width}x{height}, and there is not the memory for it ({} MiB)", bytes >> 20)
    })
}

/// What follows a WebP's one chunk. `None` if that is cut off.
fn after_webp(file: &[u8]) -> Option<&[u8]> {
    let (length, rest) = file.strip_prefix(b"RIFF")?.split_first_chunk()?;
    rest.get(u32::from_le_bytes(*length) as usize..)
}

/// What follows a JPEG's end marker, as cameras append data there. `None` if it has none.
fn after_jpeg(mut rest: &[u8]) -> Option<&[u8]> {
    const MARKER: u8 = 0xff;
    const END_OF_IMAGE: u8 = 0xd9;
    loop {
        rest = match rest {
            [MARKER, END_OF_IMAGE, after @ ..] => return Some(after),
            // A segment with a length is skipped whole: a thumbnail in it has an end of its own.
            [MARKER, 0xc0..=0xcf | 0xda..=0xfe, high, low, ..] => {
                rest.get(2 + usize::from(u16::from_be_bytes([*high, *low]))..)?
            }
            _ => rest.get(1..)?,
        };
    }
}

/// What follows a PNG's last chunk. `None` if it has none.
fn after_png(file: &[u8]) -> Option<&[u8]> {
    const SIGNATURE_BYTES: usize = 8;
    const CHECKSUM_BYTES: usize = 4;
    let mut rest = file.get(SIGNATURE_BYTES..)?;
    loop {
        let (length, chunk) = rest.split_first_chunk()?;
        let (kind, data) = chunk.split_first_chunk()?;
        rest = data.get(u32::from_be_bytes(*length) as usize..)?.get(CHECKSUM_BYTES..)?;
        if kind == b"IEND" {
            return Some(rest);
        }
    }
}

/// A texture's pixels as a packed clip has them, before they are compressed.
pub(super) struct Decoded {
    pub size: UVec2,
    pub channels: Channels,
    pub pixels: Vec<u8>,
}
