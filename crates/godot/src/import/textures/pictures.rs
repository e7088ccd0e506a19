//! Picture files, with the import settings that change how they look.

use std::io::Cursor;

use image::{
    DynamicImage, ImageDecoder, ImageFormat, ImageReader, ImageResult, imageops::FilterType,
};

use super::{Texture, gradients::to_linear};
use crate::import::{Importer, Node, Object, Result, table};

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
        let Prepared { changed, size, has_alpha } = settings
            .apply(&bytes, format)
            .map_err(|why| picture.error(format!("cannot read {}: {why}", path.display())))?;
        let file = match changed {
            Some((ending, bytes)) => {
                self.add_file(&path.with_extension(ending).to_string_lossy(), bytes)
            }
            None => self.add_file(&name, bytes),
        };
        // Godot mends only pictures of bytes, and premultiplying takes the colour out again.
        let bleeds =
            settings.fixes_border && !settings.premultiplies && format != ImageFormat::OpenExr;
        let value = match has_alpha {
            true => table([("path", file.into()), ("bleed", bleeds.into())]),
            false => file.into(),
        };
        let texture = Texture::whole(value, size.map(f64::from));
        self.pictures.insert(path, texture.clone());
        Ok(Some(texture))
    }
}

/// Whether only a shader shows a layer's `sprite` as Godot does, which is with its texels as they are.
/// Other layers keep the colour of clear texels out of an edge, and encode the light of an EXR.
pub(crate) fn needs_shader(sprite: &toml::Value) -> bool {
    let path = sprite.get("path").unwrap_or(sprite).as_str().unwrap_or_default();
    let has_fringe = sprite.get("bleed") == Some(&false.into()) && sprite.get("filter").is_none();
    has_fringe || ImageFormat::from_path(path).is_ok_and(|it| it == ImageFormat::OpenExr)
}

struct Prepared {
    /// A new file's ending and bytes, if the settings change the picture.
    changed: Option<(&'static str, Vec<u8>)>,
    size: [u32; 2],
    has_alpha: bool,
}

struct Settings {
    /// For each channel, its source: 0 to 3 a channel, 4 to 7 its inverse, 8 none, 9 zero, and 10 one.
    remap: [i64; 4],
    fixes_border: bool,
    /// Whether an EXR holds sRGB-encoded values. Other formats ignore it.
    is_hdr_encoded: bool,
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
            fixes_border: import.flag("process/fix_alpha_border", true),
            is_hdr_encoded: import.flag("process/hdr_as_srgb", false),
            premultiplies: import.flag("process/premult_alpha", false),
            inverts_green: import.flag("process/normal_map_invert_y", false),
            longest_side: limit.filter(|&it| it > 0).unwrap_or(u32::MAX),
        }
    }

    fn apply(&self, bytes: &[u8], format: ImageFormat) -> ImageResult<Prepared> {
        let reader = || ImageReader::with_format(Cursor::new(bytes), format);
        let header = reader().into_decoder()?;
        let (width, height) = header.dimensions();
        let has_alpha = header.color_type().has_alpha() || !matches!(self.remap[3], 3 | 8 | 10);
        let is_hdr = format == ImageFormat::OpenExr;
        let is_too_large = width.max(height) > self.longest_side;
        let recolors = self.remap != [0, 1, 2, 3]
            || self.inverts_green
            || if is_hdr { self.is_hdr_encoded } else { self.premultiplies };
        if !is_too_large && !recolors {
            return Ok(Prepared { changed: None, size: [width, height], has_alpha });
        }
        let mut image = reader().decode()?;
        if is_too_large {
            image = image.resize(self.longest_side, self.longest_side, FilterType::CatmullRom);
        }
        let (image, format, ending): (DynamicImage, _, _) = if is_hdr {
            let mut image = image.into_rgba32f();
            image.pixels_mut().for_each(|texel| texel.0 = self.recolored_floats(texel.0));
            (image.into(), format, "exr")
        } else {
            let mut image = image.into_rgba8();
            image.pixels_mut().for_each(|texel| texel.0 = self.recolored_bytes(texel.0));
            (image.into(), ImageFormat::Png, "png")
        };
        let mut file = Cursor::new(Vec::new());
        image.write_to(&mut file, format)?;
        let size = [image.width(), image.height()];
        Ok(Prepared { changed: Some((ending, file.into_inner())), size, has_alpha })
    }

    fn recolored_bytes(&self, texel: [u8; 4]) -> [u8; 4] {
        let mut texel = self.remapped(texel, [0, 255], |it| 255 - it);
        if self.premultiplies {
            let alpha = u16::from(texel[3]);
            texel[..3].iter_mut().for_each(|it| *it = ((u16::from(*it) * alpha + 255) >> 8) as u8);
        }
        if self.inverts_green {
            texel[1] = 255 - texel[1];
        }
        texel
    }

    /// Godot neither premultiplies these, nor inverts them in a remap.
    fn recolored_floats(&self, mut texel: [f32; 4]) -> [f32; 4] {
        if self.is_hdr_encoded {
            texel[..3].iter_mut().for_each(|it| *it = to_linear((*it).into()) as f32);
        }
        let mut texel = self.remapped(texel, [0.0, 1.0], |it| it);
        if self.inverts_green {
            texel[1] = 1.0 - texel[1];
        }
        texel
    }

    fn remapped<C: Copy>(&self, texel: [C; 4], [zero, one]: [C; 2], invert: fn(C) -> C) -> [C; 4] {
        std::array::from_fn(|channel| match self.remap[channel] {
            source @ 0..=3 => texel[source as usize],
            source @ 4..=7 => invert(texel[source as usize - 4]),
            8 if channel < 3 => zero,
            9 => zero,
            _ => one,
        })
    }
}
