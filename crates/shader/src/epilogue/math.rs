//! The arithmetic of epilogues, as SPIR-V.

use std::cell::OnceCell;

use glam::Mat3;
use spirv::{GlslStd450Op as Glsl, Op};

use super::Epilogue;
use crate::module::Writer;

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

/// A conversion of a colour.
pub(super) type Curve = fn(&Math, &mut Writer, u32) -> u32;

/// Arithmetic on `vec4`s, whose last component is left to chance.
pub(super) struct Math {
    glsl: u32,
    pub float: u32,
    pub vector: u32,
    /// The types `bool` and `bvec4`, once a choice needs them.
    booleans: OnceCell<[u32; 2]>,
    /// The index of the instruction that constants go before.
    declarations_end: usize,
}

impl Math {
    pub fn declare(epilogue: &Epilogue, code: &mut Writer) -> Self {
        Self::with_types(code, epilogue.imports_end, epilogue.output.float, epilogue.output.vector)
    }

    /// `code` is at the end of the declarations.
    pub fn with_types(code: &mut Writer, imports_end: usize, float: u32, vector: u32) -> Self {
        let glsl = code.rewrite.glsl_functions(imports_end);
        Self { glsl, float, vector, booleans: OnceCell::new(), declarations_end: code.before }
    }

    fn constant(&self, code: &mut Writer, op: Op, of_type: u32, operands: &[u32]) -> u32 {
        let in_function = std::mem::replace(&mut code.before, self.declarations_end);
        let id = code.add(op, of_type, operands);
        code.before = in_function;
        id
    }

    pub fn number(&self, code: &mut Writer, value: f32) -> u32 {
        self.constant(code, Op::Constant, self.float, &[value.to_bits()])
    }

    pub fn numbers(&self, code: &mut Writer, values: [f32; 4]) -> u32 {
        let parts = values.map(|value| self.number(code, value));
        self.constant(code, Op::ConstantComposite, self.vector, &parts)
    }

    pub fn call(
        &self,
        code: &mut Writer,
        result_type: u32,
        function: Glsl,
        arguments: &[u32],
    ) -> u32 {
        code.add(Op::ExtInst, result_type, &[&[self.glsl, function as u32], arguments].concat())
    }

    /// `function(vector, vec4(number))`.
    pub fn with(&self, code: &mut Writer, function: Glsl, vector: u32, number: f32) -> u32 {
        let number = self.numbers(code, [number; 4]);
        self.call(code, self.vector, function, &[vector, number])
    }

    /// `vector * factor + term`.
    pub fn affine(&self, code: &mut Writer, vector: u32, factor: f32, term: f32) -> u32 {
        let [factor, term] = [factor, term].map(|it| self.numbers(code, [it; 4]));
        self.call(code, self.vector, Glsl::Fma, &[vector, factor, term])
    }

    /// One number of a vector or a block.
    pub fn part(&self, code: &mut Writer, whole: u32, index: u32) -> u32 {
        code.add(Op::CompositeExtract, self.float, &[whole, index])
    }

    pub fn scaled(&self, code: &mut Writer, vector: u32, factor: u32) -> u32 {
        code.add(Op::VectorTimesScalar, self.vector, &[vector, factor])
    }

    /// Unlike GLSL's, it gives `to` exactly where `share` is 1.
    pub fn mix(&self, code: &mut Writer, from: u32, to: u32, share: u32) -> u32 {
        let one = self.number(code, 1.0);
        let rest = code.add(Op::FSub, self.float, &[one, share]);
        let terms = [self.scaled(code, from, rest), self.scaled(code, to, share)];
        code.add(Op::FAdd, self.vector, &terms)
    }

