//! Runs a module's instructions on symbols.
//!
//! A number that it cannot follow is unknown. Where it cannot even tell what an instruction changes,
//! it returns `None`, and the whole stage has no bounds.

use std::{collections::HashMap, rc::Rc};

use super::{
    codes::{decoration, op},
    graph::{FALSE, Graph, Id, ONE, TRUE, ZERO},
    images::{Read, Resource},
    memory::{Output, Pointer},
    module::{Form, Module},
    program::{Block, Input},
};
use crate::{bindings::Constants, spirv::Instruction};

/// What one walk may cost, in instructions, copied numbers and nodes.
const MAX_WORK: usize = 400_000;

#[derive(Clone)]
pub(super) enum Value {
    Numbers { type_id: u32, numbers: Rc<[Id]> },
    Pointer(Pointer),
    Resource(Resource),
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
    pub module: &'a Module<'a>,
    pub graph: Graph,
    pub path: Path,
    pub values: HashMap<u32, Value>,
    pub reads: Vec<Read>,
    pub outputs: Vec<Output>,
    /// A loop with more trips is summed up, and not written out.
    pub max_unrolled: usize,
    /// How many calls and loops are open.
    pub depth: usize,
    work: usize,
}

impl<'a> Walker<'a> {
    pub fn new(module: &'a Module<'a>, max_unrolled: usize) -> Self {
        Self {
            module,
            graph: Graph::new(),
            path: Path { condition: TRUE, memory: Vec::new() },
            values: HashMap::new(),
            reads: Vec::new(),
            outputs: Vec::new(),
            max_unrolled,
            depth: 0,
            work: 0,
        }
    }

    pub fn run_main(&mut self) -> Option<()> {
        self.module.globals.iter().try_for_each(|&global| self.execute(global))?;
        self.call(self.module.main, Vec::new()).map(drop)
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
    pub fn execute(&mut self, Instruction { opcode, operands }: Instruction<'_>) -> Option<()> {
        self.spend(1)?;
        match (opcode, operands) {
            (op::NOP | op::NO_LINE | op::SELECTION_MERGE | op::LOOP_MERGE, _) => {}
            (op::LINE, &[file, number, _]) => {
                self.graph.line = self.module.line(file, number).unwrap_or(self.graph.line);
            }
            (op::STORE, &[pointer, value, ..]) => self.store(pointer, &self.numbers(value)?)?,
            (_, &[type_id, id, ref rest @ ..]) => {
                let value = self.value(opcode, type_id, id, rest)?;
                self.values.insert(id, value);
            }
            _ => return None,
        }
        Some(())
    }

    fn value(&mut self, opcode: u32, type_id: u32, id: u32, operands: &[u32]) -> Option<Value> {
        let size = self.module.size(type_id)?;
        let mut numbers = match (opcode, operands) {
            (op::VARIABLE, &[class, ref initial @ ..]) => {
                return self.variable(type_id, id, class, initial.first().copied());
            }
            (op::ACCESS_CHAIN | op::IN_BOUNDS_ACCESS_CHAIN, [base, indices @ ..]) => {
                return self.access(*base, indices).map(Value::Pointer);
            }
            (op::COPY_OBJECT | op::IMAGE, [source]) => return self.values.get(source).cloned(),
            (op::SAMPLED_IMAGE, &[image, sampler]) => return self.sampled_image(image, sampler),
            (op::LOAD, [source, ..]) => match self.values.get(source)?.clone() {
                Value::Pointer(pointer) => self.load(&pointer)?,
                resource => return Some(resource),
            },
            (op::FUNCTION_CALL, [function, arguments @ ..]) => {
                let arguments = arguments.iter().map(|it| self.values.get(it).cloned());
                let arguments = arguments.collect::<Option<Vec<_>>>()?;
                match self.library_call(*function, &arguments) {
                    Some(numbers) => numbers,
                    None => self.call(*function, arguments)?.unwrap_or_else(|| vec![ZERO; size]),
                }
            }
            (op::CONSTANT_TRUE..=op::SPEC_CONSTANT, _) if opcode != op::CONSTANT_COMPOSITE => {
                vec![self.constant(opcode, type_id, id, operands)?; size]
            }
            (op::SPEC_CONSTANT_OP, [opcode, rest @ ..]) if *opcode > op::VARIABLE => {
                return self.value(*opcode, type_id, id, rest);
            }
            (op::IMAGE_SAMPLE_IMPLICIT_LOD..=op::IMAGE_QUERY_LEVELS, _) => {
                self.image_instruction(opcode, operands, size)?
            }
            (op::EXT_INST, [set, instruction, rest @ ..]) if *set == self.module.glsl => {
                self.extended(*instruction, rest, size)?
            }
            _ if matches!(self.module.form(type_id)?, Form::Pointer(_)) => return None,
            _ => self.arithmetic(opcode, type_id, operands, size).unwrap_or_default(),
        };
        if numbers.len() != size {
            numbers = self.unknowns(size);
        }
        self.spend(size / 16)?;
        Some(Value::Numbers { type_id, numbers: numbers.into() })
    }

    fn constant(&mut self, opcode: u32, type_id: u32, id: u32, operands: &[u32]) -> Option<Id> {
        let number = self.module.decoration(id, decoration::SPEC_ID);
        if let Some(entry) = Constants::ENTRIES.iter().find(|it| Some(it.constant_id) == number) {
            return Some(self.graph.input(match self.module.form(type_id)? {
                Form::Float => Input::Float(Block::Constants, entry.offset),
                _ => Input::Integer(Block::Constants, entry.offset),
            }));
        }
        Some(match (opcode, operands) {
            (op::CONSTANT_TRUE | op::SPEC_CONSTANT_TRUE, _) => ONE,
            (op::CONSTANT_FALSE | op::SPEC_CONSTANT_FALSE | op::CONSTANT_NULL, _) => FALSE,
            (_, &[bits]) if self.module.is_integer(type_id) => {
                self.graph.number(bits.cast_signed().into())
            }
            (_, &[bits]) => self.graph.number(f32::from_bits(bits).into()),
            _ => return None,
        })
    }
}
