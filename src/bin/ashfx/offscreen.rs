//! A scene with a renderer and an image of its own.

use std::{path::Path, rc::Rc};

use anyhow::{Context, Result, anyhow};
use ash::vk;
use ashfx::{
    DepthDesc, Frame, ImageState, Renderer, RendererDesc, Stats, TargetDesc, TargetId, View,
    scene::Scene,
};
use ashfx_host::{Gpu, Image, bytes_per_pixel, hdr10_to_srgb8, straighten, to_srgb8_with_white};

use crate::{
    files::print_notes,
    options::{DeviceOptions, Format, FrameOptions},
    record::Recorder,
};

const FRAMES_IN_FLIGHT: u32 = 1;
pub const ATTACHMENT: ImageState = ImageState::COLOR_ATTACHMENT;
pub const SOURCE_USAGE: vk::ImageUsageFlags = vk::ImageUsageFlags::from_raw(
    vk::ImageUsageFlags::COLOR_ATTACHMENT.as_raw() | vk::ImageUsageFlags::SAMPLED.as_raw(),
);

pub fn load_scene(renderer: &mut Renderer, path: &Path, options: &FrameOptions) -> Result<Scene> {
    // SAFETY: the user named the file, and vouches for it as for a program.
    unsafe { renderer.trust_packed_clips(true) };
    let mut scene = Scene::load(renderer, path)?;
    print_notes(scene.left_out());
    if let Some(time) = options.time {
        scene.set_time(time)?;
    }
    renderer.set_copy_mode(options.copy.into());
    Ok(scene)
}

/// An image, and what the renderer knows it as.
struct Target {
    id: TargetId,
    image: Image,
}

pub struct Offscreen {
    pub scene: Scene,
    pub renderer: Renderer,
    /// How long `Renderer::new` took.
    pub new_renderer_ms: f64,
    recorder: Recorder,
    target: Target,
    /// With `--separate`, the image that the background is drawn on.
    source: Option<Target>,
    mask: Option<Target>,
    is_hdr10: bool,
    gpu: Rc<Gpu>,
}

impl Offscreen {
    pub fn new(
        gpu: &Rc<Gpu>,
        path: &Path,
        frame: &FrameOptions,
        device: &DeviceOptions,
    ) -> Result<Self> {
        let desc = RendererDesc::new(
            &gpu.instance.raw,
            gpu.physical.handle,
            &gpu.device,
            FRAMES_IN_FLIGHT,
        )
        .debug_utils(gpu.instance.has_debug_utils)
        .enabled_features(&gpu.features)
        .store_op_none(gpu.has_store_op_none);
        let start = std::time::Instant::now();
        // SAFETY: `Self` keeps the device alive, and waits for each frame before the next.
        let mut renderer = unsafe { Renderer::new(desc) }?;
        let new_renderer_ms = start.elapsed().as_secs_f64() * 1e3;
        let mut scene = load_scene(&mut renderer, path, frame)?;
        let samples = vk::SampleCountFlags::from_raw(device.samples as u32);
        let is_hdr10 = matches!(device.format, Format::Hdr10);
        let info = Image::info(device.format.into(), scene.size());
        let create = |info| Image::new(gpu, info).with_context(|| path.display().to_string());
        let image = create(info.samples(samples))?;
        let recorder = Recorder::new(frame.record, gpu, &mut renderer, &mut scene, &image)?;
        let mut add = |image: Image, depth: Option<DepthDesc>| -> Result<_> {
            let desc = TargetDesc::new(image.handle, info.format, image.extent(), image.info.usage)
                .samples(image.info.samples)
                .premultiplied(scene.is_premultiplied())
                .hdr10(is_hdr10);
            let desc = depth.map_or(desc, |depth| desc.depth(depth));
            // SAFETY: `Self` keeps the image alive.
            Ok(Target { id: unsafe { renderer.add_target(&desc) }?, image })
        };
        let target = add(image, recorder.depth())?;
        let source =
            frame.separate.then(|| add(create(info.usage(SOURCE_USAGE))?, None)).transpose()?;
        Ok(Self {
            scene,
            renderer,
            new_renderer_ms,
            recorder,
            target,
            source,
            mask: None,
            is_hdr10,
            gpu: gpu.clone(),
        })
    }

    /// Shows another scene, which has the same size and an opaque background if this one has.
    pub fn replace_scene(&mut self, path: &Path) -> Result<()> {
        let scene = Scene::load(&mut self.renderer, path)?;
        std::mem::replace(&mut self.scene, scene).unload(&mut self.renderer);
        Ok(())
    }

    /// Has the effects draw a reactive mask from now on.
    pub fn add_mask(&mut self) -> Result<()> {
        let info = Image::info(vk::Format::R8_UNORM, self.scene.size());
        let image = Image::new(&self.gpu, info)?;
        let desc = TargetDesc::new(image.handle, info.format, image.extent(), info.usage);
        // SAFETY: `Self` keeps the image alive.
        self.mask = Some(Target { id: unsafe { self.renderer.add_target(&desc) }?, image });
        Ok(())
    }

