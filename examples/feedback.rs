//! A feedback effect of the host's own: rain on water. The effect itself is in `ripples/`.

use std::process::ExitCode;

use anyhow::{Result, anyhow};
use ashfx::{
    Rect,
    glam::{UVec2, Vec2},
};
use host::{Controls, Example, Frame};
use ripples::Ripples;

struct Pond {
    water: Ripples,
}

impl Example for Pond {
    const TITLE: &str = "Feedback";
    const CONTROLS: Controls = &[("Drag", "stir the water")];

    fn draw(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        self.water.rect = Rect::from_corners(Vec2::ZERO, frame.input.size);
        self.water.finger = frame.input.is_left_down.then_some(frame.input.pointer);
        frame.backdrop()?;
        frame.effects(|effects| effects.draw(&self.water))
    }
}

fn main() -> ExitCode {
    host::run(clap::Parser::parse(), |setup| {
        let water = Ripples::new(setup.fx, UVec2::new(320, 180), Rect::default())
            .map_err(|cause| anyhow!("{cause}"))?;
        Ok(Pond { water })
    })
}
