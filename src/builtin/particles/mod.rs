//! An emitter that keeps no particles. The CPU counts and bounds those that may be alive, and the
//! vertex stage works each one out.

mod births;
mod block;
mod bounds;
mod choices;
mod defaults;
mod emit;
mod parameters;
mod path;
mod region;
mod sprites;
mod tier;

use self::sprites::SpriteShaders;
pub use self::{
    choices::{EmitterShape, InFront, Orient, ParticleSpace, SpreadPattern},
    parameters::Particles,
};
use crate::{
    draw::{Effect, Painter},
    effect::{Definition, Loader, Needs, ParameterRole, Past},
    error::Result,
    sphere::Sphere,
};

impl Definition for Particles {
    const NAME: &str = "particles";
    const ROLES: &[(&str, ParameterRole)] = &[
        ("center", ParameterRole::Center),
        ("rotation", ParameterRole::Rotation),
        ("position", ParameterRole::Position),
    ];
    type Assets = SpriteShaders;

    fn load(loader: &mut Loader<'_>) -> Result<SpriteShaders> {
        Ok(SpriteShaders::load(loader, spirv!("particle.vert")))
    }

    fn needs(&self) -> Needs {
        Needs::default().camera(!self.is_flat()).path(true)
    }

    fn bounds(&self, painter: &Painter<'_>) -> Option<Sphere> {
        Some(self.sphere(self.shape_of(self.picture(painter).ok()?.as_ref())))
    }

    fn lingers(&self) -> f64 {
        self.seconds_of_life()
    }

    fn draw_with_past(&self, painter: &mut Painter<'_>, past: &Past<'_>) -> Result<()> {
        self.check()?;
        let picture = self.picture(painter)?;
        let picture = picture.as_ref();
        self.emit(painter, past, self.shape_of(picture), |painter, emitted| {
            self.draw_sprites(painter, &emitted, picture)
        })
    }
}

impl Effect for Particles {
    fn draw(&self, painter: &mut Painter<'_>) -> Result<()> {
        self.draw_with_past(painter, &Past::default())
    }
}
