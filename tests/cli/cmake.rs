//! The CMake function that packs clips.

use std::{
    fs,
    path::Path,
    process::{Command, Output},
    time::{Duration, SystemTime},
};

use support::repository;

use crate::{data, succeeds};

const SHADER: &str = "#version 450\n#include \"ashfx.glsl\"\n#include \"tint.glsl\"
void main() { ashfx_color = TINT; }";

fn configure(source: &Path, command: &str, arguments: &str) -> Output {
    let function = repository("capi/cmake/ashfx-pack-clips.cmake");
    let project = format!(
        "cmake_minimum_required(VERSION 3.21)\nproject(game LANGUAGES NONE)
        include([[{}]])\nashfx_pack_clips(clips {arguments})",
        function.display()
    );
    fs::write(source.join("CMakeLists.txt"), project).unwrap();
    let mut cmake = Command::new("cmake");
    cmake.current_dir(source).args(["-B", "build", &format!("-DASHFX_COMMAND={command}")]);
    cmake.output().unwrap()
}

#[test]
fn a_clip_is_packed_again_when_one_of_its_files_changes() {
    let folder = tempfile::Builder::new().prefix("my game").tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    let clip = |effect: &str| format!("version = 1\nduration = 1\neffect = [{{ {effect} }}]");
    fs::write(at("tint.glsl"), "#define TINT vec4(1.0)").unwrap();
    fs::write(at("glow.frag"), SHADER).unwrap();
    fs::copy(data("reference/ring.png"), at("ring #1 $.png")).unwrap();
    let sprite = "kind = 'sprite', sprite = 'ring #1 $.png', size = [8, 8]";
    fs::write(at("glow.toml"), clip("kind = 'shader', shader = 'glow.frag'")).unwrap();
    fs::write(at("ring.toml"), clip(sprite)).unwrap();
    fs::write(at("both.v2.toml"), clip("kind = 'clip', clip = 'ring.toml'")).unwrap();
    let arguments = "CLIPS glow.toml both.v2.toml OUTPUT_DIR packed";
    let configured = configure(folder.path(), env!("CARGO_BIN_EXE_ashfx"), arguments);
    assert!(configured.status.success(), "{configured:?}");

    let packed_by_build = || {
        let log = succeeds(Command::new("cmake").arg("--build").arg(at("build")));
        ["glow", "both.v2"].map(|name| log.contains(&format!("Packing {name}.ashfx")))
    };
    let touch = |name: &str| {
        // Some file systems keep times coarsely.
        std::thread::sleep(Duration::from_millis(20));
        let file = fs::File::options().write(true).open(at(name)).unwrap();
        file.set_modified(SystemTime::now()).unwrap();
        std::thread::sleep(Duration::from_millis(20));
    };
    assert_eq!(packed_by_build(), [true, true]);
    assert_eq!(packed_by_build(), [false, false]);
    touch("tint.glsl");
    assert_eq!(packed_by_build(), [true, false]);
    touch("ring #1 $.png");
    assert_eq!(packed_by_build(), [false, true]);

    let before = fs::read(at("build/packed/both.v2.ashfx")).unwrap();
    fs::write(at("ring.toml"), clip("kind = 'shockwave', size = [8, 8]")).unwrap();
    fs::remove_file(at("ring #1 $.png")).unwrap();
    assert_eq!(packed_by_build(), [false, true]);
    assert!(fs::read(at("build/packed/both.v2.ashfx")).unwrap() != before);
}

#[test]
fn a_mistake_is_named() {
    for (command, arguments, expected) in [
        ("", "CLIPS a.toml", "from the SDK"),
        ("ashfx", "a.toml", "Write ashfx_pack_clips"),
        ("ashfx", "CLIPS a.toml b/a.tscn", "Two clips"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let output = configure(folder.path(), command, arguments);
        let message = String::from_utf8(output.stderr).unwrap();
        let message = message.split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(!output.status.success() && message.contains(expected), "{message}");
    }
}