    /// The first of two numbers or vectors if a comparison of two numbers holds, and else the second.
    pub fn choose(
        &self,
        code: &mut Writer,
        (comparison, left, right): (Op, u32, u32),
        result_type: u32,
        [yes, no]: [u32; 2],
    ) -> u32 {
        let [boolean, booleans] = *self.booleans.get_or_init(|| {
            let in_function = std::mem::replace(&mut code.before, self.declarations_end);
            let boolean = code.type_id(Op::TypeBool, &[]);
            let booleans = code.type_id(Op::TypeVector, &[boolean, 4]);
            code.before = in_function;
            [boolean, booleans]
        });
        let mut holds = code.add(comparison, boolean, &[left, right]);
        if result_type == self.vector {
            holds = code.add(Op::CompositeConstruct, booleans, &[holds; 4]);
        }
        code.add(Op::Select, result_type, &[holds, yes, no])
    }

    /// The greatest of red, green and blue.
    pub fn brightest(&self, code: &mut Writer, color: u32) -> u32 {
        let [red, green, blue] = [0, 1, 2].map(|channel| self.part(code, color, channel));
        let of_two = self.call(code, self.float, Glsl::FMax, &[red, green]);
        self.call(code, self.float, Glsl::FMax, &[of_two, blue])
    }

    /// `ashfx_encode`.
    pub fn encode_srgb(&self, code: &mut Writer, light: u32) -> u32 {
        let above_toe = self.with(code, Glsl::FMax, light, 0.003_130_8);
        let power = self.with(code, Glsl::Pow, above_toe, 1.0 / 2.4);
        let parts = [self.affine(code, power, 1.055, -0.055), self.affine(code, light, 12.92, 0.0)];
        self.call(code, self.vector, Glsl::FMin, &parts)
    }

    /// From PQ values to shares of PQ's brightest, with the same primaries.
    pub fn decode_pq(&self, code: &mut Writer, pq: u32) -> u32 {
        let pq = self.with(code, Glsl::FMax, pq, TINY);
        let pq = self.with(code, Glsl::FMin, pq, 1.0);
        let root = self.with(code, Glsl::Pow, pq, PQ_M2.recip());
        let above = self.affine(code, root, 1.0, -PQ_C1);
        let below = self.affine(code, root, -PQ_C3, PQ_C2);
        let ratio = code.add(Op::FDiv, self.vector, &[above, below]);
        let ratio = self.with(code, Glsl::FMax, ratio, TINY);
        self.with(code, Glsl::Pow, ratio, PQ_M1.recip())
    }

    /// And back.
    pub fn encode_pq(&self, code: &mut Writer, light: u32) -> u32 {
        let light = self.with(code, Glsl::FMax, light, TINY * TINY);
        let power = self.with(code, Glsl::Pow, light, PQ_M1);
        let above = self.affine(code, power, PQ_C2, PQ_C1);
        let below = self.affine(code, power, PQ_C3, 1.0);
        let ratio = code.add(Op::FDiv, self.vector, &[above, below]);
        self.with(code, Glsl::Pow, ratio, PQ_M2)
    }

    /// `ashfx_hdr10_to_nits`, over the nits of the reference white.
    pub fn decode_hdr10(&self, code: &mut Writer, pq: u32) -> u32 {
        let wide = self.decode_pq(code, pq);
        let [red, green, blue] = [0, 1, 2].map(|channel| {
            let row = self.numbers(code, (PQ_PEAK * TO_BT709.row(channel)).extend(0.0).into());
            code.add(Op::Dot, self.float, &[wide, row])
        });
        code.add(Op::CompositeConstruct, self.vector, &[red, green, blue, blue])
    }

    /// `curve` for a colour that was multiplied by `alpha`. Where that is 0 it is added light.
    pub fn of_premultiplied(&self, code: &mut Writer, color: u32, alpha: u32, curve: Curve) -> u32 {
        let [tiny, one] = [TINY, 1.0].map(|value| self.number(code, value));
        let one_if_clear = self.call(code, self.float, Glsl::Step, &[alpha, tiny]);
        let cover = code.add(Op::FAdd, self.float, &[alpha, one_if_clear]);
        let inverse = code.add(Op::FDiv, self.float, &[one, cover]);
        let straight = self.scaled(code, color, inverse);
        let converted = curve(self, code, straight);
        self.scaled(code, converted, cover)
    }
}
