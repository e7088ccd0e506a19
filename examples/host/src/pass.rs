//! The host's one kind of pass, which keeps colour, and clears or keeps depth: by dynamic rendering
//! where the device has it, and else by a render pass. `ashfx` works the same beside either.

use std::rc::Rc;

use anyhow::{Context, Result};
use ash::{Device, vk};
use ashfx::ImageState;
use ashfx_host::Owned;

use crate::{choices, gpu::Gpu};

const COLOR_LAYOUT: vk::ImageLayout = ImageState::COLOR_ATTACHMENT.layout();
const DEPTH_LAYOUT: vk::ImageLayout = ImageState::DEPTH_ATTACHMENT.layout();

/// Which way depth runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DepthOrder {
    Normal,
    /// 1 at the near plane, and 0 at the far one.
    Reversed,
}

impl DepthOrder {
    /// Equal passes, so that a sky can be drawn at the far plane.
    pub fn nearer_or_equal(self) -> vk::CompareOp {
        match self {
            Self::Normal => vk::CompareOp::LESS_OR_EQUAL,
            Self::Reversed => vk::CompareOp::GREATER_OR_EQUAL,
        }
    }

    fn far(self) -> vk::ClearValue {
        let depth = if self == Self::Reversed { 0.0 } else { 1.0 };
        vk::ClearValue { depth_stencil: vk::ClearDepthStencilValue { depth, stencil: 0 } }
    }
}

pub struct Pass {
    pub color_format: vk::Format,
    /// `UNDEFINED` where it has no depth buffer.
    pub depth_format: vk::Format,
    pub depth_order: DepthOrder,
    depth_load: vk::AttachmentLoadOp,
    /// `None` with dynamic rendering.
    pub render_pass: Option<Owned<vk::RenderPass>>,
    gpu: Rc<Gpu>,
}

/// What one pass draws on.
pub struct Attachments {
    /// Colour, then any depth.
    views: Vec<vk::ImageView>,
    extent: vk::Extent2D,
    framebuffer: Option<Owned<vk::Framebuffer>>,
}

impl Pass {
    /// The pass that draws on the window.
    pub fn new(gpu: &Rc<Gpu>) -> Result<Self> {
        use vk::FormatFeatureFlags as Feature;
        let physical = gpu.physical.handle;
        let surface = &gpu.surface;
        // SAFETY: the handles are the instance's.
        let colors = unsafe {
            surface.functions.get_physical_device_surface_formats(physical, surface.handle)
        }?;
        // SAFETY: the same.
        let d32 = unsafe {
            gpu.instance.raw.get_physical_device_format_properties(physical, vk::Format::D32_SFLOAT)
        };
        let color_format =
            choices::format(&colors).context("the window offers no 8-bit sRGB format")?;
        let has_d32 = d32
            .optimal_tiling_features
            .contains(Feature::DEPTH_STENCIL_ATTACHMENT | Feature::SAMPLED_IMAGE);
        let depth_format = if has_d32 { vk::Format::D32_SFLOAT } else { vk::Format::D16_UNORM };
        Self::with_formats(gpu, color_format, depth_format, DepthOrder::Normal)
    }

    pub fn with_formats(
        gpu: &Rc<Gpu>,
        color_format: vk::Format,
        depth_format: vk::Format,
        depth_order: DepthOrder,
    ) -> Result<Self> {
        let depth_load = vk::AttachmentLoadOp::CLEAR;
        let gpu = gpu.clone();
        Self { color_format, depth_format, depth_order, depth_load, render_pass: None, gpu }.built()
    }

    pub fn without_depth(gpu: &Rc<Gpu>, color_format: vk::Format) -> Result<Self> {
        Self::with_formats(gpu, color_format, vk::Format::UNDEFINED, DepthOrder::Normal)
    }

    /// One that keeps depth too. It can use the attachments and the pipelines of this one.
    pub fn keeping_depth(&self) -> Result<Self> {
        let depth_load = vk::AttachmentLoadOp::LOAD;
        Self { depth_load, render_pass: None, gpu: self.gpu.clone(), ..*self }.built()
    }

    fn built(mut self) -> Result<Self> {
        if self.gpu.dynamic_rendering.is_none() {
            self.render_pass = Some(create_render_pass(&self)?);
        }
        Ok(self)
    }

    /// Whether shaders write linear light, and not encoded values.
    pub fn is_srgb(&self) -> bool {
        matches!(self.color_format, vk::Format::B8G8R8A8_SRGB | vk::Format::R8G8B8A8_SRGB)
    }

