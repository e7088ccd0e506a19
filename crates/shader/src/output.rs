//! What can be told of a fragment shader's output without running it.

use std::collections::HashSet;

use super::spirv::{self, built_in, decoration, op, storage};

/// Whether every store to the output ends in a literal, as `vec4(color, 1.0)` does. Such a shader
/// has no alpha of its own to give.
pub fn has_literal_alpha(words: &[u32]) -> bool {
    let mut outputs = HashSet::new();
    let mut ending_in_literals = HashSet::new();
    let mut has_stored = false;
    for instruction in spirv::instructions(words).unwrap_or_default() {
        match (instruction.opcode, instruction.operands) {
            (op::VARIABLE, [_, id, storage::OUTPUT, ..]) => {
                outputs.insert(id);
            }
            (op::CONSTANT | op::CONSTANT_COMPOSITE, [_, id, ..]) => {
                ending_in_literals.insert(id);
            }
            (op::COMPOSITE_CONSTRUCT, [_, id, .., last]) if ending_in_literals.contains(last) => {
                ending_in_literals.insert(id);
            }
            (op::STORE, [to, value, ..]) if outputs.contains(to) => {
                if !ending_in_literals.contains(value) {
                    return false;
                }
                has_stored = true;
            }
            _ => {}
        }
    }
    has_stored
}

/// Whether it can leave a pixel or a sample that it is drawn on unwritten.
pub fn may_discard(words: &[u32]) -> bool {
    spirv::instructions(words).unwrap_or_default().iter().any(|it| {
        matches!(
            (it.opcode, it.operands),
            (op::KILL, _) | (op::DECORATE, [_, decoration::BUILT_IN, built_in::SAMPLE_MASK])
        )
    })
}
