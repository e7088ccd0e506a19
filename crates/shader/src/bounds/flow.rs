//! Calls and branches. Both sides of a branch are walked, and their paths merge where they meet.

use std::collections::{BTreeMap, HashMap};

use spirv::Op;

use super::{
    graph::{FALSE, Id, ZERO},
    loops::OpenLoop,
    operation::Operation::{And, Equal, Merge, Not, Or},
    walker::{Path, Value, Walker},
};
use crate::module::{Function, Instruction, Module};

/// The most calls and loops within each other.
const MAX_DEPTH: usize = 48;
/// Merging this many cells of memory costs as much as one instruction.
const CELLS_PER_WORK: usize = 128;
/// In place of a block's number: the paths that return, with the result after their memory.
const RETURNED: usize = usize::MAX;

/// A function that is being walked.
pub(super) struct Call<'a> {
    module: &'a Module,
    pub function: &'a Function,
    /// The paths that wait at each block. Blocks are walked in order, so a path only waits ahead.
    pub waiting: BTreeMap<usize, Path>,
    /// The innermost.
    pub open_loop: Option<OpenLoop>,
    blocks: HashMap<u32, usize>,
    /// Each `OpPhi` is a variable, which the branches to its block store to.
    phi_cells: HashMap<u32, usize>,
}

impl<'a> Call<'a> {
    fn body(&self, block: usize) -> impl Iterator<Item = Instruction<'a>> + use<'a> {
        self.module.body(&self.function.blocks[block..=block])
    }

    /// The block after the loop that `block` heads, if it heads one.
    fn loop_end(&self, block: usize) -> Option<usize> {
        let merge = self.body(block).filter(|it| it.op == Op::LoopMerge).last()?;
        self.blocks.get(merge.operands.first()?).copied()
    }
}

impl<'a> Walker<'a> {
    /// Gives the result, unless no path returns.
    pub fn call(&mut self, id: u32, arguments: Vec<Value>) -> Option<Option<Vec<Id>>> {
        let function = self.module.functions.get(&id).filter(|it| !it.blocks.is_empty())?;
        self.values.extend(function.parameters.iter().copied().zip(arguments));
        let line = self.graph.line;
        let cells = self.path.memory.len();
        let mut phi_cells = HashMap::new();
        for phi in self.module.body(&function.blocks).filter(|it| it.op == Op::Phi) {
            let &[type_id, id, ..] = phi.operands else { return None };
            phi_cells.insert(id, self.path.memory.len());
            self.path.memory.extend(vec![ZERO; self.module.types.flat_length(type_id)?]);
        }
        let mut call = Call {
            module: self.module,
            function,
            waiting: BTreeMap::from([(0, self.path.clone())]),
            open_loop: None,
            blocks: function.blocks.iter().map(|block| block.label).zip(0..).collect(),
            phi_cells,
        };
        self.spend(function.blocks.len())?;
        self.walk_blocks(&mut call, RETURNED, cells)?;
        self.graph.line = line;

        let Some(mut path) = call.waiting.remove(&RETURNED) else {
            self.path.condition = FALSE;
            self.path.memory.truncate(cells);
            return Some(None);
        };
        let result = path.memory.split_off(cells);
        self.path = path;
        Some(Some(result))
    }

    /// Walks the blocks before `end` that a path waits at. The caller's memory has `cells` numbers.
    pub fn walk_blocks(&mut self, call: &mut Call<'a>, end: usize, cells: usize) -> Option<()> {
        self.depth += 1;
        (self.depth <= MAX_DEPTH).then_some(())?;
        while let Some(entry) = call.waiting.first_entry().filter(|it| *it.key() < end) {
            let (block, path) = entry.remove_entry();
            match call.loop_end(block) {
                Some(after) => self.walk_loop(call, block..after, path, cells)?,
                None => self.walk_block(call, block, path, cells)?,
            }
        }
        self.depth -= 1;
        Some(())
    }

    pub fn walk_block(
        &mut self,
        call: &mut Call<'a>,
        block: usize,
        path: Path,
        cells: usize,
    ) -> Option<()> {
        self.path = path;
        for instruction in call.body(block) {
            match (instruction.op, instruction.operands) {
                (Op::Phi, &[type_id, id, ..]) => {
                    let first = *call.phi_cells.get(&id)?;
                    let cells = first..first + self.module.types.flat_length(type_id)?;
                    let mut numbers = self.path.memory.get(cells)?.to_vec();
                    if self.is_relaxed(id) {
                        self.relax(&mut numbers, type_id);
                    }
                    self.values.insert(id, Value::Numbers { type_id, numbers: numbers.into() });
                }
                (op, _) if (Op::Branch..=Op::Unreachable).contains(&op) => {
                    return self.leave(call, block, instruction, cells);
                }
                _ => self.execute(instruction)?,
            }
        }
        None
    }

