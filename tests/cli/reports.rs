//! `ashfx plan`, `bench` and `info`.

use serde_json::Value;

use crate::{ashfx, data, succeeds};

const SCREEN: f64 = 1920.0 * 1080.0;

/// With no driver to be found, since a plan needs none.
fn plan(scene: &str, options: &[&str]) -> [f64; 5] {
    let mut command = ashfx("plan", &data(scene));
    let plan: Value = succeeds(command.arg("--json").args(options).env("VK_ICD_FILENAMES", "none"))
        .parse()
        .unwrap();
    ["draws", "passes", "copied_pixels", "barriers", "steps"].map(|key| plan[key].as_f64().unwrap())
}

#[test]
fn plans_pay_only_for_what_shows() {
    let [draws, passes, copied, ..] = plan("bench/battle.toml", &[]);
    assert!(draws == 64.0 && passes <= 8.0 && copied <= SCREEN, "{passes} passes, {copied} pixels");
    let [draws, _, copied, ..] = plan("bench/one-hit.toml", &[]);
    assert!(draws == 1.0 && copied <= 0.04 * SCREEN, "{copied} pixels");
    assert_eq!(plan("bench/empty.toml", &[]), [0.0; 5]);
    assert_eq!(plan("bench/waterfall.toml", &["--time", "1"])[4], 9.0);
}

#[test]
fn a_fight_in_the_world_takes_few_passes_and_one_shake() {
    let [_, passes, copied, ..] = plan("bench/skirmish.toml", &[]);
    assert!(passes <= 10.0 && copied <= 1.5 * SCREEN, "{passes} passes, {copied} pixels");
    let text = succeeds(&mut ashfx("plan", &data("bench/skirmish.toml")));
    assert_eq!(text.lines().filter(|line| line.contains("shake")).count(), 1, "{text}");
}

#[test]
fn a_full_screen_chain_copies_once_in_place_and_never_from_a_source() {
    assert!(plan("bench/chain.toml", &[])[2] <= SCREEN);
    assert_eq!(plan("bench/chain.toml", &["--separate"])[2], 0.0);
}

#[test]
fn a_scene_caps_the_steps_of_its_trail() {
    let [_, passes, _, barriers, steps] = plan("scenes/capped-trail.toml", &[]);
    assert_eq!([passes, barriers, steps], [3.0, 4.0, 2.0], "30 texels of fall");
}

#[test]
fn a_trail_catches_up_with_15_steps_in_a_pass() {
    // By then its paint has fallen 128 and 1,080 texels.
    for (time, expected) in [("1", [10.0, 11.0, 9.0]), ("9", [73.0, 74.0, 72.0])] {
        let [_, passes, _, barriers, steps] = plan("bench/waterfall.toml", &["--time", time]);
        assert_eq!([passes, barriers, steps], expected);
    }
}

#[test]
fn the_baselines_copy_whole_screens() {
    assert_eq!(plan("reference/stack.toml", &["--copy", "every-draw"])[2], 4.0 * 320.0 * 180.0);
    assert_eq!(plan("reference/stack.toml", &["--copy", "once"])[2], 320.0 * 180.0);
}

#[test]
fn a_plan_reads_as_waves_of_commands() {
    let text = succeeds(&mut ashfx("plan", &data("bench/one-hit.toml")));
    let words: Vec<_> = text.lines().map(|line| line.split_whitespace().next().unwrap()).collect();
    assert_eq!(words, ["wave", "barrier", "copy", "barrier", "pass", "draw", "barrier", "1"]);
    assert!(text.contains("loaded and stored"), "{text}");
}

#[test]
fn a_plan_and_a_bench_name_the_layers_of_a_clip() {
    let folder = tempfile::tempdir().unwrap();
    let clip = folder.path().join("puff.toml");
    let text = "version = 1\nduration = 9\nsize = [32, 32]
        [[effect]]\nkind = 'sprite'\nsize = [8, 8]\nname = \"two\\nlines\"";
    std::fs::write(&clip, text).unwrap();
    let plan = succeeds(&mut ashfx("plan", &clip));
    assert!(plan.contains("draw sprite in puff / two\\nlines, 8x8"), "{plan}");
    let plan: Value = serde_json::from_str(&succeeds(ashfx("plan", &clip).arg("--json"))).unwrap();
    let draw = plan["commands"].as_array().unwrap().iter().find(|it| it["kind"] == "draw");
    assert_eq!(draw.unwrap()["names"], serde_json::json!(["puff", "two\nlines"]));

    let rows = succeeds(ashfx("bench", &clip).args(["--frames", "1", "--json"]));
    let rows: Value = serde_json::from_str(&rows).unwrap();
    assert_eq!(rows[0]["parts"][0]["label"], "puff / two\nlines");
}

#[test]
fn bench_reports_every_figure_for_every_scene() {
    let mut command = ashfx("bench", &data("reference/stack.toml"));
    command.arg(data("reference/trail.toml")).args(["--frames", "2", "--validate"]);
    let table = succeeds(&mut command);
    assert!(
        ["shockwave", "cloak", "copy", "steps", "x floor"].iter().all(|word| table.contains(word)),
        "{table}"
    );

    let rows: Vec<Value> = serde_json::from_str(&succeeds(command.arg("--json"))).unwrap();
    assert!(rows.len() == 2 && rows[1]["scene"].as_str().unwrap().ends_with("trail.toml"));
    for key in [
        "frame_ms",
        "floor_ms",
        "every_draw_ms",
        "once_ms",
        "record_us",
        "built_pipelines",
        "new_renderer_ms",
    ] {
        assert!(rows.iter().all(|row| row[key].as_f64().unwrap() > 0.0), "{key}");
    }
    let short: Value = serde_json::from_str(&succeeds(command.arg("--frame-only"))).unwrap();
    assert!(short[0]["frame_ms"].as_f64().unwrap() > 0.0 && short[0]["floor_ms"].is_null());
    let info = succeeds(std::process::Command::new(env!("CARGO_BIN_EXE_ashfx")).arg("info"));
    assert!(
        info.contains(rows[0]["device"].as_str().unwrap()) && info.contains("rgba16f"),
        "{info}"
    );
}
