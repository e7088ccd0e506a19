//! Every blend gives the picture of an sRGB target, at any white level and on HDR10.

use std::rc::Rc;

use ashfx::{
    Blend, Brush, BrushPoint, Camera, CanvasDesc, Cloak, CopyMode, Draw, Effect, Error, GlslEffect,
    MeshDesc, Painter, Quad, Rect, Renderer, RendererDesc, ShaderDesc, Shape, Sprite, TargetDesc,
    Trail,
    ash::vk::{Format, ImageUsageFlags as Usage, SampleCountFlags as Samples},
    glam::{Mat4, UVec2, Vec2, Vec3, vec2, vec3, vec4},
};
use ashfx_host::Gpu;
use shaderc::ShaderKind;
use support::{
    Picture, Rig, SIZE,
    arrangement::versatile,
    image_info, on_gpu, rect, renderer,
    spy::{Spy, watched_device},
    texture,
};

use crate::{
    filtered::Paint,
    hdr::{self, DEEP, HALF},
    large_effects::compile,
};

const SRGB: Format = Format::R8G8B8A8_SRGB;
const WHITE_LEVEL: f32 = 4.0;
const MIDDLE: Vec2 = vec2(80.0, 48.0);
const BLENDS: [Blend; 6] = [
    Blend::Over,
    Blend::OverColor,
    Blend::Add,
    Blend::Subtract,
    Blend::Multiply,
    Blend::Premultiplied,
];

fn rig(gpu: &Rc<Gpu>, fx: Renderer, format: Format, samples: Samples) -> Rig {
    let mut rig = Rig::of(gpu, fx, versatile(image_info(format, SIZE)).samples(samples));
    rig.retarget(|target| target.hdr10(format == DEEP));
    rig.view = rig.view.white_level(WHITE_LEVEL).camera(Camera::new(Mat4::IDENTITY));
    rig
}

/// Stripes of dim colours, so that nothing passes white.
fn backdrop(rig: &mut Rig) -> Sprite {
    let colors = [[160, 160, 160, 255], [150, 20, 40, 255], [0, 0, 0, 255], [30, 110, 170, 255]];
    let stripes = Picture::new(SIZE, |_, y| colors[y as usize / 24]);
    Sprite::new(MIDDLE, SIZE.as_vec2()).sprite(texture(&mut rig.fx, &stripes))
}

/// The sRGB target rounds after each draw, by a step of light that is many steps once it is near black.
fn is_alike(one: u8, other: u8) -> bool {
    let light = |byte| hdr::decode(f32::from(byte) / 255.0);
    one.abs_diff(other) <= 3 || (light(one) - light(other)).abs() < 0.003
}

/// Checks that what `draw` leaves on a float and an HDR10 target is what it leaves on an sRGB one.
fn assert_like_srgb(gpu: &Rc<Gpu>, samples: Samples, name: &str, draw: impl Fn(&mut Rig, Sprite)) {
    let [expected, float, hdr10] = [SRGB, HALF, DEEP].map(|format| {
        let mut rig = rig(gpu, renderer(gpu, 1), format, samples);
        let backdrop = backdrop(&mut rig);
        rig.draw(0.0, &[&backdrop]);
        let before = rig.bytes();
        draw(&mut rig, backdrop);
        let planned = rig.bytes();
        assert!(planned != before, "{name} shows nothing on {format:?}");
        rig.fx.set_copy_mode(CopyMode::EveryDraw);
        draw(&mut rig, backdrop);
        assert!(rig.bytes() == planned, "{name} depends on the plan on {format:?}");
        hdr::seen(&rig, WHITE_LEVEL)
    });
    for (drawn, target) in [(float, "float"), (hdr10, "HDR10")] {
        let pairs = drawn.pixels.as_flattened().iter().zip(expected.pixels.as_flattened());
        let wrong = pairs.enumerate().find(|&(_, (&one, &other))| !is_alike(one, other));
        assert_eq!(wrong, None, "{name} on {target}");
    }
}

