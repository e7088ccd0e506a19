//! What the examples say when they cannot run.

use std::{fs, process::Command};

use super::{
    display::Display,
    program::{EXAMPLES, Program, executable},
};

fn assert_one_sentence(display: &Display, command: &mut Command, expected: &str) {
    let mut program = Program::start(display, command.args(["--frames", "1"]));
    assert_eq!(program.wait_for_exit().code(), Some(1), "{command:?}");
    let log = program.log();
    assert!(log.contains(expected) && log.lines().count() == 1, "{command:?}: {log}");
}

#[test]
fn with_no_display_each_says_so() {
    let display = Display::start();
    for name in EXAMPLES {
        assert_one_sentence(
            &display,
            display.command(executable(name)).env_remove("DISPLAY"),
            "no display",
        );
    }
}

#[test]
fn with_no_driver_each_says_so() {
    let display = Display::start();
    let nowhere =
        ["VK_ICD_FILENAMES", "VK_DRIVER_FILES"].map(|name| (name, display.file("none.json")));
    for name in EXAMPLES {
        assert_one_sentence(
            &display,
            display.command(executable(name)).envs(nowhere.clone()),
            if name == "minimal" { "no Vulkan 1.1 driver" } else { "no Vulkan driver" },
        );
    }
}

#[test]
fn with_a_broken_loader_each_says_why() {
    let display = Display::start();
    fs::write(display.file("libvulkan.so.1"), "cut").unwrap();
    for name in ["minimal", "manga"] {
        let mut command = display.command(executable(name));
        command.env("LD_LIBRARY_PATH", display.file(""));
        assert_one_sentence(&display, &mut command, "libvulkan.so.1: file too short");
    }
}

#[test]
fn a_missing_validation_layer_fails_the_run() {
    let display = Display::start();
    for name in ["minimal", "manga"] {
        let mut command = display.command(executable(name));
        command.arg("--validate").env("VK_LAYER_PATH", display.file("none"));
        assert_one_sentence(&display, &mut command, "validation layer");
    }
}

#[test]
fn a_validation_message_fails_the_run_and_spares_the_old_screenshot() {
    let display = Display::start();
    fs::write(display.file("old.png"), "old").unwrap();
    for name in ["minimal", "manga"] {
        let mut command = display.command(executable(name));
        command.args(["--validate", "--frames", "1", "--screenshot", "old.png"]);
        // These checks have advice for any program, such as not to make small allocations.
        command.env("VK_LAYER_ENABLES", "VK_VALIDATION_FEATURE_ENABLE_BEST_PRACTICES_EXT");
        let mut program = Program::start(&display, &mut command);
        assert_eq!(program.wait_for_exit().code(), Some(1), "{name}");
        assert!(program.log().contains("error: validation gave"), "{}", program.log());
        assert_eq!(fs::read(display.file("old.png")).unwrap(), b"old");
    }
}

#[test]
fn the_playground_names_a_scene_that_it_cannot_open() {
    let display = Display::start();
    fs::write(display.file("bad.toml"), "version = 1\nsize = 3").unwrap();
    let mut program = Program::example(&display, "playground", "bad.toml");
    assert_eq!(program.wait_for_exit().code(), Some(1));
    assert!(program.log().contains("error: bad.toml, line 2"), "{}", program.log());
}
