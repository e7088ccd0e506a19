//! Changes a fragment shader's output just before `main` returns, where blending cannot.

mod fade;
mod light;
mod mark;
mod math;
mod taps;

use spirv::{BuiltIn, Decoration, ImageOperands, Op, StorageClass};

pub use self::{
    fade::{FadedOn, FadedOutput, with_fade},
    light::LightOutput,
    mark::{Mark, Stored, with_mark},
};
use crate::{
    ParsedStage, bindings,
    module::{Module, Numeric, Rewrite, Scalar, Writer},
};

/// SPIR-V allows no more ids than this, which leaves room for new ones in a `u32`.
const MAX_ID_BOUND: u32 = 4_194_303;
/// The index of alpha in a colour.
const ALPHA: u32 = 3;

/// A linked fragment stage whose output can be changed.
pub struct Epilogue {
    linked: Rewrite,
    output: Output,
    screen: Option<Screen>,
    /// The index of the instruction that imports go before.
    imports_end: usize,
    /// The same for decorations.
    first_decoration: usize,
    /// The same for types and constants.
    declarations_end: usize,
    /// The indices of the returns from `main`.
    returns: Vec<usize>,
}

impl Epilogue {
    /// `None` where the stage has no output with alpha.
    pub(crate) fn new(stage: &ParsedStage, linked: Rewrite) -> Option<Self> {
        Some(Self { screen: Screen::find(stage), ..Self::of_module(&stage.module, linked)? })
    }

    /// The same, but it cannot carry alpha.
    fn of_module(module: &Module, linked: Rewrite) -> Option<Self> {
        if linked.id_bound > MAX_ID_BOUND {
            return None;
        }
        let main = module.functions.get(&module.main.as_ref()?.function)?;
        let returns = module.body(&main.blocks).filter(|it| it.op == Op::Return);
        Some(Self {
            linked,
            output: Output::find(module)?,
            screen: None,
            imports_end: module.all(Op::MemoryModel).next()?.index,
            first_decoration: module.all(Op::Decorate).next()?.index,
            declarations_end: module.all(Op::Function).next()?.index,
            returns: returns.map(|it| it.index).collect(),
        })
    }

    /// Whether it declares the screen and its own position, which `carry_alpha` needs.
    pub fn can_carry_alpha(&self) -> bool {
        self.screen.is_some()
    }

    /// The SPIR-V with the screen's alpha at its own pixel in place of its own, for a viewport at
    /// the image's origin. `None` unless it [can](Self::can_carry_alpha).
    pub fn carry_alpha(&self) -> Option<Vec<u32>> {
        let screen = self.screen?;
        let Output { vector, float, .. } = self.output;
        let mut code = self.start();
        let pair = code.type_id(Op::TypeVector, &[float, 2]);
        let level = code.add(Op::Constant, float, &[0]);
        // It samples, since Mesa 26's lavapipe is slow to fetch.
        let sampler_type = code.type_id(Op::TypeSampler, &[]);
        let combined_type = code.type_id(Op::TypeSampledImage, &[screen.image_type]);
        let sampler = code.declare_binding(
            self.first_decoration,
            StorageClass::UniformConstant,
            sampler_type,
            bindings::NEAREST_PIXEL_SAMPLER,
        );
        Some(self.finish(code, |code, color| {
            let position = code.add(Op::Load, vector, &[screen.position]);
            let pixel = code.add(Op::VectorShuffle, pair, &[position, position, 0, 1]);
            let image = code.add(Op::Load, screen.image_type, &[screen.image]);
            let sampler = code.add(Op::Load, sampler_type, &[sampler]);
            let combined = code.add(Op::SampledImage, combined_type, &[image, sampler]);
            let sample = [combined, pixel, ImageOperands::LOD.bits(), level];
            let texel = code.add(Op::ImageSampleExplicitLod, vector, &sample);
            let alpha = code.add(Op::CompositeExtract, float, &[texel, ALPHA]);
            code.add(Op::CompositeInsert, vector, &[alpha, color, ALPHA])
        }))
    }

    /// A writer at the end of the declarations.
    fn start(&self) -> Writer {
        Writer { rewrite: self.linked.clone(), before: self.declarations_end }
    }

    /// The new module. `change` is given the id of the output's value, and returns that of another.
    fn finish(&self, mut code: Writer, change: impl Fn(&mut Writer, u32) -> u32) -> Vec<u32> {
        for &index in &self.returns {
            code.before = index;
            let color = code.add(Op::Load, self.output.vector, &[self.output.variable]);
            let changed = change(&mut code, color);
            code.store(self.output.variable, changed);
        }
        code.rewrite.words()
    }
}

/// The ids of the `vec4` at location 0, of its type and of its components' type.
#[derive(Clone, Copy)]
struct Output {
    variable: u32,
    vector: u32,
    float: u32,
}

impl Output {
    fn find(module: &Module) -> Option<Self> {
        const VEC4: Numeric = Numeric { scalar: Scalar::Float, rows: 4, columns: 1 };
        module.variables_in(StorageClass::Output).find_map(|variable| {
            let location = module.annotations.decoration(variable.id, Decoration::Location)?;
            let vector = module.types.pointee(variable.pointer_type)?;
            let (float, _) = module.types.part(vector, 0)?;
            let is_color = location == 0 && module.types.numeric(vector)? == VEC4;
            is_color.then_some(Self { variable: variable.id, vector, float })
        })
    }
}

/// The ids that it takes to fetch a pixel's own texel of the screen.
#[derive(Clone, Copy)]
struct Screen {
    /// The variable `gl_FragCoord`.
    position: u32,
    image: u32,
    image_type: u32,
}

impl Screen {
    fn find(stage: &ParsedStage) -> Option<Self> {
        let module = &*stage.module;
        let position = own_position(module)?;
        let image = stage.resources.iter().find(|it| it.is_at(bindings::SCREEN))?.id;
        let variable = module.variables.iter().find(|it| it.id == image)?;
        Some(Self { position, image, image_type: module.types.pointee(variable.pointer_type)? })
    }
}

/// The variable `gl_FragCoord`, if `main` has it.
fn own_position(module: &Module) -> Option<u32> {
    let is_position = |id: &u32| module.annotations.built_in(*id) == Some(BuiltIn::FragCoord);
    module.main.as_ref()?.interface.iter().copied().find(is_position)
}

/// The module's `gl_FragCoord`, or else a new one. `vector` is the type `vec4`.
fn position(module: &Module, code: &mut Writer, vector: u32) -> Option<u32> {
    const INPUT: u32 = StorageClass::Input as u32;
    if let Some(own) = own_position(module) {
        return Some(own);
    }
    let main = module.main.as_ref()?;
    let entry = module.all(Op::EntryPoint).find(|it| it.operands.get(1) == Some(&main.function))?;
    let pointer = code.declare(Op::TypePointer, &[INPUT, vector]);
    let variable = code.add(Op::Variable, pointer, &[INPUT]);
    let built_in = [variable, Decoration::BuiltIn as u32, BuiltIn::FragCoord as u32];
    code.rewrite.insert_before(module.all(Op::Decorate).next()?.index, Op::Decorate, &built_in);
    code.rewrite.remove(entry.index);
    code.rewrite.insert_before(
        entry.index,
        Op::EntryPoint,
        &[entry.operands, &[variable]].concat(),
    );
    Some(variable)
}
