//! The 2D camera, and the size of a quad as its shader is told it.

use std::{f32::consts::FRAC_PI_2, fs, path::Path};

use ashfx::{
    Brush, CanvasDesc, CopyMode, Draw, Effect, Error, GlslEffect, Painter, Parameters, Player,
    Quad, Reads, Rect, ShaderDesc, ShaderId, Shape, Shockwave, Trail, Tween, View, ViewTransform,
    glam::{UVec2, Vec2, Vec4, vec2, vec3},
    scene::Scene,
};
use support::{
    Picture, RGBA8, Rig, SIZE, image_info, on_gpu,
    picture::{BLUE, MAGENTA, RED},
    renderer, repository,
};

fn transform(scale: f32, rotation: f32, offset: Vec2) -> ViewTransform {
    ViewTransform::IDENTITY.with_scale(scale).with_rotation(rotation).with_offset(offset)
}

fn look_through(rig: &mut Rig, transform: ViewTransform) {
    rig.view = View::new(rig.target).transform(transform);
}

fn shader(rig: &mut Rig, folder: &Path, color: &str) -> GlslEffect {
    let path = folder.join("effect.frag");
    let main = format!("void main() {{ ashfx_color = {color}; }}");
    fs::write(&path, format!("#version 450\n#include \"ashfx.glsl\"\n{main}\n")).unwrap();
    GlslEffect::load(&mut rig.fx, path).unwrap()
}

fn scene(rig: &mut Rig, body: &str) -> Picture {
    let text = format!("version = 1\nsize = {}\ntime = 0.5\n{body}", rig.image.size());
    let scene = Scene::parse(&mut rig.fx, &text, repository("examples/heat-haze/a.toml")).unwrap();
    rig.fill(&Picture::busy(rig.image.size()));
    rig.view = scene.view(rig.target);
    rig.frame(scene.time(), |frame| scene.draw(frame).unwrap());
    rig.read()
}

/// A table for each flat built-in effect, with its numbers multiplied by `scale` and moved by `offset`.
fn flat_effects(scale: f32, offset: Vec2) -> [String; 5] {
    let at = |x, y| offset + scale * vec2(x, y);
    let size = |x, y| scale * vec2(x, y);
    let rect = |corner: Vec2, size: Vec2| Vec4::from((corner, size));
    let [start, end] = [at(20.0, 8.0), at(50.0, 14.0)];
    [
        format!("kind = 'sprite'\ncenter = {}\nsize = {}\nrotation = 20", at(20.0, 20.0), size(20.0, 30.0)),
        format!("kind = 'shockwave'\ncenter = {}\nsize = {}\nstrength = 1", at(35.0, 20.0), size(40.0, 30.0)),
        format!("kind = 'cloak'\ncenter = {}\nsize = {}", at(50.0, 22.0), size(24.0, 36.0)),
        format!("kind = 'manga'\nrect = {}", rect(at(4.0, 6.0), size(30.0, 20.0))),
        format!(
            "kind = 'trail'\nrect = {}\nresolution = [64, 32]\nbrush_radius = 5\nbrush_path = [{}, {}]",
            rect(at(2.0, 2.0), size(64.0, 32.0)),
            vec3(0.0, start.x, start.y),
            vec3(0.5, end.x, end.y),
        ),
    ]
    .map(|table| format!("[[effect]]\n{table}\n"))
}

#[test]
fn scale_and_offset_equal_multiplied_numbers() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let multiplied = flat_effects(2.0, vec2(12.0, -3.0));
        for (plain, multiplied) in flat_effects(1.0, Vec2::ZERO).iter().zip(multiplied) {
            let zoomed = scene(&mut rig, &format!("[view]\nscale = 2\noffset = [12, -3]\n{plain}"));
            let under_camera = format!("[view]\noffset = [1, 0]\npivot = [1, 0]\n{multiplied}");
            assert_eq!(zoomed, scene(&mut rig, &under_camera), "{plain}");
            assert!(zoomed.differences(&Picture::busy(SIZE), 8) > 300, "{plain}");
        }
    });
}

