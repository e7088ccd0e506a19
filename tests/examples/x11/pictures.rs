//! Looking at screenshots.

use std::ops::Range;

use image::RgbImage;

use super::display::Display;

pub type Color = [u8; 3];

/// The pixels in these columns and rows, with their places.
pub fn part(
    picture: &RgbImage,
    columns: Range<u32>,
    rows: Range<u32>,
) -> impl Iterator<Item = (u32, u32, Color)> {
    rows.flat_map(move |y| columns.clone().map(move |x| (x, y, picture.get_pixel(x, y).0)))
}

pub fn count(
    picture: &RgbImage,
    columns: Range<u32>,
    rows: Range<u32>,
    test: impl Fn(Color) -> bool,
) -> usize {
    part(picture, columns, rows).filter(|&(_, _, color)| test(color)).count()
}

pub fn near(wanted: Color, tolerance: u8) -> impl Fn(Color) -> bool + Copy {
    move |color| (0..3).all(|channel| color[channel].abs_diff(wanted[channel]) <= tolerance)
}

/// What `ashfx render` makes of a scene in the display's folder.
pub fn render(display: &Display, scene: &str) -> RgbImage {
    let mut command = display.command(env!("CARGO_BIN_EXE_ashfx"));
    let output = command.args(["render", scene, "-o", "render.png"]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    image::open(display.file("render.png")).unwrap().into_rgb8()
}

/// The city behind most examples, with nothing on it.
pub fn backdrop(display: &Display, width: u32, height: u32) -> RgbImage {
    std::fs::write(display.file("empty.toml"), format!("version = 1\nsize = [{width}, {height}]"))
        .unwrap();
    render(display, "empty.toml")
}

/// How many pixels in these columns and rows are not as in `other`.
pub fn changed(
    picture: &RgbImage,
    other: &RgbImage,
    columns: Range<u32>,
    rows: Range<u32>,
) -> usize {
    part(picture, columns, rows)
        .filter(|&(x, y, color)| !near(other.get_pixel(x, y).0, 1)(color))
        .count()
}

/// How many are much darker than in `other`, which added light cannot make them.
pub fn darkened(
    picture: &RgbImage,
    other: &RgbImage,
    columns: Range<u32>,
    rows: Range<u32>,
) -> usize {
    part(picture, columns, rows)
        .filter(|&(x, y, [_, green, _])| green.saturating_add(30) < other.get_pixel(x, y)[1])
        .count()
}

pub fn is_armour([red, green, blue]: Color) -> bool {
    red > 170 && (70..125).contains(&green) && blue < 65
}

/// Ink, paper, or a tone between them.
pub fn is_grey(color: Color) -> bool {
    near([color[1]; 3], 30)(color)
}

/// The foam at the edges of the trail example's water.
pub fn is_foam(color: Color) -> bool {
    near([245, 250, 255], 20)(color)
}

pub fn is_water([red, green, blue]: Color) -> bool {
    blue > green && green > red.saturating_add(20)
}

/// The bottom of a whirlpool's funnel, which is darker than any open water.
pub fn is_deep([_, green, blue]: Color) -> bool {
    green < 45 && blue > green
}

/// The edge of a cloak.
pub fn is_glow([red, green, blue]: Color) -> bool {
    red < 150 && green > 240 && blue > 240
}

/// Pixels of the minimal example that differ from their tile's corner.
pub fn bent_tiles(picture: &RgbImage, columns: Range<u32>, rows: Range<u32>) -> usize {
    part(picture, columns, rows)
        .filter(|&(x, y, color)| color != picture.get_pixel(x / 40 * 40, y / 40 * 40).0)
        .count()
}
