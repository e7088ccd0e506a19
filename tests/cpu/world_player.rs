//! A player in a 3D world: its order, its parts, what it culls, and how far a clip is felt.

use ashfx::{
    Camera, Clip, Cloak, Effect, Error, MeshDesc, Part, Place, Player, Shockwave, Tween, View,
    glam::{Mat4, Vec2, Vec3, camera::rh, vec3},
    scene::Scene,
};

use crate::{
    Planner, REST,
    clip_playback::{BAR, areas, clip},
};

/// How far the camera of `plan_in_world` is from the origin.
const EYE: f32 = 10.0;

/// On the camera's line of sight, at a scale that keeps a clip's pixels those of the screen.
fn at_distance(distance: f32) -> Place {
    let pixels_per_unit = 180.0 / 0.5f32.tan() / distance;
    Place::in_world(Vec3::Z * (EYE - distance)).scale(100.0 / pixels_per_unit)
}

fn bar(width: i32) -> String {
    format!("{BAR}size = [{width}, 20]\n")
}

fn lasting(planner: &mut Planner, text: &str) -> Clip {
    clip(planner, &format!("duration = 9\n{text}"))
}

/// Of the draws in order, to the nearest ten pixels.
fn widths(planner: &mut Planner, effect: &dyn Effect) -> Vec<i32> {
    planner.plan_in_world(1.0, effect).unwrap();
    areas(planner).iter().map(|area| (area[2] + 5) / 10 * 10).collect()
}

/// The widths tell them apart: 10 to 30 are in the world, from far to near.
fn crowded_player(planner: &mut Planner) -> (Player, [ashfx::PlaybackId; 5]) {
    let mut player = Player::new();
    let hit =
        format!("{}[[effect]]\nkind = 'manga'\nrect = [-30, -9, 60, 18]\n{}", bar(20), bar(70));
    let fired = [
        (hit, at_distance(6.0)),
        (bar(50), Place::at(Vec2::new(320.0, 180.0))),
        (format!("{BAR}\n{}", bar(30)), at_distance(3.0)),
        (format!("on_top = true\n{}", bar(40)), at_distance(12.0)),
        (bar(10), at_distance(9.0)),
    ];
    let ids =
        fired.map(|(text, place)| player.fire_clip(0.0, &lasting(planner, &text), place).unwrap());
    (player, ids)
}

#[test]
fn the_world_is_drawn_from_far_to_near_then_the_screen_and_then_what_is_on_top() {
    let mut planner = Planner::new();
    let (player, _) = crowded_player(&mut planner);
    assert_eq!(widths(&mut planner, &player), [10, 20, 30, 640, 50, 40, 60, 70]);
}

#[test]
fn each_part_draws_only_its_own() {
    let mut planner = Planner::new();
    let (mut player, [hit, flat, ..]) = crowded_player(&mut planner);
    for (part, expected) in [
        (Part::World, &[10, 20, 30][..]),
        (Part::Screen, &[640, 50, 40, 60, 70]),
        (Part::Distances { near: 6.5, far: f32::INFINITY }, &[10]),
        (Part::Distances { near: 0.0, far: 6.5 }, &[20, 30]),
        (Part::WorldOf(hit), &[20]),
        (Part::Playback(hit), &[20, 60, 70]),
        (Part::WorldOf(flat), &[]),
        (Part::Playback(flat), &[50]),
    ] {
        assert_eq!(widths(&mut planner, &player.part(part)), expected, "{part:?}");
    }
    player.cancel(flat);
    assert!(widths(&mut planner, &player.part(Part::Playback(flat))).is_empty());
    for (near, far) in [(2.0, 1.0), (f32::NAN, 1.0), (0.0, f32::NAN)] {
        let refusal = planner.plan_in_world(1.0, &player.part(Part::Distances { near, far }));
        assert!(matches!(refusal, Err(Error::InvalidValue { .. })));
    }
}

