//! `ashfx render`: its inputs, its outputs and its failures.

use std::{fs, io::BufReader, path::Path};

use image::{DynamicImage, Rgba, RgbaImage};

use crate::{ashfx, data, fails, render, succeeds};

fn open(path: &Path) -> RgbaImage {
    image::open(path).unwrap().into_rgba8()
}

fn mean_error(one: &[u8], other: &[u8]) -> f64 {
    assert_eq!(one.len(), other.len());
    one.iter().zip(other).map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>() / one.len() as f64
}

#[test]
fn every_format_and_sample_count_gives_an_srgb_png() {
    let folder = tempfile::tempdir().unwrap();
    let (out, expected) =
        (folder.path().join("out.png"), open(&data("reference/whirlpool.expected.png")));
    let formats = ["rgba8", "bgra8", "rgba8-srgb", "bgra8-srgb", "rgb10a2", "rgba16f", "rg11b10f"];
    for (format, samples) in formats.into_iter().zip(["1", "4"].into_iter().cycle()) {
        succeeds(render(&data("reference/whirlpool.toml"), &out).args([
            "--format",
            format,
            "--samples",
            samples,
        ]));
        assert!(mean_error(&open(&out), &expected) < 1.0, "{format}");
    }
}

#[test]
fn the_white_level_does_not_change_the_png() {
    let folder = tempfile::tempdir().unwrap();
    let (scene, out) = (folder.path().join("scene.toml"), folder.path().join("out.png"));
    for entry in fs::read_dir(data("reference")).unwrap().map(Result::unwrap) {
        fs::copy(entry.path(), folder.path().join(entry.file_name())).unwrap();
    }
    for name in ["stack", "manga-panel", "whirlpool", "trail"] {
        let text = fs::read_to_string(data(&format!("reference/{name}.toml"))).unwrap();
        let picture = |format, level: f32| {
            fs::write(&scene, format!("white_level = {level}\n{text}")).unwrap();
            succeeds(render(&scene, &out).args(["--format", format]));
            open(&out)
        };
        let (plain, float) = (picture("rgba8", 1.0), picture("rgba16f", 1.0));
        assert!(picture("rgba8", 50.0) == plain, "{name}");
        for level in [0.02, 50.0] {
            let error = mean_error(&picture("rgba16f", level), &float);
            assert!(error < 0.1, "{name} at {level}: {error}");
        }
        for level in [1.0, 50.0] {
            let error = mean_error(&picture("hdr10", level), &plain);
            assert!(error < 1.0, "{name} in HDR10 at {level}: {error}");
        }
    }
}

#[test]
fn images_as_tools_export_them_give_the_clean_result() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    let grey =
        RgbaImage::from_fn(16, 8, |x, _| Rgba([16 * x as u8, 16 * x as u8, 16 * x as u8, 255]));
    let image = DynamicImage::from(grey.clone());
    image.to_luma8().save(at("grey.png")).unwrap();
    image.to_luma_alpha16().save(at("grey 16.png")).unwrap();
    image.to_rgba16().save(at("château 16.png")).unwrap();
    image.to_rgb8().save(at("no alpha.png")).unwrap();
    image.to_rgb8().save(at("photo.JPG")).unwrap();
    let other_formats = ["a.TGA", "a.webp", "a.bmp"];
    other_formats.iter().for_each(|name| image.save(at(name)).unwrap());
    fs::copy(at("photo.JPG"), at("really a jpeg.png")).unwrap();
    let mut encoder = png::Encoder::new(fs::File::create(at("palette.png")).unwrap(), 16, 8);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette((0..16).flat_map(|x| [16 * x; 3]).collect::<Vec<u8>>());
    encoder
        .write_header()
        .unwrap()
        .write_image_data(&(0..128).map(|i| i % 16).collect::<Vec<u8>>())
        .unwrap();

    let exact = ["grey.png", "grey 16.png", "château 16.png", "no alpha.png", "palette.png"]
        .into_iter()
        .chain(other_formats)
        .map(|name| (name, 0.0));
    for (name, allowed) in exact.chain([("photo.JPG", 1.5), ("really a jpeg.png", 1.5)]) {
        fs::write(
            at("ma scène.toml"),
            format!("\u{feff}version = 1\r\nbackground = \"{name}\"\r\n"),
        )
        .unwrap();
        succeeds(&mut render(&at("ma scène.toml"), &at("résultat.png")));
        assert!(mean_error(&open(&at("résultat.png")), &grey) <= allowed, "{name}");
    }
}

