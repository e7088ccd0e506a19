//! A swapchain of one size, with its depth buffer. Each image is an `ashfx` target.

use std::rc::Rc;

use anyhow::{Result, ensure};
use ash::{
    Device,
    vk::{self, ImageUsageFlags as Usage},
};
use ashfx::{DepthDesc, Renderer, TargetDesc, TargetId, glam::uvec2};
use ashfx_host::{Image, Owned, create_view};

use crate::{
    choices,
    gpu::Gpu,
    pass::{Attachments, Pass},
};

/// With `SAMPLED`, a cloaked mesh keeps what stands in front of it out of its refraction.
const DEPTH_USAGE: Usage =
    Usage::from_raw(Usage::DEPTH_STENCIL_ATTACHMENT.as_raw() | Usage::SAMPLED.as_raw());

/// Drop it only when the GPU is idle.
pub struct Swapchain {
    pub raw: vk::SwapchainKHR,
    pub extent: vk::Extent2D,
    pub images: Vec<SwapchainImage>,
    /// The compositor turns it, so it may be called suboptimal, and so would a new one.
    pub is_turned: bool,
    depth_view: Owned<vk::ImageView>,
    pub depth: Image,
    gpu: Rc<Gpu>,
}

pub struct SwapchainImage {
    pub raw: vk::Image,
    pub target: TargetId,
    pub attachments: Attachments,
    /// One for each image, not each frame in flight: only acquiring the image again proves that its
    /// last presentation has stopped waiting on it.
    pub drawn: Owned<vk::Semaphore>,
    _view: Owned<vk::ImageView>,
}

impl Swapchain {
    /// `None` while the window has no area.
    pub fn new(
        gpu: &Rc<Gpu>,
        pass: &Pass,
        fx: &mut Renderer,
        window: vk::Extent2D,
        old: Option<&Self>,
    ) -> Result<Option<Self>> {
        let surface = &gpu.surface;
        // SAFETY: the handles are the instance's.
        let offered = unsafe {
            surface
                .functions
                .get_physical_device_surface_capabilities(gpu.physical.handle, surface.handle)
        }?;
        let Some(extent) = choices::extent(&offered, window) else { return Ok(None) };
        ensure!(
            offered.supported_usage_flags.contains(TargetDesc::USAGE),
            "this driver cannot copy from a window's images, which the effects need"
        );
        let info = vk::SwapchainCreateInfoKHR::default()
            .surface(surface.handle)
            .min_image_count(choices::image_count(&offered))
            .image_format(pass.color_format)
            .image_extent(extent)
            .image_array_layers(1)
            .image_usage(TargetDesc::USAGE)
            .pre_transform(choices::transform(&offered))
            .composite_alpha(choices::composite_alpha(&offered))
            .present_mode(vk::PresentModeKHR::FIFO)
            .old_swapchain(old.map(|old| old.raw).unwrap_or_default());
        let size = uvec2(extent.width, extent.height);
        let depth = Image::new(gpu, Image::info(pass.depth_format, size).usage(DEPTH_USAGE))?;
        let depth_view = depth.view(vk::ImageAspectFlags::DEPTH)?;
        // SAFETY: the surface offered all of this, and `old` is its present swapchain.
        let raw = unsafe { gpu.swapchains.create_swapchain(&info, None) }?;
        let is_turned = info.pre_transform != offered.current_transform;
        let mut this = Self {
            raw,
            extent,
            images: Vec::new(),
            is_turned,
            depth_view,
            depth,
            gpu: gpu.clone(),
        };
        // SAFETY: the images are as described, and `this` keeps them until its frames have finished.
        unsafe {
            for raw in gpu.swapchains.get_swapchain_images(raw)? {
                let desc = TargetDesc::new(raw, pass.color_format, extent, TargetDesc::USAGE)
                    .depth(DepthDesc::new(this.depth.handle, pass.depth_format, DEPTH_USAGE));
                let view = create_view(gpu, raw, pass.color_format, vk::ImageAspectFlags::COLOR)?;
                this.images.push(SwapchainImage {
                    raw,
                    target: fx.add_target(&desc)?,
                    attachments: pass.attach(&[*view, *this.depth_view], extent)?,
                    drawn: create_semaphore(gpu)?,
                    _view: view,
                });
            }
        }
        Ok(Some(this))
    }

    pub fn retire(self, fx: &mut Renderer) -> Result<()> {
        Ok(self.images.iter().try_for_each(|image| fx.remove_target(image.target))?)
    }
}

impl Drop for Swapchain {
    fn drop(&mut self) {
        self.images.clear();
        // SAFETY: the GPU is idle.
        unsafe { self.gpu.swapchains.destroy_swapchain(self.raw, None) }
    }
}

pub fn create_semaphore(gpu: &Rc<Gpu>) -> Result<Owned<vk::Semaphore>> {
    // SAFETY: its owners are dropped with the GPU idle.
    Ok(unsafe {
        gpu.own(gpu.device.create_semaphore(&Default::default(), None)?, Device::destroy_semaphore)
    })
}
