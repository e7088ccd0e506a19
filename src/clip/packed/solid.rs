//! A mesh as a packed clip holds it.

use std::sync::Arc;

use bytemuck::Pod;

use super::codec::{Field, Reader, UNKNOWN_CHOICE, Writer, damaged, number_in};
use crate::{
    clip::solids::{Model, Primitive, PrimitiveKind, Solid, Triangles, UnitSolid},
    error::Result,
};

/// The tags before these are the unit solids.
const PRIMITIVE: u8 = 4;
const MODEL: u8 = 5;

impl Field<'_> for Solid {
    fn write(&self, writer: &mut Writer) {
        match self {
            Self::Unit(unit) => (*unit as u8).write(writer),
            Self::Primitive(primitive) => {
                [PRIMITIVE, primitive.kind as u8].write(writer);
                primitive.settings().write(writer);
            }
            Self::Model(model) => {
                MODEL.write(writer);
                let is_new = !writer.models.contains(model);
                number_in(&mut writer.models, model.clone()).write(writer);
                if is_new {
                    model.0.write(writer);
                }
            }
        }
    }

    fn read(reader: &mut Reader<'_>) -> Result<Self> {
        match u8::read(reader)? {
            PRIMITIVE if reader.version >= 2 => {
                let mut primitive = Primitive::new(reader.choose(&PrimitiveKind::NAMES)?.1);
                for (name, value) in Vec::<(String, Vec<f64>)>::read(reader)? {
                    primitive.set(&name, value)?;
                }
                Ok(Self::Primitive(primitive.into()))
            }
            MODEL if reader.version >= 2 => {
                let number = u32::read(reader)? as usize;
                if number == reader.models.len() {
                    let triangles = Triangles::read(reader)?;
                    reader.models.push(Model(Arc::new(triangles)));
                }
                let missing = damaged("it names a mesh that it does not hold");
                reader.models.get(number).cloned().map(Self::Model).ok_or(missing)
            }
            tag => {
                let unit = UnitSolid::NAMES.get(usize::from(tag)).ok_or(UNKNOWN_CHOICE)?;
                Ok(Self::Unit(unit.1))
            }
        }
    }
}

/// Each array is a run of bytes, which do not count as the items of a list do.
impl Field<'_> for Triangles {
    fn write(&self, writer: &mut Writer) {
        write_words(&self.positions, writer);
        write_words(&self.uvs, writer);
        write_words(&self.normals, writer);
        write_words(&self.indices, writer);
    }

    fn read(reader: &mut Reader<'_>) -> Result<Self> {
        Ok(Self {
            positions: read_words(reader)?,
            uvs: read_words(reader)?,
            normals: read_words(reader)?,
            indices: read_words(reader)?,
        })
    }
}

/// `T` is made of numbers of 32 bits.
fn write_words<T: Pod>(items: &[T], writer: &mut Writer) {
    let words: &[u32] = bytemuck::cast_slice(items);
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    bytes.as_slice().write(writer);
}

fn read_words<T: Pod>(reader: &mut Reader<'_>) -> Result<Vec<T>> {
    let (words, rest) = <&[u8]>::read(reader)?.as_chunks();
    let words: Vec<u32> = words.iter().copied().map(u32::from_le_bytes).collect();
    let items = bytemuck::try_cast_slice(&words).ok().filter(|_| rest.is_empty());
    items.map(Vec::from).ok_or(damaged("a mesh ends within a vertex"))
}
