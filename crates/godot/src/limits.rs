//! The largest Godot shaders that are accepted. `docs/godot.md` lists them.

/// Bytes in a shader and the files that it includes.
pub const MAX_BYTES: u32 = 1_048_576;
/// Files of a shader, counting its own.
pub const MAX_FILES: u32 = 64;
/// Characters in a name in a shader.
pub const MAX_NAME: u32 = 255;
/// Tokens that are read or made while a shader's macros are expanded.
pub const MAX_TOKENS: u32 = 524_288;
/// The depth of a shader's statements and brackets, of its macros and of its `#if`s.
pub const MAX_NESTING: u32 = 128;
/// Operations in an expression of a shader that each take the result of the one before.
pub const MAX_CHAIN: u32 = 256;
/// Numbers in an array or a struct of a shader.
pub const MAX_NUMBERS: u32 = 16_384;
/// Functions with one name in a shader.
pub const MAX_OVERLOADS: u32 = 64;
/// Operations and values in a stage of a shader, once every call is replaced by its function.
pub const MAX_OPERATIONS: u32 = 262_144;
/// Vectors that a shader's varyings pass between its stages.
pub const MAX_VARYINGS: u32 = 15;
