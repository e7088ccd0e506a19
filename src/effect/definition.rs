//! What an effect says of itself besides its parameters: its name, its assets and its needs.

use std::{any::TypeId, fmt::Debug};

use ash::vk;
use glam::Mat4;

use super::{ParameterRole, Past, fields::Fields};
use crate::{
    draw::{Effect, Painter},
    error::{Error, Result},
    handle::{CanvasId, MeshId, ShaderId, TextureId},
    resources::{ShaderDesc, TextureDesc},
    sphere::Sphere,
};

/// Completes a struct from [`parameters!`](crate::parameters) as an effect that can be
/// [added](crate::Renderer::add_effect) to a renderer. It can then be made by name, as scene files
/// do. The built-in effects are written in just this way.
/// `docs/your-own-effect.md` has a whole example.
pub trait Definition: Effect + Fields + Copy + Debug + Send + Sync + 'static {
    /// The name of its instances, and its `kind` in scene files.
    const NAME: &'static str;

    /// The names of the parameters that place it, flash or shake, each with its role.
    ///
    /// If none of them places it, `center`, `size`, `rotation` and `rect` have the roles of those
    /// names. So have `position` and `diameter`, if it has both beside a `center` and a `size`.
    const ROLES: &'static [(&'static str, ParameterRole)] = &[];

    /// The handles that it draws with, which [`Painter::assets`] gives back.
    type Assets: Copy + Send + 'static;

    /// Adds its shaders and textures, once for each renderer.
    fn load(loader: &mut Loader<'_>) -> Result<Self::Assets>;

    /// What it needs with its present values. Default: nothing.
    fn needs(&self) -> Needs {
        Needs::default()
    }

    /// A sphere that holds all that it draws with its present values: in the 3D world if it needs a
    /// camera, and else in its own pixels, with a z of 0. Default: `None`, and a playback that has it
    /// is then never culled as a whole.
    ///
    /// A clip asks only with the ends of each number's range. So the middle must move one way as a
    /// number grows, and the radius must not shrink as a number moves away from 0, unless that
    /// is [restraining](crate::Accepts::restraining).
    fn bounds(&self, _painter: &Painter<'_>) -> Option<Sphere> {
        None
    }

    /// For how many seconds it still shows after its layer has ended or its playback was stopped, as
    /// particles do. Its playback stays, and keeps its path, for that long. Default: 0.
    ///
    /// As for [`bounds`](Self::bounds), a clip asks only with the ends of each number's range.
    fn lingers(&self) -> f64 {
        0.0
    }

    /// Takes the mesh to draw on, if it [accepts one](Needs::accepts_mesh).
    fn set_mesh(&mut self, _mesh: MeshId, _model: Mat4) -> Result<()> {
        Err(takes_no("mesh"))
    }

    /// Takes the canvas that it [needs](Needs::canvas).
    fn set_canvas(&mut self, _canvas: CanvasId) -> Result<()> {
        Err(takes_no("canvas"))
    }

    /// Draws it in a scene or a clip, which knows what happened between frames. Default: `draw`.
    fn draw_with_past(&self, painter: &mut Painter<'_>, _past: &Past<'_>) -> Result<()> {
        self.draw(painter)
    }
}

#[cold]
pub(super) fn takes_no(what: &str) -> Error {
    Error::invalid(what, "left out, because this effect takes none")
}

/// What an effect takes from its host besides parameters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Needs {
    /// Its view must have a camera.
    pub camera: bool,
    /// It keeps its state in a canvas of this format.
    pub canvas: Option<vk::Format>,
    /// It can be drawn on a mesh.
    pub accepts_mesh: bool,
    /// A scene or a clip can give it [brushes](Past::brushes).
    pub brushes: bool,
    /// It is opaque and writes depth, so a player draws it before the rest of the world, in
    /// [`Part::Opaque`](crate::Part::Opaque).
    pub opaque: bool,
    /// It places itself with [`Past::place_at`], and so can stay behind when its playback moves. It is
    /// flat unless it needs a camera.
    pub path: bool,
}

