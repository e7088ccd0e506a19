//! The sum of a recording's shakes, and what it costs.

use ashfx::{
    Camera, Clip, CommandKind, Effect, Error, ImageState, Painter, Place, Player, Renderer, Result,
    ShaderDesc, Shake, Shockwave, Sprite, TargetDesc, View, ViewTransform,
    ash::vk,
    glam::{Mat4, Vec2, Vec3, vec2, vec3},
    scene::Scene,
};

use crate::{Planner, REST, repository, target_desc};

/// An effect of a host's own.
struct Jolt(Vec2);

impl Effect for Jolt {
    fn draw(&self, painter: &mut Painter<'_>) -> Result<()> {
        painter.shake(self.0)
    }
}

fn taken(fx: &mut Renderer, view: impl Into<View>, time: f64, effects: &[&dyn Effect]) -> Vec2 {
    let mut frame = fx.begin_frame(view, time).unwrap();
    effects.iter().for_each(|effect| frame.draw(*effect).unwrap());
    frame.take_shake()
}

/// The draws of the latest plan, as it prints them.
fn draws(fx: &Renderer) -> Vec<String> {
    fx.commands().filter(|it| it.kind() == CommandKind::Draw).map(|it| it.to_string()).collect()
}

#[test]
fn shakes_add_up_to_one_draw_or_to_none() {
    let mut planner = Planner::new();
    let mut plan = |offsets: &[f32]| {
        let mut frame = planner.fx.begin_frame(planner.target, 0.0).unwrap();
        offsets.iter().for_each(|&x| frame.draw(&Jolt(vec2(x, 0.0))).unwrap());
        let stats = frame.plan(REST, REST).unwrap();
        [stats.draws, stats.passes, stats.culled]
    };
    assert_eq!(plan(&[1.0; 12]), [1, 1, 0]);
    assert_eq!(plan(&[3.0, -3.0]), [0, 0, 0]);
    assert_eq!(planner.plan(0.0, &Shake::new(0.0)).unwrap().culled, 1);
}

#[test]
fn the_sum_is_capped_and_can_be_taken_once() {
    let mut planner = Planner::new();
    let tall = planner.add_target(target_desc(vk::Format::R8G8B8A8_UNORM, 64, 1600)).unwrap();
    let Planner { fx, target } = &mut planner;
    let [far, back] = [Jolt(vec2(300.0, 400.0)), Jolt(vec2(-297.0, -396.0))];
    assert!(taken(fx, *target, 0.0, &[&far]).abs_diff_eq(vec2(14.4, 19.2), 1e-4));
    assert_eq!(taken(fx, tall, 0.0, &[&far]), vec2(60.0, 80.0));
    assert_eq!(taken(fx, *target, 0.0, &[&far, &back]), vec2(3.0, 4.0));
    let huge = Jolt(vec2(f32::MAX, 0.0));
    assert_eq!(taken(fx, *target, 0.0, &[&huge, &huge]), vec2(24.0, 0.0));

    let mut frame = fx.begin_frame(*target, 0.0).unwrap();
    frame.draw(&far).unwrap();
    drop(frame);
    let mut frame = fx.continue_frame(*target).unwrap();
    assert_eq!(frame.take_shake(), Vec2::ZERO);
    frame.draw(&far).unwrap();
    assert_ne!(frame.take_shake(), Vec2::ZERO);
    assert_eq!(frame.take_shake(), Vec2::ZERO);
    assert_eq!(frame.plan(REST, REST).unwrap().passes, 0);
}

#[test]
fn a_mistake_is_refused_by_the_draw_and_a_failed_effect_does_not_shake() {
    struct Fails;
    impl Effect for Fails {
        fn draw(&self, painter: &mut Painter<'_>) -> Result<()> {
            painter.shake(Vec2::ONE)?;
            painter.shake(Vec2::NAN)
        }
    }
    let mut planner = Planner::new();
    let mut frame = planner.fx.begin_frame(planner.target, 0.0).unwrap();
    frame.draw(&Jolt(Vec2::X)).unwrap();
    assert!(frame.draw(&Fails).unwrap_err().to_string().contains("`offset`"));
    assert_eq!(frame.take_shake(), Vec2::X);
    drop(frame);

    let (format, extent) = (vk::Format::R8G8B8A8_UNORM, vk::Extent2D { width: 9, height: 9 });
    let usage = vk::ImageUsageFlags::COLOR_ATTACHMENT;
    let unread = planner.add_target(TargetDesc::new(vk::Image::null(), format, extent, usage));
    let mut frame = planner.fx.begin_frame(unread.unwrap(), 0.0).unwrap();
    assert!(matches!(frame.draw(&Shake::new(1.0)), Err(Error::MissingUsage { .. })));
    let state = ImageState::COLOR_ATTACHMENT;
    assert_eq!(frame.plan(state, state).unwrap().passes, 0);
}

