//! Ribbons along paths and through points.

use std::f32::consts::FRAC_PI_2;

use ashfx::{
    Blend, Camera, Clip, Curve, Effect, Ending, Gradient, Layer, Place, Player, Ribbon, RibbonCap,
    RibbonJoint, Script, Varied, WarmUpDesc,
    glam::{Vec2, Vec3, Vec4, vec2, vec3, vec4},
};
use support::{Picture, Rig, SIZE, on_gpu, spy::heap_allocations, texture};

const BLACK: [u8; 4] = [0, 0, 0, 255];
/// What a ribbon adds to red where it lies once.
const ONCE: u8 = 100;

fn counted(ribbon: Ribbon) -> Ribbon {
    ribbon.color(vec4(f32::from(ONCE) / 255.0, 0.0, 0.0, 1.0)).blend(Blend::Add)
}

fn through(points: &[Vec2]) -> Ribbon {
    Ribbon::through(&points.iter().map(|it| it.extend(0.0)).collect::<Vec<_>>()).unwrap()
}

fn over_black(rig: &mut Rig, time: f64, effect: &dyn Effect) -> Picture {
    rig.picture(&Picture::plain(SIZE, BLACK), time, &[effect])
}

fn looping(ribbon: Ribbon) -> Clip {
    Clip::new(Script::new(0.2).ending(Ending::Loop).layer(Layer::new(ribbon))).unwrap()
}

/// Moves a clip at `rate` frames a second until `end`. The frames are listed, and not recorded.
fn fly(rig: &mut Rig, clip: &Clip, rate: f64, end: f64, place: impl Fn(f32) -> Place) -> Player {
    let mut player = Player::new();
    let id = player.fire_clip(0.0, clip, place(0.0)).unwrap();
    for time in (0..=(end * rate).round() as u32).map(|frame| f64::from(frame) / rate) {
        player.move_clip(id, place(time as f32)).unwrap();
        rig.fx.begin_frame(rig.view, time).unwrap().draw(&player).unwrap();
        assert_eq!(player.failures(), []);
    }
    player
}

/// Holds a picture against the distance of each pixel from a line through `points`.
#[track_caller]
fn assert_covers(picture: &Picture, points: &[Vec2], half_width: f32, most: u8) {
    for (x, y) in (0..SIZE.y).flat_map(|y| (0..SIZE.x).map(move |x| (x, y))) {
        let pixel = vec2(x as f32, y as f32) + 0.5;
        let distances = points.windows(2).map(|ends| {
            let way = ends[1] - ends[0];
            let part = ((pixel - ends[0]).dot(way) / way.length_squared()).clamp(0.0, 1.0);
            pixel.distance(ends[0] + part * way)
        });
        let expected = match distances.fold(f32::MAX, f32::min) - half_width {
            ..-1.0 => ONCE - 1..=most + 1,
            1.0.. => 0..=0,
            _ => 0..=most + 1,
        };
        assert!(expected.contains(&picture.at(x, y)[0]), "{:?} at {pixel}", picture.at(x, y));
    }
}

fn rounded(ribbon: Ribbon) -> Ribbon {
    counted(ribbon).width(12.0).start_cap(RibbonCap::Round).end_cap(RibbonCap::Round)
}

#[test]
fn a_sharp_turn_has_no_gap_and_is_blended_once() {
    on_gpu(|gpu| {
        let rig = &mut Rig::new(gpu);
        for degrees in [10, 45, 90, 135, 160, -30, -90, -160, 178, 180] {
            let (start, corner) = (vec2(20.2, 48.3), vec2(100.2, 48.3));
            let way = Vec2::from_angle((degrees as f32).to_radians());
            let length = if way.x < -0.9 { 70.0 } else { 40.0 };
            let points = [start, corner, corner + length * way];
            // One that doubles back lies on itself.
            let most = if degrees > 170 { 2 * ONCE } else { ONCE };
            assert_covers(&over_black(rig, 0.0, &rounded(through(&points))), &points, 6.0, most);

            // The same as a path, which halts at the corner.
            let place = |time: f32| {
                let first = start.lerp(corner, (time / 0.2).min(1.0));
                Place::at(first + (points[2] - corner) * ((time - 0.3) / 0.2).max(0.0))
            };
            let player = fly(rig, &looping(rounded(Ribbon::new(1.0))), 60.0, 0.5, place);
            assert_covers(&over_black(rig, 0.5, &player), &points, 6.0, most);
        }
    });
}

