//! What a host can take charge of: memory, pipelines, labels and timing.

use std::{
    ptr::null_mut,
    sync::{
        Arc, Mutex,
        atomic::{AtomicU32, Ordering::Relaxed},
    },
    time::Duration,
};

use ashfx::{
    ImageState, Manga, MemoryAllocator, MemoryBlock, MemoryRequest, Renderer, TimingKind,
    ash::{self, prelude::VkResult, vk},
};
use support::{
    COLOR, GpuExt, ImageExt, Picture, REST, RGBA8, Rig, SIZE,
    busy::{Busy, camera},
    image_info, on_gpu, on_modern_gpu, rect, renderer, run,
    spy::{Spy, watched_device, watched_instance},
    validated,
};

fn busy_picture(rig: &mut Rig) -> Picture {
    let busy = Busy::new(&mut rig.fx).unwrap();
    rig.view = rig.view.camera(camera());
    rig.fill(&Picture::busy(SIZE));
    rig.frame(0.5, |frame| busy.draw(frame).unwrap());
    rig.read()
}

#[test]
fn validation_speaks_of_a_planted_hazard() {
    let verdict = validated(None, |gpu| {
        let mut rig = Rig::new(gpu);
        let (layout, range) =
            (vk::ImageLayout::GENERAL, vk::ImageSubresourceRange::default().aspect_mask(COLOR));
        let cleared = ImageState::new(
            layout,
            vk::PipelineStageFlags::TRANSFER,
            vk::AccessFlags::TRANSFER_WRITE,
        );
        // The layout is right, but the clear's write is left out.
        let untrue =
            ImageState::new(layout, vk::PipelineStageFlags::TOP_OF_PIPE, vk::AccessFlags::empty());
        // SAFETY: the hazard only makes pixels undefined, and none is read.
        run(gpu, |commands| unsafe {
            rig.image.transition(commands, COLOR, REST, cleared);
            gpu.device.cmd_clear_color_image(
                commands,
                rig.image.handle,
                layout,
                &Default::default(),
                &[range.level_count(1).layer_count(1)],
            );
            let mut frame = rig.fx.begin_frame(rig.target, 0.0).unwrap();
            frame.draw(&Manga::new(1.0)).unwrap();
            frame.record(commands, untrue, REST).unwrap();
        });
    });
    let messages = verdict.unwrap_err().to_string();
    assert!(
        messages.contains("WRITE_AFTER_WRITE") || messages.contains("WRITE-AFTER-WRITE"),
        "{messages}"
    );
}

#[test]
fn validation_speaks_of_a_leak() {
    let verdict = validated(None, |gpu| {
        // SAFETY: the device is alive.
        unsafe { gpu.device.create_fence(&Default::default(), None) }.unwrap();
    });
    assert!(verdict.unwrap_err().to_string().contains("VkFence"));
}

/// One `VkDeviceMemory` for each request.
struct Plain {
    device: ash::Device,
    properties: vk::PhysicalDeviceMemoryProperties,
    live: Arc<AtomicU32>,
}

// SAFETY: each block is memory of its own, of a type that the request allows.
unsafe impl MemoryAllocator for Plain {
    fn allocate(&mut self, request: &MemoryRequest<'_>) -> VkResult<MemoryBlock> {
        use vk::MemoryPropertyFlags as Flags;
        assert!(request.name.starts_with("ashfx "));
        let flags = if request.host_visible {
            Flags::HOST_VISIBLE | Flags::HOST_COHERENT
        } else {
            Flags::DEVICE_LOCAL
        };
        let fits = |index: &u32| {
            request.requirements.memory_type_bits >> index & 1 == 1
                && self.properties.memory_types[*index as usize].property_flags.contains(flags)
        };
        let info = vk::MemoryAllocateInfo::default()
            .allocation_size(request.requirements.size)
            .memory_type_index((0..32).find(fits).unwrap());
        self.live.fetch_add(1, Relaxed);
        // SAFETY: the device is alive, and only host-visible memory is mapped.
        unsafe {
            let memory = self.device.allocate_memory(&info, None)?;
            let map = || self.device.map_memory(memory, 0, vk::WHOLE_SIZE, Default::default());
            Ok(MemoryBlock::new(
                memory,
                0,
                if request.host_visible { map()? } else { null_mut() },
                0,
            ))
        }
    }

    fn free(&mut self, block: MemoryBlock) {
        self.live.fetch_sub(1, Relaxed);
        // SAFETY: the library is done with it.
        unsafe { self.device.free_memory(block.memory, None) }
    }
}

