//! Samples: what a texture gives, and where the screen is read.

use spirv::{ImageOperands, Op};

use super::{
    graph::{FALSE, Id, ONE, ZERO},
    operation::Operation::{Equal, OrIfNan, Select},
    program::{Block, Input},
    stages::ReadKind,
    walker::{Value, Walker},
};
use crate::bindings::{self, Content, SET, TABLE, ViewBlock};

/// The options of a sample that gives its level, and nothing else.
const LOD_OPTION: u32 = ImageOperands::LOD.bits();

/// What is at a binding, or an image that was combined with a sampler.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Descriptor {
    Image(Image, Sampler),
    Sampler(Sampler),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Image {
    Screen,
    Depth,
    /// The blurred screen or its levels.
    Filtered(ReadKind),
    Slot(u8),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sampler {
    None,
    InPixels,
    Color,
    Data,
    Decoding,
}

/// One sample of the screen or of its depth.
pub(super) struct Read {
    pub kind: ReadKind,
    pub condition: Id,
    pub pixel: [Id; 2],
    pub level: Id,
}

impl Descriptor {
    pub fn at(set: u32, binding: u32) -> Self {
        let image = |image| Self::Image(image, Sampler::None);
        if let Some(slot) = bindings::texture_slot(binding).filter(|_| set == SET) {
            return image(Image::Slot(slot as u8));
        }
        let row = TABLE.iter().find(|row| set == SET && row.number == binding);
        let sampling = bindings::declared_sampling(binding).unwrap_or_default();
        match (binding, row.map(|row| row.content)) {
            (bindings::BLURRED, _) => image(Image::Filtered(ReadKind::Blurred)),
            (bindings::LEVELS, _) => image(Image::Filtered(ReadKind::Level)),
            (_, Some(Content::Screen)) => image(Image::Screen),
            (_, Some(Content::Depth)) => image(Image::Depth),
            (_, Some(Content::PixelSampler(_))) => Self::Sampler(Sampler::InPixels),
            _ if sampling.decodes => Self::Sampler(Sampler::Decoding),
            _ => Self::Sampler(if sampling.is_color { Sampler::Color } else { Sampler::Data }),
        }
    }

    pub fn is_of_screen(self) -> bool {
        matches!(self, Self::Image(Image::Screen | Image::Depth | Image::Filtered(_), _))
    }
}

impl Walker<'_> {
    fn descriptor(&self, id: u32) -> Option<Descriptor> {
        match self.values.get(&id)? {
            Value::Descriptor(descriptor) => Some(*descriptor),
            _ => None,
        }
    }

    pub fn sampled_image(&self, image: u32, sampler: u32) -> Option<Value> {
        match (self.descriptor(image)?, self.descriptor(sampler)?) {
            (Descriptor::Image(image, _), Descriptor::Sampler(sampler)) => {
                Some(Value::Descriptor(Descriptor::Image(image, sampler)))
            }
            _ => None,
        }
    }

    /// The numbers of the result, of which there are none where it is unknown.
    pub fn image_instruction(&mut self, op: Op, operands: &[u32], size: usize) -> Option<Vec<Id>> {
        let (&image, operands) = operands.split_first()?;
        let Descriptor::Image(image, sampler) = self.descriptor(image)? else { return None };
        Some(match (op, image) {
            (Op::ImageQuerySizeLod, Image::Slot(slot)) => {
                let level = self.scalar(*operands.first()?)?;
                let is_top = self.graph.apply(Equal, [level, ZERO]);
                let along = |axis| {
                    let full = self.graph.input(Input::TextureSize { slot, axis });
                    let smaller = self.graph.between(ONE, full);
                    self.graph.apply(Select, [is_top, full, smaller])
                };
                [0, 1].map(along).to_vec()
            }
            (Op::ImageQueryLevels, _) => {
                let most = self.graph.number(u32::BITS.into());
                vec![self.graph.between(ONE, most)]
            }
            (Op::ImageQuerySizeLod | Op::ImageQuerySize | Op::ImageQueryLod, _) => Vec::new(),
            (Op::ImageSampleImplicitLod | Op::ImageSampleExplicitLod, Image::Slot(slot)) => {
                self.texel(slot, sampler)
            }
            // Beyond the edge it may give zero.
            (Op::ImageFetch, Image::Slot(slot)) => self
                .texel(slot, Sampler::Color)
                .into_iter()
                .map(|it| self.graph.between(it, ZERO))
                .collect(),
            (_, Image::Slot(_)) => Vec::new(),
            (_, Image::Filtered(kind)) => {
                let [x, y, level] = [(); 3].map(|()| self.graph.unknown());
                self.read(kind, [x, y], level)
            }
            (_, Image::Screen | Image::Depth) => {
                let pixel = match (op, sampler, operands) {
                    (Op::ImageSampleExplicitLod, Sampler::InPixels, &[at, LOD_OPTION, _]) => {
                        *self.numbers(at)?.first_chunk()?
                    }
                    _ => [(); 2].map(|()| self.graph.unknown()),
                };
                let color = self.read(ReadKind::Sharp, pixel, ZERO);
                if image == Image::Screen { color } else { self.unknowns(size) }
            }
        })
    }

    fn texel(&mut self, slot: u8, sampler: Sampler) -> Vec<Id> {
        let is_color = sampler == Sampler::Color;
        let sample = |channel| {
            let range = self.graph.input(Input::Texel { slot, channel, is_color });
            let texel = self.graph.like(range);
            // Decoding only darkens.
            let is_decoded = sampler == Sampler::Decoding && channel < 3;
            if is_decoded { self.graph.between(texel, ZERO) } else { texel }
        };
        (0..4).map(sample).collect()
    }

    /// Notes a read, and gives its colour.
    fn read(&mut self, kind: ReadKind, pixel: [Id; 2], level: Id) -> Vec<Id> {
        let condition = self.path.condition;
        let is_covered = self.reads.last().is_some_and(|it| {
            it.kind == kind
                && it.pixel == pixel
                && it.level == level
                && self.graph.implies(condition, it.condition)
        });
        if !is_covered {
            self.reads.push(Read { kind, condition, pixel, level });
        }
        let range = self.graph.input(Input::Screen);
        (0..4).map(|_| self.graph.like(range)).collect()
    }

    /// The result of one of the library's functions whose code says less than its name does.
    /// In a module with no names their code is walked like any other, which gives wider bounds.
    pub fn library_call(&mut self, function: u32, arguments: &[Value]) -> Option<Vec<Id>> {
        let name = self.module.annotations.name(function);
        // After `precision mediump float`, their own arithmetic is too rough to be taken on trust.
        if self.is_relaxed(function) && !name.starts_with("ashfx_or_own_pixel_(") {
            return None;
        }
        let mut argument = |at: usize| match arguments.get(at)? {
            Value::Pointer(pointer) => self.load(pointer),
            _ => None,
        };
        Some(match name {
            "ashfx_or_own_pixel_(vf2;" => {
                let pixel = argument(0)?;
                self.or_own_pixel(&pixel)?.to_vec()
            }
            "ashfx_screen_blurred(vf2;" => {
                let pixel = argument(0)?;
                let pixel = self.or_own_pixel(&pixel)?;
                self.read(ReadKind::Blurred, pixel, ZERO)
            }
            "ashfx_screen_level(vf2;f1;" => {
                let pixel = argument(0)?;
                let level = *argument(1)?.first()?;
                let pixel = self.or_own_pixel(&pixel)?;
                self.read(ReadKind::Level, pixel, level)
            }
            "ashfx_mean_of_taps_(vf4;vf4;" => {
                argument(1)?.into_iter().map(|tap| self.graph.like(tap)).collect()
            }
            "ashfx_screen_steps_(vf2;" => {
                let pixel = argument(0)?;
                let steps = [0, 1].map(|axis| pixel.iter().map(move |&it| (it, axis)));
                steps
                    .into_iter()
                    .flatten()
                    .map(|(it, axis)| self.graph.ideal_derivative(it, axis))
                    .collect()
            }
            "ashfx_upper_levels_(vf2;f1;b1;b1;" => {
                let pixel = argument(0)?;
                let level = *argument(1)?.first()?;
                let repeats = *argument(3)?.first()?;
                let mut pixel = self.or_own_pixel(&pixel)?;
                if repeats != FALSE {
                    // Near an edge it takes in the opposite one.
                    let far = self.graph.number(f32::MAX.into());
                    pixel = [(); 2].map(|()| self.graph.between(ZERO, far));
                }
                self.read(ReadKind::Level, pixel, level)
            }
            "ashfx_noise(vf2;" => {
                // It gives a NaN for a place that is not finite, as a fraction does.
                let place = argument(0)?;
                let [x, y] = place.first_chunk()?.map(|it| self.graph.scale(it, 0.0));
                let zero = self.graph.between(x, y);
                vec![self.graph.between(zero, ONE)]
            }
            "ashfx_normal_to_world(vf3;" => {
                let normal = argument(0)?;
                let zero = self.graph.dot(&normal, &[ZERO; 3]);
                let [least, most] = [-1.001, 1.001].map(|end| self.graph.number(end));
                let side = self.graph.between(least, most);
                (0..3).map(|_| self.graph.between(zero, side)).collect()
            }
            _ => return None,
        })
    }

    fn or_own_pixel(&mut self, pixel: &[Id]) -> Option<[Id; 2]> {
        let pixel: [Id; 2] = *pixel.first_chunk()?;
        Some([0, 1].map(|axis| {
            let origin = std::mem::offset_of!(ViewBlock, origin) + axis * size_of::<f32>();
            let origin = self.graph.input(Input::Float(Block::View, origin as u32));
            let in_target = self.graph.input(Input::FragCoord(axis as u8));
            let own = self.graph.subtract(in_target, origin);
            self.graph.apply(OrIfNan, [pixel[axis], own])
        }))
    }
}
