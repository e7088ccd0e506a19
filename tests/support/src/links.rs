//! The links of Markdown pages.

use std::{
    fs,
    path::{Path, PathBuf},
};

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

/// Every file in a folder and below it, but for hidden ones and what builds leave.
pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    let is_kept = |name: &str| !name.starts_with('.') && !["target", "out"].contains(&name);
    let entries = folder.read_dir().unwrap().map(Result::unwrap);
    let paths = entries.filter(|it| is_kept(&it.file_name().to_string_lossy())).map(|it| it.path());
    paths.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

/// A line for each link of the pages under `root` that leads to no file there, or to no heading.
pub fn broken_links(root: &Path) -> Vec<String> {
    let root = root.canonicalize().unwrap();
    let mut broken = Vec::new();
    for page in files_in(&root).iter().filter(|it| is_page(it)) {
        for link in Page::read(page).links {
            let (file, anchor) = link.split_once('#').unwrap_or((&link, ""));
            let path = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let is_inside = path.canonicalize().is_ok_and(|it| it.starts_with(&root));
            let has_anchor = || Page::read(&path).anchors.iter().any(|it| it == anchor);
            let is_found = is_inside && (anchor.is_empty() || is_page(&path) && has_anchor());
            if !is_found && !link.contains("://") {
                broken.push(format!("{}: {link}", page.strip_prefix(&root).unwrap().display()));
            }
        }
    }
    broken
}

fn is_page(path: &Path) -> bool {
    path.extension().is_some_and(|it| it == "md")
}

#[derive(Default)]
struct Page {
    links: Vec<String>,
    anchors: Vec<String>,
}

impl Page {
    fn read(path: &Path) -> Self {
        let (mut page, mut heading) = (Self::default(), String::new());
        for event in Parser::new_ext(&fs::read_to_string(path).unwrap(), Options::ENABLE_TABLES) {
            match event {
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.into_string());
                }
                Event::Html(html) | Event::InlineHtml(html) => {
                    let sources = html.split("src=\"").skip(1);
                    page.links.extend(sources.map(|it| it.split('"').next().unwrap().into()));
                }
                Event::Start(Tag::Heading { .. }) => heading.clear(),
                Event::Text(text) | Event::Code(text) => heading.push_str(&text),
                Event::End(TagEnd::Heading(_)) => page.anchors.push(anchor_of(&heading)),
                _ => {}
            }
        }
        page
    }
}

/// As GitHub makes it.
fn anchor_of(heading: &str) -> String {
    let is_kept = |letter: &char| letter.is_alphanumeric() || ['-', '_'].contains(letter);
    heading.to_lowercase().replace(' ', "-").chars().filter(is_kept).collect()
}
