//! Variables, uniform blocks, and the pointers into them.

use super::{
    codes::{built_in, decoration},
    graph::{FALSE, Id, TRUE},
    images::Resource,
    module::{Form, Module},
    operation::Operation::{And, Equal, Merge, Or, Round, Select, Wrap},
    program::{Block, Input, Varying},
    walker::{Value, Walker},
};
use crate::{bindings, spirv::storage};

const WORD: usize = size_of::<u32>();

#[derive(Clone)]
pub(super) struct Pointer {
    /// `None` for the path's memory.
    block: Option<Block>,
    layout: Layout,
    /// An index that is not a constant makes one for each element.
    choices: Vec<Choice>,
}

#[derive(Clone, Copy)]
struct Choice {
    condition: Id,
    /// In bytes in a block, and in numbers in memory.
    offset: usize,
}

/// A type, with what the struct round it says of its matrices.
#[derive(Clone, Copy)]
struct Layout {
    type_id: u32,
    column_stride: usize,
    component_stride: usize,
}

/// One number that a vertex stage gives.
pub(super) struct Output {
    pub kind: OutputKind,
    /// Its place in the path's memory.
    pub cell: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum OutputKind {
    Position(usize),
    Varying(Varying),
}

impl Layout {
    fn of(type_id: u32) -> Self {
        Self { type_id, column_stride: 0, component_stride: WORD }
    }

    /// One part of it in a block, and that part's offset in bytes.
    fn part(self, module: &Module<'_>, index: usize) -> Option<(Self, usize)> {
        let (type_id, _) = module.part(self.type_id, index)?;
        if let Form::Struct(_) = module.form(self.type_id)? {
            let of =
                |kind| module.member_decoration(self.type_id, index, kind).map(|it| it as usize);
            let stride = of(decoration::MATRIX_STRIDE).unwrap_or(0);
            let (column_stride, component_stride) =
                if of(decoration::ROW_MAJOR).is_some() { (WORD, stride) } else { (stride, WORD) };
            return Some((
                Self { type_id, column_stride, component_stride },
                of(decoration::OFFSET)?,
            ));
        }
        let stride = match module.decoration(self.type_id, decoration::ARRAY_STRIDE) {
            Some(stride) => stride as usize,
            None if module.size(type_id)? > 1 => self.column_stride,
            None => self.component_stride,
        };
        Some((Self { type_id, ..self }, index * stride))
    }
}

impl Walker<'_> {
    pub fn variable(
        &mut self,
        pointer: u32,
        id: u32,
        class: u32,
        initial: Option<u32>,
    ) -> Option<Value> {
        let &Form::Pointer(type_id) = self.module.form(pointer)? else { return None };
        let binding = self.module.decoration(id, decoration::BINDING);
        let block = match (class, binding) {
            (storage::PUSH_CONSTANT, _) => Some(Block::Parameters),
            (storage::UNIFORM, Some(bindings::VIEW_BLOCK)) => Some(Block::View),
            (storage::UNIFORM, Some(bindings::DRAW_BLOCK)) => Some(Block::Draw),
            (_, Some(binding)) => {
                let set = self.module.decoration(id, decoration::DESCRIPTOR_SET)?;
                return Some(Value::Resource(Resource::at(set, binding)));
            }
            _ => None,
        };
        let mut offset = 0;
        if block.is_none() {
            offset = self.path.memory.len();
            let size = self.module.size(type_id)?;
            let numbers = match initial {
                Some(initial) => self.numbers(initial)?.to_vec(),
                None if class == storage::INPUT => {
                    (0..size).map(|at| self.input(id, type_id, at)).collect()
                }
                None => self.unknowns(size),
            };
            self.path.memory.extend(numbers);
            if class == storage::OUTPUT {
                self.add_outputs(id, type_id, offset)?;
            }
        }
        let choices = vec![Choice { condition: TRUE, offset }];
        Some(Value::Pointer(Pointer { block, layout: Layout::of(type_id), choices }))
    }

    fn input(&mut self, id: u32, type_id: u32, index: usize) -> Id {
        let input =
            match (self.module.decoration(id, decoration::BUILT_IN), self.module.location(id)) {
                (Some(built_in::FRAG_COORD), _) => Input::FragCoord(index as u8),
                (Some(built_in::VERTEX_INDEX), _) => Input::VertexIndex,
                (None, Some(location)) => Input::Varying(Varying { location, index: index as u32 }),
                _ => return self.graph.unknown(),
            };
        let input = self.graph.input(input);
        if !self.module.is_integer(type_id) {
            return input;
        }
        // The range of a varying has a margin, and that of an integer must have whole ends.
        let whole = self.graph.apply(Round, [input]);
        self.graph.apply(Wrap, [whole])
    }

