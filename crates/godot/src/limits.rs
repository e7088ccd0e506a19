//! The largest Godot shaders that are accepted. `docs/integration.md` lists them.

pub use ashfx_shader::limits::{
    MAX_CALL_PAIRS, MAX_NESTING, MAX_NUMBERS, MAX_OPERATIONS, MAX_OVERLOADS, MAX_SOURCE_BYTES,
};

/// Files of a shader, counting its own.
pub const MAX_FILES: u32 = 64;
/// Operations in an expression of a shader that each take the result of the one before.
pub const MAX_CHAIN: u32 = 256;
/// Vectors that a shader's varyings pass between its stages.
pub const MAX_VARYINGS: u32 = 15;
