//! The one reading of a SPIR-V module, which reflection, linking and the bounds all use.
//!
//! It takes any bytes without a panic, but it is no validator: it keeps what it understands, and
//! refuses only what is not a whole module.

mod annotations;
mod instruction;
mod rewrite;
mod types;
mod values;
mod writer;

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    io::Cursor,
    ops::Range,
};

use spirv::{ExecutionModel, Op, StorageClass};

use self::types::Constant;
pub use self::types::Scalar;
pub(crate) use self::{
    annotations::{Annotations, Subject},
    instruction::{Instruction, UNKNOWN, text, text_operands},
    rewrite::Rewrite,
    types::{Form, NUMBER_BYTES, Numeric, Strides, Types},
    values::Values,
    writer::Writer,
};
use crate::Stage;

/// The newest version that Vulkan 1.1 takes, as the header gives it.
pub(crate) const VERSION_1_3: u32 = 0x0001_0300;
/// The name under which GLSL's built-in functions are imported.
pub(crate) const GLSL_FUNCTIONS: &str = "GLSL.std.450";

/// The words before the first instruction.
const HEADER_WORDS: usize = 5;
/// Where the header has the version of SPIR-V.
const VERSION_WORD: usize = 1;
/// Where the header has the first id that the module does not use.
const ID_BOUND_WORD: usize = 3;

#[derive(Default)]
pub(crate) struct Module {
    words: Vec<u32>,
    /// One for each instruction.
    spans: Vec<Span>,
    /// The indices of the instructions with each opcode.
    indices: BTreeMap<Op, Vec<usize>>,
    pub main: Option<EntryPoint>,
    /// The id of [`GLSL_FUNCTIONS`].
    pub glsl_functions: Option<u32>,
    pub annotations: Annotations,
    pub types: Types,
    pub constants: HashMap<u32, Constant>,
    /// Those outside functions.
    pub variables: Vec<Variable>,
    /// The indices of the constants and variables outside functions.
    pub globals: Vec<usize>,
    pub functions: HashMap<u32, Function>,
    /// The source files that are the user's own, and not the library's includes.
    pub user_files: HashMap<u32, String>,
}

struct Span {
    op: Op,
    /// The instruction's place in `Module::words`.
    words: Range<usize>,
}

pub(crate) struct EntryPoint {
    pub stage: Stage,
    pub function: u32,
    /// The ids of its inputs and outputs.
    pub interface: Vec<u32>,
}

#[derive(Clone, Copy)]
pub(crate) struct Variable {
    /// The index of its instruction.
    pub index: usize,
    pub id: u32,
    pub pointer_type: u32,
    pub class: Option<StorageClass>,
}

#[derive(Default)]
pub(crate) struct Function {
    pub parameters: Vec<u32>,
    pub blocks: Vec<BasicBlock>,
    /// The functions that it calls, and the variables that it reads or passes on.
    pub uses: Vec<u32>,
}

pub(crate) struct BasicBlock {
    pub label: u32,
    /// The indices of its instructions, after the label.
    pub body: Range<usize>,
}

impl Module {
    /// `None` where `bytes`, which need not be aligned, are not a whole module.
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let words = ash::util::read_spv(&mut Cursor::new(bytes)).ok()?;
        let mut parser = Parser::default();
        let mut start = HEADER_WORDS;
        while let Some(&first_word) = words.get(start) {
            let end = start + instruction::word_count(first_word);
            let operands = words.get(start + 1..end)?;
            parser.add(instruction::opcode(first_word), operands, start..end);
            start = end;
        }
        let module = Self { words, ..parser.module };
        module.is_whole(&parser.declared).then_some(module)
    }

    /// A module that was cut off between two functions still parses, but lacks one that it names.
    fn is_whole(&self, declared: &HashSet<u32>) -> bool {
        let operand = |op, at: usize| self.all(op).filter_map(move |it| it.operands.get(at));
        let mut called = operand(Op::EntryPoint, 1).chain(operand(Op::FunctionCall, 2));
        // A function that nothing calls is still known by its name or its decorations.
        let mut annotated = operand(Op::Name, 0).chain(operand(Op::Decorate, 0));
        self.spans.last().is_some_and(|last| last.op == Op::FunctionEnd)
            && called.all(|id| self.functions.contains_key(id))
            && annotated.all(|id| declared.contains(id))
    }

    pub fn version(&self) -> u32 {
        self.words[VERSION_WORD]
    }

    /// The index after that of its last instruction.
    pub fn end(&self) -> usize {
        self.spans.len()
    }

    pub fn instruction(&self, index: usize) -> Instruction<'_> {
        let Span { op, words } = &self.spans[index];
        Instruction { index, op: *op, operands: &self.words[words.start + 1..words.end] }
    }

    /// The instructions with one opcode, in order.
    pub fn all(&self, op: Op) -> impl Iterator<Item = Instruction<'_>> {
        self.indices.get(&op).into_iter().flatten().map(|&index| self.instruction(index))
    }

    /// The instructions of some blocks, in order.
    pub fn body<'a>(&'a self, blocks: &'a [BasicBlock]) -> impl Iterator<Item = Instruction<'a>> {
        blocks.iter().flat_map(|block| block.body.clone()).map(|index| self.instruction(index))
    }

    pub fn variables_in(&self, class: StorageClass) -> impl Iterator<Item = &Variable> {
        self.variables.iter().filter(move |variable| variable.class == Some(class))
    }
}

