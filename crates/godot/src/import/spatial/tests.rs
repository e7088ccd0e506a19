use super::*;
use crate::import::{ImportOptions, Imported, import};

/// Imports a scene of these resources and one node, and gives its layers that have a shader.
fn layers_of(resources: &str, class: &str, properties: &str) -> (Vec<toml::Value>, Imported) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("effect.tscn");
    let node = format!("[node name=\"It\" type=\"{class}\"]\n{properties}\n");
    std::fs::write(&path, format!("[gd_scene format=3]\n{resources}\n{node}")).unwrap();
    let imported = import(&path, &ImportOptions::default(), &mut Default::default()).unwrap();
    let clip: toml::Table = imported.clip.parse().unwrap();
    let layers = clip.get("effect").and_then(|it| it.as_array()).into_iter().flatten();
    (layers.filter(|it| it.get("shader").is_some()).cloned().collect(), imported)
}

fn resource(class: &str, id: &str, properties: &str) -> String {
    format!("[sub_resource type=\"{class}\" id=\"{id}\"]\n{properties}\n")
}

fn shader_of(layer: &toml::Value, imported: &Imported) -> String {
    String::from_utf8(imported.files[layer["shader"].as_str().unwrap()].clone()).unwrap()
}

fn value(text: &str) -> toml::Value {
    format!("it = {text}").parse::<toml::Table>().unwrap()["it"].clone()
}

const MESH: &str = "mesh = SubResource(\"mesh\")";

#[test]
fn meshes_have_godots_defaults() {
    for (class, expected) in [
        ("QuadMesh", "{ shape = 'quad', size = [1, 1] }"),
        ("PlaneMesh", "{ shape = 'quad', size = [2, 2], normal = 'y' }"),
        ("BoxMesh", "{ shape = 'cube', size = [1, 1, 1], atlas = true }"),
        ("SphereMesh", "{ shape = 'sphere', radius = 0.5, height = 1, segments = [64, 33] }"),
        ("CapsuleMesh", "{ shape = 'capsule', radius = 0.5, height = 2, segments = [64, 9] }"),
        ("TorusMesh", "{ shape = 'torus', radius = 1, inner_radius = 0.5, segments = [64, 32] }"),
    ] {
        let (layers, imported) = layers_of(&resource(class, "mesh", ""), "MeshInstance3D", MESH);
        assert_eq!(layers[0]["mesh"], value(expected));
        assert_eq!(shader_of(&layers[0], &imported), standard::DEFAULT);
    }
}

#[test]
fn an_override_hides_the_meshs_material_and_each_pass_is_a_layer() {
    let color = |red: u32| format!("albedo_color = Color({red}, 0, 0, 1)");
    let material = |id, properties: &str| resource("StandardMaterial3D", id, properties);
    let resources = material("own", &color(1))
        + &material("next", &color(3))
        + &material("first", &(color(2) + "\nnext_pass = SubResource(\"next\")"))
        + &material("overlay", &color(4))
        + &resource("QuadMesh", "mesh", "material = SubResource(\"own\")");
    let node = format!(
        "{MESH}\nmaterial_override = SubResource(\"first\")\nmaterial_overlay = SubResource(\"overlay\")"
    );
    let (layers, _) = layers_of(&resources, "MeshInstance3D", &node);
    let reds: Vec<_> =
        layers.iter().map(|it| it["params"]["albedo_color"][0].as_integer()).collect();
    assert_eq!(reds, [Some(2), Some(3), Some(4)]);
}

#[test]
fn a_material_has_only_the_features_that_show() {
    let properties =
        "shading_mode = 0\nblend_mode = 1\nemission_enabled = true\nuv1_triplanar = true";
    let resources = resource("StandardMaterial3D", "it", properties)
        + &resource("QuadMesh", "mesh", "material = SubResource(\"it\")");
    let (layers, imported) = layers_of(&resources, "MeshInstance3D", MESH);
    let shader = shader_of(&layers[0], &imported);
    assert!(shader.contains("render_mode blend_add, unshaded;"), "{shader}");
    assert!(!["EMISSION", "ALPHA", "vertex()"].iter().any(|it| shader.contains(it)), "{shader}");
    assert!(imported.notes[0].ends_with("It: left out triplanar mapping in its material"));
}

#[test]
fn a_mesh_of_arrays_is_left_out_with_a_note() {
    let (layers, imported) = layers_of(&resource("ArrayMesh", "mesh", ""), "MeshInstance3D", MESH);
    assert!(layers.is_empty());
    assert!(imported.notes[0].ends_with("left out a mesh of the class ArrayMesh"));
}

#[test]
fn a_sprite_shows_its_frame_at_its_size() {
    let picture = resource("Gradient", "colors", "")
        + &resource("GradientTexture2D", "picture", "gradient = SubResource(\"colors\")");
    let node = "texture = SubResource(\"picture\")\nhframes = 4\nvframes = 2\nframe = 6\npixel_size = 0.5\ncentered = false\naxis = 1";
    let (layers, _) = layers_of(&picture, "Sprite3D", node);
    assert_eq!(layers[0]["params"]["region"], value("[32, 32, 16, 32]"));
    assert_eq!(layers[0]["mesh"]["size"], value("[8, 16]"));
    assert_eq!(layers[0]["mesh"]["offset"], value("[4, 0, -8]"));
}
