//! How many are alive, and when they were born.

use ashfx::{
    EmitterShape, Particles, Varied,
    glam::{Vec3, vec3},
};

use super::{Bench, Light, flat, on_gpu};

fn scattered() -> Particles {
    flat().shape(EmitterShape::Box).extents(Vec3::splat(90.0))
}

#[test]
fn as_many_are_alive_as_were_born_and_have_not_died() {
    on_gpu(|gpu| {
        let mut bench = Bench::new(gpu);
        let repeated = scattered().count(10).period(0.4);
        let cases = [
            (scattered().count(40), [(0.0, 40), (0.99, 40), (1.0, 0)]),
            (scattered().rate(100.0), [(0.0, 1), (0.505, 51), (7.005, 100)]),
            (scattered().count(40).rate(100.0), [(0.0, 41), (0.505, 91), (1.005, 100)]),
            (scattered().rate(100.0).prewarm(5.005), [(-0.1, 0), (0.0, 100), (0.5, 100)]),
            (
                scattered().rate(100.0).start_time(2.0).stop_time(2.5),
                [(1.9, 0), (2.7, 50), (3.205, 29)],
            ),
            (scattered().count(40).burst_time(0.4), [(0.105, 11), (0.6, 40), (1.205, 19)]),
            (repeated, [(0.39, 10), (0.8, 30), (1.1, 20)]),
            (repeated.bursts(2), [(0.4, 20), (0.9, 20), (1.3, 10)]),
            (repeated.burst_time(0.2).time_scale(2.0), [(0.025, 3), (0.225, 13), (40.025, 23)]),
            (scattered().count(40).emitting(false), [(0.0, 0), (0.5, 0), (2.0, 0)]),
        ];
        for (number, (emitter, counts)) in cases.into_iter().enumerate() {
            for (time, count) in counts {
                assert_eq!(
                    bench.tally(time, emitter).total(),
                    f64::from(count),
                    "case {number} at {time}"
                );
            }
        }
        let many = scattered().count(4000);
        for (emitter, time, share) in [
            (many.density(0.25), 0.5, 0.25),
            (many.lifetime(Varied::random(0.4, 0.8)), 0.5, 0.75),
            (many.period(0.5).burst_time(0.5).jitter(1.0), 3.3, 2.0),
        ] {
            let total = bench.tally(time, emitter).total();
            assert!((total - 4000.0 * share).abs() < 110.0, "{total}");
        }
    });
}

#[test]
fn births_are_as_evenly_spaced_after_a_year_as_at_first() {
    on_gpu(|gpu| {
        let mut bench = Bench::new(gpu);
        let row = flat().shape_offset(vec3(-89.5, 0.5, 0.0)).direction(Vec3::X).speed(160.0);
        for emitter in [row.rate(40.0), row.count(20).period(0.5).burst_time(0.5)] {
            let early = bench.tally(2.0125, emitter).0;
            assert!(early.len() == 40 && early.windows(2).all(|it| it[1].0.x - it[0].0.x == 4.0));
            assert_eq!(bench.tally(31_536_000.012_5, emitter).0, early);

            // Jitter keeps each within its own gap.
            let Light(jittered) = bench.tally(31_536_000.012_5, emitter.jitter(0.5));
            let lags: Vec<_> =
                early.iter().zip(&jittered).map(|(even, late)| even.0.x - late.0.x).collect();
            assert!(
                lags.iter().all(|lag| (0.0..=2.0).contains(lag)) && lags.contains(&1.0),
                "{lags:?}"
            );
        }
    });
}

#[test]
fn a_million_are_one_draw_and_all_show() {
    on_gpu(|gpu| {
        let mut bench = Bench::new(gpu);
        let emitter = scattered().count(400_000).period(0.5).burst_time(0.25).rate(200_000.0);
        let total = bench.tally(10.3, emitter).total();
        // Rounding decides whether the last of the rate has died.
        assert!((total - 1e6).abs() <= 2.0, "{total}");
        assert_eq!(
            bench.rig.fx.commands().filter(|it| it.kind() == ashfx::CommandKind::Draw).count(),
            1
        );
    });
}