impl Needs {
    /// Sets whether its view must have a camera.
    pub fn camera(self, camera: bool) -> Self {
        Self { camera, ..self }
    }

    /// Gives it a canvas of this format.
    pub fn canvas(self, format: vk::Format) -> Self {
        Self { canvas: Some(format), ..self }
    }

    /// Sets whether it can be drawn on a mesh.
    pub fn accepts_mesh(self, accepts_mesh: bool) -> Self {
        Self { accepts_mesh, ..self }
    }

    /// Sets whether a scene or a clip can give it brushes.
    pub fn brushes(self, brushes: bool) -> Self {
        Self { brushes, ..self }
    }

    /// Sets whether a player draws it before the rest of the world.
    pub fn opaque(self, opaque: bool) -> Self {
        Self { opaque, ..self }
    }

    /// Sets whether it places itself along its path.
    pub fn path(self, path: bool) -> Self {
        Self { path, ..self }
    }
}

/// The renderer, as far as loading an effect needs it.
pub(crate) trait Registry {
    /// # Safety
    ///
    /// As for `Renderer::add_shader`.
    unsafe fn add_shader(&mut self, desc: &ShaderDesc<'_>) -> Result<ShaderId>;

    /// # Safety
    ///
    /// As for `Renderer::add_shader`.
    unsafe fn add_shader_on_demand(&mut self, desc: ShaderDesc<'static>) -> ShaderId;

    fn add_texture(&mut self, desc: &TextureDesc<'_>) -> Result<TextureId>;
}

/// The handles that go when their effect does.
#[derive(Debug, Default)]
pub(crate) struct Loaded {
    pub shaders: Vec<ShaderId>,
    pub textures: Vec<TextureId>,
}

/// Adds an effect's assets in [`Definition::load`]. They are removed with the effect, or if it
/// fails to load.
pub struct Loader<'a> {
    registry: &'a mut dyn Registry,
    pub(crate) loaded: Loaded,
}

impl<'a> Loader<'a> {
    pub(crate) fn new(registry: &'a mut dyn Registry) -> Self {
        Self { registry, loaded: Loaded::default() }
    }

    /// As [`Renderer::add_shader`](crate::Renderer::add_shader).
    ///
    /// # Safety
    ///
    /// The SPIR-V is valid for Vulkan, as a compiler's output is.
    pub unsafe fn add_shader(&mut self, desc: &ShaderDesc<'_>) -> Result<ShaderId> {
        // SAFETY: the caller's promise.
        Ok(*self.loaded.shaders.push_mut(unsafe { self.registry.add_shader(desc) }?))
    }

    /// The same, but the shader is read and checked only by its first draw, or by
    /// [`prepare`](crate::Renderer::prepare). A mistake in it is reported then.
    ///
    /// # Safety
    ///
    /// The SPIR-V is valid for Vulkan, as a compiler's output is.
    pub unsafe fn add_shader_on_demand(&mut self, desc: ShaderDesc<'static>) -> ShaderId {
        // SAFETY: the caller's promise.
        *self.loaded.shaders.push_mut(unsafe { self.registry.add_shader_on_demand(desc) })
    }

    /// As [`Renderer::add_texture`](crate::Renderer::add_texture).
    pub fn add_texture(&mut self, desc: &TextureDesc<'_>) -> Result<TextureId> {
        Ok(*self.loaded.textures.push_mut(self.registry.add_texture(desc)?))
    }
}

impl Debug for Loader<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Loader").finish_non_exhaustive()
    }
}

impl Painter<'_> {
    /// What [`Definition::load`] gave when `E` was added to this renderer.
    #[inline]
    pub fn assets<E: Definition>(&self) -> Result<E::Assets> {
        let assets = self.resources.assets.get(TypeId::of::<E>());
        let Some(assets) = assets else { return Err(Error::EffectNotAdded { effect: E::NAME }) };
        Ok(assets)
    }
}
