//! What a draw on the target touches.

use ashfx_shader::Blend;
use slotmap::Key as _;

use crate::{
    geometry::Area,
    handle::Key,
    limits::MAX_VARIANTS,
    resources::{Shader, TargetDesc},
};

/// All that decides a draw's wave.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Footprint {
    /// Into `DrawList::draws`.
    pub draw: u32,
    /// The next of those draws belongs to it too, and has the other faces of its mesh, or mends the alpha of its fade.
    pub has_second_side: bool,
    pub writes: Area,
    /// Empty where it does not read the screen.
    pub reads: Area,
    /// Empty where it does not sample depth. It need not lie within `reads`.
    pub depth_reads: Area,
    /// Depth is tested and written only within `writes`, whose order covers both.
    pub tests_depth: bool,
    pub writes_depth: bool,
    /// It has scratch passes, or at least an input that the planner must find an image for.
    pub has_scratch: bool,
    /// It is drawn on the blend image, and then reads all that it writes.
    pub blends_apart: bool,
    pub group: Group,
    pub cover: Cover,
    /// Its pass has the depth buffer attached. The planner may set this for a flat draw too.
    pub has_depth_attached: bool,
}

impl Footprint {
    /// Whether it reads the picture and replaces all of its colour.
    pub fn could_flip(&self) -> bool {
        self.cover != Cover::Part && !self.reads.is_empty()
    }
}

/// How much of the viewport a draw is sure to replace.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cover {
    Part,
    /// The colour of every pixel, and its shader can be made to write the screen's alpha.
    AllButAlpha,
    All,
}

impl Cover {
    /// For a draw with `shader` whose shape holds every pixel.
    pub fn of_shader(shader: &Shader, target: &TargetDesc) -> Self {
        match shader.blend_on(target.encoding(), target.is_premultiplied) {
            _ if shader.may_discard || shader.has_own_quad_stage => Self::Part,
            Blend::Replace => Self::All,
            Blend::ReplaceColor if shader.can_carry_alpha => Self::AllButAlpha,
            _ => Self::Part,
        }
    }
}

/// Draws of one group are kept together where order allows, because they share a pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Group(pub u16);

impl Group {
    /// Draws that must stay in the order given. It sorts last.
    pub const IN_ORDER: Self = Self(u16::MAX);
    /// How many shaders are told apart. More share groups, which only costs binds.
    const SHADERS: u32 = Self::IN_ORDER.0 as u32 / MAX_VARIANTS;

    pub fn of_pipeline(shader: Key, variant: u32) -> Self {
        // The low half of a key is its index.
        let index = shader.data().as_ffi() as u32;
        Self((index % Self::SHADERS * MAX_VARIANTS + variant) as u16)
    }
}
