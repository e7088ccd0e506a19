//! The instruction behind each id, for passes that follow a value back to its type.

use std::collections::HashMap;

use spirv::Op;

use super::{Instruction, Module};

/// Only the passes that need it build one.
pub(crate) struct Values<'a> {
    types: HashMap<u32, Instruction<'a>>,
    values: HashMap<u32, Instruction<'a>>,
}

impl<'a> Values<'a> {
    pub fn of(module: &'a Module) -> Self {
        let mut all = Self { types: HashMap::new(), values: HashMap::new() };
        for instruction in (0..module.spans.len()).map(|index| module.instruction(index)) {
            match *instruction.operands {
                [id, ..] if instruction.op.is_type() => _ = all.types.insert(id, instruction),
                // Once a type is declared, only an instruction with a result begins with it.
                [first, id, ..] if all.types.contains_key(&first) => {
                    all.values.insert(id, instruction);
                }
                _ => {}
            }
        }
        all
    }

    /// The instructions that have a result, in no order. Each begins with its type and its id.
    pub fn all(&self) -> impl Iterator<Item = Instruction<'a>> {
        self.values.values().copied()
    }

    /// The instruction whose result is `id`.
    pub fn source(&self, id: u32) -> Option<Instruction<'a>> {
        self.values.get(&id).copied()
    }

    /// The instruction that declares a type. Its first operand is the type's id.
    pub fn declaration(&self, type_id: u32) -> Option<Instruction<'a>> {
        self.types.get(&type_id).copied()
    }

    /// The same for the type of a value.
    pub fn type_of(&self, id: u32) -> Option<Instruction<'a>> {
        self.declaration(self.source(id)?.operands[0])
    }

    /// The storage class of a pointer, and the type that it points to.
    pub fn pointer(&self, id: u32) -> Option<(u32, u32)> {
        match self.type_of(id)? {
            Instruction { op: Op::TypePointer, operands: &[_, class, pointee], .. } => {
                Some((class, pointee))
            }
            _ => None,
        }
    }

    /// The bits of a scalar constant that no pipeline can change.
    pub fn literal(&self, id: u32) -> Option<u32> {
        match self.source(id)? {
            Instruction { op: Op::Constant, operands: &[_, _, bits], .. } => Some(bits),
            Instruction { op: Op::ConstantNull, .. } => Some(0),
            _ => None,
        }
    }
}
