//! SPIR-V as words: its instructions, and the numbers of those that this library looks at.

/// The words before the first instruction.
pub const HEADER_WORDS: usize = 5;
/// The place in a module's header of the first id that it does not use.
pub const ID_BOUND: usize = 3;
/// The newest version that Vulkan 1.1 takes, as the header's second word.
pub const VERSION_1_3: u32 = 0x0001_0300;
/// An instruction's first word holds its opcode, and above that its length in words.
const OPCODE_BITS: u32 = 16;

pub mod op {
    pub const NAME: u32 = 5;
    pub const MEMBER_NAME: u32 = 6;
    pub const EXTENSION: u32 = 10;
    pub const EXT_INST_IMPORT: u32 = 11;
    pub const EXT_INST: u32 = 12;
    pub const MEMORY_MODEL: u32 = 14;
    pub const ENTRY_POINT: u32 = 15;
    pub const CAPABILITY: u32 = 17;
    pub const TYPE_INT: u32 = 21;
    pub const TYPE_FLOAT: u32 = 22;
    pub const TYPE_VECTOR: u32 = 23;
    pub const TYPE_MATRIX: u32 = 24;
    pub const TYPE_IMAGE: u32 = 25;
    pub const TYPE_SAMPLER: u32 = 26;
    pub const TYPE_ARRAY: u32 = 28;
    pub const TYPE_STRUCT: u32 = 30;
    pub const TYPE_POINTER: u32 = 32;
    pub const CONSTANT: u32 = 43;
    pub const CONSTANT_COMPOSITE: u32 = 44;
    pub const SPEC_CONSTANT: u32 = 50;
    pub const FUNCTION: u32 = 54;
    pub const FUNCTION_END: u32 = 56;
    pub const FUNCTION_CALL: u32 = 57;
    pub const VARIABLE: u32 = 59;
    pub const LOAD: u32 = 61;
    pub const STORE: u32 = 62;
    pub const ACCESS_CHAIN: u32 = 65;
    pub const DECORATE: u32 = 71;
    pub const MEMBER_DECORATE: u32 = 72;
    pub const COMPOSITE_CONSTRUCT: u32 = 80;
    pub const COMPOSITE_EXTRACT: u32 = 81;
    pub const COMPOSITE_INSERT: u32 = 82;
    pub const COPY_OBJECT: u32 = 83;
    pub const SAMPLED_IMAGE: u32 = 86;
    pub const IMAGE_FETCH: u32 = 95;
    pub const CONVERT_F_TO_S: u32 = 110;
    pub const VECTOR_TIMES_SCALAR: u32 = 142;
    pub const KILL: u32 = 252;
    pub const RETURN: u32 = 253;
}

pub mod decoration {
    pub const BLOCK: u32 = 2;
    pub const ROW_MAJOR: u32 = 4;
    pub const ARRAY_STRIDE: u32 = 6;
    pub const MATRIX_STRIDE: u32 = 7;
    pub const BUILT_IN: u32 = 11;
    pub const NON_WRITABLE: u32 = 24;
    pub const LOCATION: u32 = 30;
    pub const COMPONENT: u32 = 31;
    pub const BINDING: u32 = 33;
    pub const DESCRIPTOR_SET: u32 = 34;
    pub const OFFSET: u32 = 35;
}

pub mod built_in {
    pub const FRAG_COORD: u32 = 15;
    pub const SAMPLE_MASK: u32 = 20;
}

pub mod storage {
    pub const INPUT: u32 = 1;
    pub const UNIFORM: u32 = 2;
    pub const OUTPUT: u32 = 3;
    pub const PUSH_CONSTANT: u32 = 9;
    pub const STORAGE_BUFFER: u32 = 12;
}

#[derive(Clone, Copy)]
pub struct Instruction<'a> {
    pub opcode: u32,
    pub operands: &'a [u32],
}

/// The words of a module, whose bytes need not be aligned. `None` if they do not begin as one does.
pub fn words(bytes: &[u8]) -> Option<Vec<u32>> {
    ash::util::read_spv(&mut std::io::Cursor::new(bytes)).ok()
}

/// The instructions of a module. `None` if one of them is cut off.
pub fn instructions(words: &[u32]) -> Option<Vec<Instruction<'_>>> {
    let mut rest = words.get(HEADER_WORDS..)?;
    let mut instructions = Vec::new();
    while let Some(&first) = rest.first() {
        let instruction = rest.split_off(..(first >> OPCODE_BITS) as usize)?;
        let opcode = first % (1 << OPCODE_BITS);
        instructions.push(Instruction { opcode, operands: instruction.get(1..)? });
    }
    Some(instructions)
}

pub fn first_word(opcode: u32, operands: usize) -> u32 {
    (operands as u32 + 1) << OPCODE_BITS | opcode
}

/// The string that `operands` begin with.
pub fn text(operands: &[u32]) -> String {
    let bytes = operands.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0);
    String::from_utf8_lossy(&bytes.collect::<Vec<_>>()).into_owned()
}

/// The module without its source, lines and file names, which differ from one folder to the next.
/// The names of its variables stay.
pub fn without_source(bytes: &[u8]) -> Option<Vec<u8>> {
    // OpSourceContinued, OpSource, OpSourceExtension, OpString, OpLine, OpNoLine, OpModuleProcessed.
    const ABOUT_SOURCE: [u32; 7] = [2, 3, 4, 7, 8, 317, 330];
    let words = words(bytes)?;
    let mut kept = words.get(..HEADER_WORDS)?.to_vec();
    for Instruction { opcode, operands } in instructions(&words)? {
        if !ABOUT_SOURCE.contains(&opcode) {
            kept.push(first_word(opcode, operands.len()));
            kept.extend(operands);
        }
    }
    Some(kept.into_iter().flat_map(u32::to_le_bytes).collect())
}