#[test]
fn the_identity_equals_no_view() {
    on_gpu(|gpu| {
        let (mut rig, effects) = (Rig::new(gpu), flat_effects(2.0, Vec2::ZERO).concat());
        let viewed = scene(
            &mut rig,
            &format!("[view]\nscale = 1\nrotation = 0\noffset = [0, 0]\n{effects}"),
        );
        assert_eq!(viewed, scene(&mut rig, &effects));
    });
}

#[test]
fn a_quarter_turn_turns_the_picture() {
    on_gpu(|gpu| {
        let size = UVec2::splat(144);
        let mut rig = Rig::of(gpu, renderer(gpu, 1), image_info(RGBA8, size));
        let turn = |picture: &Picture| Picture::new(size, |x, y| picture.at(y, size.x - 1 - x));
        let [sprite, wave, cloak, _, trail] = flat_effects(2.0, Vec2::ZERO);
        let haze =
            "[[effect]]\nkind = 'shader'\nshader = 'haze.frag'\nrect = [9, 9, 99, 70]\nreach = 8"
                .into();
        let ramps = Picture::new(size, |x, y| [x as u8, y as u8, (x + y / 2) as u8, 255]);
        for effect in [sprite, wave, cloak, trail, haze] {
            let mut draw = |view: &str, background: &Picture| {
                let text = format!("version = 1\nsize = {size}\n{view}\n{effect}");
                let path = repository("examples/heat-haze/a.toml");
                let scene = Scene::parse(&mut rig.fx, &text, path).unwrap();
                rig.fill(background);
                rig.view = scene.view(rig.target);
                rig.frame(0.5, |frame| scene.draw(frame).unwrap());
                rig.read()
            };
            let upright = draw("[view]\noffset = [1, 0]\npivot = [1, 0]", &ramps);
            let turned = draw("[view]\nrotation = 90\noffset = [144, 0]", &turn(&ramps));
            assert!(upright.differences(&ramps, 2) > 300, "{effect}");
            // A filter may round the other way.
            assert_eq!(turned.differences(&turn(&upright), 2), 0, "{effect}");
        }
    });
}

#[test]
fn a_manga_panel_turns_while_its_burst_stays_upright() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let manga = "[[effect]]\nkind = 'manga'\nrect";
        let upright = scene(&mut rig, &format!("{manga} = [40, 10, 90, 70]"));
        let view = "[view]\nrotation = 90\noffset = [160, 0]";
        let turned = scene(&mut rig, &format!("{view}\n{manga} = [10, 30, 70, 90]"));
        // The two work out a pixel's place differently, which can tip it over a line's edge.
        assert!(turned.differences(&upright, 2) < 20, "{}", turned.differences(&upright, 2));
        assert!(turned.differences(&Picture::busy(SIZE), 2) > 6000);
    });
}

#[test]
fn a_trail_stays_in_the_world_while_the_view_moves() {
    on_gpu(|gpu| {
        let (mut rig, background) = (Rig::new(gpu), Picture::plain(SIZE, BLUE));
        let last = transform(1.5, 0.4, vec2(30.0, -10.0));
        let mut paint = |view_at: &dyn Fn(f32) -> ViewTransform| {
            let canvas = rig.fx.add_canvas(&CanvasDesc::new(UVec2::new(80, 60))).unwrap();
            let trail = Trail::new(canvas, Rect::new(0.0, 0.0, 80.0, 60.0))
                .color(Vec4::new(1.0, 0.0, 0.0, 1.0));
            for frame in 0..=10u8 {
                let brushes = [Brush::at(vec2(20.0 + 4.0 * f32::from(frame), 10.0))];
                look_through(&mut rig, view_at(f32::from(10 - frame)));
                rig.fill(&background);
                rig.draw(0.03 * f64::from(frame), &[&trail.brushes(&brushes)]);
            }
            rig.read()
        };
        let still = paint(&|_| last);
        // On its way this view leaves the trail off screen.
        let moving =
            paint(&|left| transform(1.5 + left, 0.4 - left, vec2(30.0 + 90.0 * left, -10.0)));
        assert_eq!(moving, still);
        let brush = last.to_pixel(vec2(60.0, 10.0)).as_uvec2();
        assert_eq!(still.at(brush.x, brush.y), RED);
    });
}

