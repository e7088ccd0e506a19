//! The stages of a shader, and what a compiler makes of them.

use crate::pragmas::Pragmas;

/// A stage of the graphics pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Places the vertices.
    Vertex,
    /// Colours the pixels.
    Fragment,
}

/// A compiled shader, whichever language it was written in.
pub struct Stages {
    /// The SPIR-V of its fragment stage.
    pub fragment: Vec<u8>,
    /// The SPIR-V of its vertex stage, if it has its own.
    pub vertex: Option<Vec<u8>>,
    /// What its source says that SPIR-V cannot.
    pub pragmas: Pragmas,
}
