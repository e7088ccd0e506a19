//! Installs the library as its manual says, then builds and runs `consumer/` against that.

#![allow(clippy::unwrap_used, reason = "a test's helpers may panic as the test does")]

mod clips;
mod cross;
mod every_parameter;
mod manual;

use std::{fs, path::Path, process::Command};

fn run(command: &mut Command) {
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    assert!(output.status.success(), "{command:?} failed:\n{stdout}\n{stderr}");
    print!("{stdout}");
}

fn configure_and_build(source: &Path, build: &Path, options: &[String]) {
    run(Command::new("cmake").arg("-S").arg(source).arg("-B").arg(build).args(options));
    run(Command::new("cmake").arg("--build").arg(build).args(["--parallel", "2"]));
}

#[test]
fn c_and_cpp_hosts_work_with_the_installed_library() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR"));
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let [library, installed, moved, consumer] =
        ["library", "installed", "moved", "consumer"].map(|name| scratch.join("capi").join(name));

    let options = ["-DASHFX_CARGO_PROFILE=dev".into(), format!("-DASHFX_CARGO={}", env!("CARGO"))];
    configure_and_build(source, &library, &options);
    run(Command::new("cmake").arg("--install").arg(&library).arg("--prefix").arg(&installed));

    // The package files must not depend on where they were installed.
    if moved.exists() {
        fs::remove_dir_all(&moved).unwrap();
    }
    fs::rename(&installed, &moved).unwrap();
    assert!(moved.join("share/doc/ashfx/docs/guide-cpp.md").exists());
    assert_eq!(support::links::broken_links(&moved), [""; 0]);

    let options = [format!("-DCMAKE_PREFIX_PATH={}", moved.display())];
    configure_and_build(&source.join("tests/consumer"), &consumer, &options);
    clips::pack(&consumer);
    let flags = ["--output-on-failure", "--no-tests=error"];
    run(Command::new("ctest").arg("--test-dir").arg(&consumer).args(flags));
    clips::compare(&consumer);
    every_parameter::compare(&consumer);
}
