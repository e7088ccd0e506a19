//! A pass of the host's own, which effects are drawn inside.

use ash::vk::{self, Format, ImageUsageFlags as Usage};

use super::{Renderer, on_device, view::lend};
use crate::{
    draw::{HostStates, ImageState, Inside, ResolvedView},
    error::{Error, Result, check_count, check_range},
    handle::{RenderPassId, TargetId},
    limits::MAX_COLOR_ATTACHMENTS,
    resources::{DepthDesc, PassLayout, Resources, Role, Subpass, depth_aspects, unsupported},
};

/// A pass that the host begins and ends itself, for [`View::inside`](super::View::inside).
///
/// One of its colour attachments is the view's target. The others, and stencil, are left as they are.
/// It does not use multiview.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct HostPass {
    subpass: Option<(RenderPassId, u32)>,
    color_formats: [Format; MAX_COLOR_ATTACHMENTS as usize],
    /// As it was given, which may be too many.
    color_count: usize,
    color_index: u32,
    samples: vk::SampleCountFlags,
    depth_format: Format,
    stencil_format: Format,
    is_depth_read_only: bool,
    scene_color: Option<(TargetId, HostStates)>,
    scene_depth: Option<(TargetId, HostStates)>,
}

impl HostPass {
    /// One that `vkCmdBeginRendering` begins, with these colour attachments and this depth
    /// attachment. `UNDEFINED` is the format of one that has no image.
    pub fn dynamic(color_formats: &[Format], depth_format: Format) -> Self {
        let format = |index| color_formats.get(index).copied().unwrap_or(Format::UNDEFINED);
        Self {
            subpass: None,
            color_formats: std::array::from_fn(format),
            color_count: color_formats.len(),
            color_index: 0,
            samples: vk::SampleCountFlags::TYPE_1,
            depth_format,
            stencil_format: Format::UNDEFINED,
            is_depth_read_only: false,
            scene_color: None,
            scene_depth: None,
        }
    }

    /// A subpass of a render pass from [`Renderer::add_render_pass`], with the formats of that
    /// subpass's attachments. `UNDEFINED` is the format of one that is unused.
    pub fn subpass(
        render_pass: RenderPassId,
        subpass: u32,
        color_formats: &[Format],
        depth_format: Format,
    ) -> Self {
        Self { subpass: Some((render_pass, subpass)), ..Self::dynamic(color_formats, depth_format) }
    }

    /// Which of the colour attachments is the target. Default: 0.
    ///
    /// Leaving the others alone needs [`independentBlend`](crate::RendererDesc::enabled_features).
    pub fn color_attachment(self, index: u32) -> Self {
        Self { color_index: index, ..self }
    }

    /// The sample count of the attachments, which is the target's. Default: 1.
    pub fn samples(self, samples: vk::SampleCountFlags) -> Self {
        Self { samples, ..self }
    }

    /// The format of the stencil attachment, which only dynamic rendering needs. Default: none.
    pub fn stencil_format(self, stencil_format: Format) -> Self {
        Self { stencil_format, ..self }
    }

    /// Whether depth is attached in `DEPTH_STENCIL_READ_ONLY_OPTIMAL`. Draws can then sample it
    /// with no copy, and cannot write it. Default: false.
    pub fn depth_read_only(self, is_depth_read_only: bool) -> Self {
        Self { is_depth_read_only, ..self }
    }

    /// Lends an image that holds the scene, for draws to read in place of a copy of the target.
    ///
    /// It is registered as a target, with `SAMPLED` usage and one sample, and has the target's
    /// pixels. It is not an attachment of the pass. It is still copied if the viewport does not start
    /// at (0, 0), or if its colours must be converted. The states are its own, round the whole plan.
    pub fn scene_color(self, image: TargetId, entry: ImageState, exit: ImageState) -> Self {
        Self { scene_color: Some((image, HostStates { entry, exit })), ..self }
    }

    /// As [`scene_color`](Self::scene_color), for the scene's depth, which is then never copied.
    /// The image has a depth format, or is `R32_SFLOAT`, and holds the values of the depth buffer.
    pub fn scene_depth(self, image: TargetId, entry: ImageState, exit: ImageState) -> Self {
        Self { scene_depth: Some((image, HostStates { entry, exit })), ..self }
    }

