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
mod instance;
mod parameter;
mod placed_shader;
#[cfg(any(feature = "scene", feature = "hot-reload"))]
mod request;
mod shader_program;
mod stock;

#[cfg(feature = "hot-reload")]
pub(crate) use self::shader_program::ShaderValues;
pub use self::{
    accepts::Accepts,
    definition::{Definition, Loader, Needs},
    instance::EffectInstance,
    parameter::{Parameter, ParameterKind, Parameters},
    stock::StockTexture,
};
pub(crate) use self::{
    catalog::{Catalog, CatalogEntry},
    definition::{Loaded, Registry},
    parameter::unknown_parameter,
    shader_program::ShaderProgram,
    stock::{NOISE_SIZE, StockTextures, noise_texels},
};
#[cfg(feature = "scene")]
pub(crate) use self::{
    instance::{Values, takes_no},
    placed_shader::OWN_PREFIX,
};
#[cfg(any(feature = "scene", feature = "hot-reload"))]
pub use request::GodotVersion;
#[cfg(any(feature = "scene", feature = "hot-reload"))]
pub(crate) use request::ShaderRequest;
