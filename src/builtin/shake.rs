//! A jolt of the whole picture.

use std::f64::consts::TAU;

use glam::{DVec2, Vec2};

use crate::{
    draw::{Effect, Painter},
    effect::{Accepts, Definition, Loader, ParameterKind, ParameterRole},
    error::Result,
};

parameters! {
    /// A shake of the whole picture. All those of a recording [add up](Painter::shake) to one draw.
    pub struct Shake {
        /// The furthest that the picture moves along each axis, or along `direction`.
        pixels: f32 = 8.0, Accepts::any(ParameterKind::Number).slider(0.0, 40.0);
        /// About how many times a second it swings.
        frequency: f32 = 12.0, Accepts::number(0.0, 1000.0).slider(0.0, 30.0);
    }
    optional {
        /// It swings only along this line, and at time 0 is at this end. The length does not count.
        direction: Vec2, Accepts::any(ParameterKind::Vec2).slider(-1.0, 1.0);
    }
}

impl Shake {
    /// A shake of up to `pixels` along each axis.
    pub fn new(pixels: f32) -> Self {
        Self { pixels, ..Self::DEFAULT }
    }

    /// Where the picture is after `swings`, as a share of `pixels`.
    fn path(&self, swings: f64) -> DVec2 {
        // In radians a swing. They have no simple ratio, so the path does not repeat.
        const RATES: DVec2 = DVec2::new(67.0 / 12.0, 89.0 / 12.0);
        match self.direction {
            Some(direction) => direction.as_dvec2().normalize_or_zero() * (TAU * swings).cos(),
            None => -(RATES * swings + DVec2::X).map(f64::cos),
        }
    }
}

impl Definition for Shake {
    const NAME: &str = "shake";
    const ROLES: &[(&str, ParameterRole)] = &[("pixels", ParameterRole::Shake)];
    type Assets = ();

    fn load(_: &mut Loader<'_>) -> Result<()> {
        Ok(())
    }
}

impl Effect for Shake {
    fn draw(&self, painter: &mut Painter<'_>) -> Result<()> {
        self.check()?;
        if self.pixels == 0.0 {
            return Ok(());
        }
        let path = self.path(painter.time() * f64::from(self.frequency));
        painter.shake(self.pixels * path.as_vec2())
    }
}
