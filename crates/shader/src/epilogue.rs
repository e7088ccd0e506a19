//! Changes a fragment shader's output just before `main` returns, where blending cannot.

use super::{
    bindings,
    link::append,
    spirv::{self, HEADER_WORDS, ID_BOUND, Instruction, built_in, decoration, op, storage},
};

/// The execution model of a fragment shader's entry point.
const FRAGMENT_MODEL: u32 = 4;
/// The image operand that names a mip level.
const LEVEL_OPERAND: u32 = 2;

/// The extended instructions of GLSL, and the two that are used here.
const GLSL_NAME: &[u8; 16] = b"GLSL.std.450\0\0\0\0";
const SQRT: u32 = 31;
const CLAMP: u32 = 43;

/// The module with its PQ output multiplied by the square root of its alpha, which dims it about as
/// much as alpha dims an sRGB-encoded colour. That is for the `MAX` blend, which takes no factors.
/// `None` where it has no output with alpha.
pub fn fade_by_alpha(words: &[u32]) -> Option<Vec<u32>> {
    let mut editor = Editor::new(words)?;
    let Output { vector, float, .. } = editor.output;
    let glsl = editor.import_glsl();
    let [zero, one] = [0.0_f32, 1.0].map(|value| editor.constant(float, value.to_bits()));
    editor.finish(|code, color| {
        let alpha = code.add(op::COMPOSITE_EXTRACT, float, &[color, 3]);
        let clamped = code.add(op::EXT_INST, float, &[glsl, CLAMP, alpha, zero, one]);
        let root = code.add(op::EXT_INST, float, &[glsl, SQRT, clamped]);
        code.add(op::VECTOR_TIMES_SCALAR, vector, &[color, root])
    })
}

/// The module with the screen's alpha at its own pixel in place of its own, for a viewport at the
/// image's origin. `None` where it has no output with alpha, or lacks the screen or its position.
pub fn carry_alpha(words: &[u32]) -> Option<Vec<u32>> {
    let mut editor = Editor::new(words)?;
    let Output { vector, float, .. } = editor.output;
    let position = editor.decorated([decoration::BUILT_IN, built_in::FRAG_COORD]).next()?;
    let screen = editor.decorated([decoration::BINDING, bindings::SCREEN]).find(|&id| {
        editor.decorated([decoration::DESCRIPTOR_SET, bindings::SET]).any(|it| it == id)
    })?;
    let image_type = pointee(&editor.instructions, screen)?;
    editor.interface.contains(&position).then_some(())?;

    let int = editor.type_id(op::TYPE_INT, &[32, 1]);
    let int_pair = editor.type_id(op::TYPE_VECTOR, &[int, 2]);
    let level = editor.constant(int, 0);
    editor.finish(|code, color| {
        let position = code.add(op::LOAD, vector, &[position]);
        let sides = [0, 1].map(|axis| {
            let side = code.add(op::COMPOSITE_EXTRACT, float, &[position, axis]);
            code.add(op::CONVERT_F_TO_S, int, &[side])
        });
        let pixel = code.add(op::COMPOSITE_CONSTRUCT, int_pair, &sides);
        let image = code.add(op::LOAD, image_type, &[screen]);
        let texel = code.add(op::IMAGE_FETCH, vector, &[image, pixel, LEVEL_OPERAND, level]);
        let alpha = code.add(op::COMPOSITE_EXTRACT, float, &[texel, 3]);
        code.add(op::COMPOSITE_INSERT, vector, &[alpha, color, 3])
    })
}

/// A module, and what is to be added to its declarations.
struct Editor<'a> {
    header: &'a [u32],
    instructions: Vec<Instruction<'a>>,
    main: u32,
    /// The entry point's operands after its function: its name, then its inputs and outputs.
    interface: &'a [u32],
    output: Output,
    imports: Vec<u32>,
    declarations: Code,
}

/// Instructions, and the first id that the module does not use yet.
struct Code {
    words: Vec<u32>,
    unused_id: u32,
}

impl Code {
    fn new_id(&mut self) -> u32 {
        self.unused_id += 1;
        self.unused_id - 1
    }

    /// Adds an instruction that has a result, and returns its id.
    fn add(&mut self, opcode: u32, result_type: u32, operands: &[u32]) -> u32 {
        let id = self.new_id();
        append(&mut self.words, opcode, &[&[result_type, id], operands].concat());
        id
    }
}

impl<'a> Editor<'a> {
    /// SPIR-V allows no more ids than this, which leaves room for new ones in a `u32`.
    const MAX_ID_BOUND: u32 = 4_194_303;

