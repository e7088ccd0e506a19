//! What a clip is told when it is asked to draw.

use super::{flashes::GentleModes, nesting::Nesting, path::Path, sight::Sight, stage::Stage};

/// One stage of one playback, as a frame draws it.
#[derive(Clone, Copy)]
pub(crate) struct Turn<'a> {
    /// It tells the playback from every other, in this frame and the next.
    pub id: u64,
    pub stage: Stage,
    pub sight: Sight,
    pub modes: GentleModes,
    /// `None` if the playback has not moved.
    pub path: Option<&'a dyn Path>,
    /// Where its clip is under a parent, or another clip plays it.
    pub nesting: Option<&'a Nesting<'a>>,
}
