//! Adds instructions at one place in a module.

use spirv::Op;

use super::Rewrite;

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
}
