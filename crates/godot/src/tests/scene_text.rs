//! Reading Godot's text, and writing the clip's.

use super::scene_files::{Folder, ROOT};
use crate::{
    import::{Importer, Layer},
    text::Value,
};

const VALUES: &str = r#"; A comment.
number = -1.5e-05
text = "a \"b\" \\ \u00e9\ud83d\ude00
; c"
"odd = name" = &"name"
path = NodePath("A:b")
color = Color(1, 0.5, inf, 1)
bytes = PackedByteArray("AAH/")
typed = Array[ExtResource("1")]([true, null,])
map = {
"a": PackedStringArray("b")
}
event = Object(InputEventKey,"device":-1,"script":null)
"#;

#[test]
fn each_kind_of_value_is_read_however_the_file_was_saved() {
    let text = |it: &str| Value::Text(it.into());
    let expected = [
        ("number", Value::Number(-1.5e-5)),
        ("text", text("a \"b\" \\ é😀\n; c")),
        ("odd = name", text("name")),
        ("path", text("A:b")),
        ("color", Value::Numbers(vec![1.0, 0.5, f64::INFINITY, 1.0])),
        ("bytes", Value::Numbers(vec![0.0, 1.0, 255.0])),
        ("typed", Value::List(vec![Value::Bool(true), Value::Null])),
        ("map", Value::Map(vec![(text("a"), Value::List(vec![text("b")]))])),
        ("event", Value::Null),
    ];
    let expected = expected.map(|(name, value)| (name.to_owned(), value)).into();
    let clean = format!("[gd_scene format=4]\n{ROOT}{VALUES}");
    for saved in [format!("\u{feff}{}", clean.replace('\n', "\r\n")), clean] {
        assert_eq!(Folder::new().file("a.tscn", saved).tree("a.tscn").object.properties, expected);
    }
}

#[test]
fn an_error_has_its_file_and_line() {
    for (lines, expected) in [
        ("a = \"b\nc\"\nd = Vector2(1 2)", "5: expected `,` or `)`, but found `2`"),
        ("a = \"b\n\n", "3: this text has no closing quote"),
        ("a = [1,", "3: expected a value, but the file ends"),
        ("<<<<<<< HEAD\na = 1", "3: expected `name = value`"),
        ("a = yes", "3: `yes` is not a value"),
        ("a = SubResource(\"x\\n\")", "3: no SubResource above has the id `x\\n`"),
        ("[node name=\"A\" type=\"Node\" parent=\"B\"]", "3: its parent `B` is not in the scene"),
    ] {
        let refusal = Folder::new().scene("a.tscn", &format!("{ROOT}{lines}")).refusal("a.tscn");
        assert_eq!(refusal, format!("a.tscn:{expected}"));
    }
    let latin = Folder::new().file("a.tscn", b"[gd_scene format=3]\n; \xe9").refusal("a.tscn");
    assert_eq!(latin, "a.tscn:2: it is not UTF-8 text");
}

const NAMES: [&str; 10] = [
    "../../up.png",
    "..\\up.png",
    "..",
    "a\"b'''c\"\"\".png",
    "x\n[[effect]]\r\u{1b}\0.png",
    "NUL.png",
    "c:stream.png.",
    "火.png",
    "Dot.png",
    "dot.PNG",
];

#[test]
fn names_stay_text_in_the_clip() {
    let mut importer = Importer::default();
    for name in NAMES {
        let mut layer = Layer::new("group");
        layer.set("name", name).set(&format!("params.{name}"), name.repeat(20));
        importer.push(layer);
        importer.clip.params.insert(name.into(), 1.into());
    }
    let clip: toml::Table = importer.clip.text(&[]).parse().unwrap();
    assert_eq!(clip["params"].as_table(), Some(&importer.clip.params));
    assert_eq!(clip["effect"].as_array().unwrap().len(), NAMES.len());
    for (number, name) in NAMES.into_iter().enumerate() {
        let layer = &clip["effect"][number];
        assert_eq!(layer["name"].as_str(), Some(name));
        assert_eq!(layer["params"][name].as_str(), Some(&*name.repeat(20)));
    }
}

#[test]
fn files_get_plain_names_that_differ_in_more_than_case() {
    let mut importer = Importer::default();
    let names = NAMES.map(|name| importer.add_file(name, name));
    let expected = "up.png up_2.png _.file a_b___c___.png x___effect_____.png nul.png \
        c_stream_png.file 火.png dot.png dot_2.png";
    assert_eq!(names.map(|it| it.strip_prefix("file-").unwrap().to_owned()).join(" "), expected);
    assert_eq!(importer.add_file("copy.png", "Dot.png"), "file-dot.png");
    assert!(importer.add_file(&"火".repeat(500), "long").len() < 100);
}

#[test]
fn a_note_is_one_line() {
    let script = "[sub_resource type=\"GDScript\" id=\"1\"]\n";
    let node = "[node name=\"a\\nb\\u001b\" type=\"ColorRect\"]\nscript = SubResource(\"1\")";
    let imported = Folder::new().scene("a.tscn", &format!("{script}{node}")).import("a.tscn");
    assert_eq!(imported.unwrap().notes, ["a.tscn:3: a\\nb\\u{1b}: left out a script"]);
}

#[test]
fn numbers_are_short_and_long_lines_are_wrapped() {
    let mut importer = Importer::default();
    let numbers = vec![f64::from(0.1_f32), 1.0 / 3.0, -0.0, 6e-17, 16_777_215.0, f64::INFINITY];
    importer.clip.keys.set("a", numbers).set("params.b", vec![0.125; 40]);
    let text = importer.clip.text(&[]);
    assert!(text.contains("a = [0.1, 0.333333, 0, 0, 16777215, 1.00000e38]\n"), "{text}");
    assert!(text.lines().all(|line| line.len() <= 100), "{text}");
    let clip: toml::Table = text.parse().unwrap();
    assert_eq!(clip["params"]["b"], vec![0.125; 40].into());
}
