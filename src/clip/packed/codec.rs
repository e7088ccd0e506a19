//! Numbers, text and lists as bytes. Each type says once how it is written and read.

use crate::{
    clip::solids::Model,
    error::{Error, Result, check_count},
    handle::TextureId,
    limits::MAX_PACKED_ITEMS,
};

pub(super) trait Field<'a>: Sized {
    #[cfg_attr(not(feature = "scene"), allow(dead_code, reason = "only files are packed"))]
    fn write(&self, writer: &mut Writer);
    fn read(reader: &mut Reader<'a>) -> Result<Self>;
}

pub(super) fn damaged(reason: &'static str) -> Error {
    Error::ClipDamaged { reason }
}

#[derive(Default)]
pub(super) struct Writer {
    pub bytes: Vec<u8>,
    /// In all lists so far.
    pub items: usize,
    /// Those that were written, in the order of their numbers.
    pub textures: Vec<TextureId>,
    pub models: Vec<Model>,
}

impl Writer {
    /// Begins a list.
    pub fn count(&mut self, count: usize) {
        self.items += count;
        (count as u32).write(self);
    }
}

/// An item's place in a list, to which it is added if it is new.
pub(super) fn number_in<T: PartialEq>(list: &mut Vec<T>, item: T) -> u32 {
    let number = list.iter().position(|listed| *listed == item).unwrap_or(list.len());
    if number == list.len() {
        list.push(item);
    }
    number as u32
}

pub(super) fn check_items(count: usize) -> Result<()> {
    check_count("items in a packed clip", count, MAX_PACKED_ITEMS)
}

pub(super) struct Reader<'a> {
    rest: &'a [u8],
    /// That of the file's format.
    pub version: u32,
    /// In all lists so far. An item takes more room in memory than in the file.
    items: usize,
    /// In all textures so far, once they are inflated.
    pub pixel_bytes: u64,
    /// What the numbers of textures stand for.
    pub textures: Vec<TextureId>,
    pub models: Vec<Model>,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8], version: u32) -> Self {
        Self {
            rest: bytes,
            version,
            items: 0,
            pixel_bytes: 0,
            textures: Vec::new(),
            models: Vec::new(),
        }
    }

    /// Begins a list.
    pub fn count(&mut self) -> Result<usize> {
        let count = u32::read(self)? as usize;
        self.items = self.items.saturating_add(count);
        check_items(self.items).map(|()| count)
    }

    pub fn check_at_end(&self) -> Result<()> {
        if self.rest.is_empty() { Ok(()) } else { Err(damaged("its contents end too soon")) }
    }

    fn take(&mut self, count: usize) -> Result<&'a [u8]> {
        self.rest.split_off(..count).ok_or(damaged("its contents run past its end"))
    }

    fn take_array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let mut array = [0; N];
        array.copy_from_slice(self.take(N)?);
        Ok(array)
    }

    /// One of `choices`, by a byte that is its index.
    pub fn choose<T: Copy>(&mut self, choices: &[T]) -> Result<T> {
        choices.get(usize::from(u8::read(self)?)).copied().ok_or(UNKNOWN_CHOICE)
    }
}

pub(super) const UNKNOWN_CHOICE: Error = Error::ClipDamaged { reason: "it has an unknown choice" };

macro_rules! numbers {
    ($($type:ty),*) => {$(
        impl Field<'_> for $type {
            fn write(&self, writer: &mut Writer) {
                writer.bytes.extend(self.to_le_bytes());
            }

            fn read(reader: &mut Reader<'_>) -> Result<Self> {
                let number = Self::from_le_bytes(reader.take_array()?);
                let is_finite = f64::from(number).is_finite();
                if is_finite { Ok(number) } else { Err(damaged("a number is not finite")) }
            }
        }
    )*};
}

numbers!(u8, u32, f32, f64);

/// A number that may be infinite. Whoever reads it checks it.
pub(super) struct Unbounded(pub f64);

impl Field<'_> for Unbounded {
    fn write(&self, writer: &mut Writer) {
        self.0.write(writer);
    }

    fn read(reader: &mut Reader<'_>) -> Result<Self> {
        Ok(Self(f64::from_le_bytes(reader.take_array()?)))
    }
}

impl Field<'_> for bool {
    fn write(&self, writer: &mut Writer) {
        writer.bytes.push((*self).into());
    }

    fn read(reader: &mut Reader<'_>) -> Result<Self> {
        reader.choose(&[false, true])
    }
}

impl<'a> Field<'a> for &'a [u8] {
    fn write(&self, writer: &mut Writer) {
        (self.len() as u32).write(writer);
        writer.bytes.extend_from_slice(self);
    }

    fn read(reader: &mut Reader<'a>) -> Result<Self> {
        let length = u32::read(reader)?;
        reader.take(length as usize)
    }
}

impl Field<'_> for String {
    fn write(&self, writer: &mut Writer) {
        self.as_bytes().write(writer);
    }

    fn read(reader: &mut Reader<'_>) -> Result<Self> {
        let text = str::from_utf8(Field::read(reader)?);
        text.map(Self::from).map_err(|_| damaged("a text is not UTF-8"))
    }
}

impl<'a, T: Field<'a>> Field<'a> for Option<T> {
    fn write(&self, writer: &mut Writer) {
        self.is_some().write(writer);
        self.iter().for_each(|value| value.write(writer));
    }

    fn read(reader: &mut Reader<'a>) -> Result<Self> {
        bool::read(reader)?.then(|| T::read(reader)).transpose()
    }
}

impl<'a, T: Field<'a>> Field<'a> for Vec<T> {
    fn write(&self, writer: &mut Writer) {
        writer.count(self.len());
        self.iter().for_each(|item| item.write(writer));
    }

    fn read(reader: &mut Reader<'a>) -> Result<Self> {
        (0..reader.count()?).map(|_| T::read(reader)).collect()
    }
}

impl Field<'_> for TextureId {
    fn write(&self, writer: &mut Writer) {
        number_in(&mut writer.textures, *self).write(writer);
    }

    fn read(reader: &mut Reader<'_>) -> Result<Self> {
        let number = u32::read(reader)? as usize;
        let missing = damaged("it names a texture that it does not hold");
        reader.textures.get(number).copied().ok_or(missing)
    }
}

impl<'a, T: Field<'a> + Default, const N: usize> Field<'a> for [T; N] {
    fn write(&self, writer: &mut Writer) {
        self.iter().for_each(|item| item.write(writer));
    }

    fn read(reader: &mut Reader<'a>) -> Result<Self> {
        let mut array = std::array::from_fn(|_| T::default());
        for item in &mut array {
            *item = T::read(reader)?;
        }
        Ok(array)
    }
}

impl<'a, A: Field<'a>, B: Field<'a>> Field<'a> for (A, B) {
    fn write(&self, writer: &mut Writer) {
        self.0.write(writer);
        self.1.write(writer);
    }

    fn read(reader: &mut Reader<'a>) -> Result<Self> {
        Ok((A::read(reader)?, B::read(reader)?))
    }
}
