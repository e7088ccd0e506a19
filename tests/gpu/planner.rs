//! Planned copies give, byte for byte, what copying everything before every draw gives. So does
//! a plan that the host records pass by pass.

use std::{cell::RefCell, rc::Rc};

use ashfx::{
    Blur, Brush, BrushPoint, CanvasDesc, Cloak, CopyMode, Cull, Effect, GlslEffect, ImageState,
    Manga, Parameters, Particles, Quad, Reads, Rect, Shake, Shape, Shockwave, Sprite, TextureId,
    Trail, Varied, View, ViewTransform, Whirlpool,
    ash::vk::{Format, ImageUsageFlags as Usage, SampleCountFlags},
    glam::{Mat4, UVec2, Vec2, vec2, vec3},
};
use ashfx_host::Gpu;
use proptest::{
    prelude::*,
    test_runner::{RngSeed, TestRunner},
};
use ripples::Ripples;
use support::{
    COLOR, ImageExt, Picture, REST, Rig, SIZE,
    arrangement::{Arrangement, OtherImages, versatile},
    busy::{camera, square},
    image_info, on_gpu, on_modern_gpu,
    picture::MAGENTA,
    rect, renderer, repository, run, texture,
};

use crate::{
    filtered::Filtered,
    graph::{self, Way},
    particle_looks::shimmer,
};

/// Only a float target heeds it.
const WHITE_LEVEL: f32 = 50.0;

/// Every kind of effect takes what it needs from this.
#[derive(Clone, Debug)]
struct Spec {
    kind: u8,
    center: Vec2,
    size: Vec2,
    rotation: f32,
    amounts: [f32; 3],
    textures: [Option<usize>; 2],
}

fn spec() -> impl Strategy<Value = Spec> {
    let amount = || prop_oneof![3 => 0.0f32..1.0, 1 => Just(1.0f32)];
    let side = || prop_oneof![1 => 0.2f32..3.0, 6 => 8.0f32..70.0, 1 => 100.0f32..400.0];
    let rotation = prop_oneof![Just(0.0f32), -4.0f32..4.0];
    let texture = || prop::option::of(0..5usize);
    (
        0..33u8,
        (-30.0f32..330.0, -30.0f32..210.0),
        (side(), side()),
        rotation,
        [amount(), amount(), amount()],
        [texture(), texture()],
    )
        .prop_map(|(kind, center, size, rotation, amounts, textures)| Spec {
            kind,
            center: center.into(),
            size: size.into(),
            rotation,
            amounts,
            textures,
        })
}

/// No 2D camera, or one that keeps the middle of the crowd in sight.
fn transform() -> impl Strategy<Value = ViewTransform> {
    let rotation = prop_oneof![Just(0.0f32), -4.0f32..4.0];
    let moved = (0.3f32..3.0, rotation, (100.0f32..220.0, 50.0f32..140.0)).prop_map(
        |(scale, rotation, middle)| {
            let turned = ViewTransform::IDENTITY.with_scale(scale).with_rotation(rotation);
            turned.with_offset(Vec2::from(middle) - turned.to_pixel(vec2(160.0, 95.0)))
        },
    );
    prop_oneof![Just(ViewTransform::IDENTITY), moved]
}

/// What each scene is drawn with in turn.
#[derive(Clone, Copy, PartialEq)]
enum Compared {
    CopyModes,
    WaysToRecord,
}

fn crowded_scenes(gpu: &Rc<Gpu>, format: Format, samples: SampleCountFlags, cases: u32) {
    compare_on_crowded_scenes(gpu, format, samples, cases, Compared::CopyModes);
}

