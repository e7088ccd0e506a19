//! The states that the host declares its images to be in.

use ash::vk::{
    self, AccessFlags as Access, ImageLayout as Layout, ImageUsageFlags as Usage,
    PipelineStageFlags as Stage,
};

use crate::{
    error::{Error, Result},
    resources::depth_aspects,
};

/// An image's layout, with the stages and accesses that use it.
///
/// On entry this is the host's last use before a recording, and on exit its first use after.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImageState {
    layout: Layout,
    stage: Stage,
    access: Access,
}

const fn both(one: Access, other: Access) -> Access {
    Access::from_raw(one.as_raw() | other.as_raw())
}

const DEPTH_TESTS: Stage =
    Stage::from_raw(Stage::EARLY_FRAGMENT_TESTS.as_raw() | Stage::LATE_FRAGMENT_TESTS.as_raw());
const DEPTH_TESTS_AND_SHADER: Stage =
    Stage::from_raw(DEPTH_TESTS.as_raw() | Stage::FRAGMENT_SHADER.as_raw());

impl ImageState {
    /// Drawn to as a colour attachment.
    pub const COLOR_ATTACHMENT: Self = Self::new(
        Layout::COLOR_ATTACHMENT_OPTIMAL,
        Stage::COLOR_ATTACHMENT_OUTPUT,
        both(Access::COLOR_ATTACHMENT_READ, Access::COLOR_ATTACHMENT_WRITE),
    );
    /// Tested and written as a depth attachment.
    pub const DEPTH_ATTACHMENT: Self = Self::new(
        Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
        DEPTH_TESTS,
        both(Access::DEPTH_STENCIL_ATTACHMENT_READ, Access::DEPTH_STENCIL_ATTACHMENT_WRITE),
    );
    /// Tested as a read-only depth attachment, or sampled by fragment shaders.
    pub const DEPTH_READ_ONLY: Self = Self::new(
        Layout::DEPTH_STENCIL_READ_ONLY_OPTIMAL,
        DEPTH_TESTS_AND_SHADER,
        both(Access::DEPTH_STENCIL_ATTACHMENT_READ, Access::SHADER_READ),
    );
    /// Sampled by fragment shaders.
    pub const SHADER_READ: Self =
        Self::new(Layout::SHADER_READ_ONLY_OPTIMAL, Stage::FRAGMENT_SHADER, Access::SHADER_READ);
    /// Read and written by compute shaders, in the general layout.
    pub const COMPUTE: Self = Self::new(
        Layout::GENERAL,
        Stage::COMPUTE_SHADER,
        both(Access::SHADER_READ, Access::SHADER_WRITE),
    );
    /// Copied, blitted or resolved from.
    pub const TRANSFER_SRC: Self =
        Self::new(Layout::TRANSFER_SRC_OPTIMAL, Stage::TRANSFER, Access::TRANSFER_READ);
    /// Copied, blitted or resolved to, or cleared outside a pass.
    pub const TRANSFER_DST: Self =
        Self::new(Layout::TRANSFER_DST_OPTIMAL, Stage::TRANSFER, Access::TRANSFER_WRITE);
    /// Presented. Semaphores order the presentation engine's reads.
    pub const PRESENT: Self =
        Self::new(Layout::PRESENT_SRC_KHR, Stage::BOTTOM_OF_PIPE, Access::empty());
    /// On entry only: the contents are not needed, as with an image that was just acquired. It
    /// waits for any earlier use; to wait for less, name that use in [`new`](Self::new).
    pub const UNDEFINED: Self =
        Self::new(Layout::UNDEFINED, Stage::ALL_COMMANDS, Access::MEMORY_WRITE);

    /// One of the library's images whose old contents are not needed, after its last readers.
    pub(crate) const DISCARDED: Self =
        Self::new(Layout::UNDEFINED, Stage::FRAGMENT_SHADER, Access::empty());
    /// The same for the library's depth buffer.
    pub(crate) const DISCARDED_DEPTH: Self = Self::new(
        Layout::UNDEFINED,
        DEPTH_TESTS_AND_SHADER,
        Access::DEPTH_STENCIL_ATTACHMENT_WRITE,
    );

    /// Where textures rest. A Godot shader's `vertex()` may sample them too.
    pub(crate) const TEXTURE: Self = Self {
        stage: Stage::from_raw(Stage::VERTEX_SHADER.as_raw() | Stage::FRAGMENT_SHADER.as_raw()),
        ..Self::SHADER_READ
    };
    /// A texture that is about to be uploaded, which another plan may have uploaded and sampled.
    pub(crate) const DISCARDED_TEXTURE: Self =
        Self::new(Layout::UNDEFINED, Self::TEXTURE.stage, Access::empty());

