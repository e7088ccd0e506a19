//! A clip as its renderer keeps it for the host.

use ashfx::Clip;

use crate::parameters::Descriptions;

/// Effects on a timeline, for a player to fire. It is valid until it is unloaded or its renderer
/// is destroyed. Until then, any thread may describe it and fire it.
pub struct AshfxClip {
    pub(crate) clip: Clip,
    pub(crate) parameters: Descriptions,
}
