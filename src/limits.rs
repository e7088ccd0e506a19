//! The largest inputs that are accepted. Later releases may raise them.
//!
//! The device's own limits apply as well.

pub use ashfx_shader::limits::{
    MAX_GENERATED_BYTES, MAX_PARAMETER_BYTES, MAX_PUSH_BYTES, MAX_TEXTURES,
};

/// Pixels along a side of a target or a texture.
pub const MAX_IMAGE_SIZE: u32 = 16_384;
/// Texels along a side of a canvas.
pub const MAX_CANVAS_SIZE: u32 = 8_192;
/// Cells along a side of a whirlpool.
pub const MAX_CELLS: u32 = 2_048;
/// Draws in one recording, those of canvas steps included.
pub const MAX_DRAWS: u32 = 1 << 20;
/// Quads, strips or copies of a mesh in one generated shape.
pub const MAX_PIECES: u32 = 1 << 24;
/// Segments of one generated strip.
pub const MAX_SEGMENTS: u32 = 1024;
/// Passes of canvas steps in one recording.
pub const MAX_STEPS: u32 = 1 << 16;
/// Scratch passes before one draw, apart from those of blurs and mip levels.
pub const MAX_SCRATCH_PASSES: u32 = 8;
/// Draws with a blur, mip levels or scratch passes inside the host's pass. Each holds an image.
pub const MAX_SCRATCH_DRAWS_INSIDE: u32 = 64;
/// Colour attachments of the host's pass.
pub const MAX_COLOR_ATTACHMENTS: u32 = 8;
/// The standard deviation of a blur, in pixels.
pub const MAX_SIGMA: f32 = 1024.0;
/// Brushes on one trail.
pub const MAX_BRUSHES: u32 = 32;
/// Points of a curve or a gradient.
pub const MAX_CURVE_POINTS: u32 = 32;
/// Different curves and gradients that one frame draws with.
pub const MAX_CURVES: u32 = 4_096;
/// Particles of one emitter that are alive at once.
pub const MAX_PARTICLES: u32 = 4_000_000;
/// The seconds that a particle lives.
pub const MAX_LIFETIME: f32 = 3600.0;
/// Times that an emitter was switched on, whose particles still show.
pub const MAX_EMITTER_RUNS: u32 = 16;
/// Values in a [`List`](crate::List).
pub const MAX_LIST: u32 = 128;
/// Frames in flight.
pub const MAX_FRAMES_IN_FLIGHT: u32 = 64;
/// Variants of one shader.
pub const MAX_VARIANTS: u32 = 64;
/// The magnitude of a position or size, in pixels or world units.
pub const MAX_COORDINATE: f32 = 1.0e6;
/// The scale of a view's transform, and the inverse of its least.
pub const MAX_SCALE: f32 = 1.0e4;
/// The magnitude of the offset of a view's transform, in pixels.
pub(crate) const MAX_OFFSET: f32 = MAX_SCALE * MAX_COORDINATE;
/// The magnitude of the clock, in seconds: over 300 years.
pub const MAX_TIME: f64 = 1.0e10;
/// The speed of a player, or of a playback.
pub const MAX_SPEED: f32 = 1000.0;
/// Bytes in a scene file.
pub const MAX_SCENE_BYTES: u32 = 16 << 20;
/// The work of all the textures that a file writes as data: 4 for each texel, and 1 more for each
/// octave of a noise.
pub const MAX_DATA_TEXTURE_SAMPLES: u32 = 1 << 26;
/// Texels in all the canvases of a scene, and in all those of playing clips.
pub const MAX_SCENE_CANVAS_TEXELS: u32 = 1 << 29;
/// Canvases of playing clips: one for each trail of each playback.
pub(crate) const MAX_PLAYING_CANVASES: u32 = 1024;
/// Triangles in a mesh from a glTF file.
pub const MAX_MESH_TRIANGLES: u32 = 1 << 20;
/// Bytes in a glTF file and its buffers.
pub const MAX_MESH_FILE_BYTES: u32 = 256 << 20;
/// Segments along one side of a shape that a file names as its `mesh`.
pub const MAX_MESH_SEGMENTS: u32 = 256;
/// Different meshes in a scene or a clip.
pub const MAX_SCENE_MESHES: u32 = 256;
/// Effects in a clip.
pub const MAX_CLIP_EFFECTS: u32 = 256;
/// Effects in a clip and in all the clips that it plays.
pub const MAX_NESTED_EFFECTS: u32 = 4096;
/// Clips within clips, below the outermost.
pub const MAX_CLIP_DEPTH: u32 = 4;
/// Parents above a layer.
pub const MAX_PARENTS: u32 = 32;
/// Numbers in all the parameters that a clip exposes. A colour with alpha is four.
pub const MAX_CLIP_NUMBERS: u32 = 32;
/// Textures among the parameters that a clip exposes.
pub const MAX_CLIP_TEXTURES: u32 = 4;
/// Bytes in a packed clip, and in all its pixels before they are compressed.
pub const MAX_PACKED_BYTES: u32 = 256 << 20;
/// Items in all the lists of a packed clip: effects, keyframes, their numbers and so on.
pub(crate) const MAX_PACKED_ITEMS: u32 = 1 << 18;
