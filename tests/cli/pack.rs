//! `ashfx pack`.

use std::fs;

use crate::{ashfx, data, fails, render, succeeds};

#[test]
fn it_writes_the_same_bytes_each_time_and_a_failure_leaves_them() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    let [first, second] = [data("clips"), data("godot/../clips")].map(|working_folder| {
        let mut command = ashfx("pack", "every-key.toml".as_ref());
        succeeds(command.current_dir(working_folder).arg("-o").arg(at("a.ashfx")));
        fs::read(at("a.ashfx")).unwrap()
    });
    assert!(first == second);
    succeeds(&mut render(&at("a.ashfx"), &at("a.png")));

    let message = fails(ashfx("pack", &data("bench/one-hit.toml")).arg("-o").arg(at("a.ashfx")));
    assert!(message.contains("not a clip"), "{message}");
    assert!(fs::read(at("a.ashfx")).unwrap() == first);

    fs::write(at("b.toml"), "version = 1\nduration = 1").unwrap();
    assert!(
        fails(ashfx("pack", &at("b.toml")).arg("-o").arg(at("b.toml"))).contains("made from it")
    );
    fs::write(at("a.ashfx"), &first[..500]).unwrap();
    assert!(fails(&mut ashfx("plan", &at("a.ashfx"))).contains("cut off after 500 bytes"));
}
