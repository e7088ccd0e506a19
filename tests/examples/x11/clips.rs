//! A clip in the playground.

use std::fs;

use image::RgbImage;

use super::{
    display::Display,
    pictures::*,
    playground::{focus_field, has_outline, save, shader, shows_error},
    program::Program,
};

const CLIP: &str = r#"# A square that lights up.
version = 1
duration = 2
size = [480, 300]

[params]
power = { default = 1, range = [0, 1] } # For the game

[[effect]]
kind = "shader"
shader = "paint.frag"
size = [40, 40]
params.level = { times = "power", keys = [
    [0.2, 0.4], # Dim
    [1, 0.8], # Bright
    [1.8, 1], # Full
] }
"#;
const ORANGE: Color = [255, 176, 64];
/// The window shows the clip at 1:1, with this in its middle column.
const MIDDLE: u32 = 305;

fn start(display: &Display) -> Program<'_> {
    save(display, "clip.toml", CLIP);
    save(display, "paint.frag", &shader("paint.level, 0.0, 0.0"));
    let mut program = Program::example(display, "playground", "clip.toml --paused --size 960x640");
    program.focus();
    program.wait_to_see("the clip", |it| paint(it) == [102, 0, 0] && keys(it, ORANGE).len() == 3);
    program
}

/// The colour at the clip's origin.
fn paint(screen: &RgbImage) -> Color {
    screen.get_pixel(MIDDLE, 215).0
}

/// A point on each of the timeline's diamonds of that colour, from left to right.
fn keys(screen: &RgbImage, color: Color) -> Vec<(u32, u32)> {
    // The playhead may run through the middle, so it looks at the left half.
    let is_solid = |x, y| count(screen, x..x + 3, y..y + 4, near(color, 2)) == 12;
    let solid = part(screen, 170..600, 400..520).filter(|&(x, y, _)| is_solid(x, y));
    let mut found: Vec<_> = solid.map(|(x, y, _)| (x + 3, y + 2)).collect();
    found.sort();
    found.dedup_by(|next, kept| next.0 - kept.0 < 12);
    found
}

/// Presses on the first slider in these columns and below `top`, 25 pixels from its left end.
fn press_slider(program: &Program<'_>, screen: &RgbImage, [left, right, top]: [u32; 3]) {
    let is_track = |x, y| count(screen, x..x + 20, y..y + 3, near([0, 92, 128], 2)) == 60;
    let (x, y, _) = part(screen, left..right, top..570).find(|it| is_track(it.0, it.1)).unwrap();
    program.send(&format!("mousemove {} {} mousedown 1", x + 25, y + 2));
}

/// Saves, and returns the file.
fn saved(program: &mut Program<'_>, display: &Display) -> String {
    let saves = |program: &Program<'_>| program.log().matches("Saved clip.toml").count();
    let before = saves(program);
    program.send("key ctrl+s");
    program.wait_for("a save", |it| (saves(it) > before).then_some(()));
    fs::read_to_string(display.file("clip.toml")).unwrap()
}

