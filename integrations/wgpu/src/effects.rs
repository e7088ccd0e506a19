//! All that joins ashfx to wgpu. See docs/wgpu.md.

use std::collections::VecDeque;

use anyhow::{Context, Result};
use ashfx::{
    Camera, DepthDesc, Frame, ImageState, Renderer, RendererDesc, TargetDesc, TargetId, View,
    ash::vk::{self, ImageUsageFlags as Usage},
    glam::Mat4,
};
use wgpu::{TextureUses as Uses, hal::api::Vulkan};

const FRAMES_IN_FLIGHT: u32 = 2;

/// Effects on one colour texture and its depth buffer.
pub struct Effects {
    /// First, so that it is dropped before the textures and the device.
    renderer: Renderer,
    target: TargetId,
    /// wgpu does not know that our commands use these, so we keep them alive.
    color: wgpu::Texture,
    depth: wgpu::Texture,
    in_flight: VecDeque<wgpu::SubmissionIndex>,
    queue: wgpu::Queue,
    device: wgpu::Device,
}

impl Effects {
    /// # Safety
    ///
    /// Both textures are of `device`, of one size, and have one sample and `RENDER_ATTACHMENT`
    /// usage. `color` is `Rgba8UnormSrgb` and has `COPY_SRC` too, and `depth` is `Depth32Float`.
    pub unsafe fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        color: &wgpu::Texture,
        depth: &wgpu::Texture,
    ) -> Result<Self> {
        // SAFETY: no handle is destroyed here, and `Self` keeps the device for the renderer.
        let mut renderer = unsafe {
            let raw = device.as_hal::<Vulkan>().context("the device is not Vulkan's")?;
            let instance = raw.shared_instance().raw_instance();
            Renderer::new(RendererDesc::new(
                instance,
                raw.raw_physical_device(),
                raw.raw_device(),
                FRAMES_IN_FLIGHT,
            ))
        }?;
        let extent = vk::Extent2D { width: color.width(), height: color.height() };
        let depth_desc =
            DepthDesc::new(image(depth)?, vk::Format::D32_SFLOAT, Usage::DEPTH_STENCIL_ATTACHMENT);
        let desc =
            TargetDesc::new(image(color)?, vk::Format::R8G8B8A8_SRGB, extent, TargetDesc::USAGE);
        // SAFETY: the caller's promise, and `Self` keeps the textures.
        let target = unsafe { renderer.add_target(&desc.depth(depth_desc)) }?;
        Ok(Self {
            renderer,
            target,
            color: color.clone(),
            depth: depth.clone(),
            in_flight: VecDeque::new(),
            queue: queue.clone(),
            device: device.clone(),
        })
    }

    /// Submits `before`, which has drawn on both textures, and then the effects that `draw` lists.
    pub fn submit(
        &mut self,
        mut before: wgpu::CommandEncoder,
        time: f64,
        view_projection: Mat4,
        draw: impl FnOnce(&mut Frame<'_>) -> ashfx::Result<()>,
    ) -> Result<()> {
        // wgpu lets the CPU run ahead, and `begin_frame` reuses the memory of the oldest frame.
        if self.in_flight.len() == FRAMES_IN_FLIGHT as usize {
            let submission_index = self.in_flight.pop_front();
            self.device.poll(wgpu::PollType::Wait { submission_index, timeout: None })?;
        }

        // wgpu puts the textures in known states, and will believe that they are still in them.
        let states = [
            (&self.color, Uses::COLOR_TARGET),
            (&self.depth, Uses::DEPTH_WRITE | Uses::STENCIL_WRITE),
        ];
        let transitions = states.map(|(texture, state)| wgpu::TextureTransition {
            texture,
            selector: None,
            state,
        });
        before.transition_resources(std::iter::empty(), transitions.into_iter());
        let (color_state, depth_state) =
            (ImageState::COLOR_ATTACHMENT, ImageState::DEPTH_ATTACHMENT);

        let camera = Camera::new(view_projection).flip_y();
        let view = View::new(self.target).camera(camera).depth_states(depth_state, depth_state);
        let mut frame = self.renderer.begin_frame(view, time)?;
        draw(&mut frame)?;

        // An encoder takes wgpu's commands or raw ones, never both.
        let mut raw = self.device.create_command_encoder(&Default::default());
        // SAFETY: the buffer is recording and outside a pass, and is submitted right after `before`.
        unsafe {
            raw.as_hal_mut::<Vulkan, _, _>(|encoder| -> Result<_> {
                let commands = encoder.context("the encoder is not Vulkan's")?.raw_handle();
                Ok(frame.record(commands, color_state, color_state)?)
            })
        }?;
        let submission = self.queue.submit([before.finish(), raw.finish()]);
        self.in_flight.push_back(submission.context("wgpu refused the submission")?);
        Ok(())
    }
}

impl Drop for Effects {
    fn drop(&mut self) {
        // It fails only on a lost device, where nothing is left to wait for.
        let _ = self.device.poll(wgpu::PollType::wait_indefinitely());
    }
}

fn image(texture: &wgpu::Texture) -> Result<vk::Image> {
    // SAFETY: the handle is only read.
    unsafe { Ok(texture.as_hal::<Vulkan>().context("the texture is not Vulkan's")?.raw_handle()) }
}
