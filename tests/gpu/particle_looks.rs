//! Particles as meshes and streaks, and with a user's shader.

use std::{f32::consts::FRAC_PI_2, fs, path::Path};

use ashfx::{
    Blend, Camera, Clip, Cloak, CopyMode, Curve, Effect, GlslEffect, Gradient, Parameters,
    Particles, Place, Player, ShaderDesc, Varied, WarmUpDesc,
    ash::vk::SampleCountFlags as Samples,
    glam::{Mat4, Vec2, Vec3, Vec4, vec2, vec3, vec4},
    scene::Scene,
};
use bytemuck::cast_slice;
use support::{
    Picture, RGBA8, Rig, SIZE, busy::square, image_info, on_gpu, picture::MAGENTA, renderer,
    repository, spy::heap_allocations, texture,
};

use crate::glsl;

const BLACK: [u8; 4] = [0, 0, 0, 255];
const MIDDLE: Vec2 = vec2(80.0, 48.0);
const PLAIN: &str = "void main() { ashfx_color = ashfx_particle_picture(); }";

/// A fragment stage, and perhaps a vertex stage, from the files that they are written to.
fn shader(rig: &mut Rig, fragment: &str, vertex: Option<&str>, emitter: &Particles) -> GlslEffect {
    let folder = tempfile::tempdir().unwrap();
    let path = write_stage(folder.path(), "frag", fragment);
    let vertex = vertex.map(|body| write_stage(folder.path(), "vert", body));
    let mut effect = GlslEffect::load_for_particles(&mut rig.fx, path, vertex.as_deref()).unwrap();
    effect.set_particles(emitter).unwrap();
    effect
}

fn write_stage(folder: &Path, ending: &str, body: &str) -> std::path::PathBuf {
    let stage = if ending == "frag" { "fragment" } else { "vertex" };
    let path = folder.join(format!("own.{ending}"));
    fs::write(&path, format!("#version 450\n#include \"ashfx_particle_{stage}.glsl\"\n{body}"))
        .unwrap();
    path
}

/// The example of the manual, which bends the screen.
pub fn shimmer(rig: &mut Rig, emitter: &Particles) -> GlslEffect {
    let manual = fs::read_to_string(repository("docs/particle-shaders.md")).unwrap();
    let (_, rest) = manual.split_once("#include \"ashfx_particle_fragment.glsl\"").unwrap();
    let mut effect = shader(rig, rest.split_once("```").unwrap().0, None, emitter);
    effect.set("pixels", &[8.0]).unwrap();
    effect
}

fn over_black(rig: &mut Rig, time: f64, effect: &dyn Effect) -> Picture {
    rig.picture(&Picture::plain(SIZE, BLACK), time, &[effect])
}

fn burst() -> Particles {
    let color = vec4(1.0, 0.6, 0.2, 0.8);
    Particles::new(MIDDLE).count(12).speed(Varied::random(20.0, 80.0)).spin(3.0).color(color)
}

/// It looks along -z, and a unit at z = 0 is 8 pixels.
fn camera() -> Camera {
    Camera::look_at(6.0 * Vec3::Z, Vec3::ZERO, FRAC_PI_2, 160.0 / 96.0)
}

#[test]
fn a_users_stages_can_draw_what_the_emitter_does() {
    const BY_MATRICES: &str = "void main() {
        AshfxParticleVertex v = ashfx_particle_vertex();
        ashfx_write_particle(v, ashfx_projection_matrix() * (ashfx_view_matrix() * v.model * vec4(v.position, 1)));
    }";
    on_gpu(|gpu| {
        let rig = &mut Rig::new(gpu);
        rig.view =
            rig.view.camera(Camera::look_at(vec3(2.0, 1.0, 4.0), Vec3::ZERO, 1.0, 160.0 / 96.0));
        let sheet = Picture::new((16, 16).into(), |x, y| [(x * 16) as u8, (y * 16) as u8, 90, 255]);
        let flipbook = burst().sprite(texture(&mut rig.fx, &sheet)).grid([2, 2]).blend(Blend::Add);
        let in_world =
            Particles::in_world(Vec3::ZERO).count(9).speed(3.0).size(0.8).pivot(vec2(0.2, 0.9));
        for vertex in [None, Some(BY_MATRICES)] {
            let mut own = shader(rig, PLAIN, vertex, &burst());
            for emitter in [burst(), flipbook, in_world] {
                own.set_particles(&emitter).unwrap();
                let (expected, drawn) =
                    (over_black(rig, 0.4, &emitter), over_black(rig, 0.4, &own));
                assert!(expected.count(|pixel| pixel != BLACK) > 500);
                assert!(
                    drawn.differences(&expected, 2) <= 4,
                    "{}",
                    drawn.differences(&expected, 2)
                );
            }
        }
    });
}

