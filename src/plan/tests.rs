//! Properties of the planner, checked against a model that copies before every draw.

use glam::{IVec2, UVec2};
use proptest::{prelude::*, test_runner::RngSeed};

use super::{CopyMode, grid::Grid, regions::Regions, waves::Waves};
use crate::{
    draw::{Cover, Footprint, Group},
    geometry::Area,
};

const SIZE: UVec2 = UVec2::new(150, 90);

fn area() -> impl Strategy<Value = Area> {
    (0..SIZE.x as i32, 0..SIZE.y as i32, 1..60, 1..40).prop_map(|(x, y, width, height)| {
        Area { min: IVec2::new(x, y), max: IVec2::new(x + width, y + height) }
            .intersection(&Area::of_size(SIZE))
    })
}

fn draws() -> impl Strategy<Value = Vec<Footprint>> {
    let draw = (area(), prop::option::of(area()), 0..3u16).prop_map(|(writes, reads, group)| {
        Footprint { group: Group(group), ..footprint(writes, reads.unwrap_or(Area::NONE)) }
    });
    prop::collection::vec(draw, 0..40)
}

/// Draws that read depth at their own pixels or elsewhere, with the screen or without, or write it.
fn draws_in_3d() -> impl Strategy<Value = Vec<Footprint>> {
    let draw = (area(), area(), 0..4usize, 0..4usize, prop::bool::weighted(0.3)).prop_map(
        |(writes, other, of_screen, of_depth, writes_depth)| {
            let choices = [Area::NONE, Area::NONE, writes, other];
            let depth_reads = choices[of_depth];
            Footprint { depth_reads, writes_depth, ..footprint(writes, choices[of_screen]) }
        },
    );
    prop::collection::vec(draw, 0..40)
}

fn footprint(writes: Area, reads: Area) -> Footprint {
    Footprint {
        draw: 0,
        has_second_side: false,
        writes,
        reads,
        depth_reads: Area::NONE,
        writes_depth: false,
        tests_depth: false,
        has_scratch: false,
        blends_apart: false,
        has_depth_attached: false,
        cover: Cover::Part,
        group: Group(0),
    }
}

fn block(x: i32, y: i32, width: i32, height: i32) -> Area {
    Area { min: IVec2::new(x, y), max: IVec2::new(x + width, y + height) }
}

/// Hundreds of specks and lines in a corner, with a few larger draws among them.
fn crowd() -> impl Strategy<Value = Vec<Footprint>> {
    let side = || prop_oneof![12 => 1..4, 1 => 1..50];
    let area = || (0..40, 0..40, side(), side()).prop_map(|(x, y, w, h)| block(x, y, w, h));
    let draw = (area(), area(), 0..3).prop_map(|(writes, other, kind)| {
        footprint(writes, [Area::NONE, writes, other][kind as usize])
    });
    prop::collection::vec(draw, 100..400)
}

fn planned_waves(draws: &[Footprint], size: UVec2) -> Vec<u32> {
    let mut waves = Waves::default();
    waves.assign(&mut draws.to_vec(), size, CopyMode::Planned, true);
    waves.entries.sort_by_key(|entry| entry.footprint());
    waves.entries.iter().map(|entry| entry.wave()).collect()
}

fn waves_by_all_pairs(draws: &[Footprint]) -> Vec<u32> {
    let meet = |one: &Area, other: &Area| !one.intersection(other).is_empty();
    let mut waves: Vec<u32> = Vec::new();
    for draw in draws {
        let after = |(earlier, &wave): (&Footprint, &u32)| match () {
            () if meet(&draw.reads, &earlier.writes) => wave + 1,
            () if meet(&draw.writes, &earlier.writes) || meet(&draw.writes, &earlier.reads) => wave,
            () => 0,
        };
        waves.push(draws.iter().zip(&waves).map(after).max().unwrap_or(0));
    }
    waves
}

fn pixels(area: Area) -> impl Iterator<Item = usize> {
    (area.min.y..area.max.y)
        .flat_map(move |y| (area.min.x..area.max.x).map(move |x| (y * SIZE.x as i32 + x) as usize))
}

fn cover(areas: impl Iterator<Item = Area> + Clone) -> Vec<Area> {
    let mut regions = Vec::new();
    Regions::default().cover(Grid::over(SIZE), areas.filter(|area| !area.is_empty()), &mut regions);
    regions
}

