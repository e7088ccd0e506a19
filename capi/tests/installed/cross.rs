//! CMake never builds for this machine when it was asked for another.

use std::{fs, path::Path, process::Command};

/// What CMake says as it refuses `options`.
fn refusal(name: &str, options: &[&str]) -> String {
    let build = Path::new(env!("CARGO_TARGET_TMPDIR")).join("capi").join(name);
    if build.exists() {
        fs::remove_dir_all(&build).unwrap();
    }
    let mut cmake = Command::new("cmake");
    cmake.args(["-S", env!("CARGO_MANIFEST_DIR"), "-B"]).arg(build).args(options);
    let output = cmake.output().unwrap();
    assert!(!output.status.success(), "{options:?} was accepted");
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn cross_compiling_needs_a_rust_target() {
    for options in [
        &["-DCMAKE_SYSTEM_NAME=FreeBSD"][..],
        &["-DCMAKE_OSX_ARCHITECTURES=arm64;x86_64"],
        #[cfg(target_arch = "x86_64")]
        &["-DCMAKE_C_FLAGS=-m32", "-DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY"],
    ] {
        let message = refusal("no-target", options);
        assert!(message.contains("set ASHFX_RUST_TARGET"), "{message}");
    }
}

#[test]
fn a_target_that_rust_does_not_know_is_refused() {
    let message = refusal("unknown-target", &["-DASHFX_RUST_TARGET=abacus"]);
    assert!(message.contains("abacus"), "{message}");
}
