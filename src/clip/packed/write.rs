//! From a script to a packed clip.

use std::path::Path;

use super::{
    codec::{Field, Unbounded, Writer, check_items, number_in},
    header,
    records::{Kind, write_layer_keys},
    texture::{PackedTexture, check_pixel_bytes},
};
use crate::{
    clip::{
        layer::{Cues, Layer, Origin},
        script::Script,
    },
    effect::{CompiledShader, ShaderRequest},
    error::{Error, Result, check_count},
    handle::TextureId,
    limits::MAX_CLIP_DEPTH,
};

/// A script as bytes, which lack the textures and shaders that it numbers.
pub(crate) struct PackedScript<'a> {
    writer: Writer,
    shaders: Vec<&'a ShaderRequest>,
    clips: Vec<&'a Path>,
}

pub(crate) fn pack(script: &Script) -> Result<PackedScript<'_>> {
    let mut packed =
        PackedScript { writer: Writer::default(), shaders: Vec::new(), clips: Vec::new() };
    script.head.write(&mut packed.writer);
    script.head.range.map(Unbounded).write(&mut packed.writer);
    script.head.loop_span.write(&mut packed.writer);
    script.head.finishes_loop.write(&mut packed.writer);
    script.name.write(&mut packed.writer);
    script.inputs_in_use().cloned().collect::<Vec<_>>().write(&mut packed.writer);
    packed.writer.count(script.layers.len());
    script.layers.iter().try_for_each(|layer| packed.add_layer(layer))?;
    Ok(packed)
}

impl<'a> PackedScript<'a> {
    /// In the order of their first use.
    pub fn textures(&self) -> &[TextureId] {
        &self.writer.textures
    }

    /// In the order of their first use.
    pub fn shaders(&self) -> &[&'a ShaderRequest] {
        &self.shaders
    }

    /// The files of those that it plays, in the order of their first use.
    pub fn clips(&self) -> &[&'a Path] {
        &self.clips
    }

    /// The whole file, given its textures, its shaders and its packed clips. It keeps the limits of loading.
    pub fn finish(
        self,
        textures: Vec<PackedTexture<'_>>,
        shaders: Vec<CompiledShader>,
        clips: &[Vec<u8>],
    ) -> Result<Vec<u8>> {
        let own_bytes = textures.iter().map(|it| it.pixels.len() as u64).sum();
        check_pixel_bytes(own_bytes)?;
        clips.iter().try_fold(own_bytes, |sum, clip| add_pixel_bytes(sum, clip, 1))?;
        let mut file = Writer::default();
        textures.write(&mut file);
        shaders.write(&mut file);
        clips.iter().map(Vec::as_slice).collect::<Vec<_>>().write(&mut file);
        check_items(file.items + self.writer.items)?;
        file.bytes.extend(self.writer.bytes);
        header::with_header(&file.bytes)
    }

    fn add_layer(&mut self, layer: &'a Layer) -> Result<()> {
        let kind = match &layer.origin {
            Origin::Named => Kind::Named(layer.kind().into()),
            Origin::Shader(request) => Kind::Shader(number_in(&mut self.shaders, request)),
            Origin::Clip(path) => Kind::Clip(number_in(&mut self.clips, path)),
            Origin::Code => {
                return Err(Error::invalid("effect", "read from a clip's file, to be packed"));
            }
        };
        let writer = &mut self.writer;
        kind.write(writer);
        layer.solid().cloned().write(writer);
        layer.resolution.write(writer);
        layer.brushes.write(writer);
        Cues { during: layer.shown_during(), ..layer.cues.clone() }.write(writer);
        layer.settings.write(writer);
        layer.variations.write(writer);
        write_layer_keys(layer, writer);
        Ok(())
    }
}

/// Adds the pixels of a packed clip at `depth` and of those within it, and checks the sum as loading does.
fn add_pixel_bytes(sum: u64, file: &[u8], depth: usize) -> Result<u64> {
    check_count("clips within clips", depth, MAX_CLIP_DEPTH)?;
    let reader = &mut header::contents(file)?;
    // Version 1 holds no clips, and has no pixels to inflate.
    if reader.version < 2 {
        return Ok(sum);
    }
    reader.pixel_bytes = sum;
    for _ in 0..reader.count()? {
        PackedTexture::read_deflated(reader)?;
    }
    Vec::<CompiledShader>::read(reader)?;
    let clips = Vec::<&[u8]>::read(reader)?;
    clips.iter().try_fold(reader.pixel_bytes, |sum, clip| add_pixel_bytes(sum, clip, depth + 1))
}

#[cfg(test)]
mod tests {
    use glam::UVec2;

    use super::*;
    use crate::{clip::Channels, limits::MAX_PACKED_BYTES};

    /// Its texture has the pixels of one texel whatever its size, which keeps the test quick.
    fn packed(size: UVec2, clips: &[Vec<u8>]) -> Result<Vec<u8>> {
        let texture = PackedTexture {
            name: String::new(),
            size,
            channels: Channels::Bytes,
            is_nearest: false,
            bleeds: None,
            wrap: None,
            pixels: vec![0; 4].into(),
        };
        pack(&Script::new(1.0))?.finish(vec![texture], Vec::new(), clips)
    }

    #[test]
    fn the_limit_on_pixels_is_for_the_sum_over_all_clips_within() {
        let half = packed(UVec2::new(MAX_PACKED_BYTES / 8, 1), &[]).unwrap();
        let nearly_half = packed(UVec2::new(MAX_PACKED_BYTES / 8 - 1, 1), &[]).unwrap();
        let at_limit = packed(UVec2::ONE, &[half, nearly_half]).unwrap();
        let error = packed(UVec2::ONE, &[at_limit]).unwrap_err().to_string();
        assert!(error.contains("bytes of pixels"), "{error}");
    }
}
