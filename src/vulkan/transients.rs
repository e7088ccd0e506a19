//! The pool behind the transient images of plans. Plans share them, one after another.

use std::cmp::Reverse;

use ash::vk::{self, FormatFeatureFlags as Features};
use glam::UVec2;
use slotmap::SecondaryMap;

use super::{
    context::Context,
    factory::Factory,
    garbage::{Garbage, Tracked},
    image::{DepthView, DeviceImage},
};
use crate::{
    error::{Error, Result},
    handle::Key,
    plan,
    resources::{ImageSpec, Purpose, TargetDesc},
};

/// A host is taken to divide the sides of its target by this at most, when it lowers its resolution.
const LOWEST_RESOLUTION: u64 = 8;

struct Entry {
    /// As it was asked for, but with the size that it has.
    spec: ImageSpec<'static>,
    image: Tracked<DeviceImage>,
    /// The most pixels that it, or those that it replaced, were lent for.
    peak: u64,
    /// The last frame that needed at least half of it, and the size of that recording's target.
    needed_in: u64,
    target_size: UVec2,
    /// That target has since needed less than half of it.
    is_oversized: bool,
    /// That target has been removed after a long life, so it is unlikely to come back.
    is_orphan: bool,
    /// The number of the plan that has it.
    holder: Option<u64>,
}

/// Where the image of a transient is.
#[derive(Clone, Copy)]
enum Loan {
    /// Into `TransientPool::entries`.
    Own(usize),
    Supplied(Key),
}

#[derive(Default)]
pub(super) struct TransientPool {
    entries: Vec<Entry>,
    /// The images that the host may supply.
    pub hosts: SecondaryMap<Key, Tracked<DeviceImage>>,
    /// One for each transient of the plan that was bound last.
    lent: Vec<Loan>,
    /// The plan's transients, largest first.
    order: Vec<usize>,
    /// Depth buffers that have left the pool, whose framebuffers are now useless.
    pub retired_depths: Vec<DepthView>,
}

