//! The playground, with its files edited under it.

use std::fs;

use image::RgbImage;

use super::{
    display::Display,
    pictures::*,
    program::{Program, executable},
};

const ARGUMENTS: &str = "scene.toml --paused --size 960x560 --save-to saved.toml";
/// That window shows the scene at 1:1, from this column.
const LEFT: u32 = 65;
const PANEL: std::ops::Range<u32> = 610..960;

const SCENE: &str = r#"
version = 1
size = [480, 300]
time = 1.0

[[effect]]
kind = "trail"
rect = [300, 0, 180, 300]
brush_path = [[0, 320, 30], [2, 460, 30]]

[[effect]]
kind = "shockwave"
center = [300, 170]
size = [200, 200]
strength = { keys = [[0, 0.2], [4, 1.0]] }

[[effect]]
kind = "shader"
shader = "paint.frag"
rect = [20, 200, 80, 80]
reach = 1
"#;

pub fn shader(color: &str) -> String {
    format!(
        "#version 450
        #include \"ashfx.glsl\"
        #pragma ashfx param level default 1 range 0 1
        layout(push_constant) uniform Paint {{ float level; }} paint;
        void main() {{ ashfx_color = vec4({color}, 1.0); }}"
    )
}

/// As editors do that write a new file and rename it over the old one.
pub fn save(display: &Display, name: &str, text: &str) {
    fs::write(display.file("new"), text).unwrap();
    fs::rename(display.file("new"), display.file(name)).unwrap();
}

fn start(display: &Display) -> Program<'_> {
    save(display, "scene.toml", SCENE);
    save(display, "paint.frag", &shader("paint.level, 0.0, 0.0"));
    let mut program = Program::example(display, "playground", ARGUMENTS);
    program.focus();
    program.wait_to_see("red paint", |screen| paint(screen) == [255, 0, 0]);
    program
}

/// The colour in the middle of the shader's rectangle.
fn paint(screen: &RgbImage) -> Color {
    scene_in(screen).get_pixel(60, 240).0
}

pub fn shows_error(screen: &RgbImage) -> bool {
    count(screen, 0..PANEL.start, 20..80, near([120, 16, 24], 2)) > 5000
}

/// Clicks on the top bar's field in this column. Keys in the frame of the click would be lost.
pub fn focus_field(program: &mut Program<'_>, x: u32) {
    program.send(&format!("mousemove {x} 11 click 1"));
    program.wait_to_see("the field's outline", |screen| has_outline(screen, x));
}

pub fn has_outline(screen: &RgbImage, x: u32) -> bool {
    count(screen, x..x + 20, 0..5, near([192, 222, 255], 20)) >= 20
}

fn scene_in(screen: &RgbImage) -> RgbImage {
    let bottom = (300..560).find(|&y| screen.get_pixel(LEFT, y).0 == [12, 12, 14]).unwrap_or(300);
    image::imageops::crop_imm(screen, LEFT, bottom - 300, 480, 300).to_image()
}

fn shows(screen: &RgbImage, rendered: &RgbImage) -> bool {
    changed(&scene_in(screen), rendered, 0..480, 0..300) == 0
}

