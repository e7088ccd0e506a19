//! A clip draws what a scene would at its place and time, packed or not.

use std::fs;

use ashfx::{
    Clip, CopyMode, Manga, Place, Player, Tween, View,
    glam::{Vec2, vec2},
    scene::Scene,
};
use support::{
    Picture, RGBA8, Rig, SIZE,
    busy::camera,
    image_info, on_gpu,
    picture::RED,
    repository,
    spy::{Spy, heap_allocations, watched_device},
    texture,
};

const MIDDLE: Vec2 = vec2(80.0, 48.0);

/// Flat effects that use the clock, the 2D camera, a canvas and scratch passes.
const FLAT: &str = "
[[effect]]
kind = 'trail'
rect = [10, -30, 30, 50]
brush_radius = 4
brush_path = [[0, 16, -24], [1, 34, -24]]
[[effect]]
kind = 'shader'
shader = 'glow.frag'
center = [-10, 0]
size = [60, 60]
[[effect]]
kind = 'shader'
shader = '../godot/ripple.gdshader'
center = [-30, 10]
size = [30, 30]
[[effect]]
kind = 'blur'
sigma = 2
rect = [0, 10, 30, 20]
[[effect]]
kind = 'cloak'
center = [20, 0]
size = [30, 45]
progress = { keys = [[0, 0.2], [1, 0.9]] }
[[effect]]
kind = 'shockwave'
center = [0, 0]
size = [70, 70]
";

fn parse(rig: &mut Rig, text: &str) -> Scene {
    let text = format!("version = 1\nsize = [160, 96]\n{text}");
    // SAFETY: this project packed the clips in that folder.
    unsafe { rig.fx.trust_packed_clips(true) };
    Scene::parse(&mut rig.fx, &text, repository("tests/data/clips/typed.toml")).unwrap()
}

fn played(rig: &mut Rig, player: &Player, time: f64) -> Picture {
    rig.picture(&Picture::busy(SIZE), time, &[player])
}

fn over_busy(rig: &mut Rig, scene: &Scene) -> Picture {
    let view = std::mem::replace(&mut rig.view, scene.view(rig.target));
    rig.fill(&Picture::busy(SIZE));
    rig.frame(scene.time(), |frame| scene.draw(frame).unwrap());
    rig.view = view;
    rig.read()
}

#[test]
fn a_playback_is_the_scene_under_a_2d_camera_at_its_own_time() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let view = "[view]\noffset = [70, 50]\nscale = 1.25\nrotation = 20";
        let scene = parse(&mut rig, &format!("time = 0.5\n{view}\n{FLAT}"));
        let expected = over_busy(&mut rig, &scene);
        assert!(expected.differences(&Picture::busy(SIZE), 8) > 3000);

        let clip = parse(&mut rig, &format!("duration = 1\n{FLAT}")).clip().unwrap();
        let mut player = Player::new();
        let place = Place::at(vec2(70.0, 50.0)).scale(1.25).rotation(20f32.to_radians());
        player.fire_clip(1000.25, &clip, place).unwrap();
        // Pushes and bends are measured differently with no camera.
        rig.view = rig.view.transform(ashfx::ViewTransform::IDENTITY);
        for mode in [CopyMode::Planned, CopyMode::EveryDraw, CopyMode::ShowReach] {
            rig.fx.set_copy_mode(mode);
            assert_eq!(played(&mut rig, &player, 1000.75), expected, "{mode:?}");
        }
    });
}

#[test]
fn playbacks_at_once_share_nothing() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let clip = parse(&mut rig, &format!("duration = 1\n{FLAT}")).clip().unwrap();
        let shots = [(0.0, 50.0), (0.25, 80.0), (0.5, 110.0)];
        let mut together = Player::new();
        let mut apart = shots.map(|_| Player::new());
        for ((start, x), alone) in shots.into_iter().zip(&mut apart) {
            for player in [&mut together, alone] {
                player.fire_clip(start, &clip, Place::at(vec2(x, 48.0))).unwrap();
            }
        }
        played(&mut rig, &together, 0.625);
        let picture = played(&mut rig, &together, 0.75);
        rig.fill(&Picture::busy(SIZE));
        for player in &apart {
            rig.draw(0.75, &[player]);
        }
        assert_eq!(picture, rig.read());
    });
}

