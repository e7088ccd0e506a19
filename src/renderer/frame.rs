//! One recording: its draws, and the commands that come of them.

use std::mem::ManuallyDrop;

use ash::vk;
use glam::Vec2;

use super::{
    Renderer,
    plan::{Plan, PlanLists},
};
use crate::{
    draw::{Effect, HostStates, ImageState, Painter, ResolvedView},
    error::{Error, Result, check_count},
    limits::MAX_DRAWS,
    plan::{CopyMode, Describer, Stats},
    vulkan::{Barriers, Binding, Recorder, lock},
};

/// The draws of one recording. Dropping it without recording leaves no trace.
#[must_use = "nothing is drawn until the frame is recorded"]
pub struct Frame<'a> {
    renderer: &'a mut Renderer,
    view: ResolvedView,
    culled: u32,
}

impl<'a> Frame<'a> {
    pub(crate) fn new(renderer: &'a mut Renderer, view: ResolvedView) -> Self {
        renderer.list.clear();
        renderer.schedule.clear();
        Self { renderer, view, culled: 0 }
    }

    /// Adds an effect, which will see everything drawn before it.
    ///
    /// After an error the frame is as it was, and can still be drawn to and recorded.
    pub fn draw(&mut self, effect: &(impl Effect + ?Sized)) -> Result<()> {
        self.draw_named("", effect)
    }

    /// The same, with a name for captures and timings.
    pub fn draw_named(&mut self, name: &str, effect: &(impl Effect + ?Sized)) -> Result<()> {
        let Renderer { resources, list, .. } = self.renderer;
        check_count("draws", list.names.calls() + 1, MAX_DRAWS)?;
        let footprints = list.footprints.len();
        let call = list.names.begin_call(name);
        let mut painter = Painter { resources, list, view: &self.view, canvas_mark: 0 };
        let drawn = painter.all_or_nothing(|painter| effect.draw(painter));
        drawn.inspect_err(|_| list.names.take_back(call))?;
        let shook = list.shakes.owner >= call;
        self.culled += u32::from(list.footprints.len() == footprints && !shook);
        Ok(())
    }

    /// Removes the [shakes](Painter::shake) so far from this recording, and returns their capped
    /// sum. Move your camera by it, and they cost no pass.
    ///
    /// It is how far the picture should move, in pixels, with x right and y down. Add it to the
    /// [offset](crate::ViewTransform::with_offset) of a 2D camera. For a 3D one, multiply its matrix
    /// from the left by a translation of `2 * shake / size`, where `size` is the viewport's.
    ///
    /// Move your cameras in the next frame or, to have it in this one, draw what shakes into a
    /// `Frame` that you then drop. Take the shakes of the frame that you record as well.
    pub fn take_shake(&mut self) -> Vec2 {
        self.painter().take_shake()
    }

