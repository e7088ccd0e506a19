//! An emitter that keeps no particles. The CPU counts and bounds those that may be alive, and the
//! vertex stage works each one out.

mod births;
mod block;
mod bounds;
mod choices;
mod defaults;
mod emit;
mod key_times;
mod keyed;
mod look;
mod parameters;
mod path;
mod region;
mod scale;
mod shaded;
mod sprites;
mod tier;

use glam::Mat4;

#[cfg(feature = "hot-reload")]
pub(crate) use self::shaded::ShadedParticles;
pub(crate) use self::shaded::shader_instance;
use self::sprites::Shaders;
pub use self::{
    choices::{EmitterShape, InFront, Orient, ParticleSpace, SpreadPattern},
    parameters::Particles,
};
use crate::{
    draw::{Effect, Painter},
    effect::{Definition, Loader, Needs, ParameterRole, Past},
    error::Result,
    handle::MeshId,
    sphere::Sphere,
};

impl Definition for Particles {
    const NAME: &str = "particles";
    const ROLES: &[(&str, ParameterRole)] = &[
        ("center", ParameterRole::Center),
        ("rotation", ParameterRole::Rotation),
        ("position", ParameterRole::Position),
    ];
    type Assets = Shaders;

    fn load(loader: &mut Loader<'_>) -> Result<Shaders> {
        Ok(Shaders::load(loader))
    }

    fn needs(&self) -> Needs {
        Needs::default().camera(!self.is_flat()).path(true).accepts_mesh(true)
    }

    fn bounds(&self, painter: &Painter<'_>) -> Option<Sphere> {
        self.whole_bounds(painter).ok()
    }

    fn set_mesh(&mut self, mesh: MeshId, model: Mat4) -> Result<()> {
        self.mesh = Some((mesh, model));
        Ok(())
    }

    fn lingers(&self) -> f64 {
        self.seconds_of_life()
    }

    fn draw_with_past(&self, painter: &mut Painter<'_>, past: &Past<'_>) -> Result<()> {
        self.draw_with(painter, past, None)
    }
}

impl Effect for Particles {
    fn draw(&self, painter: &mut Painter<'_>) -> Result<()> {
        self.draw_with_past(painter, &Past::default())
    }
}
