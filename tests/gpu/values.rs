//! Curves as vertex stages read them, textures that are written as data, and flipbooks.

use std::rc::Rc;

use ashfx::{
    Blend, Clip, Curve, Draw, Effect, Generated, Gradient, Painter, Place, Player, Renderer,
    ShaderDesc, ShaderId, Shape, Sprite, WarmUpDesc,
    ash::vk,
    glam::{UVec2, Vec2, Vec3, Vec4, vec4},
    scene::{self, Scene},
};
use ashfx_host::Gpu;
use bytemuck::{cast_slice, pod_collect_to_vec};
use support::{Picture, REST, RGBA8, Rig, image_info, on_gpu, renderer};

use crate::glsl;

const WIDTH: u32 = 101;

/// A piece for each pixel. The top row has a curve with its integrals, and the next a gradient.
const PLOT: &str = r#"
#include "ashfx_generated.glsl"
#include "ashfx_curves.glsl"
ASHFX_GENERATED_DATA Rows { uvec4 rows; } plot;
layout(location = 1) flat out vec4 value;
void main() {
    ashfx_uv = ashfx_corner();
    uvec2 pixel = uvec2(ashfx_piece() % 101u, ashfx_piece() / 101u);
    float place = float(pixel.x) / 100.0;
    value = pixel.y == 0u ? vec4(ashfx_curve_integrals(plot.rows.x, place), 1) : ashfx_gradient(plot.rows.y, place);
    gl_Position = ashfx_to_clip(vec3(vec2(pixel) + ashfx_uv, 0));
}"#;

#[derive(Clone, Copy)]
struct Plot {
    shader: ShaderId,
    curve: Curve,
    gradient: Gradient,
}

impl Plot {
    fn new(gpu: &Rc<Gpu>) -> (Rig, Self) {
        let info = image_info(vk::Format::R32G32B32A32_SFLOAT, UVec2::new(WIDTH, 2));
        let mut rig = Rig::of(gpu, renderer(gpu, 1), info);
        let main = "layout(location = 1) flat in vec4 value; void main() { ashfx_color = value; }";
        let fragment = glsl::fragment(&format!("#include \"ashfx.glsl\"\n{main}"));
        let vertex = glsl::vertex(PLOT);
        let desc = ShaderDesc::new("plot", cast_slice(&fragment)).blend(Blend::Replace);
        // SAFETY: the SPIR-V is a compiler's output.
        let shader =
            unsafe { rig.fx.add_shader(&desc.for_generated(cast_slice(&vertex))) }.unwrap();
        (rig, Self { shader, curve: Curve::ONE, gradient: Gradient::ONE })
    }

    fn assert_shown(&self, rig: &Rig) {
        let pixels: Vec<Vec4> = pod_collect_to_vec(&rig.bytes());
        for x in 0..WIDTH as usize {
            let place = x as f32 / 100.0;
            let strips =
                (0..200).map(|it| integral(&self.curve, place * (it as f32 + 0.5) / 200.0));
            let twice = strips.sum::<f32>() * place / 200.0;
            let curve = vec4(self.curve.at(place), integral(&self.curve, place), twice, 1.0);
            assert!(pixels[x].abs_diff_eq(curve, 0.004), "{place}: {} {curve}", pixels[x]);
            let (shown, color) = (pixels[WIDTH as usize + x], self.gradient.at(place));
            assert!(shown.abs_diff_eq(color, 0.004), "{place}: {shown} {color}");
        }
    }
}

/// The area under `curve` from 0 to `place`. Between two points, its mean is its value halfway.
fn integral(curve: &Curve, place: f32) -> f32 {
    let points = curve.points().map(|(point, _)| point.min(place));
    let ends: Vec<f32> = [0.0].into_iter().chain(points).chain([place]).collect();
    ends.windows(2).map(|span| curve.at(span[0].midpoint(span[1])) * (span[1] - span[0])).sum()
}

impl Effect for Plot {
    fn draw(&self, painter: &mut Painter<'_>) -> ashfx::Result<()> {
        let rows = [painter.curve_row(&self.curve)?, painter.gradient_row(&self.gradient)?, 0, 0];
        let pieces = Generated::quads(2 * WIDTH).flat([Vec3::ZERO, Vec3::new(101.0, 2.0, 0.0)]);
        painter.draw(Draw::new(self.shader, Shape::Generated(&pieces.data(&rows))))
    }
}

#[test]
fn a_vertex_stage_reads_curves_with_their_integrals_and_gradients() {
    on_gpu(|gpu| {
        let (mut rig, plain) = Plot::new(gpu);
        let curve = Curve::new([(0.125, 0.0), (0.5, 3.0), (0.5, -1.0), (0.905, 2.0)]).unwrap();
        let colors = [(0.0, vec4(12.0, 6.0, 1.0, 1.0)), (0.25, Vec4::X), (0.75, Vec4::W)];
        let gradient = Gradient::new(colors).unwrap();
        let stepped = Plot { curve: curve.stepped(), gradient: gradient.stepped(), ..plain };
        for plot in [plain, Plot { curve, gradient, ..plain }, stepped, plain] {
            rig.draw(0.0, &[&plot]);
            plot.assert_shown(&rig);
        }
    });
}

