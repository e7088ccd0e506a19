//! The images that a host offers for the transients of plans.

use ash::vk::{self, ImageUsageFlags as Usage};
use glam::UVec2;

use super::ImageSpec;
use crate::{
    error::{Error, Result, check_range},
    geometry::extent,
    limits::MAX_IMAGE_SIZE,
};

/// One of the host's images that can serve as a transient of any plan, for
/// [`Renderer::add_transient`](crate::Renderer::add_transient).
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct TransientDesc {
    pub(crate) image: vk::Image,
    pub(crate) format: vk::Format,
    pub(crate) size: UVec2,
    pub(crate) usage: Usage,
    pub(crate) samples: vk::SampleCountFlags,
    pub(crate) layer: u32,
}

impl TransientDesc {
    /// The top mip level of a 2D image, with the values that it was created with.
    pub fn new(image: vk::Image, format: vk::Format, extent: vk::Extent2D, usage: Usage) -> Self {
        let size = UVec2::new(extent.width, extent.height);
        Self { image, format, size, usage, samples: vk::SampleCountFlags::TYPE_1, layer: 0 }
    }

    /// The image's sample count. Default: 1.
    pub fn samples(self, samples: vk::SampleCountFlags) -> Self {
        Self { samples, ..self }
    }

    /// The array layer to use. Default: 0.
    pub fn layer(self, layer: u32) -> Self {
        Self { layer, ..self }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_range("extent.width", self.size.x, 1, MAX_IMAGE_SIZE)?;
        check_range("extent.height", self.size.y, 1, MAX_IMAGE_SIZE)?;
        self.require("transient", Usage::SAMPLED)
    }

    /// Checks that it can be the image that a plan asks for.
    pub(crate) fn check_serves(&self, spec: &ImageSpec<'static>) -> Result<()> {
        let image = spec.name;
        if self.format != spec.format {
            return Err(Error::WrongImageFormat { image, needed: spec.format, given: self.format });
        }
        if self.samples != spec.samples {
            let (needed, given) = (spec.samples, self.samples);
            return Err(Error::WrongImageSamples { image, needed, given });
        }
        if self.size.cmplt(spec.size).any() {
            let (needed, given) = (extent(spec.size), extent(self.size));
            return Err(Error::ImageTooSmall { image, needed, given });
        }
        self.require(image, spec.usage)
    }

    /// The error names the first flag that is missing.
    fn require(&self, image: &'static str, usage: Usage) -> Result<()> {
        match (usage & !self.usage).as_raw() {
            0 => Ok(()),
            missing => {
                let usage = Usage::from_raw(1 << missing.trailing_zeros());
                Err(Error::MissingUsage { image, usage })
            }
        }
    }
}
