//! One draw call, as an effect describes it.

use bytemuck::NoUninit;
use glam::{UVec2, Vec3};

use super::{Art, Cull, Facing, Handle, Reads, Shape, blur::Gaussian, inputs::Slots, levels};
use crate::{
    geometry::Rect,
    handle::{CanvasId, ShaderId, TextureId},
    resources::{Shader, Surface},
};

/// One draw call: a shader over a shape.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Draw<'a> {
    pub(super) shader: ShaderId,
    pub(super) shape: Shape<'a>,
    pub(super) push: &'a [u8],
    pub(super) slots: Slots,
    pub(super) reads: Reads,
    /// Whether `reads` counts only where the analysis finds no bound.
    pub(super) is_fallback: bool,
    pub(super) reads_depth: bool,
    pub(super) blur: Option<f32>,
    pub(super) levels: Option<f32>,
    pub(super) variant: u32,
    pub(super) uv: Rect,
    pub(super) art: Option<&'a Art>,
    pub(super) position: Option<Vec3>,
    /// `None` for its painter's.
    pub(super) facing: Option<Facing>,
    /// Whether a rectangle in `reads` allows for its tilt.
    pub(super) has_tilted_reads: bool,
    pub(super) soft: Option<f32>,
    /// The distance of [`Self::near_fade`], and what is left of the draw at its position.
    pub(super) near_radius: Option<f32>,
    pub(super) near_share: f32,
    pub(super) depth_write: bool,
    pub(super) cull: Cull,
    pub(super) has_back_faces_first: bool,
    pub(super) is_in_pixels: bool,
}

impl<'a> Draw<'a> {
    /// A draw that reads nothing and has no push constants.
    #[inline]
    pub fn new(shader: ShaderId, shape: Shape<'a>) -> Self {
        Self {
            shader,
            shape,
            push: &[],
            slots: Slots::default(),
            reads: Reads::Nothing,
            is_fallback: false,
            reads_depth: false,
            blur: None,
            levels: None,
            variant: 0,
            uv: Rect::UNIT,
            art: None,
            position: match shape {
                Shape::Billboard(position, _) => Some(position),
                _ => None,
            },
            facing: None,
            has_tilted_reads: false,
            soft: None,
            near_radius: None,
            near_share: 1.0,
            depth_write: !matches!(shape, Shape::Generated(_)),
            cull: Cull::None,
            has_back_faces_first: false,
            is_in_pixels: false,
        }
    }

    /// The push constants, as a `#[repr(C)]` value laid out like the shader's block.
    #[inline]
    pub fn push(self, block: &'a impl NoUninit) -> Self {
        self.push_bytes(bytemuck::bytes_of(block))
    }

    /// The push constants as bytes.
    #[inline]
    pub fn push_bytes(self, push: &'a [u8]) -> Self {
        Self { push, ..self }
    }

    /// Puts a texture in the slot of `ASHFX_TEXTURE`. A slot that is left empty is opaque white.
    #[inline]
    pub fn texture(mut self, slot: u32, texture: TextureId) -> Self {
        self.slots.put(slot, Handle::Texture(texture));
        self
    }

    /// Puts a canvas in a slot. A step sees the canvas as earlier steps left it. A draw on the
    /// target sees it after all the steps of the recording.
    #[inline]
    pub fn canvas(mut self, slot: u32, canvas: CanvasId) -> Self {
        self.slots.put(slot, Handle::Canvas(canvas));
        self
    }

    /// Puts in a slot, for `ashfx_scratch`, the image of an earlier one of the
    /// [passes](crate::Painter::draw_with_passes), which count from 0.
    #[inline]
    pub fn scratch(mut self, slot: u32, pass: u32) -> Self {
        self.slots.put(slot, Handle::Scratch(pass));
        self
    }

    /// The range of `ashfx_uv` across a flat shape's quad, such as a cell of an atlas. Default:
    /// (0,0) to (1,1).
    #[inline]
    pub fn uv(self, uv: Rect) -> Self {
        Self { uv, ..self }
    }

    /// The cell, mirrors and tint of what the shader samples with `ashfx_sprite`.
    #[inline]
    pub fn art(self, art: &'a Art) -> Self {
        Self { art: Some(art), ..self }
    }

    /// Says that its shape and its reads are in the viewport's pixels, whatever the view's
    /// [transform](crate::Painter::transform): for what is fixed to the screen, or was mapped already.
    #[inline]
    pub fn in_pixels(self) -> Self {
        Self { is_in_pixels: true, ..self }
    }

    /// Where the shader reads the screen, be it sharp, blurred or at a level, and scratch images.
    /// With [`Reads::Nothing`] it may still read all but the sharp screen at its own pixel.
    #[inline]
    pub fn reads(self, reads: Reads) -> Self {
        Self { reads, is_fallback: false, ..self }
    }

