//! No link or mention leads to a page that is not there.

use std::fs;

use support::links::{broken_links, files_in};

use crate::repository;

#[test]
fn no_page_has_a_broken_link() {
    assert_eq!(broken_links(&repository("")), [""; 0]);
}

#[test]
fn a_missing_file_heading_or_picture_is_found() {
    let folder = tempfile::tempdir().unwrap();
    let good = "# A `b.c`\n[1](#a-bc) [2](page.md#a-bc) [3](https://example.com) `[4](code.md)`";
    let bad = "[5](gone.md) [6](page.md#gone) ![7](gone.png) <img src=\"gone.gif\"> [8](..)";
    fs::write(folder.path().join("page.md"), format!("{good}\n\n{bad}")).unwrap();
    let expected = ["gone.md", "page.md#gone", "gone.png", "gone.gif", ".."];
    assert_eq!(broken_links(folder.path()), expected.map(|link| format!("page.md: {link}")));
}

#[test]
fn the_readme_lists_every_page() {
    let readme = fs::read_to_string(repository("README.md")).unwrap();
    for page in files_in(&repository("docs")) {
        let name = page.file_name().unwrap().to_str().unwrap();
        assert!(!name.ends_with(".md") || readme.contains(&format!("(docs/{name}")), "{name}");
    }
}

#[test]
fn comments_and_messages_name_only_pages_that_exist() {
    for file in files_in(&repository("")) {
        // The release's files are kept as they were.
        let is_released = file.starts_with(repository("tests/data"));
        let Some(text) = fs::read_to_string(&file).ok().filter(|_| !is_released) else { continue };
        for rest in text.split("docs/").skip(1) {
            let end = rest.find(|it: char| !it.is_alphanumeric() && it != '-').unwrap_or(0);
            let page = format!("docs/{}.md", &rest[..end]);
            let is_missing = rest[end..].starts_with(".md") && !repository(&page).exists();
            assert!(!is_missing, "{} names {page}", file.display());
        }
    }
}