#[test]
fn a_fragment_stage_gets_the_particles_values_from_spirv_too() {
    let fragment = glsl::fragment(
        "#include \"ashfx_particle_fragment.glsl\"
        layout(push_constant) uniform Own { float gain; } own;
        void main() {
            float third = ashfx_uv.x < 0.5 ? ashfx_particle_color().g : ashfx_particle_random().w;
            ashfx_color = vec4(own.gain * ashfx_particle_age(), ashfx_particle_life(), third, 1);
        }",
    );
    on_gpu(|gpu| {
        let rig = &mut Rig::new(gpu);
        let desc = ShaderDesc::new("values", cast_slice(&fragment)).for_particles();
        // SAFETY: the SPIR-V is a compiler's output.
        unsafe { rig.fx.add_shader_effect(&desc, "#pragma ashfx param gain default 2") }.unwrap();
        let mut instance = rig.fx.instance("values").unwrap();
        let one = Particles::new(MIDDLE).count(1).lifetime(2.0).color(vec4(0.0, 0.6, 0.0, 1.0));
        one.apply_to(&mut instance).unwrap();
        let [early, late] = [0.1, 0.4].map(|time| over_black(rig, time, &instance));
        assert_eq!((early.at(76, 48), late.at(76, 48)), ([51, 13, 153, 255], [204, 51, 153, 255]));
        assert_eq!(early.at(84, 48)[2], late.at(84, 48)[2]);
        instance.set("seed", &[7.0]).unwrap();
        assert_ne!(over_black(rig, 0.1, &instance).at(84, 48), early.at(84, 48));
        assert!(one.apply_to(&mut one.into()).is_err());
    });
}

#[test]
fn a_vertex_stage_is_bounded_by_its_displacement_or_else_by_the_viewport() {
    const MOVED: &str = "void main() {
        AshfxParticleVertex v = ashfx_particle_vertex();
        v.model[3].x += 30.0;
        ashfx_write_particle(v);
    }";
    const NEGATIVE: &str =
        "void main() { ashfx_color = vec4(1.0 - ashfx_screen(ashfx_pixel()).rgb, 1); }";
    on_gpu(|gpu| {
        let rig = &mut Rig::new(gpu);
        let one = Particles::new(vec2(-20.0, 48.0)).count(1);
        let copied = ["", "#pragma ashfx displacement 30\n"].map(|pragma| {
            let effect = shader(rig, NEGATIVE, Some(&format!("{pragma}{MOVED}")), &one);
            assert_eq!(over_black(rig, 0.1, &effect).count(|pixel| pixel == [255; 4]), 16 * 16);
            rig.draw(0.1, &[&effect]).copied_pixels
        });
        assert!(copied[0] == 160 * 96 && copied[1] < 2500, "{copied:?}");
    });
}

#[test]
fn a_shader_that_bends_copies_little_and_reads_no_more() {
    on_gpu(|gpu| {
        let rig = &mut Rig::new(gpu);
        let busy = Picture::busy(SIZE);
        for emitter in [burst().size(20.0), burst().streak(0.2)] {
            let effect = shimmer(rig, &emitter);
            let planned = rig.picture(&busy, 0.2, &[&effect]);
            assert!(planned.differences(&busy, 8) > 150);
            assert!(rig.draw(0.2, &[&effect]).copied_pixels < 160 * 96 / 2);
            for mode in [CopyMode::ShowReach, CopyMode::EveryDraw] {
                rig.fx.set_copy_mode(mode);
                let picture = rig.picture(&busy, 0.2, &[&effect]);
                assert_eq!((picture.count(|pixel| pixel == MAGENTA), &picture), (0, &planned));
            }
            rig.fx.set_copy_mode(CopyMode::Planned);
        }
    });
}

