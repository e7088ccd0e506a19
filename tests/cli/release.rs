//! The scene files, flags and JSON fields of release 0.1.0. Never change these to make them pass.

use image::{RgbaImage, imageops};
use std::process::Command;

use serde_json::{Value, json};

use crate::{ashfx, data, render, succeeds};

fn json_of(command: &mut Command) -> Value {
    succeeds(command.arg("--json")).parse().unwrap()
}

pub fn differences(one: &RgbaImage, other: &RgbaImage) -> usize {
    let pairs = one.pixels().zip(other.pixels());
    pairs.filter(|(a, b)| (0..4).any(|i| a[i].abs_diff(b[i]) > 16)).count()
}

/// The release had no mipmaps, so its sprite at 3/8 size is aliased. All but that is compared.
fn soften_small_sprite(frame: &mut RgbaImage) {
    let (left, top) = (16, 84);
    let softened = imageops::blur(&*imageops::crop_imm(frame, left, top, 48, 72), 1.5);
    imageops::replace(frame, &softened, left.into(), top.into());
}

#[test]
fn scenes_draw_as_they_did() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("out.png");
    for name in ["every-key", "defaults"] {
        succeeds(&mut render(&data(&format!("release/{name}.toml")), &out));
        let [mut drawn, mut released] = [&out, &data(&format!("release/{name}.png"))]
            .map(|path| image::open(path).unwrap().into_rgba8());
        if name == "defaults" {
            [&mut drawn, &mut released].into_iter().for_each(soften_small_sprite);
        }
        assert_eq!(drawn.dimensions(), released.dimensions(), "{name}");
        let count = released.pixels().len();
        // Drivers filter and round differently, which tips a few thresholds.
        let bad = differences(&drawn, &released);
        assert!(bad < count / 100, "{name}: {bad} pixels differ");
    }
}

#[test]
fn every_flag_and_value_is_taken() {
    let formats = ["rgba8", "bgra8", "rgba8-srgb", "bgra8-srgb", "rgb10a2", "rgba16f", "rg11b10f"];
    let modes = ["planned", "every-draw", "once", "show-reach"];
    let mut lines = vec![
        "render a.toml -o a.png --frames 100000 --fps 0.5 --time -1.5".to_owned(),
        "render a.toml --output a.gif".into(),
        "plan a.toml --json --time -1.5".into(),
        "bench a.toml b.toml --json --frames 100000 --time -1.5".into(),
    ];
    for drawing in ["render a.toml -o a.png", "bench a.toml"] {
        lines.push(format!("{drawing} --samples 1 --validate --capture a.rdc"));
        lines.push(format!("{drawing} --samples 4 --device abacus"));
        lines.extend(formats.map(|format| format!("{drawing} --format {format}")));
        lines.extend(modes.map(|mode| format!("{drawing} --copy {mode}")));
    }
    lines.extend(modes.map(|mode| format!("plan a.toml --copy {mode}")));

    let folder = tempfile::tempdir().unwrap();
    let exit_code = |line: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ashfx"));
        command.args(line.split(' ')).current_dir(&folder).env("VK_ICD_FILENAMES", "none");
        command.output().unwrap().status.code().unwrap()
    };
    // With neither scene nor driver, a line that is understood gives 1, and any other 2.
    assert_eq!(exit_code("plan a.toml --abacus"), 2);
    for line in &lines {
        assert_eq!(exit_code(line), 1, "{line}");
    }
    for line in ["--version", "-V", "--help", "-h", "help render", "info --help"] {
        assert_eq!(exit_code(line), 0, "{line}");
    }
}

#[test]
fn flags_keep_their_defaults() {
    let shared = [("--copy", "planned"), ("--format", "rgba8"), ("--samples", "1")];
    for (subcommand, own) in [("render", ("--fps", "30")), ("bench", ("--frames", "41"))] {
        let help = succeeds(Command::new(env!("CARGO_BIN_EXE_ashfx")).args([subcommand, "-h"]));
        for (flag, default) in shared.into_iter().chain([own]) {
            let (_, after) = help.split_once(&format!("{flag} <")).expect(flag);
            let (_, after) = after.split_once("[default: ").expect(flag);
            assert!(after.starts_with(&format!("{default}]")), "{subcommand} {flag}");
        }
    }
}

#[test]
fn a_plan_has_every_field() {
    let mut command = ashfx("plan", &data("release/every-key.toml"));
    let plan = json_of(command.args(["--copy", "show-reach"]));
    for field in ["draws", "waves", "passes", "copied_pixels", "barriers", "steps"] {
        assert!(plan[field].as_u64().expect(field) > 0, "{field}");
    }
    assert_eq!(plan["culled"], 0);
    let commands = plan["commands"].as_array().unwrap();
    for kind in ["barrier", "step", "clear", "copy", "depth_copy", "pass", "draw"] {
        let command = commands.iter().find(|it| it["kind"] == kind).expect(kind);
        assert!(command["text"].is_string() && command["areas"].is_array(), "{command}");
    }
    let first = |kind: &str| commands.iter().find(|it| it["kind"] == kind).unwrap();
    assert_eq!(first("step").get("wave"), Some(&Value::Null));
    assert_eq!(first("draw")["wave"], 0);

    let plan = json_of(ashfx("plan", &data("reference/manga.toml")).args(["--copy", "once"]));
    let copy = plan["commands"].as_array().unwrap().iter().find(|it| it["kind"] == "copy");
    assert_eq!(copy.unwrap()["areas"], json!([[0, 0, 320, 180]]));
}

#[test]
fn a_benchmark_has_every_field() {
    let scene = data("reference/shockwave.toml");
    let rows = json_of(ashfx("bench", &scene).args(["--frames", "1", "--validate"]));
    let row = &rows[0];
    assert!(row["scene"] == scene.to_str().unwrap() && row["device"].is_string(), "{row}");
    for field in ["frame_ms", "floor_ms", "every_draw_ms", "once_ms", "record_us"] {
        assert!(row[field].is_number(), "{field}");
    }
    assert!(row["parts"][0]["label"].is_string() && row["parts"][0]["ms"].is_number(), "{row}");
}
