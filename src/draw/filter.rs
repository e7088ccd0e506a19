//! The library's own scratch passes, of which blurs and mip levels are made.

use ashfx_shader::link::Delivery;
use bytemuck::Zeroable;
use glam::{IVec2, UVec2, Vec2};

use super::{
    DrawList, DrawRecord, InputImage,
    scratch_list::{ScratchKind, ScratchPass},
};
use crate::{
    geometry::Area,
    handle::Key,
    resources::{FilterBlock, SubTexels},
};

/// The screen, a scratch image or a part of one.
#[derive(Clone, Copy)]
pub(super) struct Plane {
    pub image: InputImage,
    pub size: UVec2,
    /// Where it starts in its image, and that image's size.
    pub origin: IVec2,
    pub image_size: UVec2,
}

impl Plane {
    pub fn whole(image: InputImage, size: UVec2) -> Self {
        Self { image, size, origin: IVec2::ZERO, image_size: size }
    }

    /// The last place where a tap takes in nothing stale. A part has a spare texel after its last.
    /// A whole image has none, and stops short as `ashfx_inside_` does.
    fn last_tap(&self, sub_texels: SubTexels) -> Vec2 {
        let is_whole = self.size == self.image_size;
        if is_whole { sub_texels.last_tap(self.size) } else { self.size.as_vec2() - 0.5 }
    }
}

/// The bilinear taps that make one texel.
#[derive(Clone, Copy)]
pub(super) enum Kernel<'a> {
    /// The texel itself, for a pass that only converts it to light.
    Texel,
    Bilinear,
    /// Weights of 1, 3, 3, 1 along each axis, for halving.
    Tent,
    /// One in the centre, and 3 or 6 on each side. The weights add up to 1.
    Line {
        direction: Vec2,
        sides: &'a [Tap],
    },
}

#[derive(Clone, Copy)]
pub(super) struct Tap {
    pub distance: f32,
    pub weight: f32,
}

/// What a pass does to colours that are not linear light.
#[derive(Clone, Copy)]
pub(super) enum Conversion {
    None,
    /// Before they are mixed. The pass halves its source, or its kernel is one texel.
    ToLight,
    /// After they are mixed.
    FromLight,
}

impl Kernel<'_> {
    const COUNT: u32 = 5;

    fn number(&self) -> u32 {
        match self {
            Self::Bilinear => 0,
            Self::Tent => 1,
            Self::Line { sides: [_, _, _], .. } => 2,
            Self::Line { .. } => 3,
            Self::Texel => 4,
        }
    }

    /// How far its taps are from its centre.
    fn reach(&self) -> Vec2 {
        match *self {
            Self::Texel | Self::Bilinear => Vec2::ZERO,
            Self::Tent => Vec2::splat(0.75),
            Self::Line { direction, sides } => {
                direction * sides.last().map_or(0.0, |tap| tap.distance)
            }
        }
    }
}

/// One pass. A texel at `p` in `to` is the kernel at `p * scale + offset` in `from`.
pub(super) struct Filter<'a> {
    pub from: Plane,
    pub to: Plane,
    pub scale: Vec2,
    pub offset: Vec2,
    pub kernel: Kernel<'a>,
    /// Taps stay this far inside the edges of `from`.
    pub inset: Vec2,
    pub conversion: Conversion,
}

impl<'a> Filter<'a> {
    /// Between planes with the same texels.
    pub fn new(from: Plane, to: Plane, kernel: Kernel<'a>) -> Self {
        Self {
            from,
            to,
            scale: Vec2::ONE,
            offset: Vec2::ZERO,
            kernel,
            inset: Vec2::splat(0.5),
            conversion: Conversion::None,
        }
    }

    fn variant(&self) -> u32 {
        self.kernel.number() + Kernel::COUNT * self.conversion as u32
    }
}

/// Lists the filters that one draw on the target needs, from the last to the first.
pub(super) struct Filters<'a> {
    pub list: &'a mut DrawList,
    pub shader: Key,
    /// That draw's place in `DrawList::draws`.
    pub consumer: u32,
    pub screen: Plane,
    pub sub_texels: SubTexels,
    /// Whether a blur must turn the screen into linear light, and its result back.
    pub blur_decodes: bool,
}

impl Filters<'_> {
    /// Lists a pass that draws `area`, and returns what it reads of its image.
    pub fn add(&mut self, filter: &Filter<'_>, area: Area) -> Area {
        self.add_with(self.shader, filter.variant(), filter, area)
    }

    /// The same with another shader that takes a `FilterBlock`.
    pub fn add_with(&mut self, shader: Key, variant: u32, filter: &Filter<'_>, area: Area) -> Area {
        let &Filter { from, to, scale, offset, kernel, inset, .. } = filter;
        let least = inset;
        let most = (from.size.as_vec2() - inset).min(from.last_tap(self.sub_texels));
        let origin = from.origin.as_vec2();
        let mut block = FilterBlock {
            scale,
            offset: offset + origin - to.origin.as_vec2() * scale,
            least: least + origin,
            most: most + origin,
            ..FilterBlock::zeroed()
        };
        if let Kernel::Line { direction, sides } = kernel {
            block.direction = direction;
            block.center_weight = 1.0 - 2.0 * sides.iter().map(|tap| tap.weight).sum::<f32>();
            for (place, tap) in block.taps.iter_mut().zip(sides) {
                *place = Vec2::new(tap.distance, tap.weight);
            }
        }

        let list = &mut *self.list;
        let record = DrawRecord {
            raster: super::Raster::FLAT,
            shader,
            variant,
            geometry: DrawList::WHOLE_VIEWPORT,
            inputs: 0..0,
            parameters: list.add_parameters(bytemuck::bytes_of(&block), Delivery::PushConstants),
            block: 0,
            view_block: None,
            owner: list.names.current,
        };
        list.scratch.passes.push(ScratchPass {
            kind: ScratchKind::Filter,
            consumer: self.consumer,
            draw: Some(list.draws.len() as u32),
            screen: Some(from.image),
            image: to.image,
            size: to.image_size,
            room: to.image_size,
            area: Area { min: area.min + to.origin, max: area.max + to.origin },
        });
        list.draws.push(record);

        let [first, last] = centers(area).map(|center| center * scale + offset);
        let [first, last] =
            [first - kernel.reach(), last + kernel.reach()].map(|tap| tap.max(least).min(most));
        Area::sampled_by(first, last, from.size)
    }
}

/// The centres of an area's first and last texels.
pub(super) fn centers(area: Area) -> [Vec2; 2] {
    [area.min.as_vec2() + 0.5, area.max.as_vec2() - 0.5]
}
