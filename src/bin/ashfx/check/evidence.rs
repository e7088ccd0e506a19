//! The files that show a fault, and the folder that they are kept in.

use std::{
    collections::BTreeMap,
    env, fs,
    io::ErrorKind,
    iter,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use ashfx::glam::UVec2;
use ashfx_host::pixel_errors;

use super::{bundle, device::DeviceReport};
use crate::{encode, interrupt};

/// Both pictures, their difference, and the scene with all that it reads.
pub fn files(
    scene: &str,
    size: UVec2,
    expected: &[u8],
    drawn: &[u8],
) -> Result<BTreeMap<String, Vec<u8>>> {
    // Black where they agree. An error of 1 must show too.
    let shade = |error: u8| if error == 0 { 0 } else { error.saturating_mul(4).saturating_add(48) };
    let errors = pixel_errors(expected.as_chunks().0, drawn.as_chunks().0);
    let difference = errors.map(shade).flat_map(|grey| [grey, grey, grey, u8::MAX]).collect();
    let png = |pixels| encode::png(size, 1.0, iter::once(Ok(pixels)));
    let made = [
        ("expected.png", png(expected.to_vec())?),
        ("drawn.png", png(drawn.to_vec())?),
        ("difference.png", png(difference)?),
        ("scene.toml", scene.into()),
    ];
    let inputs = bundle::inputs_of(scene).map(|(name, bytes)| (name, bytes.to_vec()));
    Ok(made.into_iter().chain(inputs).map(|(name, bytes)| (name.into(), bytes)).collect())
}

/// Writes all the evidence to a new folder, if there is any: here, or else among the temporary files.
pub fn keep(devices: &[DeviceReport]) -> Result<Option<PathBuf>> {
    let mut files = Vec::new();
    for (number, device) in (1..).zip(devices) {
        for (check, outcome) in &device.outcomes {
            let folder = PathBuf::from(format!("device-{number}-{}", check.replace('/', "-")));
            files.extend(outcome.evidence.iter().map(|(name, bytes)| (folder.join(name), bytes)));
        }
    }
    if files.is_empty() {
        return Ok(None);
    }
    let write_under = |parent: &Path| -> Result<_> {
        let root = new_folder(parent)?;
        let written = files.iter().try_for_each(|(path, bytes)| {
            let path = root.join(path);
            fs::create_dir_all(path.parent().unwrap_or(&root))?;
            fs::write(path, bytes)
        });
        if written.is_err() {
            fs::remove_dir_all(&root)?;
        }
        Ok(written.map(|()| Some(root))?)
    };
    let here = || write_under(&env::current_dir()?);
    interrupt::postponed(|| here().or_else(|_| write_under(&env::temp_dir())))
        .context("cannot keep the pictures")
}

/// The first of `ashfx-check-1`, `ashfx-check-2` and so on that is not there yet.
fn new_folder(parent: &Path) -> Result<PathBuf> {
    let mut number = 1_u64;
    loop {
        let folder = parent.join(format!("ashfx-check-{number}"));
        match fs::create_dir(&folder) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            made => return Ok(made.map(|()| folder)?),
        }
    }
}
