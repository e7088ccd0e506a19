//! Blurs, mip levels and scratch passes.

use std::{fs, rc::Rc};

use ashfx::{
    Blur, CanvasDesc, CommandKind, CopyMode, Draw, Effect, Error, GlslEffect, Painter, Quad, Reads,
    Rect, Renderer, RendererDesc, Shape, Sprite,
    ash::vk::Format,
    glam::{IVec2, UVec2, Vec2, Vec4, vec2, vec4},
};
use ashfx_host::Gpu;
use support::{
    Picture, RGBA8, Rig, SIZE, image_info, on_gpu,
    picture::{BLUE, RED},
    render, renderer, repository,
    spy::{Spy, heap_allocations, watched_device},
    texture,
};

use crate::{
    filtered::{Filtered, Paint},
    hdr,
};

/// A picture at full precision, which is clamped at its edges.
#[derive(Clone)]
struct Exact {
    size: UVec2,
    texels: Vec<Vec4>,
}

impl Exact {
    fn new(size: UVec2, color: impl Fn(IVec2) -> Vec4) -> Self {
        let place = |i| UVec2::new(i % size.x, i / size.x).as_ivec2();
        Self { size, texels: (0..size.x * size.y).map(|i| color(place(i))).collect() }
    }

    fn of(picture: &Picture) -> Self {
        let texels = picture.pixels.iter().map(|pixel| Vec4::from(pixel.map(f32::from)));
        Self { size: picture.size, texels: texels.collect() }
    }

    fn at(&self, place: IVec2) -> Vec4 {
        let place = place.clamp(IVec2::ZERO, self.size.as_ivec2() - 1).as_uvec2();
        self.texels[(place.y * self.size.x + place.x) as usize]
    }

    fn resized(&self, size: UVec2) -> Self {
        Self::new(size, |place| {
            let from = (place.as_vec2() + 0.5) * self.size.as_vec2() / size.as_vec2() - 0.5;
            let (first, share) = (from.floor().as_ivec2(), from - from.floor());
            let row = |start: IVec2| self.at(start).lerp(self.at(start + IVec2::X), share.x);
            row(first).lerp(row(first + IVec2::Y), share.y)
        })
    }

    /// `weights` run from the centre outwards.
    fn convolved(&self, weights: &[f32]) -> Self {
        let total = 2.0 * weights.iter().sum::<f32>() - weights[0];
        let last = weights.len() as i32 - 1;
        [IVec2::X, IVec2::Y].into_iter().fold(self.clone(), |from, axis| {
            Self::new(self.size, |place| {
                let tap = |i: i32| weights[i.unsigned_abs() as usize] * from.at(place + axis * i);
                (-last..=last).map(tap).sum::<Vec4>() / total
            })
        })
    }

    /// Applies `curve` to straight colours from 0 to 1.
    fn curved(&self, curve: impl Fn(f32) -> f32) -> Self {
        Self::new(self.size, |place| {
            let texel = self.at(place);
            ((texel.truncate() / texel.w.max(1e-6)).map(&curve) * texel.w).extend(texel.w)
        })
    }

    /// In linear light.
    fn gaussian(&self, sigma: f32) -> Self {
        let height = |i| (-0.5 * (i as f32 / sigma).powi(2)).exp();
        let weights: Vec<_> = (0..=(4.0 * sigma) as u32 + 1).map(height).collect();
        self.curved(hdr::decode).convolved(&weights).curved(hdr::encode)
    }

    /// The mean and the greatest of each pixel's largest channel difference.
    fn errors(&self, picture: &Picture) -> [f32; 2] {
        let pairs = self.texels.iter().zip(Self::of(picture).texels);
        let errors: Vec<_> = pairs.map(|(a, b)| (*a - b).abs().max_element()).collect();
        [errors.iter().sum::<f32>() / errors.len() as f32, errors.into_iter().fold(0.0, f32::max)]
    }
}

/// Odd, so that no halving is exact.
const ODD: UVec2 = UVec2::new(157, 91);

