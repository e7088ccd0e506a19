//! A clip that another plays is drawn as it would be if the game fired it.

use std::fs;

use ashfx::{
    Clip, Layer, Parameters, Place, Player, Renderer, Script, WarmUpDesc,
    glam::{Vec2, Vec3, vec2, vec3},
    scene::Scene,
};
use support::{Picture, Rig, SIZE, on_gpu, repository, spy::heap_allocations};

use crate::{
    facing::{BLACK, looking},
    parents::{assert_alike, clip},
};

const MIDDLE: Vec2 = vec2(80.0, 48.0);

fn load(rig: &mut Rig, name: &str) -> Clip {
    Clip::load(&mut rig.fx, repository(&format!("tests/data/nested/{name}.toml"))).unwrap()
}

fn on_black(rig: &mut Rig, time: f64, player: &Player) -> Picture {
    rig.picture(&Picture::plain(SIZE, BLACK), time, &[player])
}

#[test]
fn it_is_fired_in_each_lap_and_by_the_stop_from_its_file_packed_or_saved() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let scene = Scene::load(&mut rig.fx, repository("tests/data/nested/outer.toml")).unwrap();
        let folder = tempfile::tempdir().unwrap();
        scene.save(folder.path().join("saved.toml")).unwrap();
        let saved = Clip::load(&mut rig.fx, folder.path().join("saved.toml")).unwrap();
        // SAFETY: it was packed just now.
        let packed = unsafe { Clip::from_bytes(&mut rig.fx, &scene.pack().unwrap()) }.unwrap();
        let inner = load(&mut rig, "blink");
        for outer in [load(&mut rig, "outer"), packed, saved] {
            rig.fx
                .warm_up(&WarmUpDesc::new(rig.view).clip(&outer))
                .unwrap()
                .build(usize::MAX)
                .unwrap();
            let mut player = Player::new();
            let playback = player.fire_clip(0.0, &outer, Place::at(MIDDLE)).unwrap();
            player.set_parameter(playback, "color", &[0.0, 0.0, 1.0, 1.0]).unwrap();
            assert_eq!(rig.draw(0.4, &[&player]).draws, 0);
            for time in [0.55, 0.875, 2.55, 4.875] {
                let stats = rig.draw(time, &[&player]);
                assert_eq!((stats.draws, stats.built_pipelines), (2, 0));
                let mut alone = Player::new();
                let own =
                    alone.fire_clip(0.0, &inner, Place::at(MIDDLE - vec2(0.0, 20.0))).unwrap();
                alone.set_parameter(own, "tint", &[0.0, 0.0, 1.0, 1.0]).unwrap();
                let expected = on_black(&mut rig, 2.0 * (time % 2.0 - 0.5), &alone);
                assert_alike(&on_black(&mut rig, time, &player), &expected, &time.to_string());
            }

            player.stop(playback, 5.5).unwrap();
            let mut alone = Player::new();
            alone.fire_clip(5.5, &inner, Place::at(MIDDLE + vec2(30.0, 10.0)).scale(1.5)).unwrap();
            for time in [5.6, 6.25] {
                let expected = on_black(&mut rig, time, &alone);
                assert_alike(&on_black(&mut rig, time, &player), &expected, "the burst");
            }
            rig.frame(6.3, |frame| {
                let before = heap_allocations();
                frame.draw(&player).unwrap();
                assert_eq!(heap_allocations(), before);
            });
            assert!(player.is_playing(playback, 6.4) && !player.is_playing(playback, 6.6));
        }
    });
}

