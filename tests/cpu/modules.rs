//! The library's modules form no circle of imports.

use std::{collections::BTreeMap, fs, path::Path};

use crate::repository;

/// Its code, without comments.
fn code(path: &Path) -> String {
    if path.is_dir() {
        return path.read_dir().unwrap().map(|entry| code(&entry.unwrap().path())).collect();
    }
    let text = fs::read_to_string(path).unwrap();
    text.lines().filter(|line| !line.trim_start().starts_with("//")).collect()
}

/// The first word of each path in what follows a `crate::`.
fn first_words(text: &str) -> Vec<String> {
    let word =
        |text: &str| text.trim().chars().take_while(|&c| c.is_alphanumeric() || c == '_').collect();
    let Some(group) = text.strip_prefix('{') else { return vec![word(text)] };
    let mut words = vec![word(group)];
    let mut depth = 0;
    for (at, letter) in group.char_indices() {
        match letter {
            '{' => depth += 1,
            '}' if depth == 0 => break,
            '}' => depth -= 1,
            ',' if depth == 0 => words.push(word(&group[at + 1..])),
            _ => {}
        }
    }
    words
}

#[test]
fn each_module_uses_only_those_of_earlier_groups() {
    let root = fs::read_to_string(repository("src/lib.rs")).unwrap();
    let declared =
        |line: &str| Some(line.trim_start_matches("pub ").strip_prefix("mod ")?.replace(';', ""));
    let mut earlier: Vec<String> = Vec::new();
    for group in root.split("\n\n") {
        let modules: Vec<_> = group.lines().filter_map(declared).collect();
        for module in &modules {
            let folder = repository("src").join(module);
            let code = code(&if folder.is_dir() { folder } else { folder.with_extension("rs") });
            // What a macro expands to names public items, wherever it is used.
            for rest in code.replace("$crate::", "").split("crate::").skip(1) {
                for used in first_words(rest).into_iter().filter(|word| !word.is_empty()) {
                    assert!(used == *module || earlier.contains(&used), "{module} uses {used}");
                }
            }
        }
        earlier.extend(modules);
    }
    assert!(earlier.len() > 10, "{earlier:?}");
}

/// For each file of a folder, the others there that it names after `prefix`.
fn imports(folder: &str, root: &str, prefix: &str) -> BTreeMap<String, Vec<String>> {
    let folder = repository(folder);
    let mut files = BTreeMap::new();
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_file() {
            files.insert(path.file_stem().unwrap().to_str().unwrap().to_owned(), code(&path));
        }
    }
    // A name that the root passes on counts for the file that defines it.
    let mut homes: BTreeMap<String, String> = BTreeMap::new();
    for (name, code) in &files {
        let words: Vec<_> = code.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
        for pair in words.windows(2) {
            if ["struct", "enum", "trait", "type", "fn", "const"].contains(&pair[0]) {
                homes.entry(pair[1].into()).or_insert_with(|| name.clone());
            }
        }
    }
    homes.extend(files.keys().map(|name| (name.clone(), name.clone())));
    let home = |word: String| homes.get(&word).cloned();
    let used_by = |name: &String, code: &String| {
        let words = code.split(prefix).skip(1).flat_map(first_words).filter(|it| !it.is_empty());
        words.filter_map(home).filter(|used| used != name).collect()
    };
    let mut imports: BTreeMap<_, Vec<_>> =
        files.iter().map(|(name, code)| (name.clone(), used_by(name, code))).collect();
    // The root declares all the others, so none may use what it defines.
    imports.insert(root.into(), files.into_keys().filter(|name| name != root).collect());
    imports
}

#[test]
fn the_files_of_a_folder_form_no_circle() {
    for (folder, root, prefix) in [
        ("src/draw", "mod", "super::"),
        ("src/clip", "mod", "super::"),
        ("src/clip/packed", "mod", "super::"),
        ("src/scene", "mod", "super::"),
        ("capi/src", "lib", "crate::"),
    ] {
        let mut left = imports(folder, root, prefix);
        let is_free =
            |left: &BTreeMap<_, _>, used: &[String]| used.iter().all(|it| !left.contains_key(it));
        while let Some(name) =
            left.iter().find(|(_, used)| is_free(&left, used)).map(|it| it.0.clone())
        {
            left.remove(&name);
        }
        assert!(left.is_empty(), "in {folder}, a circle is among {left:#?}");
    }
}

#[test]
fn clips_and_scenes_name_no_built_in_effect() {
    for folder in ["src/clip", "src/scene"] {
        assert!(!code(&repository(folder)).contains("builtin"), "{folder}");
    }
}
