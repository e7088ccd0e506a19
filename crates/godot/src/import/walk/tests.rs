//! The walk and the tracks, from a scene's text to a clip's.

use std::{collections::BTreeSet, fs};

use toml::{Table, Value};

use crate::import::{ImportOptions, Imported, Result, import};

const ROOT: &str = "[node name=\"Root\" type=\"Node2D\"]\nposition = Vector2(9, 9)\n";

fn node(name: &str, class: &str, parent: &str, properties: &str) -> String {
    format!("[node name=\"{name}\" type=\"{class}\" parent=\"{parent}\"]\n{properties}\n")
}

fn square(name: &str, parent: &str, properties: &str) -> String {
    node(name, "ColorRect", parent, &format!("offset_right = 2\noffset_bottom = 2\n{properties}"))
}

fn try_import(text: &str, animation: Option<&str>) -> Result<Imported> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("effect.tscn");
    fs::write(&path, format!("[gd_scene format=3]\n{text}")).unwrap();
    import(&path, &ImportOptions { animation, ..ImportOptions::default() }, &mut BTreeSet::new())
}

fn clip(text: &str) -> Table {
    try_import(text, None).unwrap().clip.parse().unwrap()
}

/// A scene of `nodes`, with an animation of one second that has one track.
fn with_track(nodes: &str, path: &str, settings: &str, keys: &str) -> String {
    format!(
        "[sub_resource type=\"Animation\" id=\"a\"]\n{settings}\ntracks/0/type = \"value\"\n\
         tracks/0/path = NodePath(\"{path}\")\ntracks/0/keys = {{ {keys} }}\n\
         [sub_resource type=\"AnimationLibrary\" id=\"l\"]\n_data = {{ \"go\": SubResource(\"a\") }}\n\
         {ROOT}{nodes}{}",
        node(
            "Player",
            "AnimationPlayer",
            ".",
            "libraries/ = SubResource(\"l\")\nautoplay = \"go\""
        )
    )
}

fn keys(times: &str, values: &str, more: &str) -> String {
    format!("\"times\": PackedFloat32Array({times}), \"values\": [{values}], {more}")
}

fn value(text: &str) -> Value {
    text.parse().unwrap()
}

fn names(clip: &Table) -> Vec<&str> {
    clip["effect"].as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap()).collect()
}

#[test]
fn a_still_offset_needs_no_group() {
    let arm = node("Arm", "Node2D", ".", "position = Vector2(10, 20)");
    let unused = node("Unused", "Node2D", ".", "rotation = 1");
    let clip = clip(&format!("{ROOT}{arm}{unused}{}", square("A", "Arm", "")));
    assert_eq!(names(&clip), ["A"]);
    assert_eq!(clip["effect"][0]["center"], value("[11, 21]"));
    assert_eq!(clip["hold"], true.into());
}

#[test]
fn layers_are_in_godots_order_and_have_their_own_names() {
    let nodes = [
        square("Top", ".", "z_index = 2"),
        square("Absolute", "Top", "z_index = -1\nz_as_relative = false"),
        square("Relative", "Top", "z_index = -1"),
        square("A", ".", ""),
        square("A", "A", ""),
        square("Behind", "A", "show_behind_parent = true"),
        square("Hidden", ".", "visible = false"),
    ];
    let clip = clip(&format!("{ROOT}{}", nodes.concat()));
    assert_eq!(names(&clip), ["Absolute", "Behind", "A", "A 2", "Relative", "Top"]);
}

#[test]
fn only_what_could_show_gets_a_note() {
    let classes = ["PointLight2D", "Timer", "AudioStreamPlayer2D", "CollisionShape2D"];
    let nodes = classes.map(|class| node(class, class, ".", "")).concat();
    let notes = try_import(&format!("{ROOT}{nodes}"), None).unwrap().notes;
    assert!(
        matches!(&notes[..], [it] if it.ends_with("PointLight2D: left out a light")),
        "{notes:?}"
    );

    let text = with_track(&square("A", ".", ""), "A:z_index", "", &keys("0, 1", "0, 1", ""));
    let notes = try_import(&text, None).unwrap().notes;
    assert!(matches!(&notes[..], [it] if it.contains("A:z_index")), "{notes:?}");
}

#[test]
fn too_many_layers_and_an_unknown_animation_are_refused() {
    let squares =
        |count| (0..count).map(|it| square(&format!("S{it}"), ".", "")).collect::<String>();
    assert_eq!(names(&clip(&format!("{ROOT}{}", squares(256)))).len(), 256);
    let error = try_import(&format!("{ROOT}{}", squares(257)), None).unwrap_err();
    assert!(error.to_string().contains("at most 256 layers"), "{error}");
    let error = try_import(ROOT, Some("boom")).unwrap_err();
    assert!(error.to_string().contains("\"boom\""), "{error}");
}

