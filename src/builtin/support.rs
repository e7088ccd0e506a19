//! What several of the built-in effects do alike.

use glam::Vec2;

use crate::{
    draw::Painter,
    effect::Loader,
    error::{Error, Result},
    handle::{ShaderId, TextureId},
    resources::{ShaderDesc, TextureInfo},
};

/// Declares a push-constant block, and a test that it matches the SPIR-V of each named shader.
macro_rules! push_block {
    ($($file:literal),+ => struct $name:ident { $($field:ident: $type:ty,)* }) => {
        #[derive(Clone, Copy, bytemuck::NoUninit)]
        #[repr(C)]
        struct $name {
            $($field: $type,)*
        }

        #[cfg(test)]
        #[allow(non_snake_case, reason = "the test has the name of its block")]
        #[test]
        fn $name() {
            let fields = [$((stringify!($field), std::mem::offset_of!($name, $field), size_of::<$type>())),*];
            $($crate::builtin::support::assert_block(spirv!($file), &fields);)+
        }
    };
}

/// Declares an enum that is a parameter, with the name that each variant has in files. The first is its default.
macro_rules! choices {
    ($(#[$meta:meta])* pub enum $name:ident {
        $(#[$first_meta:meta])* $first:ident = $first_text:literal,
        $($(#[$variant_meta:meta])* $variant:ident = $text:literal,)+
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum $name {
            $(#[$first_meta])*
            #[default]
            $first,
            $($(#[$variant_meta])* $variant,)+
        }

        impl $name {
            pub(crate) const ACCEPTS: $crate::Accepts = $crate::Accepts::one_of(&[$first_text, $($text),+]);
        }

        impl $crate::__fields::Numbers for $name {
            const COUNT: usize = 1;

            #[inline(always)]
            fn number(&self, _: usize) -> f64 {
                f64::from(*self as u8)
            }

            fn from_numbers(numbers: &[f64], _: f64) -> Self {
                [Self::$first, $(Self::$variant),+].get(numbers[0] as usize).copied().unwrap_or_default()
            }
        }
    };
}

/// Adds one of the library's own shaders, each of which keeps its indices in range and its loops short.
///
/// Only `trail_fall.frag` indexes its push constants, by the number of a loop's trip. Pixels leave
/// that loop at different times, but all that are in it have the same number, as Vulkan asks.
pub(super) fn add_shader(loader: &mut Loader<'_>, mut desc: ShaderDesc<'static>) -> ShaderId {
    desc.guards_itself = true;
    // SAFETY: the built-in effects only pass what `spirv!` gives, which is a compiler's output.
    unsafe { loader.add_shader_on_demand(desc) }
}

/// What is known of the texture that was given as `parameter`, which an error then names.
pub(super) fn texture_info(
    painter: &Painter<'_>,
    texture: TextureId,
    parameter: &'static str,
) -> Result<TextureInfo> {
    painter.texture_info(texture).map_err(|error| match error {
        Error::InvalidHandle { .. } => Error::invalid_handle(parameter),
        other => other,
    })
}

/// The pixels that a push or a bend is a share of, unless that is the effect's own size on screen.
/// `relative` is its parameter.
#[inline]
pub(super) fn screen_unit(
    painter: &Painter<'_>,
    relative: Option<bool>,
    is_in_3d: bool,
) -> Option<Vec2> {
    match relative {
        Some(true) => None,
        Some(false) => Some(painter.size()),
        // A world's unit may be a pixel or a metre, so the viewport is no measure there.
        None if is_in_3d || painter.has_2d_camera() => None,
        // With no camera, this scale is a clip's.
        None => Some(painter.size() * painter.transform().scale()),
    }
}

/// Where in its turn something is that makes `rate` turns a second.
pub(super) fn phase(time: f64, rate: impl Into<f64>) -> f32 {
    (time * rate.into()).rem_euclid(1.0) as f32
}

/// Checks the name, offset and size of each field against the shader's block.
#[cfg(test)]
pub(super) fn assert_block(code: &[u8], fields: &[(&str, usize, usize)]) {
    let block = ashfx_shader::ParsedStage::parse(code).unwrap().parameters;
    let members = block.members.iter().map(|member| {
        let offsets = &member.numbers.as_ref().unwrap().offsets;
        (member.name.as_str(), offsets[0] as usize, 4 * offsets.len())
    });
    assert_eq!(members.collect::<Vec<_>>(), fields);
    assert!(block.size <= crate::limits::MAX_PUSH_BYTES, "it would spill");
}
