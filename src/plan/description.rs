//! What a plan tells a host of its images and passes, so that the host can place every barrier.

use std::{
    ffi::CStr,
    fmt::{Display, Write},
    ops::Range,
};

use ash::vk::{self, ImageUsageFlags as Usage};
use glam::UVec2;

use crate::{
    draw::ImageState,
    geometry::{Area, extent},
    handle::TextureId,
    resources::{Image, depth_aspects},
};

/// What a plan uses a [`PlanImage`] for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ImageRole {
    /// The view's target.
    Target,
    /// The host's depth buffer.
    Depth,
    /// Another image that the view lends, such as its source.
    Lent,
    /// One of the two images of a canvas.
    Canvas,
    /// A texture that is sampled or uploaded.
    Texture,
    /// A temporary image, whose contents only this plan needs. The host may
    /// [supply](crate::Renderer::bind_plan) its own.
    Transient,
}

/// What a [`PlanPass`](crate::PlanPass) does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PassKind {
    /// Copies from staging buffers to new textures.
    Upload,
    /// Resets the queries that the later passes write timestamps to. It uses no image.
    ResetTimestamps,
    /// Copies, resolves or clears with transfer commands.
    Copy,
    /// One of the library's render passes.
    Render,
    /// Draws that the host records inside a pass of its own.
    Host,
    /// Only a barrier: the last one, to the exit states, or the one before the host's pass.
    /// With [`Barriers::Host`](crate::Barriers::Host) it records no command that does work.
    Barrier,
}

/// One layer of an image, as the device has it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ImageFacts {
    pub handle: vk::Image,
    pub format: vk::Format,
    pub size: UVec2,
    pub samples: vk::SampleCountFlags,
    pub usage: Usage,
    pub layer: u32,
    pub levels: u32,
    /// Tells it from an image that has replaced it, whose handle may be the same.
    pub number: u64,
}

/// An image that a [`Plan`](crate::Plan) touches.
#[derive(Clone, Copy, Debug)]
pub struct PlanImage {
    pub(crate) name: &'static str,
    pub(crate) role: ImageRole,
    /// `None` for a texture.
    pub(crate) image: Option<Image>,
    pub(crate) texture: Option<TextureId>,
    pub(crate) facts: ImageFacts,
    pub(crate) entry: ImageState,
    pub(crate) exit: Option<ImageState>,
}

impl PlanImage {
    /// A name for people, such as `screen copy`. Several images may have the same.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// What the plan uses it for.
    pub fn role(&self) -> ImageRole {
        self.role
    }

    /// The image. A transient has none until the plan is bound. A texture that is
    /// [a view of the host's](crate::TextureDesc::view) never has one, and is never moved from its
    /// layout; its format, extent and usage are not known either.
    pub fn handle(&self) -> Option<vk::Image> {
        Some(self.facts.handle).filter(|&handle| handle != vk::Image::null())
    }

    /// The texture that it is an image of.
    pub fn texture(&self) -> Option<TextureId> {
        self.texture
    }

    /// Its format.
    pub fn format(&self) -> vk::Format {
        self.facts.format
    }

    /// Its size. For a transient, this is the least that will do.
    pub fn extent(&self) -> vk::Extent2D {
        extent(self.facts.size)
    }

    /// Its sample count.
    pub fn samples(&self) -> vk::SampleCountFlags {
        self.facts.samples
    }

    /// Its usage. For a transient, this is the least that will do.
    pub fn usage(&self) -> Usage {
        self.facts.usage
    }

    /// The aspects, levels and layer that its barriers name.
    pub fn range(&self) -> vk::ImageSubresourceRange {
        vk::ImageSubresourceRange {
            aspect_mask: depth_aspects(self.facts.format).unwrap_or(vk::ImageAspectFlags::COLOR),
            base_mip_level: 0,
            level_count: self.facts.levels,
            base_array_layer: self.facts.layer,
            layer_count: 1,
        }
    }

    /// Its layout before the plan, and the earlier use that the first barrier must wait for.
    ///
    /// A transient that the host supplied is [`ImageState::UNDEFINED`], which waits for all earlier
    /// use of its memory. A host that places the barriers may know better.
    pub fn entry(&self) -> ImageState {
        self.entry
    }

    /// The state that it must be left in. If that needs a barrier, the plan's last pass lists it as
    /// a use. `None` for a transient.
    pub fn exit(&self) -> Option<ImageState> {
        self.exit
    }
}

/// What one pass does with one image. A pass lists an image once at most.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ImageUse {
    /// Its index in [`Plan::images`](crate::Plan::images).
    pub image: usize,
    /// The layout that the pass finds and leaves it in, with the stages and accesses of the pass.
    pub state: ImageState,
    /// Whether the pass samples, copies, tests or blends with what it holds.
    pub reads: bool,
    /// Whether the pass writes it. Storing a read-only attachment counts.
    pub writes: bool,
    /// False if its old contents can be discarded, by a barrier from `UNDEFINED`.
    pub needs_contents: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct DescribedPass {
    pub kind: PassKind,
    /// Into `Description::names`, where a NUL follows it.
    name: Range<usize>,
    /// In the pixels of the image that it writes.
    pub area: Area,
    /// Into `Description::uses`.
    pub uses: Range<usize>,
    /// Into `Schedule::ops`: its scopes, its barrier and at most one operation that does work.
    pub ops: Range<usize>,
}

/// Its memory is kept from frame to frame.
#[derive(Default)]
pub(crate) struct Description {
    pub images: Vec<PlanImage>,
    pub passes: Vec<DescribedPass>,
    pub uses: Vec<ImageUse>,
    names: String,
}

impl Description {
    pub(super) fn clear(&mut self) {
        self.images.clear();
        self.passes.clear();
        self.uses.clear();
        self.names.clear();
    }

    /// Adds a pass, which has the uses that were listed since the last.
    pub(super) fn add_pass(
        &mut self,
        kind: PassKind,
        name: impl Display,
        area: Area,
        ops: Range<usize>,
    ) {
        let start = self.names.len();
        // Writing to a String cannot fail.
        let _ = write!(super::command::OneLine(&mut self.names), "{name}");
        let name = start..self.names.len();
        self.names.push('\0');
        let uses = self.first_open_use()..self.uses.len();
        self.passes.push(DescribedPass { kind, name, area, uses, ops });
    }

    /// Where the uses of the next pass start.
    pub(super) fn first_open_use(&self) -> usize {
        self.passes.last().map_or(0, |pass| pass.uses.end)
    }

    pub fn name(&self, pass: &DescribedPass) -> &str {
        &self.names[pass.name.clone()]
    }

    pub fn c_name(&self, pass: &DescribedPass) -> &CStr {
        CStr::from_bytes_until_nul(&self.names.as_bytes()[pass.name.start..]).unwrap_or_default()
    }

    /// From the first use of an image to its last, as places in `passes`.
    pub fn lifetime(&self, image: usize) -> Range<usize> {
        let uses =
            |pass: &DescribedPass| self.uses[pass.uses.clone()].iter().any(|it| it.image == image);
        let first = self.passes.iter().position(uses).unwrap_or(0);
        first..self.passes.iter().rposition(uses).map_or(0, |last| last + 1)
    }
}