    /// That of the last `render`, with a byte for each pixel.
    pub fn read_mask(&self) -> Result<Option<Vec<u8>>> {
        // SAFETY: its exit state is what `read` needs.
        self.mask.as_ref().map(|mask| unsafe { mask.image.read(0) }).transpose()
    }

    /// Begins a frame with the background, which it leaves as a colour attachment.
    pub fn draw_background(&mut self) -> Result<()> {
        self.gpu.run(|commands| {
            let whole = |target| View::new(target).white_level(self.scene.white_level());
            let time = self.scene.time();
            let record = |mut frame: Frame<'_>| {
                frame.draw_named("background", self.scene.background())?;
                // SAFETY: `run` is recording, and submits at once.
                unsafe { frame.record(commands, ImageState::UNDEFINED, ATTACHMENT) }
            };
            // Even with a source, the target shows what lies outside the viewport.
            record(self.renderer.begin_frame(whole(self.target.id), time)?)?;
            if let Some(source) = &self.source {
                record(self.renderer.continue_frame(whole(source.id))?)?;
            }
            // SAFETY: `run` is recording.
            unsafe { self.recorder.clear_depth(commands) };
            Ok(())
        })
    }

    /// The scene's view of the target.
    pub fn target_view(&self) -> View {
        self.scene.view(self.target.id)
    }

    /// Where the effects are drawn, after `draw_background`.
    fn effects_view(&self) -> View {
        let mut view = self.recorder.view(self.target_view());
        if let Some(mask) = &self.mask {
            view = view.reactive_mask(mask.id, ImageState::UNDEFINED, ImageState::TRANSFER_SRC);
        }
        match &self.source {
            Some(source) => view.source(source.id, ATTACHMENT, ImageState::SHADER_READ),
            None => view,
        }
    }

    /// # Safety
    ///
    /// `commands` is being recorded, and is the next submitted after `draw_background`.
    pub unsafe fn record_effects(
        &mut self,
        commands: vk::CommandBuffer,
        exit: ImageState,
    ) -> Result<Stats> {
        let mut frame = self.renderer.continue_frame(self.effects_view())?;
        self.scene.draw(&mut frame)?;
        if matches!(self.recorder, Recorder::Whole) {
            // SAFETY: the caller's promise.
            return Ok(unsafe { frame.record(commands, ATTACHMENT, exit) }?);
        }
        let mut plan = self.recorder.finish(frame, exit)?;
        self.renderer.bind_plan(&mut plan, &[])?;
        // SAFETY: the caller's promise.
        unsafe { self.recorder.record(&self.gpu, &plan, &self.target.image, commands, exit) }?;
        Ok(plan.stats())
    }

    /// Gives the pixels of `render` straight alpha, as a PNG has.
    pub fn straighten(&self, pixels: &mut [u8]) {
        if self.scene.is_premultiplied() {
            straighten(self.target.image.info.format, pixels);
        }
    }

    /// An allocation that fails in an encoder aborts the program, so this tries one of their size first.
    fn check_memory(&self) -> Result<()> {
        let size = self.scene.size();
        // Two copies as it is read back, and three in 8 bits as it is encoded.
        let per_pixel = (2 * bytes_per_pixel(self.target.image.info.format)).max(12);
        let mut trial = Vec::<u8>::new();
        let reserved = trial.try_reserve_exact(per_pixel * size.element_product() as usize);
        // Or the compiler may leave the allocation out.
        std::hint::black_box(trial);
        reserved.map_err(|_| anyhow!("there is not the memory for a {}x{} picture", size.x, size.y))
    }

    /// Draws the whole frame, and returns it as sRGB RGBA.
    pub fn render(&mut self) -> Result<Vec<u8>> {
        self.render_bytes().map(|bytes| self.to_srgb8(bytes))
    }

    /// The same, as the target holds it.
    pub fn render_bytes(&mut self) -> Result<Vec<u8>> {
        self.draw_background()?;
        let exit = ImageState::TRANSFER_SRC;
        // SAFETY: `run` is recording, and submits at once.
        self.gpu.clone().run(|commands| unsafe { self.record_effects(commands, exit) })?;
        self.check_memory()?;
        // SAFETY: the exit state is what `read` needs.
        unsafe { self.target.image.read(0) }
    }

    /// From what `render_bytes` gave.
    pub fn to_srgb8(&self, bytes: Vec<u8>) -> Vec<u8> {
        let white_level = self.scene.white_level();
        if self.is_hdr10 {
            return hdr10_to_srgb8(&bytes, white_level, self.scene.is_premultiplied());
        }
        to_srgb8_with_white(self.target.image.info.format, bytes, white_level)
    }
}
