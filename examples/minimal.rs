//! A whole Vulkan program with `ashfx` in it. The lines marked `ASHFX` are the integration, and
//! `Engine::draw` has the heart of it. The rest is what any engine has already.

use std::ffi::{CStr, c_void};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::{slice::from_ref, time::Instant};

use anyhow::{Context, Result, anyhow, ensure};
use ash::vk::{DebugUtilsMessageSeverityFlagsEXT as Level, DebugUtilsMessageTypeFlagsEXT as Topic};
use ash::{ext, khr, vk, vk::AccessFlags as Access, vk::PipelineStageFlags as Stage};
use ashfx::glam::Vec2;
use ashfx::{Easing, ImageState, Player, Renderer, RendererDesc, Shockwave, TargetDesc, Tween};
use atomic_write_file::AtomicWriteFile;
use image::{RgbImage, codecs::png::PngEncoder};
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};
use winit::{application::ApplicationHandler, event::WindowEvent, keyboard::NamedKey::Escape};

const IN_FLIGHT: u32 = 2;
const FORMAT: vk::Format = vk::Format::B8G8R8A8_UNORM;
const OUT_OF_DATE: vk::Result = vk::Result::ERROR_OUT_OF_DATE_KHR;
const COLOR: vk::ImageAspectFlags = vk::ImageAspectFlags::COLOR;
const NO_DRIVER: &str = "no Vulkan 1.1 driver can draw to this window; install your GPU's";
/// The Vulkan SDK's and Homebrew's, which macOS does not find by itself.
const MACOS_LOADERS: [&str; 2] =
    ["/usr/local/lib/libvulkan.1.dylib", "/opt/homebrew/lib/libvulkan.1.dylib"];

#[derive(clap::Parser)]
struct Options {
    /// Exit after this many frames, a thirtieth of a second apart on the example's clock
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    frames: Option<u32>,
    /// Save the last frame
    #[arg(long, value_name = "OUT.png")]
    screenshot: Option<PathBuf>,
    /// Run under Khronos validation with synchronization checks, and fail on any message
    #[arg(long)]
    validate: bool,
}

/// The objects that last as long as the window. After an error, the process ends with them alive.
struct Engine {
    fx: Renderer, // ASHFX
    instance: ash::Instance,
    messenger: Option<(ext::debug_utils::Instance, vk::DebugUtilsMessengerEXT)>,
    surfaces: khr::surface::Instance,
    surface: vk::SurfaceKHR,
    physical: vk::PhysicalDevice,
    device: ash::Device,
    queue: vk::Queue,
    pass: vk::RenderPass,
    pool: vk::CommandPool,
    /// For each frame in flight: its commands, and the signals that it may start and has ended.
    slots: Vec<(vk::CommandBuffer, vk::Semaphore, vk::Fence)>,
    submitted: u32,
    swapchains: khr::swapchain::Device,
    swapchain: vk::SwapchainKHR,
    extent: vk::Extent2D,
    images: Vec<Image>,
    is_stale: bool,
    _loader: ash::Entry,
    window: Window,
}

struct Image {
    target: ashfx::TargetId, // ASHFX
    raw: vk::Image,
    view: vk::ImageView,
    framebuffer: vk::Framebuffer,
    /// One for each image, because presentation holds it until the image is acquired again.
    drawn: vk::Semaphore,
}

