//! Flat things in the world fade as they meet geometry, and as the camera passes through them.

use std::{f32::consts::FRAC_PI_2, fs, rc::Rc};

use ashfx::{
    Camera, Clip, Cloak, CopyMode, GlslEffect, Layer, Parameters, Place, Player, Quad, Renderer,
    RendererDesc, Shockwave, Sprite, WarmUpDesc,
    ash::vk::{Format, ImageUsageFlags as Usage, SampleCountFlags as Samples},
    glam::{Mat4, Vec2, Vec3, Vec4, vec2, vec3, vec4},
    scene::Scene,
};
use ashfx_host::{Gpu, pq_to_nits};
use support::{
    Picture, RGBA8, Rig, SIZE,
    arrangement::versatile,
    busy::square,
    image_info, on_gpu, on_modern_gpu, rect, renderer,
    spy::{Spy, watched_device},
};

use crate::{
    depth::Host,
    hdr::{self, DEEP, HALF},
};

const MIDDLE: Vec2 = vec2(80.0, 48.0);
const NEAR: f32 = 0.5;
/// The share that shows a quarter of the way into a fade.
const QUARTER_WAY: f32 = 0.156_25;

/// It looks along -z from `distance`, and a unit at distance 1 is 48 pixels.
fn camera(distance: f32) -> Camera {
    Camera::look_at(distance * Vec3::Z, Vec3::NEG_Z, FRAC_PI_2, 160.0 / 96.0)
}

/// A wall in the library's depth buffer at z = 0, which ends at x = 0.
fn wall(rig: &mut Rig) -> Cloak {
    let model = Mat4::from_translation(vec3(-10.0, 0.0, 0.0)) * Mat4::from_scale(Vec3::splat(20.0));
    Cloak::on_mesh(square(&mut rig.fx).unwrap(), model).progress(0.0)
}

fn billboard(rig: &mut Rig, blend: &str, color: &str, z: f32) -> GlslEffect {
    let mut effect = hdr::shader(rig, blend, &format!("ashfx_color = {color};"));
    effect.set_billboard(z * Vec3::Z, Quad::new(Vec2::ZERO, Vec2::splat(4.0)));
    effect
}

/// The pixels in the values that draws blend in.
fn blended_values(rig: &Rig, is_premultiplied: bool) -> Vec<Vec4> {
    match rig.image.info.format {
        HALF => hdr::stored(rig),
        DEEP => {
            let light = |stored: Vec4| {
                let cover = if is_premultiplied { stored.w } else { 1.0 };
                ((stored.truncate() / cover).map(pq_to_nits) * cover / 203.0).extend(stored.w)
            };
            hdr::stored(rig).into_iter().map(light).collect()
        }
        _ => rig.read().pixels.iter().map(|it| Vec4::from(it.map(f32::from)) / 255.0).collect(),
    }
}

