//! `ashfx import`.

use std::{collections::BTreeSet, path::PathBuf};

use anyhow::Result;
use ashfx_godot::ImportOptions;

use crate::files::OutputFile;

#[derive(clap::Args)]
pub struct Arguments {
    /// A Godot 4 scene (.tscn) or material (.tres)
    effect: PathBuf,
    /// The clip to write. Its shaders and pictures go beside it
    #[arg(short, long, value_name = "CLIP.toml")]
    output: PathBuf,
    /// The node that is the effect, by its path from the scene's root
    #[arg(long, value_name = "PATH")]
    node: Option<String>,
    /// The animation to play
    #[arg(long, value_name = "NAME")]
    animation: Option<String>,
}

pub fn run(Arguments { effect, output, node, animation }: &Arguments) -> Result<()> {
    let prefix = &output.file_stem().unwrap_or_default().to_string_lossy();
    let options = ImportOptions { node: node.as_deref(), animation: animation.as_deref(), prefix };
    let imported = ashfx_godot::import(effect, &options, &mut BTreeSet::new())?;
    for (name, bytes) in &imported.files {
        OutputFile::open(&output.with_file_name(name))?.commit(bytes)?;
    }
    OutputFile::open(output)?.commit(imported.clip.as_bytes())?;
    imported.notes.iter().for_each(|note| eprintln!("{note}"));
    Ok(())
}
