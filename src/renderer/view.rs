//! Where a recording draws.

use ash::vk::{self, ImageUsageFlags as Usage};
use glam::{IVec2, UVec2, Vec2};

use super::HostPass;
use crate::{
    camera::Camera,
    draw::{Facing, HostStates, ImageState, LentImage, ResolvedView},
    error::{Error, Result, check_finite, check_range, check_white_level},
    handle::TargetId,
    limits::{MAX_COORDINATE, MAX_OFFSET, MAX_SCALE},
    resources::{Resources, Role, TargetDesc, unsupported},
    transform::ViewTransform,
};

/// Where a recording draws. A [`TargetId`] converts to the view of its whole image.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct View {
    target: TargetId,
    viewport: Option<vk::Rect2D>,
    camera: Option<Camera>,
    depth_states: Option<HostStates>,
    source: Option<(TargetId, HostStates)>,
    screen_copy: Option<(TargetId, HostStates)>,
    pass: Option<HostPass>,
    reactive_mask: Option<(TargetId, HostStates)>,
    white_level: f32,
    transform: Option<ViewTransform>,
}

impl View {
    /// The whole of `target`, with no camera.
    pub fn new(target: TargetId) -> Self {
        Self {
            target,
            viewport: None,
            camera: None,
            depth_states: None,
            source: None,
            screen_copy: None,
            pass: None,
            reactive_mask: None,
            white_level: 1.0,
            transform: None,
        }
    }

    /// The part of the target that effects are placed in. Nothing outside it is read or written.
    pub fn viewport(self, viewport: vk::Rect2D) -> Self {
        Self { viewport: Some(viewport), ..self }
    }

    /// The camera, which 3D effects need.
    pub fn camera(self, camera: Camera) -> Self {
        Self { camera: Some(camera), ..self }
    }

    /// The 2D camera, which maps the positions, sizes and lengths of flat effects to the viewport's
    /// pixels. Default: they are pixels.
    ///
    /// Under any camera, even the identity, a shockwave's push and a cloak's bend follow their size.
    pub fn transform(self, transform: ViewTransform) -> Self {
        Self { transform: Some(transform), ..self }
    }

    /// The states of the host's depth buffer before and after the recording, which 3D effects need
    /// on a target that has one. Without them the buffer is left alone.
    pub fn depth_states(self, entry: ImageState, exit: ImageState) -> Self {
        Self { depth_states: Some(HostStates { entry, exit }), ..self }
    }

    /// Takes the picture from `source`, and leaves it in the target with the effects on it. The
    /// viewport's old contents are not needed, and the source is not changed.
    ///
    /// The source is registered as a target, with `SAMPLED` usage and one sample, and holds the
    /// viewport. It may have another format. The states are its own, before and after the recording.
    pub fn source(self, source: TargetId, entry: ImageState, exit: ImageState) -> Self {
        Self { source: Some((source, HostStates { entry, exit })), ..self }
    }

    /// Lends the image that the screen is copied to, so that the library keeps none. Its contents
    /// are not needed before the recording, and are undefined after it.
    ///
    /// It is registered as a target, with the target's format, one sample and at least the viewport's
    /// size. It has `SAMPLED` and `TRANSFER_DST` usage, and `COLOR_ATTACHMENT` too if there is a
    /// source or the target lacks `TRANSFER_SRC`.
    pub fn screen_copy(self, image: TargetId, entry: ImageState, exit: ImageState) -> Self {
        Self { screen_copy: Some((image, HostStates { entry, exit })), ..self }
    }

    /// Draws inside a pass of the host's. Such a frame is [finished](super::Frame::finish), and its
    /// plan has that pass after those that must come first.
    ///
    /// The `exit` states of the target, and of its depth buffer if that is attached, are then those in
    /// which the host's pass takes them. What draws read of either is what it held before that pass.
    pub fn inside(self, pass: HostPass) -> Self {
        Self { pass: Some(pass), ..self }
    }

