//! Adds a draw to a [`Survey`], with all that the painter could choose for it at any place.
//!
//! It makes the choices of `on_target.rs` and `fade.rs`, and takes both sides of each that depends
//! on where the draw is.

use glam::UVec2;

use super::{
    Cover, Cull, Draw, Fading, Handle, InputImage, Painter, Raster, Shape,
    blur::Gaussian,
    levels,
    survey::{Filtered, ShaderUse, Survey, TextureUse, add_once},
};
use crate::{
    error::Result,
    geometry::Area,
    handle::Key,
    limits::MAX_SIGMA,
    resources::{Shader, Surface},
};

/// The passes of a blur, and those of mip levels, take turns with this many images.
const IMAGES_OF_FILTER: usize = 2;

impl Painter<'_> {
    pub(super) fn survey(&mut self) -> &mut Survey {
        self.list.survey.get_or_insert_default()
    }

    /// In place of listing a draw on the target. `passes` have been checked.
    #[cold]
    pub(super) fn survey_draw(&mut self, passes: &[Draw<'_>], mut draw: Draw<'_>) -> Result<()> {
        let shader = self.shader_key(&draw)?;
        let surface = draw.shape.surface();
        if self.view.is_in_world && surface == Surface::Quads && draw.position.is_none() {
            Self::stand_at_origin(&mut draw);
        }
        let pieces = match draw.shape {
            Shape::Generated(shape) => Some((shape, self.raster_of_pieces(&mut draw, shape)?)),
            _ => None,
        };
        if draw.is_in_3d() {
            self.camera()?;
        }
        self.check(&draw, shader, surface, passes.len())?;
        let mesh = match draw.shape {
            Shape::Mesh(mesh, _) => Some(self.resources.meshes.key(mesh.0, "mesh")?),
            Shape::Generated(shape) => self.mesh_of_pieces(shape)?,
            _ => None,
        };
        let is_turned =
            draw.position.is_some() && draw.facing.unwrap_or(self.view.facing).is_tilted();
        let is_tilted = surface == Surface::Quads
            && (is_turned || self.view.stretch.is_some())
            && draw.shape != Shape::Full;

        let program = &self.resources.shaders[shader];
        let reads_screen = self.may_read_screen(&draw, program) || !passes.is_empty();
        let may_cover =
            reads_screen && pieces.is_none() && !matches!(draw.shape, Shape::Ring(_, [_, ..=1.0]));
        let mut rasters = Vec::new();
        let mut is_soft = false;
        if let Some((shape, raster)) = pieces {
            let has_size = shape.piece_size > 0.0;
            let is_on = |distance: Option<f32>| distance.map_or(has_size, |it| it > 0.0);
            let soft = draw.soft.or(self.view.soft);
            is_soft = draw.is_in_3d() && self.has_readable_depth() && is_on(soft);
            let fades_near = draw.is_in_3d() && is_on(draw.near_radius);
            // What lies in a plane is not soft by default.
            let facing = draw.facing.unwrap_or(self.view.facing);
            let always_fades = is_soft && (soft.is_some() || !facing.is_tilted());
            rasters = self.whole_or_faded(program, raster, !always_fades, is_soft || fades_near);
            if self.may_be_points(&draw, shape) {
                let points = rasters.clone().into_iter().map(|it| Raster { is_point: true, ..it });
                rasters.extend(points);
            }
        } else if surface.is_3d() {
            let solid = Raster { writes_depth: draw.depth_write, ..Raster::BILLBOARD };
            for cull in culls(&draw) {
                rasters.extend(self.whole_or_faded(program, Raster { cull, ..solid }, true, false));
            }
        } else {
            let is_placed = draw.position.is_some();
            let tests_depth = is_placed && self.has_depth_buffer();
            is_soft =
                is_placed && self.has_readable_depth() && draw.soft.or(self.view.soft) != Some(0.0);
            let fades_near = is_placed && draw.near_radius != Some(0.0) && !program.reads_near_fade;
            let raster = Raster { tests_depth, is_tilted, ..Raster::FLAT };
            let always_fades = is_soft || (is_tilted && is_placed);
            rasters =
                self.whole_or_faded(program, raster, !always_fades, always_fades || fades_near);
        }
        self.add_uses(shader, Some(&draw), rasters, mesh, may_cover)?;

        let mut scratch_images = passes.len() + self.survey_filters(shader);
        for pass in passes {
            let shader = self.shader_key(pass)?;
            let is_tilted = is_tilted
                && pass.shape != Shape::Full
                && !matches!(draw.shape, Shape::Billboard(..));
            let raster = Raster { is_tilted, ..Raster::FLAT };
            self.add_uses(shader, Some(pass), vec![raster], None, false)?;
            scratch_images += self.survey_filters(shader);
        }
        let size = self.view.size;
        let survey = self.survey();
        survey.reads_screen |= reads_screen;
        survey.reads_depth |= is_soft || draw.reads_depth;
        survey.has_solids |= surface.is_3d() || pieces.is_some_and(|(_, it)| it.writes_depth);
        survey.scratch_images = survey.scratch_images.max(scratch_images);
        survey.scratch_size = survey.scratch_size.max(size);
        Ok(())
    }

    /// In place of listing a draw of a step, which has been checked.
    #[cold]
    pub(super) fn survey_step_draw(&mut self, draw: &Draw<'_>, shader: Key) -> Result<()> {
        self.add_uses(shader, Some(draw), vec![Raster::FLAT], None, false)
    }

    /// Adds every way to draw with every shader and mesh, all of which have been made. It leaves out
    /// textures and scratch images.
    pub(crate) fn survey_every_shader(&mut self) -> Result<()> {
        let has_camera = self.view.camera.is_some();
        let filters = [self.resources.filter, self.resources.godot_level_filter];
        let shaders = self.resources.shaders.keys().filter(|it| !filters.contains(it));
        for shader in shaders.collect::<Vec<_>>() {
            let program = &self.resources.shaders[shader];
            let surface = program.surface;
            let mut rasters = Vec::new();
            match surface {
                Surface::Quads if has_camera => {
                    let mut placed = vec![Raster::FLAT, Raster::BILLBOARD];
                    placed.push(Raster::BILLBOARD.tilted());
                    // With no depth buffer of the host's, only a mesh can hide a shape in the world.
                    placed.extend(self.view.target.depth.is_none().then(|| Raster::FLAT.tilted()));
                    for raster in placed {
                        rasters.extend(self.whole_or_faded(
                            program,
                            raster,
                            !raster.is_tilted,
                            true,
                        ));
                    }
                }
                Surface::Meshes | Surface::Strips if has_camera => rasters.extend(Raster::all_3d()),
                // Emitters and ribbons would more than double the pipelines of a host that has none.
                Surface::Generated if program.is_built_in => continue,
                Surface::Generated => {
                    rasters.push(Raster::FLAT);
                    for raster in
                        [Raster::FLAT, Raster::BILLBOARD].into_iter().filter(|_| has_camera)
                    {
                        rasters.extend(self.whole_or_faded(program, raster, true, true));
                    }
                }
                Surface::Scratch if has_camera => {
                    rasters = vec![Raster::FLAT, Raster::FLAT.tilted()]
                }
                Surface::Quads | Surface::Scratch | Surface::Canvas(_) => {
                    rasters.push(Raster::FLAT)
                }
                Surface::Meshes | Surface::Strips | Surface::Transient => continue,
            }
            let meshes = match surface {
                Surface::Meshes => self.resources.meshes.values.keys().map(Some).collect(),
                _ => vec![None],
            };
            for mesh in meshes {
                self.add_uses(shader, None, rasters.clone(), mesh, surface == Surface::Quads)?;
            }
            self.survey_filters(shader);
        }
        let survey = self.survey();
        (survey.reads_screen, survey.may_flip) = (true, true);
        survey.reads_depth = has_camera;
        Ok(())
    }

    /// `raster` as it is where nothing fades it, and as it is in each draw of a fade.
    fn whole_or_faded(
        &self,
        shader: &Shader,
        raster: Raster,
        may_be_whole: bool,
        may_fade: bool,
    ) -> Vec<Raster> {
        if shader.epilogue.is_none() {
            return vec![raster];
        }
        let is_opaque = self.view.opacity == 1.0;
        let whole = (may_be_whole && is_opaque).then_some(Fading::Off);
        let (first, second) = Fading::of(shader, self.view);
        let faded = [first].into_iter().chain(second).filter(|_| may_fade || !is_opaque);
        whole.into_iter().chain(faded).map(|fading| Raster { fading, ..raster }).collect()
    }

    /// With no `draw` it takes every variant. `may_cover` says that it reads the screen, and that its
    /// shape can hold the viewport.
    fn add_uses(
        &mut self,
        shader: Key,
        draw: Option<&Draw<'_>>,
        mut rasters: Vec<Raster>,
        mesh: Option<Key>,
        may_cover: bool,
    ) -> Result<()> {
        let survey = self.list.survey.get_or_insert_default();
        let program = &self.resources.shaders[shader];
        if may_cover && rasters.contains(&Raster::FLAT) {
            let cover = Cover::of_shader(program, &self.view.target);
            survey.may_flip |= cover != Cover::Part;
            rasters.extend((cover == Cover::AllButAlpha).then_some(Raster::CARRYING_ALPHA));
        }
        let variants = match draw.filter(|_| !survey.takes_every_variant) {
            Some(draw) => draw.variant..draw.variant + 1,
            None => 0..program.variants,
        };
        for raster in rasters {
            survey.reads_screen |= raster.fading == Fading::Mixed;
            for variant in variants.clone() {
                add_once(&mut survey.shaders, ShaderUse { shader, variant, raster, mesh });
            }
        }
        for (slot, handle) in draw.iter().flat_map(|draw| draw.slots.iter()) {
            if let Handle::Texture(texture) = handle {
                let texture = self.resources.textures.key(texture.0, "texture")?;
                add_once(&mut survey.textures, TextureUse { shader, slot, texture });
            }
        }
        survey.has_drawn = true;
        Ok(())
    }

    /// Adds the passes of the filters that `shader` reads, and returns how many images they take.
    fn survey_filters(&mut self, shader: Key) -> usize {
        let program = &self.resources.shaders[shader];
        let read = [
            program.reads_blurred.then_some(Filtered::Blurred),
            program.reads_levels.then_some(Filtered::Levels),
        ];
        for filtered in read.into_iter().flatten() {
            if add_once(&mut self.survey().filters, (shader, filtered)) {
                self.survey_filter(shader, filtered);
            }
        }
        IMAGES_OF_FILTER * read.iter().flatten().count()
    }

    /// Lists the filter's passes, notes them and takes them back.
    fn survey_filter(&mut self, reader: Key, filtered: Filtered) {
        /// From one sigma to the next. No choice of kernels holds for a narrower range.
        const SIGMA_STEP: f32 = 1.1;
        let mark = self.list.mark();
        let (first_draw, first_pass) = (self.list.draws.len(), self.list.scratch.passes.len());
        let size = self.view.size;
        let (whole, image) = (Area::of_size(size), InputImage::Scratch(0));
        let recipe = self.level_recipe(reader);
        let mut filters = self.filters_for(reader, 0);
        match filtered {
            // The scale of a place or of a 2D camera can make any sigma of any other.
            Filtered::Blurred => {
                let sigmas = std::iter::successors(Some(1.0), |sigma| Some(sigma * SIGMA_STEP));
                for sigma in sigmas.take_while(|&sigma| sigma <= MAX_SIGMA) {
                    Gaussian { sigma }.add_passes(&mut filters, image, whole);
                }
            }
            Filtered::Levels => {
                let highest = levels::highest(f32::MAX, size) as u32;
                levels::add_passes(&mut filters, recipe, image, highest, whole);
            }
        }
        let survey = self.list.survey.get_or_insert_default();
        for draw in &self.list.draws[first_draw..] {
            let (shader, variant, raster) = (draw.shader, draw.variant, draw.raster);
            add_once(&mut survey.shaders, ShaderUse { shader, variant, raster, mesh: None });
        }
        let sizes = self.list.scratch.passes[first_pass..].iter().map(|it| it.size.max(it.room));
        survey.scratch_size = sizes.fold(survey.scratch_size, UVec2::max);
        self.list.truncate(mark);
    }
}

/// A mesh's place and its camera may each turn its triangles over.
fn culls(draw: &Draw<'_>) -> Vec<Cull> {
    match draw.shape {
        Shape::Mesh(..) if draw.cull != Cull::None || draw.has_back_faces_first => {
            vec![Cull::Back, Cull::Front]
        }
        _ => vec![draw.cull],
    }
}
