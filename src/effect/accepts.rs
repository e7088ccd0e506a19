//! The values that a parameter takes.

use super::{ParameterKind, Varies};
use crate::{
    error::{Error, Result, as_typed},
    limits::MAX_COORDINATE,
};

/// The kind and the limits of a parameter in [`parameters!`](crate::parameters), and the part of
/// them that a slider shows.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Accepts {
    pub(crate) kind: ParameterKind,
    /// How many values of that kind make one: an array's elements, or a matrix's columns.
    pub(crate) count: usize,
    pub(crate) limits: [f32; 2],
    pub(crate) slider: [f32; 2],
    /// The names of 0, 1 and so on.
    pub(crate) choices: &'static [&'static str],
    pub(crate) varies: Varies,
    /// Whether fewer numbers will do, which are then repeated: one stands for every axis.
    pub(crate) is_per_axis: bool,
    /// Whether `count` is only the most that it holds.
    pub(crate) is_list: bool,
    /// Whether two numbers will do for three, with a z of 0.
    pub(crate) may_lack_z: bool,
    pub(crate) restrains: bool,
}

impl Accepts {
    /// True or false.
    pub const TOGGLE: Self = Self::within(ParameterKind::Toggle, 0.0, 1.0);
    /// A number from 0 to 1.
    pub const UNIT: Self = Self::number(0.0, 1.0);
    /// An angle, which is radians in its field and degrees by name.
    pub const ANGLE: Self =
        Self::within(ParameterKind::Angle, f32::MIN, f32::MAX).slider(-180.0, 180.0);
    /// A position in pixels.
    pub const POSITION_2D: Self = Self::any(ParameterKind::Vec2).slider(0.0, 1920.0);
    /// A width and a height in pixels.
    pub const SIZE: Self = Self::positive(ParameterKind::Vec2).slider(0.0, 1080.0);
    /// A rectangle in pixels.
    pub const RECT: Self = Self::any(ParameterKind::Rect).slider(0.0, 1920.0);
    /// An sRGB-encoded colour. It has room for HDR, while one typed in 0 to 255 is refused.
    pub const RGB: Self =
        Self::within(ParameterKind::Rgb, 0.0, ashfx_shader::limits::MAX_COLOR).slider(0.0, 1.0);
    /// An sRGB-encoded colour with straight alpha.
    pub const RGBA: Self = Self { kind: ParameterKind::Rgba, ..Self::RGB };
    /// How far in front of geometry a flat thing [starts to fade](crate::Draw::soft).
    pub(crate) const SOFT: Self = Self::positive(ParameterKind::Number).slider(0.0, 4.0);
    /// The standard deviation of a blur, in pixels.
    pub const SIGMA: Self = Self::number(0.0, crate::limits::MAX_SIGMA).slider(0.0, 64.0);
    /// A factor for each axis, or one for all.
    pub(crate) const SCALE: Self =
        Self { is_per_axis: true, ..Self::any(ParameterKind::Vec3).slider(0.0, 10.0) };
    /// A position in the 3D world.
    pub const POSITION_3D: Self = Self::any(ParameterKind::Vec3).slider(-20.0, 20.0);
    /// A vector of an effect that may be flat or 3D. By name it takes x and y too. In a file, three
    /// numbers give the effect a [`Position`](crate::ParameterRole::Position) if it has none.
    pub const VECTOR: Self =
        Self { may_lack_z: true, ..Self::any(ParameterKind::Vec3).slider(-200.0, 200.0) };
    /// A [`Cull`](crate::Cull).
    pub const CULL: Self = Self {
        choices: &["none", "back", "front"],
        ..Self::within(ParameterKind::Whole, 0.0, 2.0)
    };
    /// A [`Blend`](crate::Blend) that goes by a picture's alpha: over, add, subtract or multiply.
    pub const BLEND: Self = Self {
        choices: &["over", "add", "subtract", "multiply"],
        ..Self::within(ParameterKind::Whole, 0.0, 3.0)
    };
    /// A rectangle in texels.
    pub const CELL: Self = Self::positive(ParameterKind::Rect).slider(0.0, 128.0);
    pub(crate) const TEXTURE: Self = Self::within(ParameterKind::Texture, 0.0, 0.0);

    /// A value of `kind` whose numbers are from `min` to `max`.
    pub const fn within(kind: ParameterKind, min: f32, max: f32) -> Self {
        let (limits, varies) = ([min, max], Varies::No);
        Self {
            kind,
            count: 1,
            limits,
            slider: limits,
            choices: &[],
            varies,
            is_per_axis: false,
            is_list: false,
            may_lack_z: false,
            restrains: false,
        }
    }

