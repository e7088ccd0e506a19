//! Each example, left to play by itself.

use image::RgbImage;

use super::{display::Display, pictures::*, program::Program};

const WIDTH: u32 = 800;
const HEIGHT: u32 = 450;
/// The card that lists the controls ends above this row.
const CARD_END: u32 = 180;

fn play(display: &Display, name: &str, frames: u32) -> RgbImage {
    let picture =
        Program::example(display, name, &format!("--frames {frames} --size {WIDTH}x{HEIGHT}"))
            .finish();
    assert_eq!(picture.dimensions(), (WIDTH, HEIGHT));
    let keys = count(&picture, 0..400, 0..HEIGHT, near([255, 176, 64], 12));
    assert!(keys > 10, "{name} does not show its controls");
    picture
}

#[test]
fn minimal_bends_its_own_picture_in_a_ring() {
    let display = Display::start();
    let picture = Program::example(&display, "minimal", "--frames 14").finish();
    assert_eq!(picture.dimensions(), (800, 600));
    assert!(bent_tiles(&picture, 240..560, 120..480) > 3000);
    assert_eq!(bent_tiles(&picture, 360..440, 280..320), 0, "inside the ring");
    assert_eq!(bent_tiles(&picture, 0..200, 0..600), 0, "outside it");
}

#[test]
fn shockwave_moves_pixels_near_the_explosion_and_no_others() {
    let display = Display::start();
    let (picture, city) = (play(&display, "shockwave", 12), backdrop(&display, WIDTH, HEIGHT));
    assert!(darkened(&picture, &city, 200..420, CARD_END..400) > 500);
    assert_eq!(changed(&picture, &city, 480..WIDTH, 0..HEIGHT), 0);
}

#[test]
fn cloak_dissolves_the_sprite_and_the_mesh_but_not_the_hosts_crystals() {
    let display = Display::start();
    let (halfway, hidden) = (play(&display, "cloak", 24), play(&display, "cloak", 56));
    let city = backdrop(&display, WIDTH, HEIGHT);
    for (name, columns, rows) in [("figure", 140..300, CARD_END..400), ("knot", 400..680, 80..330)]
    {
        let has = |picture, test: &dyn Fn(Color) -> bool| {
            count(picture, columns.clone(), rows.clone(), test)
        };
        assert!(has(&halfway, &is_armour) > 300, "{name}");
        assert!(has(&halfway, &is_glow) > 200, "{name}'s glowing edge");
        assert_eq!(has(&hidden, &is_armour), 0, "{name}");
        assert!(changed(&hidden, &city, columns, rows) > 8000, "{name}'s shimmer");
    }
    let is_crystal = |[red, green, blue]: Color| {
        green > red.saturating_add(50) && green > blue.saturating_add(15)
    };
    assert!(count(&hidden, 440..620, 80..330, is_crystal) > 300);
}

#[test]
fn manga_turns_the_whole_frame_to_ink_when_the_hit_lands() {
    let display = Display::start();
    let (before, after) = (play(&display, "manga", 2), play(&display, "manga", 26));
    let (all, rows) = ((WIDTH * (HEIGHT - CARD_END)) as usize, || CARD_END..HEIGHT);
    assert!(count(&before, 0..WIDTH, rows(), is_armour) > 2000);
    assert!(count(&before, 0..WIDTH, rows(), is_grey) < all * 3 / 4);
    assert!(count(&after, 0..WIDTH, rows(), is_grey) > all * 99 / 100);
    assert!(count(&after, 0..WIDTH, rows(), near([255, 245, 219], 8)) > 3000, "paper");
}

#[test]
fn whirlpool_has_the_hosts_columns_standing_in_its_water() {
    let display = Display::start();
    let picture = play(&display, "whirlpool", 3);
    // On the side away from the sun's glints.
    assert!(count(&picture, 0..225, 250..HEIGHT, is_water) > 40_000);
    // The water is drawn last, so only the host's depth keeps it off them.
    let is_marble = |[red, _, blue]: Color| red > 190 && red > blue;
    assert!(count(&picture, 200..400, CARD_END..240, is_marble) > 200);
    // Below their foam they are green, and go on down to the bottom of the picture.
    assert!(count(&picture, 165..265, 280..310, is_water) > 2400);
    assert!(count(&picture, 330..470, 270..380, is_deep) > 1500, "the funnel");
}

#[test]
fn trail_has_a_figure_that_parts_a_waterfall() {
    let display = Display::start();
    let (picture, city) = (play(&display, "trail", 24), backdrop(&display, WIDTH, HEIGHT));
    assert!(count(&picture, 290..670, 0..CARD_END, is_water) > 55_000, "the waterfall");
    assert!(count(&picture, 490..580, 230..310, is_armour) > 800, "the figure");
    assert_eq!(changed(&picture, &city, 510..530, 400..420), 0, "the gap beneath it");
    assert!(count(&picture, 60..220, 220..HEIGHT, is_foam) > 30, "the stream");
    assert_eq!(changed(&picture, &city, 690..WIDTH, 0..HEIGHT), 0, "beside the waterfall");
}