#[test]
fn shaders_that_overlap_blend_as_on_an_srgb_target() {
    on_gpu(|gpu| {
        let color = "ashfx_from_encoded(vec3(0.45, 0.1, 0.3 * ashfx_uv.y))";
        let straight = format!("vec4({color}, 1.5 * ashfx_uv.x)");
        let cases = [
            ("over", straight.clone()),
            ("over_color", straight.clone()),
            ("add", straight.clone()),
            ("subtract", straight),
            ("multiply", "vec4(ashfx_from_encoded(vec3(1, ashfx_uv)), 0.3)".into()),
            // Premultiplied after the conversion, before it, and with colour from the screen.
            ("premultiplied", format!("vec4({color}, 1) * ashfx_uv.x")),
            ("premultiplied", "vec4(ashfx_from_linear(vec3(0.1)), ashfx_uv.x)".into()),
            ("premultiplied", "ashfx_screen(vec2(9, 30)) * ashfx_uv.x".into()),
        ];
        for (blend, output) in cases {
            assert_like_srgb(
                gpu,
                Samples::TYPE_1,
                &format!("{blend} {output}"),
                |rig, backdrop| {
                    let mut effect = hdr::shader(rig, blend, &format!("ashfx_color = {output};"));
                    let white =
                        texture(&mut rig.fx, &Picture::plain(UVec2::ONE, [255, 255, 255, 40]));
                    rig.frame(0.0, |frame| {
                        frame.draw(&backdrop).unwrap();
                        for x in [30.0, 50.0, 130.0] {
                            effect.set_quad(Some(Quad::new(vec2(x, 48.0), vec2(50.0, 90.0))));
                            frame.draw(&effect).unwrap();
                        }
                        // It shows whether light was taken away below black.
                        frame.draw(&Sprite::new(MIDDLE, vec2(160.0, 30.0)).sprite(white)).unwrap();
                    });
                },
            );
        }
    });
}

#[test]
fn the_triangles_of_one_mesh_blend_with_each_other_and_are_hidden_by_depth() {
    // Two triangles that overlap in the middle, whose edges are all within one stripe.
    let positions = [-0.9, -0.45, 0.9, -0.4, 0.0, -0.05, -0.9, -0.05, 0.0, -0.45, 0.9, -0.1];
    let positions: Vec<_> = positions.chunks(2).map(|it| vec3(it[0], it[1], 0.5)).collect();
    let body = "void main() { ashfx_color = vec4(ashfx_from_encoded(vec3(0.5, 0.4, 0.1)), 0.6); }";
    let code = compile(ShaderKind::Fragment, body);
    on_gpu(|gpu| {
        for (blend, samples) in BLENDS
            .into_iter()
            .zip([Samples::TYPE_1; 6])
            .chain([(Blend::Add, Samples::TYPE_4), (Blend::Multiply, Samples::TYPE_4)])
        {
            assert_like_srgb(gpu, samples, &format!("{blend:?} {samples:?}"), |rig, backdrop| {
                let mesh = MeshDesc::new(&positions, &[Vec2::ZERO; 6], &[0, 1, 2, 3, 4, 5]);
                let mesh = rig.fx.add_mesh(&mesh).unwrap();
                let desc = ShaderDesc::new("glow", &code).for_meshes().blend(blend);
                // SAFETY: the SPIR-V is a compiler's output.
                let shader = unsafe { rig.fx.add_shader(&desc) }.unwrap();
                let glow = |model: Mat4, writes_depth| {
                    Paint(move |painter: &mut Painter<'_>| {
                        let draw = Draw::new(shader, Shape::Mesh(mesh, model));
                        painter.draw(draw.depth_write(writes_depth))
                    })
                };
                let behind = Mat4::from_translation(0.2 * Vec3::Z);
                let is_multisampled = samples != Samples::TYPE_1;
                let (near, far) = (glow(Mat4::IDENTITY, true), glow(behind, false));
                let effects: [&dyn Effect; 3] = [&backdrop, &near, &far];
                rig.draw(0.0, &effects[..if is_multisampled { 2 } else { 3 }]);
            });
        }
    });
}

