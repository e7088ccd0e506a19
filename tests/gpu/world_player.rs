//! Random worlds through one player: neither the order of firing, nor the copy mode, nor drawing it
//! in parts changes the picture.

use std::cell::RefCell;

use ashfx::{
    Camera, Clip, Cloak, CopyMode, MeshId, Part, Place, Player, Shockwave, Tween,
    ash::vk::{Format, ImageUsageFlags as Usage, SampleCountFlags as Samples},
    glam::{Mat4, Quat, Vec3, Vec4, vec3},
    scene::Scene,
};
use proptest::{
    prelude::*,
    test_runner::{RngSeed, TestRunner},
};
use support::{Picture, Rig, SIZE, busy::square, on_gpu, on_modern_gpu, repository};

use crate::depth::Host;

const EYE: Vec3 = vec3(0.0, 2.0, 9.0);
const NOW: f64 = 1.0;

/// Between them they have a layer in every stage.
const CLIPS: [&str; 6] = [
    "[[effect]]\nkind = 'sprite'\nsize = [250, 350]\nmodulate = [1, 0.6, 0.2, 0.8]",
    "[[effect]]\nkind = 'cloak'\nmesh = 'torus'\nscale = [3, 3, 3]\nprogress = 0.5",
    "[[effect]]\nkind = 'blur'\nsigma = 0\ntint = [0, 1, 0, 0.2]
    [[effect]]\nkind = 'shockwave'\nsize = [500, 500]\nstrength = 1\nrim = 1",
    "[[effect]]\nkind = 'whirlpool'\ncells = 4\nextent = [3, 3]\ndepth = 0.5",
    "on_top = true\n[[effect]]\nkind = 'sprite'\nsize = [150, 150]\nmodulate = [0, 0.5, 1, 0.7]",
    "[[effect]]\nkind = 'cloak'\nsize = [300, 300]\nprogress = 0.7",
];

#[derive(Clone, Copy, Debug)]
struct Shot {
    kind: usize,
    direction: Vec3,
    age: f64,
    /// Tells it from the others.
    distance: f32,
}

/// The same shots in two orders.
fn shots() -> impl Strategy<Value = (Vec<Shot>, Vec<Shot>)> {
    let ahead = prop_oneof![8 => Just(-1.0f32), 1 => Just(1.0f32)];
    let shot = (0..CLIPS.len() + 3, -0.9f32..0.9, -0.6f32..0.2, ahead, 0.02..0.5, 0.0f32..0.9);
    prop::collection::vec(shot, 3..12).prop_flat_map(|specs| {
        let shots = specs.into_iter().zip(0u8..).map(|((kind, x, y, z, age, shift), rank)| Shot {
            kind,
            direction: vec3(x, y, z).normalize(),
            age,
            distance: 1.5 * (1.0 + f32::from(rank) + shift),
        });
        let shots = Just(shots.collect::<Vec<_>>());
        (shots.clone().prop_shuffle(), shots.prop_shuffle())
    })
}

fn load_clips(rig: &mut Rig) -> Vec<Clip> {
    let mut parse = |text: &str| {
        let text = format!("version = 1\nduration = 1\n{text}");
        Scene::parse(&mut rig.fx, &text, "world.toml").unwrap().clip().unwrap()
    };
    let mut clips: Vec<_> = CLIPS.map(&mut parse).into();
    clips.push(Clip::load(&mut rig.fx, repository("clips/explosion.toml")).unwrap());
    clips
}

fn fire(shots: &[Shot], clips: &[Clip], mesh: MeshId) -> Player {
    let mut player = Player::new();
    for &Shot { kind, direction, age, distance } in shots {
        let (start, position) = (NOW - age, EYE + distance * direction);
        let model =
            Mat4::from_scale_rotation_translation(Vec3::splat(3.0), Quat::IDENTITY, position);
        let fired = match kind.checked_sub(clips.len()) {
            None => player.fire_clip(start, &clips[kind], Place::in_world(position)),
            Some(0) => {
                player.fire_shockwave(start, Shockwave::in_world(position, 9.0), Tween::new(0.6))
            }
            Some(_) => player.fade_cloak(start, Cloak::on_mesh(mesh, model), 1.0, Tween::new(0.6)),
        };
        // The default seed follows from the order of firing.
        player.set_seed(fired.unwrap(), (age as f32).to_bits());
    }
    player
}

fn camera(is_reversed: bool) -> Camera {
    let camera = Camera::look_at(EYE, Vec3::ZERO, 1.0, SIZE.x as f32 / SIZE.y as f32);
    let reverse = Mat4::from_cols(Vec4::X, Vec4::Y, -Vec4::Z, Vec4::Z + Vec4::W);
    if is_reversed { Camera::new(reverse * camera.view_projection()) } else { camera }
}

fn for_random_worlds(cases: u32, test: impl Fn(&[Shot], &[Shot])) {
    let from_environment = std::env::var("PROPTEST_CASES").ok().and_then(|it| it.parse().ok());
    let config = ProptestConfig {
        cases: from_environment.unwrap_or(cases),
        rng_seed: RngSeed::Fixed(21),
        failure_persistence: None,
        max_shrink_iters: 50,
        ..ProptestConfig::default()
    };
    let passed = TestRunner::new(config).run(&shots(), |(one, other)| {
        test(&one, &other);
        Ok(())
    });
    passed.unwrap();
}

