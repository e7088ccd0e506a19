//! The uniform blocks and the specialization constants that the library gives a shader.

use std::{mem::offset_of, ops::RangeInclusive};

use ash::vk;
use bytemuck::NoUninit;
use glam::{Mat4, Vec2, Vec3, Vec4};

/// `AshfxView` in `ashfx_view.glsl`. New members go at the end.
#[derive(Clone, Copy, PartialEq, NoUninit)]
#[repr(C)]
pub struct ViewBlock {
    /// From the 3D world to clip space.
    pub view_projection: Mat4,
    /// The viewport's top left in the target, in pixels.
    pub origin: Vec2,
    /// The viewport's size, in pixels.
    pub size: Vec2,
    /// One over that.
    pub inverse_size: Vec2,
    /// The clock, in seconds.
    pub time: f32,
    /// 1 where a greater depth is nearer, else -1.
    pub nearness_sign: f32,
    /// The value of white on the target.
    pub white_level: f32,
    /// One over that.
    pub inverse_white_level: f32,
    /// The value of white in the image that the picture is brought from.
    pub source_white_level: f32,
    /// From 0 to 1. It follows from the playback's seed, and is 0 outside a clip.
    pub seed: f32,
    /// One unit along x of the 2D world, in pixels.
    pub world_x_axis: Vec2,
    /// One pixel along x, in the 2D world.
    pub inverse_world_x_axis: Vec2,
    /// The 2D world's origin, in pixels.
    pub world_origin: Vec2,
    /// Pixels in a unit of the 2D world.
    pub scale: f32,
    /// How far the 2D world is turned, in radians.
    pub rotation: f32,
    /// From clip space to the way from the eye, as a homogeneous vector.
    pub from_eye: Mat4,
    /// Where reads of the screen stop.
    pub last_tap: Vec2,
    /// A point of the 2D world near the viewport. Shaders only use it with one of the two axes.
    pub anchor: Vec2,
    /// Where that point is, in pixels.
    pub anchor_pixel: Vec2,
    /// Zero.
    pub end_padding: Vec2,
    /// The eye in the 3D world, and 1. With an orthographic camera, the middle of its near plane, and 0.
    pub eye: Vec4,
}

impl ViewBlock {
    /// The offset of `from_eye`.
    pub const FROM_EYE: RangeInclusive<usize> =
        offset_of!(Self, from_eye)..=offset_of!(Self, from_eye);
    /// The offsets of the members that hold the 2D camera.
    pub const TRANSFORM: RangeInclusive<usize> =
        offset_of!(Self, world_x_axis)..=offset_of!(Self, rotation);
    /// The offsets of all that a nested view changes: the clock, the seed and both cameras.
    pub const OF_NEST: [RangeInclusive<usize>; 6] = [
        offset_of!(Self, view_projection)..=offset_of!(Self, view_projection),
        offset_of!(Self, time)..=offset_of!(Self, time),
        offset_of!(Self, seed)..=offset_of!(Self, seed),
        Self::TRANSFORM,
        Self::FROM_EYE,
        offset_of!(Self, eye)..=offset_of!(Self, eye),
    ];
}

/// `AshfxDraw` in `ashfx_view.glsl`. Only draws whose shader uses it get one. New members go at the end.
#[derive(Clone, Copy, PartialEq, NoUninit)]
#[repr(C)]
pub struct DrawBlock {
    /// In texels. Its size is negative for the whole texture.
    pub cell: Vec4,
    /// What the draw's colour is multiplied by.
    pub modulate: Vec4,
    /// 1 along each axis that `ashfx_sprite` mirrors.
    pub flips: Vec2,
    /// A bit for each slot whose colour samples as linear light, and those of [`FIRST_DECODED_SLOT`](super::FIRST_DECODED_SLOT).
    pub linear_slots: u32,
    /// The same for straight alpha.
    pub straight_slots: u32,
    /// The same for the nearest filter.
    pub nearest_slots: u32,
    /// From a pixel to its texel in the blurred screen.
    pub blur_scale: f32,
    /// In texels, the border round the blurred screen.
    pub blur_border: f32,
    /// The last mip level of the screen that the draw may read.
    pub highest_level: f32,
    /// In pixels. It is zero unless the shader reads it, so that other draws can share a block.
    pub quad_size: Vec2,
    /// From 1 down to 0 as the camera passes through the draw.
    pub near_fade: f32,
    /// A bit for each slot that has no texture.
    pub empty_slots: u32,
    /// In texels, of the texture in slot 0. The Godot shaders of older packed clips read it.
    pub first_texture_size: Vec2,
    /// Zero unless a quad shows a cell of the texture in slot 0, and that texture's size is known.
    pub cell_taps: CellTaps,
    /// What is added to a Godot shader's `VERTEX`.
    pub vertex_offset: Vec2,
    /// Zero.
    pub end_padding: Vec2,
}

/// Where a pixel samples a sheet's cell: once, on two mip levels, or two by two times on one.
/// Places and lengths are in the sheet's texture coordinates.
#[derive(Clone, Copy, Default, PartialEq, NoUninit)]
#[repr(C)]
pub struct CellTaps {
    /// The first tap is at `uv * scale + origin`.
    pub scale: Vec2,
    /// See `scale`.
    pub origin: Vec2,
    /// The centre of the cell's first texel on `level`, where taps stop.
    pub least: Vec2,
    /// That of its last.
    pub most: Vec2,
    /// From the first of four taps to the last. Zero if there are fewer.
    pub spread: Vec2,
    /// How much further inside the cell a tap stops on the next level.
    pub coarser_inset: Vec2,
    /// A whole number.
    pub level: f32,
    /// The weight of a tap on the next level.
    pub coarser_share: f32,
}

