//! Handles and small values. They never grow, so they have no size field.

use ashfx::{
    ImageState, ImageUse, Rect,
    ash::vk,
    glam::{Vec2, Vec3, Vec4},
};
use bytemuck::{Pod, Zeroable};

/// An image to draw on, from `ashfx_add_target`.
pub type AshfxTargetId = u64;
/// A texture, from `ashfx_add_texture`.
pub type AshfxTextureId = u64;
/// A pair of ping-pong images, from `ashfx_add_canvas`.
pub type AshfxCanvasId = u64;
/// A triangle mesh, from `ashfx_add_mesh` or `ashfx_add_mesh_in_buffers`.
pub type AshfxMeshId = u64;
/// A shader, from `ashfx_add_shader`.
pub type AshfxShaderId = u64;
/// An image for the transients of plans, from `ashfx_add_transient`.
pub type AshfxTransientId = u64;
/// A render pass of yours, from `ashfx_add_render_pass`.
pub type AshfxRenderPassId = u64;
/// Something that a player plays.
pub type AshfxPlaybackId = u64;

/// `VkBool32` in the header. Anything but 0 is true.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct Bool32(u32);

impl Bool32 {
    pub(crate) fn get(self) -> bool {
        self.0 != 0
    }
}

impl From<bool> for Bool32 {
    fn from(value: bool) -> Self {
        Self(value.into())
    }
}

/// Two numbers.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct AshfxVec2 {
    x: f32,
    y: f32,
}

/// Three numbers, or an sRGB-encoded colour.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct AshfxVec3 {
    x: f32,
    y: f32,
    z: f32,
}

/// Four numbers, or an sRGB-encoded colour with straight alpha.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct AshfxVec4 {
    x: f32,
    y: f32,
    z: f32,
    w: f32,
}

/// A rectangle, by its top left corner and its size.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct AshfxRect {
    x: f32,
    y: f32,
    width: f32,
    height: f32,
}

macro_rules! convert {
    ($($from:ident => $to:ident::new($($field:ident),+);)*) => {$(
        impl From<$from> for $to {
            fn from(value: $from) -> Self {
                Self::new($(value.$field),+)
            }
        }
    )*};
}

convert! {
    AshfxVec2 => Vec2::new(x, y);
    AshfxVec3 => Vec3::new(x, y, z);
    AshfxVec4 => Vec4::new(x, y, z, w);
    AshfxRect => Rect::new(x, y, width, height);
    AshfxImageState => ImageState::new(layout, stage, access);
}

impl From<Vec2> for AshfxVec2 {
    fn from(value: Vec2) -> Self {
        bytemuck::cast(value)
    }
}

impl From<Vec4> for AshfxVec4 {
    fn from(value: Vec4) -> Self {
        bytemuck::cast(value.to_array())
    }
}

impl From<Rect> for AshfxRect {
    fn from(rect: Rect) -> Self {
        bytemuck::cast([rect.min(), rect.size()])
    }
}

/// An image's layout, with the stages and accesses that use it: on entry your last use before a
/// recording, and on exit your first use after. The `ASHFX_STATE_` constants are the usual ones.
#[derive(Clone, Copy, Default, PartialEq)]
#[repr(C)]
pub struct AshfxImageState {
    layout: vk::ImageLayout,
    stage: vk::PipelineStageFlags,
    access: vk::AccessFlags,
}

impl From<ImageState> for AshfxImageState {
    fn from(state: ImageState) -> Self {
        Self { layout: state.layout(), stage: state.stage(), access: state.access() }
    }
}

/// What one pass of a plan does with one image.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct AshfxImageUse {
    /// Its index among the plan's images.
    image: u32,
    /// The layout that the pass finds and leaves it in, with the stages and accesses of the pass.
    state: AshfxImageState,
    /// Whether the pass samples, copies, tests or blends with what it holds.
    reads: Bool32,
    /// Whether the pass writes it. Storing a read-only attachment counts.
    writes: Bool32,
    /// False if its old contents can be discarded, by a barrier from `UNDEFINED`.
    needs_contents: Bool32,
}

impl From<&ImageUse> for AshfxImageUse {
    fn from(used: &ImageUse) -> Self {
        Self {
            image: used.image as u32,
            state: used.state.into(),
            reads: used.reads.into(),
            writes: used.writes.into(),
            needs_contents: used.needs_contents.into(),
        }
    }
}
