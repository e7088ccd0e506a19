//! Adds an effect's draws to the list.

use glam::{Vec2, Vec3, Vec4};

use super::{
    Art, Cover, Draw, DrawList, DrawRecord, Footprint, Geometry, Group, Handle, Raster, Reads,
    ResolvedView, Shape, Source,
    list::Input,
    reads::{self, read_area},
    shape::{self, Placed},
};
use crate::{
    error::{Result, check_count, check_finite},
    geometry::Area,
    handle::{Key, TextureId},
    limits::{MAX_DRAWS, MAX_SIGMA},
    resources::{Image, Resources, Shader, Surface, TextureInfo},
    shader::bindings::DrawBlock,
    transform::ViewTransform,
};

/// What an [`Effect`](crate::Effect) draws with.
pub struct Painter<'a> {
    pub(crate) resources: &'a mut Resources,
    pub(crate) list: &'a mut DrawList,
    pub(crate) view: &'a ResolvedView,
    /// Where the canvas journal stood when the innermost `all_or_nothing` began.
    pub(crate) canvas_mark: usize,
}

impl Painter<'_> {
    /// The host's clock in seconds or, in a clip, the time since it was fired. Reduce it by its
    /// period before making it an `f32`.
    pub fn time(&self) -> f64 {
        self.view.time
    }

    /// The viewport's size in pixels.
    pub fn size(&self) -> Vec2 {
        self.view.size.as_vec2()
    }

    /// The view's 2D camera. [`draw`](Self::draw) applies it to flat shapes and to reads, so only
    /// an effect that works out pixels itself needs it.
    #[inline]
    pub fn transform(&self) -> ViewTransform {
        self.view.transform.unwrap_or(ViewTransform::IDENTITY)
    }

    /// An sRGB-encoded colour as the target takes it, like `ashfx_from_encoded`.
    pub fn target_color(&self, encoded: Vec3) -> Vec3 {
        self.view.encoding.color(encoded, self.view.white_level)
    }

    /// Whether the target holds [premultiplied alpha](crate::TargetDesc::premultiplied).
    pub fn is_premultiplied(&self) -> bool {
        self.view.target.is_premultiplied
    }

    /// Whether a draw can [read depth](Draw::reads_depth): the host's buffer can be sampled and its
    /// states are declared, or the library's own has been drawn to.
    pub fn has_readable_depth(&self) -> bool {
        match self.view.target.depth {
            Some(depth) => depth.is_readable() && self.view.depth_states.is_some(),
            None => self.list.first_depth_draw.is_some(),
        }
    }

    /// What is known of a texture's contents.
    pub fn texture_info(&self, texture: TextureId) -> Result<TextureInfo> {
        Ok(self.resources.textures[self.resources.textures.key(texture.0, "texture")?])
    }

    /// Draws on the target. A draw that covers no pixel is dropped.
    pub fn draw(&mut self, draw: Draw<'_>) -> Result<()> {
        self.draw_on_target(&[], draw)
    }

    /// `passes` have been checked.
    #[inline(always)]
    pub(super) fn draw_on_target(&mut self, passes: &[Draw<'_>], mut draw: Draw<'_>) -> Result<()> {
        let size = self.view.size;
        let surface = match draw.shape {
            Shape::Mesh(..) => Surface::Meshes,
            Shape::Strips { .. } => Surface::Strips,
            _ => Surface::Quads,
        };
        let mut raster =
            Raster { writes_depth: draw.depth_write, cull: draw.cull, ..Raster::BILLBOARD };
        let placed = match draw.shape {
            Shape::Mesh(mesh, model) => {
                if model.determinant() < 0.0 {
                    raster.cull = raster.cull.mirrored();
                }
                self.place_mesh(mesh, model, draw.shader)?
            }
            Shape::Strips { count, vertices, bounds } => {
                check_finite("bounds", bounds[0].is_finite() && bounds[1].is_finite())?;
                let area =
                    self.project(&self.camera()?, bounds).filter(|_| count > 0 && vertices > 2);
                area.map(|area| Placed::in_3d(Geometry::Strips { vertices, count }, area))
            }
            _ => {
                if self.view.is_in_world && draw.position.is_none() {
                    self.stand_at_origin(&mut draw)?;
                }
                let depth = match draw.position {
                    Some(position) => self.face_camera(&mut draw, position)?,
                    None => 1.0 - self.view.far_depth(),
                };
                let may_be_hidden = draw.position.is_some()
                    && (self.view.target.depth.is_some() || self.list.first_depth_draw.is_some());
                raster = if may_be_hidden { Raster::BILLBOARD } else { Raster::FLAT };
                let transform = self.view.transform_of(&draw);
                let shader =
                    &self.resources.shaders[self.resources.shaders.key(draw.shader.0, "shader")?];
                match shader.has_own_quad_stage {
                    true => shape::place_movable(self.list, &draw, transform, size, depth)?,
                    false => shape::place(self.list, &draw, transform, size, depth)?,
                }
            }
        };
        let shader = self.check(&draw, surface, passes.len())?;
        self.list.was_given_3d |= surface.is_3d();
        let Some(mut placed) = placed else { return Ok(()) };
        self.map_lengths(&mut draw, shader);
        let is_analysed = matches!(draw.reads, Reads::Inferred)
            || self.resources.shaders[shader].has_own_quad_stage;
        if is_analysed && !self.infer(&mut draw, shader, &mut placed) {
            return Ok(());
        }
        let writes = placed.area;

        let index = self.list.draws.len();
        self.add_draw(&draw, shader, &placed, raster, self.view.viewport())?;
        if raster.tests_depth || (draw.reads_depth && self.view.target.depth.is_none()) {
            self.list.first_depth_draw.get_or_insert(index);
        }
        let program = &self.resources.shaders[shader];
        let has_scratch = draw.slots.has_scratch() || draw.has_filters(program);
        let blends_itself = program.blends_itself_in(self.view.encoding);
        let mut reads = match has_scratch {
            true => self.add_scratch_passes(passes, &draw, writes)?,
            false => read_area(draw.reads, writes, size),
        };
        if blends_itself {
            reads = reads.union(&writes);
        }
        let is_whole = writes == Area::of_size(size) && !raster.tests_depth;
        let cover = if is_whole { self.cover(shader, placed.geometry) } else { Cover::Part };
        self.list.footprints.push(Footprint {
            cover,
            has_depth_attached: raster.tests_depth,
            draw: index as u32,
            writes,
            reads,
            reads_depth: draw.reads_depth && !reads.is_empty(),
            tests_depth: raster.tests_depth,
            has_scratch,
            group: Group::of_pipeline(shader, draw.variant),
        });
        Ok(())
    }

    /// For a flat draw whose bounds are the viewport.
    #[cold]
    fn cover(&self, shader: Key, geometry: Geometry) -> Cover {
        match geometry {
            Geometry::Rectangles { first, .. }
                if self.list.instances[first as usize].holds_viewport() =>
            {
                Cover::of_shader(&self.resources.shaders[shader], &self.view.target)
            }
            _ => Cover::Part,
        }
    }

    /// Turns the reads and the blur of a draw that has been checked into pixels.
    #[inline(always)]
    pub(super) fn map_lengths(&self, draw: &mut Draw<'_>, shader: Key) {
        if let Some(transform) = self.view.transform_of(draw) {
            draw.reads = reads::in_pixels(draw.reads, transform, &self.resources.shaders[shader]);
            draw.blur = draw.blur.map(|sigma| (sigma * transform.scale()).min(MAX_SIGMA));
        }
    }

    /// Runs `body`. If it fails, its draws and its changes to canvases are taken back.
    #[inline(always)]
    pub(crate) fn all_or_nothing(
        &mut self,
        body: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let list_mark = self.list.mark();
        let outer_mark = std::mem::replace(&mut self.canvas_mark, self.resources.canvases.mark());
        let result = body(self);
        if result.is_err() {
            self.list.truncate(list_mark);
            self.resources.canvases.undo_to(self.canvas_mark);
        }
        self.canvas_mark = outer_mark;
        result
    }

    /// `picture` is the viewport of the draw's pass.
    #[inline(always)]
    pub(super) fn add_draw(
        &mut self,
        draw: &Draw<'_>,
        shader: Key,
        placed: &Placed,
        raster: Raster,
        picture: Area,
    ) -> Result<()> {
        check_count("draws", self.list.draws.len() + 1, MAX_DRAWS)?;
        let program = &self.resources.shaders[shader];
        let &Shader { texture_slots, delivery, reads_draw_block, reads_quad_size, .. } = program;
        let (surface, reads_filtered) = (program.surface, program.reads_filtered());
        let has_own_view = self.view.is_nested && program.reads_nest;
        let first_input = self.list.inputs.len() as u32;
        for (slot, handle) in draw.slots.iter() {
            let source = self.source(handle)?;
            if slot < texture_slots {
                self.list.inputs.push(Input { slot, source });
            }
        }
        if reads_filtered {
            self.add_filter_inputs(draw, shader);
        }
        let block = match reads_draw_block {
            true => {
                let quad_size = if reads_quad_size { placed.quad_size } else { Vec2::ZERO };
                self.list.add_block(&self.draw_block(draw, first_input, quad_size))
            }
            false => 0,
        };
        let record = DrawRecord {
            block,
            view_block: has_own_view.then(|| self.add_view_block(surface, picture)),
            raster,
            shader,
            variant: draw.variant,
            geometry: placed.geometry,
            inputs: first_input..self.list.inputs.len() as u32,
            parameters: self.list.add_parameters(draw.push, delivery),
            effect: self.list.effects(),
        };
        self.list.draws.push(record);
        Ok(())
    }

    /// For a draw whose inputs are the list's last, from `first_input` on.
    pub(super) fn draw_block(
        &self,
        draw: &Draw<'_>,
        first_input: u32,
        quad_size: Vec2,
    ) -> DrawBlock {
        let art = draw.art.unwrap_or(&Art::PLAIN);
        let is_flat = !matches!(draw.shape, Shape::Mesh(..) | Shape::Strips { .. });
        let blurred = draw.gaussian().result_grid();
        let mut block = DrawBlock {
            cell: art.cell.map_or(Vec4::NEG_ONE, |cell| (cell.position, cell.size).into()),
            modulate: art.modulate,
            flips: if is_flat { Vec2::ZERO } else { art.flips() },
            linear_slots: 0,
            straight_slots: 0,
            nearest_slots: 0,
            blur_scale: blurred.scale(),
            blur_border: blurred.border() as f32,
            highest_level: draw.highest_level(self.view.size),
            near_fade: draw.near_fade,
            empty_slots: u32::MAX,
            first_texture_size: Vec2::ONE,
            padding: [0; _],
            quad_size,
        };
        for &Input { slot, source } in &self.list.inputs[first_input as usize..] {
            block.empty_slots &= !(1 << slot);
            let Source::Texture(texture) = source else {
                block.straight_slots |= 1 << slot;
                continue;
            };
            let texture = &self.resources.textures[texture];
            if slot == 0 {
                // The size of a lent view is not known, so it is taken to be drawn texel for pixel.
                block.first_texture_size =
                    texture.size.map_or(quad_size.max(Vec2::ONE), |size| size.as_vec2());
            }
            block.linear_slots |= u32::from(texture.is_linear) << slot;
            block.straight_slots |= u32::from(!texture.is_premultiplied) << slot;
            block.nearest_slots |= u32::from(texture.is_nearest) << slot;
        }
        block
    }

    /// A texture, or a canvas as the steps so far leave it.
    #[inline]
    fn source(&mut self, handle: Handle) -> Result<Source> {
        match handle {
            Handle::Texture(texture) => {
                self.resources.textures.key(texture.0, "texture").map(Source::Texture)
            }
            Handle::Scratch(pass) => Ok(Source::Scratch(pass)),
            Handle::Canvas(canvas) => {
                let key = self.canvas_key(canvas)?;
                let front = match self.resources.canvases.pool[key].now.front {
                    Some(front) => front,
                    // A step with no draws clears a canvas that was never drawn.
                    None => self.add_step(key, 0..0)?,
                };
                self.list.may_sample_images = true;
                Ok(Source::Image(Image::Canvas(key, front)))
            }
        }
    }
}
