//! The library's top-level modules form no circle: each uses only those declared before it.

use std::{fs, path::Path};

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