#[test]
fn a_broken_shader_is_reported_while_the_last_good_one_draws_and_edits_are_saved() {
    let display = Display::start();
    let mut program = start(&display);

    // The first slider in the panel is the shader's own parameter.
    let screen = display.screen();
    let (x, y, _) = part(&screen, PANEL, 30..500).find(|it| near([0, 92, 128], 2)(it.2)).unwrap();
    program.send(&format!("mousemove {} {} mousedown 1", x + 48, y + 3));
    let level =
        paint(&program.wait_to_see("dimmer paint", |it| (100..156).contains(&paint(it)[0])))[0];
    program.send("mouseup 1");

    save(&display, "paint.frag", &shader("0.0, paint.levle, 0.0"));
    program.wait_to_read("paint.frag:5");
    assert_eq!(paint(&program.wait_to_see("the shader's error", shows_error)), [level, 0, 0]);
    save(&display, "paint.frag", &shader("0.0, paint.level, 0.0"));
    program.wait_to_see("green paint", |screen| {
        paint(screen) == [0, level, 0] && !shows_error(screen)
    });

    // The edit outlives a change of the scene's own file too.
    save(&display, "scene.toml", &SCENE.replace("[20, 200, 80, 80]", "[20, 200, 120, 80]"));
    program.wait_to_see("wider paint", |screen| {
        scene_in(screen).get_pixel(120, 240).0 == [0, level, 0]
    });

    // Scrub along the time slider.
    let before = scene_in(&display.screen());
    program.send("mousemove 130 513 mousedown 1");
    program.wait_to_see("another time", |screen| !shows(screen, &before));
    program.send("mouseup 1 key ctrl+s");
    program.wait_to_read("Saved saved.toml");
    let (screenshot, rendered) = (program.close(), render(&display, "saved.toml"));
    assert_eq!(rendered.get_pixel(60, 240).0, [0, level, 0]);
    assert!(shows(&screenshot, &rendered));
    assert!(!shows(&screenshot, &render(&display, "scene.toml")));
}

#[test]
fn a_scene_is_reloaded_when_saved_and_another_can_be_opened() {
    let display = Display::start();
    let mut program = start(&display);
    save(&display, "scene.toml", &SCENE.replace("reach = 1", "reech = 1"));
    program.wait_to_read("scene.toml, line 21");
    assert_eq!(paint(&program.wait_to_see("the scene's error", shows_error)), [255, 0, 0]);
    save(&display, "scene.toml", &format!("{SCENE}params.level = 0.2"));
    program
        .wait_to_see("the new level", |screen| paint(screen) == [51, 0, 0] && !shows_error(screen));

    let empty = backdrop(&display, 480, 300);
    focus_field(&mut program, 250);
    program.send("key ctrl+a");
    program.send("type empty.toml");
    program.send("key Return");
    program.wait_to_see("the other scene", |screen| shows(screen, &empty));
    assert!(shows(&program.close(), &empty));
}

#[test]
fn keys_show_the_copies_and_reads_beyond_reach_and_run_the_clock() {
    let display = Display::start();
    let mut program = start(&display);
    let outlines =
        |screen: &RgbImage| count(&scene_in(screen), 0..480, 0..300, near([255, 230, 60], 4));
    assert_eq!(outlines(&display.screen()), 0);
    program.send("key w");
    program.wait_to_see("the second wave's copy", |screen| outlines(screen) > 400);
    program.send("key w");

    // The reach counts only for a read that has no bound.
    let up = "uintBitsToFloat(floatBitsToUint(100.0 * paint.level))";
    let color = format!("ashfx_screen(ashfx_pixel() - vec2(0, {up})).rgb");
    save(&display, "paint.frag", &shader(&color));
    program.send("key r");
    let paused = program
        .wait_to_see("magenta", |screen| paint(screen) == [255, 0, 255] && outlines(screen) == 0);
    program.send("key space");
    program.wait_to_see("the scene move", |screen| !shows(screen, &scene_in(&paused)));
    program.close();
}

#[test]
fn a_key_takes_a_renderdoc_capture() {
    let display = Display::start();
    backdrop(&display, 160, 90);
    let mut command = display.command("renderdoccmd");
    command
        .args(["capture", "--wait-for-exit", "--working-dir", ".", "--capture-file"])
        .arg(display.file("capture"));
    command.arg(executable("playground")).args(["empty.toml", "--size", "640x360"]);
    let mut program = Program::start(&display, &mut command);
    program.focus();
    program.send("key c");
    program.wait_to_read("Captured ");
    program.send("key Escape");
    assert!(program.wait_for_exit().success(), "{}", program.log());
    let log = program.log();
    let path = log.lines().find_map(|line| line.strip_prefix("Captured ")).unwrap();
    assert!(fs::read(path).unwrap().starts_with(b"RDOC"));
}
