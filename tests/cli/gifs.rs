//! The speed and the colours of GIFs.

use std::{fs, path::Path};

use image::{Rgb, RgbImage};

use crate::{data, render, succeeds};

fn frames(path: &Path) -> Vec<gif::Frame<'static>> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    options.read_info(fs::File::open(path).unwrap()).unwrap().into_iter().flatten().collect()
}

#[test]
fn a_second_takes_a_second_in_a_browser() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("out.gif");
    for rate in ["30", "60", "144"] {
        succeeds(
            render(&data("cases/gif-60fps/scene.toml"), &out)
                .args(["--frames", rate, "--fps", rate]),
        );
        let frames = frames(&out);
        assert!(frames.iter().all(|frame| frame.delay >= 2), "{rate}");
        assert_eq!(frames.iter().map(|frame| frame.delay).sum::<u16>(), 100, "{rate}");
        let mut last_row = frames.last().unwrap().buffer.chunks(4).skip(12 * 80).take(80);
        let front = last_row.rposition(|pixel| pixel[3] > 0).unwrap();
        assert!(front >= 73, "the sprite goes all the way at {rate}, not to {front}");
    }
}

#[test]
fn small_sparks_keep_their_colours() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    let mut image =
        RgbImage::from_fn(320, 180, |x, y| Rgb([x as u8 / 3, y as u8 / 2, (x + y) as u8 / 2]));
    let sparks = [(7, [0, 255, 0]), (100, [255, 0, 255]), (171, [255, 240, 40])];
    for (place, color) in sparks {
        image.put_pixel(place, place, Rgb(color));
    }
    image.save(at("night.png")).unwrap();
    fs::write(at("scene.toml"), "version = 1\nbackground = 'night.png'").unwrap();
    succeeds(&mut render(&at("scene.toml"), &at("out.gif")));
    let pixels = &frames(&at("out.gif"))[0].buffer;
    for (place, color) in sparks {
        assert_eq!(pixels[4 * (place * 320 + place) as usize..][..3], color);
    }
    let errors = pixels.chunks(4).zip(image.pixels()).flat_map(|(shown, Rgb(color))| {
        shown.iter().zip(color).map(|(shown, color)| u32::from(shown.abs_diff(*color)))
    });
    assert!(errors.sum::<u32>() < 4 * image.len() as u32, "the rest of the picture holds");
}
