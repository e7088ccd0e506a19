//! Fades a draw into the picture beneath it, by the numbers of its [`FadeBlock`].

use std::{mem::offset_of, sync::Arc};

use spirv::{Dim, GlslStd450Op as Glsl, ImageOperands, Op, StorageClass};

use super::{
    ALPHA, Epilogue,
    math::{Curve, Math},
};
use crate::{
    Blend,
    bindings::{DEPTH, DRAW_BLOCK, FadeBlock, FadedDrawBlock, NEAREST_PIXEL_SAMPLER, SCREEN},
    module::{Module, Rewrite, Writer},
};

/// What a shader that fades gives, where *f* is the share of it that shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FadedOutput {
    /// What has *f* of the effect under this blend. One that replaces gets *f* as its alpha.
    Blended(Blend),
    /// *f* times what its alpha lacks of 1.
    MissingAlpha,
    /// Its colour mixed with the screen's, under this blend that replaces.
    Mixed(Blend),
}

/// What a fade must know of the image that it is drawn on.
#[derive(Clone, Copy, Debug)]
pub struct FadedOn {
    /// Whether it clamps an output before it blends, as all but floats do.
    pub clamps: bool,
    /// Whether it holds PQ values.
    pub is_hdr10: bool,
    /// Whether its alpha is premultiplied.
    pub is_premultiplied: bool,
    /// Whether it has several samples.
    pub is_multisampled: bool,
}

/// The linked fragment stage `words`, faded. `None` where it has no output with alpha.
pub fn with_fade(words: &[u32], output: FadedOutput, on: FadedOn) -> Option<Vec<u32>> {
    // It is read again, since linking and other epilogues have declared types that must not repeat.
    let module = Arc::new(Module::parse(bytemuck::cast_slice(words))?);
    let epilogue = Epilogue::of_module(&module, Rewrite::new(&module))?;
    let mut code = epilogue.start();
    let fader = Fader::declare(&epilogue, &module, &mut code, on)?;
    Some(epilogue.finish(code, |code, color| fader.fade(code, color, output)))
}

/// It has variables of its own at the bindings, since an optimiser may have stripped the module's.
struct Fader {
    math: Math,
    on: FadedOn,
    /// The variable `gl_FragCoord`.
    position: u32,
    /// The variable of the block, and its type, which has only `vec4`s.
    block: (u32, u32),
    /// The variables of the two images and of their sampler.
    screen: u32,
    depth: u32,
    sampler: u32,
    types: Types,
}

struct Types {
    pair: u32,
    image: u32,
    sampler: u32,
    sampled_image: u32,
}

/// The values of a fragment's `gl_FragCoord`, of its place in the viewport and of its block.
#[derive(Clone, Copy)]
struct Fragment {
    position: u32,
    pixel: u32,
    block: u32,
}

const VEC4_BYTES: usize = 16;
/// It keeps a division from the 0 that one over w reaches with no far plane.
const TINY: f32 = 1e-30;

impl Fader {
    fn declare(
        epilogue: &Epilogue,
        module: &Module,
        code: &mut Writer,
        on: FadedOn,
    ) -> Option<Self> {
        let math = Math::declare(epilogue, code);
        // No depth comparison, no layers, one sample, for a sampler, and any format.
        let image = code.type_id(Op::TypeImage, &[math.float, Dim::Dim2D as u32, 0, 0, 0, 1, 0]);
        let types = Types {
            pair: code.type_id(Op::TypeVector, &[math.float, 2]),
            image,
            sampler: code.type_id(Op::TypeSampler, &[]),
            sampled_image: code.type_id(Op::TypeSampledImage, &[image]),
        };
        let start = offset_of!(FadedDrawBlock, fade);
        let members: Vec<_> = (start..size_of::<FadedDrawBlock>())
            .step_by(VEC4_BYTES)
            .map(|offset| (math.vector, offset))
            .collect();
        let mut bound = |held, binding| {
            code.declare_binding(
                epilogue.first_decoration,
                StorageClass::UniformConstant,
                held,
                binding,
            )
        };
        Some(Self {
            screen: bound(image, SCREEN),
            depth: bound(image, DEPTH),
            sampler: bound(types.sampler, NEAREST_PIXEL_SAMPLER),
            block: code.declare_block(epilogue.first_decoration, DRAW_BLOCK, &members),
            position: super::position(module, code, epilogue.output.vector)?,
            math,
            on,
            types,
        })
    }

