//! Runs a module's instructions on symbols.
//!
//! A number that it cannot follow is unknown. Where it cannot even tell what an instruction changes,
//! it returns `None`, and the whole stage has no bounds.

use std::{collections::HashMap, rc::Rc};

use spirv::{Decoration, Op};

use super::{
    graph::{FALSE, Graph, Id, ONE, TRUE, ZERO},
    images::{Descriptor, Read},
    memory::{Output, Pointer},
    program::{Block, Input, Line},
};
use crate::{
    bindings::Constants,
    module::{Form, Instruction, Module, Scalar, UNKNOWN},
};

/// What one walk may cost, in instructions, copied numbers and nodes.
const MAX_WORK: usize = 400_000;
/// Copying this many numbers costs as much as one instruction.
const NUMBERS_PER_WORK: usize = 16;

#[derive(Clone)]
pub(super) enum Value {
    Numbers { type_id: u32, numbers: Rc<[Id]> },
    Pointer(Pointer),
    Descriptor(Descriptor),
}

/// What holds on one way through the shader.
#[derive(Clone)]
pub(super) struct Path {
    /// When it is taken.
    pub condition: Id,
    /// The numbers of all variables.
    pub memory: Vec<Id>,
}

pub(super) struct Walker<'a> {
    pub module: &'a Module,
    pub graph: Graph,
    pub path: Path,
    pub values: HashMap<u32, Value>,
    pub reads: Vec<Read>,
    pub outputs: Vec<Output>,
    /// The matrix and the point of each `mat4 * vec4`, by its result.
    pub products: HashMap<[Id; 4], ([Id; 16], [Id; 4])>,
    /// A loop with more trips is summed up, and not written out.
    pub max_unrolled: usize,
    /// How many calls and loops are open.
    pub depth: usize,
    work: usize,
}

impl<'a> Walker<'a> {
    pub fn new(module: &'a Module, max_unrolled: usize) -> Self {
        Self {
            module,
            graph: Graph::new(),
            path: Path { condition: TRUE, memory: Vec::new() },
            values: HashMap::new(),
            reads: Vec::new(),
            outputs: Vec::new(),
            products: HashMap::new(),
            max_unrolled,
            depth: 0,
            work: 0,
        }
    }

    pub fn run_main(&mut self) -> Option<()> {
        let module = self.module;
        module.globals.iter().try_for_each(|&index| self.execute(module.instruction(index)))?;
        self.call(module.main.as_ref()?.function, Vec::new()).map(drop)
    }

    /// The line that an instruction names, if it is an `OpLine` in one of the user's files.
    pub fn line_of(&self, instruction: Instruction<'_>) -> Option<Line> {
        let (Op::Line, &[file, number, _]) = (instruction.op, instruction.operands) else {
            return None;
        };
        self.module.user_files.contains_key(&file).then_some(Line { file, number })
    }

    pub fn spend(&mut self, work: usize) -> Option<()> {
        self.work += work;
        (self.work + self.graph.nodes.len() < MAX_WORK).then_some(())
    }

    pub fn numbers(&self, id: u32) -> Option<Rc<[Id]>> {
        match self.values.get(&id)? {
            Value::Numbers { numbers, .. } => Some(numbers.clone()),
            _ => None,
        }
    }

    pub fn scalar(&self, id: u32) -> Option<Id> {
        self.numbers(id)?.first().copied()
    }

    pub fn type_of(&self, id: u32) -> Option<u32> {
        match self.values.get(&id)? {
            Value::Numbers { type_id, .. } => Some(*type_id),
            _ => None,
        }
    }

    pub fn unknowns(&mut self, count: usize) -> Vec<Id> {
        (0..count).map(|_| self.graph.unknown()).collect()
    }

    /// Any instruction but those that end a block.
    pub fn execute(&mut self, instruction: Instruction<'_>) -> Option<()> {
        self.spend(1)?;
        match (instruction.op, instruction.operands) {
            (Op::Nop | Op::NoLine | Op::SelectionMerge | Op::LoopMerge, _) => {}
            (Op::Line, [_, _, _]) => {
                self.graph.line = self.line_of(instruction).unwrap_or(self.graph.line)
            }
            (Op::Store, &[pointer, value, ..]) => self.store(pointer, &self.numbers(value)?)?,
            (op, &[type_id, id, ref rest @ ..]) => {
                let value = self.value(op, type_id, id, rest)?;
                self.values.insert(id, value);
            }
            _ => return None,
        }
        Some(())
    }

