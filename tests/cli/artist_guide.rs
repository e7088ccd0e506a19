//! The commands of `docs/guide-artist.md`, run in a folder that is laid out like the SDK.

use std::{fs, path::Path, process::Command};

use crate::{data, render, succeeds};

const PAGE: &str = include_str!("../../docs/guide-artist.md");

fn commands() -> impl Iterator<Item = &'static str> {
    PAGE.split("```sh").skip(1).flat_map(|rest| rest.split("```").next().unwrap().trim().lines())
}

fn copy_files(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for file in from.read_dir().unwrap().map(Result::unwrap) {
        fs::copy(file.path(), to.join(file.file_name())).unwrap();
    }
}

#[test]
fn its_commands_end_with_a_packed_burst_of_sparks() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    copy_files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("clips"), &at("share/ashfx/clips"));
    // Godot 4.6 saved this scene, with the properties in the page's table.
    copy_files(&data("guide"), &at("godot"));
    fs::write(at("godot/project.godot"), "config_version=5\n").unwrap();

    for line in commands() {
        let mut words: Vec<_> = line.split_whitespace().collect();
        // A debug build takes a second for each frame of a GIF.
        if let Some(option) = words.iter().position(|word| *word == "--frames") {
            words[option + 1] = "1";
        }
        match words[..] {
            ["cp", "-r", from, to] => copy_files(&at(from), &at(to)),
            ["bin/ashfx", ref arguments @ ..] => {
                let mut command = Command::new(env!("CARGO_BIN_EXE_ashfx"));
                let output = command.args(arguments).current_dir(&folder).output().unwrap();
                let is_silent = output.stdout.is_empty() && output.stderr.is_empty();
                assert!(output.status.success() && is_silent, "{line}: {output:?}");
            }
            _ => panic!("the test cannot run `{line}`"),
        }
    }

    let slash = fs::read_to_string(at("effects/sword-slash.toml")).unwrap();
    assert!(slash.contains("#2a8cff") && PAGE.contains("#2a8cff"), "the color to change");
    succeeds(render(&at("sparks.ashfx"), &at("sparks.png")).args(["--time", "0.2"]));
    let frame = image::open(at("sparks.png")).unwrap().into_rgb8();
    // Nothing in the city behind them is green.
    let green = frame.pixels().filter(|pixel| pixel[1] > 180 && pixel[1] > pixel[0].max(pixel[2]));
    assert!(green.count() > 3000);
}
