//! The command as a process: how it finds Vulkan, how it ends on Ctrl-C, and how much memory it takes.

use std::{
    fs,
    io::{BufRead, BufReader, Read},
    os::unix::process::{CommandExt, ExitStatusExt},
    path::Path,
    process::{Command, Stdio},
    thread,
    time::Duration,
};

use crate::{ashfx, check::check, data, fails, render, succeeds};

#[test]
fn ctrl_c_leaves_only_whole_files() {
    for name in ["out.gif", "frame-%d.png"] {
        let folder = tempfile::tempdir().unwrap();
        let mut command = render(&data("cases/gif-60fps/scene.toml"), &folder.path().join(name));
        // SAFETY: `signal` may be called after a fork. A background job would ignore Ctrl-C.
        unsafe {
            command.pre_exec(|| {
                libc::signal(libc::SIGINT, libc::SIG_DFL);
                Ok(())
            })
        };
        let mut child = command.args(["--frames", "100000"]).spawn().unwrap();
        let files = || folder.path().read_dir().unwrap().map(|file| file.unwrap().path());
        let maps = format!("/proc/{}/maps", child.id());
        let is_under_way = || match name {
            "out.gif" => fs::read_to_string(&maps).unwrap().contains("libvulkan"),
            _ => files().count() > 3,
        };
        while child.try_wait().unwrap().is_none() && !is_under_way() {
            thread::sleep(Duration::from_millis(1));
        }
        // SAFETY: it only sends a signal, to a child that has not been waited for.
        unsafe { libc::kill(child.id() as i32, libc::SIGINT) };
        assert_eq!(child.wait().unwrap().signal(), Some(libc::SIGINT));
        assert!(files().all(|file| image::open(file).is_ok()), "{:?}", files().collect::<Vec<_>>());
    }
}

#[test]
fn ctrl_c_ends_a_check_and_leaves_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = check(folder.path(), &["--copy", "once", "--only", "random"]);
    // SAFETY: as above.
    unsafe {
        command.pre_exec(|| {
            libc::signal(libc::SIGINT, libc::SIG_DFL);
            Ok(())
        })
    };
    let mut child = command.process_group(0).stderr(Stdio::piped()).spawn().unwrap();
    let mut progress = BufReader::new(child.stderr.take().unwrap());
    // It has pictures to keep by then.
    progress
        .by_ref()
        .lines()
        .find(|line| line.as_ref().unwrap().ends_with("failed"))
        .unwrap()
        .unwrap();
    // SAFETY: it only sends a signal, to the group of a child that has not been waited for.
    unsafe { libc::kill(-(child.id() as i32), libc::SIGINT) };
    assert_eq!(child.wait().unwrap().signal(), Some(libc::SIGINT));
    // This ends once the device's process has gone too.
    progress.read_to_end(&mut Vec::new()).unwrap();
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_check_goes_on_to_the_next_device_after_a_crash() {
    let folder = tempfile::tempdir().unwrap();
    let manifest = r#"{ "file_format_version": "1.0.0",
        "ICD": { "library_path": "libvulkan_lvp.so", "api_version": "1.1.0" } }"#;
    let drivers = ["one.json", "two.json"].map(|name| folder.path().join(name));
    drivers.iter().for_each(|path| fs::write(path, manifest).unwrap());
    let drivers = std::env::join_paths(drivers).unwrap();
    let mut command = check(folder.path(), &["--only", "reference/shockwave-wide"]);
    command.env("VK_ICD_FILENAMES", &drivers).env("VK_DRIVER_FILES", &drivers);
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    let parent = format!("PPid:\t{}\n", child.id());
    let worker = loop {
        assert!(child.try_wait().unwrap().is_none(), "it started no process");
        let names = fs::read_dir("/proc").unwrap().flatten().map(|it| it.file_name());
        let mut ids = names.filter_map(|name| name.to_str()?.parse::<i32>().ok());
        let status = |id| fs::read_to_string(format!("/proc/{id}/status")).unwrap_or_default();
        if let Some(id) = ids.find(|&id| status(id).contains(&parent)) {
            break id;
        }
        thread::sleep(Duration::from_millis(1));
    };
    // SAFETY: it only sends a signal, to a process that this test's child has just started.
    unsafe { libc::kill(worker, libc::SIGKILL) };
    let output = child.wait_with_output().unwrap();
    let report = String::from_utf8(output.stdout).unwrap();
    let (first, second) = report.split_once("Device 2").unwrap();
    assert!(first.contains("it crashed") && second.contains("1 of 1 checks passed"), "{report}");
    assert_eq!(output.status.code(), Some(1));
}