#[test]
fn tweens_in_the_world_are_sorted_among_clips_and_water_comes_first() {
    let (mut planner, mut player) = (Planner::new(), Player::new());
    let corners = [vec3(-0.5, -0.5, 0.0), vec3(0.5, -0.5, 0.0), vec3(0.0, 0.5, 0.0)];
    let mesh = planner.fx.add_mesh(&MeshDesc::new(&corners, &[Vec2::ZERO; 3], &[0, 1, 2])).unwrap();
    let cloak = |z: f32| Cloak::on_mesh(mesh, Mat4::from_translation(z * Vec3::Z)).progress(1.0);
    let fade = player.fade_cloak(0.0, cloak(5.0), 1.0, Tween::new(9.0)).unwrap();
    player.fire_clip(0.0, &lasting(&mut planner, &bar(100)), at_distance(8.0)).unwrap();
    player.fire_shockwave(0.0, Shockwave::in_world(-Vec3::Z, 4.0), Tween::new(2.0)).unwrap();
    let water =
        lasting(&mut planner, "[[effect]]\nkind = 'whirlpool'\ncells = 1\norigin = [0, -0.5, 0]");
    let water = player.fire_clip(0.0, &water, Place::in_world(7.0 * Vec3::Z)).unwrap();

    let mut order = |player: &Player, part| {
        planner.plan_in_world(1.0, &player.part(part)).unwrap();
        let draws = planner.fx.commands().filter(|it| it.kind() == ashfx::CommandKind::Draw);
        let kinds = ["whirlpool", "shockwave", "blur", "cloak"];
        let kind_of = |text: String| kinds.into_iter().find(|kind| text.contains(kind)).unwrap();
        let mut order: Vec<_> = draws.map(|it| kind_of(it.to_string())).collect();
        order.dedup();
        order
    };
    assert_eq!(order(&player, Part::All), ["whirlpool", "shockwave", "blur", "cloak"]);
    player.update_cloak(fade, cloak(-5.0)).unwrap();
    assert_eq!(order(&player, Part::All), ["whirlpool", "cloak", "shockwave", "blur"]);
    assert_eq!(order(&player, Part::Distances { near: 99.0, far: f32::INFINITY }), ["whirlpool"]);
    assert_eq!(order(&player, Part::Distances { near: 0.0, far: 9.0 }), ["blur"]);
    // At its own distance, it would cover what is above its far half.
    assert!(order(&player, Part::WorldOf(water)).is_empty());
    assert_eq!(order(&player, Part::Opaque), ["whirlpool"]);
}

#[test]
fn consecutive_clips_of_a_scene_are_ordered_alike_and_other_effects_keep_their_places() {
    let (mut planner, folder) = (Planner::new(), tempfile::tempdir().unwrap());
    let layer = |width: i32, z: f32| {
        let text = format!("version = 1\nduration = 9\n{}", bar(width));
        std::fs::write(folder.path().join(format!("{width}.toml")), text).unwrap();
        let scale = 100.0 * 0.5f32.tan() * (EYE - z).abs() / 180.0;
        format!(
            "[[effect]]\nkind = 'clip'\nclip = '{width}.toml'\nposition = [0, 0, {z}]\nscale = {scale}\n"
        )
    };
    let own = format!("{BAR}center = [320, 180]\nsize = [90, 20]\n");
    let off = format!("{own}enabled = false\n");
    let layers =
        [layer(30, 5.0), off, layer(20, 0.0), layer(80, 50.0), own, layer(10, -5.0)].concat();
    let camera = format!(
        "camera = {{ eye = [0, 0, 10], look_at = [0, 0, 0], fov_y = {} }}",
        1f32.to_degrees()
    );
    let text = format!("version = 1\nsize = [640, 360]\n{camera}\n{layers}");
    let scene = Scene::parse(&mut planner.fx, &text, folder.path().join("scene.toml")).unwrap();
    let mut frame = planner.fx.begin_frame(scene.view(planner.target), 0.0).unwrap();
    scene.draw(&mut frame).unwrap();
    assert_eq!(frame.plan(REST, REST).unwrap().culled, 1);
    let widths: Vec<_> = areas(&planner).iter().map(|area| (area[2] + 5) / 10 * 10).collect();
    assert_eq!(widths, [20, 30, 90, 10]);
}

