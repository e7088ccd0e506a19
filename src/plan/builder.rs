//! Lays out a recording's steps, copies and passes in order.

use std::ops::Range;

use super::{
    CopyMode, DepthAttachment, Load, Op, Pass, PassRole, PlannedDraw, Schedule, Scope, Store,
    grid::Grid, transients, waves::Place,
};
use crate::{
    draw::{DrawList, Footprint, HostStates, ImageState, ResolvedView, Source},
    geometry::Area,
    resources::{Image, ImageSpec, Resources},
};

/// The view block of the target's viewport, which every plan starts with.
const TARGET_BLOCK: usize = 0;

impl Schedule {
    /// Plans `list`, and adds to it the draws that the plan itself needs.
    pub fn build(
        &mut self,
        list: &mut DrawList,
        resources: &Resources,
        view: &ResolvedView,
        target_states: HostStates,
        mode: CopyMode,
    ) {
        self.clear();
        list.show_final_canvases(&resources.canvases);
        let mut waves = std::mem::take(&mut self.waves);
        waves.assign(&list.footprints, view.size, mode);
        self.view_blocks.push(view.block(view.viewport()));

        let target = Image::Target(view.target_key);
        let host_depth = Image::Depth(view.target_key);
        self.assume(target, target_states.entry);
        if let Some(states) = view.depth_states {
            self.assume(host_depth, states.entry);
        }

        let mut builder = Builder {
            out: self,
            list,
            resources,
            view,
            mode,
            target,
            screen_copy: None,
            depth_copy: None,
            own_depth: None,
        };
        builder.lend_depth(&waves.places);
        builder.steps();
        for places in waves.places.chunk_by(|one, other| one.wave() == other.wave()) {
            builder.wave(places);
        }

        self.need(target, target_states.exit);
        if let Some(states) = view.depth_states {
            self.need(host_depth, states.exit);
        }
        self.flush();
        self.waves = waves;
    }

    /// Lists a new transient, which holds whatever an earlier recording left in it.
    fn add_transient(&mut self, spec: ImageSpec<'static>) -> Image {
        let image = Image::Transient(self.transients.len() as u32);
        let state =
            if spec.is_depth_buffer() { ImageState::SPENT_DEPTH } else { ImageState::SPENT };
        self.transients.push(spec);
        self.assume(image, state);
        image
    }
}

struct Builder<'a> {
    out: &'a mut Schedule,
    list: &'a mut DrawList,
    resources: &'a Resources,
    view: &'a ResolvedView,
    mode: CopyMode,
    target: Image,
    /// Each is listed when it is first needed.
    screen_copy: Option<Image>,
    depth_copy: Option<Image>,
    own_depth: Option<OwnDepth>,
}

/// The library's depth buffer, for 3D draws on a target that has none.
struct OwnDepth {
    image: Image,
    /// All that draws test or read, until a pass has cleared it.
    uncleared: Option<Area>,
    /// After this wave its contents are not needed.
    last_wave: u32,
}

