//! Makes a shader's output fit to be blended on a float image, which clamps nothing and knows no white.

use std::mem::offset_of;

use spirv::{GlslStd450Op as Glsl, Op};

use super::{ALPHA, Epilogue, math::Math};
use crate::{
    Blend,
    bindings::{VIEW_BLOCK, ViewBlock},
};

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
        let white = (output != LightOutput::Kept).then(|| {
            let member = (math.float, offset_of!(ViewBlock, inverse_white_level));
            code.declare_block(self.first_decoration, VIEW_BLOCK, &[member])
        });
        self.finish(code, |code, mut color| {
            let alpha = code.add(Op::CompositeExtract, math.float, &[color, ALPHA]);
            let [zero, one] = [0.0, 1.0].map(|value| math.number(code, value));
            let alpha = math.call(code, math.float, Glsl::FClamp, &[alpha, zero, one]);
            if output == LightOutput::FromHdr10 {
                color = match blend {
                    Blend::Premultiplied => {
                        math.of_premultiplied(code, color, alpha, Math::decode_hdr10)
                    }
                    _ => math.decode_hdr10(code, color),
                };
            }
            if let Some((variable, block)) = white {
                let block = code.add(Op::Load, block, &[variable]);
                let inverse = math.part(code, block, 0);
                color = code.add(Op::VectorTimesScalar, math.vector, &[color, inverse]);
            }
            let alpha = if blend == Blend::Multiply { one } else { alpha };
            code.add(Op::CompositeInsert, math.vector, &[alpha, color, ALPHA])
        })
    }
}
