//! Adds draws and steps that have been checked to the list, with their inputs and blocks.

use std::ops::Range;

use ashfx_shader::bindings::{
    BLURRED_SLOT, CURVES_SLOT, CellTaps, DrawBlock, FIRST_DECODED_SLOT, FadeBlock, FadedDrawBlock,
    LEVELS_SLOT, TiltedDrawBlock,
};
use glam::{Mat4, UVec2, Vec2, Vec4};

use super::{
    Art, CellFootprint, Draw, DrawRecord, Fading, Handle, InputImage, Painter, Raster, Reads, Step,
    flat::Placed, inputs::Input, reads,
};
use crate::{
    error::{Result, check_count},
    geometry::Area,
    handle::Key,
    limits::{MAX_SIGMA, MAX_STEPS},
    resources::{Image, Shader, Side, Surface},
};

impl Painter<'_> {
    /// Turns the reads and the blur of a draw that has been checked into pixels, its helpers' too.
    #[inline(always)]
    pub(super) fn map_lengths(&self, draw: &mut Draw<'_>, shader: Key) {
        let shader = &self.resources.shaders[shader];
        if let Some(transform) = self.view.transform_of(draw) {
            if !matches!(draw.reads, Reads::Nothing | Reads::Inferred) {
                draw.reads = reads::in_pixels(draw.reads, transform, shader);
            }
            draw.blur = draw.blur.map(|sigma| (sigma * transform.scale()).min(MAX_SIGMA));
        }
        if shader.differentiates_reads {
            draw.reads = reads::with_helpers(draw.reads);
        }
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
        self.list.check_room_for(1)?;
        let program = &self.resources.shaders[shader];
        let &Shader { texture_slots, delivery, reads_draw_block, reads_quad_size, .. } = &**program;
        let (surface, reads_curves) = (program.surface, program.reads_curves);
        let reads_filtered = program.reads_filtered();
        let has_own_view = self.view.is_nested && program.reads_nest;
        let first_input = self.list.inputs.len() as u32;
        for (slot, handle) in draw.slots.iter() {
            let image = self.input_image(handle)?;
            if slot < texture_slots {
                self.list.inputs.push(Input { slot, image });
            }
        }
        if reads_curves {
            let table = self.resources.curves.texture(&mut self.resources.textures);
            self.list.inputs.push(Input { slot: CURVES_SLOT, image: InputImage::Texture(table) });
        }
        if reads_filtered {
            self.add_filter_inputs(draw, shader);
        }
        let has_cell = draw.art.is_some_and(|art| art.cell.is_some());
        let quad_size = if reads_quad_size || has_cell { placed.quad_size } else { Vec2::ZERO };
        let block = match placed.tilt {
            // It gets its block from `add_fade`.
            _ if raster.fading != Fading::Off => 0,
            Some(tilt) => {
                let draw = self.draw_block(draw, surface, first_input, quad_size);
                self.list.add_block(&TiltedDrawBlock { draw, tilt: tilt.matrix(self.list) })
            }
            None if reads_draw_block => {
                self.list.add_block(&self.draw_block(draw, surface, first_input, quad_size))
            }
            None => 0,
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
            owner: self.list.names.current,
        };
        self.list.draws.push(record);
        Ok(())
    }

    /// Gives the draw that was listed last its fade. Returns whether that took a second draw.
    #[cold]
    pub(super) fn add_fade(
        &mut self,
        draw: &Draw<'_>,
        placed: Placed,
        fade: FadeBlock,
        may_repeat: bool,
    ) -> bool {
        let last = self.list.draws.len() - 1;
        let DrawRecord { shader, ref inputs, .. } = self.list.draws[last];
        let shader = &self.resources.shaders[shader];
        let (_, second) = Fading::of(shader, self.view);
        let draw = self.draw_block(draw, shader.surface, inputs.start, placed.quad_size);
        let tilt = placed.tilt.map_or(Mat4::IDENTITY, |tilt| tilt.matrix(self.list));
        let block = FadedDrawBlock { start: TiltedDrawBlock { draw, tilt }, fade };
        self.list.draws[last].block = self.list.add_block(&block);
        let Some(fading) = second.filter(|_| may_repeat) else { return false };
        let mut repeated = self.list.draws[last].clone();
        repeated.raster.fading = fading;
        self.list.draws.push(repeated);
        true
    }

    /// For a draw whose inputs are the list's last, from `first_input` on.
    pub(super) fn draw_block(
        &self,
        draw: &Draw<'_>,
        surface: Surface,
        first_input: u32,
        quad_size: Vec2,
    ) -> DrawBlock {
        let art = draw.art.unwrap_or(&Art::PLAIN);
        let is_flat = draw.shape.surface() == Surface::Quads;
        let blurred = draw.gaussian().result_grid();
        let mut block = DrawBlock {
            cell: art.cell.map_or(Vec4::NEG_ONE, |cell| (cell.position, cell.size).into()),
            modulate: art.modulate * self.view.tint.extend(1.0),
            flips: if is_flat { Vec2::ZERO } else { art.flips() },
            linear_slots: 0,
            straight_slots: 0,
            nearest_slots: 0,
            blur_scale: blurred.scale(),
            blur_border: blurred.border() as f32,
            highest_level: draw.highest_level(self.view.size),
            near_fade: draw.near_share,
            empty_slots: u32::MAX,
            first_texture_size: Vec2::ONE,
            cell_taps: CellTaps::default(),
            vertex_offset: art.vertex_offset,
            end_padding: Vec2::ZERO,
            quad_size,
        };
        for &Input { slot, image } in &self.list.inputs[first_input as usize..] {
            let slot_bit = 1 << slot;
            let bit_if = |is_set: bool| if is_set { slot_bit } else { 0 };
            block.empty_slots &= !slot_bit;
            let InputImage::Texture(texture) = image else {
                block.straight_slots |= slot_bit;
                continue;
            };
            let texture = &self.resources.textures[texture];
            if slot == 0 {
                // The size of a lent view is not known, so it is taken to be drawn texel for pixel.
                block.first_texture_size =
                    texture.size.map_or(quad_size.max(Vec2::ONE), |size| size.as_vec2());
                if let Some((cell, sheet)) = art.cell.zip(texture.size).filter(|_| is_flat) {
                    block.cell_taps = CellFootprint::new(cell, sheet, quad_size).taps();
                }
            }
            block.linear_slots |=
                bit_if(texture.is_linear_on(surface.encoding(self.view.encoding)));
            block.linear_slots |= bit_if(texture.can_give_light()) << FIRST_DECODED_SLOT;
            block.straight_slots |= bit_if(!texture.is_premultiplied);
            block.nearest_slots |= bit_if(texture.is_nearest);
        }
        block
    }

    /// A texture, or a canvas as the steps so far leave it.
    #[inline(always)]
    fn input_image(&mut self, handle: Handle) -> Result<InputImage> {
        match handle {
            Handle::Texture(texture) => {
                self.resources.textures.key(texture.0, "texture").map(InputImage::Texture)
            }
            Handle::Scratch(pass) => Ok(InputImage::Scratch(pass)),
            Handle::Canvas(canvas) => {
                let key = self.canvas_key(canvas)?;
                let front = match self.resources.canvases.pool[key].now.front {
                    Some(front) => front,
                    // A step with no draws clears a canvas that was never drawn.
                    None => self.add_step(key, 0..0)?,
                };
                self.list.may_sample_images = true;
                Ok(InputImage::Drawn(Image::Canvas(key, front)))
            }
        }
    }

    /// Adds the blurred screen and the levels to the inputs of the draw that is being listed.
    fn add_filter_inputs(&mut self, draw: &Draw<'_>, shader: Key) {
        let shader = &self.resources.shaders[shader];
        let filters = [
            (BLURRED_SLOT, draw.blur.filter(|_| shader.reads_blurred)),
            (LEVELS_SLOT, draw.levels.filter(|_| shader.reads_levels)),
        ];
        for (slot, amount) in filters {
            let image = match amount {
                None => continue,
                Some(0.0) => InputImage::Screen,
                // A viewport of one pixel has no other level.
                _ if slot == LEVELS_SLOT && self.view.size == UVec2::ONE => InputImage::Screen,
                Some(_) => self.list.scratch.new_image(),
            };
            self.list.inputs.push(Input { slot, image });
        }
    }

    /// Returns the side that the step draws on.
    pub(super) fn add_step(&mut self, canvas: Key, draws: Range<u32>) -> Result<Side> {
        check_count("steps", self.list.steps.len() + 1, MAX_STEPS)?;
        let side = self.resources.canvases.change(canvas, self.canvas_mark).flip();
        self.list.steps.push(Step { canvas, side, draws, owner: self.list.names.current });
        Ok(side)
    }
}
