//! Runs the examples in real windows, each under an Xvfb of its own, with validation on.
#![allow(clippy::unwrap_used, reason = "these are tests and their helpers")]

mod choices;
#[cfg(target_os = "linux")]
mod x11;
