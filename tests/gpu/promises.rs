//! The promises to the host, proved by counting calls and by making them fail.

use ashfx::{
    CanvasDesc, Clip, Cloak, Error, Facing, Manga, Player, Rect, Renderer, RendererDesc, Shockwave,
    Sprite, Stats, TargetId, Trail, Tween, View, WarmUpDesc, Whirlpool,
    ash::{self, vk},
    glam::{UVec2, Vec2, Vec3, vec2},
};
use ashfx_host::{Gpu, Image};
use support::{
    ImageExt, Picture, REST, RGBA8, Rig, SIZE,
    busy::{Busy, camera},
    image, image_info, on_gpu, read, renderer, run,
    spy::{Spy, heap_allocations, watched_device},
    texture, upload,
};

const CREATIONS: [&str; 2] = ["vkCreate", "vkAllocate"];

fn watched_renderer(
    gpu: &Gpu,
    device: &ash::Device,
    frames_in_flight: u32,
) -> ashfx::Result<Renderer> {
    let desc = RendererDesc::new(&gpu.instance.raw, gpu.physical.handle, device, frames_in_flight);
    // SAFETY: the device outlives the renderer, and each frame is waited for.
    unsafe { Renderer::new(desc.debug_utils(true)) }
}

#[test]
fn a_steady_frame_creates_nothing_and_no_call_submits_or_waits() {
    on_gpu(|gpu| {
        let fx = watched_renderer(gpu, &watched_device(gpu), 2).unwrap();
        let mut rig = Rig::of(gpu, fx, image_info(RGBA8, SIZE));
        let (busy, mut player) = (Busy::new(&mut rig.fx).unwrap(), Player::new());
        rig.view = rig.view.camera(camera());
        rig.fx.enable_timing(gpu.queue_family).unwrap();
        let mut frame = |index: u32| {
            let time = f64::from(index) / 60.0;
            if index.is_multiple_of(10) {
                player
                    .fire_shockwave(time, Shockwave::new(vec2(60.0, 40.0), 80.0), Tween::new(0.3))
                    .unwrap();
                player.fire_manga(time, Manga::new(1.0), Tween::new(0.1)).unwrap();
            }
            rig.frame(time, |frame| busy.draw(frame).and_then(|()| frame.draw(&player)).unwrap());
        };
        let counts = || (Spy::calls(&CREATIONS), heap_allocations());
        let at_first = counts();
        (0..70).for_each(&mut frame);
        let warm = counts();
        assert!(warm.0 > at_first.0 && warm.1 > at_first.1, "both are being counted");
        (70..130).for_each(&mut frame);
        assert_eq!(counts(), warm);
        drop(rig);
        assert_eq!(Spy::calls(&["Queue", "Wait", "Fence", "Semaphore", "CommandPool"]), 0);
    });
}

#[test]
fn after_prepare_the_first_frame_creates_no_object() {
    on_gpu(|gpu| {
        let fx = watched_renderer(gpu, &watched_device(gpu), 2).unwrap();
        let mut rig = Rig::of(gpu, fx, image_info(RGBA8, SIZE));
        let busy = Busy::new(&mut rig.fx).unwrap();
        rig.view = rig.view.camera(camera());
        let clips = ["explosion", "heavy-hit", "frosted-panel", "low-health"].map(|name| {
            Clip::load(&mut rig.fx, support::repository(&format!("clips/{name}.toml"))).unwrap()
        });
        let desc = clips.iter().fold(WarmUpDesc::new(rig.view), WarmUpDesc::clip);
        rig.fx.prepare(rig.view).unwrap();
        let desc = desc.instance(Cloak::on_mesh(busy.mesh, Default::default()));
        assert_eq!(rig.fx.warm_up(&desc).unwrap().left(), 0);
        let prepared = Spy::calls(&CREATIONS);
        for time in [0.0, 0.02, 0.04] {
            rig.frame(time, |frame| busy.draw(frame).unwrap());
        }
        let pool = Whirlpool::new(Default::default(), (9.0, 9.0).into());
        let fall = Trail::new(busy.canvas, Rect::new(0.0, 0.0, 48.0, 40.0)).inverted(true);
        rig.draw(0.06, &[&pool, &pool.shore_foam(1.0), &fall]);
        rig.draw(0.08, &[&fall.refraction(4.0)]);
        let ring = Facing::Upright(Vec3::Y).of(Shockwave::in_world(Default::default(), 2.0));
        assert_eq!(rig.draw(0.1, &[&ring]).draws, 1);
        rig.draw(0.1, &[&ring, &pool, &ring]);
        assert_eq!(Spy::calls(&CREATIONS), prepared);
    });
}

