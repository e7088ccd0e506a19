//! How the playground edits keyframes, and the text of a clip, and how it follows a Godot scene.

use std::{fs, ops::Range, path::Path};

use ashfx::{
    Curve, Easing, Gradient, Keyframes, Parameters, Renderer, Variation, glam::Vec4, scene::Scene,
};
use toml::{
    Spanned, Value,
    de::{DeTable, DeValue},
};

use crate::{document::Document, draft::Draft, edits::Edits, new_layer, patch, track::Track};

/// Changes `text`, which says what `before` does, to say what `after` does.
fn patched(text: &str, before: &str, after: &str) -> String {
    let [before, after] = [before, after].map(|it| Value::Table(it.parse().unwrap()));
    patch::apply(text, &before, &after).unwrap()
}

#[test]
fn only_what_was_edited_is_spelled_anew() {
    let text = "# Hit\n[[effect]]\ntint = \"#ff0000\" # red\nsize   = [1_000, 2] # wide\n";
    let before = "[[effect]]\ntint = [1.0, 0.0, 0.0]\nsize = [1000.0, 2.0]";
    assert_eq!(patched(text, before, before), text);
    assert_eq!(patched(text, before, &before.replace("2.0", "3.0")), text.replace("2]", "3]"));
}

#[test]
fn keys_are_added_and_removed_between_their_comments() {
    let text = "a.keys = [\n  [0, 1], # start\n  [1, 2], # peak\n  [2, 0], # end\n]\n";
    let with = |keys: &str| {
        patched(text, "a.keys = [[0.0, 1], [1.0, 2], [2.0, 0]]", &format!("a.keys = [{keys}]"))
    };
    assert_eq!(
        with("[0.0, 1], [0.5, 7], [1.0, 2], [2.0, 0], [3.0, 4]"),
        "a.keys = [\n  [0, 1], # start\n  [0.5, 7],\n  [1, 2], # peak\n  [2, 0], # end\n  [3, 4],\n]\n"
    );
    assert_eq!(with("[0.0, 1], [2.0, 0]"), text.replace("[1, 2], ", ""));
    assert_eq!(with("[0.0, 1], [1.5, 2], [2.0, 0]"), text.replace("[1, 2]", "[1.5, 2]"));
    assert_eq!(patched(text, text, "a.keys = 3"), "# start\n# peak\n# end\na.keys = 3\n");
}

#[test]
fn keys_on_one_line_keep_their_commas_right() {
    let line = |keys: &str| format!("a = {{ keys = [{keys}] }} # note\n");
    let text = line("[0.1, 1], [0.5, 2]");
    for keys in ["[0.1, 1]", "[0.5, 2]", "[0, 3], [0.1, 1], [0.5, 2], [0.7, 0]"] {
        assert_eq!(patched(&text, &text, &line(keys)), line(keys));
    }
}

#[test]
fn entries_come_and_go_in_each_kind_of_table() {
    for (text, after) in [
        ("[[e]]\na = 1 # one\n\n# Next\n[[e]]\n", "[[e]]\na = 1 # one\nb = 2\n\n# Next\n[[e]]\n"),
        ("[[e]]\r\n  a = 1\r\n", "[[e]]\r\n  a = 1\r\n  b = 2\r\n"),
        ("[[e]]\nparams.a = 1\nc = 3\n", "[[e]]\nparams.a = 1\nparams.b = 2\nc = 3\n"),
        ("[[e]]\nc = 3\n", "[[e]]\nc = 3\nparams.b = 2\n"),
        ("[[e]]\nc = 3\n[e.params]\na = 1\n", "[[e]]\nc = 3\nd = 4\n[e.params]\na = 1\nb = 2\n"),
        ("e = [{ a = 1 }]\n", "e = [{ a = 1, b = 2 }]\n"),
    ] {
        assert_eq!(patched(text, text, after), after);
        assert_eq!(patched(after, after, text), text);
    }
}

#[test]
fn a_value_becomes_keyframes_and_back() {
    let (plain, keyed) = ("a = 1 # one\n", "a = { keys = [[0.5, 1]], easing = \"out\" } # one\n");
    assert_eq!(patched(plain, plain, keyed), keyed);
    assert_eq!(patched(keyed, keyed, plain), plain);
}