    /// A read-only depth attachment in a pass whose store counts as a write.
    pub(crate) const DEPTH_READ_ONLY_AND_STORED: Self = Self {
        access: both(Self::DEPTH_READ_ONLY.access, Access::DEPTH_STENCIL_ATTACHMENT_WRITE),
        ..Self::DEPTH_READ_ONLY
    };

    /// Any other state.
    ///
    /// Do not truncate synchronization2's flags: its copy, blit, resolve and clear stages are
    /// `TRANSFER` here, and its sampled and storage accesses are `SHADER_READ` and `SHADER_WRITE`.
    pub const fn new(layout: Layout, stage: Stage, access: Access) -> Self {
        Self { layout, stage, access }
    }

    /// The layout.
    pub const fn layout(&self) -> Layout {
        self.layout
    }

    /// The stages.
    pub const fn stage(&self) -> Stage {
        self.stage
    }

    /// The accesses.
    pub const fn access(&self) -> Access {
        self.access
    }

    /// The same, and sampled by fragment shaders too.
    pub(crate) fn and_sampled(self) -> Self {
        Self::new(
            self.layout,
            self.stage | Stage::FRAGMENT_SHADER,
            self.access | Access::SHADER_READ,
        )
    }

    /// The accesses that a barrier has to make available.
    pub(crate) fn writes(&self) -> Access {
        let reads = Access::INPUT_ATTACHMENT_READ
            | Access::SHADER_READ
            | Access::COLOR_ATTACHMENT_READ
            | Access::DEPTH_STENCIL_ATTACHMENT_READ
            | Access::TRANSFER_READ
            | Access::HOST_READ
            | Access::MEMORY_READ;
        self.access & !reads
    }

    /// Both uses at once, in its layout.
    pub(crate) fn and(self, other: Self) -> Self {
        Self { stage: self.stage | other.stage, access: self.access | other.access, ..self }
    }

    /// Whether use as `next` can follow with no barrier.
    pub(crate) fn allows(&self, next: &Self) -> bool {
        self.layout == next.layout
            && self.writes().is_empty()
            && self.stage.contains(next.stage)
            && self.access.contains(next.access)
    }
}

/// The states of one of the host's images before a recording and after it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HostStates {
    pub entry: ImageState,
    pub exit: ImageState,
}

impl HostStates {
    /// Checks them for a depth buffer in `format`, whose barriers name all its aspects.
    pub fn check_aspects(self, format: vk::Format) -> Result<()> {
        let has_stencil =
            depth_aspects(format).is_some_and(|it| it.contains(vk::ImageAspectFlags::STENCIL));
        let leaves_an_aspect_out = |state: &ImageState| match state.layout {
            Layout::DEPTH_ATTACHMENT_OPTIMAL | Layout::DEPTH_READ_ONLY_OPTIMAL => has_stencil,
            Layout::STENCIL_ATTACHMENT_OPTIMAL | Layout::STENCIL_READ_ONLY_OPTIMAL => true,
            _ => false,
        };
        match [self.entry, self.exit].into_iter().find(leaves_an_aspect_out) {
            Some(ImageState { layout, .. }) => {
                let expected = format!(
                    "in layouts for all of {format:?}, such as DEPTH_STENCIL_ATTACHMENT_OPTIMAL, and not {layout:?}"
                );
                Err(Error::invalid("depth_states", expected))
            }
            None => Ok(()),
        }
    }

    /// Checks them for the `image` with `usage`.
    pub fn check(self, image: &'static str, usage: Usage) -> Result<()> {
        for (name, state) in [("entry", self.entry), ("exit", self.exit)] {
            let needed = match state.layout {
                Layout::UNDEFINED | Layout::PREINITIALIZED if name == "exit" => {
                    return Err(Error::invalid(name, "a layout that an image can be moved to"));
                }
                Layout::COLOR_ATTACHMENT_OPTIMAL => Usage::COLOR_ATTACHMENT,
                Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL
                | Layout::DEPTH_STENCIL_READ_ONLY_OPTIMAL => Usage::DEPTH_STENCIL_ATTACHMENT,
                Layout::SHADER_READ_ONLY_OPTIMAL if !usage.contains(Usage::INPUT_ATTACHMENT) => {
                    Usage::SAMPLED
                }
                Layout::TRANSFER_SRC_OPTIMAL => Usage::TRANSFER_SRC,
                Layout::TRANSFER_DST_OPTIMAL => Usage::TRANSFER_DST,
                _ => Usage::empty(),
            };
            if !usage.contains(needed) {
                return Err(Error::MissingUsage { image, usage: needed });
            }
            if state.stage.is_empty() {
                return Err(Error::invalid(name, "a state with at least one pipeline stage"));
            }
        }
        Ok(())
    }
}
