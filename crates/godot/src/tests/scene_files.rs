//! How a scene finds its files, and what becomes of those that it cannot have.

use std::{collections::BTreeSet, fs, path::PathBuf, rc::Rc};

use crate::{
    ImportOptions, Imported, import,
    import::Importer,
    project::{Contents, Node, Project},
};

pub(super) const ROOT: &str = "[node name=\"Root\" type=\"Node2D\"]\n";
const GRADIENT: &str = "[gd_resource type=\"Gradient\" format=3 uid=\"uid://abc\"]\n[resource]\n";

/// A project in a temporary folder. Its messages have no folder in their paths.
pub(super) struct Folder {
    root: PathBuf,
    _temporary: tempfile::TempDir,
}

impl Folder {
    pub fn new() -> Self {
        let _temporary = tempfile::tempdir().unwrap();
        let folder = Self { root: _temporary.path().canonicalize().unwrap(), _temporary };
        folder.file("project.godot", "config_version=5\n");
        folder
    }

    pub fn file(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        let path = self.root.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
        self
    }

    /// The sections start on line 2.
    pub fn scene(&self, name: &str, sections: &str) -> &Self {
        self.file(name, format!("[gd_scene format=3]\n{sections}"))
    }

    pub fn tree(&self, name: &str) -> Rc<Node> {
        match Project::default().open(&self.root.join(name)).unwrap() {
            Contents::Scene(root, _) => root,
            Contents::Resource(_) => panic!("{name} is no scene"),
        }
    }

    pub fn import(&self, name: &str) -> Result<Imported, String> {
        let short = |text: &str| text.replace(self.root.join("").to_str().unwrap(), "");
        let result = import(&self.root.join(name), &ImportOptions::default(), &mut BTreeSet::new());
        let mut imported = result.map_err(|error| short(&error.to_string()))?;
        imported.notes.iter_mut().for_each(|note| *note = short(note));
        Ok(imported)
    }

    #[track_caller]
    pub fn refusal(&self, name: &str) -> String {
        self.import(name).expect_err("it should be refused")
    }
}

pub(super) fn external(class: &str, path: &str, id: &str) -> String {
    format!("[ext_resource type=\"{class}\" path=\"{path}\" id=\"{id}\"]\n")
}

pub(super) fn instance(name: &str, id: &str) -> String {
    format!("[node name=\"{name}\" parent=\".\" instance=ExtResource(\"{id}\")]\n")
}

#[test]
fn instances_and_inherited_scenes_take_their_overrides() {
    let folder = Folder::new();
    let base = "a = 1\nb = 1\n[node name=\"Old\" type=\"Sprite2D\" parent=\".\"]\nc = 1\n";
    folder.scene("base.tscn", &format!("{ROOT}{base}"));
    let heir = r#"[node name="Heir" instance=ExtResource("1")]
        b = 2
        [node name="Old" parent="." index="0"]
        c = 2
        [node name="New" type="Node" parent="." index="0"]"#;
    folder.scene("fx/heir.tscn", &(external("PackedScene", "../base.tscn", "1") + heir));
    let heir = external("PackedScene", "res://fx\\\\heir.tscn", "1");
    let changes = "[node name=\"Old\" parent=\"Two\"]\nc = 3\n[node name=\"Gone\" parent=\"Two\"]";
    let [one, two] = ["One", "Two"].map(|name| instance(name, "1"));
    let root = folder.scene("a.tscn", &format!("{heir}{ROOT}{one}{two}{changes}")).tree("a.tscn");

    let paths: Vec<_> = root.descendants().iter().map(|it| it.path.as_str()).collect();
    assert_eq!(paths, [".", "One", "One/New", "One/Old", "Two", "Two/New", "Two/Old"]);
    let number = |path, name| root.find(path).unwrap().object.number(name, 0.0);
    assert_eq!([number("One", "a"), number("One", "b")], [1.0, 2.0]);
    assert_eq!([number("One/Old", "c"), number("Two/Old", "c")], [2.0, 3.0]);
    assert_eq!(root.find("Two").unwrap().object.class, "Node2D");
}

#[test]
fn an_id_finds_a_file_that_has_moved() {
    let folder = Folder::new();
    folder.file("moved/ramp.tres", format!("{GRADIENT}right = true"));
    folder.file("ramp.tres", GRADIENT.replace("abc", "other"));
    folder.file("moved/dot.png", "");
    let settings = "[remap]\nuid=\"uid://dot\"\n[params]\nprocess/premult_alpha=true\n";
    folder.file("moved/dot.png.import", settings);
    let sections = r#"[ext_resource type="Gradient" uid="uid://abc" path="res://ramp.tres" id="1"]
        [ext_resource type="Texture2D" uid="uid://dot" path="res://dot.png" id="2"]
        [node name="Root" type="Node2D"]
        ramp = ExtResource("1")
        texture = ExtResource("2")"#;
    let root = folder.scene("a.tscn", sections).tree("a.tscn");
    assert!(root.object.resource("ramp").unwrap().flag("right", false));
    let picture = root.object.resource("texture").unwrap();
    assert_eq!(picture.path, Some(folder.root.join("moved/dot.png")));
    assert!(picture.import.as_ref().unwrap().flag("process/premult_alpha", false));
}