    fn leave(
        &mut self,
        call: &mut Call<'a>,
        block: usize,
        last: Instruction<'_>,
        cells: usize,
    ) -> Option<()> {
        match (last.op, last.operands) {
            (Op::Branch, &[label]) => self.branch(call, block, label, self.path.clone()),
            (Op::BranchConditional, &[test, taken, other, ..]) => {
                let test = self.scalar(test)?;
                let opposite = self.graph.apply(Not, [test]);
                let mut if_true = self.path_if(test);
                let if_false = self.path_if(opposite);
                if let Some(open) = &mut call.open_loop
                    && call.blocks.get(&other) == Some(&open.blocks.end)
                {
                    open.note_test(test, self.path.condition, &mut if_true);
                }
                self.branch(call, block, taken, if_true)?;
                self.branch(call, block, other, if_false)
            }
            (Op::Switch, &[selector, default, ref cases @ ..]) => {
                let selector = self.scalar(selector)?;
                let mut is_any = FALSE;
                for &[value, label] in cases.as_chunks().0 {
                    let value = self.graph.number(value.cast_signed().into());
                    let is_it = self.graph.apply(Equal, [selector, value]);
                    is_any = self.graph.apply(Or, [is_any, is_it]);
                    let path = self.path_if(is_it);
                    self.branch(call, block, label, path)?;
                }
                let is_none = self.graph.apply(Not, [is_any]);
                let path = self.path_if(is_none);
                self.branch(call, block, default, path)
            }
            (Op::Return | Op::ReturnValue, result) => {
                let mut path = self.path.clone();
                path.memory.truncate(cells);
                for &id in result {
                    path.memory.extend(self.numbers(id)?.iter());
                }
                self.wait_at(call, RETURNED, path)
            }
            (Op::Kill | Op::Unreachable, _) => Some(()),
            _ => None,
        }
    }

    fn path_if(&mut self, test: Id) -> Path {
        let condition = self.graph.apply(And, [self.path.condition, test]);
        Path { condition, memory: self.path.memory.clone() }
    }

    fn branch(
        &mut self,
        call: &mut Call<'a>,
        from: usize,
        label: u32,
        mut path: Path,
    ) -> Option<()> {
        if path.condition == FALSE {
            return Some(());
        }
        let to = *call.blocks.get(&label)?;
        for phi in call.body(to).filter(|it| it.op == Op::Phi) {
            let (&[_, id], sources) = phi.operands.split_first_chunk()?;
            let is_ours = |[_, parent]: &&[u32; 2]| *parent == call.function.blocks[from].label;
            let numbers = self.numbers(sources.as_chunks().0.iter().find(is_ours)?[0])?;
            let first = *call.phi_cells.get(&id)?;
            path.memory.get_mut(first..first + numbers.len())?.copy_from_slice(&numbers);
        }
        if to > from {
            return self.wait_at(call, to, path);
        }
        let open = call.open_loop.as_mut().filter(|it| it.blocks.start == to)?;
        open.next = Some(self.merged(open.next.take(), path)?);
        Some(())
    }

    fn wait_at(&mut self, call: &mut Call<'a>, block: usize, path: Path) -> Option<()> {
        if path.condition != FALSE {
            let path = self.merged(call.waiting.remove(&block), path)?;
            call.waiting.insert(block, path);
        }
        Some(())
    }

    fn merged(&mut self, earlier: Option<Path>, mut path: Path) -> Option<Path> {
        self.spend(path.memory.len() / CELLS_PER_WORK)?;
        let Some(earlier) = earlier else { return Some(path) };
        (earlier.memory.len() == path.memory.len()).then_some(())?;
        for (cell, &other) in path.memory.iter_mut().zip(&earlier.memory) {
            if *cell != other {
                *cell = self.graph.apply(Merge, [earlier.condition, other, path.condition, *cell]);
            }
        }
        path.condition = self.graph.apply(Or, [earlier.condition, path.condition]);
        Some(path)
    }
}
