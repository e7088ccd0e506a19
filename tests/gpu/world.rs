//! Waves and billboards in the world, depth as a distance, and how meshes meet the depth buffer.

use std::{fs, rc::Rc};

use ashfx::{
    Camera, Cloak, Cull, Effect, EffectInstance, Error, GlslEffect, ImageState, Parameters,
    Shockwave, Sprite, Whirlpool,
    ash::vk::{self, Format, ImageUsageFlags as Usage, SampleCountFlags as Samples},
    glam::{Mat4, UVec2, Vec2, Vec3, Vec4, vec2, vec3},
    scene::Scene,
};
use ashfx_host::Gpu;
use support::{
    Picture, RGBA8, Rig, SIZE,
    busy::{camera, square},
    image_info, on_gpu, on_modern_gpu,
    picture::RED,
    render, renderer, repository, texture,
};

use crate::depth::Host;

const NEAR: f32 = 0.5;
/// The left side of a pillar, which is 10 pixels wide.
const PILLAR: i32 = 62;

/// The eye is far from the origin, and looks along -z.
const EYE: Vec3 = vec3(300.0, -40.0, 900.0);

/// A host with a red pillar in front of a picture that has no red.
struct World {
    host: Host,
    projection: Mat4,
    is_reversed: bool,
    backdrop: Sprite,
}

/// Runs `test` with normal and reversed Z, with and without a far plane, and with 1 and 4 samples.
fn in_every_world(test: impl Fn(&mut World)) {
    on_modern_gpu(|gpu| {
        for bits in 0..8 {
            let samples = if bits & 4 == 0 { Samples::TYPE_1 } else { Samples::TYPE_4 };
            let far = (bits & 2 == 0).then_some(100.0);
            println!("reversed {}, far {far:?}, {samples:?}", bits & 1);
            test(&mut World::new(gpu, bits & 1 != 0, far, samples));
        }
    });
}

impl World {
    fn new(gpu: &Rc<Gpu>, is_reversed: bool, far: Option<f32>, samples: Samples) -> Self {
        let mut host = Host::new(gpu, Format::D32_SFLOAT, Usage::SAMPLED, samples, is_reversed);
        // Depth is slope * (1 - NEAR / distance), and a unit at distance 1 is 48 pixels.
        let slope = far.map_or(1.0, |far| far / (far - NEAR));
        let [scale, offset] =
            if is_reversed { [slope - 1.0, slope * NEAR] } else { [-slope, -slope * NEAR] };
        let projection =
            Mat4::from_cols(0.6 * Vec4::X, -Vec4::Y, scale * Vec4::Z - Vec4::W, offset * Vec4::Z);
        host.rig.view =
            host.rig.view.camera(Camera::new(projection * Mat4::from_translation(-EYE)));
        let picture = Picture::new(SIZE, |x, y| match x as i32 - PILLAR {
            0..10 => RED,
            _ => [0, (x * 23) as u8, (y * 23) as u8, 255],
        });
        let backdrop = Sprite::new(0.5 * SIZE.as_vec2(), SIZE.as_vec2())
            .sprite(texture(&mut host.rig.fx, &picture));
        Self { host, projection, is_reversed, backdrop }
    }

    /// The effects, with the pillar at `distance`.
    fn picture(&mut self, distance: f32, effects: &[&dyn Effect]) -> Picture {
        let depth = self.projection.project_point3(-distance * Vec3::Z).z;
        self.host.draw_pillars(&[(PILLAR, if self.is_reversed { 1.0 - depth } else { depth })]);
        self.host.rig.draw(0.0, &[&self.backdrop]);
        self.host.rig.draw(0.0, effects);
        self.host.rig.read()
    }

    /// Red is ten times the distance of what the depth buffer holds. Green is whether that is in front.
    fn range_finder(&mut self) -> GlslEffect {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("range.frag");
        let main = "void main() { vec2 at = ashfx_pixel();
            ashfx_color = vec4(ashfx_scene_distance(at) / 25.5, ashfx_is_in_front(at), 0, 1); }";
        fs::write(&path, format!("#version 450\n#include <ashfx.glsl>\n{main}")).unwrap();
        GlslEffect::load(&mut self.host.rig.fx, path).unwrap()
    }
}