    /// # Safety
    ///
    /// The views have this pass's formats and `extent`, and outlive the result.
    pub unsafe fn attach(
        &self,
        views: &[vk::ImageView],
        extent: vk::Extent2D,
    ) -> Result<Attachments> {
        let mut attachments = Attachments { views: views.into(), extent, framebuffer: None };
        if let Some(render_pass) = &self.render_pass {
            let info = vk::FramebufferCreateInfo::default()
                .render_pass(**render_pass)
                .attachments(views)
                .width(extent.width)
                .height(extent.height)
                .layers(1);
            // SAFETY: the caller's promise.
            attachments.framebuffer = Some(unsafe {
                self.gpu.own(
                    self.gpu.device.create_framebuffer(&info, None)?,
                    Device::destroy_framebuffer,
                )
            });
        }
        Ok(attachments)
    }

    /// Records the pass round what `draw` records.
    ///
    /// # Safety
    ///
    /// `commands` is being recorded outside a pass, with both images in their attachment states.
    pub unsafe fn record<T>(
        &self,
        commands: vk::CommandBuffer,
        on: &Attachments,
        draw: impl FnOnce() -> T,
    ) -> T {
        let device = &self.gpu.device;
        let dynamic_rendering = &self.gpu.dynamic_rendering;
        let far = self.depth_order.far();
        let clears = [far; 2];
        let (width, height) = (on.extent.width as f32, on.extent.height as f32);
        let viewport = vk::Viewport { width, height, max_depth: 1.0, ..Default::default() };
        // SAFETY: the caller's promise. The pass is ended in the way that it was begun.
        unsafe {
            if let Some(dynamic) = dynamic_rendering {
                let loaded = vk::RenderingAttachmentInfo::default();
                let colors = [loaded.image_view(on.views[0]).image_layout(COLOR_LAYOUT)];
                let depth = loaded.load_op(self.depth_load).clear_value(far);
                let depth_view = on.views.get(1).copied().unwrap_or_default();
                let depth = depth.image_view(depth_view).image_layout(DEPTH_LAYOUT);
                let info = vk::RenderingInfo::default()
                    .render_area(on.extent.into())
                    .layer_count(1)
                    .color_attachments(&colors)
                    .depth_attachment(&depth);
                dynamic.cmd_begin_rendering(commands, &info);
            } else if let (Some(render_pass), Some(framebuffer)) =
                (&self.render_pass, &on.framebuffer)
            {
                let info = vk::RenderPassBeginInfo::default()
                    .render_pass(**render_pass)
                    .framebuffer(**framebuffer)
                    .render_area(on.extent.into())
                    .clear_values(&clears);
                device.cmd_begin_render_pass(commands, &info, vk::SubpassContents::INLINE);
            }
            // An `ashfx` recording leaves its own viewport and scissor behind.
            device.cmd_set_viewport(commands, 0, &[viewport]);
            device.cmd_set_scissor(commands, 0, &[on.extent.into()]);
            let result = draw();
            match dynamic_rendering {
                Some(dynamic) => dynamic.cmd_end_rendering(commands),
                None => device.cmd_end_render_pass(commands),
            }
            result
        }
    }
}

fn create_render_pass(pass: &Pass) -> Result<Owned<vk::RenderPass>> {
    let gpu = &pass.gpu;
    let describe = |format, load_op, layout| vk::AttachmentDescription {
        format,
        load_op,
        samples: vk::SampleCountFlags::TYPE_1,
        initial_layout: layout,
        final_layout: layout,
        ..Default::default()
    };
    let attachments = [
        describe(pass.color_format, vk::AttachmentLoadOp::LOAD, COLOR_LAYOUT),
        describe(pass.depth_format, pass.depth_load, DEPTH_LAYOUT),
    ];
    let colors = [vk::AttachmentReference { attachment: 0, layout: COLOR_LAYOUT }];
    let depth = vk::AttachmentReference { attachment: 1, layout: DEPTH_LAYOUT };
    let subpass = vk::SubpassDescription::default().color_attachments(&colors);
    let (attachments, subpasses) = match pass.depth_format {
        vk::Format::UNDEFINED => (&attachments[..1], [subpass]),
        _ => (&attachments[..], [subpass.depth_stencil_attachment(&depth)]),
    };
    let info = vk::RenderPassCreateInfo::default().attachments(attachments).subpasses(&subpasses);
    // SAFETY: the references are to these attachments.
    Ok(unsafe { gpu.own(gpu.device.create_render_pass(&info, None)?, Device::destroy_render_pass) })
}
