//! Runs a shader's [bounds](ashfx_shader::bounds) on the values of one draw.

use ashfx_shader::{
    bindings::{Constants, DrawBlock, ViewBlock},
    bounds::{
        Block, Component, FragmentBounds, Input, Line, Range, ReadKind, Registers, VertexBounds,
    },
};
use glam::{DVec2, Mat4, UVec2, Vec2};

use super::{
    Draw, Geometry, Handle, InputImage, Painter, Reads, ResolvedView,
    findings::{Finding, Inference, LatestRuns},
    flat::Placed,
    inputs::Input as SlotInput,
    instance::QuadInstance,
    moved_meshes::MovedMesh,
    reads::span,
    varyings::{self, SNAPPING, Varying},
};
use crate::{
    error::Result,
    geometry::{Area, Rect},
    handle::Key,
    limits::MAX_TEXTURES,
    resources::{Encoding, Shader, TextureInfo},
};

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
    view_block: &'a ViewBlock,
    draw_block: DrawBlock,
    constants: Constants,
    parameters: &'a [u8],
    slots: [Slot<'a>; MAX_TEXTURES as usize],
}

impl Painter<'_> {
    /// Narrows the area of a shape that its vertex stage moves, and replaces reads that are to be inferred
    /// with those found. Gives the area, unless that is empty. Its lengths are in pixels.
    #[inline(never)]
    pub(super) fn infer(
        &mut self,
        draw: &mut Draw<'_>,
        shader: Key,
        mut placed: Placed,
    ) -> Result<Option<Area>> {
        let draw_block = self.block_ahead_of(draw, shader, &placed);
        let tilt = placed.tilt.map(|tilt| tilt.matrix(self.list));
        let view = self.view;
        let Inference { view: view_block, latest_runs, varyings, .. } = &mut self.list.inference;
        if !latest_runs.contains_key(shader) {
            latest_runs.insert(shader, LatestRuns::default());
        }
        let latest = &mut latest_runs[shader];
        let shader = &self.resources.shaders[shader];
        let mut uniforms = Uniforms {
            view,
            view_block: view_block.get_or_insert_with(|| view.block(view.viewport())),
            draw_block,
            constants: view.encoding.constants(
                draw.variant,
                view.target.is_premultiplied,
                tilt.is_some(),
            ),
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

        let bounds = draw.infers_reads().then(|| shader.bounds.get());
        let has_helpers =
            bounds.is_some_and(|it| it.takes_derivatives || shader.differentiates_reads);
        // With several samples, a pixel is shaded at its centre even if that is outside the shape.
        let is_multisampled = view.target.is_multisampled();
        let beyond = f64::from(u8::from(has_helpers) + u8::from(is_multisampled));
        let instances = &self.list.instances;
        let quad = |index: u32| -> QuadInstance { bytemuck::cast(instances[index as usize]) };
        varyings.clear();
        match placed.geometry {
            Geometry::Mesh { mesh, instance } if shader.has_own_mesh_stage => {
                let [to_clip, model] =
                    [instance, instance + 1].map(|at| bytemuck::cast(instances[at as usize]));
                let moved = MovedMesh { mesh: &self.resources.meshes[mesh], to_clip, model };
                placed.area =
                    moved.area(shader, view, &mut latest.vertices[0], |it| uniforms.range(it));
            }
            Geometry::Rectangles { first, .. } if shader.has_own_quad_stage => {
                if let Some(vertex) = &shader.vertex_bounds {
                    let stage = QuadStage { vertex, quad: &quad(first), tilt, beyond };
                    placed.area = stage.run(&uniforms, &mut latest.vertices, varyings);
                }
            }
            // In perspective, a varying outside its triangle may be anything.
            _ if tilt.is_some() && beyond > 0.0 => {}
            Geometry::Rectangles { first, count } if has_helpers => {
                let rectangles = (first..first + count).map(quad);
                varyings.extend(varyings::extended_uv(rectangles, view.size, beyond));
            }
            // A ring's triangles may be slivers, beyond which a varying has no bound.
            Geometry::Rectangles { first, .. } | Geometry::Ring { instance: first }
                if !has_helpers =>
            {
                // A tilted quad may be any number of pixels across.
                let size = if tilt.is_some() { Vec2::ONE } else { placed.quad_size };
                let uv = varyings::plain_uv(&quad(first), size, is_multisampled);
                varyings.extend(uv);
            }
            _ => {}
        }
        if placed.area.is_empty() {
            if let Geometry::Mesh { instance: first, .. } | Geometry::Rectangles { first, .. } =
                placed.geometry
            {
                self.list.instances.truncate(first as usize);
            }
            return Ok(None);
        }
        let Some(bounds) = bounds else { return Ok(Some(placed.area)) };

        let is_level =
            placed.quad_size != Vec2::ZERO && !shader.has_own_quad_stage && tilt.is_none();
        let shaded = Shaded {
            area: placed.area,
            margin: has_helpers.into(),
            depth: if is_level || beyond == 0.0 { Range::UNIT } else { Range::ANY },
            stated: span(draw.reads, placed.area).map(|[min, max]| {
                [0, 1].map(|axis| Range::new(min[axis].into(), max[axis].into()))
            }),
        };
        let found = match draw.slots.has_scratch() {
            // Its reads of scratch images are not followed.
            true => Found::all(Line::default(), &shaded),
            false => shaded.run(bounds, &uniforms, varyings, &mut latest.fragment),
        };
        found.narrow(draw, view.size);
        if draw.reads != Reads::Nothing {
            self.check_screen()?;
        }
        let finding =
            Finding { draw: self.list.draws.len() as u32, unbounded_at: found.unbounded_at };
        self.list.inference.findings.push(finding);
        Ok(Some(placed.area))
    }

    /// The block that `add_draw` will give the draw.
    fn block_ahead_of(&mut self, draw: &Draw<'_>, shader: Key, placed: &Placed) -> DrawBlock {
        let &Shader { texture_slots, reads_quad_size, surface, .. } =
            &*self.resources.shaders[shader];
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

/// The pixels that a fragment stage runs for.
struct Shaded {
    area: Area,
    /// How many pixels round that are helpers whose values count.
    margin: f64,
    /// The z of `gl_FragCoord`. Outside a sloping triangle it may pass its limits.
    depth: Range,
    /// Along each axis, where the effect says that it reads. It stands in for a lack of bounds.
    stated: Option<[Range; 2]>,
}

/// A shader's own vertex stage, on one quad.
struct QuadStage<'a> {
    vertex: &'a VertexBounds,
    quad: &'a QuadInstance,
    tilt: Option<Mat4>,
    /// How many pixels outside the quad its varyings are needed.
    beyond: f64,
}

impl QuadStage<'_> {
    /// Adds to `varyings`, and gives the pixels that the quad may cover.
    fn run(
        self,
        uniforms: &Uniforms<'_>,
        latest: &mut [Registers; 4],
        varyings: &mut Vec<Varying>,
    ) -> Area {
        let Self { vertex, quad, tilt, beyond } = self;
        let attributes: &[f32; 16] = bytemuck::cast_ref(quad);
        let size = uniforms.view.size;
        let mut corners = [[Range::ANY; 2]; 4];
        let mut all_w = Range::NONE;
        varyings.extend(vertex.varyings.iter().map(|&(varying, _)| Varying::new(varying)));
        for (corner, clip) in corners.iter_mut().enumerate() {
            let registers = vertex.program.run(&mut latest[corner], |input| match input {
                Input::VertexIndex => Range::exactly(corner as u32),
                Input::Varying(Component { location, index }) => {
                    let number = attributes.get((4 * location + index) as usize);
                    number.map_or(Range::ANY, |&it| Range::of_float(it))
                }
                _ => uniforms.range(input),
            });
            let position = vertex.position.map(|register| registers[register]);
            let [x, y, _, w] = tilt.map_or(position, |tilt| tilted(&tilt, position));
            *clip = [x, y].map(|along| if w.min > 0.0 { along / w } else { Range::ANY });
            all_w = all_w.union(w);
            for (varying, &(_, register)) in varyings.iter_mut().zip(&vertex.varyings) {
                varying.at_corners[corner] = registers[register];
            }
        }
        if beyond == 0.0 {
            varyings.iter_mut().for_each(Varying::add_inside);
        } else if all_w.single().is_some() {
            let corners = corners.map(|clip| varyings::in_pixels(clip, size));
            varyings.iter_mut().for_each(|it| it.add_around(&corners, beyond));
        } else {
            // In perspective, a varying outside its triangle may be anything.
            varyings.clear();
        }
        let clip =
            [0, 1].map(|axis| corners.iter().fold(Range::NONE, |all, it| all.union(it[axis])));
        if clip.iter().any(|it| it.may_be_nan) {
            return Area::of_size(size);
        }
        let [x, y] = clip.map(|it| it.clamped(-2.0, 2.0));
        let in_pixels = |x, y| ((DVec2::new(x, y) + 1.0) * 0.5 * size.as_dvec2()).as_vec2();
        let bounds = Rect::from_corners(in_pixels(x.min, y.min), in_pixels(x.max, y.max));
        Area::touched_by(&bounds.grown(SNAPPING), size)
    }
}

