//! Lays out a recording's steps, copies and passes in order.

use std::ops::Range;

use super::{
    CopyMode, Load, Op, Pass, PassRole, PlannedDraw, Schedule, Scope,
    depth::{self, DepthUse, OwnDepth},
    depth_order::{DepthCopies, DepthCopy},
    inside::copies_depth,
    mask::Mask,
    refusals::Refusals,
    route,
    schedule::LentDepth,
    waves::WaveEntry,
};
use crate::{
    draw::{DrawList, Footprint, HostStates, ImageState, InputImage, Owner, ResolvedView},
    error::Result,
    geometry::Area,
    resources::{Copiers, CopyTo, Image, ImageSpec, Resources, TargetDesc, depth_aspects},
};

/// The view block of the target's viewport, which every plan starts with.
pub(super) const TARGET_BLOCK: usize = 0;

impl Schedule {
    /// Plans `list`, and adds to it the draws that the plan itself needs.
    pub fn build(
        &mut self,
        list: &mut DrawList,
        resources: &Resources,
        view: &ResolvedView,
        target_states: HostStates,
        mode: CopyMode,
    ) -> Result<()> {
        self.clear();
        list.show_final_canvases(&resources.canvases);
        route::carry_alpha_where_it_pays(list, view);
        if let Some(inside) = &view.inside {
            Refusals { list, resources, view, inside }.check(mode, &mut self.waves.history)?;
            self.waves.assign_one(&list.footprints, view.size, copies_depth(view, inside));
        } else {
            let in_place = depth::can_sample_in_place(view);
            self.waves.assign(&mut list.footprints, view.size, mode, in_place);
        }
        let waves = std::mem::take(&mut self.waves);
        self.view_blocks.push(view.block(view.viewport()));

        let target = Image::Target(view.target_key);
        let depth = view.depth_states.map(|states| (Image::Depth(view.target_key), states));
        let lent = [view.source, view.screen_copy, view.scene_depth(), view.reactive_mask]
            .into_iter()
            .flatten();
        let hosts_images = [(target, target_states)]
            .into_iter()
            .chain(depth)
            .chain(lent.map(|lent| (Image::Target(lent.key), lent.states)));
        hosts_images.clone().for_each(|(image, states)| self.assume(image, states.entry));
        self.host_images.extend(hosts_images.clone());

        self.source = view.source.map(|lent| Image::Target(lent.key));
        self.lent_screen_copy = view.screen_copy.map(|lent| Image::Target(lent.key));
        self.scene_depth = view.scene_depth().map(|lent| LentDepth {
            image: Image::Target(lent.key),
            state: match depth_aspects(resources.targets[lent.key].format) {
                Some(_) => ImageState::DEPTH_READ_ONLY,
                None => ImageState::SHADER_READ,
            },
        });
        let is_once_inside = mode == CopyMode::Once && view.inside.is_some();
        self.reactive_mask = view.reactive_mask.map(|lent| Image::Target(lent.key));
        let mut builder = Builder {
            picture: self.source.unwrap_or(target),
            screen_copy: self.lent_screen_copy,
            out: self,
            list,
            resources,
            view,
            // The one copy need only hold what is read.
            mode: if is_once_inside { CopyMode::Planned } else { mode },
            may_blends_overlap: is_once_inside,
            depth_copies: &waves.depth_copies,
            target,
            drawn_on: target,
            working_image: None,
            depth_copy: None,
            blend_images: [None; _],
            own_depth: None,
            mask: view.reactive_mask.map(|lent| Mask::new(lent, &waves.entries)),
        };
        builder.steps();
        match &view.inside {
            Some(inside) => builder.inside(&waves.entries, inside, target_states.exit),
            None => builder.waves(&waves.entries),
        }
        builder.finish_mask();

        for (image, states) in hosts_images {
            if !self.is_left_to_host(image) {
                self.need(image, states.exit);
            }
        }
        self.flush();
        self.waves = waves;
        Ok(())
    }