#[test]
fn a_file_of_version_1_plays_as_its_toml_does_from_a_player_or_a_scene() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let mut pictures = Vec::new();
        for name in ["every-key.toml", "every-key.v1.ashfx"] {
            let keys = "start = 1\ncenter = [80, 48]\nparams.tint = [1, 0, 1]\nparams.aim = [9, 9]";
            let camera = "camera = { eye = [0, 8, 9], look_at = [0, 0, 0] }";
            let text =
                format!("time = 3.5\n{camera}\n[[effect]]\nkind = 'clip'\nclip = '{name}'\n{keys}");
            let scene = parse(&mut rig, &text);
            pictures.push(over_busy(&mut rig, &scene));

            let path = repository("tests/data/clips").join(name);
            let clip = Clip::load(&mut rig.fx, &path).unwrap_or_else(|refusal| {
                assert!(name.ends_with(".ashfx") && refusal.to_string().contains("from_bytes"));
                // SAFETY: `ashfx pack` made the file.
                unsafe { Clip::from_bytes(&mut rig.fx, &std::fs::read(&path).unwrap()) }.unwrap()
            });
            let mut player = Player::new();
            let fired = player.fire_clip(1.0, &clip, Place::at(MIDDLE)).unwrap();
            rig.view = scene.view(rig.target);
            let plain = played(&mut rig, &player, 3.5);
            player.set_parameter(fired, "tint", &[1.0, 0.0, 1.0]).unwrap();
            player.set_parameter(fired, "aim", &[9.0, 9.0]).unwrap();
            pictures.push(played(&mut rig, &player, 3.5));
            assert!(plain.differences(&pictures[0], 8) > 500);

            let red = texture(&mut rig.fx, &Picture::plain(SIZE / 8, RED));
            player.set_texture(fired, "hero", red).unwrap();
            assert!(played(&mut rig, &player, 3.5).differences(&pictures[0], 8) > 500);
            assert_eq!(player.failures(), []);
        }
        let [of_toml, of_packed] = [&pictures[..2], &pictures[2..]];
        assert!(of_toml[0] == of_toml[1] && of_packed[0] == of_packed[1], "{pictures:?}");
        // The packed Godot shader, at the left, leans as it was compiled: by pixels, not texels.
        let without_it = |it: &Picture| [it.crop(32, 0, 128, 96), it.crop(0, 48, 32, 48)];
        assert_eq!(without_it(&of_toml[0]), without_it(&of_packed[0]));
        let figure = |it: &Picture| it.crop(0, 8, 32, 40);
        assert!(figure(&of_packed[0]).differences(&figure(&Picture::busy(SIZE)), 8) > 200);
    });
}

#[test]
fn a_manga_frame_bursts_from_the_origin_and_is_gentle_as_a_fired_one_is() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let text = "duration = 2\n[[effect]]\nkind = 'manga'\nimpact = { keys = [[0, 1], [1, 0]] }";
        let clip = parse(&mut rig, text).clip().unwrap();
        let mut seen = Vec::new();
        for (no_flash, no_shake) in [(false, false), (true, false), (false, true)] {
            let mut players = [Player::new(), Player::new()];
            players[0].fire_clip(0.0, &clip, Place::at(vec2(40.0, 24.0))).unwrap();
            let hit = Manga::new(1.0).focus(Vec2::splat(0.25));
            players[1].fire_manga(0.0, hit, Tween::new(1.0)).unwrap();
            let [of_clip, of_hit] = players.map(|mut player| {
                player.set_no_flash(no_flash);
                player.set_no_shake(no_shake);
                played(&mut rig, &player, 0.25)
            });
            assert!(of_clip == of_hit && !seen.contains(&of_clip), "{no_flash}, {no_shake}");
            seen.push(of_clip);
        }
    });
}

