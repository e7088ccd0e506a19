//! Effects describe their own parameters, for validation, scene files and editors.

use std::ops::RangeInclusive;

use super::{Accepts, Variation, Varies};
use crate::{
    error::{Error, Result, as_typed},
    handle::TextureId,
};

/// Access to an effect's parameters by name, with the names and units of scene files.
///
/// A value is [`ParameterKind::components`] numbers, times [`Parameter::count`]. Angles are in degrees here.
///
/// ```
/// use ashfx::{Manga, Parameters};
///
/// let mut manga = Manga::new(1.0);
/// manga.set("focus", &[0.25, 0.5])?;
/// for parameter in manga.parameters() {
///     println!("{}: {:?} in {:?}", parameter.name(), manga.get(parameter.name()), parameter.range());
/// }
/// # Ok::<(), ashfx::Error>(())
/// ```
pub trait Parameters {
    /// Describes every parameter.
    fn parameters(&self) -> Vec<Parameter>;

    /// A parameter's value. `None` for a texture, an unknown name or an option that is not set.
    /// That of a random range is its middle.
    fn get(&self, name: &str) -> Option<Vec<f64>>;

    /// Sets a parameter. After an error it is as it was. The value takes the place of a random
    /// range, and any curves go on multiplying it.
    fn set(&mut self, name: &str, value: &[f64]) -> Result<()>;

    /// Sets a parameter of kind [`ParameterKind::Texture`].
    fn set_texture(&mut self, name: &str, texture: TextureId) -> Result<()>;

    /// A parameter's random range and curves. `None` unless it [may vary](Parameter::varies).
    fn variation(&self, _name: &str) -> Option<Variation> {
        None
    }

    /// Gives a parameter a random range and curves, in place of those that it had. With no range
    /// it keeps the value that [`get`](Self::get) gives.
    fn set_variation(&mut self, name: &str, _variation: &Variation) -> Result<()> {
        Err(Accepts::UNIT.cannot_vary_so(name))
    }
}

/// What a parameter holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ParameterKind {
    /// 0 or 1.
    Toggle,
    /// A whole number.
    Whole,
    /// A number.
    Number,
    /// Degrees.
    Angle,
    /// Two numbers.
    Vec2,
    /// Three numbers.
    Vec3,
    /// Four numbers.
    Vec4,
    /// x, y, width and height.
    Rect,
    /// An sRGB-encoded colour.
    Rgb,
    /// An sRGB-encoded colour with straight alpha.
    Rgba,
    /// A texture.
    Texture,
}

impl ParameterKind {
    /// How many numbers make a value.
    pub const fn components(self) -> usize {
        match self {
            Self::Texture => 0,
            Self::Toggle | Self::Whole | Self::Number | Self::Angle => 1,
            Self::Vec2 => 2,
            Self::Vec3 | Self::Rgb => 3,
            Self::Vec4 | Self::Rect | Self::Rgba => 4,
        }
    }

    /// A value of this kind, as an error message puts it.
    pub(crate) fn form(self) -> &'static str {
        match self {
            Self::Toggle => "true or false",
            Self::Whole => "a whole number",
            Self::Number | Self::Angle => "a number",
            Self::Vec2 => "a list of 2 numbers",
            Self::Vec3 => "a list of 3 numbers",
            Self::Vec4 => "a list of 4 numbers",
            Self::Rect => "[x, y, width, height]",
            Self::Rgb | Self::Rgba => "a colour",
            Self::Texture => "a texture",
        }
    }
}

/// The description of one parameter.
#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    pub(crate) name: String,
    pub(crate) about: String,
    pub(crate) accepts: Accepts,
    pub(crate) default: Option<Vec<f64>>,
}

impl Parameter {
    /// The name, which is also the setter's and the key in a scene file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What the parameter does.
    pub fn about(&self) -> &str {
        self.about.trim()
    }

    /// What it holds.
    pub fn kind(&self) -> ParameterKind {
        self.accepts.kind
    }

    /// How many values of its kind it holds, one after another: 1, or the elements of an array. A
    /// matrix counts as its columns, and a vector of integers as its components.
    pub fn count(&self) -> usize {
        self.accepts.count
    }

    /// Whether it takes a [`Variation`], and of what sort.
    pub fn varies(&self) -> Varies {
        self.accepts.varies
    }

    /// Whether it is a [`List`](crate::List), so that [`count`](Self::count) is only the most that it holds.
    pub fn is_list(&self) -> bool {
        self.accepts.is_list
    }

    /// Its default. `None` for a texture, and for an option that is unset by default.
    pub fn default_value(&self) -> Option<&[f64]> {
        self.default.as_deref()
    }

    /// The names of the values 0, 1 and so on, for a whole number that is a choice. Else empty.
    pub fn choices(&self) -> impl ExactSizeIterator<Item = &str> {
        self.accepts.choices.iter().copied()
    }

    /// The useful values of each component, for a slider. Others may be accepted too.
    pub fn range(&self) -> RangeInclusive<f64> {
        as_typed(self.accepts.slider[0].into())..=as_typed(self.accepts.slider[1].into())
    }
}

#[cold]
pub(crate) fn unknown_parameter(name: &str, known: &[Parameter]) -> Error {
    let known = known.iter().map(|parameter| parameter.name.clone()).collect();
    Error::UnknownParameter { parameter: name.into(), known }
}