    fn value(&mut self, op: Op, type_id: u32, id: u32, operands: &[u32]) -> Option<Value> {
        let size = self.module.types.flat_length(type_id)?;
        let is_relaxed = self.is_relaxed(id);
        let mut numbers = match (op, operands) {
            (Op::Variable, &[class, ref initial @ ..]) => {
                return self.variable(type_id, id, class, initial.first().copied());
            }
            (Op::AccessChain | Op::InBoundsAccessChain, [base, indices @ ..]) => {
                return self.access(*base, indices).map(Value::Pointer);
            }
            (Op::CopyObject | Op::Image, [source]) => return self.values.get(source).cloned(),
            (Op::SampledImage, &[image, sampler]) => return self.sampled_image(image, sampler),
            (Op::Load, [source, ..]) => match self.values.get(source)?.clone() {
                Value::Pointer(pointer) => self.load(&pointer)?,
                descriptor => return Some(descriptor),
            },
            (Op::FunctionCall, [function, arguments @ ..]) => {
                let arguments = arguments.iter().map(|it| self.values.get(it).cloned());
                let arguments = arguments.collect::<Option<Vec<_>>>()?;
                match self.library_call(*function, &arguments) {
                    Some(numbers) => numbers,
                    None => self.call(*function, arguments)?.unwrap_or_else(|| vec![ZERO; size]),
                }
            }
            _ if (Op::ConstantTrue..=Op::SpecConstant).contains(&op)
                && op != Op::ConstantComposite =>
            {
                vec![self.constant(op, type_id, id, operands)?; size]
            }
            (Op::SpecConstantOp, [inner, rest @ ..]) if *inner > Op::Variable as u32 => {
                return self.value(Op::from_u32(*inner).unwrap_or(UNKNOWN), type_id, id, rest);
            }
            _ if (Op::ImageSampleImplicitLod..=Op::ImageQueryLevels).contains(&op) => {
                self.image_instruction(op, operands, size)?
            }
            (Op::ExtInst, [set, function, rest @ ..])
                if Some(*set) == self.module.glsl_functions =>
            {
                self.at_precision(is_relaxed, |walker| walker.extended(*function, rest, size))?
            }
            _ if matches!(self.module.types.form(type_id)?, Form::Pointer(_)) => return None,
            _ => self
                .at_precision(is_relaxed, |walker| walker.arithmetic(op, type_id, operands, size))
                .unwrap_or_default(),
        };
        if numbers.len() != size {
            numbers = self.unknowns(size);
        }
        if is_relaxed {
            self.relax(&mut numbers, type_id);
        }
        self.spend(size / NUMBERS_PER_WORK)?;
        Some(Value::Numbers { type_id, numbers: numbers.into() })
    }

    fn constant(&mut self, op: Op, type_id: u32, id: u32, operands: &[u32]) -> Option<Id> {
        let number = self.module.annotations.decoration(id, Decoration::SpecId);
        if let Some(entry) = Constants::ENTRIES.iter().find(|it| Some(it.constant_id) == number) {
            return Some(self.graph.input(match self.module.types.form(type_id)? {
                Form::Scalar(Scalar::Float) => Input::Float(Block::Constants, entry.offset),
                _ => Input::Integer(Block::Constants, entry.offset),
            }));
        }
        Some(match (op, operands) {
            (Op::ConstantTrue | Op::SpecConstantTrue, _) => ONE,
            (Op::ConstantFalse | Op::SpecConstantFalse | Op::ConstantNull, _) => FALSE,
            (_, &[bits]) if self.module.types.is_integer(type_id) => {
                self.graph.number(bits.cast_signed().into())
            }
            (_, &[bits]) => self.graph.number(f32::from_bits(bits).into()),
            _ => return None,
        })
    }
}
