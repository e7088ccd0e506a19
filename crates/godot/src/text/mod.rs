//! Godot's text format, which `.tscn`, `.tres`, `.import` and `project.godot` files share: sections
//! with a heading in brackets, each followed by lines of `name = value`.

mod error;
mod literal;
mod object;
mod reader;

pub use self::error::Error;
pub(crate) use self::{
    error::{Result, one_line},
    object::{Object, Problem, Value},
    reader::{Reader, Reference, Section},
};
