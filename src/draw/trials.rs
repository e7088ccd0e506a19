//! Has effects draw for a [`Survey`], in enough views that each choice of theirs is made somewhere.

use glam::{Mat4, Vec2, Vec3};

use super::{Effect, Facing, Painter, ResolvedView, Survey};
use crate::{error::Result, limits::MAX_COORDINATE, transform::ViewTransform};

/// The clocks that an effect is tried at. A canvas has had some steps by the first.
pub(crate) const TRIAL_TIMES: [f64; 4] = [0.25, 0.0, 0.07, 1.3];

/// How much smaller and larger than as given a flat effect is tried.
pub(crate) const TRIAL_SCALES: [f32; 2] = [1.0 / 64.0, 1024.0];

impl Painter<'_> {
    /// Surveys what `rehearse` draws, in a list that is empty.
    pub(crate) fn take_survey(
        &mut self,
        rehearse: impl Fn(&mut Painter<'_>) -> Result<()>,
    ) -> Result<Survey> {
        self.list.survey = Some(Box::default());
        let mut result = rehearse(self);
        // Once a mesh has drawn on the library's own depth buffer, effects test and read that.
        if self.survey().has_solids && self.view.target.depth.is_none() {
            self.list.first_depth_draw = Some(0);
            result = rehearse(self);
        }
        result.map(|()| std::mem::take(self.survey()))
    }

    /// Runs the [`trial`](Self::trial)s of one effect in this view, and from near and from afar.
    ///
    /// Values at their extremes may well be refused, so it fails only if no trial could draw.
    pub(crate) fn rehearse(&mut self, mut trials: impl FnMut(&mut Painter<'_>)) -> Result<()> {
        /// Half the height of the world that the near camera and the far one see.
        const REACHES: [f32; 2] = [8.0, 2.0 * MAX_COORDINATE];
        trials(self);
        let view = *self.view;
        if view.camera.is_some() || view.has_2d_camera {
            let [least, most] = TRIAL_SCALES.map(|scale| ViewTransform::IDENTITY.with_scale(scale));
            for (reach, transform) in REACHES.into_iter().zip([most, least.with_rotation(1.0)]) {
                let view = ResolvedView {
                    camera: view.camera.map(|_| camera_about_origin(reach, view.target.reversed_z)),
                    transform: Some(transform).filter(|_| view.has_2d_camera),
                    roll: Vec2::X,
                    ..view
                };
                trials(&mut self.in_view(&view));
            }
        }
        let survey = self.survey();
        let has_drawn = std::mem::take(&mut survey.has_drawn);
        survey.first_error.take().filter(|_| !has_drawn).map_or(Ok(()), Err)
    }

    /// Surveys what `draw` draws at `time`, and takes back all else that it does.
    pub(crate) fn trial(
        &mut self,
        time: f64,
        mut draw: impl FnMut(&mut Painter<'_>) -> Result<()>,
    ) {
        let (list_mark, canvas_mark) = (self.list.mark(), self.resources.canvases.mark());
        let own_depth = self.list.first_depth_draw;
        let view = ResolvedView { time, ..*self.view };
        let mut painter = Painter { canvas_mark, ..self.in_view(&view) };
        let mut result = draw(&mut painter);
        // With another of its kind before it, it may draw in another way.
        if !painter.list.notes.is_empty() {
            result = result.and_then(|()| draw(&mut painter));
        }
        if let Err(error) = result.and_then(|()| painter.apply_shake()) {
            self.survey().first_error.get_or_insert(error);
        }
        self.list.truncate(list_mark);
        self.list.names.clear();
        self.list.first_depth_draw = own_depth;
        self.resources.canvases.undo_to(canvas_mark);
    }

    /// The facings that the host can give an effect in this view. Tilted ones all draw alike.
    pub(crate) fn trial_facings(&self) -> impl Iterator<Item = Facing> + use<> {
        [Facing::Camera].into_iter().chain(self.view.camera.map(|_| Facing::Plane(Vec3::Z)))
    }

    /// For an effect whose values cannot be changed. It gets every variant of the shaders that it uses.
    pub(crate) fn rehearse_as_it_is(&mut self, effect: &(impl Effect + ?Sized)) -> Result<()> {
        self.survey().takes_every_variant = true;
        let result = self.rehearse(|painter| {
            for facing in painter.trial_facings() {
                for time in TRIAL_TIMES {
                    painter.trial(time, |it| it.with_facing(facing, |it| effect.draw(it)));
                }
            }
        });
        self.survey().takes_every_variant = false;
        result
    }
}

/// An orthographic one that looks along -z, and sees all within `reach` of the origin.
fn camera_about_origin(reach: f32, reversed_z: bool) -> Mat4 {
    let depth_gain = if reversed_z { 0.5 } else { -0.5 };
    Mat4::from_translation(0.5 * Vec3::Z)
        * Mat4::from_scale(Vec3::new(1.0, -1.0, depth_gain) / reach)
}
