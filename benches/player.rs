//! The CPU cost of firing, updating and cancelling. Each should be the same for any count.

#![allow(missing_docs, reason = "criterion's macros make a public function")]

use ashfx::{Cloak, PlaybackId, Player, Tween, glam::Vec2};
use criterion::{BatchSize, BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};

fn cloak() -> Cloak {
    Cloak::new(Vec2::splat(500.0), Vec2::splat(64.0))
}

fn fire(count: u32) -> (Player, Vec<PlaybackId>) {
    let mut player = Player::new();
    let fade = |_| player.fade_cloak(0.0, cloak(), 1.0, Tween::new(1.0)).expect("a valid fade");
    let fades = (0..count).map(fade).collect();
    (player, fades)
}

fn player(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("player");
    for count in [1_000, 50_000] {
        group.throughput(Throughput::Elements(count.into()));
        group.bench_function(BenchmarkId::new("fire", count), |bencher| {
            bencher.iter(|| fire(count));
        });
        let (mut player, fades) = fire(count);
        group.bench_function(BenchmarkId::new("update", count), |bencher| {
            bencher.iter(|| {
                fades.iter().all(|&fade| player.update_cloak(fade, cloak()).expect("a valid cloak"))
            });
        });
        group.bench_function(BenchmarkId::new("cancel", count), |bencher| {
            let cancel = |player: &mut Player| fades.iter().for_each(|&fade| player.cancel(fade));
            bencher.iter_batched_ref(|| player.clone(), cancel, BatchSize::LargeInput);
        });
    }
}

criterion_group!(benches, player);
criterion_main!(benches);
