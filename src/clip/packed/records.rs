//! The layout: which fields each record has, in which order. `read.rs` and
//! `write.rs` have those of the whole file and of a layer, which need a renderer's handles.

use ashfx_shader::{
    Blend, Stages,
    pragmas::{BLENDS, Faces, Hint, Material, Pragmas},
};
use glam::{UVec2, Vec2};

use super::{
    codec::{Field, Reader, UNKNOWN_CHOICE, Writer},
    texture::Channels,
};
use crate::{
    clip::{
        layer::{Cues, Layer, Setting},
        script::{Ending, Head, Input},
    },
    effect::{BrushPath, BrushPoint, CompiledShader, ShaderFor, Variation},
    error::Result,
};

/// How a layer names its effect.
pub(super) enum Kind {
    /// The renderer has it by this name.
    Named(String),
    /// By its place in the file's shaders.
    Shader(u32),
    /// By its place in the clips that the file holds.
    Clip(u32),
}

/// Structs, as their fields one after another. Those that are left out have their defaults.
macro_rules! records {
    ($($type:ty { $($field:ident),* $(; $rest:expr)? })*) => {$(
        impl<'a> Field<'a> for $type {
            fn write(&self, writer: &mut Writer) {
                $(self.$field.write(writer);)*
            }

            fn read(reader: &mut Reader<'a>) -> Result<Self> {
                Ok(Self { $($field: Field::read(reader)?,)* $(..$rest)? })
            }
        }
    )*};
}

records! {
    CompiledShader { name, shader_for, has_stand_ins, stages }
    Material { faces, writes_depth }
    Hint { name, shown_as, about, is_color, is_toggle, default, range; Hint::default() }
    Head { duration, ending, is_on_top, pixels_per_unit; Head::new(0.0) }
    Input { name, about, default, range }
    BrushPath { points, radius, down }
    BrushPoint { time, position }
    Cues { during, flashes, shakes }
    Variation { random, curves, gradient, palette }
    UVec2 { x, y }
    Vec2 { x, y }
}

/// Fields that end a layer, each with the version that first had it. In an older file it stays as
/// `Layer::new` left it.
macro_rules! layer_keys {
    ($($version:literal: $($field:ident).+,)*) => {
        #[cfg(feature = "scene")]
        pub(super) fn write_layer_keys(layer: &Layer, writer: &mut Writer) {
            $(layer.$($field).+.write(writer);)*
        }

        pub(super) fn read_layer_keys(layer: &mut Layer, reader: &mut Reader<'_>) -> Result<()> {
            $(if reader.version >= $version {
                layer.$($field).+ = Field::read(reader)?;
            })*
            Ok(())
        }
    };
}

layer_keys! {
    2: name,
    2: parent,
}

/// Its first byte is 1 for a sprite shader, and 2 for a material, which then follows.
impl Field<'_> for Pragmas {
    fn write(&self, writer: &mut Writer) {
        match self.material {
            Some(material) => {
                writer.bytes.push(2);
                material.write(writer);
            }
            None => self.is_sprite_shader.write(writer),
        }
        self.blend.write(writer);
        self.displacement.write(writer);
        self.hints.write(writer);
    }

    fn read(reader: &mut Reader<'_>) -> Result<Self> {
        let style: u8 = reader.choose(&[0, 1, 2])?;
        Ok(Self {
            is_sprite_shader: style == 1,
            material: (style == 2).then(|| Material::read(reader)).transpose()?,
            blend: Field::read(reader)?,
            displacement: Field::read(reader)?,
            hints: Field::read(reader)?,
        })
    }
}

/// Code is a run of bytes, which do not count as the items of a list do.
impl Field<'_> for Stages {
    fn write(&self, writer: &mut Writer) {
        self.fragment.as_slice().write(writer);
        self.vertex.as_deref().write(writer);
        self.pragmas.write(writer);
    }

    fn read(reader: &mut Reader<'_>) -> Result<Self> {
        Ok(Self {
            fragment: <&[u8]>::read(reader)?.into(),
            vertex: Option::<&[u8]>::read(reader)?.map(Vec::from),
            pragmas: Field::read(reader)?,
        })
    }
}

/// Enums with no data, as a byte that is their place in a list.
macro_rules! choices {
    ($($type:ty: $all:expr;)*) => {$(
        impl Field<'_> for $type {
            fn write(&self, writer: &mut Writer) {
                writer.bytes.push($all.iter().take_while(|&choice| choice != self).count() as u8);
            }

            fn read(reader: &mut Reader<'_>) -> Result<Self> {
                reader.choose(&$all)
            }
        }
    )*};
}

choices! {
    Ending: [Ending::Stop, Ending::Loop, Ending::Hold];
    Channels: [Channels::Bytes, Channels::Words, Channels::Light, Channels::Floats];
    ShaderFor: [ShaderFor::Quads, ShaderFor::Meshes, ShaderFor::Particles];
    Faces: [Faces::Front, Faces::Back, Faces::Both];
    Blend: BLENDS.map(|(_, blend)| blend);
}

/// Enums with data, as a byte and then the data.
macro_rules! unions {
    ($($type:ty { $($tag:literal: $variant:ident),* $(; $unwritten:pat)? })*) => {$(
        impl Field<'_> for $type {
            fn write(&self, writer: &mut Writer) {
                match self {
                    $(Self::$variant(data) => {
                        writer.bytes.push($tag);
                        data.write(writer);
                    })*
                    $($unwritten => {})?
                }
            }

            fn read(reader: &mut Reader<'_>) -> Result<Self> {
                match u8::read(reader)? {
                    $($tag => Field::read(reader).map(Self::$variant),)*
                    _ => Err(UNKNOWN_CHOICE),
                }
            }
        }
    )*};
}

unions! {
    Kind { 0: Named, 1: Shader, 2: Clip }
    // Only a tween has a ramp, and no tween is packed.
    Setting { 0: Value, 1: Keyframes, 2: Texture, 3: Input; Setting::Ramp(_) }
}
