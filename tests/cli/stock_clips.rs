//! The clips in `clips/`.

use std::{fs, path::Path};

use image::{Rgb, RgbImage};

use crate::{ashfx, render, succeeds};

/// What follows `key = ` at the start of a line.
fn value<'a>(clip: &'a str, key: &str) -> Option<&'a str> {
    clip.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix(" = "))
}

/// Four frames: at the start, two on the way, and just before `end`.
/// `keys` are more keys of the clip's layer, each after a comma.
fn frames(folder: &Path, clip: &Path, keys: &str, end: f64, options: &[&str]) -> [RgbImage; 4] {
    let scene = folder.join("scene.toml");
    let place = "center = [80, 55], scale = 0.2";
    let effect = format!("{{ kind = 'clip', clip = '{}', {place}{keys} }}", clip.display());
    // The camera is for 3D layers, which stay where they are written.
    let head =
        "version = 1\nbackground = 'checks.png'\ncamera = { eye = [0, 6, 9], look_at = [0, 0, 0] }";
    fs::write(&scene, format!("{head}\neffect = [{effect}]")).unwrap();
    let rate = (3.0 / (end - 0.001)).to_string();
    let mut command = render(&scene, &folder.join("%d.png"));
    succeeds(command.args(["--frames", "4", "--fps", &rate]).args(options));
    [0, 1, 2, 3].map(|frame| image::open(folder.join(format!("{frame}.png"))).unwrap().into_rgb8())
}

/// How many channels differ enough to see.
fn changes(a: &RgbImage, b: &RgbImage) -> usize {
    a.iter().zip(b.iter()).filter(|(a, b)| a.abs_diff(**b) > 8).count()
}

#[test]
fn each_packs_shows_and_ends_without_a_jump() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let manual = fs::read_to_string(root.join("docs/stock-clips.md")).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let (folder, packed) = (folder.path(), folder.path().join("clip.ashfx"));
    let checks = RgbImage::from_fn(160, 90, |x, y| {
        Rgb([60 + 120 * ((x / 5 + y / 5) % 2) as u8, 40 + x as u8, 60 + y as u8])
    });
    checks.save(folder.join("checks.png")).unwrap();

    let files = fs::read_dir(root.join("clips")).unwrap().map(|entry| entry.unwrap().path());
    let clips: Vec<_> = files.filter(|path| path.extension().unwrap() == "toml").collect();
    assert!(clips.len() >= 11);
    for path in clips {
        let name = path.file_name().unwrap().to_str().unwrap();
        assert!(manual.contains(&format!("(../clips/{name})")), "the manual lacks {name}");
        let text = fs::read_to_string(&path).unwrap();
        let duration = value(&text, "duration").unwrap().parse().unwrap();
        // One with an outro is stopped at the end of its first lap.
        let lap_end = value(&text, "loop").and_then(|lap| lap.strip_suffix(']')?.split_once(", "));
        let keys = lap_end.map_or(String::new(), |(_, end)| format!(", stop = {end}"));
        succeeds(ashfx("pack", &path).arg("-o").arg(&packed));

        let shown = frames(folder, &path, &keys, duration, &[]);
        // A read beyond what was copied would be magenta here.
        let from_packed = frames(folder, &packed, &keys, duration, &["--copy", "show-reach"]);
        assert!(shown == from_packed, "{name} differs when packed");
        assert!(changes(&shown[1], &checks) > 200, "{name} does not show");

        let left = changes(&shown[3], &checks);
        // That one ends on the whole sprite, which the game then draws again.
        let stays = name == "cloak-off.toml" || value(&text, "hold").is_some();
        match value(&text, "loop") {
            Some("true") => {
                assert_eq!(changes(&shown[3], &shown[0]), 0, "{name} jumps as it loops")
            }
            _ => assert_eq!(left > 0, stays, "{name} ends with {left} channels changed"),
        }
    }
}