    /// Checks it against `view`, and puts that inside it. Returns the scene colour, if it is lent.
    pub(super) fn enter(
        &self,
        view: &mut ResolvedView,
        resources: &Resources,
    ) -> Result<Option<(TargetId, HostStates)>> {
        let layout = self.layout(resources)?;
        self.check_attachments(&layout, view)?;
        if layout.has_other_colors() && !resources.features.has_independent_blend {
            return Err(Error::MissingIndependentBlend);
        }
        let far_corner = view.viewport().max.as_uvec2();
        let scene_depth =
            self.scene_depth.map(|it| lend("scene depth", it, far_corner, view, resources));
        let scene_depth = scene_depth.transpose()?;
        if let Some(lent) = scene_depth {
            let format = resources.targets[lent.key].format;
            if !resources.targets[lent.key].holds_depth() {
                return Err(unsupported(Role::SceneDepth, format));
            }
            lent.states.check_aspects(format)?;
        }
        // Draws can be tested against an attachment whose image the library does not know.
        let unregistered = layout.depth_format.filter(|_| view.target.depth.is_none());
        if let Some(format) = unregistered {
            let usage = Usage::DEPTH_STENCIL_ATTACHMENT;
            view.target.depth = Some(DepthDesc::new(vk::Image::null(), format, usage));
        }
        view.inside = Some(Inside {
            layout,
            is_depth_read_only: self.is_depth_read_only,
            is_depth_unregistered: unregistered.is_some(),
            has_scene_color: self.scene_color.is_some(),
            scene_depth,
        });
        Ok(self.scene_color)
    }

    fn layout(&self, resources: &Resources) -> Result<PassLayout> {
        check_count("color_formats", self.color_count, MAX_COLOR_ATTACHMENTS)?;
        let color_count = self.color_count as u32;
        if color_count == 0 {
            return Err(Error::invalid("color_formats", "at least the target's format"));
        }
        check_range("color_attachment", self.color_index, 0, color_count - 1)?;
        let subpass = self.subpass.map(|(id, index)| {
            let render_pass = resources.render_passes.key(id.0, "render_pass");
            render_pass.map(|render_pass| Subpass { render_pass, index })
        });
        let defined = |format| Some(format).filter(|&it| it != Format::UNDEFINED);
        let (depth_format, stencil_format) =
            (defined(self.depth_format), defined(self.stencil_format));
        if let Some(format) = depth_format {
            depth_aspects(format).ok_or(unsupported(Role::Depth, format))?;
        }
        if let Some(format) = stencil_format {
            let has_stencil = format == Format::S8_UINT
                || depth_aspects(format)
                    .is_some_and(|it| it.contains(vk::ImageAspectFlags::STENCIL));
            if !has_stencil || depth_format.is_some_and(|depth| depth != format) {
                let expected = "a format with stencil, and the depth attachment's if there is one";
                return Err(Error::invalid("stencil_format", expected));
            }
        }
        Ok(PassLayout {
            subpass: subpass.transpose()?,
            all_color_formats: self.color_formats,
            color_count,
            color_index: self.color_index,
            depth_format,
            stencil_format,
        })
    }

    fn check_attachments(&self, layout: &PassLayout, view: &ResolvedView) -> Result<()> {
        let target = &view.target;
        check_same("colour format", self.color_formats[self.color_index as usize], target.format)?;
        check_same("sample count", self.samples.as_raw(), target.samples.as_raw())?;
        let depths = layout.depth_format.zip(target.depth);
        depths.map_or(Ok(()), |(format, depth)| check_same("depth format", format, depth.format))
    }
}

fn check_same<T: PartialEq + std::fmt::Debug>(
    what: &'static str,
    pass: T,
    target: T,
) -> Result<()> {
    if pass == target {
        return Ok(());
    }
    Err(Error::HostPassMismatch { what, pass: format!("{pass:?}"), target: format!("{target:?}") })
}

/// The host's render passes.
impl Renderer {
    /// Registers a render pass, for [`HostPass::subpass`]. Its pipelines last until it is removed.
    ///
    /// # Safety
    ///
    /// It belongs to the renderer's device, and stays alive until it is replaced or removed. Each
    /// [`HostPass`] that names it describes one of its subpasses.
    pub unsafe fn add_render_pass(&mut self, render_pass: vk::RenderPass) -> Result<RenderPassId> {
        let attach =
            |key, _: &_| on_device(&mut self.backend, |it| it.set_render_pass(key, render_pass));
        self.resources.render_passes.add((), attach).map(RenderPassId)
    }

    /// Replaces a registered render pass with a compatible one, and keeps its pipelines. Use it for
    /// a pass that is recreated with the swapchain.
    ///
    /// # Safety
    ///
    /// As for [`add_render_pass`](Self::add_render_pass), and the two passes are compatible.
    pub unsafe fn replace_render_pass(
        &mut self,
        id: RenderPassId,
        render_pass: vk::RenderPass,
    ) -> Result<()> {
        let key = self.resources.render_passes.key(id.0, "render_pass")?;
        on_device(&mut self.backend, |backend| backend.set_render_pass(key, render_pass))
    }

    /// Forgets a render pass. Its pipelines go when the frames that used them have finished.
    ///
    /// Like the other two calls, it waits for any pipeline that another thread is building.
    pub fn remove_render_pass(&mut self, id: RenderPassId) -> Result<()> {
        let key = self.resources.render_passes.remove(id.0, "render_pass")?;
        self.release(|backend| backend.remove_render_pass(key))
    }
}
