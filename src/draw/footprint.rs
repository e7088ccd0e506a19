//! What a draw touches.

use crate::geometry::Area;

/// All that the planner knows of a draw.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Footprint {
    pub writes: Area,
    /// Empty where it does not read the screen.
    pub reads: Area,
    pub reads_depth: bool,
    /// Depth is written only within `writes`, so it needs no ordering of its own.
    pub tests_depth: bool,
    /// Draws of one group are kept together where order allows.
    pub group: u16,
}
