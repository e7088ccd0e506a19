//! What each effect does at the ends of its ranges, and of the clock's.

use ashfx::{
    Cloak, Effect, Manga, Player, Rect, Shockwave, Sprite, Tween, Whirlpool,
    glam::{UVec2, Vec2, Vec3, vec2},
};
use support::{
    Picture, RGBA8, Rig, SIZE,
    busy::camera,
    image_info, on_gpu,
    picture::{BLUE, RED},
    renderer, texture,
};

const MIDDLE: Vec2 = vec2(80.0, 48.0);

fn alpha_ramp() -> Picture {
    let busy = Picture::busy(SIZE);
    Picture::new(SIZE, |x, y| {
        let [r, g, b, _] = busy.at(x, y);
        [r, g, b, x as u8]
    })
}

#[test]
fn what_does_not_show_is_not_recorded() {
    on_gpu(|gpu| {
        let (mut rig, ramp) = (Rig::new(gpu), alpha_ramp());
        rig.fill(&ramp);
        let nothing: [&dyn Effect; 6] = [
            &Shockwave::new(MIDDLE, 90.0).strength(0.0),
            &Shockwave::new(MIDDLE, 0.0),
            &Shockwave::new(vec2(-200.0, 48.0), 90.0),
            &Manga::new(0.0),
            &Manga::new(1.0).rect(Rect::new(20.0, 20.0, 0.0, 50.0)),
            &Cloak::new(vec2(80.0, 400.0), Vec2::splat(90.0)),
        ];
        for effects in [&nothing[..], &[]] {
            let stats = rig.draw(1.0, effects);
            assert_eq!((stats.passes, stats.copied_pixels, stats.barriers), (0, 0, 0));
            assert_eq!(stats.culled as usize, effects.len());
            assert_eq!(rig.read(), ramp);
        }
    });
}

#[test]
fn shockwave_and_manga_leave_alpha_and_sprites_blend_over_it() {
    on_gpu(|gpu| {
        let (mut rig, ramp) = (Rig::new(gpu), alpha_ramp());
        let veil = texture(&mut rig.fx, &Picture::plain(UVec2::ONE, [255, 255, 255, 128]));
        let wave = Shockwave::new(MIDDLE, 90.0).strength(1.0);
        for effect in [&wave as &dyn Effect, &wave.sprite(veil), &Manga::new(1.0)] {
            let drawn = rig.picture(&ramp, 1.0, &[effect]);
            assert!(drawn.differences(&ramp, 8) > 1000);
            assert!(
                drawn.pixels.iter().zip(&ramp.pixels).all(|(after, before)| after[3] == before[3])
            );
        }
        let veiled = rig.picture(&ramp, 0.0, &[&Sprite::new(MIDDLE, SIZE.as_vec2()).sprite(veil)]);
        assert!(veiled.at(100, 5)[3].abs_diff(128 + 50) <= 1);
    });
}

#[test]
fn an_analytic_ring_pushes_as_its_formula_says() {
    on_gpu(|gpu| {
        let size = UVec2::new(250, 120);
        let mut rig = Rig::of(gpu, renderer(gpu, 1), image_info(RGBA8, size));
        let coordinates = Picture::new(size, |x, y| [x as u8, 2 * y as u8, 0, 255]);
        let (center, quad, turn) = (vec2(120.3, 61.0), vec2(150.0, 90.0), Vec2::from_angle(0.4));
        let ss = |t: f32| t.clamp(0.0, 1.0).powi(2) * (3.0 - 2.0 * t.clamp(0.0, 1.0));
        for (isotropic, unit) in [(false, size.as_vec2()), (true, Vec2::splat(120.0))] {
            let expected = Picture::new(size, |x, y| {
                let pixel = vec2(x as f32, y as f32) + 0.5;
                let in_half_sizes = (turn * vec2(1.0, -1.0)).rotate(pixel - center) / (0.5 * quad);
                let mask = 1.0 - ss((in_half_sizes.length() - 0.6).abs() / 0.3);
                let v = turn.rotate(in_half_sizes * quad / quad.length());
                let source = pixel - ss(mask / 5.0) * v * unit - 0.5;
                [source.x.round() as u8, (2.0 * source.y).round() as u8, 0, 255]
            });
            let wave = Shockwave::new(center, 0.0)
                .size(quad)
                .rotation(0.4)
                .strength(1.0)
                .radius(0.6)
                .width(0.3);
            let drawn = rig.picture(&coordinates, 0.0, &[&wave.isotropic(isotropic)]);
            assert_eq!(drawn.differences(&expected, 1), 0);
            assert!(drawn.differences(&coordinates, 2) > 1500);
        }
    });
}

