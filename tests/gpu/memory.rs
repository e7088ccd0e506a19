//! What is held, and how often it is allocated, under the habits of real hosts.

use std::rc::Rc;

use ashfx::{
    Blur, CanvasDesc, Cloak, Effect, Manga, Quad, Renderer, Shape, Shockwave, Sprite, View,
    ViewTransform,
    glam::{UVec2, Vec2, uvec2},
};
use ashfx_host::{Gpu, Image};
use support::{
    ImageExt, Picture, REST, RGBA8, Rig, SIZE,
    busy::{Busy, camera},
    image, image_info, on_gpu, rect, renderer,
    spy::{Spy, heap_bytes, watched_device},
    texture,
};

use crate::filtered::Filtered;

/// Enough frames for what a spike took to be given back.
const A_WHILE: u32 = 250;

fn watched_rig(gpu: &Rc<Gpu>, size: UVec2) -> Rig {
    let device = watched_device(gpu);
    let desc = ashfx::RendererDesc::new(&gpu.instance.raw, gpu.physical.handle, &device, 3);
    // SAFETY: the device outlives the renderer, and each frame is waited for.
    Rig::of(gpu, unsafe { Renderer::new(desc) }.unwrap(), image_info(RGBA8, size))
}

fn wave() -> Shockwave {
    Shockwave::new(Vec2::splat(20.0), 16.0)
}

fn images_made() -> u64 {
    Spy::calls(&["vkBindImageMemory"])
}

fn bytes(size: UVec2) -> u64 {
    4 * u64::from(size.element_product())
}

fn rest(rig: &mut Rig, frames: u32) {
    (0..frames).for_each(|_| drop(rig.fx.begin_frame(rig.view, 0.0).unwrap()));
}

/// Records into a command buffer that is never submitted.
fn record_in_vain(gpu: &Gpu, frame: ashfx::Frame<'_>) {
    let given_up = gpu.run(|commands| {
        // SAFETY: `run` is recording, and submits nothing after an error.
        unsafe { frame.record(commands, REST, REST) }.unwrap();
        Err::<(), _>(anyhow::anyhow!("out of date"))
    });
    assert!(given_up.is_err());
}