#[test]
fn a_curve_is_uploaded_once_and_a_held_plan_keeps_its_own_table() {
    on_gpu(|gpu| {
        let (mut rig, plain) = Plot::new(gpu);
        let [first, second] =
            [2.0, 3.0].map(|it| Plot { curve: Curve::new([(0.0, it)]).unwrap(), ..plain });
        let view = rig.view;
        let table_of = |fx: &mut Renderer, plot: &Plot| {
            let mut frame = fx.begin_frame(view, 0.0).unwrap();
            frame.draw(plot).unwrap();
            let plan = frame.finish(REST, REST).unwrap();
            let table =
                plan.images().iter().filter(|it| it.format() == vk::Format::R32G32B32A32_SFLOAT);
            (table.map(|it| it.handle()).collect::<Vec<_>>(), plan.passes().len())
        };
        rig.fx.warm_up(&WarmUpDesc::new(view).effect(&first)).unwrap().build(usize::MAX).unwrap();
        let (warm, with_upload) = table_of(&mut rig.fx, &first);
        assert_eq!(rig.draw(0.0, &[&first]).built_pipelines, 0);
        assert_eq!(table_of(&mut rig.fx, &first), (warm.clone(), with_upload - 1));

        // The second plan adds a curve before the first is bound.
        let mut frame = rig.fx.begin_frame(view, 0.0).unwrap();
        frame.draw(&first).unwrap();
        let mut held = frame.finish(REST, REST).unwrap();
        let mut frame = rig.fx.continue_frame(view).unwrap();
        frame.draw(&second).unwrap();
        let mut later = frame.finish(REST, REST).unwrap();
        for (plan, plot) in [(&mut held, first), (&mut later, second)] {
            rig.fx.bind_plan(plan, &[]).unwrap();
            // SAFETY: the target is at rest, and `run` waits.
            support::run(gpu, |commands| unsafe { plan.record(commands) }).unwrap();
            plot.assert_shown(&rig);
        }
    });
}

fn rig_of(gpu: &Rc<Gpu>, size: UVec2) -> Rig {
    Rig::of(gpu, renderer(gpu, 1), image_info(RGBA8, size))
}

/// A texture of `SIDE` texels a side, texel for pixel.
fn shown(rig: &mut Rig, keys: &str, modulate: Vec4) -> Picture {
    let texture =
        scene::add_texture(&mut rig.fx, &format!("{{ size = [{SIDE}, {SIDE}], {keys} }}"));
    let size = Vec2::splat(SIDE as f32);
    let sprite = Sprite::new(0.5 * size, size).sprite(texture.unwrap()).modulate(modulate);
    rig.picture(&Picture::plain(UVec2::splat(SIDE), [0, 0, 0, 255]), 0.0, &[&sprite])
}

const SIDE: u32 = 65;

#[test]
fn gradients_and_curves_fill_a_texture_as_their_formulas_say() {
    on_gpu(|gpu| {
        let rig = &mut rig_of(gpu, UVec2::splat(SIDE));
        let ramp = "gradient = [[0, '#000000'], [1, '#ffffff']]";
        type Formula = fn(Vec2) -> Vec3;
        let cases: [(String, Formula); 7] = [
            (ramp.into(), |at| Vec3::splat(at.x)),
            (format!("{ramp}, fill = 'radial'"), |at| Vec3::splat(2.0 * (at - 0.5).length())),
            (format!("{ramp}, fill = 'square'"), |at| {
                Vec3::splat(2.0 * (at - 0.5).abs().max_element())
            }),
            (format!("{ramp}, to = [0, 0.25], extend = 'repeat'"), |at| {
                Vec3::splat((4.0 * at.y).fract())
            }),
            (format!("{ramp}, from = [0.5, 0], extend = 'mirror'"), |at| {
                Vec3::splat((2.0 * at.x - 1.0).abs())
            }),
            ("curve = [[0, 1], [1, 0]]".into(), |at| Vec3::splat(1.0 - at.x)),
            ("curve = [[0, [0, 1, 0.5]], [1, [1, 0, 0.5]]]".into(), |at| {
                Vec3::new(at.x, 1.0 - at.x, 0.5)
            }),
        ];
        let expected = |color: fn(Vec2) -> Vec3| {
            Picture::new(UVec2::splat(SIDE), |x, y| {
                let color = color(UVec2::new(x, y).as_vec2() / 64.0).extend(1.0);
                color.to_array().map(|it| (255.0 * it).round() as u8)
            })
        };
        for (keys, color) in cases {
            assert_eq!(shown(rig, &keys, Vec4::ONE).differences(&expected(color), 1), 0, "{keys}");
        }
        let bright = shown(rig, "curve = [[0, 0], [1, 4]]", vec4(0.25, 0.25, 0.25, 1.0));
        assert_eq!(bright.differences(&expected(|at| Vec3::splat(at.x)), 1), 0);
    });
}

