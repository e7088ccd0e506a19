//! The passes that a draw on the target needs first: an effect's own, blurs and mip levels.
//!
//! They are listed from the last to the first, because what a pass must draw follows from what
//! later ones read.

use glam::UVec2;

use super::{
    Draw, DrawList, Painter, Raster, Reads, Source,
    blur::Gaussian,
    filter::{Filters, Plane},
    levels,
    list::Input,
    reads::read_area,
    shape,
};
use crate::{
    error::{Error, Result, check_count, check_range},
    geometry::Area,
    handle::Key,
    limits::{MAX_DRAWS, MAX_SCRATCH_PASSES, MAX_SIGMA},
    resources::{Shader, Surface},
    shader::bindings::{BLURRED_SLOT, LEVELS_SLOT},
};

#[derive(Default)]
pub(crate) struct ScratchList {
    /// In the order of their consumers, and backwards for each.
    pub passes: Vec<ScratchPass>,
    /// How many images the library's filters have numbered.
    filter_images: u32,
}

#[derive(Clone, Copy)]
pub(crate) struct ScratchPass {
    pub kind: ScratchKind,
    /// The draw on the target that it is for, and its own. Both are into `DrawList::draws`.
    pub consumer: u32,
    pub draw: Option<u32>,
    /// What it samples as the screen.
    pub screen: Option<Source>,
    /// The `Source::Scratch` that it draws on, and that image's size.
    pub image: Source,
    pub size: UVec2,
    pub area: Area,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ScratchKind {
    /// One of an effect's passes, whose shape need not cover its area.
    Effect,
    /// A part of a blur or of a mip level.
    Filter,
}

impl ScratchList {
    pub fn clear(&mut self) {
        self.passes.clear();
        self.filter_images = 0;
    }

    /// The lower numbers are those of an effect's own passes.
    pub(super) fn new_image(&mut self) -> Source {
        self.filter_images += 1;
        Source::Scratch(MAX_SCRATCH_PASSES + self.filter_images)
    }

