//! Lets a shader sample the depth buffer itself.
//!
//! `ashfx.glsl` takes its depth binding to hold *nearness*, which is greater for what is nearer.
//! Under reversed Z that is depth. Otherwise each sample has to be negated.

use std::{collections::HashSet, sync::Arc};

use spirv::{Decoration, Op};

use crate::{
    bindings::DEPTH,
    module::{Module, Rewrite},
};

/// Those whose result stands for the image in their first argument.
const CARRIERS: [Op; 3] = [Op::Load, Op::SampledImage, Op::Image];
/// Those whose result is read from the image in their first argument.
const SAMPLES: [Op; 6] = [
    Op::ImageSampleImplicitLod,
    Op::ImageSampleExplicitLod,
    Op::ImageSampleProjImplicitLod,
    Op::ImageSampleProjExplicitLod,
    Op::ImageFetch,
    Op::ImageGather,
];

/// The linked stage `words`, with each sample of depth negated. `None` if it takes none.
pub fn with_negated_depth(words: &[u32]) -> Option<Vec<u32>> {
    let module = Arc::new(Module::parse(bytemuck::cast_slice(words))?);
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

    let mut rewrite = None;
    for sample in SAMPLES.into_iter().flat_map(|op| module.all(op)) {
        if let [texel_type, result, image, ..] = *sample.operands
            && depths.contains(&image)
        {
            let rewrite = rewrite.get_or_insert_with(|| Rewrite::new(&module));
            let depth = rewrite.new_id();
            rewrite.set_operand(sample.index, 1, depth);
            rewrite.insert_after(sample.index, Op::FNegate, &[texel_type, result, depth]);
        }
    }
    rewrite.map(|rewrite| rewrite.words())
}