#[test]
fn the_statistics_count_what_is_recorded() {
    on_gpu(|gpu| {
        let fx = watched_renderer(gpu, &watched_device(gpu), 1).unwrap();
        let mut rig = Rig::of(gpu, fx, image_info(RGBA8, SIZE));
        let busy = Busy::new(&mut rig.fx).unwrap();
        rig.view = rig.view.camera(camera());
        let calls = || {
            ["BeginRenderPass", "PipelineBarrier", "BindPipeline", "CopyImage"]
                .map(|name| Spy::calls(&[name]) as u32)
        };
        let since = |before: [u32; 4]| std::array::from_fn::<_, 4, _>(|i| calls()[i] - before[i]);
        rig.draw(0.0, &[]);
        assert_eq!(calls(), [0; 4], "no draws, no work");
        rig.frame(0.0, |frame| busy.draw(frame).unwrap());

        let before = calls();
        let Stats { passes, barriers, steps, .. } =
            rig.frame(0.1, |frame| busy.draw(frame).unwrap());
        assert_eq!((&since(before)[..2], steps), (&[passes, barriers][..], 1));

        let before = calls();
        rig.frame(0.1, |frame| {
            for x in [8.0, 56.0, 104.0, 152.0] {
                frame.draw(&Shockwave::new(vec2(x, 24.0), 8.0).strength(0.1)).unwrap();
                frame.draw(&Sprite::new(vec2(x, 72.0), Vec2::splat(8.0))).unwrap();
            }
        });
        assert_eq!(since(before), [1, 3, 2, 1], "one wave, with each pipeline bound once");
    });
}

/// Each step of a renderer's life goes through `attempt`, which may run it more than once.
fn life(gpu: &Gpu, device: &ash::Device, image: &Image, attempts: u32) -> ashfx::Result<()> {
    fn attempt<T>(attempts: u32, mut step: impl FnMut() -> ashfx::Result<T>) -> ashfx::Result<T> {
        (1..attempts).fold(step(), |result, _| result.or_else(|_| step()))
    }
    let mut fx = attempt(attempts, || watched_renderer(gpu, device, 1))?;
    // SAFETY: the image outlives the renderer.
    let target: TargetId = attempt(attempts, || unsafe { fx.add_target(&image.target_desc()) })?;
    let busy = attempt(attempts, || Busy::new(&mut fx))?;
    attempt(attempts, || fx.resize_canvas(busy.canvas, UVec2::new(24, 20)))?;
    fx.enable_timing(gpu.queue_family)?;
    for time in [0.0, 0.05] {
        attempt(attempts, || {
            let mut frame = fx.begin_frame(View::new(target).camera(camera()), time)?;
            busy.draw(&mut frame)?;
            // SAFETY: `run` is recording. It submits even after an error, which must record nothing.
            run(gpu, |commands| unsafe { frame.record(commands, REST, REST) })
        })?;
    }
    Ok(())
}

#[test]
fn each_call_that_can_fail_fails_cleanly_and_can_be_tried_again() {
    on_gpu(|gpu| {
        let (image, background) = (image(gpu, image_info(RGBA8, SIZE)), Picture::busy(SIZE));
        let live = |fail, attempts| {
            upload(gpu, &image, background.pixels.as_flattened(), REST);
            let device = watched_device(gpu);
            Spy::with(|spy| spy.fail = fail);
            life(gpu, &device, &image, attempts)
        };
        live(None, 1).unwrap();
        let (calls, expected) = (Spy::with(|spy| spy.fallible_calls), read(&image, 0));
        assert!(calls > 100, "{calls}");
        for call in 0..calls {
            // The device is lost for good, or memory runs out just once.
            let lost = live(Some((call..u64::MAX, vk::Result::ERROR_DEVICE_LOST)), 1);
            assert!(matches!(lost, Err(Error::Vulkan { .. })), "call {call}: {lost:?}");
            live(Some((call..call + 1, vk::Result::ERROR_OUT_OF_DEVICE_MEMORY)), 2).unwrap();
            assert_eq!(read(&image, 0), expected, "call {call}");
        }
    });
}

