//! The `ashfx` command, run as a user runs it.

#![allow(clippy::unwrap_used, reason = "a test's helpers may panic as the test does")]

mod artist_guide;
mod best_practices;
mod capture;
mod check;
mod cmake;
mod gifs;
mod godot_effects;
mod import;
mod pack;
mod packed_clips;
#[cfg(target_os = "linux")]
mod process;
mod projectile_page;
mod reactive_mask;
mod recording;
mod release;
mod render;
mod reports;
mod stock_clips;

use std::{
    path::{Path, PathBuf},
    process::Command,
};

fn data(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(path)
}

fn ashfx(subcommand: &str, scene: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ashfx"));
    command.arg(subcommand).arg(scene);
    command
}

fn render(scene: &Path, output: &Path) -> Command {
    let mut command = ashfx("render", scene);
    command.arg("--validate").arg("-o").arg(output);
    command
}

/// Its standard output.
fn succeeds(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Its one line of standard error.
fn fails(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!(
        (output.status.code(), output.stdout.len(), message.lines().count()),
        (Some(1), 0, 1),
        "{message}"
    );
    message
}