fn assert_every_blend_fades(gpu: &Rc<Gpu>, format: Format, is_premultiplied: bool) {
    let mut rig = Rig::of(gpu, renderer(gpu, 1), versatile(image_info(format, SIZE)));
    rig.retarget(|target| target.hdr10(format == DEEP).premultiplied(is_premultiplied));
    rig.view = rig.view.camera(camera(6.0)).viewport(rect(8, 4, 144, 88));
    let wall = wall(&mut rig);
    let below = "ashfx_stored(vec4(ashfx_from_encoded(vec3(0.7, 0.6, ashfx_uv.y)), 0.8))";
    let below = hdr::shader(&mut rig, "replace", &format!("ashfx_color = {below};"));
    let own = "vec4(ashfx_from_encoded(vec3(0.2, 0.35, 0.1)), 0.4)";
    let moved = "ashfx_screen(ashfx_pixel() + vec2(0, 40))";
    for (blend, color) in [
        ("over", own),
        ("over_color", own),
        ("add", own),
        ("subtract", own),
        ("multiply", own),
        ("premultiplied", &format!("{own} * 0.8")),
        ("replace", &format!("ashfx_stored({own})")),
        ("replace", &format!("ashfx_stored(vec4({own}.rgb, 1))")),
        ("replace", moved),
        ("replace_color", &format!("vec4({moved}.rgb, 1)")),
    ] {
        let name = format!("{blend} {color} on {format:?}, premultiplied: {is_premultiplied}");
        let mut effect = billboard(&mut rig, blend, color, 0.5);
        rig.draw(0.0, &[&wall, &below]);
        let without = blended_values(&rig, is_premultiplied);
        let [hard, soft] = [0.0, 2.0].map(|distance| {
            effect.set("soft", &[distance]).unwrap();
            rig.draw(0.0, &[&wall, &below, &effect]);
            blended_values(&rig, is_premultiplied)
        });
        let [on_wall, beside] = [72, 88].map(|x| 48 * SIZE.x as usize + x);
        assert!(!hard[on_wall].abs_diff_eq(without[on_wall], 0.03), "{name} shows nothing");
        let expected = without[on_wall].lerp(hard[on_wall], QUARTER_WAY);
        assert!(
            soft[on_wall].abs_diff_eq(expected, 0.006),
            "{name}: {} for {expected}",
            soft[on_wall]
        );
        assert!(soft[beside].abs_diff_eq(hard[beside], 0.0005), "{name} fades on nothing");

        let planned = rig.bytes();
        rig.fx.set_copy_mode(CopyMode::EveryDraw);
        rig.draw(0.0, &[&wall, &below, &effect]);
        assert!(rig.bytes() == planned, "{name} depends on the plan");
        rig.fx.set_copy_mode(CopyMode::Planned);
    }
}

#[test]
fn every_blend_fades_into_the_picture_beneath() {
    on_gpu(|gpu| {
        for format in [RGBA8, HALF, DEEP] {
            assert_every_blend_fades(gpu, format, false);
            assert_every_blend_fades(gpu, format, true);
        }
    });
}

/// With normal Z, and `NEAR` as the near plane: far at 100, no far plane, and orthographic.
fn projections() -> [Mat4; 3] {
    let perspective = |slope: f32| {
        Mat4::from_cols(
            0.6 * Vec4::X,
            -Vec4::Y,
            -slope * Vec4::Z - Vec4::W,
            -slope * NEAR * Vec4::Z,
        )
    };
    let last = vec4(0.0, 0.0, -NEAR / 50.0, 1.0);
    let orthographic = Mat4::from_cols(0.1 * Vec4::X, Vec4::Y / -6.0, Vec4::Z / -50.0, last);
    [perspective(100.0 / (100.0 - NEAR)), perspective(1.0), orthographic]
}

#[test]
fn the_fade_is_in_world_units_under_every_camera() {
    const EYE: Vec3 = vec3(300.0, -40.0, 900.0);
    let reverse = Mat4::from_cols(Vec4::X, Vec4::Y, -Vec4::Z, Vec4::Z + Vec4::W);
    on_modern_gpu(|gpu| {
        for (is_reversed, samples) in
            [false, true].into_iter().flat_map(|it| [(it, Samples::TYPE_1), (it, Samples::TYPE_4)])
        {
            let mut host = Host::new(gpu, Format::D32_SFLOAT, Usage::SAMPLED, samples, is_reversed);
            let mut green = billboard(&mut host.rig, "add", "vec4(0, 1, 0, 1)", 0.0);
            for projection in projections() {
                let flip = if is_reversed { reverse } else { Mat4::IDENTITY };
                let camera = Camera::new(flip * projection * Mat4::from_translation(-EYE));
                host.rig.view = host.rig.view.camera(camera);
                // Its default distance is then 0.4.
                let mut greens = |distance: f32| {
                    let pillar =
                        |x, gap: f32| (x, projection.project_point3((-6.0 - gap) * Vec3::Z).z);
                    host.draw_pillars(&[pillar(65, 0.1), pillar(75, 0.2), pillar(85, 0.5)]);
                    let quad = Quad::new(Vec2::ZERO, vec2(9.0, 2.0));
                    green.set_billboard(EYE - distance * Vec3::Z, quad);
                    let stats = host.rig.draw(0.0, &[&green]);
                    assert_eq!((stats.copied_pixels, stats.waves), (0, 1));
                    let picture = host.rig.read();
                    [70, 80, 90, 100].map(|x| picture.at(x, 48)[1])
                };
                let near = NEAR + 4.5 / 4.0;
                for (distance, expected) in [(6.0, [40, 128, 255, 255]), (near, [40; 4])] {
                    let drawn = greens(distance);
                    let is_right = drawn.iter().zip(expected).all(|(it, to)| it.abs_diff(to) <= 1);
                    assert!(is_right, "{drawn:?} with {projection}, {is_reversed}, {samples:?}");
                }
            }
        }
    });
}

