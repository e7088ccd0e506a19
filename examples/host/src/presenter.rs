//! Frames in flight: acquire, record, submit and present, through resizes and minimising.

use std::rc::Rc;

use anyhow::Result;
use ash::{Device, vk};
use ashfx::Renderer;
use ashfx_host::Owned;

use crate::{
    gpu::{FRAMES_IN_FLIGHT, Gpu},
    pass::Pass,
    swapchain::{Swapchain, SwapchainImage, create_semaphore},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Drawn,
    /// The window changed. Try again.
    OutOfDate,
    /// The window has no area. Try again when it is resized.
    Paused,
}

/// A command buffer that is being recorded, and the image that it will present.
#[derive(Clone, Copy)]
pub struct Recording<'a> {
    pub commands: vk::CommandBuffer,
    pub swapchain: &'a Swapchain,
    pub image: &'a SwapchainImage,
}

/// What one frame in flight owns.
struct Slot {
    commands: vk::CommandBuffer,
    pool: Owned<vk::CommandPool>,
    acquired: Owned<vk::Semaphore>,
    finished: Owned<vk::Fence>,
}

/// Drop it only when the GPU is idle.
pub struct Presenter {
    slots: Vec<Slot>,
    submitted: usize,
    swapchain: Option<Swapchain>,
    /// The window's size that the swapchain is good for.
    made_for: Option<vk::Extent2D>,
    gpu: Rc<Gpu>,
}

impl Presenter {
    pub fn new(gpu: &Rc<Gpu>) -> Result<Self> {
        let slots = (0..FRAMES_IN_FLIGHT).map(|_| Slot::new(gpu)).collect::<Result<_>>()?;
        Ok(Self { slots, submitted: 0, swapchain: None, made_for: None, gpu: gpu.clone() })
    }

    /// Presents what `record` records, which has to leave the image in the present layout.
    ///
    /// `record` runs only once there is an image, and is then always submitted, so no frame needs
    /// `Renderer::abandon_frame`. An error is the end of the presenter.
    pub fn draw(
        &mut self,
        pass: &Pass,
        fx: &mut Renderer,
        window: vk::Extent2D,
        record: impl FnOnce(&mut Renderer, Recording<'_>) -> Result<()>,
    ) -> Result<Outcome> {
        // Here and not on each resize event, so that a burst of them costs one swapchain.
        if self.made_for != Some(window) {
            self.gpu.wait_idle()?;
            let new = Swapchain::new(&self.gpu, pass, fx, window, self.swapchain.as_ref())?;
            self.made_for = new.is_some().then_some(window);
            if let Some(old) = std::mem::replace(&mut self.swapchain, new) {
                old.retire(fx)?;
            }
        }
        let Some(swapchain) = &self.swapchain else { return Ok(Outcome::Paused) };
        let device = &self.gpu.device;
        let swapchains = &self.gpu.swapchains;
        let Slot { commands, pool, acquired, finished } =
            &self.slots[self.submitted % FRAMES_IN_FLIGHT];

        // SAFETY: after its fence, nothing uses the slot's semaphore.
        let next = unsafe {
            device.wait_for_fences(&[**finished], true, u64::MAX)?;
            swapchains.acquire_next_image(swapchain.raw, u64::MAX, **acquired, vk::Fence::null())
        };
        if next == Err(vk::Result::ERROR_OUT_OF_DATE_KHR) {
            self.made_for = None;
            return Ok(Outcome::OutOfDate);
        }
        let (index, _) = next?;
        let image = &swapchain.images[index as usize];

        let begin = vk::CommandBufferBeginInfo::default()
            .flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        let (buffers, waits, signals) = ([*commands], [**acquired], [*image.drawn]);
        let submit = vk::SubmitInfo::default()
            .wait_semaphores(&waits)
            .wait_dst_stage_mask(&[vk::PipelineStageFlags::COLOR_ATTACHMENT_OUTPUT])
            .command_buffers(&buffers)
            .signal_semaphores(&signals);
        let present = vk::PresentInfoKHR::default()
            .wait_semaphores(&signals)
            .swapchains(std::slice::from_ref(&swapchain.raw))
            .image_indices(std::slice::from_ref(&index));
        // SAFETY: the slot's last frame has finished, and the image is acquired.
        let presented = unsafe {
            device.reset_command_pool(**pool, Default::default())?;
            device.begin_command_buffer(*commands, &begin)?;
            record(fx, Recording { commands: *commands, swapchain, image })?;
            device.end_command_buffer(*commands)?;
            device.reset_fences(&[**finished])?;
            device.queue_submit(self.gpu.queue, &[submit], **finished)?;
            swapchains.queue_present(self.gpu.queue, &present)
        };
        self.submitted += 1;
        let needs_new_swapchain = match presented {
            Ok(is_suboptimal) => is_suboptimal && !swapchain.is_turned,
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => true,
            Err(error) => return Err(error.into()),
        };
        if needs_new_swapchain {
            self.made_for = None;
        }
        Ok(Outcome::Drawn)
    }
}

impl Slot {
    fn new(gpu: &Rc<Gpu>) -> Result<Self> {
        let device = &gpu.device;
        let pool = vk::CommandPoolCreateInfo::default().queue_family_index(gpu.queue_family);
        let signaled = vk::FenceCreateInfo::default().flags(vk::FenceCreateFlags::SIGNALED);
        // SAFETY: the presenter is dropped with the GPU idle.
        unsafe {
            let pool =
                gpu.own(device.create_command_pool(&pool, None)?, Device::destroy_command_pool);
            let one = vk::CommandBufferAllocateInfo::default()
                .command_pool(*pool)
                .command_buffer_count(1);
            Ok(Self {
                commands: device.allocate_command_buffers(&one)?[0],
                pool,
                acquired: create_semaphore(gpu)?,
                finished: gpu.own(device.create_fence(&signaled, None)?, Device::destroy_fence),
            })
        }
    }
}
