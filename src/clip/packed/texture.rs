//! A texture as a packed clip holds it.

use glam::UVec2;

use crate::{error::Result, handle::TextureId, renderer::Renderer, resources::TextureDesc};

pub(crate) struct PackedTexture<'a> {
    pub name: String,
    pub size: UVec2,
    pub has_16_bits: bool,
    pub is_nearest: bool,
    pub repeats: Option<bool>,
    /// RGBA with straight alpha, from the top row down. They stay where they were read or decoded.
    pub pixels: &'a [u8],
}

impl PackedTexture<'_> {
    pub fn register(&self, renderer: &mut Renderer) -> Result<TextureId> {
        let mut add = |desc: TextureDesc<'_>| {
            let desc = desc.name(&self.name).nearest(self.is_nearest);
            renderer.add_texture(&self.repeats.map_or(desc, |repeats| desc.repeat(repeats)))
        };
        if self.has_16_bits {
            let channels = self.pixels.as_chunks().0.iter().copied().map(u16::from_le_bytes);
            add(TextureDesc::rgba16(self.size, &channels.collect::<Vec<_>>()))
        } else {
            add(TextureDesc::rgba8(self.size, self.pixels))
        }
    }
}