#[test]
fn a_steady_frame_allocates_nothing_and_unloading_gives_all_back() {
    on_gpu(|gpu| {
        let device = watched_device(gpu);
        let desc = ashfx::RendererDesc::new(&gpu.instance.raw, gpu.physical.handle, &device, 1);
        // SAFETY: the device outlives the renderer, and each frame is waited for.
        let fx = unsafe { ashfx::Renderer::new(desc) }.unwrap();
        let mut rig = Rig::of(gpu, fx, image_info(RGBA8, SIZE));
        rig.view = View::new(rig.target).camera(camera());
        let mut player = Player::new();
        let held = |rig: &mut Rig| {
            rig.draw(0.0, &[&Manga::new(1.0)]);
            // SAFETY: each frame was waited for.
            unsafe { rig.fx.reclaim_memory() };
            let memory = rig.fx.memory();
            (memory.textures, memory.canvases, memory.buffers)
        };
        let bytes = fs::read(repository("tests/data/clips/every-key.v1.ashfx")).unwrap();
        // SAFETY: this project packed it.
        let load = |rig: &mut Rig| unsafe { Clip::from_bytes(&mut rig.fx, &bytes) }.unwrap();
        // The stock textures that it uses are made by its first playback, and stay.
        let earlier = load(&mut rig);
        player.fire_clip(0.0, &earlier, Place::at(MIDDLE)).unwrap();
        (0..20).for_each(|tick| _ = rig.draw(f64::from(tick) / 10.0, &[&player]));
        player.cancel_all();
        earlier.unload(&mut rig.fx);
        let before = held(&mut rig);

        let clip = load(&mut rig);
        let fired = [(); 3].map(|()| player.fire_clip(0.0, &clip, Place::at(MIDDLE)).unwrap());
        let mut second = |from: u32| {
            for tick in from..from + 20 {
                player.move_clip(fired[0], Place::at(MIDDLE + tick as f32 % 5.0)).unwrap();
                player.set_parameter(fired[1], "power", &[f64::from(tick % 2)]).unwrap();
                rig.draw(f64::from(tick) / 10.0, &[&player]);
            }
            (Spy::calls(&["vkCreate", "vkAllocate"]), heap_allocations())
        };
        let (first, warm) = (second(0), second(20));
        assert!(first.0 > 0 && second(40) == warm, "{first:?}, {warm:?}");
        assert_eq!(player.failures(), []);

        assert_ne!(held(&mut rig).0, before.0);
        clip.unload(&mut rig.fx);
        assert_eq!(held(&mut rig), before);
    });
}

#[test]
fn restarting_a_scene_dries_the_trails_of_its_own_clips_alone() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let text = "camera = { eye = [0, 8, 9], look_at = [0, 0, 0] }
            time = 1\n[[effect]]\nkind = 'clip'\nclip = 'every-key.v1.ashfx'";
        let scenes = [(); 2].map(|()| parse(&mut rig, text));
        rig.view = scenes[0].view(rig.target);
        let steps = |rig: &mut Rig| {
            rig.frame(1.0, |frame| scenes.iter().for_each(|it| it.draw(frame).unwrap())).steps
        };
        let of_both = steps(&mut rig);
        assert_eq!((of_both > 0, steps(&mut rig)), (true, 0));
        scenes[0].restart(&mut rig.fx).unwrap();
        assert_eq!(steps(&mut rig), of_both / 2);
    });
}

#[test]
fn stock_clips_that_wear_a_sprite_take_a_cell_of_it_or_else_all() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let backdrop = Picture::plain(SIZE, [0, 0, 80, 255]);
        let left_half = Picture::new([32, 16].into(), |x, _| if x < 16 { RED } else { [0; 4] });
        let sheet = texture(&mut rig.fx, &left_half);
        for (name, age) in [("hit-flash", 0.05), ("cloak-on", 0.0), ("cloak-off", 0.89)] {
            let clip = Clip::load(&mut rig.fx, repository(&format!("clips/{name}.toml"))).unwrap();
            // The last is unset again, after the clip has drawn others.
            let cells = [Some([0.0, 0.0, 16.0, 16.0]), Some([16.0, 0.0, 16.0, 16.0]), None];
            let shown = cells.map(|cell| {
                let mut player = Player::new();
                let playback = player.fire_clip(0.0, &clip, Place::at(MIDDLE).scale(0.25)).unwrap();
                player.set_texture(playback, "sprite", sheet).unwrap();
                if let Some(cell) = cell {
                    player.set_parameter(playback, "cell", &cell).unwrap();
                }
                let drawn = rig.picture(&backdrop, age, &[&player]);
                [66, 94].map(|x| drawn.at(x, 48)[0] > 128)
            });
            assert_eq!(shown, [[true, true], [false, false], [true, false]], "{name}");
        }
    });
}