#[test]
fn a_streak_follows_its_particles_last_seconds() {
    on_gpu(|gpu| {
        let rig = &mut Rig::new(gpu);
        let white = texture(&mut rig.fx, &Picture::plain((4, 4).into(), [255; 4]));
        let thrown =
            Particles::new(vec2(10.0, 20.0)).count(1).lifetime(2.0).size(12.0).sprite(white);
        let level = thrown.direction(Vec3::X).speed(100.0).streak(0.8);
        let column =
            |picture: &Picture, x| (0..SIZE.y).filter(|&y| picture.at(x, y) != BLACK).count();
        let widths = |picture: Picture| [28, 50, 70, 109, 111].map(|x| column(&picture, x));
        assert_eq!(widths(over_black(rig, 1.0, &level)), [0, 4, 6, 12, 0]);
        // A young one reaches back only to its birth.
        assert_eq!(column(&over_black(rig, 0.4, &level), 30), 6);

        let swelling = Curve::new([(0.0, 0.5), (1.0, 1.0)]).unwrap();
        let to_blue =
            Gradient::new([(0.0, vec4(1.0, 0.0, 0.0, 1.0)), (1.0, vec4(0.0, 0.0, 1.0, 1.0))])
                .unwrap();
        let shaped = level
            .streak_width(Varied::new(2.0).over_life(swelling))
            .streak_color(Varied::new(Vec4::ONE).over_life(to_blue));
        let picture = over_black(rig, 1.0, &shaped);
        assert!(picture.at(108, 20)[0] > 245 && picture.at(31, 20)[2] > 245);
        assert_eq!(widths(picture), [0, 20, 18, 12, 0]);

        // It bends with the parabola.
        let picture = over_black(rig, 1.0, &level.gravity(vec3(0.0, 120.0, 0.0)).size(6.0));
        for time in [0.5, 0.7, 0.9] {
            let [x, y] = [10.0 + 100.0 * time, 20.0 + 60.0 * time * time].map(|it: f32| it as u32);
            assert_eq!([y - 6, y, y + 6].map(|y| picture.at(x, y)[0]), [0, 255, 0], "at {time}");
        }
    });
}

#[test]
fn a_mesh_is_lit_and_shows_its_near_side_flat_and_in_the_world() {
    on_gpu(|gpu| {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("scene.toml");
        image::RgbImage::new(1, 1).save(folder.path().join("black.png")).unwrap();
        let camera = "[camera]\neye = [0, 0, 20]\nlook_at = [0, 0, 0]\nfov_y = 27";
        for (camera, place) in
            [("", "center = [80, 48]\nsize = 40"), (camera, "position = [0, 0, 0]\nsize = 4")]
        {
            let draw = |more: &str| {
                let emitter =
                    format!("kind = 'particles'\nmesh = 'sphere'\ncount = 1\n{place}\n{more}");
                let head = "version = 1\nsize = [160, 96]\ntime = 0.5\nbackground = 'black.png'";
                fs::write(&path, format!("{head}\n{camera}\n[[effect]]\n{emitter}")).unwrap();
                support::render(gpu, &path, |info| info)
            };
            let lit = draw("");
            let area = lit.count(|pixel| pixel != BLACK) as f32;
            assert!((area / (400.0 * std::f32::consts::PI) - 1.0).abs() < 0.04, "{area}");
            let [towards, middle, away] =
                [(72, 36), (80, 48), (88, 60)].map(|(x, y)| lit.at(x, y)[0]);
            assert!(towards > middle && middle > 200 && away < 160, "{towards} {middle} {away}");
            // With one layer of it, half the alpha gives half the colour.
            assert_eq!(draw("shading = 0\nalpha = 0.4").at(80, 48), [102, 102, 102, 255]);
        }
    });
}

