//! What a stage takes and gives.

use std::{
    collections::{HashMap, HashSet},
    fmt,
    ops::RangeInclusive,
    sync::Arc,
};

use spirv::{Capability, Decoration, Op, StorageClass};

use crate::{
    Stage,
    bindings::{BLURRED, Constants, Content, LevelKind, SCREEN, SET, TABLE},
    channels, divergence,
    indices::{self, DynamicIndex},
    module::{Form, Module, Subject, VERSION_1_3, Values, Variable, text},
    output,
    parameters::ParameterBlock,
    resource::{Resource, ResourceKind},
    varyings::Varying,
};

/// What every device with Vulkan 1.1 has. Subgroups are core only in compute.
const CORE_CAPABILITIES: [Capability; 10] = [
    Capability::Matrix,
    Capability::Shader,
    Capability::InputAttachment,
    Capability::Sampled1D,
    Capability::Image1D,
    Capability::SampledBuffer,
    Capability::ImageBuffer,
    Capability::StorageImageExtendedFormats,
    Capability::ImageQuery,
    Capability::DerivativeControl,
];
const CORE_EXTENSION: &str = "SPV_KHR_storage_buffer_storage_class";

/// The SPIR-V of one stage, read once. Linking and the bounds start from this.
#[derive(Clone)]
pub struct ParsedStage {
    pub(crate) module: Arc<Module>,
    /// Empty if it declares no push constants.
    pub parameters: ParameterBlock,
    /// Its variables that have descriptor bindings.
    pub resources: Vec<Resource>,
    /// Its inputs that are not built in.
    pub inputs: Vec<Varying>,
    /// Its outputs that are not built in.
    pub outputs: Vec<Varying>,
    /// Set it to vouch that each index and `texelFetch` is in range, that each loop is short, and
    /// that it indexes push constants as Vulkan allows. Linking then adds no guard.
    pub guards_itself: bool,
    pub(crate) dynamic_indices: Vec<DynamicIndex>,
    /// Whether an index into its parameters may differ between its pixels or vertices.
    pub(crate) indexes_parameters_freely: bool,
}