#[test]
fn a_world_is_the_same_in_any_order_of_firing_and_in_either_copy_mode() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        rig.view = rig.view.camera(camera(false));
        let (clips, mesh) = (load_clips(&mut rig), square(&mut rig.fx).unwrap());
        let (rig, background) = (RefCell::new(rig), Picture::busy(SIZE));
        let changed = RefCell::new(0);
        for_random_worlds(24, |one, other| {
            let rig = &mut *rig.borrow_mut();
            let mut picture = |shots, mode| {
                rig.fx.set_copy_mode(mode);
                let mut player = fire(shots, &clips, mesh);
                let picture = rig.picture(&background, NOW, &[&player]);
                assert_eq!(player.failures(), []);
                picture
            };
            let planned = picture(one, CopyMode::Planned);
            assert_eq!(picture(other, CopyMode::Planned), planned);
            assert_eq!(picture(other, CopyMode::EveryDraw), planned);
            *changed.borrow_mut() += planned.differences(&background, 8);
        });
        assert!(changed.into_inner() > 24 * 2000);
    });
}

#[test]
fn over_the_hosts_depth_its_parts_add_up_to_the_whole() {
    on_modern_gpu(|gpu| {
        for (samples, is_reversed) in [(Samples::TYPE_1, true), (Samples::TYPE_4, false)] {
            let mut host = Host::new(gpu, Format::D32_SFLOAT, Usage::SAMPLED, samples, is_reversed);
            host.rig.view = host.rig.view.camera(camera(is_reversed));
            let (clips, mesh) = (load_clips(&mut host.rig), square(&mut host.rig.fx).unwrap());
            let host = RefCell::new(host);
            for_random_worlds(6, |shots, _| {
                let host = &mut *host.borrow_mut();
                let mut picture = |mode, parts: &[Part]| {
                    host.draw_pillars(&[(40, 0.98), (90, 0.99)]);
                    host.rig.fx.set_copy_mode(mode);
                    let player = fire(shots, &clips, mesh);
                    host.rig.frame(NOW, |frame| {
                        parts.iter().for_each(|&part| frame.draw(&player.part(part)).unwrap());
                    });
                    host.rig.read()
                };
                let whole = picture(CopyMode::Planned, &[Part::All]);
                assert_eq!(picture(CopyMode::EveryDraw, &[Part::All]), whole);
                let far = Part::Distances { near: 7.0, far: f32::INFINITY };
                let near = Part::Distances { near: 0.0, far: 7.0 };
                assert_eq!(picture(CopyMode::Planned, &[far, near, Part::Screen]), whole);
            });
        }
    });
}

#[test]
fn a_screen_layer_fades_smoothly_with_distance_and_as_its_clip_leaves_the_view() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        rig.view = rig.view.camera(Camera::look_at(Vec3::ZERO, Vec3::NEG_Z, 1.0, 160.0 / 96.0));
        let text = "version = 1\nduration = 9\nrange = 40
            [[effect]]\nkind = 'sprite'\nsize = [600, 600]\nmodulate = [1, 1, 1, 0]
            [[effect]]\nkind = 'blur'\nsigma = 0\ntint = [1, 1, 1, 1]";
        let clip = Scene::parse(&mut rig.fx, text, "glare.toml").unwrap().clip().unwrap();
        let mut brightness = |position: Vec3| {
            let mut player = Player::new();
            player.fire_clip(0.0, &clip, Place::in_world(position)).unwrap();
            rig.picture(&Picture::plain(SIZE, [0, 0, 0, 255]), NOW, &[&player]).at(3, 3)[0]
        };
        let away: Vec<_> = (5..45u8).map(|it| brightness(vec3(0.0, 0.0, -f32::from(it)))).collect();
        let aside =
            (0..60u8).map(|it| Quat::from_rotation_y(0.03 * f32::from(it)) * vec3(0.0, 0.0, -8.0));
        for levels in [away, aside.map(brightness).collect()] {
            assert_eq!((levels[0], levels[levels.len() - 1]), (255, 0), "{levels:?}");
            assert!(
                levels.windows(2).all(|two| two[0] >= two[1] && two[0] - two[1] < 30),
                "{levels:?}"
            );
        }
    });
}

#[test]
fn a_colour_that_flashes_fades_with_distance_and_does_not_turn_grey() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        rig.view = rig.view.camera(Camera::look_at(Vec3::ZERO, Vec3::NEG_Z, 1.0, 160.0 / 96.0));
        let text = "version = 1\nduration = 9\nrange = 40\n[[effect]]\nkind = 'sprite'
            size = [900, 900]\nmodulate = [1, 1, 0, 1]\nsprite = { gradient = [[0, '#ffffff'], [1, '#ffffff']] }\nflashes = ['modulate']";
        let clip = Scene::parse(&mut rig.fx, text, "glare.toml").unwrap().clip().unwrap();
        let [near, far] = [5.0, 25.0].map(|distance| {
            let mut player = Player::new();
            player.fire_clip(0.0, &clip, Place::in_world(distance * Vec3::NEG_Z)).unwrap();
            rig.picture(&Picture::plain(SIZE, [255; 4]), NOW, &[&player]).at(80, 48)
        });
        assert_eq!(near, [255, 255, 0, 255]);
        assert!(far[..2] == [255, 255] && (50..200).contains(&far[2]), "{far:?}");
    });
}
