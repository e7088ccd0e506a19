//! Ends every loop. A step of 0 or a count of a million, from a parameter, would otherwise hang the
//! GPU until the driver resets it.
//!
//! The loops of one pixel or vertex share a budget of trips, so that nesting does not multiply it. A
//! loop that counts between constants takes none, and stays as it is for the driver to unroll.

use std::collections::HashMap;

use spirv::{Op, StorageClass};

use crate::{
    limits::MAX_LOOP_TRIPS,
    module::{BasicBlock, Function, Instruction, Module, Rewrite, Values},
};

pub(crate) fn limit(module: &Module, rewrite: &mut Rewrite) {
    if module.all(Op::LoopMerge).next().is_none() {
        return;
    }
    let values = Values::of(module);
    let mut budget = None;
    // In the module's order, so that the same module always gives the same words.
    for declared in module.all(Op::Function) {
        let &[result_type, id, ..] = declared.operands else { continue };
        let Some(function) = module.functions.get(&id) else { continue };
        let code = Code::of(module, &values, function, result_type);
        for found in function.blocks.iter().filter_map(|header| code.loop_at(header)) {
            let test = code.test_of(&found);
            if test.is_some_and(|test| code.is_counted(&found, test)) {
                continue;
            }
            let Some(budget) = budget.get_or_insert_with(|| Budget::declare(module, rewrite))
            else {
                return;
            };
            match test {
                Some(test) => budget.add_to_test(&found, test, rewrite),
                None => _ = budget.add_return(&code, &found, rewrite),
            }
        }
    }
}

struct Loop<'a> {
    header: &'a BasicBlock,
    /// The label of the block that follows it.
    exit: u32,
    /// The label of the block that each trip ends with.
    continued_at: u32,
}

/// One function.
struct Code<'a> {
    module: &'a Module,
    values: &'a Values<'a>,
    function: &'a Function,
    result_type: u32,
    by_label: HashMap<u32, &'a BasicBlock>,
    /// For each pointer, the instructions that may write through it.
    writes: HashMap<u32, Vec<Instruction<'a>>>,
}

impl<'a> Code<'a> {
    fn of(
        module: &'a Module,
        values: &'a Values<'a>,
        function: &'a Function,
        result_type: u32,
    ) -> Self {
        let mut writes: HashMap<u32, Vec<_>> = HashMap::new();
        for instruction in module.body(&function.blocks) {
            let pointers = match instruction.op {
                Op::Store | Op::CopyMemory => instruction.operands.get(..1),
                Op::FunctionCall | Op::CopyObject => instruction.operands.get(2..),
                Op::ExtInst => instruction.operands.get(4..),
                _ => None,
            };
            for &pointer in pointers.unwrap_or_default() {
                writes.entry(pointer).or_default().push(instruction);
            }
        }
        let by_label = function.blocks.iter().map(|block| (block.label, block)).collect();
        Self { module, values, function, result_type, by_label, writes }
    }

    /// The instruction that ends a block, and the one before it.
    fn ending(&self, block: &BasicBlock) -> Option<(Instruction<'a>, Instruction<'a>)> {
        let all = block.body.clone().rev().map(|index| self.module.instruction(index));
        let last = all.into_iter().find(|it| !matches!(it.op, Op::Line | Op::NoLine))?;
        Some((last, self.module.instruction(last.index - 1)))
    }

