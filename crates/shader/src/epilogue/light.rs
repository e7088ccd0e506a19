//! Makes a shader's output fit to be blended on a float image, which clamps nothing and knows no white.

use std::mem::offset_of;

use glam::Mat3;
use spirv::{Decoration, GlslStd450Op as Glsl, Op, StorageClass};

use super::{ALPHA, Epilogue};
use crate::{
    Blend,
    bindings::{SET, VIEW_BLOCK, ViewBlock},
    module::{GLSL_FUNCTIONS, Writer, text_operands},
};

// These are the numbers of `ashfx_color_spaces.glsl`.
const PQ_M1: f32 = 1305.0 / 8192.0;
const PQ_M2: f32 = 2523.0 / 32.0;
const PQ_C1: f32 = 107.0 / 128.0;
const PQ_C2: f32 = 2413.0 / 128.0;
const PQ_C3: f32 = 2392.0 / 128.0;
/// PQ's brightest, as a multiple of the reference white.
const PQ_PEAK: f32 = 10_000.0 / 203.0;
const TO_BT709: Mat3 = Mat3::from_cols_array_2d(&[
    [1.660_491, -0.124_550_5, -0.018_150_8],
    [-0.587_641_1, 1.132_899_9, -0.100_578_9],
    [-0.072_849_9, -0.008_349_4, 1.118_729_7],
]);
/// It keeps `pow` and division from their undefined cases.
const TINY: f32 = 1e-9;

/// What becomes of the colour of an output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LightOutput {
    /// It is linear light, and stays as it is.
    Kept,
    /// It is linear light, and is divided by the white level.
    Relative,
    /// It is HDR10, and becomes linear light with white at 1.
    FromHdr10,
}

impl Epilogue {
    /// The SPIR-V with its colour changed as `output` says, for `blend`. Its alpha is clamped as a
    /// UNORM or sRGB target would, or is 1 for [`Blend::Multiply`], which ignores it.
    pub fn to_light(&self, output: LightOutput, blend: Blend) -> Vec<u32> {
        let mut code = self.start();
        let math = Math::declare(self, &mut code);
        let white = (output != LightOutput::Kept).then(|| WhiteLevel::declare(self, &mut code));
        self.finish(code, |code, mut color| {
            let alpha = code.add(Op::CompositeExtract, math.float, &[color, ALPHA]);
            let [zero, one] = [0.0, 1.0].map(|value| math.number(code, value));
            let alpha = math.call(code, math.float, Glsl::FClamp, &[alpha, zero, one]);
            if output == LightOutput::FromHdr10 {
                color = match blend {
                    Blend::Premultiplied => math.decode_premultiplied(code, color, alpha),
                    _ => math.decode_hdr10(code, color),
                };
            }
            if let Some(white) = &white {
                let inverse = white.load_inverse(code, math.float);
                color = code.add(Op::VectorTimesScalar, math.vector, &[color, inverse]);
            }
            let alpha = if blend == Blend::Multiply { one } else { alpha };
            code.add(Op::CompositeInsert, math.vector, &[alpha, color, ALPHA])
        })
    }
}

/// Arithmetic on `vec4`s, whose last component is left to chance.
struct Math {
    glsl: u32,
    float: u32,
    vector: u32,
    /// The index of the instruction that constants go before.
    declarations_end: usize,
}

impl Math {
    fn declare(epilogue: &Epilogue, code: &mut Writer) -> Self {
        let glsl = code.rewrite.new_id();
        let import = [vec![glsl], text_operands(GLSL_FUNCTIONS)].concat();
        code.rewrite.insert_before(epilogue.imports_end, Op::ExtInstImport, &import);
        let Epilogue { output, declarations_end, .. } = *epilogue;
        Self { glsl, float: output.float, vector: output.vector, declarations_end }
    }

    fn constant(&self, code: &mut Writer, op: Op, of_type: u32, operands: &[u32]) -> u32 {
        let in_function = std::mem::replace(&mut code.before, self.declarations_end);
        let id = code.add(op, of_type, operands);
        code.before = in_function;
        id
    }

    fn number(&self, code: &mut Writer, value: f32) -> u32 {
        self.constant(code, Op::Constant, self.float, &[value.to_bits()])
    }

