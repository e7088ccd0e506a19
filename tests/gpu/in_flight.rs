//! Frames that overlap on the GPU, and frames that never get there.

use std::{collections::VecDeque, rc::Rc};

use ashfx::{
    Renderer, Sprite, TargetId, View,
    ash::vk,
    glam::{UVec2, Vec2},
};
use ashfx_host::{Gpu, Image};
use proptest::{
    prelude::Rng,
    test_runner::{RngAlgorithm, TestRng},
};
use support::{
    ImageExt, Picture, REST, RGBA8, Rig, SIZE,
    busy::{Busy, camera, square},
    image, image_info, on_gpu, read, rect, renderer, texture, upload,
};

/// A command buffer that is waited for when it is dropped, and no sooner.
struct Flight {
    gpu: Rc<Gpu>,
    commands: vk::CommandBuffer,
    fence: Option<vk::Fence>,
    /// Images that were removed before this frame ended.
    keeps: Vec<Image>,
}

impl Flight {
    fn record(gpu: &Rc<Gpu>, record: impl FnOnce(vk::CommandBuffer)) -> Self {
        let info = vk::CommandBufferAllocateInfo::default()
            .command_pool(gpu.command_pool)
            .command_buffer_count(1);
        // SAFETY: the buffer is new.
        unsafe {
            let commands = gpu.device.allocate_command_buffers(&info).unwrap()[0];
            gpu.device.begin_command_buffer(commands, &Default::default()).unwrap();
            record(commands);
            gpu.device.end_command_buffer(commands).unwrap();
            Self { gpu: gpu.clone(), commands, fence: None, keeps: Vec::new() }
        }
    }

    fn submit(&mut self) {
        let (device, commands) = (&self.gpu.device, [self.commands]);
        // SAFETY: the buffer is recorded, and submitted once.
        unsafe {
            let fence = *self.fence.insert(device.create_fence(&Default::default(), None).unwrap());
            device
                .queue_submit(
                    self.gpu.queue,
                    &[vk::SubmitInfo::default().command_buffers(&commands)],
                    fence,
                )
                .unwrap();
        }
    }
}

impl Drop for Flight {
    fn drop(&mut self) {
        // SAFETY: it is waited for before it is freed.
        unsafe {
            if let Some(fence) = self.fence {
                self.gpu.device.wait_for_fences(&[fence], true, u64::MAX).unwrap();
                self.gpu.device.destroy_fence(fence, None);
            }
            self.gpu.device.free_command_buffers(self.gpu.command_pool, &[self.commands]);
        }
    }
}

/// One frame with two views, side by side.
fn two_views(
    fx: &mut Renderer,
    commands: vk::CommandBuffer,
    target: TargetId,
    size: UVec2,
    busy: Busy,
    time: f64,
) {
    for left in [0, size.x / 2] {
        let view =
            View::new(target).camera(camera()).viewport(rect(left as i32, 0, size.x / 2, size.y));
        let mut frame =
            if left == 0 { fx.begin_frame(view, time) } else { fx.continue_frame(view) }.unwrap();
        busy.draw(&mut frame).unwrap();
        // SAFETY: the flight is recording, and targets rest in `REST`.
        unsafe { frame.record(commands, REST, REST) }.unwrap();
    }
}

#[test]
fn nothing_is_freed_or_overwritten_while_three_frames_are_unfinished() {
    on_gpu(|gpu| {
        let pictures = |in_flight: usize| {
            let mut fx = renderer(gpu, in_flight as u32);
            let mut busy = Busy::new(&mut fx).unwrap();
            let sizes = (0..9).map(|index| UVec2::new(300 + 2 * index, 96));
            let images: Vec<_> = sizes.map(|size| image(gpu, image_info(RGBA8, size))).collect();
            images.iter().for_each(|image| {
                upload(gpu, image, Picture::busy(image.size()).pixels.as_flattened(), REST)
            });
            // A frame is submitted only when it must be finished, which is as late as a GPU can be.
            let mut flights = VecDeque::<Flight>::new();
            for (index, image) in (0u8..).zip(&images) {
                if flights.len() == in_flight {
                    flights.pop_front().unwrap().submit();
                }
                // SAFETY: the images outlive the renderer.
                let target = unsafe { fx.add_target(&image.target_desc()) }.unwrap();
                let time = f64::from(index) / 20.0;
                flights.push_back(Flight::record(gpu, |commands| {
                    two_views(&mut fx, commands, target, image.size(), busy, time)
                }));
                fx.remove_target(target).unwrap();
                fx.remove_texture(busy.texture).unwrap();
                fx.remove_mesh(busy.mesh).unwrap();
                busy.texture =
                    texture(&mut fx, &Picture::plain(UVec2::ONE, [20 * index, 0, 0, 255]));
                busy.mesh = square(&mut fx).unwrap();
                if index % 3 == 2 {
                    fx.resize_canvas(busy.canvas, UVec2::splat(30 + u32::from(index))).unwrap();
                }
            }
            flights.into_iter().for_each(|mut flight| flight.submit());
            images.iter().map(|image| read(image, 0)).collect::<Vec<_>>()
        };
        assert_eq!(pictures(3), pictures(1));
    });
}