    /// Whether the shader also reads depth there, as `ashfx_is_in_front` does. It needs
    /// [`Painter::has_readable_depth`](crate::Painter::has_readable_depth).
    #[inline]
    pub fn reads_depth(self, reads_depth: bool) -> Self {
        Self { reads_depth, ..self }
    }

    /// Hides a flat shape behind whatever is nearer than `position`, as a billboard there is.
    #[inline]
    pub fn at_depth_of(self, position: Vec3) -> Self {
        Self { position: Some(position), ..self }
    }

    /// Which way a flat shape in the world is turned. Default: the [painter's](crate::Painter::facing).
    ///
    /// A tilted draw's [`Reads::Rect`] counts as [`Reads::Inferred`].
    #[inline]
    pub fn facing(self, facing: Facing) -> Self {
        Self { facing: Some(facing), ..self }
    }

    /// How far in front of geometry a flat shape in the world starts to fade, in world units, where
    /// [depth can be read](crate::Painter::has_readable_depth). 0 turns that off. Default: that of
    /// its [layer](crate::Layer), or else up to a fifth of its shorter side, or 0 in a [plane](Facing::Plane).
    #[inline]
    pub fn soft(self, distance: f32) -> Self {
        Self { soft: Some(distance), ..self }
    }

    /// How far from the camera's near plane a flat shape in the world starts to fade, in world units.
    /// 0 turns that off, for an effect that [fades itself](crate::Billboard::near_fade). Default: half
    /// its longer side, and at most 1 unless it is a [`Shape::Billboard`]. In a clip in the world, 1.
    #[inline]
    pub fn near_fade(self, distance: f32) -> Self {
        Self { near_radius: Some(distance), ..self }
    }

    /// Whether a mesh or strips write depth. Default: true. Flat shapes never do, and a generated
    /// shape in the world does only if this is set.
    #[inline]
    pub fn depth_write(self, depth_write: bool) -> Self {
        Self { depth_write, ..self }
    }

    /// Which faces of a mesh, of strips or of a generated shape are left out. Default: none.
    #[inline]
    pub fn cull(self, cull: Cull) -> Self {
        Self { cull, ..self }
    }

    /// Draws all the back faces of a two-sided mesh before its front faces, so that with no depth
    /// writes its near side still ends on top. Both read the screen as it was before the draw.
    #[inline]
    pub fn back_faces_first(self) -> Self {
        Self { has_back_faces_first: true, ..self }
    }

    /// The standard deviation of the Gaussian of `ashfx_screen_blurred`, in the units of its shape.
    #[inline]
    pub fn blur(self, sigma: f32) -> Self {
        Self { blur: Some(sigma), ..self }
    }

    /// The highest mip level that the shader reads with `ashfx_screen_level`. With
    /// [`Reads::Inferred`], only those up to it that can be read are built.
    #[inline]
    pub fn levels(self, highest: f32) -> Self {
        Self { levels: Some(highest), ..self }
    }

    /// The value of `ashfx_variant`, below [`ShaderDesc::variants`](crate::ShaderDesc::variants).
    #[inline]
    pub fn variant(self, variant: u32) -> Self {
        Self { variant, ..self }
    }
}

impl Draw<'_> {
    /// Has its reads inferred, and takes `stated` only for a coordinate that has no bound.
    #[inline]
    pub(crate) fn reads_inferred_or(self, stated: Reads) -> Self {
        Self { reads: stated, is_fallback: stated != Reads::Everything, ..self }
    }

    /// Fills all its slots at once.
    #[inline]
    pub(crate) fn slots(self, slots: &Slots) -> Self {
        Self { slots: *slots, ..self }
    }

    /// Says that its rectangle of reads was worked out with its [`Tilt`](super::Tilt), if it has one.
    #[inline]
    pub(crate) fn with_tilted_reads(self) -> Self {
        Self { has_tilted_reads: true, ..self }
    }

    #[inline(always)]
    pub(super) fn infers_reads(&self) -> bool {
        self.is_fallback || matches!(self.reads, Reads::Inferred)
    }

    pub(super) fn is_in_3d(&self) -> bool {
        match self.shape {
            Shape::Mesh(..) | Shape::Strips { .. } => true,
            Shape::Generated(shape) if !shape.is_flat => true,
            _ => self.position.is_some(),
        }
    }

    /// Whether a step or a scratch pass can have its shape.
    pub(super) fn is_plainly_flat(&self) -> bool {
        self.position.is_none() && self.shape.surface() == Surface::Quads
    }

    /// Whether it is given the screen blurred or at a level.
    #[inline]
    pub(super) fn has_filters(&self, shader: &Shader) -> bool {
        (shader.reads_blurred && self.blur.is_some())
            || (shader.reads_levels && self.levels.is_some())
    }

    pub(super) fn gaussian(&self) -> Gaussian {
        Gaussian { sigma: self.blur.unwrap_or(0.0) }
    }

    pub(super) fn highest_level(&self, viewport: UVec2) -> f32 {
        levels::highest(self.levels.unwrap_or(0.0), viewport)
    }
}
