//! Numbers, text and lists as bytes. Each type says once how it is written and read.

use crate::{
    error::{Error, Result, check_count},
    limits::MAX_PACKED_ITEMS,
};

pub(super) trait Field<'a>: Sized {
    #[cfg_attr(not(feature = "scene"), allow(dead_code, reason = "only scenes are packed"))]
    fn write(&self, bytes: &mut Vec<u8>);
    fn read(reader: &mut Reader<'a>) -> Result<Self>;
}

pub(super) fn damaged(reason: &'static str) -> Error {
    Error::ClipDamaged { reason }
}

pub(super) struct Reader<'a> {
    rest: &'a [u8],
    /// In all lists so far. An item takes more room in memory than in the file.
    items: usize,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes, items: 0 }
    }

    pub fn read_all<T: Field<'a>>(mut self) -> Result<T> {
        let value = T::read(&mut self)?;
        if self.rest.is_empty() { Ok(value) } else { Err(damaged("its contents end too soon")) }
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
            fn write(&self, bytes: &mut Vec<u8>) {
                bytes.extend(self.to_le_bytes());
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

impl Field<'_> for bool {
    fn write(&self, bytes: &mut Vec<u8>) {
        bytes.push((*self).into());
    }

    fn read(reader: &mut Reader<'_>) -> Result<Self> {
        reader.choose(&[false, true])
    }
}

impl<'a> Field<'a> for &'a [u8] {
    fn write(&self, bytes: &mut Vec<u8>) {
        (self.len() as u32).write(bytes);
        bytes.extend_from_slice(self);
    }

    fn read(reader: &mut Reader<'a>) -> Result<Self> {
        let length = u32::read(reader)?;
        reader.take(length as usize)
    }
}

impl Field<'_> for String {
    fn write(&self, bytes: &mut Vec<u8>) {
        self.as_bytes().write(bytes);
    }

    fn read(reader: &mut Reader<'_>) -> Result<Self> {
        let text = str::from_utf8(Field::read(reader)?);
        text.map(Self::from).map_err(|_| damaged("a text is not UTF-8"))
    }
}

impl<'a, T: Field<'a>> Field<'a> for Option<T> {
    fn write(&self, bytes: &mut Vec<u8>) {
        self.is_some().write(bytes);
        self.iter().for_each(|value| value.write(bytes));
    }

    fn read(reader: &mut Reader<'a>) -> Result<Self> {
        bool::read(reader)?.then(|| T::read(reader)).transpose()
    }
}

impl<'a, T: Field<'a>> Field<'a> for Vec<T> {
    fn write(&self, bytes: &mut Vec<u8>) {
        (self.len() as u32).write(bytes);
        self.iter().for_each(|item| item.write(bytes));
    }

    fn read(reader: &mut Reader<'a>) -> Result<Self> {
        let count = u32::read(reader)?;
        reader.items = reader.items.saturating_add(count as usize);
        check_count("items in a packed clip", reader.items, MAX_PACKED_ITEMS)?;
        (0..count).map(|_| T::read(reader)).collect()
    }
}

impl<'a, T: Field<'a> + Copy + Default, const N: usize> Field<'a> for [T; N] {
    fn write(&self, bytes: &mut Vec<u8>) {
        self.iter().for_each(|item| item.write(bytes));
    }

    fn read(reader: &mut Reader<'a>) -> Result<Self> {
        let mut array = [T::default(); N];
        for item in &mut array {
            *item = T::read(reader)?;
        }
        Ok(array)
    }
}

impl<'a, A: Field<'a>, B: Field<'a>> Field<'a> for (A, B) {
    fn write(&self, bytes: &mut Vec<u8>) {
        self.0.write(bytes);
        self.1.write(bytes);
    }

    fn read(reader: &mut Reader<'a>) -> Result<Self> {
        Ok((A::read(reader)?, B::read(reader)?))
    }
}
