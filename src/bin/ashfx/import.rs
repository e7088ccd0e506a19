//! `ashfx import`. The clip and its files are written to a temporary folder and loaded from there.
//! Only then do they replace any that exist.

use std::{
    collections::BTreeSet,
    ffi::OsStr,
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow, ensure};
use ashfx::{Clip, Renderer};
use ashfx_godot::{ImportOptions, Imported};

use crate::{files::print_notes, interrupt};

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

/// A file's name, without a folder, and its bytes.
type Entry<'a> = (&'a OsStr, &'a [u8]);

pub fn run(Arguments { effect, output, node, animation }: &Arguments) -> Result<()> {
    let cannot_write = || format!("cannot write {}", output.display());
    let is_toml = output.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml"));
    ensure!(is_toml, "{}: a clip's name must end in .toml", cannot_write());
    let prefix = &output.file_stem().unwrap_or_default().to_string_lossy();
    let options = ImportOptions { node: node.as_deref(), animation: animation.as_deref(), prefix };
    let mut inputs = BTreeSet::new();
    let imported = ashfx_godot::import(effect, &options, &mut inputs)?;

    // The clip comes last, so that whoever watches it finds its files.
    let clip_name = output.file_name().unwrap_or_default();
    let beside = imported.files.iter().map(|(name, bytes)| (name.as_ref(), bytes.as_slice()));
    let entries: Vec<Entry> = beside.chain([(clip_name, imported.clip.as_bytes())]).collect();
    let inputs = inputs.iter().filter_map(|input| input.canonicalize().ok()).collect();
    for (name, _) in &entries {
        check_replaceable(&output.with_file_name(name), &inputs)?;
    }

    let folder = std::path::absolute(output)?.with_file_name("");
    interrupt::postponed(|| -> Result<()> {
        fs::create_dir_all(&folder).with_context(cannot_write)?;
        let staging = tempfile::tempdir_in(&folder).with_context(cannot_write)?;
        write_all(staging.path(), &entries).with_context(cannot_write)?;
        let loaded = check_loads(&imported, &staging.path().join(clip_name));
        loaded.with_context(|| effect.display().to_string())?;
        move_all(staging.path(), &folder, &entries).with_context(cannot_write)
    })?;
    print_notes(imported.notes.iter().map(String::as_str));
    Ok(())
}

fn check_replaceable(path: &Path, inputs: &BTreeSet<PathBuf>) -> Result<()> {
    let Ok(metadata) = path.symlink_metadata() else { return Ok(()) };
    let name = path.display();
    // A link could lead out of the folder.
    ensure!(metadata.is_file(), "cannot write {name}: it is not a regular file");
    ensure!(
        !inputs.contains(&path.canonicalize()?),
        "cannot write {name}: the clip is made from it"
    );
    Ok(())
}

fn write_all(folder: &Path, entries: &[Entry]) -> io::Result<()> {
    entries.iter().try_for_each(|(name, bytes)| {
        let mut file = fs::File::create_new(folder.join(name))?;
        file.write_all(bytes).and_then(|()| file.sync_all())
    })
}

fn check_loads(imported: &Imported, path: &Path) -> Result<()> {
    let loaded = Clip::load(&mut Renderer::without_device()?, path);
    loaded.map(drop).map_err(|it| anyhow!(imported.explain(path, it.line(), &it.to_string())))
}

/// Moves all the files from `staging` to `folder`, or none.
fn move_all(staging: &Path, folder: &Path, entries: &[Entry]) -> io::Result<()> {
    let replaced = tempfile::tempdir_in(staging)?;
    let mut moves = Vec::new();
    for (name, _) in entries {
        let path = folder.join(name);
        moves.extend(path.exists().then(|| (path.clone(), replaced.path().join(name))));
        moves.push((staging.join(name), path));
    }
    for (done, (from, to)) in moves.iter().enumerate() {
        if let Err(error) = fs::rename(from, to) {
            moves[..done].iter().rev().for_each(|(from, to)| drop(fs::rename(to, from)));
            return Err(error);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_that_fails_halfway_is_undone() -> io::Result<()> {
        let (staging, folder) = (tempfile::tempdir()?, tempfile::tempdir()?);
        let entries: [Entry; 3] = ["a", "b", "unwritten"].map(|it| (it.as_ref(), &b"new"[..]));
        write_all(staging.path(), &entries[..2])?;
        fs::write(folder.path().join("a"), "old")?;
        assert!(move_all(staging.path(), folder.path(), &entries).is_err());
        assert_eq!(fs::read(folder.path().join("a"))?, b"old");
        assert_eq!(fs::read_dir(folder.path())?.count(), 1);
        Ok(())
    }
}