#[test]
fn a_long_hairpin_is_blended_once_and_a_crossing_twice() {
    on_gpu(|gpu| {
        let rig = &mut Rig::new(gpu);
        let hairpin = [vec2(8.0, 40.0), vec2(150.0, 40.0), vec2(8.0, 55.0)];
        assert_covers(&over_black(rig, 0.0, &rounded(through(&hairpin))), &hairpin, 6.0, ONCE);

        let knot = [vec2(10.0, 10.0), vec2(150.0, 86.0), vec2(150.0, 10.0), vec2(10.0, 86.0)];
        let picture = over_black(rig, 0.0, &rounded(through(&knot)));
        assert_covers(&picture, &knot, 6.0, 2 * ONCE);
        assert!(picture.at(80, 48)[0].abs_diff(2 * ONCE) <= 1);
    });
}

#[test]
fn a_bend_that_is_tighter_than_the_width_is_blended_once() {
    on_gpu(|gpu| {
        let rig = &mut Rig::new(gpu);
        let arc = (0..=10)
            .map(|step| vec2(100.0, 30.0) + 3.0 * Vec2::from_angle(0.2 * step as f32 - FRAC_PI_2));
        let mut points: Vec<_> = [vec2(20.0, 27.0)].into_iter().chain(arc).collect();
        points.push(points[11] + 55.0 * Vec2::from_angle(2.0));
        assert_covers(&over_black(rig, 0.0, &rounded(through(&points))), &points, 6.0, ONCE);
    });
}

#[test]
fn it_is_nearly_the_same_at_30_and_at_240_frames_a_second() {
    on_gpu(|gpu| {
        let rig = &mut Rig::new(gpu);
        let clip = looping(rounded(Ribbon::new(0.4)));
        let on_circle = |time: f32| vec2(80.0, 48.0) + 38.0 * Vec2::from_angle(12.0 * time);
        let [slow, fast] = [30.0, 240.0].map(|rate| {
            let player = fly(rig, &clip, rate, 1.0, |time| Place::at(on_circle(time)));
            over_black(rig, 1.0, &player)
        });
        let arc: Vec<_> = (0..=100).map(|step| on_circle(0.6 + 0.004 * step as f32)).collect();
        assert_covers(&slow, &arc, 6.0, ONCE);
        assert_covers(&fast, &arc, 6.0, ONCE);
        // No edge is half a pixel away.
        assert_eq!(slow.differences(&fast, ONCE / 2), 0);
    });
}

#[test]
fn it_leaves_nothing_at_a_teleport_holds_in_a_hit_stop_and_shrinks_after_a_stop() {
    on_gpu(|gpu| {
        let rig = &mut Rig::new(gpu);
        let (clip, mut player) = (looping(counted(Ribbon::new(0.5))), Player::new());
        let id = player.fire_clip(0.0, &clip, Place::at(vec2(10.0, 20.0))).unwrap();
        for step in 1..=4 {
            let place =
                Place::at(vec2(10.0 + 30.0 * step as f32, if step < 2 { 20.0 } else { 70.0 }));
            if step == 2 { player.teleport_clip(id, place) } else { player.move_clip(id, place) }
                .unwrap();
            rig.draw(0.1 * f64::from(step), &[&player]);
        }
        let area = |picture: Picture| picture.count(|pixel| pixel[0] > ONCE / 2);
        let whole = over_black(rig, 0.4, &player);
        assert_eq!(
            [(25, 20), (100, 70), (55, 45)].map(|(x, y)| whole.at(x, y)[0]),
            [ONCE, ONCE, 0]
        );

        player.hit_stop(0.4, 1.0).unwrap();
        assert_eq!(over_black(rig, 1.3, &player), whole);
        assert_eq!(area(whole), 12 * 90);
        player.stop(id, 1.4).unwrap();
        assert_eq!(
            [1.7, 1.8, 1.95].map(|time| area(over_black(rig, time, &player))),
            [12 * 60, 12 * 30, 0]
        );
        assert!(!player.is_playing(id, 1.95));
    });
}

