//! The draws of one recording, as plain data. Its memory is kept from frame to frame.

use std::ops::Range;

use ashfx_shader::{bindings::BLOCK_ALIGNMENT, link::Delivery};
use glam::UVec2;

use super::{
    Footprint, InputImage, Instance, Names, Owner, Raster, Survey, findings::Inference,
    inputs::Input, instance::QuadInstance, notes::Note, scratch_list::ScratchList, shakes::Shakes,
};
use crate::{
    error::{Result, check_count},
    geometry::Area,
    handle::Key,
    limits::MAX_DRAWS,
    resources::{Canvases, Copier, Image, Resources, Side},
};

#[derive(Clone, Copy)]
pub(crate) enum Geometry {
    Rectangles { first: u32, count: u32 },
    Ring { instance: u32 },
    Mesh { mesh: Key, instance: u32 },
    Strips { vertices: u32, count: u32 },
    // These two are generated. Their `GeneratedBlock` is at `blocks` in `spilled_bytes`, before their data.
    Pieces { segments: u32, count: u32, blocks: u32 },
    Copies { mesh: Key, count: u32, blocks: u32 },
}

#[derive(Clone)]
pub(crate) struct DrawRecord {
    pub shader: Key,
    pub variant: u32,
    pub geometry: Geometry,
    pub raster: Raster,
    /// Into `DrawList::inputs`. Empty slots have none.
    pub inputs: Range<u32>,
    /// Where its parameters start in `push_bytes` or `spilled_bytes`, as its shader takes them.
    pub parameters: u32,
    /// Where its `DrawBlock` starts in `spilled_bytes`, if its shader reads one.
    pub block: u32,
    /// The same for its `ViewBlock`, unless that is its pass's.
    pub view_block: Option<u32>,
    pub owner: Owner,
}

/// One pass that redraws a canvas.
pub(crate) struct Step {
    pub canvas: Key,
    pub side: Side,
    /// Into `DrawList::draws`.
    pub draws: Range<u32>,
    pub owner: Owner,
}

impl Step {
    /// What it draws on.
    pub fn image(&self) -> Image {
        Image::Canvas(self.canvas, self.side)
    }
}

#[derive(Default)]
pub(crate) struct DrawList {
    /// Those on the target and those of steps and scratch passes, and after them the planner's own.
    pub draws: Vec<DrawRecord>,
    /// One for each draw on the target.
    pub footprints: Vec<Footprint>,
    pub steps: Vec<Step>,
    pub scratch: ScratchList,
    pub inference: Inference,
    pub shakes: Shakes,
    pub inputs: Vec<Input>,
    /// False where all inputs are textures, which lets the planner skip them.
    pub may_sample_images: bool,
    pub instances: Vec<Instance>,
    pub push_bytes: Vec<u8>,
    /// Large parameters and other blocks. Each is padded, so that the next can be bound where it starts.
    pub spilled_bytes: Vec<u8>,
    pub names: Names,
    /// They are kept from one recording of a frame to the next.
    pub notes: Vec<Note>,
    /// Whether there was a mesh or strips, even if they did not show.
    pub was_given_3d: bool,
    /// The first of `draws` that needs depth attached.
    pub first_depth_draw: Option<usize>,
    /// Only a warm-up's list has one.
    pub survey: Option<Box<Survey>>,
}

/// The lengths of a list, to go back to.
#[derive(Clone, Copy, Default)]
pub(crate) struct Lengths {
    draws: usize,
    footprints: usize,
    steps: usize,
    scratch_passes: usize,
    shakes: Shakes,
    inputs: usize,
    instances: usize,
    push_bytes: usize,
    spilled_bytes: usize,
    notes: usize,
}

impl DrawList {
    /// A quad over the viewport, which is the first instance of every list.
    pub(super) const WHOLE_VIEWPORT: Geometry = Geometry::Rectangles { first: 0, count: 1 };

    pub fn clear(&mut self) {
        self.notes.retain(Note::outlasts_recording);
        self.truncate(Lengths { notes: self.notes.len(), ..Lengths::default() });
        self.scratch.clear();
        self.inference.clear();
        self.may_sample_images = false;
        self.was_given_3d = false;
        self.names.clear();
        self.instances.push(QuadInstance::WHOLE_VIEWPORT.into());
    }

    #[inline]
    pub fn mark(&self) -> Lengths {
        Lengths {
            draws: self.draws.len(),
            footprints: self.footprints.len(),
            steps: self.steps.len(),
            scratch_passes: self.scratch.passes.len(),
            shakes: self.shakes,
            inputs: self.inputs.len(),
            instances: self.instances.len(),
            push_bytes: self.push_bytes.len(),
            spilled_bytes: self.spilled_bytes.len(),
            notes: self.notes.len(),
        }
    }

    pub fn truncate(&mut self, mark: Lengths) {
        self.draws.truncate(mark.draws);
        self.footprints.truncate(mark.footprints);
        self.steps.truncate(mark.steps);
        let findings = &mut self.inference.findings;
        findings.truncate(findings.partition_point(|it| (it.draw as usize) < mark.draws));
        self.scratch.passes.truncate(mark.scratch_passes);
        self.shakes = mark.shakes;
        self.inputs.truncate(mark.inputs);
        self.instances.truncate(mark.instances);
        self.push_bytes.truncate(mark.push_bytes);
        self.spilled_bytes.truncate(mark.spilled_bytes);
        self.notes.truncate(mark.notes);
        self.first_depth_draw = self.first_depth_draw.filter(|&first| first < mark.draws);
    }