fn ahead(distance: f32) -> Vec3 {
    EYE - distance * Vec3::Z
}

fn wave(distance: f32, diameter: f32) -> Shockwave {
    Shockwave::in_world(ahead(distance), diameter).strength(1.0).radius(0.55).width(0.4)
}

fn pillar_of(picture: &Picture) -> Picture {
    picture.crop(PILLAR as u32, 0, 10, SIZE.y)
}

#[test]
fn a_wave_in_the_world_is_the_flat_one_of_its_size_on_screen() {
    in_every_world(|world| {
        let plain = world.picture(20.0, &[]);
        for (distance, pixels) in [(4.0, 72.0), (8.0, 36.0)] {
            let flat =
                Shockwave::new(vec2(80.0, 48.0), pixels).strength(1.0).radius(0.55).width(0.4);
            let expected = world.picture(20.0, &[&flat.relative(true)]);
            assert!(expected.differences(&plain, 8) > 200);
            assert_eq!(world.picture(20.0, &[&wave(distance, 6.0)]).differences(&expected, 3), 0);
        }
    });
}

#[test]
fn what_is_nearer_hides_a_wave_and_is_not_dragged_into_it() {
    in_every_world(|world| {
        let plain = world.picture(3.0, &[]);
        let drawn = world.picture(3.0, &[&wave(4.0, 8.0)]);
        assert!(drawn.differences(&plain, 8) > 1000);
        assert_eq!(pillar_of(&drawn), pillar_of(&plain));
        assert_eq!(drawn.count(|pixel| pixel[0] > 0), 10 * 96);
        assert_ne!(pillar_of(&world.picture(5.0, &[&wave(4.0, 8.0)])), pillar_of(&plain));

        let range = world.range_finder();
        assert_eq!(
            world.picture(5.0, &[&wave(4.0, 8.0), &range]),
            world.picture(5.0, &[&range]),
            "it writes no depth"
        );
    });
}

#[test]
fn a_wave_fades_as_the_camera_passes_through_it() {
    in_every_world(|world| {
        let plain = world.picture(20.0, &[]);
        assert!(world.picture(20.0, &[&wave(1.5, 2.0)]).differences(&plain, 8) > 500);
        for distance in [NEAR + 0.05, NEAR + 1e-4, NEAR, 0.2, 0.0, -4.0] {
            assert_eq!(
                world.picture(20.0, &[&wave(distance, 2.0)]).differences(&plain, 1),
                0,
                "{distance}"
            );
        }
    });
}

#[test]
fn a_flat_shape_reads_depth_as_a_distance_from_the_eye() {
    in_every_world(|world| {
        let range = world.range_finder();
        let drawn = world.picture(7.0, &[&range]);
        for y in [3, 48, 90] {
            let ray = (vec2(66.5, y as f32 + 0.5) - vec2(80.0, 48.0)).extend(48.0) / 48.0;
            assert!((f32::from(drawn.at(66, y)[0]) - 70.0 * ray.length()).abs() <= 1.0, "{y}");
        }
        assert_eq!(
            drawn.at(120, 48),
            RED,
            "nothing is there, and nothing is in front of a flat shape"
        );
        assert_eq!(drawn.count(|pixel| pixel[1] > 0), 0);
    });
}