#[test]
fn it_is_drawn_at_the_last_shake_but_after_the_world() {
    let mut planner = Planner::new();
    let camera = Camera::look_at(10.0 * Vec3::Z, Vec3::ZERO, 1.0, 640.0 / 360.0);
    let mut order = |effects: &[&dyn Effect]| {
        let view = View::new(planner.target).camera(camera);
        let mut frame = planner.fx.begin_frame(view, 0.0).unwrap();
        effects.iter().for_each(|effect| frame.draw(*effect).unwrap());
        frame.plan(REST, REST).unwrap();
        draws(&planner.fx).iter().position(|draw| draw.contains("shake")).unwrap()
    };
    let (jolt, flat) = (Jolt(Vec2::ONE), Sprite::new(vec2(320.0, 180.0), Vec2::splat(50.0)));
    let in_world = Shockwave::in_world(Vec3::ZERO, 4.0);
    assert_eq!(order(&[&jolt, &flat]), 0);
    assert_eq!(order(&[&jolt, &flat, &jolt, &flat]), 1);
    assert_eq!(order(&[&jolt, &flat, &in_world, &flat]), 2);
    assert_eq!(order(&[&in_world, &flat, &jolt, &flat]), 2);
}

#[test]
fn the_draws_round_it_keep_their_inferred_reads() {
    let mut planner = Planner::new();
    let haze = "[[effect]]\nkind = 'shader'\nshader = 'haze.frag'\nrect = [0, 0, 50, 50]\n";
    for before in 0..=4 {
        let (first, rest) = (haze.repeat(before), haze.repeat(4 - before));
        let text =
            format!("version = 1\nsize = [640, 360]\n{first}[[effect]]\nkind = 'shake'\n{rest}");
        let scene = Scene::parse(&mut planner.fx, &text, repository("clips/test.toml")).unwrap();
        let mut frame = planner.fx.begin_frame(planner.target, 0.0).unwrap();
        scene.draw(&mut frame).unwrap();
        frame.plan(REST, REST).unwrap();
        assert_eq!(planner.fx.commands().filter(|it| it.inferred_reads().is_some()).count(), 4);
    }
}

#[test]
fn the_effect_swings_at_its_frequency_in_the_units_of_the_2d_camera() {
    let Planner { mut fx, target } = Planner::new();
    let along = Shake::new(5.0).direction(vec2(30.0, 40.0)).frequency(2.0);
    for (time, share) in [(0.0, 1.0), (0.125, 0.0), (0.25, -1.0), (86_400.5, 1.0)] {
        assert!(taken(&mut fx, target, time, &[&along]).abs_diff_eq(share * vec2(3.0, 4.0), 1e-4));
    }
    let turned = ViewTransform::IDENTITY.with_scale(2.0).with_rotation(90f32.to_radians());
    let view = View::new(target).transform(turned);
    assert!(taken(&mut fx, view, 0.0, &[&along]).abs_diff_eq(vec2(-8.0, 6.0), 1e-4));
}

#[test]
fn in_the_world_it_is_smooth_and_bounded_as_the_camera_passes() {
    let Planner { mut fx, target } = Planner::new();
    let text =
        "version = 1\nduration = 1\n[[effect]]\nkind = 'shake'\npixels = 10\ndirection = [1, 0]";
    let scene = Scene::parse(&mut fx, text, repository("clips/test.toml")).unwrap();
    let mut at = |camera: Camera, position: Vec3| {
        let mut player = Player::new();
        player.fire_clip(0.0, &scene.clip().unwrap(), Place::in_world(position)).unwrap();
        taken(&mut fx, View::new(target).camera(camera), 0.0, &[&player])
    };
    let camera = Camera::look_at(Vec3::ZERO, Vec3::NEG_Z, 90f32.to_radians(), 640.0 / 360.0);
    // A unit at 4 units is 45 pixels, and 100 of the clip's.
    assert!(at(camera, vec3(0.0, 0.0, -4.0)).abs_diff_eq(vec2(4.5, 0.0), 1e-3));
    for side in [0.0, 3.0] {
        let path: Vec<_> =
            (-100..=100).map(|z| at(camera, vec3(side, 0.0, 0.05 * z as f32))).collect();
        assert!(path.iter().all(|it| it.x > 3.0 && it.x <= 10.0 && it.y == 0.0), "{path:?}");
        assert!(path.windows(2).all(|pair| pair[0].distance(pair[1]) < 0.3), "{path:?}");
    }
    let orthographic = Camera::new(Mat4::from_scale(vec3(0.1, -0.2, -0.01)));
    for z in [-2.0, 2.0] {
        assert!(at(orthographic, z * Vec3::Z).abs_diff_eq(vec2(3.6, 0.0), 1e-3));
    }
}

