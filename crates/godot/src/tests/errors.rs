//! An error names the user's own file, line and identifier.

use super::{build, build_files, refusal};
use crate::Version::{Four, Three};

#[test]
fn mistakes_and_what_cannot_run_are_named() {
    let cases = [
        ("shader_type particles;", "not `particles`"),
        ("shader_type particles;", "not `particles`"),
        ("render_mode cull_back;", "no render mode `cull_back`"),
        ("uniform sampler2DArray t;", "`sampler2DArray` is not supported"),
        ("uniform sampler2D t[2];", "`t` is an array of textures"),
        ("uniform sampler2D t : hint_depth_texture;", "no hint `hint_depth_texture`"),
        ("uniform vec4 c : hint_color;", "`hint_color` is Godot 3's"),
        ("uniform vec2 v = vec3(1.0);", "the default of `v`"),
        ("uniform float a; uniform int a;", "`a` is declared twice"),
        ("uniform float a\nuniform float b;", "expected `;`, not `uniform`"),
        ("uniform float a; void fragment() { a++; }", "`a` cannot be changed"),
        ("float speed = 1.0;", "`speed` must be a function"),
        ("void fragment() { UV.x = 1.0; }", "`UV` cannot be changed"),
        ("void fragment() { COLOR.r = sped; }", "unknown name `sped`"),
        ("void fragment() { COLOR.r = 1.0 \u{2212} 2.0; }", "U+2212"),
        ("void fragment() { COLOR.r = 1.2.3; }", "`1.2.3` is not a number"),
        ("void fragment() { texture(SCREEN_TEXTURE, UV); }", "`SCREEN_TEXTURE` is Godot 3's"),
        ("void fragment() { texture_sdf(UV); }", "`texture_sdf` is not supported"),
        ("void fragment() {\n\n", "this `{` has no `}`"),
        (
            "uniform sampler2D s : hint_screen_texture; void vertex() { texture(s, UV); }",
            "`texture` is in `vertex()`, which cannot read the screen",
        ),
        ("void vertex() { UV = SCREEN_UV; }", "`SCREEN_UV` is only in `fragment()`"),
        ("float unused() { return lerp(1.0); }", "unknown function `lerp`"),
        ("float again() { return again(); }", "`again` cannot be called here"),
        ("#error needs TAPS", "#error needs TAPS"),
        ("#include \"lost.gdshaderinc\"", "cannot include `lost.gdshaderinc`"),
        ("#ifdef A\n\n", "no `#endif`"),
        ("#else", "belongs to no `#if`"),
        ("/* open\n\n", "no `*/`"),
    ];
    for (code, cause) in cases {
        let error = refusal(code);
        assert!(error.starts_with("a.gdshader:2: ") && error.contains(cause), "{code}: {error}");
    }
}

#[test]
fn godot_4_read_as_3_says_so() {
    let error = build("shader_type canvas_item; const float A = TAU;", Three).err().unwrap();
    assert!(error.ends_with("`TAU` is Godot 4's, but this is read as Godot 3; set `godot = 4`"));
}

#[test]
fn type_errors_have_none_of_the_generated_text() {
    let head = "uniform vec2 size; struct Ray { float far; }; float half(float x) { return x; }";
    let cases = [
        ("float wide = size;", "`=`: cannot convert from `vec2` to `float`"),
        ("half(size);", "`half`: no matching overloaded function found"),
        ("texture(TEXTURE, 1.0);", "`texture`: no matching overloaded function found"),
        ("Ray ray; ray.near;", "`near`: no such field in structure `ray`"),
    ];
    for (code, cause) in cases {
        let error = refusal(&format!("{head}\nvoid fragment() {{\n\t{code}\n}}"));
        assert_eq!(error, format!("a.gdshader:4: {cause}\n    {code}"));
    }
}

#[test]
fn an_error_in_an_include_names_that_file() {
    let shader = "shader_type canvas_item;\n#include \"\u{e9} b.inc\"\nvoid fragment() { f(); }";
    for mistake in ["lost", "vec2(1.0)"] {
        let include = format!("\r\nvoid f() {{\r\nfloat x = {mistake}; }}");
        let files = [("a.gdshader", shader), ("\u{e9} b.inc", &include)];
        let error = build_files(&files, Four).err().unwrap();
        assert!(error.starts_with("\u{e9} b.inc:3: "), "{error}");
    }
}
