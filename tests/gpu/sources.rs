//! Reading one image and writing another, and the other ways to give the library its images.

use std::rc::Rc;

use ashfx::{
    DepthDesc, Frame, ImageState, Manga, Renderer, RendererDesc, Shockwave, Sprite, View,
    WarmUpDesc,
    ash::vk::{Format, ImageAspectFlags, ImageUsageFlags as Usage, SampleCountFlags},
    glam::vec2,
};
use ashfx_host::{Gpu, Image};
use support::{
    ImageExt, Picture, REST, RGBA8, Rig, SIZE,
    arrangement::{Arrangement, OtherImages, versatile},
    busy::{Busy, camera},
    image_info, on_gpu, read, rect, run,
    spy::{Spy, heap_allocations, watched_device},
    texture, upload,
};

pub fn rig_and_others(gpu: &Rc<Gpu>, source: Format, target: Format) -> (Rig, OtherImages) {
    let device = watched_device(gpu);
    let desc = RendererDesc::new(&gpu.instance.raw, gpu.physical.handle, &device, 2);
    // SAFETY: the device outlives the renderer, and each frame is waited for.
    let fx = unsafe { Renderer::new(desc) }.unwrap();
    let mut rig = Rig::of(gpu, fx, versatile(image_info(target, SIZE)));
    let others = OtherImages::new(gpu, &rig.image, source);
    let background = background(&mut rig);
    others.draw_source(&mut rig, |frame| frame.draw(&background).unwrap());
    (rig, others)
}

fn background(rig: &mut Rig) -> Sprite {
    let picture = texture(&mut rig.fx, &Picture::busy(SIZE));
    Sprite::new(0.5 * SIZE.as_vec2(), SIZE.as_vec2()).sprite(picture)
}

