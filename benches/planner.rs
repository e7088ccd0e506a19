//! The CPU cost of a frame up to its recording: drawing the effects into the list, and planning it.

#![allow(missing_docs, reason = "criterion's macros make a public function")]

use ashfx::{
    Camera, Clip, GlslEffect, ImageState, Place, Player, Quad, Renderer, Shockwave, TargetDesc,
    View,
    ash::vk,
    glam::{Vec2, Vec3, vec2, vec3},
};
use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};

const SCREEN: vk::Extent2D = vk::Extent2D { width: 1920, height: 1080 };

/// Evenly spread, in no order.
fn spot(index: u32) -> Vec2 {
    (f64::from(index) * ashfx::glam::dvec2(0.754_877_666_2, 0.569_840_291_0)).fract().as_vec2()
}

fn scattered(index: u32) -> Shockwave {
    Shockwave::new(spot(index) * vec2(1920.0, 1080.0), 24.0)
}

/// Each draw needs a wave of its own.
fn overlapping(_: u32) -> Shockwave {
    Shockwave::new(Vec2::splat(500.0), 256.0)
}

/// Specks that crowd a few cells of the planner's grid.
fn crowded(index: u32) -> Shockwave {
    Shockwave::new(500.0 + spot(index) * 128.0, 2.0).strength(0.001)
}

fn planner(criterion: &mut Criterion) {
    let mut renderer = Renderer::without_device().expect("a renderer");
    let desc =
        TargetDesc::new(vk::Image::null(), vk::Format::R8G8B8A8_UNORM, SCREEN, TargetDesc::USAGE);
    // SAFETY: with no device the image is never used.
    let target = unsafe { renderer.add_target(&desc) }.expect("a target");
    for (name, wave) in [
        ("small", scattered as fn(u32) -> Shockwave),
        ("overlapping", overlapping),
        ("crowded", crowded),
    ] {
        let mut group = criterion.benchmark_group(name);
        for count in [1_000, 10_000] {
            let waves: Vec<_> = (0..count).map(wave).collect();
            group.throughput(Throughput::Elements(count.into()));
            group.bench_function(BenchmarkId::from_parameter(count), |bencher| {
                bencher.iter(|| {
                    let mut frame = renderer.begin_frame(target, 0.0).expect("a frame");
                    waves.iter().try_for_each(|wave| frame.draw(wave)).expect("valid waves");
                    frame.plan(ImageState::COLOR_ATTACHMENT, ImageState::PRESENT).expect("a plan")
                });
            });
        }
    }

    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/bench/spark.toml");
    let (clip, mut player) = (Clip::load(&mut renderer, path).expect("a clip"), Player::new());
    for index in 0..1_000 {
        let place = Place::at(spot(index) * vec2(1920.0, 1080.0));
        player.fire_clip(-f64::from(index) / 1e3, &clip, place).expect("a playback");
    }
    criterion.bench_function("clips/1000", |bencher| {
        bencher.iter(|| {
            let mut frame = renderer.begin_frame(target, 0.0).expect("a frame");
            frame.draw(&player).expect("a player");
            let stats = frame.plan(ImageState::COLOR_ATTACHMENT, ImageState::PRESENT);
            assert!(stats.expect("a plan").draws > 2_900);
        });
    });

    // One in a hundred is before the camera. The others are all round it, out of its sight.
    let mut player = Player::new();
    for index in 0..10_000 {
        let Vec2 { x, y } = spot(index);
        let (angle, distance) = match index % 100 {
            0 => (0.8 * x - 0.4, 10.0 + 30.0 * y),
            _ => (1.2 + 3.8 * x, 10.0 + 190.0 * y),
        };
        let position = vec3(distance * angle.sin(), 0.0, -distance * angle.cos());
        let place = Place::in_world(position.with_y(0.6 * distance * (spot(7 * index).y - 0.5)));
        player.fire_clip(-f64::from(index) / 1e4, &clip, place).expect("a playback");
    }
    let view = View::new(target).camera(Camera::look_at(Vec3::ZERO, Vec3::NEG_Z, 0.9, 16.0 / 9.0));
    criterion.bench_function("world/100 of 10000", |bencher| {
        bencher.iter(|| {
            let mut frame = renderer.begin_frame(view, 0.0).expect("a frame");
            frame.draw(&player).expect("a player");
            let stats = frame.plan(ImageState::COLOR_ATTACHMENT, ImageState::PRESENT);
            assert!((280..=300).contains(&stats.expect("a plan").draws));
        });
    });

    // Most of this is the cost of working out where a shader reads.
    let mut group = criterion.benchmark_group("godot wave");
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/bench/wave.gdshader");
    let mut wave = GlslEffect::load(&mut renderer, path).expect("a shader");
    wave.set_levels(0.0);
    group.throughput(Throughput::Elements(1_000));
    group.bench_function("inferred", |bencher| {
        bencher.iter(|| {
            let mut frame = renderer.begin_frame(target, 0.0).expect("a frame");
            for center in (0..1_000).map(|index| spot(index) * vec2(1920.0, 1080.0)) {
                wave.set_quad(Some(Quad::new(center, Vec2::splat(24.0))));
                frame.draw(&wave).expect("a valid wave");
            }
            frame.plan(ImageState::COLOR_ATTACHMENT, ImageState::PRESENT).expect("a plan")
        });
    });
}

criterion_group!(benches, planner);
criterion_main!(benches);
