//! What `parameters!` expands to. It is public only for that, and may change in any release.

use ashfx_shader::Blend;
use glam::{Mat2, Mat3, Mat4, Vec2, Vec3, Vec4};

use super::{Accepts, Parameter, ParameterKind, parameter::unknown_parameter};
use crate::{draw::Cull, error::Result, geometry::Rect, handle::TextureId};

/// A field's type, as a run of numbers.
pub trait Numbers: Copy {
    /// How many.
    const COUNT: usize;
    /// The one at `index`.
    fn number(&self, index: usize) -> f64;
    /// The value that `numbers` begins with, each of them times `unit`.
    fn from_numbers(numbers: &[f64], unit: f64) -> Self;
}

macro_rules! scalars {
    ($($type:ty: $from_number:expr;)*) => {$(
        impl Numbers for $type {
            const COUNT: usize = 1;

            #[inline(always)]
            fn number(&self, _: usize) -> f64 {
                f64::from(*self)
            }

            #[inline]
            fn from_numbers(numbers: &[f64], unit: f64) -> Self {
                $from_number(numbers[0] * unit)
            }
        }
    )*};
}

scalars! {
    bool: |number| number != 0.0;
    i32: |number| number as i32;
    u32: |number| number as u32;
    f32: |number| number as f32;
    f64: |number| number;
}

impl Numbers for Cull {
    const COUNT: usize = 1;

    #[inline(always)]
    fn number(&self, _: usize) -> f64 {
        f64::from(*self as u8)
    }

    #[inline]
    fn from_numbers(numbers: &[f64], unit: f64) -> Self {
        Self::ALL.get((numbers[0] * unit) as usize).copied().unwrap_or_default()
    }
}

/// In the order of [`Accepts::BLEND`], which refuses the number of any other.
const BLENDS: [Blend; 4] = [Blend::Over, Blend::Add, Blend::Subtract, Blend::Multiply];

impl Numbers for Blend {
    const COUNT: usize = 1;

    #[inline(always)]
    fn number(&self, _: usize) -> f64 {
        BLENDS.iter().position(|blend| blend == self).unwrap_or(BLENDS.len()) as f64
    }

    #[inline]
    fn from_numbers(numbers: &[f64], unit: f64) -> Self {
        BLENDS.get((numbers[0] * unit) as usize).copied().unwrap_or(Self::Over)
    }
}

macro_rules! float_arrays {
    ($($type:ty, $count:literal: $to_array:expr, $from_array:expr;)*) => {$(
        impl Numbers for $type {
            const COUNT: usize = $count;

            #[inline(always)]
            fn number(&self, index: usize) -> f64 {
                $to_array(self)[index].into()
            }

            #[inline]
            fn from_numbers(numbers: &[f64], unit: f64) -> Self {
                $from_array(&<[f32; $count]>::from_numbers(numbers, unit))
            }
        }
    )*};
}

float_arrays! {
    Vec2, 2: Vec2::to_array, Vec2::from_slice;
    Vec3, 3: Vec3::to_array, Vec3::from_slice;
    Vec4, 4: Vec4::to_array, Vec4::from_slice;
    Mat2, 4: Mat2::to_cols_array, Mat2::from_cols_array;
    Mat3, 9: Mat3::to_cols_array, Mat3::from_cols_array;
    Mat4, 16: Mat4::to_cols_array, Mat4::from_cols_array;
    Rect, 4: |it: &Rect| [it.position.x, it.position.y, it.size.x, it.size.y],
        |&[x, y, width, height]: &[f32; 4]| Rect::new(x, y, width, height);
}

impl<T: Numbers, const N: usize> Numbers for [T; N] {
    const COUNT: usize = N * T::COUNT;

    #[inline(always)]
    fn number(&self, index: usize) -> f64 {
        self[index / T::COUNT].number(index % T::COUNT)
    }

    #[inline]
    fn from_numbers(numbers: &[f64], unit: f64) -> Self {
        std::array::from_fn(|element| T::from_numbers(&numbers[element * T::COUNT..], unit))
    }
}

/// A field of any type. It is only given values of its own kind.
pub trait Field {
    /// `None` for a texture, and for an option that is not set.
    fn load(&self, _index: usize) -> Option<f64> {
        None
    }
    /// Sets a field of numbers.
    fn store(&mut self, _numbers: &[f64], _unit: f64) {}
    /// Sets a texture.
    fn store_texture(&mut self, _texture: TextureId) {}
}

impl<T: Numbers> Field for T {
    fn load(&self, index: usize) -> Option<f64> {
        Some(self.number(index))
    }

    fn store(&mut self, numbers: &[f64], unit: f64) {
        *self = T::from_numbers(numbers, unit);
    }
}

impl<T: Numbers> Field for Option<T> {
    fn load(&self, index: usize) -> Option<f64> {
        self.as_ref()?.load(index)
    }

