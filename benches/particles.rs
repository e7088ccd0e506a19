//! The CPU cost of listing and planning emitters. It should be the same for any count of particles.

#![allow(missing_docs, reason = "criterion's macros make a public function")]

use ashfx::{
    Blend, Clip, Curve, Effect, Ending, Gradient, ImageState, Layer, Particles, Place, Player,
    Renderer, Script, TargetDesc, TargetId, Varied,
    ash::vk,
    glam::{Vec2, Vec3, Vec4, dvec2, vec2, vec4},
};
use criterion::{BenchmarkId, Criterion, criterion_group, criterion_main};

const SCREEN: vk::Extent2D = vk::Extent2D { width: 1920, height: 1080 };
const EMITTERS: u32 = 1_000;

/// Evenly spread, in no order.
fn spot(index: u32) -> Vec2 {
    (f64::from(index) * dvec2(0.754_877_666_2, 0.569_840_291_0)).fract().as_vec2()
        * vec2(1920.0, 1080.0)
}

/// Sparks, of which about `alive` are in the air.
fn sparks(center: Vec2, alive: u32) -> Particles {
    let shrinking = Curve::new([(0.0, 1.0), (1.0, 0.0)]).expect("a curve");
    let cooling = [(0.0, vec4(1.0, 0.8, 0.5, 1.0)), (1.0, vec4(1.0, 0.2, 0.0, 0.0))];
    Particles::new(center)
        .rate(f64::from(alive) / 0.6)
        .lifetime(Varied::random(0.4, 0.8))
        .direction(Vec3::NEG_Y)
        .spread(30f32.to_radians())
        .speed(Varied::random(100.0, 300.0))
        .gravity(600.0 * Vec3::Y)
        .size(Varied::<f32>::random(6.0, 12.0).over_life(shrinking))
        .color(Varied::new(Vec4::ONE).over_life(Gradient::new(cooling).expect("a gradient")))
        .blend(Blend::Add)
}

/// Returns the number of draws.
fn plan(renderer: &mut Renderer, target: TargetId, time: f64, effects: &[impl Effect]) -> u32 {
    let mut frame = renderer.begin_frame(target, time).expect("a frame");
    effects.iter().try_for_each(|effect| frame.draw(effect)).expect("valid emitters");
    frame.plan(ImageState::COLOR_ATTACHMENT, ImageState::PRESENT).expect("a plan").draws
}

fn particles(criterion: &mut Criterion) {
    let mut renderer = Renderer::without_device().expect("a renderer");
    let desc =
        TargetDesc::new(vk::Image::null(), vk::Format::R8G8B8A8_UNORM, SCREEN, TargetDesc::USAGE);
    // SAFETY: with no device the image is never used.
    let target = unsafe { renderer.add_target(&desc) }.expect("a target");

    let mut group = criterion.benchmark_group("one emitter");
    for alive in [100, 10_000, 1_000_000] {
        let emitter = [sparks(vec2(960.0, 540.0), alive)];
        group.bench_function(BenchmarkId::from_parameter(alive), |bencher| {
            bencher.iter(|| assert_eq!(plan(&mut renderer, target, 2.0, &emitter), 1));
        });
    }
    group.finish();

    let mut group = criterion.benchmark_group("1000 emitters");
    let emitters: Vec<_> = (0..EMITTERS).map(|index| sparks(spot(index), 50).seed(index)).collect();
    group.bench_function("drawn", |bencher| {
        bencher.iter(|| assert_eq!(plan(&mut renderer, target, 2.0, &emitters), EMITTERS));
    });

    let script = Script::new(1.0).ending(Ending::Loop).layer(Layer::new(sparks(Vec2::ZERO, 50)));
    let (clip, mut player) = (Clip::new(script).expect("a clip"), [Player::new()]);
    let fire = |index| player[0].fire_clip(-f64::from(index) / 1e3, &clip, Place::at(spot(index)));
    let playbacks: Vec<_> = (0..EMITTERS).map(fire).collect::<Result<_, _>>().expect("playbacks");
    group.bench_function("played", |bencher| {
        bencher.iter(|| assert_eq!(plan(&mut renderer, target, 2.0, &player), EMITTERS));
    });

    let mut time = 2.0;
    group.bench_function("played and moved", |bencher| {
        bencher.iter(|| {
            time += 1.0 / 60.0;
            let offset = 40.0 * Vec2::from_angle((time % std::f64::consts::TAU) as f32);
            for (index, &playback) in (0..).zip(&playbacks) {
                player[0].move_clip(playback, Place::at(spot(index) + offset)).expect("a place");
            }
            plan(&mut renderer, target, time, &player)
        });
    });
}

criterion_group!(benches, particles);
criterion_main!(benches);
