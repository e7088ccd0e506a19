//! The shaders that the planner copies depth with.

use ash::vk;

use super::{Shader, Surface, words};
use crate::{
    handle::{Key, Pool},
    shader::{Blend, link::Delivery},
};

pub(crate) const DEPTH_COPY_FORMAT: vk::Format = vk::Format::R32_SFLOAT;

/// A shader, with the value of its `ashfx_variant`.
#[derive(Clone, Copy)]
pub(crate) struct Program {
    pub shader: Key,
    pub variant: u32,
}

pub(crate) struct DepthCopiers {
    single_sampled: Key,
    multisampled: Key,
}

impl DepthCopiers {
    /// They skip the checks of a `ShaderDesc`, which refuse a multisampled texture.
    pub(super) fn register(shaders: &mut Pool<Shader>) -> Self {
        let mut add = |name: &str, code| {
            shaders.values.insert(Shader {
                name: name.into(),
                fragment: words(code),
                vertex: None,
                surface: Surface::Transient,
                blend: Blend::Replace,
                premultiplied_blend: Blend::Replace,
                samplers: Vec::new(),
                reads_draw_block: false,
                push_size: 0,
                delivery: Delivery::PushConstants,
                variants: vk::SampleCountFlags::TYPE_64.as_raw() + 1,
                texture_slots: 1,
            })
        };
        Self {
            single_sampled: add("depth copy", spirv!("depth_copy.frag")),
            multisampled: add("depth resolve", spirv!("depth_resolve.frag")),
        }
    }

    /// Its variant is the sample count.
    pub fn for_samples(&self, samples: vk::SampleCountFlags) -> Program {
        let variant = samples.as_raw();
        Program {
            shader: if variant == 1 { self.single_sampled } else { self.multisampled },
            variant,
        }
    }
}
