//! A texture as a packed clip holds it.

use glam::UVec2;

use crate::{
    error::Result,
    handle::TextureId,
    renderer::Renderer,
    resources::{TextureDesc, texels::with_room_for},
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
}

pub(crate) struct PackedTexture<'a> {
    pub name: String,
    pub size: UVec2,
    pub channels: Channels,
    pub is_nearest: bool,
    pub repeats: Option<bool>,
    /// RGBA, from the top row down. They stay where they were read or decoded.
    pub pixels: &'a [u8],
}

impl PackedTexture<'_> {
    pub fn register(&self, renderer: &mut Renderer) -> Result<TextureId> {
        let mut add = |desc: TextureDesc<'_>| {
            let desc = desc.name(&self.name).nearest(self.is_nearest);
            renderer.add_texture(&self.repeats.map_or(desc, |repeats| desc.repeat(repeats)))
        };
        if self.channels == Channels::Bytes {
            return add(TextureDesc::rgba8(self.size, self.pixels));
        }
        let mut words = with_room_for(self.pixels.len() / 2)?;
        words.extend(self.pixels.as_chunks().0.iter().copied().map(u16::from_le_bytes));
        let mut desc = TextureDesc::rgba16(self.size, &words);
        desc.holds_light = self.channels == Channels::Light;
        add(desc)
    }
}