fn strict_rig(gpu: &Rc<Gpu>, format: Format) -> Rig {
    let mut rig = Rig::of(gpu, renderer(gpu, 1), image_info(format, ODD));
    rig.fx.set_copy_mode(CopyMode::ShowReach);
    rig
}

/// Blocks and fine detail, in a frame of one pixel that only right clamping spreads.
fn blocks() -> Picture {
    let busy = Picture::busy(ODD);
    Picture::new(ODD, |x, y| match (x / 23 + y / 17) % 3 {
        _ if x == 0 || y == ODD.y - 1 => [255; 4],
        _ if y == 0 || x == ODD.x - 1 => [0, 0, 0, 255],
        0 => RED,
        1 => BLUE,
        _ => busy.at(x, y),
    })
}

#[test]
fn a_blur_is_close_to_a_true_gaussian() {
    on_gpu(|gpu| {
        let (mut rig, background) = (strict_rig(gpu, RGBA8), blocks());
        for sigma in [0.5, 1.0, 2.4, 2.5, 3.9, 4.0, 5.0, 8.0, 9.9, 10.0, 16.0, 40.0, 100.0] {
            let drawn = rig.picture(&background, 0.0, &[&Blur::new(sigma)]);
            let [mean, worst] = Exact::of(&background).gaussian(sigma).errors(&drawn);
            assert!(mean < 2.5 && worst < 8.0, "sigma {sigma}: mean {mean}, worst {worst}");
        }
    });
}

#[test]
fn a_blur_mixes_the_same_light_on_every_format() {
    on_gpu(|gpu| {
        // Red meets green above, and black meets a dark grey below.
        let colors = [RED, [0, 255, 0, 255], [0, 0, 0, 255], [12, 12, 12, 255]];
        let quarters = Picture::new(SIZE, |x, y| colors[(x / 80 + y / 48 * 2) as usize]);
        let formats = [RGBA8, Format::R8G8B8A8_SRGB, hdr::HALF, hdr::DEEP];
        let mut rigs = formats.map(|format| hdr::rig(gpu, format, 3.0));
        let pictures = |rigs: &mut [Rig; 4], blur: Blur| {
            rigs.each_mut().map(|rig| {
                let art = texture(&mut rig.fx, &quarters);
                let all = Sprite::new(0.5 * SIZE.as_vec2(), SIZE.as_vec2()).sprite(art);
                rig.draw(0.0, &[&all, &blur]);
                hdr::seen(rig, 3.0)
            })
        };
        for sigma in [2.0, 4.0, 8.0] {
            let expected = Exact::of(&quarters).gaussian(sigma);
            for (drawn, format) in pictures(&mut rigs, Blur::new(sigma)).iter().zip(formats) {
                let worst = |x, y| {
                    let pixel = Vec4::from(drawn.at(x, y).map(f32::from));
                    (pixel - expected.at(UVec2::new(x, y).as_ivec2())).abs().max_element()
                };
                assert!(worst(79, 4).max(worst(80, 4)) < 3.0, "{sigma} on {format:?}");
                // Eight bits of linear light would have no step between these two.
                assert!((60..100).all(|x| worst(x, 95) < 1.5), "{sigma} on {format:?}");
            }
        }
        let tinted = pictures(&mut rigs, Blur::new(4.0).tint(vec4(0.2, 0.4, 1.0, 0.5)));
        for (drawn, format) in tinted.iter().zip(formats) {
            assert!(drawn.errors(&tinted[1]).max() <= Some(2), "{format:?}");
        }
    });
}

#[test]
fn a_blur_moves_with_the_picture_and_does_not_shimmer() {
    on_gpu(|gpu| {
        let mut rig = Rig::of(gpu, renderer(gpu, 1), image_info(RGBA8, UVec2::new(256, 8)));
        for sigma in [3.0, 4.0, 5.0, 8.0, 10.0, 16.0, 20.0] {
            let mut moved_back = |shift: u32| {
                // A thin line and a bar.
                let is_lit = |x: u32| x == 80 + shift || (130 + shift..160 + shift).contains(&x);
                let color = |x, _| if is_lit(x) { [255; 4] } else { [0, 0, 0, 255] };
                let background = Picture::new(UVec2::new(256, 8), color);
                rig.picture(&background, 0.0, &[&Blur::new(sigma)]).crop(shift, 0, 230, 8)
            };
            let still = moved_back(0);
            let worst = (1..16).filter_map(|shift| moved_back(shift).errors(&still).max()).max();
            assert!(worst <= Some(3), "sigma {sigma}: {worst:?}");
        }
    });
}