#[test]
fn keys_are_moved_changed_added_and_removed_and_the_file_keeps_its_comments() {
    let display = Display::start();
    let mut program = start(&display);
    assert_eq!(saved(&mut program, &display), CLIP);

    let [(first, y), (second, _), _] = keys(&display.screen(), ORANGE)[..] else { panic!() };
    let chosen = |screen: &RgbImage| keys(screen, [255; 3]).first().map(|it| it.0);
    program.send(&format!("mousemove {second} {y} mousedown 1"));
    program.wait_to_see("the key's value", |it| paint(it) == [204, 0, 0] && chosen(it).is_some());
    program.send(&format!("mousemove {} {y}", second + 80));
    program.wait_to_see("the key move", |it| chosen(it) > Some(second + 70));
    program.send("mouseup 1");
    let moved = saved(&mut program, &display);
    let time = moved.split_once(", 0.8], # Bright").unwrap().0.rsplit_once('[').unwrap().1;
    assert!((1.35..1.45).contains(&time.parse::<f64>().unwrap()), "{moved}");
    assert_eq!(moved, CLIP.replace("[1, 0.8]", &format!("[{time}, 0.8]")));

    press_slider(&program, &display.screen(), [170, 580, y + 12]);
    let level = paint(&program.wait_to_see("a dimmer key", |it| (60..120).contains(&paint(it)[0])));
    program.send("mouseup 1");
    saved(&mut program, &display);
    let rendered = |time: &str| {
        let text = fs::read_to_string(display.file("clip.toml")).unwrap();
        save(&display, "still.toml", &format!("time = {time}\n{text}"));
        render(&display, "still.toml").get_pixel(240, 150).0
    };
    assert_eq!(rendered(time), level);

    program.send("key Delete");
    program.wait_to_see("two keys", |it| keys(it, ORANGE).len() == 2 && chosen(it).is_none());
    assert_eq!(saved(&mut program, &display), CLIP.replace("[1, 0.8], ", ""));

    program.send(&format!("mousemove {} {y} click 1", first + 60));
    let between =
        paint(&program.wait_to_see("an earlier time", |it| (115..145).contains(&paint(it)[0])));
    program.send("key k");
    let screen = program.wait_to_see("a new key", |it| chosen(it).is_some());
    assert!(near(between, 1)(paint(&screen)));
    let added = saved(&mut program, &display);
    assert_eq!((added.lines().count(), added.matches('#').count()), (CLIP.lines().count() + 1, 5));

    // Elsewhere, it still finds its shader.
    fs::create_dir(display.file("other")).unwrap();
    focus_field(&mut program, 450);
    program.send("type other/copy.toml");
    program.send("key ctrl+s");
    program.wait_to_read("Saved other/copy.toml");
    let copy = fs::read_to_string(display.file("other/copy.toml")).unwrap();
    assert_eq!(copy, added.replace("paint.frag", "../paint.frag"));
    // While it has the focus, Esc only leaves the field.
    program.send("key Return");
    program.wait_to_see("no outline", |it| !has_outline(it, 450));
    program.close();
}

#[test]
fn a_clip_takes_its_parameters_fires_at_a_click_and_loops() {
    let display = Display::start();
    let mut program = start(&display);
    let is_paint = |[red, green, blue]: Color| red > 10 && green == 0 && blue == 0;
    let clicked = |screen: &RgbImage| count(screen, 100..200, 100..200, is_paint);
    press_slider(&program, &display.screen(), [610, 930, 30]);
    let dim = paint(&program.wait_to_see("less power", |it| (15..40).contains(&paint(it)[0])))[0];
    program.send("mouseup 1");
    assert_eq!(saved(&mut program, &display), CLIP, "the game's values are not the clip's");
    program.send("mousemove 150 150 click 1");

    let screen = program.wait_to_see("a second square", |it| clicked(it) == 40 * 40);
    assert_eq!(count(&screen, 130..170, 130..170, is_paint), 40 * 40);
    assert!(screen.get_pixel(150, 150)[0] < 100);
    program.wait_to_see("its end", |it| clicked(it) == 0);
    program.wait_to_see("late in a lap", |it| is_paint(paint(it)) && paint(it)[0] >= 2 * dim);
    program.wait_to_see("the next lap", |it| is_paint(paint(it)) && paint(it)[0] < 2 * dim);
    program.close();
}

#[test]
fn a_broken_save_keeps_the_last_good_clip_and_is_not_overwritten() {
    let display = Display::start();
    let mut program = start(&display);
    save(&display, "paint.frag", &shader("0.0, paint.levle, 0.0"));
    program.wait_to_read("paint.frag:5");
    assert_eq!(paint(&program.wait_to_see("the shader's error", shows_error)), [102, 0, 0]);
    save(&display, "paint.frag", &shader("0.0, paint.level, 0.0"));
    program.wait_to_see("green paint", |it| paint(it) == [0, 102, 0] && !shows_error(it));

    let broken = CLIP.replace("size = [40", "seize = [40");
    save(&display, "clip.toml", &broken);
    program.wait_to_read("clip.toml, line 12");
    assert_eq!(paint(&program.wait_to_see("the clip's error", shows_error)), [0, 102, 0]);
    program.send("key ctrl+s");
    program.wait_to_read("Not saved: the file has changed");
    assert_eq!(fs::read_to_string(display.file("clip.toml")).unwrap(), broken);

    save(&display, "clip.toml", &CLIP.replace("0.4]", "0.6]"));
    program.wait_to_see("the new key", |it| paint(it) == [0, 153, 0] && !shows_error(it));
    program.close();
}