#[test]
fn a_mesh_can_leave_depth_alone_and_show_one_side() {
    in_every_world(|world| {
        let (range, mesh) = (world.range_finder(), square(&mut world.host.rig.fx).unwrap());
        let white = texture(&mut world.host.rig.fx, &Picture::plain(SIZE, [255; 4]));
        let at = |scale: Vec3| Mat4::from_translation(ahead(4.0)) * Mat4::from_scale(scale);
        let cloak = |scale| Cloak::on_mesh(mesh, at(scale)).sprite(white).progress(0.0);
        assert_eq!(world.picture(9.0, &[&cloak(Vec3::ONE), &range]).at(80, 48)[0], 40);
        assert_eq!(
            world.picture(9.0, &[&cloak(Vec3::ONE).depth_write(false), &range]).at(80, 48)[0],
            255
        );
        let mut shows =
            |scale, cull| world.picture(9.0, &[&cloak(scale).cull(cull)]).at(80, 48) == [255; 4];
        let turned = vec3(-1.0, 1.0, -1.0);
        let mirrored = vec3(-1.0, 1.0, 1.0);
        let front = [Vec3::ONE, turned, mirrored].map(|scale| shows(scale, Cull::Back));
        assert_eq!(front, [front[0], !front[0], front[0]]);
        assert_eq!([Cull::None, Cull::Front].map(|cull| shows(Vec3::ONE, cull)), [true, !front[0]]);
    });
}

#[test]
fn the_front_of_a_whirlpool_is_its_top() {
    on_gpu(|gpu| {
        let (mut rig, background) = (Rig::new(gpu), Picture::plain(SIZE, RED));
        rig.view = rig.view.camera(camera());
        let water = Whirlpool::new(Vec3::ZERO, Vec2::splat(60.0)).depth(0.0);
        let mut dry =
            |cull| rig.picture(&background, 0.0, &[&water.cull(cull)]).count(|it| it == RED);
        assert_eq!([dry(Cull::Back), dry(Cull::Front)], [0, 160 * 96]);
    });
}

#[test]
fn a_depth_only_layout_is_refused_for_a_buffer_with_stencil() {
    on_modern_gpu(|gpu| {
        let mut host =
            Host::new(gpu, Format::D32_SFLOAT_S8_UINT, Usage::empty(), Samples::TYPE_1, false);
        let usual = ImageState::DEPTH_ATTACHMENT;
        let depth_only = ImageState::new(
            vk::ImageLayout::DEPTH_ATTACHMENT_OPTIMAL,
            usual.stage(),
            usual.access(),
        );
        let error = host
            .rig
            .fx
            .begin_frame(host.rig.view.depth_states(usual, depth_only), 0.0)
            .unwrap_err();
        assert!(
            matches!(&error, Error::InvalidValue { parameter, .. } if parameter == "depth_states"),
            "{error}"
        );
    });
}

fn case(gpu: &Rc<Gpu>, file: &str, samples: Samples) -> Picture {
    render(gpu, &repository("tests/data/cases").join(file), |info| info.samples(samples))
}

#[test]
fn a_translucent_mesh_has_one_tone_and_an_unseen_one_hides_nothing() {
    on_gpu(|gpu| {
        let cube = case(gpu, "translucent-mesh/scene.toml", Samples::TYPE_1);
        assert!(cube.count(|it| it[0] > 0) > 2000);
        assert_eq!(cube.count(|it| it[0] > 0 && it[0].abs_diff(128) > 1), 0);
        let bar = case(gpu, "invisible-mesh-hides/scene.toml", Samples::TYPE_1);
        assert_eq!(bar.crop(30, 44, 68, 8), Picture::plain(UVec2::new(68, 8), RED));
    });
}

#[test]
fn an_unseen_mesh_does_not_outline_a_multisampled_pillar() {
    on_gpu(|gpu| {
        let [drawn, pillar] = ["scene", "pillar"].map(|name| {
            case(gpu, &format!("msaa-foreground-outline/{name}.toml"), Samples::TYPE_4)
        });
        assert_eq!(drawn.differences(&pillar, 2), 0);
    });
}

