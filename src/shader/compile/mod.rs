//! GLSL to SPIR-V, while the program runs.

pub(crate) mod glsl;
pub(crate) mod includes;

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use super::{
    directives::{self, Directive},
    pragmas::{Pragmas, is_pragma},
};
use crate::error::{Error, Result};

/// With a number after it, a word that stands before each pragma to show whether it is compiled.
const MARKER: &str = "ashfx_pragma_marker_";

/// The pragmas of a file and its includes that the preprocessor keeps.
pub(crate) fn pragmas(path: &Path) -> Result<Pragmas> {
    let mut written: Vec<(PathBuf, Directive)> = Vec::new();
    let output = glsl::preprocess(path, |path, text| {
        let mut marked = String::new();
        let mut copied = 0;
        for pragma in directives::find(&text).into_iter().filter(is_pragma) {
            marked += &format!("{} {MARKER}{}\n", &text[copied..pragma.start], written.len());
            copied = pragma.start;
            written.push((path.into(), pragma));
        }
        marked + &text[copied..]
    });
    let output = output.map_err(|log| Error::ShaderSource { log })?;
    let numbers = output.split_whitespace().filter_map(|word| word.strip_prefix(MARKER));
    let kept: HashSet<usize> = numbers.filter_map(|number| number.parse().ok()).collect();

    let mut pragmas = Pragmas::default();
    for (_, (path, pragma)) in written.iter().enumerate().filter(|(index, _)| kept.contains(index))
    {
        pragmas.add(path, pragma)?;
    }
    Ok(pragmas)
}
