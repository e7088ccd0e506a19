//! Tests of 2D nodes.

use std::{collections::BTreeSet, fs};

use crate::import::{ImportOptions, Imported, Result, import};

/// Imports a scene that lies beside a picture of two texels, and these files.
fn imported(scene: &str, files: &[(&str, &str)]) -> Result<Imported> {
    let folder = tempfile::tempdir().unwrap();
    let picture = image::RgbaImage::from_pixel(2, 1, image::Rgba([200, 100, 0, 128]));
    picture.save(folder.path().join("dot.png")).unwrap();
    let scene = format!("[gd_scene format=3]\n{scene}");
    for (name, text) in files.iter().chain(&[("scene.tscn", &*scene)]) {
        fs::write(folder.path().join(name), text).unwrap();
    }
    import(&folder.path().join("scene.tscn"), &ImportOptions::default(), &mut BTreeSet::new())
}

fn sprite_of(file: &str) -> String {
    format!(
        "[ext_resource type=\"Texture2D\" path=\"res://{file}\" id=\"1\"]\n\
        [node name=\"Dot\" type=\"Sprite2D\"]\ntexture = ExtResource(\"1\")\n"
    )
}

#[test]
fn a_picture_has_its_import_settings_and_the_project_s_filter() {
    let files = [
        ("dot.png.import", "[params]\nprocess/premult_alpha=true\nprocess/size_limit=1\n"),
        ("project.godot", "[rendering]\ntextures/canvas_textures/default_texture_filter=0\n"),
    ];
    let Imported { clip, files, .. } = imported(&sprite_of("dot.png"), &files).unwrap();
    assert!(clip.contains("filter = \"nearest\"") && clip.contains("size = [1, 1]"), "{clip}");
    let picture = image::load_from_memory(files.values().next().unwrap()).unwrap();
    assert_eq!(picture.into_rgba8().into_raw(), [100, 50, 0, 128]);
}

#[test]
fn a_missing_picture_is_an_error_and_an_svg_gets_a_note() {
    assert!(imported(&sprite_of("gone.png"), &[]).unwrap_err().to_string().contains("gone.png"));
    let scene = sprite_of("dot.svg") + "[node name=\"Box\" type=\"ColorRect\" parent=\".\"]\n";
    let notes = imported(&scene, &[("dot.svg", "<svg/>")]).unwrap().notes;
    assert!(notes.iter().any(|it| it.contains("dot.svg: save it as a PNG")), "{notes:?}");
}

const SHADED: &str = r#"
[sub_resource type="Shader" id="1"]
code = "shader_type canvas_item; uniform float glow : hint_range(0, 4); uniform sampler2D ramp;"
[sub_resource type="Gradient" id="2"]
[sub_resource type="GradientTexture1D" id="3"]
gradient = SubResource("2")
[sub_resource type="ShaderMaterial" id="4"]
shader = SubResource("1")
shader_parameter/glow = 2.0
shader_parameter/stale = 1.0
shader_parameter/ramp = SubResource("3")
[sub_resource type="Animation" id="5"]
tracks/0/type = "value"
tracks/0/path = NodePath(".:material:shader_parameter/ramp:gradient:colors")
tracks/0/keys = { "times": PackedFloat32Array(0, 1), "transitions": PackedFloat32Array(1, 1), "update": 0,
"values": [PackedColorArray(0, 0, 0, 1, 0, 0, 0, 1), PackedColorArray(0.7, 0, 0, 1, 0, 0, 0, 1)] }
[sub_resource type="AnimationLibrary" id="6"]
_data = { "play": SubResource("5") }
[node name="Box" type="ColorRect"]
material = SubResource("4")
offset_right = 8.0
offset_bottom = 4.0
[node name="Player" type="AnimationPlayer" parent="."]
libraries = { "": SubResource("6") }
"#;

#[test]
fn the_root_s_declared_uniforms_are_the_clip_s_parameters() {
    let clip = imported(SHADED, &[]).unwrap().clip;
    assert!(clip.contains("glow = { default = 2, range = [0, 4] }"), "{clip}");
    assert!(clip.contains("params.ramp = { param = \"ramp\" }"), "{clip}");
    assert!(clip.contains("rect = [0, 0, 8, 4]") && !clip.contains("stale"), "{clip}");
}

#[test]
fn a_track_on_a_gradient_becomes_copies_of_its_layer() {
    let clip = imported(&format!("{SHADED}autoplay = \"play\"\n"), &[]).unwrap().clip;
    for red in ["0.05", "0.35", "0.7"] {
        assert!(clip.contains(&format!("[0, [{red}, 0, 0, 1]]")), "{clip}");
    }
}
