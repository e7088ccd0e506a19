//! An effect as a description: its parameters, its definition, and an instance with values.

#[macro_use]
mod parameter;

pub(crate) use parameter::{Lanes, Rule, not_settable};
pub use parameter::{Parameter, ParameterKind, Parameters};