#[test]
fn the_outline_of_what_is_in_front_has_no_fringe_with_several_samples() {
    on_gpu(|gpu| {
        let info = image_info(RGBA8, SIZE).samples(Samples::TYPE_4);
        let mut rig = Rig::of(gpu, renderer(gpu, 1), info);
        rig.view = rig.view.camera(camera(6.0));
        let turned = Mat4::from_translation(0.1 * Vec3::Z) * Mat4::from_rotation_z(0.4);
        let front = Cloak::on_mesh(square(&mut rig.fx).unwrap(), turned).progress(0.0);
        let black = hdr::shader(&mut rig, "replace", "ashfx_color = vec4(0, 0, 0, 1);");
        let mut green = billboard(&mut rig, "add", "vec4(0, 1, 0, 1)", 0.0);
        let [hard, soft] = [0.0, 2.0].map(|distance| {
            green.set("soft", &[distance]).unwrap();
            rig.draw(0.0, &[&front, &black, &green]);
            rig.read()
        });
        assert!(hard.count(|it| (1..255).contains(&it[1])) > 10);
        assert_eq!(soft, hard);
    });
}

/// A clip whose one layer is a white square of two units, with `keys` in its table.
fn white_square(rig: &mut Rig, kind: &str, keys: &str) -> Clip {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    let glsl = |color| {
        format!("#version 450\n#include <ashfx.glsl>\nvoid main() {{ ashfx_color = {color}; }}")
    };
    write("white.frag", &glsl("vec4(1)"));
    write("fades.frag", &glsl("vec4(vec3(ashfx_near_fade()), 1)"));
    write("white.gdshader", "shader_type canvas_item; void fragment() { COLOR = vec4(1.0); }");
    image::RgbaImage::from_pixel(1, 1, [255; 4].into())
        .save(folder.path().join("white.png"))
        .unwrap();
    let head = "version = 1\nduration = 1\npixels_per_unit = 100\n[[effect]]\nsize = [200, 200]";
    write("clip.toml", &format!("{head}\n{kind}\n{keys}"));
    let scene = Scene::load(&mut rig.fx, folder.path().join("clip.toml")).unwrap();
    scene.save(folder.path().join("saved.toml")).unwrap();
    let packed =
        Scene::load(&mut rig.fx, folder.path().join("saved.toml")).unwrap().pack().unwrap();
    // SAFETY: the library has just packed it.
    unsafe { Clip::from_bytes(&mut rig.fx, &packed) }.unwrap()
}

const WHITE_SQUARES: [&str; 4] = [
    "kind = 'sprite'\nsprite = 'white.png'",
    "kind = 'shader'\nshader = 'white.frag'",
    "kind = 'shader'\nshader = 'fades.frag'",
    "kind = 'shader'\nshader = 'white.gdshader'",
];

fn playing(clip: &Clip, place: Place) -> Player {
    let mut player = Player::new();
    player.fire_clip(0.0, clip, place).unwrap();
    player
}

