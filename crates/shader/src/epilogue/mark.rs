//! Has a fragment shader give its *mark* in place of its colour: its value in a reactive mask.
//!
//! A new `main` runs the old one, and judges its output. A fragment that does not read the screen is
//! marked by how much it covers. One that does is marked by how much it changes its pixel or by how
//! far it [displaces](super::taps) it, whichever is more.

use std::{mem::offset_of, sync::Arc};

use spirv::{Decoration, Dim, GlslStd450Op as Glsl, ImageOperands, Op, StorageClass};

use super::{
    ALPHA, Epilogue, FadedOn, FadedOutput, MAX_ID_BOUND,
    math::Math,
    taps::{self, Probe},
    with_fade,
};
use crate::{
    Blend,
    bindings::{NEAREST_PIXEL_SAMPLER, SCREEN, VIEW_BLOCK, ViewBlock},
    module::{Module, Rewrite, Scalar, Writer},
};

/// FSR's manual advises this, since a pixel with no history at all shows the jitter.
const CEILING: f32 = 0.9;
/// Less than half a step of 8 bits comes from rounding, and marks nothing.
const LEAST_MARK: f32 = 0.5 / 255.0;

/// What the numbers of a colour stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stored {
    /// sRGB-encoded values.
    Encoded,
    /// Linear light, with white at the view's level.
    Light,
    /// PQ, with BT.2020 primaries.
    Hdr10,
}

/// How a draw meets the picture.
#[derive(Clone, Copy, Debug)]
pub struct Mark {
    /// Its blend.
    pub blend: Blend,
    /// What its output holds.
    pub output: Stored,
    /// What the screen holds, if it is given one. A shader whose output is encoded sees that so too.
    pub screen: Option<Stored>,
    /// Whether the picture's alpha counts.
    pub is_premultiplied: bool,
    /// `None` unless it fades.
    pub fade: Option<FadedOn>,
}

/// The linked fragment stage `words`, giving its mark in every channel. `None` where its output is
/// not floats.
pub fn with_mark(words: &[u32], mark: Mark) -> Option<Vec<u32>> {
    let Some(on) = mark.fade else { return unfaded(words, mark, CEILING) };
    let whole = unfaded(words, mark, 1.0)?;
    let faded = with_fade(&whole, FadedOutput::Blended(Blend::Premultiplied), on)?;
    let module = Arc::new(Module::parse(bytemuck::cast_slice(&faded))?);
    let epilogue = Epilogue::of_module(&module, Rewrite::new(&module))?;
    let mut code = epilogue.start();
    let math = Math::declare(&epilogue, &mut code);
    Some(epilogue.finish(code, |code, marks| math.with(code, Glsl::FMin, marks, CEILING)))
}

fn unfaded(words: &[u32], mark: Mark, ceiling: f32) -> Option<Vec<u32>> {
    let module = Arc::new(Module::parse(bytemuck::cast_slice(words))?);
    let before = module.all(Op::Function).next()?.index;
    let mut code = Writer { rewrite: Rewrite::new(&module), before };
    if code.rewrite.id_bound > MAX_ID_BOUND {
        return None;
    }
    let code = &mut code;
    let float = code.type_id(Op::TypeFloat, &[u32::BITS]);
    let [pair, vector] = [2, 4].map(|rows| code.type_id(Op::TypeVector, &[float, rows]));
    let math = Math::with_types(code, module.all(Op::MemoryModel).next()?.index, float, vector);
    let decorations = module.all(Op::Decorate).next()?.index;
    let members = [
        (pair, offset_of!(ViewBlock, origin)),
        (float, offset_of!(ViewBlock, inverse_white_level)),
    ];
    let view = code.declare_block(decorations, VIEW_BLOCK, &members);
    let marker = Marker { main: OldMain::find(&module, code)?, math: &math, mark, view, pair };

    let taps = taps::find(&module);
    let value = if mark.screen.is_some() && !taps.is_empty() {
        let screen = OwnPixel::declare(&module, code, &math, decorations)?;
        let probe = Probe::declare(code, &math, pair);
        for tap in &taps {
            probe.follow(code, tap, |code, color| marker.seen(code, color));
        }
        marker.main.begin_new(code);
        marker.of_reader(code, &screen, &probe)
    } else {
        marker.main.begin_new(code);
        let color = marker.main.run(code, &math);
        marker.cover(code, color)
    };
    let [zero, least, ceiling] = [0.0, LEAST_MARK, ceiling].map(|it| math.number(code, it));
    let capped = math.call(code, float, Glsl::FMin, &[value, ceiling]);
    // A NaN fails the comparison.
    let value = math.choose(code, (Op::FOrdGreaterThan, value, least), float, [capped, zero]);
    marker.main.end_new(code, value);
    Some(code.rewrite.words())
}

