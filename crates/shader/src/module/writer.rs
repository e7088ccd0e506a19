//! Adds instructions at one place in a module.

use spirv::{Decoration, Op, StorageClass};

use super::Rewrite;
use crate::bindings::SET;

pub(crate) struct Writer {
    pub rewrite: Rewrite,
    /// The index of the instruction that they go before.
    pub before: usize,
}

impl Writer {
    /// Adds an instruction that has a result, and returns its id.
    pub fn add(&mut self, op: Op, result_type: u32, operands: &[u32]) -> u32 {
        let id = self.rewrite.new_id();
        self.rewrite.insert_before(self.before, op, &[&[result_type, id], operands].concat());
        id
    }

    pub fn store(&mut self, variable: u32, value: u32) {
        self.rewrite.insert_before(self.before, Op::Store, &[variable, value]);
    }

    /// The module's own type, since SPIR-V forbids a second, or else a new one.
    pub fn type_id(&mut self, op: Op, operands: &[u32]) -> u32 {
        let own = self.rewrite.module().all(op).find_map(|it| match it.operands {
            [id, rest @ ..] if rest == operands => Some(*id),
            _ => None,
        });
        own.unwrap_or_else(|| self.declare(op, operands))
    }

    /// Adds a type, and returns its id.
    pub fn declare(&mut self, op: Op, operands: &[u32]) -> u32 {
        let id = self.rewrite.new_id();
        self.rewrite.insert_before(self.before, op, &[&[id], operands].concat());
        id
    }

    /// Declares a variable that holds the type `held`, at a binding where the module may have one too.
    /// `decorations` is the index of the instruction that decorations go before.
    pub fn declare_binding(
        &mut self,
        decorations: usize,
        class: StorageClass,
        held: u32,
        binding: u32,
    ) -> u32 {
        let pointer = self.declare(Op::TypePointer, &[class as u32, held]);
        let variable = self.add(Op::Variable, pointer, &[class as u32]);
        for (decoration, value) in
            [(Decoration::DescriptorSet, SET), (Decoration::Binding, binding)]
        {
            let operands = [variable, decoration as u32, value];
            self.rewrite.insert_before(decorations, Op::Decorate, &operands);
        }
        variable
    }

    /// The same for a uniform block, since an optimiser may have stripped the module's own. Each member
    /// is a type and an offset. Returns the variable and the block's type.
    pub fn declare_block(
        &mut self,
        decorations: usize,
        binding: u32,
        members: &[(u32, usize)],
    ) -> (u32, u32) {
        let block = self.declare_block_type(decorations, members);
        (self.declare_binding(decorations, StorageClass::Uniform, block, binding), block)
    }

    /// Only the type of such a block.
    pub fn declare_block_type(&mut self, decorations: usize, members: &[(u32, usize)]) -> u32 {
        let types: Vec<_> = members.iter().map(|&(of_type, _)| of_type).collect();
        let block = self.declare(Op::TypeStruct, &types);
        let mut decorate =
            |op, operands: &[u32]| self.rewrite.insert_before(decorations, op, operands);
        decorate(Op::Decorate, &[block, Decoration::Block as u32]);
        for (index, &(_, offset)) in (0..).zip(members) {
            decorate(Op::MemberDecorate, &[block, index, Decoration::Offset as u32, offset as u32]);
        }
        block
    }
}
