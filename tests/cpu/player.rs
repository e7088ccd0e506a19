//! What the player draws, and when.

use ashfx::{
    Cloak, CommandKind, Easing, Error, Manga, MeshDesc, PlaybackId, Player, Shockwave, TextureDesc,
    Tween,
    glam::{Mat4, UVec2, Vec2, Vec3},
};

use crate::Planner;

const MIDDLE: Vec2 = Vec2::new(320.0, 180.0);

/// The labels and widths of the draws at `time`.
fn draws(planner: &mut Planner, player: &Player, time: f64) -> Vec<(String, u32)> {
    planner.plan(time, player).unwrap();
    let draws = planner.fx.commands().filter(|command| command.kind() == CommandKind::Draw);
    draws
        .map(|it| {
            (
                it.to_string().split([' ', ',']).nth(1).unwrap().into(),
                it.areas().next().unwrap().extent.width,
            )
        })
        .collect()
}

#[test]
fn hits_at_twenty_a_second_flash_at_most_three_times_in_any_second() {
    let starts = |limit: Option<u32>| {
        let mut player = Player::new();
        limit.into_iter().for_each(|limit| player.set_flash_limit(limit));
        let times = (0..100).map(|tick| f64::from(tick) / 20.0);
        times
            .filter(|&now| {
                player.fire_manga(now, Manga::new(1.0), Tween::new(0.02)).unwrap().is_some()
            })
            .collect::<Vec<_>>()
    };
    let usual = starts(None);
    assert_eq!(usual.len(), 15);
    assert!(usual.windows(4).all(|four| four[3] - four[0] > 1.0), "{usual:?}");
    assert_eq!((starts(Some(0)).len(), starts(Some(30)).len()), (0, 100));
}

#[test]
fn a_wave_grows_and_ends_and_a_hit_is_drawn_over_it() {
    let (mut planner, mut player) = (Planner::new(), Player::new());
    player.fire_manga(1.0, Manga::new(1.0), Tween::new(0.3)).unwrap();
    let wave = Shockwave::new(MIDDLE, 200.0).radius(0.8).width(0.2);
    let fired = player.fire_shockwave(1.0, wave, Tween::new(1.0).easing(Easing::In)).unwrap();
    assert_eq!(draws(&mut planner, &player, 0.9), []);
    assert_eq!(
        draws(&mut planner, &player, 1.25),
        [("shockwave".into(), 50), ("manga".into(), 640)]
    );
    assert_eq!(draws(&mut planner, &player, 1.5), [("shockwave".into(), 80)]);
    assert_eq!(draws(&mut planner, &player, 2.0), []);
    assert!(player.is_playing(fired, 1.5) && !player.is_playing(fired, 2.0));
    player.cancel(fired);
    assert_eq!(draws(&mut planner, &player, 1.5), []);
}

#[test]
fn a_held_cloak_stays_and_follows_its_wearer() {
    let (mut planner, mut player) = (Planner::new(), Player::new());
    let cloak = Cloak::new(MIDDLE, Vec2::splat(100.0)).progress(0.0);
    let fade = player.fade_cloak(0.0, cloak, 1.0, Tween::new(1.0).hold(true)).unwrap();
    let mut copies = |player: &Player, time| {
        planner.plan(time, player).map(|it| (it.draws, it.copied_pixels > 0)).unwrap()
    };
    assert_eq!([copies(&player, 0.0), copies(&player, 50.0)], [(1, false), (1, true)]);
    assert!(player.update_cloak(fade, cloak.center(-MIDDLE)).unwrap());
    assert_eq!(copies(&player, 50.0), (0, false));
    player.cancel_all();
    assert!(!player.update_cloak(fade, cloak).unwrap());
}

#[test]
fn a_fade_moves_a_cloak_that_has_a_threshold() {
    let (mut planner, mut player) = (Planner::new(), Player::new());
    let gone = Cloak::new(MIDDLE, MIDDLE).progress(0.0).threshold(2.0);
    let fade = player.fade_cloak(0.0, gone, 1.0, Tween::new(1.0)).unwrap();
    assert_eq!(planner.plan(0.0, &player).unwrap().copied_pixels, 0, "it starts intact");
    assert!(player.update_cloak(fade, gone).unwrap());
    assert_eq!(planner.plan(0.0, &player).unwrap().copied_pixels, 0);
}