impl TransientPool {
    /// Finds, grows or makes an image for each of `specs`, and leaves them free for the next plan.
    pub fn lend(
        &mut self,
        factory: &mut Factory,
        specs: &[ImageSpec<'static>],
        target_size: UVec2,
    ) -> Result<()> {
        /// No plan has this number.
        const NO_PLAN: u64 = 0;
        let lent = self.lend_to(NO_PLAN, factory, specs, &[], target_size);
        self.release(NO_PLAN);
        lent
    }

    /// Lets other plans have the images that the plan `holder` had.
    pub fn release(&mut self, holder: u64) {
        for entry in &mut self.entries {
            entry.holder.take_if(|it| *it == holder);
        }
    }

    /// Gives the plan `holder` an image for each of its transients, until it is released. Those that
    /// are not `supplied` are found, grown or made, and may be larger than was asked.
    pub fn lend_to(
        &mut self,
        holder: u64,
        factory: &mut Factory,
        specs: &[ImageSpec<'static>],
        supplied: &[Option<Key>],
        target_size: UVec2,
    ) -> Result<()> {
        self.lent.resize(specs.len(), Loan::Own(0));
        self.order.clear();
        self.order.extend(0..specs.len());
        // A small one must not take the only image that a large one fits.
        self.order.sort_unstable_by_key(|&index| (Reverse(pixels(specs[index].size)), index));
        for rank in 0..specs.len() {
            let transient = self.order[rank];
            if let Some(&Some(key)) = supplied.get(transient) {
                factory.garbage.note_use(&mut self.hosts[key]);
                self.lent[transient] = Loan::Supplied(key);
                continue;
            }
            let spec = &specs[transient];
            let fitting = self.free(spec).filter(|(_, it)| it.spec.size.cmpge(spec.size).all());
            let index = match fitting.min_by_key(|(_, entry)| pixels(entry.spec.size)) {
                Some((index, _)) => index,
                None => self.make_room(factory, spec, target_size)?,
            };
            self.entries[index].lend(&factory.garbage, spec.size, target_size);
            self.entries[index].holder = Some(holder);
            self.lent[transient] = Loan::Own(index);
        }
        Ok(())
    }

    fn free(&self, spec: &ImageSpec<'_>) -> impl Iterator<Item = (usize, &Entry)> {
        self.entries
            .iter()
            .enumerate()
            .filter(|(_, it)| it.holder.is_none() && is_alike(&it.spec, spec))
    }

    /// Replaces the image that is nearest to fitting, or adds one if all are of other shapes.
    fn make_room(
        &mut self,
        factory: &mut Factory,
        spec: &ImageSpec<'static>,
        target_size: UVec2,
    ) -> Result<usize> {
        let longest = factory.context.limits.max_image_dimension2_d;
        let grown = self
            .free(spec)
            .filter_map(|(index, it)| Some((index, it.grown(spec.size, target_size, longest)?)))
            .max_by_key(|&(index, _)| pixels(self.entries[index].spec.size.min(spec.size)));
        let Some((index, size)) = grown else {
            let size = with_margin(spec, target_size);
            self.entries.push(Entry::new(factory, ImageSpec { size, ..*spec })?);
            return Ok(self.entries.len() - 1);
        };
        let peak = self.entries[index].peak;
        let larger = Entry { peak, ..Entry::new(factory, ImageSpec { size, ..*spec })? };
        let outgrown = std::mem::replace(&mut self.entries[index], larger);
        outgrown.retire(&mut factory.garbage, &mut self.retired_depths);
        Ok(index)
    }

    pub fn lent(&self, transient: u32) -> &DeviceImage {
        match self.lent[transient as usize] {
            Loan::Own(index) => &self.entries[index].image,
            Loan::Supplied(key) => &self.hosts[key],
        }
    }

    pub fn lent_mut(&mut self, transient: u32) -> &mut DeviceImage {
        match self.lent[transient as usize] {
            Loan::Own(index) => &mut self.entries[index].image,
            Loan::Supplied(key) => &mut self.hosts[key],
        }
    }

    pub fn is_supplied(&self, transient: u32) -> bool {
        matches!(self.lent[transient as usize], Loan::Supplied(_))
    }

    pub fn images_mut(&mut self) -> impl Iterator<Item = &mut Tracked<DeviceImage>> {
        self.entries.iter_mut().map(|entry| &mut entry.image).chain(self.hosts.values_mut())
    }

    /// Lets the next `trim` take what targets of this size needed, unless another target can use it.
    /// That one then has a full while to show that it does.
    pub fn orphan(&mut self, target_size: UVec2, frame: u64) {
        for entry in &mut self.entries {
            if entry.target_size == target_size && !entry.is_orphan {
                entry.is_orphan = true;
                entry.needed_in = frame;
            }
        }
    }

    /// Lets go of the images that have not been needed for `idle_frames` frames. A target keeps its
    /// copies and its depth buffer however long it goes without effects, so that its next effect does not hitch.
    pub fn trim<'a>(
        &mut self,
        garbage: &mut Garbage,
        targets: impl Iterator<Item = &'a TargetDesc> + Clone,
        idle_frames: u64,
    ) {
        let frame = garbage.frame();
        let is_spare = |entry: &mut Entry| {
            let is_for = |target: &&TargetDesc| {
                plan::transients::largest_for(target).any(|spec| is_alike(&spec, &entry.spec))
            };
            let mut sizes = targets.clone().filter(is_for).map(|target| target.size);
            if frame - entry.needed_in >= idle_frames {
                entry.is_oversized || !sizes.any(|size| size == entry.target_size)
            } else {
                entry.is_orphan && !targets.clone().any(|target| entry.passes_to(target))
            }
        };
        for entry in self.entries.extract_if(.., is_spare) {
            entry.retire(garbage, &mut self.retired_depths);
        }
    }
}

fn pixels(size: UVec2) -> u64 {
    u64::from(size.x) * u64::from(size.y)
}

/// What a blur asks for follows the viewport's shape, which wavers as a host rounds its sides.
fn with_margin(spec: &ImageSpec<'_>, target_size: UVec2) -> UVec2 {
    match plan::transients::is_scratch(spec) {
        true => (spec.size + spec.size / 32 + 1).min(target_size).max(spec.size),
        false => spec.size,
    }
}

/// Whether they differ in size at most.
fn is_alike(one: &ImageSpec<'_>, other: &ImageSpec<'_>) -> bool {
    ImageSpec { size: other.size, ..*one } == *other
}

impl Entry {
    fn new(factory: &Factory, spec: ImageSpec<'static>) -> Result<Self> {
        let color_counts = factory.context.limits.sampled_image_color_sample_counts;
        if !spec.is_depth_buffer() && !color_counts.contains(spec.samples) {
            return Err(Error::UnsupportedSamples { samples: spec.samples });
        }
        let format = match spec.is_depth_buffer() {
            true => depth_format(&factory.context, &spec)?,
            false => spec.format,
        };
        let name = match spec.purpose {
            // There is one for each format of target.
            Purpose::ScreenCopy => &format!("{} {format:?}", spec.name),
            _ => spec.name,
        };
        let image = DeviceImage::new(&factory.context, &ImageSpec { name, format, ..spec })?;
        Ok(Self {
            spec,
            image: factory.garbage.track(image),
            peak: 0,
            needed_in: factory.garbage.frame(),
            target_size: UVec2::ZERO,
            is_oversized: false,
            is_orphan: false,
            holder: None,
        })
    }

