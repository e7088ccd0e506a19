//! What `parameters!` expands to. It is public only for that, and may change in any release.

use ashfx_shader::Blend;
use glam::{Mat2, Mat3, Mat4, Vec2, Vec3, Vec4};

use super::{Accepts, Parameter, ParameterKind, Variation, Varies, parameter::unknown_parameter};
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

/// The type of a parameter that is no texture: plain numbers, or a `Varied`.
pub trait Value: Copy {
    /// How many numbers make it.
    const NUMBERS: usize;
    /// Whether they have double precision.
    const IS_F64: bool;
    /// Whether it is a `Varied`.
    const IS_VARIED: bool = false;
    /// Whether it is a `List`, which may have fewer numbers.
    const IS_LIST: bool = false;

    /// Refuses by `name` what is not accepted.
    fn check(&self, name: &str, accepts: &Accepts) -> Result<()>;
    /// How many it has now.
    #[inline]
    fn numbers(&self) -> usize {
        Self::NUMBERS
    }
    /// The number at `index`.
    fn component(&self, index: usize) -> f64;
    /// As [`Numbers::from_numbers`].
    fn of(numbers: &[f64], unit: f64) -> Self;
    /// The same in place, where it keeps its curves.
    #[inline]
    fn set(&mut self, numbers: &[f64], unit: f64) {
        *self = Self::of(numbers, unit);
    }
    /// `None` for plain numbers.
    fn variation(&self, _accepts: &Accepts) -> Option<Variation> {
        None
    }
    /// `variation` has been checked.
    fn vary(&mut self, _variation: &Variation, _unit: f64) {}
}

impl<T: Numbers> Value for T {
    const NUMBERS: usize = T::COUNT;
    const IS_F64: bool = size_of::<T>() == T::COUNT * size_of::<f64>();

    #[inline(always)]
    fn check(&self, name: &str, accepts: &Accepts) -> Result<()> {
        for index in 0..T::COUNT {
            accepts.check_number(name, index, self.number(index))?;
        }
        Ok(())
    }

    #[inline]
    fn component(&self, index: usize) -> f64 {
        self.number(index)
    }

    #[inline]
    fn of(numbers: &[f64], unit: f64) -> Self {
        T::from_numbers(numbers, unit)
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
    /// `None` unless it may vary.
    fn load_variation(&self, _accepts: &Accepts) -> Option<Variation> {
        None
    }
    /// Sets how a `Varied` varies.
    fn store_variation(&mut self, _variation: &Variation, _unit: f64) {}
}

impl<T: Value> Field for T {
    fn load(&self, index: usize) -> Option<f64> {
        (index < self.numbers()).then(|| self.component(index))
    }

    fn store(&mut self, numbers: &[f64], unit: f64) {
        self.set(numbers, unit);
    }

    fn load_variation(&self, accepts: &Accepts) -> Option<Variation> {
        self.variation(accepts)
    }

    fn store_variation(&mut self, variation: &Variation, unit: f64) {
        self.vary(variation, unit);
    }
}

impl<T: Value> Field for Option<T> {
    fn load(&self, index: usize) -> Option<f64> {
        self.as_ref()?.load(index)
    }

    fn store(&mut self, numbers: &[f64], unit: f64) {
        match self {
            Some(value) => value.set(numbers, unit),
            None => *self = Some(T::of(numbers, unit)),
        }
    }

    fn load_variation(&self, accepts: &Accepts) -> Option<Variation> {
        self.as_ref().map_or(T::IS_VARIED.then(Variation::default), |it| it.variation(accepts))
    }

    /// One that was not set is then 1, times its curves.
    fn store_variation(&mut self, variation: &Variation, unit: f64) {
        if T::IS_VARIED && (self.is_some() || *variation != Variation::default()) {
            self.get_or_insert_with(|| T::of(&[1.0], unit)).vary(variation, unit);
        }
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
    pub const fn numbers<T: Value>(
        name: &'static str,
        about: &'static str,
        accepts: Accepts,
    ) -> Self {
        let components = accepts.kind.components();
        assert!(T::NUMBERS.is_multiple_of(components), "the field's type is not of this kind");
        let mut accepts =
            Accepts { count: T::NUMBERS / components, is_list: T::IS_LIST, ..accepts };
        if T::IS_VARIED {
            let is_color = matches!(accepts.kind, ParameterKind::Rgba);
            assert!(accepts.count == 1 && is_color == (components == 4), "it is of another kind");
            accepts.is_per_axis = !is_color && components > 1;
            if matches!(accepts.varies, Varies::No) {
                accepts.varies = Varies::OverLife;
            }
        } else {
            assert!(matches!(accepts.varies, Varies::No), "only a `Varied` can vary");
        }
        Self { name, about, accepts, is_f64: T::IS_F64 }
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

/// What a setter stores.
#[inline(always)]
pub fn given<T>(value: impl Into<T>) -> T {
    value.into()
}

/// Checks a field that a setter filled.
#[inline(always)]
pub fn check<T: Value>(name: &str, value: &T, accepts: &Accepts) -> Result<()> {
    value.check(name, accepts)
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
    let (accepts, mut room) = (&T::ROWS[index].accepts, [0.0; 3]);
    let value = accepts.with_z(value, &mut room);
    accepts.check(name, value)?;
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

/// `Parameters::variation`.
pub fn variation<T: Fields>(effect: &T, name: &str) -> Option<Variation> {
    let index = T::ROWS.iter().position(|row| row.name == name)?;
    effect.field(index)?.load_variation(&T::ROWS[index].accepts)
}

/// `Parameters::set_variation`.
pub fn set_variation<T: Fields>(effect: &mut T, name: &str, variation: &Variation) -> Result<()> {
    let index = find::<T>(name)?;
    let accepts = &T::ROWS[index].accepts;
    variation.check(name, accepts)?;
    if let Some(field) = effect.field_mut(index) {
        field.store_variation(variation, accepts.unit());
    }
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
    field.load(0)?;
    Some(
        (0..accepts.numbers())
            .map_while(|number| Some(shown(accepts, field.load(number)?)))
            .collect(),
    )
}

/// `value` has been checked.
pub(crate) fn store<T: Fields>(effect: &mut T, index: usize, value: &[f64]) {
    if let Some(field) = effect.field_mut(index) {
        field.store(value, T::ROWS[index].accepts.unit());
    }
}

pub(crate) fn store_texture<T: Fields>(effect: &mut T, index: usize, texture: TextureId) {
    if let Some(field) = effect.field_mut(index) {
        field.store_texture(texture);
    }
}
