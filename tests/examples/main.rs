//! Runs the examples in real windows, each under an Xvfb of its own, with validation on.
#![allow(clippy::unwrap_used, reason = "these are tests and their helpers")]

/// The part of the examples' host that deals with the swapchain.
#[allow(dead_code, reason = "the examples use the rest")]
#[path = "../../examples/host"]
mod host {
    #[path = "../../src/bin/ashfx/bootstrap/mod.rs"]
    pub mod bootstrap;
    pub mod choices;
    pub mod gpu;

    pub mod pass;
    pub mod presenter;
    pub mod swapchain;
}

/// The parts of the playground that need no window.
#[allow(dead_code, reason = "the playground uses the rest")]
#[path = "../../examples/playground"]
mod playground {
    pub mod patch;
    pub mod track;
}

mod choices;
mod editing;
#[cfg(target_os = "linux")]
mod x11;