#[test]
fn a_panel_is_a_part_of_the_whole_blur_and_pays_only_for_that() {
    on_gpu(|gpu| {
        let (mut rig, background) = (strict_rig(gpu, RGBA8), blocks());
        let whole = rig.picture(&background, 0.0, &[&Blur::new(4.0)]);
        let panel = Blur::new(4.0).rect(Rect::new(60.0, 40.0, 10.0, 10.0));
        let drawn = rig.picture(&background, 0.0, &[&panel]);
        assert_eq!(drawn.crop(60, 40, 10, 10), whole.crop(60, 40, 10, 10));
        assert!(drawn.differences(&background, 0) <= 100);
        let passes = rig.fx.commands().filter(|it| it.kind() == CommandKind::Scratch);
        let widths: Vec<_> = passes.map(|it| it.areas().next().unwrap().extent.width).collect();
        assert!(widths.len() == 3 && widths.iter().all(|&width| width < 50), "{widths:?}");
        assert_eq!(rig.draw(0.0, &[&Blur::new(0.0)]).passes, 0);

        let halves = Picture::new(UVec2::new(10, 1), |x, _| if x < 5 { [0; 4] } else { BLUE });
        let glass = panel.sigma(0.0).tint(vec4(1.0, 0.0, 0.0, 1.0));
        let glass = glass.mask(texture(&mut rig.fx, &halves));
        let drawn = rig.picture(&background, 0.0, &[&glass]);
        assert_eq!((drawn.at(61, 45), drawn.at(68, 45)), (background.at(61, 45), RED));
    });
}

#[test]
fn a_blur_spreads_alpha_on_a_clear_target_and_keeps_what_is_above_white() {
    on_gpu(|gpu| {
        let mut rig = strict_rig(gpu, RGBA8);
        rig.retarget(|target| target.premultiplied(true));
        let layer = Picture::new(ODD, |x, _| if x < 70 { RED } else { [0; 4] });
        let drawn = rig.picture(&layer, 0.0, &[&Blur::new(9.0)]);
        assert!(Exact::of(&layer).gaussian(9.0).errors(&drawn)[1] < 3.0);

        // A bar of about 25 times white is still white 1.5 sigma away, and one of 1 is not.
        let mut rig = strict_rig(gpu, Format::R16G16B16A16_SFLOAT);
        let white = texture(&mut rig.fx, &Picture::plain(UVec2::ONE, [255; 4]));
        let all = Sprite::new(0.5 * ODD.as_vec2(), ODD.as_vec2()).sprite(white);
        let bar = all.center(vec2(0.0, 45.0)).size(vec2(140.0, 200.0));
        let [dim, bright] = [1.0, 4.0].map(|level| {
            let bar = bar.modulate(vec4(level, level, level, 1.0));
            rig.draw(0.0, &[&all.modulate(Vec4::W), &bar, &Blur::new(10.0)]);
            rig.read().at(84, 45)[0]
        });
        // 7.4% of linear light.
        assert!(dim.abs_diff(77) < 4 && bright == 255, "{dim} and {bright}");
    });
}

