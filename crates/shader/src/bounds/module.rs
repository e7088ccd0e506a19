//! A module's types, decorations and functions, looked up by their ids.

use std::collections::HashMap;

use super::{
    codes::{decoration, op},
    program::Line,
};
use crate::spirv::{self, Instruction};

/// The most numbers in one variable.
const MAX_NUMBERS: usize = 4096;

pub(super) enum Form {
    Float,
    Integer,
    Boolean,
    /// A vector, a matrix or an array.
    Repeated {
        element: u32,
        count: usize,
    },
    Struct(Vec<u32>),
    Pointer(u32),
    /// It holds no numbers, like `void` or an image.
    Opaque,
}

pub(super) struct Type {
    pub form: Form,
    /// How many numbers it holds. Values are kept as flat lists of them.
    pub size: usize,
}

#[derive(Default)]
pub(super) struct Function<'a> {
    pub parameters: Vec<u32>,
    pub blocks: Vec<Vec<Instruction<'a>>>,
    pub labels: Vec<u32>,
}

#[derive(Default)]
pub(super) struct Module<'a> {
    pub main: u32,
    /// The id of `GLSL.std.450`.
    pub glsl: u32,
    /// Constants and variables.
    pub globals: Vec<Instruction<'a>>,
    pub functions: HashMap<u32, Function<'a>>,
    pub types: HashMap<u32, Type>,
    pub names: HashMap<u32, String>,
    /// The files that are the user's own, and not the library's includes.
    pub files: HashMap<u32, String>,
    /// By the id, the member if any, and the kind of decoration.
    decorations: HashMap<(u32, Option<u32>, u32), u32>,
}

