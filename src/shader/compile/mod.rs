//! GLSL to SPIR-V, while the program runs.

pub(crate) mod glsl;
