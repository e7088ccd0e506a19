//! One instruction, and how it is written as words.

use spirv::Op;

/// An instruction's first word holds its opcode, and above that its length in words.
const OPCODE_BITS: u32 = 16;

#[derive(Clone, Copy)]
pub(crate) struct Instruction<'a> {
    /// How many instructions of the module come before it.
    pub index: usize,
    /// [`UNKNOWN`] for an opcode that SPIR-V does not define.
    pub op: Op,
    pub operands: &'a [u32],
}

/// Stands for any opcode that is not known: its result, if it has one, may be anything.
pub(crate) const UNKNOWN: Op = Op::Undef;

/// From an instruction's first word.
pub(super) fn opcode(first_word: u32) -> Option<Op> {
    Op::from_u32(first_word % (1 << OPCODE_BITS))
}

/// From an instruction's first word, which counts too.
pub(super) fn word_count(first_word: u32) -> usize {
    (first_word >> OPCODE_BITS) as usize
}

pub(super) fn encode(op: Op, operands: &[u32]) -> impl Iterator<Item = u32> {
    let word_count = operands.len() as u32 + 1;
    let first_word = (word_count << OPCODE_BITS) | op as u32;
    std::iter::once(first_word).chain(operands.iter().copied())
}

/// The string that `operands` begin with.
pub(crate) fn text(operands: &[u32]) -> String {
    let bytes = operands.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0);
    String::from_utf8_lossy(&bytes.collect::<Vec<_>>()).into_owned()
}

/// A string as operands. It ends with a zero, and is padded to whole words.
pub(crate) fn text_operands(text: &str) -> Vec<u32> {
    let mut bytes = text.as_bytes().to_vec();
    bytes.resize((bytes.len() + 1).next_multiple_of(4), 0);
    bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}