#[test]
fn unusual_layouts_stay_as_they_were_typed() {
    for (text, after) in [
        ("\u{feff}a = 1\n", "\u{feff}a = 1\nb = 2\n"),
        ("a = 1\r\nb = 2\nc = 3", "a = 1\r\nb = 5\nc = 3"),
        ("params.a = 1\nc = 3\nparams.b = 2\n", "params.a = 1\nc = 3\nparams.b = 5\n"),
        ("e = [{ params.a = 1, c = 3 }]\n", "e = [{ params.a = 1, params.b = 2, c = 3 }]\n"),
        ("[[e]]\n[e.params] # own\n[[e]]\n", "[[e]]\n[e.params] # own\na = 1\n[[e]]\n"),
    ] {
        assert_eq!(patched(text, text, after), after);
        assert_eq!(patched(after, after, text), text);
    }
}

#[test]
fn each_number_of_each_clip_changes_alone() {
    for folder in ["clips", "tests/data/clips"] {
        let files = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder).read_dir().unwrap();
        let mut edits = 0;
        for path in files.map(|file| file.unwrap().path()) {
            if path.extension().is_none_or(|extension| extension != "toml") {
                continue;
            }
            let text = fs::read_to_string(&path).unwrap();
            for text in [format!("\u{feff}{}", text.replace('\n', "\r\n")), text] {
                assert_eq!(patched(&text, &text, &text), text);
                for number in numbers(DeValue::Table(DeTable::parse(&text).unwrap().into_inner())) {
                    let mut after = text.clone();
                    after.replace_range(number, "77.5");
                    assert_eq!(patched(&text, &text, &after), after, "{}", path.display());
                    edits += 1;
                }
            }
        }
        assert!(edits > 0, "{folder}");
    }
}

/// Where the numbers in a list or a table are.
fn numbers(parent: DeValue<'_>) -> Vec<Range<usize>> {
    let children: Vec<_> = match parent {
        DeValue::Array(items) => items.into_iter().collect(),
        DeValue::Table(entries) => entries.into_iter().map(|(_, value)| value).collect(),
        _ => Vec::new(),
    };
    let in_child = |child: Spanned<DeValue<'_>>| match child.get_ref() {
        DeValue::Integer(_) | DeValue::Float(_) => vec![child.span()],
        _ => numbers(child.into_inner()),
    };
    children.into_iter().flat_map(in_child).collect()
}

#[test]
fn keys_stay_in_order_and_one_time_has_one_key() {
    let mut track = Track::default();
    let added = [1.0, 0.0, 0.5004, 0.496].map(|time| track.set(time, vec![time]));
    assert_eq!(added, [0, 0, 1, 1]);
    assert_eq!(track.keys, [(0.0, vec![0.0]), (0.5, vec![0.496]), (1.0, vec![1.0])]);
    for (wanted, reached) in [(0.25, 0.25), (7.0, 1.0), (-1.0, 0.0)] {
        track.shift(1, wanted);
        assert_eq!(track.keys[1].0, reached);
    }
}

/// A scene of shockwaves, each with its x and its other keys.
fn waves(waves: &[(u32, &str)]) -> Scene {
    let wave = |(x, keys): &(u32, &str)| {
        format!("[[effect]]\nkind = 'shockwave'\nsize = [9, 9]\ncenter = [{x}, 0]\n{keys}\n")
    };
    let text = format!("version = 1\n[view]\n{}", waves.iter().map(wave).collect::<String>());
    Scene::parse(&mut Renderer::without_device().unwrap(), &text, "a.toml").unwrap()
}

/// As the playground reloads. Returns the new scene's strengths.
fn reload(edits: &mut Edits, scene: &mut Scene, file: &[(u32, &str)]) -> Vec<f64> {
    edits.note(scene);
    *scene = waves(file);
    edits.follow_file(&mut Renderer::without_device().unwrap(), scene);
    edits.restore(scene);
    scene.layers().iter().map(|layer| layer.get("strength").unwrap()[0]).collect()
}

