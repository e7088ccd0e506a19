//! The reactive mask: how much effects covered, changed or displaced each pixel.

use std::{fs, rc::Rc};

use ashfx::{
    Blur, Cloak, CommandKind, CopyMode, Effect, Error, GlslEffect, ImageState, Manga, Painter,
    Quad, Rect, Shockwave, Sprite, TargetDesc, TargetId, View, WarmUpDesc,
    ash::vk::{self, Format, ImageUsageFlags as Usage, SampleCountFlags as Samples},
    glam::{Mat4, UVec2, Vec2, Vec3, Vec4, vec2},
    scene::Scene,
};
use ashfx_host::{Gpu, Image};
use half::f16;
use support::{
    ImageExt, Picture, REST, RGBA8, Rig, SIZE,
    arrangement::{Arrangement, OtherImages, versatile},
    busy::{Busy, camera, square},
    image, image_info, on_gpu, on_modern_gpu, rect, renderer, repository, upload,
};

use crate::{
    depth::Host,
    hdr::{self, DEEP, HALF},
};

const MIDDLE: Vec2 = vec2(80.0, 48.0);
/// The ceiling of 0.9. Devices may round it either way.
const FULL: u8 = 229;
const GREY: [u8; 4] = [100, 100, 100, 255];

/// An image that is lent as a mask. It rests in `REST`.
pub struct Mask {
    pub id: TargetId,
    pub image: Image,
}

impl Mask {
    pub fn new(rig: &mut Rig) -> Self {
        Self::of(rig, versatile(image_info(Format::R8_UNORM, rig.image.size())))
    }

    fn of(rig: &mut Rig, info: vk::ImageCreateInfo<'static>) -> Self {
        let image = image(&rig.gpu, info);
        // SAFETY: this keeps the image, and each frame is waited for.
        Self { id: unsafe { rig.fx.add_target(&image.target_desc()) }.unwrap(), image }
    }

    /// Lends it to a view, which clears it.
    pub fn lend(&self, view: View) -> View {
        view.reactive_mask(self.id, ImageState::UNDEFINED, REST)
    }

    pub fn bytes(&self) -> Vec<u8> {
        // SAFETY: it rests in `REST`.
        unsafe { self.image.read(0) }.unwrap()
    }

    fn at(&self, x: u32, y: u32) -> u8 {
        self.bytes()[(y * self.image.size().x + x) as usize]
    }

    fn marked(&self) -> usize {
        self.bytes().into_iter().filter(|&mark| mark > 0).count()
    }
}

fn masked(rig: &mut Rig) -> Mask {
    let mask = Mask::new(rig);
    rig.view = mask.lend(rig.view);
    mask
}

#[track_caller]
fn assert_near(mark: u8, expected: u8, what: impl std::fmt::Debug) {
    let tolerance = if expected == 0 { 0 } else { 2 };
    assert!(mark.abs_diff(expected) <= tolerance, "{what:?}: {mark}, not {expected}");
}

fn godot(rig: &mut Rig, code: &str) -> GlslEffect {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("effect.gdshader");
    fs::write(&path, format!("shader_type canvas_item;\n{code}")).unwrap();
    GlslEffect::load(&mut rig.fx, path).unwrap()
}

/// On each kind of target, over a flat `backdrop`, checks the mark that each effect gives the middle.
fn assert_marks(gpu: &Rc<Gpu>, backdrop: f32, effects: impl Fn(&mut Rig) -> Vec<(GlslEffect, u8)>) {
    for (format, white) in [(RGBA8, 1.0), (Format::R8G8B8A8_SRGB, 1.0), (HALF, 3.0), (DEEP, 2.0)] {
        let mut rig = hdr::rig(gpu, format, white);
        let flat = format!("ashfx_color = vec4(ashfx_from_encoded(vec3({backdrop:?})), 1);");
        let flat = hdr::shader(&mut rig, "replace", &flat);
        let mask = Mask::new(&mut rig);
        let plain = rig.view.viewport(rect(8, 4, 144, 88));
        for (index, (mut effect, expected)) in effects(&mut rig).into_iter().enumerate() {
            effect.set_quad(Some(Quad::new(MIDDLE, Vec2::splat(20.0))));
            rig.view = plain;
            rig.draw(0.0, &[&flat]);
            rig.view = mask.lend(plain);
            rig.draw(0.0, &[&effect]);
            assert_near(mask.at(88, 52), expected, (format, index));
            assert_eq!(mask.marked(), if expected == 0 { 0 } else { 400 }, "{format:?} {index}");
        }
    }
}

