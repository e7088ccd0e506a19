//! What a host needs before it can use the library: an instance, a device, images and buffers.
//!
//! The GPU tests and `examples/host` share it by `#[path]`, so it names nothing in `crate`.
#![allow(dead_code, unused_imports, reason = "none of the three uses all of it")]

mod buffer;
pub mod extensions;
mod gpu;
mod image;
mod instance;
mod loader;
mod memory;
mod owned;
mod pixels;
mod validation;

pub use self::{
    buffer::Buffer,
    gpu::{Gpu, GpuOptions, QueueChoice},
    image::{Image, create_view, first_layer},
    instance::{Instance, PhysicalDevice},
    owned::Owned,
    pixels::{hdr10_to_srgb8, pq_to_nits, straighten, to_srgb8, to_srgb8_with_white},
    validation::Messages,
};
