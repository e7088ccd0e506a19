//! From a draw list to the commands of a recording. No Vulkan calls.

mod barriers;
mod blends;
mod builder;
mod command;
mod copies;
mod depth;
mod depth_order;
mod describe;
mod description;
mod filters;
mod grid;
mod history;
pub(crate) mod inside;
mod mask;
mod packed;
mod refusals;
mod regions;
pub(crate) mod route;
mod schedule;
mod steps;
#[cfg(test)]
mod tests;
pub(crate) mod transients;
mod waves;

pub use command::{Command, CommandKind, InferredReads};
pub(crate) use describe::{Describer, DeviceFacts, Progress, TextureFacts};
pub(crate) use description::{DescribedPass, Description, ImageFacts};
pub use description::{ImageRole, ImageUse, PassKind, PlanImage};
pub(crate) use schedule::{
    DepthAttachment, Load, Op, Pass, PassRole, PlannedDraw, Schedule, Scope, Store, Transition,
};

/// When the screen is copied. Only the default is meant for shipping.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum CopyMode {
    /// Draws are gathered into waves, and each wave copies only what its draws can read.
    #[default]
    Planned,
    /// The whole viewport is copied before each draw that reads it: slow, and plainly right.
    EveryDraw,
    /// The whole viewport is copied before the first such draw only: wrong where effects overlap.
    /// A draw with scratch passes still gets a copy of its own. Inside the host's pass, every draw reads
    /// what was there before that pass, and none is refused for what it reads.
    Once,
    /// Each draw gets only what it declared, on magenta, so that a read beyond its reach shows.
    ShowReach,
}

/// The work in one recording, apart from texture uploads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Draw calls on the target.
    pub draws: u32,
    /// Effects that drew nothing on the target: off screen, empty or at zero strength.
    pub culled: u32,
    /// Waves: one render pass on the target each, after at most one copy.
    pub waves: u32,
    /// Render passes, those of canvas steps, depth copies and scratch images included.
    pub passes: u32,
    /// Passes on canvases: one for each [`Painter::step`](crate::Painter::step).
    pub steps: u32,
    /// Calls of `vkCmdPipelineBarrier`.
    pub barriers: u32,
    /// Pixels copied from the target.
    pub copied_pixels: u64,
    /// Pixels in the render areas of all passes, which a tiled GPU loads and stores.
    pub pass_pixels: u64,
    /// Pipelines that it had to build, because no earlier recording or warm-up had.
    pub built_pipelines: u32,
}
