//! A plan: the operations of one recording, in order, and the images that they name.

use std::ops::Range;

use ashfx_shader::bindings::ViewBlock;
use glam::IVec2;

use super::{
    Stats, barriers::Tracker, filters::Loan, regions::Regions, steps::Rounds, waves::Waves,
};
use crate::{
    draw::{HostStates, ImageState, Owner, ScratchKind},
    geometry::Area,
    resources::{Image, ImageSpec},
};

/// Its memory is kept from frame to frame.
#[derive(Default)]
pub(crate) struct Schedule {
    pub ops: Vec<Op>,
    /// What each `Image::Transient` must be.
    pub transients: Vec<ImageSpec<'static>>,
    pub transitions: Vec<Transition>,
    pub regions: Vec<Area>,
    pub passes: Vec<Pass>,
    /// In the order of recording: those of each pass follow those of the pass before.
    pub draws: Vec<PlannedDraw>,
    pub view_blocks: Vec<ViewBlock>,
    pub stats: Stats,
    /// All the host's images, with the states that it declared.
    pub host_images: Vec<(Image, HostStates)>,
    /// The host's images besides the target and its depth buffer.
    pub source: Option<Image>,
    pub lent_screen_copy: Option<Image>,
    pub scene_depth: Option<LentDepth>,
    pub reactive_mask: Option<Image>,
    pub(super) rounds: Rounds,
    pub(super) waves: Waves,
    pub(super) merger: Regions,
    pub(super) tracker: Tracker,
    pub(super) loans: Vec<Loan>,
    /// By transient: whether it is a scratch image that a draw is yet to sample. Those past its end are not.
    pub(super) kept_scratch: Vec<bool>,
}

#[derive(Clone, Copy)]
pub(crate) struct LentDepth {
    pub image: Image,
    /// That in which draws sample it.
    pub state: ImageState,
}

impl Schedule {
    pub fn is_depth_buffer(&self, image: Image) -> bool {
        match image {
            Image::Transient(index) => self.transients[index as usize].is_depth_buffer(),
            _ => matches!(image, Image::Depth(_)),
        }
    }

    #[inline]
    pub fn is_hosts(&self, pass: usize) -> bool {
        self.passes[pass].role == PassRole::Host
    }

    pub fn clear(&mut self) {
        self.host_images.clear();
        self.ops.clear();
        self.transients.clear();
        self.transitions.clear();
        self.regions.clear();
        self.passes.clear();
        self.draws.clear();
        self.view_blocks.clear();
        self.stats = Stats::default();
        self.source = None;
        self.lent_screen_copy = None;
        self.scene_depth = None;
        self.kept_scratch.clear();
        self.reactive_mask = None;
        self.tracker.clear();
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Op {
    Begin(Scope),
    End,
    /// Into `Schedule::transitions`.
    Barrier(Range<usize>),
    /// Fills an image with magenta.
    Clear(Image),
    Copy {
        from: Image,
        /// Where the regions count from in `from`. In `to` they count from the top left.
        origin: IVec2,
        to: Image,
        /// Into `Schedule::regions`.
        regions: Range<usize>,
    },
    /// Into `Schedule::passes`.
    Pass(usize),
}

/// A labelled and timed part of a recording.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scope {
    /// Canvas steps of one effect or layer. They take turns, so one may have several such scopes.
    Steps {
        owner: Owner,
    },
    Wave(u32),
    Copy,
    /// One pass for the reactive mask.
    Mask,
    /// All the scratch passes of one draw.
    Scratch {
        owner: Owner,
    },
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Transition {
    pub image: Image,
    pub from: ImageState,
    pub to: ImageState,
}

#[derive(Clone, Debug)]
pub(crate) struct Pass {
    pub role: PassRole,
    pub color: Image,
    pub load: Load,
    pub depth: Option<DepthAttachment>,
    /// In the pixels of `color`. The area and the draws' scissors count from its top left.
    pub viewport: Area,
    pub area: Area,
    /// Into `Schedule::view_blocks`.
    pub view_block: usize,
    /// Into `Schedule::draws`.
    pub draws: Range<usize>,
}

/// Why a pass is there. It decides only how the pass is reported and labelled.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum PassRole {
    Step {
        owner: Owner,
    },
    Scratch {
        kind: ScratchKind,
        owner: Owner,
    },
    /// Its regions are in `Schedule::regions`.
    ScreenCopy {
        regions: Range<usize>,
    },
    /// Its regions are in `Schedule::regions`.
    DepthCopy {
        regions: Range<usize>,
    },
    /// Those draws of a wave that blend apart.
    Blend,
    Wave,
    /// The one wave of a view that is inside the host's pass, which the host begins and ends.
    Host,
    /// On the reactive mask, or on the image with several samples that stands in for it.
    Mask,
}

impl Pass {
    pub fn ends_with_barrier(&self) -> bool {
        self.depth.is_some_and(|depth| depth.is_stored_after_sampling)
    }
}

impl PassRole {
    /// Whether its draws are those that effects gave for the target.
    pub fn has_target_draws(&self) -> bool {
        matches!(self, Self::Blend | Self::Wave | Self::Host)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct DepthAttachment {
    pub image: Image,
    pub load: Load,
    pub store: Store,
    /// It is in the read-only layout, where draws can sample it too.
    pub is_read_only: bool,
    /// Draws sample it, and the store counts as a write. A barrier ends the pass, to come between.
    pub is_stored_after_sampling: bool,
}

/// What a pass starts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Load {
    Keep,
    /// Colour becomes zero, and depth the far plane's.
    Clear,
    Discard,
}

/// What becomes of what a pass drew.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Store {
    Keep,
    Discard,
    /// It drew nothing there, and the device can leave the image as it is.
    Untouched,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct PlannedDraw {
    /// Into `DrawList::draws`, which names the textures and images in its slots.
    pub draw: u32,
    /// Whatever its vertices do, it writes only here.
    pub scissor: Area,
    /// What it samples as the screen, and as depth.
    pub screen: Option<Image>,
    pub depth: Option<Image>,
}