#[test]
fn tracks_become_keys() {
    let turn = |settings, keys: String| {
        let clip = clip(&with_track(&square("A", ".", ""), ".:rotation_degrees", settings, &keys));
        clip["effect"][0]["rotation"].clone()
    };
    assert_eq!(
        turn("", keys("0.25, 0.5", "10, 20", "\"update\": 1")),
        value("{ keys = [[0, 0], [0.25, 10], [0.5, 20]], easing = 'step' }")
    );
    assert_eq!(
        turn("loop_mode = 1", keys("0.25, 0.75", "0, 90", "")),
        value("{ keys = [[0, 45], [0.25, 0], [0.75, 90], [1, 45]], loop = true }")
    );
    assert_eq!(
        turn("loop_mode = 2", keys("0, 1", "0, 90", "")),
        value("{ keys = [[0, 0], [1, 90], [2, 0]], loop = true }")
    );
    assert_eq!(
        turn("tracks/0/interp = 3", keys("0, 1", "10, 350", "")),
        value("{ keys = [[0, 10], [1, -10]] }")
    );
    let eased = turn("", keys("0, 1", "0, 100", "\"transitions\": PackedFloat32Array(2, 1)"));
    assert!(eased["keys"].as_array().unwrap().contains(&value("[0.5, 25]")), "{eased}");
}

#[test]
fn the_clip_ends_when_all_is_gone() {
    let fade = keys("0, 0.5", "1.0, 0.0", "");
    let faded = clip(&with_track(&square("A", ".", ""), ".:modulate:a", "", &fade));
    assert_eq!((&faded["duration"], faded.get("hold")), (&0.5.into(), None));

    let shot =
        node("Shot", "CPUParticles2D", ".", "one_shot = true\nlifetime = 0.5\nexplosiveness = 0.5");
    let once = clip(&format!("{ROOT}{shot}"));
    assert_eq!((&once["duration"], once.get("hold")), (&0.75.into(), None));

    let nodes = shot + &square("A", ".", "");
    let pulsing = clip(&with_track(&nodes, "A:modulate:a", "loop_mode = 1", &fade));
    assert_eq!(pulsing["loop"], value("[0.75, 1.75]"));
}

#[test]
fn a_track_on_births_becomes_keys_and_one_that_cannot_be_followed_is_noted() {
    let sparks = "emission_shape = 1\ninitial_velocity_min = 5\ninitial_velocity_max = 9";
    let sparks = node("Sparks", "CPUParticles2D", ".", sparks);
    let import = |property: &str, values: &str| {
        let scene =
            with_track(&sparks, &format!("Sparks:{property}"), "", &keys("0, 1", values, ""));
        let imported = try_import(&scene, None).unwrap();
        (imported.clip.parse::<Table>().unwrap()["effect"][0].clone(), imported.notes.join("\n"))
    };
    let (numbers, vectors) = ("10.0, 20.0", "Vector2(1, 0), Vector2(0, 2)");
    for (property, values, key, expected) in [
        ("spread", numbers, "spread", "[[0, 10], [1, 20]]"),
        ("emission_sphere_radius", numbers, "radius", "[[0, 10], [1, 20]]"),
        ("direction", vectors, "direction", "[[0, [1, 0]], [1, [0, 2]]]"),
    ] {
        let (layer, notes) = import(property, values);
        assert_eq!((&layer[key]["keys"], &*notes), (&value(expected), ""));
    }
    for (property, values, named) in
        [("gravity", vectors, "`gravity`"), ("initial_velocity_max", numbers, "`initial_velocity`")]
    {
        let notes = import(property, values).1;
        assert!(["effect.tscn", "Sparks", named].iter().all(|it| notes.contains(it)), "{notes}");
    }
}

#[test]
fn a_looping_track_fires_a_shot_in_each_lap() {
    let shot =
        node("Shot", "CPUParticles2D", ".", "one_shot = true\nlifetime = 0.5\nexplosiveness = 1");
    let on = keys("0", "true", "\"update\": 1");
    let clip = clip(&with_track(&shot, "Shot:emitting", "loop_mode = 1", &on));
    let switches = clip["effect"][0]["emitting"]["keys"].as_array().unwrap();
    assert_eq!(switches[..2], [value("[0, true]"), value("[0.25, false]")]);
    assert_eq!((&clip["duration"], &clip["loop"]), (&1.into(), &true.into()));
}