impl ParsedStage {
    /// `None` where `bytes`, which need not be aligned, are not a whole module.
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let module = Module::parse(bytes)?;
        let used = used_by_main(&module);
        let varyings = |class| {
            let variables = module.variables_in(class);
            variables.filter_map(|it| Varying::of(&module, it, used.contains(&it.id))).collect()
        };
        let block = module.variables_in(StorageClass::PushConstant).last();
        let parameters = block.map(|block| ParameterBlock::of(&module, block.pointer_type));
        let accesses = accesses_by_variable(&module);
        let resources = module.variables.iter().filter_map(|variable| {
            let accesses = accesses.get(&variable.id).map_or(&[][..], Vec::as_slice);
            resource(&module, variable, used.contains(&variable.id), accesses)
        });
        let values = Values::of(&module);
        let dynamic_indices = indices::find(&module, &values);
        Some(Self {
            guards_itself: false,
            indexes_parameters_freely: divergence::reaches_parameter_index(
                &module,
                &values,
                &dynamic_indices,
            ),
            dynamic_indices,
            parameters: parameters.unwrap_or_default(),
            resources: resources.collect(),
            inputs: varyings(StorageClass::Input),
            outputs: varyings(StorageClass::Output),
            module: Arc::new(module),
        })
    }

    /// The stage of its entry point `main`.
    pub fn stage(&self) -> Option<Stage> {
        Some(self.module.main.as_ref()?.stage)
    }

    /// Whether it needs no more than Vulkan 1.1, with no extension and no optional feature.
    pub fn fits_vulkan_1_1(&self) -> bool {
        let is_core = |number: &u32| CORE_CAPABILITIES.iter().any(|&it| it as u32 == *number);
        let module = &self.module;
        module.version() <= VERSION_1_3
            && module.all(Op::Capability).all(|it| it.operands.first().is_none_or(is_core))
            && module.all(Op::Extension).all(|it| text(it.operands) == CORE_EXTENSION)
    }

    /// Whether `main`, or a function that it can reach, touches what is at `binding`.
    pub fn uses(&self, binding: u32) -> bool {
        self.resources.iter().any(|it| it.is_used && it.is_at(binding))
    }

    /// Whether it was built with the `ashfx.glsl` of 0.1.0, whose blur mixes the values that the
    /// screen holds. Packed clips were tuned to that, and must draw as they did.
    pub fn blurs_stored_values(&self) -> bool {
        self.resources.iter().any(|it| it.is_at(BLURRED) && it.name == "ashfx_blurred_copy")
    }

    /// Whether its colours come through `ashfx_from_linear`, and none from the screen or a scratch
    /// image. It then gives the same picture in whichever colour space it is told that the target has.
    pub fn makes_its_own_colors(&self) -> bool {
        let is_conversion =
            |&id: &u32| self.module.annotations.name(id) == "ashfx_from_linear(vf3;";
        self.module.functions.keys().any(is_conversion) && !self.samples_picture()
    }

    /// Whether it may sample the screen, its depth, or an image that is made for its draw.
    pub fn samples_picture(&self) -> bool {
        let mut pixel_samplers =
            TABLE.iter().filter(|it| matches!(it.content, Content::PixelSampler(_)));
        self.uses(SCREEN) || pixel_samplers.any(|it| self.uses(it.number))
    }

    /// Whether it may read the red, green or blue of `texture`, which is one of its resources.
    pub fn reads_color_channels(&self, texture: &Resource) -> bool {
        texture.is_used && !channels::only_alpha_is_read(&self.module, texture.id)
    }

    /// Which of the screen's mip levels it reads, if it reads any.
    pub fn level_kind(&self) -> LevelKind {
        let is_used = |kind: &LevelKind| {
            self.resources.iter().any(|it| it.is_used && it.name == kind.image_name())
        };
        [LevelKind::Godot3, LevelKind::Godot4]
            .into_iter()
            .find(is_used)
            .unwrap_or(LevelKind::Library)
    }

    /// Whether it converts colours with an `ashfx.glsl` that knew neither white levels nor HDR10.
    pub fn predates_hdr(&self) -> bool {
        let module = &self.module;
        let is_conversion = |&id: &u32| {
            let name = module.annotations.name(id);
            name.starts_with("ashfx_from_encoded(") || name.starts_with("ashfx_from_linear(")
        };
        let mut names = module.all(Op::Name).filter_map(|it| it.operands.get(1..)).map(text);
        module.functions.keys().any(is_conversion) && names.all(|it| it != "ashfx_hdr10_target")
    }

    /// Whether any of its code reads the block at `binding`, which every module declares.
    pub fn reads_block(&self, binding: u32) -> bool {
        self.reads_members(binding, &(0..=usize::MAX))
    }

    /// Whether any of its code reads a member of that block whose offset is one of `offsets`.
    pub fn reads_members(&self, binding: u32, offsets: &RangeInclusive<usize>) -> bool {
        let blocks = self.resources.iter().filter(|it| it.is_at(binding));
        let mut reads = blocks.flat_map(|block| &block.reads);
        reads.any(|read| read.is_none_or(|offset| offsets.contains(&(offset as usize))))
    }

    /// Whether it may depend on `ashfx_is_tilted`, which every module declares.
    pub fn may_read_tilt(&self) -> bool {
        let module = &self.module;
        let is_tilt = |&id: &u32| {
            module.annotations.decoration(id, Decoration::SpecId) == Some(Constants::IS_TILTED)
        };
        let bodies = module.functions.values().flat_map(|function| module.body(&function.blocks));
        // These take no truth value, and have literals that could be taken for its id.
        let bodies = bodies.filter(|it| !matches!(it.op, Op::Line | Op::ExtInst));
        let globals = [Op::SpecConstantOp, Op::SpecConstantComposite, Op::Variable];
        let users = bodies.chain(globals.into_iter().flat_map(|op| module.all(op)));
        let declared = module.all(Op::Decorate).filter_map(|it| it.operands.first().copied());
        let ids: Vec<u32> = declared.filter(is_tilt).collect();
        users.flat_map(|it| it.operands).any(|word| ids.contains(word))
    }

    /// Whether it has an alpha of its own to give. It has none if it writes alpha only as the end of
    /// a whole colour, and always as the same literal, as `vec4(color, 1.0)` does.
    pub fn has_own_alpha(&self) -> bool {
        output::has_own_alpha(&self.module)
    }

    /// Whether it has no alpha of its own, and that literal is 1.
    pub fn is_opaque(&self) -> bool {
        output::is_opaque(&self.module)
    }

    /// Whether it can leave a pixel or a sample that it is drawn on unwritten.
    pub fn may_discard(&self) -> bool {
        output::may_discard(&self.module)
    }
}

