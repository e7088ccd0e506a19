//! One particle's position, against the formulas.

use std::f32::consts::{FRAC_PI_2, PI};

use ashfx::{
    Particles, Varied,
    glam::{Vec2, Vec3, vec2, vec3},
};

use super::{Bench, assert_near, flat, on_gpu, ramp, solid};

fn thrown() -> Particles {
    flat().lifetime(2.0).direction(vec3(3.0, -4.0, 0.0)).speed(100.0)
}

const LAUNCH: Vec2 = vec2(60.0, -80.0);
const GRAVITY: Vec3 = vec3(-20.0, 90.0, 0.0);

#[test]
fn closed_forms_hold_with_and_without_steps() {
    on_gpu(|gpu| {
        let mut bench = Bench::new(gpu);
        let gravity = GRAVITY.truncate();
        let fading = |value: f32| Varied::new(value).over_life(ramp(1.0, 0.0));
        for t in [0.0f32, 0.05, 0.4, 0.9] {
            let dragged = |k: f32| {
                let coasted = (1.0 - (-k * t).exp()) / k;
                LAUNCH * coasted + gravity * (t - coasted) / k
            };
            let braked = t.min(100.0 / 125.0);
            let cases = [
                (thrown().gravity(GRAVITY), LAUNCH * t + 0.5 * gravity * t * t),
                (thrown().gravity(GRAVITY).drag(3.0), dragged(3.0)),
                (thrown().gravity(GRAVITY).drag(0.2), dragged(0.2)),
                (thrown().damping(125.0), LAUNCH * (braked - 0.625 * braked * braked)),
                (thrown().speed(50.0).acceleration(40.0), LAUNCH * (0.5 * t + 0.2 * t * t)),
                (thrown().speed(fading(100.0)), LAUNCH * (t - 0.25 * t * t)),
                (
                    thrown().gravity(GRAVITY).gravity_scale(fading(1.0)),
                    LAUNCH * t + gravity * (0.5 * t * t - t * t * t / 12.0),
                ),
                (thrown().time_scale(0.5).prewarm(0.25), LAUNCH * (0.5 * t + 0.25)),
                (
                    thrown().rotation(FRAC_PI_2).gravity(GRAVITY),
                    LAUNCH.perp() * t + 0.5 * gravity * t * t,
                ),
            ];
            for (emitter, expected) in cases {
                assert_near(bench.find(t.into(), emitter), expected, 0.15);
                // A limit that it never reaches makes it take steps.
                assert_near(bench.find(t.into(), emitter.speed_limit(1e4)), expected, 0.15);
            }
        }
    });
}

#[test]
fn steps_follow_the_forces_that_have_no_closed_form() {
    on_gpu(|gpu| {
        let mut bench = Bench::new(gpu);
        let aside = || flat().lifetime(2.0).shape_offset(vec3(40.0, 0.0, 0.0));
        let start = vec2(40.0, 0.0);
        // Euler's method, with steps so small that it is exact here.
        let simulate =
            |mut at: Vec2, mut velocity: Vec2, t: f32, force: &dyn Fn(Vec2, Vec2) -> Vec2| {
                for _ in 0..4000 {
                    velocity += force(at, velocity) * t / 4000.0;
                    at += velocity * t / 4000.0;
                }
                at
            };
        for t in [0.3f32, 1.2] {
            let circling = aside().direction(Vec3::Y).speed(60.0).radial_acceleration(-90.0);
            let slowed = |_, velocity: Vec2| GRAVITY.truncate() - 30.0 * velocity.normalize();
            let cases = [
                (aside().orbit(PI), Vec2::from_angle(PI * t) * 40.0),
                (aside().orbit(-1.0).radial_speed(20.0), Vec2::from_angle(-t) * (40.0 + 20.0 * t)),
                (aside().radial_speed(-50.0), Vec2::X * (40.0 - 50.0 * t).max(0.0)),
                (aside().radial_acceleration(50.0), Vec2::X * (40.0 + 25.0 * t * t)),
                (circling, Vec2::from_angle(1.5 * t) * 40.0),
                (
                    aside().tangential_acceleration(70.0),
                    simulate(start, Vec2::ZERO, t, &|at, _| 70.0 * at.perp().normalize()),
                ),
                (thrown().gravity(GRAVITY).damping(30.0), simulate(Vec2::ZERO, LAUNCH, t, &slowed)),
                (thrown().speed_limit(25.0), 0.25 * LAUNCH * t),
                (aside().gravity(GRAVITY).damping(200.0), start),
            ];
            for (emitter, expected) in cases {
                assert_near(bench.find(t.into(), emitter), expected, 0.7);
            }
        }
    });
}

#[test]
fn in_the_world_y_is_up_and_an_orbit_is_right_handed() {
    on_gpu(|gpu| {
        let mut bench = Bench::new(gpu);
        let thrown =
            solid().direction(vec3(2.0, 2.0, 1.0)).speed(90.0).gravity(vec3(0.0, -80.0, 0.0));
        assert_near(bench.find(0.5, thrown), vec2(30.0, -20.0), 0.15);
        let orbiting = solid().shape_offset(50.0 * Vec3::Z).orbit(PI);
        assert_near(bench.find(0.5, orbiting), vec2(50.0, 0.0), 0.15);
        bench.look_from(Vec3::X);
        assert_near(bench.find(0.5, thrown), vec2(-15.0, -20.0), 0.15);
        assert_near(
            bench.find(0.5, thrown.planar(true).gravity(Vec3::Z * 99.0)),
            vec2(0.0, -31.82),
            0.15,
        );
    });
}

#[test]
fn turbulence_bends_a_path_smoothly_and_no_more_than_its_strength() {
    on_gpu(|gpu| {
        let mut bench = Bench::new(gpu);
        let emitter = flat().lifetime(1.01).turbulence(150.0).turbulence_size(30.0);
        let path: Vec<_> =
            (0..=10).map(|tick| bench.find(0.1 * f64::from(tick), emitter)).collect();
        let bends = path.windows(3).map(|it| (it[0] - 2.0 * it[1] + it[2]).length() / 0.01);
        let sharpest = bends.fold(0.0, f32::max);
        assert!((50.0..175.0).contains(&sharpest), "{sharpest}");
        assert!(bench.find(1.0, emitter.seed(1)).distance(path[10]) > 2.0);
    });
}