fn compare_on_crowded_scenes(
    gpu: &Rc<Gpu>,
    format: Format,
    samples: SampleCountFlags,
    cases: u32,
    compared: Compared,
) {
    let size = UVec2::new(320, 190);
    let mut rig =
        Rig::of(gpu, renderer(gpu, 1), versatile(image_info(format, size)).samples(samples));
    let mut others = OtherImages::new(gpu, &rig.image, format);
    others.describe =
        Box::new(move |target| target.premultiplied(format == Format::B8G8R8A8_UNORM));
    rig.retarget(&others.describe);
    let load = |name: &str| Picture::open(&repository("tests/data/reference").join(name));
    let textures = ["ring.png", "disc.png", "figure.png", "noise-rg.png", "noise-fine.png"]
        .map(|name| texture(&mut rig.fx, &load(name)));
    let background = Sprite::new(0.5 * size.as_vec2(), size.as_vec2())
        .sprite(texture(&mut rig.fx, &Picture::busy(size)));
    others.white_level = WHITE_LEVEL;
    others.draw_source(&mut rig, |frame| frame.draw(&background).unwrap());
    let mesh = square(&mut rig.fx).unwrap();
    let canvas = rig.fx.add_canvas(&CanvasDesc::new(UVec2::new(30, 20))).unwrap();
    let haze = GlslEffect::load(&mut rig.fx, repository("examples/heat-haze/haze.frag")).unwrap();
    let ripples = Ripples::new(&mut rig.fx, UVec2::splat(24), Rect::default()).unwrap();
    let filtered = Filtered::new(&mut rig.fx);
    let shimmer = RefCell::new(shimmer(&mut rig, &Particles::new(Vec2::ZERO)));
    let (rig, haze) = (RefCell::new(rig), RefCell::new(haze));

    let draw = |frame: &mut ashfx::Frame<'_>, spec: &Spec| {
        let Spec { center, size, rotation, amounts: [a, b, c], .. } = *spec;
        if c > 0.97 {
            frame.draw(&Shake::new(20.0 * a))?;
        }
        let area = Rect::from_corners(center - 0.5 * size, center + 0.5 * size);
        let place = vec3(center.x / 15.0 - 10.0, 9.0 * c, center.y / 8.0 - 12.0);
        let [first, second] = spec.textures.map(|index| index.map(|index| textures[index]));
        fn with<T>(effect: T, texture: Option<TextureId>, set: fn(T, TextureId) -> T) -> T {
            texture.into_iter().fold(effect, set)
        }
        let cloaked = |cloak: Cloak| {
            let cloak = with(with(cloak, first, Cloak::sprite), second, Cloak::distortion_noise);
            cloak.rotation(rotation).progress(a).distortion_strength(b * b * 1.5)
        };
        let path = [BrushPoint::new(0.0, area.min()), BrushPoint::new(0.3, area.max())];
        match spec.kind {
            0..=4 => {
                let wave = with(
                    with(Shockwave::new(center, 0.0), first, Shockwave::mask),
                    second,
                    Shockwave::sprite,
                );
                frame.draw(
                    &wave
                        .size(size)
                        .rotation(rotation)
                        .strength(a)
                        .radius(b)
                        .width(0.5 * c)
                        .isotropic(spec.kind == 0),
                )
            }
            5..=6 => frame.draw(&cloaked(Cloak::new(center, size))),
            7 => frame
                .draw(&with(Sprite::new(center, size), first, Sprite::sprite).rotation(rotation)),
            8 => frame.draw(
                &Manga::new(a)
                    .rect(area)
                    .focus(vec2(b, c) * 3.0 - 1.0)
                    .zoom_strength(0.2 * b)
                    .shake_strength(0.05 * c),
            ),
            9 => {
                let model = Mat4::from_translation(place)
                    * Mat4::from_rotation_y(rotation)
                    * Mat4::from_scale(size.extend(1.0) / 12.0);
                frame.draw(
                    &cloaked(Cloak::on_mesh(mesh, model))
                        .depth_write(c < 0.7)
                        .cull(if b < 0.3 { Cull::Back } else { Cull::None })
                        .relative(b > 0.7),
                )
            }
            10 => frame.draw(
                &Whirlpool::new(place.with_y(0.0), size / 12.0)
                    .cells(6)
                    .scale(a)
                    .depth(8.0 * b - 4.0),
            ),
            11 => frame
                .draw(&Trail::new(canvas, area).brush_radius(6.0).brushes(&[Brush::along(&path)])),
            12 => {
                let mut haze = haze.borrow_mut();
                haze.set("strength", &[(16.0 * a).into()]).unwrap();
                haze.set_quad(Some(Quad::new(center, size).rotation(rotation)));
                haze.set_reads(Reads::Within(16.0 * a));
                frame.draw(&*haze)
            }
            13..=14 => {
                let blur = with(Blur::new(40.0 * a * a), first, Blur::mask);
                let tint = Vec2::splat(b).extend(0.0).extend(c * c);
                frame.draw(&blur.center(center).size(size).rotation(rotation).tint(tint))
            }
            15 => {
                let shape = Shape::Quad(Quad::new(center, size).rotation(rotation));
                frame.draw(&filtered.levels(shape, 9.0 * a * a, 3.0 * b))
            }
            17..=18 => {
                let wave = with(Shockwave::in_world(place, size.x / 6.0), first, Shockwave::mask);
                frame.draw(&wave.strength(a).radius(b).rotation(rotation))
            }
            19 => {
                let mut haze = haze.borrow_mut();
                haze.set("strength", &[(16.0 * a).into()]).unwrap();
                haze.set_billboard(place, Quad::new(Vec2::ZERO, size / 8.0).rotation(rotation));
                haze.set_reads(Reads::Within(16.0 * a));
                frame.draw(&*haze)
            }
            21..=22 => frame.draw(&Manga::new(0.5 * a).focus(vec2(b, c)).zoom_strength(0.2 * b)),
            23 => frame.draw(&Blur::new(3.0 * a)),
            // These read depth and not the screen.
            24..=27 => {
                let sprite = Sprite::in_world(place.with_y(2.0 * c), size / 8.0);
                frame.draw(&with(sprite, first, Sprite::sprite).rotation(rotation))
            }
            28..=32 => {
                let (emitter, unit) = match b < 0.5 {
                    true => (Particles::new(center), 1.0),
                    false => (Particles::in_world(place.with_y(2.0 * c)), 0.1),
                };
                let speed = Varied::random(0.0, 2.0 * size.y * unit);
                let emitter = emitter.count(5).prewarm(0.1).speed(speed).size(0.5 * size.x * unit);
                let emitter = emitter.angle(rotation).gravity(vec3(0.0, 200.0 * a * unit, 0.0));
                match spec.kind {
                    28 => frame.draw(&emitter),
                    29 => frame.draw(&emitter.streak(0.3)),
                    30 => frame.draw(&emitter.mesh(mesh).depth_write(a < 0.5)),
                    _ => {
                        shimmer.borrow_mut().set_particles(&emitter)?;
                        frame.draw(&*shimmer.borrow())
                    }
                }
            }
            16 => {
                let quad = Quad::new(center, size).rotation(rotation);
                frame.draw(&filtered.passes(quad, vec2(a, b) * 16.0 - 8.0, 12.0 * c))
            }
            _ => {
                let mut ripples = ripples;
                (ripples.rect, ripples.finger) = (area, Some(center));
                frame.draw(&ripples)
            }
        }
    };

    let config = ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    };
    let scenes = (
        prop::collection::vec(spec(), 4..24),
        0.0..0.4,
        prop::sample::select(vec![
            rect(13, 7, 291, 177),
            rect(0, 0, 291, 177),
            rect(0, 0, size.x, size.y),
        ]),
        prop::sample::select(Arrangement::all(samples)),
        transform(),
    );
    let result =
        TestRunner::new(config).run(&scenes, |(specs, time, viewport, arrangement, transform)| {
            let rig = &mut *rig.borrow_mut();
            let mut picture = |mode, arrangement: Arrangement, way: Option<Way>| {
                // This mode leaves the whole screen copy magenta, but for the wave's few pixels.
                rig.fx.set_copy_mode(CopyMode::ShowReach);
                rig.view = View::new(rig.target).white_level(WHITE_LEVEL);
                rig.draw(time, &[&Shockwave::new(Vec2::ZERO, 2.0) as &dyn Effect, &background]);
                rig.fx.set_copy_mode(mode);
                if arrangement.has_source {
                    // Nothing of this may be left.
                    rig.view = rig.view.viewport(viewport);
                    rig.draw(time, &[&Sprite::new(0.5 * size.as_vec2(), size.as_vec2())]);
                }
                let placed =
                    |view: View| view.camera(camera()).viewport(viewport).transform(transform);
                let draw_all = |frame: &mut ashfx::Frame<'_>| {
                    specs.iter().for_each(|spec| draw(frame, spec).unwrap());
                };
                if let Some(way) = way {
                    let (view, targets) = others.register(rig, arrangement);
                    let mut frame = rig.fx.begin_frame(placed(view), time).unwrap();
                    draw_all(&mut frame);
                    let attachment = ImageState::COLOR_ATTACHMENT;
                    let plan = frame.finish(attachment, attachment).unwrap();
                    let change = |from, to| {
                        // SAFETY: `run` is recording, and the image is in the state `from`.
                        run(gpu, |it| unsafe { rig.image.transition(it, COLOR, from, to) })
                    };
                    change(REST, attachment);
                    graph::submit(gpu, &mut rig.fx, plan, way);
                    change(attachment, REST);
                    targets.into_iter().for_each(|target| rig.fx.remove_target(target).unwrap());
                } else {
                    others.frame(rig, arrangement, time, placed, draw_all);
                }
                (rig.read_with_white(WHITE_LEVEL), rig.bytes())
            };
            if compared == Compared::WaysToRecord {
                // That mode has passes which clear.
                let mode =
                    if specs.len() % 4 == 0 { CopyMode::ShowReach } else { CopyMode::Planned };
                // The first to be drawn has the canvas steps.
                let by_passes: Vec<_> =
                    Way::all().map(|way| (way, picture(mode, arrangement, Some(way)).1)).collect();
                let (_, whole) = picture(mode, arrangement, None);
                for (way, bytes) in by_passes {
                    prop_assert!(bytes == whole, "{way:?}");
                }
                return Ok(());
            }
            let mut picture = |mode, arrangement| picture(mode, arrangement, None).0;
            // A pass and a transfer need not resolve samples alike.
            let usage = if samples == SampleCountFlags::TYPE_1 {
                Usage::TRANSFER_SRC
            } else {
                arrangement.usage
            };
            let in_place = Arrangement { usage, has_source: false, lends_copy: false };
            let oracle = picture(CopyMode::EveryDraw, in_place);
            prop_assert_eq!(picture(CopyMode::Planned, in_place).differences(&oracle, 0), 0);
            prop_assert_eq!(picture(CopyMode::Planned, arrangement).differences(&oracle, 0), 0);
            // Stricter still: no draw may lean on what its wave copied for another.
            prop_assert_eq!(picture(CopyMode::ShowReach, arrangement).differences(&oracle, 0), 0);
            Ok(())
        });
    result.unwrap_or_else(|failure| panic!("{failure}"));
}

