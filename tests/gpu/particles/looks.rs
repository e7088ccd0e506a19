//! A particle's size, turn, colour and picture.

use std::f32::consts::{FRAC_PI_2, TAU};

use ashfx::{
    Blend, Gradient, InFront, Orient, Particles, Rect, Sprite, Varied,
    ash::vk::Format,
    glam::{UVec2, Vec2, Vec3, Vec4, vec2, vec3, vec4},
};
use support::{Picture, Rig, image_info, renderer, texture};

use super::{BLACK, Bench, Light, MIDDLE, SIZE, assert_near, flat, on_gpu, opaque, ramp, solid};

const COLORS: [[u8; 4]; 4] =
    [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255, 255, 0, 255]];

/// Each quarter has one of `COLORS`, row by row.
fn quarters() -> Picture {
    Picture::new(UVec2::splat(16), |x, y| COLORS[(x / 8 + y / 8 * 2) as usize])
}

#[test]
fn size_proportions_angle_and_stretch_give_its_sides() {
    on_gpu(|gpu| {
        let mut bench = Bench::new(gpu);
        let tall = texture(&mut bench.rig.fx, &Picture::plain(UVec2::new(4, 8), [255; 4]));
        let one = flat().count(1).size(20.0).sprite(bench.white);
        let by_axis = Varied::new(Vec3::ONE).over_life_by_axis([
            ramp(1.0, 3.0),
            ramp(1.0, 0.0),
            ramp(1.0, 1.0),
        ]);
        let standing = solid().count(1).size(20.0).sprite(tall);
        for (emitter, sides) in [
            (one.size(Varied::new(20.0).over_life(ramp(1.0, 3.0))), vec2(40.0, 40.0)),
            (one.sprite(tall), vec2(20.0, 40.0)),
            (one.proportions(by_axis), vec2(40.0, 10.0)),
            (one.sprite(tall).spin(0.5 * TAU), vec2(40.0, 20.0)),
            (one.sprite(tall).spin(Varied::new(TAU).over_life(ramp(0.0, 2.0))), vec2(40.0, 20.0)),
            (one.direction(Vec3::X).speed(60.0).stretch(0.5), vec2(50.0, 20.0)),
            (standing.orient(Orient::Upright).angle(TAU / 6.0), vec2(10.0, 40.0)),
            (standing.orient(Orient::Heading).direction(Vec3::X).speed(4.0), vec2(40.0, 20.0)),
        ] {
            let deviation = Light::of(&bench.draw(0.5, &emitter)).deviation();
            assert_near(deviation * 12f32.sqrt(), sides, 0.2);
        }
        assert_near(
            Light::of(&bench.draw(0.5, &one.pivot(Vec2::Y))).mean(),
            vec2(10.0, -10.0),
            0.1,
        );
    });
}

#[test]
fn a_picture_is_upright_turns_clockwise_and_points_along_its_velocity() {
    on_gpu(|gpu| {
        let mut bench = Bench::new(gpu);
        let sprite = texture(&mut bench.rig.fx, &quarters());
        for one in [flat(), solid()].map(|it| it.count(1).size(40.0).sprite(sprite)) {
            let flying = one.direction(Vec3::X).speed(1.0).orient(Orient::Velocity);
            for (emitter, order) in [
                (one, [0, 1, 2, 3]),
                (one.orient(Orient::Plane), [0, 1, 2, 3]),
                (one.angle(FRAC_PI_2), [2, 0, 3, 1]),
                (one.orient(Orient::Plane).rotation(FRAC_PI_2), [2, 0, 3, 1]),
                (flying, [2, 0, 3, 1]),
                (one.cell(Rect::new(8.0, 0.0, 8.0, 16.0)), [1, 1, 3, 3]),
            ] {
                let picture = bench.draw(0.0, &emitter);
                let found =
                    [(90, 90), (110, 90), (90, 110), (110, 110)].map(|(x, y)| picture.at(x, y));
                assert_eq!(found, order.map(|index| COLORS[index]));
            }
        }
    });
}

#[test]
fn a_flipbook_shows_one_frame_and_nothing_of_its_neighbours() {
    on_gpu(|gpu| {
        let mut bench = Bench::new(gpu);
        let sprite = texture(&mut bench.rig.fx, &quarters());
        let book = flat().count(1).size(40.0).sprite(sprite).grid([2, 2]);
        for (emitter, frames) in [
            (book, [0, 1, 3]),
            (book.size(4.0), [0, 1, 3]),
            (book.cycles(2.0), [0, 2, 3]),
            (book.frame_rate(7.0), [0, 2, 2]),
            (book.frame_rate(7.0).frame_loop(false), [0, 2, 3]),
            (book.frame(2.0), [2, 2, 2]),
            (book.first_frame(1).frame_count(2), [1, 1, 2]),
        ] {
            for (time, frame) in [0.0, 0.3, 0.9].into_iter().zip(frames) {
                let picture = bench.draw(time, &emitter);
                assert_eq!(picture.at(100, 100), COLORS[frame]);
                assert_eq!(picture.count(|it| it != BLACK && it != COLORS[frame]), 0);
            }
        }
    });
}