#[test]
fn every_look_meets_depth_with_any_samples_and_a_steady_frame_makes_nothing() {
    on_gpu(|gpu| {
        for samples in [Samples::TYPE_1, Samples::TYPE_4] {
            let rig = &mut Rig::of(gpu, renderer(gpu, 1), image_info(RGBA8, SIZE).samples(samples));
            rig.view = rig.view.camera(camera());
            let [black, white] =
                [BLACK, [255; 4]].map(|it| texture(&mut rig.fx, &Picture::plain(SIZE, it)));
            let mesh = square(&mut rig.fx).unwrap();
            let wall = Cloak::on_mesh(mesh, Mat4::from_scale(Vec3::splat(40.0)))
                .progress(0.0)
                .sprite(black);
            // At half a second it is a unit past the middle.
            let at = |z: f32| {
                let one = Particles::in_world(vec3(-2.0, 0.0, z)).count(1).size(3.0).sprite(white);
                one.direction(Vec3::X).speed(6.0).soft(1.0)
            };
            let mut own = shader(rig, PLAIN, None, &at(0.0));
            for (z, expected) in [(-0.5, 0), (0.5, 128), (1.5, 255)] {
                own.set_particles(&at(z)).unwrap();
                let looks: [&dyn Effect; 3] =
                    [&at(z).streak(0.4), &at(z).mesh(mesh).shading(0.0), &own];
                for look in looks {
                    rig.draw(0.49, &[&wall, look]);
                    assert_eq!(rig.draw(0.5, &[&wall, look]).built_pipelines, 0);
                    let red = rig.read().at(82, 48)[0];
                    assert!(red.abs_diff(expected) <= 1, "{red} at {z}");

                    let mut frame = rig.fx.begin_frame(rig.view, 0.51).unwrap();
                    let before = heap_allocations();
                    frame.draw(&wall).and_then(|()| frame.draw(look)).unwrap();
                    assert_eq!(heap_allocations(), before);
                }
            }
            let in_front = at(1.5).mesh(mesh).color(vec4(0.0, 0.0, 0.0, 1.0));
            for (writes, expected) in [(false, 255), (true, 0)] {
                rig.draw(0.5, &[&wall, &in_front.depth_write(writes), &at(1.2).soft(0.0)]);
                assert_eq!(rig.read().at(82, 48)[0], expected);
            }
        }
    });
}

#[test]
fn a_clip_with_a_shader_for_particles_warms_up_packs_saves_and_reloads() {
    let tinted = |channels: &str| {
        format!("layout(push_constant) uniform Own {{ float gain; }} own;
            void main() {{ ashfx_color = ashfx_particle_picture(); ashfx_color.{channels} *= own.gain; }}")
    };
    on_gpu(|gpu| {
        let rig = &mut Rig::new(gpu);
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("clip.toml");
        write_stage(folder.path(), "frag", &tinted("gb"));
        write_stage(
            folder.path(),
            "vert",
            "void main() { ashfx_write_particle(ashfx_particle_vertex()); }",
        );
        let emitter = "kind = 'particles'\nshader = 'own.frag'\nvertex = 'own.vert'\nparams.gain = 0\n\
            mesh = 'cube'\nblend = 'add'\ncount = 6\nspeed = 50\nsize = { random = [6, 12] }";
        fs::write(&path, format!("version = 1\nduration = 1\n[[effect]]\n{emitter}")).unwrap();
        let play = |rig: &mut Rig, clip: &Clip| {
            let mut player = Player::new();
            let playback = player.fire_clip(0.0, clip, Place::at(MIDDLE)).unwrap();
            assert!(player.set_seed(playback, 3));
            over_black(rig, 0.5, &player)
        };

        let mut scene = Scene::load(&mut rig.fx, &path).unwrap();
        let desc = WarmUpDesc::new(rig.view).clip(&scene.clip().unwrap());
        rig.fx.warm_up(&desc).unwrap().build(usize::MAX).unwrap();
        let mut player = Player::new();
        player.fire_clip(0.0, &scene.clip().unwrap(), Place::at(MIDDLE)).unwrap();
        let stats = rig.draw(0.5, &[&player]);
        assert_eq!((stats.draws, stats.built_pipelines), (1, 0));
        let red = play(rig, &scene.clip().unwrap());
        assert!(red.count(|pixel| pixel[0] > 0) > 150 && red.count(|pixel| pixel[1] > 0) == 0);
        // SAFETY: the bytes were just packed.
        let packed = unsafe { Clip::from_bytes(&mut rig.fx, &scene.pack().unwrap()) }.unwrap();
        assert_eq!(play(rig, &packed), red);
        let saved = folder.path().join("saved.toml");
        scene.save(&saved).unwrap();
        let saved = Clip::load(&mut rig.fx, &saved).unwrap();
        assert_eq!(play(rig, &saved), red);

        write_stage(folder.path(), "frag", &tinted("rb"));
        scene.reload_shaders(&mut rig.fx).unwrap();
        let green = Picture::new(SIZE, |x, y| [0, red.at(x, y)[0], 0, 255]);
        assert_eq!(play(rig, &scene.clip().unwrap()), green);
    });
}
