//! The built-in effects as C structs, whose fields have the names of the Rust setters.
//!
//! These structs are complete. Any other parameter, and any other effect, is reached by name.

/// Ties the struct `$c` to the Rust effect that `$any` is a value of.
///
/// `Default` takes the listed fields from that effect's own defaults, and the others from `$rest`
/// or as zeros. `with_parameters` hands the listed fields and textures to its setters.
macro_rules! parameters {
    (
        $c:ident => $effect:ty = $any:expr;
        $($field:ident),+;
        textures: $($texture:ident),*;
        $($rest:ident: $value:expr;)*
    ) => {
        impl Default for $c {
            fn default() -> Self {
                // Asking the effect allocates, and hosts initialise these structs in every frame.
                static DEFAULT: std::sync::LazyLock<$c> = std::sync::LazyLock::new(|| {
                    let parameters = ashfx::Parameters::parameters(&$any);
                    $c {
                        $($field: $crate::effects::default_of(&parameters, stringify!($field)),)+
                        $($rest: $value,)*
                        // SAFETY: a growable struct is valid whatever its bytes are.
                        ..unsafe { std::mem::zeroed() }
                    }
                });
                *DEFAULT
            }
        }

        impl $c {
            fn with_parameters(&self, mut effect: $effect) -> $effect {
                $(effect = effect.$field(self.$field.into());)+
                $(if self.$texture != 0 {
                    effect = effect.$texture(ashfx::TextureId::from_bits(self.$texture));
                })*
                effect
            }
        }
    };
}

pub(crate) mod cloak;
pub(crate) mod manga;
pub(crate) mod shockwave;
mod sprite;
pub(crate) mod trail;
mod whirlpool;

use ashfx::{Parameter, ParameterKind};

use crate::values::{AshfxRect, AshfxVec2, AshfxVec3, AshfxVec4, Bool32};

/// A field's type, from the numbers of a parameter.
trait FromNumbers {
    fn from_numbers(numbers: [f64; 4]) -> Self;
}

macro_rules! from_numbers {
    ($($($type:ty),+: $convert:expr;)*) => {$($(
        impl FromNumbers for $type {
            fn from_numbers(numbers: [f64; 4]) -> Self {
                $convert(numbers)
            }
        }
    )+)*};
}

from_numbers! {
    f64: |[x, ..]: [f64; 4]| x;
    f32, u32, i32: |[x, ..]: [f64; 4]| x as Self;
    Bool32: |[x, ..]: [f64; 4]| Self::from(x != 0.0);
    AshfxVec2, AshfxVec3, AshfxVec4, AshfxRect: |numbers: [f64; 4]| {
        let floats = numbers.map(|number| number as f32);
        bytemuck::pod_read_unaligned(&bytemuck::bytes_of(&floats)[..size_of::<Self>()])
    };
}

fn default_of<T: FromNumbers>(parameters: &[Parameter], name: &str) -> T {
    let parameter = parameters.iter().find(|parameter| parameter.name() == name);
    let parameter = parameter.expect("each setter of an effect is one of its parameters");
    let mut numbers = [0.0; 4];
    for (number, &value) in numbers.iter_mut().zip(parameter.default_value().unwrap_or_default()) {
        *number = if parameter.kind() == ParameterKind::Angle { value.to_radians() } else { value };
    }
    T::from_numbers(numbers)
}
