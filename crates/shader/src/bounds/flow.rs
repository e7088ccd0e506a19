//! Calls and branches. Both sides of a branch are walked, and their paths merge where they meet.

use std::collections::{BTreeMap, HashMap};

use super::{
    codes::op,
    graph::{FALSE, Id, ZERO},
    loops::OpenLoop,
    module::Function,
    operation::Operation::{And, Equal, Merge, Not, Or},
    walker::{Path, Value, Walker},
};
use crate::spirv::Instruction;

/// Of calls and loops within each other.
const MAX_DEPTH: usize = 48;
/// In place of a block's number: the paths that return, with the result after their memory.
const RETURNED: usize = usize::MAX;

/// A function that is being walked.
pub(super) struct Call<'a> {
    pub function: &'a Function<'a>,
    /// The paths that wait at each block. Blocks are walked in order, so a path only waits ahead.
    pub waiting: BTreeMap<usize, Path>,
    /// The innermost.
    pub open_loop: Option<OpenLoop>,
    blocks: HashMap<u32, usize>,
    /// Each `OpPhi` is a variable, which the branches to its block store to.
    phi_cells: HashMap<u32, usize>,
}

impl Call<'_> {
    /// The block after the loop that `block` heads, if it heads one.
    fn loop_end(&self, block: usize) -> Option<usize> {
        let merge =
            self.function.blocks[block].iter().rev().find(|it| it.opcode == op::LOOP_MERGE)?;
        self.blocks.get(merge.operands.first()?).copied()
    }
}

impl<'a> Walker<'a> {
    /// Gives the result, unless no path returns.
    pub fn call(&mut self, id: u32, arguments: Vec<Value>) -> Option<Option<Vec<Id>>> {
        let function = self.module.functions.get(&id).filter(|it| !it.blocks.is_empty())?;
        self.values.extend(function.parameters.iter().copied().zip(arguments));
        let (line, cells) = (self.graph.line, self.path.memory.len());
        let mut phi_cells = HashMap::new();
        for phi in function.blocks.iter().flatten().filter(|it| it.opcode == op::PHI) {
            let &[type_id, id, ..] = phi.operands else { return None };
            phi_cells.insert(id, self.path.memory.len());
            self.path.memory.extend(vec![ZERO; self.module.size(type_id)?]);
        }
        let mut call = Call {
            function,
            waiting: BTreeMap::from([(0, self.path.clone())]),
            open_loop: None,
            blocks: function.labels.iter().copied().zip(0..).collect(),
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
        for &instruction in &call.function.blocks[block] {
            match (instruction.opcode, instruction.operands) {
                (op::PHI, &[type_id, id, ..]) => {
                    let first = *call.phi_cells.get(&id)?;
                    let numbers =
                        self.path.memory.get(first..first + self.module.size(type_id)?)?;
                    self.values.insert(id, Value::Numbers { type_id, numbers: numbers.into() });
                }
                (op::BRANCH..=op::UNREACHABLE, _) => {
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
        match (last.opcode, last.operands) {
            (op::BRANCH, &[label]) => self.branch(call, block, label, self.path.clone()),
            (op::BRANCH_CONDITIONAL, &[test, taken, other, ..]) => {
                let test = self.scalar(test)?;
                let opposite = self.graph.apply(Not, [test]);
                let (mut first, second) = (self.path_if(test), self.path_if(opposite));
                if let Some(open) = &mut call.open_loop
                    && call.blocks.get(&other) == Some(&open.blocks.end)
                {
                    open.note_test(test, self.path.condition, &mut first);
                }
                self.branch(call, block, taken, first)?;
                self.branch(call, block, other, second)
            }
            (op::SWITCH, &[selector, default, ref cases @ ..]) => {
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
            (op::RETURN | op::RETURN_VALUE, result) => {
                let mut path = self.path.clone();
                path.memory.truncate(cells);
                for &id in result {
                    path.memory.extend(self.numbers(id)?.iter());
                }
                self.wait_at(call, RETURNED, path)
            }
            (op::KILL | op::UNREACHABLE, _) => Some(()),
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
        for phi in call.function.blocks[to].iter().filter(|it| it.opcode == op::PHI) {
            let (&[_, id], sources) = phi.operands.split_first_chunk()?;
            let is_ours = |[_, parent]: &&[u32; 2]| *parent == call.function.labels[from];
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
        self.spend(path.memory.len() / 128)?;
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