#[test]
fn bad_input_is_refused_when_fired_not_when_drawn() {
    let (mut planner, mut player, wave) =
        (Planner::new(), Player::new(), Shockwave::new(MIDDLE, 9.0));
    let errors = [
        player.fire_shockwave(0.0, wave.strength(2.0), Tween::new(1.0)),
        player.fire_shockwave(0.0, wave, Tween::new(-1.0)),
        player.fire_shockwave(f64::NAN, wave, Tween::new(1.0)),
        player.fade_cloak(0.0, Cloak::new(MIDDLE, MIDDLE), 3.0, Tween::new(1.0)),
    ];
    for (error, name) in errors.into_iter().zip(["`strength`", "`duration`", "`now`", "`progress`"])
    {
        assert!(error.unwrap_err().to_string().starts_with(name));
    }
    assert_eq!(draws(&mut planner, &player, 0.5), []);
}

fn wave(player: &mut Player, now: f64, duration: f64) -> PlaybackId {
    player.fire_shockwave(now, Shockwave::new(MIDDLE, 200.0), Tween::new(duration)).unwrap()
}

fn held_cloak(player: &mut Player, now: f64, width: f32) -> PlaybackId {
    let cloak = Cloak::new(MIDDLE, Vec2::splat(width)).progress(0.0);
    player.fade_cloak(now, cloak, 0.0, Tween::new(0.1).hold(true)).unwrap()
}

fn hit(player: &mut Player, now: f64, duration: f64) -> Option<PlaybackId> {
    player.fire_manga(now, Manga::new(1.0), Tween::new(duration)).unwrap()
}

#[test]
fn firing_early_or_late_removes_nothing() {
    let (mut planner, mut player) = (Planner::new(), Player::new());
    let playing = wave(&mut player, 10.0, 0.5);
    let cloak = held_cloak(&mut player, 10.0, 50.0);
    for clock in [10.0, 9.9999, 10.05] {
        planner.plan(clock, &player).unwrap();
        wave(&mut player, 10.6, 0.5);
        wave(&mut player, 9.9999, 0.01);
    }
    assert_eq!(draws(&mut planner, &player, 10.1).len(), 2);
    assert!(player.is_playing(playing, 10.1) && player.is_playing(cloak, 10.1));
    assert_eq!(draws(&mut planner, &player, 10.7).len(), 4);
}

#[test]
fn no_order_of_stamps_shows_more_than_three_flashes_in_a_second() {
    for offsets in [[0.0, 2.0, 0.0], [0.0, -2.0, -4.0], [5.0, 0.5, -1.5]] {
        let (mut planner, mut player) = (Planner::new(), Player::new());
        let mut waiting = Vec::new();
        let mut shown_in_frame = Vec::new();
        for frame in 0..600 {
            let now = frame as f64 / 60.0;
            waiting.extend(hit(&mut player, now + offsets[frame % 3], 5.0));
            planner.plan(now, &player).unwrap();
            let shown = waiting.extract_if(.., |hit| player.is_playing(*hit, now));
            shown_in_frame.extend(shown.map(|_| frame));
        }
        assert!(shown_in_frame.len() >= 15, "{offsets:?}: {shown_in_frame:?}");
        let is_spread = shown_in_frame.windows(4).all(|four| four[3] - four[0] >= 60);
        assert!(is_spread, "{offsets:?}: {shown_in_frame:?}");
    }
}

#[test]
fn a_hit_is_dropped_only_if_its_second_is_full() {
    let (mut planner, mut player) = (Planner::new(), Player::new());
    planner.plan(0.0, &player).unwrap();
    let ahead = [4.2, 4.3, 5.7, 5.8, 5.0].map(|start| hit(&mut player, start, 0.1).unwrap());
    assert_eq!(hit(&mut player, 4.5, 0.1), None);
    player.cancel(ahead[0]);
    assert!(hit(&mut player, 4.5, 0.1).is_some());

    // Cancelling does not take back a flash that has shown.
    (0..3).for_each(|_| assert!(hit(&mut player, 0.0, 0.1).is_some()));
    planner.plan(0.0, &player).unwrap();
    player.cancel_all();
    assert_eq!(hit(&mut player, 0.5, 0.1), None);
}