impl Builder<'_> {
    fn lend_depth(&mut self, places: &[Place]) {
        if self.list.first_depth_draw.is_none() || self.view.target.depth.is_some() {
            return;
        }
        let mut used = Area::NONE;
        let mut last_wave = 0;
        for place in places {
            let footprint = &self.list.footprints[place.footprint()];
            if footprint.tests_depth {
                used = used.union(&footprint.writes);
                last_wave = place.wave();
            }
            if footprint.reads_depth {
                used = used.union(&footprint.reads);
                last_wave = place.wave();
            }
        }
        let image = self.out.add_transient(transients::depth_buffer(&self.view.target));
        self.own_depth = Some(OwnDepth { image, uncleared: Some(used), last_wave });
    }

    fn steps(&mut self) {
        let list = &*self.list;
        for run in list.steps.chunk_by(|one, other| one.effect == other.effect) {
            self.out.ops.push(Op::Begin(Scope::Steps { effect: run[0].effect }));
            for step in run {
                let image = Image::Canvas(step.canvas, step.side);
                let whole = Area::of_size(self.resources.canvases.pool[step.canvas].desc.size);
                let block = self.view.block(whole);
                if self.out.view_blocks.last() != Some(&block) {
                    self.out.view_blocks.push(block);
                }
                let draws = self.out.add_draws(step.draws.clone().map(|draw| PlannedDraw {
                    draw,
                    scissor: whole,
                    screen: None,
                    depth: None,
                }));
                let pass = Pass {
                    role: PassRole::Step { effect: step.effect },
                    color: image,
                    load: Load::Clear,
                    depth: None,
                    viewport: whole,
                    area: whole,
                    view_block: self.out.view_blocks.len() - 1,
                    draws,
                };
                self.out.assume(image, ImageState::SPENT);
                self.out.add_pass(pass, list);
                self.out.rest(image);
            }
            self.out.ops.push(Op::End);
        }
        self.out.stats.steps = list.steps.len() as u32;
    }

    fn wave(&mut self, places: &[Place]) {
        let mut area = Area::NONE;
        let mut reads_screen = false;
        let mut depth_reader = None;
        for footprint in footprints(self.list, places) {
            area = area.union(&footprint.writes);
            reads_screen |= !footprint.reads.is_empty();
            if footprint.reads_depth {
                depth_reader = Some(footprint.draw);
            }
        }
        self.out.ops.push(Op::Begin(Scope::Wave(self.out.stats.waves)));
        self.out.stats.waves += 1;

        if depth_reader.is_some() {
            self.clear_own_depth();
        }
        if reads_screen {
            self.out.ops.push(Op::Begin(Scope::Copy));
            self.copy_screen(places);
            if let Some(reader) = depth_reader {
                self.copy_depth(places, reader);
            }
            self.out.ops.push(Op::End);
        }

        let draws = self.out.add_draws(footprints(self.list, places).map(|it| PlannedDraw {
            draw: it.draw,
            scissor: it.writes,
            screen: self.screen_copy.filter(|_| !it.reads.is_empty()),
            depth: self.depth_copy.filter(|_| it.reads_depth),
        }));
        let is_depth_spent =
            self.own_depth.as_ref().is_some_and(|own| own.last_wave <= places[0].wave());
        self.draw_on_target(area, draws, if is_depth_spent { Store::Discard } else { Store::Keep });
        self.out.stats.draws += places.len() as u32;
        self.out.ops.push(Op::End);
    }

    /// A pass with no draws, for depth that is read before any pass has cleared it.
    fn clear_own_depth(&mut self) {
        if self.own_depth.as_ref().is_some_and(|own| own.uncleared.is_some()) {
            self.draw_on_target(Area::NONE, 0..0, Store::Keep);
        }
    }

    fn draw_on_target(&mut self, area: Area, draws: Range<usize>, depth_store: Store) {
        // Only the render area is cleared, so the first pass takes in all later uses of depth too.
        let to_clear = self.own_depth.as_mut().and_then(|own| own.uncleared.take());
        // Depth is attached in every wave or in none, so that a draw's pipeline does not depend on
        // what shares its wave. Two pipelines need not round alike, and on lavapipe they do not.
        let depth = self.list.first_depth_draw.map(|_| DepthAttachment {
            image: self.depth_buffer(),
            load: if to_clear.is_some() { Load::Clear } else { Load::Keep },
            store: depth_store,
        });
        let pass = Pass {
            role: PassRole::Wave,
            color: self.target,
            load: Load::Keep,
            depth,
            viewport: self.view.viewport(),
            area: to_clear.map_or(area, |to_clear| area.union(&to_clear)),
            view_block: TARGET_BLOCK,
            draws,
        };
        self.out.add_pass(pass, self.list);
    }

    fn depth_buffer(&self) -> Image {
        self.own_depth.as_ref().map_or(Image::Depth(self.view.target_key), |own| own.image)
    }

    fn copy_screen(&mut self, places: &[Place]) {
        let copy = *self.screen_copy.get_or_insert_with(|| {
            self.out.add_transient(transients::screen_copy(&self.view.target, self.view.size))
        });
        if self.mode == CopyMode::ShowReach {
            self.out.need(copy, ImageState::TRANSFER_DST);
            self.out.flush();
            self.out.ops.push(Op::Clear(copy));
        }
        let regions = self.regions(places, |footprint| !footprint.reads.is_empty());
        let pixels: u64 = self.out.regions[regions.clone()].iter().map(Area::pixels).sum();
        self.out.stats.copied_pixels += pixels;

        self.out.need(self.target, ImageState::TRANSFER_SRC);
        self.out.need(copy, ImageState::TRANSFER_DST);
        self.out.flush();
        let origin = self.view.origin;
        self.out.ops.push(Op::Copy { from: self.target, origin, to: copy, regions });
        self.out.rest(copy);
    }

    /// A pass, because a transfer can neither resolve depth nor copy it to a colour image.
    /// `reader` is one of the draws that it is for.
    fn copy_depth(&mut self, places: &[Place], reader: u32) {
        let copy = *self
            .depth_copy
            .get_or_insert_with(|| self.out.add_transient(transients::depth_copy(self.view.size)));
        let program = self.resources.depth_copiers.for_samples(self.view.target.samples);
        let effect = self.list.draws[reader as usize].effect;
        let draw = self.list.add_filter(program, self.depth_buffer(), effect);

        let regions = self.regions(places, |footprint| footprint.reads_depth);
        let first = self.out.draws.len();
        let mut area = Area::NONE;
        for &scissor in &self.out.regions[regions.clone()] {
            area = area.union(&scissor);
            self.out.draws.push(PlannedDraw { draw, scissor, screen: None, depth: None });
        }
        let pass = Pass {
            role: PassRole::DepthCopy { regions },
            color: copy,
            load: Load::Discard,
            depth: None,
            viewport: Area::of_size(self.view.size),
            area,
            view_block: TARGET_BLOCK,
            draws: first..self.out.draws.len(),
        };
        self.out.add_pass(pass, self.list);
        self.out.rest(copy);
    }

    /// Lists the regions to copy for those draws of a wave that `is_reader` picks.
    fn regions(
        &mut self,
        places: &[Place],
        is_reader: impl Fn(&&Footprint) -> bool + Clone,
    ) -> Range<usize> {
        let first = self.out.regions.len();
        let areas = footprints(self.list, places).filter(is_reader).map(|it| it.reads);
        match self.mode {
            CopyMode::EveryDraw | CopyMode::Once => {
                self.out.regions.push(Area::of_size(self.view.size));
            }
            _ => self.out.merger.cover(Grid::over(self.view.size), areas, &mut self.out.regions),
        }
        first..self.out.regions.len()
    }
}

