//! The one lookup from an image that a plan names to the Vulkan objects behind it.

use std::ops::{Index, IndexMut};

use ash::vk::{self, FormatFeatureFlags as Features};
use slotmap::SecondaryMap;

use super::{
    context::Context,
    factory::Factory,
    garbage::{Garbage, Tracked},
    image::{DeviceImage, ImageLayer},
    transients::TransientPool,
};
use crate::{
    error::{Error, Result},
    handle::Key,
    resources::{
        CanvasDesc, Image, ImageSpec, Purpose, Resources, Role, TargetDesc, TransientDesc,
        unsupported,
    },
};

#[derive(Default)]
pub(super) struct Images {
    targets: SecondaryMap<Key, Tracked<DeviceImage>>,
    /// The host's depth buffers, by the keys of their targets.
    depths: SecondaryMap<Key, Tracked<DeviceImage>>,
    /// The frame in which each target was added.
    added_in: SecondaryMap<Key, u64>,
    canvases: SecondaryMap<Key, Tracked<[DeviceImage; 2]>>,
    pub transients: TransientPool,
}

impl Index<Image> for Images {
    type Output = DeviceImage;

    fn index(&self, image: Image) -> &DeviceImage {
        match image {
            Image::Target(key) => &self.targets[key],
            Image::Depth(key) => &self.depths[key],
            Image::Canvas(key, side) => &self.canvases[key][side as usize],
            Image::Transient(index) => self.transients.lent(index),
        }
    }
}

impl IndexMut<Image> for Images {
    fn index_mut(&mut self, image: Image) -> &mut DeviceImage {
        match image {
            Image::Target(key) => &mut self.targets[key],
            Image::Depth(key) => &mut self.depths[key],
            Image::Canvas(key, side) => &mut self.canvases[key][side as usize],
            Image::Transient(index) => self.transients.lent_mut(index),
        }
    }
}

impl Images {
    /// # Safety
    ///
    /// The images are alive, bound to memory and as described.
    pub unsafe fn add_target(
        &mut self,
        factory: &mut Factory,
        key: Key,
        desc: &TargetDesc,
    ) -> Result<()> {
        check_support(&factory.context, desc)?;
        let view = |name, layer, usage| {
            // SAFETY: the caller vouches for the images.
            unsafe {
                DeviceImage::of_host(&factory.context, name, layer, usage, desc.size, desc.samples)
            }
        };
        let layer =
            ImageLayer { image: desc.image, format: desc.format, index: desc.layer, levels: 1 };
        let mut color = view("target", layer, desc.usage)?;
        let depth = desc.depth.map(|depth| {
            let layer = ImageLayer {
                image: depth.image,
                format: depth.format,
                index: depth.layer,
                levels: 1,
            };
            view("depth", layer, depth.usage)
        });
        let depth = depth.transpose()?;

        if desc.has(vk::ImageUsageFlags::COLOR_ATTACHMENT) {
            color.framebuffer(&mut factory.passes, None)?;
            color.framebuffer(&mut factory.passes, depth.as_ref().map(DeviceImage::as_depth))?;
        }
        if let Some(depth) = depth {
            self.depths.insert(key, factory.garbage.track(depth));
        }
        self.added_in.insert(key, factory.garbage.frame());
        self.targets.insert(key, factory.garbage.track(color));
        Ok(())
    }

    pub fn remove_target(&mut self, garbage: &mut Garbage, key: Key) {
        // A render graph adds its targets anew for each frame, and will want the same transients.
        if self.added_in.remove(key).is_some_and(|added| garbage.frame() - added > 1) {
            self.transients.orphan(self.targets[key].size, garbage.frame());
        }
        garbage.retire(self.targets.remove(key));
        if let Some(depth) = self.depths.remove(key) {
            // A reactive mask is drawn on beside the depth buffers of other targets.
            for image in self.targets.values_mut().chain(self.transients.images_mut()) {
                image.retire_framebuffer(garbage, depth.as_depth());
            }
            garbage.retire(Some(depth));
        }
    }