    fn loop_at(&self, header: &'a BasicBlock) -> Option<Loop<'a>> {
        match self.ending(header)?.1 {
            Instruction { op: Op::LoopMerge, operands: &[exit, continued_at, ..], .. } => {
                Some(Loop { header, exit, continued_at })
            }
            _ => None,
        }
    }

    /// The branch that every trip passes, and that may leave: at the start, or else at the end.
    fn test_of(&self, found: &Loop<'a>) -> Option<Instruction<'a>> {
        self.first_test(found, found.header.label)
            .or_else(|| self.first_test(found, found.continued_at))
    }

    /// It goes on from `label` past the choices that `&&` and `||` make, which cannot end a trip.
    fn first_test(&self, found: &Loop<'a>, mut label: u32) -> Option<Instruction<'a>> {
        loop {
            let block = self.by_label.get(&label)?;
            let (last, before) = self.ending(block)?;
            label = match (before.op, last.op, last.operands) {
                (Op::SelectionMerge, ..) => *before.operands.first()?,
                (_, Op::BranchConditional, &[_, one, other, ..]) => {
                    return ((one == found.exit) != (other == found.exit)).then_some(last);
                }
                (_, Op::Branch, &[next]) => next,
                _ => return None,
            };
            let next = self.by_label.get(&label).filter(|it| it.body.start > last.index)?;
            let skipped = (last.index..next.body.start).map(|index| self.module.instruction(index));
            let mut jumps = skipped
                .filter(|it| matches!(it.op, Op::Branch | Op::BranchConditional | Op::Switch));
            if label == found.exit || jumps.any(|it| it.operands.contains(&found.continued_at)) {
                return None;
            }
        }
    }

    fn is_counted(&self, found: &Loop<'a>, test: Instruction<'a>) -> bool {
        let compared = self.values.source(test.operands[0]).map(|it| (it.op, it.operands));
        matches!(compared, Some((op, &[_, _, counter, end]))
            if (Op::IEqual..=Op::FUnordGreaterThanEqual).contains(&op)
                && self.is_constant(end)
                && self.is_counter(found, counter))
    }

    /// Whether it starts at a constant, and each trip adds one.
    fn is_counter(&self, found: &Loop<'a>, id: u32) -> bool {
        match self.values.source(id).map(|it| (it.op, it.operands)) {
            Some((Op::Phi, &[_, _, start, _, next, _])) => {
                self.is_constant(start) && self.stepped_from(next) == Some(id)
            }
            Some((Op::Load, &[_, _, variable, ..])) => {
                let is_local = self.values.pointer(variable).map(|(class, _)| class)
                    == Some(StorageClass::Function as u32);
                let Some([start, step]) = self.writes.get(&variable).map(Vec::as_slice) else {
                    return false;
                };
                let (Op::Store, &[_, first, ..], Op::Store, &[_, next, ..]) =
                    (start.op, start.operands, step.op, step.operands)
                else {
                    return false;
                };
                let last = self.stepped_from(next).and_then(|id| self.values.source(id));
                let trip_end = self.by_label.get(&found.continued_at);
                is_local
                    && self.is_constant(first)
                    && start.index < found.header.body.start
                    && trip_end.is_some_and(|block| block.body.contains(&step.index))
                    && last.is_some_and(|it| {
                        it.op == Op::Load && it.operands.get(2) == Some(&variable)
                    })
            }
            _ => false,
        }
    }

    /// What `id` is a constant away from.
    fn stepped_from(&self, id: u32) -> Option<u32> {
        let sum = self.values.source(id)?;
        match (sum.op, sum.operands) {
            (Op::IAdd | Op::ISub | Op::FAdd | Op::FSub, &[_, _, from, step]) => {
                self.is_constant(step).then_some(from)
            }
            _ => None,
        }
    }

    fn is_constant(&self, id: u32) -> bool {
        self.values
            .source(id)
            .is_some_and(|it| (Op::Constant..=Op::SpecConstantOp).contains(&it.op))
    }
}

/// The ids of a private variable that counts the trips. It is a float, since every stage has that
/// type and SPIR-V forbids a second of one.
struct Budget {
    float: u32,
    boolean: u32,
    trips: u32,
    one: u32,
    most: u32,
    /// The index of the instruction that constants go before.
    declarations_end: usize,
}

impl Budget {
    /// `None` for a module with no condition at all.
    fn declare(module: &Module, rewrite: &mut Rewrite) -> Option<Self> {
        const PRIVATE: u32 = StorageClass::Private as u32;
        let type_id = |op| module.all(op).next()?.operands.first().copied();
        let (float, boolean) = (type_id(Op::TypeFloat)?, type_id(Op::TypeBool)?);
        let end = module.all(Op::Function).next()?.index;
        let [zero, one, most] = [0.0, 1.0, MAX_LOOP_TRIPS as f32]
            .map(|number| rewrite.add_before(end, Op::Constant, float, &[number.to_bits()]));
        let pointer = rewrite.new_id();
        rewrite.insert_before(end, Op::TypePointer, &[pointer, PRIVATE, float]);
        let trips = rewrite.add_before(end, Op::Variable, pointer, &[PRIVATE, zero]);
        Some(Self { float, boolean, trips, one, most, declarations_end: end })
    }

    /// Counts a trip before the instruction `at`, and compares the count with the most.
    fn spend(&self, comparison: Op, at: usize, rewrite: &mut Rewrite) -> u32 {
        let before = rewrite.add_before(at, Op::Load, self.float, &[self.trips]);
        let after = rewrite.add_before(at, Op::FAdd, self.float, &[before, self.one]);
        rewrite.insert_before(at, Op::Store, &[self.trips, after]);
        rewrite.add_before(at, comparison, self.boolean, &[after, self.most])
    }

    fn add_to_test(&self, found: &Loop<'_>, test: Instruction<'_>, rewrite: &mut Rewrite) {
        // Nothing may come between a header's two last instructions.
        let at = test.index - usize::from(found.header.body.contains(&test.index));
        let leaves_if_true = test.operands[1] == found.exit;
        let (comparison, joined_by) = match leaves_if_true {
            true => (Op::FOrdGreaterThan, Op::LogicalOr),
            false => (Op::FOrdLessThanEqual, Op::LogicalAnd),
        };
        let own = self.spend(comparison, at, rewrite);
        let both = rewrite.add_before(at, joined_by, self.boolean, &[test.operands[0], own]);
        rewrite.set_operand(test.index, 0, both);
    }

    /// A new way out of a loop such as `for (;;)` would pass by values that later code uses, so
    /// this one leaves the function, with zeros as its result.
    fn add_return(&self, code: &Code<'_>, found: &Loop<'_>, rewrite: &mut Rewrite) -> Option<()> {
        const NO_HINT: u32 = 0;
        let (branch, merge) = code.ending(found.header)?;
        let header = found.header.label;
        let at = branch.index;
        let [check, leave, go_on] = [(); 3].map(|()| rewrite.new_id());
        rewrite.insert_before(at, Op::Branch, &[check]);
        rewrite.insert_before(at, Op::Label, &[check]);
        let is_spent = self.spend(Op::FOrdGreaterThan, at, rewrite);
        rewrite.insert_before(at, Op::SelectionMerge, &[go_on, NO_HINT]);
        rewrite.insert_before(at, Op::BranchConditional, &[is_spent, leave, go_on]);
        rewrite.insert_before(at, Op::Label, &[leave]);
        if code.values.declaration(code.result_type).is_some_and(|it| it.op == Op::TypeVoid) {
            rewrite.insert_before(at, Op::Return, &[]);
        } else {
            let zeros =
                rewrite.add_before(self.declarations_end, Op::ConstantNull, code.result_type, &[]);
            rewrite.insert_before(at, Op::ReturnValue, &[zeros]);
        }
        rewrite.insert_before(at, Op::Label, &[go_on]);

        // The header's own branch now comes from another block.
        if found.continued_at == header {
            rewrite.set_operand(merge.index, 1, go_on);
        }
        for phi in code.module.body(&code.function.blocks).filter(|it| it.op == Op::Phi) {
            for operand in (0..phi.operands.len()).filter(|&it| phi.operands[it] == header) {
                rewrite.set_operand(phi.index, operand, go_on);
            }
        }
        Some(())
    }
}