    fn add_outputs(&mut self, id: u32, type_id: u32, first: usize) -> Option<()> {
        let module = self.module;
        let is_position = |decorated| decorated == Some(built_in::POSITION);
        let is_member = is_position(module.member_decoration(type_id, 0, decoration::BUILT_IN));
        for index in 0..module.size(type_id)? {
            let kind = match module.location(id) {
                Some(location) => OutputKind::Varying(Varying { location, index: index as u32 }),
                None if is_member || is_position(module.decoration(id, decoration::BUILT_IN)) => {
                    OutputKind::Position(index)
                }
                None => break,
            };
            self.outputs.push(Output { kind, cell: first + index });
        }
        Some(())
    }

    pub fn access(&mut self, base: u32, indices: &[u32]) -> Option<Pointer> {
        let Value::Pointer(mut pointer) = self.values.get(&base)?.clone() else { return None };
        for &index in indices {
            let index = self.scalar(index)?;
            let count = match self.module.form(pointer.layout.type_id)? {
                Form::Repeated { count, .. } => *count,
                Form::Struct(members) => members.len(),
                _ => return None,
            };
            // An index out of bounds is not valid in Vulkan, so it is one of these.
            let fixed = self.graph.as_number(index).map(|it| (it as usize).min(count.max(1) - 1));
            let (whole, outer) = (pointer.layout, std::mem::take(&mut pointer.choices));
            for at in fixed.map_or(0..count, |at| at..at + 1) {
                self.spend(outer.len())?;
                let (layout, offset) = match pointer.block {
                    Some(_) => whole.part(self.module, at)?,
                    None => {
                        self.module.part(whole.type_id, at).map(|it| (Layout::of(it.0), it.1))?
                    }
                };
                let number = self.graph.number(at as f64);
                let is_it =
                    if fixed.is_some() { TRUE } else { self.graph.apply(Equal, [index, number]) };
                pointer.layout = layout;
                pointer.choices.extend(outer.iter().map(|choice| Choice {
                    condition: self.graph.apply(And, [choice.condition, is_it]),
                    offset: choice.offset + offset,
                }));
            }
        }
        Some(pointer)
    }

    pub fn load(&mut self, pointer: &Pointer) -> Option<Vec<Id>> {
        let size = self.module.size(pointer.layout.type_id)?;
        let (mut loaded, mut so_far) = (Vec::new(), FALSE);
        for &Choice { condition, offset } in &pointer.choices {
            let mut numbers = Vec::new();
            match pointer.block {
                Some(block) => self.load_from(block, pointer.layout, offset, &mut numbers)?,
                None => numbers.extend(self.path.memory.get(offset..offset + size)?),
            }
            for (number, &earlier) in numbers.iter_mut().zip(&loaded) {
                *number = self.graph.apply(Merge, [so_far, earlier, condition, *number]);
            }
            loaded = numbers;
            so_far = self.graph.apply(Or, [so_far, condition]);
        }
        Some(loaded)
    }

    fn load_from(
        &mut self,
        block: Block,
        layout: Layout,
        offset: usize,
        into: &mut Vec<Id>,
    ) -> Option<()> {
        self.spend(1)?;
        match self.module.form(layout.type_id)? {
            Form::Float => into.push(self.graph.input(Input::Float(block, offset as u32))),
            Form::Integer => into.push(self.graph.input(Input::Integer(block, offset as u32))),
            _ => {
                for (part, at) in (0..).map_while(|index| layout.part(self.module, index)) {
                    self.load_from(block, part, offset + at, into)?;
                }
            }
        }
        Some(())
    }

    pub fn store(&mut self, pointer: u32, numbers: &[Id]) -> Option<()> {
        let Value::Pointer(Pointer { block: None, choices, .. }) = self.values.get(&pointer)?
        else {
            return None;
        };
        for &Choice { condition, offset } in choices {
            let cells = self.path.memory.get_mut(offset..offset + numbers.len())?;
            for (cell, &number) in cells.iter_mut().zip(numbers) {
                *cell = self.graph.apply(Select, [condition, number, *cell]);
            }
        }
        Some(())
    }
}