    /// The places in `passes` of those for one draw, in the order that they run.
    pub fn of(&self, consumer: u32) -> impl Iterator<Item = usize> + use<> {
        let first = self.passes.partition_point(|pass| pass.consumer < consumer);
        (first..self.passes.partition_point(|pass| pass.consumer <= consumer)).rev()
    }
}

/// What the passes that are listed so far read.
struct Demand {
    screen: Area,
    /// Of the image of each of the effect's passes.
    images: [Area; MAX_SCRATCH_PASSES as usize],
}

impl Painter<'_> {
    /// Draws on the target after `passes`, each of which draws a scratch image of its own.
    ///
    /// A scratch image has the viewport's pixels, holds four half floats in each, and is zero where
    /// its pass's flat shape does not cover it. A pass has a shader that is
    /// [`for_scratch`](crate::ShaderDesc::for_scratch). It may read the screen and the
    /// [images](Draw::scratch) of earlier passes, and is drawn only where later ones read it.
    pub fn draw_with_passes(&mut self, passes: &[Draw<'_>], draw: Draw<'_>) -> Result<()> {
        check_count("passes", passes.len(), MAX_SCRATCH_PASSES)?;
        for (index, pass) in passes.iter().enumerate() {
            let shader = self.check(pass, Surface::Scratch, index)?;
            if pass.reads_depth || pass.is_in_3d() {
                let name = &self.resources.shaders[shader].name;
                let reason = "is in a scratch pass, which must be flat and not read depth";
                return Err(Error::mismatch(name, reason));
            }
        }
        self.all_or_nothing(|painter| painter.draw_on_target(passes, draw))
    }

    /// Checks that a draw declares the blur and the levels that its shader reads.
    #[inline]
    pub(super) fn check_filters(&self, draw: &Draw<'_>, shader: Key) -> Result<()> {
        draw.blur.map_or(Ok(()), |sigma| check_range("blur", sigma, 0.0, MAX_SIGMA))?;
        draw.levels.map_or(Ok(()), |level| check_range("levels", level, 0.0, f32::MAX))?;
        let shader = &self.resources.shaders[shader];
        let reason = if !shader.reads_filtered() {
            return Ok(());
        } else if matches!(shader.surface, Surface::Canvas(_)) {
            "is in a step, which cannot read the screen blurred or at a level"
        } else if shader.reads_blurred && draw.blur.is_none() {
            "calls `ashfx_screen_blurred`, so its draw must set `blur`"
        } else if shader.reads_levels && draw.levels.is_none() {
            "calls `ashfx_screen_level`, so its draw must set `levels`"
        } else {
            return Ok(());
        };
        Err(Error::mismatch(&shader.name, reason))
    }

    /// Adds the blurred screen and the levels to the inputs of the draw that is being listed.
    pub(super) fn add_filter_inputs(&mut self, draw: &Draw<'_>, shader: Key) {
        let shader = &self.resources.shaders[shader];
        let filters = [
            (BLURRED_SLOT, draw.blur.filter(|_| shader.reads_blurred)),
            (LEVELS_SLOT, draw.levels.filter(|_| shader.reads_levels)),
        ];
        for (slot, amount) in filters {
            let source = match amount {
                None => continue,
                Some(0.0) => Source::Screen,
                // A viewport of one pixel has no other level.
                _ if slot == LEVELS_SLOT && self.view.size == UVec2::ONE => Source::Screen,
                Some(_) => self.list.scratch.new_image(),
            };
            self.list.inputs.push(Input { slot, source });
        }
    }

    /// Lists all the passes for the draw that was listed last, which covers `writes`. Returns what
    /// it and they read of the screen.
    #[cold]
    pub(super) fn add_scratch_passes(
        &mut self,
        passes: &[Draw<'_>],
        draw: &Draw<'_>,
        writes: Area,
    ) -> Result<Area> {
        let size = self.view.size;
        let consumer = self.list.draws.len() as u32 - 1;
        let mut demand = Demand { screen: Area::NONE, images: [Area::NONE; _] };
        self.list.may_sample_images = true;
        self.add_demand(&mut demand, draw, writes, consumer);

        for (index, pass) in passes.iter().enumerate().rev() {
            let placed = shape::place(self.list, pass, self.view.transform_of(pass), size, 0.0)?;
            let area = demand.images[index];
            if area.is_empty() {
                continue;
            }
            let placed = placed.filter(|it| !it.area.intersection(&area).is_empty());
            let is_screen_read = pass.reads != Reads::Nothing || pass.levels.is_some();
            self.list.scratch.passes.push(ScratchPass {
                kind: ScratchKind::Effect,
                consumer,
                draw: placed.as_ref().map(|_| self.list.draws.len() as u32),
                screen: is_screen_read.then_some(Source::Screen),
                image: Source::Scratch(index as u32),
                size,
                area,
            });
            if let Some(placed) = placed {
                let shader = self.resources.shaders.key(pass.shader.0, "shader")?;
                let mut pass = *pass;
                self.map_lengths(&mut pass, shader);
                self.add_draw(&pass, shader, &placed, Raster::FLAT, Area::of_size(self.view.size))?;
                self.add_demand(&mut demand, &pass, placed.area.intersection(&area), consumer);
            }
        }
        check_count("draws", self.list.draws.len(), MAX_DRAWS)?;
        Ok(demand.screen)
    }

    /// Notes what the draw that was listed last reads when it covers `writes`, and lists its filters.
    fn add_demand(&mut self, demand: &mut Demand, draw: &Draw<'_>, writes: Area, consumer: u32) {
        let size = self.view.size;
        demand.screen = demand.screen.union(&read_area(draw.reads, writes, size));
        let reads = if draw.reads == Reads::Nothing { Reads::Within(0.0) } else { draw.reads };
        let sampled = read_area(reads, writes, size);

        let list: &mut DrawList = self.list;
        let inputs = list.draws.last().map_or(0..0, |record| record.inputs.clone());
        let screen = Plane::whole(Source::Screen, size);
        let mut filters = Filters {
            list,
            shader: self.resources.filter,
            consumer,
            screen,
            sub_texels: self.view.sub_texels,
        };
        for index in inputs {
            let Input { slot, source } = filters.list.inputs[index as usize];
            let of_screen = match (slot, source) {
                (_, Source::Screen) => sampled,
                (BLURRED_SLOT, _) => draw.gaussian().add_passes(&mut filters, source, sampled),
                (LEVELS_SLOT, _) => {
                    let highest = draw.highest_level(size).ceil() as u32;
                    levels::add_passes(&mut filters, source, highest, sampled).union(&sampled)
                }
                (_, Source::Scratch(pass)) => {
                    let of_image = &mut demand.images[pass as usize];
                    *of_image = of_image.union(&sampled);
                    continue;
                }
                _ => continue,
            };
            demand.screen = demand.screen.union(&of_screen);
        }
    }
}

impl Draw<'_> {
    /// Whether it is given the screen blurred or at a level.
    #[inline]
    pub(super) fn has_filters(&self, shader: &Shader) -> bool {
        (shader.reads_blurred && self.blur.is_some())
            || (shader.reads_levels && self.levels.is_some())
    }

    pub(super) fn gaussian(&self) -> Gaussian {
        Gaussian { sigma: self.blur.unwrap_or(0.0) }
    }

    pub(super) fn highest_level(&self, viewport: UVec2) -> f32 {
        levels::highest(self.levels.unwrap_or(0.0), viewport)
    }
}
