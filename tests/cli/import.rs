//! `ashfx import`, and the commands and calls that take a Godot scene as it is.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use ashfx::{Clip, Renderer, glam::UVec2, scene::Scene};
use tempfile::TempDir;

use crate::{ashfx, fails, render, succeeds};

const SCENE: &str = r#"[gd_scene format=3]
[ext_resource type="Material" path="res://look.tres" id="1"]
[ext_resource type="Script" path="res://gone.gd" id="2"]
[node name="Panel \"one\"" type="ColorRect"]
material = ExtResource("1")
script = ExtResource("2")
offset_right = 40.0
offset_bottom = 40.0
"#;
const MATERIAL: &str = r#"[gd_resource type="ShaderMaterial" format=3]
[ext_resource type="Shader" path="res://look.gdshader" id="1"]
[ext_resource type="Texture2D" path="res://mask.png" id="2"]
[resource]
shader = ExtResource("1")
shader_parameter/glow = 0.5
shader_parameter/mask = ExtResource("2")
"#;
const SHADER: &str = r#"shader_type canvas_item;
#include "res://lib/tint.gdshaderinc"
uniform float glow;
uniform sampler2D mask;
void fragment() { COLOR = tint() * glow * texture(mask, UV); }
"#;
const INCLUDE: &str = "vec4 tint() { return vec4(2.0, 0.0, 0.0, 2.0); }\n";
/// Of the picture that `render` draws.
const MIDDLE: UVec2 = UVec2::new(640, 360);

struct Project(TempDir);

impl Project {
    fn new() -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        fs::create_dir(project.at("lib")).unwrap();
        project.write("project.godot", "");
        project.write("fx.tscn", SCENE);
        project.write("look.tres", MATERIAL);
        project.write("look.gdshader", SHADER);
        project.write("lib/tint.gdshaderinc", INCLUDE);
        let white = image::RgbaImage::from_pixel(2, 2, image::Rgba([255; 4]));
        white.save(project.at("mask.png")).unwrap();
        project
    }

    fn at(&self, name: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.at(name), text).unwrap();
    }

    fn import(&self, output: &str) -> Command {
        let mut command = ashfx("import", "fx.tscn".as_ref());
        command.current_dir(self.at("")).args(["-o", output]);
        command
    }

    /// What a folder holds. A folder in it has no bytes.
    fn files(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let entries = self.at(folder).read_dir().unwrap().map(Result::unwrap);
        let bytes = |entry: &fs::DirEntry| fs::read(entry.path()).unwrap_or_default();
        entries.map(|it| (it.file_name().into_string().unwrap(), bytes(&it))).collect()
    }

    fn packed(&self, name: &str) -> Vec<u8> {
        succeeds(ashfx("pack", &self.at(name)).arg("-o").arg(self.at("a.ashfx")));
        fs::read(self.at("a.ashfx")).unwrap()
    }
}

#[test]
fn the_clip_needs_only_the_files_beside_it() {
    let project = Project::new();
    let mut before = project.files("");
    let output = project.import("out/fx.toml").output().unwrap();
    let notes = String::from_utf8(output.stderr).unwrap();
    let note = ":4: Panel \"one\": left out a script, gone.gd\n";
    assert_eq!(notes, format!("{}{note}", project.at("fx.tscn").display()));
    assert!(output.status.success() && output.stdout.is_empty());

    before.insert("out".into(), Vec::new());
    assert!(project.files("") == before);
    let names: Vec<_> = project.files("out").into_keys().collect();
    assert_eq!(names, ["fx-look.gdshader", "fx-mask.png", "fx-tint.gdshaderinc", "fx.toml"]);
    let direct = project.packed("fx.tscn");
    for name in ["project.godot", "look.gdshader", "lib/tint.gdshaderinc", "mask.png"] {
        fs::remove_file(project.at(name)).unwrap();
    }
    assert!(project.packed("out/fx.toml") == direct);
}

#[test]
fn a_failure_names_the_cause_and_leaves_the_files_as_they_were() {
    let project = Project::new();
    succeeds(&mut project.import("out/fx.toml"));
    let before = project.files("out");
    let refuses = |command: &mut Command, cause: &str| {
        let message = fails(command);
        assert!(message.contains(cause), "{message}");
        assert!(project.files("out") == before);
    };
    refuses(project.import("out/fx.toml").args(["--node", "Nope"]), "has no node `Nope`");
    refuses(&mut project.import("fx.tscn"), "must end in .toml");
    project.write("lib/tint.gdshaderinc", "\nvec4 tint() { return nothing; }");
    let place = format!("{}:2", Path::new("lib").join("tint.gdshaderinc").display());
    refuses(&mut project.import("out/fx.toml"), &place);
    fs::remove_file(project.at("mask.png")).unwrap();
    refuses(&mut project.import("out/fx.toml"), "mask.png is missing");
}

#[test]
fn it_never_writes_over_an_input() {
    let project = Project::new();
    project.write("look.gdshader", &SHADER.replace("\n#", "\n#include \"fx-tint.gdshaderinc\"\n#"));
    project.write("fx-tint.gdshaderinc", "// Mine.");
    let before = project.files("");
    assert!(fails(&mut project.import("fx.toml")).contains("the clip is made from it"));
    let mut pack = ashfx("pack", &project.at("look.tres"));
    assert!(fails(pack.arg("-o").arg(project.at("mask.png"))).contains("the clip is made from it"));
    assert!(project.files("") == before);
}