#[test]
fn unsaved_edits_follow_their_effect_through_changes_of_the_file() {
    let (full, half) = ("strength = 1", "strength = 0.5");
    let scene = &mut waves(&[(1, full), (2, full)]);
    let edits = &mut Edits::new(scene);
    let growth = Keyframes::new([(0.0, [0.1]), (1.0, [0.7])]);
    scene.layers_mut()[1].set("strength", &[0.25]).unwrap();
    scene.layers_mut()[1].set_keyframes("radius", growth.clone()).unwrap();
    scene.layers_mut()[0].set_enabled(false);
    scene.view_mut().unwrap().set("scale", &[2.0]).unwrap();

    assert_eq!(reload(edits, scene, &[(1, full), (2, full)]), [1.0, 0.25]);
    assert_eq!(reload(edits, scene, &[(1, half), (2, half)]), [0.5, 0.25], "both changed it");
    assert_eq!(reload(edits, scene, &[(3, half), (1, half), (2, half)]), [0.5, 0.5, 0.25]);
    assert_eq!(reload(edits, scene, &[(3, half), (1, half)]), [0.5, 0.5], "it is gone");
    assert_eq!(reload(edits, scene, &[(2, half), (3, half), (1, half)]), [0.25, 0.5, 0.5]);
    assert_eq!(scene.layers()[0].keyframes("radius"), Some(&growth));
    let enabled: Vec<_> = scene.layers().iter().map(|layer| layer.is_enabled()).collect();
    assert_eq!(enabled, [true, true, false]);
    assert_eq!(scene.view_mut().unwrap().get("scale").unwrap(), [2.0]);

    // Once the file has had the value, it is the file's to change.
    reload(edits, scene, &[(2, "strength = 0.25")]);
    assert_eq!(reload(edits, scene, &[(2, full)]), [1.0]);
}

#[test]
fn removed_layers_stay_removed_and_added_ones_stay_through_changes_of_the_file() {
    let strengths = ["strength = 0.1", "strength = 0.2", "strength = 0.3"];
    let file = [(1, strengths[0]), (2, strengths[1]), (3, strengths[2])];
    let (scene, fx) = (&mut waves(&file), &mut Renderer::without_device().unwrap());
    let edits = &mut Edits::new(scene);
    let table = new_layer::table(fx, scene, "shockwave", "");
    edits.add_layer(fx, scene, &table).unwrap();
    edits.remove_layer(scene, 1);
    scene.layers_mut()[1].set("strength", &[0.5]).unwrap();
    scene.layers_mut()[2].set("strength", &[0.75]).unwrap();

    assert_eq!(reload(edits, scene, &file), [0.1, 0.5, 0.75]);
    assert_eq!(reload(edits, scene, &[file[1], (9, "strength = 1"), file[2]]), [1.0, 0.5, 0.75]);
    assert_eq!(reload(edits, scene, &[file[0], file[2]]), [0.1, 0.5, 0.75]);
}

const SPARKS: &str = r#"# Sparks.
version = 1
duration = 1

[params]
power = 1 # For the ring

# It carries the rest.
[[effect]] # A ring
kind = "shockwave"
name = "ring"
size = [90, 90]
[effect.strength]
keys = [[0, 1]]
times = "power" # Its own

# They fly.
[[effect]]
kind = "particles"
parent = "ring"
rate = { keys = [[0, 9, "back"], [0.5, 3], [1, 0, [0.2, 0, 0.5, 1]]] } # Dying
speed = 100 # Fast
size = { random = [6, 12], over_life = [[0, 1], [1, 0]] } # Shrinking
"#;

#[test]
fn layers_ranges_curves_and_easings_are_saved_between_the_comments() {
    let (folder, fx) = (tempfile::tempdir().unwrap(), &mut Renderer::without_device().unwrap());
    let path = folder.path().join("sparks.toml");
    for newline in ["\n", "\r\n"] {
        let text = SPARKS.replace('\n', newline);
        fs::write(&path, &text).unwrap();
        let scene = &mut Scene::load(fx, &path).unwrap();
        let (mut draft, mut edits) = (Draft::new(scene, text, &path).unwrap(), Edits::new(scene));
        let table = new_layer::table(fx, scene, "group", "ring");
        edits.add_layer(fx, scene, &table).unwrap();
        edits.remove_layer(scene, 0);

        let sparks = &mut scene.layers_mut()[0];
        let mut track = Track::of(sparks, "rate");
        track.set(0.25, vec![5.0]);
        track.easings[2] = Some(Easing::Out);
        track.write(sparks, "rate", 0.0).unwrap();
        let curve = Curve::new([(0.0, 1.0), (0.5, 2.0), (1.0, 0.0)]).unwrap();
        let size = Variation::default().random(&[6.0], &[14.0]).curves(&[curve]);
        let fade = Gradient::new([(0.0, Vec4::ONE), (1.0, Vec4::ZERO)]).unwrap();
        sparks.set_variation("size", &size).unwrap();
        sparks.set_variation("speed", &Variation::default().random(&[50.0], &[150.0])).unwrap();
        sparks.set_variation("color", &Variation::default().gradient(fade)).unwrap();
        draft.save(fx, scene, &path, edits.removed()).unwrap();

        let expected = r##"# Sparks.
version = 1
duration = 1

[params]
# For the ring

# They fly.
[[effect]]
kind = "particles"
rate = { keys = [[0, 9, "back"], [0.25, 5], [0.5, 3, "out"], [1, 0, [0.2, 0, 0.5, 1]]] } # Dying
speed = { random = [50, 150] } # Fast
size = { random = [6, 14], over_life = [[0, 1], [0.5, 2], [1, 0]] } # Shrinking
color = { over_life = [[0, "#ffffff"], [1, "#00000000"]] }

[[effect]]
kind = "group"
name = "ring 2"
"##;
        let saved = fs::read_to_string(&path).unwrap().replace("\n # For", "\n# For");
        assert_eq!(saved, expected.replace('\n', newline));
    }
}

