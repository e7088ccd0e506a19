//! `ashfx check`.

use std::{fs, path::Path, process::Command};

use serde_json::Value;
use support::{Picture, repository};

use crate::{data, fails, render, succeeds};

/// With `folder` as its current and its temporary folder.
pub fn check(folder: &Path, options: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ashfx"));
    command.arg("check").args(options).current_dir(folder).env("TMPDIR", folder);
    command
}

/// The checks of the first device, in a run that must pass under validation and write nothing.
fn passed_checks(options: &[&str]) -> Vec<Value> {
    let folder = tempfile::tempdir().unwrap();
    let output = check(folder.path(), options).arg("--json").output().unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(output.status.success() && report["passed"] == true, "{report:#}");
    assert!(report["devices"][0]["validation"].is_string() && report["pictures"].is_null());
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    let checks = report["devices"][0]["checks"].as_array().unwrap();
    assert!(checks.iter().all(|it| it["result"] == "passed"), "{report:#}");
    checks.clone()
}

#[test]
fn a_right_frame_passes_and_nothing_is_written() {
    assert_eq!(passed_checks(&["--only", "reference/stack"]).len(), 1);
}

#[test]
fn the_whole_run_passes() {
    let checks = passed_checks(&[]);
    assert_eq!(checks.iter().filter(|it| it["frame_ms"].as_f64() > Some(0.0)).count(), 16);
}

#[test]
fn a_wrong_frame_fails_and_its_pictures_go_in_a_new_folder() {
    for name in ["reference/stack", "random/rgba8-x1"] {
        let folder = tempfile::tempdir().unwrap();
        let at = |name: &str| folder.path().join(name);
        fs::write(at("ashfx-check-1"), "the user's").unwrap();
        let output = check(folder.path(), &["--only", name, "--copy", "once"]).output().unwrap();
        let report = String::from_utf8(output.stdout).unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert!(report.contains(&format!("FAILED {name}: ")) && report.contains("ashfx-check-2"));
        assert_eq!(fs::read(at("ashfx-check-1")).unwrap(), b"the user's");

        let kept = at("ashfx-check-2").join(format!("device-1-{}", name.replace('/', "-")));
        let [expected, drawn, difference] =
            ["expected.png", "drawn.png", "difference.png"].map(|it| Picture::open(&kept.join(it)));
        assert!(expected.differences(&drawn, 16) > 50);
        assert_eq!(difference.count(|pixel| pixel[0] > 0), expected.differences(&drawn, 0));
        succeeds(render(&kept.join("scene.toml"), &at("again.png")).args(["--copy", "once"]));
        assert_eq!(Picture::open(&at("again.png")), drawn);
    }
}

#[test]
fn it_says_when_there_is_no_layer_and_fails_when_there_is_no_device() {
    let folder = tempfile::tempdir().unwrap();
    let one = || check(folder.path(), &["--only", "reference/shockwave-wide"]);
    let report = succeeds(one().env("VK_LAYER_PATH", folder.path()));
    assert!(report.contains("off: the Khronos layer is not installed"), "{report}");
    assert!(fails(one().args(["--device", "abacus"])).contains("no device is called"));
    let no_drivers = ["VK_ICD_FILENAMES", "VK_DRIVER_FILES"].map(|it| (it, "none.json"));
    assert!(fails(one().envs(no_drivers)).contains("no Vulkan driver"));
}

#[test]
fn it_holds_every_reference_frame() {
    let names = fails(&mut check(&std::env::temp_dir(), &["--only", "nothing"]));
    for file in data("reference").read_dir().unwrap() {
        if let Some(name) = file.unwrap().file_name().to_str().unwrap().strip_suffix(".toml") {
            assert!(names.contains(&format!("reference/{name},")), "{name}");
        }
    }
}

#[test]
fn its_packed_explosion_is_the_stock_one() {
    let folder = tempfile::tempdir().unwrap();
    let [stock, packed] =
        [repository("clips/explosion.toml"), data("bench/explosion.ashfx")].map(|clip| {
            let (scene, out) = (folder.path().join("scene.toml"), folder.path().join("out.png"));
            let effect = format!(
                "kind = 'clip', clip = '{}', center = [80, 80], scale = 0.2",
                clip.display()
            );
            fs::write(
                &scene,
                format!("version = 1\nsize = [160, 160]\ntime = 0.2\neffect = [{{ {effect} }}]"),
            )
            .unwrap();
            succeeds(&mut render(&scene, &out));
            Picture::open(&out)
        });
    assert_eq!(stock.differences(&packed, 2), 0, "pack it again, as docs/testing.md says");
}
