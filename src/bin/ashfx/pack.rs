//! `ashfx pack`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use ashfx::{Renderer, scene::Scene};

use crate::files::{OutputFile, print_notes};

#[derive(clap::Args)]
pub struct Arguments {
    /// The clip's TOML file, or a Godot scene or material
    clip: PathBuf,
    /// The packed clip to write
    #[arg(short, long, value_name = "CLIP.ashfx")]
    output: PathBuf,
}

pub fn run(Arguments { clip, output }: &Arguments) -> Result<()> {
    let mut renderer = Renderer::without_device()?;
    // SAFETY: it has no driver to give a shader to.
    unsafe { renderer.trust_packed_clips(true) };
    let scene = Scene::load(&mut renderer, clip)?;
    print_notes(scene.left_out());
    let real_output = output.canonicalize().ok();
    let is_input =
        real_output.is_some() && scene.files().any(|it| it.canonicalize().ok() == real_output);
    ensure!(!is_input, "cannot write {}: the clip is made from it", output.display());
    OutputFile::open(output)?.commit(&scene.pack()?)
}