    /// # Safety
    ///
    /// The image is alive, bound to memory and as described.
    pub unsafe fn add_transient(
        &mut self,
        factory: &Factory,
        key: Key,
        desc: &TransientDesc,
    ) -> Result<()> {
        let TransientDesc { image, format, size, usage, samples, layer } = *desc;
        if image == vk::Image::null() {
            return Err(Error::invalid("image", "an image, not null"));
        }
        let layer = ImageLayer { image, format, index: layer, levels: 1 };
        // SAFETY: the caller vouches for the image.
        let image = unsafe {
            DeviceImage::of_host(&factory.context, "transient", layer, usage, size, samples)
        }?;
        self.transients.hosts.insert(key, factory.garbage.track(image));
        Ok(())
    }

    pub fn remove_transient(&mut self, garbage: &mut Garbage, key: Key) {
        let image = self.transients.hosts.remove(key);
        let depth = image.as_ref().filter(|image| image.is_depth_buffer());
        self.transients.retired_depths.extend(depth.map(|depth| depth.as_depth()));
        self.retire_framebuffers(garbage);
        garbage.retire(image);
    }

    /// The pool notes the uses of transients itself, as it lends them.
    pub fn note_use(&mut self, garbage: &Garbage, image: Image) {
        match image {
            Image::Target(key) => garbage.note_use(&mut self.targets[key]),
            Image::Depth(key) => garbage.note_use(&mut self.depths[key]),
            Image::Canvas(key, _) => {
                // The input of a draw that was left out may have been removed since.
                self.canvases.get_mut(key).into_iter().for_each(|it| garbage.note_use(it));
            }
            Image::Transient(_) => {}
        }
    }

    /// Lets go of the transients that `idle_frames` frames have not needed, and their framebuffers.
    pub fn trim(&mut self, garbage: &mut Garbage, resources: &Resources, idle_frames: u64) {
        self.transients.trim(garbage, resources.targets.values.values(), idle_frames);
        self.retire_framebuffers(garbage);
    }

    /// Lets go of those that hold a depth buffer which has gone.
    fn retire_framebuffers(&mut self, garbage: &mut Garbage) {
        while let Some(depth) = self.transients.retired_depths.pop() {
            for image in self.targets.values_mut().chain(self.transients.images_mut()) {
                image.retire_framebuffer(garbage, depth);
            }
        }
    }

    /// Adds a canvas, or replaces its images.
    pub fn set_canvas(&mut self, factory: &mut Factory, key: Key, desc: &CanvasDesc) -> Result<()> {
        let features = Features::COLOR_ATTACHMENT | Features::SAMPLED_IMAGE_FILTER_LINEAR;
        if !factory.context.supports(desc.format, features) {
            return Err(unsupported(Role::Canvas, desc.format));
        }
        let mut side = |name| {
            let spec = ImageSpec {
                name,
                purpose: Purpose::Canvas,
                format: desc.format,
                size: desc.size,
                samples: vk::SampleCountFlags::TYPE_1,
                usage: vk::ImageUsageFlags::COLOR_ATTACHMENT,
            };
            let mut image = DeviceImage::new(&factory.context, &spec)?;
            image.framebuffer(&mut factory.passes, None).map(|_| image)
        };
        let sides = [side("canvas ping")?, side("canvas pong")?];
        let replaced = self.canvases.insert(key, factory.garbage.track(sides));
        factory.garbage.retire(replaced);
        Ok(())
    }

    pub fn remove_canvas(&mut self, garbage: &mut Garbage, key: Key) {
        garbage.retire(self.canvases.remove(key));
    }
}

fn check_support(context: &Context, desc: &TargetDesc) -> Result<()> {
    let depth_image = desc.depth.map(|depth| depth.image);
    if desc.image == vk::Image::null() || depth_image == Some(vk::Image::null()) {
        return Err(Error::invalid("image", "an image, not null"));
    }
    let for_color = Features::COLOR_ATTACHMENT_BLEND
        | Features::SAMPLED_IMAGE_FILTER_LINEAR
        | Features::TRANSFER_SRC
        | Features::TRANSFER_DST;
    let features =
        if desc.holds_depth() || desc.is_mask() { Features::SAMPLED_IMAGE } else { for_color };
    if !context.supports(desc.format, features) {
        return Err(unsupported(Role::Target, desc.format));
    }
    if !context.limits.framebuffer_color_sample_counts.contains(desc.samples) {
        return Err(Error::UnsupportedSamples { samples: desc.samples });
    }
    match desc.depth {
        Some(depth) if !context.supports(depth.format, Features::DEPTH_STENCIL_ATTACHMENT) => {
            Err(unsupported(Role::Depth, depth.format))
        }
        _ => Ok(()),
    }
}
