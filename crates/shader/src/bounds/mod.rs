//! Where a shader can read and draw, by interval analysis of its SPIR-V.
//!
//! At registration a `Walker` runs `main` on symbols, which inlines its calls and flattens its
//! branches and loops into a `Graph` of scalar operations. The part of that graph which decides the
//! coordinates is kept as a `Program`, and each draw runs it on ranges of numbers.

mod arithmetic;
mod derivatives;
mod extended;
mod flow;
mod functions;
mod graph;
mod helpers;
mod images;
mod loops;
mod memory;
mod operation;
mod program;
mod range;
mod relaxed;
mod stages;
mod walker;

pub use helpers::differentiates_reads;
pub use program::{Block, Component, Input, Line, Program, Register, Registers};
pub use range::Range;
pub use stages::{FragmentBounds, LazyBounds, Projection, ReadKind, ScreenRead, VertexBounds};
