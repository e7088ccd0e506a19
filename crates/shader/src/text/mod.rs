//! Source text as tokens, and its macros. GLSL and Godot's language have the same of both.

pub mod lexer;
pub mod macros;
mod place;
mod read;

pub(crate) use self::read::too_many_bytes;
pub use self::{
    place::{Fault, Place, Result},
    read::read_source,
};
