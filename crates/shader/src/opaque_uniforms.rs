//! Keeps a driver from treating a shader specially for the values of its uniforms.
//!
//! Lavapipe looks for conditions and outputs that depend on nothing but uniforms. So each number
//! that is loaded from a block becomes `gl_SubgroupSize != 0 ? number : 0`. Its search stops at that
//! built-in, and its back end, which knows the size, folds the choice away.

use std::{collections::HashMap, sync::Arc};

use spirv::{BuiltIn, Capability, Decoration, Op, StorageClass};

use crate::{
    Stage,
    module::{Instruction, Module, Rewrite, VERSION_1_3, Values, Writer},
};

/// The linked stage `words`, with the same results. `None` if it needs no change or is no module.
pub fn with_opaque_uniforms(words: &[u32]) -> Option<Vec<u32>> {
    let module = Arc::new(Module::parse(bytemuck::cast_slice(words))?);
    let loads = uniform_loads(&module);
    if loads.is_empty() {
        return None;
    }
    let mut hider = Hider::new(&module)?;
    for load in loads {
        hider.hide_load(load);
    }
    Some(hider.code.rewrite.words())
}

/// The loads from push constants and uniform blocks.
fn uniform_loads(module: &Module) -> Vec<Instruction<'_>> {
    let classes = [StorageClass::PushConstant as u32, StorageClass::Uniform as u32];
    let values = Values::of(module);
    let is_uniform = |load: &Instruction<'_>| {
        let pointer = load.operands.get(2).and_then(|&id| values.pointer(id));
        pointer.is_some_and(|(class, _)| classes.contains(&class))
    };
    module.all(Op::Load).filter(is_uniform).collect()
}

struct Hider<'a> {
    module: &'a Module,
    code: Writer,
    /// The index of the instruction that constants go before.
    declarations_end: usize,
    /// The variable `gl_SubgroupSize`, and its type.
    subgroup_size: u32,
    uint: u32,
    /// The types `bool` and `bvec2` to `bvec4`.
    booleans: [u32; 4],
    /// The zero of each type.
    zeros: HashMap<u32, u32>,
}

impl<'a> Hider<'a> {
    /// Declares `gl_SubgroupSize`, which no shader of its own may.
    fn new(module: &'a Arc<Module>) -> Option<Self> {
        const INPUT: u32 = StorageClass::Input as u32;
        const UNSIGNED: u32 = 0;
        let main = module.main.as_ref()?;
        let is_main = |it: &Instruction<'_>| it.operands.get(1) == Some(&main.function);
        let entry_point = module.all(Op::EntryPoint).find(is_main)?;
        let decorations = module.all(Op::Decorate).next()?.index;
        let declarations_end = module.all(Op::Function).next()?.index;

        let mut code = Writer { rewrite: Rewrite::new(module), before: declarations_end };
        let boolean = code.type_id(Op::TypeBool, &[]);
        let booleans = [1, 2, 3, 4].map(|count| match count {
            1 => boolean,
            _ => code.type_id(Op::TypeVector, &[boolean, count]),
        });
        let uint = code.type_id(Op::TypeInt, &[u32::BITS, UNSIGNED]);
        let pointer = code.type_id(Op::TypePointer, &[INPUT, uint]);
        let subgroup_size = code.add(Op::Variable, pointer, &[INPUT]);

        let rewrite = &mut code.rewrite;
        rewrite.version = VERSION_1_3;
        rewrite.insert_before(0, Op::Capability, &[Capability::GroupNonUniform as u32]);
        rewrite.remove(entry_point.index);
        let with_input = [entry_point.operands, &[subgroup_size]].concat();
        rewrite.insert_before(entry_point.index, Op::EntryPoint, &with_input);
        let built_in = [subgroup_size, Decoration::BuiltIn as u32, BuiltIn::SubgroupSize as u32];
        rewrite.insert_before(decorations, Op::Decorate, &built_in);
        if main.stage == Stage::Fragment {
            let flat = [subgroup_size, Decoration::Flat as u32];
            rewrite.insert_before(decorations, Op::Decorate, &flat);
        }
        let zeros = HashMap::new();
        Some(Self { module, code, declarations_end, subgroup_size, uint, booleans, zeros })
    }

    /// Gives the load a new id, and its old one to the hidden value.
    fn hide_load(&mut self, load: Instruction<'_>) {
        let &[value_type, result, ..] = load.operands else { return };
        let loaded = self.code.rewrite.new_id();
        self.code.rewrite.set_operand(load.index, 1, loaded);
        self.code.before = load.index + 1;
        let zero = self.zero(self.uint);
        let size = self.code.add(Op::Load, self.uint, &[self.subgroup_size]);
        let always = self.code.add(Op::INotEqual, self.booleans[0], &[size, zero]);
        let hidden = self.hide(value_type, loaded, always);
        self.code.rewrite.insert_after(load.index, Op::CopyObject, &[value_type, result, hidden]);
    }

    /// SPIR-V 1.3 selects only among scalars and vectors, so anything larger is taken apart.
    fn hide(&mut self, value_type: u32, value: u32, always: u32) -> u32 {
        let types = &self.module.types;
        if let Some(numeric) = types.numeric(value_type).filter(|it| it.columns == 1) {
            let rows = numeric.rows as usize;
            let condition = match rows {
                1 => always,
                _ => {
                    let vector = self.booleans[rows - 1];
                    self.code.add(Op::CompositeConstruct, vector, &[always; 4][..rows])
                }
            };
            let zero = self.zero(value_type);
            return self.code.add(Op::Select, value_type, &[condition, value, zero]);
        }
        let mut parts = Vec::new();
        while let Some((part_type, _)) = types.part(value_type, parts.len()) {
            let part = self.code.add(Op::CompositeExtract, part_type, &[value, parts.len() as u32]);
            parts.push(self.hide(part_type, part, always));
        }
        match parts.is_empty() {
            true => value,
            false => self.code.add(Op::CompositeConstruct, value_type, &parts),
        }
    }

    fn zero(&mut self, value_type: u32) -> u32 {
        let rewrite = &mut self.code.rewrite;
        *self.zeros.entry(value_type).or_insert_with(|| {
            let id = rewrite.new_id();
            rewrite.insert_before(self.declarations_end, Op::ConstantNull, &[value_type, id]);
            id
        })
    }
}
