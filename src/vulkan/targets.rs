//! Views and framebuffers of the host's images, and the depth buffers that the library lends.

use std::sync::Arc;

use ash::vk::{self, FormatFeatureFlags as Features, ImageAspectFlags as Aspects};
use slotmap::SecondaryMap;

use super::{
    context::{Context, Owned},
    descriptors::Set,
    factory::Factory,
    garbage::Tracked,
    image::{Image, ImageSpec, Layer},
    memory::Purpose,
    passes::Attachments,
};
use crate::{
    error::{Error, Result},
    handle::Key,
    resources::{Role, TargetDesc, unsupported},
};

pub(super) struct Target {
    pub framebuffer: Owned<vk::Framebuffer>,
    pub depth: Option<Depth>,
    pub layer: Layer,
    desc: TargetDesc,
    view: Owned<vk::ImageView>,
}

pub(super) struct Depth {
    /// With the colour attachment.
    pub framebuffer: Owned<vk::Framebuffer>,
    pub layer: Layer,
    /// Where it can be sampled.
    pub set: Option<Set>,
    _views: Vec<Owned<vk::ImageView>>,
    /// Shared by the targets of one size, such as a swapchain's images.
    lent: Option<Arc<Image>>,
}

impl Target {
    pub fn attachments(&self, with_depth: bool) -> Attachments {
        let depth = self.depth.as_ref().filter(|_| with_depth).map(|depth| depth.layer.format);
        Attachments { color: self.desc.format, samples: self.desc.samples, depth }
    }
}

#[derive(Default)]
pub(super) struct Targets(pub SecondaryMap<Key, Tracked<Target>>);

impl Targets {
    /// # Safety
    ///
    /// The images are alive, bound to memory and as described.
    pub unsafe fn add(&mut self, factory: &mut Factory, key: Key, desc: &TargetDesc) -> Result<()> {
        check_support(&factory.context, desc)?;
        let layer = Layer { image: desc.image, format: desc.format, index: desc.layer };
        let attachments = Attachments { color: desc.format, samples: desc.samples, depth: None };
        // SAFETY: the caller vouches for the images.
        let target = unsafe {
            let view = layer.view(&factory.context, "target", Aspects::empty())?;
            let framebuffer =
                factory.passes.framebuffer("target", attachments, &[view.handle], desc.size)?;
            let mut target = Target { framebuffer, depth: None, layer, desc: *desc, view };
            if let Some(depth) = desc.depth {
                let layer = Layer { image: depth.image, format: depth.format, index: depth.layer };
                target.depth = Some(Depth::new(factory, &target, layer, depth.is_readable())?);
            }
            target
        };
        self.0.insert(key, factory.garbage.track(target));
        Ok(())
    }

    /// Lends the target a depth buffer, unless it has one.
    pub fn ensure_depth(&mut self, factory: &mut Factory, key: Key) -> Result<()> {
        let target = &self.0[key];
        if target.depth.is_some() {
            return Ok(());
        }
        let TargetDesc { size, samples, .. } = target.desc;
        let alike = self.0.values().filter(|it| (it.desc.size, it.desc.samples) == (size, samples));
        let image = match alike.filter_map(|other| other.depth.as_ref()?.lent.clone()).next() {
            Some(image) => image,
            None => Arc::new(depth_image(&factory.context, &target.desc)?),
        };
        // SAFETY: the image was made for targets of this size and sample count.
        let depth = unsafe { Depth::new(factory, target, image.layer, true) }?;
        self.0[key].depth = Some(Depth { lent: Some(image), ..depth });
        Ok(())
    }
}

impl Depth {
    /// # Safety
    ///
    /// `layer` is a live depth image that fits `target`, and is sampled if `is_readable`.
    unsafe fn new(
        factory: &mut Factory,
        target: &Target,
        layer: Layer,
        is_readable: bool,
    ) -> Result<Self> {
        let attachments = Attachments { depth: Some(layer.format), ..target.attachments(false) };
        // SAFETY: the caller vouches for the image.
        unsafe {
            let mut views = vec![layer.view(&factory.context, "depth", Aspects::empty())?];
            let (name, both) = ("target with depth", [target.view.handle, views[0].handle]);
            let framebuffer =
                factory.passes.framebuffer(name, attachments, &both, target.desc.size)?;
            let mut set = None;
            if is_readable {
                let view = layer.view(&factory.context, "sampled depth", Aspects::STENCIL)?;
                set = Some(factory.layouts.texture_set("sampled depth", view.handle)?);
                views.push(view);
            }
            Ok(Self { framebuffer, layer, set, _views: views, lent: None })
        }
    }
}

fn depth_image(context: &Arc<Context>, target: &TargetDesc) -> Result<Image> {
    let TargetDesc { size, samples, .. } = *target;
    let limits = &context.limits;
    if !(limits.framebuffer_depth_sample_counts & limits.sampled_image_depth_sample_counts)
        .contains(samples)
    {
        return Err(Error::UnsupportedSamples { samples });
    }
    let features = Features::DEPTH_STENCIL_ATTACHMENT | Features::SAMPLED_IMAGE;
    let format = [vk::Format::D32_SFLOAT, vk::Format::X8_D24_UNORM_PACK32]
        .into_iter()
        .find(|&format| context.supports(format, features))
        .unwrap_or(vk::Format::D16_UNORM);
    let (name, purpose) = ("depth buffer", Purpose::Depth);
    let usage = vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT;
    Image::new(context, &ImageSpec { name, purpose, format, size, samples, usage })
}

fn check_support(context: &Context, desc: &TargetDesc) -> Result<()> {
    let depth_image = desc.depth.map(|depth| depth.image);
    if desc.image == vk::Image::null() || depth_image == Some(vk::Image::null()) {
        return Err(Error::invalid("image", "an image, not null"));
    }
    let features = Features::COLOR_ATTACHMENT_BLEND
        | Features::SAMPLED_IMAGE_FILTER_LINEAR
        | Features::TRANSFER_SRC
        | Features::TRANSFER_DST;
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
