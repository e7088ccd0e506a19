//! Whether what a shader reads for its helper pixels can show in the picture.
//!
//! A GPU shades 2×2 pixels at a time, even where the shape covers only some. The others are helpers,
//! whose values reach their neighbours through derivatives. This follows which ids depend on which,
//! in no order and with no values, so it is cheap enough for shaders that declare their reads.

use std::collections::{HashMap, HashSet};

use spirv::{GlslStd450Op as Glsl, Op};

use super::images::{Descriptor, Sampler};
use crate::{
    ParsedStage,
    module::{Form, Function, Instruction, Module},
};

/// Whether a sample of the screen, of its depth or of a scratch image may feed a derivative, or the
/// coordinate of a sample that takes its level from derivatives.
pub fn differentiates_reads(fragment: &ParsedStage) -> bool {
    let module = &*fragment.module;
    let sources = fragment.resources.iter().filter(|it| {
        let descriptor = Descriptor::at(it.set, it.binding);
        let is_in_pixels = descriptor == Descriptor::Sampler(Sampler::InPixels);
        it.is_used && (descriptor.is_of_screen() || is_in_pixels)
    });
    let sources: Vec<_> = sources.map(|it| Thing::Id(it.id)).collect();
    let bodies = module.functions.values().flat_map(|it| module.body(&it.blocks));
    let mut differentiated = bodies.filter_map(differentiated).peekable();
    if sources.is_empty() || differentiated.peek().is_none() {
        return false;
    }
    let reached = Dependencies::of(module).reached_from(sources);
    differentiated.any(|id| reached.contains(&Thing::Id(id)))
}

/// The value that an instruction takes derivatives of.
fn differentiated(instruction: Instruction<'_>) -> Option<u32> {
    let at = match instruction.op {
        op if (Op::DPdx..=Op::FwidthCoarse).contains(&op) => 2,
        Op::ImageSampleImplicitLod
        | Op::ImageSampleDrefImplicitLod
        | Op::ImageSampleProjImplicitLod
        | Op::ImageSampleProjDrefImplicitLod
        | Op::ImageQueryLod => 3,
        _ => return None,
    };
    instruction.operands.get(at).copied()
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Thing {
    /// A value, what a variable holds, what a function returns, or whether a block is reached.
    Id(u32),
    /// Whether a function is called.
    Call(u32),
}

struct Dependencies<'a> {
    module: &'a Module,
    /// What each thing has a say in.
    dependents: HashMap<Thing, Vec<Thing>>,
    /// The variable or the parameter that each pointer leads into.
    roots: HashMap<u32, u32>,
    globals: HashSet<u32>,
}

impl<'a> Dependencies<'a> {
    fn of(module: &'a Module) -> Self {
        let globals: HashSet<_> = module.variables.iter().map(|it| it.id).collect();
        let parameters = module.all(Op::FunctionParameter).filter_map(|it| match *it.operands {
            [type_id, id] if module.types.pointee(type_id).is_some() => Some(id),
            _ => None,
        });
        let roots = globals.iter().copied().chain(parameters).map(|id| (id, id)).collect();
        let mut all = Self { module, dependents: HashMap::new(), roots, globals };
        for (&id, function) in &module.functions {
            all.add_function(id, function);
        }
        all
    }

    fn add_function(&mut self, id: u32, function: &Function) {
        for block in &function.blocks {
            for index in block.body.clone() {
                self.add(self.module.instruction(index), id, block.label);
            }
        }
    }

    fn add(&mut self, instruction: Instruction<'_>, function: u32, block: u32) {
        let module = self.module;
        match (instruction.op, instruction.operands) {
            (Op::Branch, &[next]) => self.feed(&[block], next),
            (Op::BranchConditional, &[test, taken, other, ..]) => {
                self.feed(&[block, test], taken);
                self.feed(&[block, test], other);
            }
            (Op::Switch, &[selector, ref rest @ ..]) => {
                rest.iter().step_by(2).for_each(|&label| self.feed(&[block, selector], label));
            }
            (Op::ReturnValue, &[value]) => self.feed(&[block, value], function),
            (Op::Store | Op::CopyMemory, &[pointer, value, ..]) => {
                self.store(pointer, value, function, block);
            }
            (Op::FunctionCall, &[_, id, callee, ref arguments @ ..]) => {
                self.feed(&[callee], id);
                self.link(Thing::Id(block), Thing::Call(callee));
                self.link(Thing::Call(function), Thing::Call(callee));
                let parameters = module.functions.get(&callee).map_or(&[][..], |it| &it.parameters);
                for (&argument, &parameter) in arguments.iter().zip(parameters) {
                    self.feed(&[argument], parameter);
                    self.store(argument, parameter, function, block);
                }
            }
            (Op::ExtInst, &[_, id, _, number, ref arguments @ ..]) => {
                self.feed(arguments, id);
                if let (Some(Glsl::Modf | Glsl::Frexp), &[value, pointer]) =
                    (Glsl::from_u32(number), arguments)
                {
                    self.store(pointer, value, function, block);
                }
            }
            (op, &[type_id, id, ref rest @ ..]) if module.types.form(type_id).is_some() => {
                // The operands after these are literal numbers.
                let ids = match op {
                    Op::Variable => 0,
                    Op::Load | Op::CompositeExtract => 1,
                    Op::CompositeInsert | Op::VectorShuffle => 2,
                    _ => rest.len(),
                };
                self.feed(&rest[..ids.min(rest.len())], id);
                if op == Op::Phi {
                    self.feed(&[block], id);
                }
                if let Some(Form::Pointer(_)) = module.types.form(type_id) {
                    let base = rest.first().filter(|_| op != Op::Variable);
                    let root = base.and_then(|base| self.roots.get(base)).copied();
                    self.roots.insert(id, root.unwrap_or(id));
                }
            }
            _ => {}
        }
    }

    /// It does nothing where `pointer` is no pointer.
    fn store(&mut self, pointer: u32, value: u32, function: u32, block: u32) {
        let Some(&root) = self.roots.get(&pointer) else { return };
        self.feed(&[pointer, value, block], root);
        if self.globals.contains(&root) {
            self.link(Thing::Call(function), Thing::Id(root));
        }
    }

    fn feed(&mut self, causes: &[u32], id: u32) {
        causes.iter().for_each(|&cause| self.link(Thing::Id(cause), Thing::Id(id)));
    }

    fn link(&mut self, cause: Thing, effect: Thing) {
        self.dependents.entry(cause).or_default().push(effect);
    }

    fn reached_from(&self, mut to_visit: Vec<Thing>) -> HashSet<Thing> {
        let mut reached = HashSet::new();
        while let Some(thing) = to_visit.pop() {
            if reached.insert(thing) {
                to_visit.extend(self.dependents.get(&thing).into_iter().flatten());
            }
        }
        reached
    }
}
