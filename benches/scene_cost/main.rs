//! Estimates each benchmark scene's time on a Radeon RX 6800. `scripts/shader-cost` runs it with two
//! drivers: lavapipe draws the scene and counts its pixels, and RADV compiles its pipelines.

#[path = "../../src/bin/ashfx/check/bundle.rs"]
#[allow(dead_code, reason = "the reference frames are not timed")]
mod bundle;
mod counter;
#[path = "../radv/mod.rs"]
mod radv;

use std::rc::Rc;

use anyhow::Result;
use ashfx::{ImageState, Renderer, RendererDesc, TargetDesc, ash::vk, scene::Scene};
use ashfx_host::{Gpu, GpuOptions, Image};

use crate::{
    bundle::{BENCHMARKS, Resolution},
    counter::Counter,
    radv::Compiler,
};

/// The card has 60 compute units of two SIMDs each, and this is its game clock.
const SIMD_CYCLES_PER_MS: f64 = 60.0 * 2.0 * 1.815e6;
/// 512 GB/s.
const BYTES_PER_MS: f64 = 512e6;
const PIXELS_PER_WAVE: f64 = 64.0;

#[derive(Default)]
struct Estimate {
    pixels: f64,
    bytes: f64,
    shader_ms: f64,
    total_ms: f64,
}

impl Estimate {
    /// A draw or a copy takes as long as the slower of its arithmetic and its memory.
    fn add(&mut self, shader_ms: f64, bytes: f64) {
        self.bytes += bytes;
        self.shader_ms += shader_ms;
        self.total_ms += shader_ms.max(bytes / BYTES_PER_MS);
    }
}

fn main() -> Result<()> {
    let compiler = Compiler::new()?;
    let gpu = Gpu::new(GpuOptions { device: Some("lavapipe"), ..GpuOptions::default() })?;
    println!("An estimate for a Radeon RX 6800, and no measurement");
    println!("scene             Mpixels  MB moved  shader ms  memory ms  estimate ms");
    for benchmark in BENCHMARKS {
        for resolution in Resolution::ALL {
            let Estimate { pixels, bytes, shader_ms, total_ms } =
                estimate(&gpu, &compiler, &benchmark.scene(resolution))?;
            let name = format!("{} {}", benchmark.name, resolution.name());
            let (millions, megabytes, memory_ms) =
                (pixels / 1e6, bytes / 1e6, bytes / BYTES_PER_MS);
            println!(
                "{name:16} {millions:8.2} {megabytes:9.1} {shader_ms:10.4} {memory_ms:10.4} {total_ms:12.4}"
            );
        }
    }
    Ok(())
}

/// Of the scene's second frame on RGBA8, since the first uploads textures and catches trails up.
fn estimate(gpu: &Rc<Gpu>, compiler: &Compiler, scene: &str) -> Result<Estimate> {
    const FORMAT: vk::Format = vk::Format::R8G8B8A8_UNORM;
    const ATTACHMENT: ImageState = ImageState::COLOR_ATTACHMENT;
    let counter = Counter::new(gpu)?;
    let desc = RendererDesc::new(&counter.instance, gpu.physical.handle, &counter.device, 1);
    // SAFETY: the device outlives it, each frame is waited for, and the packed clip is the project's.
    let mut renderer = unsafe {
        let mut renderer = Renderer::new(desc)?;
        renderer.trust_packed_clips(true);
        renderer
    };
    let mut scene = bundle::with_files(scene, |path| Ok(Scene::load(&mut renderer, path)?))?;
    let image = Image::new(gpu, Image::info(FORMAT, scene.size()))?;
    let target = TargetDesc::new(image.handle, FORMAT, image.extent(), image.info.usage);
    // SAFETY: the image outlives the frames.
    let target = unsafe { renderer.add_target(&target) }?;

    let mut copied_pixels = 0;
    for time in [scene.time(), scene.time() + 1.0 / 60.0] {
        scene.set_time(time)?;
        let mut frame = renderer.begin_frame(scene.view(target), time)?;
        scene.draw(&mut frame)?;
        // SAFETY: `run` is recording, and submits at once. Nobody looks at the picture.
        let stats = gpu.run(|commands| unsafe {
            counter.restart(commands);
            Ok(frame.record(commands, ImageState::UNDEFINED, ATTACHMENT)?)
        })?;
        copied_pixels = stats.copied_pixels;
    }
    renderer.remove_target(target)?;

    let mut estimate = Estimate::default();
    estimate.add(0.0, 8.0 * copied_pixels as f64);
    for (pipeline, pixels) in counter.finish()? {
        let pixels = pixels as f64;
        let cycles = compiler.cost(&pipeline.stages)?.cycles as f64 * pixels / PIXELS_PER_WAVE;
        // A pixel is written, as much is sampled, and a blend reads the pixel too.
        let accesses = if pipeline.blends { 3.0 } else { 2.0 };
        estimate.pixels += pixels;
        estimate.add(cycles / SIMD_CYCLES_PER_MS, pixels * accesses * pipeline.pixel_bytes as f64);
    }
    Ok(estimate)
}
