//! The tests that need an X server.

mod autoplay;
mod clips;
mod display;
mod failures;
mod input;
mod pictures;
mod playground;
mod presenter;
mod program;
