//! Holds GLSL against the [limits](crate::limits) before the compiler sees it.
//!
//! glslang has none, and cannot be stopped: it expands any macro, and recurses as deep as the text
//! nests. So the text is expanded here first, only to be measured. Other mistakes are left to glslang.

mod calls;
mod depth;
mod expand;
mod integer;
mod types;

use std::path::Path;

use super::{files::Files, includes::Includes};
use crate::text::{
    Result,
    lexer::{Token, refuse_strays},
};

/// An error names the file and line.
pub(super) fn check(files: &mut Files<'_>, path: &Path) -> std::result::Result<(), String> {
    let mut includes = Includes::new(files);
    let own = includes.enter(path, 0)?;
    let mut names = Vec::new();
    let checked = expand::tokens(&mut includes, own, &mut names).and_then(|it| measure(&it));
    checked.map_err(|it| format!("{}:{}: {}", names[it.place.file], it.place.line, it.cause))
}

fn measure(tokens: &[Token]) -> Result<()> {
    refuse_strays(tokens)?;
    refuse_raw_spirv(tokens)?;
    // First, since it bounds the recursion of the others.
    depth::check(tokens)?;
    types::check(tokens)?;
    calls::check(tokens)
}

/// glslang passes these on unchecked, so its output would no longer be safe for a driver.
fn refuse_raw_spirv(tokens: &[Token]) -> Result<()> {
    const KEYWORDS: [&str; 8] = [
        "spirv_instruction",
        "spirv_execution_mode",
        "spirv_execution_mode_id",
        "spirv_decorate",
        "spirv_decorate_id",
        "spirv_decorate_string",
        "spirv_type",
        "spirv_storage_class",
    ];
    let Some(raw) = tokens.iter().find(|it| KEYWORDS.contains(&&*it.text)) else { return Ok(()) };
    raw.place.refuse(format!(
        "`{}` writes SPIR-V that cannot be checked; compile it yourself, for the unsafe `add_shader`",
        raw.text
    ))
}