#[test]
fn a_malformed_scene_of_16_mb_is_refused_within_a_gigabyte() {
    let folder = tempfile::tempdir().unwrap();
    let scene = folder.path().join("scene.toml");
    for item in ["{a.a.a.a.a=0},", "[[[[0]]]],"] {
        fs::write(&scene, format!("x = [{}]", item.repeat(16_000_000 / item.len()))).unwrap();
        assert!(fails(&mut within_a_gigabyte(ashfx("plan", &scene))).contains("unknown key `x`"));
    }
}

#[test]
fn a_picture_too_large_for_the_memory_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    let mut encoder = png::Encoder::new(fs::File::create(at("vast.png")).unwrap(), 16_384, 16_384);
    encoder.set_depth(png::BitDepth::One);
    encoder.write_header().unwrap().write_image_data(&vec![0; 16_384 * 16_384 / 8]).unwrap();
    for keys in ["background = 'vast.png'", "size = [16384, 16384]"] {
        fs::write(at("scene.toml"), format!("version = 1\n{keys}")).unwrap();
        let mut command = ashfx("render", &at("scene.toml"));
        command.arg("-o").arg(at("out.png"));
        let message = fails(&mut within_a_gigabyte(command));
        assert!(message.to_lowercase().contains("memory"), "{message}");
    }
}

fn within_a_gigabyte(mut command: Command) -> Command {
    let limit = libc::rlimit { rlim_cur: 1_000_000_000, rlim_max: 1_000_000_000 };
    // SAFETY: `setrlimit` is one system call, which may be made after a fork.
    unsafe {
        command.pre_exec(move || match libc::setrlimit(libc::RLIMIT_DATA, &limit) {
            0 => Ok(()),
            _ => Err(std::io::Error::last_os_error()),
        })
    };
    command
}

/// The most memory that rendering takes, in KiB.
fn peak_memory(scene: &Path, frames: u32) -> i64 {
    let folder = tempfile::tempdir().unwrap();
    let mut command = ashfx("render", scene);
    command.arg("-o").arg(folder.path().join("%d.png")).args(["--frames", &frames.to_string()]);
    // Compiling must take as much memory in one run as in the next.
    let child = command.env("MESA_SHADER_CACHE_DISABLE", "true").spawn().unwrap().id() as i32;
    let mut status = 0;
    // SAFETY: `rusage` is plain numbers, and nothing else waits for this child.
    let usage = unsafe {
        let mut usage = std::mem::zeroed();
        assert_eq!(libc::wait4(child, &mut status, 0, &mut usage), child);
        usage
    };
    assert_eq!(status, 0);
    usage.ru_maxrss
}

/// Mesa 22.3 can compile such a shader for its uniforms in every frame, and keep every copy.
#[test]
fn memory_is_flat_under_shaders_that_branch_on_uniforms() {
    for name in ["cloak", "branch"] {
        let scene = data(&format!("cases/lavapipe-leak/{name}.toml"));
        let (few, many) = (peak_memory(&scene, 2), peak_memory(&scene, 60));
        assert!(many < few + 30_000, "{name}: {few} KiB, then {many}");
    }
}

#[test]
fn a_broken_loader_is_reported_unless_the_sdk_has_one() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("libvulkan.so.1"), "cut").unwrap();
    let mut info = Command::new(env!("CARGO_BIN_EXE_ashfx"));
    info.arg("info").env("LD_LIBRARY_PATH", folder.path()).env("VULKAN_SDK", folder.path());
    let message = fails(&mut info);
    assert!(message.ends_with("libvulkan.so.1: file too short\n"), "{message}");

    // This system's loader, where the SDK for macOS has its own.
    let loader = succeeds(Command::new("cc").arg("-print-file-name=libvulkan.so.1"));
    fs::create_dir(folder.path().join("lib")).unwrap();
    fs::copy(loader.trim(), folder.path().join("lib/libvulkan.1.dylib")).unwrap();
    succeeds(&mut info);
}
