//! The layout of version 1: which fields each record has, in which order.

use glam::{UVec2, Vec2};

use super::{
    Packed, PackedShader, PackedTexture,
    codec::{Field, Reader, UNKNOWN_CHOICE},
};
use crate::{
    builtin::BrushPoint,
    clip::{
        brushes::ScriptedBrush,
        keyframes::{EASINGS, Keyframes},
        script::{Cues, Ending, Head, Input, Kind, Script, ScriptedEffect, Setting},
        solids::Solid,
    },
    easing::Easing,
    error::Result,
    shader::{
        Blend,
        pragmas::{BLENDS, Hint, Pragmas},
    },
};

/// Structs, as their fields one after another. Those that are left out have their defaults.
macro_rules! records {
    ($($type:ty { $($field:ident),* $(; $rest:expr)? })*) => {$(
        impl<'a> Field<'a> for $type {
            fn write(&self, bytes: &mut Vec<u8>) {
                $(self.$field.write(bytes);)*
            }

            fn read(reader: &mut Reader<'a>) -> Result<Self> {
                Ok(Self { $($field: Field::read(reader)?,)* $(..$rest)? })
            }
        }
    )*};
}

records! {
    Packed<'a> { textures, shaders, script }
    PackedTexture<'a> { name, size, has_16_bits, is_nearest, repeats, pixels }
    PackedShader<'a> { name, is_for_meshes, has_stand_ins, fragment, vertex, pragmas }
    Pragmas { is_sprite_shader, blend, displacement, hints }
    Hint { name, shown_as, about, is_color, is_toggle, default, range; Hint::default() }
    Script { head, inputs, effects }
    Head { duration, ending, is_on_top, pixels_per_unit }
    Input { name, about, default, range }
    ScriptedEffect { kind, mesh, resolution, brushes, cues, settings }
    ScriptedBrush { path, radius, down }
    BrushPoint { time, position }
    Cues { during, flashes, shakes }
    Keyframes { keys, easing, loops, times }
    UVec2 { x, y }
    Vec2 { x, y }
}

/// Enums with no data, as a byte that is their place in a list.
macro_rules! choices {
    ($($type:ty: $all:expr;)*) => {$(
        impl Field<'_> for $type {
            fn write(&self, bytes: &mut Vec<u8>) {
                bytes.push($all.iter().take_while(|&choice| choice != self).count() as u8);
            }

            fn read(reader: &mut Reader<'_>) -> Result<Self> {
                reader.choose(&$all)
            }
        }
    )*};
}

choices! {
    Ending: [Ending::Stop, Ending::Loop, Ending::Hold];
    Easing: EASINGS.map(|(_, easing)| easing);
    Blend: BLENDS.map(|(_, blend)| blend);
    Solid: Solid::NAMES.map(|(_, solid)| solid);
}

/// Enums with data, as a byte and then the data.
macro_rules! unions {
    ($($type:ty { $($tag:literal: $variant:ident),* })*) => {$(
        impl Field<'_> for $type {
            fn write(&self, bytes: &mut Vec<u8>) {
                match self {
                    $(Self::$variant(data) => {
                        bytes.push($tag);
                        data.write(bytes);
                    })*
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
    Kind { 0: Named, 1: Shader }
    Setting { 0: Value, 1: Keyframes, 2: Texture, 3: Input }
}
