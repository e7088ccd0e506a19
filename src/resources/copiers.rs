//! The shaders that the planner copies colour and depth with.

use ash::vk;

use super::{Encoding, LazyPool, Shader, Surface, TargetDesc, words};
use crate::{
    handle::Key,
    shader::{Blend, link::Delivery},
};

pub(crate) const DEPTH_COPY_FORMAT: vk::Format = vk::Format::R32_SFLOAT;

/// A shader, with the value of its `ashfx_variant`.
#[derive(Clone, Copy)]
pub(crate) struct Program {
    pub shader: Key,
    pub variant: u32,
}

/// Where a copy puts the viewport's top left.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum CopyTo {
    SamePlace,
    Origin,
}

pub(crate) struct Copiers {
    color: Key,
    multisampled_color: Key,
    depth: Key,
    multisampled_depth: Key,
}

impl Copiers {
    /// They skip the checks of a `ShaderDesc`, which refuse a multisampled texture.
    pub(super) fn register(shaders: &mut LazyPool<Shader>) -> Self {
        let mut add = |name: &'static str, code: &'static [u8]| {
            shaders.add_on_demand(move || {
                Ok(Shader {
                    name: name.into(),
                    fragment: words(code),
                    vertex: None,
                    vertex_locations: Vec::new(),
                    reads_normals: false,
                    displacement: 0.0,
                    surface: Surface::Transient,
                    blend: Blend::Replace,
                    premultiplied_blend: Blend::Replace,
                    may_discard: false,
                    can_carry_alpha: false,
                    samplers: Vec::new(),
                    reads_draw_block: false,
                    blends_encoded: false,
                    has_own_quad_stage: false,
                    vertex_bounds: None,
                    bounds: Default::default(),
                    reads_blurred: false,
                    reads_levels: false,
                    reads_quad_size: false,
                    reads_distance: false,
                    reads_transform: false,
                    reads_nest: false,
                    push_size: 0,
                    delivery: Delivery::PushConstants,
                    variants: vk::SampleCountFlags::TYPE_64.as_raw() + 1,
                    texture_slots: 1,
                })
            })
        };
        Self {
            color: add("copy", spirv!("copy.frag")),
            multisampled_color: add("resolve", spirv!("copy_resolve.frag")),
            depth: add("depth copy", spirv!("depth_copy.frag")),
            multisampled_depth: add("depth resolve", spirv!("depth_resolve.frag")),
        }
    }

    /// From an image like `from` to one that holds colour as `to` does. A multisampled one is only
    /// ever copied to the origin of one like itself.
    pub fn color(&self, from: &TargetDesc, to: &TargetDesc, place: CopyTo) -> Program {
        if from.is_multisampled() {
            return Program { shader: self.multisampled_color, variant: from.samples.as_raw() };
        }
        // As `copy.frag` numbers them.
        let conversion = match from.encoding() {
            same if same == to.encoding() => 0,
            Encoding::Srgb => 1,
            Encoding::Linear | Encoding::Float => 2,
            Encoding::Pq => 3,
        };
        let flags = u32::from(place == CopyTo::Origin) | u32::from(to.is_premultiplied) << 1;
        Program { shader: self.color, variant: conversion << 2 | flags }
    }

    /// Its variant is the sample count.
    pub fn depth(&self, samples: vk::SampleCountFlags) -> Program {
        let variant = samples.as_raw();
        Program { shader: if variant == 1 { self.depth } else { self.multisampled_depth }, variant }
    }
}