    /// Checks that `more` draws fit. The shakes' is listed last, so its room is kept.
    #[inline(always)]
    pub(super) fn check_room_for(&self, more: usize) -> Result<()> {
        let kept = usize::from(self.shakes.needs_draw());
        check_count("draws", self.draws.len() + kept + more, MAX_DRAWS)
    }

    /// `None` for a draw that is not on the target.
    pub fn footprint_of(&self, draw: u32) -> Option<&Footprint> {
        // They are in the order of their draws, but for that of the shakes.
        let (before, rest) = self.footprints.split_at(self.shakes.place);
        let (at, after) = rest.split_at(rest.len().min(1));
        [before, at, after]
            .into_iter()
            .find_map(|sorted| sorted.get(sorted.binary_search_by_key(&draw, |it| it.draw).ok()?))
    }

    #[inline]
    pub fn inputs_of(&self, draw: &DrawRecord) -> &[Input] {
        &self.inputs[draw.inputs.start as usize..draw.inputs.end as usize]
    }

    /// Returns the value for `DrawRecord::parameters`.
    #[inline]
    pub(super) fn add_parameters(&mut self, block: &[u8], delivery: Delivery) -> u32 {
        let bytes = match delivery {
            Delivery::PushConstants => &mut self.push_bytes,
            Delivery::Spilled => &mut self.spilled_bytes,
        };
        let start = bytes.len();
        bytes.extend_from_slice(block);
        if delivery == Delivery::Spilled {
            bytes.resize(bytes.len().next_multiple_of(BLOCK_ALIGNMENT), 0);
        }
        start as u32
    }

    /// Returns where a `DrawBlock` or a `ViewBlock` starts. Draws in a row often share one.
    pub(super) fn add_block(&mut self, block: &impl bytemuck::NoUninit) -> u32 {
        let bytes = bytemuck::bytes_of(block);
        let holds_it = |&start: &u32| {
            self.spilled_bytes.get(start as usize..).is_some_and(|it| it.starts_with(bytes))
        };
        let last = self.spilled_bytes.len().saturating_sub(BLOCK_ALIGNMENT) as u32;
        // A generated shape's data comes between its block and that of the draw before.
        let of_last_draw = self.draws.last().map_or(0, |draw| draw.block);
        let shared = [last, of_last_draw].into_iter().find(holds_it);
        shared.unwrap_or_else(|| self.add_parameters(bytes, Delivery::Spilled))
    }

    /// Repeats the last draw, for the faces that it left out.
    #[cold]
    pub(super) fn add_other_side(&mut self) {
        let mut other = self.draws[self.draws.len() - 1].clone();
        other.raster.cull = other.raster.cull.mirrored();
        self.draws.push(other);
    }

    /// Adds a draw of the planner's own, over the whole viewport and with `image` in slot 0.
    /// Returns its place in `draws`.
    pub fn add_copy(&mut self, copier: Copier, image: Image, owner: Owner) -> u32 {
        let input = self.inputs.len() as u32;
        self.may_sample_images = true;
        self.inputs.push(Input { slot: 0, image: InputImage::Drawn(image) });
        self.draws.push(DrawRecord {
            raster: Raster::FLAT,
            shader: copier.shader,
            variant: copier.variant,
            geometry: Self::WHOLE_VIEWPORT,
            inputs: input..input + 1,
            parameters: 0,
            block: 0,
            view_block: None,
            owner,
        });
        self.draws.len() as u32 - 1
    }

    /// Shrinks a draw of the planner's own to `area`, in a viewport of `size`. A scissor is not enough:
    /// on a multisampled target, Mesa 22.3 lets some samples beyond its edge through.
    pub fn confine(&mut self, draw: u32, area: Area, size: UVec2) {
        let extent = [area.min, area.max].map(|corner| corner.as_vec2() / size.as_vec2());
        let first = self.instances.len() as u32;
        self.instances.push(QuadInstance { extent, ..QuadInstance::WHOLE_VIEWPORT }.into());
        self.draws[draw as usize].geometry = Geometry::Rectangles { first, count: 1 };
    }

    /// All steps run first, so a draw on the target sees each canvas as the last of them leaves it.
    pub fn show_final_canvases(&mut self, canvases: &Canvases) {
        if self.steps.is_empty() {
            return;
        }
        let of_passes = self.scratch.passes.iter().filter_map(|pass| pass.draw);
        for draw in self.footprints.iter().map(|it| it.draw).chain(of_passes) {
            for index in self.draws[draw as usize].inputs.clone() {
                let image = &mut self.inputs[index as usize].image;
                if let InputImage::Drawn(Image::Canvas(canvas, side)) = image
                    && let Some(front) = canvases.pool[*canvas].now.front
                {
                    *side = front;
                }
            }
        }
    }

    /// The images of canvases that it draws on or samples, with repeats.
    pub fn canvas_images(&self) -> impl Iterator<Item = Image> {
        let sampled = self.inputs.iter().filter_map(|input| match input.image {
            InputImage::Drawn(image @ Image::Canvas(..)) => Some(image),
            _ => None,
        });
        self.steps.iter().map(Step::image).chain(sampled)
    }

    /// The name of a draw's shader.
    pub fn shader_name<'a>(&self, draw: u32, resources: &'a Resources) -> &'a str {
        let shader = resources.shaders.get(self.draws[draw as usize].shader);
        shader.map_or("removed shader", |shader| &shader.name)
    }
}
