//! No edit of a scene makes the importer panic or hang, or write a clip that is not TOML.

use std::{fs, path::Path};

use super::{
    mutation::{Random, mutated},
    scene_files::Folder,
};

const ROUNDS: usize = 1_500;
const ODD_VALUES: [&str; 14] = [
    "0",
    "-1",
    "1",
    "2",
    "1e-30",
    "1e300",
    "2147483647",
    "-99999999999",
    "inf",
    "nan",
    "null",
    "\"\"",
    "[]",
    "Vector2()",
];

/// It still parses, mostly, so that the edit reaches the code that converts it.
fn with_odd_values(text: &str, random: &mut Random) -> String {
    let is_in_word = |it: &u8| it.is_ascii_alphanumeric() || b"_.-\"/".contains(it);
    let pieces = text.as_bytes().chunk_by(|a, b| is_in_word(a) && is_in_word(b) || !b.is_ascii());
    let mut pieces: Vec<_> = pieces.map(|it| str::from_utf8(it).unwrap()).collect();
    let is_value = |at: &usize| pieces[*at].parse::<f64>().is_ok() || pieces[*at] == "true";
    let values: Vec<_> = (0..pieces.len()).filter(is_value).collect();
    for _ in 0..=random.below(6) {
        pieces[values[random.below(values.len())]] = ODD_VALUES[random.below(ODD_VALUES.len())];
    }
    pieces.concat()
}

/// Copies a folder, and gives the name and the text of each scene and resource in it.
fn copy(from: &Path, prefix: &str, to: &Folder) -> Vec<(String, String)> {
    let mut scenes = Vec::new();
    for path in from.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let name = format!("{prefix}{}", path.file_name().unwrap().display());
        if path.is_dir() {
            scenes.extend(copy(&path, &format!("{name}/"), to));
            continue;
        }
        to.file(&name, fs::read(&path).unwrap());
        if name.ends_with(".tscn") || name.ends_with(".tres") {
            scenes.push((name, fs::read_to_string(path).unwrap()));
        }
    }
    scenes.sort();
    scenes
}

#[test]
fn mutated_scenes_are_imported_or_refused() {
    let project =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/data/godot-effects/project");
    let folder = Folder::new();
    let scenes = copy(&project, "", &folder);
    let mut random = Random(1);
    let mut imported = 0;
    for (name, original) in scenes.iter().cycle().take(ROUNDS) {
        let edit = if random.below(3) == 0 { mutated } else { with_odd_values };
        let text = edit(original, &mut random);
        let result = std::panic::catch_unwind(|| folder.file(name, &text).import(name));
        match result.unwrap_or_else(|_| panic!("{name} was:\n{text}")) {
            Ok(result) => {
                assert!(result.clip.parse::<toml::Table>().is_ok(), "{}", result.clip);
                imported += 1;
            }
            Err(error) => assert!(error.contains(':') && error.lines().count() == 1, "{error}"),
        }
        folder.file(name, original);
    }
    assert!((ROUNDS / 4..ROUNDS).contains(&imported), "{imported} were imported");
}