#[test]
fn an_isotropic_manga_burst_is_round() {
    on_gpu(|gpu| {
        let manga = Manga::new(1.0).line_cut(1.0).flash_strength(1.0).vignette_strength(0.0);
        let mut rig = Rig::new(gpu);
        let mut lopsidedness = |manga: Manga| {
            let drawn = rig.picture(&Picture::plain(SIZE, [0, 0, 0, 255]), 0.0, &[&manga]);
            drawn.at(80 + 10, 48)[0].abs_diff(drawn.at(80, 48 + 10)[0])
        };
        assert!(lopsidedness(manga.isotropic(true)) <= 1);
        assert!(lopsidedness(manga) > 20);
    });
}

#[test]
fn cloak_progress_runs_from_intact_to_gone_with_no_jump() {
    on_gpu(|gpu| {
        let (mut rig, background) = (Rig::new(gpu), Picture::plain(SIZE, BLUE));
        let red = texture(&mut rig.fx, &Picture::plain(UVec2::ONE, RED));
        // It holds both 0 and 1.
        let ramp =
            texture(&mut rig.fx, &Picture::new(SIZE, |x, _| [(x * 255 / 159) as u8, 0, 0, 255]));
        let cloak = Cloak::new(MIDDLE, SIZE.as_vec2())
            .sprite(red)
            .dissolve_noise(ramp)
            .noise_scale(1.0)
            .edge_width(0.1);
        let all = background.pixels.len();
        let mut before = [all, 0];
        for step in 0..=40 {
            let drawn = rig.picture(&background, 0.0, &[&cloak.progress(step as f32 / 40.0)]);
            let [intact, gone] = [RED, BLUE].map(|color| drawn.count(|pixel| pixel == color));
            assert!(before[0].checked_sub(intact).unwrap() < all / 25, "step {step}");
            assert!(gone.checked_sub(before[1]).unwrap() < all / 25, "step {step}");
            assert!(step > 0 || intact == all, "no glow at 0");
            before = [intact, gone];
        }
        assert_eq!(before, [0, all], "no speck at 1");
        assert_eq!(rig.draw(0.0, &[&cloak.progress(0.0)]).copied_pixels, 0);
    });
}

#[test]
fn day_thirty_animates_as_smoothly_as_the_first_second() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        rig.view = rig.view.camera(camera());
        let background =
            Picture::new(SIZE, |x, y| [(x * 3 / 2) as u8, (y * 5 / 2) as u8, 200, 255]);
        let effects: [&dyn Effect; 3] = [
            &Cloak::new(MIDDLE, Vec2::splat(90.0)).progress(1.0).distortion_strength(0.6),
            &Manga::new(1.0).shake_strength(0.0),
            &Whirlpool::new(Vec3::ZERO, Vec2::splat(12.0)).cells(16),
        ];
        for (index, effect) in effects.into_iter().enumerate() {
            let mut motion = |time: f64| {
                let [before, after] = [-0.002, 0.002]
                    .map(|offset| rig.picture(&background, time + offset, &[effect]));
                assert_eq!(after, rig.picture(&background, time + 0.002, &[effect]), "paused");
                after.errors(&before).map(u64::from).sum::<u64>()
            };
            let at_first = motion(1.0);
            // Every period that is reduced on the CPU wraps at the second of these.
            for time in [30.0 * 86_400.0 + 0.37, 512.0 * 3600.0, -5.0] {
                let later = motion(time);
                assert!(
                    later > at_first / 3 && later < at_first * 3,
                    "effect {index}: {later} at {time}, {at_first} at first"
                );
            }
        }
    });
}

#[test]
fn the_players_gentle_modes_neither_flash_nor_shake() {
    on_gpu(|gpu| {
        let (mut rig, background) = (Rig::new(gpu), Picture::busy(SIZE));
        let (hit, mut player) = (Manga::new(0.9), Player::new());
        player.fire_manga(0.0, hit, Tween::new(1.0)).unwrap();
        let mut plays = |player: &Player, time, expected: Manga| {
            assert_eq!(
                rig.picture(&background, time, &[player]),
                rig.picture(&background, time, &[&expected])
            );
        };
        plays(&player, 0.0, hit);
        player.set_no_shake(true);
        let still = hit.shake_strength(0.0).zoom_strength(0.0);
        plays(&player, 0.5, still.impact(0.45));
        player.set_no_flash(true);
        plays(&player, 0.0, still.impact(0.0));
        plays(&player, 0.5, still.impact(0.9 * (1.0 / 3.0)).flash_strength(0.0));
    });
}