impl<'a> Module<'a> {
    pub fn read(words: &'a [u32]) -> Option<Self> {
        let mut module = Self::default();
        let mut constants = HashMap::new();
        let mut open: Option<(u32, Function<'a>)> = None;
        for instruction in spirv::instructions(words)? {
            match (instruction.opcode, instruction.operands, &mut open) {
                (op::FUNCTION, &[_, id, ..], _) => open = Some((id, Function::default())),
                (op::FUNCTION_END, ..) => module.functions.extend(open.take()),
                (op::FUNCTION_PARAMETER, &[_, id], Some((_, it))) => it.parameters.push(id),
                (op::LABEL, &[id], Some((_, function))) => {
                    function.labels.push(id);
                    function.blocks.push(Vec::new());
                }
                (.., Some((_, function))) => {
                    function.blocks.last_mut().into_iter().for_each(|it| it.push(instruction));
                }
                (op::CONSTANT, &[_, id, value], None) => {
                    constants.insert(id, value as usize);
                    module.globals.push(instruction);
                }
                (.., None) => module.declare(instruction, &constants),
            }
        }
        Some(module)
    }

    fn declare(&mut self, instruction: Instruction<'a>, constants: &HashMap<u32, usize>) {
        match (instruction.opcode, instruction.operands) {
            (op::ENTRY_POINT, [_, id, name @ ..]) if spirv::text(name) == "main" => self.main = *id,
            (op::EXT_INST_IMPORT, [id, name @ ..]) if spirv::text(name) == "GLSL.std.450" => {
                self.glsl = *id;
            }
            (op::NAME, [id, name @ ..]) => _ = self.names.insert(*id, spirv::text(name)),
            (op::STRING, [id, path @ ..]) => {
                let path = spirv::text(path);
                let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
                if !(name.starts_with("ashfx") && name.ends_with(".glsl")) {
                    self.files.insert(*id, path);
                }
            }
            (op::DECORATE, [id, kind, value @ ..]) => {
                self.decorations.insert((*id, None, *kind), value.first().map_or(0, |it| *it));
            }
            (op::MEMBER_DECORATE, [id, member, kind, value @ ..]) => {
                let value = value.first().map_or(0, |it| *it);
                self.decorations.insert((*id, Some(*member), *kind), value);
            }
            (op::TYPE_VOID..=op::TYPE_POINTER, [id, rest @ ..]) => {
                let declared = self.new_type(instruction.opcode, rest, constants);
                if let Some(declared) = declared.filter(|it| it.size <= MAX_NUMBERS) {
                    self.types.entry(*id).or_insert(declared);
                }
            }
            (op::UNDEF | op::VARIABLE | op::CONSTANT_TRUE..=op::SPEC_CONSTANT_OP, _) => {
                self.globals.push(instruction);
            }
            _ => {}
        }
    }

    fn new_type(&self, opcode: u32, rest: &[u32], constants: &HashMap<u32, usize>) -> Option<Type> {
        let form = match (opcode, rest) {
            (op::TYPE_FLOAT, [32]) => Form::Float,
            (op::TYPE_INT, [32, _]) => Form::Integer,
            (op::TYPE_BOOL, _) => Form::Boolean,
            (op::TYPE_VECTOR | op::TYPE_MATRIX, &[element, count]) => {
                Form::Repeated { element, count: count as usize }
            }
            (op::TYPE_ARRAY, &[element, count]) => {
                Form::Repeated { element, count: *constants.get(&count)? }
            }
            (op::TYPE_STRUCT, members) => Form::Struct(members.to_vec()),
            (op::TYPE_POINTER, &[_, target]) => Form::Pointer(target),
            (op::TYPE_VOID | op::TYPE_IMAGE | op::TYPE_SAMPLER | op::TYPE_SAMPLED_IMAGE, _) => {
                Form::Opaque
            }
            _ => return None,
        };
        let size = match &form {
            Form::Float | Form::Integer | Form::Boolean => 1,
            Form::Repeated { element, count } => {
                self.size(*element)?.checked_mul(*count).filter(|&size| size > 0)?
            }
            Form::Struct(members) => members.iter().map(|&it| self.size(it)).sum::<Option<_>>()?,
            Form::Pointer(_) | Form::Opaque => 0,
        };
        Some(Type { form, size })
    }

    pub fn size(&self, type_id: u32) -> Option<usize> {
        Some(self.types.get(&type_id)?.size)
    }

    pub fn form(&self, type_id: u32) -> Option<&Form> {
        Some(&self.types.get(&type_id)?.form)
    }

    /// Whether it is an integer or a vector of them.
    pub fn is_integer(&self, type_id: u32) -> bool {
        match self.form(type_id) {
            Some(Form::Repeated { element, .. }) => self.is_integer(*element),
            form => matches!(form, Some(Form::Integer)),
        }
    }

    /// The type of one part of a composite, and where its numbers start.
    pub fn part(&self, type_id: u32, index: usize) -> Option<(u32, usize)> {
        match self.form(type_id)? {
            &Form::Repeated { element, count } if index < count => {
                Some((element, index * self.size(element)?))
            }
            Form::Struct(members) => {
                let before = members.get(..index)?.iter().map(|&it| self.size(it));
                Some((*members.get(index)?, before.sum::<Option<_>>()?))
            }
            _ => None,
        }
    }

    pub fn decoration(&self, id: u32, kind: u32) -> Option<u32> {
        self.decorations.get(&(id, None, kind)).copied()
    }

    pub fn member_decoration(&self, id: u32, member: usize, kind: u32) -> Option<u32> {
        self.decorations.get(&(id, Some(member as u32), kind)).copied()
    }

    /// The location of a variable that has it to itself.
    pub fn location(&self, id: u32) -> Option<u32> {
        let is_shared = self.decoration(id, decoration::COMPONENT).is_some();
        self.decoration(id, decoration::LOCATION).filter(|_| !is_shared)
    }

    /// The line of an `OpLine`, if it is the user's.
    pub fn line(&self, file: u32, number: u32) -> Option<Line> {
        self.files.contains_key(&file).then_some(Line { file, number })
    }
}
