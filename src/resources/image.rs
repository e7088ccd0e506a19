//! Images by name and by description, for code that has no device.

use ash::vk;
use glam::UVec2;

use crate::handle::Key;

/// An image that a recording draws on, copies or samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Image {
    Target(Key),
    /// The host's depth buffer of this target.
    Depth(Key),
    Canvas(Key, Side),
    /// One that lasts for the recording only, by its place in the plan's list of them.
    Transient(u32),
}

/// One of the two images of a canvas.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Ping,
    Pong,
}

/// The part of the [`MemoryReport`](crate::MemoryReport) that memory counts in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    ScreenCopy,
    Depth,
    Canvas,
    Texture,
    Buffer,
}

/// An image for the library to make.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ImageSpec<'a> {
    pub name: &'a str,
    pub purpose: Purpose,
    pub format: vk::Format,
    pub size: UVec2,
    pub samples: vk::SampleCountFlags,
    /// Besides `SAMPLED`, which all of them are.
    pub usage: vk::ImageUsageFlags,
}

impl ImageSpec<'_> {
    pub fn is_depth_buffer(&self) -> bool {
        self.usage.contains(vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT)
    }
}
