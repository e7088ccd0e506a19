//! The manual names every public type, method, function and constant.
//!
//! The source is read line by line as rustfmt lays it out. A name counts if it is in code on any page.

use std::{collections::BTreeSet, fs, path::Path};

use crate::repository;

/// The modules whose items and exports a user can reach.
const PUBLIC_MODULES: [&str; 4] =
    ["src/lib.rs", "src/builtin/mod.rs", "src/limits.rs", "src/scene/mod.rs"];

/// The text of a file, or of all the files in a folder that have this extension.
fn text_of(path: &Path, extension: &str) -> String {
    if path.is_dir() {
        path.read_dir().unwrap().map(|entry| text_of(&entry.unwrap().path(), extension)).collect()
    } else if path.extension().is_some_and(|it| it == extension) {
        fs::read_to_string(path).unwrap()
    } else {
        String::new()
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
        .filter(|it| !it.is_empty())
}

/// The name that a line such as `pub const fn new(` declares.
fn declared(line: &str) -> Option<&str> {
    const KINDS: [&str; 6] = ["const", "enum", "fn", "struct", "trait", "type"];
    let mut words = words(line).skip_while(|word| ["pub", "unsafe"].contains(word)).peekable();
    words.next_if(|word| KINDS.contains(word))?;
    words.find(|word| !["fn", "unsafe"].contains(word))
}

/// What a module declares as `pub`, and the types and constants that it exports.
fn exports(module: &str) -> impl Iterator<Item = &str> {
    let uses = module.split("\npub use ").skip(1).map(|rest| rest.split(';').next().unwrap());
    let exported = uses.flat_map(words).filter(|word| word.starts_with(char::is_uppercase));
    exported.chain(module.lines().filter(|line| line.starts_with("pub ")).filter_map(declared))
}

/// The public members of `types`, each with its type.
fn members<'a>(source: &'a str, types: &BTreeSet<&str>) -> Vec<(&'a str, &'a str)> {
    let mut members = Vec::new();
    // The type or trait whose block this is, and what its public members start with.
    let mut block = None;
    for line in source.lines() {
        if line.starts_with("impl") && !line.contains(" for ") {
            block = line.rsplit(' ').nth(1).and_then(|it| words(it).next()).zip(Some("    pub "));
        } else if line.starts_with("pub trait") || line.starts_with("pub unsafe trait") {
            block = declared(line).zip(Some("    "));
        } else if line == "}" {
            block = None;
        } else if let Some((owner, start)) = block.filter(|(owner, _)| types.contains(owner))
            && line.strip_prefix(start).is_some_and(|rest| rest.starts_with(char::is_alphabetic))
        {
            members.extend(declared(line).map(|member| (owner, member)));
        }
    }
    members
}

#[test]
fn the_manual_names_all_that_is_public() {
    let manual = text_of(&repository("README.md"), "md") + &text_of(&repository("docs"), "md");
    let blocks = manual.split("```").skip(1).step_by(2);
    let in_lines = manual.split("```").step_by(2).flat_map(|it| it.split('`').skip(1).step_by(2));
    let named: BTreeSet<_> = blocks.chain(in_lines).flat_map(words).collect();

    let modules = PUBLIC_MODULES.map(|path| text_of(&repository(path), "rs"));
    let items: BTreeSet<_> = modules.iter().flat_map(|module| exports(module)).collect();
    let source = text_of(&repository("src"), "rs");
    let members = members(&source, &items);
    for known in [("Renderer", "add_mesh"), ("Accepts", "UNIT"), ("Definition", "load")] {
        assert!(members.contains(&known), "{known:?} was not found in the source");
    }

    let all = items.iter().map(|&item| ("ashfx", item)).chain(members);
    let missing: Vec<_> = all.filter(|(_, name)| !named.contains(name)).collect();
    assert!(missing.is_empty(), "show these in the manual, or hide them: {missing:?}");
}
