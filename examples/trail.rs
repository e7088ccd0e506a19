//! A figure stands in a waterfall and parts it. The waterfall is an inverted trail, in which brushes
//! on the figure's head and shoulders open a gap. The stream beside it is a trail as it comes.

use std::process::ExitCode;

use anyhow::Result;
use ashfx::{
    Brush, CanvasDesc, CanvasId, Rect, Sprite, Trail,
    glam::{UVec2, Vec2, vec2, vec4},
};
use host::{Controls, Example, Frame, Input, Setup};

/// A canvas falls one row in each step, so fewer rows than pixels make faster water for less work.
const ROWS: f32 = 450.0;
/// The figure's size in texels.
const FIGURE: Vec2 = vec2(128.0, 192.0);
/// Its head, chest and shoulders, from its middle, each with a radius.
const OUTLINE: [(Vec2, f32); 4] = [
    (vec2(0.0, -70.0), 21.0),
    (vec2(0.0, -31.0), 24.0),
    (vec2(-30.0, -31.0), 19.0),
    (vec2(30.0, -31.0), 19.0),
];

/// A canvas that keeps square texels as its place on the window changes.
struct Sheet {
    canvas: CanvasId,
    resolution: UVec2,
}

impl Sheet {
    fn new(setup: &mut Setup<'_>) -> Result<Self> {
        let resolution = UVec2::ONE;
        Ok(Self { canvas: setup.fx.add_canvas(&CanvasDesc::new(resolution))?, resolution })
    }

    fn water(&mut self, frame: &mut Frame<'_>, rect: Rect) -> Result<Trail<'static>> {
        let columns = (ROWS * rect.size().x / rect.size().y).clamp(1.0, 4096.0);
        let resolution = vec2(columns, ROWS).as_uvec2();
        if std::mem::replace(&mut self.resolution, resolution) != resolution {
            frame.fx.resize_canvas(self.canvas, resolution)?;
        }
        Ok(Trail::new(self.canvas, rect)
            .color(vec4(0.04, 0.48, 0.86, 0.62))
            .fall_interval(0.0025)
            .softness(4.0)
            .core(0.8)
            .foam(0.8)
            .thickness(16.0)
            .refraction(0.02 * rect.size().y))
    }
}

struct Waterfall {
    fall: Sheet,
    stream: Sheet,
    /// The figure's middle, as a share of the window.
    figure: Vec2,
    /// Of the stream, in texels.
    radius: f32,
}

impl Waterfall {
    fn new(mut setup: Setup<'_>) -> Result<Self> {
        let (fall, stream) = (Sheet::new(&mut setup)?, Sheet::new(&mut setup)?);
        Ok(Self { fall, stream, figure: vec2(0.6, 0.66), radius: 22.0 })
    }

    /// Moves the figure, and returns the stream's brush.
    fn steer(&mut self, input: &Input) -> Brush<'static> {
        self.radius = (self.radius * 1.15f32.powf(input.wheel)).clamp(4.0, 80.0);
        if !input.is_touched {
            self.figure.x = 0.6 + 0.1 * (0.9 * input.time).sin() as f32;
            let spout = vec2(0.16 + 0.05 * (2.3 * input.time).sin() as f32, 0.45);
            return Brush::at(spout * input.size);
        }
        if input.is_left_down || !input.clicks.is_empty() {
            self.figure = input.pointer / input.size;
        }
        if input.is_right_down { Brush::at(input.pointer) } else { Brush::lifted() }
    }
}

impl Example for Waterfall {
    const TITLE: &str = "Waterfall trail";
    const CONTROLS: Controls =
        &[("Drag", "move the figure"), ("Right drag", "pour"), ("Wheel", "widen the stream")];

    fn draw(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        let size = frame.input.size;
        let spout = [self.steer(frame.input).radius(self.radius)];
        let (middle, texel) = (self.figure * size, size.y / ROWS);
        let body =
            OUTLINE.map(|(offset, radius)| Brush::at(middle + offset * texel).radius(radius));

        let fall = self.fall.water(frame, Rect::new(0.34 * size.x, 0.0, 0.52 * size.x, size.y))?;
        let stream = self.stream.water(frame, Rect::from_corners(Vec2::ZERO, size))?;
        frame.backdrop()?;
        frame.effects(|effects| {
            effects.draw(&fall.inverted(true).shrink(0.18).brushes(&body))?;
            effects.draw(&Sprite::new(middle, FIGURE * texel))?;
            effects.draw(&stream.shrink(0.12).brushes(&spout))
        })
    }
}

fn main() -> ExitCode {
    host::run(clap::Parser::parse(), Waterfall::new)
}
