//! The macro that declares an effect's parameters.

/// Declares an effect's struct from one list of its parameters.
///
/// Each parameter is written once: its doc, name, type, default and what it
/// [`Accepts`](crate::Accepts). From that come its field, its setter and its entry in
/// [`Parameters`](crate::Parameters). Your crate also gets `Self::DEFAULT`, and `self.check()`,
/// which refuses by name a value that a setter was given. A [`Definition`](crate::Definition)
/// completes it as an effect.
///
/// A type is `bool`, `i32`, `u32`, `f32`, `f64`, [`Rect`](crate::Rect), [`Cull`](crate::Cull),
/// [`Blend`](crate::Blend), one of
/// glam's `f32` vectors or matrices, or an array of any of those. One that may be random or follow a
/// curve is a [`Varied`](crate::Varied), whose setter takes a plain value too. One of any length
/// is a [`List`](crate::List). Three more sections may follow, in this order:
///
/// | Section | Line | The field is |
/// |---|---|---|
/// | `optional` | `name: Type, accepts;` | An `Option`, unset by default |
/// | `textures` | `name;` | An `Option<TextureId>` |
/// | `other` | `name: Type = default;` | No parameter, and has no setter |
#[macro_export]
macro_rules! parameters {
    (
        $(#[$meta:meta])*
        $visibility:vis struct $effect:ident $(<$life:lifetime>)? {
            $($(#[doc = $doc:literal])+ $name:ident: $type:tt $(:: $path:ident)* $(<$varied:ty>)?
                = $default:expr, $accepts:expr;)*
        }
        $(optional {
            $($(#[doc = $option_doc:literal])+ $option:ident:
                $option_type:tt $(:: $option_path:ident)* $(<$option_varied:ty>)?,
                $option_accepts:expr;)*
        })?
        $(textures { $($(#[doc = $texture_doc:literal])+ $texture:ident;)* })?
        $(other { $($other:ident: $other_type:ty = $other_default:expr;)* })?
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[must_use]
        $visibility struct $effect $(<$life>)? {
            $(pub(crate) $name: $type $(:: $path)* $(<$varied>)?,)*
            $($(pub(crate) $option: Option<$option_type $(:: $option_path)* $(<$option_varied>)?>,)*)?
            $($(pub(crate) $texture: Option<$crate::TextureId>,)*)?
            $($(pub(crate) $other: $other_type,)*)?
        }

        #[allow(dead_code, reason = "a struct that is only set by name never calls its setters")]
        impl $(<$life>)? $effect $(<$life>)? {
            pub(crate) const DEFAULT: Self = Self {
                $($name: $default,)*
                $($($option: None,)*)?
                $($($texture: None,)*)?
                $($($other: $other_default,)*)?
            };

            $($(#[doc = $doc])+
            #[doc = concat!("\n\nDefault: `", stringify!($default), "`.")]
            pub fn $name(
                mut self,
                $name: $crate::parameters!(@given $type $(:: $path)* $(<$varied>)?),
            ) -> Self {
                self.$name = $crate::__fields::given($name);
                self
            })*

            $($($(#[doc = $option_doc])+
            pub fn $option(
                mut self,
                $option: $crate::parameters!(
                    @given $option_type $(:: $option_path)* $(<$option_varied>)?
                ),
            ) -> Self {
                self.$option = Some($crate::__fields::given($option));
                self
            })*)?

            $($($(#[doc = $texture_doc])+
            pub fn $texture(mut self, $texture: $crate::TextureId) -> Self {
                self.$texture = Some($texture);
                self
            })*)?

            #[inline(always)]
            pub(crate) fn check(&self) -> $crate::Result<()> {
                $($crate::__fields::check(stringify!($name), &self.$name, &const { $accepts })?;)*
                $($(if let Some(value) = &self.$option {
                    $crate::__fields::check(stringify!($option), value, &const { $option_accepts })?;
                })*)?
                Ok(())
            }
        }

        const _: () = {
            use $crate::__fields::{self as fields, Row};

            impl $(<$life>)? fields::Fields for $effect $(<$life>)? {
                const ROWS: &'static [Row] = &[
                    $(Row::numbers::<$type $(:: $path)* $(<$varied>)?>(
                        stringify!($name),
                        concat!($($doc),+),
                        $accepts,
                    ),)*
                    $($(Row::numbers::<$option_type $(:: $option_path)* $(<$option_varied>)?>(
                        stringify!($option),
                        concat!($($option_doc),+),
                        $option_accepts,
                    ),)*)?
                    $($(Row::texture(stringify!($texture), concat!($($texture_doc),+)),)*)?
                ];
                const DEFAULTS: Self = Self::DEFAULT;

                $crate::parameters!(@access $($name)* $($($option)*)? $($($texture)*)?);
            }

            impl $(<$life>)? $crate::Parameters for $effect $(<$life>)? {
                fn parameters(&self) -> Vec<$crate::Parameter> {
                    fields::parameters::<Self>()
                }

                fn get(&self, name: &str) -> Option<Vec<f64>> {
                    fields::get(self, name)
                }

                fn set(&mut self, name: &str, value: &[f64]) -> $crate::Result<()> {
                    fields::set(self, name, value)
                }

                fn set_texture(&mut self, name: &str, id: $crate::TextureId) -> $crate::Result<()> {
                    fields::set_texture(self, name, id)
                }

                fn variation(&self, name: &str) -> Option<$crate::Variation> {
                    fields::variation(self, name)
                }

                fn set_variation(&mut self, name: &str, how: &$crate::Variation) -> $crate::Result<()> {
                    fields::set_variation(self, name, how)
                }
            }
        };
    };
    // What a setter takes. A type is matched as tokens, so that this can tell a `Varied`.
    (@given List<$item:ty>) => { $crate::List<$item> };
    (@given $root:ident::List<$item:ty>) => { $crate::List<$item> };
    (@given $type:tt $(:: $path:ident)* <$varied:ty>) => { impl Into<$crate::Varied<$varied>> };
    (@given $type:ty) => { $type };
    (@access $($field:ident)*) => {
        fn field(&self, index: usize) -> Option<&dyn $crate::__fields::Field> {
            $crate::parameters!(@pick index, $($field => &self.$field as _,)*)
        }

        fn field_mut(&mut self, index: usize) -> Option<&mut dyn $crate::__fields::Field> {
            $crate::parameters!(@pick index, $($field => &mut self.$field as _,)*)
        }

        fn reset_field(&mut self, index: usize) {
            let _: Option<()> =
                $crate::parameters!(@pick index, $($field => self.$field = Self::DEFAULT.$field,)*);
        }
    };
    // A macro cannot count, so an enum numbers the fields.
    (@pick $index:ident, $($field:ident => $result:expr,)*) => {{
        #[allow(non_camel_case_types, dead_code)]
        enum Place { $($field,)* }
        match $index {
            $(index if index == Place::$field as usize => Some($result),)*
            _ => None,
        }
    }};
}
