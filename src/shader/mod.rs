//! Shaders as code: what they declare, and how they fit the pipeline layout. No device.

pub(crate) mod bindings;
pub(crate) mod bounds;
#[cfg(feature = "hot-reload")]
pub(crate) mod compile;
mod conditions;
mod directives;
pub(crate) mod epilogue;
pub(crate) mod link;
pub(crate) mod output;
pub(crate) mod pragmas;
pub(crate) mod reflect;
pub(crate) mod samplers;
pub(crate) mod spirv;
#[cfg(test)]
mod tests;
pub(crate) mod varyings;

pub use blend::Blend;
mod blend;