impl Engine {
    fn new(window: Window, validate: bool) -> Result<Self> {
        let display = window.display_handle()?.as_raw();
        let handle = window.window_handle()?.as_raw();
        let has = |offered: &[vk::ExtensionProperties], name: &CStr| {
            offered.iter().any(|it| it.extension_name_as_c_str() == Ok(name))
        };
        // SAFETY: each object is made from those before it, and `destroy` ends them in reverse.
        unsafe {
            let mut loader = ash::Entry::load();
            for path in MACOS_LOADERS.into_iter().filter(|path| Path::new(path).exists()) {
                loader = loader.or_else(|_| ash::Entry::load_from(path));
            }
            let loader = loader
                .map_err(|error| anyhow!("cannot load Vulkan: {}", anyhow!(error).root_cause()))?;
            let mut names = ash_window::enumerate_required_extensions(display)?.to_vec();
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_1);
            let mut info = vk::InstanceCreateInfo::default().application_info(&application);
            let offered = loader.enumerate_instance_extension_properties(None)?;
            if has(&offered, khr::portability_enumeration::NAME) {
                names.push(khr::portability_enumeration::NAME.as_ptr());
                info.flags = vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR;
            }
            let layers = [c"VK_LAYER_KHRONOS_validation".as_ptr()];
            let mut checks = vk::ValidationFeaturesEXT::default().enabled_validation_features(&[
                vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION,
            ]);
            if validate {
                names.push(ext::debug_utils::NAME.as_ptr());
                names.push(ext::validation_features::NAME.as_ptr());
                info = info.enabled_layer_names(&layers).push_next(&mut checks);
            }
            let instance = loader.create_instance(&info.enabled_extension_names(&names), None);
            let lacks_layer = matches!(instance, Err(vk::Result::ERROR_LAYER_NOT_PRESENT));
            ensure!(!lacks_layer, "--validate needs the Khronos validation layer");
            let instance = instance.context(NO_DRIVER)?;
            let utils = ext::debug_utils::Instance::new(&loader, &instance);
            let info = vk::DebugUtilsMessengerCreateInfoEXT::default()
                .message_severity(Level::WARNING | Level::ERROR)
                .message_type(Topic::VALIDATION | Topic::PERFORMANCE)
                .pfn_user_callback(Some(report));
            let messenger = validate.then(|| utils.create_debug_utils_messenger(&info, None));

            let surfaces = khr::surface::Instance::new(&loader, &instance);
            let surface = ash_window::create_surface(&loader, &instance, display, handle, None)?;
            let usable = |physical| {
                let families = instance.get_physical_device_queue_family_properties(physical);
                let (family, _) = (0..).zip(families).find(|&(index, it)| {
                    let presents =
                        surfaces.get_physical_device_surface_support(physical, index, surface);
                    presents == Ok(true) && it.queue_flags.contains(vk::QueueFlags::GRAPHICS)
                })?;
                let version = instance.get_physical_device_properties(physical).api_version;
                (version >= vk::API_VERSION_1_1).then_some((physical, family))
            };
            let all = instance.enumerate_physical_devices().unwrap_or_default();
            let (physical, family) = all.into_iter().find_map(usable).context(NO_DRIVER)?;
            let formats = surfaces.get_physical_device_surface_formats(physical, surface)?;
            ensure!(formats.iter().any(|it| it.format == FORMAT), "the window has no {FORMAT:?}");

            let mut names = vec![khr::swapchain::NAME, khr::portability_subset::NAME];
            let offered = instance.enumerate_device_extension_properties(physical)?;
            names.retain(|name| has(&offered, name));
            let names: Vec<_> = names.into_iter().map(CStr::as_ptr).collect();
            let queue = vk::DeviceQueueCreateInfo::default().queue_family_index(family);
            let queues = [queue.queue_priorities(&[1.0])];
            let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues);
            let info = info.enabled_extension_names(&names);
            let device = instance.create_device(physical, &info, None)?;

            let info = vk::CommandPoolCreateInfo::default().queue_family_index(family);
            let resettable = vk::CommandPoolCreateFlags::RESET_COMMAND_BUFFER;
            let pool = device.create_command_pool(&info.flags(resettable), None)?;
            let info = vk::CommandBufferAllocateInfo::default().command_pool(pool);
            let signaled = vk::FenceCreateInfo::default().flags(vk::FenceCreateFlags::SIGNALED);
            let mut slots = Vec::new();
            for commands in
                device.allocate_command_buffers(&info.command_buffer_count(IN_FLIGHT))?
            {
                let acquired = device.create_semaphore(&Default::default(), None)?;
                slots.push((commands, acquired, device.create_fence(&signaled, None)?));
            }

            // ASHFX: one renderer, on the engine's device. It needs no extension or feature.
            let fx = Renderer::new(RendererDesc::new(&instance, physical, &device, IN_FLIGHT))?;