#[test]
fn colour_is_the_product_of_its_parts_and_either_age_can_be_in_front() {
    on_gpu(|gpu| {
        let mut bench = Bench::new(gpu);
        let gradient =
            Gradient::new([(0.0, opaque(1.0, 0.0, 0.0)), (1.0, opaque(0.0, 0.0, 1.0))]).unwrap();
        let one = flat().count(1).sprite(bench.white);
        let aging = one.color(Varied::new(Vec4::ONE).over_life(gradient));
        let grey = Gradient::new([(0.0, opaque(0.4, 0.4, 0.2))]).unwrap();
        for (emitter, expected) in [
            (aging, [102, 0, 153]),
            (aging.brightness(1.5), [153, 0, 230]),
            (one.alpha(Varied::new(1.0).over_life(ramp(1.0, 0.0))), [102; 3]),
            (one.color(Varied::new(opaque(1.0, 0.5, 1.0)).palette(grey)), [102, 51, 51]),
            // Red becomes green, less what keeps its luma.
            (one.color(opaque(0.6, 0.2, 0.2)).hue(TAU / 3.0), [22, 124, 22]),
            (aging.period(0.4), [204, 0, 51]),
            (aging.period(0.4).in_front(InFront::Oldest), [102, 0, 153]),
            // The second of the first burst is 0.35 s old, and covers the first of the next, at 0.1 s.
            (aging.count(2).lifetime(0.5).period(0.5).burst_time(0.5), [204, 0, 51]),
            (
                aging
                    .count(2)
                    .lifetime(0.5)
                    .period(0.5)
                    .burst_time(0.5)
                    .in_front(InFront::LastOfBurst),
                [76, 0, 179],
            ),
        ] {
            let found = bench.draw(0.6, &emitter).at(100, 100);
            assert!(
                (0..3).all(|it| found[it].abs_diff(expected[it]) <= 1),
                "{found:?}, {expected:?}"
            );
        }
    });
}

#[test]
fn on_each_format_and_with_each_blend_it_draws_as_a_sprite_does() {
    on_gpu(|gpu| {
        for format in [Format::R8G8B8A8_UNORM, Format::B8G8R8A8_SRGB, Format::R16G16B16A16_SFLOAT] {
            let mut rig = Rig::of(gpu, renderer(gpu, 1), image_info(format, SIZE));
            let [ground, art] =
                [Picture::busy(SIZE), quarters()].map(|it| texture(&mut rig.fx, &it));
            let ground = Sprite::new(MIDDLE, SIZE.as_vec2()).sprite(ground);
            let color = vec4(1.3, 0.6, 0.3, 0.6);
            for blend in [Blend::Over, Blend::Add, Blend::Subtract, Blend::Multiply] {
                let sprite = Sprite::new(MIDDLE, Vec2::splat(64.0)).sprite(art).modulate(color);
                rig.draw(0.0, &[&ground, &sprite.blend(blend)]);
                let expected = rig.read_with_white(2.0);
                let one = flat()
                    .count(1)
                    .size(64.0)
                    .sprite(art)
                    .color(color)
                    .gravity(vec3(0.0, 9.0, 0.0));
                rig.draw(0.0, &[&ground, &one.blend(blend)]);
                assert_eq!(
                    rig.read_with_white(2.0).differences(&expected, 1),
                    0,
                    "{format:?}, {blend:?}"
                );
            }
        }
    });
}

#[test]
fn without_mipmaps_only_a_small_sprite_differs() {
    on_gpu(|gpu| {
        let mut bench = Bench::new(gpu);
        // Stripes off the middle, within a clear margin that the quads then leave out.
        let stripes = Picture::new(UVec2::splat(16), |x, y| {
            let is_inside = (3..11).contains(&x) && (6..15).contains(&y);
            [255, (x % 2 * 255) as u8, 0, 255 * u8::from(is_inside)]
        });
        let emitter = Particles::new(MIDDLE).count(1).sprite(texture(&mut bench.rig.fx, &stripes));
        for (size, is_alike) in [(90.0, true), (5.0, false)] {
            let [with, without] =
                [true, false].map(|it| bench.draw(0.1, &emitter.size(size).mipmaps(it)));
            assert!(without.count(|pixel| pixel != BLACK) > 0);
            assert_eq!(with.differences(&without, 3) == 0, is_alike, "{size}");
        }
    });
}
