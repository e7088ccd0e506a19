//! Variables, uniform blocks, and the pointers into them.

use spirv::{BuiltIn, Decoration, StorageClass};

use super::{
    graph::{FALSE, Id, TRUE, ZERO},
    images::Descriptor,
    operation::Operation::{And, Equal, Less, Max, Merge, Min, Or, Round, Select, Wrap},
    program::{Block, Component, Input},
    walker::{Value, Walker},
};
use crate::{
    bindings,
    module::{Form, Module, NUMBER_BYTES, Scalar, Strides, Subject},
};

#[derive(Clone)]
pub(super) struct Pointer {
    /// `None` for the path's memory.
    block: Option<Block>,
    layout: Layout,
    /// Whether it leads into a variable or a member of relaxed precision.
    is_relaxed: bool,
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
    strides: Strides,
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
    Varying(Component),
}

impl Layout {
    fn of(type_id: u32) -> Self {
        Self { type_id, strides: Strides { column: 0, row: NUMBER_BYTES } }
    }

    /// One part of it in a block, and that part's offset in bytes.
    fn part(self, module: &Module, index: usize) -> Option<(Self, usize)> {
        let Module { annotations, types, .. } = module;
        let (type_id, _) = types.part(self.type_id, index)?;
        if let Form::Struct { .. } = types.form(self.type_id)? {
            let member = Subject::member(self.type_id, index);
            let offset = annotations.decoration(member, Decoration::Offset)?;
            let strides = Strides::of_member(member, annotations);
            return Some((Self { type_id, strides }, offset as usize));
        }
        let stride = match annotations.decoration(self.type_id, Decoration::ArrayStride) {
            Some(stride) => stride,
            None if types.flat_length(type_id)? > 1 => self.strides.column,
            None => self.strides.row,
        };
        Some((Self { type_id, ..self }, index * stride as usize))
    }
}

/// The location of a variable that has it to itself.
fn own_location(module: &Module, id: u32) -> Option<u32> {
    let is_shared = module.annotations.decoration(id, Decoration::Component).is_some();
    module.annotations.decoration(id, Decoration::Location).filter(|_| !is_shared)
}