/// One frame of a render graph, which has a target only while it draws on it.
fn on_fleeting_target(rig: &mut Rig, image: &Image, draw: impl FnOnce(&mut ashfx::Frame<'_>)) {
    // SAFETY: the frame is waited for.
    let target = unsafe { rig.fx.add_target(&image.target_desc()) }.unwrap();
    rig.view = View::new(target).camera(camera());
    rig.frame(0.0, draw);
    rig.fx.remove_target(target).unwrap();
}

#[test]
fn dynamic_resolution_settles_on_one_set_of_images() {
    on_gpu(|gpu| {
        let full = uvec2(512, 256);
        let mut rig = watched_rig(gpu, full);
        let busy = Busy::new(&mut rig.fx).unwrap();
        let mut cycle = || {
            let before = images_made();
            for step in (16..32).chain((17..=32).rev()) {
                let size = full * step / 32;
                let viewport = rect(0, 0, size.x, size.y);
                rig.view = View::new(rig.target).camera(camera()).viewport(viewport);
                rig.frame(0.0, |frame| busy.draw(frame).unwrap());
                assert!(rig.fx.memory().screen_copies <= 2 * bytes(full));
            }
            images_made() - before
        };
        assert!((3..16).contains(&cycle()));
        assert_eq!(cycle(), 0);
        let memory = rig.fx.memory();
        assert_eq!((memory.screen_copies, memory.depth), (bytes(full), 2 * bytes(full)));
    });
}

const FULL: UVec2 = uvec2(256, 144);

/// Lowers the resolution at once and step by step, and raises it again. `resize` sets the rig's view.
fn assert_resolution_is_free(gpu: &Rc<Gpu>, mut resize: impl FnMut(&mut Rig, UVec2)) {
    let mut rig = watched_rig(gpu, FULL);
    let (busy, filtered) = (Busy::new(&mut rig.fx).unwrap(), Filtered::new(&mut rig.fx));
    let quad = Quad::new(Vec2::splat(30.0), Vec2::splat(24.0));
    let blur = |sigma| Blur::new(sigma).center(Vec2::splat(30.0)).size(Vec2::splat(24.0));
    let blurs = [3.0, 4.0, 4.6, 6.0, 8.0, 9.0, 20.0].map(blur);
    let levels = filtered.levels(Shape::Quad(quad), 0.0, 3.0);
    let (passes, manga) = (filtered.passes(quad, Vec2::ONE, 5.0), Manga::new(0.5));
    let mut scenes: Vec<Vec<&dyn Effect>> = blurs.iter().map(|it| vec![it as _]).collect();
    scenes.push(vec![&levels, &blurs[3], &blurs[6]]);
    scenes.push(vec![&blurs[2], &passes, &levels, &manga, &manga]);

    for (index, effects) in scenes.iter().enumerate() {
        let mut show = |rig: &mut Rig, percent: u32| {
            let size = FULL * percent / 100;
            resize(rig, size);
            let zoom = ViewTransform::IDENTITY.with_scale(size.y as f32 / FULL.y as f32);
            rig.view = rig.view.camera(camera()).transform(zoom);
            rig.frame(0.0, |frame| {
                if index == scenes.len() - 1 {
                    busy.draw(frame).unwrap();
                }
                effects.iter().for_each(|effect| frame.draw(*effect).unwrap());
            });
            // So that a target has a long life.
            rest(rig, 2);
            (images_made(), rig.fx.memory().screen_copies)
        };
        let at_first = show(&mut rig, 100);
        for percent in [25, 100, 99, 93, 86, 79, 66, 58, 49, 44, 33, 19, 50, 75, 100] {
            assert_eq!(show(&mut rig, percent), at_first, "scene {index} at {percent}%");
        }
        // SAFETY: each frame was waited for.
        unsafe { rig.fx.reclaim_memory() };
    }
}

#[test]
fn a_smaller_viewport_allocates_nothing() {
    on_gpu(|gpu| {
        assert_resolution_is_free(gpu, |rig, size| {
            rig.view = View::new(rig.target).viewport(rect(0, 0, size.x, size.y));
        });
    });
}

#[test]
fn a_smaller_target_allocates_nothing() {
    on_gpu(|gpu| {
        assert_resolution_is_free(gpu, |rig, size| {
            let old = std::mem::replace(&mut rig.image, image(gpu, image_info(RGBA8, size)));
            rig.retarget(|target| target);
            drop(old);
        });
    });
}

#[test]
fn fleeting_targets_of_opposite_shapes_get_an_image_each_once() {
    on_gpu(|gpu| {
        let mut rig = watched_rig(gpu, UVec2::ONE);
        let images = [uvec2(8192, 64), uvec2(64, 8192)].map(|it| image(gpu, image_info(RGBA8, it)));
        let before = images_made();
        for image in images.iter().cycle().take(A_WHILE as usize) {
            on_fleeting_target(&mut rig, image, |frame| frame.draw(&wave()).unwrap());
        }
        assert_eq!(images_made() - before, 2);
        assert_eq!(rig.fx.memory().screen_copies, 2 * bytes(uvec2(8192, 64)));

        rig.view = rig.target.into();
        (0..3).for_each(|_| _ = rig.draw(0.0, &[]));
        rest(&mut rig, A_WHILE);
        assert_eq!(rig.fx.memory().screen_copies, 0);
    });
}

#[test]
fn fleeting_targets_of_changing_sizes_share_their_depth_buffer_and_copies() {
    on_gpu(|gpu| {
        let mut rig = watched_rig(gpu, UVec2::ONE);
        let busy = Busy::new(&mut rig.fx).unwrap();
        let images = [10, 11, 12, 14, 16].map(|it| image(gpu, image_info(RGBA8, SIZE * it / 8)));
        let made = [(); 3].map(|()| {
            for image in &images {
                on_fleeting_target(&mut rig, image, |frame| busy.draw(frame).unwrap());
            }
            images_made()
        });
        assert_eq!(made, [made[0]; 3]);
        let (memory, needed) = (rig.fx.memory(), bytes(SIZE * 2));
        assert!(memory.screen_copies <= 2 * needed && memory.depth <= 4 * needed, "{memory:?}");
    });
}

#[test]
fn a_copy_outlasts_a_rest_but_shrinks_with_its_viewport() {
    on_gpu(|gpu| {
        let mut rig = watched_rig(gpu, UVec2::splat(512));
        rig.fx.prepare(rig.view).unwrap();
        rest(&mut rig, A_WHILE);
        assert_eq!(rig.fx.memory().screen_copies, bytes(UVec2::splat(512)));
        rig.view = rig.view.viewport(rect(0, 0, 128, 128));
        (0..A_WHILE).for_each(|_| _ = rig.draw(0.0, &[&wave()]));
        assert_eq!(rig.fx.memory().screen_copies, bytes(UVec2::splat(128)));
    });
}

#[test]
fn what_only_abandoned_frames_used_is_freed() {
    on_gpu(|gpu| {
        let mut rig = Rig::of(gpu, renderer(gpu, 3), image_info(RGBA8, SIZE));
        rig.draw(0.0, &[&wave()]);
        let held = [(); 8].map(|()| {
            let busy = Busy::new(&mut rig.fx).unwrap();
            let mut frame = rig.fx.begin_frame(rig.view.camera(camera()), 0.0).unwrap();
            busy.draw(&mut frame).unwrap();
            record_in_vain(gpu, frame);
            rig.fx.abandon_frame();
            rig.fx.remove_texture(busy.texture).unwrap();
            rig.fx.remove_canvas(busy.canvas).unwrap();
            rig.fx.remove_mesh(busy.mesh).unwrap();
            rest(&mut rig, 1);
            rig.fx.memory()
        });
        assert_eq!((held, held[0].canvases), ([held[0]; 8], 0));
    });
}

#[test]
fn only_what_an_unfinished_frame_used_waits_for_the_host() {
    on_gpu(|gpu| {
        let mut rig = Rig::of(gpu, renderer(gpu, 3), image_info(RGBA8, SIZE));
        let [early, late] = [(); 2].map(|()| texture(&mut rig.fx, &Picture::busy(SIZE)));
        let unused = rig.fx.add_canvas(&CanvasDesc::new(SIZE)).unwrap();
        for texture in [early, late, late] {
            rig.draw(0.0, &[&Sprite::new(Vec2::ONE, Vec2::ONE).sprite(texture)]);
        }
        // A use that is abandoned does not hide the one before it.
        let mut frame = rig.fx.begin_frame(rig.view, 0.0).unwrap();
        frame.draw(&Sprite::new(Vec2::ONE, Vec2::ONE).sprite(late)).unwrap();
        record_in_vain(gpu, frame);
        rig.fx.abandon_frame();

        let both = rig.fx.memory().textures;
        rig.fx.remove_canvas(unused).unwrap();
        rig.fx.remove_texture(early).unwrap();
        let one = rig.fx.memory().textures;
        assert!(both - one >= bytes(SIZE) && rig.fx.memory().canvases == 0);
        rig.fx.remove_texture(late).unwrap();
        rest(&mut rig, A_WHILE);
        assert_eq!(rig.fx.memory().textures, one);
        // SAFETY: each frame was waited for.
        unsafe { rig.fx.reclaim_memory() };
        assert_eq!(rig.fx.memory().textures, one - (both - one));
        rig.draw(0.0, &[&wave()]);
    });
}

#[test]
fn buffers_sets_and_lists_shrink_a_while_after_a_spike() {
    on_gpu(|gpu| {
        let mut rig = watched_rig(gpu, SIZE);
        let dot = Picture::plain(UVec2::ONE, [255; 4]);
        let textures: Vec<_> = (0..200).map(|_| texture(&mut rig.fx, &dot)).collect();
        let calm = |rig: &mut Rig, frames| {
            (0..frames).for_each(|_| _ = rig.draw(0.0, &[&wave()]));
            (rig.fx.memory(), heap_bytes())
        };
        let spike = |rig: &mut Rig, draws| {
            let pools = Spy::calls(&["vkCreateDescriptorPool"]);
            rig.frame(0.0, |frame| {
                for &texture in textures.iter().cycle().take(draws) {
                    frame.draw(&Sprite::new(Vec2::ONE, Vec2::ONE).sprite(texture)).unwrap();
                }
            });
            Spy::calls(&["vkCreateDescriptorPool"]) - pools
        };
        // The first sprite makes its shader, which stays.
        spike(&mut rig, 1);
        let before = calm(&mut rig, 6);
        assert_eq!(spike(&mut rig, 3000), 2);
        let soon = calm(&mut rig, 8);
        assert!(soon.0.buffers > before.0.buffers && soon.1 > before.1 + 500_000);
        assert_eq!(spike(&mut rig, 200), 0, "the same frame in flight still has its sets");
        let later = calm(&mut rig, A_WHILE + 1);
        assert_eq!(later.0, before.0);
        assert!(later.1 < before.1 + 20_000, "{} bytes, then {}", before.1, later.1);
        assert_eq!(spike(&mut rig, 200), 2);
    });
}

#[test]
fn built_in_textures_are_made_by_their_first_draw_or_by_prepare() {
    on_gpu(|gpu| {
        let mut rig = watched_rig(gpu, SIZE);
        // The white of an empty slot and the magenta of an undeclared read, and their uploads.
        assert_eq!((images_made(), rig.fx.memory().allocations), (2, 4));
        assert_eq!(Spy::calls(&["ShaderModule", "GraphicsPipelines"]), 0);
        let at_first = rig.fx.memory().textures;

        // The screen copy, and the manga's table of 454 by 304 texels.
        (0..2).for_each(|_| _ = rig.draw(0.0, &[&Manga::new(1.0)]));
        assert_eq!((images_made(), Spy::calls(&["GraphicsPipelines"])), (4, 1));
        let table = bytes(uvec2(454, 304));
        assert!((table..2 * table).contains(&(rig.fx.memory().textures - at_first)));

        // The working image, the whirlpool's two tables, the rim's, and four stock textures, one in both roles.
        rig.fx.prepare(rig.view).unwrap();
        assert_eq!(images_made(), 13);
        rig.draw(0.0, &[&Cloak::new(Vec2::splat(40.0), Vec2::splat(40.0))]);
        assert_eq!(images_made(), 13);
    });
}

#[test]
fn a_first_use_that_is_dropped_or_abandoned_leaves_the_next_one_right() {
    on_gpu(|gpu| {
        let cloak = Cloak::new(Vec2::splat(40.0), Vec2::splat(60.0));
        let background = Picture::busy(SIZE);
        let expected = Rig::new(gpu).picture(&background, 0.0, &[&cloak]);
        assert_ne!(expected, background);
        for is_recorded in [false, true] {
            let mut rig = Rig::new(gpu);
            let mut frame = rig.fx.begin_frame(rig.view, 0.0).unwrap();
            frame.draw(&cloak).unwrap();
            if is_recorded {
                record_in_vain(gpu, frame);
                rig.fx.abandon_frame();
            }
            assert_eq!(rig.picture(&background, 0.0, &[&cloak]), expected);
        }
    });
}
