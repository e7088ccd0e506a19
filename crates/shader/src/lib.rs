//! The shaders of `ashfx` as code: what they declare, and how they fit its pipeline layout.
//!
//! It needs no Vulkan device. It is a part of `ashfx` and changes with it, so depend on that.
#![allow(missing_docs)]

mod blend;
#[cfg(feature = "compile")]
mod compile;
mod conditions;
mod directives;
pub mod limits;
pub mod pragmas;
mod stage;

#[cfg(feature = "link")]
pub mod bindings;
#[cfg(feature = "link")]
pub mod bounds;
#[cfg(feature = "link")]
pub mod epilogue;
#[cfg(feature = "link")]
pub mod link;
#[cfg(feature = "link")]
pub mod output;
#[cfg(feature = "link")]
pub mod reflect;
#[cfg(feature = "link")]
pub mod samplers;
#[cfg(feature = "link")]
pub mod spirv;
#[cfg(all(test, feature = "link", feature = "compile"))]
mod tests;
#[cfg(feature = "link")]
pub mod varyings;

pub use blend::Blend;
#[cfg(feature = "compile")]
pub use compile::{Compiler, DebugInfo, read_source};
#[cfg(feature = "link")]
pub use spirv::without_source;
pub use stage::{Stage, Stages};
