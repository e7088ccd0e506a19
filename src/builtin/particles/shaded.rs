//! An emitter whose particles are drawn with a user's shader.

use ashfx_shader::pragmas::Material;
use glam::Mat4;

use super::Particles;
use crate::{
    draw::{Draw, Effect, Painter, Reads, Shape},
    effect::{
        Accepts, Definition, EffectInstance, Needs, OWN_PREFIX, Parameter, ParameterKind, Past,
        ShaderEffect, ShaderFor, ShaderValues, Values,
        fields::{self, Field, Fields},
    },
    error::{Error, Result},
    handle::{MeshId, TextureId},
    sphere::Sphere,
};

parameters! {
    /// What the shader reads, as any other says it.
    struct Reading {
        /// Off, it may draw on a target that cannot be read. A read that the library finds still counts.
        reads_screen: bool = true, Accepts::TOGGLE;
    }
    optional {
        /// How far from a pixel it reads, in pixels, where the library can work out no bound.
        reach: f32, Accepts::positive(ParameterKind::Number).slider(0.0, 100.0);
        /// The standard deviation of `ashfx_screen_blurred`, in pixels.
        blur: f32, Accepts::SIGMA;
        /// The highest mip level that it reads with `ashfx_screen_level`.
        levels: f32, Accepts::positive(ParameterKind::Number).slider(0.0, 8.0);
    }
}

/// The values of its instance. The parameters of its parts follow one another, in this order.
#[derive(Clone, Debug)]
pub(crate) struct ShadedParticles {
    own: ShaderValues,
    pub emitter: Particles,
    reading: Reading,
}

/// A parameter's index in the part that has it.
enum Index {
    Own(usize),
    Emitter(usize),
    Reading(usize),
}

/// The instance of any shader of a user's, with every default.
pub(crate) fn shader_instance(effect: ShaderEffect) -> EffectInstance {
    if effect.own.program.shader_for != ShaderFor::Particles {
        return effect.into_instance();
    }
    let program = effect.own.program.clone();
    let named =
        |own: &Parameter| Parameter { name: format!("{OWN_PREFIX}{}", own.name), ..own.clone() };
    let mut parameters: Vec<_> = program.parameters.iter().map(named).collect();
    parameters.extend(fields::parameters::<Particles>());
    parameters.extend(fields::parameters::<Reading>());
    let values =
        ShadedParticles { own: effect.own, emitter: Particles::DEFAULT, reading: Reading::DEFAULT };
    EffectInstance::new(&program.name, parameters, Particles::ROLES, values)
}

impl Particles {
    /// Gives all its values to the instance of a shader that is
    /// [for particles](crate::ShaderDesc::for_particles).
    pub fn apply_to(&self, instance: &mut EffectInstance) -> Result<()> {
        let expected = || Error::invalid("instance", "that of a shader for particles");
        instance.values_as_mut::<ShadedParticles>().ok_or_else(expected)?.emitter = *self;
        Ok(())
    }
}

impl ShadedParticles {
    /// Those that the shader declares, by their names in its source.
    pub fn own_parameters(&self) -> &[Parameter] {
        &self.own.program.parameters
    }

    /// How far its vertex stage may move a vertex, in the emitter's units.
    pub(super) fn displacement(&self) -> f32 {
        self.own.program.displacement
    }

    pub(super) fn material(&self) -> Option<Material> {
        self.own.program.material
    }

    pub(super) fn draw_over<'a>(&'a self, shape: Shape<'a>) -> Draw<'a> {
        let Reading { reads_screen, reach, blur, levels } = self.reading;
        let reads = if reads_screen {
            reach.map_or(Reads::Inferred, Reads::Within)
        } else {
            Reads::Nothing
        };
        let shader = self.own.program.shader_with(self.emitter.blend);
        let draw = self.own.draw(shader, shape, reads, &self.own.textures);
        let draw = blur.map_or(draw, |sigma| draw.blur(sigma));
        levels.map_or(draw, |highest| draw.levels(highest))
    }

    fn locate(&self, index: usize) -> Index {
        let Some(index) = index.checked_sub(self.own_parameters().len()) else {
            return Index::Own(index);
        };
        index.checked_sub(Particles::ROWS.len()).map_or(Index::Emitter(index), Index::Reading)
    }
}

impl Values for ShadedParticles {
    fn load(&self, index: usize) -> Option<Vec<f64>> {
        match self.locate(index) {
            Index::Own(index) => self.own.load(index),
            Index::Emitter(index) => fields::load(&self.emitter, index),
            Index::Reading(index) => fields::load(&self.reading, index),
        }
    }

    fn store(&mut self, index: usize, value: &[f64]) {
        match self.locate(index) {
            Index::Own(index) => self.own.store(index, value),
            Index::Emitter(index) => fields::store(&mut self.emitter, index, value),
            Index::Reading(index) => fields::store(&mut self.reading, index, value),
        }
    }

    fn store_texture(&mut self, index: usize, texture: TextureId) {
        match self.locate(index) {
            Index::Own(index) => self.own.store_texture(index, texture),
            Index::Emitter(index) => fields::store_texture(&mut self.emitter, index, texture),
            Index::Reading(_) => {}
        }
    }

    fn reset(&mut self, index: usize) {
        match self.locate(index) {
            Index::Own(index) => self.own.reset(index),
            Index::Emitter(index) => self.emitter.reset_field(index),
            Index::Reading(index) => self.reading.reset_field(index),
        }
    }

    fn field(&self, index: usize) -> Option<&dyn Field> {
        let Index::Emitter(index) = self.locate(index) else { return None };
        Fields::field(&self.emitter, index)
    }

    fn field_mut(&mut self, index: usize) -> Option<&mut dyn Field> {
        let Index::Emitter(index) = self.locate(index) else { return None };
        Fields::field_mut(&mut self.emitter, index)
    }

    fn needs(&self) -> Needs {
        Definition::needs(&self.emitter)
    }

    fn bounds(&self, painter: &Painter<'_>) -> Option<Sphere> {
        let Sphere { center, radius } = Definition::bounds(&self.emitter, painter)?;
        Some(Sphere::new(center, radius + self.displacement()))
    }

    fn lingers(&self) -> f64 {
        Definition::lingers(&self.emitter)
    }

    fn set_mesh(&mut self, mesh: MeshId, model: Mat4) -> Result<()> {
        Definition::set_mesh(&mut self.emitter, mesh, model)
    }

    fn boxed_clone(&self) -> Box<dyn Values> {
        Box::new(self.clone())
    }

    fn draw_with_past(&self, painter: &mut Painter<'_>, past: &Past<'_>) -> Result<()> {
        self.emitter.draw_with(painter, past, Some(self))
    }
}

impl Effect for ShadedParticles {
    fn draw(&self, painter: &mut Painter<'_>) -> Result<()> {
        self.draw_with_past(painter, &Past::default())
    }
}
