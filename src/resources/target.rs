//! The host's colour and depth images.

use ash::vk::{self, ImageUsageFlags as Usage};
use glam::UVec2;

use super::{Encoding, Role, format, unsupported};
use crate::{
    error::{Error, Result, check_range},
    limits::MAX_IMAGE_SIZE,
};

/// One of the host's images, for [`Renderer::add_target`](crate::Renderer::add_target).
///
/// UNORM formats are taken to hold sRGB-encoded values, unless they are [HDR10](Self::hdr10), and
/// float formats linear light.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct TargetDesc {
    pub(crate) image: vk::Image,
    pub(crate) format: vk::Format,
    pub(crate) size: UVec2,
    pub(crate) usage: Usage,
    pub(crate) samples: vk::SampleCountFlags,
    pub(crate) layer: u32,
    pub(crate) depth: Option<DepthDesc>,
    pub(crate) reversed_z: bool,
    pub(crate) is_premultiplied: bool,
    is_hdr10: bool,
}

impl TargetDesc {
    /// The usual usage of a target. `SAMPLED` can stand in for `TRANSFER_SRC`, and neither is needed
    /// with a [source](crate::View::source), or where no effect reads the screen.
    pub const USAGE: Usage =
        Usage::from_raw(Usage::COLOR_ATTACHMENT.as_raw() | Usage::TRANSFER_SRC.as_raw());

    /// The top mip level of a 2D image, with the values that it was created with.
    pub fn new(image: vk::Image, format: vk::Format, extent: vk::Extent2D, usage: Usage) -> Self {
        let size = UVec2::new(extent.width, extent.height);
        let samples = vk::SampleCountFlags::TYPE_1;
        Self {
            image,
            format,
            size,
            usage,
            samples,
            layer: 0,
            depth: None,
            reversed_z: false,
            is_premultiplied: false,
            is_hdr10: false,
        }
    }

    /// The image's sample count. Default: 1.
    pub fn samples(self, samples: vk::SampleCountFlags) -> Self {
        Self { samples, ..self }
    }

    /// The array layer to draw on. Default: 0.
    pub fn layer(self, layer: u32) -> Self {
        Self { layer, ..self }
    }

    /// The host's depth buffer. Without one, 3D effects share one that the library clears for each
    /// recording.
    pub fn depth(self, depth: DepthDesc) -> Self {
        Self { depth: Some(depth), ..self }
    }

    /// Whether the cameras used on this target put depth 1 at the near plane. Default: false.
    pub fn reversed_z(self, reversed_z: bool) -> Self {
        Self { reversed_z, ..self }
    }

    /// Whether it holds premultiplied alpha, as a layer that is partly clear does. Distortions then
    /// move alpha along with colour. Default: false, and they leave alpha as it is.
    pub fn premultiplied(self, is_premultiplied: bool) -> Self {
        Self { is_premultiplied, ..self }
    }

    /// Whether it holds HDR10: PQ, with BT.2020 primaries. Its format must be 10-bit or 16-bit
    /// UNORM. Paper white is 203 nits, times the [white level](crate::View::white_level).
    /// Default: false.
    pub fn hdr10(self, is_hdr10: bool) -> Self {
        Self { is_hdr10, ..self }
    }

    #[inline]
    pub(crate) fn encoding(&self) -> Encoding {
        if self.is_hdr10 {
            Encoding::Pq
        } else if format::is_float_target(self.format) {
            Encoding::Float
        } else if format::is_srgb_target(self.format) {
            Encoding::Linear
        } else {
            Encoding::Srgb
        }
    }

    /// Whether a sample means the same on both, but for their white levels.
    pub(crate) fn is_encoded_like(&self, other: &Self) -> bool {
        let (one, other) = (self.encoding(), other.encoding());
        one == other || (one.is_linear() && other.is_linear())
    }