#[test]
fn noise_is_normalized_and_seamless_and_each_key_changes_it() {
    on_gpu(|gpu| {
        let rig = &mut rig_of(gpu, UVec2::splat(SIDE));
        let mut noise = |keys: &str| shown(rig, &format!("noise = 'cellular', {keys}"), Vec4::ONE);
        let step = |picture: &Picture, left: u32, right: u32| {
            (0..SIDE)
                .map(|y| picture.at(left, y)[0].abs_diff(picture.at(right, y)[0]))
                .max()
                .unwrap()
        };
        let (plain, cut) = (noise("seed = 0"), noise("seamless = false"));
        let steepest = (1..SIDE).map(|x| step(&cut, x - 1, x)).max().unwrap();
        assert!(step(&cut, SIDE - 1, 0) > 2 * steepest);
        assert!((0..SIDE).all(|x| step(&plain, x, (x + 1) % SIDE) < step(&cut, SIDE - 1, 0) / 2));
        assert!([0, 255].iter().all(|&end| cut.count(|pixel| pixel[0] == end) > 0));

        let inverse = Picture::new(UVec2::splat(SIDE), |x, y| [255 - cut.at(x, y)[0], 0, 0, 255]);
        let reds = "seamless = false, invert = true, colors = [[0, '#000000'], [1, '#ff0000']]";
        assert_eq!(noise(reds).differences(&inverse, 1), 0);
        let normals = noise("seamless = false, normal_map = 8");
        let leans_downhill =
            |x| (cut.at(x + 1, 9)[0] > cut.at(x, 9)[0]) == (normals.at(x, 9)[0] < 127);
        assert!((0..SIDE - 1).all(leans_downhill));

        for keys in [
            "seed = 1",
            "frequency = 0.1",
            "offset = [9, 0]",
            "offset = [0, 0, 0]",
            "fractal = 'ping_pong'",
            "octaves = 1",
            "lacunarity = 3",
            "gain = 0.9",
            "weighting = 1",
            "normalize = false",
            "seamless = 0.4",
            "warp = {}",
            "cells = { value = 'cell' }",
            "cells = { jitter = 0.5 }",
            "cells = { distance = 'manhattan' }",
        ] {
            assert!(noise(keys).differences(&plain, 2) > 100, "{keys}");
        }
    });
}

#[test]
fn a_flipbook_of_data_plays_alike_on_each_layer_with_a_cell_saved_and_packed() {
    on_gpu(|gpu| {
        let rig = &mut rig_of(gpu, UVec2::splat(8));
        let folder = tempfile::tempdir().unwrap();
        let shader = "#version 450\n#include \"ashfx.glsl\"\nASHFX_TEXTURE(0, sprite);
            void main() { ashfx_color = ashfx_sprite(sprite, ashfx_uv); }";
        std::fs::write(folder.path().join("show.frag"), shader).unwrap();
        // The red of cell n, along each of two rows of four in turn, is n / 10.
        let sheet = "{ gradient = [[0, '#000000'], [1, '#b30000']], size = [4, 2], to = [0.84, 1.12], filter = 'nearest' }";
        let kinds = [
            "kind = 'sprite'\nsprite",
            "kind = 'cloak'\nprogress = 0\nsprite",
            "kind = 'shader'\nshader = 'show.frag'\nparams.sprite",
        ];
        let plays = [
            ("frame_rate = 10", [0, 2, 3, 7, 1]),
            ("frame_rate = 10\nfirst_frame = 3\nframe_count = 3", [3, 5, 3, 4, 3]),
            ("frame_rate = 10\nframe = 1\nframe_loop = false", [1, 3, 4, 7, 7]),
            ("frame = { keys = [[0, 7], [0.7, 0]] }", [7, 5, 4, 0, 0]),
        ];
        for (kind, (keys, frames)) in kinds.into_iter().flat_map(|kind| plays.map(|it| (kind, it)))
        {
            // Its keyframes are on the clip's clock, and its rate counts from its own start.
            let start = if keys.contains("keys") { 0.0 } else { 0.25 };
            let text = format!(
                "version = 1\nduration = 2\n[params]\nsheet = {sheet}\n[[effect]]\n{kind} = {{ param = 'sheet' }}
                size = [8, 8]\nduring = [{start}, 2]\ngrid = [4, 2]\n{keys}"
            );
            let path = folder.path().join("book.toml");
            Scene::parse(&mut rig.fx, &text, &path).unwrap().save(&path).unwrap();
            let packed = Scene::load(&mut rig.fx, &path).unwrap().pack().unwrap();
            // SAFETY: its SPIR-V is a compiler's output.
            let clip = unsafe { Clip::from_bytes(&mut rig.fx, &packed) }.unwrap();
            let seen = [0.0, 0.2, 0.3, 0.7, 0.95].map(|age| {
                let mut player = Player::new();
                player.fire_clip(0.0, &clip, Place::at(Vec2::splat(4.0))).unwrap();
                rig.draw(start + age, &[&player]);
                (f32::from(rig.read().at(4, 4)[0]) / 25.5).round() as u32
            });
            assert_eq!(seen, frames, "{kind} {keys}");
        }
    });
}
