//! `--capture`, read back with RenderDoc's own tools.

use crate::{ashfx, data, fails};

/// The capture of a file in `tests/data`, as XML.
#[cfg(not(target_vendor = "apple"))]
fn capture_of(scene: &str) -> String {
    use std::{fs, process::Command};

    use crate::succeeds;

    let folder = tempfile::tempdir().unwrap();
    let [out, capture, xml] =
        ["out.png", "my frame.rdc", "frame.xml"].map(|name| folder.path().join(name));
    succeeds(ashfx("render", &data(scene)).arg("-o").arg(&out).arg("--capture").arg(&capture));
    succeeds(
        Command::new("renderdoccmd")
            .args(["convert", "-c", "xml", "-f"])
            .arg(&capture)
            .arg("-o")
            .arg(&xml),
    );
    assert!(out.exists());
    fs::read_to_string(xml).unwrap()
}

#[cfg(not(target_vendor = "apple"))]
#[test]
fn a_captured_draw_is_under_its_clip_and_its_layer() {
    let xml = capture_of("clips/every-key.toml");
    let (mut open, mut drawn) = (Vec::new(), Vec::new());
    for chunk in xml.split("<chunk ").skip(1) {
        let is_call = |name: &str| chunk.lines().next().unwrap().contains(name);
        if is_call("vkCmdBeginDebugUtilsLabelEXT") {
            let (before, _) = chunk.split_once("</string>").unwrap();
            open.push(before.rsplit_once('>').unwrap().1);
        } else if is_call("vkCmdEndDebugUtilsLabelEXT") {
            open.pop().unwrap();
        } else if is_call("vkCmdDraw") {
            drawn.push(open.join(">"));
        }
    }
    assert!(open.is_empty());
    for layer in ["cloak", "trail>steps", "trail", "hero", "glow.frag", "shockwave"] {
        let names = format!(">every-key>{layer}");
        assert!(drawn.iter().any(|path| path.ends_with(&names)), "{layer} in {drawn:?}");
    }
}

#[cfg(not(target_vendor = "apple"))]
#[test]
fn a_capture_has_labels_and_names() {
    let xml = capture_of("scenes/every-key.toml");
    let labels = [
        "ashfx",
        "wave 0",
        "wave 1",
        "copy",
        "steps",
        "shockwave",
        "sprite: background",
        "whirlpool: the \"deep\" end",
        "haze.frag",
    ];
    let names = [
        "ashfx screen copy R8G8B8A8_UNORM",
        "ashfx canvas ping",
        "ashfx depth buffer",
        "ashfx figure.png",
        "ashfx manga variant 0, R8G8B8A8_UNORM x1",
        "ashfx sprite variant 0, R8G8B8A8_UNORM x1 D32_SFLOAT",
    ];
    for text in labels.into_iter().chain(names) {
        assert!(xml.contains(&format!(">{text}</string>")), "{text}");
    }
    let count = |call: &str| xml.matches(&format!("name=\"{call}\"")).count();
    assert_eq!(count("vkCmdBeginDebugUtilsLabelEXT"), count("vkCmdEndDebugUtilsLabelEXT"));
    // All but the few objects of the command's own host have names.
    let made: usize = [
        "Image",
        "ImageView",
        "Buffer",
        "Framebuffer",
        "RenderPass",
        "GraphicsPipelines",
        "Sampler",
    ]
    .map(|kind| count(&format!("vkCreate{kind}")))
    .iter()
    .sum();
    assert!(made > 40 && count("vkSetDebugUtilsObjectNameEXT") >= made - 3, "{made}");
}

#[test]
fn without_renderdoc_it_says_what_to_install() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = ashfx("render", &data("reference/manga.toml"));
    command
        .arg("-o")
        .arg(folder.path().join("out.png"))
        .arg("--capture")
        .arg(folder.path().join("out.rdc"));
    assert!(
        fails(command.env("VK_LOADER_LAYERS_DISABLE", "~implicit~")).contains("needs RenderDoc")
    );
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}