#[test]
fn an_abandoned_frame_leaves_no_trace() {
    on_gpu(|gpu| {
        let picture = |abandons: bool| {
            let mut rig = Rig::of(gpu, renderer(gpu, 2), image_info(RGBA8, SIZE));
            let busy = Busy::new(&mut rig.fx).unwrap();
            rig.view = rig.view.camera(camera());
            for index in 0..4 {
                let time = f64::from(index) / 20.0;
                if abandons {
                    // The first of these holds every upload, and each an odd number of steps.
                    Flight::record(gpu, |commands| {
                        two_views(&mut rig.fx, commands, rig.target, SIZE, busy, time + 0.01)
                    });
                    rig.fx.abandon_frame();
                    busy.draw(&mut rig.fx.begin_frame(rig.view, time + 0.02).unwrap()).unwrap();
                }
                rig.fill(&Picture::busy(SIZE));
                rig.frame(time, |frame| busy.draw(frame).unwrap());
            }
            rig.read()
        };
        assert_eq!(picture(true), picture(false));
    });
}

#[test]
fn soak() {
    let setting =
        |name, usual: u32| std::env::var(name).map_or(usual, |value| value.parse().unwrap());
    let (operations, seed) = (setting("SOAK_OPERATIONS", 2000), setting("SOAK_SEED", 1));
    let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &seed.to_le_bytes().repeat(8));
    let mut below = |limit: u32| random.next_u32() % limit;
    on_gpu(|gpu| {
        let mut fx = renderer(gpu, 3);
        let new_target = |fx: &mut Renderer, size: UVec2, format| {
            // Its first recording takes it from UNDEFINED, since a wait here would end all flights.
            let image = Image::new(gpu, image_info(format, size)).unwrap();
            // SAFETY: a flight keeps the image once it is removed.
            (unsafe { fx.add_target(&image.target_desc()) }.unwrap(), image, false)
        };
        let mut targets = [(); 3].map(|()| new_target(&mut fx, SIZE, RGBA8));
        let mut sets = [(); 3].map(|()| Busy::new(&mut fx).unwrap());
        let (mut flights, mut removed) = (VecDeque::<Flight>::new(), Vec::new());
        let (mut time, mut most) = (0.0, [0; 2]);
        for operation in 0..operations {
            let (size, index) = (UVec2::new(32 + 2 * below(32), 16 + below(48)), below(3) as usize);
            match below(10) {
                0 => {
                    let format = [RGBA8, vk::Format::B8G8R8A8_SRGB][below(2) as usize];
                    let (target, image, _) =
                        std::mem::replace(&mut targets[index], new_target(&mut fx, size, format));
                    fx.remove_target(target).unwrap();
                    removed.push(image);
                }
                1 => {
                    let old = std::mem::replace(&mut sets[index], Busy::new(&mut fx).unwrap());
                    fx.remove_canvas(old.canvas)
                        .and(fx.remove_mesh(old.mesh))
                        .and(fx.remove_texture(old.texture))
                        .unwrap();
                }
                2 => fx.resize_canvas(sets[index].canvas, size).unwrap(),
                3 => fx.reset_canvas(sets[index].canvas).unwrap(),
                4 if below(2) == 0 => fx.enable_timing(gpu.queue_family).unwrap(),
                4 => fx.disable_timing(),
                5 => {
                    let swapped = texture(&mut fx, &Picture::plain(size / 8, [9; 4]));
                    fx.remove_texture(std::mem::replace(&mut sets[index].texture, swapped))
                        .unwrap();
                }
                kind => {
                    if flights.len() == 3 {
                        flights.pop_front();
                    }
                    time += 0.004;
                    let (target, _, is_defined) = &mut targets[below(3) as usize];
                    let mut flight = Flight::record(gpu, |commands| {
                        let mut frame = fx.begin_frame(*target, time).unwrap();
                        frame.draw(&Sprite::new(Vec2::splat(8.0), Vec2::splat(16.0))).unwrap();
                        let entry = if *is_defined { REST } else { ashfx::ImageState::UNDEFINED };
                        // SAFETY: the flight is recording, and the states are tracked here.
                        unsafe { frame.record(commands, entry, REST) }.unwrap();
                        let mut frame =
                            fx.continue_frame(View::new(*target).camera(camera())).unwrap();
                        sets[index].draw(&mut frame).unwrap();
                        // SAFETY: as above.
                        unsafe { frame.record(commands, REST, REST) }.unwrap();
                    });
                    if kind == 6 {
                        fx.abandon_frame();
                    } else {
                        *is_defined = true;
                        flight.keeps.append(&mut removed);
                        flight.submit();
                        flights.push_back(flight);
                    }
                }
            }
            let most = &mut most[usize::from(operation >= operations / 2)];
            *most = fx.memory().total().max(*most);
        }
        assert!(most[1] < most[0] + most[0] / 4, "the most memory in each half: {most:?}");
    });
}
