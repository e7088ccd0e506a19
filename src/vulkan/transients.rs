//! The pool behind the transient images of plans. Recordings share them, one after another.

use ash::vk::{self, FormatFeatureFlags as Features};

use super::{
    context::Context,
    factory::Factory,
    garbage::{Garbage, Tracked},
    image::DeviceImage,
};
use crate::{
    error::{Error, Result},
    resources::{ImageSpec, Purpose},
};

struct Entry {
    /// As it was asked for.
    spec: ImageSpec<'static>,
    image: Tracked<DeviceImage>,
}

#[derive(Default)]
pub(super) struct TransientPool {
    entries: Vec<Entry>,
    /// For each transient of the current plan, its place in `entries`.
    lent: Vec<usize>,
}

impl TransientPool {
    /// Finds, grows or makes an image for each of a plan's transients.
    pub fn lend(&mut self, factory: &mut Factory, specs: &[ImageSpec<'static>]) -> Result<()> {
        self.lent.clear();
        for spec in specs {
            let found = (0..self.entries.len()).find(|index| {
                is_alike(&self.entries[*index].spec, spec) && !self.lent.contains(index)
            });
            match found.map(|index| &mut self.entries[index]) {
                Some(entry) if entry.spec.size.cmpge(spec.size).all() => {}
                Some(entry) => {
                    let larger = ImageSpec { size: spec.size.max(entry.spec.size), ..*spec };
                    let outgrown = std::mem::replace(entry, Entry::new(factory, larger)?);
                    factory.garbage.retire(Some(outgrown.image));
                }
                None => self.entries.push(Entry::new(factory, *spec)?),
            }
            self.lent.push(found.unwrap_or(self.entries.len() - 1));
        }
        Ok(())
    }

    pub fn lent(&self, transient: u32) -> &DeviceImage {
        &self.entries[self.lent[transient as usize]].image
    }

    pub fn lent_mut(&mut self, transient: u32) -> &mut DeviceImage {
        &mut self.entries[self.lent[transient as usize]].image
    }

    /// Lets go of the images that are larger than all that plans could still ask for.
    pub fn trim(
        &mut self,
        garbage: &mut Garbage,
        largest: impl Iterator<Item = ImageSpec<'static>> + Clone,
    ) {
        self.lent.clear();
        let is_too_large = |entry: &mut Entry| {
            let alike = largest.clone().filter(|spec| is_alike(spec, &entry.spec));
            let most = alike.map(|spec| spec.size).reduce(|one, other| one.max(other));
            most.is_none_or(|most| entry.spec.size.cmpgt(most).any())
        };
        for entry in self.entries.extract_if(.., is_too_large) {
            garbage.retire(Some(entry.image));
        }
    }
}

/// Whether one image, grown if need be, serves both. A depth buffer never grows, because the
/// framebuffers of targets hold on to it.
fn is_alike(one: &ImageSpec<'_>, other: &ImageSpec<'_>) -> bool {
    let size = if one.is_depth_buffer() { one.size } else { other.size };
    ImageSpec { size, ..*one } == *other
}

impl Entry {
    fn new(factory: &Factory, spec: ImageSpec<'static>) -> Result<Self> {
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
        Ok(Self { spec, image: factory.garbage.track(image) })
    }
}

/// The format that was asked for, or the next best that the device has.
fn depth_format(context: &Context, spec: &ImageSpec<'_>) -> Result<vk::Format> {
    let limits = &context.limits;
    let counts = limits.framebuffer_depth_sample_counts & limits.sampled_image_depth_sample_counts;
    if !counts.contains(spec.samples) {
        return Err(Error::UnsupportedSamples { samples: spec.samples });
    }
    let features = Features::DEPTH_STENCIL_ATTACHMENT | Features::SAMPLED_IMAGE;
    let mut formats = [spec.format, vk::Format::X8_D24_UNORM_PACK32].into_iter();
    Ok(formats.find(|&format| context.supports(format, features)).unwrap_or(vk::Format::D16_UNORM))
}
