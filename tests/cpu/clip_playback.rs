//! What the player draws of a clip, when and where.

use ashfx::{
    Clip, CommandKind, Error, Manga, Place, Player, TextureId, Tween,
    glam::{Vec2, Vec3, vec2},
    scene::Scene,
};

use crate::{Planner, REST};

const MIDDLE: Vec2 = Vec2::new(320.0, 180.0);
/// An effect that covers exactly its shape.
pub const BAR: &str = "[[effect]]\nkind = 'blur'\nsigma = 0\ntint = [1, 0, 0, 1]\n";

pub fn clip(planner: &mut Planner, text: &str) -> Clip {
    Scene::parse(&mut planner.fx, &format!("version = 1\n{text}"), "typed.toml")
        .unwrap()
        .clip()
        .unwrap()
}

/// The x, y, width and height of each draw of the latest plan.
pub fn areas(planner: &Planner) -> Vec<[i32; 4]> {
    let draws = planner.fx.commands().filter(|command| command.kind() == CommandKind::Draw);
    let areas = draws.map(|it| it.areas().next().unwrap());
    areas
        .map(|it| [it.offset.x, it.offset.y, it.extent.width as i32, it.extent.height as i32])
        .collect()
}

fn widths(planner: &mut Planner, player: &Player, time: f64) -> Vec<i32> {
    planner.plan(time, player).unwrap();
    areas(planner).iter().map(|area| area[2]).collect()
}

#[test]
fn a_clip_ends_loops_or_holds_and_each_playback_has_its_own_clock() {
    let growing = format!("{BAR}rect = {{ keys = [[0, [0, 0, 10, 10]], [1, [0, 0, 110, 10]]] }}");
    let late = format!("{BAR}rect = [0, 20, 7, 7]\nduring = [0.5, 1]");
    for (ending, after) in [("", vec![]), ("loop = true", vec![30]), ("hold = true", vec![110, 7])]
    {
        let (mut planner, mut player) = (Planner::new(), Player::new());
        let clip = clip(&mut planner, &format!("duration = 1\n{ending}\n{growing}\n{late}"));
        let first = player.fire_clip(1e6, &clip, Place::default()).unwrap();
        let second = player.fire_clip(1e6 + 0.5, &clip, Place::at(MIDDLE)).unwrap();
        assert!(widths(&mut planner, &player, 1e6 - 0.1).is_empty());
        assert_eq!(widths(&mut planner, &player, 1e6 + 0.75), [85, 7, 35]);
        player.cancel(second);
        assert_eq!(widths(&mut planner, &player, 1e6 + 5.2), after, "{ending}");
        assert_eq!(player.is_playing(first, 1e6 + 5.2), !after.is_empty());
    }
}

#[test]
fn a_playback_is_moved_and_set_by_itself() {
    let (mut planner, mut player) = (Planner::new(), Player::new());
    let bar = format!("{BAR}size = {{ keys = [[0, [40, 20]]], times = 'girth' }}");
    let clip = clip(&mut planner, &format!("duration = 9\nparams.girth = 1\n{bar}"));
    let [one, other] = [(); 2].map(|()| player.fire_clip(0.0, &clip, Place::at(MIDDLE)).unwrap());
    let turned = Place::at(vec2(100.0, 100.0)).scale(2.0).rotation(90f32.to_radians());
    assert_eq!(player.move_clip(one, turned), Ok(true));
    assert_eq!(player.set_parameter(other, "girth", &[0.5]), Ok(true));
    planner.plan(1.0, &player).unwrap();
    assert_eq!(areas(&planner), [[80, 60, 40, 80], [310, 175, 20, 10]]);

    let refusals = [
        player.set_parameter(one, "grith", &[1.0]),
        player.set_parameter(one, "girth", &[f64::NAN]),
        player.set_parameter(one, "girth", &[1.0, 2.0]),
        player.set_texture(one, "girth", TextureId::default()),
        player.move_clip(one, Place::at(Vec2::NAN)),
        player.move_clip(one, Place::default().scale(-1.0)),
    ];
    assert!(refusals.iter().all(Result::is_err), "{refusals:?}");
    // A factor cannot take a value out of its range.
    player.set_parameter(other, "girth", &[-3.0]).unwrap();
    player.cancel(one);
    assert_eq!((widths(&mut planner, &player, 1.0), player.failures()), (vec![], &[][..]));
    assert_eq!(player.move_clip(one, turned), Ok(false));
}