/// More cases can be asked for, as with any other property test.
fn cases(usual: u32) -> u32 {
    std::env::var("PROPTEST_CASES").map_or(usual, |cases| cases.parse().unwrap())
}

#[test]
fn crowded_scenes_on_rgba8() {
    on_gpu(|gpu| crowded_scenes(gpu, Format::R8G8B8A8_UNORM, SampleCountFlags::TYPE_1, cases(64)));
}

/// In this format every lavapipe rounds a flat draw differently once depth is attached. This target
/// is premultiplied too, and its passes do not store depth that they only read.
#[test]
fn crowded_scenes_on_bgra8() {
    on_modern_gpu(|gpu| {
        crowded_scenes(gpu, Format::B8G8R8A8_UNORM, SampleCountFlags::TYPE_1, cases(32))
    });
}

#[test]
fn crowded_scenes_on_multisampled_srgb() {
    on_gpu(|gpu| crowded_scenes(gpu, Format::B8G8R8A8_SRGB, SampleCountFlags::TYPE_4, cases(12)));
}

#[test]
fn crowded_scenes_on_half_floats_with_a_white_level() {
    let format = Format::R16G16B16A16_SFLOAT;
    on_gpu(|gpu| crowded_scenes(gpu, format, SampleCountFlags::TYPE_1, cases(16)));
}

