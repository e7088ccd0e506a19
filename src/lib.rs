//! Effects recorded into your own Vulkan command buffer: [`Shockwave`], [`Cloak`], [`Manga`],
//! [`Whirlpool`], [`Trail`], [`Blur`], [`Shake`], [`Sprite`] and any [`Effect`] of your own.
//!
//! Each draw sees all that was drawn before it, and only the pixels that draws can read are copied.
//!
//! 1. Create a [`Renderer`] on your device, and [add](Renderer::add_target) the images to draw on.
//! 2. In every frame, [begin](Renderer::begin_frame) a [`Frame`] and [draw](Frame::draw) effects.
//! 3. [Record](Frame::record) it between your render passes, with the target's [`ImageState`]s.
//!
//! ```
//! use ashfx::{ImageState, Renderer, Shockwave, TargetId, ash::vk, glam::vec2};
//!
//! unsafe fn effects(
//!     fx: &mut Renderer,
//!     commands: vk::CommandBuffer,
//!     target: TargetId,
//!     seconds: f64,
//! ) -> ashfx::Result<ashfx::Stats> {
//!     let mut frame = fx.begin_frame(target, seconds)?;
//!     frame.draw(&Shockwave::new(vec2(400.0, 300.0), 256.0).strength(0.6))?;
//!     unsafe { frame.record(commands, ImageState::COLOR_ATTACHMENT, ImageState::PRESENT) }
//! }
//! ```
//!
//! A [`Player`] fires [`Clip`]s, which designers author as files. The manual is in the package's `docs` folder:
//! start with `integration.md`, which also lists the cargo features.

pub use {ash, bytemuck, glam, gpu_allocator};

/// The SPIR-V of a file in `shaders-glsl/`.
macro_rules! spirv {
    ($file:literal) => {
        include_bytes!(concat!(env!("ASHFX_SPIRV_DIR"), "/", $file, ".spv")).as_slice()
    };
}

// Each module uses only those in the groups above its own.
mod color;
mod geometry;
pub mod limits;

mod error;

mod curve;
mod easing;

mod camera;
mod sphere;
mod transform;

mod handle;

mod resources;

mod draw;

#[macro_use]
mod effect;

mod builtin;
mod plan;

mod vulkan;

mod renderer;

mod clip;
#[cfg(feature = "hot-reload")]
mod hot_reload;

#[cfg(feature = "scene")]
pub mod scene;
mod tweens;

pub use ashfx_shader::Blend;
pub use builtin::*;
pub use camera::Camera;
pub use clip::{
    Clip, Ending, Keyframes, Layer, Part, Place, PlaybackFailure, Player, Script, Tween, Visibility,
};
pub use curve::{Curve, Gradient};
pub use draw::{
    Art, Billboard, Cull, Draw, Effect, Facing, Generated, ImageState, Painter, Reads, Shape,
};
pub use easing::{Bezier, Easing};
#[cfg(feature = "godot")]
pub use effect::GodotVersion;
#[doc(hidden)]
pub use effect::fields as __fields;
pub use effect::{
    Accepts, BrushPath, BrushPoint, Definition, EffectInstance, List, Loader, Needs, Parameter,
    ParameterKind, ParameterRole, Parameters, Past, PastKeys, StockTexture, Variation, Varied,
    Varies,
};
pub use error::{Error, Result};
pub use geometry::{Quad, Rect};
pub use handle::{
    CanvasId, MeshId, PlaybackId, RenderPassId, ShaderId, TargetId, TextureId, TransientId,
};
#[cfg(feature = "hot-reload")]
pub use hot_reload::{FileWatcher, GlslEffect};
pub use plan::{
    Command, CommandKind, CopyMode, ImageRole, ImageUse, InferredReads, PassKind, PlanImage, Stats,
};
pub use renderer::{Frame, HostPass, Plan, PlanPass, Renderer, View, WarmUpDesc};
pub use resources::{
    CanvasDesc, DepthDesc, MeshDesc, ShaderDesc, TargetDesc, TextureDesc, TextureInfo, TextureRole,
    TransientDesc,
};
pub use sphere::Sphere;
pub use transform::ViewTransform;
pub use vulkan::{
    Barriers, MemoryAllocator, MemoryBlock, MemoryReport, MemoryRequest, RendererDesc, Timing,
    TimingKind, WarmUp,
};

/// Compiles the code in the manual as tests.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/3d.md")]
#[doc = include_str!("../docs/camera-2d.md")]
#[doc = include_str!("../docs/clips.md")]
#[doc = include_str!("../docs/effects.md")]
#[doc = include_str!("../docs/frame.md")]
#[doc = include_str!("../docs/godot.md")]
#[doc = include_str!("../docs/guide-rust.md")]
#[doc = include_str!("../docs/instances.md")]
#[doc = include_str!("../docs/integration.md")]
#[doc = include_str!("../docs/particles.md")]
#[doc = include_str!("../docs/passes.md")]
#[doc = include_str!("../docs/player.md")]
#[doc = include_str!("../docs/projectile.md")]
#[doc = include_str!("../docs/reactive-mask.md")]
#[doc = include_str!("../docs/renderdoc.md")]
#[doc = include_str!("../docs/scenes.md")]
#[doc = include_str!("../docs/shapes.md")]
#[doc = include_str!("../docs/values.md")]
#[doc = include_str!("../docs/warm-up.md")]
#[doc = include_str!("../docs/your-own-effect.md")]
struct Manual;
