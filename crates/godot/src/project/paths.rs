//! Finds the file that `res://`, `uid://` or a relative path means.

use std::{
    collections::HashMap,
    fs,
    path::{Component, Path, PathBuf},
};

use super::{
    Project,
    files::{extension, read_start},
};
use crate::limits::MAX_PROJECT_FILES;

impl Project {
    /// The file that `name` means within the file `from`. It need not exist.
    pub fn locate(&mut self, from: &Path, name: &str) -> Result<PathBuf, String> {
        if name.starts_with("uid://") {
            return self.with_uid(name).ok_or(format!("no file of the project has the id {name}"));
        }
        let forward = name.replace('\\', "/");
        let (mut path, rest) = match forward.strip_prefix("res://") {
            Some(rest) => (self.root.clone(), rest.trim_start_matches('/')),
            None => (from.parent().unwrap_or(from).into(), forward.as_str()),
        };
        for part in Path::new(rest).components() {
            match part {
                Component::ParentDir => drop(path.pop()),
                Component::CurDir => {}
                _ => path.push(part),
            }
        }
        // A stranger's scene must not bring the user's other files into the clip.
        if !path.starts_with(&self.root) {
            return Err(format!("{name} is outside the project, {}", self.root.display()));
        }
        Ok(path)
    }

    /// As in Godot, the id counts for more than the path, which is stale once the file has moved.
    pub(super) fn follow(&mut self, path: PathBuf, uid: Option<&str>) -> PathBuf {
        let Some(uid) = uid else { return path };
        let is_right = path.is_file() && uid_of(&path).is_none_or(|found| found == uid);
        if is_right { path } else { self.with_uid(uid).unwrap_or(path) }
    }

    fn with_uid(&mut self, uid: &str) -> Option<PathBuf> {
        self.uids.get_or_insert_with(|| all_uids(&self.root)).get(uid).cloned()
    }
}

/// A text resource has its id in its first line. Any other file has it in a file next to it.
fn uid_of(path: &Path) -> Option<String> {
    let holder = match extension(path).as_str() {
        "tscn" | "tres" => path.into(),
        "gdshader" | "gdshaderinc" => path.with_added_extension("uid"),
        _ => path.with_added_extension("import"),
    };
    let start = holder.is_file().then(|| read_start(&holder, 512).ok())??;
    let start = String::from_utf8_lossy(&start);
    let before_others = start.split("[ext_resource").next()?;
    let (_, rest) = before_others.split_once("uid://")?;
    Some(format!("uid://{}", rest.split(|it: char| !it.is_ascii_alphanumeric()).next()?))
}

fn all_uids(root: &Path) -> HashMap<String, PathBuf> {
    let mut uids = HashMap::new();
    let mut folders = vec![root.to_path_buf()];
    let mut left = MAX_PROJECT_FILES;
    while let Some(folder) = folders.pop() {
        let mut entries: Vec<_> =
            fs::read_dir(folder).into_iter().flatten().flatten().take(left).collect();
        left -= entries.len();
        entries.sort_by_key(fs::DirEntry::file_name);
        for entry in entries {
            if entry.file_name().as_encoded_bytes().starts_with(b".") {
                continue;
            }
            if entry.file_type().is_ok_and(|it| it.is_dir()) {
                folders.push(entry.path());
            } else if let Some(uid) = uid_of(&entry.path()) {
                uids.entry(uid).or_insert(entry.path());
            }
        }
    }
    uids
}
