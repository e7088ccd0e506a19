//! Makes a fragment shader apply its own alpha, for the `MAX` blend, which takes no factors.

use super::{
    link::append,
    spirv::{self, HEADER_WORDS, ID_BOUND, Instruction, decoration, op, storage},
};

/// The execution model of a fragment shader's entry point.
const FRAGMENT_MODEL: u32 = 4;

/// The extended instructions of GLSL, and the two that are used here.
const GLSL_NAME: &[u8; 16] = b"GLSL.std.450\0\0\0\0";
const SQRT: u32 = 31;
const CLAMP: u32 = 43;

/// The module with its PQ output multiplied by the square root of its alpha, which dims it about as
/// much as alpha dims an sRGB-encoded colour. `None` where it has no output with alpha.
pub(crate) fn fade_by_alpha(words: &[u32]) -> Option<Vec<u32>> {
    let instructions = spirv::instructions(words)?;
    let output = Output::find(&instructions)?;
    let main = instructions.iter().find_map(|it| match (it.opcode, it.operands) {
        (op::ENTRY_POINT, &[FRAGMENT_MODEL, function, ..]) => Some(function),
        _ => None,
    })?;

    let mut faded = words[..HEADER_WORDS].to_vec();
    let mut unused_ids = words[ID_BOUND]..;
    let mut new_id = || unused_ids.next();
    let [glsl, zero, one] = [new_id()?, new_id()?, new_id()?];
    let mut function = None;
    for &Instruction { opcode, operands } in &instructions {
        match (opcode, operands) {
            (op::MEMORY_MODEL, _) => {
                let name = GLSL_NAME.as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes));
                let import: Vec<_> = std::iter::once(glsl).chain(name).collect();
                append(&mut faded, op::EXT_INST_IMPORT, &import);
            }
            (op::FUNCTION, &[_, id, ..]) => {
                // Constants stand before the first function.
                if function.is_none() {
                    append(&mut faded, op::CONSTANT, &[output.float, zero, 0.0_f32.to_bits()]);
                    append(&mut faded, op::CONSTANT, &[output.float, one, 1.0_f32.to_bits()]);
                }
                function = Some(id);
            }
            (op::RETURN, _) if function == Some(main) => {
                let Output { variable, vector, float } = output;
                let [color, alpha, clamped] = [new_id()?, new_id()?, new_id()?];
                let [root, result] = [new_id()?, new_id()?];
                append(&mut faded, op::LOAD, &[vector, color, variable]);
                append(&mut faded, op::COMPOSITE_EXTRACT, &[float, alpha, color, 3]);
                append(&mut faded, op::EXT_INST, &[float, clamped, glsl, CLAMP, alpha, zero, one]);
                append(&mut faded, op::EXT_INST, &[float, root, glsl, SQRT, clamped]);
                append(&mut faded, op::VECTOR_TIMES_SCALAR, &[vector, result, color, root]);
                append(&mut faded, op::STORE, &[variable, result]);
            }
            _ => {}
        }
        append(&mut faded, opcode, operands);
    }
    faded[ID_BOUND] = new_id()?;
    Some(faded)
}

/// The ids of the `vec4` at location 0, of its type and of its components' type.
#[derive(Clone, Copy)]
struct Output {
    variable: u32,
    vector: u32,
    float: u32,
}

impl Output {
    fn find(instructions: &[Instruction<'_>]) -> Option<Self> {
        let all = |opcode| instructions.iter().filter(move |it| it.opcode == opcode);
        let definition = |opcode, id| all(opcode).find(|it| it.operands.first() == Some(&id));
        all(op::VARIABLE).find_map(|it| {
            let &[pointer, variable, storage::OUTPUT, ..] = it.operands else { return None };
            all(op::DECORATE).find(|it| it.operands == [variable, decoration::LOCATION, 0])?;
            let &[_, _, vector] = definition(op::TYPE_POINTER, pointer)?.operands else {
                return None;
            };
            let &[_, float, 4] = definition(op::TYPE_VECTOR, vector)?.operands else { return None };
            all(op::TYPE_FLOAT).find(|it| it.operands == [float, 32])?;
            Some(Self { variable, vector, float })
        })
    }
}