            Ok(Self {
                fx,
                queue: device.get_device_queue(family, 0),
                slots,
                pass: create_pass(&device)?,
                submitted: 0,
                swapchains: khr::swapchain::Device::new(&instance, &device),
                swapchain: vk::SwapchainKHR::null(),
                extent: vk::Extent2D::default(),
                images: Vec::new(),
                is_stale: true,
                _loader: loader,
                instance,
                messenger: messenger.transpose()?.map(|messenger| (utils, messenger)),
                surfaces,
                surface,
                physical,
                device,
                pool,
                window,
            })
        }
    }

    /// Returns false while the window has no area.
    fn resize(&mut self) -> Result<bool> {
        self.drop_images()?;
        let Self { fx, device, swapchains, surfaces, .. } = self;
        // SAFETY: the GPU is idle, and `drop_images` removes targets before their images go.
        unsafe {
            let can =
                surfaces.get_physical_device_surface_capabilities(self.physical, self.surface)?;
            let (mut extent, most) = (can.current_extent, can.max_image_extent);
            if extent.width == u32::MAX {
                let (width, height): (u32, u32) = self.window.inner_size().into();
                extent = extent.width(width.min(most.width)).height(height.min(most.height));
            }
            if extent.width == 0 || extent.height == 0 {
                return Ok(false);
            }
            let usage = TargetDesc::USAGE; // ASHFX: it draws on the image, and copies from it.
            ensure!(can.supported_usage_flags.contains(usage), "the window cannot be {usage:?}");
            // This draws upright, and leaves a turned screen to the compositor.
            let upright = vk::SurfaceTransformFlagsKHR::IDENTITY;
            ensure!(can.supported_transforms.contains(upright), "the window cannot be upright");
            let limit = if can.max_image_count == 0 { u32::MAX } else { can.max_image_count };
            let info = vk::SwapchainCreateInfoKHR::default()
                .surface(self.surface)
                .min_image_count(can.min_image_count.max(3).min(limit))
                .image_format(FORMAT)
                .image_extent(extent)
                .image_array_layers(1)
                .image_usage(usage)
                .pre_transform(upright)
                .composite_alpha(vk::CompositeAlphaFlagsKHR::OPAQUE)
                .present_mode(vk::PresentModeKHR::FIFO)
                .old_swapchain(self.swapchain);
            self.swapchain = swapchains.create_swapchain(&info, None)?;
            swapchains.destroy_swapchain(info.old_swapchain, None);
            (self.extent, self.is_stale) = (extent, false);

            for raw in swapchains.get_swapchain_images(self.swapchain)? {
                let target = fx.add_target(&TargetDesc::new(raw, FORMAT, extent, usage))?; // ASHFX
                let whole = vk::ImageSubresourceRange::default().level_count(1).layer_count(1);
                let info = vk::ImageViewCreateInfo::default().image(raw).format(FORMAT);
                let info = info.view_type(vk::ImageViewType::TYPE_2D);
                let info = info.subresource_range(whole.aspect_mask(COLOR));
                let view = device.create_image_view(&info, None)?;
                let info = vk::FramebufferCreateInfo::default().render_pass(self.pass).layers(1);
                let info = info.width(extent.width).height(extent.height);
                let framebuffer = device.create_framebuffer(&info.attachments(&[view]), None)?;
                let drawn = device.create_semaphore(&Default::default(), None)?;
                self.images.push(Image { target, raw, view, framebuffer, drawn });
            }
        }
        Ok(true)
    }

    fn drop_images(&mut self) -> Result<()> {
        // SAFETY: once the GPU is idle, nothing uses these.
        unsafe {
            self.device.device_wait_idle()?;
            for image in self.images.drain(..) {
                self.fx.remove_target(image.target)?; // ASHFX
                self.device.destroy_semaphore(image.drawn, None);
                self.device.destroy_framebuffer(image.framebuffer, None);
                self.device.destroy_image_view(image.view, None);
            }
        }
        Ok(())
    }

    /// Draws a frame unless the swapchain is out of date, and returns its pixels if asked to.
    fn draw(&mut self, time: f64, player: &Player, read: bool) -> Result<Option<RgbImage>> {
        if self.is_stale && !self.resize()? {
            return Ok(None);
        }
        self.window.request_redraw();
        let (commands, acquired, finished) = self.slots[(self.submitted % IN_FLIGHT) as usize];
        let Self { device, swapchains, swapchain, .. } = self;
        // SAFETY: the fence frees the slot, the image is acquired, and each recording is submitted.
        unsafe {
            device.wait_for_fences(&[finished], true, u64::MAX)?;
            let next =
                swapchains.acquire_next_image(*swapchain, u64::MAX, acquired, Default::default());
            if next == Err(OUT_OF_DATE) {
                self.is_stale = true;
                return Ok(None);
            }
            let (index, _) = next?;
            let Image { target, raw, framebuffer, drawn, .. } = self.images[index as usize];
            device.begin_command_buffer(commands, &Default::default())?;

            let begin = vk::RenderPassBeginInfo::default().render_pass(self.pass);
            let begin = begin.framebuffer(framebuffer).render_area(self.extent.into());
            device.cmd_begin_render_pass(commands, &begin, vk::SubpassContents::INLINE);
            // The engine's own picture: a board of tiles.
            let vk::Extent2D { width, height } = self.extent;
            let column = |x| (0..height).step_by(40).map(move |y| (x, y));
            for (x, y) in (0..width).step_by(40).flat_map(column) {
                let light = if (x + y) % 80 == 0 { 1.0 } else { 0.5 };
                let wave =
                    |phase: f32| light * (0.6 + 0.4 * (0.002 * (x + y) as f32 + phase).cos());
                let mut fill = vk::ClearAttachment::default().aspect_mask(COLOR);
                fill.clear_value.color.float32 = [wave(2.6), wave(4.2), wave(5.6), 1.0];
                let mut tile = vk::ClearRect::default().layer_count(1);
                tile.rect.offset = vk::Offset2D { x: x as i32, y: y as i32 };
                tile.rect.extent = self.extent.width(40.min(width - x)).height(40.min(height - y));
                device.cmd_clear_attachments(commands, &[fill], &[tile]);
            }
            device.cmd_end_render_pass(commands);

            // ASHFX: outside a pass, list the effects, and give the image's state before and after.
            let mut frame = self.fx.begin_frame(target, time)?;
            frame.draw(player)?;
            let exit = if read { ImageState::TRANSFER_SRC } else { ImageState::PRESENT };
            frame.record(commands, ImageState::COLOR_ATTACHMENT, exit)?;

            let staging = read.then(|| self.create_staging()).transpose()?;
            if let Some((buffer, _)) = staging {
                let mut all = vk::BufferImageCopy::default().image_extent(self.extent.into());
                all.image_subresource = all.image_subresource.aspect_mask(COLOR).layer_count(1);
                self.device.cmd_copy_image_to_buffer(commands, raw, exit.layout(), buffer, &[all]);
                let copied = vk::MemoryBarrier::default().src_access_mask(Access::TRANSFER_WRITE);
                let to_host = [copied.dst_access_mask(Access::HOST_READ)];
                let (from, to, flags) = (Stage::TRANSFER, Stage::HOST, Default::default());
                self.device.cmd_pipeline_barrier(commands, from, to, flags, &to_host, &[], &[]);
                // ASHFX: a recording with no effects is only the transition.
                self.fx.continue_frame(target)?.record(commands, exit, ImageState::PRESENT)?;
            }
            self.device.end_command_buffer(commands)?;
            let submit = vk::SubmitInfo::default()
                .wait_semaphores(from_ref(&acquired))
                .wait_dst_stage_mask(&[Stage::COLOR_ATTACHMENT_OUTPUT])
                .command_buffers(from_ref(&commands))
                .signal_semaphores(from_ref(&drawn));
            self.device.reset_fences(&[finished])?;
            self.device.queue_submit(self.queue, &[submit], finished)?;
            self.submitted += 1;
            let present = vk::PresentInfoKHR::default().wait_semaphores(from_ref(&drawn));
            let present =
                present.swapchains(from_ref(&self.swapchain)).image_indices(from_ref(&index));
            let presented = self.swapchains.queue_present(self.queue, &present);
            match presented {
                Err(OUT_OF_DATE) => self.is_stale = true,
                // "Suboptimal" is ignored: a turned screen may say so in every frame.
                other => _ = other?,
            }

            let Some((buffer, memory)) = staging else { return Ok(None) };
            self.device.device_wait_idle()?;
            let texels = self.device.map_memory(memory, 0, vk::WHOLE_SIZE, Default::default())?;
            let pixels = RgbImage::from_fn(self.extent.width, self.extent.height, |x, y| {
                let [b, g, r, _] =
                    *texels.cast::<[u8; 4]>().add((y * self.extent.width + x) as usize);
                [r, g, b].into()
            });
            self.device.destroy_buffer(buffer, None);
            self.device.free_memory(memory, None);
            Ok(Some(pixels))
        }
    }

    /// A buffer for `--screenshot` to read a frame through.
    fn create_staging(&self) -> Result<(vk::Buffer, vk::DeviceMemory)> {
        let size = 4 * u64::from(self.extent.width) * u64::from(self.extent.height);
        let info = vk::BufferCreateInfo::default().usage(vk::BufferUsageFlags::TRANSFER_DST);
        let wanted = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        // SAFETY: the memory is of a type and size that the buffer takes.
        unsafe {
            let buffer = self.device.create_buffer(&info.size(size), None)?;
            let needs = self.device.get_buffer_memory_requirements(buffer);
            let all = self.instance.get_physical_device_memory_properties(self.physical);
            let mut allowed = (0..32).filter(|index| needs.memory_type_bits & (1 << index) != 0);
            let kind = allowed.find(|&i| all.memory_types[i].property_flags.contains(wanted));
            let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size);
            let info = info.memory_type_index(kind.context("no memory can be mapped")? as u32);
            let memory = self.device.allocate_memory(&info, None)?;
            self.device.bind_buffer_memory(buffer, memory, 0)?;
            Ok((buffer, memory))
        }
    }

    fn destroy(mut self) -> Result<()> {
        self.drop_images()?;
        drop(self.fx); // ASHFX: with the GPU idle, and before the device.
        // SAFETY: the GPU is idle, and each goes before what it was made from.
        unsafe {
            for (_, acquired, finished) in self.slots {
                self.device.destroy_semaphore(acquired, None);
                self.device.destroy_fence(finished, None);
            }
            self.device.destroy_command_pool(self.pool, None);
            self.device.destroy_render_pass(self.pass, None);
            self.swapchains.destroy_swapchain(self.swapchain, None);
            self.device.destroy_device(None);
            self.surfaces.destroy_surface(self.surface, None);
            if let Some((utils, messenger)) = self.messenger {
                utils.destroy_debug_utils_messenger(messenger, None);
            }
            self.instance.destroy_instance(None);
        }
        Ok(())
    }
}

