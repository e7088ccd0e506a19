//! Runs a shader's [bounds](ashfx_shader::bounds) on the values of one draw.

use ashfx_shader::{
    bindings::{Constants, DrawBlock, ViewBlock},
    bounds::{Block, Component, FragmentBounds, Input, Line, Range, ReadKind, VertexBounds},
};
use glam::{DVec2, UVec2, Vec2};

use super::{
    Draw, Geometry, Handle, InputImage, Painter, Reads, ResolvedView,
    findings::{Finding, Inference},
    flat::Placed,
    inputs::Input as SlotInput,
    instance::QuadInstance,
};
use crate::{
    geometry::{Area, Rect},
    handle::Key,
    limits::MAX_TEXTURES,
    resources::{Encoding, Shader, TextureInfo},
};

/// In pixels, how far the rasteriser may move a vertex.
const SNAPPING: f32 = 1.0 / 16.0;

/// In pixels. Further out, a sampler's fixed-point coordinates may wrap round, as on lavapipe.
const SAMPLER_RANGE: f64 = 32768.0;

#[derive(Clone, Copy)]
enum Slot<'a> {
    Empty,
    Texture(&'a TextureInfo),
    /// A canvas or a scratch image.
    Drawn,
}

/// What both stages of a draw are given.
struct Uniforms<'a> {
    view: &'a ResolvedView,
    view_block: ViewBlock,
    draw_block: DrawBlock,
    constants: Constants,
    parameters: &'a [u8],
    slots: [Slot<'a>; MAX_TEXTURES as usize],
}

impl Painter<'_> {
    /// Narrows the area of a shape that its vertex stage moves, and replaces `Reads::Inferred`
    /// with what the draw reads. Returns false if it covers no pixel. Its lengths are in pixels.
    #[inline(never)]
    pub(super) fn infer(&mut self, draw: &mut Draw<'_>, shader: Key, placed: &mut Placed) -> bool {
        let draw_block = self.block_ahead_of(draw, shader, placed);
        let view = self.view;
        let shader = &self.resources.shaders[shader];
        let inference = &mut self.list.inference;
        let mut uniforms = Uniforms {
            view,
            view_block: *inference.view.get_or_insert_with(|| view.block(view.viewport())),
            draw_block,
            constants: view.encoding.constants(draw.variant, view.target.is_premultiplied),
            parameters: draw.push,
            slots: [Slot::Empty; _],
        };
        for (slot, handle) in draw.slots.iter() {
            let textures = &self.resources.textures;
            uniforms.slots[slot as usize] = match handle {
                Handle::Texture(texture) if let Ok(key) = textures.key(texture.0, "texture") => {
                    Slot::Texture(&textures[key])
                }
                _ => Slot::Drawn,
            };
        }

        inference.varyings.clear();
        if let Geometry::Rectangles { first, .. } | Geometry::Ring { instance: first } =
            placed.geometry
        {
            let quad: QuadInstance = bytemuck::cast(self.list.instances[first as usize]);
            if let Some(vertex) = &shader.vertex_bounds {
                placed.area = inference.run_vertices(vertex, &uniforms, &quad);
            } else if !shader.has_own_quad_stage {
                inference.varyings.extend(uv_ranges(&quad, placed.quad_size, view));
            }
        }
        if placed.area.is_empty() {
            return false;
        }
        if draw.reads == Reads::Inferred {
            let found = inference.run_fragment(shader.bounds.get(), &uniforms, placed.area);
            // Its reads of scratch images are not followed.
            let found = if draw.slots.has_scratch() { Found::all(Line::default()) } else { found };
            let index = self.list.draws.len() as u32;
            inference.findings.push(Finding { draw: index, unbounded_at: found.unbounded_at });
            found.narrow(draw, view.size);
        }
        true
    }

    /// The block that `add_draw` will give the draw.
    fn block_ahead_of(&mut self, draw: &Draw<'_>, shader: Key, placed: &Placed) -> DrawBlock {
        let &Shader { texture_slots, reads_quad_size, surface, .. } =
            &self.resources.shaders[shader];
        let first = self.list.inputs.len();
        for (slot, handle) in draw.slots.iter().filter(|&(slot, _)| slot < texture_slots) {
            let texture = match handle {
                Handle::Texture(texture) => self.resources.textures.key(texture.0, "texture").ok(),
                _ => None,
            };
            // The block only asks whether a slot holds a texture, so any other image will do.
            let image = texture.map_or(InputImage::Screen, InputImage::Texture);
            self.list.inputs.push(SlotInput { slot, image });
        }
        let quad_size = if reads_quad_size { placed.quad_size } else { Vec2::ZERO };
        let block = self.draw_block(draw, surface, first as u32, quad_size);
        self.list.inputs.truncate(first);
        block
    }
}

