//! A playback's seed, speed, stop and path, as a layer's effect is told of them.

use std::cell::RefCell;

use ashfx::{
    Accepts, Clip, Definition, Easing, Effect, Ending, Facing, Keyframes, Layer, Loader, Needs,
    Painter, Past, Place, PlaybackId, Player, Result, Script, Sphere, Tween,
    glam::{Quat, Vec3, vec2, vec3},
    parameters,
    scene::Scene,
};

use crate::{Planner, REST};

parameters! {
    /// It draws nothing, and notes what it is told.
    pub struct Probe {
        /// How long it lingers.
        life: f64 = 0.5, Accepts::number(0.0, 10.0);
        /// Keyframes give it their own time.
        key_time: f64 = 0.0, Accepts::number(0.0, 10.0);
        /// Whether it runs.
        on: bool = true, Accepts::TOGGLE;
        /// Whether it is in the 3D world.
        solid: bool = false, Accepts::TOGGLE;
    }
}

#[derive(Debug)]
struct Told {
    age: f64,
    key_time: f64,
    seed: u32,
    /// The latest first.
    spans: Vec<[f64; 2]>,
    /// Its origin, and a point at 1 along its x, a quarter of a second ago.
    was_at: [Vec3; 2],
}

thread_local! {
    static TOLD: RefCell<Vec<Told>> = RefCell::default();
}

impl Definition for Probe {
    const NAME: &str = "probe";
    type Assets = ();

    fn load(_: &mut Loader<'_>) -> Result<()> {
        Ok(())
    }

    fn needs(&self) -> Needs {
        Needs::default().path(true).camera(self.solid)
    }

    fn bounds(&self, _: &Painter<'_>) -> Option<Sphere> {
        Some(Sphere::new(Vec3::ZERO, 0.5))
    }

    fn lingers(&self) -> f64 {
        self.life
    }

    fn draw_with_past(&self, painter: &mut Painter<'_>, past: &Past<'_>) -> Result<()> {
        let age = painter.time();
        let spans = past.spans(Some("on"), age).take(4).map(|span| span.map(rounded)).collect();
        let was_at = [Vec3::ZERO, Vec3::X].map(|it| past.place_at(age - 0.25).transform_point3(it));
        let (age, key_time) = (rounded(age), rounded(self.key_time));
        TOLD.with_borrow_mut(|told| {
            told.push(Told { age, key_time, seed: past.seed, spans, was_at })
        });
        Ok(())
    }
}

impl Effect for Probe {
    fn draw(&self, painter: &mut Painter<'_>) -> Result<()> {
        self.draw_with_past(painter, &Past::default())
    }
}

fn rounded(time: f64) -> f64 {
    (time * 1e4).round() / 1e4
}

fn probe() -> Layer {
    let mut layer = Layer::new(Probe::DEFAULT);
    layer.set_keyframes("key_time", Keyframes::new([(0.0, [0.0]), (10.0, [10.0])])).unwrap();
    layer
}

fn during(start: f64, end: f64) -> Layer {
    let mut layer = probe();
    layer.set_during(start, end).unwrap();
    layer
}

struct Game {
    planner: Planner,
    player: Player,
    clip: Clip,
    id: PlaybackId,
}

impl Game {
    /// It fires the clip at 0.
    fn new(script: Script, place: Place) -> Self {
        let (mut player, clip) = (Player::new(), Clip::new(script).unwrap());
        let id = player.fire_clip(0.0, &clip, place).unwrap();
        Self { planner: Planner::new(), player, clip, id }
    }

    fn looping(layer: Layer, place: Place) -> Self {
        Self::new(Script::new(1.0).ending(Ending::Loop).layer(layer), place)
    }

    fn all(&mut self, time: f64) -> Vec<Told> {
        self.planner.plan_in_world(time, &self.player).unwrap();
        assert_eq!(self.player.failures(), []);
        TOLD.take()
    }

    fn one(&mut self, time: f64) -> Told {
        self.all(time).pop().unwrap()
    }
}

#[track_caller]
fn assert_near(found: Vec3, expected: Vec3, tolerance: f32) {
    assert!(found.distance(expected) <= tolerance, "{found} is not {expected}");
}