fn create_pass(device: &ash::Device) -> Result<vk::RenderPass> {
    let layout = vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL;
    let image = vk::AttachmentDescription::default().format(FORMAT).final_layout(layout);
    let image = image.samples(vk::SampleCountFlags::TYPE_1);
    let images = [image.load_op(vk::AttachmentLoadOp::DONT_CARE)];
    let colors = [vk::AttachmentReference { attachment: 0, layout }];
    let subpasses = [vk::SubpassDescription::default().color_attachments(&colors)];
    let acquired = [vk::SubpassDependency::default()
        .src_subpass(vk::SUBPASS_EXTERNAL)
        .src_stage_mask(Stage::COLOR_ATTACHMENT_OUTPUT)
        .dst_stage_mask(Stage::COLOR_ATTACHMENT_OUTPUT)
        .dst_access_mask(Access::COLOR_ATTACHMENT_WRITE)];
    let info = vk::RenderPassCreateInfo::default().attachments(&images).subpasses(&subpasses);
    // SAFETY: the subpass refers to the one attachment.
    Ok(unsafe { device.create_render_pass(&info.dependencies(&acquired), None) }?)
}

static HAS_MESSAGES: AtomicBool = AtomicBool::new(false);

/// # Safety
///
/// `data` is valid, as it is when the validation layer calls.
unsafe extern "system" fn report(_: Level, _: Topic, data: Message, _: *mut c_void) -> vk::Bool32 {
    // SAFETY: the caller's promise.
    eprintln!("{:?}", unsafe { (*data).message_as_c_str() }.unwrap_or_default());
    HAS_MESSAGES.store(true, Ordering::Relaxed);
    vk::FALSE
}
type Message<'a> = *const vk::DebugUtilsMessengerCallbackDataEXT<'a>;

