//! Keyframes that act on births, and leave the living particles alone.

use ashfx::{Place, glam::Vec2};
use support::Picture;

use super::{
    Bench, Light, MIDDLE, assert_near, on_gpu,
    playing::{clip, fire},
};

const DOTS: &str = "size = 6\nblend = 'add'\ncolor = [0.2, 0.2, 0.2]\n";
const LONG: &str = "duration = 9";

fn draw(bench: &mut Bench, head: &str, keys: &str, time: f64) -> Picture {
    let clip = clip(bench, head, &format!("{DOTS}{keys}"));
    bench.draw(time, &fire(&clip, Place::at(MIDDLE)).0)
}

/// How many dots a picture holds.
fn count(bench: &mut Bench, head: &str, keys: &str, time: f64) -> f64 {
    let one = Light::of(&draw(bench, LONG, "count = 1", 0.0)).total();
    Light::of(&draw(bench, head, keys, time)).total() / one
}

#[test]
fn a_step_changes_those_born_from_then_on_and_no_others() {
    let plain = [
        ("density", "0.8"),
        ("lifetime", "1.2"),
        ("speed", "50"),
        ("direction", "[1, 0]"),
        ("spread", "40"),
        ("shape", "'ring'"),
        ("radius", "20"),
        ("inner_radius", "10"),
        ("clustering", "0"),
        ("shape_scale", "[1, 1]"),
        ("shape_offset", "[0, 0]"),
    ];
    let stepped =
        ["0.2", "0.3", "5", "[0, -3]", "3", "'sphere'", "45", "0", "1", "[2, 0]", "[-70, 9]"];
    on_gpu(move |gpu| {
        let bench = &mut Bench::new(gpu);
        for ((name, before), after) in plain.into_iter().zip(stepped) {
            let others = plain.iter().filter(|it| it.0 != name);
            let others: String =
                others.map(|(name, value)| format!("{name} = {value}\n")).collect();
            let mut with = |value: &str, rest: &str| {
                draw(
                    bench,
                    LONG,
                    &format!("{others}{name} = {value}\ncount = 30\nperiod = 0.5\n{rest}"),
                    0.7,
                )
            };
            // The second burst is just on the step.
            let keys = format!("{{ keys = [[0, {before}], [0.5, {after}]], easing = 'step' }}");
            let first = with(before, "bursts = 1");
            assert_eq!(with(&keys, "bursts = 1").differences(&first, 1), 0, "{name}");

            let both = with(&keys, "");
            let (later, earlier) = (with(after, ""), with(after, "bursts = 1"));
            let [first, both, later, earlier] =
                [first, both, later, earlier].map(|it| Light::of(&it));
            let expected = first.total() + later.total() - earlier.total();
            assert!((both.total() / expected - 1.0).abs() < 0.02, "{name}");
            let sum = |it: &Light| {
                if it.0.is_empty() { Vec2::ZERO } else { it.mean() * it.total() as f32 }
            };
            let mean = (sum(&first) + sum(&later) - sum(&earlier)) / expected as f32;
            assert_near(both.mean(), mean, 0.2);
        }
    });
}

#[test]
fn each_burst_has_the_count_of_its_time() {
    on_gpu(|gpu| {
        let bench = &mut Bench::new(gpu);
        let keys = "count = { keys = [[0, 4], [0.5, 20], [1, 7]] }\nperiod = 0.5\nlifetime = 3\n\
            shape = 'box'\nextents = [90, 90]";
        for (time, born) in [(0.4, 4.0), (0.9, 24.0), (1.4, 31.0)] {
            let found = count(bench, LONG, keys, time);
            assert!((found / born - 1.0).abs() < 0.015, "{found} at {time}");
        }
    });
}

#[test]
fn the_births_of_a_rate_are_its_integral_and_stay_where_they_are() {
    on_gpu(|gpu| {
        let bench = &mut Bench::new(gpu);
        let still = "lifetime = 5\nshape = 'box'\nextents = [90, 90]\n";
        for (keys, births) in [
            ("[[0, 0], [0.5, 200], [1, 0]]", 100.0),
            ("[[0, 200], [1, 0]], easing = 'in_out'", 100.0),
            // It is far shorter than a life.
            ("[[0, 0], [0.31, 1000], [0.35, 0]], easing = 'step'", 40.0),
        ] {
            let keys = format!("{still}rate = {{ keys = {keys} }}");
            let found = count(bench, LONG, &keys, 1.1);
            assert!((found - births).abs() < 3.0, "{found} for {keys}");
            let [early, done, late] = [0.6, 1.1, 4.9].map(|time| draw(bench, LONG, &keys, time));
            assert!(done == late, "{keys}");
            let is_kept = |&(at, red): &(Vec2, f64)| {
                let at = (at + MIDDLE).as_uvec2();
                f64::from(done.at(at.x, at.y)[0]) >= red
            };
            assert!(Light::of(&early).0.iter().all(is_kept), "{keys}");
        }
    });
}

#[test]
fn a_particle_takes_an_eased_value_at_its_birth_in_any_lap() {
    on_gpu(|gpu| {
        let bench = &mut Bench::new(gpu);
        let one = "count = 1\nstart_time = 0.3\nlifetime = 0.95\ndirection = [1, 0]\n";
        let keys =
            format!("{one}speed = {{ keys = [[0, 0], [0.6, 160], [0.7, 0]], easing = 'in_out' }}");
        for lap in [0.0, 1.0, 5000.0] {
            for age in [0.1, 0.5, 0.9] {
                let picture = draw(bench, "duration = 1\nloop = true", &keys, lap + 0.3 + age);
                assert_near(Light::of(&picture).mean(), Vec2::X * 80.0 * age as f32, 0.6);
            }
        }
    });
}

#[test]
fn keys_act_on_births_where_motion_is_stepped_and_on_streaks() {
    on_gpu(|gpu| {
        let bench = &mut Bench::new(gpu);
        let rest = "count = 5\norbit = 90\nstreak = 0.2\n";
        let keyed = format!("{rest}speed = {{ keys = [[0, 80], [0.3, 0]] }}");
        let [keyed, plain] =
            [keyed, format!("{rest}speed = 80")].map(|it| draw(bench, LONG, &it, 0.8));
        assert!(Light::of(&plain).0.len() > 100 && keyed.differences(&plain, 1) == 0);
    });
}

#[test]
fn keys_that_are_too_dense_to_follow_still_leave_the_living_alone() {
    on_gpu(|gpu| {
        let bench = &mut Bench::new(gpu);
        let keys = "rate = 50\nstop_time = 1\nlifetime = 4\nshape = 'ring'\n\
            radius = { keys = [[0, 20], [0.013, 80], [0.03, 20]], loop = true }";
        let [early, late] = [1.1, 3.9].map(|time| draw(bench, LONG, keys, time));
        assert!(Light::of(&early).0.len() > 500 && early.differences(&late, 1) == 0);
    });
}

#[test]
fn no_flashes_turns_off_keys_that_act_on_births() {
    on_gpu(|gpu| {
        let bench = &mut Bench::new(gpu);
        let keys = format!("{DOTS}rate = {{ keys = [[0, 90], [1, 20]] }}\nflashes = ['rate']");
        let (mut player, _) = fire(&clip(bench, LONG, &keys), Place::at(MIDDLE));
        assert!(Light::of(&bench.draw(0.5, &player)).total() > 0.0);
        player.set_no_flash(true);
        assert_eq!(Light::of(&bench.draw(0.5, &player)).total(), 0.0);
    });
}
