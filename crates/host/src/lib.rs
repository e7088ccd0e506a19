//! What a host needs before it can use `ashfx`: an instance, a device, images and buffers.
//!
//! The `ashfx` command, the tests and the examples share it. A game has its own, and does not link
//! this. It cannot name `ashfx`, whose package holds the command and so depends on it.

mod barrier;
mod buffer;
mod compare;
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
    barrier::ImageUse,
    buffer::Buffer,
    compare::{ReferenceMatch, pixel_errors},
    gpu::{Gpu, GpuOptions, QueueChoice},
    image::{Image, create_view, first_layer},
    instance::{Instance, PhysicalDevice},
    owned::Owned,
    pixels::{
        bytes_per_pixel, hdr10_to_srgb8, pq_to_nits, straighten, to_srgb8, to_srgb8_with_white,
    },
    validation::Messages,
};
