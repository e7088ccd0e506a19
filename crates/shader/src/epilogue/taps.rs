//! Finds out how far a shader displaces the picture, whatever that shows.
//!
//! A *tap* is one read of the screen. The first run of the shader notes the tap that is farthest
//! from its own pixel. In a second run, the screen has a faint ramp added to it, which is 0 at that
//! pixel and rises towards that tap. As much of the ramp reaches the output as the picture moved:
//! none through a tap with no weight, or through those of an even blur, which cancel.

use std::collections::HashMap;

use spirv::{Decoration, GlslStd450Op as Glsl, Op, StorageClass};

use super::math::Math;
use crate::{
    bindings::{
        BLURRED, LEVELS, LINEAR_PIXEL_SAMPLER, NEAREST_PIXEL_SAMPLER, SCREEN, texture_slot,
    },
    module::{Instruction, Module, Writer},
};

/// A pixel that moves this far is marked in full, and the ramp stops rising.
const FULL_DISTANCE: f32 = 4.0;
/// What the ramp adds there.
const RAMP_HEIGHT: f32 = 1.0 / 64.0;
/// The functions that read a filtered screen at the pixel which is their first argument. The samples
/// inside them count the texels of smaller images.
const FILTERED_READS: [&str; 3] =
    ["ashfx_screen_blurred(vf2;", "ashfx_whole_level_(vf2;", "ashfx_upper_levels_(vf2;"];

/// An instruction whose result is a colour of the screen, or of an image that is made from it.
pub(super) struct Tap<'a> {
    instruction: Instruction<'a>,
    place: Place,
    is_of_screen: bool,
}

/// What a tap's fourth operand is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Point,
    /// A point that stands for the centre of its pixel.
    Nearest,
    Integers,
    PointerToPoint,
    /// Nothing that tells a pixel.
    Unknown,
}

pub(super) fn find(module: &Module) -> Vec<Tap<'_>> {
    let binding = |id| Some((id, module.annotations.decoration(id, Decoration::Binding)?));
    let mut images: HashMap<_, _> =
        module.variables.iter().filter_map(|it| binding(it.id)).collect();
    let mut samplers = HashMap::new();
    for carrier in [Op::Load, Op::SampledImage, Op::Image].into_iter().flat_map(|op| module.all(op))
    {
        let [_, result, image, ref rest @ ..] = *carrier.operands else { continue };
        images.extend(images.get(&image).map(|&binding| (result, binding)));
        if carrier.op == Op::SampledImage {
            samplers.extend(rest.first().and_then(|it| images.get(it)).map(|&it| (result, it)));
        }
    }
    let samples = module.all(Op::ImageSampleExplicitLod).chain(module.all(Op::ImageFetch));
    let samples = samples.filter_map(|instruction| {
        let [_, _, image, _, ..] = instruction.operands else { return None };
        let binding = *images.get(image)?;
        let place = match samplers.get(image).copied() {
            _ if binding == BLURRED || binding == LEVELS => Place::Unknown,
            None if binding == SCREEN => Place::Integers,
            // In a texture slot, only a scratch image is read with a sampler in pixels.
            _ if binding != SCREEN && texture_slot(binding).is_none() => return None,
            Some(LINEAR_PIXEL_SAMPLER) => Place::Point,
            Some(NEAREST_PIXEL_SAMPLER) => Place::Nearest,
            _ if binding == SCREEN => Place::Unknown,
            _ => return None,
        };
        Some(Tap { instruction, place, is_of_screen: binding == SCREEN })
    });
    let calls = module.all(Op::FunctionCall).filter_map(|instruction| {
        let &[_, _, function, _, ..] = instruction.operands else { return None };
        let name = module.annotations.name(function);
        let tap = Tap { instruction, place: Place::PointerToPoint, is_of_screen: false };
        FILTERED_READS.iter().any(|it| name.starts_with(it)).then_some(tap)
    });
    samples.chain(calls).collect()
}

/// The private variables that taps share with the code round the two runs. Each starts as 0.
pub(super) struct Probe<'a> {
    math: &'a Math,
    pair: u32,
    /// A `vec2`: the centre of the fragment's pixel, in the viewport.
    pixel: u32,
    /// A `float`: 1 once there was a tap.
    has_tapped: u32,
    /// A `vec4`: the way to the farthest tap so far, and two zeros.
    farthest: u32,
    /// A `vec4`: the share of the ramp's height that a pixel along each axis adds, and two zeros.
    slope: u32,
    /// A `vec4`: that height for each channel.
    height: u32,
}

impl<'a> Probe<'a> {
    pub fn declare(code: &mut Writer, math: &'a Math, pair: u32) -> Self {
        const PRIVATE: u32 = StorageClass::Private as u32;
        let mut variable = |held| {
            let pointer = code.declare(Op::TypePointer, &[PRIVATE, held]);
            let zero = code.add(Op::ConstantNull, held, &[]);
            code.add(Op::Variable, pointer, &[PRIVATE, zero])
        };
        Self {
            pixel: variable(pair),
            has_tapped: variable(math.float),
            farthest: variable(math.vector),
            slope: variable(math.vector),
            height: variable(math.vector),
            math,
            pair,
        }
    }