#[test]
fn width_colour_and_picture_go_along_its_length() {
    on_gpu(|gpu| {
        let rig = &mut Rig::new(gpu);
        let line = through(&[vec2(0.0, 48.0), vec2(160.0, 48.0)]);
        let width =
            Varied::new(40.0).over_life(Curve::new([(0.0, 0.0), (0.5, 1.0), (1.0, 0.0)]).unwrap());
        let colors = [(0.0, vec4(1.0, 0.0, 0.0, 1.0)), (1.0, vec4(0.0, 0.0, 1.0, 1.0))];
        let color = Varied::new(Vec4::ONE).over_life(Gradient::new(colors).unwrap());
        let picture = over_black(rig, 0.0, &line.width(width).color(color));
        let height =
            |x| picture.crop(x, 0, 1, 96).count(|it| u32::from(it[0]) + u32::from(it[2]) > 127);
        assert_eq!([40, 80, 120].map(height), [20, 40, 20]);
        assert!(picture.at(40, 48)[0].abs_diff(190) < 3 && picture.at(40, 48)[2].abs_diff(65) < 3);

        let quarters = Picture::new([8, 8].into(), |x, y| {
            [255 * u8::from(x < 4), 255 * u8::from(y < 4), 0, 255]
        });
        let sprite = texture(&mut rig.fx, &quarters);
        let line = line.width(40.0).sprite(sprite);
        let mut reds = |ribbon: Ribbon| {
            let picture = over_black(rig, 0.5, &ribbon);
            assert_eq!([38, 58].map(|y| picture.at(20, y)[1]), [255, 0]);
            [20, 60, 100, 140].map(|x| picture.at(x, 40)[0])
        };
        assert_eq!(reds(line), [255, 255, 0, 0]);
        assert_eq!(reds(line.tile_length(80.0)), [255, 0, 255, 0]);
        assert_eq!(reds(line.scroll(0.5)), [0, 255, 255, 0]);

        // Along a path its start is its head, and it is not mirrored.
        let clip = looping(Ribbon::new(1.0).width(40.0).sprite(sprite));
        let player = fly(rig, &clip, 10.0, 1.0, |time| Place::at(vec2(160.0 - 160.0 * time, 48.0)));
        assert_eq!(over_black(rig, 1.0, &player).differences(&over_black(rig, 0.0, &line), 1), 0);
    });
}

