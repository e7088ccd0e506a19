//! The two images of a canvas. Between steps they rest in `SHADER_READ_ONLY_OPTIMAL`.

use ash::vk::{self, FormatFeatureFlags as Features};

use super::{
    context::Owned,
    descriptors::Set,
    factory::Factory,
    image::{Image, ImageSpec},
    memory::Purpose,
    passes::{Attachments, PassKey},
};
use crate::{
    error::Result,
    resources::{CanvasDesc, Role, unsupported},
};

pub(super) struct Side {
    pub framebuffer: Owned<vk::Framebuffer>,
    pub set: Set,
    pub image: Image,
}

pub(super) struct Canvas {
    pub sides: [Side; 2],
    /// It clears the side.
    pub pass: vk::RenderPass,
}

impl Canvas {
    pub fn new(factory: &mut Factory, desc: &CanvasDesc) -> Result<Self> {
        let CanvasDesc { size, format } = *desc;
        let features = Features::COLOR_ATTACHMENT | Features::SAMPLED_IMAGE_FILTER_LINEAR;
        if !factory.context.supports(format, features) {
            return Err(unsupported(Role::Canvas, format));
        }
        let attachments = Attachments::color_only(format);
        let mut side = |name| {
            let (samples, usage) =
                (vk::SampleCountFlags::TYPE_1, vk::ImageUsageFlags::COLOR_ATTACHMENT);
            let spec = ImageSpec { name, purpose: Purpose::Canvas, format, size, samples, usage };
            let image = Image::new(&factory.context, &spec)?;
            let view = image.view.handle;
            // SAFETY: the view was just made, in this format and size.
            unsafe {
                let framebuffer = factory.passes.framebuffer(name, attachments, &[view], size)?;
                Ok(Side { framebuffer, set: factory.layouts.texture_set(name, view)?, image })
            }
        };
        let sides = [side("canvas ping")?, side("canvas pong")?];
        let clearing = PassKey { load: vk::AttachmentLoadOp::CLEAR, ..attachments.pass() };
        Ok(Self { sides, pass: factory.passes.get(clearing)? })
    }
}