#[test]
fn a_playback_stays_in_the_world_while_the_view_moves() {
    on_gpu(|gpu| {
        let (mut rig, background) = (Rig::new(gpu), Picture::busy(SIZE));
        let mut play = |wave: Shockwave, later: ViewTransform| {
            let mut player = Player::new();
            player.fire_shockwave(0.0, wave.strength(1.0), Tween::new(1.0)).unwrap();
            look_through(&mut rig, ViewTransform::IDENTITY);
            rig.draw(0.1, &[&player]);
            look_through(&mut rig, later);
            rig.picture(&background, 0.5, &[&player])
        };
        let scrolled =
            play(Shockwave::new(vec2(540.0, 20.0), 50.0), transform(2.0, 0.0, vec2(-1000.0, 8.0)));
        assert_eq!(
            scrolled,
            play(Shockwave::new(vec2(80.0, 48.0), 100.0), ViewTransform::IDENTITY)
        );
        assert!(scrolled.differences(&background, 8) > 300);
    });
}

#[test]
fn shaders_read_only_what_is_copied_whether_or_not_they_map_their_lengths() {
    on_gpu(|gpu| {
        let (mut rig, background) = (Rig::new(gpu), Picture::busy(SIZE));
        rig.fx.set_copy_mode(CopyMode::ShowReach);
        let offset = vec2(9.0, -9.0);
        let shifted = [
            Reads::Within(9.0),
            Reads::Offsets(offset, offset),
            Reads::Rect(Rect::new(39.0, 21.0, 20.0, 20.0)),
        ];
        for (place, all_reads) in [
            ("ashfx_pixel() + vec2(9, -9)", &shifted[..]),
            ("ashfx_pixel() + ashfx_offset_to_pixels(vec2(9, -9))", &shifted[..]),
            ("ashfx_pixel_at(vec2(39, 21) + 20.0 * ashfx_uv)", &shifted[..]),
            ("vec2(39, 21) + 20.0 * ashfx_uv", &shifted[2..]),
        ] {
            let folder = tempfile::tempdir().unwrap();
            // The analysis does not follow a float through its bits, so what is stated counts.
            let color = format!("ashfx_screen(uintBitsToFloat(floatBitsToUint({place})))");
            let mut effect = shader(&mut rig, folder.path(), &color);
            effect.set_quad(Some(Quad::new(Vec2::splat(40.0), Vec2::splat(20.0))));
            for (scale, rotation) in [(0.4, 0.0), (2.0, 0.0), (1.0, 0.8), (0.5, 3.0)] {
                let turned = transform(scale, rotation, Vec2::ZERO);
                look_through(
                    &mut rig,
                    turned.with_offset(vec2(90.0, 50.0) - turned.to_pixel(Vec2::splat(40.0))),
                );
                for &reads in all_reads {
                    effect.set_reads(reads);
                    rig.fill(&background);
                    let copied = rig.draw(0.0, &[&effect]).copied_pixels;
                    let drawn = rig.read();
                    let case = format!("{place}, {reads:?}, {scale}, {rotation}");
                    assert_eq!(drawn.count(|pixel| pixel == MAGENTA), 0, "{case}");
                    assert!(drawn.differences(&background, 0) > 50, "{case}");
                    let is_mapped = place.contains("to_pixels") || place.contains("pixel_at");
                    let is_unbounded = matches!(reads, Reads::Rect(_)) && !is_mapped;
                    assert_eq!(copied == u64::from(SIZE.element_product()), is_unbounded, "{case}");
                }
            }
        }
    });
}

#[test]
fn a_shader_is_told_its_quads_size_and_the_camera() {
    on_gpu(|gpu| {
        let (mut rig, folder) = (Rig::new(gpu), tempfile::tempdir().unwrap());
        let told = "vec4(vec3(ashfx_quad_size(), 10.0 * ashfx_scale() + 100.0 * ashfx_rotation()) / 255.0, 1)";
        let mut effect = shader(&mut rig, folder.path(), told);
        effect.set_reads(Reads::Nothing);
        look_through(&mut rig, transform(2.0, FRAC_PI_2, vec2(160.0, 0.0)));
        rig.fill(&Picture::plain(SIZE, BLUE));
        rig.frame(0.0, |frame| {
            let quads = [(10.0, vec2(12.0, 7.0)), (40.0, vec2(9.0, 15.0))]
                .map(|(y, size)| Some(Quad::new(vec2(20.0, y), size)));
            for quad in [None].into_iter().chain(quads) {
                effect.set_quad(quad);
                frame.draw(&effect).unwrap();
            }
        });
        let drawn = rig.read();
        assert_eq!(drawn.at(0, 95), [160, 96, 177, 255], "the whole viewport");
        assert_eq!(drawn.at(140, 40), [24, 14, 177, 255]);
        assert_eq!(drawn.at(80, 40), [18, 30, 177, 255]);
    });
}