#[test]
fn every_way_to_record_gives_the_same_bytes() {
    let (format, samples) = (Format::R8G8B8A8_UNORM, SampleCountFlags::TYPE_1);
    on_gpu(|gpu| {
        compare_on_crowded_scenes(gpu, format, samples, cases(10), Compared::WaysToRecord)
    });
}

#[test]
fn every_way_to_record_gives_the_same_bytes_with_four_samples_and_unstored_depth() {
    let (format, samples) = (Format::B8G8R8A8_SRGB, SampleCountFlags::TYPE_4);
    on_modern_gpu(|gpu| {
        compare_on_crowded_scenes(gpu, format, samples, cases(3), Compared::WaysToRecord)
    });
}

#[test]
fn effects_that_hang_off_every_edge_show_no_poison() {
    on_gpu(|gpu| {
        let (mut rig, background) = (Rig::new(gpu), Picture::busy(SIZE));
        let mut picture = |mode| {
            rig.fx.set_copy_mode(mode);
            rig.fill(&background);
            rig.frame(1.0, |frame| {
                for spot in
                    (0..9).map(|i| 0.5 * UVec2::new(i % 3, i / 3).as_vec2() * SIZE.as_vec2())
                {
                    frame.draw(&Shockwave::new(spot, 70.0).strength(1.0)).unwrap();
                    frame
                        .draw(
                            &Cloak::new(spot, Vec2::splat(60.0))
                                .progress(1.0)
                                .distortion_strength(1.0),
                        )
                        .unwrap();
                }
            });
            rig.read()
        };
        let poisoned = picture(CopyMode::ShowReach);
        assert_eq!(poisoned.count(|pixel| pixel == MAGENTA), 0);
        assert_eq!(picture(CopyMode::Planned), poisoned);
        assert_eq!(picture(CopyMode::EveryDraw), poisoned);
        assert!(poisoned.differences(&background, 8) > 2000);
    });
}