#[test]
fn in_the_world_it_keeps_its_own_pixels_and_is_not_culled_with_the_outer_origin() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        rig.view = rig.view.camera(looking(vec3(0.0, 0.0, 1.0), Vec3::ZERO).1);
        let inner = load(&mut rig, "blink");
        let mut alone = Player::new();
        alone.fire_clip(0.0, &inner, Place::in_world(Vec3::ZERO)).unwrap();
        for (name, value) in [("position", &[-30.0, 0.0, 0.0][..]), ("center", &[-300.0, 0.0])] {
            let mut layer = Layer::clip(&inner);
            layer.set(name, value).unwrap();
            let outer = Clip::new(Script::new(0.05).pixels_per_unit(10.0).layer(layer)).unwrap();
            let mut player = Player::new();
            player.fire_clip(0.0, &outer, Place::in_world(30.0 * Vec3::X)).unwrap();
            let expected = on_black(&mut rig, 0.5, &alone);
            assert_alike(&on_black(&mut rig, 0.5, &player), &expected, name);
        }
    });
}

#[test]
fn the_flash_limit_and_the_gentle_modes_reach_inside() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let text = "duration = 0.25\nloop = true\n[[effect]]\nkind = 'clip'\n\
            clip = '../nested/blink.toml'\nspeed = 5";
        let outer = clip(&mut rig, text);
        let mut flashes = |start: f64, change: fn(&mut Player)| {
            let mut player = Player::new();
            change(&mut player);
            player.fire_clip(start, &outer, Place::at(MIDDLE)).unwrap();
            let times = (0..8).map(|step| start + 0.01 + 0.125 * f64::from(step));
            times.filter(|&time| on_black(&mut rig, time, &player).at(80, 68)[1] > 0).count()
        };
        assert_eq!(flashes(0.0, |player| player.set_flash_limit(9)), 4);
        assert_eq!(flashes(10.0, |player| player.set_flash_limit(2)), 2);
        assert_eq!(flashes(20.0, |player| player.set_no_flash(true)), 0);
    });
}

#[test]
fn each_layer_has_a_seed_that_follows_from_the_outer_one() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let layer =
            |keys| format!("[[effect]]\nkind = 'clip'\nclip = '../nested/seeded.toml'\n{keys}\n");
        let layers = ["center = [10, 10]", "center = [30, 10]", "center = [50, 10]\nseed = 7"];
        let outer = clip(&mut rig, &format!("duration = 1\n{}", layers.map(layer).concat()));
        let [one, again, other] = [1, 1, 2].map(|seed| {
            let mut player = Player::new();
            let playback = player.fire_clip(0.0, &outer, Place::default()).unwrap();
            player.set_seed(playback, seed);
            let drawn = on_black(&mut rig, 0.5, &player);
            [10, 30, 50].map(|x| drawn.at(x, 10))
        });
        assert_eq!(one, again);
        assert!(one[0] != one[1] && one[0] != other[0] && one[2] == other[2]);
    });
}

#[test]
fn circles_and_depth_past_the_limit_are_refused() {
    let fx = &mut Renderer::without_device().unwrap();
    let folder = tempfile::tempdir().unwrap();
    let mut write = |name: &str, keys: &str| {
        let path = folder.path().join(format!("{name}.toml"));
        fs::write(&path, format!("version = 1\nduration = 1\n{keys}")).unwrap();
        Clip::load(fx, path).map_err(|error| error.to_string())
    };
    let plays = |name: &str| format!("[[effect]]\nkind = 'clip'\nclip = '{name}.toml'\n");
    write("0", "").unwrap();
    for depth in 1..=4 {
        write(&depth.to_string(), &plays(&(depth - 1).to_string())).unwrap();
    }
    assert!(write("5", &plays("4")).unwrap_err().contains("clips within clips"));
    assert!(write("0", &plays("./2")).unwrap_err().contains("cannot play itself"));

    write("loop", "loop = true").unwrap();
    assert!(
        write("a", &(plays("loop") + "on_stop = true")).unwrap_err().contains("`on_stop` must be")
    );
    assert!(
        write("a", &(plays("loop") + "speed = { keys = [[0, 1]] }"))
            .unwrap_err()
            .contains("`speed`")
    );
    write("wide", &plays("loop").repeat(100)).unwrap();
    assert!(
        write("a", &plays("wide").repeat(100)).unwrap_err().contains("with those of the clips")
    );
}