#[test]
fn a_packed_layer_is_soft_by_default_or_as_its_key_says() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        rig.view = rig.view.camera(camera(6.0));
        let wall = wall(&mut rig);
        let black = hdr::shader(&mut rig, "replace", "ashfx_color = vec4(0, 0, 0, 1);");
        let glass = "kind = 'blur'\ntint = [1, 1, 1, 1]";
        for kind in WHITE_SQUARES.into_iter().chain([glass]) {
            for (keys, expected) in [("", 40), ("soft = 0", 255), ("soft = 0.2", 128)] {
                // The distance follows the clip's scale.
                let place = Place::in_world(0.2 * Vec3::Z).scale(2.0);
                let player = playing(&white_square(&mut rig, kind, keys), place);
                rig.draw(0.0, &[&wall, &black, &player]);
                let [on_wall, beside] = [72, 88].map(|x| rig.read().at(x, 48)[0]);
                assert!(
                    on_wall.abs_diff(expected) <= 1 && beside == 255,
                    "{kind} {keys}: {on_wall}"
                );
            }
        }
    });
}

#[test]
fn seen_from_above_a_layer_just_over_the_floor_is_whole() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        // With z up, the wall is a floor.
        rig.view = rig.view.camera(camera(6.0).with_up(Vec3::Z));
        let floor = wall(&mut rig);
        let black = hdr::shader(&mut rig, "replace", "ashfx_color = vec4(0, 0, 0, 1);");
        let clip = white_square(&mut rig, WHITE_SQUARES[0], "");
        for (height, expected) in [(0.2, 255), (0.05, 40)] {
            let player = playing(&clip, Place::in_world(height * Vec3::Z).scale(2.0));
            rig.draw(0.0, &[&floor, &black, &player]);
            assert!(rig.read().at(72, 48)[0].abs_diff(expected) <= 1, "{height}");
        }
    });
}

#[test]
fn a_layer_fades_once_as_the_camera_passes_with_no_depth_to_read() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let black = Picture::plain(SIZE, [0, 0, 0, 255]);
        for kind in WHITE_SQUARES {
            let player = playing(&white_square(&mut rig, kind, ""), Place::in_world(Vec3::ZERO));
            for (clearance, expected) in [(1.5, 255), (0.5, 128), (0.25, 40), (0.01, 0), (-0.01, 0)]
            {
                rig.view = rig.view.camera(camera(0.1 + clearance));
                let drawn = rig.picture(&black, 0.0, &[&player]).at(80, 48);
                assert!(drawn[0].abs_diff(expected) <= 1 && drawn[3] == 255, "{kind}: {drawn:?}");
            }
        }
    });
}

#[test]
fn a_tilted_layer_fades_as_the_camera_passes_and_a_plane_is_not_soft_by_default() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let wall = wall(&mut rig);
        let black = hdr::shader(&mut rig, "replace", "ashfx_color = vec4(0, 0, 0, 1);");
        for (keys, on_wall) in [
            ("facing = 'upright'", 40),
            ("facing = 'plane'", 255),
            ("facing = 'plane'\nsoft = 0.2", 128),
        ] {
            for kind in WHITE_SQUARES {
                let player =
                    playing(&white_square(&mut rig, kind, keys), Place::in_world(0.1 * Vec3::Z));
                let mut red_at = |clearance: f32, x| {
                    rig.view = rig.view.camera(camera(0.2 + clearance));
                    rig.draw(0.0, &[&wall, &black, &player]);
                    rig.read().at(x, 48)[0]
                };
                assert!(red_at(4.0, 75).abs_diff(on_wall) <= 1, "{kind} {keys}");
                let passing = [1.5, 0.125, 0.005].map(|clearance| red_at(clearance, 90));
                assert!(matches!(passing, [255, 10..=128, 0..=1]), "{kind} {keys}: {passing:?}");
            }
        }
    });
}

#[test]
fn a_godot_shader_that_blends_itself_fades_too() {
    on_gpu(|gpu| {
        for format in [HALF, DEEP] {
            let mut rig = hdr::rig(gpu, format, 1.0);
            rig.view = rig.view.camera(camera(6.0));
            let wall = wall(&mut rig);
            let black = hdr::shader(&mut rig, "replace", "ashfx_color = vec4(0, 0, 0, 1);");
            let clip = white_square(&mut rig, WHITE_SQUARES[3], "");
            rig.draw(0.0, &[&wall, &black, &playing(&clip, Place::in_world(0.1 * Vec3::Z))]);
            let drawn = blended_values(&rig, false)[48 * SIZE.x as usize + 76];
            assert!(drawn.abs_diff_eq(Vec3::splat(QUARTER_WAY).extend(1.0), 0.003), "{drawn}");
        }
    });
}