/// Each draw mixes all that it reads, and what it overwrites, into every pixel that it writes.
/// Gives the screen and the depth buffer.
fn paint(draws: &[Footprint], mode: CopyMode, in_place: bool) -> [Vec<u64>; 2] {
    let mix =
        |one: u64, other: u64| (one ^ other).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
    let mut waves = Waves::default();
    waves.assign(&mut draws.to_vec(), SIZE, mode, in_place);
    let mut screen: Vec<u64> = (0..u64::from(SIZE.x * SIZE.y)).collect();
    let mut depth = screen.clone();
    let mut depth_copy = vec![u64::MAX; screen.len()];
    for wave in waves.entries.chunk_by(|one, other| one.wave() == other.wave()) {
        let mut copy = vec![u64::MAX; screen.len()];
        if mode == CopyMode::Planned {
            let regions = cover(wave.iter().map(|entry| draws[entry.footprint()].reads));
            regions.into_iter().flat_map(pixels).for_each(|i| copy[i] = screen[i]);
        } else {
            copy.clone_from(&screen);
        }
        if let Some(planned) = waves.depth_copies.before(wave[0].wave()) {
            if !planned.adds_to_earlier {
                depth_copy.fill(u64::MAX);
            }
            let regions = cover(waves.depth_copies.areas[planned.areas.clone()].iter().copied());
            regions.into_iter().flat_map(pixels).for_each(|i| depth_copy[i] = depth[i]);
        }
        let writes_depth = wave.iter().any(|entry| draws[entry.footprint()].writes_depth);
        // The model reads depth as each draw finds it, and so leans on no copy.
        let samples_buffer = mode != CopyMode::Planned || (in_place && !writes_depth);
        for entry in wave {
            let draw = &draws[entry.footprint()];
            let sampled = if samples_buffer { &depth } else { &depth_copy };
            let read = pixels(draw.reads).map(|i| copy[i]);
            let read = read.chain(pixels(draw.depth_reads).map(|i| sampled[i]));
            let seen = read.fold(entry.footprint() as u64, mix);
            pixels(draw.writes).for_each(|i| screen[i] = mix(screen[i], seen));
            if draw.writes_depth {
                pixels(draw.writes).for_each(|i| depth[i] = mix(depth[i], seen));
            }
        }
    }
    [screen, depth]
}

/// The waves and the copies of depth.
fn counts(draws: &[Footprint], in_place: bool) -> (u32, usize) {
    let mut waves = Waves::default();
    waves.assign(&mut draws.to_vec(), SIZE, CopyMode::Planned, in_place);
    (waves.entries.last().map_or(0, |last| last.wave() + 1), waves.depth_copies.copies.len())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn planned_paints_what_every_draw_paints(draws in draws()) {
        prop_assert!(paint(&draws, CopyMode::Planned, true) == paint(&draws, CopyMode::EveryDraw, true));
    }

    #[test]
    fn so_it_does_with_depth(draws in draws_in_3d(), in_place: bool) {
        let [planned, every_draw] =
            [CopyMode::Planned, CopyMode::EveryDraw].map(|mode| paint(&draws, mode, in_place));
        prop_assert!(planned == every_draw);
    }

    #[test]
    fn sampling_depth_in_place_never_adds_a_pass(draws in draws_in_3d()) {
        let [in_place, copied] = [true, false].map(|in_place| counts(&draws, in_place));
        prop_assert!(in_place.0 as usize + in_place.1 <= copied.0 as usize + copied.1);
    }

    #[test]
    fn each_draw_is_in_the_wave_that_comparing_all_pairs_gives(draws in draws()) {
        prop_assert_eq!(planned_waves(&draws, SIZE), waves_by_all_pairs(&draws));
    }

    #[test]
    fn so_is_each_draw_of_a_crowd(draws in crowd(), side in prop::sample::select(&[150, 4000, 16384])) {
        prop_assert_eq!(planned_waves(&draws, UVec2::splat(side)), waves_by_all_pairs(&draws));
    }

    #[test]
    fn regions_cover_what_is_read_exactly_once(areas in prop::collection::vec(area(), 1..12)) {
        let mut copies = vec![0; (SIZE.x * SIZE.y) as usize];
        cover(areas.iter().copied()).into_iter().flat_map(pixels).for_each(|i| copies[i] += 1);
        prop_assert!(copies.iter().all(|&count| count <= 1));
        prop_assert!(areas.into_iter().flat_map(pixels).all(|i| copies[i] == 1));
    }

    #[test]
    fn equal_areas_make_one_exact_region(area in area()) {
        prop_assert_eq!(cover([area, area].into_iter()), [area]);
    }
}