#[test]
fn a_relative_bend_is_in_proportion_to_the_size_on_screen() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let coordinates = Picture::new(SIZE, |x, _| [x as u8, 0, 0, 255]);
        let white = texture(&mut rig.fx, &Picture::plain(SIZE, [255; 4]));
        let mesh = square(&mut rig.fx).unwrap();
        let bent = |cloak: Cloak| {
            cloak
                .sprite(white)
                .distortion_noise(white)
                .progress(1.0)
                .distortion_strength(0.55)
                .relative(true)
        };
        let mut push = |eye: f32, cloak: Cloak| {
            rig.view =
                rig.view.camera(Camera::look_at(eye * Vec3::Z, Vec3::ZERO, 1.0, 160.0 / 96.0));
            i32::from(rig.picture(&coordinates, 0.0, &[&bent(cloak)]).at(80, 48)[0]) - 80
        };
        assert_eq!(
            [20.0, 60.0].map(|size| push(1.0, Cloak::new(vec2(80.0, 48.0), Vec2::splat(size)))),
            [10, 30]
        );
        let [near, far] = [3.0, 12.0].map(|eye| push(eye, Cloak::on_mesh(mesh, Mat4::IDENTITY)));
        assert!(far > 2 && (near - 4 * far).abs() <= 2, "{near} and {far}");
    });
}

#[test]
fn shaders_in_scenes_use_meshes_billboards_and_depth() {
    on_gpu(|gpu| {
        let folder = tempfile::tempdir().unwrap();
        let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
        let shader = |color: &str| {
            format!("#version 450\n#include <ashfx.glsl>\nvoid main() {{ ashfx_color = {color}; }}")
        };
        write("red.frag", &shader("vec4(1, 0, 0, 1)"));
        write(
            "gap.frag",
            &shader(
                "vec4(0, (ashfx_scene_distance(ashfx_pixel()) - ashfx_distance()) / 5.1, ashfx_near_fade(), 1)",
            ),
        );
        write(
            "scene.toml",
            r#"version = 1
            size = [160, 96]
            camera = { eye = [0, 0, 10], look_at = [0, 0, 0], fov_y = 90 }
            effect = [
                { kind = "shader", shader = "red.frag", mesh = "cube", scale = [8, 8, 1], cull = "back" },
                { kind = "shader", shader = "gap.frag", position = [0, 0, 2], diameter = 2 },
                { kind = "shader", shader = "gap.frag", position = [0, 0, -2], size = [4, 4] },
                { kind = "shader", shader = "red.frag", rect = [0, 0, 4, 4] },
                { kind = "shockwave", position = [0, 0, 11], diameter = 3 },
            ]"#,
        );
        let mut fx = renderer(gpu, 1);
        let scene = Scene::load(&mut fx, folder.path().join("scene.toml")).unwrap();
        scene.save(folder.path().join("saved.toml")).unwrap();
        let drawn = Rig::of(gpu, fx, image_info(RGBA8, SIZE)).scene(&scene);
        assert_eq!(drawn.count(|it| it == [0, 75, 255, 255] || it == [0, 76, 255, 255]), 12 * 12);
        assert_eq!([drawn.at(88, 48), drawn.at(1, 1)], [RED; 2]);
        assert_eq!(render(gpu, &folder.path().join("saved.toml"), |info| info), drawn);
    });
}

#[test]
fn a_wave_in_the_world_needs_a_camera() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let mut wave: EffectInstance = rig.fx.instance("shockwave").unwrap();
        wave.set("position", &[0.0; 3]).unwrap();
        assert!(wave.needs().camera);
        rig.frame(0.0, |frame| assert_eq!(frame.draw(&wave), Err(Error::MissingCamera)));
    });
}

#[test]
fn a_clip_in_the_world_is_hidden_and_guarded_as_a_wave_there_is() {
    in_every_world(|world| {
        let text = "version = 1\nduration = 1\npixels_per_unit = 10\n[[effect]]\nkind = 'shockwave'
            size = [30, 30]\nstrength = 1\nradius = 0.55\nwidth = 0.4";
        let clip = Scene::parse(&mut world.host.rig.fx, text, "wave.toml").unwrap().clip().unwrap();
        let mut player = ashfx::Player::new();
        player.fire_clip(0.0, &clip, ashfx::Place::in_world(ahead(4.0)).scale(2.0)).unwrap();
        let [hidden, in_front] = [2.0, 20.0].map(|pillar| {
            let expected = world.picture(pillar, &[&wave(4.0, 6.0)]);
            assert_eq!(world.picture(pillar, &[&player]).differences(&expected, 1), 0);
            expected
        });
        assert_ne!(pillar_of(&hidden), pillar_of(&in_front));
    });
}