    /// A whole number from 0, which files write as one of these names.
    pub const fn one_of(names: &'static [&'static str]) -> Self {
        Self { choices: names, ..Self::within(ParameterKind::Whole, 0.0, names.len() as f32 - 1.0) }
    }

    /// One number from `min` to `max`.
    pub const fn number(min: f32, max: f32) -> Self {
        Self::within(ParameterKind::Number, min, max)
    }

    /// A value of `kind` within [`MAX_COORDINATE`] of 0.
    pub const fn any(kind: ParameterKind) -> Self {
        Self::within(kind, -MAX_COORDINATE, MAX_COORDINATE)
    }

    /// A value of `kind` from 0 to [`MAX_COORDINATE`].
    pub const fn positive(kind: ParameterKind) -> Self {
        Self::within(kind, 0.0, MAX_COORDINATE)
    }

    /// The values that a slider shows. Default: all that are accepted.
    pub const fn slider(self, min: f32, max: f32) -> Self {
        Self { slider: [min, max], ..self }
    }

    /// How a [`Varied`](crate::Varied) may vary. Default: [`Varies::OverLife`].
    pub const fn varies(self, varies: Varies) -> Self {
        Self { varies, ..self }
    }

    /// Says that the effect's [bounds](crate::Definition::bounds) shrink as this parameter grows,
    /// as they do with drag. A clip then works the bounds out with its lowest value.
    pub const fn restraining(self) -> Self {
        Self { restrains: true, ..self }
    }

    /// Gives a value that has been checked a number for each axis.
    pub(crate) fn widen(&self, value: &mut Vec<f64>) {
        if self.is_per_axis {
            *value = value.iter().copied().cycle().take(self.numbers()).collect();
        }
    }

    /// How many numbers make a value.
    pub(crate) const fn numbers(&self) -> usize {
        self.kind.components() * self.count
    }

    /// For a member of a shader's block, where SPIR-V stores a `bool` as a `uint`.
    pub(crate) fn may_be_bool(&self) -> bool {
        matches!(self.kind, ParameterKind::Toggle | ParameterKind::Whole) && self.limits[0] == 0.0
    }

    /// The least and the most for the number at `index` of a value.
    #[inline(always)]
    fn limits_of(&self, index: usize) -> [f32; 2] {
        match (self.kind, index % 4) {
            (ParameterKind::Rect, 2 | 3) => [0.0, self.limits[1]],
            (ParameterKind::Rgba, 3) => [0.0, 1.0],
            _ => self.limits,
        }
    }

    /// What is accepted at `index` of a value, and is nearest to a finite `number`.
    pub(crate) fn nearest(&self, index: usize, number: f64) -> f64 {
        let [min, max] = self.limits_of(index);
        let number = if self.kind == ParameterKind::Whole { number.round() } else { number };
        number.max(min.into()).min(max.into())
    }

    /// Checks the number at `index` of a value.
    #[inline(always)]
    pub(crate) fn check_number(&self, name: &str, index: usize, number: f64) -> Result<()> {
        let [min, max] = self.limits_of(index);
        // In f32, so that a limit such as 0.2 is inside itself in either precision.
        match (min..=max).contains(&(number as f32)) {
            true => Ok(()),
            false => Err(Error::out_of_range(name, number, min.into(), max.into())),
        }
    }

    /// Checks a value that was given by name.
    pub(crate) fn check(&self, name: &str, value: &[f64]) -> Result<()> {
        let fewest = if self.is_per_axis || self.is_list { 1 } else { self.numbers().max(1) };
        let is_cut_short = self.is_list && !value.len().is_multiple_of(self.kind.components());
        if is_cut_short || !(fewest..=self.numbers()).contains(&value.len()) {
            return Err(self.wrong_form(name));
        }
        let is_whole = matches!(self.kind, ParameterKind::Toggle | ParameterKind::Whole);
        for (index, &number) in value.iter().enumerate() {
            self.check_number(name, index, number)?;
            if is_whole && number.fract() != 0.0 {
                return Err(self.wrong_form(name));
            }
        }
        Ok(())
    }

    /// `value`, or a copy in `room` that has the z which it may lack.
    #[inline]
    pub(crate) fn with_z<'a>(&self, value: &'a [f64], room: &'a mut [f64; 3]) -> &'a [f64] {
        match *value {
            [x, y] if self.may_lack_z => {
                *room = [x, y, 0.0];
                room
            }
            _ => value,
        }
    }

    pub(crate) fn check_texture(&self, name: &str) -> Result<()> {
        if self.kind == ParameterKind::Texture { Ok(()) } else { Err(self.wrong_form(name)) }
    }

    #[cold]
    fn wrong_form(&self, name: &str) -> Error {
        match self.count {
            most if self.is_list => {
                Error::invalid(name, format!("from 1 to {most} values, each {}", self.kind.form()))
            }
            1 if self.may_lack_z => Error::invalid(name, "a list of 2 or 3 numbers"),
            1 => Error::invalid(name, self.kind.form()),
            count => Error::invalid(name, format!("{count} values, each {}", self.kind.form())),
        }
    }

    /// What 1 by name is in a field.
    #[inline]
    pub(crate) fn unit(&self) -> f64 {
        if self.kind == ParameterKind::Angle { 1f64.to_radians() } else { 1.0 }
    }

    /// From an `f64` field to the units of names. An angle is rid of the noise of its two conversions.
    pub(crate) fn shown_in_full(&self, stored: f64) -> f64 {
        match self.kind {
            ParameterKind::Angle => (stored.to_degrees() * 1e12).round() / 1e12,
            _ => stored,
        }
    }

    /// The same for a narrower field.
    pub(crate) fn shown(&self, stored: f64) -> f64 {
        let is_angle = self.kind == ParameterKind::Angle;
        as_typed(if is_angle { (stored as f32).to_degrees().into() } else { stored })
    }
}
