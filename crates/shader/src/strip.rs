//! Takes out of a module what depends on where it was compiled.

use std::sync::Arc;

use spirv::Op;

use crate::module::{Module, Rewrite};

const ABOUT_SOURCE: [Op; 7] = [
    Op::Source,
    Op::SourceContinued,
    Op::SourceExtension,
    Op::String,
    Op::Line,
    Op::NoLine,
    Op::ModuleProcessed,
];

/// The module without its source, lines and file names, which differ from one folder to the next.
/// The names of its variables stay. `None` where `bytes` are not a whole module.
pub fn without_source(bytes: &[u8]) -> Option<Vec<u8>> {
    let module = Arc::new(Module::parse(bytes)?);
    let mut rewrite = Rewrite::new(&module);
    for instruction in ABOUT_SOURCE.into_iter().flat_map(|op| module.all(op)) {
        rewrite.remove(instruction.index);
    }
    Some(rewrite.words().into_iter().flat_map(u32::to_le_bytes).collect())
}