#[test]
fn a_host_with_dynamic_rendering_synchronization2_and_its_own_allocator() {
    on_modern_gpu(|gpu| {
        let live = Arc::new(AtomicU32::new(0));
        // SAFETY: the physical device is alive.
        let properties =
            unsafe { gpu.instance.raw.get_physical_device_memory_properties(gpu.physical.handle) };
        let allocator = Plain { device: gpu.device.clone(), properties, live: live.clone() };
        // SAFETY: the device outlives the renderer.
        let fx = unsafe { Renderer::new(gpu.renderer_desc(1).allocator(allocator)) }.unwrap();
        let mut rig = Rig::of(gpu, fx, image_info(RGBA8, SIZE));
        let (busy, view) = (Busy::new(&mut rig.fx).unwrap(), rig.image.view(COLOR).unwrap());

        let drawn = ImageState::COLOR_ATTACHMENT;
        let to_attachment = [vk::ImageMemoryBarrier2::default()
            .image(rig.image.handle)
            .subresource_range(
                vk::ImageSubresourceRange::default()
                    .aspect_mask(COLOR)
                    .level_count(1)
                    .layer_count(1),
            )
            .src_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
            .dst_stage_mask(vk::PipelineStageFlags2::COLOR_ATTACHMENT_OUTPUT)
            .dst_access_mask(vk::AccessFlags2::COLOR_ATTACHMENT_WRITE)
            .new_layout(drawn.layout())];
        let green = [vk::RenderingAttachmentInfo::default()
            .image_view(*view)
            .image_layout(drawn.layout())
            .load_op(vk::AttachmentLoadOp::CLEAR)
            .clear_value(vk::ClearValue {
                color: vk::ClearColorValue { float32: [0.0, 1.0, 0.0, 1.0] },
            })];
        let pass = vk::RenderingInfo::default()
            .render_area(rect(0, 0, SIZE.x, SIZE.y))
            .layer_count(1)
            .color_attachments(&green);
        // SAFETY: `run` is recording, and the host's pass leaves the state that is declared.
        run(gpu, |commands| unsafe {
            gpu.device.cmd_pipeline_barrier2(
                commands,
                &vk::DependencyInfo::default().image_memory_barriers(&to_attachment),
            );
            gpu.device.cmd_begin_rendering(commands, &pass);
            gpu.device.cmd_end_rendering(commands);
            let mut frame = rig.fx.begin_frame(rig.view.camera(camera()), 0.5).unwrap();
            busy.draw(&mut frame).unwrap();
            frame.record(commands, drawn, REST).unwrap();
        });

        let mut usual = Rig::new(gpu);
        let busy = Busy::new(&mut usual.fx).unwrap();
        usual.view = usual.view.camera(camera());
        usual.fill(&Picture::plain(SIZE, [0, 255, 0, 255]));
        usual.frame(0.5, |frame| busy.draw(frame).unwrap());
        assert_eq!(rig.read(), usual.read());
        assert_eq!(live.load(Relaxed), rig.fx.memory().allocations);
        drop(rig);
        assert_eq!(live.load(Relaxed), 0);
    });
}

#[test]
fn a_shared_allocator_a_pipeline_cache_and_no_debug_utils() {
    on_gpu(|gpu| {
        let allocator = Arc::new(Mutex::new(gpu.new_allocator().unwrap()));
        let allocated = || allocator.lock().unwrap().generate_report().allocations.len() as u32;
        // SAFETY: the device and the cache outlive the renderer.
        unsafe {
            let cache = gpu.device.create_pipeline_cache(&Default::default(), None).unwrap();
            let desc = gpu.renderer_desc(1).gpu_allocator(allocator.clone()).pipeline_cache(cache);
            let mut rig = Rig::of(
                gpu,
                Renderer::new(desc.debug_utils(false)).unwrap(),
                image_info(RGBA8, SIZE),
            );
            assert_eq!(busy_picture(&mut rig), busy_picture(&mut Rig::new(gpu)));
            assert_eq!(allocated(), rig.fx.memory().allocations);
            drop(rig);
            gpu.device.destroy_pipeline_cache(cache, None);
        }
        assert_eq!(allocated(), 0);
    });
}

#[test]
fn timings_arrive_as_many_frames_late_as_are_in_flight() {
    on_gpu(|gpu| {
        let mut rig = Rig::of(gpu, renderer(gpu, 3), image_info(RGBA8, SIZE));
        let busy = Busy::new(&mut rig.fx).unwrap();
        rig.view = rig.view.camera(camera());
        rig.fx.enable_timing(gpu.queue_family).unwrap();
        let mut stats = Vec::new();
        for index in 0..5 {
            stats.push(rig.frame(f64::from(index) / 10.0, |frame| busy.draw(frame).unwrap()));
            assert_eq!(rig.fx.timings().count() > 0, index >= 3);
        }
        let of = |kind| rig.fx.timings().filter(move |timing| timing.kind == kind);
        let mut effects: Vec<_> =
            of(TimingKind::Effect).map(|it| (it.effect.unwrap(), it.label)).collect();
        effects.sort_unstable();
        effects.dedup();
        let labels: Vec<_> = effects.into_iter().map(|(_, label)| label).collect();
        assert_eq!(
            labels,
            ["whirlpool", "cloak", "sprite", "trail", "shockwave: hit", "cloak", "manga"]
        );
        assert_eq!(
            (of(TimingKind::Wave).count(), of(TimingKind::Steps).count()),
            (stats[1].waves as usize, 1)
        );
        let total = |kind| of(kind).map(|timing| timing.duration).sum::<Duration>();
        assert!(total(TimingKind::Wave) > Duration::ZERO);
        rig.fx.disable_timing();
        assert_eq!(rig.fx.timings().count(), 0);
    });
}

#[test]
fn timings_follow_a_timestamp_period_that_changes() {
    on_gpu(|gpu| {
        let (device, instance) = (watched_device(gpu), watched_instance(gpu));
        let desc = ashfx::RendererDesc::new(&instance, gpu.physical.handle, &device, 1);
        // SAFETY: the device outlives the renderer, and each frame is waited for.
        let fx = unsafe { Renderer::new(desc) }.unwrap();
        let mut rig = Rig::of(gpu, fx, image_info(RGBA8, SIZE));
        rig.fx.enable_timing(gpu.queue_family).unwrap();
        let manga = Manga::new(1.0);
        rig.draw(0.0, &[&manga]);
        for period in [0, 1_000_003, 0, 999_983] {
            Spy::with(|spy| spy.timestamp_period = Some(period as f32));
            rig.draw(0.0, &[&manga]);
            let total: u128 = rig.fx.timings().map(|timing| timing.duration.as_nanos()).sum();
            assert!(total.is_multiple_of(period) && total >= period, "{total} ns at {period}");
        }
    });
}