#[test]
fn a_playback_out_of_view_or_out_of_range_costs_nothing() {
    let mut planner = Planner::new();
    let explosion = Clip::load(&mut planner.fx, crate::repository("clips/explosion.toml")).unwrap();
    let released = std::fs::read(crate::repository("tests/data/packed-1/heavy-hit.ashfx")).unwrap();
    // SAFETY: this project packed it.
    let hit = unsafe { Clip::from_bytes(&mut planner.fx, &released) }.unwrap();
    for position in [
        vec3(0.0, 0.0, 200.0),
        vec3(0.0, 0.0, 25.0),
        vec3(30.0, 0.0, 0.0),
        vec3(0.0, -30.0, 0.0),
        vec3(0.0, 0.0, -200.0),
    ] {
        let mut player = Player::new();
        for clip in [&explosion, &hit] {
            (0..6)
                .for_each(|_| _ = player.fire_clip(0.0, clip, Place::in_world(position)).unwrap());
        }
        assert_eq!(planner.plan_in_world(0.05, &player).unwrap().passes, 0, "{position}");
        // Nor have they taken the room of a flash that can be seen.
        player.cancel_all();
        assert!(
            player.fire_manga(0.05, ashfx::Manga::new(1.0), Tween::new(0.0)).unwrap().is_some()
        );
    }

    // This one is felt all round, since nothing of it has a place.
    for (range, scale, z, expected) in [
        ("", 1.0, 60.0, 1),
        ("", 1.0, 71.0, 0),
        ("", 2.0, 71.0, 1),
        ("pixels_per_unit = 10", 1.0, 500.0, 1),
        ("range = 5", 1.0, 16.0, 0),
        ("range = 500", 1.0, 500.0, 1),
    ] {
        let (mut player, place) = (Player::new(), Place::in_world(z * Vec3::Z).scale(scale));
        player.fire_clip(0.0, &lasting(&mut planner, &format!("{range}\n{BAR}")), place).unwrap();
        assert_eq!(widths(&mut planner, &player).len(), expected, "{range}, {scale}, {z}");
    }
}

#[test]
fn what_flashes_or_shakes_fades_smoothly_over_the_range() {
    let (mut planner, mut player) = (Planner::new(), Player::new());
    let clip = lasting(&mut planner, &format!("range = 40\n{}shakes = ['size']", bar(400)));
    let playback = player.fire_clip(0.0, &clip, Place::default()).unwrap();
    let seen = [2.0, 10.0, 17.5, 25.0, 32.5, 40.0].map(|distance| {
        // The range grows with the scale, which grows with the distance.
        let scale = 100.0 * 0.5f32.tan() * 10.0 / 180.0;
        let place = Place::in_world(Vec3::Z * (EYE - distance * scale)).scale(scale);
        player.move_clip(playback, place).unwrap();
        planner.plan_in_world(1.0, &player).unwrap();
        let width = areas(&planner).first().map_or(0, |area| area[2]);
        (width as f32 * distance * scale / 10.0 / 400.0 * 10.0).round() as i32
    });
    assert_eq!(seen, [10, 10, 8, 5, 2, 0]);
}

#[test]
fn bounds_hold_every_draw_at_every_time_and_follow_the_parameters() {
    let mut planner = Planner::new();
    let keys =
        |one: &str, other: &str| format!("{{ keys = [[0, {one}], [1, {other}]], times = 'k' }}");
    let layers = [
        format!(
            "{BAR}size = {}\nrotation = 30\ncenter = {}",
            keys("[300, 9]", "[9, 200]"),
            keys("[-400, 0]", "[0, 300]")
        ),
        format!("{BAR}rect = {}", keys("[-500, -20, 50, 40]", "[100, 100, 300, 200]")),
        format!("[[effect]]\nkind = 'shockwave'\nsize = [200, 200]\nradius = {}", keys("0.1", "3")),
        format!("[[effect]]\nkind = 'shockwave'\nposition = {}", keys("[-3, 1, 0]", "[2, -2, 1]")),
        format!(
            "[[effect]]\nkind = 'cloak'\nmesh = 'cube'\nangles = [0, 0, 45]\nscale = {}",
            keys("[6, 1, 1]", "[1, 4, 1]")
        ),
        format!(
            "[[effect]]\nkind = 'sprite'\nposition = [2, 1, 0]\nsize = {}",
            keys("[6, 1]", "[1, 4]")
        ),
        format!("[[effect]]\nkind = 'whirlpool'\ncells = 1\ndepth = {}", keys("-6", "1")),
    ];
    // It has 10 pixels in a unit.
    let projection = rh::proj::vulkan::orthographic(-32.0, 32.0, -18.0, 18.0, -50.0, 50.0);
    let view = View::new(planner.target).camera(Camera::new(projection));
    for layer in layers {
        let clip = clip(&mut planner, &format!("duration = 1\nparams.k = 1\n{layer}"));
        let mut player = Player::new();
        let playback =
            player.fire_clip(0.0, &clip, Place::in_world(Vec3::ZERO).scale(0.8)).unwrap();
        for factor in [1.0, 2.0, 0.5] {
            player.set_parameter(playback, "k", &[factor]).unwrap();
            let (mut furthest, mut radius) = (0, 0.0);
            for time in (0..20).map(|step| f64::from(step) / 20.0) {
                let mut frame = planner.fx.begin_frame(view, time).unwrap();
                let visibility = player.visibility(&mut frame, playback).unwrap();
                assert_eq!((visibility.distance, visibility.is_in_view), (50.0, true));
                radius = 10.0 * visibility.bounds.radius;
                frame.draw(&player).unwrap();
                frame.plan(REST, REST).unwrap();
                for [x, y, width, height] in areas(&planner) {
                    let sides = [320 - x, x + width - 320, 180 - y, y + height - 180];
                    furthest = sides.into_iter().fold(furthest, i32::max);
                }
            }
            let furthest = furthest as f32;
            assert!(
                furthest <= radius + 2.0 && radius < 3.0 * furthest,
                "{furthest}, {radius}: {layer}"
            );
        }
    }
}