#[test]
fn an_exr_is_premultiplied_light_as_a_picture_and_its_own_values_as_data() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    let light = image::Rgba32FImage::from_pixel(4, 4, Rgba([0.1, 0.4, 0.0, 0.4]));
    light.save(at("light.exr")).unwrap();
    RgbaImage::from_pixel(8, 4, Rgba([0, 0, 0, 255])).save(at("black.png")).unwrap();
    let shader = "#version 450\n#include \"ashfx.glsl\"\nASHFX_TEXTURE(0, map);
        void main() { ashfx_color = vec4(ashfx_clamped(map, ashfx_uv).rgb, 1.0); }";
    fs::write(at("data.frag"), shader).unwrap();
    let clip = "version = 1\nduration = 1\neffect = [
        { kind = 'sprite', sprite = 'light.exr', center = [2, 2], size = [4, 4] },
        { kind = 'shader', shader = 'data.frag', params.map = 'light.exr', rect = [4, 0, 4, 4] }]";
    fs::write(at("clip.toml"), clip).unwrap();
    succeeds(ashfx("pack", &at("clip.toml")).arg("-o").arg(at("clip.ashfx")));
    for clip in ["clip.toml", "clip.ashfx"] {
        let effect = format!("effect = [{{ kind = 'clip', clip = '{clip}' }}]");
        fs::write(at("scene.toml"), format!("version = 1\nbackground = 'black.png'\n{effect}"))
            .unwrap();
        succeeds(&mut render(&at("scene.toml"), &at("out.png")));
        let picture = open(&at("out.png"));
        // A quarter of the light is encoded as 137, and covers 0.4 of the black.
        assert_eq!(picture.get_pixel(1, 1).0, [55, 102, 0, 255], "{clip}");
        assert_eq!(picture.get_pixel(6, 1).0, [26, 102, 0, 255], "{clip}");
    }
}

#[test]
fn a_failure_is_one_message_and_leaves_the_output_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let (scene, out) = (folder.path().join("scene.toml"), folder.path().join("out.png"));
    fs::write(&out, "precious").unwrap();
    fs::write(&scene, "version = 1\n[[effect]]\nkind = \"manga\"\nimpact = 9").unwrap();
    assert!(fails(&mut render(&scene, &out)).contains("scene.toml, line 4: `impact` is 9"));
    fs::write(
        &scene,
        "\u{feff}version = 1".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    )
    .unwrap();
    assert!(fails(&mut render(&scene, &out)).contains("UTF-8"));

    let (good, nowhere) = (data("reference/manga.toml"), folder.path().join("nowhere"));
    assert!(fails(render(&good, &out).args(["--time", "nan"])).contains("`time`"));
    assert!(fails(render(&good, &out).args(["--frames", "2", "--fps", "0"])).contains("--fps"));
    assert!(fails(render(&good, &out).args(["--device", "abacus"])).contains("abacus"));
    assert!(
        fails(render(&good, &out).env("VK_LAYER_PATH", &nowhere))
            .contains("validation layer is missing")
    );
    assert!(
        fails(render(&good, &out).env("VK_ICD_FILENAMES", &nowhere)).contains("no Vulkan driver")
    );
    assert!(fails(&mut render(&good, &nowhere.join("out.png"))).contains("cannot write"));
    assert!(fails(&mut render(&good, &scene)).contains(".png or .gif"));
    assert_eq!(fs::read_to_string(&out).unwrap(), "precious");
    assert_eq!(folder.path().read_dir().unwrap().count(), 2, "no temporary file is left");
}

#[test]
fn an_animation_holds_the_frames_that_stills_give() {
    let folder = tempfile::tempdir().unwrap();
    let (at, scene) = (|name: &str| folder.path().join(name), data("reference/trail.toml"));
    for name in ["frame-%03d.png", "all.png", "all.gif"] {
        succeeds(render(&scene, &at(name)).args(["--time", "0.5", "--frames", "3", "--fps", "4"]));
    }
    succeeds(render(&scene, &at("still.png")).args(["--time", "1"]));
    let last = open(&at("still.png"));
    assert!(open(&at("frame-002.png")) == last && open(&at("frame-001.png")) != last);

    let mut png = png::Decoder::new(BufReader::new(fs::File::open(at("all.png")).unwrap()))
        .read_info()
        .unwrap();
    let mut pixels = vec![0; last.len()];
    for _ in 0..3 {
        png.next_frame(&mut pixels).unwrap();
    }
    let control = png.info().frame_control.unwrap();
    assert!(pixels == *last && control.delay_den == 4 * control.delay_num);

    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let frames: Vec<_> = options
        .read_info(fs::File::open(at("all.gif")).unwrap())
        .unwrap()
        .into_iter()
        .flatten()
        .collect();
    assert_eq!(frames.iter().map(|frame| frame.delay).collect::<Vec<_>>(), [25; 3]);
    for frame in &frames {
        let changes =
            pixels.chunks_mut(4).zip(frame.buffer.chunks(4)).filter(|(_, new)| new[3] > 0);
        changes.for_each(|(old, new)| old.copy_from_slice(new));
    }
    assert!(mean_error(&pixels, &last) < 1.0);
}

#[test]
fn a_clear_scene_is_saved_with_straight_alpha() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("out.png");
    for (scene, expected) in [("white", [255, 255, 255, 128]), ("hidden", [255, 0, 0, 128])] {
        for format in ["rgba8", "bgra8-srgb", "rgba16f"] {
            let scene = data(&format!("cases/png-premultiplied/{scene}.toml"));
            succeeds(render(&scene, &out).args(["--format", format]));
            assert_eq!(open(&out)[(8, 8)].0, expected, "{format}");
        }
    }
}

#[test]
fn a_separate_source_gives_the_same_file() {
    let folder = tempfile::tempdir().unwrap();
    let scene = data("release/every-key.toml");
    let [in_place, separate] = [&[][..], &["--separate"]].map(|flags| {
        let out = folder.path().join("out.png");
        succeeds(render(&scene, &out).args(flags));
        std::fs::read(out).unwrap()
    });
    assert!(in_place == separate);
    let plan = succeeds(crate::ashfx("plan", &scene).arg("--separate"));
    assert!(plan.contains("draw copy"), "{plan}");
}