    fn numbers(&self, code: &mut Writer, values: [f32; 4]) -> u32 {
        let parts = values.map(|value| self.number(code, value));
        self.constant(code, Op::ConstantComposite, self.vector, &parts)
    }

    fn call(&self, code: &mut Writer, result_type: u32, function: Glsl, arguments: &[u32]) -> u32 {
        code.add(Op::ExtInst, result_type, &[&[self.glsl, function as u32], arguments].concat())
    }

    /// `function(vector, vec4(number))`.
    fn with(&self, code: &mut Writer, function: Glsl, vector: u32, number: f32) -> u32 {
        let number = self.numbers(code, [number; 4]);
        self.call(code, self.vector, function, &[vector, number])
    }

    /// `vector * factor + term`.
    fn affine(&self, code: &mut Writer, vector: u32, factor: f32, term: f32) -> u32 {
        let [factor, term] = [factor, term].map(|it| self.numbers(code, [it; 4]));
        self.call(code, self.vector, Glsl::Fma, &[vector, factor, term])
    }

    /// `ashfx_hdr10_to_nits`, over the nits of the reference white.
    fn decode_hdr10(&self, code: &mut Writer, pq: u32) -> u32 {
        let pq = self.with(code, Glsl::FMax, pq, TINY);
        let pq = self.with(code, Glsl::FMin, pq, 1.0);
        let root = self.with(code, Glsl::Pow, pq, PQ_M2.recip());
        let above = self.affine(code, root, 1.0, -PQ_C1);
        let below = self.affine(code, root, -PQ_C3, PQ_C2);
        let ratio = code.add(Op::FDiv, self.vector, &[above, below]);
        let ratio = self.with(code, Glsl::FMax, ratio, TINY);
        let wide = self.with(code, Glsl::Pow, ratio, PQ_M1.recip());
        let [red, green, blue] = [0, 1, 2].map(|channel| {
            let row = self.numbers(code, (PQ_PEAK * TO_BT709.row(channel)).extend(0.0).into());
            code.add(Op::Dot, self.float, &[wide, row])
        });
        code.add(Op::CompositeConstruct, self.vector, &[red, green, blue, blue])
    }

    /// The same for PQ values that were multiplied by `alpha`. Where that is 0 they are added light.
    fn decode_premultiplied(&self, code: &mut Writer, pq: u32, alpha: u32) -> u32 {
        let [tiny, one] = [TINY, 1.0].map(|value| self.number(code, value));
        let one_if_clear = self.call(code, self.float, Glsl::Step, &[alpha, tiny]);
        let cover = code.add(Op::FAdd, self.float, &[alpha, one_if_clear]);
        let inverse = code.add(Op::FDiv, self.float, &[one, cover]);
        let straight = code.add(Op::VectorTimesScalar, self.vector, &[pq, inverse]);
        let light = self.decode_hdr10(code, straight);
        code.add(Op::VectorTimesScalar, self.vector, &[light, cover])
    }
}

/// A second variable at the view block's binding, since an optimiser may have stripped the module's own.
struct WhiteLevel {
    variable: u32,
    block: u32,
}

impl WhiteLevel {
    fn declare(epilogue: &Epilogue, code: &mut Writer) -> Self {
        const UNIFORM: u32 = StorageClass::Uniform as u32;
        let block = code.declare(Op::TypeStruct, &[epilogue.output.float]);
        let pointer = code.declare(Op::TypePointer, &[UNIFORM, block]);
        let variable = code.add(Op::Variable, pointer, &[UNIFORM]);
        let offset = offset_of!(ViewBlock, inverse_white_level) as u32;
        let mut decorate = |op, operands: &[u32]| {
            code.rewrite.insert_before(epilogue.first_decoration, op, operands);
        };
        decorate(Op::Decorate, &[block, Decoration::Block as u32]);
        decorate(Op::MemberDecorate, &[block, 0, Decoration::Offset as u32, offset]);
        decorate(Op::Decorate, &[variable, Decoration::DescriptorSet as u32, SET]);
        decorate(Op::Decorate, &[variable, Decoration::Binding as u32, VIEW_BLOCK]);
        Self { variable, block }
    }

    fn load_inverse(&self, code: &mut Writer, float: u32) -> u32 {
        let block = code.add(Op::Load, self.block, &[self.variable]);
        code.add(Op::CompositeExtract, float, &[block, 0])
    }
}