#[test]
fn every_kind_of_layer_can_be_added_to_a_scene_and_to_a_clip() {
    let fx = &mut Renderer::without_device().unwrap();
    let kinds: Vec<_> = fx.effects().chain(["group"]).map(String::from).collect();
    for head in ["", "duration = 1"] {
        let text = format!("version = 1\n{head}\n[camera]\neye = [0, 1, 1]\nlook_at = [0, 0, 0]");
        let mut scene =
            Scene::parse(fx, &text, concat!(env!("CARGO_MANIFEST_DIR"), "/clips/a.toml")).unwrap();
        for what in kinds
            .iter()
            .map(String::as_str)
            .chain(["../tests/data/nested/blink.toml", "../tests/data/nested/seed.frag"])
        {
            let table = new_layer::table(fx, &scene, what, "");
            scene.add_layer(fx, &table).unwrap();
        }
        assert!(scene.add_layer(fx, "kind = 'group'\nparent = 'nobody'").is_err());
        assert_eq!(scene.layers().len(), kinds.len() + 2);
    }
}

#[test]
fn a_godot_scene_is_reloaded_when_it_or_its_material_is_saved() {
    let scene = |width: u32| {
        format!(
            "[gd_scene format=3]\n[ext_resource type=\"Material\" path=\"res://look.tres\" id=\"1\"]\n\
            [node name=\"Box\" type=\"ColorRect\"]\nmaterial = ExtResource(\"1\")\n\
            offset_right = {width}\noffset_bottom = 8\n"
        )
    };
    let material = |mode: u32| {
        format!(
            "[gd_resource type=\"CanvasItemMaterial\" format=3]\n[resource]\nblend_mode = {mode}\n"
        )
    };
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    let in_place = |name: &str, text: String| fs::write(at(name), text).unwrap();
    // As Godot saves.
    let by_rename = |name: &str, text: String| {
        in_place("saved.tmp", text);
        fs::rename(at("saved.tmp"), at(name)).unwrap();
    };
    in_place("project.godot", String::new());
    in_place("fx.tscn", scene(1));
    in_place("look.tres", material(0));
    support::on_gpu(|gpu| {
        let fx = &mut support::renderer(gpu, 1);
        let mut document = Document::new(gpu, fx, &at("fx.tscn")).unwrap();
        // Once the document is as wanted, or at the latest after ten seconds.
        let mut comes_to = |is_wanted: &dyn Fn(&Document) -> bool| {
            (0..1000).any(|_| {
                std::thread::sleep(std::time::Duration::from_millis(10));
                document.reload_saved_files(fx);
                is_wanted(&document)
            })
        };
        let first = |it: &Document, name| it.stage.scene.layers()[0].get(name).unwrap()[0];
        let saves = [&by_rename as &dyn Fn(&str, String), &in_place, &by_rename];
        for (number, save) in (1..).zip(saves) {
            save("fx.tscn", scene(10 * number));
            assert!(comes_to(&|it| first(it, "size") == f64::from(10 * number)));
            // Godot's mode 0 covers, as the layer's does, and its mode 1 adds.
            let adds = number % 2 == 1;
            save("look.tres", material(adds.into()));
            assert!(comes_to(&|it| (first(it, "blend") != 0.0) == adds));
        }
        by_rename("fx.tscn", "[gd_scene".into());
        assert!(comes_to(&|it| it.error.is_some() && first(it, "size") == 30.0));
        by_rename("fx.tscn", scene(40));
        assert!(comes_to(&|it| it.error.is_none() && first(it, "size") == 40.0));
        document.stage.close(gpu, fx).unwrap();
    });
}