impl fmt::Debug for ParsedStage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ParsedStage").field("stage", &self.stage()).finish_non_exhaustive()
    }
}

/// The functions that `main` can reach, and the variables that those read or pass on.
fn used_by_main(module: &Module) -> HashSet<u32> {
    let mut to_visit: Vec<u32> = module.main.iter().map(|main| main.function).collect();
    let mut used = HashSet::new();
    while let Some(id) = to_visit.pop() {
        let is_new = used.insert(id);
        if is_new && let Some(function) = module.functions.get(&id) {
            to_visit.extend(&function.uses);
        }
    }
    used
}

/// `None` for a variable with no binding.
fn resource(
    module: &Module,
    variable: &Variable,
    is_used: bool,
    accesses: &[Access],
) -> Option<Resource> {
    let annotations = &module.annotations;
    let id = variable.id;
    let mut resource = Resource {
        binding: annotations.decoration(id, Decoration::Binding)?,
        set: annotations.decoration(id, Decoration::DescriptorSet).unwrap_or(SET),
        name: annotations.name(id).into(),
        is_used,
        id,
        kind: ResourceKind::Other,
        reads: Vec::new(),
    };
    let Some(type_id) = module.types.pointee(variable.pointer_type) else { return Some(resource) };
    let is_uniform_block = variable.class == Some(StorageClass::Uniform)
        && annotations.decoration(type_id, Decoration::Block).is_some();
    match module.types.form(type_id) {
        Some(Form::Texture) => resource.kind = ResourceKind::Texture,
        Some(Form::Sampler) => resource.kind = ResourceKind::Sampler,
        Some(&Form::Struct { bytes: Some(size), .. }) if is_uniform_block => {
            resource.kind = ResourceKind::UniformBlock(size);
            let offset = |member| {
                annotations.decoration(Subject::member(type_id, member), Decoration::Offset)
            };
            resource.reads = accesses.iter().map(|access| offset(access.member?)).collect();
        }
        _ => {}
    }
    Some(resource)
}

/// A load from a variable, or a pointer into it.
struct Access {
    /// `None` if it takes the whole.
    member: Option<usize>,
}

fn accesses_by_variable(module: &Module) -> HashMap<u32, Vec<Access>> {
    let mut accesses: HashMap<u32, Vec<Access>> = HashMap::new();
    for instruction in module.all(Op::Load).chain(module.all(Op::AccessChain)) {
        let [_, _, variable, rest @ ..] = instruction.operands else { continue };
        let first_index = rest.first().filter(|_| instruction.op == Op::AccessChain);
        let member = first_index.and_then(|id| module.constants.get(id)).map(|it| it.bits as usize);
        accesses.entry(*variable).or_default().push(Access { member });
    }
    accesses
}
