//! Shapes, spreads and ranges, against their moments.

use std::f32::consts::{FRAC_PI_3, FRAC_PI_4};

use ashfx::{
    EmitterShape, List, Particles, SpreadPattern, Varied,
    glam::{Vec2, Vec3, vec2, vec3},
};

use super::{Bench, Light, assert_near, flat, on_gpu, opaque, solid};

const COUNT: u32 = 8000;

/// It allows four standard errors, and a little for the pixels.
#[track_caller]
fn assert_moments(bench: &mut Bench, emitter: Particles, mean: Vec2, variance: Vec2) {
    let light = bench.tally(1.0, emitter.count(COUNT).lifetime(2.0));
    assert_eq!(light.total(), f64::from(COUNT));
    let deviation = variance.map(f32::sqrt);
    let error = deviation.length() / (COUNT as f32).sqrt();
    assert_near(light.mean(), mean, 4.0 * error + 0.05);
    assert_near(light.deviation(), deviation, 3.0 * error + 0.05);
}

#[test]
fn each_shape_has_its_moments() {
    on_gpu(|gpu| {
        let mut bench = Bench::new(gpu);
        let extents = vec3(60.0, 30.0, 0.0);
        let ring = || flat().shape(EmitterShape::Ring).radius(60.0);
        let sphere = || solid().shape(EmitterShape::Sphere).radius(60.0);
        let tube = solid().shape(EmitterShape::Ring).radius(60.0).height(120.0);
        for (emitter, variance) in [
            (flat().shape(EmitterShape::Box).extents(extents), vec2(1200.0, 300.0)),
            (flat().shape(EmitterShape::Line).extents(extents), vec2(1200.0, 300.0)),
            (ring(), Vec2::splat(1800.0)),
            (ring().inner_radius(20.0), Vec2::splat(1000.0)),
            (ring().inner_radius(0.0).clustering(1.0), Vec2::splat(600.0)),
            (ring().shape_scale(vec3(1.0, 0.5, 1.0)), vec2(1800.0, 450.0)),
            (tube, vec2(1800.0, 1200.0)),
            (tube.axis(Vec3::X), vec2(1200.0, 1800.0)),
            (sphere(), Vec2::splat(720.0)),
            (sphere().clustering(1.0), Vec2::splat(400.0)),
            (sphere().shape(EmitterShape::SphereSurface), Vec2::splat(1200.0)),
        ] {
            assert_moments(&mut bench, emitter, Vec2::ZERO, variance);
        }
        let line = flat().count(500).shape(EmitterShape::Line).extents(extents);
        let light = bench.tally(0.0, line.shape_offset(vec3(0.0, 10.0, 0.0)));
        assert!(light.mean_of(|at| (at.y - 10.0 - 0.5 * at.x).abs()) < 0.5);
    });
}

#[test]
fn directions_and_speeds_have_their_moments() {
    on_gpu(|gpu| {
        let mut bench = Bench::new(gpu);
        // An even angle within 60 degrees.
        let (along, squared) =
            (FRAC_PI_3.sin() / FRAC_PI_3, 0.5 + (2.0 * FRAC_PI_3).sin() / (4.0 * FRAC_PI_3));
        let fan = flat().direction(Vec3::X).spread(FRAC_PI_3);
        let variance = vec2(squared - along * along, 1.0 - squared) * 6400.0;
        assert_moments(&mut bench, fan.speed(80.0), Vec2::X * 80.0 * along, variance);
        // The speed is independent of the angle.
        let variance = vec2(2800.0 * squared - 2500.0 * along * along, 2800.0 * (1.0 - squared));
        assert_moments(
            &mut bench,
            fan.speed(Varied::random(20.0, 80.0)),
            Vec2::X * 50.0 * along,
            variance,
        );

        // In a cone of 60 degrees, the cosine is even from a half to 1.
        let cone = solid().direction(Vec3::Y).spread(FRAC_PI_3).speed(80.0);
        assert_moments(&mut bench, cone, vec2(0.0, -60.0), vec2(5.0 / 24.0, 1.0 / 48.0) * 6400.0);
        assert_moments(&mut bench, solid().speed(60.0), Vec2::ZERO, Vec2::splat(1200.0));

        for flatness in [0.0, 0.6] {
            let angle = |step: u32| (step as f32 + 0.5) / 50.0 * FRAC_PI_4 - FRAC_PI_4;
            let ways = (0..10_000).map(|step| {
                let (aside, up) = (angle(step % 100), angle(step / 100) * (1.0 - flatness));
                let way =
                    vec3(aside.cos() * up.cos().sqrt(), up.sin(), aside.sin() * up.cos().sqrt());
                (80.0 * way.normalize().truncate(), 1.0)
            });
            let expected = Light(ways.collect());
            let square =
                cone.direction(Vec3::X).spread(FRAC_PI_4).spread_pattern(SpreadPattern::Square);
            assert_moments(
                &mut bench,
                square.flatness(flatness),
                expected.mean(),
                expected.deviation().powf(2.0),
            );
        }
    });
}

#[test]
fn each_point_is_as_likely_and_has_its_direction_and_colour() {
    on_gpu(|gpu| {
        let mut bench = Bench::new(gpu);
        let points =
            List::new(&[vec3(-40.5, 0.5, 0.0), vec3(0.5, 0.5, 0.0), vec3(40.5, 20.5, 0.0)])
                .unwrap();
        let directions = List::new(&[Vec3::Y, -5.0 * Vec3::Y, Vec3::X]).unwrap();
        let emitter = flat().count(600).points(points).point_directions(directions).speed(60.0);
        let Light(spots) = bench.tally(0.5, emitter);
        let places: Vec<_> = spots.iter().map(|(at, _)| *at).collect();
        assert_eq!(places, [vec2(0.5, -29.5), vec2(70.5, 20.5), vec2(-40.5, 30.5)]);
        assert!(spots.iter().all(|(_, count)| (160.0..240.0).contains(count)), "{spots:?}");

        let colors =
            List::new(&[opaque(1.0, 0.0, 0.0), opaque(0.0, 1.0, 0.0), opaque(0.0, 0.2, 1.0)])
                .unwrap();
        let picture = bench.draw(0.0, &emitter.point_colors(colors).sprite(bench.white));
        let found = [(60, 100), (100, 100), (140, 120)].map(|(x, y)| picture.at(x, y));
        assert_eq!(found, [[255, 0, 0, 255], [0, 255, 0, 255], [0, 51, 255, 255]]);
    });
}