#[test]
fn in_the_world_flat_effects_shrink_with_distance_and_a_clip_behind_the_camera_is_culled() {
    let (mut planner, mut player) = (Planner::new(), Player::new());
    let text = format!("duration = 9\npixels_per_unit = 50\n{BAR}size = [100, 100]\n{BAR}");
    let clip = clip(&mut planner, &text);
    let fired = player.fire_clip(0.0, &clip, Place::in_world(Vec3::ZERO)).unwrap();
    // Two units, where the screen's 360 pixels span 2 tan(0.5) at a distance of 1.
    for (z, expected) in [(0.0, vec![66, 640]), (5.0, vec![132, 640]), (20.0, vec![])] {
        player.move_clip(fired, Place::in_world(z * Vec3::Z)).unwrap();
        planner.plan_in_world(1.0, &player).unwrap();
        assert_eq!(areas(&planner).iter().map(|area| area[2]).collect::<Vec<_>>(), expected);
    }
    planner.plan(1.0, &player).unwrap();
    assert_eq!(player.failures()[0].error, Error::MissingCamera);
}

/// The times at which the count of draws rises, over five seconds at 60 frames a second.
fn onsets(
    planner: &mut Planner,
    player: &mut Player,
    mut each: impl FnMut(&mut Player, u32),
) -> Vec<f64> {
    let mut was_lit = false;
    let is_onset = |&tick: &u32| {
        each(player, tick);
        let is_lit = planner.plan(f64::from(tick) / 60.0, player).unwrap().draws > 0;
        !std::mem::replace(&mut was_lit, is_lit) && is_lit
    };
    (0..300).filter(is_onset).map(|tick| f64::from(tick) / 60.0).collect()
}

#[test]
fn the_flash_limit_holds_however_a_clip_is_made_to_strobe() {
    let mut planner = Planner::new();
    let pulse = "{ keys = [[0, 1], [0.04, 0]] }";
    let manga = format!("[[effect]]\nkind = 'manga'\nimpact = {pulse}");
    let once = clip(&mut planner, &format!("duration = 0.1\n{manga}"));
    let looping = clip(&mut planner, &format!("duration = 0.1\nloop = true\n{manga}"));
    let driven = "[[effect]]\nkind = 'blur'\nsigma = { param = 'on' }\nflashes = ['sigma']";
    let driven = clip(&mut planner, &format!("duration = 9\nparams.on = 0\n{driven}"));

    for (limit, expected) in [(3, 15), (0, 0), (99, 50)] {
        for way in ["fired", "mixed", "looping", "driven"] {
            let (mut player, mut playback) = (Player::new(), None);
            player.set_flash_limit(limit);
            let times = onsets(&mut planner, &mut player, |player, tick| {
                let now = f64::from(tick) / 60.0;
                let mut fire = |clip| player.fire_clip(now, clip, Place::default()).unwrap();
                match (way, tick) {
                    ("looping", 0) => drop(fire(&looping)),
                    ("driven", _) => {
                        let playback = *playback.get_or_insert_with(|| fire(&driven));
                        player.set_parameter(playback, "on", &[(tick % 6 < 2).into()]).unwrap();
                    }
                    ("mixed", _) if tick % 12 == 6 => {
                        player.fire_manga(now, Manga::new(1.0), Tween::new(0.04)).unwrap();
                    }
                    ("fired" | "mixed", _) if tick % 6 == 0 => drop(fire(&once)),
                    _ => {}
                }
            });
            assert_eq!(times.len(), expected, "{way}, {limit}: {times:?}");
            assert!(limit > 3 || times.windows(4).all(|four| four[3] - four[0] > 1.0), "{times:?}");
        }
    }
}

