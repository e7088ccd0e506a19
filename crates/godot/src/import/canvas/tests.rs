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

#[test]
fn a_picture_bleeds_unless_its_settings_say_otherwise() {
    for (setting, bleeds) in [
        ("", true),
        ("process/fix_alpha_border=false", false),
        ("process/premult_alpha=true", false),
    ] {
        let settings = format!("[params]\n{setting}\n");
        let clip = imported(&sprite_of("dot.png"), &[("dot.png.import", &settings)]).unwrap().clip;
        assert!(clip.contains(&format!("bleed = {bleeds}")), "{clip}");
        assert_eq!(clip.contains("kind = \"sprite\""), bleeds, "{clip}");
    }
}

#[test]
fn a_line_notes_only_the_sampling_that_it_uses_and_lacks() {
    let notes = |properties: &str, settings: &str| {
        let line = sprite_of("dot.png").replace("Sprite2D", "Line2D")
            + "points = PackedVector2Array(0, 0, 9, 0)\n";
        imported(&(line + properties), &[("dot.png.import", settings)]).unwrap().notes
    };
    let unmended = "[params]\nprocess/fix_alpha_border=false\n";
    assert!(notes("texture_mode = 2\ntexture_repeat = 3\n", "").is_empty());
    assert!(notes("", unmended).is_empty());
    let mirrored = notes("texture_mode = 1\ntexture_repeat = 3\n", "");
    assert!(mirrored[0].ends_with("Dot: left out the mirroring of a line's tiles"));
    assert!(notes("texture_mode = 2\n", unmended)[0].ends_with("an unmended alpha border"));
}

#[test]
fn a_generated_texture_keeps_its_size_or_gets_a_note() {
    let of_size = |width: u32, height: u32| {
        let scene = format!(
            "[sub_resource type=\"Gradient\" id=\"1\"]\n[sub_resource type=\"GradientTexture2D\" id=\"2\"]\n\
            gradient = SubResource(\"1\")\nwidth = {width}\nheight = {height}\n\
            [node name=\"Beam\" type=\"Sprite2D\"]\ntexture = SubResource(\"2\")\n"
        );
        imported(&scene, &[]).unwrap()
    };
    let Imported { clip, notes, .. } = of_size(8192, 16);
    assert!(clip.contains("\nsize = [8192, 16]") && notes.is_empty(), "{clip}");
    let Imported { clip, notes, .. } = of_size(8192, 1024);
    assert!(clip.contains("\nsize = [2048, 1024]"), "{clip}");
    assert!(notes[0].ends_with("Beam: left out all but 2048x1024 texels of a GradientTexture2D"));
}

#[test]
fn a_shader_counts_from_a_control_s_corner_where_its_picture_is_centred() {
    let scene = SHADED.replace(
        "ColorRect\"]",
        "TextureRect\"]\ntexture = ExtResource(\"dot\")\nstretch_mode = 3",
    );
    let picture = "[ext_resource type=\"Texture2D\" path=\"res://dot.png\" id=\"dot\"]";
    let clip = imported(&format!("{picture}{scene}"), &[]).unwrap().clip;
    assert!(clip.contains("vertex_offset = [3, 1.5]"), "{clip}");
}
