//! A scene with a renderer and an image of its own.

use std::{path::Path, rc::Rc};

use anyhow::{Context, Result};
use ash::vk;
use ashfx::{ImageState, Renderer, TargetId, scene::Scene};

use crate::{
    bootstrap::{Gpu, Image, straighten, to_srgb8},
    options::{DeviceOptions, FrameOptions},
};

pub fn load_scene(renderer: &mut Renderer, path: &Path, options: &FrameOptions) -> Result<Scene> {
    let mut scene = Scene::load(renderer, path)?;
    if let Some(time) = options.time {
        scene.set_time(time)?;
    }
    renderer.set_copy_mode(options.copy.into());
    Ok(scene)
}

pub struct Stage {
    pub scene: Scene,
    pub renderer: Renderer,
    pub target: TargetId,
    image: Image,
    pub gpu: Rc<Gpu>,
}

impl Stage {
    pub fn new(
        gpu: &Rc<Gpu>,
        path: &Path,
        frame: &FrameOptions,
        device: &DeviceOptions,
    ) -> Result<Self> {
        // SAFETY: the stage keeps the device alive, and waits for each frame before the next.
        let mut renderer = unsafe { Renderer::new(gpu.renderer_desc(1)) }?;
        let scene = load_scene(&mut renderer, path, frame)?;
        let samples = vk::SampleCountFlags::from_raw(device.samples as u32);
        let image =
            Image::new(gpu, Image::info(device.format.into(), scene.size()).samples(samples));
        let image = image.with_context(|| path.display().to_string())?;
        // SAFETY: the stage keeps the image alive.
        let target = unsafe {
            renderer.add_target(&image.target_desc().premultiplied(scene.is_premultiplied()))
        }?;
        Ok(Self { scene, renderer, target, image, gpu: gpu.clone() })
    }

    /// Begins a frame with the background, which it leaves as a colour attachment.
    pub fn draw_background(&mut self) -> Result<()> {
        self.gpu.run(|commands| {
            let mut frame = self.renderer.begin_frame(self.target, self.scene.time())?;
            frame.draw_named("background", self.scene.background())?;
            // SAFETY: `run` is recording, and submits at once.
            unsafe { frame.record(commands, ImageState::UNDEFINED, ImageState::COLOR_ATTACHMENT) }?;
            Ok(())
        })
    }

    /// # Safety
    ///
    /// `commands` is being recorded, and is the next submitted after `draw_background`.
    pub unsafe fn record_effects(
        &mut self,
        commands: vk::CommandBuffer,
        exit: ImageState,
    ) -> Result<()> {
        let mut frame = self.renderer.continue_frame(self.scene.view(self.target))?;
        self.scene.draw(&mut frame)?;
        // SAFETY: the caller's promise.
        unsafe { frame.record(commands, ImageState::COLOR_ATTACHMENT, exit) }?;
        Ok(())
    }

    /// Gives the pixels of `render` straight alpha, as a PNG has.
    pub fn straighten(&self, pixels: &mut [u8]) {
        if self.scene.is_premultiplied() {
            straighten(self.image.info.format, pixels);
        }
    }

    /// Draws the whole frame, and returns it as sRGB RGBA.
    pub fn render(&mut self) -> Result<Vec<u8>> {
        self.draw_background()?;
        // SAFETY: `run` is recording and submits at once, and the exit state is what `read` needs.
        let pixels = unsafe {
            self.gpu
                .clone()
                .run(|commands| self.record_effects(commands, ImageState::TRANSFER_SRC))?;
            self.image.read(0)?
        };
        Ok(to_srgb8(self.image.info.format, pixels))
    }
}