#[cfg(unix)]
#[test]
fn it_follows_no_link_out_of_the_folder() {
    let project = Project::new();
    project.write("elsewhere", "mine");
    std::os::unix::fs::symlink(project.at("elsewhere"), project.at("lib/fx-mask.png")).unwrap();
    let before = project.files("lib");
    assert!(fails(&mut project.import("lib/fx.toml")).contains("not a regular file"));
    assert!(project.files("lib") == before);
}

#[test]
fn a_material_is_drawn_by_itself() {
    let project = Project::new();
    succeeds(&mut render(&project.at("look.tres"), &project.at("a.png")));
    let picture = image::open(project.at("a.png")).unwrap().into_rgb8();
    assert_eq!(picture.get_pixel(640 + 120, 360 - 120).0, [255, 0, 0]);
    assert_ne!(picture.get_pixel(640 + 136, 360).0, [255, 0, 0]);
}

/// What `render` draws of a resource, where `is_shown` holds: how many pixels, and the box round them.
fn drawn(class: &str, properties: &str, is_shown: fn([u8; 3]) -> bool) -> (usize, [UVec2; 2]) {
    let project = Project::new();
    let head = format!("[gd_resource type=\"{class}\" format=3]\n[resource]\n");
    project.write("it.tres", &(head + properties));
    succeeds(ashfx("import", &project.at("it.tres")).arg("-o").arg(project.at("it.toml")));
    let mut command = render(&project.at("it.tres"), &project.at("a.png"));
    succeeds(command.args(["--time", "0.9"]));
    let picture = image::open(project.at("a.png")).unwrap().into_rgb8();
    let shown = picture.enumerate_pixels().filter(|(.., color)| is_shown(color.0));
    let places: Vec<_> = shown.map(|(x, y, _)| UVec2::new(x, y)).collect();
    let corner = |further| places.iter().copied().reduce(further).expect("nothing was drawn");
    (places.len(), [UVec2::min, UVec2::max].map(corner))
}

#[test]
fn a_3d_material_is_drawn_on_a_sphere_or_on_a_billboard() {
    for (billboard, share) in [(0, std::f32::consts::FRAC_PI_4), (1, 1.0)] {
        let properties = format!("albedo_color = Color(1, 0, 1, 1)\nbillboard_mode = {billboard}");
        let (count, [least, most]) =
            drawn("StandardMaterial3D", &properties, |it| it == [255, 0, 255]);
        let size = (most - least + 1).as_vec2();
        assert!(size.x > 50.0 && (size.x - size.y).abs() < 3.0, "{size}");
        assert!((count as f32 / size.element_product() - share).abs() < 0.03, "{count} in {size}");
        assert!(least.cmplt(MIDDLE).all() && most.cmpgt(MIDDLE).all(), "{least} to {most}");
    }
}

#[test]
fn a_process_material_drives_an_emitter_in_2d_or_in_3d() {
    // They fly to the right, and not down as by default.
    for (is_flat, speed) in [(true, 200), (false, 1)] {
        let properties = format!(
            "particle_flag_disable_z = {is_flat}\ncolor = Color(1, 0, 1, 1)\nspread = 0.0\nscale_min = 2.0\nscale_max = 2.0\n\
            gravity = Vector3(0, 0, 0)\ninitial_velocity_min = {speed}\ninitial_velocity_max = {speed}"
        );
        let (_, [least, most]) =
            drawn("ParticleProcessMaterial", &properties, |it| it == [255, 0, 255]);
        let size = most - least + 1;
        assert!(size.x > 3 * size.y && least.x + most.x > 2 * MIDDLE.x + 50, "{least} to {most}");
        assert!(!is_flat || (175..=185).contains(&size.x), "{size}");
    }
}

#[test]
fn a_loaded_scene_follows_the_files_of_its_project() {
    let (project, fx) = (Project::new(), &mut Renderer::without_device().unwrap());
    project.write("a.toml", "version = 1\n[[effect]]\nkind = 'clip'\nclip = 'fx.tscn'");
    let sources = [
        "fx.tscn",
        "lib/tint.gdshaderinc",
        "look.gdshader",
        "look.tres",
        "mask.png",
        "project.godot",
    ];
    for name in ["fx.tscn", "a.toml"] {
        project.write("look.gdshader", SHADER);
        let mut scene = Scene::load(fx, project.at(name)).unwrap();
        let mut files: Vec<_> = scene.files().filter(|it| !it.ends_with("a.toml")).collect();
        files.sort();
        assert_eq!(files, sources.map(|name| project.at(name)));
        assert_eq!(scene.left_out().count(), 1);
        project.write("look.gdshader", &SHADER.replace("* glow", "* nothing"));
        assert!(scene.reload_shaders(fx).unwrap_err().to_string().contains("nothing"));
    }
    project.write("look.gdshader", SHADER);
    let clip = Clip::load(fx, project.at("look.tres")).unwrap();
    assert!(clip.parameters().iter().any(|it| it.name() == "glow"));

    let scene = Scene::load(fx, project.at("fx.tscn")).unwrap();
    assert!(scene.save(project.at("b.toml")).unwrap_err().to_string().contains("ashfx import"));
    assert!(scene.save(project.at("fx.tscn")).is_err());
    assert_eq!(fs::read_to_string(project.at("fx.tscn")).unwrap(), SCENE);
}