#[test]
fn firings_and_layers_have_seeds_of_their_own_and_a_run_can_be_repeated() {
    let seeds = |given: Option<u32>| {
        let mut game = Game::new(Script::new(1.0).layer(probe()).layer(probe()), Place::default());
        let second = game.player.fire_clip(0.0, &game.clip, Place::default()).unwrap();
        for (id, seed) in [game.id, second].into_iter().zip(given.into_iter().cycle()) {
            assert!(game.player.set_seed(id, seed));
        }
        game.all(0.5).iter().map(|it| it.seed).collect::<Vec<_>>()
    };
    let default = seeds(None);
    assert_eq!(default.iter().collect::<std::collections::BTreeSet<_>>().len(), 4);
    assert_eq!(default, seeds(None));
    let given = seeds(Some(7));
    assert_eq!(given[..2], given[2..]);
    assert_ne!(given, seeds(Some(8)));
}

#[test]
fn a_hit_stop_holds_the_age_and_goes_on_with_no_jump() {
    let mut game = Game::looping(probe(), Place::default());
    game.player.hit_stop(0.25, 0.5).unwrap();
    let ages = [0.2, 0.25, 0.5, 0.75, 0.8].map(|time| game.one(time).age);
    assert_eq!(ages, [0.2, 0.25, 0.25, 0.25, 0.3]);

    // The speeds multiply, and one that is fired later starts from 0.
    game.player.set_speed(1.0, 2.0).unwrap();
    assert!(game.player.set_playback_speed(game.id, 1.0, 0.25).unwrap());
    game.player.fire_clip(1.5, &game.clip, Place::default()).unwrap();
    assert_eq!(game.all(2.0).iter().map(|it| it.age).collect::<Vec<_>>(), [1.0, 1.0]);
    assert!(game.player.hit_stop_playback(game.id, 2.0, 1.0).unwrap());
    assert_eq!(game.all(3.0).iter().map(|it| it.age).collect::<Vec<_>>(), [1.25, 3.0]);
    game.player.set_speed(3.0, 0.0).unwrap();
    assert_eq!(game.one(100.0).age, 3.0);
}

#[test]
fn a_tween_follows_the_speed_and_hits_that_it_crowds_together_are_still_limited() {
    let (mut planner, mut player) = (Planner::new(), Player::new());
    player.set_flash_limit(1);
    let mut fire =
        |time| player.fire_manga(time, ashfx::Manga::new(1.0), Tween::new(1.0)).unwrap().unwrap();
    let [first, second] = [0.0, 2.0].map(&mut fire);
    player.set_speed(0.0, 10.0).unwrap();
    assert!(player.is_playing(first, 0.05) && !player.is_playing(first, 0.15));
    assert!(player.is_playing(second, 0.25));
    assert!(planner.plan(0.05, &player).unwrap().draws > 0);
    assert_eq!(planner.plan(0.25, &player).unwrap().draws, 0);
}

#[test]
fn a_playback_lingers_after_its_end_or_its_stop_but_not_after_a_cancel() {
    let mut game = Game::new(Script::new(1.0).layer(probe()), Place::default());
    let told = game.one(1.4);
    assert_eq!((told.key_time, told.spans), (1.0, vec![[0.0, 1.0]]));
    assert!(game.player.is_playing(game.id, 1.49) && game.all(1.51).is_empty());

    let mut game = Game::looping(probe(), Place::default());
    assert!(game.player.stop(game.id, 2.25).unwrap());
    let told = game.one(2.7);
    assert_eq!((told.key_time, told.spans), (0.25, vec![[2.0, 2.25], [1.0, 2.0], [0.0, 1.0]]));
    assert!(!game.player.is_playing(game.id, 2.76));
    game.player.cancel(game.id);
    assert!(game.all(2.7).is_empty());
    assert!(!game.player.stop(game.id, 3.0).unwrap());
}

#[test]
fn it_lingers_for_as_long_as_the_game_has_set() {
    let mut layer = probe();
    layer.set_clip_parameter("life", "life").unwrap();
    let mut game =
        Game::new(Script::new(1.0).parameter("life", &[0.5]).layer(layer), Place::default());
    game.player.set_parameter(game.id, "life", &[3.0]).unwrap();
    assert_eq!([3.9, 4.1].map(|time| game.all(time).len()), [1, 0]);
}