#[test]
fn built_in_effects_and_godot_s_modes_blend_as_on_an_srgb_target() {
    on_gpu(|gpu| {
        assert_like_srgb(gpu, Samples::TYPE_1, "built-in effects", |rig, backdrop| {
            let canvas = rig.fx.add_canvas(&CanvasDesc::new(SIZE)).unwrap();
            let path = [BrushPoint::new(0.0, vec2(30.0, 20.0))];
            let brushes = [Brush::along(&path)];
            let trail = Trail::new(canvas, Rect::new(0.0, 0.0, 160.0, 96.0)).brushes(&brushes);
            let water = trail.color(vec4(0.1, 0.4, 0.8, 0.5)).softness(3.0).core(0.5).foam(0.5);
            let half_clear = vec4(1.0, 1.0, 1.0, 0.5);
            let cloak = Cloak::new(MIDDLE, vec2(40.0, 60.0)).progress(0.0).modulate(half_clear);
            let sprite = Sprite::new(vec2(120.0, 48.0), vec2(50.0, 80.0)).modulate(half_clear);
            rig.draw(0.5, &[&backdrop, &water, &cloak, &sprite]);
        });
        for mode in ["add", "sub", "mul", "premul_alpha"] {
            assert_like_srgb(gpu, Samples::TYPE_1, mode, |rig, backdrop| {
                let folder = tempfile::tempdir().unwrap();
                let path = folder.path().join("mode.gdshader");
                let body = "void fragment() { COLOR = vec4(0.3, 0.2, 0.1, UV.x); }";
                let text = format!("shader_type canvas_item; render_mode blend_{mode}; {body}");
                std::fs::write(&path, text).unwrap();
                let effect = GlslEffect::load(&mut rig.fx, path).unwrap();
                rig.draw(0.0, &[&backdrop, &effect]);
            });
        }
    });
}

#[test]
fn hdr10_blends_in_a_viewport_and_makes_nothing_once_prepared() {
    on_gpu(|gpu| {
        let device = watched_device(gpu);
        let desc = RendererDesc::new(&gpu.instance.raw, gpu.physical.handle, &device, 1);
        // SAFETY: the device outlives the renderer, and each frame is waited for.
        let mut rig = rig(gpu, unsafe { Renderer::new(desc) }.unwrap(), DEEP, Samples::TYPE_1);
        let backdrop = backdrop(&mut rig);
        rig.draw(0.0, &[&backdrop]);
        let glow = hdr::shader(
            &mut rig,
            "add",
            "ashfx_color.a = 1.0; ashfx_color.rgb = ashfx_from_linear(vec3(0.25));",
        );
        rig.view =
            ashfx::View::new(rig.target).white_level(WHITE_LEVEL).viewport(rect(20, 50, 30, 10));
        rig.fx.prepare(rig.view).unwrap();
        let made = || {
            Spy::calls(&[
                "vkCreateImage",
                "vkCreateGraphics",
                "vkCreateRenderPass",
                "vkCreateFramebuffer",
            ])
        };
        let prepared = made();
        rig.draw(0.0, &[&glow, &Sprite::new(Vec2::ZERO, Vec2::splat(8.0))]);
        assert_eq!(made(), prepared);
        let drawn = hdr::seen(&rig, WHITE_LEVEL);
        assert_eq!([drawn.at(49, 59)[0], drawn.at(50, 59)[0]], [137, 0]);
    });
}

#[test]
fn a_blend_on_hdr10_that_cannot_be_read_is_refused() {
    on_gpu(|gpu| {
        let mut rig = hdr::rig(gpu, DEEP, 1.0);
        let (image, extent) = (rig.image.handle, rig.image.extent());
        rig.retarget(|_| TargetDesc::new(image, DEEP, extent, Usage::COLOR_ATTACHMENT).hdr10(true));
        let mut frame = rig.fx.begin_frame(rig.view, 0.0).unwrap();
        assert!(matches!(
            frame.draw(&Sprite::new(MIDDLE, MIDDLE)),
            Err(Error::MissingUsage { .. })
        ));
    });
}