#[test]
fn every_blend_marks_what_it_covers_on_every_target() {
    let cases = [
        ("replace", "0.4", "0.1", FULL),
        ("over", "0.4", "0.5", 128),
        ("over", "0.4", "0.0", 0),
        ("over", "0.4", "1.0", FULL),
        ("add", "1.0", "0.25", 64),
        ("add", "0.0", "1.0", 0),
        ("subtract", "0.6", "1.0", 153),
        ("multiply", "0.6", "0.0", 102),
        ("multiply", "1.0", "1.0", 0),
        ("premultiplied", "0.0", "0.5", 128),
        ("premultiplied", "0.4", "0.0", 102),
    ];
    on_gpu(|gpu| {
        assert_marks(gpu, 0.4, |rig| {
            let effect = |(blend, color, alpha, mark)| {
                let body =
                    format!("ashfx_color = vec4(ashfx_from_encoded(vec3({color})), {alpha});");
                (hdr::shader(rig, blend, &body), mark)
            };
            cases.map(effect).into()
        });
    });
}

#[test]
fn a_shader_that_reads_the_screen_marks_how_far_it_moved_or_changed_it() {
    let cases = [
        ("at(0)", 0),
        ("at(1)", 64),
        ("at(-2)", 128),
        ("at(9)", FULL),
        // Neither a tap with no weight nor an even blur moves anything.
        ("mix(at(0), at(9), step(2.0, ashfx_uv.x))", 0),
        ("(at(-3) + at(0) + at(3)) / 3.0", 0),
        ("vec4(at(2).r, at(0).g, at(-2).b, 1)", 128),
        ("vec4(ashfx_from_encoded(ashfx_to_encoded(at(0).rgb) + 0.2), 1)", 51),
    ];
    on_gpu(|gpu| {
        assert_marks(gpu, 0.4, |rig| {
            let effect = |(color, mark)| {
                let at = "#define at(x) ashfx_screen(ashfx_pixel() + vec2(x, 0))";
                (hdr::shader(rig, "replace", &format!("\n{at}\nashfx_color = {color};")), mark)
            };
            cases.map(effect).into()
        });
    });
}

#[test]
fn godot_shaders_mark_alike_on_every_target_even_over_white() {
    let read = |pixels: f32, alpha: f32| {
        format!(
            "uniform sampler2D screen: hint_screen_texture, filter_linear;
            void fragment() {{
                vec2 uv = SCREEN_UV + vec2({pixels:?}, 0.0) * SCREEN_PIXEL_SIZE;
                COLOR = vec4(textureLod(screen, uv, 0.0).rgb, {alpha:?});
            }}"
        )
    };
    let cases = [
        ("void fragment() { COLOR = vec4(1.0, 1.0, 1.0, 0.5); }".into(), 128),
        (read(0.0, 1.0), 0),
        (read(2.0, 1.0), 128),
        (read(8.0, 0.25), 64),
    ];
    on_gpu(|gpu| {
        assert_marks(gpu, 1.0, |rig| {
            cases.iter().map(|(code, mark)| (godot(rig, code), *mark)).collect()
        });
    });
}

struct Shake(f32);

impl Effect for Shake {
    fn draw(&self, painter: &mut Painter<'_>) -> ashfx::Result<()> {
        painter.shake(vec2(self.0, 0.0))
    }
}