/// The shader's own `main`, which gives its id, and so its entry point, to the new one.
struct OldMain<'a> {
    module: &'a Module,
    /// The operands of its `OpFunction`: its result's type, its id, its control and its type.
    header: [u32; 4],
    new_id: u32,
    /// The variable at location 0, its type, and how many numbers that has.
    output: u32,
    output_type: u32,
    rows: usize,
}

impl<'a> OldMain<'a> {
    fn find(module: &'a Module, code: &mut Writer) -> Option<Self> {
        let main = module.main.as_ref()?.function;
        let function = module.all(Op::Function).find(|it| it.operands.get(1) == Some(&main))?;
        let output = module
            .variables_in(StorageClass::Output)
            .find(|it| module.annotations.decoration(it.id, Decoration::Location) == Some(0))?;
        let output_type = module.types.pointee(output.pointer_type)?;
        let numbers = module.types.numeric(output_type).filter(|it| it.scalar == Scalar::Float)?;
        let new_id = code.rewrite.new_id();
        code.rewrite.set_operand(function.index, 1, new_id);
        let header = function.operands.try_into().ok()?;
        let rows = numbers.rows as usize;
        Some(Self { module, header, new_id, output: output.id, output_type, rows })
    }

    fn begin_new(&self, code: &mut Writer) {
        code.before = self.module.end();
        code.rewrite.insert_before(code.before, Op::Function, &self.header);
        code.declare(Op::Label, &[]);
    }

    /// Returns its output as a `vec4`, with 1 for what that lacks.
    fn run(&self, code: &mut Writer, math: &Math) -> u32 {
        code.add(Op::FunctionCall, self.header[0], &[self.new_id]);
        let output = code.add(Op::Load, self.output_type, &[self.output]);
        if self.output_type == math.vector {
            return output;
        }
        let mut parts = vec![math.number(code, 1.0); 5 - self.rows.min(4)];
        parts[0] = output;
        code.add(Op::CompositeConstruct, math.vector, &parts)
    }

    /// Gives its variables their first values again, the budget of its loops among them.
    fn reset(&self, code: &mut Writer) {
        for variable in self.module.variables_in(StorageClass::Private) {
            if let [_, _, _, first_value] = *self.module.instruction(variable.index).operands {
                code.store(variable.id, first_value);
            }
        }
    }

    fn end_new(&self, code: &mut Writer, value: u32) {
        let output = match self.rows {
            1 => value,
            rows => code.add(Op::CompositeConstruct, self.output_type, &vec![value; rows]),
        };
        code.store(self.output, output);
        code.rewrite.insert_before(code.before, Op::Return, &[]);
        code.rewrite.insert_before(code.before, Op::FunctionEnd, &[]);
    }
}

/// What it takes to read the screen at the fragment's own pixel: `gl_FragCoord`, and pairs of a type
/// and a variable.
struct OwnPixel {
    position: u32,
    image: (u32, u32),
    sampler: (u32, u32),
    sampled_image: u32,
}

impl OwnPixel {
    fn declare(
        module: &Module,
        code: &mut Writer,
        math: &Math,
        decorations: usize,
    ) -> Option<Self> {
        // No depth comparison, no layers, one sample, for a sampler, and any format.
        let image = code.type_id(Op::TypeImage, &[math.float, Dim::Dim2D as u32, 0, 0, 0, 1, 0]);
        let sampler = code.type_id(Op::TypeSampler, &[]);
        let mut bound = |held, binding| {
            (held, code.declare_binding(decorations, StorageClass::UniformConstant, held, binding))
        };
        Some(Self {
            image: bound(image, SCREEN),
            sampler: bound(sampler, NEAREST_PIXEL_SAMPLER),
            sampled_image: code.type_id(Op::TypeSampledImage, &[image]),
            position: super::position(module, code, math.vector)?,
        })
    }

