//! Which values may differ between the pixels, or the vertices, of one draw.
//!
//! It errs towards "may". A pointer stands for what it points to as well, and once one branch of a
//! function differs, so does all that the function and its callees store or return.

use std::collections::{HashMap, HashSet};

use spirv::{Op, StorageClass};

use crate::{
    indices::DynamicIndex,
    module::{Instruction, Module, Values},
};

/// Whether the push constants are indexed by such a value, which Vulkan forbids.
pub(crate) fn reaches_parameter_index(
    module: &Module,
    values: &Values<'_>,
    indices: &[DynamicIndex],
) -> bool {
    let class = |index: &DynamicIndex| Some(values.pointer(index.base)?.0);
    let of_parameters = |index: &&_| class(index) == Some(StorageClass::PushConstant as u32);
    let mut indices = indices.iter().filter(of_parameters).peekable();
    indices.peek().is_some() && {
        let differing = Graph::of(module, values).differing();
        indices.any(|index| differing.contains(&Node::Value(index.id)))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    /// The id of a function stands for its result.
    Value(u32),
    /// The way that is taken through the function with this id.
    Path(u32),
}

struct Graph<'a> {
    module: &'a Module,
    values: &'a Values<'a>,
    /// For each node, those that differ if it does.
    dependants: HashMap<Node, Vec<Node>>,
}

impl<'a> Graph<'a> {
    fn of(module: &'a Module, values: &'a Values<'a>) -> Self {
        let mut graph = Self { module, values, dependants: HashMap::new() };
        for result in values.all() {
            for &input in inputs(result) {
                graph.flow(input, result.operands[1]);
            }
        }
        for (&id, function) in &module.functions {
            module.body(&function.blocks).for_each(|it| graph.add_effects(id, it));
        }
        graph
    }

    fn differing(&self) -> HashSet<Node> {
        let inputs = self.module.variables_in(StorageClass::Input);
        let mut to_visit: Vec<_> = inputs.map(|it| Node::Value(it.id)).collect();
        let mut differing = HashSet::new();
        while let Some(node) = to_visit.pop() {
            if differing.insert(node) {
                to_visit.extend(self.dependants.get(&node).into_iter().flatten());
            }
        }
        differing
    }

    /// What an instruction of `function` does besides giving a result from its operands.
    fn add_effects(&mut self, function: u32, instruction: Instruction<'_>) {
        let path = Node::Path(function);
        match (instruction.op, instruction.operands) {
            (Op::BranchConditional | Op::Switch, &[condition, ..]) => {
                self.link(Node::Value(condition), path);
            }
            (Op::Store | Op::CopyMemory, &[to, value, ..]) => self.assign(path, value, to),
            (Op::ReturnValue, &[value]) => self.assign(path, value, function),
            (Op::Phi, &[_, id, ..]) => self.link(path, Node::Value(id)),
            // `modf` and `frexp` write through their last argument.
            (Op::ExtInst, &[_, id, _, _, .., last]) if self.is_writable(last) => {
                self.assign(path, id, last);
            }
            (Op::FunctionCall, &[_, _, callee, ref arguments @ ..]) => {
                self.link(path, Node::Path(callee));
                let Some(callee) = self.module.functions.get(&callee) else { return };
                for (&parameter, &argument) in callee.parameters.iter().zip(arguments) {
                    self.flow(argument, parameter);
                    self.alias(parameter, argument);
                }
            }
            (Op::AccessChain | Op::InBoundsAccessChain | Op::CopyObject, &[_, id, base, ..]) => {
                self.alias(id, base);
            }
            _ => {}
        }
    }

    fn assign(&mut self, path: Node, value: u32, to: u32) {
        self.flow(value, to);
        self.link(path, Node::Value(to));
    }

    /// What is stored through `pointer` can be loaded through `origin`.
    fn alias(&mut self, pointer: u32, origin: u32) {
        if self.is_writable(origin) {
            self.flow(pointer, origin);
        }
    }

    fn is_writable(&self, id: u32) -> bool {
        let class = self.values.pointer(id).and_then(|(class, _)| StorageClass::from_u32(class));
        matches!(class, Some(StorageClass::Function | StorageClass::Private | StorageClass::Output))
    }

    fn flow(&mut self, from: u32, to: u32) {
        self.link(Node::Value(from), Node::Value(to));
    }

    fn link(&mut self, from: Node, to: Node) {
        self.dependants.entry(from).or_default().push(to);
    }
}

/// The ids that a result is made from. A literal that passes for an id only errs towards "may".
fn inputs<'a>(result: Instruction<'a>) -> &'a [u32] {
    let operands = &result.operands[2..];
    let ids = match result.op {
        Op::Constant | Op::SpecConstant | Op::SpecConstantOp | Op::Function | Op::Variable => None,
        Op::ExtInst => operands.get(2..),
        Op::Load | Op::CompositeExtract | Op::FunctionCall => operands.get(..1),
        Op::CompositeInsert | Op::VectorShuffle => operands.get(..2),
        _ => Some(operands),
    };
    ids.unwrap_or_default()
}
