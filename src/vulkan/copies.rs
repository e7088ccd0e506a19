//! The images that draws read the screen and depth from. Recordings share them, and each starts
//! them from `UNDEFINED`. The viewport's top left is at their origin.

use ash::vk::{self, ImageUsageFlags as Usage};
use glam::UVec2;

use super::{
    context::Owned,
    factory::{Factory, Program},
    garbage::Tracked,
    image::{Image, ImageSpec},
    memory::Purpose,
    passes::{Attachments, PassKey},
    pipelines::PipelineKey,
};
use crate::{
    error::Result,
    resources::{Shader, Surface, TargetDesc, words},
    shader::Blend,
};

const DEPTH_COPY_FORMAT: vk::Format = vk::Format::R32_SFLOAT;

pub(super) struct DepthCopy {
    pub framebuffer: Owned<vk::Framebuffer>,
    pub image: Image,
}

pub(super) struct Copies {
    /// One for each format.
    screens: Vec<Tracked<Image>>,
    depth: Option<Tracked<DepthCopy>>,
    /// For one sample, and for several.
    depth_shaders: [Shader; 2],
}

impl Default for Copies {
    fn default() -> Self {
        let shader = |name: &str, code| Shader {
            name: name.into(),
            fragment: words(code),
            vertex: None,
            surface: Surface::Canvas(DEPTH_COPY_FORMAT),
            blend: Blend::Replace,
            push_size: 0,
            variants: 1,
            texture_slots: 1,
        };
        let depth_shaders = [
            shader("depth copy", spirv!("depth_copy.frag")),
            shader("depth resolve", spirv!("depth_resolve.frag")),
        ];
        Self { screens: Vec::new(), depth: None, depth_shaders }
    }
}

impl Copies {
    /// The copy for targets in `format`, grown to at least `size`.
    pub fn screen(
        &mut self,
        factory: &mut Factory,
        format: vk::Format,
        size: UVec2,
    ) -> Result<&Image> {
        let index = self.screens.iter().position(|copy| copy.layer.format == format);
        let old_size = index.map_or(UVec2::ZERO, |index| self.screens[index].size);
        if let Some(index) = index.filter(|_| old_size.cmpge(size).all()) {
            return Ok(&self.screens[index]);
        }
        let spec = ImageSpec {
            name: &format!("screen copy {format:?}"),
            purpose: Purpose::ScreenCopy,
            format,
            size: size.max(old_size),
            samples: vk::SampleCountFlags::TYPE_1,
            usage: Usage::TRANSFER_DST,
        };
        let image = factory.garbage.track(Image::new(&factory.context, &spec)?);
        factory.garbage.retire(index.map(|index| self.screens.swap_remove(index)));
        Ok(self.screens.push_mut(image))
    }

    /// The copy of depth, grown to at least `size`.
    pub fn depth(&mut self, factory: &mut Factory, size: UVec2) -> Result<&DepthCopy> {
        let old_size = self.depth.as_ref().map_or(UVec2::ZERO, |copy| copy.image.size);
        let copy = match self.depth.take_if(|_| old_size.cmpge(size).all()) {
            Some(large_enough) => large_enough,
            None => {
                let copy = DepthCopy::new(factory, size.max(old_size))?;
                factory.garbage.retire(self.depth.take());
                factory.garbage.track(copy)
            }
        };
        Ok(self.depth.insert(copy))
    }

    /// The pass and the pipeline that copy depth with `samples`.
    pub fn depth_program(
        &self,
        factory: &mut Factory,
        samples: vk::SampleCountFlags,
    ) -> Result<(vk::RenderPass, vk::Pipeline)> {
        let attachments = Attachments::color_only(DEPTH_COPY_FORMAT);
        let pass = PassKey { load: vk::AttachmentLoadOp::DONT_CARE, ..attachments.pass() };
        let variant = samples.as_raw();
        let shader = Program::Internal(&self.depth_shaders[usize::from(variant > 1)]);
        let key = PipelineKey {
            attachments,
            variant,
            reversed_z: false,
            vertex_layout: Default::default(),
        };
        Ok((factory.passes.get(pass)?, factory.pipeline(shader, key)?))
    }

    /// Lets go of the copies that are larger than the `targets` which are left could need.
    pub fn trim<'a>(
        &mut self,
        factory: &mut Factory,
        targets: impl Iterator<Item = &'a TargetDesc> + Clone,
    ) {
        let is_too_large = |size: UVec2, format: Option<vk::Format>| {
            let users =
                targets.clone().filter(|it| format.is_none_or(|format| format == it.format));
            size.cmpgt(users.fold(UVec2::ZERO, |most, target| most.max(target.size))).any()
        };
        let screens = &mut self.screens;
        for copy in screens.extract_if(.., |copy| is_too_large(copy.size, Some(copy.layer.format)))
        {
            factory.garbage.retire(Some(copy));
        }
        factory.garbage.retire(self.depth.take_if(|copy| is_too_large(copy.image.size, None)));
    }
}

impl DepthCopy {
    fn new(factory: &mut Factory, size: UVec2) -> Result<Self> {
        let (name, format) = ("depth copy", DEPTH_COPY_FORMAT);
        let (samples, usage) = (vk::SampleCountFlags::TYPE_1, Usage::COLOR_ATTACHMENT);
        let spec = ImageSpec { name, purpose: Purpose::Depth, format, size, samples, usage };
        let image = Image::new(&factory.context, &spec)?;
        let (attachments, views) = (Attachments::color_only(format), [image.view.handle]);
        // SAFETY: the view was just made, in this format and size.
        let framebuffer = unsafe { factory.passes.framebuffer(name, attachments, &views, size) }?;
        Ok(Self { framebuffer, image })
    }
}