/// What `quad.vert` makes of `ashfx_uv`.
fn uv_ranges(quad: &QuadInstance, size: Vec2, view: &ResolvedView) -> [(Component, Range); 2] {
    // With several samples, a pixel is shaded at its centre even if that is outside the quad.
    let beyond = if view.target.is_multisampled() { 1.0 } else { SNAPPING } / size;
    let ring = if quad.is_ring > 0.0 { (quad.extent[0].y - 0.5).max(0.0) } else { 0.0 };
    [0, 1].map(|axis| {
        let start = f64::from(quad.uv_corner[axis]);
        let length = f64::from(quad.uv_size[axis]);
        let range = Range::between(start, start + length);
        let margin = length.abs() * f64::from(beyond[axis] + ring) + 1e-5 * range.magnitude();
        (Component { location: 0, index: axis as u32 }, range.grown(margin))
    })
}

impl Inference {
    /// Notes the ranges of the varyings, and gives the pixels that the quad may cover.
    fn run_vertices(
        &mut self,
        vertex: &VertexBounds,
        uniforms: &Uniforms<'_>,
        quad: &QuadInstance,
    ) -> Area {
        let attributes: &[f32; 16] = bytemuck::cast_ref(quad);
        let mut clip = [Range::NONE; 2];
        self.varyings.extend(vertex.varyings.iter().map(|&(varying, _)| (varying, Range::NONE)));
        for corner in 0..4 {
            vertex.program.run(&mut self.registers, |input| match input {
                Input::VertexIndex => Range::exactly(corner),
                Input::Varying(Component { location, index }) => {
                    let number = attributes.get((4 * location + index) as usize);
                    number.map_or(Range::ANY, |&it| Range::of_float(it))
                }
                _ => uniforms.range(input),
            });
            let [x, y, _, w] = vertex.position.map(|register| self.registers[register]);
            for (all, along) in clip.iter_mut().zip([x, y]) {
                *all = all.union(if w.min > 0.0 { along / w } else { Range::ANY });
            }
            for ((_, all), &(_, register)) in self.varyings.iter_mut().zip(&vertex.varyings) {
                *all = all.union(self.registers[register]);
            }
        }
        for (_, range) in &mut self.varyings {
            *range = range.interpolated();
        }
        // At a centre outside a thin triangle, a varying may be far beyond its corners' values.
        if uniforms.view.target.is_multisampled() {
            self.varyings.clear();
        }
        let size = uniforms.view.size;
        if clip.iter().any(|it| it.may_be_nan) {
            return Area::of_size(size);
        }
        let [x, y] = clip.map(|it| it.clamped(-2.0, 2.0));
        let in_pixels = |x, y| ((DVec2::new(x, y) + 1.0) * 0.5 * size.as_dvec2()).as_vec2();
        let bounds = Rect::from_corners(in_pixels(x.min, y.min), in_pixels(x.max, y.max));
        Area::touched_by(&bounds.grown(SNAPPING), size)
    }

    fn run_fragment(
        &mut self,
        bounds: &FragmentBounds,
        uniforms: &Uniforms<'_>,
        writes: Area,
    ) -> Found {
        if let Some(line) = bounds.given_up_at {
            return Found::all(line);
        }
        let corner = (writes.min + uniforms.view.origin).as_dvec2() + 0.5;
        let far_corner = corner + writes.size().as_dvec2() - 1.0;
        bounds.program.run(&mut self.registers, |input| match input {
            Input::FragCoord(axis @ (0 | 1)) => {
                Range::new(corner[axis.into()], far_corner[axis.into()])
            }
            Input::FragCoord(2) => Range::UNIT,
            Input::Varying(wanted) => {
                let found = self.varyings.iter().find(|&&(component, _)| component == wanted);
                found.map_or(Range::ANY, |&(_, range)| range)
            }
            _ => uniforms.range(input),
        });

        let registers = &self.registers[..];
        let mut found = Found::NOTHING;
        for read in bounds.reads.iter().filter(|it| registers[it.condition].may_be_true()) {
            for (all, register) in found.pixels.iter_mut().zip(read.pixel) {
                let range = registers[register];
                let is_anywhere = range.may_be_nan || range.min < -SAMPLER_RANGE;
                *all = all.union(if is_anywhere { Range::ANY } else { range });
                if !range.is_bounded() && found.unbounded_at.is_none() {
                    found.unbounded_at = Some(bounds.program.blame(registers, register));
                }
            }
            found.is_blurred |= read.kind == ReadKind::Blurred;
            found.highest_level = found.highest_level.max(registers[read.level].max);
        }
        found
    }
}