fn in_place(rig: &mut Rig, draw: impl FnOnce(&mut Frame<'_>)) -> Picture {
    let background = background(rig);
    rig.draw(0.0, &[&background]);
    rig.frame(0.0, draw);
    rig.read()
}

fn stacked_waves(frame: &mut Frame<'_>) {
    for x in [60.0, 80.0, 100.0] {
        frame.draw(&Shockwave::new(vec2(x, 48.0), 80.0).strength(0.5)).unwrap();
    }
}

#[test]
fn one_full_screen_effect_is_one_pass_and_no_copy() {
    on_gpu(|gpu| {
        for (from, to) in [
            (RGBA8, RGBA8),
            (RGBA8, Format::B8G8R8A8_UNORM),
            (Format::R8G8B8A8_SRGB, Format::B8G8R8A8_SRGB),
            (Format::R16G16B16A16_SFLOAT, Format::R16G16B16A16_SFLOAT),
        ] {
            let (mut rig, others) = rig_and_others(gpu, from, to);
            let source = read(&others.source, 0);
            let manga = |frame: &mut Frame<'_>| frame.draw(&Manga::new(0.6)).unwrap();
            let stats = others.frame(&mut rig, Arrangement::SEPARATE, 0.0, |view| view, manga);
            assert_eq!((stats.passes, stats.copied_pixels), (1, 0), "{to:?}");
            assert_eq!(rig.fx.memory().screen_copies, 0);
            assert_eq!(rig.read(), in_place(&mut rig, manga), "{to:?}");
            assert_eq!(read(&others.source, 0), source);
        }
    });
}

#[test]
fn with_nothing_to_draw_the_viewport_is_copied_exactly() {
    on_gpu(|gpu| {
        for format in [RGBA8, Format::R8G8B8A8_SRGB] {
            let (mut rig, others) = rig_and_others(gpu, format, format);
            let every_value =
                Picture::new(SIZE, |x, y| [0, 1, 2, 3].map(|at| (x + 7 * y + 60 * at) as u8));
            upload(gpu, &others.source, every_value.pixels.as_flattened(), REST);
            rig.fill(&Picture::plain(SIZE, [9; 4]));
            let inset = |view: View| view.viewport(rect(10, 6, 140, 80));
            others.frame(&mut rig, Arrangement::SEPARATE, 0.0, inset, |_| {});
            let drawn = rig.read();
            assert_eq!(drawn.crop(10, 6, 140, 80), every_value.crop(10, 6, 140, 80));
            assert_eq!(drawn.count(|pixel| pixel == [9; 4]), 160 * 96 - 140 * 80);
        }
    });
}

#[test]
fn the_destination_may_hold_colour_in_another_way() {
    on_gpu(|gpu| {
        let float = Format::R16G16B16A16_SFLOAT;
        for (from, to) in [
            (float, RGBA8),
            (float, Format::B8G8R8A8_SRGB),
            (RGBA8, float),
            (Format::R8G8B8A8_SRGB, RGBA8),
            (Format::A2B10G10R10_UNORM_PACK32, RGBA8),
        ] {
            let (mut rig, others) = rig_and_others(gpu, from, to);
            others.frame(&mut rig, Arrangement::SEPARATE, 0.0, |view| view, stacked_waves);
            let separate = rig.read();
            assert!(separate.differences(&Picture::busy(SIZE), 16) > 1000);
            assert_eq!(
                separate.differences(&in_place(&mut rig, stacked_waves), 1),
                0,
                "{from:?} to {to:?}"
            );
        }
    });
}

#[test]
fn a_lent_screen_copy_leaves_the_library_with_none() {
    on_gpu(|gpu| {
        let (mut rig, others) = rig_and_others(gpu, RGBA8, RGBA8);
        rig.fill(&Picture::busy(SIZE));
        let lending =
            Arrangement { usage: Usage::TRANSFER_SRC, has_source: false, lends_copy: true };
        let stats = others.frame(&mut rig, lending, 0.0, |view| view, stacked_waves);
        assert!(stats.copied_pixels > 0);
        assert_eq!(rig.fx.memory().screen_copies, 0);
        assert_eq!(rig.read(), in_place(&mut rig, stacked_waves));
    });
}

#[test]
fn a_target_on_which_nothing_reads_needs_only_to_be_an_attachment() {
    on_gpu(|gpu| {
        let (mut rig, others) = rig_and_others(gpu, RGBA8, RGBA8);
        let sprite = background(&mut rig);
        let bare = Arrangement { has_source: false, ..Arrangement::SEPARATE };
        others.frame(
            &mut rig,
            bare,
            0.0,
            |view| view,
            |frame| {
                frame.draw(&sprite).unwrap();
                let error = frame.draw(&Manga::new(1.0)).unwrap_err();
                assert!(error.to_string().contains("VK_IMAGE_USAGE_TRANSFER_SRC_BIT"), "{error}");
            },
        );
        assert_eq!(rig.read(), Picture::busy(SIZE));
    });
}

#[test]
fn in_every_arrangement_a_warmed_up_frame_creates_nothing() {
    on_gpu(|gpu| {
        for arrangement in Arrangement::all(SampleCountFlags::TYPE_1) {
            let (mut rig, others) = rig_and_others(gpu, RGBA8, RGBA8);
            let background = background(&mut rig);
            rig.draw(0.0, &[&background]);
            let (view, _) = others.register(&mut rig, arrangement);
            let view = view.viewport(rect(4, 4, 150, 90));
            let desc = WarmUpDesc::new(view).instance(Shockwave::new(vec2(0.0, 0.0), 80.0));
            rig.fx.warm_up(&desc).unwrap().build(usize::MAX).unwrap();
            let creations = || Spy::calls(&["Create", "Allocate"]);
            let prepared = creations();
            let mut frame = || OtherImages::record(&mut rig, view, 0.0, stacked_waves);
            for _ in 0..3 {
                frame();
            }
            let warm = heap_allocations();
            frame();
            assert_eq!((creations(), heap_allocations()), (prepared, warm), "{arrangement:?}");
        }
    });
}

#[test]
fn images_that_change_every_frame_cost_no_device_memory() {
    on_gpu(|gpu| {
        let (mut rig, mut others) = rig_and_others(gpu, RGBA8, RGBA8);
        let usage = Usage::DEPTH_STENCIL_ATTACHMENT | Usage::SAMPLED | Usage::TRANSFER_DST;
        let depth = Image::new(gpu, Image::info(Format::D32_SFLOAT, SIZE).usage(usage)).unwrap();
        let state = ImageState::DEPTH_ATTACHMENT;
        // SAFETY: `run` is recording, and any image can leave `UNDEFINED`.
        run(gpu, |commands| unsafe {
            depth.transition(commands, ImageAspectFlags::DEPTH, ImageState::UNDEFINED, state);
        });
        let desc = DepthDesc::new(depth.handle, Format::D32_SFLOAT, usage);
        others.describe = Box::new(move |target| target.depth(desc));
        let busy = Busy::new(&mut rig.fx).unwrap();
        let mut frame = |index: u32| {
            let in_3d = |view: View| view.camera(camera()).depth_states(state, state);
            let time = f64::from(index) / 60.0;
            others.frame(&mut rig, Arrangement::SEPARATE, time, in_3d, |frame| {
                busy.draw(frame).unwrap()
            })
        };
        assert!((0..4).map(&mut frame).all(|stats| stats.waves > 1));
        let bindings = || Spy::calls(&["vkBindImageMemory", "vkBindBufferMemory"]);
        let warm = bindings();
        for index in 4..12 {
            frame(index);
        }
        assert_eq!(bindings(), warm);
    });
}
