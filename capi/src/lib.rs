//! The C library of ashfx. Its manual is `docs/c-api.md`.
//!
//! These doc comments become `include/ashfx.h`; run `scripts/update-header` after a change.

/// The safety section that all entry points share. The header states it once, at its top, and
/// cbindgen leaves this out because it does not expand macros.
macro_rules! pointer_rules {
    () => {
        "\n# Safety\n\nThe pointers follow the rules at the top of `ashfx.h`."
    };
}

// What the entry points are built on:
mod allocator;
mod boundary;
mod checked_renderer;
mod error;
#[macro_use]
mod growable;
mod held_plan;
mod loaded_clip;
mod loader;
mod log;
mod state;
mod values;

// The header has the functions in the order of these groups. Set-up:
mod renderer;

// Resources:
mod canvases;
mod meshes;
mod targets;
mod textures;

// Frames:
mod frame;

// Plans that the host holds:
mod plans;

// What they hold, and how they are recorded:
mod plan_description;
mod plan_recording;

// Drawing inside the host's pass:
mod host_pass;

// Any effect, by name:
mod instances;
mod parameters;
mod setters;
mod variations;

// What only some effects have:
mod brushes;
mod built_ins;

// The player:
mod player;

// Its parts, between the host's passes:
mod parts;

// What the player fires from a file:
mod clips;
mod controls;

// The host's own shaders:
mod shaders;

// Draws with those shaders:
mod draw;
mod own_effects;

// Loading screens:
mod warm_up;

// Statistics and timings:
mod profiling;

// Only C makes values of these, so unless they are exported their variants count as unused.
pub use {
    brushes::AshfxMotion,
    draw::{AshfxCull, AshfxFacing, AshfxReads, AshfxShape},
    parts::AshfxPartKind,
    plan_recording::AshfxBarriers,
    player::AshfxEasing,
    profiling::AshfxCopyMode,
    shaders::{AshfxBlend, AshfxShaderFor},
};