    fn store(&mut self, numbers: &[f64], unit: f64) {
        *self = Some(T::from_numbers(numbers, unit));
    }
}

impl Field for Option<TextureId> {
    fn store_texture(&mut self, texture: TextureId) {
        *self = Some(texture);
    }
}

/// What is declared of one field.
pub struct Row {
    name: &'static str,
    about: &'static str,
    accepts: Accepts,
    is_f64: bool,
}

impl Row {
    /// For a field of type `T`, or an optional one.
    pub const fn numbers<T: Numbers>(
        name: &'static str,
        about: &'static str,
        accepts: Accepts,
    ) -> Self {
        let components = accepts.kind.components();
        assert!(T::COUNT.is_multiple_of(components), "the field's type is not of this kind");
        let accepts = Accepts { count: T::COUNT / components, ..accepts };
        Self { name, about, accepts, is_f64: size_of::<T>() == T::COUNT * size_of::<f64>() }
    }

    /// For a texture.
    pub const fn texture(name: &'static str, about: &'static str) -> Self {
        Self { name, about, accepts: Accepts::TEXTURE, is_f64: false }
    }
}

/// A struct whose fields are known by their place in `ROWS`.
pub trait Fields: Sized {
    /// Its parameters.
    const ROWS: &'static [Row];
    /// The struct with every default.
    const DEFAULTS: Self;
    /// One field.
    fn field(&self, index: usize) -> Option<&dyn Field>;
    /// The same, to change.
    fn field_mut(&mut self, index: usize) -> Option<&mut dyn Field>;
    /// Gives one field its default.
    fn reset_field(&mut self, index: usize);
}

/// Checks a field that a setter filled.
#[inline(always)]
pub fn check<T: Numbers>(name: &str, value: &T, accepts: &Accepts) -> Result<()> {
    for index in 0..T::COUNT {
        accepts.check_number(name, index, value.number(index))?;
    }
    Ok(())
}

/// `Parameters::parameters`.
pub fn parameters<T: Fields>() -> Vec<Parameter> {
    let describe = |(index, row): (usize, &Row)| Parameter {
        name: row.name.into(),
        about: row.about.into(),
        accepts: row.accepts,
        default: load(&T::DEFAULTS, index),
    };
    T::ROWS.iter().enumerate().map(describe).collect()
}

/// Whether each of `named` begins with the name of one of its parameters.
pub(super) const fn has_all<T: Fields>(mut named: &[(&str, impl Sized)]) -> bool {
    while let [(name, _), rest @ ..] = named {
        let mut rows = T::ROWS;
        // Iterators and `==` on text are not `const`.
        while let [row, later_rows @ ..] = rows
            && !row.name.eq_ignore_ascii_case(name)
        {
            rows = later_rows;
        }
        if rows.is_empty() {
            return false;
        }
        named = rest;
    }
    true
}

/// `Parameters::get`.
pub fn get<T: Fields>(effect: &T, name: &str) -> Option<Vec<f64>> {
    load(effect, T::ROWS.iter().position(|row| row.name == name)?)
}

/// `Parameters::set`.
pub fn set<T: Fields>(effect: &mut T, name: &str, value: &[f64]) -> Result<()> {
    let index = find::<T>(name)?;
    T::ROWS[index].accepts.check(name, value)?;
    store(effect, index, value);
    Ok(())
}

/// `Parameters::set_texture`.
pub fn set_texture<T: Fields>(effect: &mut T, name: &str, texture: TextureId) -> Result<()> {
    let index = find::<T>(name)?;
    T::ROWS[index].accepts.check_texture(name)?;
    store_texture(effect, index, texture);
    Ok(())
}

fn find<T: Fields>(name: &str) -> Result<usize> {
    let index = T::ROWS.iter().position(|row| row.name == name);
    index.ok_or_else(|| unknown_parameter(name, &parameters::<T>()))
}

pub(crate) fn load<T: Fields>(effect: &T, index: usize) -> Option<Vec<f64>> {
    let Row { accepts, is_f64, .. } =
        T::ROWS.get(index).filter(|row| row.accepts.kind != ParameterKind::Texture)?;
    let field = effect.field(index)?;
    let shown = if *is_f64 { Accepts::shown_in_full } else { Accepts::shown };
    (0..accepts.numbers()).map(|number| Some(shown(accepts, field.load(number)?))).collect()
}

/// `value` has been checked.
pub(crate) fn store<T: Fields>(effect: &mut T, index: usize, value: &[f64]) {
    if let Some(field) = effect.field_mut(index) {
        field.store(value, T::ROWS[index].accepts.unit());
    }
}

pub(super) fn store_texture<T: Fields>(effect: &mut T, index: usize, texture: TextureId) {
    if let Some(field) = effect.field_mut(index) {
        field.store_texture(texture);
    }
}