#[test]
fn each_joint_cap_and_blend_has_its_look() {
    on_gpu(|gpu| {
        let rig = &mut Rig::new(gpu);
        let corner =
            counted(through(&[vec2(30.0, 30.0), vec2(100.0, 30.0), vec2(100.0, 80.0)])).width(20.0);
        let mut covers = |ribbon: Ribbon, pixels: [(u32, u32); 2]| {
            let picture = over_black(rig, 0.0, &ribbon);
            pixels.map(|(x, y)| picture.at(x, y)[0] == ONCE)
        };
        let joints = [RibbonJoint::Bevel, RibbonJoint::Round, RibbonJoint::Miter];
        let caps = [RibbonCap::Flat, RibbonCap::Round, RibbonCap::Square];
        let expected = [[false, false], [true, false], [true, true]];
        assert_eq!(joints.map(|it| covers(corner.joint(it), [(106, 24), (108, 21)])), expected);
        assert_eq!(caps.map(|it| covers(corner.start_cap(it), [(23, 30), (21, 21)])), expected);

        let grey = Picture::plain(SIZE, [200, 200, 200, 255]);
        let half = corner.color(vec4(0.2, 0.2, 0.2, 0.5));
        for (blend, red) in
            [(Blend::Over, 125), (Blend::Add, 225), (Blend::Subtract, 175), (Blend::Multiply, 120)]
        {
            let found = rig.picture(&grey, 0.0, &[&half.blend(blend)]).at(60, 30)[0];
            assert!(found.abs_diff(red) <= 1, "{blend:?} gave {found}");
        }
        let feathered = over_black(rig, 0.0, &corner.feather(1.0));
        assert!(feathered.at(60, 30)[0] > 95 && feathered.at(60, 35)[0].abs_diff(43) < 3);
    });
}

#[test]
fn in_the_world_it_faces_the_camera_or_is_swept() {
    on_gpu(|gpu| {
        let rig = &mut Rig::new(gpu);
        // A unit at z = 0 is 8 pixels.
        rig.view =
            rig.view.camera(Camera::look_at(6.0 * Vec3::Z, Vec3::ZERO, FRAC_PI_2, 160.0 / 96.0));
        let place = |time: f32| Place::in_world(vec3(10.0 * time - 5.0, 1.0, 0.0));
        let ends = [vec2(40.0, 40.0), vec2(120.0, 40.0)];
        let ribbon = rounded(Ribbon::new(1.0));
        for ribbon in [ribbon.width(150.0), ribbon.position(Vec3::ZERO).width(1.5)] {
            let player = fly(rig, &looping(ribbon), 10.0, 1.0, place);
            let picture = over_black(rig, 1.0, &player).crop(50, 0, 60, 96);
            assert!(
                picture.differences(
                    &over_black(rig, 0.0, &rounded(through(&ends))).crop(50, 0, 60, 96),
                    30
                ) == 0
            );
        }

        // A blade from 2 to 4 units, through a quarter of a turn.
        let blade = counted(Ribbon::new(1.0)).position(3.0 * Vec3::X).sweep(Vec3::X).width(2.0);
        let turned = |time| {
            Place::in_world(Vec3::ZERO)
                .orientation(ashfx::glam::Quat::from_rotation_z(FRAC_PI_2 * time))
        };
        let player = fly(rig, &looping(blade), 4.0, 1.0, turned);
        let area = over_black(rig, 1.0, &player).count(|pixel| pixel[0] > ONCE / 2) as f32;
        assert!(
            (area / (0.5 * FRAC_PI_2 * (32.0 * 32.0 - 16.0 * 16.0)) - 1.0).abs() < 0.03,
            "{area}"
        );
    });
}

#[test]
fn after_a_warm_up_a_moving_ribbon_builds_and_allocates_nothing() {
    on_gpu(|gpu| {
        let rig = &mut Rig::new(gpu);
        let (clip, mut player) = (looping(Ribbon::new(0.3)), Player::new());
        rig.fx.warm_up(&WarmUpDesc::new(rig.view).clip(&clip)).unwrap().build(usize::MAX).unwrap();
        let id = player.fire_clip(0.0, &clip, Place::default()).unwrap();
        for frame in 0..40 {
            let time = f64::from(frame) / 60.0;
            let before = heap_allocations();
            player.move_clip(id, Place::at(vec2(20.0 + 3.0 * frame as f32, 48.0))).unwrap();
            rig.fx.begin_frame(rig.view, time).unwrap().draw(&player).unwrap();
            // Until it is a lifetime old it grows, and so do the lists of a frame.
            assert!(frame < 20 || heap_allocations() == before, "in frame {frame}");
            let stats = rig.draw(time, &[&player]);
            assert_eq!((stats.built_pipelines, stats.draws), (0, frame.min(1)));
        }
    });
}