    /// Whether it is an attachment of the host's pass, which may leave it in any state.
    pub(super) fn is_left_to_host(&self, image: Image) -> bool {
        let mut passes = self.passes.iter().rev();
        let is_last = self.passes.last().is_some_and(|pass| pass.role == PassRole::Host);
        passes.find(|pass| pass.role != PassRole::Mask).is_some_and(|pass| {
            // Passes for the mask that follow it take depth back.
            let is_depth = is_last && pass.depth.is_some_and(|depth| depth.image == image);
            pass.role == PassRole::Host && (pass.color == image || is_depth)
        })
    }

    /// Lists a new transient, which holds whatever an earlier recording left in it.
    pub(super) fn add_transient(&mut self, spec: ImageSpec<'static>) -> Image {
        let image = Image::Transient(self.transients.len() as u32);
        let state = if spec.is_depth_buffer() {
            ImageState::DISCARDED_DEPTH
        } else {
            ImageState::DISCARDED
        };
        self.transients.push(spec);
        self.assume(image, state);
        image
    }
}

pub(super) struct Builder<'a> {
    pub out: &'a mut Schedule,
    pub list: &'a mut DrawList,
    pub resources: &'a Resources,
    pub view: &'a ResolvedView,
    pub mode: CopyMode,
    pub may_blends_overlap: bool,
    pub depth_copies: &'a DepthCopies,
    pub target: Image,
    /// What holds the picture so far.
    pub picture: Image,
    /// What the next wave draws on. If the picture is elsewhere, that wave copies it there first.
    pub drawn_on: Image,
    /// Each is listed when it is first needed.
    pub screen_copy: Option<Image>,
    pub working_image: Option<Image>,
    pub depth_copy: Option<Image>,
    pub blend_images: [Option<Image>; Copiers::BLEND_OPERATIONS],
    pub own_depth: Option<OwnDepth>,
    pub mask: Option<Mask<'a>>,
}

/// What the draws of a wave do between them.
pub(super) struct WaveSummary {
    pub writes: Area,
    pub reads_screen: bool,
    pub reads_depth: bool,
    pub writes_depth: bool,
    pub has_depth_attached: bool,
    pub blends_apart: bool,
}

/// A pass in the target's viewport.
pub(super) struct WavePass {
    pub role: PassRole,
    pub color: Image,
    pub area: Area,
    pub load: Load,
    pub draws: Range<usize>,
    pub depth: DepthUse,
}

impl WaveSummary {
    #[inline]
    pub fn of<'a>(footprints: impl Iterator<Item = &'a Footprint>) -> Self {
        let mut wave = Self {
            writes: Area::NONE,
            reads_screen: false,
            reads_depth: false,
            writes_depth: false,
            has_depth_attached: false,
            blends_apart: false,
        };
        for footprint in footprints {
            wave.writes = wave.writes.union(&footprint.writes);
            wave.reads_screen |= !footprint.reads.is_empty();
            wave.reads_depth |= !footprint.depth_reads.is_empty();
            wave.writes_depth |= footprint.writes_depth;
            wave.has_depth_attached |= footprint.has_depth_attached;
            wave.blends_apart |= footprint.blends_apart;
        }
        wave
    }
}

