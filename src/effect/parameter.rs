//! Effects describe their own parameters, for validation, scene files and editors.

use std::ops::RangeInclusive;

use glam::{DVec2, DVec3, DVec4, Vec2, Vec3, Vec4};

use crate::{
    error::{Error, Result, as_typed, range_error},
    geometry::Rect,
    handle::TextureId,
    limits::MAX_COORDINATE,
};

/// Access to an effect's parameters by name, with the names and units of scene files.
///
/// A value is [`ParameterKind::components`] numbers. Angles are in degrees here.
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
    fn get(&self, name: &str) -> Option<Vec<f64>>;

    /// Sets a parameter. After an error it is as it was.
    fn set(&mut self, name: &str, value: &[f64]) -> Result<()>;

    /// Sets a parameter of kind [`ParameterKind::Texture`].
    fn set_texture(&mut self, name: &str, texture: TextureId) -> Result<()>;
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
    pub(crate) rule: Rule,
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
        self.rule.kind
    }

    /// Its default. `None` for a texture, and for an option that is unset by default.
    pub fn default_value(&self) -> Option<&[f64]> {
        self.default.as_deref()
    }

    /// The useful values of each component, for a slider. Others may be accepted too.
    pub fn range(&self) -> RangeInclusive<f64> {
        as_typed(self.rule.useful[0].into())..=as_typed(self.rule.useful[1].into())
    }
}

/// The form and bounds of a parameter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rule {
    pub kind: ParameterKind,
    limits: [f32; 2],
    useful: [f32; 2],
}

impl Rule {
    pub const TOGGLE: Self = Self::within(ParameterKind::Toggle, 0.0, 1.0);
    pub const UNIT: Self = Self::number(0.0, 1.0);
    pub const ANGLE: Self =
        Self::within(ParameterKind::Angle, f32::MIN, f32::MAX).useful(-180.0, 180.0);
    pub const POSITION: Self = Self::any(ParameterKind::Vec2, 0.0, 1920.0);
    pub const SIZE: Self = Self::positive(ParameterKind::Vec2, 1080.0);
    pub const RECT: Self = Self::any(ParameterKind::Rect, 0.0, 1920.0);
    // Room for HDR, while a colour typed in 0..255 is refused.
    pub const RGB: Self = Self::within(ParameterKind::Rgb, 0.0, 16.0).useful(0.0, 1.0);
    pub const RGBA: Self = Self { kind: ParameterKind::Rgba, ..Self::RGB };
    pub const TEXTURE: Self = Self::within(ParameterKind::Texture, 0.0, 0.0);

    pub const fn within(kind: ParameterKind, min: f32, max: f32) -> Self {
        Self { kind, limits: [min, max], useful: [min, max] }
    }

    pub const fn number(min: f32, max: f32) -> Self {
        Self::within(ParameterKind::Number, min, max)
    }

    pub const fn any(kind: ParameterKind, useful_min: f32, useful_max: f32) -> Self {
        Self::within(kind, -MAX_COORDINATE, MAX_COORDINATE).useful(useful_min, useful_max)
    }

    pub const fn positive(kind: ParameterKind, useful_max: f32) -> Self {
        Self::within(kind, 0.0, MAX_COORDINATE).useful(0.0, useful_max)
    }

    pub const fn useful(self, min: f32, max: f32) -> Self {
        Self { useful: [min, max], ..self }
    }

    #[inline(always)]
    pub fn check(&self, name: &str, value: DVec4) -> Result<()> {
        for lane in 0..self.kind.components() {
            let [min, max] = match (self.kind, lane) {
                (ParameterKind::Rect, 2 | 3) => [0.0, self.limits[1]],
                (ParameterKind::Rgba, 3) => [0.0, 1.0],
                _ => self.limits,
            };
            // In f32, so that a limit such as 0.2 is inside itself in either precision.
            if !(min..=max).contains(&(value[lane] as f32)) {
                return Err(range_error(name, value[lane], min.into(), max.into()));
            }
        }
        Ok(())
    }

    /// Checks a value given by name, and converts it to what the effect stores.
    pub fn accept(&self, name: &str, value: &[f64]) -> Result<DVec4> {
        let wrong_form = || Error::invalid(name, self.kind.form());
        if value.is_empty() || value.len() != self.kind.components() {
            return Err(wrong_form());
        }
        let mut lanes = DVec4::ZERO;
        lanes.as_mut()[..value.len()].copy_from_slice(value);
        self.check(name, lanes)?;
        match self.kind {
            ParameterKind::Toggle | ParameterKind::Whole if lanes.x.fract() != 0.0 => {
                Err(wrong_form())
            }
            ParameterKind::Angle => Ok(lanes.map(f64::to_radians)),
            _ => Ok(lanes),
        }
    }

    /// The inverse of `accept`.
    pub fn present(&self, stored: DVec4) -> Vec<f64> {
        let lanes = match self.kind {
            ParameterKind::Angle => stored.as_vec4().map(f32::to_degrees).as_dvec4(),
            _ => stored,
        };
        lanes.to_array()[..self.kind.components()].iter().copied().map(as_typed).collect()
    }
}

/// The error for a name that `set` or `set_texture` does not take.
#[cold]
pub(crate) fn not_settable(name: &str, parameters: Vec<Parameter>) -> Error {
    match parameters.iter().find(|parameter| parameter.name == name) {
        Some(parameter) => Error::invalid(name, parameter.kind().form()),
        None => Error::UnknownParameter {
            parameter: name.into(),
            known: parameters.into_iter().map(|parameter| parameter.name).collect(),
        },
    }
}