impl Walker<'_> {
    pub fn variable(
        &mut self,
        pointer: u32,
        id: u32,
        class: u32,
        initial: Option<u32>,
    ) -> Option<Value> {
        let type_id = self.module.types.pointee(pointer)?;
        let class = StorageClass::from_u32(class);
        let binding = self.module.annotations.decoration(id, Decoration::Binding);
        let block = match (class, binding) {
            (Some(StorageClass::PushConstant), _) => Some(Block::Parameters),
            (Some(StorageClass::Uniform), Some(bindings::VIEW_BLOCK)) => Some(Block::View),
            (Some(StorageClass::Uniform), Some(bindings::DRAW_BLOCK)) => Some(Block::Draw),
            (_, Some(binding)) => {
                let set = self.module.annotations.decoration(id, Decoration::DescriptorSet)?;
                return Some(Value::Descriptor(Descriptor::at(set, binding)));
            }
            _ => None,
        };
        let mut offset = 0;
        if block.is_none() {
            offset = self.path.memory.len();
            let size = self.module.types.flat_length(type_id)?;
            let numbers = match initial {
                Some(initial) => self.numbers(initial)?.to_vec(),
                None if class == Some(StorageClass::Input) => {
                    (0..size).map(|at| self.input(id, type_id, at)).collect()
                }
                None => self.unknowns(size),
            };
            self.path.memory.extend(numbers);
            if class == Some(StorageClass::Output) {
                self.add_outputs(id, type_id, offset)?;
            }
        }
        let choices = vec![Choice { condition: TRUE, offset }];
        let is_relaxed = self.is_relaxed(id);
        Some(Value::Pointer(Pointer { block, layout: Layout::of(type_id), is_relaxed, choices }))
    }

    fn input(&mut self, id: u32, type_id: u32, index: usize) -> Id {
        let input = match (self.module.annotations.built_in(id), own_location(self.module, id)) {
            (Some(BuiltIn::FragCoord), _) => Input::FragCoord(index as u8),
            (Some(BuiltIn::VertexIndex), _) => Input::VertexIndex,
            (None, Some(location)) => Input::Varying(Component { location, index: index as u32 }),
            _ => return self.graph.unknown(),
        };
        let input = self.graph.input(input);
        if !self.module.types.is_integer(type_id) {
            let has = |&kind| self.module.annotations.decoration(id, kind).is_some();
            if ![Decoration::Flat, Decoration::Centroid].iter().any(has) {
                self.graph.smooth.insert(input);
            }
            return input;
        }
        // The range of a varying has a margin, and that of an integer must have whole ends.
        let whole = self.graph.apply(Round, [input]);
        self.graph.apply(Wrap, [whole])
    }

    fn add_outputs(&mut self, id: u32, type_id: u32, first: usize) -> Option<()> {
        let module = self.module;
        // GLSL declares `gl_Position` as the first member of a block.
        let is_position = [Subject::member(type_id, 0), id.into()]
            .into_iter()
            .any(|subject| module.annotations.built_in(subject) == Some(BuiltIn::Position));
        for index in 0..module.types.flat_length(type_id)? {
            let kind = match own_location(module, id) {
                Some(location) => OutputKind::Varying(Component { location, index: index as u32 }),
                None if is_position => OutputKind::Position(index),
                None => break,
            };
            self.outputs.push(Output { kind, cell: first + index });
        }
        Some(())
    }

    pub fn access(&mut self, base: u32, indices: &[u32]) -> Option<Pointer> {
        let Value::Pointer(mut pointer) = self.values.get(&base)?.clone() else { return None };
        for &index in indices {
            self.module.types.flat_length(pointer.layout.type_id)?;
            let count = match self.module.types.form(pointer.layout.type_id)? {
                Form::Repeated { count, .. } => *count as usize,
                Form::Struct { members, .. } => members.len(),
                _ => return None,
            };
            let index = self.clamped_index(index, count)?;
            let fixed = self.graph.as_number(index).map(|it| it as usize);
            let whole = pointer.layout;
            let outer = std::mem::take(&mut pointer.choices);
            for at in fixed.map_or(0..count, |at| at..at + 1) {
                self.spend(outer.len())?;
                let (layout, offset) = match pointer.block {
                    Some(_) => whole.part(self.module, at)?,
                    None => {
                        let (part, first) = self.module.types.part(whole.type_id, at)?;
                        (Layout::of(part), first)
                    }
                };
                let number = self.graph.number(at as f64);
                let is_it =
                    if fixed.is_some() { TRUE } else { self.graph.apply(Equal, [index, number]) };
                pointer.layout = layout;
                pointer.is_relaxed |= self.is_relaxed(Subject::member(whole.type_id, at));
                pointer.choices.extend(outer.iter().map(|choice| Choice {
                    condition: self.graph.apply(And, [choice.condition, is_it]),
                    offset: choice.offset + offset,
                }));
            }
        }
        Some(pointer)
    }

    /// An index into `count` elements, as linking clamps it.
    fn clamped_index(&mut self, id: u32, count: usize) -> Option<Id> {
        let last = self.graph.number(count.saturating_sub(1) as f64);
        let index = self.scalar(id)?;
        let raised = self.graph.apply(Max, [index, ZERO]);
        let within = self.graph.apply(Min, [raised, last]);
        if !matches!(self.module.types.form(self.type_of(id)?)?, Form::Scalar(Scalar::Unsigned)) {
            return Some(within);
        }
        // Here a `uint` of 2³¹ or more is a negative number.
        let is_huge = self.graph.apply(Less, [index, ZERO]);
        Some(self.graph.apply(Select, [is_huge, last, within]))
    }

    pub fn load(&mut self, pointer: &Pointer) -> Option<Vec<Id>> {
        let size = self.module.types.flat_length(pointer.layout.type_id)?;
        let mut loaded = Vec::new();
        let mut so_far = FALSE;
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
        if pointer.is_relaxed {
            self.relax(&mut loaded, pointer.layout.type_id);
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
        match self.module.types.form(layout.type_id)? {
            Form::Scalar(Scalar::Float) => {
                into.push(self.graph.input(Input::Float(block, offset as u32)))
            }
            Form::Scalar(_) => into.push(self.graph.input(Input::Integer(block, offset as u32))),
            _ => {
                for (part, at) in (0..).map_while(|index| layout.part(self.module, index)) {
                    self.load_from(block, part, offset + at, into)?;
                }
            }
        }
        Some(())
    }

    pub fn store(&mut self, pointer: u32, numbers: &[Id]) -> Option<()> {
        let Value::Pointer(pointer @ Pointer { block: None, .. }) =
            self.values.get(&pointer)?.clone()
        else {
            return None;
        };
        let mut numbers = numbers.to_vec();
        if pointer.is_relaxed {
            self.relax(&mut numbers, pointer.layout.type_id);
        }
        for Choice { condition, offset } in pointer.choices {
            let cells = self.path.memory.get_mut(offset..offset + numbers.len())?;
            for (cell, &number) in cells.iter_mut().zip(&numbers) {
                *cell = self.graph.apply(Select, [condition, number, *cell]);
            }
        }
        Some(())
    }
}
