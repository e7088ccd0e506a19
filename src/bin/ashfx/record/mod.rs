//! The three ways in which a host can record a frame, for `--record`.

mod barriers;
mod own_pass;

use std::rc::Rc;

use anyhow::{Result, anyhow};
use ash::vk;
use ashfx::{
    Barriers, DepthDesc, Error, Frame, HostPass, ImageState, PassKind, Plan, Renderer, View,
    scene::Scene,
};
use ashfx_host::{Gpu, Image};

pub use self::own_pass::DEPTH_USAGE;
use self::{
    barriers::{Tracker, image_use},
    own_pass::{CLEARED, OwnPass},
};
use crate::options::Recording;

const ATTACHMENT: ImageState = ImageState::COLOR_ATTACHMENT;

pub enum Recorder {
    Whole,
    Passes(Tracker),
    Inside { pass: Box<OwnPass>, described: HostPass },
}

impl Recorder {
    /// For `scene` on `target`. Drop it before that image.
    pub fn new(
        recording: Recording,
        gpu: &Rc<Gpu>,
        renderer: &mut Renderer,
        scene: &mut Scene,
        target: &Image,
    ) -> Result<Self> {
        Ok(match recording {
            Recording::Whole => Self::Whole,
            Recording::Passes => Self::Passes(Tracker::default()),
            Recording::Inside => {
                let pass = Box::new(OwnPass::new(gpu, target, has_camera(scene))?);
                // SAFETY: `Self` keeps the pass for as long as the renderer draws.
                let id = unsafe { renderer.add_render_pass(*pass.render_pass) }?;
                let depth = pass.depth.as_ref().map_or(vk::Format::UNDEFINED, |it| it.info.format);
                let described = HostPass::subpass(id, 0, &[target.info.format], depth);
                Self::Inside { pass, described: described.samples(target.info.samples) }
            }
        })
    }

    /// The depth buffer of the command's own pass, for the target's description.
    pub fn depth(&self) -> Option<DepthDesc> {
        let Self::Inside { pass, .. } = self else { return None };
        pass.depth.as_ref().map(|it| DepthDesc::new(it.handle, it.info.format, it.info.usage))
    }

    /// `view` as `record` needs it.
    pub fn view(&self, view: View) -> View {
        match self {
            Self::Inside { described, .. } => inside(view, *described),
            Self::Whole | Self::Passes(_) => view,
        }
    }

    /// Does what a game would have done by the time of its effects.
    ///
    /// # Safety
    ///
    /// `commands` is being recorded, outside a pass.
    pub unsafe fn clear_depth(&self, commands: vk::CommandBuffer) {
        if let Self::Inside { pass, .. } = self {
            // SAFETY: the caller's promise.
            unsafe { pass.clear_depth(commands) }
        }
    }

    /// Finishes `frame` for `record`, which is given the same `exit`.
    pub fn finish(&self, frame: Frame<'_>, exit: ImageState) -> Result<Plan> {
        let exit = if matches!(self, Self::Inside { .. }) { ATTACHMENT } else { exit };
        frame.finish(ATTACHMENT, exit).map_err(with_hint)
    }

    /// Records a bound plan, and takes its `target` from a colour attachment to `exit`.
    ///
    /// # Safety
    ///
    /// As for [`Plan::record`], and `clear_depth` has run since the last call.
    pub unsafe fn record(
        &mut self,
        gpu: &Gpu,
        plan: &Plan,
        target: &Image,
        commands: vk::CommandBuffer,
        exit: ImageState,
    ) -> Result<()> {
        // SAFETY: the caller's promises, and the plan readies the attachments for the host's pass.
        unsafe {
            match self {
                Self::Whole => plan.record(commands)?,
                Self::Passes(tracker) => tracker.record(&gpu.device, plan, commands)?,
                Self::Inside { pass: own, .. } => {
                    for pass in plan.passes() {
                        match pass.kind() {
                            PassKind::Host => {
                                own.record(commands, || pass.record_contents(commands))
                            }
                            _ => pass.record(commands, Barriers::Library),
                        }?;
                    }
                    if exit != ATTACHMENT {
                        let color = vk::ImageAspectFlags::COLOR;
                        target.barrier(commands, color, image_use(ATTACHMENT), image_use(exit));
                    }
                }
            }
        }
        Ok(())
    }
}

/// Only then does the command's own pass have a depth buffer. A clip is shown through a camera.
pub fn has_camera(scene: &mut Scene) -> bool {
    scene.camera_mut().is_some() || scene.duration().is_some()
}

/// `view` inside the command's own pass, which `pass` describes.
pub fn inside(view: View, pass: HostPass) -> View {
    view.inside(pass).depth_states(CLEARED, ImageState::DEPTH_ATTACHMENT)
}

/// Adds the option that lets a refused scene be drawn.
pub fn with_hint(error: Error) -> anyhow::Error {
    match error {
        Error::NeedsCopyInsidePass { .. } => anyhow!("{error} (--copy once)"),
        _ => error.into(),
    }
}
