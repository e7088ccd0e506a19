//! Lets a shader sample the depth buffer itself.
//!
//! `ashfx.glsl` takes its depth binding to start at the viewport's top left, and to hold *nearness*,
//! which is greater for what is nearer. So each sample is moved by the viewport's origin and, unless
//! Z is reversed, negated.

use std::{collections::HashSet, mem::offset_of, sync::Arc};

use spirv::{Decoration, GlslStd450Op as Glsl, Op};

use crate::{
    bindings::{DEPTH, VIEW_BLOCK, ViewBlock},
    module::{Instruction, Module, Rewrite, Writer},
};

/// Those whose result stands for the image in their first argument.
const CARRIERS: [Op; 3] = [Op::Load, Op::SampledImage, Op::Image];
/// Those that a sampler in pixels allows, which take an image and then a coordinate.
const SAMPLES: [Op; 2] = [Op::ImageSampleExplicitLod, Op::ImageFetch];
/// The operands of such an instruction.
const RESULT: usize = 1;
const COORDINATE: usize = 3;

/// The linked stage `words`, for a depth binding that holds depth at the target's pixels. `None` if
/// it takes no sample of that.
pub fn with_depth_as_stored(words: &[u32], is_reversed: bool) -> Option<Vec<u32>> {
    let module = Arc::new(Module::parse(bytemuck::cast_slice(words))?);
    let samples = depth_samples(&module);
    if samples.is_empty() {
        return None;
    }
    let before = module.all(Op::Function).next()?.index;
    let mut code = Writer { rewrite: Rewrite::new(&module), before };
    let origin = Origin::declare(&module, &mut code)?;
    for sample in samples {
        let &[texel_type, result, _, coordinate, ..] = sample.operands else { continue };
        code.before = sample.index;
        let moved = origin.add_to(&mut code, coordinate, sample.op);
        let rewrite = &mut code.rewrite;
        rewrite.set_operand(sample.index, COORDINATE, moved);
        if !is_reversed {
            let depth = rewrite.new_id();
            rewrite.set_operand(sample.index, RESULT, depth);
            rewrite.insert_after(sample.index, Op::FNegate, &[texel_type, result, depth]);
        }
    }
    Some(code.rewrite.words())
}

/// In the order of the code.
fn depth_samples(module: &Module) -> Vec<Instruction<'_>> {
    let is_depth =
        |id: &u32| module.annotations.decoration(*id, Decoration::Binding) == Some(DEPTH);
    let mut depths: HashSet<_> = module.variables.iter().map(|it| it.id).filter(is_depth).collect();
    for carrier in CARRIERS.into_iter().flat_map(|op| module.all(op)) {
        if let [_, result, image, ..] = *carrier.operands
            && depths.contains(&image)
        {
            depths.insert(result);
        }
    }
    let mut samples: Vec<_> = SAMPLES.into_iter().flat_map(|op| module.all(op)).collect();
    samples.retain(|it| it.operands.get(2).is_some_and(|image| depths.contains(image)));
    samples.sort_by_key(|it| it.index);
    samples
}

/// The ids that it takes to add the viewport's origin to a coordinate.
struct Origin {
    /// A block that holds only the origin, since a shader need not declare the view's.
    variable: u32,
    block: u32,
    pair: u32,
    int_pair: u32,
    zero: u32,
    glsl_functions: u32,
}

impl Origin {
    fn declare(module: &Module, code: &mut Writer) -> Option<Self> {
        const SIGNED: u32 = 1;
        let float = code.type_id(Op::TypeFloat, &[u32::BITS]);
        let int = code.type_id(Op::TypeInt, &[i32::BITS, SIGNED]);
        let [pair, int_pair] = [float, int].map(|it| code.type_id(Op::TypeVector, &[it, 2]));
        let decorations = module.all(Op::Decorate).next()?.index;
        let origin = (pair, offset_of!(ViewBlock, origin));
        let (variable, block) = code.declare_block(decorations, VIEW_BLOCK, &[origin]);
        let zero = code.add(Op::ConstantNull, pair, &[]);
        let glsl_functions = code.rewrite.glsl_functions(module.all(Op::MemoryModel).next()?.index);
        Some(Self { variable, block, pair, int_pair, zero, glsl_functions })
    }

    /// `coordinate` is that of an instruction `sample`.
    fn add_to(&self, code: &mut Writer, coordinate: u32, sample: Op) -> u32 {
        let block = code.add(Op::Load, self.block, &[self.variable]);
        let origin = code.add(Op::CompositeExtract, self.pair, &[block, 0]);
        if sample == Op::ImageFetch {
            let origin = code.add(Op::ConvertFToS, self.int_pair, &[origin]);
            return code.add(Op::IAdd, self.int_pair, &[coordinate, origin]);
        }
        // The sampler stops only at the image's edge, and `ashfx.glsl` only at the far edges.
        let at_least_zero = [self.glsl_functions, Glsl::FMax as u32, coordinate, self.zero];
        let inside = code.add(Op::ExtInst, self.pair, &at_least_zero);
        code.add(Op::FAdd, self.pair, &[inside, origin])
    }
}
