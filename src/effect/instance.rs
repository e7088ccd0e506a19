//! An effect whose type is not known until the program runs.

use std::{any::Any, fmt::Debug, sync::Arc};

use glam::Mat4;

use super::{
    Definition, Needs, Parameter, Parameters, Past, Variation,
    definition::takes_no,
    fields,
    parameter::unknown_parameter,
    roles::{DeclaredRole, Roles},
};
use crate::{
    draw::{Effect, Painter},
    error::{Error, Result},
    handle::{CanvasId, MeshId, TextureId},
    sphere::Sphere,
};

/// Before the name of a shader's or a clip's own parameter, so that it cannot clash with one that
/// says where it is drawn.
pub(crate) const OWN_PREFIX: &str = "params.";

/// An effect's values, by their index in its parameters. What it is given has been checked.
pub(crate) trait Values: Effect + Any + Debug + Send + Sync {
    fn load(&self, index: usize) -> Option<Vec<f64>>;
    fn store(&mut self, index: usize, value: &[f64]);
    fn store_texture(&mut self, index: usize, texture: TextureId);
    fn reset(&mut self, index: usize);
    fn needs(&self) -> Needs;
    fn boxed_clone(&self) -> Box<dyn Values>;

    fn bounds(&self, _painter: &Painter<'_>) -> Option<Sphere> {
        None
    }

    fn lingers(&self) -> f64 {
        0.0
    }

    fn set_mesh(&mut self, _mesh: MeshId, _model: Mat4) -> Result<()> {
        Err(takes_no("mesh"))
    }

    fn set_canvas(&mut self, _canvas: CanvasId) -> Result<()> {
        Err(takes_no("canvas"))
    }

    fn draw_with_past(&self, painter: &mut Painter<'_>, _past: &Past<'_>) -> Result<()> {
        self.draw(painter)
    }

    /// The field that holds a parameter, if a struct of `parameters!` does.
    fn field(&self, _index: usize) -> Option<&dyn fields::Field> {
        None
    }

    fn field_mut(&mut self, _index: usize) -> Option<&mut dyn fields::Field> {
        None
    }
}

impl<E: Definition> Values for E {
    fn load(&self, index: usize) -> Option<Vec<f64>> {
        fields::load(self, index)
    }

    fn store(&mut self, index: usize, value: &[f64]) {
        fields::store(self, index, value);
    }

    fn store_texture(&mut self, index: usize, texture: TextureId) {
        fields::store_texture(self, index, texture);
    }

    fn reset(&mut self, index: usize) {
        self.reset_field(index);
    }

    fn needs(&self) -> Needs {
        Definition::needs(self)
    }

    fn bounds(&self, painter: &Painter<'_>) -> Option<Sphere> {
        Definition::bounds(self, painter)
    }

    fn lingers(&self) -> f64 {
        Definition::lingers(self)
    }

    fn set_mesh(&mut self, mesh: MeshId, model: Mat4) -> Result<()> {
        Definition::set_mesh(self, mesh, model)
    }

    fn set_canvas(&mut self, canvas: CanvasId) -> Result<()> {
        Definition::set_canvas(self, canvas)
    }

    fn boxed_clone(&self) -> Box<dyn Values> {
        Box::new(*self)
    }

    fn draw_with_past(&self, painter: &mut Painter<'_>, past: &Past<'_>) -> Result<()> {
        Definition::draw_with_past(self, painter, past)
    }

    fn field(&self, index: usize) -> Option<&dyn fields::Field> {
        fields::Fields::field(self, index)
    }

    fn field_mut(&mut self, index: usize) -> Option<&mut dyn fields::Field> {
        fields::Fields::field_mut(self, index)
    }
}

/// What all instances of one effect share.
#[derive(Debug)]
struct Description {
    kind: String,
    parameters: Vec<Parameter>,
    roles: Roles,
}

/// Any effect with its values, from [`Renderer::instance`](crate::Renderer::instance) or from a
/// typed effect.
///
/// It has the names and units of scene files. Making or cloning one allocates; setting and drawing
/// do not. Look a name up once with [`find`](Self::find) to save the search as well.
///
/// ```
/// use ashfx::{Parameters, Renderer};
///
/// # let fx = Renderer::without_device()?;
/// let mut blast = fx.instance("shockwave")?;
/// blast.set("center", &[400.0, 300.0])?;
/// let radius = blast.find("radius")?;
/// // In each frame, before `frame.draw(&blast)`:
/// blast.set_at(radius, &[0.5])?;
/// # Ok::<(), ashfx::Error>(())
/// ```
#[derive(Debug)]
pub struct EffectInstance {
    description: Arc<Description>,
    values: Box<dyn Values>,
}

impl EffectInstance {
    pub(crate) fn new(
        kind: &str,
        parameters: Vec<Parameter>,
        roles: &[DeclaredRole],
        values: impl Values,
    ) -> Self {
        let roles = Roles::new(roles, &parameters);
        let description = Arc::new(Description { kind: kind.into(), parameters, roles });
        Self { description, values: Box::new(values) }
    }

    /// The name of its effect.
    pub fn kind(&self) -> &str {
        &self.description.kind
    }