#[test]
fn the_modes_turn_off_what_a_clip_names_and_leave_the_rest() {
    let (mut planner, mut player) = (Planner::new(), Player::new());
    let flash = format!("{BAR}size = [30, 30]\nflashes = ['tint']");
    let shake = format!("{BAR}size = [10, 10]\ncenter = [100, 0]\nshakes = ['center']");
    let clip = clip(&mut planner, &format!("duration = 9\n{flash}\n{shake}"));
    player.fire_clip(0.0, &clip, Place::at(MIDDLE)).unwrap();
    let mut lefts = |no_flash, no_shake| {
        player.set_no_flash(no_flash);
        player.set_no_shake(no_shake);
        planner.plan(1.0, &player).unwrap();
        let mut lefts: Vec<_> = areas(&planner).iter().map(|area| area[0]).collect();
        lefts.sort_unstable();
        lefts
    };
    assert_eq!(lefts(true, false), [415]);
    assert_eq!(lefts(false, true), [305, 315]);
    assert_eq!(lefts(false, false), [305, 415]);
}

#[test]
fn a_clip_with_a_manga_frame_is_drawn_last_unless_it_says_otherwise() {
    for (key, expected) in [("", [5, 640]), ("on_top = false", [640, 5])] {
        let (mut planner, mut player) = (Planner::new(), Player::new());
        for text in
            [format!("{key}\n[[effect]]\nkind = 'manga'"), format!("{BAR}rect = [0, 0, 5, 5]")]
        {
            let clip = clip(&mut planner, &format!("duration = 1\n{text}"));
            player.fire_clip(0.0, &clip, Place::default()).unwrap();
        }
        assert_eq!(widths(&mut planner, &player, 0.5), expected);
    }
}

#[test]
fn an_unloaded_clip_fails_by_name_and_the_others_play_on() {
    let (mut planner, mut player) = (Planner::new(), Player::new());
    let [gone, kept] = [(); 2].map(|()| clip(&mut planner, &format!("duration = 1\n{BAR}")));
    let fired = [&gone, &kept].map(|it| player.fire_clip(0.0, it, Place::default()).unwrap());
    gone.clone().unload(&mut planner.fx);
    assert_eq!(widths(&mut planner, &player, 0.5), [640]);
    assert_eq!(player.failures()[0].playback, fired[0]);
    let error = player.fire_clip(0.0, &gone, Place::default()).unwrap_err();
    assert!(error.to_string().contains("`clip` handle was removed"), "{error}");
}

/// Four cells, as bars of 10 to 40 pixels, whose keys are `fps` to the second and typed with `decimals`.
fn flipbook(fps: f64, decimals: usize, loops: bool) -> String {
    let key = |cell: u8| {
        format!("[{:.decimals$}, [0, 0, {}, 9]]", f64::from(cell) / fps, 10 * (cell % 4 + 1))
    };
    let keys = [0, 1, 2, 3, 4].map(key).join(", ");
    format!("{BAR}rect = {{ keys = [{keys}], easing = 'step', loop = {loops} }}")
}

#[test]
fn keys_that_step_land_on_their_own_frames() {
    let mut planner = Planner::new();
    for (fps, decimals, frames) in [(10.0, 1, 400), (25.0, 2, 400), (30.0, 4, 8), (24.0, 12, 400)] {
        let lap = format!("{:.decimals$}", 4.0 / fps);
        let by_keys = format!("duration = 999\n{}", flipbook(fps, decimals, true));
        let by_clip = format!("duration = {lap}\nloop = true\n{}", flipbook(fps, decimals, false));
        for (text, start) in [(&by_keys, 0.0), (&by_clip, 0.0), (&by_keys, 7.3), (&by_clip, 1e6)] {
            let mut player = Player::new();
            player.fire_clip(start, &clip(&mut planner, text), Place::default()).unwrap();
            for frame in 0..frames {
                let seen = widths(&mut planner, &player, start + f64::from(frame) / fps);
                assert_eq!(seen, [10 * (frame % 4 + 1)], "frame {frame} from {start} of {text}");
            }
        }
    }
}

