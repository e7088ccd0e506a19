//! From a packed clip to one that can be fired.

use glam::UVec2;

use super::{
    codec::{Field, Reader, Unbounded, damaged},
    header,
    old_shake::{as_shake, is_old_shake},
    records::{Kind, read_layer_keys},
    texture::PackedTexture,
};
use crate::{
    clip::{
        clip_layer::ClipLayer,
        layer::{Cues, Layer, Setting, instance_named},
        loaded::{Clip, Owned},
        script::Script,
        solids::Solid,
    },
    effect::{BrushPath, CompiledShader, EffectInstance, Parameters, Variation},
    error::{Result, check_count},
    limits::{MAX_CLIP_DEPTH, MAX_CLIP_EFFECTS, MAX_TEXTURES},
    renderer::Renderer,
};

impl Clip {
    /// Loads what `ashfx pack` wrote. It needs no cargo feature, and the bytes are not kept. After
    /// an error the renderer is as it was.
    ///
    /// Effects of the host's own that the clip names must have been
    /// [added](Renderer::add_effect).
    ///
    /// # Safety
    ///
    /// Its SPIR-V is trusted, as that of [`Renderer::add_shader`] is. A checksum finds damage, but
    /// not a file that was made to do harm.
    pub unsafe fn from_bytes(renderer: &mut Renderer, bytes: &[u8]) -> Result<Self> {
        // SAFETY: the caller's promise.
        unsafe { Self::unpack(renderer, bytes, 0, &mut 0) }
    }

    /// `depth` counts the clips that it is within, and `pixel_bytes` those of the whole file so far.
    ///
    /// # Safety
    ///
    /// The SPIR-V is valid for Vulkan.
    unsafe fn unpack(
        renderer: &mut Renderer,
        bytes: &[u8],
        depth: usize,
        pixel_bytes: &mut u64,
    ) -> Result<Self> {
        check_count("clips within clips", depth, MAX_CLIP_DEPTH)?;
        let mut unpacker = Unpacker {
            reader: header::contents(bytes)?,
            renderer,
            owned: Owned::default(),
            shaders: Vec::new(),
        };
        unpacker.reader.pixel_bytes = *pixel_bytes;
        // SAFETY: the caller's promise.
        let script = unsafe { unpacker.script(depth) };
        *pixel_bytes = unpacker.reader.pixel_bytes;
        match script.and_then(Self::new) {
            Ok(clip) => Ok(clip.owning(unpacker.owned)),
            Err(error) => {
                unpacker.owned.remove_from(unpacker.renderer);
                Err(error)
            }
        }
    }
}

struct Unpacker<'a> {
    reader: Reader<'a>,
    renderer: &'a mut Renderer,
    owned: Owned,
    /// Each with whether it is the stock shake of version 1.
    shaders: Vec<(EffectInstance, bool)>,
}

impl<'a> Unpacker<'a> {
    fn read<T: Field<'a>>(&mut self) -> Result<T> {
        T::read(&mut self.reader)
    }

    /// # Safety
    ///
    /// The SPIR-V is valid for Vulkan.
    unsafe fn script(&mut self, depth: usize) -> Result<Script> {
        let textures: Vec<PackedTexture<'_>> = self.read()?;
        let shaders: Vec<CompiledShader> = self.read()?;
        check_count("textures", textures.len(), MAX_CLIP_EFFECTS * MAX_TEXTURES)?;
        check_count("shaders", shaders.len(), MAX_CLIP_EFFECTS)?;
        for texture in textures {
            self.owned.registered.textures.push(texture.register(self.renderer)?);
        }
        self.reader.textures.clone_from(&self.owned.registered.textures);
        for shader in shaders {
            // SAFETY: the caller's promise.
            let instance = unsafe { self.owned.registered.shader(self.renderer, &shader) }?;
            self.shaders.push((instance, self.reader.version == 1 && is_old_shake(&shader)));
        }
        let clips: Vec<&[u8]> = if self.reader.version >= 2 { self.read()? } else { Vec::new() };
        check_count("clips", clips.len(), MAX_CLIP_EFFECTS)?;
        for bytes in clips {
            let pixel_bytes = &mut self.reader.pixel_bytes;
            // SAFETY: the caller's promise.
            let clip = unsafe { Clip::unpack(self.renderer, bytes, depth + 1, pixel_bytes) }?;
            self.owned.clips.push(clip);
        }

        let mut script = Script::new(0.0);
        script.head = self.read()?;
        if self.reader.version >= 2 {
            script.head.range = self.read::<Option<Unbounded>>()?.map(|range| range.0);
            script.head.loop_span = self.read()?;
            script.head.finishes_loop = self.read()?;
            script.name = self.read()?;
        }
        script.inputs = self.read()?;
        let count = self.reader.count()?;
        check_count("effects", count, MAX_CLIP_EFFECTS)?;
        for _ in 0..count {
            script.layers.push(self.layer()?);
        }
        self.reader.check_at_end().map(|()| script)
    }

    fn layer(&mut self) -> Result<Layer> {
        let (instance, is_old_shake) = match self.read()? {
            Kind::Named(name) => (instance_named(self.renderer, &name)?, false),
            Kind::Clip(number) => {
                let missing = damaged("it names a clip that it does not hold");
                (ClipLayer::instance(self.owned.clips.get(number as usize).ok_or(missing)?), false)
            }
            Kind::Shader(number) => {
                let missing = damaged("it names a shader that it does not hold");
                self.shaders.get(number as usize).ok_or(missing)?.clone()
            }
        };
        let mut layer = Layer::new(instance);
        if let Some(solid) = self.read::<Option<Solid>>()? {
            let mesh = self.owned.registered.mesh(self.renderer, &solid)?;
            layer.set_solid(solid, mesh)?;
        }
        if let Some(size) = self.read::<Option<UVec2>>()? {
            layer.set_resolution(size)?;
        }
        for brush in self.read::<Vec<BrushPath>>()? {
            layer.add_brush(brush)?;
        }
        layer.cues = self.read::<Cues>()?;
        if let Some([start, end]) = layer.cues.during {
            layer.set_during(start, end)?;
        }
        for (name, setting) in self.read::<Vec<(String, Setting)>>()? {
            layer.write(&name, setting)?;
        }
        // One at a time, since a variation takes far more memory than it does bytes.
        for _ in 0..if self.reader.version >= 2 { self.reader.count()? } else { 0 } {
            let (name, variation) = self.read::<(String, Variation)>()?;
            layer.set_variation(&name, &variation)?;
        }
        read_layer_keys(&mut layer, &mut self.reader)?;
        Ok(if is_old_shake { as_shake(&layer, self.renderer).unwrap_or(layer) } else { layer })
    }
}