#[test]
fn each_level_halves_and_blurs_the_last() {
    on_gpu(|gpu| {
        let (mut rig, background) = (strict_rig(gpu, RGBA8), blocks());
        let filtered = Filtered::new(&mut rig.fx);
        let mut level = Exact::of(&background);
        let mut levels = vec![level.clone()];
        for _ in 0..7 {
            level = level.resized((level.size / 2).max(UVec2::ONE));
            level = level.convolved(&[0.214607, 0.189879, 0.131514, 0.071303]);
            levels.push(level.resized(ODD));
        }
        for [from, to] in [[0.0, 0.0], [1.0, 1.0], [2.5, 2.5], [0.0, 7.0], [30.0, 30.0]] {
            let expected = Exact::new(ODD, |place| {
                let level = (from + (to - from) * (place.x as f32 + 0.5) / ODD.x as f32).min(7.0);
                let [finer, coarser] = [level.floor(), level.ceil()].map(|it| &levels[it as usize]);
                finer.at(place).lerp(coarser.at(place), level.fract())
            });
            let drawn = rig.picture(&background, 0.0, &[&filtered.levels(Shape::Full, from, to)]);
            let [_, worst] = expected.errors(&drawn);
            assert!(worst < 2.5, "{from} to {to}: {worst}");
        }
    });
}

#[test]
fn each_pass_sees_the_screen_and_the_passes_before_it() {
    on_gpu(|gpu| {
        let (mut rig, background) = (strict_rig(gpu, RGBA8), blocks());
        let filtered = Filtered::new(&mut rig.fx);
        let quad = Quad::from(Rect::new(40.0, 30.0, 20.0, 20.0));
        let drawn = rig.picture(&background, 0.0, &[&filtered.passes(quad, vec2(5.0, -2.0), 0.0)]);
        assert_eq!(drawn.crop(40, 30, 20, 20), background.crop(55, 24, 20, 20));

        // Nothing reads the second pass, and the first misses what is read of it.
        let stats = rig.draw(
            0.0,
            &[&Paint(|painter: &mut Painter<'_>| {
                let corner = Shape::Quad(Rect::new(0.0, 0.0, 4.0, 4.0).into());
                let pass = Draw::new(filtered.move_screen, corner).push(&Vec2::ZERO);
                let last = Draw::new(filtered.show_sum, Shape::Quad(quad)).push(&Vec2::ZERO);
                painter.draw_with_passes(&[pass, pass], last.scratch(0, 0).scratch(3, 0))
            })],
        );
        assert_eq!((stats.passes, stats.copied_pixels), (2, 0));
        assert_eq!(rig.read().at(50, 40), [0, 0, 0, 255]);
    });
}

#[test]
fn a_shader_file_declares_its_blur_and_levels() {
    on_gpu(|gpu| {
        let folder = tempfile::tempdir().unwrap();
        let path = |name| folder.path().join(name);
        let main = "ashfx_color = ashfx_screen_blurred(ashfx_pixel())
            + ashfx_screen_level(ashfx_pixel(), 3.0) - ashfx_screen(ashfx_pixel());";
        let source = format!("#version 450\n#include \"ashfx.glsl\"\nvoid main() {{ {main} }}");
        fs::write(path("glass.frag"), source).unwrap();
        fs::copy(repository("tests/data/reference/backdrop.png"), path("back.png")).unwrap();
        let scene = |effect: &str| {
            let text = format!("version = 1\nbackground = 'back.png'\n[[effect]]\n{effect}");
            fs::write(path("scene.toml"), text).unwrap();
            render(gpu, &path("scene.toml"), |info| info)
        };
        let built_in = scene("kind = 'blur'\nsigma = 6");
        let own = scene("kind = 'shader'\nshader = 'glass.frag'\nblur = 6\nlevels = 0");
        assert_eq!(own.differences(&built_in, 1), 0);
        assert!(own.differences(&scene("kind = 'blur'\nsigma = 0"), 8) > 1000);

        let mut rig = Rig::new(gpu);
        let mut glass = GlslEffect::load(&mut rig.fx, path("glass.frag")).unwrap();
        rig.frame(0.0, |frame| {
            assert!(frame.draw(&glass).unwrap_err().to_string().contains("must set `blur`"));
            glass.set_blur(2.0);
            assert!(frame.draw(&glass).unwrap_err().to_string().contains("must set `levels`"));
            glass.set_levels(3.0);
            frame.draw(&glass).unwrap();
        });
    });
}