#[test]
fn a_stop_leads_from_the_loop_to_the_outro() {
    let script = Script::new(2.0).loop_between(0.5, 1.5).layer(probe()).layer(during(1.5, 1.6));
    let mut game = Game::new(script.clone(), Place::default());
    assert_eq!(
        [0.25, 1.25, 1.75, 100.0].map(|time| game.one(time).key_time),
        [0.25, 1.25, 0.75, 1.0]
    );
    assert_eq!(game.one(100.0).spans, [[0.0, 100.0]]);
    game.player.stop(game.id, 100.0).unwrap();
    let [looped, outro] = <[Told; 2]>::try_from(game.all(100.25)).unwrap();
    assert_eq!((looped.key_time, looped.spans), (1.75, vec![[0.0, 100.0]]));
    assert_eq!(outro.spans, [[100.0, 100.1]]);
    assert_eq!([100.55, 100.65].map(|time| game.all(time).len()), [1, 0]);

    let mut game = Game::new(script.finish_loop(true), Place::default());
    game.player.stop(game.id, 2.0).unwrap();
    assert_eq!([2.25, 2.75].map(|time| game.one(time).key_time), [1.25, 1.75]);
}

#[test]
fn spans_follow_the_during_and_the_toggle_through_each_lap() {
    let mut layer = during(0.1, 0.9);
    let keys = Keyframes::new([(0.0, [1.0]), (0.3, [0.0]), (0.6, [1.0])]);
    layer.set_keyframes("on", keys).unwrap();
    let spans = Game::looping(layer, Place::default()).one(5.7).spans;
    assert_eq!(spans, [[5.6, 5.7], [5.1, 5.3], [4.6, 4.9], [4.1, 4.3]]);

    let mut layer = probe();
    let keys = Keyframes::new([(0.0, [0.0]), (0.1, [1.0]), (0.4, [0.0])]).easing(Easing::Step);
    layer.set_keyframes("on", keys.loops(true)).unwrap();
    let spans = Game::new(Script::new(9.0).layer(layer), Place::default()).one(0.85).spans;
    assert_eq!(spans, [[0.5, 0.8], [0.1, 0.4]]);
}

#[test]
fn the_path_is_nearly_the_same_at_any_frame_rate() {
    let on_circle = |time: f64| 100.0 * vec2((4.0 * time).cos() as f32, (4.0 * time).sin() as f32);
    let place = |time: f64| Place::at(on_circle(time)).scale(2.0).rotation(time as f32);
    for rate in [30, 240, 2000] {
        let mut game = Game::looping(probe(), place(0.0));
        let told = (0..=rate).map(|frame| {
            let time = f64::from(frame) / f64::from(rate);
            game.player.move_clip(game.id, place(time)).unwrap();
            game.one(time)
        });
        let [origin, along] = told.last().unwrap().was_at;
        let expected = ((on_circle(0.75) - on_circle(1.0)) / 2.0).extend(0.0).rotate_z(-1.0);
        assert_near(origin, expected, 0.01);
        assert_near(along - origin, Vec3::X.rotate_z(-0.25), 1e-3);
    }
}

#[test]
fn in_the_world_the_path_is_in_the_present_place_and_a_teleport_has_none_between() {
    let quarter = Quat::from_rotation_y(std::f32::consts::FRAC_PI_2);
    for (solid, unit) in [(true, 1.0), (false, 0.01)] {
        let place = |x| Place::in_world(vec3(x, 0.0, 0.0)).facing(Facing::Plane(Vec3::Z));
        let mut game = Game::looping(Layer::new(Probe::DEFAULT.solid(solid)), place(0.0));
        game.all(1.0);
        game.player.teleport_clip(game.id, place(2.0).orientation(quarter)).unwrap();
        let [origin, along] = game.one(1.4).was_at;
        assert_near(origin, vec3(0.0, 0.0, -2.0), 1e-4);
        assert_near(along - origin, unit * Vec3::Z, 1e-4);
    }
}