    /// Has `tap` note itself and add the ramp. `seen` first changes a colour of the screen itself.
    pub fn follow(&self, code: &mut Writer, tap: &Tap<'_>, seen: impl Fn(&mut Writer, u32) -> u32) {
        let (math, vector) = (self.math, self.math.vector);
        let Instruction { index, operands: &[result_type, result, _, place, ..], .. } =
            tap.instruction
        else {
            return;
        };
        code.before = index;
        let one = math.number(code, 1.0);
        code.store(self.has_tapped, one);
        if tap.place == Place::Unknown || result_type != vector {
            return;
        }
        let way = self.way_to(code, place, tap.place);
        let farthest = code.add(Op::Load, vector, &[self.farthest]);
        let [new, old] = [way, farthest].map(|it| code.add(Op::Dot, math.float, &[it, it]));
        let farthest = math.choose(code, (Op::FOrdGreaterThan, new, old), vector, [way, farthest]);
        code.store(self.farthest, farthest);

        let mut color = code.rewrite.new_id();
        code.rewrite.set_operand(index, 1, color);
        code.before = index + 1;
        if tap.is_of_screen {
            color = seen(code, color);
        }
        let [slope, height] = [self.slope, self.height].map(|it| code.add(Op::Load, vector, &[it]));
        let along = code.add(Op::Dot, math.float, &[way, slope]);
        let minus_one = math.number(code, -1.0);
        let share = math.call(code, math.float, Glsl::NClamp, &[along, minus_one, one]);
        let ramp = math.scaled(code, height, share);
        code.rewrite.insert_before(code.before, Op::FAdd, &[vector, result, color, ramp]);
    }

    /// From the fragment's pixel to a tap, as a `vec4`.
    fn way_to(&self, code: &mut Writer, operand: u32, place: Place) -> u32 {
        let (math, pair) = (self.math, self.pair);
        let point = match place {
            Place::Integers => code.add(Op::ConvertSToF, pair, &[operand]),
            Place::PointerToPoint => code.add(Op::Load, pair, &[operand]),
            _ => operand,
        };
        let pixel = code.add(Op::Load, pair, &[self.pixel]);
        let [mut point, pixel] = [point, pixel]
            .map(|it| code.add(Op::VectorShuffle, math.vector, &[it, it, 0, 1, 0, 1]));
        if matches!(place, Place::Nearest | Place::Integers) {
            point = math.call(code, math.vector, Glsl::Floor, &[point]);
            point = math.affine(code, point, 1.0, 0.5);
        }
        let way = code.add(Op::FSub, math.vector, &[point, pixel]);
        let zero = math.numbers(code, [0.0; 4]);
        code.add(Op::VectorShuffle, math.vector, &[way, zero, 0, 1, 4, 4])
    }

    /// Before the first run.
    pub fn start_at(&self, code: &mut Writer, pixel: u32) {
        code.store(self.pixel, pixel);
    }

    /// After it: 1 if it read the screen, and else 0.
    pub fn has_tapped(&self, code: &mut Writer) -> u32 {
        code.add(Op::Load, self.math.float, &[self.has_tapped])
    }

    /// Lays the ramp for the second run, at a pixel whose colour is `below`. Returns the share of its
    /// height at the farthest tap.
    pub fn lay_ramp(&self, code: &mut Writer, below: u32) -> u32 {
        let (math, float) = (self.math, self.math.float);
        let farthest = code.add(Op::Load, math.vector, &[self.farthest]);
        let [tiny, per_pixel] = [1e-6, FULL_DISTANCE.recip()].map(|it| math.number(code, it));
        let distance = math.call(code, float, Glsl::Length, &[farthest]);
        let divisor = math.call(code, float, Glsl::FMax, &[distance, tiny]);
        let gain = code.add(Op::FDiv, float, &[per_pixel, divisor]);
        let slope = math.scaled(code, farthest, gain);
        code.store(self.slope, slope);

        // It leads towards grey, or a shader that clamps would lose it on black or on white.
        let is_dark = math.with(code, Glsl::Step, below, 0.5);
        let height = math.affine(code, is_dark, 2.0 * RAMP_HEIGHT, -RAMP_HEIGHT);
        let colors_only = math.numbers(code, [1.0, 1.0, 1.0, 0.0]);
        let height = code.add(Op::FMul, math.vector, &[height, colors_only]);
        code.store(self.height, height);
        code.add(Op::FMul, float, &[distance, per_pixel])
    }

    /// The displacement as a share of the full one, from the results of the two runs and that of
    /// `lay_ramp`. A shader that raises contrast has not moved the picture beyond its taps.
    pub fn displacement(&self, code: &mut Writer, results: [u32; 2], at_farthest: u32) -> u32 {
        let math = self.math;
        let ramp = code.add(Op::FSub, math.vector, &results);
        let ramp = math.call(code, math.vector, Glsl::FAbs, &[ramp]);
        let shares = math.affine(code, ramp, RAMP_HEIGHT.recip(), 0.0);
        let share = math.brightest(code, shares);
        math.call(code, math.float, Glsl::NMin, &[share, at_farthest])
    }
}