    /// What it needs with its present values.
    pub fn needs(&self) -> Needs {
        self.values.needs()
    }

    /// A parameter's index in [`parameters`](Parameters::parameters). It holds for all instances of
    /// this effect, but not from one release to the next.
    ///
    /// A shader's own parameters are named `params.NAME`. Plain `NAME` finds one too, unless a
    /// parameter that places the shader has that name.
    pub fn find(&self, name: &str) -> Result<usize> {
        let names = || self.described().iter().map(Parameter::name);
        let own = || names().position(|known| known.strip_prefix(OWN_PREFIX) == Some(name));
        let index = names().position(|known| known == name).or_else(own);
        index.ok_or_else(|| unknown_parameter(name, self.described()))
    }

    /// [`Parameters::set`] by index.
    pub fn set_at(&mut self, index: usize, value: &[f64]) -> Result<()> {
        let parameter = self.parameter(index)?;
        let mut room = [0.0; 3];
        let value = parameter.accepts.with_z(value, &mut room);
        parameter.accepts.check(&parameter.name, value)?;
        self.values.store(index, value);
        Ok(())
    }

    /// [`Parameters::set_texture`] by index.
    pub fn set_texture_at(&mut self, index: usize, texture: TextureId) -> Result<()> {
        let parameter = self.parameter(index)?;
        parameter.accepts.check_texture(&parameter.name)?;
        self.values.store_texture(index, texture);
        Ok(())
    }

    /// Gives a parameter its default. An option or a texture is then unset.
    pub fn reset_at(&mut self, index: usize) -> Result<()> {
        self.parameter(index)?;
        self.values.reset(index);
        Ok(())
    }

    /// Draws it on a mesh that `model` places in the world, if it
    /// [accepts one](Needs::accepts_mesh).
    pub fn set_mesh(&mut self, mesh: MeshId, model: Mat4) -> Result<()> {
        self.values.set_mesh(mesh, model)
    }

    /// Gives it the canvas that it [needs](Needs::canvas).
    pub fn set_canvas(&mut self, canvas: CanvasId) -> Result<()> {
        self.values.set_canvas(canvas)
    }

    /// The typed effect, if it is an `E`: to fire it, for instance, or to give a trail its brushes.
    pub fn typed<E: Definition>(&self) -> Option<E> {
        self.values_as().copied()
    }

    pub(crate) fn values_as<V: Values>(&self) -> Option<&V> {
        (self.values.as_ref() as &dyn Any).downcast_ref()
    }

    pub(crate) fn values_as_mut<V: Values>(&mut self) -> Option<&mut V> {
        (self.values.as_mut() as &mut dyn Any).downcast_mut()
    }

    pub(crate) fn values(&self) -> &dyn Values {
        self.values.as_ref()
    }

    pub(crate) fn roles(&self) -> &Roles {
        &self.description.roles
    }

    /// [`set_at`](Self::set_at) for an index and a value that have been checked.
    pub(crate) fn store(&mut self, index: usize, value: &[f64]) {
        self.values.store(index, value);
    }

    pub(crate) fn described(&self) -> &[Parameter] {
        &self.description.parameters
    }

    fn parameter(&self, index: usize) -> Result<&Parameter> {
        let last = self.described().len() as f64 - 1.0;
        self.described()
            .get(index)
            .ok_or_else(|| Error::out_of_range("index", index as f64, 0.0, last))
    }
}

impl Clone for EffectInstance {
    fn clone(&self) -> Self {
        Self { description: self.description.clone(), values: self.values.boxed_clone() }
    }
}

impl<E: Definition> From<E> for EffectInstance {
    fn from(effect: E) -> Self {
        const { assert!(fields::has_all::<E>(E::ROLES), "`ROLES` names an unknown parameter") };
        Self::new(E::NAME, fields::parameters::<E>(), E::ROLES, effect)
    }
}

impl Parameters for EffectInstance {
    fn parameters(&self) -> Vec<Parameter> {
        self.described().to_vec()
    }

    fn get(&self, name: &str) -> Option<Vec<f64>> {
        self.values.load(self.find(name).ok()?)
    }

    fn set(&mut self, name: &str, value: &[f64]) -> Result<()> {
        self.set_at(self.find(name)?, value)
    }

    fn set_texture(&mut self, name: &str, texture: TextureId) -> Result<()> {
        self.set_texture_at(self.find(name)?, texture)
    }

    fn variation(&self, name: &str) -> Option<Variation> {
        let index = self.find(name).ok()?;
        self.values.field(index)?.load_variation(&self.described()[index].accepts)
    }

    fn set_variation(&mut self, name: &str, variation: &Variation) -> Result<()> {
        let index = self.find(name)?;
        let accepts = self.described()[index].accepts;
        variation.check(name, &accepts)?;
        let field = self.values.field_mut(index).ok_or_else(|| takes_no("variation"))?;
        field.store_variation(variation, accepts.unit());
        Ok(())
    }
}

impl Effect for EffectInstance {
    fn draw(&self, painter: &mut Painter<'_>) -> Result<()> {
        self.values.draw(painter)
    }
}
