//! Gives each texture of a shader a sampler of its own, so that it can have its own filter and wrap.
//!
//! In GLSL all textures share the few samplers of `ashfx.glsl`. Here each pair of a texture and a
//! sampler gets a variable, which the recorder fills for each draw.

use std::collections::HashMap;

use super::{
    bindings::{self, DECLARED_SAMPLERS, MAX_SAMPLERS, SET, Sampling},
    link::{append, binding_numbers},
    spirv::{self, HEADER_WORDS, ID_BOUND, Instruction, decoration, op},
};

/// One way in which a shader samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SamplerUse {
    /// `None` for a texture that came as a function's argument.
    pub slot: Option<u32>,
    /// What the shader asks for, which the texture may override.
    pub sampling: Sampling,
}

/// The module with a sampler at a binding of its own for each use, and those uses in order.
/// An error is the reason for `Error::ShaderMismatch`.
pub fn pair(words: &[u32]) -> Result<(Vec<u32>, Vec<SamplerUse>), &'static str> {
    let instructions = spirv::instructions(words).ok_or("is cut off")?;
    let scan = Scan::new(&instructions);
    let uses = scan.uses(&instructions);
    check(&uses)?;

    let mut next_id = words[ID_BOUND];
    let mut new_id = || {
        next_id = next_id.wrapping_add(1);
        next_id.wrapping_sub(1)
    };
    // The declared variable serves its first use, and the others get copies of it.
    let mut variables: Vec<Variable> = Vec::new();
    for (binding, &(declared, used)) in (0..).map(bindings::sampler_binding).zip(&uses) {
        let is_taken = variables.iter().any(|it| it.declared == declared);
        let id = if is_taken { new_id() } else { declared };
        variables.push(Variable { id, declared, used, binding });
    }
    let copies_of = |declared: u32| {
        variables.iter().filter(move |it| it.declared == declared && it.id != declared)
    };

    let mut paired = words[..HEADER_WORDS].to_vec();
    for &Instruction { opcode, operands } in &instructions {
        match (opcode, operands) {
            (op::DECORATE, &[id, decoration::BINDING, _])
                if let Some(first) = variables.iter().find(|it| it.id == id) =>
            {
                append(&mut paired, opcode, &[id, decoration::BINDING, first.binding]);
                for copy in copies_of(id) {
                    append(&mut paired, opcode, &[copy.id, decoration::DESCRIPTOR_SET, SET]);
                    append(&mut paired, opcode, &[copy.id, decoration::BINDING, copy.binding]);
                }
            }
            (op::VARIABLE, &[pointer, id, class]) => {
                for id in [id].into_iter().chain(copies_of(id).map(|copy| copy.id)) {
                    append(&mut paired, opcode, &[pointer, id, class]);
                }
            }
            (op::SAMPLED_IMAGE, &[result_type, result, image, sampler])
                if let Some(pair) = scan.pair(image, sampler)
                    && let Some(copy) = copies_of(pair.0).find(|it| it.used == pair.1) =>
            {
                let loaded = new_id();
                append(&mut paired, op::LOAD, &[scan.loads[&sampler].result_type, loaded, copy.id]);
                append(&mut paired, opcode, &[result_type, result, image, loaded]);
            }
            _ => drop(append(&mut paired, opcode, operands)),
        }
    }
    paired[ID_BOUND] = new_id();
    Ok((paired, uses.into_iter().map(|(_, used)| used).collect()))
}

struct Variable {
    id: u32,
    /// The variable of `ashfx.glsl` that it stands for.
    declared: u32,
    used: SamplerUse,
    binding: u32,
}

struct Load {
    result_type: u32,
    variable: u32,
}

/// Variables and loads, by their ids.
struct Scan {
    slots: HashMap<u32, u32>,
    samplers: HashMap<u32, Sampling>,
    loads: HashMap<u32, Load>,
}

impl Scan {
    fn new(instructions: &[Instruction<'_>]) -> Self {
        let mut scan =
            Self { slots: HashMap::new(), samplers: HashMap::new(), loads: HashMap::new() };
        for (id, (set, binding)) in binding_numbers(instructions) {
            scan.slots.extend(bindings::texture_slot(set, binding).map(|slot| (id, slot)));
            let declared = DECLARED_SAMPLERS.iter().find(|it| (SET, it.number) == (set, binding));
            scan.samplers.extend(declared.map(|declared| (id, declared.sampling)));
        }
        for instruction in instructions {
            if let (op::LOAD, &[result_type, id, variable, ..]) =
                (instruction.opcode, instruction.operands)
            {
                scan.loads.insert(id, Load { result_type, variable });
            }
        }
        scan
    }

    /// The variable that `sampler` was loaded from, and its use with `image`.
    fn pair(&self, image: u32, sampler: u32) -> Option<(u32, SamplerUse)> {
        let declared = self.loads.get(&sampler)?.variable;
        let slot = self.loads.get(&image).and_then(|load| self.slots.get(&load.variable)).copied();
        Some((declared, SamplerUse { slot, sampling: *self.samplers.get(&declared)? }))
    }

    /// Each use once, with its declared variable.
    fn uses(&self, instructions: &[Instruction<'_>]) -> Vec<(u32, SamplerUse)> {
        let unpaired = |&id: &u32| {
            let declared = self.loads.get(&id).map_or(id, |load| load.variable);
            Some((declared, SamplerUse { slot: None, sampling: *self.samplers.get(&declared)? }))
        };
        let operands = |opcode| {
            instructions.iter().filter(move |it| it.opcode == opcode).map(|it| it.operands)
        };
        // A sampler that is an argument can only be the declared variable, so those come first.
        let arguments = operands(op::FUNCTION_CALL).flat_map(|call| call.iter().skip(3));
        let pairs =
            operands(op::SAMPLED_IMAGE).filter_map(|it| self.pair(*it.get(2)?, *it.get(3)?));
        let mut uses = Vec::new();
        for found in arguments.filter_map(unpaired).chain(pairs) {
            if !uses.contains(&found) {
                uses.push(found);
            }
        }
        // One that is loaded and never used still needs a binding.
        for loaded in operands(op::LOAD).filter_map(|load| unpaired(load.get(2)?)) {
            if uses.iter().all(|(declared, _)| *declared != loaded.0) {
                uses.push(loaded);
            }
        }
        uses
    }
}

fn check(uses: &[(u32, SamplerUse)]) -> Result<(), &'static str> {
    if uses.len() > MAX_SAMPLERS {
        return Err("has more than 14 pairs of a texture and a way to sample it");
    }
    for (_, color) in uses.iter().filter(|(_, it)| it.sampling.is_color) {
        if color.slot.is_none() {
            return Err("must give `ashfx_sprite` a texture by its own name, not as an argument");
        }
        if uses.iter().any(|(_, other)| other.slot == color.slot && !other.sampling.is_color) {
            return Err("samples one slot both as colour and as data; give the texture two slots");
        }
    }
    Ok(())
}