impl Builder<'_> {
    fn waves(&mut self, entries: &[WaveEntry]) {
        self.add_own_depth(entries);
        let waves = entries.chunk_by(|one, other| one.wave() == other.wave());
        let first_on_target = self.first_wave_on_target(waves.clone());
        let mut waves = waves.peekable();
        while let Some(entries) = waves.next() {
            self.drawn_on = match waves.peek() {
                Some(next) if entries[0].wave() < first_on_target => {
                    self.intermediate_image(entries, next)
                }
                _ => self.target,
            };
            self.wave(entries);
        }
        if self.picture != self.target && !self.view.viewport().is_empty() {
            self.wave(&[]);
        }
    }

    fn wave(&mut self, entries: &[WaveEntry]) {
        let summary = WaveSummary::of(footprints(self.list, entries));
        self.out.ops.push(Op::Begin(Scope::Wave(self.out.stats.waves)));
        self.out.stats.waves += 1;
        // The last wave may have no draws, and only bring the picture to the target.
        let wave = entries.first().map_or(u32::MAX, |entry| entry.wave());
        let depth = DepthUse {
            is_attached: summary.has_depth_attached,
            is_written: summary.writes_depth,
            is_sampled: summary.reads_depth && self.samples_depth_in_place(summary.writes_depth),
            is_last: self.is_last_use_of_depth(wave),
        };
        if summary.reads_depth {
            self.clear_own_depth();
        }
        let screen = self.copy_for_wave(entries, &summary, self.depth_copies.before(wave));
        self.out.scratch_passes(self.list, self.view, self.mode, entries, screen);
        if summary.blends_apart {
            self.blend_passes(entries, screen, DepthUse { is_last: false, ..depth });
        }
        let is_last = depth.is_last && self.mask.is_none();
        self.draw_wave(entries, &summary, screen, DepthUse { is_last, ..depth });
        self.out.ops.push(Op::End);
        self.mark_wave(entries.len(), screen, depth);
    }

    /// Copies what a wave reads and cannot sample in place. Returns the image that is its screen.
    #[inline]
    pub(super) fn copy_for_wave(
        &mut self,
        entries: &[WaveEntry],
        summary: &WaveSummary,
        depth_copy: Option<&DepthCopy>,
    ) -> Image {
        let copies_screen =
            summary.reads_screen && (self.picture == self.drawn_on || !self.can_sample_picture());
        if !copies_screen && depth_copy.is_none() {
            return self.picture;
        }
        self.out.ops.push(Op::Begin(Scope::Copy));
        let screen = if copies_screen { self.copy_screen(entries) } else { self.picture };
        if let Some(copy) = depth_copy {
            self.copy_depth(copy);
        }
        self.out.ops.push(Op::End);
        screen
    }

    /// Adds the pass of a wave, whose draws sample `screen`.
    #[inline]
    fn draw_wave(
        &mut self,
        entries: &[WaveEntry],
        summary: &WaveSummary,
        screen: Image,
        depth: DepthUse,
    ) {
        let mut area = summary.writes;
        let first_draw = self.out.draws.len();
        let mut load = Load::Keep;
        if self.is_covered(entries) {
            load = Load::Discard;
        } else if self.picture != self.drawn_on {
            area = Area::of_size(self.view.size);
            load = Load::Discard;
            self.add_picture_copy();
        }
        self.picture = self.drawn_on;
        self.add_wave_draws(entries, screen, depth);
        let draws = first_draw..self.out.draws.len();
        let (role, color) = (PassRole::Wave, self.drawn_on);
        self.wave_pass(WavePass { role, color, area, load, draws, depth });
    }

    #[inline]
    pub(super) fn add_wave_draws(&mut self, entries: &[WaveEntry], screen: Image, depth: DepthUse) {
        let sampled_depth = self.sampled_depth(depth);
        for entry in entries {
            let footprint = &self.list.footprints[entry.footprint()];
            match footprint.blends_apart {
                true => self.apply_blend(*footprint, screen),
                false => self.out.add_target_draw(footprint, screen, sampled_depth),
            }
        }
        self.out.stats.draws += entries.len() as u32;
    }

    /// Adds the draw that copies the whole picture to what is drawn on.
    pub(super) fn add_picture_copy(&mut self) {
        let copiers = &self.resources.copiers;
        let copier = copiers.color(self.picture_desc(), &self.view.target, CopyTo::SamePlace);
        let draw = self.list.add_copy(copier, self.picture, Owner::NOBODY);
        let scissor = Area::of_size(self.view.size);
        self.out.draws.push(PlannedDraw { draw, scissor, screen: None, depth: None });
    }

    /// The library's images and a lent screen copy hold colour as the target does.
    pub(super) fn picture_desc(&self) -> &TargetDesc {
        match self.picture {
            Image::Target(key) if Some(self.picture) == self.out.source => {
                &self.resources.targets[key]
            }
            _ => &self.view.target,
        }
    }

    /// A pass with no draws, for depth that is read before any pass has cleared it.
    pub(super) fn clear_own_depth(&mut self) {
        if self.is_depth_uncleared() {
            self.wave_pass(WavePass {
                role: PassRole::Wave,
                color: self.drawn_on,
                area: Area::NONE,
                load: Load::Keep,
                draws: 0..0,
                depth: DepthUse { is_attached: true, ..DepthUse::default() },
            });
        }
    }

    pub(super) fn wave_pass(&mut self, pass: WavePass) {
        let WavePass { role, color, mut area, load, draws, depth } = pass;
        let depth = self.use_depth(depth, &mut area);
        let pass = Pass {
            role,
            color,
            load,
            depth,
            viewport: self.view.viewport(),
            area,
            view_block: TARGET_BLOCK,
            draws,
        };
        self.out.add_pass(pass, self.list);
    }
}