    /// Lends a one-channel image, in which each pixel is raised to how much effects covered, changed
    /// or displaced it: from 0 to 0.9, as TAA and temporal upscalers take it. The picture is the same.
    ///
    /// It is registered as a target, with `COLOR_ATTACHMENT` usage, one sample and the target's pixels,
    /// in `R8_UNORM`, `R16_UNORM`, `R16_SFLOAT` or `R32_SFLOAT`. Greater values that it holds stay.
    /// If the layout of `entry` is `UNDEFINED`, it is cleared to 0 first, beyond the viewport too.
    ///
    /// [Inside](Self::inside) a pass that can write depth, or a subpass after the first, draws which
    /// test depth are marked after that pass. It must then store depth, and leave it in its `exit` state.
    pub fn reactive_mask(self, image: TargetId, entry: ImageState, exit: ImageState) -> Self {
        Self { reactive_mask: Some((image, HostStates { entry, exit })), ..self }
    }

    /// Paper white, which the colours of effects are relative to. It must be finite and above 0.
    /// Default: 1.
    ///
    /// On a float target it is the value that white is stored as: in scRGB, nits / 80. On an
    /// [HDR10](crate::TargetDesc::hdr10) one it counts in 203 nits, and white stops at 1000 nits.
    /// Other targets hold nothing brighter than white, and ignore it. It holds for a
    /// [source](Self::source) in the same way, whose white becomes the target's.
    pub fn white_level(self, white_level: f32) -> Self {
        Self { white_level, ..self }
    }

    pub(crate) fn resolve(&self, resources: &Resources, time: f64) -> Result<ResolvedView> {
        let target_key = resources.targets.key(self.target.0, "target")?;
        let target = resources.targets[target_key];
        target.check_holds_color()?;
        target.require("target", Usage::COLOR_ATTACHMENT)?;
        let extent = crate::geometry::extent(target.size);
        let viewport = self.viewport.unwrap_or(extent.into());
        let origin = IVec2::new(viewport.offset.x, viewport.offset.y);
        let size = UVec2::new(viewport.extent.width, viewport.extent.height);
        if origin.min_element() < 0
            || origin.as_uvec2().saturating_add(size).cmpgt(target.size).any()
        {
            return Err(Error::ViewportOutsideTarget { viewport, extent });
        }

        let camera = self.camera.map(|camera| camera.view_projection());
        check_finite("camera", self.camera.is_none_or(|camera| camera.is_finite()))?;
        let depth_states = match (target.depth, self.depth_states) {
            (Some(depth), Some(states)) => {
                states.check("depth", depth.usage)?;
                states.check_aspects(depth.format).map(|()| Some(states))?
            }
            _ => None,
        };
        check_white_level(self.white_level)?;
        self.transform.iter().try_for_each(check_transform)?;
        let mut view = ResolvedView {
            target_key,
            target,
            encoding: target.encoding(),
            origin,
            size,
            camera,
            depth_states,
            time,
            white_level: target.encoding().white_level(self.white_level),
            source_white_level: 1.0,
            transform: self.transform.filter(|it| *it != ViewTransform::IDENTITY),
            has_2d_camera: self.transform.is_some(),
            clip_pixels_per_unit: None,
            is_nested: false,
            is_in_world: false,
            facing: Facing::Camera,
            steepness: self.camera.map_or(0.0, |camera| camera.steepness()),
            roll: self.camera.map_or(Vec2::X, |camera| camera.roll()),
            clip_scale: 1.0,
            seed: None,
            opacity: 1.0,
            stretch: None,
            tint: glam::Vec3::ONE,
            is_mirrored: false,
            soft: None,
            sub_texels: resources.sub_texels,
            has_store_op_none: resources.has_store_op_none,
            source: None,
            screen_copy: None,
            inside: None,
            reactive_mask: None,
        };
        let scene_color = match &self.pass {
            Some(pass) => pass.enter(&mut view, resources)?,
            None => None,
        };
        if scene_color.is_some() && self.source.is_some() {
            return Err(Error::invalid("scene colour", "left out of a view that has a source"));
        }
        if let Some(source) = self.source.or(scene_color) {
            let role = if scene_color.is_some() { "scene colour" } else { "source" };
            let far_corner = origin.as_uvec2() + size;
            let source = lend(role, source, far_corner, &view, resources)?;
            resources.targets[source.key].check_holds_color()?;
            view.source_white_level =
                resources.targets[source.key].encoding().white_level(self.white_level);
            view.source = Some(source);
        }
        if let Some(copy) = self.screen_copy {
            let copy = lend("screen copy", copy, size, &view, resources)?;
            check_screen_copy(&resources.targets[copy.key], &view)?;
            view.screen_copy = Some(copy);
        }
        if let Some(mask) = self.reactive_mask {
            view.reactive_mask = Some(lend_mask(mask, &view, resources)?);
        }
        Ok(view)
    }
}

