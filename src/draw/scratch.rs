//! The passes that a draw on the target needs first: an effect's own, blurs and mip levels.
//!
//! They are listed from the last to the first, because what a pass must draw follows from what
//! later ones read.

use ashfx_shader::bindings::{BLURRED_SLOT, LEVELS_SLOT};

use super::{
    Draw, InputImage, Painter, Raster, Reads, Shape, Tilt,
    filter::{Filters, Plane},
    flat,
    inputs::Input,
    levels::{self, Recipe},
    reads::read_area,
    scratch_list::{ScratchKind, ScratchPass},
};
use crate::{error::Result, geometry::Area, handle::Key, limits::MAX_SCRATCH_PASSES};

/// What the passes that are listed so far read.
struct ReadAreas {
    screen: Area,
    /// Of the image of each of the effect's passes.
    images: [Area; MAX_SCRATCH_PASSES as usize],
}

impl Painter<'_> {
    /// Lists all the passes for the draw that was just listed at `consumer`, which covers `writes`.
    /// Returns what it and they read of the screen. Their shapes get `tilt`.
    #[cold]
    pub(super) fn add_scratch_passes(
        &mut self,
        passes: &[Draw<'_>],
        draw: &Draw<'_>,
        consumer: u32,
        writes: Area,
        tilt: Option<Tilt>,
    ) -> Result<Area> {
        let size = self.view.size;
        let mut read = ReadAreas { screen: Area::NONE, images: [Area::NONE; _] };
        self.list.may_sample_images = true;
        self.add_reads(&mut read, draw, writes, consumer);

        for (index, pass) in passes.iter().enumerate().rev() {
            let placed = match tilt.filter(|_| pass.shape != Shape::Full) {
                Some(tilt) => self.add_tilted_instances(pass, tilt, false)?,
                None => flat::place(self.list, pass, self.view.transform_of(pass), size, 0.0)?,
            };
            let area = read.images[index];
            if area.is_empty() {
                continue;
            }
            let placed = placed.filter(|it| !it.area.intersection(&area).is_empty());
            let is_screen_read = pass.reads != Reads::Nothing || pass.levels.is_some();
            self.list.scratch.passes.push(ScratchPass {
                kind: ScratchKind::Effect,
                consumer,
                draw: placed.as_ref().map(|_| self.list.draws.len() as u32),
                screen: is_screen_read.then_some(InputImage::Screen),
                image: InputImage::Scratch(index as u32),
                size,
                room: size,
                area,
            });
            if let Some(placed) = placed {
                let shader = self.shader_key(pass)?;
                let mut pass = *pass;
                let raster = Raster { is_tilted: placed.tilt.is_some(), ..Raster::FLAT };
                if raster.is_tilted {
                    pass.distrust_read_rect();
                }
                self.map_lengths(&mut pass, shader);
                self.add_draw(&pass, shader, &placed, raster, Area::of_size(self.view.size))?;
                self.add_reads(&mut read, &pass, placed.area.intersection(&area), consumer);
            }
        }
        self.list.check_room_for(0)?;
        Ok(read.screen)
    }

    /// Notes what the draw that was listed last reads when it covers `writes`, and lists its filters.
    fn add_reads(&mut self, read: &mut ReadAreas, draw: &Draw<'_>, writes: Area, consumer: u32) {
        let size = self.view.size;
        read.screen = read.screen.union(&read_area(draw.reads, writes, size));
        let shader = self.list.draws.last().map(|record| &self.resources.shaders[record.shader]);
        let helpers = if shader.is_some_and(|it| it.differentiates_reads) { 1.0 } else { 0.0 };
        let reads = if draw.reads == Reads::Nothing { Reads::Within(helpers) } else { draw.reads };
        let sampled = read_area(reads, writes, size);

        let Some(record) = self.list.draws.last() else { return };
        let (inputs, reader) = (record.inputs.clone(), record.shader);
        let recipe = self.level_recipe(reader);
        let mut filters = self.filters_for(reader, consumer);
        for index in inputs {
            let Input { slot, image } = filters.list.inputs[index as usize];
            let of_screen = match (slot, image) {
                (_, InputImage::Screen) => sampled,
                (BLURRED_SLOT, _) => draw.gaussian().add_passes(&mut filters, image, sampled),
                (LEVELS_SLOT, _) => {
                    let highest = draw.highest_level(size).ceil() as u32;
                    levels::add_passes(&mut filters, recipe, image, highest, sampled)
                        .union(&sampled)
                }
                (_, InputImage::Scratch(pass)) => {
                    let of_image = &mut read.images[pass as usize];
                    *of_image = of_image.union(&sampled);
                    continue;
                }
                _ => continue,
            };
            read.screen = read.screen.union(&of_screen);
        }
    }

    /// What lists the filters that the shader `reader` needs, for the draw at `consumer`.
    pub(super) fn filters_for(&mut self, reader: Key, consumer: u32) -> Filters<'_> {
        let blurs_stored_values = self.resources.shaders[reader].blurs_stored_values;
        Filters {
            list: self.list,
            shader: self.resources.filter,
            consumer,
            screen: Plane::whole(InputImage::Screen, self.view.size),
            sub_texels: self.view.sub_texels,
            blur_decodes: !self.view.encoding.is_linear() && !blurs_stored_values,
        }
    }

    pub(super) fn level_recipe(&self, reader: Key) -> Recipe {
        Recipe {
            kind: self.resources.shaders[reader].level_kind,
            encoding: self.view.encoding,
            godot_shader: self.resources.godot_level_filter,
        }
    }
}