/// A parameter's type, as up to four numbers.
pub(crate) trait Lanes: Copy {
    fn to_lanes(self) -> DVec4;
    fn from_lanes(lanes: DVec4) -> Self;
}

macro_rules! lanes {
    ($($type:ty: $to:expr, $from:expr;)*) => {$(
        impl Lanes for $type {
            #[inline]
            fn to_lanes(self) -> DVec4 {
                ($to)(self)
            }

            fn from_lanes(lanes: DVec4) -> Self {
                ($from)(lanes)
            }
        }
    )*};
}

lanes! {
    bool: |v| DVec4::splat(f64::from(u8::from(v))), |l: DVec4| l.x != 0.0;
    i32: |v| DVec4::splat(f64::from(v)), |l: DVec4| l.x as i32;
    u32: |v| DVec4::splat(f64::from(v)), |l: DVec4| l.x as u32;
    f32: |v| DVec4::splat(f64::from(v)), |l: DVec4| l.x as f32;
    f64: DVec4::splat, |l: DVec4| l.x;
    Vec2: |v| DVec4::from((DVec2::from(v), 0.0, 0.0)), |l: DVec4| l.truncate().truncate().as_vec2();
    Vec3: |v| DVec3::from(v).extend(0.0), |l: DVec4| l.truncate().as_vec3();
    Vec4: DVec4::from, |l: DVec4| l.as_vec4();
    Rect: |v: Rect| Vec4::from((v.position, v.size)).as_dvec4(),
        |l: DVec4| Rect::new(l.x as f32, l.y as f32, l.z as f32, l.w as f32);
}

/// Declares an effect's struct from one list of its parameters: the fields, a setter for each,
/// `DEFAULT`, `check` and [`Parameters`].
macro_rules! parameters {
    (
        $(#[$meta:meta])*
        $visibility:vis struct $effect:ident $(<$life:lifetime>)? {
            $($(#[doc = $doc:literal])+ $name:ident: $type:ty = $default:expr, $rule:expr;)*
        }
        $(optional { $($(#[doc = $option_doc:literal])+ $option:ident: $option_type:ty, $option_rule:expr;)* })?
        $(textures { $($(#[doc = $texture_doc:literal])+ $texture:ident;)* })?
        $(other { $($other:ident: $other_type:ty = $other_default:expr;)* })?
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[must_use]
        $visibility struct $effect $(<$life>)? {
            $(pub(crate) $name: $type,)*
            $($(pub(crate) $option: Option<$option_type>,)*)?
            $($(pub(crate) $texture: Option<$crate::TextureId>,)*)?
            $($(pub(crate) $other: $other_type,)*)?
        }

        // Structs that only scene files use have no caller for their setters.
        #[allow(dead_code)]
        impl $(<$life>)? $effect $(<$life>)? {
            pub(crate) const DEFAULT: Self = Self {
                $($name: $default,)*
                $($($option: None,)*)?
                $($($texture: None,)*)?
                $($($other: $other_default,)*)?
            };

            $($(#[doc = $doc])+
            #[doc = concat!("\n\nDefault: `", stringify!($default), "`.")]
            pub fn $name(mut self, $name: $type) -> Self {
                self.$name = $name;
                self
            })*

            $($($(#[doc = $option_doc])+
            pub fn $option(mut self, $option: $option_type) -> Self {
                self.$option = Some($option);
                self
            })*)?

            $($($(#[doc = $texture_doc])+
            pub fn $texture(mut self, $texture: $crate::TextureId) -> Self {
                self.$texture = Some($texture);
                self
            })*)?

            #[inline]
            pub(crate) fn check(&self) -> $crate::Result<()> {
                use $crate::effect::Lanes;
                $($rule.check(stringify!($name), self.$name.to_lanes())?;)*
                $($(if let Some(value) = self.$option {
                    $option_rule.check(stringify!($option), value.to_lanes())?;
                })*)?
                Ok(())
            }
        }

        impl $(<$life>)? $crate::Parameters for $effect $(<$life>)? {
            fn parameters(&self) -> Vec<$crate::Parameter> {
                let describe = |name: &str, about: &str, rule| $crate::Parameter {
                    name: name.into(),
                    about: about.into(),
                    rule,
                    default: Self::DEFAULT.get(name),
                };
                vec![
                    $(describe(stringify!($name), concat!($($doc),+), $rule),)*
                    $($(describe(stringify!($option), concat!($($option_doc),+), $option_rule),)*)?
                    $($(describe(
                        stringify!($texture),
                        concat!($($texture_doc),+),
                        $crate::effect::Rule::TEXTURE,
                    ),)*)?
                ]
            }

            fn get(&self, name: &str) -> Option<Vec<f64>> {
                use $crate::effect::Lanes;
                match name {
                    $(stringify!($name) => Some($rule.present(self.$name.to_lanes())),)*
                    $($(stringify!($option) => Some($option_rule.present(self.$option?.to_lanes())),)*)?
                    _ => None,
                }
            }

            fn set(&mut self, name: &str, value: &[f64]) -> $crate::Result<()> {
                use $crate::effect::Lanes;
                match name {
                    $(stringify!($name) => self.$name = Lanes::from_lanes($rule.accept(name, value)?),)*
                    $($(stringify!($option) => {
                        self.$option = Some(Lanes::from_lanes($option_rule.accept(name, value)?));
                    })*)?
                    _ => return Err($crate::effect::not_settable(name, self.parameters())),
                }
                Ok(())
            }

            fn set_texture(&mut self, name: &str, _texture: $crate::TextureId) -> $crate::Result<()> {
                $($(if name == stringify!($texture) {
                    self.$texture = Some(_texture);
                    return Ok(());
                })*)?
                Err($crate::effect::not_settable(name, self.parameters()))
            }
        }
    };
}