#[test]
fn what_stays_behind_is_not_culled_with_the_origin() {
    let mut game = Game::looping(probe(), Place::in_world(Vec3::ZERO));
    game.all(0.0);
    // It flies past the camera.
    let seen = (1..=10).map(|step| {
        game.player.move_clip(game.id, Place::in_world(vec3(0.0, 0.0, 50.0))).unwrap();
        game.all(0.1 * f64::from(step)).len()
    });
    let seen: Vec<_> = seen.collect();
    assert_eq!((seen[0], seen[4], seen[9]), (1, 1, 0));
}

#[test]
fn mistakes_are_refused_by_name() {
    let mut game = Game::looping(probe(), Place::default());
    let errors = [
        (game.player.set_speed(0.0, -1.0).unwrap_err(), "`speed`"),
        (game.player.set_playback_speed(game.id, 0.0, f64::NAN).unwrap_err(), "`speed`"),
        (game.player.hit_stop(0.0, -1.0).unwrap_err(), "`seconds`"),
        (game.player.stop(game.id, f64::NAN).unwrap_err(), "`now`"),
        (Clip::new(Script::new(1.0).loop_between(0.5, 0.5)).unwrap_err(), "`loop`"),
        (Clip::new(Script::new(1.0).loop_between(0.5, 2.0)).unwrap_err(), "`loop`"),
        (Clip::new(Script::new(1.0).finish_loop(true)).unwrap_err(), "`finish_loop`"),
    ];
    for (error, name) in errors {
        assert!(error.to_string().contains(name), "{error}");
    }
}

const OUTRO: &str = "version = 1\nduration = 2\nloop = [0.5, 1.5]\nfinish_loop = true
[[effect]]\nkind = 'probe'\nkey_time = { keys = [[0, 0], [10, 10]] }";

#[test]
fn a_loop_with_an_outro_is_packed() {
    let mut game = Game::looping(probe(), Place::default());
    let fx = &mut game.planner.fx;
    fx.add_effect::<Probe>().unwrap();
    let bytes = Scene::parse(fx, OUTRO, "outro.toml").unwrap().pack().unwrap();
    // SAFETY: it was just packed.
    let clip = unsafe { Clip::from_bytes(fx, &bytes) }.unwrap();
    let id = game.player.fire_clip(0.0, &clip, Place::default()).unwrap();
    game.player.stop(id, 2.0).unwrap();
    assert_eq!([1.75, 2.25, 2.75].map(|time| game.one(time).key_time), [0.75, 1.25, 1.75]);
}

#[test]
fn a_scene_gives_a_seed_a_speed_a_stop_and_an_exact_path() {
    let (mut planner, folder) = (Planner::new(), tempfile::tempdir().unwrap());
    planner.fx.add_effect::<Probe>().unwrap();
    std::fs::write(folder.path().join("outro.toml"), OUTRO).unwrap();
    let mut told = |keys: &[&str], time| {
        let layer = |keys| format!("[[effect]]\nkind = 'clip'\nclip = 'outro.toml'\n{keys}\n");
        let text = format!("version = 1\n{}", keys.iter().map(layer).collect::<String>());
        let mut scene =
            Scene::parse(&mut planner.fx, &text, folder.path().join("it.toml")).unwrap();
        scene.set_time(time).unwrap();
        let mut frame = planner.fx.begin_frame(scene.view(planner.target), time).unwrap();
        scene.draw(&mut frame).unwrap();
        frame.plan(REST, REST).unwrap();
        TOLD.take()
    };
    let seeds: Vec<_> =
        told(&["", "", "seed = 5", "seed = 5"], 0.0).iter().map(|it| it.seed).collect();
    assert!(seeds[0] != seeds[1] && seeds[2] == seeds[3], "{seeds:?}");

    let moving = "center = { keys = [[0, [0, 0]], [10, [1000, 0]]] }\nstart = 1";
    let fast = &told(&[&format!("{moving}\nspeed = 2\nstop = 2")], 2.375)[0];
    assert_eq!((fast.age, fast.key_time), (2.75, 1.75));
    assert_near(fast.was_at[0], vec3(-12.5, 0.0, 0.0), 1e-3);

    let pause = "speed = { keys = [[0, 1], [2, 0], [3, 1]], easing = 'step' }";
    let paused = &told(&[&format!("{moving}\n{pause}")], 3.125)[0];
    assert_eq!(paused.age, 1.125);
    assert_near(paused.was_at[0], vec3(-125.0, 0.0, 0.0), 0.01);
}
