//! Emitters in clips: seeks, loops, toggles, stops and paths.

use ashfx::{
    Clip, Place, PlaybackId, Player, WarmUpDesc,
    glam::{Vec2, Vec3, vec2},
};
use support::{
    Picture, RGBA8, Rig, image_info,
    spy::{Spy, heap_allocations, watched_device},
};

use super::{Bench, Light, MIDDLE, SIZE, assert_near, on_gpu};

const SPARKS: &str = r##"count = 40
rate = 200
lifetime = { random = [0.4, 0.8] }
direction = [0, -1]
spread = 30
speed = { random = [100, 300] }
gravity = [0, 600]
size = { random = [6, 12], over_life = [[0, 1], [1, 0]] }
color = { over_life = [[0, "#ffd080"], [1, "#ff300000"]] }
blend = "add"
space = "world"
"##;
/// Dots that do not move by themselves.
const DOTS: &str = "size = 6\nblend = 'add'\ncolor = [0.2, 0.2, 0.2]\n";

pub(super) fn clip(bench: &mut Bench, head: &str, keys: &str) -> Clip {
    bench.load(&format!("{head}\n[[effect]]\nkind = 'particles'\n{keys}")).clip().unwrap()
}

pub(super) fn fire(clip: &Clip, place: Place) -> (Player, PlaybackId) {
    let mut player = Player::new();
    let playback = player.fire_clip(0.0, clip, place).unwrap();
    player.set_seed(playback, 7);
    (player, playback)
}

#[test]
fn a_seek_is_equal_to_playing_at_any_frame_rate() {
    on_gpu(|gpu| {
        let mut bench = Bench::new(gpu);
        let moving =
            "turbulence = 300\ncenter = { keys = [[0, [-60, 40]], [1, [60, 60]]], easing = 'out' }";
        for more in ["", moving] {
            let clip = clip(&mut bench, "duration = 1", &format!("{SPARKS}{more}"));
            let [sought, slow, fast] = [1, 7, 54].map(|frames| {
                let (player, _) = fire(&clip, Place::at(MIDDLE));
                (1..frames).for_each(|frame| {
                    _ = bench.rig.draw(0.9 * f64::from(frame) / f64::from(frames), &[&player])
                });
                bench.draw(0.9, &player)
            });
            assert!(Light::of(&sought).0.len() > 500 && sought == slow && sought == fast);
            let (mut player, playback) = fire(&clip, Place::at(MIDDLE));
            player.set_seed(playback, 8);
            assert!(bench.draw(0.9, &player) != sought);
        }
    });
}

#[test]
fn a_loop_runs_on_and_bursts_in_each_lap() {
    on_gpu(|gpu| {
        let mut bench = Bench::new(gpu);
        let rest = "lifetime = 1.5\nspeed = 50\nprewarm = 0.1\n";
        for (looped, straight) in [
            ("rate = 33", "rate = 33"),
            ("count = 9\nperiod = 0.7", "count = 9\nperiod = 0.7"),
            ("count = 9\nrate = 5", "count = 9\nrate = 5\nperiod = 0.5"),
        ] {
            let looped =
                clip(&mut bench, "duration = 0.5\nloop = true", &format!("{DOTS}{rest}{looped}"));
            let straight = clip(&mut bench, "duration = 100", &format!("{DOTS}{rest}{straight}"));
            for time in [0.3, 0.51, 1.2, 60.3] {
                let [one, other] =
                    [&looped, &straight].map(|it| bench.draw(time, &fire(it, Place::at(MIDDLE)).0));
                assert!(Light::of(&one).total() > 0.0 && one.differences(&other, 1) == 0, "{time}");
            }
        }
    });
}

#[test]
fn particles_outlive_a_toggle_and_a_stop() {
    on_gpu(|gpu| {
        let mut bench = Bench::new(gpu);
        let one = clip(&mut bench, "duration = 9", &format!("{DOTS}count = 1"));
        let dot = Light::of(&bench.draw(0.0, &fire(&one, Place::at(MIDDLE)).0)).total();
        let toggled = "count = 3\nrate = 10\nspeed = 60\nemitting = { keys = [[0, true], [0.25, false], [0.6, true]] }";
        let toggled = clip(
            &mut bench,
            "duration = 9",
            &format!("{DOTS}{toggled}").replace("0.2, 0.2, 0.2", "0.2, 0, 0"),
        );
        let (mut player, playback) = fire(&toggled, Place::at(MIDDLE));
        let mut alive =
            |player: &Player, time| (Light::of(&bench.draw(time, player)).total() / dot).round();
        assert_eq!([0.15, 0.5, 0.75].map(|time| alive(&player, time)), [5.0, 6.0, 11.0]);
        player.stop(playback, 0.75).unwrap();
        assert_eq!([0.9, 1.5, 1.65, 1.8].map(|time| alive(&player, time)), [11.0, 5.0, 1.0, 0.0]);
        assert!(!player.is_playing(playback, 1.8));
    });
}

