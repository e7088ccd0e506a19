//! The files that go beside the clip: pictures, shaders and their includes.

use std::{
    collections::{BTreeMap, HashMap},
    path::{Path, PathBuf},
};

use super::Importer;
use crate::{
    limits::{MAX_FILES, MAX_OUTPUT_BYTES},
    project::binary,
    text::{Error, Object, Problem, Result},
};

#[derive(Default)]
pub(super) struct Files {
    /// The clip's name. It starts the name of each file, so that clips can share a folder.
    pub prefix: String,
    pub contents: BTreeMap<String, Vec<u8>>,
    /// What to call a shader's copy in a message.
    pub sources: BTreeMap<String, String>,
    /// The name that each included shader file got.
    includes: HashMap<PathBuf, String>,
}

impl Files {
    /// Only the prefix has dashes, so clips with different names never share a file.
    fn free_name(&self, wanted: &str) -> String {
        let wanted = wanted.rsplit(['/', '\\']).next().unwrap_or(wanted).to_lowercase();
        let (stem, extension) = wanted.rsplit_once('.').unwrap_or((&wanted, "bin"));
        let stem = format!("{}-{}", plain(&self.prefix, 128, "-"), plain(stem, 64, ""));
        let extension = plain(extension, 16, "");
        let mut name = format!("{stem}.{extension}");
        let mut number = 1;
        while self.contents.contains_key(&name) {
            number += 1;
            name = format!("{stem}_{number}.{extension}");
        }
        name
    }
}

/// A part of a file's name that any file system takes: letters, digits, `_` and those of `also`.
fn plain(name: &str, most_bytes: usize, also: &str) -> String {
    let name = &name[..name.floor_char_boundary(most_bytes)];
    let plain = name.replace(|it: char| !it.is_alphanumeric() && !also.contains(it), "_");
    if plain.is_empty() { "file".into() } else { plain }
}

impl Importer {
    /// Puts a file beside the clip, and gives its name there. Equal files are stored once.
    pub fn add_file(&mut self, wanted_name: &str, bytes: impl Into<Vec<u8>>) -> String {
        let (bytes, name) = (bytes.into(), self.files.free_name(wanted_name));
        let is_same = |(other, contents): &(&String, &Vec<u8>)| {
            **contents == bytes && Path::new(other).extension() == Path::new(&name).extension()
        };
        if let Some((name, _)) = self.files.contents.iter().find(is_same) {
            return name.clone();
        }
        self.files.contents.insert(name.clone(), bytes);
        name
    }

    /// The bytes of an external resource, such as a picture.
    pub fn read(&mut self, object: &Object) -> Result<Vec<u8>> {
        self.project.read(existing_file(object)?, MAX_OUTPUT_BYTES)
    }

    /// The code of a `Shader`, whether it is embedded or a file.
    pub fn shader_source(&mut self, shader: &Object) -> Result<String> {
        match shader.text("code") {
            Some(code) => Ok(code.into()),
            None => self.project.read_text(existing_file(shader)?),
        }
    }

    /// Puts `code` beside the clip, with the files that it includes, and gives its name there.
    /// `code` is that of `shader`, or is made from it.
    pub fn add_shader(&mut self, shader: &Object, code: &str) -> Result<String> {
        let file = shader.path.as_ref().unwrap_or(&shader.file);
        let code = self.with_includes_beside(file, code, 0)?;
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        let name = self.add_file(&format!("{stem}.gdshader"), code);
        let source = match shader.path {
            Some(_) => file.display().to_string(),
            None => format!("the shader at {}:{}, line", file.display(), shader.line),
        };
        self.files.sources.entry(name.clone()).or_insert(source);
        Ok(name)
    }

    fn with_includes_beside(&mut self, file: &Path, code: &str, depth: u32) -> Result<String> {
        if depth >= MAX_FILES {
            return Err(Error::new(
                file,
                0,
                format!("a shader may have at most {MAX_FILES} files"),
            ));
        }
        let mut changed = String::new();
        for line in code.split_inclusive('\n') {
            let path =
                included(line).and_then(|it| Some((it, self.project.locate(file, it).ok()?)));
            // One that is missing may be in a comment or a skipped branch. If not, the compiler says so.
            let Some((written, path)) = path.filter(|(_, path)| path.is_file()) else {
                changed += line;
                continue;
            };
            let name = self.add_include(path, depth)?;
            changed += &line.replacen(&format!("\"{written}\""), &format!("\"{name}\""), 1);
        }
        Ok(changed)
    }

    fn add_include(&mut self, path: PathBuf, depth: u32) -> Result<String> {
        if let Some(name) = self.files.includes.get(&path) {
            return Ok(name.clone());
        }
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let name = self.files.free_name(&format!("{stem}.gdshaderinc"));
        // The name is taken first, since includes may go in a circle.
        self.files.contents.insert(name.clone(), Vec::new());
        self.files.includes.insert(path.clone(), name.clone());
        self.files.sources.insert(name.clone(), path.display().to_string());
        let code = self.project.read_text(&path)?;
        let code = self.with_includes_beside(&path, &code, depth + 1)?;
        self.files.contents.insert(name.clone(), code.into());
        Ok(name)
    }
}

/// The path in an `#include` line.
fn included(line: &str) -> Option<&str> {
    let rest = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?;
    Some(rest.trim_start().strip_prefix('"')?.split_once('"')?.0)
}

fn existing_file(object: &Object) -> Result<&Path> {
    match (&object.problem, &object.path) {
        (Some(Problem::Invalid(error)), _) => Err(error.clone()),
        (Some(Problem::Missing), Some(path)) => {
            Err(object.error(format!("{} is missing", path.display())))
        }
        (Some(Problem::Binary), Some(path)) if path.extension() == Some("res".as_ref()) => {
            Err(binary(path))
        }
        (_, Some(path)) => Ok(path),
        (_, None) => Err(object.error(format!("the {} is empty", object.class))),
    }
}
