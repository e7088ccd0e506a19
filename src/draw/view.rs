//! What holds for a whole recording.

use ashfx_shader::bindings::ViewBlock;
use glam::{Affine2, IVec2, Mat4, UVec2, Vec2, Vec3, Vec4};

use super::{Facing, HostStates};
use crate::{
    camera::eye_and_way,
    easing::wrapped,
    geometry::Area,
    handle::Key,
    resources::{PassLayout, Shader, SubTexels, TargetDesc},
    transform::ViewTransform,
};

/// The seconds after which the clock of shaders wraps, so that an `f32` keeps its precision.
const CLOCK_PERIOD: f64 = 3600.0;

/// A [`View`](crate::View) that has been checked, with its defaults filled in and the frame's clock.
#[derive(Clone, Copy)]
pub(crate) struct ResolvedView {
    pub target_key: Key,
    pub target: TargetDesc,
    pub encoding: crate::resources::Encoding,
    /// Of the viewport, in the target.
    pub origin: IVec2,
    pub size: UVec2,
    pub camera: Option<Mat4>,
    /// That of a [`Nest`](super::Nest).
    pub clip_pixels_per_unit: Option<f32>,
    pub depth_states: Option<HostStates>,
    pub time: f64,
    /// That of the playback which is being drawn.
    pub seed: Option<u32>,
    /// 1 unless the target is float or HDR10.
    pub white_level: f32,
    /// The same on the source.
    pub source_white_level: f32,
    pub source: Option<LentImage>,
    pub screen_copy: Option<LentImage>,
    pub inside: Option<Inside>,
    pub reactive_mask: Option<LentImage>,
    /// `None` where the world is the viewport's pixels.
    pub transform: Option<ViewTransform>,
    /// Whether the host gave one, even if it changes nothing in this frame.
    pub has_2d_camera: bool,
    /// Whether its clock and its cameras are not the recording's, but a [`Nest`](super::Nest)'s.
    pub is_nested: bool,
    pub is_in_world: bool,
    /// Of the flat shapes in the world, unless a draw has its own.
    pub facing: Facing,
    /// The cosine and sine of the turn that keeps a shape which faces the camera upright in the world.
    pub roll: Vec2,
    /// The sine of the angle by which the camera looks down or up.
    pub steepness: f32,
    /// The scale of the place of the clip that is being drawn, or 1.
    pub clip_scale: f32,
    /// 1, unless a [`Nest`](super::Nest) fades its draws.
    pub opacity: f32,
    /// Those of a [`ChildView`](super::ChildView).
    pub stretch: Option<Affine2>,
    pub tint: Vec3,
    pub is_mirrored: bool,
    /// A layer's distance for its [soft](super::Draw::soft) draws.
    pub soft: Option<f32>,
    pub sub_texels: SubTexels,
    /// Whether a pass can end without storing an attachment that it only read.
    pub has_store_op_none: bool,
}

/// One of the host's images that a recording uses besides its target.
#[derive(Clone, Copy)]
pub(crate) struct LentImage {
    pub key: Key,
    pub states: HostStates,
}

/// A [`HostPass`](crate::HostPass) that has been checked.
#[derive(Clone, Copy)]
pub(crate) struct Inside {
    pub layout: PassLayout,
    pub is_depth_read_only: bool,
    /// The pass has depth and the target was added with none, so the view's has no image.
    pub is_depth_unregistered: bool,
    /// The view's source is only for draws to read: the target holds the picture too.
    pub has_scene_color: bool,
    pub scene_depth: Option<LentImage>,
}

impl Inside {
    /// Whether the pass has depth attached, and the library has that image too.
    pub fn has_registered_depth(&self) -> bool {
        self.layout.depth_format.is_some() && !self.is_depth_unregistered
    }
}

impl ResolvedView {
    /// The image that the host lent for draws to read as depth.
    #[inline]
    pub fn scene_depth(&self) -> Option<LentImage> {
        self.inside.as_ref()?.scene_depth
    }

    /// The viewport, in the target's pixels.
    pub fn viewport(&self) -> Area {
        Area { min: self.origin, max: self.origin + self.size.as_ivec2() }
    }

    /// What shaders are told in a pass whose picture is `viewport`.
    pub fn block(&self, viewport: Area) -> ViewBlock {
        let size = viewport.size().as_vec2();
        let transform = self.transform.unwrap_or_default();
        let anchor = transform.anchor();
        let (eye, from_eye) = self.camera.map_or((Vec4::ZERO, Mat4::IDENTITY), |camera| {
            eye_and_way(&camera, self.target.reversed_z)
        });
        ViewBlock {
            view_projection: self.camera.unwrap_or(Mat4::IDENTITY),
            origin: viewport.min.as_vec2(),
            size,
            inverse_size: size.recip(),
            time: wrapped(self.time, CLOCK_PERIOD) as f32,
            nearness_sign: if self.target.reversed_z { 1.0 } else { -1.0 },
            white_level: self.white_level,
            inverse_white_level: self.white_level.recip(),
            source_white_level: self.source_white_level,
            seed: self
                .seed
                .map_or(0.0, |seed| (mix_seed(seed, u32::MAX) >> 8) as f32 / (1 << 24) as f32),
            world_x_axis: transform.x_axis(),
            inverse_world_x_axis: transform.inverse_x_axis(),
            world_origin: transform.to_pixel(Vec2::ZERO),
            scale: transform.scale(),
            rotation: transform.rotation(),
            from_eye,
            last_tap: self.sub_texels.last_tap(viewport.size()),
            anchor,
            anchor_pixel: transform.to_pixel(anchor),
            end_padding: Vec2::ZERO,
            eye,
        }
    }

    /// The same in a step, which is in its canvas's texels wherever the 2D camera is.
    pub fn step_block(&self, canvas: Area) -> ViewBlock {
        Self { transform: None, ..*self }.block(canvas)
    }

    /// Whether draws can read the screen. With a source they draw on an image of the library's
    /// where they must, but its samples could not be carried over to a multisampled target.
    pub fn has_readable_screen(&self) -> bool {
        let needs_no_carrying = self.inside.is_some() || !self.target.is_multisampled();
        self.target.is_readable() || (self.source.is_some() && needs_no_carrying)
    }

    /// The 2D camera that a draw's shape and lengths go through, if any.
    #[inline(always)]
    pub(super) fn transform_of(&self, draw: &super::Draw<'_>) -> Option<&ViewTransform> {
        self.transform.as_ref().filter(|_| !draw.is_in_pixels)
    }

    /// Whether draws with `shader` go through the blend image.
    #[inline]
    pub fn blends_apart(&self, shader: &Shader) -> bool {
        shader.blends_apart(self.encoding, self.target.is_premultiplied)
    }

    /// The depth of the far plane.
    pub fn far_depth(&self) -> f32 {
        if self.target.reversed_z { 0.0 } else { 1.0 }
    }
}

/// A seed of its own for each `number`. The steps are those that end MurmurHash3.
#[inline]
pub(crate) fn mix_seed(seed: u32, number: u32) -> u32 {
    let scramble = |bits: u32| {
        let bits = (bits ^ (bits >> 16)).wrapping_mul(0x85eb_ca6b);
        let bits = (bits ^ (bits >> 13)).wrapping_mul(0xc2b2_ae35);
        bits ^ (bits >> 16)
    };
    scramble(scramble(seed).wrapping_add(number).wrapping_add(0x9e37_79b9))
}
