//! Draws on the target: where each lands, and what it reads.

use super::{
    Cover, Cull, Draw, Fading, Footprint, Geometry, Group, Painter, Raster, Shape,
    fade::soft_reads,
    flat::{self, Placed},
    meshes::project,
    reads::read_area,
};
use crate::{
    error::{Error, Result, check_count, check_finite},
    geometry::Area,
    handle::Key,
    limits::MAX_SCRATCH_PASSES,
    resources::Surface,
};

impl Painter<'_> {
    /// Draws on the target. A draw that covers no pixel is dropped.
    #[inline]
    pub fn draw(&mut self, mut draw: Draw<'_>) -> Result<()> {
        self.draw_in_place(&mut draw)
    }

    /// A draw is large, so it is worked on where its effect built it.
    #[inline(never)]
    fn draw_in_place(&mut self, draw: &mut Draw<'_>) -> Result<()> {
        self.draw_on_target(&[], draw)
    }

    /// Draws on the target after `passes`, each of which draws a scratch image of its own.
    ///
    /// A scratch image has the viewport's pixels, holds four half floats in each, and is zero where
    /// its pass's flat shape does not cover it. A pass has a shader that is
    /// [`for_scratch`](crate::ShaderDesc::for_scratch). It may read the screen and the
    /// [images](Draw::scratch) of earlier passes, and is drawn only where later ones read it.
    pub fn draw_with_passes(&mut self, passes: &[Draw<'_>], mut draw: Draw<'_>) -> Result<()> {
        check_count("passes", passes.len(), MAX_SCRATCH_PASSES)?;
        for (index, pass) in passes.iter().enumerate() {
            let shader = self.shader_key(pass)?;
            self.check(pass, shader, Surface::Scratch, index)?;
            if pass.reads_depth || !pass.is_plainly_flat() {
                let name = &self.resources.shaders[shader].name;
                let reason = "is in a scratch pass, which must be flat and not read depth";
                return Err(Error::mismatch(name, reason));
            }
        }
        self.all_or_nothing(|painter| painter.draw_on_target(passes, &mut draw))
    }

    /// `passes` have been checked.
    #[inline(always)]
    fn draw_on_target(&mut self, passes: &[Draw<'_>], draw: &mut Draw<'_>) -> Result<()> {
        if self.list.survey.is_some() {
            return self.survey_draw(passes, *draw);
        }
        let size = self.view.size;
        let shader = self.shader_key(draw)?;
        let surface = draw.shape.surface();
        let mut raster =
            Raster { writes_depth: draw.depth_write, cull: draw.cull, ..Raster::BILLBOARD };
        let mut has_second_side = false;
        // A billboard's passes are in the screen's own pixels, and any other's in those of its layout.
        let is_billboard = matches!(draw.shape, Shape::Billboard(..));
        let placed = match draw.shape {
            Shape::Mesh(mesh, model) => {
                if draw.has_back_faces_first && draw.cull == Cull::None {
                    has_second_side = true;
                    raster.cull = if self.is_right_handed()? { Cull::Front } else { Cull::Back };
                }
                // The choice of the first side has allowed for a mirror in the camera.
                if (model.determinant() < 0.0) != (self.view.is_mirrored && !has_second_side) {
                    raster.cull = raster.cull.mirrored();
                }
                self.place_mesh(mesh, model, shader)?
            }
            Shape::Strips { count, vertices, bounds } => {
                check_finite("bounds", bounds[0].is_finite() && bounds[1].is_finite())?;
                let area = project(self.view, &self.camera()?, bounds)
                    .filter(|_| count > 0 && vertices > 2);
                area.map(|area| Placed::in_3d(Geometry::Strips { vertices, count }, area))
            }
            Shape::Generated(shape) => {
                raster = self.raster_of_pieces(draw, shape)?;
                self.place_pieces(draw, shape, &mut raster)?
            }
            _ => {
                if self.view.is_in_world && draw.position.is_none() {
                    Self::stand_at_origin(draw);
                }
                let may_be_hidden = draw.position.is_some() && self.has_depth_buffer();
                raster = if may_be_hidden { Raster::BILLBOARD } else { Raster::FLAT };
                let facing = draw.facing.unwrap_or(self.view.facing);
                let is_stretched = self.view.stretch.is_some();
                match draw.position {
                    None if is_stretched && draw.shape != Shape::Full => {
                        raster = raster.tilted();
                        let is_movable = self.resources.shaders[shader].has_own_quad_stage;
                        self.add_tilted_instances(draw, self.flat_tilt(), is_movable)?
                    }
                    Some(position)
                        if (facing.is_tilted() || is_stretched) && draw.shape != Shape::Full =>
                    {
                        raster = raster.tilted();
                        self.place_tilted(draw, shader, facing, position)?
                    }
                    _ => self.place_flat(draw, shader)?,
                }
            }
        };
        self.check(draw, shader, surface, passes.len())?;
        self.list.was_given_3d |= surface.is_3d() || raster.writes_depth;
        let Some(mut placed) = placed else { return Ok(()) };
        if raster.is_tilted {
            draw.distrust_read_rect();
        }
        let mut fade = None;
        if draw.position.is_some() || surface == Surface::Generated || self.view.opacity < 1.0 {
            if self.view.opacity <= 0.0 {
                return Ok(());
            }
            fade = self.fade_of(draw, shader, placed)?;
        }
        if fade.is_some() {
            raster.fading = Fading::of(&self.resources.shaders[shader], self.view).0;
        }
        self.map_lengths(draw, shader);
        let program = &self.resources.shaders[shader];
        let is_analysed =
            draw.infers_reads() || program.has_own_quad_stage || program.has_own_mesh_stage;
        if is_analysed {
            let Some(area) = self.infer(draw, shader, placed)? else { return Ok(()) };
            placed.area = area;
        }
        let writes = placed.area;

        let index = self.list.draws.len();
        self.add_draw(draw, shader, &placed, raster, self.view.viewport())?;
        let has_second_draw = has_second_side
            | fade.is_some_and(|it| self.add_fade(draw, placed, it.block, !has_second_side));
        if has_second_side {
            self.list.add_other_side();
        }
        if raster.tests_depth || (draw.reads_depth && self.view.target.depth.is_none()) {
            self.list.first_depth_draw.get_or_insert(index);
        }
        let program = &self.resources.shaders[shader];
        let has_scratch = draw.slots.has_scratch() || draw.has_filters(program);
        let blends_itself = program.blends_itself_in(self.view.encoding);
        let blends_apart = self.view.blends_apart(program);
        let mut reads = match has_scratch {
            true => {
                let tilt = placed.tilt.filter(|_| !is_billboard).map(|it| it.tilt(self.list));
                self.add_scratch_passes(passes, draw, index as u32, writes, tilt)?
            }
            false => read_area(draw.reads, writes, size),
        };
        let mut depth_reads = if draw.reads_depth { reads } else { Area::NONE };
        if fade.is_some_and(|it| it.is_soft) {
            depth_reads = depth_reads.union(&soft_reads(self.view, writes));
        }
        if blends_itself || blends_apart || raster.fading == Fading::Mixed {
            reads = reads.union(&writes);
        }
        let is_whole = writes == Area::of_size(size)
            && !raster.tests_depth
            && !raster.is_tilted
            && fade.is_none();
        let cover = if is_whole { self.cover(shader, placed.geometry) } else { Cover::Part };
        self.list.footprints.push(Footprint {
            cover,
            has_depth_attached: raster.tests_depth,
            draw: index as u32,
            has_second_side: has_second_draw,
            writes,
            reads,
            depth_reads,
            tests_depth: raster.tests_depth,
            writes_depth: raster.writes_depth,
            has_scratch,
            blends_apart,
            group: Group::of_pipeline(shader, draw.variant),
        });
        // A shake moves colour but not depth, so it must come after this.
        if draw.is_in_3d() || draw.reads_depth {
            self.list.shakes.place = self.list.footprints.len();
        }
        Ok(())
    }

    /// The host's, or the library's own once it has been drawn to.
    #[inline(always)]
    pub(super) fn has_depth_buffer(&self) -> bool {
        self.view.target.depth.is_some() || self.list.first_depth_draw.is_some()
    }

    /// For a flat draw that is parallel to the screen.
    #[inline(always)]
    fn place_flat(&mut self, draw: &mut Draw<'_>, shader: Key) -> Result<Option<Placed>> {
        let depth = match draw.position {
            Some(position) => self.face_camera(draw, position)?,
            None => 1.0 - self.view.far_depth(),
        };
        let (transform, size) = (self.view.transform_of(draw), self.view.size);
        match self.resources.shaders[shader].has_own_quad_stage {
            true => flat::place_movable(self.list, draw, transform, size, depth),
            false => flat::place(self.list, draw, transform, size, depth),
        }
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
}
