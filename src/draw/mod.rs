//! The door that every effect comes through, and the list that it leads to.

mod footprint;
mod image_state;
mod list;
mod painter;
mod shape;

use bytemuck::NoUninit;
use glam::Vec2;

pub(crate) use footprint::Footprint;
pub use image_state::ImageState;
pub(crate) use list::{Binding, DrawList, DrawRecord, Geometry, Instance, Setting, Step};
pub use painter::Painter;
pub(crate) use shape::RING_SIDES;
pub use shape::Shape;

use crate::{
    error::Result,
    geometry::Rect,
    handle::{CanvasId, ShaderId, TextureId},
    limits::MAX_TEXTURES,
};

/// Something that can be drawn. The built-in effects implement this as any other would.
///
/// ```
/// use ashfx::{Draw, Effect, Painter, Quad, Reads, ShaderId, Shape};
///
/// struct Wobble {
///     shader: ShaderId,
///     quad: Quad,
///     pixels: f32,
/// }
///
/// impl Effect for Wobble {
///     fn draw(&self, painter: &mut Painter) -> ashfx::Result<()> {
///         let draw = Draw::new(self.shader, Shape::Quad(self.quad));
///         painter.draw(draw.push(&self.pixels).reads(Reads::Within(self.pixels)))
///     }
/// }
/// ```
pub trait Effect {
    /// Gives `painter` this effect's draws, or none where it would not show. After an error, all
    /// that this call gave is taken back.
    fn draw(&self, painter: &mut Painter<'_>) -> Result<()>;
}

/// Where a draw may read the screen. The library adds the texels that filtering touches.
///
/// Only this much is copied. [`CopyMode::ShowReach`](crate::CopyMode) shows reads beyond it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Reads {
    /// Nowhere.
    Nothing,
    /// Up to this many pixels from the pixel being drawn, along each axis.
    Within(f32),
    /// At the pixel being drawn plus an offset between these two, in pixels.
    Offsets(Vec2, Vec2),
    /// Inside this rectangle, in pixels.
    Rect(Rect),
    /// Anywhere in the viewport.
    Everything,
}

#[derive(Clone, Copy, Debug)]
enum Input {
    Texture(TextureId),
    Canvas(CanvasId),
}

/// One draw call: a shader over a shape.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Draw<'a> {
    shader: ShaderId,
    shape: Shape<'a>,
    push: &'a [u8],
    inputs: [Option<Input>; MAX_TEXTURES as usize],
    highest_slot: u32,
    reads: Reads,
    reads_depth: bool,
    variant: u32,
    uv: Rect,
}

impl<'a> Draw<'a> {
    /// A draw that reads nothing and has no push constants.
    pub fn new(shader: ShaderId, shape: Shape<'a>) -> Self {
        let inputs = [None; MAX_TEXTURES as usize];
        Self {
            shader,
            shape,
            push: &[],
            inputs,
            highest_slot: 0,
            reads: Reads::Nothing,
            reads_depth: false,
            variant: 0,
            uv: Rect::UNIT,
        }
    }

    /// The push constants, as a `#[repr(C)]` value laid out like the shader's block.
    pub fn push(self, block: &'a impl NoUninit) -> Self {
        self.push_bytes(bytemuck::bytes_of(block))
    }

    /// The push constants as bytes.
    pub fn push_bytes(self, push: &'a [u8]) -> Self {
        Self { push, ..self }
    }

    /// Puts a texture in the slot of `ASHFX_TEXTURE`. A slot that is left empty is opaque white.
    pub fn texture(self, slot: u32, texture: TextureId) -> Self {
        self.input(slot, Input::Texture(texture))
    }

    /// Puts a canvas in a slot. A step sees the canvas as earlier steps left it. A draw on the
    /// target sees it after all the steps of the recording.
    pub fn canvas(self, slot: u32, canvas: CanvasId) -> Self {
        self.input(slot, Input::Canvas(canvas))
    }

    /// What `ashfx_uv` runs over across a flat shape's quad, such as a cell of an atlas.
    /// Default: (0,0) to (1,1).
    pub fn uv(self, uv: Rect) -> Self {
        Self { uv, ..self }
    }

    /// Where the shader reads the screen.
    pub fn reads(self, reads: Reads) -> Self {
        Self { reads, ..self }
    }

    /// Whether the shader also reads depth there, with `ashfx_is_in_front`. It needs
    /// [`Painter::has_readable_depth`].
    pub fn reads_depth(self, reads_depth: bool) -> Self {
        Self { reads_depth, ..self }
    }

    /// The value of `ashfx_variant`, below [`ShaderDesc::variants`](crate::ShaderDesc::variants).
    pub fn variant(self, variant: u32) -> Self {
        Self { variant, ..self }
    }

    fn input(mut self, slot: u32, input: Input) -> Self {
        self.highest_slot = self.highest_slot.max(slot);
        if let Some(place) = self.inputs.get_mut(slot as usize) {
            *place = Some(input);
        }
        self
    }
}
