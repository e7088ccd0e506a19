//! Finds the textures of which a shader takes nothing but alpha.

use std::collections::HashMap;

use spirv::Op;

use crate::module::{Instruction, Module};

/// The index of alpha in a colour.
const ALPHA: u32 = 3;

/// Whether each use of the texture's `variable` is as in `ashfx_clamped(name, uv).a`. It follows
/// no more than that, so it may say no where the answer is yes.
pub(crate) fn only_alpha_is_read(module: &Module, variable: u32) -> bool {
    // The instructions that have each number as an operand, other than their type or their result.
    let mut users: HashMap<u32, Vec<Instruction<'_>>> = HashMap::new();
    let code = module.functions.values().flat_map(|function| module.body(&function.blocks));
    for instruction in code {
        let operands = match instruction.op {
            Op::Line => &[],
            Op::Store | Op::ReturnValue => instruction.operands,
            _ => instruction.operands.get(2..).unwrap_or_default(),
        };
        operands.iter().for_each(|&id| users.entry(id).or_default().push(instruction));
    }
    let users_of = |ids: Vec<u32>| ids.into_iter().flat_map(|id| users.get(&id)).flatten();

    let samples = [Op::ImageSampleExplicitLod, Op::ImageSampleImplicitLod];
    let mut ids = Some(vec![variable]);
    for ops in [&[Op::Load][..], &[Op::SampledImage], &samples] {
        let result = |user: &Instruction<'_>| ops.contains(&user.op).then(|| user.operands[1]);
        ids = ids.and_then(|ids| users_of(ids).map(result).collect());
    }
    let takes_alpha = |user: &Instruction<'_>| {
        user.op == Op::CompositeExtract && matches!(user.operands, [_, _, _, ALPHA])
    };
    ids.is_some_and(|ids| users_of(ids).all(takes_alpha))
}
