//! An effect as a description: its parameters, its definition, and an instance with values.

#[macro_use]
mod macros;

mod accepts;
mod catalog;
#[cfg(feature = "hot-reload")]
pub(crate) mod compiled_files;
mod definition;
#[doc(hidden)]
pub mod fields;
#[macro_use]
mod flipbook;
mod instance;
mod list;
mod parameter;
mod past;
#[cfg(any(feature = "scene", feature = "hot-reload"))]
mod request;
mod roles;
mod shader_effect;
mod shader_program;
mod stock;
mod variation;
mod varied;

#[cfg(feature = "hot-reload")]
pub(crate) use self::shader_effect::ShaderOptions;
pub use self::{
    accepts::Accepts,
    definition::{Definition, Loader, Needs},
    instance::EffectInstance,
    list::List,
    parameter::{Parameter, ParameterKind, Parameters},
    past::{BrushPath, BrushPoint, Past, PastKeys},
    roles::ParameterRole,
    stock::StockTexture,
    variation::{Variation, Varies},
    varied::Varied,
};
pub(crate) use self::{
    catalog::{Catalog, CatalogEntry},
    definition::{Loaded, Registry},
    flipbook::Flipbook,
    instance::{OWN_PREFIX, Values},
    parameter::unknown_parameter,
    past::{History, check_brush, check_position},
    roles::Placement,
    shader_effect::{CompiledShader, ShaderEffect, ShaderFor},
    shader_program::{
        PARTICLE_SPRITE_SLOT, PARTICLE_VARIANTS, ShaderProgram, ShaderValues, with_material,
    },
    stock::{NOISE_SIZE, StockTextures, noise_texels},
};
#[cfg(any(feature = "scene", feature = "godot"))]
pub use request::GodotVersion;
#[cfg(any(feature = "scene", feature = "hot-reload"))]
pub(crate) use request::ShaderRequest;
