mod errors;
mod language;
mod limits;
mod mutation;
mod scene_files;
mod scene_limits;
mod scene_mutation;
mod scene_text;
mod spatial;

use std::{fs, path::Path};

use ashfx_shader::Compiler;

use crate::{Surface, Translation, Version, translate};

const FOUR: &str = include_str!("four.gdshader");
const THREE: &str = include_str!("three.shader");

/// Translates and compiles a file.
fn build_file(path: &Path, version: Version) -> Result<Translation, String> {
    let translation = translate(path, version, Surface::Usual, &mut |_, _| {})?;
    let includes = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shaders-glsl/include");
    translation.compile(&Compiler::with_includes_in(&includes).unwrap(), path)?;
    Ok(translation)
}

/// Builds the first of some files, each a name and a text. An error has no folder in its paths.
fn build_files(files: &[(&str, &str)], version: Version) -> Result<Translation, String> {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().canonicalize().unwrap();
    for (name, text) in files {
        let path = root.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let without_root = |error: String| error.replace(root.join("").to_str().unwrap(), "");
    build_file(&root.join(files[0].0), version).map_err(without_root)
}

fn build(text: &str, version: Version) -> Result<Translation, String> {
    build_files(&[("a.gdshader", text)], version)
}

/// Why Godot 4 code is refused. It starts on line 2.
#[track_caller]
fn refusal(code: &str) -> String {
    let built = build(&format!("shader_type canvas_item;\n{code}"), Version::Four);
    built.err().expect("it should be refused")
}
