//! Many steps of a trail in one pass, and the cap on them.

use ashfx::{
    Brush, BrushPoint, CanvasDesc, CanvasId, Rect, Stats, Trail,
    glam::{UVec2, Vec2, Vec4, vec2},
};
use proptest::{
    prelude::Rng,
    test_runner::{RngAlgorithm, TestRng},
};
use support::{Picture, Rig, on_gpu, picture::BLUE, texture};

const SIDE: u32 = 96;
const WHITE: [u8; 4] = [255; 4];

/// A square canvas that is shown texel for pixel.
fn square(rig: &mut Rig) -> (CanvasId, Trail<'static>) {
    let canvas = rig.fx.add_canvas(&CanvasDesc::new(UVec2::splat(SIDE))).unwrap();
    (canvas, Trail::new(canvas, Rect::new(0.0, 0.0, SIDE as f32, SIDE as f32)).color(Vec4::ONE))
}

fn look(rig: &mut Rig, time: f64, trail: &Trail<'_>) -> (Picture, Stats) {
    rig.fill(&Picture::plain(rig.image.size(), BLUE));
    let stats = rig.draw(time, &[trail]);
    (rig.read().crop(0, 0, SIDE, SIDE), stats)
}

/// A brush that moves steadily. Its numbers are in quarters, so that `f32` holds its discs exactly.
struct Stroke {
    start: Vec2,
    per_step: Vec2,
    radius: f32,
    /// The first and last step after which it paints.
    down: [u32; 2],
}

impl Stroke {
    /// The first is never lifted, so that some paint is left however quickly it dries.
    fn several(random: &mut TestRng, count: usize, radius: f32) -> Vec<Self> {
        let (start, per_step) = (vec2(10.0, 20.0), vec2(0.75, 0.25));
        let lasting = Self { start, per_step, radius, down: [0, STEPS] };
        [lasting].into_iter().chain((1..count).map(|_| Self::random(random, radius))).collect()
    }

    fn random(random: &mut TestRng, largest_radius: f32) -> Self {
        let mut between = |min: f32, max: f32| {
            min + (random.next_u32() % (4.0 * (max - min)) as u32) as f32 / 4.0
        };
        let first = between(0.0, 50.0) as u32;
        let down = [first, first + between(10.0, 90.0) as u32];
        let per_step = vec2(between(-2.0, 2.0), between(-0.75, 1.5));
        let landing = vec2(between(-6.0, 102.0), between(-8.0, 30.0));
        let radius = between(0.25, largest_radius);
        Self { start: landing - first as f32 * per_step, per_step, radius, down }
    }

    fn at(&self, step: u32) -> Vec2 {
        self.start + step as f32 * self.per_step
    }

    fn covers(&self, texel: UVec2, step: u32) -> bool {
        (self.down[0]..=self.down[1]).contains(&step)
            && self.at(step).distance_squared(texel.as_vec2() + 0.5) <= self.radius * self.radius
    }
}

const STEPS: u32 = 75;

/// The picture after [`STEPS`] steps that follow the step `first`, with `per_frame` in each frame.
fn run(
    rig: &mut Rig,
    (canvas, trail): (CanvasId, Trail<'_>),
    strokes: &[Stroke],
    (first, interval): (u32, f64),
    per_frame: u32,
) -> Picture {
    let time = |step: u32| f64::from(first + step) * interval;
    let path = |stroke: &Stroke| [0, STEPS].map(|at| BrushPoint::new(time(at), stroke.at(at)));
    let paths: Vec<_> = strokes.iter().map(path).collect();
    let brushes = strokes.iter().zip(&paths).map(|(stroke, path)| {
        Brush::along(path).radius(stroke.radius).down(time(stroke.down[0]), time(stroke.down[1]))
    });
    let brushes: Vec<_> = brushes.collect();
    let trail = trail.fall_interval(interval);
    rig.fx.reset_canvas(canvas).unwrap();
    rig.draw(time(0), &[&trail]);
    for step in (per_frame..STEPS).step_by(per_frame as usize) {
        rig.draw(time(step), &[&trail.brushes(&brushes)]);
    }
    look(rig, time(STEPS), &trail.brushes(&brushes)).0
}

/// How many brushes, their largest radius, and `shrink`.
const CASES: [(usize, f32, f32); 6] = [
    (2, 30.0, 0.5),
    (4, 14.0, 0.83),
    (7, 9.0, 0.17),
    (32, 3.0, 0.17),
    (32, 8.0, 0.5),
    (9, 20.0, 1.0),
];

#[test]
fn any_number_of_steps_in_a_frame_gives_the_picture_of_one_in_each() {
    let mut random = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let (canvas, trail) = square(&mut rig);
        for (count, radius, shrink) in CASES {
            let strokes = Stroke::several(&mut random, count, radius);
            let clock = (random.next_u32() % 450_000, 0.008);
            let mut with =
                |steps| run(&mut rig, (canvas, trail.shrink(shrink)), &strokes, clock, steps);
            let one_by_one = with(1);
            assert!(one_by_one.count(|pixel| pixel == WHITE) > 100, "{count} brushes");
            for steps in [2, 3, 7, 14, 16, STEPS] {
                assert_eq!(with(steps), one_by_one, "{count} brushes, {steps} steps in a frame");
            }
        }
    });
}