#[test]
fn built_in_distortions_mark_a_flat_backdrop_and_a_blur_only_what_it_changes() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let mask = masked(&mut rig);
        let flat = Picture::plain(SIZE, GREY);
        let wave = Shockwave::new(MIDDLE, 90.0).strength(1.0);
        assert_eq!(rig.picture(&flat, 0.0, &[&wave]), flat);
        assert!(mask.marked() > 500, "{}", mask.marked());
        assert_eq!(mask.at(37, 5), 0, "the corner of its quad");

        rig.picture(&flat, 0.0, &[&Shake(2.0)]);
        assert_near(mask.at(80, 48), 128, "shake");

        let edge = Picture::new(SIZE, |x, _| if x < 80 { [0, 0, 0, 255] } else { [255; 4] });
        let blurred = rig.picture(&edge, 0.0, &[&Blur::new(3.0)]);
        assert_near(mask.at(78, 48), blurred.at(78, 48)[0], "at the edge");
        assert_eq!([mask.at(20, 48), mask.at(140, 48)], [0, 0]);

        let inked = rig.picture(&flat, 0.0, &[&Manga::new(1.0)]);
        for (mark, change) in mask.bytes().into_iter().zip(inked.errors(&flat)) {
            assert!(mark + 2 >= change.min(FULL), "{mark} for a change of {change}");
        }
    });
}

#[test]
fn recordings_add_to_what_the_mask_holds() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let mask = Mask::new(&mut rig);
        let hosts = Picture::new(SIZE, |_, y| [if y < 48 { 250 } else { 20 }; 4]);
        upload(gpu, &mask.image, &hosts.pixels.iter().map(|it| it[0]).collect::<Vec<_>>(), REST);
        rig.view = rig.view.reactive_mask(mask.id, REST, REST);
        let sprite = |x, alpha| {
            Sprite::new(vec2(x, 48.0), Vec2::splat(20.0)).modulate(Vec4::ONE.with_w(alpha))
        };
        let white = support::texture(&mut rig.fx, &Picture::plain(UVec2::ONE, [255; 4]));
        rig.draw(0.0, &[&sprite(40.0, 0.6).sprite(white)]);
        rig.draw(0.0, &[&sprite(50.0, 0.2).sprite(white)]);
        let marks = [(35, 40), (35, 50), (45, 50), (55, 50), (100, 50)].map(|(x, y)| mask.at(x, y));
        assert_eq!(marks, [250, 153, 153, 51, 20]);

        rig.view = mask.lend(rig.view).viewport(rect(8, 8, 9, 9));
        rig.draw(0.0, &[]);
        assert_eq!(mask.marked(), 0, "an undefined mask is cleared");

        let half = Mask::of(&mut rig, image_info(Format::R16_SFLOAT, SIZE));
        rig.view = half.lend(rig.target.into());
        rig.draw(0.0, &[&sprite(80.0, 1.0).sprite(white)]);
        let bytes = half.bytes();
        let marks = bytes.as_chunks().0.iter().map(|&it| f16::from_le_bytes(it).to_f32());
        assert!((marks.sum::<f32>() - 400.0 * 0.9).abs() < 0.2);
    });
}

