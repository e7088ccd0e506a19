//! A device under validation, with a target to draw on.

#![allow(clippy::unwrap_used, reason = "a test's helpers may panic as the test does")]
#![allow(missing_docs, reason = "it is not published, and most names need no comment")]

pub mod arrangement;
pub mod busy;
mod ext;
pub mod links;
pub mod picture;
pub mod spy;

use std::{
    path::{Path, PathBuf},
    rc::Rc,
    sync::Once,
};

use ashfx::{
    Effect, Frame, ImageState, Renderer, Stats, TargetDesc, TargetId, TextureDesc, TextureId, View,
    ash::vk::{self, ImageUsageFlags as Usage},
    glam::UVec2,
    scene::Scene,
};
use ashfx_host::{Buffer, Gpu, GpuOptions, Image, Messages, to_srgb8, to_srgb8_with_white};

pub use self::{
    ext::{GpuExt, ImageExt},
    picture::Picture,
};

/// The state that a target rests in between the steps of a test.
pub const REST: ImageState = ImageState::TRANSFER_SRC;
pub const RGBA8: vk::Format = vk::Format::R8G8B8A8_UNORM;
pub const COLOR: vk::ImageAspectFlags = vk::ImageAspectFlags::COLOR;
pub const SIZE: UVec2 = UVec2::new(160, 96);

pub fn repository(path: &str) -> PathBuf {
    let tests_support = Path::new(env!("CARGO_MANIFEST_DIR"));
    tests_support.ancestors().nth(2).unwrap().join(path)
}

pub fn rect(x: i32, y: i32, width: u32, height: u32) -> vk::Rect2D {
    vk::Rect2D { offset: vk::Offset2D { x, y }, extent: vk::Extent2D { width, height } }
}

/// Runs a test on a Vulkan 1.1 device with no feature or extension enabled.
pub fn on_gpu(test: impl FnOnce(&Rc<Gpu>)) {
    validated(None, test).unwrap();
}

/// Runs a test on a Vulkan 1.3 device with dynamic rendering, synchronization2, `STORE_OP_NONE`,
/// `independentBlend` and `largePoints`.
pub fn on_modern_gpu(test: impl FnOnce(&Rc<Gpu>)) {
    let features = vk::PhysicalDeviceVulkan13Features::default();
    validated(Some(features.dynamic_rendering(true).synchronization2(true)), test).unwrap();
}

pub fn validated(
    features: Option<vk::PhysicalDeviceVulkan13Features<'static>>,
    test: impl FnOnce(&Rc<Gpu>),
) -> anyhow::Result<()> {
    keep_glsl_tables();
    let messages = Messages::default();
    let is_plain = features.is_none();
    let options = GpuOptions { device: None, validation: Some(&messages), features, is_plain };
    let gpu = one_at_a_time(|| Gpu::new(options)).unwrap();
    test(&gpu);
    let gpu = Rc::into_inner(gpu).expect("the test kept the device, so leaks would not be seen");
    one_at_a_time(|| drop(gpu));
    messages.check()
}

/// Validation layer 1.3.239 lists all instances and devices in one map that has no lock, and now and
/// then crashes when two tests change it at once.
fn one_at_a_time<T>(change: impl FnOnce() -> T) -> T {
    static TURN: std::sync::Mutex<()> = std::sync::Mutex::new(());
    let _turn = TURN.lock();
    change()
}

/// glslang parses GLSL's built-in functions again whenever its last compiler has been dropped, which
/// takes longer than compiling a shader. This leaves one for the rest of the process.
pub fn keep_glsl_tables() {
    static KEEP: Once = Once::new();
    KEEP.call_once(|| std::mem::forget(shaderc::Compiler::new().unwrap()));
}

pub fn renderer(gpu: &Gpu, frames_in_flight: u32) -> Renderer {
    // SAFETY: `validated` keeps the device until the test has ended.
    unsafe { Renderer::new(gpu.renderer_desc(frames_in_flight)) }.unwrap()
}

pub fn texture(fx: &mut Renderer, picture: &Picture) -> TextureId {
    fx.add_texture(&TextureDesc::rgba8(picture.size, picture.pixels.as_flattened())).unwrap()
}

pub fn image_info(format: vk::Format, size: UVec2) -> vk::ImageCreateInfo<'static> {
    Image::info(format, size).usage(TargetDesc::USAGE | Usage::TRANSFER_DST)
}

/// An image in the state `REST`, whose contents are undefined.
pub fn image(gpu: &Rc<Gpu>, info: vk::ImageCreateInfo<'static>) -> Image {
    let image = Image::new(gpu, info).unwrap();
    // SAFETY: `run` is recording, and any image can leave `UNDEFINED`.
    run(gpu, |commands| unsafe { image.transition(commands, COLOR, ImageState::UNDEFINED, REST) });
    image
}

pub fn run<T>(gpu: &Gpu, record: impl FnOnce(vk::CommandBuffer) -> T) -> T {
    gpu.run(|commands| Ok(record(commands))).unwrap()
}

