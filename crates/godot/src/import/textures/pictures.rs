//! Picture files, with the import settings that change how they look.

use std::io::Cursor;

use image::{DynamicImage, ImageFormat, ImageReader, ImageResult, RgbaImage, imageops::FilterType};

use super::Texture;
use crate::import::{Importer, Node, Object, Result};

const CHANNELS: [&str; 4] = ["red", "green", "blue", "alpha"];

impl Importer {
    pub(super) fn picture(&mut self, node: &Node, picture: &Object) -> Result<Option<Texture>> {
        let path = picture.path.clone().unwrap_or_default();
        if let Some(known) = self.pictures.get(&path) {
            return Ok(Some(known.clone()));
        }
        let bytes = self.read(picture)?;
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let format = ImageFormat::from_path(&path).ok().filter(ImageFormat::reading_enabled);
        let Some(format) = format else {
            self.leave_out(node, format!("the picture {name}: save it as a PNG"));
            return Ok(None);
        };
        let settings = Settings::of(picture.import.as_deref().unwrap_or(&Object::default()));
        let (changed, size) = settings
            .apply(&bytes, format)
            .map_err(|why| picture.error(format!("cannot read {}: {why}", path.display())))?;
        let file = match changed {
            Some(png) => self.add_file(&path.with_extension("png").to_string_lossy(), png),
            None => self.add_file(&name, bytes),
        };
        let texture = Texture::whole(file.into(), size.map(f64::from));
        self.pictures.insert(path, texture.clone());
        Ok(Some(texture))
    }
}

struct Settings {
    /// For each channel, its source: 0 to 3 a channel, 4 to 7 its inverse, 9 zero, and 10 one.
    remap: [i64; 4],
    premultiplies: bool,
    inverts_green: bool,
    longest_side: u32,
}

impl Settings {
    fn of(import: &Object) -> Self {
        let source = |index: usize| {
            import.whole(&format!("process/channel_remap/{}", CHANNELS[index]), index as i64)
        };
        let limit = u32::try_from(import.whole("process/size_limit", 0)).ok();
        Self {
            remap: std::array::from_fn(source),
            premultiplies: import.flag("process/premult_alpha", false),
            inverts_green: import.flag("process/normal_map_invert_y", false),
            longest_side: limit.filter(|&it| it > 0).unwrap_or(u32::MAX),
        }
    }

    /// A PNG if the picture changes, and the size that it then has.
    fn apply(&self, bytes: &[u8], format: ImageFormat) -> ImageResult<(Option<Vec<u8>>, [u32; 2])> {
        let reader = || ImageReader::with_format(Cursor::new(bytes), format);
        let (width, height) = reader().into_dimensions()?;
        let is_too_large = width.max(height) > self.longest_side;
        let recolors = self.remap != [0, 1, 2, 3] || self.premultiplies || self.inverts_green;
        if !is_too_large && !recolors {
            return Ok((None, [width, height]));
        }
        let mut image = reader().decode()?;
        if is_too_large {
            image = image.resize(self.longest_side, self.longest_side, FilterType::CatmullRom);
        }
        let mut image: RgbaImage = image.into_rgba8();
        image.pixels_mut().for_each(|texel| texel.0 = self.recolored(texel.0));
        let size = image.dimensions().into();
        let mut png = Cursor::new(Vec::new());
        DynamicImage::from(image).write_to(&mut png, ImageFormat::Png)?;
        Ok((Some(png.into_inner()), size))
    }

    fn recolored(&self, texel: [u8; 4]) -> [u8; 4] {
        let mut texel = self.remap.map(|source| match source {
            0..=3 => texel[source as usize],
            4..=7 => 255 - texel[source as usize - 4],
            9 => 0,
            _ => 255,
        });
        if self.premultiplies {
            let alpha = u16::from(texel[3]);
            texel[..3].iter_mut().for_each(|it| *it = ((u16::from(*it) * alpha + 255) >> 8) as u8);
        }
        if self.inverts_green {
            texel[1] = 255 - texel[1];
        }
        texel
    }
}
