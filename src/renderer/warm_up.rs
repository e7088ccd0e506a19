//! Making at load time what frames would otherwise make on first use.

use super::{Renderer, View};
use crate::{
    draw::{DrawList, Effect, Painter, ResolvedView, Survey},
    error::Result,
    resources::Resources,
    vulkan::WarmUp,
};

type Rehearse<'a> = Box<dyn Fn(&mut Painter<'_>) -> Result<()> + 'a>;

/// A view and what will be drawn in it, for [`Renderer::warm_up`].
///
/// Give it all that can be on screen together: a mesh, for one, changes how the rest is drawn.
#[must_use]
pub struct WarmUpDesc<'a> {
    view: View,
    subjects: Vec<Rehearse<'a>>,
}

impl<'a> WarmUpDesc<'a> {
    /// An empty list for `view`. It matters whether the view has a 2D or a 3D camera, but not where
    /// they are.
    pub fn new(view: impl Into<View>) -> Self {
        Self { view: view.into(), subjects: Vec::new() }
    }

    /// Adds an effect with its present values, and every variant of the shaders that it draws with.
    /// For a player, add its clips and the effects of its tweens instead.
    pub fn effect(self, effect: &'a (impl Effect + ?Sized)) -> Self {
        self.with(move |painter| painter.rehearse_as_it_is(effect))
    }

    pub(crate) fn with(mut self, rehearse: impl Fn(&mut Painter<'_>) -> Result<()> + 'a) -> Self {
        self.subjects.push(Box::new(rehearse));
        self
    }

    /// Each gets its turn, since a mesh that comes later can put an earlier one's mistake right.
    fn rehearse(&self, painter: &mut Painter<'_>) -> Result<()> {
        let mut result = Ok(());
        for rehearse in &self.subjects {
            result = result.and(rehearse(painter));
        }
        result
    }
}

/// Warm-up.
impl Renderer {
    /// Makes the textures, passes, images and descriptor sets that frames of `desc` can need, and
    /// returns the pipelines that they can need, which are still to be [built](WarmUp::build).
    ///
    /// It fails, as a frame would, for an effect that cannot be drawn in that view at all.
    ///
    /// ```no_run
    /// use ashfx::{Clip, Renderer, Shockwave, View, WarmUpDesc, glam::Vec2};
    ///
    /// # fn load(fx: &mut Renderer, view: View, explosion: &Clip) -> ashfx::Result<()> {
    /// let desc = WarmUpDesc::new(view).clip(explosion).instance(Shockwave::new(Vec2::ZERO, 256.0));
    /// let warm_up = fx.warm_up(&desc)?;
    /// // In each frame of the loading screen:
    /// let left = warm_up.build(2)?;
    /// # Ok(()) }
    /// ```
    pub fn warm_up(&mut self, desc: &WarmUpDesc<'_>) -> Result<WarmUp> {
        let view = desc.view.resolve(&self.resources, 0.0)?;
        let survey = self.survey(&view, |painter| desc.rehearse(painter))?;
        self.make_for(&view, &survey)
    }

    /// Builds now what frames in `view` would otherwise build on first use: the shaders and textures
    /// that are made on demand, the screen copies, the pipelines of every shader added so far and, if
    /// it has a camera, those of the 3D effects with the depth buffer and its copy. Scratch images
    /// are left to the first draw that needs them, and so are the pipelines of emitters and ribbons.
    ///
    /// That is hundreds of pipelines. [`warm_up`](Self::warm_up) takes only those that you can use.
    pub fn prepare(&mut self, view: impl Into<View>) -> Result<()> {
        let view = view.into().resolve(&self.resources, 0.0)?;
        self.resources.shaders.make_all()?;
        self.resources.textures.make_all()?;
        let survey = self.survey(&view, |painter| painter.survey_every_shader())?;
        let warm_up = self.make_for(&view, &survey)?;
        if let Some(backend) = &mut self.backend {
            backend.prepare_every_texture(&self.resources, &view)?;
        }
        warm_up.build(usize::MAX).map(drop)
    }

    fn survey(
        &mut self,
        view: &ResolvedView,
        rehearse: impl Fn(&mut Painter<'_>) -> Result<()>,
    ) -> Result<Survey> {
        // The images of the plans that are over are free again, and need not be made twice.
        self.settle();
        // In an empty viewport, as that of a minimised window, effects would draw nothing.
        let view = &ResolvedView { size: view.size.max(glam::UVec2::splat(2)), ..*view };
        let list = &mut DrawList::default();
        list.clear();
        Painter { resources: &mut self.resources, list, view, canvas_mark: 0 }.take_survey(rehearse)
    }

    fn make_for(&mut self, view: &ResolvedView, survey: &Survey) -> Result<WarmUp> {
        let Resources { shaders, curves, textures, .. } = &mut self.resources;
        if survey.shaders.iter().any(|used| shaders[used.shader].reads_curves) {
            curves.texture(textures);
        }
        self.make_due_images()?;
        let Self { backend: Some(backend), resources, copy_mode, .. } = self else {
            return Ok(WarmUp::default());
        };
        backend.prepare(resources, view, survey, *copy_mode)
    }
}

impl std::fmt::Debug for WarmUpDesc<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("WarmUpDesc").field("view", &self.view).finish_non_exhaustive()
    }
}