/// Checks an image that `view` is to sample in `role`.
pub(super) fn lend(
    role: &'static str,
    (id, states): (TargetId, HostStates),
    least_size: UVec2,
    view: &ResolvedView,
    resources: &Resources,
) -> Result<LentImage> {
    let key = resources.targets.key(id.0, "target")?;
    let desc = &resources.targets[key];
    desc.require(role, Usage::SAMPLED)?;
    states.check(role, desc.usage)?;
    let is_same = |other_key| {
        let other = &resources.targets[other_key];
        let is_registered_twice = (other.image, other.layer) == (desc.image, desc.layer);
        other_key == key || (is_registered_twice && desc.image != vk::Image::null())
    };
    let is_depth_buffer = view.target.depth.is_some_and(|depth| {
        (depth.image, depth.layer) == (desc.image, desc.layer) && desc.image != vk::Image::null()
    });
    if is_depth_buffer
        || is_same(view.target_key)
        || view.source.is_some_and(|source| is_same(source.key))
    {
        return Err(Error::invalid(role, "an image that the view has no other use for"));
    }
    check_holds(role, desc, least_size)?;
    Ok(LentImage { key, states })
}

fn check_holds(role: &'static str, desc: &TargetDesc, least_size: UVec2) -> Result<()> {
    if desc.is_multisampled() {
        return Err(Error::invalid(role, "an image with one sample"));
    }
    if desc.size.cmplt(least_size).any() {
        let UVec2 { x, y } = least_size;
        return Err(Error::invalid(role, format!("at least {x}x{y}, to hold the viewport")));
    }
    Ok(())
}

fn lend_mask(
    (id, states): (TargetId, HostStates),
    view: &ResolvedView,
    resources: &Resources,
) -> Result<LentImage> {
    const ROLE: &str = "reactive mask";
    let key = resources.targets.key(id.0, "target")?;
    let desc = &resources.targets[key];
    if !resources.mask_formats.contains(&desc.format) {
        return Err(unsupported(Role::ReactiveMask, desc.format));
    }
    if view.scene_depth().is_some_and(|depth| depth.key == key) {
        return Err(Error::invalid(ROLE, "an image that the view has no other use for"));
    }
    desc.require(ROLE, Usage::COLOR_ATTACHMENT)?;
    states.check(ROLE, desc.usage)?;
    check_holds(ROLE, desc, view.viewport().max.as_uvec2())?;
    Ok(LentImage { key, states })
}

fn check_screen_copy(copy: &TargetDesc, view: &ResolvedView) -> Result<()> {
    if copy.format != view.target.format {
        let expected = format!("in the target's format, {:?}", view.target.format);
        return Err(Error::invalid("screen copy", expected));
    }
    if view.source.is_some() || !view.target.has(Usage::TRANSFER_SRC) {
        copy.require("screen copy", Usage::COLOR_ATTACHMENT)?;
    }
    copy.require("screen copy", Usage::TRANSFER_DST)
}

fn check_transform(transform: &ViewTransform) -> Result<()> {
    check_range("scale", transform.scale(), MAX_SCALE.recip(), MAX_SCALE)?;
    check_finite("rotation", transform.rotation().is_finite())?;
    for axis in 0..2 {
        check_range("offset", transform.offset()[axis], -MAX_OFFSET, MAX_OFFSET)?;
        check_range("pivot", transform.pivot()[axis] as f32, -MAX_COORDINATE, MAX_COORDINATE)?;
    }
    Ok(())
}

impl From<TargetId> for View {
    fn from(target: TargetId) -> Self {
        Self::new(target)
    }
}
