//! The largest Godot shaders and scenes that are accepted. The manual lists them.

pub use ashfx_shader::limits::{
    MAX_CALL_PAIRS, MAX_NESTING, MAX_NUMBERS, MAX_OPERATIONS, MAX_OVERLOADS, MAX_SOURCE_BYTES,
};

/// Files of a shader, counting its own.
pub const MAX_FILES: u32 = 64;
/// Operations in an expression of a shader that each take the result of the one before.
pub const MAX_CHAIN: u32 = 256;
/// Vectors that a shader's varyings pass between its stages.
pub const MAX_VARYINGS: u32 = 15;

/// Bytes of all the text files that an import reads, with an instanced scene's nodes counted for
/// each instance.
pub const MAX_SCENE_BYTES: usize = 32 << 20;
/// Bytes of a picture's file, and of all the files that an import writes.
pub const MAX_OUTPUT_BYTES: usize = 256 << 20;
/// Bytes that an import reads, with a picture counted each time.
pub const MAX_READ_BYTES: usize = 1 << 30;
/// Lists, maps and constructors within one another.
pub const MAX_VALUE_NESTING: usize = 16;
/// Resources within resources.
pub const MAX_RESOURCE_NESTING: usize = 32;
/// Scene and resource files that each name the next.
pub const MAX_FILE_NESTING: usize = 16;
/// Nodes of a scene, with those of its instances.
pub const MAX_NODES: usize = 16_384;
/// Ancestors of a node.
pub const MAX_NODE_DEPTH: usize = 64;
/// Bytes of a node's name.
pub const MAX_NAME_BYTES: usize = 256;
/// Files and folders of a project that are searched for a `uid://`.
pub const MAX_PROJECT_FILES: usize = 100_000;
/// Layers of an imported clip, with its groups. It is the most that a clip can have.
pub const MAX_LAYERS: usize = 256;
/// Groups above a layer of an imported clip.
pub const MAX_PARENTS: usize = 32;