    fn new(words: &'a [u32]) -> Option<Self> {
        let instructions = spirv::instructions(words)?;
        let (main, interface) =
            instructions.iter().find_map(|it| match (it.opcode, it.operands) {
                (op::ENTRY_POINT, [FRAGMENT_MODEL, function, rest @ ..]) => Some((*function, rest)),
                _ => None,
            })?;
        let unused_id = Some(words[ID_BOUND]).filter(|&bound| bound <= Self::MAX_ID_BOUND)?;
        Some(Self {
            header: &words[..HEADER_WORDS],
            output: Output::find(&instructions)?,
            instructions,
            main,
            interface,
            imports: Vec::new(),
            declarations: Code { words: Vec::new(), unused_id },
        })
    }

    /// The ids that have a decoration with a value.
    fn decorated(&self, wanted: [u32; 2]) -> impl Iterator<Item = u32> {
        self.instructions.iter().filter_map(move |it| match (it.opcode, it.operands) {
            (op::DECORATE, [id, rest @ ..]) if rest == wanted => Some(*id),
            _ => None,
        })
    }

    fn import_glsl(&mut self) -> u32 {
        let id = self.declarations.new_id();
        let name = GLSL_NAME.as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes));
        let operands: Vec<_> = std::iter::once(id).chain(name).collect();
        append(&mut self.imports, op::EXT_INST_IMPORT, &operands);
        id
    }

    /// The module's own type, since SPIR-V forbids a second, or else a new one.
    fn type_id(&mut self, opcode: u32, operands: &[u32]) -> u32 {
        let own = self.instructions.iter().find_map(|it| match it.operands {
            [id, rest @ ..] if it.opcode == opcode && rest == operands => Some(*id),
            _ => None,
        });
        own.unwrap_or_else(|| {
            let id = self.declarations.new_id();
            append(&mut self.declarations.words, opcode, &[&[id], operands].concat());
            id
        })
    }

    fn constant(&mut self, of_type: u32, bits: u32) -> u32 {
        self.declarations.add(op::CONSTANT, of_type, &[bits])
    }

    /// The new module. `change` is given the id of the output's value, and returns that of another.
    fn finish(self, change: impl Fn(&mut Code, u32) -> u32) -> Option<Vec<u32>> {
        let mut code = Code { words: self.header.to_vec(), ..self.declarations };
        let mut function = None;
        for &Instruction { opcode, operands } in &self.instructions {
            match (opcode, operands) {
                (op::MEMORY_MODEL, _) => code.words.extend(&self.imports),
                (op::FUNCTION, &[_, id, ..]) => {
                    // Declarations stand before the first function.
                    if function.is_none() {
                        code.words.extend(&self.declarations.words);
                    }
                    function = Some(id);
                }
                (op::RETURN, _) if function == Some(self.main) => {
                    let color = code.add(op::LOAD, self.output.vector, &[self.output.variable]);
                    let changed = change(&mut code, color);
                    append(&mut code.words, op::STORE, &[self.output.variable, changed]);
                }
                _ => {}
            }
            append(&mut code.words, opcode, operands);
        }
        *code.words.get_mut(ID_BOUND)? = code.unused_id;
        Some(code.words)
    }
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
        all(op::VARIABLE).find_map(|it| {
            let &[_, variable, storage::OUTPUT, ..] = it.operands else { return None };
            all(op::DECORATE).find(|it| it.operands == [variable, decoration::LOCATION, 0])?;
            let vector = pointee(instructions, variable)?;
            let &[_, float, 4] = definition(instructions, op::TYPE_VECTOR, vector)? else {
                return None;
            };
            all(op::TYPE_FLOAT).find(|it| it.operands == [float, 32])?;
            Some(Self { variable, vector, float })
        })
    }
}

/// The type of a variable's value.
fn pointee(instructions: &[Instruction<'_>], variable: u32) -> Option<u32> {
    let pointer = instructions.iter().find_map(|it| match (it.opcode, it.operands) {
        (op::VARIABLE, &[pointer, id, ..]) if id == variable => Some(pointer),
        _ => None,
    })?;
    definition(instructions, op::TYPE_POINTER, pointer)?.get(2).copied()
}

/// The operands of the type `id`, if `opcode` declares it.
fn definition<'a>(instructions: &[Instruction<'a>], opcode: u32, id: u32) -> Option<&'a [u32]> {
    let declares = |it: &&Instruction<'a>| it.opcode == opcode && it.operands.first() == Some(&id);
    instructions.iter().find(declares).map(|it| it.operands)
}
