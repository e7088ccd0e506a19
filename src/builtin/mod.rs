//! The built-in effects. They draw through `Painter`, as the host's own do.

/// Declares a push-constant block, with a test that it matches the SPIR-V of each named shader.
macro_rules! push_block {
    ($($file:literal),+ => struct $name:ident { $($field:ident: $type:ty,)* }) => {
        #[derive(Clone, Copy, bytemuck::NoUninit)]
        #[repr(C)]
        struct $name {
            $($field: $type,)*
        }

        #[cfg(test)]
        impl $name {
            fn assert_matches_spirv() {
                let fields = [$((stringify!($field), std::mem::offset_of!($name, $field), size_of::<$type>())),*];
                $($crate::builtin::assert_block(spirv!($file), &fields, size_of::<$name>());)+
            }
        }
    };
}

mod cloak;
mod default_textures;
mod manga;
mod shockwave;
mod sprite;
mod trail;
mod whirlpool;

pub use cloak::Cloak;
pub use manga::Manga;
pub use shockwave::Shockwave;
pub use sprite::Sprite;
pub use trail::{Brush, BrushPoint, Trail};
pub use whirlpool::Whirlpool;

use crate::{
    draw::Painter,
    error::{Error, Result},
    handle::{ShaderId, TextureId},
    renderer::Renderer,
    resources::{ShaderDesc, TextureInfo},
};
use default_textures::DefaultTextures;

/// What the built-in effects registered. A host's effect keeps such handles in its own struct.
#[derive(Default)]
pub(crate) struct Builtins {
    pub textures: DefaultTextures,
    sprite: sprite::Shaders,
    shockwave: shockwave::Shaders,
    cloak: cloak::Shaders,
    manga: ShaderId,
    whirlpool: ShaderId,
    trail: trail::Shaders,
}

impl Builtins {
    pub fn register(renderer: &mut Renderer) -> Result<Self> {
        let textures = DefaultTextures::register(renderer)?;
        // SAFETY: the SPIR-V is a compiler's output.
        let add = &mut |desc: ShaderDesc<'_>| unsafe { renderer.add_shader(&desc) };
        Ok(Self {
            textures,
            sprite: sprite::register(add)?,
            shockwave: shockwave::register(add)?,
            cloak: cloak::register(add)?,
            manga: manga::register(add)?,
            whirlpool: whirlpool::register(add)?,
            trail: trail::register(add)?,
        })
    }
}

type AddShader<'a> = dyn FnMut(ShaderDesc<'_>) -> Result<ShaderId> + 'a;

fn builtins<'a>(painter: &'a Painter<'_>) -> &'a Builtins {
    &painter.resources.builtins
}

/// What is known of the texture that was given as `parameter`, which an error then names.
fn info(painter: &Painter<'_>, texture: TextureId, parameter: &'static str) -> Result<TextureInfo> {
    painter.texture_info(texture).map_err(|_| Error::InvalidHandle { parameter })
}

/// The curve of smoothstep, as `ease` in `math.glsl`.
fn ease(t: f32) -> f32 {
    t * t * (3.0 - 2.0 * t)
}

/// Where in its turn something is that makes `rate` turns a second.
fn phase(time: f64, rate: impl Into<f64>) -> f32 {
    (time * rate.into()).rem_euclid(1.0) as f32
}

/// Checks a block's names, offsets and sizes against what a reflection crate reads.
#[cfg(test)]
fn assert_block(spirv: &[u8], fields: &[(&str, usize, usize)], size: usize) {
    use spirq::{ty::Type, var::Variable};

    let variables = crate::hot_reload::variables(spirv).unwrap();
    let block = variables.into_iter().find_map(|variable| match variable {
        Variable::PushConstant { ty: Type::Struct(block), .. } => Some(block),
        _ => None,
    });
    let members = block.unwrap().members;
    let members: Vec<_> = members
        .iter()
        .map(|it| (it.name.as_deref().unwrap(), it.offset.unwrap(), it.ty.nbyte().unwrap()))
        .collect();
    assert_eq!(members, fields);
    assert!(size <= 128, "{size} bytes");
}