#[test]
fn feedback_gathers_ripples_from_frame_to_frame() {
    let display = Display::start();
    let city = backdrop(&display, WIDTH, HEIGHT);
    let [early, late] = [2, 45].map(|frames| {
        changed(&play(&display, "feedback", frames), &city, 0..WIDTH, CARD_END..HEIGHT)
    });
    assert!(late > 4 * early + 5000, "{early}, {late}");
}

#[test]
fn arena_cloaks_its_fighter_tints_far_fire_sails_its_boat_and_lands_a_hit() {
    let display = Display::start();
    let [start, halfway, hidden] = [3, 22, 64].map(|frames| play(&display, "arena", frames));
    let is_red = |[red, green, _]: Color| red > 150 && green < 60;
    let fighter = |picture, test: &dyn Fn(Color) -> bool| count(picture, 420..610, 220..410, test);
    assert!(fighter(&start, &is_red) > 500 && fighter(&start, &is_glow) == 0);
    assert!(fighter(&halfway, &is_red) > 150 && fighter(&halfway, &is_glow) > 60);
    assert_eq!(fighter(&hidden, &is_red), 0);
    assert!(fighter(&hidden, &is_glow) > 60, "its silhouette shimmers");
    // Water, foam and shimmer are all cold, and armour is warm.
    let is_cold = |[red, _, blue]: Color| blue > red;
    assert!(count(&hidden, 440..500, 240..330, is_cold) > 5000, "the pool shows through it");

    let is_fire = |[red, _, blue]: Color| red > blue.saturating_add(150);
    assert_eq!(count(&start, 460..540, 90..180, is_fire), 0);
    assert!(count(&halfway, 500..520, 110..160, is_fire) > 200, "beside the pillar");
    assert_eq!(count(&halfway, 478..489, 110..160, is_fire), 0, "the pillar hides it");

    let is_tinted = |[red, green, _]: Color| green > red.saturating_add(40);
    let is_tinted_fire = |color: Color| is_tinted(color) && color[1] > 160;
    let behind_glass = |picture| count(picture, 125..165, 215..255, is_tinted_fire);
    assert!(behind_glass(&start) == 0 && behind_glass(&halfway) > 1000, "fire behind the glass");
    let before_glass =
        |picture, test: &dyn Fn(Color) -> bool| count(picture, 220..250, 330..350, test);
    assert_eq!(before_glass(&start, &is_tinted), 600, "the glass covers this place");
    assert_eq!(before_glass(&halfway, &is_tinted), 0, "fire in front of the glass");
    assert!(before_glass(&halfway, &|[red, ..]| red > 210) > 550, "fire in front of the glass");

    // Warmer than the sun's glints.
    let is_hull = |[red, _, blue]: Color| red > blue.saturating_add(60);
    let boat = |picture, columns| count(picture, columns, 222..275, is_hull);
    assert!(boat(&start, 290..340) > 60 && boat(&start, 400..470) == 0);
    assert!(boat(&hidden, 290..340) == 0 && boat(&hidden, 400..470) > 60);

    // The hit lands late, so a small window saves much time.
    let hit = Program::example(&display, "arena", "--frames 141 --size 320x240").finish();
    assert!(count(&hit, 0..160, CARD_END..240, is_grey) > 160 * 60 * 99 / 100, "the page");
    assert!(count(&hit, 240..320, 100..220, is_fire) > 0, "its sparks, at the dummy");
}

#[test]
fn playground_opens_the_demo_scene() {
    let display = Display::start();
    let picture = play(&display, "playground", 2);
    assert!(count(&picture, 0..330, 240..340, is_water) > 15_000, "the whirlpool");
    assert!(count(&picture, 340..450, 100..330, is_grey) > 24_000, "the manga panel");
    assert!(count(&picture, 0..330, 100..330, is_armour) > 200, "the cloaks");
}

#[test]
fn a_render_pass_draws_what_dynamic_rendering_does() {
    let display = Display::start();
    for name in ["cloak", "whirlpool", "arena"] {
        let [dynamic, classic] = [("", "dynamic rendering"), ("--render-pass", "a render pass")]
            .map(|(flag, method)| {
                let mut program =
                    Program::example(&display, name, &format!("--frames 4 --size 480x270 {flag}"));
                let picture = program.finish();
                assert!(program.log().contains(method), "{}", program.log());
                picture
            });
        assert!(dynamic == classic, "{name}");
    }
}
