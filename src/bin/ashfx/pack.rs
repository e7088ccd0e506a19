//! `ashfx pack`.

use std::{
    collections::BTreeSet,
    path::{self, Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use ashfx::{Renderer, scene::Scene};

use crate::files::{OutputFile, print_notes};

#[derive(clap::Args)]
pub struct Arguments {
    /// The clip's TOML file, or a Godot scene or material
    clip: PathBuf,
    /// The packed clip to write
    #[arg(short, long, value_name = "CLIP.ashfx")]
    output: PathBuf,
    /// Also write the files that the clip is made from as a Make rule, for a build system
    #[arg(long, value_name = "FILE")]
    depfile: Option<PathBuf>,
}

pub fn run(Arguments { clip, output, depfile }: &Arguments) -> Result<()> {
    let mut renderer = Renderer::without_device()?;
    // SAFETY: it has no driver to give a shader to.
    unsafe { renderer.trust_packed_clips(true) };
    let scene = Scene::load(&mut renderer, clip)?;
    print_notes(scene.left_out());
    let open = |path: &Path| {
        let real = path.canonicalize().ok();
        let is_input = real.is_some() && scene.files().any(|it| it.canonicalize().ok() == real);
        ensure!(!is_input, "cannot write {}: the clip is made from it", path.display());
        OutputFile::open(path)
    };
    let (file, packed) = (open(output)?, scene.pack()?);
    // First, so that a build system never finds a new clip beside an old rule.
    if let Some(depfile) = depfile {
        let is_output = path::absolute(depfile)? == path::absolute(output)?;
        ensure!(!is_output, "the depfile and the packed clip cannot be one file");
        open(depfile)?.commit(make_rule(output, &scene)?.as_bytes())?;
    }
    file.commit(&packed)
}

fn make_rule(output: &Path, scene: &Scene) -> Result<String> {
    let inputs: BTreeSet<_> = scene.files().map(make_word).collect::<Result<_>>()?;
    let inputs: String = inputs.iter().map(|input| format!(" \\\n  {input}")).collect();
    Ok(format!("{}:{inputs}\n", make_word(output)?))
}

/// An absolute path, escaped as a compiler's depfile has it.
fn make_word(path: &Path) -> Result<String> {
    let absolute = path::absolute(path)?;
    let text = absolute
        .to_str()
        .map(|it| it.trim_start_matches(r"\\?\").replace(path::MAIN_SEPARATOR, "/"));
    let text = text
        .filter(|it| !it.contains(|letter: char| letter.is_control() || letter == '\\'))
        .with_context(|| format!("a depfile cannot hold the name {path:?}"))?;
    Ok(text.replace('$', "$$").replace(' ', r"\ ").replace('#', r"\#"))
}
