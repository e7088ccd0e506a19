//! What is accepted, and what it becomes.

use std::f64::consts::TAU;

use ashfx_shader::{Blend, Stage, pragmas::Hint};

use super::{FOUR, THREE, build, build_files};
use crate::{
    Translation,
    Version::{Four, Three},
    builtins,
};

fn hint<'a>(translation: &'a Translation, name: &str) -> &'a Hint {
    translation.pragmas.hints.iter().find(|it| it.shown_as.as_deref() == Some(name)).unwrap()
}

fn default<'a>(translation: &'a Translation, name: &str) -> &'a [f64] {
    hint(translation, name).default.as_deref().unwrap()
}

#[test]
fn uniforms_keep_their_hints_defaults_and_comments() {
    let four = build(FOUR, Four).unwrap();
    assert_eq!(four.pragmas.blend, Some(Blend::Add));
    assert_eq!(hint(&four, "strength").range, Some([-0.5, TAU]));
    assert_eq!(hint(&four, "mode").range, Some([0.0, 2.0]));
    assert_eq!(hint(&four, "strength").about, "How strong it is.");
    assert_eq!(hint(&four, "tint").about, "Multiplies the result.");
    assert_eq!(hint(&four, "active").about, "Whether it moves.");
    assert_eq!(hint(&four, "turn").about, "");
    assert!(hint(&four, "tint").is_color && hint(&four, "active").is_toggle);
    assert!(!hint(&four, "shadow").is_color);
    assert_eq!(default(&four, "strength"), [0.5]);
    assert_eq!(default(&four, "tint"), [0.0, 0.0, 0.0, 1.0]);
    assert_eq!(default(&four, "turn"), [1.0, 0.0, 0.0, 1.0]);
    assert_eq!(default(&four, "seed"), [7.0, 10.0]);
    assert_eq!(default(&four, "points"), [1.0, 1.0, -1.2, -0.6]);
}

#[test]
fn godot_3_has_its_own_meanings() {
    let three = build(THREE, Three).unwrap();
    assert_eq!(three.pragmas.blend, Some(Blend::Premultiplied));
    assert_eq!(default(&three, "turn"), [0.0; 4]);
    assert!(three.fragment.contains("4.37585e4"));
    assert!(!three.fragment.contains("ashfx_screen_level"));
}

#[test]
fn every_built_in_variable_compiles() {
    for version in [Three, Four] {
        let function = |name, stage| {
            let all = builtins::variables(crate::syntax::Kind::CanvasItem)
                .iter()
                .filter(|it| it.is_in(version, stage));
            let reads: String = all.map(|it| format!("{{ {} x = {}; }}", it.of, it.name)).collect();
            format!("void {name}() {{ {reads} }}")
        };
        let functions = function("vertex", Stage::Vertex) + &function("fragment", Stage::Fragment);
        assert!(
            build(&format!("shader_type canvas_item; {functions}"), version)
                .unwrap()
                .vertex
                .is_some()
        );
    }
}

#[test]
fn a_shader_needs_no_function() {
    assert!(build("shader_type canvas_item;", Four).unwrap().vertex.is_none());
}

#[test]
fn text_from_windows_or_a_web_page_means_the_same() {
    let pasted = format!("\u{feff}{}", FOUR.replace('\n', "\r\n").replace([' ', '\t'], "\u{a0}"));
    let code = |text| {
        let translation = build(text, Four).unwrap();
        translation.fragment.lines().filter(|it| !it.ends_with('"')).collect::<String>()
    };
    assert_eq!(code(&pasted), code(FOUR));
}

#[test]
fn an_include_may_have_backslashes() {
    let shader =
        "shader_type canvas_item;\n#include \"res://lib\\b.gdshaderinc\"\nuniform int n = C;";
    let files = [
        ("a.gdshader", shader),
        ("lib/b.gdshaderinc", "#include \"..\\lib\\c.gdshaderinc\""),
        ("lib/c.gdshaderinc", "const int C = 3;"),
    ];
    assert_eq!(default(&build_files(&files, Four).unwrap(), "n"), [3.0]);
}

#[test]
fn includes_are_found_from_the_project_and_read_once() {
    let shader = "shader_type canvas_item;\n#include \"res://lib/b.gdshaderinc\"\n\
        #include \"../lib/c.gdshaderinc\"\nuniform int n = B + C;";
    let files = [
        ("fx/a.gdshader", shader),
        ("project.godot", ""),
        ("lib/b.gdshaderinc", "#include \"c.gdshaderinc\"\n#define B 2"),
        ("lib/c.gdshaderinc", "#include \"b.gdshaderinc\"\nconst int C = 3;"),
    ];
    assert_eq!(default(&build_files(&files, Four).unwrap(), "n"), [5.0]);
}
