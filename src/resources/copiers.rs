//! The shaders that the planner copies colour and depth with, and applies the blend image.

use std::sync::Arc;

use ash::vk;
use ashfx_shader::{Blend, bindings::LevelKind, link::Delivery};

use super::{Encoding, LazyPool, Shader, Surface, TargetDesc, words};
use crate::handle::Key;

pub(crate) const DEPTH_COPY_FORMAT: vk::Format = vk::Format::R32_SFLOAT;

// The parts of the variant of `copy.frag`, which also numbers the conversions.
const TO_ORIGIN: u32 = 1;
const PREMULTIPLIED: u32 = 2;
const CONVERSION_STEP: u32 = 4;

/// The variant of `blend.glsl` is its operation, and then the sample count in steps of this.
const BLEND_SAMPLES_STEP: u32 = 8;

/// One of the shaders, with the value of its `ashfx_variant`.
#[derive(Clone, Copy)]
pub(crate) struct Copier {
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
    blend: Key,
    multisampled_blend: Key,
}

impl Copiers {
    /// They skip the checks of a `ShaderDesc`, which refuse a multisampled texture.
    pub(super) fn register(shaders: &mut LazyPool<Arc<Shader>>) -> Self {
        let mut add = |name: &'static str, code: &'static [u8]| {
            shaders.add_on_demand(move || {
                Ok(Arc::new(Shader {
                    name: name.into(),
                    fragment: words(code),
                    vertex: None,
                    vertex_locations: Vec::new(),
                    reads_normals: false,
                    displacement: None,
                    has_own_mesh_stage: false,
                    differentiates_reads: false,
                    surface: Surface::Transient,
                    blend: Blend::Replace,
                    premultiplied_blend: Blend::Replace,
                    may_discard: false,
                    is_opaque: false,
                    samples_picture: false,
                    reads_near_fade: false,
                    reads_tilt: false,
                    can_carry_alpha: false,
                    epilogue: None,
                    samplers: Vec::new(),
                    data_slots: Vec::new(),
                    reads_draw_block: false,
                    is_godots: false,
                    blends_encoded: false,
                    is_built_in: true,
                    has_own_quad_stage: false,
                    vertex_bounds: None,
                    bounds: Default::default(),
                    reads_curves: false,
                    reads_blurred: false,
                    makes_its_own_colors: false,
                    predates_hdr: false,
                    blurs_stored_values: false,
                    reads_levels: false,
                    level_kind: LevelKind::Library,
                    reads_quad_size: false,
                    reads_distance: false,
                    reads_transform: false,
                    reads_nest: false,
                    push_size: 0,
                    delivery: Delivery::PushConstants,
                    variants: vk::SampleCountFlags::TYPE_64.as_raw() + 1,
                    texture_slots: 1,
                }))
            })
        };
        Self {
            color: add("copy", spirv!("copy.frag")),
            multisampled_color: add("resolve", spirv!("copy_resolve.frag")),
            depth: add("depth copy", spirv!("depth_copy.frag")),
            multisampled_depth: add("depth resolve", spirv!("depth_resolve.frag")),
            blend: add("blend", spirv!("blend.frag")),
            multisampled_blend: add("blend", spirv!("blend_resolve.frag")),
        }
    }

    /// From an image like `from` to one that holds colour as `to` does. A multisampled one is only
    /// ever copied to the origin of one like itself.
    pub fn color(&self, from: &TargetDesc, to: &TargetDesc, place: CopyTo) -> Copier {
        if from.is_multisampled() {
            return Copier { shader: self.multisampled_color, variant: from.samples.as_raw() };
        }
        let conversion = match from.encoding() {
            same if same == to.encoding() => 0,
            Encoding::Srgb => 1,
            Encoding::Linear | Encoding::Float => 2,
            Encoding::Pq => 3,
        };
        let mut variant = conversion * CONVERSION_STEP;
        if place == CopyTo::Origin {
            variant += TO_ORIGIN;
        }
        if to.is_premultiplied {
            variant += PREMULTIPLIED;
        }
        Copier { shader: self.color, variant }
    }

    /// How many values `blend_operation` has.
    pub const BLEND_OPERATIONS: usize = 5;

    /// As `blend.glsl` numbers them.
    pub fn blend_operation(blend: Blend) -> u32 {
        match blend {
            Blend::OverColor => 1,
            Blend::Add => 2,
            Blend::Subtract => 3,
            Blend::Multiply => 4,
            _ => 0,
        }
    }

    /// Applies what a draw with `blend` left on the blend image to the screen.
    pub fn blend(&self, blend: Blend, samples: vk::SampleCountFlags) -> Copier {
        let operation = Self::blend_operation(blend);
        let samples = samples.as_raw();
        let shader = if samples == 1 { self.blend } else { self.multisampled_blend };
        Copier { shader, variant: operation + samples * BLEND_SAMPLES_STEP }
    }

    /// Its variant is the sample count.
    pub fn depth(&self, samples: vk::SampleCountFlags) -> Copier {
        let variant = samples.as_raw();
        Copier { shader: if variant == 1 { self.depth } else { self.multisampled_depth }, variant }
    }
}
