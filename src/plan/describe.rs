//! Cuts a schedule into the passes that a host sees, and lists what each does with its images.

use std::{fmt::Display, ops::Range};

use ash::vk::{self, ImageLayout, ImageUsageFlags as Usage};

use super::{
    Load, Op, Pass, PassRole, Schedule, Scope, Store,
    description::{Description, ImageFacts, ImageRole, ImageUse, PassKind, PlanImage},
};
use crate::{
    draw::{DrawList, ImageState, InputImage, ResolvedView, ScratchKind},
    geometry::Area,
    handle::{Key, TextureId},
    resources::{Image, ImageSpec, Resources},
};

/// What only the device knows of a plan. Without one it is all empty.
#[derive(Default)]
pub(crate) struct DeviceFacts {
    /// Those that the plan uploads come first.
    pub textures: Vec<TextureFacts>,
    /// For each of `DrawList::inputs` that is a texture of a planned draw, its place in `textures`.
    pub texture_of_input: Vec<usize>,
    pub canvases: Vec<(Image, ImageFacts)>,
    pub own_depth_format: Option<vk::Format>,
    pub is_timed: bool,
}

/// One image of a texture.
pub(crate) struct TextureFacts {
    /// `None` for what stands in the bindings that a draw leaves empty.
    pub key: Option<Key>,
    pub facts: ImageFacts,
    pub is_uploaded: bool,
}

/// How far the walk over the passes has come with one image.
#[derive(Clone, Copy, Default)]
pub(crate) struct Progress {
    /// Into `Description::uses`.
    last_use: Option<usize>,
    /// Nothing that it holds is needed.
    is_blank: bool,
}

pub(crate) struct Describer<'a> {
    pub out: &'a mut Description,
    /// One for each of `out.images`.
    pub progress: &'a mut Vec<Progress>,
    pub schedule: &'a Schedule,
    pub list: &'a DrawList,
    pub resources: &'a Resources,
    pub view: &'a ResolvedView,
    pub device: &'a DeviceFacts,
}

/// What a pass does with an image besides the state that it needs.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Access {
    Read,
    Write,
    ReadAndWrite,
    /// It writes all of it, and reads nothing that was there.
    Replace,
    /// It is only brought to the state.
    None,
}

