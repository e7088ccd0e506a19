//! From a PNG or JPEG file to its pixels.

use std::{error::Error, fs, path::Path};

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use crate::limits::MAX_IMAGE_SIZE;

/// The image, turned upright. An error leaves it to the caller to name the file.
pub(super) fn decode(path: &Path) -> Result<DynamicImage, Box<dyn Error>> {
    let reader = ImageReader::open(path)?.with_guessed_format()?;
    let format = reader.format();
    let mut decoder = reader.into_decoder()?;
    let (width, height) = decoder.dimensions();
    if width.max(height) > MAX_IMAGE_SIZE {
        return Err(
            format!("it is {width}x{height}, and the limit is {MAX_IMAGE_SIZE} a side").into()
        );
    }
    // The JPEG decoder would fill the missing rows with grey.
    let after_end = if format == Some(ImageFormat::Jpeg) { after_jpeg } else { after_png };
    after_end(&fs::read(path)?).ok_or("the file is cut off before the image's end")?;

    let orientation = decoder.orientation()?;
    let mut image = DynamicImage::from_decoder(decoder)?;
    image.apply_orientation(orientation);
    Ok(image)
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