fn footprints<'a>(
    list: &'a DrawList,
    places: &'a [Place],
) -> impl Iterator<Item = &'a Footprint> + Clone {
    places.iter().map(|place| &list.footprints[place.footprint()])
}

impl Schedule {
    fn add_draws(&mut self, draws: impl Iterator<Item = PlannedDraw>) -> Range<usize> {
        let first = self.draws.len();
        self.draws.extend(draws);
        first..self.draws.len()
    }

    /// Adds a pass, after one barrier for all that it reads and writes.
    fn add_pass(&mut self, pass: Pass, list: &DrawList) {
        // Most draws sample the same screen as those before them.
        let mut ready_screen = None;
        for index in pass.draws.clone() {
            if let Some(screen) = self.draws[index].screen
                && ready_screen != Some(screen)
            {
                self.need(screen, ImageState::SHADER_READ);
                ready_screen = Some(screen);
            }
            if let Some(depth) = self.draws[index].depth {
                self.need(depth, ImageState::SHADER_READ);
            }
            if list.may_sample_images {
                for input in list.inputs_of(&list.draws[self.draws[index].draw as usize]) {
                    if let Source::Image(image) = input.source {
                        self.need(image, ImageState::SHADER_READ);
                    }
                }
            }
        }
        self.need(pass.color, ImageState::COLOR_ATTACHMENT);
        if let Some(depth) = pass.depth {
            self.need(depth.image, ImageState::DEPTH_ATTACHMENT);
        }
        self.flush();
        self.ops.push(Op::Pass(self.passes.len()));
        self.passes.push(pass);
        self.stats.passes += 1;
    }
}
