//! What a draw list keeps of the analysis of its draws' reads.

use ashfx_shader::{
    bindings::ViewBlock,
    bounds::{Line, Registers},
};
use slotmap::SecondaryMap;

use super::varyings::Varying;
use crate::handle::Key;

/// What the analysis keeps in a draw list.
#[derive(Default)]
pub(crate) struct Inference {
    /// In the order of their draws.
    pub findings: Vec<Finding>,
    /// It is the same for all draws in a view, and takes a while to make.
    pub(super) view: Option<ViewBlock>,
    /// By shader. They outlast frames.
    pub(super) latest_runs: SecondaryMap<Key, LatestRuns>,
    pub(super) varyings: Vec<Varying>,
}

/// What the programs of one shader worked out for its latest draw.
#[derive(Default)]
pub(super) struct LatestRuns {
    /// For each corner of a quad. A mesh takes only the first.
    pub vertices: [Registers; 4],
    pub fragment: Registers,
}

/// What the analysis made of a draw whose reads are inferred.
#[derive(Clone, Copy)]
pub(crate) struct Finding {
    /// Into `DrawList::draws`.
    pub draw: u32,
    /// Where a coordinate lost its bounds, if one did.
    pub unbounded_at: Option<Line>,
}

impl Inference {
    pub fn clear(&mut self) {
        self.findings.clear();
        self.forget_view();
    }

    pub fn forget_view(&mut self) {
        self.view = None;
    }
}
