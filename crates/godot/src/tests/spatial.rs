//! `spatial` shaders.

use std::{fs, path::Path};

use ashfx_shader::{
    Blend, Compiler, Stage,
    pragmas::{Faces, Material, Pragmas},
};

use crate::{Surface, Version, compile, spatial::builtins::VARIABLES};

fn build_for(text: &str, version: Version, surface: Surface) -> Result<Pragmas, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.gdshader");
    fs::write(&path, text).unwrap();
    let includes = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shaders-glsl/include");
    let compiler = Compiler::with_includes_in(&includes).unwrap();
    compile(&compiler, &path, version, surface, &mut |_, _| {}).map(|stages| stages.pragmas)
}

/// Godot 4 code on a mesh. It starts on line 2.
fn build(code: &str) -> Result<Pragmas, String> {
    build_for(&format!("shader_type spatial;\n{code}"), Version::Four, Surface::Mesh)
}

#[test]
fn every_built_in_compiles_on_meshes_and_particles() {
    for (version, surface) in [(Version::Three, Surface::Mesh), (Version::Four, Surface::Particles)]
    {
        let body = |stage: Stage| {
            let all = VARIABLES.iter().filter(|it| it.is_in(version, stage));
            all.map(|it| format!("{{ {} copy = {}; }}", it.of, it.name))
                .collect::<Vec<_>>()
                .concat()
        };
        let (vertex, fragment) = (body(Stage::Vertex), body(Stage::Fragment));
        let text = format!(
            "shader_type spatial; render_mode world_vertex_coords;
            void vertex() {{ {vertex} }} void fragment() {{ {fragment} }}"
        );
        assert_eq!(build_for(&text, version, surface).err(), None);
    }
}

#[test]
fn only_what_is_opaque_writes_depth() {
    let depth = "uniform sampler2D d : hint_depth_texture;";
    let screen = "uniform sampler2D d : hint_screen_texture;";
    let read = "ALBEDO = texture(d, SCREEN_UV).rgb;";
    for (head, body, writes_depth) in [
        ("", "ALBEDO = vec3(0.5);", true),
        (depth, "", true),
        ("", "ALPHA = UV.x; ALPHA_SCISSOR_THRESHOLD = 0.5;", true),
        ("render_mode depth_draw_always;", "ALPHA = 0.5;", true),
        ("", "ALPHA = 1.0;", false),
        (depth, read, false),
        (screen, read, false),
        ("render_mode blend_add;", "", false),
        ("render_mode depth_draw_never;", "", false),
        ("render_mode depth_test_disabled;", "", false),
    ] {
        let material = build(&format!("{head} void fragment() {{ {body} }}")).unwrap().material;
        assert_eq!(material, Some(Material { faces: Faces::Front, writes_depth }), "{head} {body}");
    }
}

#[test]
fn render_modes_choose_the_blend_and_the_faces() {
    let pragmas = build("render_mode blend_sub, cull_front, shadows_disabled;").unwrap();
    assert_eq!(pragmas.blend, Some(Blend::Subtract));
    assert_eq!(pragmas.material.unwrap().faces, Faces::Back);
}

#[test]
fn it_keeps_its_bounds_unless_it_may_move_a_vertex() {
    let displacement = |body| build(&format!("void vertex() {{ {body} }}")).unwrap().displacement;
    assert_eq!(displacement("UV *= 2.0; COLOR.a = INSTANCE_CUSTOM.y;"), Some(0.0));
    for body in ["VERTEX.x += 1.0;", "MODELVIEW_MATRIX[3].x = 0.0;", "POSITION = vec4(1.0);"] {
        assert_eq!(displacement(body), None, "{body}");
    }
}

#[test]
fn colours_keep_their_encoded_defaults_and_may_be_arrays() {
    let code = "uniform vec3 one : source_color = vec3(0.5); uniform vec4 two[2] : source_color;
        void fragment() { ALBEDO = one * two[1].rgb; float one = 0.5; ALPHA = one; }";
    assert_eq!(build(code).unwrap().hints[0].default, Some(vec![0.5; 3]));
}

#[test]
fn what_cannot_run_is_refused_by_name() {
    for (code, cause) in [
        ("render_mode light_only;", "2: a `spatial` shader has no render mode `light_only`"),
        ("void fragment() { COLOR = vec4(1.0); }", "`COLOR` cannot be changed"),
        ("void fragment() { ALBEDO = texture(TEXTURE, UV).rgb; }", "unknown name `TEXTURE`"),
        ("void vertex() { VERTEX = CAMERA_MATRIX[3].xyz; }", "is Godot 3's"),
        ("uniform sampler2D n : hint_normal_roughness_texture;", "no buffer of normals"),
        (
            "uniform sampler2D d : hint_depth_texture; void vertex() { UV = texture(d, UV).xy; }",
            "cannot read the screen",
        ),
    ] {
        let error = build(code).err().unwrap_or_default();
        assert!(error.contains(cause), "{code}: {error}");
    }
    let error = build_for("shader_type canvas_item;", Version::Four, Surface::Mesh).err().unwrap();
    assert!(error.contains("1: a `canvas_item` shader is flat"), "{error}");
}