    pub(crate) fn painter(&mut self) -> Painter<'_> {
        let Renderer { resources, list, .. } = self.renderer;
        Painter { resources, list, view: &self.view, canvas_mark: 0 }
    }

    /// Draws `count` effects at once. `body` begins a call for each, and tells how many needed no draw.
    #[cfg(feature = "scene")]
    pub(crate) fn draw_several(
        &mut self,
        count: usize,
        body: impl FnOnce(&mut Painter<'_>) -> Result<u32>,
    ) -> Result<()> {
        check_count("draws", self.renderer.list.names.calls() + count, MAX_DRAWS)?;
        let first_call = self.renderer.list.names.next_owner();
        let mut culled = 0;
        let drawn = self.painter().all_or_nothing(|painter| body(painter).map(|it| culled = it));
        drawn.inspect_err(|_| self.renderer.list.names.take_back(first_call))?;
        self.culled += culled;
        Ok(())
    }

    /// The frame's clock, in seconds.
    pub fn time(&self) -> f64 {
        self.view.time
    }

    /// Records the draws into `commands`, taking the target from `entry` to `exit`.
    ///
    /// With nothing to draw, only that transition is recorded. After an error nothing is.
    /// The bound pipeline, descriptor sets, push constants, vertex and index buffers are left
    /// changed, and all dynamic state undefined.
    ///
    /// # Safety
    ///
    /// - `commands` is a primary command buffer of the renderer's device, for a graphics queue,
    ///   being recorded and outside a render pass.
    /// - The target is in the `entry` state when these commands run, and so are its depth buffer,
    ///   source and lent screen copy in those given to the [`View`](super::View).
    /// - Recordings are submitted once each, to one queue, in the order they were made, or else
    ///   [`Renderer::abandon_frame`] is called before the next frame begins.
    pub unsafe fn record(
        mut self,
        commands: vk::CommandBuffer,
        entry: ImageState,
        exit: ImageState,
    ) -> Result<Stats> {
        if self.view.inside.is_some() {
            return Err(Error::RecordInsidePass);
        }
        let stats = self.schedule(HostStates { entry, exit })?;
        self.renderer.make_due_images()?;
        // This is `finish`, `bind_plan` and `Plan::record`, without what only a plan that the host
        // holds needs: its description, its own lists, and the checks that nothing was removed.
        let Renderer { backend, resources, list, schedule, resolved, ledger, .. } = self.renderer;
        let backend = backend.as_mut().ok_or(Error::NoDevice)?;
        let entry = ledger.open(list, &resources.canvases);
        let binding =
            Binding { holder: entry.number, supplied: &[], is_timed: backend.is_timing() };
        let bound = backend.bind(resolved, resources, list, schedule, &self.view, binding);
        let bound =
            bound.and_then(|it| entry.ticket.note_recording(Some(Barriers::Library)).map(|()| it));
        entry.ticket.note_drop();
        let bound = bound?;
        backend.take_uploads(resolved, bound.recording.is_some());
        entry.recording = bound.recording;
        entry.uploads.extend(resolved.uploaded_images());
        // SAFETY: the caller's promises, and it has just been bound.
        unsafe { Recorder::new(commands, list, schedule, resolved).ok_or(Error::NoDevice)?.all() };
        Ok(Stats { built_pipelines: bound.built_pipelines, ..stats })
    }

    /// Finishes the frame into a plan that the host holds, which takes the target from `entry` to
    /// `exit`. It is for a render graph, a job system, or draws inside the host's own pass.
    ///
    /// A renderer with no device gives a plan that lists no textures, and cannot be bound.
    pub fn finish(mut self, entry: ImageState, exit: ImageState) -> Result<Plan> {
        let stats = self.schedule(HostStates { entry, exit })?;
        let Self { renderer, view, .. } = self;
        renderer.make_due_images()?;
        renderer.measure_list();
        let Renderer { backend, resources, list, schedule, device_facts: device, progress, .. } =
            renderer;
        let mut lists: PlanLists = lock(&renderer.spare_lists).pop().unwrap_or_default();
        if let Some(backend) = backend {
            backend.gather_facts(resources, list, schedule, &view, &mut lists.resolved, device)?;
        }
        let out = &mut lists.description;
        Describer { out, progress, schedule, list, resources, view: &view, device }.run();
        let entry = renderer.ledger.open(list, &resources.canvases);
        entry.uploads.extend(lists.resolved.uploaded_images());

        std::mem::swap(list, &mut lists.list);
        std::mem::swap(schedule, &mut lists.schedule);
        // The frame's next recording still reads these.
        std::mem::swap(&mut list.notes, &mut lists.list.notes);
        list.clear();
        schedule.clear();
        let (ticket, home) = (entry.ticket.clone(), renderer.spare_lists.clone());
        let lists = ManuallyDrop::new(lists);
        Ok(Plan { lists, view, stats, is_timed: device.is_timed, is_bound: false, ticket, home })
    }

    /// Works out what [`record`](Self::record) would do, without doing it or needing a device.
    /// [`Renderer::commands`] then lists it.
    pub fn plan(mut self, entry: ImageState, exit: ImageState) -> Result<Stats> {
        self.schedule(HostStates { entry, exit })
    }

    fn schedule(&mut self, states: HostStates) -> Result<Stats> {
        states.check("target", self.view.target.usage)?;
        // Its draw would replace all those before it with the one copy, which has none of them.
        if self.view.inside.is_some() && self.renderer.copy_mode == CopyMode::Once {
            self.renderer.list.shakes.place = 0;
        }
        self.painter().apply_shake()?;
        let Renderer { resources, list, schedule, copy_mode, .. } = self.renderer;
        schedule.build(list, resources, &self.view, states, *copy_mode)?;
        Ok(Stats { culled: self.culled, ..schedule.stats })
    }
}

impl std::fmt::Debug for Frame<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Frame").field("time", &self.view.time).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use glam::{Vec2, Vec4};

    use super::*;
    use crate::{builtin::Sprite, resources::TargetDesc};

    #[test]
    fn sprites_of_different_sizes_share_a_block() -> Result<()> {
        let mut fx = Renderer::without_device()?;
        let extent = vk::Extent2D { width: 64, height: 64 };
        let desc = TargetDesc::new(
            vk::Image::null(),
            vk::Format::R8G8B8A8_UNORM,
            extent,
            TargetDesc::USAGE,
        );
        // SAFETY: with no device the image is never used.
        let target = unsafe { fx.add_target(&desc) }?;
        let mut frame = fx.begin_frame(target, 0.0)?;
        for (side, opacity) in [(10.0, 1.0), (20.0, 1.0), (20.0, 0.5)] {
            let sprite = Sprite::new(Vec2::splat(32.0), Vec2::splat(side));
            frame.draw(&sprite.modulate(Vec4::ONE.with_w(opacity)))?;
        }
        let [small, large, faint] = [0, 1, 2].map(|index| frame.renderer.list.draws[index].block);
        assert_eq!(small, large);
        assert_ne!(large, faint);
        Ok(())
    }
}
