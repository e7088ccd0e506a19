//! What pipelines need to know of one of the host's passes.

use ash::vk;

use crate::{handle::Key, limits::MAX_COLOR_ATTACHMENTS};

/// Passes with equal layouts share pipelines.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct PassLayout {
    /// `None` for dynamic rendering.
    pub subpass: Option<Subpass>,
    /// The first `color_count` are the attachments'.
    pub all_color_formats: [vk::Format; MAX_COLOR_ATTACHMENTS as usize],
    pub color_count: u32,
    /// Which of them is the target.
    pub color_index: u32,
    pub depth_format: Option<vk::Format>,
    pub stencil_format: Option<vk::Format>,
}

/// It names its render pass by key, since a driver may give a new one the handle of an old one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Subpass {
    /// Into `Resources::render_passes`.
    pub render_pass: Key,
    pub index: u32,
}

impl PassLayout {
    pub fn color_formats(&self) -> &[vk::Format] {
        &self.all_color_formats[..self.color_count as usize]
    }

    /// Whether any colour attachment but the target has an image, which draws must leave alone.
    pub fn has_other_colors(&self) -> bool {
        self.color_formats().iter().filter(|&&format| format != vk::Format::UNDEFINED).count() > 1
    }
}
