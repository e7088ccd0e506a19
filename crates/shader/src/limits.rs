//! The largest shaders that are accepted.

/// Texture slots of one shader.
pub const MAX_TEXTURES: u32 = 12;
/// Bytes in the block of parameters of one shader.
pub const MAX_PARAMETER_BYTES: u32 = 1024;
/// Bytes of parameters that travel as push constants. A larger block goes through a buffer.
pub const MAX_PUSH_BYTES: u32 = 128;
/// Red, green or blue in a parameter that is a colour. White is 1, and the rest is room for HDR.
pub const MAX_COLOR: f32 = 16.0;
/// Trips that one pixel or vertex makes through all its loops that do not count between constants.
/// Mesa 22's lavapipe ends loops in its own way after 65,535, so this comes first.
pub const MAX_LOOP_TRIPS: u32 = 60_000;
/// Numbers in an array or a struct.
pub const MAX_NUMBERS: u32 = 16_384;
/// The depth of a shader's statements and brackets, of its macros, of its calls and of its structs.
pub const MAX_NESTING: u32 = 128;
/// Operations and values in a stage, once every call is replaced by its function.
pub const MAX_OPERATIONS: u32 = 262_144;

/// Bytes in a shader and the files that it includes.
pub const MAX_SOURCE_BYTES: u32 = 1_048_576;
/// Characters in a name.
pub const MAX_NAME: u32 = 255;
/// Tokens that are read or made while a shader's macros are expanded.
pub const MAX_TOKENS: u32 = 524_288;
/// Functions with one name.
pub const MAX_OVERLOADS: u32 = 64;
/// Pairs of a function and one that it calls, however often.
pub const MAX_CALL_PAIRS: u32 = 8_192;

/// The depth of GLSL's includes.
pub const MAX_INCLUDE_DEPTH: u32 = 32;
/// Includes in GLSL. Headers that each include the next one twice double them at every level.
pub const MAX_INCLUDES: u32 = 10_000;
/// Bytes of GLSL, where a file counts each time that it is included.
pub const MAX_INCLUDED_BYTES: u32 = 8_388_608;
/// The depth of GLSL's `#if`s, which is glslang's own limit.
pub const MAX_GLSL_CONDITIONS: u32 = 64;
/// The operators of an expression in GLSL, with the brackets and statements that hold it. Of the
/// arguments of a call only the highest counts.
pub const MAX_GLSL_CHAIN: u32 = 1_024;
/// Bytes of data for the vertex stage of a generated shape.
pub const MAX_GENERATED_BYTES: u32 = 16_384;