#[test]
fn each_misuse_of_a_filter_or_a_pass_is_named() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let filtered = Filtered::new(&mut rig.fx);
        let canvas = rig.fx.add_canvas(&CanvasDesc::new(UVec2::ONE)).unwrap();
        let full = |shader| Draw::new(shader, Shape::Full).push(&Vec2::ZERO);
        let (pass, last) = (full(filtered.move_screen), full(filtered.show_sum).scratch(0, 0));
        let strips = Shape::Strips { count: 1, vertices: 3, bounds: Default::default() };
        let cases: [(&[Draw<'_>], Draw<'_>, &str); 10] = [
            (&[], last, "`scratch` must be the number of an earlier pass"),
            (&[pass.scratch(0, 0)], last, "an earlier pass"),
            (&[pass; 9], last, "`passes` is 9"),
            (&[full(filtered.show_sum)], last, "was not registered"),
            (&[], pass, "was not registered"),
            (&[Draw::new(filtered.move_screen, strips).push(&Vec2::ZERO)], last, "must be flat"),
            (&[full(filtered.move_blurred)], last, "must set `blur`"),
            (&[pass.blur(2000.0)], last, "`blur` is 2000"),
            (&[], full(filtered.level).levels(f32::NAN), "`levels` must be finite"),
            (&[pass.reads(Reads::Within(-1.0))], last, "`reach`"),
        ];
        let stats = rig.frame(0.0, |frame| {
            for (passes, draw, expected) in cases {
                let effect = Paint(|it: &mut Painter<'_>| it.draw_with_passes(passes, draw));
                let message = frame.draw(&effect).unwrap_err().to_string();
                assert!(message.contains(expected), "{message}");
            }
            let step = Paint(|it: &mut Painter<'_>| it.step(canvas, [pass]));
            assert!(matches!(frame.draw(&step), Err(Error::ShaderMismatch { .. })));
            assert!(matches!(frame.draw(&Blur::new(-1.0)), Err(Error::OutOfRange { .. })));
        });
        assert_eq!(stats.passes, 0);
    });
}

#[test]
fn draws_share_scratch_images_and_a_steady_frame_creates_nothing() {
    on_gpu(|gpu| {
        let device = watched_device(gpu);
        let desc = RendererDesc::new(&gpu.instance.raw, gpu.physical.handle, &device, 2);
        // SAFETY: the device outlives the renderer, and each frame is waited for.
        let fx = unsafe { Renderer::new(desc) }.unwrap();
        let mut rig = Rig::of(gpu, fx, image_info(RGBA8, SIZE));
        let filtered = Filtered::new(&mut rig.fx);
        rig.fx.enable_timing(gpu.queue_family).unwrap();
        let mut frame = |index: u32, copies: u32| {
            // They move and grow, but the first frames have the longest lists.
            let index = index % 6;
            rig.frame(0.0, |frame| {
                for copy in 0..copies {
                    let center = vec2((20 + 3 * index) as f32, (20 + 20 * copy) as f32);
                    let quad = Quad::new(center, Vec2::splat((10 + index) as f32));
                    let effects: [&dyn Effect; 3] = [
                        &Blur::new(9.0).center(center).size(Vec2::splat(12.0)),
                        &filtered.levels(Shape::Quad(quad), 0.0, 3.0),
                        &filtered.passes(quad, Vec2::ONE, 5.0),
                    ];
                    effects.iter().for_each(|effect| frame.draw(*effect).unwrap());
                }
            });
            rig.fx.memory().screen_copies
        };
        let for_one = frame(0, 1);
        let counts = || (Spy::calls(&["vkCreate", "vkAllocate"]), heap_allocations());
        let at_first = counts();
        (0..6).for_each(|index| assert_eq!(frame(index, 4), for_one));
        let warm = counts();
        assert!(warm.0 > at_first.0 && warm.1 > at_first.1, "both are being counted");
        (6..20).for_each(|index| assert_eq!(frame(index, 4), for_one));
        assert_eq!(counts(), warm);
    });
}