impl DrawBlock {
    /// The offset of `quad_size`.
    pub const QUAD_SIZE: RangeInclusive<usize> =
        offset_of!(Self, quad_size)..=offset_of!(Self, quad_size);
    /// The offset of `near_fade`.
    pub const NEAR_FADE: RangeInclusive<usize> =
        offset_of!(Self, near_fade)..=offset_of!(Self, near_fade);
}

/// What a draw that fades has at [`DRAW_BLOCK`](super::DRAW_BLOCK).
#[derive(Clone, Copy, NoUninit)]
#[repr(C)]
pub struct FadedDrawBlock {
    /// For its shader, and its tilt if it has one.
    pub start: TiltedDrawBlock,
    /// For its epilogue, which no file holds, so this may move and change.
    pub fade: FadeBlock,
}

/// The share of a fragment that shows is the product of `opacity` and two ramps from 0 to 1.
#[derive(Clone, Copy, NoUninit)]
#[repr(C)]
pub struct FadeBlock {
    /// Its dot product with a pixel of the viewport, a depth and 1 is one over w in clip space.
    pub to_inverse_w: Vec4,
    /// The viewport's top left in the target.
    pub origin: Vec2,
    /// The centre of the viewport's last pixel.
    pub last_pixel: Vec2,
    /// From 0 to 1.
    pub opacity: f32,
    /// As in the [`ViewBlock`].
    pub nearness_sign: f32,
    /// The soft ramp is this, times the depth between the fragment and the surface behind, times the w of both.
    pub soft_gain: f32,
    /// A surface that is no nearer than this fades nothing.
    pub ignored_nearness: f32,
    /// The near ramp is `(near_gain * depth + near_term) * w + near_bias`.
    pub near_gain: f32,
    /// See `near_gain`.
    pub near_term: f32,
    /// 0, or 1 to turn that ramp off.
    pub near_bias: f32,
    /// Zero.
    pub padding: f32,
}

/// What a tilted draw has at [`DRAW_BLOCK`](super::DRAW_BLOCK). Only [`with_tilt`](crate::with_tilt) reads its matrix.
#[derive(Clone, Copy, NoUninit)]
#[repr(C)]
pub struct TiltedDrawBlock {
    /// What its shader declares.
    pub draw: DrawBlock,
    /// What `gl_Position` is multiplied by.
    pub tilt: Mat4,
}

impl TiltedDrawBlock {
    pub(crate) const TILT: u32 = offset_of!(Self, tilt) as u32;
}

/// `AshfxGenerated` in `ashfx_generated.glsl`. It is in the shape's own space. New members go at the end.
#[derive(Clone, Copy, NoUninit)]
#[repr(C)]
pub struct GeneratedBlock {
    /// To clip space.
    pub to_clip: Mat4,
    /// From the camera's space.
    pub inverse_view: Mat4,
    /// The eye and 1, or else the way towards it and 0.
    pub eye: Vec4,
    /// The right of a piece that has the draw's facing.
    pub right: Vec3,
    /// Whether the space is that of flat shapes.
    pub is_flat: vk::Bool32,
    /// That piece's down.
    pub down: Vec3,
    /// Whether the pieces are copies of a mesh.
    pub is_mesh: vk::Bool32,
    /// How many pieces there are.
    pub count: u32,
    /// How many one instance draws.
    pub batch: u32,
    /// The bits of a vertex's index from this one up are its piece in the batch.
    pub piece_shift: u32,
    /// Of a strip. A quad has 1.
    pub segments: u32,
}

/// The specialization constants of `ashfx_view.glsl`.
#[derive(Clone, Copy, NoUninit)]
#[repr(C)]
pub struct Constants {
    /// Whether the target holds linear light.
    pub linear_target: vk::Bool32,
    /// The draw's variant.
    pub variant: u32,
    /// Whether the target's alpha is premultiplied.
    pub premultiplied_target: vk::Bool32,
    /// Whether the target holds floats.
    pub float_target: vk::Bool32,
    /// Whether the target holds PQ values.
    pub hdr10_target: vk::Bool32,
    /// Whether the draw is a flat shape that does not face the camera.
    pub is_tilted: vk::Bool32,
    /// Whether the draw's generated quads are points.
    pub is_point: vk::Bool32,
}

impl Constants {
    /// The number of `is_tilted`.
    pub const IS_TILTED: u32 = 5;

    /// Where each constant is.
    pub const ENTRIES: [vk::SpecializationMapEntry; 7] = [
        Self::entry(0, offset_of!(Self, linear_target)),
        Self::entry(1, offset_of!(Self, variant)),
        Self::entry(2, offset_of!(Self, premultiplied_target)),
        Self::entry(3, offset_of!(Self, float_target)),
        Self::entry(4, offset_of!(Self, hdr10_target)),
        Self::entry(Self::IS_TILTED, offset_of!(Self, is_tilted)),
        Self::entry(6, offset_of!(Self, is_point)),
    ];

    const fn entry(constant_id: u32, offset: usize) -> vk::SpecializationMapEntry {
        vk::SpecializationMapEntry { constant_id, offset: offset as u32, size: size_of::<u32>() }
    }
}
