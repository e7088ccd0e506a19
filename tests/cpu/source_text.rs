//! Shaders as editors and web pages leave them: any character, line ending or encoding.

use std::{fs, path::Path};

use ashfx::{GlslEffect, Parameters, Renderer};

const GLSL: &str = "#version 450
#include \"ashfx.glsl\"
// Größe
#pragma region Größe 99999999999 \"it's
#pragma ashfx param a \\
    default 0.5 // Größe
layout(push_constant) uniform P { float a; };
void main() { ashfx_color = vec4(a); }
#pragma ashfx blend over";

const GODOT: &str = "shader_type canvas_item;
#define HALF \\
    0.5
uniform float a = HALF; // Größe
void fragment() { COLOR = vec4(a); }
#undef HALF";

/// The default of `a`.
fn load(fx: &mut Renderer, path: &Path, bytes: impl AsRef<[u8]>) -> Result<Vec<f64>, String> {
    fs::write(path, bytes).unwrap();
    let effect = GlslEffect::load(fx, path).map_err(|error| error.to_string())?;
    Ok(effect.get("a").unwrap_or_default())
}

#[test]
fn any_line_ending_space_or_comment_loads() {
    let (fx, folder) = (&mut Renderer::without_device().unwrap(), tempfile::tempdir().unwrap());
    for (name, text) in [("ä.frag", GLSL), ("ä.gdshader", GODOT)] {
        let path = folder.path().join(name);
        let latin_1 = text.chars().map(|letter| letter as u8).collect();
        let texts = [
            format!("\u{feff}{text}"),
            text.replace('\n', "\r\n"),
            text.replace('\n', "\r"),
            text.replace(' ', "\t"),
            text.replace(' ', "\u{a0}"),
            text.replace(' ', "\u{200b}\u{3000}"),
        ];
        for bytes in texts.map(String::into_bytes).into_iter().chain([latin_1]) {
            let shown = String::from_utf8_lossy(&bytes);
            assert_eq!(load(fx, &path, &bytes), Ok(vec![0.5]), "{shown:?}");
        }
    }
}

#[test]
fn text_that_cannot_load_is_told_its_cause() {
    let (fx, folder) = (&mut Renderer::without_device().unwrap(), tempfile::tempdir().unwrap());
    for (name, text, line) in [("a.frag", GLSL, 8), ("a.gdshader", GODOT, 5)] {
        let path = folder.path().join(name);
        for mark in ["", "\u{feff}"] {
            for order in [u16::to_le_bytes, u16::to_be_bytes] {
                let bytes: Vec<_> =
                    format!("{mark}{text}").encode_utf16().flat_map(order).collect();
                assert!(
                    load(fx, &path, bytes).unwrap_err().contains("is UTF-16; save it as UTF-8")
                );
            }
        }
        let error = load(fx, &path, text.replace("(a)", "(–a)").replace('\n', "\r")).unwrap_err();
        assert!(error.contains(&format!("{name}:{line}: unexpected character `–`")), "{error}");
    }
    let dash = GLSL.replace("0.5", "0.5 range 0–12");
    let error = load(fx, &folder.path().join("a.frag"), dash).unwrap_err();
    assert!(error.contains("a.frag:5: expected `param NAME"), "{error}");
}

#[test]
fn an_include_may_have_backslashes_and_any_letters() {
    let (fx, folder) = (&mut Renderer::without_device().unwrap(), tempfile::tempdir().unwrap());
    fs::create_dir(folder.path().join("tööls")).unwrap();
    fs::write(folder.path().join("tööls/new.glsl"), "#pragma ashfx param a default 2").unwrap();
    for path in [r#""tööls\new.glsl""#, r#"".\\tööls\\new.glsl""#, r"<tööls\new.glsl>"] {
        let text =
            GLSL.replace("#pragma ashfx param a \\\n    default 0.5", &format!("#include {path}"));
        assert_eq!(load(fx, &folder.path().join("a.frag"), text), Ok(vec![2.0]), "{path}");
    }
}

#[test]
fn no_insertion_causes_a_panic() {
    const TRY_ONE_IN: usize = 97;
    const INSERTS: [&str; 16] = [
        "ü",
        "\u{1f600}",
        "\u{feff}",
        "\u{2028}",
        "\0",
        "\r",
        "\\\n",
        "\"",
        "/*",
        "#",
        "[",
        "}",
        "\n#line 1 \"\\xff\"\n",
        "\n#if ü\n",
        "\n#error ü\n",
        "\n#extension ü : warn\n",
    ];
    let (fx, folder) = (&mut Renderer::without_device().unwrap(), tempfile::tempdir().unwrap());
    for (name, text) in [("a.frag", GLSL), ("a.gdshader", GODOT)] {
        let places = text.char_indices().flat_map(|(at, _)| INSERTS.map(|insert| (at, insert)));
        for (at, insert) in places.step_by(TRY_ONE_IN) {
            let text = [&text[..at], insert, &text[at..]].concat();
            // It may load, or be refused.
            let _ = load(fx, &folder.path().join(name), text);
        }
    }
}
