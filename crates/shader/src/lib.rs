//! The shaders of `ashfx` as code: what they declare, and how they fit its pipeline layout.
//!
//! It needs no Vulkan device. It is a part of `ashfx` and changes with it, so depend on that.
//!
//! | Feature | Gives |
//! |---|---|
//! | `link` (default) | `ParsedStage`, the one reading of a SPIR-V module, which `link` fits to the table of `bindings` and `bounds` analyses |
//! | `compile` | `Compiler`, from GLSL to SPIR-V and [`pragmas`], and `text`, which Godot's language shares. It links shaderc |

mod blend;
mod conditions;
mod directives;
pub mod limits;
pub mod pragmas;
mod stage;

pub use blend::Blend;
pub use stage::{Stage, Stages};

#[cfg(feature = "compile")]
mod compile;
#[cfg(feature = "compile")]
pub mod text;
#[cfg(feature = "compile")]
pub use {
    compile::{Compiler, DebugInfo},
    text::read_source,
};

#[cfg(feature = "link")]
pub mod bindings;
#[cfg(feature = "link")]
pub mod bounds;
#[cfg(feature = "link")]
mod channels;
#[cfg(feature = "link")]
mod clamp;
#[cfg(feature = "link")]
mod depth_samples;
#[cfg(feature = "link")]
mod divergence;
#[cfg(feature = "link")]
mod epilogue;
#[cfg(feature = "link")]
mod fingerprint;
#[cfg(feature = "link")]
mod flat_uniforms;
#[cfg(feature = "link")]
mod indices;
#[cfg(feature = "link")]
pub mod link;
#[cfg(feature = "link")]
mod loops;
#[cfg(feature = "link")]
mod module;
#[cfg(feature = "link")]
mod opaque_uniforms;
#[cfg(feature = "link")]
mod output;
#[cfg(feature = "link")]
mod output_location;
#[cfg(feature = "link")]
mod parameters;
#[cfg(feature = "link")]
mod reflect;
#[cfg(feature = "link")]
mod resource;
#[cfg(feature = "link")]
mod samplers;
#[cfg(feature = "link")]
mod size;
#[cfg(feature = "link")]
mod strip;
#[cfg(feature = "link")]
mod tilt;
#[cfg(feature = "link")]
mod varyings;

#[cfg(feature = "link")]
pub use {
    depth_samples::with_depth_as_stored,
    epilogue::{Epilogue, FadedOn, FadedOutput, LightOutput, Mark, Stored, with_fade, with_mark},
    fingerprint::fingerprint,
    flat_uniforms::with_flat_uniforms,
    module::Scalar,
    opaque_uniforms::with_opaque_uniforms,
    output_location::with_output_at,
    parameters::{Member, Numbers, ParameterBlock},
    reflect::ParsedStage,
    resource::Resource,
    samplers::SamplerUse,
    size::check_size,
    strip::without_source,
    tilt::with_tilt,
    varyings::{Varying, check_fed},
};

#[cfg(test)]
#[cfg(all(feature = "link", feature = "compile"))]
mod tests;