pub(super) fn footprints<'a>(
    list: &'a DrawList,
    entries: &'a [WaveEntry],
) -> impl Iterator<Item = &'a Footprint> + Clone {
    entries.iter().map(|entry| &list.footprints[entry.footprint()])
}

impl Schedule {
    /// Adds a draw on the target, in a wave whose draws sample these images.
    #[inline]
    pub(super) fn add_target_draw(
        &mut self,
        footprint: &Footprint,
        screen: Image,
        depth: Option<Image>,
    ) {
        let planned = |draw| PlannedDraw {
            draw,
            scissor: footprint.writes,
            screen: Some(screen).filter(|_| !footprint.reads.is_empty()),
            depth: depth.filter(|_| !footprint.depth_reads.is_empty()),
        };
        self.draws.push(planned(footprint.draw));
        if footprint.has_second_side {
            self.draws.push(planned(footprint.draw + 1));
        }
    }

    pub(super) fn add_draws(&mut self, draws: impl Iterator<Item = PlannedDraw>) -> Range<usize> {
        let first = self.draws.len();
        self.draws.extend(draws);
        first..self.draws.len()
    }

    /// Adds a pass, after one barrier for all that it reads and writes. `use_depth` has seen to depth.
    pub(super) fn add_pass(&mut self, pass: Pass, list: &DrawList) {
        self.need_sampled_images(&pass, list);
        self.need(pass.color, ImageState::COLOR_ATTACHMENT);
        self.flush();
        self.add_ready_pass(pass);
    }

    /// Has the next barrier make ready all but depth that the draws of `pass` sample.
    #[inline]
    pub(super) fn need_sampled_images(&mut self, pass: &Pass, list: &DrawList) {
        let sampled = match pass.role {
            // The passes after it can then test depth with no barrier.
            PassRole::DepthCopy { .. } => ImageState::DEPTH_READ_ONLY,
            _ => ImageState::SHADER_READ,
        };
        // Most draws sample the same screen as those before them.
        let mut ready_screen = None;
        for index in pass.draws.clone() {
            if let Some(screen) = self.draws[index].screen
                && ready_screen != Some(screen)
            {
                self.need(screen, ImageState::SHADER_READ);
                ready_screen = Some(screen);
            }
            if list.may_sample_images {
                for input in list.inputs_of(&list.draws[self.draws[index].draw as usize]) {
                    if let InputImage::Drawn(image) = input.image {
                        self.need(image, sampled);
                    }
                }
            }
        }
    }

    /// Adds a pass whose images an earlier barrier has made ready.
    pub(super) fn add_ready_pass(&mut self, pass: Pass) {
        self.ops.push(Op::Pass(self.passes.len()));
        self.stats.pass_pixels += pass.area.pixels();
        self.passes.push(pass);
        self.stats.passes += 1;
    }
}