#[test]
fn particles_stay_behind_or_follow_flat_and_in_the_world() {
    on_gpu(|gpu| {
        let mut bench = Bench::new(gpu);
        let on_screen = |x: f32| Place::at(MIDDLE + x * Vec2::X);
        let in_world = |x: f32| Place::in_world(x * Vec3::X);
        let places: [(&dyn Fn(f32) -> Place, &str); 3] = [
            (&on_screen, "gravity = [0, 80]"),
            (&in_world, "gravity = [0, 80]"),
            (&in_world, "gravity = [0, -80, 0]"),
        ];
        for (place, gravity) in places {
            for (keys, turn, expected) in [
                ("", 1.0, vec2(20.0, 10.0)),
                ("inherit_velocity = 0.5", 0.0, vec2(40.0, 10.0)),
                ("space = 'local'", 0.0, vec2(60.0, 10.0)),
            ] {
                let keys = format!("count = 1\nsize = 12\nstart_time = 0.25\n{gravity}\n{keys}");
                let clip = clip(&mut bench, "duration = 2\npixels_per_unit = 1", &keys);
                let (mut player, playback) = fire(&clip, place(0.0));
                let mut picture = None;
                for tick in 0..=6 {
                    let turned = ashfx::glam::Quat::from_rotation_z(turn * tick as f32);
                    let now =
                        place(10.0 * tick as f32).rotation(turn * tick as f32).orientation(turned);
                    player.move_clip(playback, now).unwrap();
                    picture = Some(bench.draw(f64::from(tick) / 8.0, &player));
                }
                assert_near(Light::of(&picture.unwrap()).mean(), expected, 0.3);
            }
        }
    });
}

#[test]
fn without_its_parents_scale_a_particle_still_has_its_clips() {
    on_gpu(|gpu| {
        let mut bench = Bench::new(gpu);
        let head = "duration = 1\n[[effect]]\nkind = 'group'\nname = 'wide'\nscale = [3, 1]";
        let keys = "parent = 'wide'\ninherit_scale = false\ncount = 1\ndirection = [1, 0]\nspeed = 10\ngravity = [0, 40]\nsize = 8";
        let clip = clip(&mut bench, head, keys);
        let [plain, doubled] = [1.0, 2.0].map(|scale| {
            Light::of(&bench.draw(0.5, &fire(&clip, Place::at(MIDDLE).scale(scale)).0))
        });
        assert_near(plain.mean(), vec2(15.0, 5.0), 0.1);
        assert_near(doubled.mean(), vec2(30.0, 10.0), 0.1);
        // A soft dot's standard deviation is its radius over the root of 8.
        assert_near(plain.deviation(), Vec2::splat(4.0 / 8f32.sqrt()), 0.1);
        assert_near(doubled.deviation(), Vec2::splat(8.0 / 8f32.sqrt()), 0.1);
    });
}

#[test]
fn none_is_born_along_a_teleport() {
    on_gpu(|gpu| {
        let mut bench = Bench::new(gpu);
        let clip = clip(&mut bench, "duration = 2", &format!("{DOTS}rate = 2000"));
        let (mut player, playback) = fire(&clip, Place::at(vec2(20.0, 100.0)));
        bench.draw(0.3, &player);
        player.teleport_clip(playback, Place::at(vec2(180.0, 100.0))).unwrap();
        bench.draw(0.31, &player);
        let light = Light::of(&bench.draw(0.6, &player));
        assert!(light.0.iter().all(|(at, _)| at.x.abs() > 70.0) && light.mean().x.abs() < 10.0);
    });
}

#[test]
fn after_a_warm_up_nothing_is_built_and_a_steady_frame_allocates_nothing() {
    on_gpu(|gpu| {
        let device = watched_device(gpu);
        let desc = ashfx::RendererDesc::new(&gpu.instance.raw, gpu.physical.handle, &device, 1);
        // SAFETY: the device outlives the renderer, and each frame is waited for.
        let fx = unsafe { ashfx::Renderer::new(desc) }.unwrap();
        let mut rig = Rig::of(gpu, fx, image_info(RGBA8, SIZE));
        let white = support::texture(&mut rig.fx, &Picture::plain(SIZE, [255; 4]));
        let mut bench = Bench { rig, white };
        let keyed = "[[effect]]\nkind = 'particles'\nrate = { keys = [[0, 0], [0.3, 90]] }";
        let clip = clip(&mut bench, "duration = 0.5\nloop = true", &format!("{SPARKS}{keyed}"));
        let rig = &mut bench.rig;
        rig.fx.warm_up(&WarmUpDesc::new(rig.view).clip(&clip)).unwrap().build(usize::MAX).unwrap();
        let (mut player, moving) = fire(&clip, Place::at(MIDDLE));
        player.fire_clip(0.0, &clip, Place::at(MIDDLE)).unwrap();
        let mut second = |from: u32| {
            for tick in from..from + 10 {
                player.move_clip(moving, Place::at(MIDDLE + tick as f32 % 5.0)).unwrap();
                let stats = rig.draw(f64::from(tick) / 10.0, &[&player]);
                assert_eq!((stats.draws, stats.built_pipelines), (4, 0));
            }
            (Spy::calls(&["vkCreate", "vkAllocate"]), heap_allocations())
        };
        let (first, warm) = (second(0), second(10));
        assert!(first.0 > 0 && second(20) == warm, "{first:?}, {warm:?}");
    });
}