/// Fills every layer of an image with `bytes`, and leaves it in the state `then`.
pub fn upload(gpu: &Rc<Gpu>, image: &Image, bytes: &[u8], then: ImageState) {
    let buffer = Buffer::holding(gpu, bytes, vk::BufferUsageFlags::TRANSFER_SRC).unwrap();
    let filled = ImageState::TRANSFER_DST;
    // SAFETY: `run` is recording, and the caller gives a whole layer.
    run(gpu, |commands| unsafe {
        image.transition(commands, COLOR, ImageState::UNDEFINED, filled);
        for index in 0..image.info.array_layers {
            let layer = vk::ImageSubresourceLayers::default().aspect_mask(COLOR).layer_count(1);
            let region = vk::BufferImageCopy::default()
                .image_subresource(layer.base_array_layer(index))
                .image_extent(image.info.extent);
            gpu.device.cmd_copy_buffer_to_image(
                commands,
                buffer.handle,
                image.handle,
                filled.layout(),
                &[region],
            );
        }
        image.transition(commands, COLOR, filled, then);
    });
}

pub fn read(image: &Image, layer: u32) -> Picture {
    // SAFETY: tests leave their images in `REST`.
    let bytes = to_srgb8(image.info.format, unsafe { image.read(layer) }.unwrap());
    Picture { size: image.size(), pixels: bytes.as_chunks().0.to_vec() }
}

/// A renderer and one target. Each frame is waited for.
pub struct Rig {
    pub fx: Renderer,
    pub target: TargetId,
    pub view: View,
    pub image: Image,
    pub gpu: Rc<Gpu>,
}

impl Rig {
    pub fn new(gpu: &Rc<Gpu>) -> Self {
        Self::of(gpu, renderer(gpu, 1), image_info(RGBA8, SIZE))
    }

    pub fn of(gpu: &Rc<Gpu>, mut fx: Renderer, info: vk::ImageCreateInfo<'static>) -> Self {
        let image = image(gpu, info);
        // SAFETY: the rig keeps the image.
        let target = unsafe { fx.add_target(&image.target_desc()) }.unwrap();
        Self { fx, target, view: target.into(), image, gpu: gpu.clone() }
    }

    /// Registers the image again, as `change` describes it.
    pub fn retarget(&mut self, change: impl FnOnce(TargetDesc) -> TargetDesc) {
        self.fx.remove_target(self.target).unwrap();
        // SAFETY: the rig keeps the image, and the test any other.
        self.target = unsafe { self.fx.add_target(&change(self.image.target_desc())) }.unwrap();
        self.view = self.target.into();
    }

    pub fn fill(&mut self, picture: &Picture) {
        upload(&self.gpu, &self.image, picture.pixels.as_flattened(), REST);
    }

    pub fn frame(&mut self, time: f64, draw: impl FnOnce(&mut Frame<'_>)) -> Stats {
        let mut frame = self.fx.begin_frame(self.view, time).unwrap();
        draw(&mut frame);
        // SAFETY: `run` is recording and submits at once, and the target rests in `REST`.
        run(&self.gpu, |commands| unsafe { frame.record(commands, REST, REST) }.unwrap())
    }

    pub fn draw(&mut self, time: f64, effects: &[&dyn Effect]) -> Stats {
        self.frame(time, |frame| effects.iter().for_each(|effect| frame.draw(*effect).unwrap()))
    }

    pub fn read(&self) -> Picture {
        read(&self.image, 0)
    }

    /// The same, where the view has this white level.
    pub fn read_with_white(&self, white_level: f32) -> Picture {
        let bytes = to_srgb8_with_white(self.image.info.format, self.bytes(), white_level);
        Picture { size: self.image.size(), pixels: bytes.as_chunks().0.to_vec() }
    }

    /// The pixels as the target holds them.
    pub fn bytes(&self) -> Vec<u8> {
        // SAFETY: the target rests in `REST`.
        unsafe { self.image.read(0) }.unwrap()
    }

    /// The effects over a background.
    pub fn picture(&mut self, background: &Picture, time: f64, effects: &[&dyn Effect]) -> Picture {
        self.fill(background);
        self.draw(time, effects);
        self.read()
    }

    pub fn scene(&mut self, scene: &Scene) -> Picture {
        self.view = self.target.into();
        self.draw(scene.time(), &[scene.background()]);
        self.view = scene.view(self.target);
        self.frame(scene.time(), |frame| scene.draw(frame).unwrap());
        self.read()
    }
}

/// A scene file as `ashfx render` draws it, on the image that `change` describes.
pub fn render(
    gpu: &Rc<Gpu>,
    path: &Path,
    change: impl FnOnce(vk::ImageCreateInfo<'static>) -> vk::ImageCreateInfo<'static>,
) -> Picture {
    let mut fx = renderer(gpu, 1);
    let scene = Scene::load(&mut fx, path).unwrap();
    let mut rig = Rig::of(gpu, fx, change(image_info(RGBA8, scene.size())));
    rig.retarget(|target| target.premultiplied(scene.is_premultiplied()));
    rig.scene(&scene)
}
