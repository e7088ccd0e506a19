//! The render pass that the command opens for `--record inside`, as a game would its forward pass.

use std::rc::Rc;

use anyhow::{Context, Result};
use ash::vk::{self, ImageAspectFlags as Aspect, ImageUsageFlags as Usage};
use ashfx::ImageState;
use ashfx_host::{Gpu, Image, Owned, first_layer};

use super::barriers::image_use;

/// The state that `clear_depth` leaves the depth buffer in.
pub const CLEARED: ImageState = ImageState::TRANSFER_DST;
pub const DEPTH_USAGE: Usage = Usage::from_raw(
    Usage::DEPTH_STENCIL_ATTACHMENT.as_raw()
        | Usage::SAMPLED.as_raw()
        | Usage::TRANSFER_DST.as_raw(),
);

/// It loads and stores its attachments, and changes no layout.
pub struct OwnPass {
    pub render_pass: Owned<vk::RenderPass>,
    framebuffer: Owned<vk::Framebuffer>,
    _views: Vec<Owned<vk::ImageView>>,
    pub depth: Option<Image>,
    extent: vk::Extent2D,
    gpu: Rc<Gpu>,
}

impl OwnPass {
    /// Drop it before `color`.
    pub fn new(gpu: &Rc<Gpu>, color: &Image, has_depth: bool) -> Result<Self> {
        let depth = has_depth.then(|| depth_buffer(gpu, color)).transpose()?;
        let mut views = vec![color.view(Aspect::COLOR)?];
        views.extend(depth.as_ref().map(|it| it.view(Aspect::DEPTH)).transpose()?);
        let handles: Vec<_> = views.iter().map(|view| **view).collect();
        let render_pass = render_pass(gpu, color, depth.as_ref())?;
        let extent = color.extent();
        let info = vk::FramebufferCreateInfo::default()
            .render_pass(*render_pass)
            .attachments(&handles)
            .width(extent.width)
            .height(extent.height)
            .layers(1);
        // SAFETY: the views fit the pass, and the command waits for each frame.
        let framebuffer = unsafe {
            gpu.own(gpu.device.create_framebuffer(&info, None)?, ash::Device::destroy_framebuffer)
        };
        Ok(Self { render_pass, framebuffer, _views: views, depth, extent, gpu: gpu.clone() })
    }

    /// Puts all of depth at the far plane. The plan's earlier passes may read it, so the pass
    /// itself would clear it too late.
    ///
    /// # Safety
    ///
    /// `commands` is being recorded, outside a pass.
    pub unsafe fn clear_depth(&self, commands: vk::CommandBuffer) {
        let Some(depth) = &self.depth else { return };
        let far = vk::ClearDepthStencilValue { depth: 1.0, stencil: 0 };
        let [from, to] = [ImageState::UNDEFINED, CLEARED].map(image_use);
        // SAFETY: the caller's promise, and any image can leave `UNDEFINED`.
        unsafe {
            depth.barrier(commands, Aspect::DEPTH, from, to);
            let range = [first_layer(Aspect::DEPTH)];
            let device = &self.gpu.device;
            device.cmd_clear_depth_stencil_image(commands, depth.handle, to.layout, &far, &range);
        }
    }

    /// Records the pass, with `contents` inside it.
    ///
    /// # Safety
    ///
    /// `commands` is being recorded, outside a pass, and the images are ready to be attachments.
    pub unsafe fn record<T>(&self, commands: vk::CommandBuffer, contents: impl FnOnce() -> T) -> T {
        let info = vk::RenderPassBeginInfo::default()
            .render_pass(*self.render_pass)
            .framebuffer(*self.framebuffer)
            .render_area(self.extent.into());
        // SAFETY: the caller's promises.
        unsafe {
            self.gpu.device.cmd_begin_render_pass(commands, &info, vk::SubpassContents::INLINE);
            let value = contents();
            self.gpu.device.cmd_end_render_pass(commands);
            value
        }
    }
}

/// In the format that the library would choose for its own, so that ties fall the same way.
fn depth_buffer(gpu: &Rc<Gpu>, color: &Image) -> Result<Image> {
    let create = |format| Image::new(gpu, color.info.format(format).usage(DEPTH_USAGE));
    create(vk::Format::D32_SFLOAT)
        .or_else(|_| create(vk::Format::X8_D24_UNORM_PACK32))
        .or_else(|_| create(vk::Format::D16_UNORM))
        .context("cannot make a depth buffer")
}

fn render_pass(
    gpu: &Rc<Gpu>,
    color: &Image,
    depth: Option<&Image>,
) -> Result<Owned<vk::RenderPass>> {
    let [color_layout, depth_layout] =
        [ImageState::COLOR_ATTACHMENT, ImageState::DEPTH_ATTACHMENT].map(|it| it.layout());
    let describe = |image: &Image, layout| {
        vk::AttachmentDescription::default()
            .format(image.info.format)
            .samples(image.info.samples)
            .load_op(vk::AttachmentLoadOp::LOAD)
            .store_op(vk::AttachmentStoreOp::STORE)
            .initial_layout(layout)
            .final_layout(layout)
    };
    let mut attachments = vec![describe(color, color_layout)];
    let colors = [vk::AttachmentReference { attachment: 0, layout: color_layout }];
    let depth_reference = vk::AttachmentReference { attachment: 1, layout: depth_layout };
    let mut subpass = vk::SubpassDescription::default().color_attachments(&colors);
    if let Some(depth) = depth {
        attachments.push(describe(depth, depth_layout));
        subpass = subpass.depth_stencil_attachment(&depth_reference);
    }
    let subpasses = [subpass];
    let info = vk::RenderPassCreateInfo::default().attachments(&attachments).subpasses(&subpasses);
    // SAFETY: the images exist, so the device draws on their formats, and each frame is waited for.
    unsafe {
        Ok(gpu.own(gpu.device.create_render_pass(&info, None)?, ash::Device::destroy_render_pass))
    }
}
