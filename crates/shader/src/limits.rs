//! The largest shaders that are accepted.

/// Texture slots of one shader.
pub const MAX_TEXTURES: u32 = 12;
/// Bytes in the block of parameters of one shader.
pub const MAX_PARAMETER_BYTES: u32 = 1024;
/// Bytes of parameters that travel as push constants. A larger block goes through a buffer.
pub const MAX_PUSH_BYTES: u32 = 128;
/// Red, green or blue in a parameter that is a colour. White is 1, and the rest is room for HDR.
pub const MAX_COLOR: f32 = 16.0;