#[test]
fn a_restarted_clock_plays_what_is_new_and_nothing_old() {
    let (mut planner, mut player) = (Planner::new(), Player::new());
    wave(&mut player, 99.0, 0.5);
    held_cloak(&mut player, 99.0, 50.0);
    (0..3).for_each(|_| assert!(hit(&mut player, 100.0, 0.5).is_some()));
    planner.plan(100.0, &player).unwrap();

    // These are fired before any frame has shown that the clock went back.
    wave(&mut player, 0.0, 0.5);
    assert_eq!((0..10).filter_map(|_| hit(&mut player, 0.0, 0.5)).count(), 3);
    assert_eq!(draws(&mut planner, &player, 0.1).len(), 4);
    assert_eq!(hit(&mut player, 0.2, 0.5), None);
    assert_eq!(draws(&mut planner, &player, 0.2).len(), 4);
    assert_eq!(draws(&mut planner, &player, 99.2), []);
    assert!(hit(&mut player, 100.0, 0.5).is_some());
    assert_eq!(draws(&mut planner, &player, 100.1).len(), 1);
}

#[test]
fn a_long_game_holds_only_what_plays() {
    let (mut planner, mut player) = (Planner::new(), Player::new());
    // What it prints is a measure of all that it holds.
    let mut play = |frames: std::ops::Range<u32>| {
        for now in frames.map(|frame| f64::from(frame) / 64.0) {
            wave(&mut player, now, 0.1);
            hit(&mut player, now, 0.1);
            let cancelled = held_cloak(&mut player, now, 50.0);
            player.cancel(cancelled);
            planner.plan(now, &player).unwrap();
        }
        format!("{player:?}").len()
    };
    let early = play(0..200);
    let late = play(200..4000);
    assert!(late < 2 * early, "{early} then {late}");
}

#[test]
fn many_playbacks_keep_their_order_through_cancelling() {
    let (mut planner, mut player) = (Planner::new(), Player::new());
    let first = held_cloak(&mut player, 0.0, 10.0);
    let mut many: Vec<_> = (0..50_000).map(|_| held_cloak(&mut player, 0.0, 20.0)).collect();
    many.swap_remove(25_000);
    many.iter().for_each(|&fade| player.cancel(fade));
    player.cancel(first);
    held_cloak(&mut player, 0.0, 30.0);
    held_cloak(&mut player, 0.0, 40.0);
    assert!(!player.is_playing(first, 1.0), "its place was taken, but not its handle");
    let mut survivors = Player::new();
    for width in [20.0, 30.0, 40.0] {
        held_cloak(&mut survivors, 0.0, width);
    }
    let expected = draws(&mut planner, &survivors, 1.0);
    assert!(expected.len() == 3 && expected.is_sorted_by(|one, next| one < next));
    assert_eq!(draws(&mut planner, &player.clone(), 1.0), expected);
}

#[test]
fn a_playback_that_cannot_draw_is_named_and_costs_only_itself() {
    let (mut planner, mut player) = (Planner::new(), Player::new());
    let sprite = planner.fx.add_texture(&TextureDesc::rgba8(UVec2::ONE, &[255; 4])).unwrap();
    let triangle = MeshDesc::new(&Vec3::AXES, &[Vec2::ZERO; 3], &[0, 1, 2]);
    let mesh = planner.fx.add_mesh(&triangle).unwrap();
    let mut fade = |cloak| player.fade_cloak(0.0, cloak, 1.0, Tween::new(1.0)).unwrap();
    let textured = fade(Cloak::new(MIDDLE, MIDDLE).sprite(sprite));
    let in_3d = fade(Cloak::on_mesh(mesh, Mat4::IDENTITY));
    held_cloak(&mut player, 0.0, 50.0);
    planner.fx.remove_texture(sprite).unwrap();

    assert_eq!(draws(&mut planner, &player, 0.5).len(), 1);
    let [first, second] = player.failures() else { panic!("two playbacks fail") };
    assert_eq!([first.playback, second.playback], [textured, in_3d]);
    assert!(matches!(first.error, Error::InvalidHandle { .. }));
    assert_eq!(second.error, Error::MissingCamera);

    player.update_cloak(textured, Cloak::new(MIDDLE, MIDDLE)).unwrap();
    player.cancel(in_3d);
    assert_eq!(draws(&mut planner, &player, 0.6).len(), 2);
    assert_eq!(player.failures(), []);
}