#[test]
fn draws_that_do_not_meet_are_gathered_by_pipeline() {
    let draw = |i: i32| Footprint {
        group: Group(i as u16 % 2),
        ..footprint(block(32 * i, 0, 8, 8), Area::NONE)
    };
    let mut waves = Waves::default();
    waves.assign(&mut [0, 1, 2, 3].map(draw), SIZE, CopyMode::Planned, true);
    assert_eq!(
        waves.entries.iter().map(|entry| entry.footprint()).collect::<Vec<_>>(),
        [0, 2, 1, 3]
    );
}

#[test]
fn a_row_of_draws_that_abut_is_one_wave_in_any_order() {
    for stride in [1, 94, 37] {
        let row = (0..95).map(|index| block(index * stride % 95 * 40, 480, 40, 40));
        let draws: Vec<_> = row.map(|area| footprint(area, area)).collect();
        assert_eq!(planned_waves(&draws, UVec2::new(3840, 2160)), [0; 95]);
    }
}

#[test]
fn the_work_for_each_draw_does_not_grow_with_their_number() {
    let layouts: [fn(i32) -> Area; 5] = [
        // Specks in one cell, lines side by side, two stacks, a stack that shakes, and a pile.
        |i| block(i * 7919 % 65536 % 256, i * 7919 % 65536 / 256, 1, 1),
        |i| block(i * 7 % 250, 3, 1, 200),
        |i| block(100 + i % 2 * 900, 100, 700, 700),
        |i| block(100 + i * 7 % 23, 100 + i * 5 % 19, 700, 700),
        |i| block(i * 37 % 1009, i * 91 % 997, 5 + i % 300, 5 + i % 211),
    ];
    for (number, layout) in layouts.into_iter().enumerate() {
        let [few, many] = [4_000, 32_000].map(|count| {
            let draws: Vec<_> = (0..count).map(layout).map(|area| footprint(area, area)).collect();
            let mut waves = Waves::default();
            waves.assign(&mut draws.to_vec(), UVec2::splat(16384), CopyMode::Planned, true);
            waves.history.work.get() / count as u64
        });
        assert!(many <= 2 * few && many < 2000, "layout {number}: {few}, then {many}");
    }
}

fn depth_reader(area: Area) -> Footprint {
    Footprint { depth_reads: area, ..footprint(area, Area::NONE) }
}

fn depth_writer(area: Area) -> Footprint {
    Footprint { writes_depth: true, ..footprint(area, Area::NONE) }
}

#[test]
fn a_reader_of_depth_does_not_wait_for_colour() {
    let area = block(10, 10, 30, 30);
    let stack = [footprint(area, Area::NONE), depth_reader(area), depth_reader(area)];
    assert_eq!(counts(&stack, true), (1, 0));
    assert_eq!(counts(&stack, false), (1, 1));
}

#[test]
fn a_reader_keeps_out_of_a_wave_that_writes_depth_unless_that_costs_passes() {
    let [floor, sky] = [block(0, 50, 150, 40), block(0, 0, 30, 30)];
    assert_eq!(
        counts(&[depth_writer(floor), depth_reader(sky), depth_reader(floor)], true),
        (2, 0)
    );

    // Here the first wave needs a copy all the same, and waiting would add a third.
    let bend = footprint(sky, sky);
    let both = Footprint { depth_reads: block(100, 0, 9, 9), ..depth_writer(block(100, 0, 9, 9)) };
    assert_eq!(counts(&[depth_writer(floor), depth_reader(sky), bend, both], true), (2, 1));
}

#[test]
fn a_copy_of_depth_serves_later_waves_until_depth_changes_there() {
    let [here, there] = [block(10, 10, 30, 30), block(90, 10, 30, 30)];
    let bend = Footprint { depth_reads: here, ..footprint(here, here) };
    assert_eq!(counts(&[bend, bend, bend], false), (3, 1));
    assert_eq!(counts(&[bend, depth_writer(there), bend, bend], false), (3, 1));
    assert_eq!(counts(&[bend, depth_writer(here), bend, bend], false), (3, 2));
}