    fn fade(&self, code: &mut Writer, mut color: u32, output: FadedOutput) -> u32 {
        let math = &self.math;
        let fragment = self.fragment(code);
        let share = self.share(code, fragment);
        if self.on.clamps {
            let [zero, one] = [0.0, 1.0].map(|it| math.numbers(code, [it; 4]));
            color = math.call(code, math.vector, Glsl::NClamp, &[color, zero, one]);
        }
        let one = math.number(code, 1.0);
        let alpha = math.part(code, color, ALPHA);
        let alpha = match output {
            FadedOutput::Mixed(blend) => return self.mixed(code, fragment, color, share, blend),
            FadedOutput::Blended(Blend::Premultiplied) => return math.scaled(code, color, share),
            FadedOutput::Blended(Blend::Multiply) => {
                let white = math.numbers(code, [1.0; 4]);
                color = math.mix(code, white, color, share);
                one
            }
            FadedOutput::Blended(blend) if blend.replaces_color() => share,
            FadedOutput::Blended(_) => code.add(Op::FMul, math.float, &[alpha, share]),
            FadedOutput::MissingAlpha => {
                let missing = code.add(Op::FSub, math.float, &[one, alpha]);
                code.add(Op::FMul, math.float, &[missing, share])
            }
        };
        code.add(Op::CompositeInsert, math.vector, &[alpha, color, ALPHA])
    }

    fn fragment(&self, code: &mut Writer) -> Fragment {
        let pair = self.types.pair;
        let position = code.add(Op::Load, self.math.vector, &[self.position]);
        let block = code.add(Op::Load, self.block.1, &[self.block.0]);
        let in_target = code.add(Op::VectorShuffle, pair, &[position, position, 0, 1]);
        let origin = self.pair(code, block, offset_of!(FadeBlock, origin));
        Fragment { position, pixel: code.add(Op::FSub, pair, &[in_target, origin]), block }
    }

    /// The number at `offset` in the block.
    fn number(&self, code: &mut Writer, block: u32, offset: usize) -> u32 {
        let [member, part] = [offset / VEC4_BYTES, offset % VEC4_BYTES / size_of::<f32>()];
        code.add(Op::CompositeExtract, self.math.float, &[block, member as u32, part as u32])
    }

    fn pair(&self, code: &mut Writer, block: u32, offset: usize) -> u32 {
        let parts = [offset, offset + size_of::<f32>()].map(|at| self.number(code, block, at));
        code.add(Op::CompositeConstruct, self.types.pair, &parts)
    }

    /// How much of the fragment shows. It is exactly 1 where nothing fades it.
    fn share(&self, code: &mut Writer, fragment: Fragment) -> u32 {
        let (math, float) = (&self.math, self.math.float);
        let [opacity, sign, soft_gain, ignored, near_gain, near_term, near_bias] = [
            offset_of!(FadeBlock, opacity),
            offset_of!(FadeBlock, nearness_sign),
            offset_of!(FadeBlock, soft_gain),
            offset_of!(FadeBlock, ignored_nearness),
            offset_of!(FadeBlock, near_gain),
            offset_of!(FadeBlock, near_term),
            offset_of!(FadeBlock, near_bias),
        ]
        .map(|offset| self.number(code, fragment.block, offset));
        let [zero, one, tiny] = [0.0, 1.0, TINY].map(|it| math.number(code, it));
        let ramp = |code: &mut Writer, above: u32, below: u32, bias: u32| {
            let below = math.call(code, float, Glsl::FMax, &[below, tiny]);
            let ratio = code.add(Op::FDiv, float, &[above, below]);
            let biased = code.add(Op::FAdd, float, &[ratio, bias]);
            math.call(code, float, Glsl::SmoothStep, &[zero, one, biased])
        };

        let depth = math.part(code, fragment.position, 2);
        let inverse_w = self.inverse_w(code, fragment, depth);
        let beyond_near = math.call(code, float, Glsl::Fma, &[depth, near_gain, near_term]);
        let near = ramp(code, beyond_near, inverse_w, near_bias);

        let nearness = code.add(Op::FMul, float, &[depth, sign]);
        let behind = self.nearness_behind(code, fragment, nearness);
        let depth_behind = code.add(Op::FMul, float, &[behind, sign]);
        let inverse_w_behind = self.inverse_w(code, fragment, depth_behind);
        // The difference of the two w, in a form that subtracts no large numbers.
        let apart = math.call(code, float, Glsl::Distance, &[nearness, behind]);
        let above = code.add(Op::FMul, float, &[apart, soft_gain]);
        let below = code.add(Op::FMul, float, &[inverse_w, inverse_w_behind]);
        let is_ignored = math.call(code, float, Glsl::Step, &[behind, ignored]);
        let soft = ramp(code, above, below, is_ignored);

        let both = code.add(Op::FMul, float, &[near, soft]);
        code.add(Op::FMul, float, &[both, opacity])
    }