#[test]
fn what_the_host_s_depth_hides_or_fades_is_marked_as_it_shows() {
    on_modern_gpu(|gpu| {
        for (samples, reversed_z) in [(Samples::TYPE_1, false), (Samples::TYPE_4, true)] {
            let mut host = Host::new(gpu, Format::D32_SFLOAT, Usage::SAMPLED, samples, reversed_z);
            let mask = masked(&mut host.rig);
            let mut green = hdr::shader(&mut host.rig, "over", "ashfx_color = vec4(0, 1, 0, 0.8);");
            green.set_billboard(Vec3::ZERO, Quad::new(Vec2::ZERO, Vec2::splat(5.3)));
            let just_behind =
                camera().view_projection().project_point3(-0.02 * Vec3::new(0.0, 8.0, 9.0));
            host.draw_pillars(&[(65, 0.1), (85, just_behind.z)]);
            host.rig.draw(0.0, &[&green]);
            assert_eq!([mask.at(70, 48), mask.at(80, 48)], [0, 204]);
            assert!((1..190).contains(&mask.at(90, 48)), "{}", mask.at(90, 48));
            for (mark, pixel) in mask.bytes().into_iter().zip(host.rig.read().pixels) {
                assert!(mark.abs_diff(pixel[1]) <= 1, "{samples:?}: {mark} for {pixel:?}");
            }

            let wall = Cloak::on_mesh(
                square(&mut host.rig.fx).unwrap(),
                Mat4::from_scale(Vec3::splat(6.0)),
            );
            host.rig.draw(0.0, &[&wall.progress(0.0)]);
            assert_eq!(mask.at(70, 48), 0);
            assert_near(mask.at(80, 48), FULL, "a mesh that writes depth");
        }
    });
}

#[test]
fn the_picture_is_the_same_and_the_mask_too_in_every_arrangement() {
    on_gpu(|gpu| {
        for samples in [Samples::TYPE_1, Samples::TYPE_4] {
            let info = versatile(image_info(RGBA8, SIZE)).samples(samples);
            let mut rig = Rig::of(gpu, renderer(gpu, 1), info);
            let (mask, busy) = (Mask::new(&mut rig), Busy::new(&mut rig.fx).unwrap());
            let others = OtherImages::new(gpu, &rig.image, RGBA8);
            let backdrop = hdr::shader(
                &mut rig,
                "replace",
                "ashfx_color = vec4(fract(9.0 * ashfx_uv), 0.5, 1);",
            );
            others.draw_source(&mut rig, |frame| frame.draw(&backdrop).unwrap());
            let mut first = None;
            for arrangement in Arrangement::all(samples) {
                let [plain, with_mask] = [false, true].map(|has_mask| {
                    rig.draw(0.0, &[&backdrop]);
                    let view =
                        |view: View| if has_mask { mask.lend(view) } else { view }.camera(camera());
                    others.frame(&mut rig, arrangement, 0.0, view, |frame| {
                        busy.draw(frame).unwrap();
                        frame.draw(&Blur::new(2.0).rect(Rect::new(0.0, 0.0, 40.0, 30.0))).unwrap();
                        frame.draw(&Manga::new(0.1)).unwrap();
                        frame.draw(&Shake(0.5)).unwrap();
                    });
                    rig.read()
                });
                assert_eq!(plain, with_mask, "{arrangement:?}");
                assert!(
                    *first.get_or_insert_with(|| mask.bytes()) == mask.bytes(),
                    "{arrangement:?}"
                );
            }
        }
    });
}

#[test]
fn every_pixel_that_a_clip_changes_is_marked() {
    let clips =
        ["clips/explosion.toml", "clips/frosted-panel.toml", "tests/data/clips/every-key.v1.ashfx"];
    on_gpu(|gpu| {
        for path in clips {
            let mut fx = renderer(gpu, 1);
            // SAFETY: the file is the project's.
            unsafe { fx.trust_packed_clips(true) };
            let mut scene = Scene::load(&mut fx, repository(path)).unwrap();
            scene.set_time(0.3).unwrap();
            let mut rig = Rig::of(gpu, fx, image_info(RGBA8, scene.size()));
            let mask = Mask::new(&mut rig);
            rig.draw(0.3, &[scene.background()]);
            let before = rig.read();
            rig.view = mask.lend(scene.view(rig.target));
            rig.frame(0.3, |frame| scene.draw(frame).unwrap());
            let changes: Vec<_> = rig.read().errors(&before).collect();
            assert!(changes.iter().any(|&change| change > 20), "{path}");
            let missed =
                changes.iter().zip(mask.bytes()).filter(|&(&change, mark)| change > 8 && mark == 0);
            assert_eq!(missed.count(), 0, "{path}");
        }
    });
}