struct App {
    options: Options,
    engine: Option<Engine>,
    player: Player, // ASHFX: plays effects that are fired and forgotten.
    start: Instant,
    pointer: Vec2,
    /// When it next fires by itself. After a click, never.
    next_shot: f64,
}

impl App {
    fn handle(&mut self, event: WindowEvent) -> Result<()> {
        let Some(engine) = &mut self.engine else { return Ok(()) };
        let Options { frames, screenshot, .. } = &self.options;
        let fixed = frames.map(|_| f64::from(engine.submitted) / 30.0);
        let now = fixed.unwrap_or(self.start.elapsed().as_secs_f64());
        let size = Vec2::from_array(engine.window.inner_size().into());
        let (mut shot, mut closes) = (None, false);
        match event {
            WindowEvent::CursorMoved { position: to, .. } => {
                self.pointer = Vec2::from_array(to.into())
            }
            WindowEvent::MouseInput { state, .. } if state.is_pressed() => {
                (shot, self.next_shot) = (Some(self.pointer), f64::INFINITY);
            }
            WindowEvent::RedrawRequested if now >= self.next_shot => {
                (shot, self.next_shot) = (Some(0.5 * size), now + 1.0);
            }
            WindowEvent::KeyboardInput { ref event, .. } => closes = event.logical_key == Escape,
            WindowEvent::CloseRequested => closes = true,
            WindowEvent::Resized(_) => {
                engine.is_stale = true;
                engine.window.request_redraw();
            }
            _ => {}
        }
        if let Some(center) = shot {
            let ring = Shockwave::new(center, size.y).strength(1.0).width(0.15); // ASHFX
            self.player.fire_shockwave(now, ring, Tween::new(1.5).easing(Easing::Out))?; // ASHFX
        }
        if !closes && event != WindowEvent::RedrawRequested {
            return Ok(());
        }
        let is_last = closes || *frames == Some(engine.submitted + 1);
        let pixels = engine.draw(now, &self.player, is_last && screenshot.is_some())?;
        if closes || *frames == Some(engine.submitted) {
            self.engine.take().map(Engine::destroy).transpose()?;
            ensure!(!HAS_MESSAGES.load(Ordering::Relaxed), "validation gave messages");
            let Some(path) = screenshot else { return Ok(()) };
            ensure!(path.is_file() || !path.exists(), "{} is not a regular file", path.display());
            let mut file = AtomicWriteFile::open(path)
                .with_context(|| format!("cannot write {}", path.display()))?;
            pixels.context("no frame to save")?.write_with_encoder(PngEncoder::new(&mut file))?;
            file.commit()?;
        }
        Ok(())
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let title = "ashfx: click for a shockwave, Esc to quit";
        let window =
            or_exit(event_loop.create_window(Window::default_attributes().with_title(title)));
        self.engine = Some(or_exit(Engine::new(window, self.options.validate)));
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        or_exit(self.handle(event));
        if self.engine.is_none() {
            event_loop.exit();
        }
    }
}

fn or_exit<T>(result: Result<T, impl std::fmt::Display>) -> T {
    result.map_err(|error| eprintln!("error: {error:#}")).unwrap_or_else(|()| std::process::exit(1))
}

fn main() {
    let (options, player, start) = (clap::Parser::parse(), Player::new(), Instant::now());
    let mut app = App { options, engine: None, player, start, pointer: Vec2::ZERO, next_shot: 0.0 };
    let event_loop = EventLoop::new().ok().context("there is no display to open a window on");
    or_exit(or_exit(event_loop).run_app(&mut app));
}