/// A module that is being read.
#[derive(Default)]
struct Parser {
    module: Module,
    /// The function whose end is yet to come, with its id.
    open: Option<(u32, Function)>,
    /// Every id that is declared, among other numbers: a result is always the first or second operand.
    declared: HashSet<u32>,
}

impl Parser {
    /// `known_op` is `None` for an opcode that SPIR-V does not define.
    fn add(&mut self, known_op: Option<Op>, operands: &[u32], words: Range<usize>) {
        let index = self.module.spans.len();
        let op = known_op.unwrap_or(UNKNOWN);
        let instruction = Instruction { index, op, operands };
        self.module.spans.push(Span { op, words });
        self.module.indices.entry(op).or_default().push(index);

        if matches!(op, Op::Name | Op::MemberName | Op::Decorate | Op::MemberDecorate) {
            self.module.annotations.add(instruction);
        } else {
            self.declared.extend(operands.iter().take(2));
        }
        match (op, operands, &mut self.open) {
            (Op::Function, &[_, id, ..], _) => self.open = Some((id, Function::default())),
            (Op::FunctionEnd, ..) => self.module.functions.extend(self.open.take()),
            (.., Some((_, function))) => function.add(instruction),
            _ if known_op.is_some() => self.module.declare(instruction),
            _ => {}
        }
    }
}

impl Module {
    /// Notes an instruction that is outside any function.
    fn declare(&mut self, instruction: Instruction<'_>) {
        let Instruction { index, op, operands } = instruction;
        match (op, operands) {
            (Op::EntryPoint, [model, function, rest @ ..]) if text(rest) == "main" => {
                let stage = match ExecutionModel::from_u32(*model) {
                    Some(ExecutionModel::Vertex) => Stage::Vertex,
                    Some(ExecutionModel::Fragment) => Stage::Fragment,
                    _ => return,
                };
                let interface = rest.iter().skip(text_operands("main").len()).copied().collect();
                self.main = Some(EntryPoint { stage, function: *function, interface });
            }
            (Op::ExtInstImport, [id, name @ ..]) if text(name) == GLSL_FUNCTIONS => {
                self.glsl_functions = Some(*id);
            }
            (Op::String, [id, path @ ..]) => {
                let path = text(path);
                if !is_library_include(&path) {
                    self.user_files.insert(*id, path);
                }
            }
            (Op::Constant | Op::SpecConstant, &[_, id, bits, ..]) => {
                let is_specializable = op == Op::SpecConstant;
                self.constants.insert(id, Constant { bits, is_specializable });
            }
            (Op::Variable, &[pointer_type, id, class, ..]) => {
                let class = StorageClass::from_u32(class);
                self.variables.push(Variable { index, id, pointer_type, class });
            }
            _ if op.is_type() => {
                self.types.declare(instruction, &self.annotations, &self.constants)
            }
            _ => {}
        }
        let is_constant = (Op::ConstantTrue..=Op::SpecConstantOp).contains(&op);
        if is_constant || matches!(op, Op::Undef | Op::Variable) {
            self.globals.push(index);
        }
    }
}

impl Function {
    fn add(&mut self, Instruction { index, op, operands }: Instruction<'_>) {
        match (op, operands) {
            (Op::FunctionParameter, &[_, id]) => self.parameters.push(id),
            (Op::Label, &[label]) => {
                self.blocks.push(BasicBlock { label, body: index + 1..index + 1 });
            }
            (Op::FunctionCall, [_, _, ids @ ..]) => self.uses.extend(ids),
            (Op::Load | Op::AccessChain | Op::CopyObject, &[_, _, id, ..]) => self.uses.push(id),
            _ => {}
        }
        if let Some(block) = self.blocks.last_mut() {
            block.body.end = index + 1;
        }
    }
}

fn is_library_include(path: &str) -> bool {
    let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
    name.starts_with("ashfx") && name.ends_with(".glsl")
}
