//! The door that every effect comes through, and the list that it leads to.

mod art;
mod billboard;
mod blur;
mod checks;
mod filter;
mod footprint;
mod image_state;
mod inferred;
mod inputs;
mod instance;
mod levels;
mod list;
mod meshes;
mod nested;
mod painter;
mod raster;
mod reads;
mod scratch;
mod shape;
mod steps;
mod view;

use bytemuck::NoUninit;
use glam::{Vec2, Vec3};

pub use art::Art;
pub use billboard::Billboard;
pub(crate) use footprint::{Cover, Footprint, Group};
pub(crate) use image_state::HostStates;
pub use image_state::ImageState;
use inputs::{Handle, Slots};
pub(crate) use instance::Instance;
pub(crate) use list::{DrawList, DrawRecord, Geometry, Source, Step};
pub(crate) use nested::Nest;
pub use painter::Painter;
pub use raster::Cull;
pub(crate) use raster::Raster;
pub(crate) use scratch::ScratchKind;
pub(crate) use shape::RING_SIDES;
pub use shape::Shape;
pub(crate) use view::{LentImage, ResolvedView};

use crate::{
    error::Result,
    geometry::Rect,
    handle::{CanvasId, ShaderId, TextureId},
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
///
/// Under a [`View::transform`](crate::View::transform), a reach or an offset may be in pixels or in
/// the world's units: both are copied. A rectangle is in the world. A shader that never asks where
/// the 2D camera is cannot keep to one, so it is given the whole viewport.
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
    /// Wherever the library finds that it can, from the shader's code and the draw's values. Where
    /// it can prove no bound, and in a draw with scratch images, that is the whole viewport.
    Inferred,
}

/// One draw call: a shader over a shape.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Draw<'a> {
    shader: ShaderId,
    shape: Shape<'a>,
    push: &'a [u8],
    slots: Slots,
    reads: Reads,
    reads_depth: bool,
    blur: Option<f32>,
    levels: Option<f32>,
    variant: u32,
    uv: Rect,
    art: Option<&'a Art>,
    position: Option<Vec3>,
    near_fade: f32,
    depth_write: bool,
    cull: Cull,
    is_in_pixels: bool,
}

impl<'a> Draw<'a> {
    /// A draw that reads nothing and has no push constants.
    pub fn new(shader: ShaderId, shape: Shape<'a>) -> Self {
        Self {
            shader,
            shape,
            push: &[],
            slots: Slots::default(),
            reads: Reads::Nothing,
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
            near_fade: 1.0,
            depth_write: true,
            cull: Cull::None,
            is_in_pixels: false,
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
    pub fn texture(mut self, slot: u32, texture: TextureId) -> Self {
        self.slots.put(slot, Handle::Texture(texture));
        self
    }

    /// Puts a canvas in a slot. A step sees the canvas as earlier steps left it. A draw on the
    /// target sees it after all the steps of the recording.
    pub fn canvas(mut self, slot: u32, canvas: CanvasId) -> Self {
        self.slots.put(slot, Handle::Canvas(canvas));
        self
    }

    /// Puts in a slot, for `ashfx_scratch`, the image of an earlier one of the
    /// [passes](Painter::draw_with_passes), which count from 0.
    pub fn scratch(mut self, slot: u32, pass: u32) -> Self {
        self.slots.put(slot, Handle::Scratch(pass));
        self
    }

    /// What `ashfx_uv` runs over across a flat shape's quad, such as a cell of an atlas.
    /// Default: (0,0) to (1,1).
    pub fn uv(self, uv: Rect) -> Self {
        Self { uv, ..self }
    }

    /// The cell, mirrors and tint of what the shader samples with `ashfx_sprite`.
    pub fn art(self, art: &'a Art) -> Self {
        Self { art: Some(art), ..self }
    }

    /// Says that its shape and its reads are in the viewport's pixels, whatever the view's
    /// [transform](Painter::transform): for what is fixed to the screen, or was mapped already.
    pub fn in_pixels(self) -> Self {
        Self { is_in_pixels: true, ..self }
    }

    /// Where the shader reads the screen, be it sharp, blurred or at a level, and scratch images.
    /// With [`Reads::Nothing`] it may still read all but the sharp screen at its own pixel.
    pub fn reads(self, reads: Reads) -> Self {
        Self { reads, ..self }
    }

    /// Whether the shader also reads depth there, as `ashfx_is_in_front` does. It needs
    /// [`Painter::has_readable_depth`].
    pub fn reads_depth(self, reads_depth: bool) -> Self {
        Self { reads_depth, ..self }
    }

    /// Hides a flat shape behind whatever is nearer than `position`, as a billboard there is.
    pub fn at_depth_of(self, position: Vec3) -> Self {
        Self { position: Some(position), ..self }
    }

    /// Whether a mesh or strips write depth. Default: true. Flat shapes never do.
    pub fn depth_write(self, depth_write: bool) -> Self {
        Self { depth_write, ..self }
    }

    /// Which faces of a mesh or of strips are left out. Default: none.
    pub fn cull(self, cull: Cull) -> Self {
        Self { cull, ..self }
    }

    /// The standard deviation of the Gaussian of `ashfx_screen_blurred`, in the units of its shape.
    pub fn blur(self, sigma: f32) -> Self {
        Self { blur: Some(sigma), ..self }
    }

    /// The highest mip level that the shader reads with `ashfx_screen_level`. With
    /// [`Reads::Inferred`], only those up to it that can be read are built.
    pub fn levels(self, highest: f32) -> Self {
        Self { levels: Some(highest), ..self }
    }

    fn is_in_3d(&self) -> bool {
        self.position.is_some() || matches!(self.shape, Shape::Mesh(..) | Shape::Strips { .. })
    }

    /// The value of `ashfx_variant`, below [`ShaderDesc::variants`](crate::ShaderDesc::variants).
    pub fn variant(self, variant: u32) -> Self {
        Self { variant, ..self }
    }
}
