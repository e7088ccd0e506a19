//! The program of the crate that `scripts/check-package` makes outside the checkout.
//!
//! `consumer FOLDER` draws the reference scene `shockwave` and compares it with its expected frame.
//! `consumer FOLDER CLIP.ashfx` draws the wave by firing that clip. `consumer FOLDER FRAME.png` only
//! compares.

use std::{env, error::Error, path::Path};

use ashfx::{
    Clip, ImageState, Place, Player, Renderer, RendererDesc, Shockwave, Sprite, TargetDesc, TextureDesc,
    ash::{self, vk},
    glam::vec2,
    gpu_allocator::{MemoryLocation, vulkan as memory},
};
use image::RgbaImage;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const EXTENT: vk::Extent2D = vk::Extent2D { width: 320, height: 180 };
const FORMAT: vk::Format = vk::Format::R8G8B8A8_UNORM;

fn main() -> Result<()> {
    let folder = env::args().nth(1).ok_or("no folder was given")?;
    let load = |name| image::open(Path::new(&folder).join(name)).map(|it| it.into_rgba8());
    let (backdrop, expected) = (load("backdrop.png")?, load("shockwave.expected.png")?);
    let frame = match env::args().nth(2) {
        Some(path) if path.ends_with(".ashfx") => {
            draw(&backdrop, &load("ring.png")?, Some(&std::fs::read(path)?))?
        }
        Some(path) => image::open(path)?.into_rgba8(),
        None => draw(&backdrop, &load("ring.png")?, None)?,
    };
    assert_eq!(frame.dimensions(), expected.dimensions());

    // The rule of tests/data/reference/README.md.
    let differing = |picture: &RgbaImage, limit| {
        let pairs = picture.pixels().zip(expected.pixels());
        pairs.filter(|(a, b)| (0..3).any(|i| a[i].abs_diff(b[i]) > limit)).count() as f64
    };
    let share = differing(&frame, 16) / differing(&backdrop, 3);
    println!("{:.2}% of the changed pixels are bad", 100.0 * share);
    assert!(share <= 0.025);
    Ok(())
}

/// The Vulkan objects are left to the end of the process.
fn draw(backdrop: &RgbaImage, ring: &RgbaImage, clip: Option<&[u8]>) -> Result<RgbaImage> {
    // SAFETY: each handle is made here and never destroyed, and the renderer is dropped only after
    // the wait for its one recording.
    unsafe {
        let entry = std::mem::ManuallyDrop::new(ash::Entry::load()?);
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_1);
        let info = vk::InstanceCreateInfo::default().application_info(&application);
        let instance = entry.create_instance(&info, None)?;
        let physical_device = *instance.enumerate_physical_devices()?.first().ok_or("no device")?;
        let families = instance.get_physical_device_queue_family_properties(physical_device);
        let family =
            families.iter().position(|it| it.queue_flags.contains(vk::QueueFlags::GRAPHICS));
        let family = family.ok_or("no graphics queue")? as u32;
        let queues = [vk::DeviceQueueCreateInfo::default()
            .queue_family_index(family)
            .queue_priorities(&[1.0])];
        let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues);
        let device = instance.create_device(physical_device, &info, None)?;

        let mut allocator = memory::Allocator::new(&memory::AllocatorCreateDesc {
            instance: instance.clone(),
            device: device.clone(),
            physical_device,
            debug_settings: Default::default(),
            buffer_device_address: false,
            allocation_sizes: Default::default(),
        })?;
        let mut allocate = |requirements, location| {
            let linear = location == MemoryLocation::GpuToCpu;
            let allocation_scheme = memory::AllocationScheme::GpuAllocatorManaged;
            allocator.allocate(&memory::AllocationCreateDesc {
                name: "",
                requirements,
                location,
                linear,
                allocation_scheme,
            })
        };
        let info = vk::ImageCreateInfo { mip_levels: 1, array_layers: 1, ..Default::default() };
        let info = info.image_type(vk::ImageType::TYPE_2D).samples(vk::SampleCountFlags::TYPE_1);
        let info = info.format(FORMAT).extent(EXTENT.into()).usage(TargetDesc::USAGE);
        let image = device.create_image(&info, None)?;
        let block = allocate(device.get_image_memory_requirements(image), MemoryLocation::GpuOnly)?;
        device.bind_image_memory(image, block.memory(), block.offset())?;
        let info = vk::BufferCreateInfo::default().usage(vk::BufferUsageFlags::TRANSFER_DST);
        let buffer = device.create_buffer(&info.size(backdrop.len() as u64), None)?;
        let pixels =
            allocate(device.get_buffer_memory_requirements(buffer), MemoryLocation::GpuToCpu)?;
        device.bind_buffer_memory(buffer, pixels.memory(), pixels.offset())?;

        let info = vk::CommandPoolCreateInfo::default().queue_family_index(family);
        let pool = device.create_command_pool(&info, None)?;
        let info = vk::CommandBufferAllocateInfo::default().command_pool(pool);
        let commands = device.allocate_command_buffers(&info.command_buffer_count(1))?;
        device.begin_command_buffer(commands[0], &Default::default())?;

        let mut fx = Renderer::new(RendererDesc::new(&instance, physical_device, &device, 1))?;
        let target = fx.add_target(&TargetDesc::new(image, FORMAT, EXTENT, TargetDesc::USAGE))?;
        let mut add =
            |it: &RgbaImage| fx.add_texture(&TextureDesc::rgba8(it.dimensions().into(), it));
        let (background, mask) = (add(backdrop)?, add(ring)?);
        let mut player = Player::new();
        if let Some(bytes) = clip {
            player.fire_clip(0.0, &Clip::from_bytes(&mut fx, bytes)?, Place::at(vec2(160.0, 90.0)))?;
        }
        let mut frame = fx.begin_frame(target, 0.0)?;
        frame.draw(&Sprite::new(vec2(160.0, 90.0), vec2(320.0, 180.0)).sprite(background))?;
        let wave = Shockwave::new(vec2(160.0, 90.0), 160.0).strength(0.9).mask(mask);
        if clip.is_some() { frame.draw(&player) } else { frame.draw(&wave) }?;
        frame.record(commands[0], ImageState::UNDEFINED, ImageState::TRANSFER_SRC)?;

        let layer = vk::ImageSubresourceLayers::default().aspect_mask(vk::ImageAspectFlags::COLOR);
        let region = vk::BufferImageCopy::default().image_subresource(layer.layer_count(1));
        let (layout, regions) =
            (ImageState::TRANSFER_SRC.layout(), [region.image_extent(EXTENT.into())]);
        device.cmd_copy_image_to_buffer(commands[0], image, layout, buffer, &regions);
        let to_host = vk::MemoryBarrier::default()
            .src_access_mask(vk::AccessFlags::TRANSFER_WRITE)
            .dst_access_mask(vk::AccessFlags::HOST_READ);
        let (from, to) = (vk::PipelineStageFlags::TRANSFER, vk::PipelineStageFlags::HOST);
        device.cmd_pipeline_barrier(
            commands[0],
            from,
            to,
            Default::default(),
            &[to_host],
            &[],
            &[],
        );
        device.end_command_buffer(commands[0])?;
        let submit = vk::SubmitInfo::default().command_buffers(&commands);
        device.queue_submit(device.get_device_queue(family, 0), &[submit], vk::Fence::null())?;
        device.device_wait_idle()?;

        let bytes = pixels.mapped_slice().ok_or("unmapped memory")?[..backdrop.len()].to_vec();
        Ok(RgbaImage::from_raw(EXTENT.width, EXTENT.height, bytes).ok_or("too few bytes")?)
    }
}
