//! A texture as a packed clip holds it.

use std::borrow::Cow;

use glam::UVec2;
use miniz_oxide::{deflate::compress_to_vec, inflate::decompress_to_vec_with_limit};

use super::codec::{Field, Reader, Writer, damaged};
use crate::{
    error::{Result, check_count},
    handle::TextureId,
    limits::MAX_PACKED_BYTES,
    renderer::Renderer,
    resources::{TextureDesc, Wrap, texels::with_room_for},
};

/// What the channels of a texture's pixels are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Channels {
    /// 8 bits, sRGB-encoded where they are colour, with straight alpha.
    Bytes,
    /// The same with 16 bits.
    Words,
    /// 16 bits, premultiplied linear light where they are colour, as an EXR has it.
    Light,
    /// Half floats with straight alpha, which may be outside 0 to 1.
    Floats,
}

pub(crate) struct PackedTexture<'a> {
    pub name: String,
    pub size: UVec2,
    pub channels: Channels,
    pub is_nearest: bool,
    pub bleeds: Option<bool>,
    pub wrap: Option<Wrap>,
    /// RGBA, from the top row down.
    pub pixels: Cow<'a, [u8]>,
}

/// Of DEFLATE's 0 to 10. Those above take far longer, and save little more.
const COMPRESSION_LEVEL: u8 = 6;

pub(super) fn check_pixel_bytes(bytes: u64) -> Result<()> {
    let bytes = bytes.min(u32::MAX.into()) as usize;
    check_count("bytes of pixels in a packed clip", bytes, MAX_PACKED_BYTES)
}

impl Field<'_> for Wrap {
    fn write(&self, writer: &mut Writer) {
        writer.bytes.push(*self as u8);
    }

    fn read(reader: &mut Reader<'_>) -> Result<Self> {
        reader.choose(&[Self::Clamp, Self::Repeat, Self::Mirror])
    }
}

impl<'a> Field<'a> for PackedTexture<'a> {
    fn write(&self, writer: &mut Writer) {
        self.name.write(writer);
        self.size.write(writer);
        self.channels.write(writer);
        let bleeding = self.bleeds.map_or(0, |bleeds| 1 + u8::from(bleeds));
        writer.bytes.push(u8::from(self.is_nearest) + 2 * bleeding);
        self.wrap.write(writer);
        compress_to_vec(&self.pixels, COMPRESSION_LEVEL).as_slice().write(writer);
    }

    fn read(reader: &mut Reader<'a>) -> Result<Self> {
        let mut this = Self::read_deflated(reader)?;
        if reader.version >= 2 {
            let pixels = decompress_to_vec_with_limit(&this.pixels, this.pixel_bytes() as usize);
            this.pixels = pixels.map_err(|_| damaged("a texture's pixels do not inflate"))?.into();
        }
        Ok(this)
    }
}

impl<'a> PackedTexture<'a> {
    /// With its pixels as the file has them. They count towards the reader's limit.
    pub(super) fn read_deflated(reader: &mut Reader<'a>) -> Result<Self> {
        let (name, size, channels) =
            (Field::read(reader)?, Field::read(reader)?, Field::read(reader)?);
        let filtering = [None, Some(false), Some(true)].map(|it| [(false, it), (true, it)]);
        let (is_nearest, bleeds) = reader.choose(filtering.as_flattened())?;
        let (wrap, pixels) = (Field::read(reader)?, <&[u8]>::read(reader)?.into());
        let this = Self { name, size, channels, is_nearest, bleeds, wrap, pixels };
        if reader.version >= 2 {
            reader.pixel_bytes = reader.pixel_bytes.saturating_add(this.pixel_bytes());
            check_pixel_bytes(reader.pixel_bytes)?;
        }
        Ok(this)
    }

    fn pixel_bytes(&self) -> u64 {
        let texel_bytes = if self.channels == Channels::Bytes { 4 } else { 8 };
        (u64::from(self.size.x) * u64::from(self.size.y)).saturating_mul(texel_bytes)
    }

    pub fn register(&self, renderer: &mut Renderer) -> Result<TextureId> {
        let mut add = |desc: TextureDesc<'_>| {
            let mut desc = desc.name(&self.name).nearest(self.is_nearest);
            (desc.wrap, desc.bleeds) = (self.wrap, self.bleeds);
            renderer.add_texture(&desc)
        };
        if self.channels == Channels::Bytes {
            return add(TextureDesc::rgba8(self.size, &self.pixels));
        }
        let mut words = with_room_for(self.pixels.len() / 2)?;
        words.extend(self.pixels.as_chunks().0.iter().copied().map(u16::from_le_bytes));
        if self.channels == Channels::Floats {
            return add(TextureDesc::half_floats(self.size, &words));
        }
        let mut desc = TextureDesc::rgba16(self.size, &words);
        desc.holds_light = self.channels == Channels::Light;
        add(desc)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_way_to_sample_is_read_as_it_was_written() {
        let wraps = [None, Some(Wrap::Clamp), Some(Wrap::Repeat), Some(Wrap::Mirror)];
        for (is_nearest, bleeds) in
            [None, Some(false), Some(true)].into_iter().flat_map(|it| [(false, it), (true, it)])
        {
            for wrap in wraps {
                let (name, size, pixels) = (String::new(), UVec2::ONE, vec![0; 4].into());
                let mut writer = Writer::default();
                PackedTexture {
                    name,
                    size,
                    channels: Channels::Bytes,
                    is_nearest,
                    bleeds,
                    wrap,
                    pixels,
                }
                .write(&mut writer);
                let read = PackedTexture::read(&mut Reader::new(&writer.bytes, 2)).unwrap();
                assert_eq!((read.is_nearest, read.bleeds, read.wrap), (is_nearest, bleeds, wrap));
            }
        }
    }
}
