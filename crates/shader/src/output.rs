//! What can be told of a fragment shader's output without running it.

use std::collections::{HashMap, HashSet};

use spirv::{BuiltIn, Decoration, Op, StorageClass};

use crate::module::{Instruction, Module};

/// The index of alpha in a colour.
const ALPHA: u32 = 3;

pub(crate) fn has_own_alpha(module: &Module) -> bool {
    literal_alphas(module).is_none_or(|literals| literals.len() > 1)
}

pub(crate) fn is_opaque(module: &Module) -> bool {
    literal_alphas(module).is_some_and(|literals| literals == [1f32.to_bits()].into())
}

/// The bits of every alpha that it writes. `None` unless all are literals at the end of a colour.
fn literal_alphas(module: &Module) -> Option<HashSet<u32>> {
    let is_color = |id: &u32| module.annotations.decoration(*id, Decoration::Location) == Some(0);
    let outputs = module.variables_in(StorageClass::Output).map(|it| it.id);
    let outputs: HashSet<u32> = outputs.filter(is_color).collect();
    let parts = pointers_to_alpha(module, &outputs);
    let may_hold_alpha = |id: &u32| outputs.contains(id) || parts.contains(id);

    let operands = |op| module.all(op).map(|it| it.operands);
    let mut passed_on = operands(Op::FunctionCall)
        .flat_map(|call| call.iter().skip(3))
        .chain(operands(Op::ExtInst).flat_map(|call| call.iter().skip(4)))
        .chain(operands(Op::CopyMemory).filter_map(<[u32]>::first));
    if passed_on.any(may_hold_alpha) {
        return None;
    }
    let endings = literal_endings(module);
    let mut literals = HashSet::new();
    for store in operands(Op::Store) {
        match store {
            [to, ..] if parts.contains(to) => return None,
            [to, value, ..] if outputs.contains(to) => _ = literals.insert(*endings.get(value)?),
            _ => {}
        }
    }
    Some(literals)
}

/// The pointers that are made from `outputs`, but for those to red, green or blue alone.
fn pointers_to_alpha(module: &Module, outputs: &HashSet<u32>) -> HashSet<u32> {
    let is_rgb = |output: u32, index: &u32| {
        let variable = module.variables.iter().find(|it| it.id == output);
        let held = variable.and_then(|it| module.types.pointee(it.pointer_type));
        let index = module.constants.get(index).filter(|it| !it.is_specializable);
        held.is_some_and(|it| module.types.numeric(it).is_some())
            && index.is_some_and(|it| it.bits < ALPHA)
    };
    let mut parts = HashSet::new();
    for made in in_order(module, &[Op::AccessChain, Op::InBoundsAccessChain, Op::CopyObject]) {
        let [_, id, base, indices @ ..] = made.operands else { continue };
        let is_rgb = || indices.first().is_some_and(|index| is_rgb(*base, index));
        if parts.contains(base) || (outputs.contains(base) && !is_rgb()) {
            parts.insert(*id);
        }
    }
    parts
}

/// For each value whose last number is a literal, the bits of that.
fn literal_endings(module: &Module) -> HashMap<u32, u32> {
    let mut endings = HashMap::new();
    let ops = [Op::Constant, Op::ConstantNull, Op::ConstantComposite, Op::CompositeConstruct];
    for value in in_order(module, &ops) {
        endings.extend(match (value.op, value.operands) {
            (Op::Constant, &[_, id, bits]) => Some((id, bits)),
            (Op::ConstantNull, &[_, id]) => Some((id, 0)),
            (_, [_, id, .., last]) => endings.get(last).map(|&bits| (*id, bits)),
            _ => None,
        });
    }
    endings
}

fn in_order<'a>(module: &'a Module, ops: &[Op]) -> Vec<Instruction<'a>> {
    let mut all: Vec<_> = ops.iter().flat_map(|&op| module.all(op)).collect();
    all.sort_by_key(|it| it.index);
    all
}

pub(crate) fn may_discard(module: &Module) -> bool {
    let is_sample_mask = |id: u32| module.annotations.built_in(id) == Some(BuiltIn::SampleMask);
    module.all(Op::Kill).next().is_some() || module.variables.iter().any(|it| is_sample_mask(it.id))
}