    fn lend(&mut self, garbage: &Garbage, size: UVec2, target_size: UVec2) {
        garbage.note_use(&mut self.image);
        self.peak = self.peak.max(pixels(size));
        if 2 * pixels(size) >= pixels(self.spec.size) {
            self.needed_in = garbage.frame();
            self.target_size = target_size;
            self.is_oversized = false;
            self.is_orphan = false;
        } else if self.needed_in != garbage.frame() {
            self.is_oversized |= target_size == self.target_size;
        }
    }

    /// Whether `target` may be its own target at a lower resolution, or is larger.
    fn passes_to(&self, target: &TargetDesc) -> bool {
        LOWEST_RESOLUTION.pow(2) * pixels(target.size) >= pixels(self.target_size)
            && plan::transients::kinds_for(target).any(|spec| is_alike(&spec, &self.spec))
    }

    /// A size that serves both its uses so far and `needed`, with room to grow if that is possible.
    /// `None` if any such size is over twice the largest use.
    fn grown(&self, needed: UVec2, target_size: UVec2, longest_side: u32) -> Option<UVec2> {
        let both = self.spec.size.max(needed);
        // A viewport grows no further than its target, but a new target may be followed by more.
        let is_bounded = target_size == self.target_size && both.cmple(target_size).all();
        let limit = if is_bounded { target_size } else { UVec2::splat(longest_side) };
        // 11/8 along both sides is a little under twice the area.
        let roomy = (needed * 11 / 8).min(limit).max(both);
        let outgrown_sides = UVec2::select(needed.cmpgt(self.spec.size), roomy, both);
        let most = 2 * self.peak.max(pixels(needed));
        let sizes = is_bounded.then_some(target_size).into_iter();
        sizes.chain([roomy, outgrown_sides, both]).find(|&size| pixels(size) <= most)
    }

    fn retire(self, garbage: &mut Garbage, retired_depths: &mut Vec<DepthView>) {
        retired_depths.extend(self.spec.is_depth_buffer().then(|| self.image.as_depth()));
        garbage.retire(Some(self.image));
    }
}

/// The format that was asked for, or the next best that the device has.
pub(super) fn depth_format(context: &Context, spec: &ImageSpec<'_>) -> Result<vk::Format> {
    let limits = &context.limits;
    let counts = limits.framebuffer_depth_sample_counts & limits.sampled_image_depth_sample_counts;
    if !counts.contains(spec.samples) {
        return Err(Error::UnsupportedSamples { samples: spec.samples });
    }
    let features = Features::DEPTH_STENCIL_ATTACHMENT | Features::SAMPLED_IMAGE;
    let mut formats = [spec.format, vk::Format::X8_D24_UNORM_PACK32].into_iter();
    Ok(formats.find(|&format| context.supports(format, features)).unwrap_or(vk::Format::D16_UNORM))
}