#[test]
fn layers_and_clips_begin_and_end_on_their_own_frames() {
    let (mut planner, mut player) = (Planner::new(), Player::new());
    let layer = |tenth: i32| {
        format!("{BAR}rect = [0, 0, {}, 9]\nduring = [0.{tenth}, 0.{}]\n", tenth + 1, tenth + 1)
    };
    let text = format!("duration = 0.7\n{}", (0..7).map(layer).collect::<String>());
    let clip = clip(&mut planner, &text);
    for lap in 0..20 {
        player.fire_clip(0.7 * f64::from(lap), &clip, Place::default()).unwrap();
    }
    for frame in 0..140 {
        assert_eq!(widths(&mut planner, &player, f64::from(frame) / 10.0), [frame % 7 + 1]);
    }
}

#[test]
fn a_change_of_colour_or_of_sign_is_a_flash() {
    let mut planner = Planner::new();
    let strobe = |one: &str, other: &str| {
        format!("{{ keys = [[0, {one}], [0.05, {other}]], easing = 'step' }}\n")
    };
    let blur = "[[effect]]\nkind = 'blur'\nsigma = 0\n";
    let colours =
        format!("{blur}flashes = ['tint']\ntint = {}", strobe("[1, 0, 0, 1]", "[0, 0, 1, 1]"));
    // The numbers of the last share their places with those of the first.
    let many = format!("{blur}tint = [0, 0, 0, 0]\nflashes = ['tint']\n").repeat(4) + &colours;
    let turn = strobe("20", "-20");
    let signs = format!("{BAR}size = [9, 9]\nflashes = ['tint', 'rotation']\nrotation = {turn}");
    for layers in [colours, many, signs] {
        let clip = clip(&mut planner, &format!("duration = 0.1\nloop = true\n{layers}"));
        let mut player = Player::new();
        player.fire_clip(0.0, &clip, Place::at(MIDDLE)).unwrap();
        let halves = (0..40).map(|half| widths(&mut planner, &player, f64::from(half) / 20.0));
        assert_eq!(halves.filter(|drawn| !drawn.is_empty()).count(), 6, "{layers}");
    }
}

#[test]
fn the_flash_limit_holds_for_all_the_players_of_a_screen() {
    let mut planner = Planner::new();
    let manga = "[[effect]]\nkind = 'manga'\nimpact = { keys = [[0, 1], [0.01, 0]] }";
    let hit = clip(&mut planner, &format!("duration = 0.01\n{manga}"));
    for (is_tween, draws_of_each_frame) in [(true, 1), (false, 1), (true, 3), (false, 3)] {
        let mut players = vec![Player::new(); 4];
        let mut shown = Vec::new();
        for tick in 0..300 {
            let (now, player) = (tick as f64 / 60.0, &mut players[tick / 2 % 4]);
            if tick % 2 == 0 && is_tween {
                player.fire_manga(now, Manga::new(1.0), Tween::new(0.01)).unwrap();
            } else if tick % 2 == 0 {
                player.fire_clip(now, &hit, Place::default()).unwrap();
            }
            // A hit stop holds the clock.
            let mut draw = || {
                let mut frame = planner.fx.begin_frame(planner.target, now).unwrap();
                players.iter().for_each(|player| frame.draw(player).unwrap());
                frame.plan(REST, REST).unwrap().draws
            };
            let draws = draw();
            assert!((1..draws_of_each_frame).all(|_| draw() == draws));
            shown.extend((0..draws).map(|_| tick));
        }
        assert_eq!(shown.len(), 15, "{shown:?}");
        assert!(shown.windows(4).all(|four| four[3] - four[0] >= 60), "{shown:?}");
    }
}

#[test]
fn hits_of_one_frame_share_the_limit_and_a_frame_that_is_drawn_afresh_has_it_all() {
    let mut planner = Planner::new();
    for _ in 0..5 {
        let mut frame = planner.fx.begin_frame(planner.target, 2.0).unwrap();
        for mut player in vec![Player::new(); 4] {
            for _ in 0..2 {
                player.fire_manga(2.0, Manga::new(1.0), Tween::new(0.5)).unwrap();
            }
            frame.draw(&player).unwrap();
        }
        assert_eq!(frame.plan(REST, REST).unwrap().draws, 3);
    }
}
