//! Gives each texture of a shader a sampler of its own, so that it can have its own filter and wrap.
//!
//! In GLSL all textures share the few samplers of `ashfx.glsl`. Here each pair of a texture and a
//! sampler gets a variable, which the recorder fills for each draw.

use std::collections::HashMap;

use spirv::{Decoration, Op};

use crate::{
    ParsedStage,
    bindings::{self, MAX_SAMPLERS, SET, Sampling},
    module::{Module, Rewrite},
    resource::Resource,
};

/// One way in which a shader samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SamplerUse {
    /// `None` for a texture that came as a function's argument.
    pub slot: Option<u32>,
    /// What the shader asks for, which the texture may override.
    pub sampling: Sampling,
}

/// A use of one of the samplers that `ashfx.glsl` declares.
#[derive(Clone, Copy, PartialEq)]
struct Pair {
    /// The id of that sampler's variable.
    declared: u32,
    usage: SamplerUse,
}

/// The variable that serves a pair in the linked module.
struct Sampler {
    id: u32,
    binding: u32,
    pair: Pair,
}

/// Gives each use a sampler at a binding of its own. `uses` are in the order of those bindings, and
/// gain the ones that no earlier stage had.
pub(crate) fn split(
    stage: &ParsedStage,
    rewrite: &mut Rewrite,
    uses: &mut Vec<SamplerUse>,
) -> Result<(), &'static str> {
    let module = &*stage.module;
    let origins = Origins::new(stage);

    // The declared variable serves its first use, and the others get copies of it.
    let mut originals: Vec<Sampler> = Vec::new();
    let mut copies = Vec::new();
    for pair in origins.all_pairs(module) {
        let index = uses.iter().position(|it| *it == pair.usage).unwrap_or(uses.len());
        if index == uses.len() {
            uses.push(pair.usage);
        }
        let binding = bindings::sampler_binding(index as u32);
        if originals.iter().any(|it| it.id == pair.declared) {
            copies.push(Sampler { id: rewrite.new_id(), binding, pair });
        } else {
            originals.push(Sampler { id: pair.declared, binding, pair });
        }
    }
    check(uses)?;
    declare(module, &originals, &copies, rewrite);

    for combined in module.all(Op::SampledImage) {
        if let &[_, _, image, sampler] = combined.operands
            && let Some(pair) = origins.pair(image, sampler)
            && let Some(copy) = copies.iter().find(|it| it.pair == pair)
        {
            let sampler_type = origins.loads[&sampler].result_type;
            let loaded = rewrite.new_id();
            rewrite.insert_before(combined.index, Op::Load, &[sampler_type, loaded, copy.id]);
            rewrite.set_operand(combined.index, 3, loaded);
        }
    }
    Ok(())
}

/// Moves the `originals` to their bindings, and declares each of the `copies` after its original.
fn declare(module: &Module, originals: &[Sampler], copies: &[Sampler], rewrite: &mut Rewrite) {
    const BINDING: u32 = Decoration::Binding as u32;
    const DESCRIPTOR_SET: u32 = Decoration::DescriptorSet as u32;
    let copies_of = |id: u32| copies.iter().filter(move |copy| copy.pair.declared == id);
    for decoration in module.all(Op::Decorate) {
        if let &[id, BINDING, _] = decoration.operands
            && let Some(original) = originals.iter().find(|it| it.id == id)
        {
            let index = decoration.index;
            rewrite.set_operand(index, 2, original.binding);
            for copy in copies_of(id) {
                rewrite.insert_after(index, Op::Decorate, &[copy.id, DESCRIPTOR_SET, SET]);
                rewrite.insert_after(index, Op::Decorate, &[copy.id, BINDING, copy.binding]);
            }
        }
    }
    for variable in module.all(Op::Variable) {
        if let &[pointer_type, id, class] = variable.operands {
            for copy in copies_of(id) {
                rewrite.insert_after(variable.index, Op::Variable, &[pointer_type, copy.id, class]);
            }
        }
    }
}

struct Load {
    result_type: u32,
    variable: u32,
}

/// Which variable each texture and sampler in the code came from.
struct Origins<'a> {
    /// By the id of the variable.
    resources: HashMap<u32, &'a Resource>,
    /// By the id of the loaded value.
    loads: HashMap<u32, Load>,
}

impl<'a> Origins<'a> {
    fn new(stage: &'a ParsedStage) -> Self {
        let loads = stage.module.all(Op::Load).filter_map(|load| match *load.operands {
            [result_type, id, variable, ..] => Some((id, Load { result_type, variable })),
            _ => None,
        });
        let resources = stage.resources.iter().map(|resource| (resource.id, resource));
        Self { resources: resources.collect(), loads: loads.collect() }
    }

    fn resource(&self, variable: u32) -> Option<&Resource> {
        self.resources.get(&variable).copied()
    }

    /// The use of a loaded `sampler` with a loaded `image`.
    fn pair(&self, image: u32, sampler: u32) -> Option<Pair> {
        let declared = self.loads.get(&sampler)?.variable;
        let texture = self.loads.get(&image).and_then(|load| self.resource(load.variable));
        let slot = texture.and_then(Resource::texture_slot);
        let sampling = self.resource(declared)?.sampling()?;
        Some(Pair { declared, usage: SamplerUse { slot, sampling } })
    }

    /// The use of a sampler's variable, or of its loaded value, with a texture that is not known.
    fn without_texture(&self, id: u32) -> Option<Pair> {
        let declared = self.loads.get(&id).map_or(id, |load| load.variable);
        let sampling = self.resource(declared)?.sampling()?;
        Some(Pair { declared, usage: SamplerUse { slot: None, sampling } })
    }

    /// Each pair once.
    fn all_pairs(&self, module: &Module) -> Vec<Pair> {
        let operands = |op| module.all(op).map(|it| it.operands);
        // A sampler that is an argument can only be the declared variable, so those come first.
        let arguments = operands(Op::FunctionCall).flat_map(|call| call.iter().skip(3));
        let passed = arguments.filter_map(|&id| self.without_texture(id));
        let combined =
            operands(Op::SampledImage).filter_map(|it| self.pair(*it.get(2)?, *it.get(3)?));
        let mut pairs = Vec::new();
        for pair in passed.chain(combined) {
            if !pairs.contains(&pair) {
                pairs.push(pair);
            }
        }
        // One that is loaded and never used still needs a binding.
        for loaded in operands(Op::Load).filter_map(|load| self.without_texture(*load.get(2)?)) {
            if pairs.iter().all(|pair| pair.declared != loaded.declared) {
                pairs.push(loaded);
            }
        }
        pairs
    }
}

fn check(uses: &[SamplerUse]) -> Result<(), &'static str> {
    if uses.len() > MAX_SAMPLERS {
        return Err("has more than 14 pairs of a texture and a way to sample it");
    }
    for color in uses.iter().filter(|it| it.sampling.is_color) {
        if color.slot.is_none() {
            return Err("must give `ashfx_sprite` a texture by its own name, not as an argument");
        }
        if uses.iter().any(|other| other.slot == color.slot && !other.sampling.is_color) {
            return Err("samples one slot both as colour and as data; give the texture two slots");
        }
    }
    Ok(())
}
