//! Draws a few frames with wgpu, with ashfx's effects over each, and saves the last as a PNG.

mod effects;
mod pillars;

use std::{fs::File, io::BufWriter, path::Path};

use anyhow::{Context, Result};
use ashfx::{
    Cloak, Shockwave, Whirlpool,
    glam::{Vec2, Vec3, camera::rh, vec2, vec3},
};
use wgpu::{TextureFormat as Format, TextureUsages as Usages};

use crate::{effects::Effects, pillars::Pillars};

/// A row is a multiple of 256 bytes, as a copy to a buffer needs.
const SIZE: wgpu::Extent3d = wgpu::Extent3d { width: 960, height: 540, depth_or_array_layers: 1 };
const FRAMES: u32 = 8;

fn main() -> Result<()> {
    env_logger::init();
    let path = std::env::args_os().nth(1).context("give the path of the PNG to write")?;
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends: wgpu::Backends::VULKAN,
        ..wgpu::InstanceDescriptor::new_without_display_handle_from_env()
    });
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let color =
        texture(&device, Format::Rgba8UnormSrgb, Usages::RENDER_ATTACHMENT | Usages::COPY_SRC);
    let depth = texture(&device, Format::Depth32Float, Usages::RENDER_ATTACHMENT);

    // wgpu's clip space is Direct3D's: y up, and depth from 0 to 1.
    let aspect = SIZE.width as f32 / SIZE.height as f32;
    let view_projection = rh::proj::directx::perspective(0.9, aspect, 0.1, 100.0)
        * rh::view::look_at_mat4(vec3(0.0, 6.0, 12.0), Vec3::ZERO, Vec3::Y);
    let pillars = Pillars::new(&device, &color, &depth, view_projection);
    // SAFETY: the textures were just made as it asks.
    let mut effects = unsafe { Effects::new(&device, &queue, &color, &depth) }?;

    for index in 0..FRAMES {
        let mut encoder = device.create_command_encoder(&Default::default());
        pillars.draw(&mut encoder);
        effects.submit(encoder, f64::from(index) / 60.0, view_projection, |frame| {
            frame.draw(&Whirlpool::new(Vec3::ZERO, Vec2::splat(20.0)))?;
            frame.draw(&Cloak::new(vec2(820.0, 380.0), vec2(160.0, 240.0)))?;
            frame.draw(&Shockwave::new(vec2(300.0, 240.0), 320.0).strength(0.8))
        })?;
    }
    save(&device, &queue, &color, path.as_ref())
}

fn texture(device: &wgpu::Device, format: Format, usage: Usages) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: SIZE,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    })
}

fn save(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    color: &wgpu::Texture,
    path: &Path,
) -> Result<()> {
    let row_bytes = 4 * SIZE.width;
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("picture"),
        size: u64::from(row_bytes * SIZE.height),
        usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });
    let layout =
        wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..Default::default() };
    let mut encoder = device.create_command_encoder(&Default::default());
    encoder.copy_texture_to_buffer(
        color.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
        SIZE,
    );
    queue.submit([encoder.finish()]);
    // If it fails, so does `get_mapped_range`.
    buffer.map_async(wgpu::MapMode::Read, .., |_| {});
    device.poll(wgpu::PollType::wait_indefinitely())?;
    let pixels = buffer.get_mapped_range(..)?;

    let file = File::create(path).with_context(|| path.display().to_string())?;
    let mut png = png::Encoder::new(BufWriter::new(file), SIZE.width, SIZE.height);
    png.set_color(png::ColorType::Rgba);
    let mut writer = png.write_header()?;
    writer.write_image_data(&pixels)?;
    Ok(writer.finish()?)
}
