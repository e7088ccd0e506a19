//! `--record`: each way of recording gives the same picture.

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde_json::Value;

use crate::{ashfx, data, fails, render, succeeds};

/// A benchmark scene at a fifth of its size.
fn small(name: &str, folder: &Path) -> PathBuf {
    let text = fs::read_to_string(data(&format!("bench/{name}.toml"))).unwrap();
    let above = format!("\"{}/../", data("bench").display()).replace('\\', "/");
    let text = text.replacen("[1920, 1080]", "[384, 216]", 1).replace("\"../", &above);
    let path = folder.join(name).with_extension("toml");
    fs::write(&path, text + "\n[view]\nscale = 0.2\n").unwrap();
    path
}

/// The file that `render` writes.
fn drawn(scene: &Path, way: &str, options: &[&str]) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("out.png");
    succeeds(render(scene, &out).args(["--record", way]).args(options));
    fs::read(out).unwrap()
}

fn assert_same(scene: &Path, ways: &[&str], options: &[&str]) {
    let whole = drawn(scene, "whole", options);
    for way in ways {
        assert!(drawn(scene, way, options) == whole, "{}, {way} {options:?}", scene.display());
    }
}

const BOTH: &[&str] = &["passes", "inside"];

#[test]
fn the_reference_scenes_have_the_same_bytes() {
    for name in ["cloak-turned", "manga-panel", "shockwave", "trail", "whirlpool"] {
        assert_same(&data(&format!("reference/{name}.toml")), BOTH, &[]);
    }
    assert_same(&data("reference/stack.toml"), &["passes"], &[]);
}

#[test]
fn the_benchmark_scenes_have_the_same_bytes() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["empty", "one-hit", "blur"] {
        assert_same(&small(name, folder.path()), BOTH, &[]);
    }
    for name in ["battle", "chain", "skirmish"] {
        assert_same(&small(name, folder.path()), &["passes"], &[]);
    }
}

#[test]
fn formats_samples_sources_sequences_and_copy_modes_have_the_same_bytes() {
    let same = |name: &str, options: &[&str]| {
        assert_same(&data(&format!("reference/{name}.toml")), BOTH, options);
    };
    same("whirlpool", &["--samples", "4", "--format", "rgba16f"]);
    same("cloak", &["--format", "hdr10", "--copy", "every-draw"]);
    same("trail", &["--frames", "3", "--separate", "--format", "bgra8-srgb"]);
}

#[test]
fn a_scene_that_needs_a_copy_inside_the_pass_is_refused_unless_it_copies_once() {
    let folder = tempfile::tempdir().unwrap();
    let (scene, out) = (data("reference/stack.toml"), folder.path().join("out.png"));
    for mut command in [render(&scene, &out), ashfx("plan", &scene), ashfx("bench", &scene)] {
        let message = fails(command.args(["--record", "inside"]));
        let words = ["shockwave", "reads colour that", "--copy once"];
        assert!(words.iter().all(|word| message.contains(word)), "{message}");
    }
    assert!(!out.exists());
    assert_same(&scene, BOTH, &["--copy", "once"]);
}

#[test]
fn a_plan_describes_each_pass_with_its_images() {
    let plan = |way| {
        let mut command = ashfx("plan", &data("bench/one-hit.toml"));
        command.args(["--record", way]).env("VK_ICD_FILENAMES", "none");
        let text = succeeds(&mut command);
        (text, succeeds(command.arg("--json")).parse::<Value>().unwrap())
    };
    let kinds = |json: &Value| -> Vec<_> {
        json["description"]["passes"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["kind"].clone())
            .collect()
    };
    let (text, json) = plan("passes");
    let line = "reads image 1, screen copy, in SHADER_READ_ONLY_OPTIMAL, stages FRAGMENT_SHADER, \
                accesses SHADER_READ";
    assert!(text.contains(line), "{text}");
    assert_eq!(kinds(&json), ["copy", "render", "barrier"]);
    assert_eq!(json["commands"], plan("whole").1["commands"]);
    let written = &json["description"]["passes"][0]["uses"][1];
    assert_eq!(written["state"]["layout"], "TRANSFER_DST_OPTIMAL");
    assert_eq!(written["state"]["accesses"][0], "TRANSFER_WRITE");
    let image = &json["description"]["images"][written["image"].as_u64().unwrap() as usize];
    assert_eq!(image["role"], "transient");
    assert_eq!(kinds(&plan("inside").1)[..3], ["copy", "barrier", "host"]);
}

#[test]
fn bench_times_each_way() {
    for way in BOTH {
        let mut command = ashfx("bench", &data("reference/shockwave.toml"));
        command.args(["--frames", "1", "--validate", "--json", "--record", way]);
        let rows: Value = succeeds(&mut command).parse().unwrap();
        let parts = rows[0]["parts"].as_array().unwrap();
        assert!(parts.iter().any(|part| part["label"] == "shockwave"), "{rows}");
    }
}

#[test]
fn the_hosts_pass_is_planned_even_with_nothing_to_draw() {
    let mut command = ashfx("plan", &data("bench/empty.toml"));
    assert!(succeeds(command.args(["--record", "inside"])).contains("the host's pass"));
    let plan: Value = succeeds(command.arg("--json")).parse().unwrap();
    let passes = plan["description"]["passes"].as_array().unwrap();
    assert_eq!(passes.iter().filter(|pass| pass["kind"] == "host").count(), 1);
}

#[test]
fn with_one_copy_a_shake_inside_the_pass_hides_no_effect() {
    let folder = tempfile::tempdir().unwrap();
    let sprite = "[[effect]]\nkind = 'sprite'\ncenter = [32, 32]\nsize = [30, 30]\n";
    let shake = "[[effect]]\nkind = 'shake'\n";
    let draw = |effects: &[&str], way| {
        let scene = folder.path().join("scene.toml");
        fs::write(
            &scene,
            format!("version = 1\nsize = [64, 64]\ntime = 0.3\n{}", effects.concat()),
        )
        .unwrap();
        drawn(&scene, way, &["--copy", "once"])
    };
    let inside = draw(&[sprite, shake], "inside");
    assert!(inside == draw(&[shake, sprite], "whole"));
    assert!(inside != draw(&[sprite], "whole") && inside != draw(&[shake], "whole"));
}