#[test]
fn it_costs_only_its_own_passes_and_pipelines() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let (mask, plain) = (Mask::new(&mut rig), rig.view);
        let sprite = Sprite::new(MIDDLE, Vec2::splat(30.0));
        let wave = Shockwave::new(MIDDLE, 90.0).strength(1.0);
        let mut frame = |view| {
            rig.view = view;
            let stats = rig.draw(0.0, &[&sprite, &wave]);
            let passes = rig.fx.commands().filter(|it| it.kind() == CommandKind::Mask).count();
            [stats.waves, stats.draws, stats.passes, stats.built_pipelines, passes as u32]
        };
        assert_eq!(frame(plain), [2, 2, 2, 2, 0]);
        // The sprite waits for the pass that the wave needs.
        assert_eq!(frame(mask.lend(plain)), [2, 2, 3, 2, 1]);
        assert_eq!(frame(mask.lend(plain)), [2, 2, 3, 0, 1]);
        assert_eq!(frame(plain), [2, 2, 2, 0, 0]);

        rig.view = mask.lend(plain);
        let [planned, every_draw] = [CopyMode::Planned, CopyMode::EveryDraw].map(|mode| {
            rig.fx.set_copy_mode(mode);
            rig.picture(&Picture::busy(SIZE), 0.0, &[&sprite, &wave, &wave]);
            mask.bytes()
        });
        assert!(planned == every_draw);
    });
}

#[test]
fn a_warm_up_builds_its_pipelines_too() {
    on_gpu(|gpu| {
        for samples in [Samples::TYPE_1, Samples::TYPE_4] {
            let mut rig = Rig::of(gpu, renderer(gpu, 1), image_info(RGBA8, SIZE).samples(samples));
            let mask = masked(&mut rig);
            rig.view = rig.view.camera(camera());
            let wall =
                Cloak::on_mesh(square(&mut rig.fx).unwrap(), Mat4::from_scale(Vec3::splat(6.0)));
            let wave = Shockwave::new(MIDDLE, 90.0).strength(1.0);
            let desc = WarmUpDesc::new(rig.view).effect(&wall).effect(&wave);
            rig.fx.warm_up(&desc).unwrap().build(usize::MAX).unwrap();
            for effects in [&[&wall as &dyn Effect, &wave][..], &[&wave]] {
                assert_eq!(rig.draw(0.0, effects).built_pipelines, 0);
                assert!(mask.marked() > 500);
            }
        }
    });
}

#[test]
fn each_misuse_is_named() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let (good, view) = (image_info(Format::R8_UNORM, SIZE), rig.view);
        let mut refusal = |info: vk::ImageCreateInfo<'static>,
                           use_it: &dyn Fn(TargetId) -> View| {
            let mask = Mask::of(&mut rig, info);
            let error: Error = rig.fx.begin_frame(use_it(mask.id), 0.0).unwrap_err();
            rig.fx.remove_target(mask.id).unwrap();
            error.to_string()
        };
        let lend = |id| view.reactive_mask(id, REST, REST);
        let sampled_only = Usage::SAMPLED | Usage::TRANSFER_SRC;
        for (message, expected) in [
            (refusal(good.format(RGBA8), &lend), "R8_UNORM, R16_SFLOAT"),
            (refusal(good.usage(sampled_only), &lend), "COLOR_ATTACHMENT"),
            (refusal(good.samples(Samples::TYPE_4), &lend), "one sample"),
            (refusal(image_info(Format::R8_UNORM, SIZE - 1), &lend), "at least 160x96"),
            (
                refusal(good.usage(TargetDesc::USAGE), &|id| {
                    view.reactive_mask(id, REST, ImageState::SHADER_READ)
                }),
                "SAMPLED",
            ),
        ] {
            assert!(message.contains("reactive mask") && message.contains(expected), "{message}");
        }
        for message in
            [refusal(good, &View::new), refusal(versatile(good), &|id| view.source(id, REST, REST))]
        {
            assert!(message.contains("R8_UNORM") && message.contains("target"), "{message}");
        }
    });
}
