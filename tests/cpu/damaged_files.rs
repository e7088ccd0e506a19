//! Images that were cut off, and TOML that is not TOML.

use std::{fs, io::Cursor};

use ashfx::{Renderer, scene::Scene};
use image::{DynamicImage, ImageFormat, Rgb, RgbImage};

use crate::repository;

#[test]
fn an_image_that_is_cut_off_anywhere_is_refused_by_name() {
    let fx = &mut Renderer::without_device().unwrap();
    let error = Scene::load(fx, repository("tests/data/cases/cut-jpeg/scene.toml")).unwrap_err();
    assert!(error.to_string().contains("cut.jpg: the file is cut off"), "{error}");

    let folder = tempfile::tempdir().unwrap();
    let mut load = |bytes: &[u8]| {
        fs::write(folder.path().join("art"), bytes).unwrap();
        Scene::parse(fx, "version = 1\nbackground = 'art'", folder.path().join("a.toml"))
    };
    let image = RgbImage::from_fn(24, 24, |x, y| Rgb([(x * y) as u8, 9 * x as u8, 255]));
    for format in [ImageFormat::Png, ImageFormat::Jpeg] {
        let mut bytes = Vec::new();
        image.write_to(&mut Cursor::new(&mut bytes), format).unwrap();
        if format == ImageFormat::Jpeg {
            let segment_with_an_end_marker = [0xff, 0xe5, 0, 6, 0xff, 0xd8, 0xff, 0xd9];
            bytes.splice(2..2, segment_with_an_end_marker);
        }
        for length in 0..bytes.len() {
            assert!(load(&bytes[..length]).unwrap_err().to_string().contains("art: "), "{length}");
        }
        load(&bytes).unwrap();
        load(&[&bytes, &b"appended by a camera"[..]].concat()).unwrap();
    }
}

#[test]
fn other_images_that_are_cut_off_are_refused_and_other_formats_are_told_those_that_load() {
    let (fx, folder) = (&mut Renderer::without_device().unwrap(), tempfile::tempdir().unwrap());
    let mut load = |name: &str, bytes: &[u8]| {
        fs::write(folder.path().join(name), bytes).unwrap();
        let text = format!("version = 1\nbackground = '{name}'");
        Scene::parse(fx, &text, folder.path().join("a.toml")).map_err(|it| it.to_string())
    };
    let image = RgbImage::from_fn(8, 4, |x, y| Rgb([(x * y) as u8, 9 * x as u8, 255]));
    for name in ["art.tga", "art.webp", "art.bmp", "art.exr"] {
        let mut image = DynamicImage::from(image.clone());
        if name.ends_with("exr") {
            image = image.into_rgb32f().into();
        }
        let mut bytes = Vec::new();
        let format = ImageFormat::from_path(name).unwrap();
        image.write_to(&mut Cursor::new(&mut bytes), format).unwrap();
        load(name, &bytes).unwrap();
        for length in 0..bytes.len() {
            let message = load(name, &bytes[..length]).unwrap_err();
            assert!(message.contains(&format!("{name}: ")), "{message}");
        }
    }
    for (name, bytes) in [("a.gif", "GIF89a"), ("a.png", "DDS |"), ("a.psd", "8BPS"), ("a", "<svg")]
    {
        let message = load(name, bytes.as_bytes()).unwrap_err();
        assert!(message.ends_with("PNG, JPEG, TGA, WebP, BMP and EXR"), "{message}");
    }
}

#[test]
fn a_scene_is_toml_exactly_where_the_toml_crate_says_so() {
    let lines = [
        "a = 1",
        "'a' = 0x1_f",
        "a.b = \"\\u00e9\"",
        "a.c.d = 1e3",
        "b = [{ c = 1 }, [], ]",
        "b.c = true",
        "a = { b = 1, c.d = 2 }",
        "c = { d = 1, d = 2 }",
        "[a]",
        "[a.b]",
        "[a.c]",
        "[[a]]",
        "[[a.b]]",
        "d = 01",
        "d = [1",
        "d = \"\\q\"",
        "[a",
        "= 1",
        "d = 1 2",
        "d = 1979-05-27",
    ];
    let fx = &mut Renderer::without_device().unwrap();
    for first in lines {
        for second in lines {
            for third in lines {
                let text = [first, second, third].join("\n");
                let message = Scene::parse(fx, &text, "a.toml").unwrap_err().to_string();
                let is_toml = toml::de::DeTable::parse(&text).is_ok();
                assert_eq!(message.contains("not valid TOML"), !is_toml, "{text}\n{message}");
            }
        }
    }
}