/// SwiftShader has two ways to resolve, and takes one only for a whole image.
#[test]
fn a_resolved_pixel_does_not_depend_on_its_region() {
    on_gpu(|gpu| {
        let info = image_info(Format::R8G8B8A8_UNORM, SIZE).samples(SampleCountFlags::TYPE_4);
        let mut rig = Rig::of(gpu, renderer(gpu, 1), info);
        let (middle, busy) = (0.5 * SIZE.as_vec2(), texture(&mut rig.fx, &Picture::busy(SIZE)));
        let [planned, every_draw] = [CopyMode::Planned, CopyMode::EveryDraw].map(|mode| {
            rig.fx.set_copy_mode(mode);
            rig.frame(0.0, |frame| {
                frame.draw(&Sprite::new(middle, SIZE.as_vec2()).sprite(busy)).unwrap();
                for turn in [0.3, 0.9, 1.4, 2.0, 2.7] {
                    let needle = Sprite::new(middle, vec2(90.0, 2.5)).rotation(turn);
                    frame.draw(&needle.sprite(busy)).unwrap();
                }
                frame.draw(&Shockwave::new(middle, 60.0).strength(0.3)).unwrap();
            });
            rig.read()
        });
        assert_eq!(planned.differences(&every_draw, 0), 0);
    });
}

/// With several samples, a pixel is shaded even if its centre is outside the shape.
#[test]
fn a_manga_panel_declares_the_reads_of_its_edge_pixels() {
    on_gpu(|gpu| {
        let info = image_info(Format::R8G8B8A8_UNORM, SIZE).samples(SampleCountFlags::TYPE_4);
        let mut rig = Rig::of(gpu, renderer(gpu, 1), info);
        let busy = texture(&mut rig.fx, &Picture::busy(SIZE));
        let background = Sprite::new(0.5 * SIZE.as_vec2(), SIZE.as_vec2()).sprite(busy);
        for step in 0..24 {
            let corner = Vec2::splat(20.0 + step as f32 / 8.0);
            let panel = Manga::new(0.3).rect(Rect::from_corners(corner, 3.0 * corner));
            let panel = panel.zoom_strength(0.15).antialias(step % 2 == 0).outline(1.0);
            let [shown, whole] = [CopyMode::ShowReach, CopyMode::EveryDraw].map(|mode| {
                rig.fx.set_copy_mode(mode);
                rig.draw(0.3, &[&background as &dyn Effect, &panel]);
                rig.read()
            });
            assert_eq!(shown.differences(&whole, 0), 0, "at {corner}");
        }
    });
}

#[test]
fn each_effect_sees_all_that_came_before_it() {
    on_gpu(|gpu| {
        let (mut rig, background) = (Rig::new(gpu), Picture::busy(SIZE));
        let effects: [&dyn Effect; 3] = [
            &Shockwave::new(vec2(70.0, 48.0), 90.0).strength(1.0),
            &Sprite::new(vec2(80.0, 48.0), vec2(40.0, 60.0)),
            &Cloak::new(vec2(85.0, 48.0), vec2(60.0, 90.0)).progress(1.0),
        ];
        let together = rig.picture(&background, 1.0, &effects);
        let one_by_one = effects
            .iter()
            .fold(background.clone(), |so_far, effect| rig.picture(&so_far, 1.0, &[*effect]));
        assert_eq!(together, one_by_one);
        rig.fx.set_copy_mode(CopyMode::Once);
        assert!(
            rig.picture(&background, 1.0, &effects).differences(&together, 16) > 300,
            "one copy erases"
        );
    });
}