impl Describer<'_> {
    pub fn run(mut self) {
        self.out.clear();
        self.progress.clear();
        self.list_images();
        self.add_preparations();

        let ops = &self.schedule.ops;
        let (mut first, mut wave) = (0, 0);
        for (index, op) in ops.iter().enumerate() {
            let ends = || ops[index + 1..].iter().take_while(|op| matches!(op, Op::End)).count();
            match op {
                Op::Begin(Scope::Wave(number)) => wave = *number,
                Op::Begin(_) | Op::End => {}
                Op::Barrier(range) => self.note_discards(range.clone()),
                Op::Clear(_) | Op::Copy { .. } | Op::Pass(_) => {
                    let is_hosts = matches!(op, Op::Pass(pass) if self.schedule.is_hosts(*pass));
                    if is_hosts && has_barrier(&ops[first..index]) {
                        let name = "before the host's pass";
                        self.out.add_pass(PassKind::Barrier, name, Area::NONE, first..index);
                        first = index;
                    }
                    let end = index + 1 + ends();
                    self.add_work(op, wave, first..end);
                    first = end;
                }
            }
        }
        self.add_exit(first..ops.len());
    }

    /// Lists all but the canvases, which are listed as they are met.
    fn list_images(&mut self) {
        let Self { schedule, resources, view, device, .. } = *self;
        for &(image, states) in &schedule.host_images {
            let (Image::Target(key) | Image::Depth(key)) = image else { continue };
            let desc = &resources.targets[key];
            let (role, handle, format, usage, layer) = match (image, desc.depth) {
                (Image::Depth(_), Some(it)) => {
                    (ImageRole::Depth, it.image, it.format, it.usage, it.layer)
                }
                _ => {
                    let role =
                        if key == view.target_key { ImageRole::Target } else { ImageRole::Lent };
                    (role, desc.image, desc.format, desc.usage, desc.layer)
                }
            };
            let (size, samples) = (desc.size, desc.samples);
            let facts =
                ImageFacts { handle, format, size, samples, usage, layer, levels: 1, number: 0 };
            self.add_image(image, role, facts, states.entry, Some(states.exit));
        }
        for (index, spec) in (0..).zip(&schedule.transients) {
            let ImageSpec { mut format, size, samples, .. } = *spec;
            let mut entry = ImageState::DISCARDED;
            if spec.is_depth_buffer() {
                format = device.own_depth_format.unwrap_or(format);
                entry = ImageState::DISCARDED_DEPTH;
            }
            let usage = spec.usage | Usage::SAMPLED;
            let facts =
                ImageFacts { format, size, samples, usage, levels: 1, ..Default::default() };
            self.add_image(Image::Transient(index), ImageRole::Transient, facts, entry, None);
        }
        for texture in &device.textures {
            self.push(PlanImage {
                name: if texture.key.is_some() { "texture" } else { "placeholder" },
                role: ImageRole::Texture,
                image: None,
                texture: texture.key.map(|key| TextureId(resources.textures.bits(key))),
                facts: texture.facts,
                entry: match texture.is_uploaded {
                    true => ImageState::DISCARDED_TEXTURE,
                    false => ImageState::TEXTURE,
                },
                exit: Some(ImageState::TEXTURE),
            });
        }
    }

    fn add_image(
        &mut self,
        image: Image,
        role: ImageRole,
        facts: ImageFacts,
        entry: ImageState,
        exit: Option<ImageState>,
    ) {
        let name = self.schedule.name(image);
        self.push(PlanImage { name, role, image: Some(image), texture: None, facts, entry, exit });
    }

    fn push(&mut self, image: PlanImage) {
        let is_blank = image.entry.layout() == ImageLayout::UNDEFINED;
        self.progress.push(Progress { last_use: None, is_blank });
        self.out.images.push(image);
    }

    fn first_texture(&self) -> usize {
        self.schedule.host_images.len() + self.schedule.transients.len()
    }

    /// Its place in the description. A canvas's image that is not there yet is listed with `entry`.
    fn place_of(&mut self, image: Image, entry: ImageState) -> usize {
        let first = match image {
            Image::Transient(index) => return self.schedule.host_images.len() + index as usize,
            Image::Canvas(..) => self.first_texture() + self.device.textures.len(),
            Image::Target(_) | Image::Depth(_) => 0,
        };
        if let Some(place) = self.out.images[first..].iter().position(|it| it.image == Some(image))
        {
            return first + place;
        }
        let on_device = self.device.canvases.iter().find(|(it, _)| *it == image);
        let mut facts = on_device.map(|(_, facts)| *facts).unwrap_or_default();
        if let Image::Canvas(key, _) = image {
            let desc = self.resources.canvases.pool[key].desc;
            let (samples, usage) =
                (vk::SampleCountFlags::TYPE_1, Usage::COLOR_ATTACHMENT | Usage::SAMPLED);
            facts = ImageFacts {
                format: desc.format,
                size: desc.size,
                samples,
                usage,
                levels: 1,
                ..facts
            };
        }
        self.add_image(image, ImageRole::Canvas, facts, entry, Some(ImageState::SHADER_READ));
        self.out.images.len() - 1
    }

    fn note_discards(&mut self, transitions: Range<usize>) {
        for transition in &self.schedule.transitions[transitions] {
            if transition.from.layout() == ImageLayout::UNDEFINED {
                let place = self.place_of(transition.image, transition.from);
                self.progress[place].is_blank = true;
            }
        }
    }

    fn use_image(&mut self, image: Image, state: ImageState, access: Access) {
        let place = self.place_of(image, ImageState::SHADER_READ);
        self.add_use(place, state, access);
    }

    fn add_use(&mut self, image: usize, state: ImageState, access: Access) {
        let reads = matches!(access, Access::Read | Access::ReadAndWrite);
        let writes = matches!(access, Access::Write | Access::ReadAndWrite | Access::Replace);
        let progress = &mut self.progress[image];
        match progress.last_use.filter(|&last| last >= self.out.first_open_use()) {
            Some(last) => {
                let used = &mut self.out.uses[last];
                used.state = used.state.and(state);
                used.reads |= reads;
                used.writes |= writes;
            }
            None => {
                let needs_contents = !progress.is_blank && access != Access::Replace;
                *progress = Progress { last_use: Some(self.out.uses.len()), is_blank: false };
                self.out.uses.push(ImageUse { image, state, reads, writes, needs_contents });
            }
        }
    }

    fn add_preparations(&mut self) {
        let uploads = self.device.textures.iter().take_while(|it| it.is_uploaded).count();
        if uploads > 0 {
            for texture in 0..uploads {
                let image = self.first_texture() + texture;
                self.add_use(image, ImageState::TRANSFER_DST, Access::Replace);
            }
            self.out.add_pass(PassKind::Upload, "uploads", Area::NONE, 0..0);
        }
        if self.device.is_timed {
            self.out.add_pass(PassKind::ResetTimestamps, "reset timestamps", Area::NONE, 0..0);
        }
    }

    fn add_work(&mut self, op: &Op, wave: u32, ops: Range<usize>) {
        let schedule = self.schedule;
        match *op {
            Op::Clear(image) => {
                let place = self.place_of(image, ImageState::SHADER_READ);
                self.add_use(place, ImageState::TRANSFER_DST, Access::Replace);
                let area = Area::of_size(self.out.images[place].facts.size);
                let name = format_args!("clear the {}", schedule.name(image));
                self.out.add_pass(PassKind::Copy, name, area, ops);
            }
            Op::Copy { from, to, ref regions, .. } => {
                self.use_image(from, ImageState::TRANSFER_SRC, Access::Read);
                self.use_image(to, ImageState::TRANSFER_DST, Access::Write);
                let regions = schedule.regions[regions.clone()].iter();
                let area = regions.fold(Area::NONE, |all, region| all.union(region));
                self.out.add_pass(PassKind::Copy, format_args!("wave {wave} copy"), area, ops);
            }
            Op::Pass(index) => self.add_render_pass(index, wave, ops),
            Op::Begin(_) | Op::End | Op::Barrier(_) => {}
        }
    }

    fn add_render_pass(&mut self, index: usize, wave: u32, ops: Range<usize>) {
        let pass = &self.schedule.passes[index];
        let corner = pass.viewport.min;
        let area = match pass.area.is_empty() {
            true => Area::NONE,
            false => Area { min: pass.area.min + corner, max: pass.area.max + corner },
        };
        match pass.role {
            PassRole::Host => self.use_hosts_attachments(pass),
            _ => self.use_attachments(pass, area),
        }
        self.use_sampled_images(pass);

        let kind = if self.schedule.is_hosts(index) { PassKind::Host } else { PassKind::Render };
        let names = &self.list.names;
        let mut add = |name: &dyn Display| self.out.add_pass(kind, name, area, ops.clone());
        match pass.role {
            PassRole::Step { owner } => add(&names.label("step", owner)),
            PassRole::Scratch { kind: ScratchKind::Filter, owner } => {
                add(&names.label("filter", owner));
            }
            PassRole::Scratch { owner, .. } => add(&names.label("scratch pass", owner)),
            PassRole::ScreenCopy { .. } => add(&format_args!("wave {wave} copy")),
            PassRole::DepthCopy { .. } => add(&format_args!("wave {wave} depth copy")),
            PassRole::Blend => add(&format_args!("wave {wave} blend image")),
            PassRole::Host => add(&"inside the host's pass"),
            PassRole::Mask => add(&self.schedule.name(pass.color)),
            PassRole::Wave => add(&format_args!("wave {wave}")),
        }
    }

    fn use_attachments(&mut self, pass: &Pass, area: Area) {
        let color = self.place_of(pass.color, ImageState::SHADER_READ);
        let access = match pass.load {
            Load::Keep => Access::ReadAndWrite,
            _ if area == Area::of_size(self.out.images[color].facts.size) => Access::Replace,
            _ => Access::Write,
        };
        self.add_use(color, ImageState::COLOR_ATTACHMENT, access);
        if let Some(depth) = pass.depth {
            let (state, access) = match (depth.is_read_only, depth.store) {
                (false, _) => (ImageState::DEPTH_ATTACHMENT, Access::ReadAndWrite),
                (true, Store::Untouched) => (ImageState::DEPTH_READ_ONLY, Access::Read),
                (true, _) => (ImageState::DEPTH_READ_ONLY_AND_STORED, Access::ReadAndWrite),
            };
            self.use_image(depth.image, state, access);
        }
    }

    /// The host's pass takes them in the exit states that it declared.
    fn use_hosts_attachments(&mut self, pass: &Pass) {
        let depth = pass.depth.map(|depth| {
            (depth.image, if depth.is_read_only { Access::Read } else { Access::ReadAndWrite })
        });
        for (image, access) in [(pass.color, Access::ReadAndWrite)].into_iter().chain(depth) {
            let place = self.place_of(image, ImageState::SHADER_READ);
            if let Some(state) = self.out.images[place].exit {
                self.add_use(place, state, access);
            }
        }
    }

    fn use_sampled_images(&mut self, pass: &Pass) {
        let Self { schedule, list, device, .. } = *self;
        for planned in &schedule.draws[pass.draws.clone()] {
            [planned.screen, planned.depth].into_iter().flatten().for_each(|it| self.sample(it));
            for input in list.draws[planned.draw as usize].inputs.clone() {
                match list.inputs[input as usize].image {
                    InputImage::Drawn(image) => self.sample(image),
                    InputImage::Texture(_) => {
                        if let Some(&texture) = device.texture_of_input.get(input as usize) {
                            self.sample_texture(texture);
                        }
                    }
                    InputImage::Screen | InputImage::Scratch(_) => {}
                }
            }
        }
        // Every descriptor set may hold the placeholders. They are only listed while they are new.
        let uploaded = device.textures.iter().take_while(|it| it.is_uploaded);
        for (texture, _) in uploaded.enumerate().filter(|(_, it)| it.key.is_none()) {
            self.sample_texture(texture);
        }
    }

    fn sample(&mut self, image: Image) {
        let state = match self.schedule.scene_depth {
            Some(lent) if lent.image == image => lent.state,
            _ if self.schedule.is_depth_buffer(image) => ImageState::DEPTH_READ_ONLY,
            _ => ImageState::SHADER_READ,
        };
        self.use_image(image, state, Access::Read);
    }

    fn sample_texture(&mut self, texture: usize) {
        self.add_use(self.first_texture() + texture, ImageState::TEXTURE, Access::Read);
    }

    /// Adds the last barrier, if either the library or a host needs one.
    fn add_exit(&mut self, ops: Range<usize>) {
        for place in 0..self.out.images.len() {
            let image = self.out.images[place];
            if image.image.is_some_and(|image| self.schedule.is_left_to_host(image)) {
                continue;
            }
            let last = self.progress[place].last_use.map(|last| self.out.uses[last].state);
            // The next plan to borrow a colour transient waits only for its being sampled.
            let is_pooled_color = image.entry == ImageState::DISCARDED && last.is_some();
            let exit = image.exit.or(is_pooled_color.then_some(ImageState::SHADER_READ));
            if let Some(exit) = exit.filter(|exit| !last.unwrap_or(image.entry).allows(exit)) {
                self.add_use(place, exit, Access::None);
            }
        }
        // A plan with no pass could not be recorded, and its changes to canvases would be taken back.
        let has_barrier = self.out.uses.len() > self.out.first_open_use() || !ops.is_empty();
        if has_barrier || self.out.passes.is_empty() {
            self.out.add_pass(PassKind::Barrier, "exit", Area::NONE, ops);
        }
    }
}

fn has_barrier(ops: &[Op]) -> bool {
    ops.iter().any(|op| matches!(op, Op::Barrier(_)))
}