    /// Whether a pixel that is copied from one to the other samples as it did.
    pub(crate) fn holds_the_same_as(&self, other: &Self) -> bool {
        self.is_encoded_like(other)
            && format::in_rgba_order(self.format) == format::in_rgba_order(other.format)
    }

    /// Whether its format is one that only [`HostPass::scene_depth`](crate::HostPass::scene_depth) takes.
    pub(crate) fn holds_depth(&self) -> bool {
        self.format == super::DEPTH_COPY_FORMAT || format::depth_aspects(self.format).is_some()
    }

    pub(crate) fn check_holds_color(&self) -> Result<()> {
        if format::is_target(self.format) {
            Ok(())
        } else {
            Err(unsupported(Role::Target, self.format))
        }
    }

    /// Whether its format suits a reactive mask.
    pub(crate) fn is_mask(&self) -> bool {
        format::MASK_FORMATS.contains(&self.format)
    }

    pub(crate) fn is_multisampled(&self) -> bool {
        self.samples != vk::SampleCountFlags::TYPE_1
    }

    /// Whether what was drawn on it can be copied, by a transfer or by a pass.
    pub(crate) fn is_readable(&self) -> bool {
        self.usage.intersects(Usage::TRANSFER_SRC | Usage::SAMPLED)
    }

    pub(crate) fn has(&self, usage: Usage) -> bool {
        self.usage.contains(usage)
    }

    /// `role` names the image in the error.
    pub(crate) fn require(&self, role: &'static str, usage: Usage) -> Result<()> {
        require(role, self.usage, usage)
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_range("extent.width", self.size.x, 1, MAX_IMAGE_SIZE)?;
        check_range("extent.height", self.size.y, 1, MAX_IMAGE_SIZE)?;
        let is_scene_depth = self.holds_depth() && self.has(Usage::SAMPLED);
        if !format::is_target(self.format) && !is_scene_depth && !self.is_mask() {
            return Err(unsupported(Role::Target, self.format));
        }
        if self.is_hdr10 && !format::can_hold_hdr10(self.format) {
            return Err(unsupported(Role::Hdr10Target, self.format));
        }
        if !self.samples.as_raw().is_power_of_two() || self.samples.as_raw() > 64 {
            return Err(Error::UnsupportedSamples { samples: self.samples });
        }
        // One that is only sampled can be a source or a screen copy.
        if !self.has(Usage::SAMPLED) {
            self.require("target", Usage::COLOR_ATTACHMENT)?;
        }
        // It is sampled in a layout that only an attachment can have.
        if format::depth_aspects(self.format).is_some() {
            self.require("scene depth", Usage::DEPTH_STENCIL_ATTACHMENT)?;
        }
        if let Some(depth) = &self.depth {
            format::depth_aspects(depth.format).ok_or(unsupported(Role::Depth, depth.format))?;
            require("depth", depth.usage, Usage::DEPTH_STENCIL_ATTACHMENT)?;
        }
        Ok(())
    }
}

fn require(image: &'static str, given: Usage, usage: Usage) -> Result<()> {
    if given.contains(usage) { Ok(()) } else { Err(Error::MissingUsage { image, usage }) }
}

/// The host's depth buffer. It has its target's sample count and at least its size.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct DepthDesc {
    pub(crate) image: vk::Image,
    pub(crate) format: vk::Format,
    pub(crate) usage: Usage,
    pub(crate) layer: u32,
}

impl DepthDesc {
    /// A depth or depth-stencil image. With `SAMPLED` in its usage, cloaked meshes keep what is in
    /// front of them out of their refraction.
    pub fn new(image: vk::Image, format: vk::Format, usage: Usage) -> Self {
        Self { image, format, usage, layer: 0 }
    }

    /// The array layer to use. Default: 0.
    pub fn layer(self, layer: u32) -> Self {
        Self { layer, ..self }
    }

    pub(crate) fn is_readable(&self) -> bool {
        self.usage.contains(Usage::SAMPLED)
    }
}
