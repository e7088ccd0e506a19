//! Moves a fragment stage's colour to another attachment.

use std::sync::Arc;

use spirv::{Decoration, Op, StorageClass};

use crate::module::{Module, Rewrite};

/// The operand of a `Location` decoration that is its number.
const LOCATION: usize = 2;

/// The fragment stage `words`, with what it writes to location 0 going to `location`. Any other
/// outputs move along with that. `None` if nothing changes.
pub fn with_output_at(words: &[u32], location: u32) -> Option<Vec<u32>> {
    if location == 0 {
        return None;
    }
    let module = Arc::new(Module::parse(bytemuck::cast_slice(words))?);
    let mut rewrite = Rewrite::new(&module);
    for decoration in module.all(Op::Decorate) {
        if let [id, kind, old] = *decoration.operands
            && kind == Decoration::Location as u32
            && module.variables_in(StorageClass::Output).any(|output| output.id == id)
        {
            rewrite.set_operand(decoration.index, LOCATION, old.saturating_add(location));
        }
    }
    Some(rewrite.words())
}