#[test]
fn a_thousand_resizes_keep_memory_bounded() {
    on_gpu(|gpu| {
        let fx = watched_renderer(gpu, &watched_device(gpu), 3).unwrap();
        let mut rig = Rig::of(gpu, fx, image_info(RGBA8, SIZE));
        let canvas = rig.fx.add_canvas(&CanvasDesc::new(SIZE)).unwrap();
        let mut most = [0; 2];
        for index in 0..1000 {
            let size = UVec2::new(40 + index * 7 % 50, 30 + index * 13 % 50);
            rig.fx.remove_target(rig.target).unwrap();
            rig.image = image(gpu, image_info(RGBA8, size));
            // SAFETY: the rig keeps the image.
            rig.target = unsafe { rig.fx.add_target(&rig.image.target_desc()) }.unwrap();
            rig.view = rig.target.into();
            rig.fx.resize_canvas(canvas, size).unwrap();
            // For a while the window is minimised, and nothing is drawn.
            if !(600..900).contains(&index) {
                rig.draw(0.0, &[&Shockwave::new(Vec2::splat(20.0), 16.0)]);
            }
            let most = &mut most[usize::from(index >= 100)];
            *most = rig.fx.memory().total().max(*most);
        }
        assert!(most[1] <= most[0], "{most:?}");
        assert_eq!(Spy::calls(&["vkCreateDescriptorPool"]), 3, "one for each frame in flight");
    });
}

#[test]
fn thousands_of_textures_grow_the_pools_once() {
    on_gpu(|gpu| {
        let fx = watched_renderer(gpu, &watched_device(gpu), 1).unwrap();
        let mut rig = Rig::of(gpu, fx, image_info(RGBA8, UVec2::new(50, 40)));
        let expected = Picture::busy(rig.image.size());
        let mut round = || {
            let textures: Vec<_> = expected
                .pixels
                .iter()
                .map(|&color| texture(&mut rig.fx, &Picture::plain(UVec2::ONE, color)))
                .collect();
            rig.frame(0.0, |frame| {
                for (index, &texture) in (0..).zip(&textures) {
                    let center = UVec2::new(index % 50, index / 50).as_vec2() + 0.5;
                    frame.draw(&Sprite::new(center, Vec2::ONE).sprite(texture)).unwrap();
                }
            });
            assert_eq!(rig.read(), expected);
            textures.into_iter().for_each(|texture| rig.fx.remove_texture(texture).unwrap());
            rig.draw(0.0, &[]);
            (rig.fx.memory(), Spy::calls(&["vkCreateDescriptorPool"]))
        };
        assert_eq!(round(), round());
    });
}

#[test]
fn targets_of_one_format_share_one_copy_of_the_viewport() {
    on_gpu(|gpu| {
        let mut rig = Rig::of(gpu, renderer(gpu, 1), image_info(RGBA8, UVec2::splat(512)));
        let other = image(gpu, image_info(RGBA8, UVec2::splat(512)));
        // SAFETY: the image outlives its recordings.
        let targets = [rig.target, unsafe { rig.fx.add_target(&other.target_desc()) }.unwrap()];
        for target in targets {
            rig.view = View::new(target).viewport(support::rect(100, 100, 256, 256));
            rig.draw(0.0, &[&Manga::new(1.0)]);
        }
        let memory = rig.fx.memory();
        assert!(
            (1 << 18..1 << 19).contains(&memory.screen_copies) && memory.depth == 0,
            "{memory:?}"
        );
        let small = image(gpu, image_info(RGBA8, UVec2::ONE));
        // SAFETY: as above.
        rig.view = unsafe { rig.fx.add_target(&small.target_desc()) }.unwrap().into();
        targets.into_iter().for_each(|target| rig.fx.remove_target(target).unwrap());
        rig.draw(0.0, &[]);
        assert_eq!(rig.fx.memory().screen_copies, 0);
    });
}