#[test]
fn a_draw_in_pixels_ignores_the_camera() {
    struct Badge(ShaderId);
    impl Effect for Badge {
        fn draw(&self, painter: &mut Painter<'_>) -> ashfx::Result<()> {
            let quad = Rect::new(4.0, 4.0, 10.0, 10.0).into();
            painter.draw(Draw::new(self.0, Shape::Quad(quad)).in_pixels())
        }
    }
    on_gpu(|gpu| {
        let (mut rig, background) = (Rig::new(gpu), Picture::plain(SIZE, BLUE));
        let spirv = fs::read(repository("shaders-spirv/sprite.frag.spv")).unwrap();
        // SAFETY: it is a compiler's output.
        let badge = Badge(unsafe { rig.fx.add_shader(&ShaderDesc::new("badge", &spirv)) }.unwrap());
        let plain = rig.picture(&background, 0.0, &[&badge]);
        look_through(&mut rig, transform(3.0, 1.0, vec2(50.0, 9.0)));
        assert_eq!(rig.picture(&background, 0.0, &[&badge]), plain);
        assert_eq!(plain.differences(&background, 0), 100);
    });
}

#[test]
fn bad_transforms_are_refused_by_name() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let scales =
            [0.0, -1.0, 1e9, f32::NAN].map(|scale| ("scale", transform(scale, 0.0, Vec2::ZERO)));
        let others = [
            ("rotation", transform(1.0, f32::INFINITY, Vec2::ZERO)),
            ("offset", transform(1.0, 0.0, vec2(0.0, f32::NAN))),
            ("offset", transform(1.0, 0.0, vec2(-1e30, 0.0))),
            ("pivot", ViewTransform::IDENTITY.with_pivot([0.0, f64::NAN].into())),
        ];
        for (name, bad) in scales.into_iter().chain(others) {
            match rig.fx.begin_frame(rig.view.transform(bad), 0.0).unwrap_err() {
                Error::OutOfRange { parameter, .. } | Error::NotFinite { parameter, .. } => {
                    assert_eq!(parameter, name)
                }
                other => panic!("{other}"),
            }
        }
        for line in
            ["scale = 0", "scale = -2", "scale = nan", "scale = { keys = [[0, 1], [1, 0]] }"]
        {
            let text = format!("version = 1\n[view]\n{line}");
            let error = Scene::parse(&mut rig.fx, &text, "a.toml").unwrap_err().to_string();
            assert!(error.contains("line 3") && error.contains("`scale`"), "{error}");
        }
    });
}

#[test]
fn a_scenes_view_is_keyframed_edited_and_saved() {
    on_gpu(|gpu| {
        let (mut rig, folder) = (Rig::new(gpu), tempfile::tempdir().unwrap());
        let (path, effects) =
            (folder.path().join("a.toml"), flat_effects(1.0, Vec2::ZERO).concat());
        let load = |rig: &mut Rig, view: &str| {
            let text = format!("version = 1\nsize = {SIZE}\ntime = 0.5\n[view]\n{view}\n{effects}");
            Scene::parse(&mut rig.fx, &text, &path).unwrap()
        };
        let mut edited = load(&mut rig, "scale = { keys = [[0, 1], [1, 3]] }\noffset = [30, 0]");
        edited.view_mut().unwrap().set("rotation", &[15.0]).unwrap();
        edited.save(&path).unwrap();
        let mut saved = Scene::load(&mut rig.fx, &path).unwrap();
        assert!(saved.view_mut().unwrap().keyframes("scale").is_some());
        let written = load(&mut rig, "scale = 2\nrotation = 15\noffset = [30, 0]");
        let expected = rig.scene(&written);
        assert_eq!(rig.scene(&edited), expected);
        assert_eq!(rig.scene(&saved), expected);
    });
}