    /// One over w in clip space, of the point at this fragment's pixel and at `depth`.
    fn inverse_w(&self, code: &mut Writer, fragment: Fragment, depth: u32) -> u32 {
        let math = &self.math;
        let member = (offset_of!(FadeBlock, to_inverse_w) / VEC4_BYTES) as u32;
        let row = code.add(Op::CompositeExtract, math.vector, &[fragment.block, member]);
        let one = math.number(code, 1.0);
        let point = code.add(Op::CompositeConstruct, math.vector, &[fragment.pixel, depth, one]);
        code.add(Op::Dot, math.float, &[row, point])
    }

    /// The nearness of the surface behind a fragment whose own is `nearness`.
    ///
    /// A pixel with several samples is as near as the nearest. On the outline of something in front,
    /// the samples that show have the surface of a neighbour behind them, so it takes the farthest.
    fn nearness_behind(&self, code: &mut Writer, fragment: Fragment, nearness: u32) -> u32 {
        let (math, pair) = (&self.math, self.types.pair);
        let own = self.nearness_at(code, fragment.pixel);
        if !self.on.is_multisampled {
            return own;
        }
        let last = self.pair(code, fragment.block, offset_of!(FadeBlock, last_pixel));
        let mut farthest = own;
        for step in [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]] {
            let step = step.map(|it| math.number(code, it));
            let step = code.add(Op::CompositeConstruct, pair, &step);
            let pixel = code.add(Op::FAdd, pair, &[fragment.pixel, step]);
            let pixel = math.call(code, pair, Glsl::FMin, &[pixel, last]);
            let other = self.nearness_at(code, pixel);
            farthest = math.call(code, math.float, Glsl::FMin, &[farthest, other]);
        }
        math.choose(code, (Op::FOrdGreaterThan, own, nearness), math.float, [farthest, own])
    }

    /// `ashfx_nearness_`.
    fn nearness_at(&self, code: &mut Writer, pixel: u32) -> u32 {
        let texel = self.texel(code, self.depth, pixel);
        self.math.part(code, texel, 0)
    }

    fn texel(&self, code: &mut Writer, image: u32, pixel: u32) -> u32 {
        let image = code.add(Op::Load, self.types.image, &[image]);
        let sampler = code.add(Op::Load, self.types.sampler, &[self.sampler]);
        let both = code.add(Op::SampledImage, self.types.sampled_image, &[image, sampler]);
        let operands = [both, pixel, ImageOperands::LOD.bits(), self.math.number(code, 0.0)];
        code.add(Op::ImageSampleExplicitLod, self.math.vector, &operands)
    }

    /// `share` of `color` over the screen, in the values that draws blend in.
    fn mixed(
        &self,
        code: &mut Writer,
        fragment: Fragment,
        mut color: u32,
        share: u32,
        blend: Blend,
    ) -> u32 {
        let math = &self.math;
        let below = self.texel(code, self.screen, fragment.pixel);
        if blend == Blend::ReplaceColor {
            let kept = math.part(code, below, ALPHA);
            color = code.add(Op::CompositeInsert, math.vector, &[kept, color, ALPHA]);
        }
        let mixed = if self.on.is_hdr10 {
            let [from, to] = [below, color].map(|it| self.convert(code, it, Math::decode_pq));
            let light = math.mix(code, from, to, share);
            self.convert(code, light, Math::encode_pq)
        } else {
            math.mix(code, below, color, share)
        };
        let one = math.number(code, 1.0);
        math.choose(code, (Op::FOrdLessThan, share, one), math.vector, [mixed, color])
    }

    /// Puts the straight colour through `curve`, and leaves alpha.
    fn convert(&self, code: &mut Writer, color: u32, curve: Curve) -> u32 {
        let math = &self.math;
        let alpha = math.part(code, color, ALPHA);
        let converted = match self.on.is_premultiplied {
            true => math.of_premultiplied(code, color, alpha, curve),
            false => curve(math, code, color),
        };
        code.add(Op::CompositeInsert, math.vector, &[alpha, converted, ALPHA])
    }
}