#[test]
fn what_is_missing_gets_a_line_each_unless_it_draws_nothing() {
    let externals = [
        external("Script", "res://gone.gd", "1"),
        external("AudioStream", "res://gone.ogg", "2"),
        external("Material", "res://gone.tres", "3"),
        external("PackedScene", "res://ship.glb", "4"),
        external("PackedScene", "res://a.tscn", "5"),
    ];
    let properties = "script = ExtResource(\"1\")\nstream = ExtResource(\"2\")\n\
        material = ExtResource(\"3\")\nspawns = ExtResource(\"5\")\n";
    let below = "[node name=\"Glow\" type=\"ColorRect\" parent=\"Ship/Hull\"]\n";
    let sections = externals.concat() + ROOT + properties + &instance("Ship", "4") + below;
    let folder = Folder::new();
    let notes =
        folder.file("ship.glb", "").scene("a.tscn", &sections).import("a.tscn").unwrap().notes;
    let expected = [
        "a.tscn:7: Root: left out a script, gone.gd",
        "a.tscn:7: Root: left out a missing Material, gone.tres",
        "a.tscn:12: Ship: left out a model, ship.glb",
    ];
    assert_eq!(notes, expected);
}

#[test]
fn a_picture_must_be_there_and_within_the_project() {
    let folder = Folder::new();
    folder.file("game/project.godot", "").file("private.png", "");
    for (path, cause) in [
        ("res://gone.png", "gone.png is missing"),
        ("res://../private.png", "is outside the project"),
        ("../private.png", "is outside the project"),
    ] {
        let sections = external("Texture2D", path, "1") + ROOT + "texture = ExtResource(\"1\")";
        let root = folder.scene("game/a.tscn", &sections).tree("game/a.tscn");
        let error = Importer::default().read(root.object.resource("texture").unwrap()).unwrap_err();
        assert!(error.line() == Some(2) && error.cause().contains(cause), "{error}");
    }
}

#[test]
fn other_formats_are_refused_by_name_also_as_instances() {
    let folder = Folder::new();
    folder.file("b.scn", "RSRC\0").file("renamed.tscn", "RSCC\0");
    folder.file("three.tscn", "[gd_scene load_steps=2 format=2]\n").file("x.tscn", "version = 1");
    for (name, cause) in [
        ("b.scn", "b.scn: it is a binary scene"),
        ("renamed.tscn", "renamed.tscn: it is a binary scene"),
        ("three.tscn", "three.tscn:1: it is a Godot 3 scene"),
        ("x.tscn", "x.tscn:1: it is not a Godot scene"),
    ] {
        folder.scene("a.tscn", &(external("PackedScene", name, "1") + ROOT + &instance("A", "1")));
        for refusal in [folder.refusal(name), folder.refusal("a.tscn")] {
            assert!(refusal.starts_with(cause), "{refusal}");
        }
    }
    let refusal = folder.file("a.tres", GRADIENT).refusal("a.tres");
    assert_eq!(refusal, "a.tres:2: a Gradient is not a material");
}

#[test]
fn a_scene_or_a_material_that_contains_itself_is_refused() {
    let folder = Folder::new();
    for (name, other) in [("a.tscn", "b.tscn"), ("b.tscn", "./a.tscn")] {
        folder.scene(name, &(external("PackedScene", other, "1") + ROOT + &instance("In", "1")));
    }
    assert_eq!(folder.refusal("a.tscn"), "a.tscn: it contains itself, through b.tscn");

    let header = "[gd_resource type=\"StandardMaterial3D\" format=3]\n";
    let itself = external("Material", "a.tres", "1");
    folder.file("a.tres", format!("{header}{itself}[resource]\nnext_pass = ExtResource(\"1\")"));
    assert_eq!(folder.refusal("a.tres"), "a.tres: it contains itself, through a.tres");
}

#[cfg(unix)]
#[test]
fn a_link_brings_in_only_a_file_of_its_own_kind() {
    let (project, outside) = (Folder::new(), Folder::new());
    outside.file("notes.txt", "private").file("real.gdshaderinc", "shared");
    let read = |link: &str, target: &str| {
        std::os::unix::fs::symlink(outside.root.join(target), project.root.join(link)).unwrap();
        let mut opened = Project::default();
        opened.open(&project.scene("a.tscn", ROOT).root.join("a.tscn")).unwrap();
        opened.read_text(&project.root.join(link)).map_err(|error| error.to_string())
    };
    assert_eq!(read("one.gdshaderinc", "real.gdshaderinc").unwrap(), "shared");
    assert!(read("two.gdshaderinc", "notes.txt").unwrap_err().contains("outside the project"));
}
