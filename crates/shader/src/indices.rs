//! The indices that a stage works out as it runs, which may be out of range.

use spirv::Op;

use crate::module::{Instruction, Module, Values};

/// An index into an array, a matrix or a vector that is not a literal within it.
#[derive(Clone, Copy)]
pub(crate) struct DynamicIndex {
    /// The index of the instruction that has it.
    pub instruction: usize,
    /// Which of that instruction's operands it is.
    pub operand: usize,
    pub id: u32,
    /// The pointer or the vector that it reaches into.
    pub base: u32,
    pub length: Length,
}

#[derive(Clone, Copy)]
pub(crate) enum Length {
    Fixed(u32),
    /// The id of a constant that each pipeline gives its value.
    Specialized(u32),
}

pub(crate) fn find(module: &Module, values: &Values<'_>) -> Vec<DynamicIndex> {
    let mut found = Vec::new();
    for chain in module.all(Op::AccessChain).chain(module.all(Op::InBoundsAccessChain)) {
        let &[_, _, base, ..] = chain.operands else { continue };
        let mut whole = values.pointer(base).map(|(_, pointee)| pointee);
        for operand in 3..chain.operands.len() {
            let Some(declared) = whole.and_then(|it| values.declaration(it)) else { break };
            found.extend(dynamic_index(values, chain, operand, declared));
            let part = match declared.op {
                Op::TypeStruct => values.literal(chain.operands[operand]),
                _ => Some(0),
            };
            whole = part.and_then(|part| declared.operands[1..].get(part as usize).copied());
        }
    }
    for access in module.all(Op::VectorExtractDynamic).chain(module.all(Op::VectorInsertDynamic)) {
        if let &[_, _, vector, .., _] = access.operands
            && let Some(declared) = values.type_of(vector)
        {
            found.extend(dynamic_index(values, access, access.operands.len() - 1, declared));
        }
    }
    found
}

/// `whole` declares the type that the `operand` of `access` picks a part of.
fn dynamic_index(
    values: &Values<'_>,
    access: Instruction<'_>,
    operand: usize,
    whole: Instruction<'_>,
) -> Option<DynamicIndex> {
    let length = match (whole.op, whole.operands) {
        (Op::TypeVector | Op::TypeMatrix, &[_, _, count]) => Length::Fixed(count),
        (Op::TypeArray, &[_, _, id]) => {
            values.literal(id).map_or(Length::Specialized(id), Length::Fixed)
        }
        _ => return None,
    };
    let id = access.operands[operand];
    let is_within = match length {
        Length::Fixed(count) => values.literal(id).is_some_and(|at| at < count),
        Length::Specialized(_) => false,
    };
    let base = access.operands[2];
    (!is_within).then_some(DynamicIndex { instruction: access.index, operand, id, base, length })
}