#[test]
fn the_host_learns_what_is_in_view_from_far_to_near_and_of_failures_in_any_part() {
    let mut planner = Planner::new();
    let (mut player, [hit, flat, near, on_top, far]) = crowded_player(&mut planner);
    let behind =
        player.fire_clip(0.0, &lasting(&mut planner, &bar(10)), Place::in_world(30.0 * Vec3::Z));
    let camera = Camera::look_at(EYE * Vec3::Z, Vec3::ZERO, 1.0, 640.0 / 360.0);
    let mut frame = planner.fx.begin_frame(View::new(planner.target).camera(camera), 1.0).unwrap();
    let mut list = Vec::new();
    player.visible_playbacks(&mut frame, &mut list);
    let seen: Vec<_> = list.iter().map(|it| (it.playback, it.distance.round())).collect();
    assert_eq!(seen, [(on_top, 12.0), (far, 9.0), (hit, 6.0), (near, 3.0)]);
    assert_eq!(player.visibility(&mut frame, flat), None);
    let behind = player.visibility(&mut frame, behind.unwrap()).unwrap();
    assert_eq!((behind.distance.round(), behind.is_in_view), (20.0, false));
    drop(frame);

    // With no camera, each playback in the world fails once, in whichever part.
    for _ in 0..2 {
        let mut frame = planner.fx.begin_frame(planner.target, 1.0).unwrap();
        [Part::World, Part::Screen]
            .iter()
            .for_each(|&part| frame.draw(&player.part(part)).unwrap());
        assert_eq!(frame.plan(REST, REST).unwrap().draws, 1);
        assert_eq!(player.failures().len(), 5);
        assert!(player.failures().iter().all(|it| it.error == Error::MissingCamera));
    }
}

#[test]
fn a_steady_frame_of_ten_thousand_playbacks_allocates_nothing() {
    let (mut planner, mut player) = (Planner::new(), Player::new());
    let explosion = Clip::load(&mut planner.fx, crate::repository("clips/explosion.toml")).unwrap();
    let mut fire = |index: i32| {
        let z = if index % 100 == 0 { -index as f32 / 400.0 } else { 50.0 + index as f32 };
        player.fire_clip(0.0, &explosion, Place::in_world(vec3(0.0, 0.0, z))).unwrap()
    };
    let fired: Vec<_> = (0..10_000).map(&mut fire).collect();
    let mut frame = |tick: u8| {
        player.set_parameter(fired[100], "seed", &[tick.into()]).unwrap();
        player.move_clip(fired[1], Place::in_world(Vec3::Z * f32::from(tick + 99))).unwrap();
        // By then only its smoke is left.
        let draws = planner.plan_in_world(1.5 + f64::from(tick) / 100.0, &player).unwrap().draws;
        (draws, support::spy::heap_allocations())
    };
    let (draws, warm) = (0..3).map(&mut frame).last().unwrap();
    assert_eq!((draws, frame(3), frame(4)), (100, (100, warm), (100, warm)));
}