impl Shaded {
    fn run(
        &self,
        bounds: &FragmentBounds,
        uniforms: &Uniforms<'_>,
        varyings: &[Varying],
        latest: &mut Registers,
    ) -> Found {
        if let Some(line) = bounds.given_up_at {
            return Found::all(line, self);
        }
        let corner = (self.area.min + uniforms.view.origin).as_dvec2() + 0.5;
        let far_corner = corner + self.area.size().as_dvec2() - 1.0;
        let varying = |wanted| varyings.iter().find(|it| it.component == wanted);
        let registers = bounds.program.run(
            latest,
            #[inline(always)]
            |input| match input {
                Input::FragCoord(axis @ (0 | 1)) => {
                    Range::new(corner[axis.into()], far_corner[axis.into()]).grown(self.margin)
                }
                Input::FragCoord(2) => self.depth,
                Input::Varying(component) => varying(component).map_or(Range::ANY, |it| it.values),
                Input::Slope { component, axis } => {
                    varying(component).map_or(Range::ANY, |it| it.slopes[usize::from(axis)])
                }
                _ => uniforms.range(input),
            },
        );

        let mut found = Found::NOTHING;
        for read in bounds.reads.iter().filter(|it| registers[it.condition].may_be_true()) {
            for (axis, register) in read.pixel.into_iter().enumerate() {
                let range = registers[register];
                found.pixels[axis] = found.pixels[axis].union(match self.stated {
                    Some(stated) if !range.is_bounded() => stated[axis],
                    _ if range.may_be_nan || range.min < -SAMPLER_RANGE => Range::ANY,
                    _ => range,
                });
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

/// `position` as `with_tilt` leaves it. A tilt takes no notice of z.
fn tilted(tilt: &Mat4, [x, y, _, w]: [Range; 4]) -> [Range; 4] {
    [0, 1, 2, 3].map(|row| {
        let [by_x, by_y, _, by_w] = tilt.row(row).to_array().map(Range::of_float);
        by_x * x + by_y * y + by_w * w
    })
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

    fn all(line: Line, shaded: &Shaded) -> Self {
        let highest_level = f64::INFINITY;
        let pixels = shaded.stated.unwrap_or([Range::ANY; 2]);
        Self { pixels, is_blurred: true, highest_level, unbounded_at: Some(line) }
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
        let highest = (self.highest_level - super::levels::LEAST_LEVEL).ceil() as f32;
        draw.levels = draw.levels.map(|cap| cap.min(highest)).filter(|&level| level > 0.0);
    }
}

impl Uniforms<'_> {
    #[inline(always)]
    fn range(&self, input: Input) -> Range {
        let word = |block, offset: u32| {
            let bytes = match block {
                Block::View => bytemuck::bytes_of(self.view_block),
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
            Input::FragCoord(_) | Input::VertexIndex | Input::Varying(_) | Input::Slope { .. } => {
                None
            }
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