    fn read(&self, code: &mut Writer, math: &Math, pixel: u32) -> u32 {
        let parts = [self.image, self.sampler].map(|(held, it)| code.add(Op::Load, held, &[it]));
        let both = code.add(Op::SampledImage, self.sampled_image, &parts);
        let operands = [both, pixel, ImageOperands::LOD.bits(), math.number(code, 0.0)];
        code.add(Op::ImageSampleExplicitLod, math.vector, &operands)
    }
}

struct Marker<'a> {
    main: OldMain<'a>,
    math: &'a Math,
    mark: Mark,
    /// The variable and the type of a block with the viewport's origin and one over the white level.
    view: (u32, u32),
    pair: u32,
}

impl Marker<'_> {
    /// The mark of a fragment that gives `color`, from that alone.
    fn cover(&self, code: &mut Writer, color: u32) -> u32 {
        let (math, stored) = (self.math, self.mark.output);
        let alpha = self.alpha(code, color);
        match self.mark.blend {
            Blend::Replace | Blend::ReplaceColor => math.number(code, 1.0),
            Blend::Over | Blend::OverColor => alpha,
            Blend::Add | Blend::Subtract => {
                let light = self.relative(code, color, stored);
                let brightness = self.brightness(code, light);
                code.add(Op::FMul, math.float, &[brightness, alpha])
            }
            Blend::Multiply => {
                let factor = self.encoded(code, color, stored);
                let change = math.affine(code, factor, 1.0, -1.0);
                let change = math.call(code, math.vector, Glsl::FAbs, &[change]);
                math.brightest(code, change)
            }
            Blend::Premultiplied => {
                let light = match stored {
                    Stored::Hdr10 => math.of_premultiplied(code, color, alpha, Math::decode_hdr10),
                    _ => color,
                };
                let light =
                    if stored == Stored::Encoded { light } else { self.over_white(code, light) };
                // What is brighter than white at that alpha is added light.
                let white = code.add(Op::CompositeConstruct, math.vector, &[alpha; 4]);
                let added = code.add(Op::FSub, math.vector, &[light, white]);
                let added = self.brightness(code, added);
                code.add(Op::FAdd, math.float, &[alpha, added])
            }
        }
    }

    /// Runs a shader that may read the screen, and returns its mark.
    fn of_reader(&self, code: &mut Writer, screen: &OwnPixel, probe: &Probe<'_>) -> u32 {
        let (math, pair) = (self.math, self.pair);
        let position = code.add(Op::Load, math.vector, &[screen.position]);
        let in_target = code.add(Op::VectorShuffle, pair, &[position, position, 0, 1]);
        let origin = self.of_view(code, pair, 0);
        let pixel = code.add(Op::FSub, pair, &[in_target, origin]);
        let below = screen.read(code, math, pixel);
        let below = self.seen(code, below);

        probe.start_at(code, pixel);
        let color = self.main.run(code, math);
        let has_tapped = probe.has_tapped(code);
        let at_farthest = probe.lay_ramp(code, below);
        self.main.reset(code);
        let with_ramp = self.main.run(code, math);

        let results = [color, with_ramp].map(|it| self.blended(code, it, below));
        let displacement = probe.displacement(code, results, at_farthest);
        let cover = self.cover(code, color);
        let change = match self.mark.blend {
            Blend::Add | Blend::Subtract | Blend::Multiply => cover,
            _ => self.change(code, below, results[0]),
        };
        let either = math.call(code, math.float, Glsl::NMax, &[change, displacement]);
        let zero = math.number(code, 0.0);
        math.choose(code, (Op::FOrdGreaterThan, has_tapped, zero), math.float, [either, cover])
    }

    /// What `color` leaves of a pixel that was `below`. Of a sum or a product, only the shader's part.
    fn blended(&self, code: &mut Writer, color: u32, below: u32) -> u32 {
        let math = self.math;
        let alpha = self.alpha(code, color);
        match self.mark.blend {
            Blend::Replace | Blend::ReplaceColor | Blend::Multiply => color,
            Blend::Over | Blend::OverColor => math.mix(code, below, color, alpha),
            Blend::Add | Blend::Subtract => math.scaled(code, color, alpha),
            Blend::Premultiplied => {
                let zero = math.numbers(code, [0.0; 4]);
                let kept = math.mix(code, below, zero, alpha);
                code.add(Op::FAdd, math.vector, &[color, kept])
            }
        }
    }

    /// The greatest difference of a channel, in encoded values.
    fn change(&self, code: &mut Writer, before: u32, after: u32) -> u32 {
        let math = self.math;
        let encoded = [before, after].map(|it| self.encoded(code, it, self.mark.output));
        let difference = code.add(Op::FSub, math.vector, &encoded);
        let difference = math.call(code, math.vector, Glsl::FAbs, &[difference]);
        let of_color = math.brightest(code, difference);
        if !(self.mark.is_premultiplied && self.mark.blend == Blend::Replace) {
            return of_color;
        }
        let alphas = [before, after].map(|it| self.alpha(code, it));
        let of_alpha = math.call(code, math.float, Glsl::Distance, &alphas);
        math.call(code, math.float, Glsl::FMax, &[of_color, of_alpha])
    }

    /// A colour of the screen, in the values of the shader's output.
    fn seen(&self, code: &mut Writer, color: u32) -> u32 {
        let math = self.math;
        match self.mark.screen {
            Some(screen) if screen != Stored::Encoded && self.mark.output == Stored::Encoded => {
                let encoded = self.encoded(code, color, screen);
                let encoded = math.with(code, Glsl::FMin, encoded, 1.0);
                code.add(Op::VectorShuffle, math.vector, &[encoded, color, 0, 1, 2, 4 + ALPHA])
            }
            _ => color,
        }
    }

    /// How bright added `light` is, which has white at 1: encoded as far as white, and linear beyond.
    fn brightness(&self, code: &mut Writer, light: u32) -> u32 {
        let math = self.math;
        let mut light = math.with(code, Glsl::FMax, light, 0.0);
        if self.mark.output != Stored::Encoded {
            let encoded = math.encode_srgb(code, light);
            light = math.call(code, math.vector, Glsl::FMax, &[light, encoded]);
        }
        math.brightest(code, light)
    }

    fn encoded(&self, code: &mut Writer, color: u32, stored: Stored) -> u32 {
        let math = self.math;
        let color = self.relative(code, color, stored);
        let color = math.with(code, Glsl::NMax, color, 0.0);
        match stored {
            Stored::Encoded => math.with(code, Glsl::FMin, color, 1.0),
            _ => math.encode_srgb(code, color),
        }
    }

    /// With white at 1, and linear unless it was encoded.
    fn relative(&self, code: &mut Writer, color: u32, stored: Stored) -> u32 {
        match stored {
            Stored::Encoded => color,
            Stored::Light => self.over_white(code, color),
            Stored::Hdr10 => {
                let light = self.math.decode_hdr10(code, color);
                self.over_white(code, light)
            }
        }
    }

    fn over_white(&self, code: &mut Writer, light: u32) -> u32 {
        let inverse = self.of_view(code, self.math.float, 1);
        self.math.scaled(code, light, inverse)
    }

    fn of_view(&self, code: &mut Writer, of_type: u32, member: u32) -> u32 {
        let block = code.add(Op::Load, self.view.1, &[self.view.0]);
        code.add(Op::CompositeExtract, of_type, &[block, member])
    }

    fn alpha(&self, code: &mut Writer, color: u32) -> u32 {
        let math = self.math;
        let alpha = math.part(code, color, ALPHA);
        let [zero, one] = [0.0, 1.0].map(|it| math.number(code, it));
        math.call(code, math.float, Glsl::NClamp, &[alpha, zero, one])
    }
}