#[test]
fn a_screen_layer_fades_over_its_clips_range_whatever_its_blend() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let below = Picture::plain(SIZE, [100, 100, 100, 200]);
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("clip.toml");
        let layer = "[[effect]]\nkind = 'shader'\nshader = 'all.frag'";
        fs::write(&path, format!("version = 1\nduration = 1\nrange = 8\n{layer}")).unwrap();
        for blend in ["replace", "replace_color", "over", "add", "multiply", "premultiplied"] {
            let head = format!("#version 450\n#include <ashfx.glsl>\n#pragma ashfx blend {blend}");
            let main = "void main() { ashfx_color = vec4(0.2, 0.1, 0.4, 0.6); }";
            fs::write(folder.path().join("all.frag"), format!("{head}\n{main}")).unwrap();
            let clip = Scene::load(&mut rig.fx, &path).unwrap().clip().unwrap();
            let player = playing(&clip, Place::in_world(Vec3::ZERO));
            // It is whole up to 2, so 5 is half way.
            let [whole, half] = [1.0, 5.0].map(|distance| {
                rig.view = rig.view.camera(camera(distance));
                rig.picture(&below, 0.0, &[&player]).at(9, 9)
            });
            assert_ne!(whole, below.at(9, 9));
            let expected =
                Picture::plain(SIZE, [0, 1, 2, 3].map(|i| whole[i].midpoint(below.at(9, 9)[i])));
            assert_eq!(rig.read().differences(&expected, 1), 0, "{blend}: {half:?} of {whole:?}");
        }
    });
}

#[test]
fn a_wave_near_the_camera_only_grows_weaker() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        rig.view = rig.view.camera(camera(0.6));
        let busy = Picture::busy(SIZE);
        let near = rig.picture(&busy, 0.0, &[&Shockwave::in_world(Vec3::ZERO, 2.0).strength(1.0)]);
        let weak = Shockwave::new(MIDDLE, 160.0).relative(true).strength(0.5);
        assert_ne!(near, busy);
        assert_eq!(near.differences(&rig.picture(&busy, 0.0, &[&weak]), 3), 0);
    });
}

#[test]
fn a_warm_up_builds_what_fades_need() {
    on_gpu(|gpu| {
        let device = watched_device(gpu);
        let desc = RendererDesc::new(&gpu.instance.raw, gpu.physical.handle, &device, 1);
        // SAFETY: the device outlives the renderer.
        let fx = unsafe { Renderer::new(desc) }.unwrap();
        let mut rig = Rig::of(gpu, fx, image_info(RGBA8, SIZE));
        rig.view = rig.view.camera(camera(1.0));
        let wall = wall(&mut rig);
        let clips = WHITE_SQUARES.map(|kind| white_square(&mut rig, kind, ""));
        let players = clips.each_ref().map(|clip| playing(clip, Place::in_world(0.1 * Vec3::Z)));
        let desc = clips.iter().fold(WarmUpDesc::new(rig.view).instance(wall), WarmUpDesc::clip);
        rig.fx.warm_up(&desc).unwrap().build(usize::MAX).unwrap();
        let prepared = Spy::calls(&["vkCreateGraphics"]);
        for player in &players {
            rig.draw(0.0, &[player]);
            rig.draw(0.0, &[&wall, player]);
        }
        assert_eq!(Spy::calls(&["vkCreateGraphics"]), prepared);
    });
}

#[test]
fn a_distance_that_is_no_length_is_refused() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        rig.view = rig.view.camera(camera(6.0));
        for distance in [-1.0, f32::NAN, f32::INFINITY] {
            let mut layer = Layer::new(Sprite::new(MIDDLE, MIDDLE));
            assert!(layer.set("soft", &[distance.into()]).is_err());
            let wave = Shockwave::in_world(Vec3::ZERO, 2.0).soft(distance);
            rig.frame(0.0, |frame| assert!(frame.draw(&wave).is_err()));
        }
    });
}