/// With a step every 2 seconds, the formula samples at odd multiples of 1/192. Those are the centres
/// of this noise's texels, which are too narrow for `f32` to tell apart near 3600.
#[test]
fn steps_follow_the_formula_while_its_clock_wraps() {
    const NARROW: u32 = 41;
    const FIRST: u32 = 1800 - STEPS + 20;
    let mut random = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let size = UVec2::new(NARROW * SIDE, SIDE);
    let level = |_| [85 * (random.next_u32() % 4) as u8, 0, 0, 255];
    let noise = Picture { size, pixels: (0..size.x * size.y).map(level).collect() };
    let noise_at = |x: u32, y: u32, step: u32| {
        let drift = (FIRST + step) % 1800 * (2 * y - 1);
        noise.at((x + drift) % SIDE * NARROW + NARROW / 2, (y + drift) % SIDE)[0]
    };
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let (canvas, trail) = square(&mut rig);
        let trail = trail.noise(texture(&mut rig.fx, &noise));
        for (count, radius, shrink) in &CASES[..5] {
            let strokes = Stroke::several(&mut random, *count, *radius);
            let mut expected = Picture::plain(UVec2::splat(SIDE), BLUE);
            for step in 1..=STEPS {
                let was_wet =
                    |x: u32, y: u32| y > 0 && expected.at(x.min(SIDE - 1), y - 1) == WHITE;
                expected = Picture::new(expected.size, |x, y| {
                    let is_edge = || !(was_wet(x.saturating_sub(1), y) && was_wet(x + 1, y));
                    let dries = || f32::from(noise_at(x, y, step)) < 255.0 * shrink;
                    let is_wet = (was_wet(x, y) && !(is_edge() && dries()))
                        || strokes.iter().any(|stroke| stroke.covers(UVec2::new(x, y), step));
                    if is_wet { WHITE } else { BLUE }
                });
            }
            assert!(expected.count(|pixel| pixel == WHITE) > 100, "{count} brushes");
            for steps in [4, STEPS] {
                let trail = (canvas, trail.shrink(*shrink));
                let drawn = run(&mut rig, trail, &strokes, (FIRST, 2.0), steps);
                assert_eq!(drawn, expected, "{count} brushes, {steps} steps in a frame");
            }
        }
    });
}

#[test]
fn a_pass_holds_15_steps_or_64_dabs() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let canvas = rig.fx.add_canvas(&CanvasDesc::new(UVec2::new(16, 1080))).unwrap();
        let trail = Trail::new(canvas, Rect::new(0.0, 0.0, 16.0, 96.0));
        // A hitch of one second is 125 steps.
        for (brushes, passes) in [(1, 9), (4, 9), (8, 16), (32, 63)] {
            let brushes = vec![Brush::at(vec2(8.0, 2.0)); brushes];
            rig.fx.reset_canvas(canvas).unwrap();
            rig.draw(0.0, &[&trail.brushes(&brushes)]);
            let stats = rig.draw(1.0, &[&trail.brushes(&brushes)]);
            assert_eq!(
                [stats.steps, stats.passes, stats.barriers],
                [passes, passes + 1, passes + 2]
            );
        }
    });
}

#[test]
fn a_capped_trail_skips_the_rest_of_a_stall_and_keeps_its_paint() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let (canvas, trail) = square(&mut rig);
        let path = [BrushPoint::new(0.0, vec2(40.0, 10.0))];
        let brushes = [Brush::along(&path)];
        // The fraying depends on the clock.
        let trail = trail.shrink(0.0).brushes(&brushes);
        let expected =
            [10, 20, 30, 32].map(|steps| look(&mut rig, f64::from(steps) * 0.008, &trail).0);
        assert_ne!(expected[2], expected[3]);

        rig.fx.reset_canvas(canvas).unwrap();
        // A late start, a hitch, a stall longer than the canvas, and a usual frame.
        let frames = [5.0, 5.4, 100.0, 100.016];
        for (time, expected) in frames.into_iter().zip(expected) {
            let (drawn, stats) = look(&mut rig, time, &trail.max_steps(10));
            assert_eq!((drawn, stats.steps), (expected, 1), "at {time}");
        }
    });
}
