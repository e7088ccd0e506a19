//! A small engine that the examples share: window, device, swapchain, one kind of pass, and egui.
//!
//! An example implements [`Example`] and calls [`run`]:
//!
//! ```no_run
//! struct Ripple;
//!
//! impl host::Example for Ripple {
//!     const TITLE: &str = "Ripple";
//!     const CONTROLS: host::Controls = &[("Pointer", "move the ring")];
//!
//!     fn draw(&mut self, frame: &mut host::Frame<'_>) -> anyhow::Result<()> {
//!         let center = frame.input.pointer;
//!         frame.backdrop()?;
//!         frame.effects(|effects| effects.draw(&ashfx::Shockwave::new(center, 300.0)))
//!     }
//! }
//!
//! fn main() -> std::process::ExitCode {
//!     host::run(clap::Parser::parse(), |_setup| Ok(Ripple))
//! }
//! ```
#![allow(missing_docs, reason = "it is not published, and most names need no comment")]

mod barrier;
pub mod choices;
mod frame;
mod gpu;
mod gui;
mod input;
mod options;
mod pass;
mod pipeline;
mod presenter;
mod screenshot;
mod session;
mod solids;
mod swapchain;
mod window;

use std::rc::Rc;

use anyhow::Result;
use ashfx::Renderer;
pub use ashfx_host::{Buffer, Gpu as BaseGpu, Image, Owned};
pub use egui::Key;

pub use self::{
    barrier::transition,
    frame::{Frame, STALE_DEPTH},
    gpu::{FRAMES_IN_FLIGHT, Gpu},
    gui::ACCENT,
    input::Input,
    options::Options,
    pass::{Attachments, DepthOrder, Pass},
    pipeline::{Pipeline, PipelineDesc},
    presenter::{Outcome, Presenter},
    solids::{Mesh, MeshData, Solids, Vertex},
    window::run,
};

/// Each key or button, with what it does.
pub type Controls = &'static [(&'static str, &'static str)];

/// What an example is made from. All of it outlives the example.
pub struct Setup<'a> {
    pub gpu: &'a Rc<Gpu>,
    pub pass: &'a Pass,
    pub fx: &'a mut Renderer,
}

/// One windowed example. It is dropped after the GPU has finished.
pub trait Example {
    const TITLE: &str;
    const CONTROLS: Controls;
    /// The window's size in points, unless `--size` gives one.
    const SIZE: [u32; 2] = [1280, 720];

    /// Records a frame, which has to cover the whole window.
    fn draw(&mut self, frame: &mut Frame<'_>) -> Result<()>;

    /// Adds to the card that lists the controls.
    fn widgets(&mut self, _ui: &mut egui::Ui) {}

    /// Builds the whole interface, before `draw`. Default: that card.
    fn interface(&mut self, ui: &mut egui::Ui, _fx: &mut Renderer, input: &Input) {
        gui::card(ui, Self::TITLE, Self::CONTROLS, input.is_touched, |ui| self.widgets(ui));
    }
}
