//! The variants of the cloak's shaders.

use super::art::Sampled;

/// How the sprite is sampled, and whether it has a soft edge or a shimmer. Those that a mesh can
/// have come first, and then those of a flat cloak that is intact, so those shaders have fewer variants.
#[derive(Clone, Copy)]
pub(super) enum Look {
    Squashed,
    Footprint,
    AnyTexture,
    Glowing,
    GlowingSquashed,
    Even,
    Cell,
    GlowingEven,
    GlowingCell,
}

impl Look {
    pub const COUNT_ON_MESH: u32 = Self::Even as u32;
    pub const COUNT_INTACT: u32 = Self::GlowingEven as u32;
    pub const COUNT: u32 = Self::GlowingCell as u32 + 1;

    /// A flat cloak that glows is seldom squashed, and does without a look for that: each is three
    /// more pipelines in the warm-up of a clip.
    pub fn new(sampled: Sampled, glows: bool, is_on_mesh: bool) -> Self {
        match (sampled, glows) {
            (Sampled::Even, false) => Self::Even,
            (Sampled::Even, true) => Self::GlowingEven,
            (Sampled::Cell, false) => Self::Cell,
            (Sampled::Cell, true) => Self::GlowingCell,
            (Sampled::Squashed, false) => Self::Squashed,
            (Sampled::Squashed, true) if is_on_mesh => Self::GlowingSquashed,
            (Sampled::Footprint, false) => Self::Footprint,
            (Sampled::AnyTexture, false) => Self::AnyTexture,
            (Sampled::Squashed | Sampled::Footprint | Sampled::AnyTexture, true) => Self::Glowing,
        }
    }

    /// For the shader that draws only what is left. A flat cloak glows for just a moment before its
    /// first speck dissolves, which is not worth a pipeline for each scale.
    pub fn intact(sampled: Sampled, glows: bool, is_on_mesh: bool) -> Self {
        if glows && !is_on_mesh { Self::Glowing } else { Self::new(sampled, glows, is_on_mesh) }
    }

    /// Its variant of the shader for a mesh that shimmers, which has only the two glowing looks.
    pub fn shimmering_mesh_variant(self, guards_depth: bool) -> u32 {
        self.see_through_variant(guards_depth) - Self::Glowing.see_through_variant(false)
    }

    /// Its variant of the shader that draws what has dissolved. The guard keeps what is in front
    /// out of the refraction.
    pub fn see_through_variant(self, guards_depth: bool) -> u32 {
        2 * self as u32 + u32::from(guards_depth)
    }
}
