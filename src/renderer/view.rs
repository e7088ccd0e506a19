//! Where a recording draws.

use ash::vk;
use glam::{IVec2, UVec2};

use crate::{
    camera::Camera,
    draw::{HostStates, ImageState, ResolvedView},
    error::{Error, Result, check_finite},
    handle::TargetId,
    resources::Resources,
};

/// Where a recording draws. A [`TargetId`] converts to the view of its whole image.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct View {
    target: TargetId,
    viewport: Option<vk::Rect2D>,
    camera: Option<Camera>,
    depth_states: Option<HostStates>,
}

impl View {
    /// The whole of `target`, with no camera.
    pub fn new(target: TargetId) -> Self {
        Self { target, viewport: None, camera: None, depth_states: None }
    }

    /// The part of the target that effects are placed in. Nothing outside it is read or written.
    pub fn viewport(self, viewport: vk::Rect2D) -> Self {
        Self { viewport: Some(viewport), ..self }
    }

    /// The camera, which 3D effects need.
    pub fn camera(self, camera: Camera) -> Self {
        Self { camera: Some(camera), ..self }
    }

    /// The states of the host's depth buffer before and after the recording, which 3D effects need
    /// on a target that has one. Without them the buffer is left alone.
    pub fn depth_states(self, entry: ImageState, exit: ImageState) -> Self {
        Self { depth_states: Some(HostStates { entry, exit }), ..self }
    }

    pub(crate) fn resolve(&self, resources: &Resources, time: f64) -> Result<ResolvedView> {
        let target_key = resources.targets.key(self.target.0, "target")?;
        let target = resources.targets[target_key];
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
        check_finite("camera", camera.is_none_or(|matrix| matrix.is_finite()))?;
        let depth_states = match (target.depth, self.depth_states) {
            (Some(depth), Some(states)) => {
                states.check("depth", depth.usage).map(|()| Some(states))?
            }
            _ => None,
        };
        Ok(ResolvedView {
            target_key,
            target,
            is_linear: target.is_linear(),
            origin,
            size,
            camera,
            depth_states,
            time,
        })
    }
}

impl From<TargetId> for View {
    fn from(target: TargetId) -> Self {
        Self::new(target)
    }
}