#[test]
fn a_trial_frame_for_the_shake_changes_neither_it_nor_the_flashes() {
    let run = |has_trial: bool| {
        let Planner { mut fx, target } = Planner::new();
        let clips = ["clips/explosion.toml", "clips/heavy-hit.toml"]
            .map(|path| Scene::load(&mut fx, repository(path)).unwrap().clip().unwrap());
        let mut player = Player::new();
        let frames = (0..40).map(|index| {
            let now = 0.05 * index as f64;
            if index % 3 == 0 {
                player.fire_clip(now, &clips[index % 2], Place::at(vec2(320.0, 180.0))).unwrap();
            }
            let trial: &[&dyn Effect] = if has_trial { &[&player] } else { &[] };
            let early = taken(&mut fx, target, now, trial);
            let mut frame = fx.continue_frame(target).unwrap();
            frame.draw(&player).unwrap();
            let shake = frame.take_shake();
            assert!(!has_trial || early == shake);
            frame.plan(REST, REST).unwrap();
            (shake, draws(&fx))
        });
        frames.collect::<Vec<_>>()
    };
    assert_eq!(run(true), run(false));
}

/// The stock explosion as release 0.1.0 packed it, with the last run of these bytes replaced.
fn old_explosion(fx: &mut Renderer, edits: &[(&[u8], &[u8])]) -> Clip {
    let mut file = std::fs::read(repository("tests/data/packed-1/explosion.ashfx")).unwrap();
    for (old, new) in edits {
        let at = file.windows(old.len()).rposition(|bytes| bytes == *old).unwrap();
        file[at..at + old.len()].copy_from_slice(new);
    }
    let checksum = crc32fast::hash(&file[20..]);
    file[16..20].copy_from_slice(&checksum.to_le_bytes());
    // SAFETY: the edits change only names and constants.
    unsafe { Clip::from_bytes(fx, &file) }.unwrap()
}

#[test]
fn explosions_of_version_1_shake_as_the_stock_one_does_unless_their_shader_was_edited() {
    let Planner { mut fx, target } = Planner::new();
    let twelve = |clip: &Clip| {
        let mut player = Player::new();
        for index in 0..12 {
            let place = Place::at(vec2(50.0 * index as f32, 180.0)).scale(0.5);
            player.fire_clip(0.01 * f64::from(index), clip, place).unwrap();
        }
        player
    };
    let stock = Scene::load(&mut fx, repository("clips/explosion.toml")).unwrap();
    let expected = taken(&mut fx, target, 0.15, &[&twelve(&stock.clip().unwrap())]);
    assert!(expected.length() > 1.0);

    // A host's effect of that name does not get in the way.
    let code = crate::disc_shader();
    // SAFETY: a compiler made it.
    unsafe { fx.add_shader_effect(&ShaderDesc::new("shake", &code), "") }.unwrap();

    let renamed: [(&[u8], &[u8]); 2] = [(b"shake.frag", b"other.frag"), (b"jolt", b"bump")];
    for edits in [&[][..], &renamed] {
        let mut player = twelve(&old_explosion(&mut fx, edits));
        assert_eq!(taken(&mut fx, target, 0.15, &[&player]), expected);
        player.set_no_shake(true);
        assert_eq!(taken(&mut fx, target, 0.15, &[&player]), Vec2::ZERO);
    }

    let [rate, other_rate] = [89f32, 90.0].map(f32::to_le_bytes);
    let player = twelve(&old_explosion(&mut fx, &[(&rate, &other_rate)]));
    let mut frame = fx.begin_frame(target, 0.15).unwrap();
    frame.draw(&player).unwrap();
    assert_eq!(frame.take_shake(), Vec2::ZERO);
    assert!(frame.plan(REST, REST).unwrap().passes > 12);
}
