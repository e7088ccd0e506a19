//! What can be told of a fragment shader's output without running it.

use std::collections::HashSet;

use spirv::{BuiltIn, Op, StorageClass};

use crate::module::Module;

pub(crate) fn has_literal_alpha(module: &Module) -> bool {
    let constants = module.all(Op::Constant).chain(module.all(Op::ConstantComposite));
    let mut ending_in_literals: HashSet<u32> =
        constants.filter_map(|it| it.operands.get(1).copied()).collect();
    for composite in module.all(Op::CompositeConstruct) {
        if let [_, id, .., last] = composite.operands
            && ending_in_literals.contains(last)
        {
            ending_in_literals.insert(*id);
        }
    }
    let outputs: HashSet<u32> = module.variables_in(StorageClass::Output).map(|it| it.id).collect();
    let stored = module.all(Op::Store).filter_map(|store| match store.operands {
        [to, value, ..] if outputs.contains(to) => Some(value),
        _ => None,
    });
    let mut stored = stored.peekable();
    stored.peek().is_some() && stored.all(|value| ending_in_literals.contains(value))
}

pub(crate) fn may_discard(module: &Module) -> bool {
    let is_sample_mask = |id: u32| module.annotations.built_in(id) == Some(BuiltIn::SampleMask);
    module.all(Op::Kill).next().is_some() || module.variables.iter().any(|it| is_sample_mask(it.id))
}
