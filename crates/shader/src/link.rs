//! Rewrites a stage once, at registration, to fit the [table of bindings](crate::bindings).

use spirv::{Decoration, Op, StorageClass};

use crate::{
    ParsedStage,
    bindings::{SET, SPILLED_PARAMETERS},
    clamp::clamp,
    epilogue::Epilogue,
    limits::MAX_PUSH_BYTES,
    loops,
    module::{Module, Rewrite, VERSION_1_3},
    samplers::{self, SamplerUse},
};

/// How a draw's parameters reach its shader. Both stages go the same way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Delivery {
    /// As the shader declares them.
    PushConstants,
    /// In the frame's buffer. A storage buffer has the layout rules of push constants, so every
    /// member keeps its offset.
    Spilled,
}

impl Delivery {
    /// For the stages of one shader. Push constants hold only a small block, and Vulkan lets only
    /// a value that is the same for the whole draw index them.
    pub fn of(stages: [&ParsedStage; 2]) -> Self {
        let needs_buffer = |stage: &ParsedStage| {
            stage.parameters.size > MAX_PUSH_BYTES
                || (stage.indexes_parameters_freely && !stage.guards_itself)
        };
        if stages.into_iter().any(needs_buffer) { Self::Spilled } else { Self::PushConstants }
    }
}

/// A fragment stage that fits the pipeline layout.
pub struct LinkedFragment {
    /// Its SPIR-V, for the driver.
    pub words: Vec<u32>,
    /// What each of its samplers is for, in the order of their bindings.
    pub samplers: Vec<SamplerUse>,
    /// `None` where it has no output with alpha.
    pub epilogue: Option<Epilogue>,
}

/// The SPIR-V of a vertex stage, with its parameters where `delivery` puts them and its indices
/// clamped. `samplers` are those of its fragment stage, and gain its own. An error ends a sentence
/// that begins with the shader's name.
pub fn vertex(
    stage: &ParsedStage,
    delivery: Delivery,
    samplers: &mut Vec<SamplerUse>,
) -> Result<Vec<u32>, &'static str> {
    let mut rewrite = link_either_stage(stage, delivery);
    samplers::split(stage, &mut rewrite, samplers)?;
    Ok(rewrite.words())
}

/// The same for a fragment stage, which is linked first.
pub fn fragment(stage: &ParsedStage, delivery: Delivery) -> Result<LinkedFragment, &'static str> {
    let mut rewrite = link_either_stage(stage, delivery);
    let mut samplers = Vec::new();
    samplers::split(stage, &mut rewrite, &mut samplers)?;
    Ok(LinkedFragment { words: rewrite.words(), samplers, epilogue: Epilogue::new(stage, rewrite) })
}

fn link_either_stage(stage: &ParsedStage, delivery: Delivery) -> Rewrite {
    let mut rewrite = Rewrite::new(&stage.module);
    if !stage.guards_itself {
        clamp(stage, &mut rewrite);
        loops::limit(&stage.module, &mut rewrite);
    }
    if delivery == Delivery::Spilled {
        spill(&stage.module, &mut rewrite);
    }
    rewrite
}

/// Turns the push constants into a storage buffer.
fn spill(module: &Module, rewrite: &mut Rewrite) {
    // The first version with the StorageBuffer class.
    rewrite.version = VERSION_1_3;
    let buffer = StorageClass::StorageBuffer as u32;
    for pointer in module.all(Op::TypePointer) {
        if matches!(*pointer.operands, [_, class, _] if class == StorageClass::PushConstant as u32)
        {
            rewrite.set_operand(pointer.index, 1, buffer);
        }
    }
    // Decorations stand together, and a block always has some.
    let first_decoration = module.all(Op::Decorate).next();
    for block in module.variables_in(StorageClass::PushConstant) {
        rewrite.set_operand(block.index, 2, buffer);
        let Some(first) = first_decoration else { continue };
        let mut decorate = |operands: &[u32]| {
            rewrite.insert_before(first.index, Op::Decorate, operands);
        };
        decorate(&[block.id, Decoration::DescriptorSet as u32, SET]);
        decorate(&[block.id, Decoration::Binding as u32, SPILLED_PARAMETERS]);
        // A buffer that a shader could write would need an optional feature.
        decorate(&[block.id, Decoration::NonWritable as u32]);
    }
}
