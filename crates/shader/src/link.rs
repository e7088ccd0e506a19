//! Rewrites a module once, at registration, to fit the [table of bindings](super::bindings).

use std::collections::HashMap;

use super::{
    bindings::{self, SET, SPILLED_PARAMETERS},
    spirv::{self, HEADER_WORDS, Instruction, decoration, op, storage},
};
use crate::limits::MAX_PUSH_BYTES;

/// How a draw's parameters reach its shader. Both stages go the same way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Delivery {
    PushConstants,
    /// In the frame's buffer. A storage buffer has the layout rules of push constants, so every
    /// member keeps its offset.
    Spilled,
}

impl Delivery {
    pub fn of_block(size: u32) -> Self {
        if size <= MAX_PUSH_BYTES { Self::PushConstants } else { Self::Spilled }
    }
}

/// The module with its textures at their bindings and its parameters where `delivery` puts them.
/// `None` where `words` is not a module.
pub fn link(words: &[u32], delivery: Delivery) -> Option<Vec<u32>> {
    let instructions = spirv::instructions(words)?;
    let textures = texture_bindings(&instructions);
    let is_spilled = delivery == Delivery::Spilled;

    let mut linked = words[..HEADER_WORDS].to_vec();
    let mut undecorated_blocks = Vec::new();
    if is_spilled {
        // The first version with the StorageBuffer class.
        linked[1] = spirv::VERSION_1_3;
        undecorated_blocks.extend(instructions.iter().filter_map(push_constant_variable));
    }
    for &Instruction { opcode, operands } in &instructions {
        // Decorations stand together, and a block always has some.
        if opcode == op::DECORATE {
            undecorated_blocks.drain(..).for_each(|block| bind_spilled(&mut linked, block));
        }
        match (opcode, append(&mut linked, opcode, operands)) {
            (op::DECORATE, [id, decoration::DESCRIPTOR_SET, set]) if textures.contains_key(id) => {
                *set = SET;
            }
            (op::DECORATE, [id, decoration::BINDING, binding]) => {
                *binding = *textures.get(id).unwrap_or(binding);
            }
            (op::TYPE_POINTER, [_, class, _]) | (op::VARIABLE, [_, _, class, ..])
                if is_spilled && *class == storage::PUSH_CONSTANT =>
            {
                *class = storage::STORAGE_BUFFER;
            }
            _ => {}
        }
    }
    Some(linked)
}

/// The set and the binding of each variable that has them, by its id.
pub(super) fn binding_numbers(instructions: &[Instruction<'_>]) -> HashMap<u32, (u32, u32)> {
    let decorated = |wanted: u32| {
        instructions.iter().filter_map(move |it| match (it.opcode, it.operands) {
            (op::DECORATE, &[id, kind, value]) if kind == wanted => Some((id, value)),
            _ => None,
        })
    };
    let sets: HashMap<_, _> = decorated(decoration::DESCRIPTOR_SET).collect();
    let bindings = decorated(decoration::BINDING);
    bindings.map(|(id, binding)| (id, (sets.get(&id).copied().unwrap_or(SET), binding))).collect()
}

/// The binding that each texture belongs at, by the id of its variable.
fn texture_bindings(instructions: &[Instruction<'_>]) -> HashMap<u32, u32> {
    let moved = binding_numbers(instructions).into_iter().filter_map(|(id, (set, binding))| {
        Some((id, bindings::texture_binding(bindings::texture_slot(set, binding)?)))
    });
    moved.collect()
}

/// Whether the module's code reads the block at `binding`. Every module declares it.
pub fn reads_block(words: &[u32], binding: u32) -> bool {
    let instructions = spirv::instructions(words).unwrap_or_default();
    let numbers = binding_numbers(&instructions);
    let reads = instructions.iter().filter(|it| [op::LOAD, op::ACCESS_CHAIN].contains(&it.opcode));
    reads.filter_map(|it| numbers.get(it.operands.get(2)?)).any(|&found| found == (SET, binding))
}

/// Whether it reads a member of that block whose offset is one of `offsets`.
pub fn reads_members(
    words: &[u32],
    binding: u32,
    offsets: std::ops::RangeInclusive<usize>,
) -> bool {
    let instructions = spirv::instructions(words).unwrap_or_default();
    let numbers = binding_numbers(&instructions);
    let is_block = |id: u32| numbers.get(&id) == Some(&(SET, binding));
    let (mut constants, mut pointees) = (HashMap::new(), HashMap::new());
    let mut member_offsets = HashMap::new();
    let mut block_type = None;
    // A module declares each of these before its code uses it.
    for instruction in &instructions {
        match (instruction.opcode, instruction.operands) {
            (op::MEMBER_DECORATE, &[of, member, decoration::OFFSET, offset]) => {
                member_offsets.insert((of, member), offset as usize);
            }
            (op::CONSTANT, &[_, id, value]) => {
                constants.insert(id, value);
            }
            (op::TYPE_POINTER, &[id, _, pointee]) => {
                pointees.insert(id, pointee);
            }
            (op::VARIABLE, &[pointer, id, ..]) if is_block(id) => {
                block_type = pointees.get(&pointer).copied();
            }
            (op::LOAD | op::ACCESS_CHAIN, &[_, _, base, ref indices @ ..]) if is_block(base) => {
                let index = indices.first().filter(|_| instruction.opcode == op::ACCESS_CHAIN);
                let member = index.and_then(|id| constants.get(id).copied());
                let offset = block_type.zip(member).and_then(|key| member_offsets.get(&key));
                // With no member named, it takes the whole block.
                if offset.is_none_or(|offset| offsets.contains(offset)) {
                    return true;
                }
            }
            _ => {}
        }
    }
    false
}

fn push_constant_variable(instruction: &Instruction<'_>) -> Option<u32> {
    match (instruction.opcode, instruction.operands) {
        (op::VARIABLE, &[_, id, storage::PUSH_CONSTANT, ..]) => Some(id),
        _ => None,
    }
}

fn bind_spilled(module: &mut Vec<u32>, variable: u32) {
    append(module, op::DECORATE, &[variable, decoration::DESCRIPTOR_SET, SET]);
    append(module, op::DECORATE, &[variable, decoration::BINDING, SPILLED_PARAMETERS]);
    // A buffer that a shader could write would need an optional feature.
    append(module, op::DECORATE, &[variable, decoration::NON_WRITABLE]);
}

/// Adds an instruction, and returns its operands.
pub(super) fn append<'a>(module: &'a mut Vec<u32>, opcode: u32, operands: &[u32]) -> &'a mut [u32] {
    module.push(spirv::first_word(opcode, operands.len()));
    let start = module.len();
    module.extend_from_slice(operands);
    &mut module[start..]
}