/// What a draw can read.
struct Found {
    pixels: [Range; 2],
    is_blurred: bool,
    highest_level: f64,
    unbounded_at: Option<Line>,
}

impl Found {
    const NOTHING: Self = Self {
        pixels: [Range::NONE; 2],
        is_blurred: false,
        highest_level: 0.0,
        unbounded_at: None,
    };

    fn all(line: Line) -> Self {
        let highest_level = f64::INFINITY;
        Self { pixels: [Range::ANY; 2], is_blurred: true, highest_level, unbounded_at: Some(line) }
    }

    /// Makes the draw declare this, and no filter that it does not read.
    fn narrow(&self, draw: &mut Draw<'_>, size: UVec2) {
        let [x, y] = [0, 1].map(|axis| self.pixels[axis].clamped(0.0, size[axis].into()));
        let [min, max] = [[x.min, y.min], [x.max, y.max]].map(|it| DVec2::from(it).as_vec2());
        draw.reads = match self.pixels[0] == Range::NONE {
            true => Reads::Nothing,
            false => Reads::Rect(Rect::from_corners(min, max)),
        };
        draw.blur = draw.blur.filter(|_| self.is_blurred);
        // A level that is only reached by the margin for rounding is not worth building.
        let highest = (self.highest_level - 1e-4).ceil() as f32;
        draw.levels = draw.levels.map(|cap| cap.min(highest)).filter(|&level| level > 0.0);
    }
}

impl Uniforms<'_> {
    fn range(&self, input: Input) -> Range {
        let word = |block, offset: u32| {
            let bytes = match block {
                Block::View => bytemuck::bytes_of(&self.view_block),
                Block::Draw => bytemuck::bytes_of(&self.draw_block),
                Block::Constants => bytemuck::bytes_of(&self.constants),
                Block::Parameters => self.parameters,
            };
            bytes.get(offset as usize..)?.first_chunk().copied()
        };
        let known = match input {
            Input::Float(block, at) => word(block, at).map(f32::from_ne_bytes).map(Range::of_float),
            Input::Integer(block, at) => {
                word(block, at).map(i32::from_ne_bytes).map(Range::exactly)
            }
            Input::Screen => {
                let is_unit = self.view.encoding != Encoding::Float && self.view.source.is_none();
                is_unit.then_some(Range::UNIT)
            }
            Input::Texel { slot, channel, is_color } => match self.slots[usize::from(slot)] {
                Slot::Empty => Some(Range::exactly(1)),
                Slot::Texture(texture) => texel_range(texture, channel.into(), is_color),
                Slot::Drawn => None,
            },
            Input::TextureSize { slot, axis } => Some(match self.slots[usize::from(slot)] {
                Slot::Empty => Range::exactly(1),
                Slot::Texture(TextureInfo { size: Some(size), .. }) => {
                    Range::exactly(size[axis.into()])
                }
                _ => Range::new(1.0, i32::MAX.into()),
            }),
            Input::FragCoord(_) | Input::VertexIndex | Input::Varying(_) => None,
        };
        known.unwrap_or(Range::ANY)
    }
}

fn texel_range(texture: &TextureInfo, channel: usize, is_color: bool) -> Option<Range> {
    // Filters, and the making of mip levels, may round to 8 bits.
    const FILTERING: f64 = 1.0 / 255.0;
    let premultiplier = if is_color && channel < 3 { texture.min.w } else { 1.0 };
    let mut min = texture.min[channel] * premultiplier;
    if is_color && channel < 3 && texture.has_color_forms {
        // It may sample as linear light, which is never above its encoded value.
        min = crate::color::decode_channel(min);
    }
    let range = Range::new(min.into(), texture.max[channel].into());
    texture.is_normalized.then(|| range.grown(FILTERING).clamped(0.0, 1.0))
}
