//! The projectile that `docs/projectile.md` builds.

use std::fs;

use image::{Rgb, RgbImage};

use crate::{render, succeeds};

const PAGE: &str = include_str!("../../docs/projectile.md");
const SKY: Rgb<u8> = Rgb([235, 240, 250]);

/// It flies along y = 60, and is stopped at x = 240 after half a second.
const SCENE: &str = "
version = 1
background = 'sky.png'

[[effect]]
kind = 'clip'
clip = 'bolt.toml'
center = { keys = [[0, [0, 60]], [0.5, [240, 60]]] }
scale = 0.4
stop = 0.5
";

/// The page's blocks of TOML, with a blank line after each.
fn steps() -> String {
    let blocks = PAGE.split("```toml").skip(1).map(|rest| rest.split("```").next().unwrap().trim());
    blocks.collect::<Vec<_>>().join("\n\n")
}

fn is_fire(pixel: &Rgb<u8>) -> bool {
    pixel[0].saturating_sub(pixel[2]) > 60
}

#[test]
fn it_is_under_60_lines_with_no_glsl() {
    let steps = steps();
    assert!(steps.lines().count() < 60, "{} lines", steps.lines().count());
    assert!(!steps.contains("shader") && !PAGE.contains("```glsl"));
}

#[test]
fn it_leaves_a_trail_bursts_when_it_is_stopped_and_ends() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str| folder.path().join(name);
    let sky = RgbImage::from_pixel(320, 120, SKY);
    sky.save(file("sky.png")).unwrap();
    fs::write(file("bolt.toml"), steps()).unwrap();
    fs::write(file("scene.toml"), SCENE).unwrap();
    let mut command = render(&file("scene.toml"), &file("%d.png"));
    succeeds(command.args(["--frames", "8", "--fps", "5"]));
    let [flying, bursting, over] =
        [2, 3, 7].map(|frame| image::open(file(&format!("{frame}.png"))).unwrap().into_rgb8());
    let fire_ahead = |frame: &RgbImage| {
        frame.enumerate_pixels().filter(|(x, _, pixel)| *x > 255 && is_fire(pixel)).count()
    };

    assert_eq!(flying[(192, 60)], Rgb([255; 3]), "the head");
    assert!((100..175).all(|x| is_fire(&flying[(x, 60)])), "the trail has a gap");
    assert_eq!(fire_ahead(&flying), 0);
    assert!(fire_ahead(&bursting) > 100, "{} pixels of the burst", fire_ahead(&bursting));
    assert!(over == sky);
}
