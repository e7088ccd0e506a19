//! Compiling `.frag` files at run time, and noticing that they were saved.

use std::{fs, thread, time::Duration};

use ashfx::{Error, FileWatcher, GlslEffect, ParameterKind, Parameters, Renderer};

use crate::repository;

#[test]
fn parameters_come_from_the_spirv_and_the_pragmas() {
    let fx = &mut Renderer::without_device().unwrap();
    let mut haze = GlslEffect::load(fx, repository("examples/heat-haze/haze.frag")).unwrap();
    let [glow, strength, _] = &haze.parameters()[..] else { panic!() };
    assert_eq!(
        (glow.name(), glow.kind(), glow.default_value()),
        ("glow", ParameterKind::Rgb, Some(&[0.16, 0.05, 0.0][..]))
    );
    assert_eq!((strength.range(), strength.about()), (0.0..=16.0, "The greatest push, in pixels."));
    assert!(matches!(haze.set("heat", &[1.0]), Err(Error::UnknownParameter { .. })));
}

#[test]
fn a_shader_that_does_not_fit_is_refused_by_name() {
    let (fx, folder) = (&mut Renderer::without_device().unwrap(), tempfile::tempdir().unwrap());
    let path = folder.path().join("mine.frag");
    for (declaration, cause) in [
        ("struct S { float a; }; layout(push_constant) uniform P { S turn; } p;", "not a struct"),
        ("layout(push_constant) uniform P { vec4 many[65]; } p;", "1040 bytes of push constants"),
        ("layout(set = 0, binding = 9) uniform sampler2D extra;", "unknown set 0, binding 9"),
        ("ASHFX_TEXTURE(12, thirteenth);", "unknown set 0, binding 28"),
        ("layout(location = 1) in vec3 normal;", "an input that nothing feeds"),
        ("const double wide = 1.0lf; double kept = wide;", "no optional feature"),
        (
            "#pragma ashfx param heat default 1",
            "mine.frag:3: the shader has no push constant or texture `heat`",
        ),
        ("#pragma ashfx blend overlay", "mine.frag:3: expected one of: replace,"),
        ("#include \"gone.glsl\"", "gone.glsl"),
        ("oops", "mine.frag:3"),
    ] {
        fs::write(&path, format!("\u{feff}#version 450\r\n#include \"ashfx.glsl\"\r\n{declaration}\r\nvoid main() {{ ashfx_color = vec4(1); }}")).unwrap();
        let message = GlslEffect::load(fx, &path).unwrap_err().to_string();
        assert!(message.contains(cause), "{declaration}\n{message}");
    }
}

#[test]
fn a_shader_may_compute_with_the_librarys_constants() {
    let folder = tempfile::tempdir().unwrap();
    let body = "layout(push_constant) uniform P { float gain; } p;\n\
        void main() { ashfx_color = vec4(!ashfx_linear_target && ashfx_variant < 2u ? p.gain : 0.0); }";
    fs::write(folder.path().join("a.frag"), format!("#version 450\n#include <ashfx.glsl>\n{body}"))
        .unwrap();
    let effect =
        GlslEffect::load(&mut Renderer::without_device().unwrap(), folder.path().join("a.frag"));
    assert_eq!(effect.unwrap().get("gain"), Some(vec![0.0]));
}

#[test]
fn saves_are_noticed_in_place_and_by_renaming() {
    let folder = tempfile::tempdir().unwrap();
    let [path, temporary] =
        ["my effect.frag", "my effect.frag~"].map(|name| folder.path().join(name));
    fs::write(&path, "").unwrap();
    let mut watcher = FileWatcher::new().unwrap();
    watcher.watch(&path).unwrap();
    let mut next_change = || {
        let mut poll = || {
            thread::sleep(Duration::from_millis(50));
            watcher.changed()
        };
        let first = (0..600).map(|_| poll()).find(|changed| !changed.is_empty());
        while !poll().is_empty() {}
        first
    };
    for by_renaming in [true, true, false] {
        fs::write(if by_renaming { &temporary } else { &path }, "new").unwrap();
        if by_renaming {
            fs::rename(&temporary, &path).unwrap();
        }
        assert_eq!(next_change(), Some(vec![path.clone()]));
    }
    fs::read(&path).and_then(|_| fs::write(&temporary, "another file")).unwrap();
    thread::sleep(Duration::from_millis(100));
    assert!(watcher.changed().is_empty());
}

#[test]
fn saves_are_noticed_after_the_folder_is_deleted_or_moved_away() {
    let root = tempfile::tempdir().unwrap();
    let top = root.path().join("assets");
    let path = top.join("shaders/a.frag");
    let save = |text: &str| {
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(&path, text)).unwrap();
    };
    save("");
    let mut watcher = FileWatcher::new().unwrap();
    watcher.watch(&path).unwrap();
    for round in 0..4 {
        match round % 2 {
            0 => fs::remove_dir_all(&top).unwrap(),
            _ => fs::rename(&top, root.path().join(round.to_string())).unwrap(),
        }
        if round < 2 {
            assert!(watcher.changed().is_empty(), "a missing file is not worth loading");
        }
        for text in ["back again", "saved once more"] {
            save(text);
            assert_eq!(watcher.changed(), [path.as_path()], "{round}: {text}");
        }
    }
}

#[test]
fn a_parameter_has_both_its_names_in_an_effect_and_in_its_instance() {
    let fx = &mut Renderer::without_device().unwrap();
    let mut haze = GlslEffect::load(fx, repository("examples/heat-haze/haze.frag")).unwrap();
    haze.set("params.strength", &[3.0]).and(haze.set("reach", &[9.0])).unwrap();
    haze.reload(fx).unwrap();
    let instance = haze.instance();
    for name in ["strength", "params.strength"] {
        assert_eq!([haze.get(name), instance.get(name)], [Some(vec![3.0]), Some(vec![3.0])]);
    }
    assert_eq!(instance.get("reach"), Some(vec![9.0]));
}
