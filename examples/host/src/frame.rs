//! One frame as an example sees it: `ashfx` recordings and host passes, in any order.

use anyhow::Result;
use ash::vk::{self, ImageAspectFlags as Aspect};
use ashfx::{Camera, Effect, ImageState, Renderer, View};
use ashfx_host::first_layer;

use crate::{
    Gpu, Input, Pass,
    barrier::{image_use, transition},
    presenter::Recording,
};

/// The depth buffer before a pass clears it. The frame before may still be writing it.
pub const STALE_DEPTH: ImageState = ImageState::new(
    vk::ImageLayout::UNDEFINED,
    ImageState::DEPTH_ATTACHMENT.stage(),
    vk::AccessFlags::DEPTH_STENCIL_ATTACHMENT_WRITE,
);

pub struct Frame<'a> {
    pub fx: &'a mut Renderer,
    pub input: &'a Input,
    pub(crate) gpu: &'a Gpu,
    pub(crate) pass: &'a Pass,
    pub(crate) recording: Recording<'a>,
    pub(crate) backdrop: &'a dyn Effect,
    /// Of the window's image, after what has been recorded.
    pub(crate) state: ImageState,
    pub(crate) has_begun: bool,
    pub(crate) has_depth: bool,
}

impl Frame<'_> {
    /// The command buffer. It is being recorded, and is outside a pass.
    pub fn commands(&self) -> vk::CommandBuffer {
        self.recording.commands
    }

    /// Begins an `ashfx` recording in any view. The frame's first one sets its `time`.
    pub fn begin(&mut self, view: impl Into<View>, time: f64) -> ashfx::Result<ashfx::Frame<'_>> {
        match std::mem::replace(&mut self.has_begun, true) {
            false => self.fx.begin_frame(view, time),
            true => self.fx.continue_frame(view),
        }
    }

    /// Covers the window with the city that scene files have by default.
    pub fn backdrop(&mut self) -> Result<()> {
        let backdrop = self.backdrop;
        self.effects(|effects| effects.draw_named("backdrop", backdrop))
    }

    /// Records effects on the window.
    pub fn effects(
        &mut self,
        draw: impl FnOnce(&mut ashfx::Frame<'_>) -> ashfx::Result<()>,
    ) -> Result<()> {
        self.record(self.recording.image.target.into(), draw)
    }

    /// The same with a camera, against the depth that the last [`pass`](Self::pass) left.
    pub fn effects_in_3d(
        &mut self,
        camera: Camera,
        draw: impl FnOnce(&mut ashfx::Frame<'_>) -> ashfx::Result<()>,
    ) -> Result<()> {
        if !self.has_depth {
            self.pass(|_| ());
        }
        self.record(self.view_in_3d(camera), draw)
    }

    /// The view of [`effects_in_3d`](Self::effects_in_3d).
    pub fn view_in_3d(&self, camera: Camera) -> View {
        let depth = ImageState::DEPTH_ATTACHMENT;
        View::new(self.recording.image.target).camera(camera).depth_states(depth, depth)
    }

    fn record(
        &mut self,
        view: View,
        draw: impl FnOnce(&mut ashfx::Frame<'_>) -> ashfx::Result<()>,
    ) -> Result<()> {
        let (commands, entry) = (self.commands(), self.state);
        let mut effects = self.begin(view, self.input.time)?;
        draw(&mut effects)?;
        // SAFETY: the buffer is outside a pass and will be submitted, and `state` tracks the image.
        unsafe { effects.record(commands, entry, ImageState::COLOR_ATTACHMENT) }?;
        self.state = ImageState::COLOR_ATTACHMENT;
        Ok(())
    }

    /// Runs `draw` inside a pass of the host's own, which keeps the picture and clears depth.
    pub fn pass<T>(&mut self, draw: impl FnOnce(vk::CommandBuffer) -> T) -> T {
        let Recording { commands, swapchain, image } = self.recording;
        self.transition(ImageState::COLOR_ATTACHMENT);
        self.has_depth = true;
        // SAFETY: the buffer is outside a pass, and these put both images in their states.
        unsafe {
            transition(
                commands,
                &swapchain.depth,
                Aspect::DEPTH,
                STALE_DEPTH,
                ImageState::DEPTH_ATTACHMENT,
            );
            self.pass.record(commands, &image.attachments, || draw(commands))
        }
    }

    pub(crate) fn transition(&mut self, to: ImageState) {
        let from = std::mem::replace(&mut self.state, to);
        // SAFETY: the buffer is outside a pass, and `state` tracks the image.
        unsafe {
            self.gpu.barrier(
                self.commands(),
                self.recording.image.raw,
                first_layer(Aspect::COLOR),
                image_use(from),
                image_use(to),
            )
        }
    }
}
