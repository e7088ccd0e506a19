//! A finished frame that the host holds, and records pass by pass.

use std::{
    ffi::CStr,
    fmt,
    mem::ManuallyDrop,
    sync::{Arc, Mutex},
};

use ash::vk;
use glam::IVec2;

use super::ledger::Ticket;
use crate::{
    draw::{DrawList, ResolvedView},
    error::{Error, Result},
    plan::{DescribedPass, Description, ImageUse, Op, PassKind, PlanImage, Schedule, Stats},
    vulkan::{Barriers, Recorder, Resolved, lock},
};

/// The lists of one plan. Their memory is kept from frame to frame.
#[derive(Default)]
pub(super) struct PlanLists {
    pub list: DrawList,
    pub schedule: Schedule,
    pub description: Description,
    pub resolved: Resolved,
}

/// Where dropped plans leave their lists. Its address tells one renderer's plans from another's.
pub(super) type SpareLists = Arc<Mutex<Vec<PlanLists>>>;

/// The passes of one recording, from [`Frame::finish`](crate::Frame::finish).
///
/// Read its [images](Self::images) and [passes](Self::passes), have it
/// [bound](crate::Renderer::bind_plan), and record it, all before the next frame begins. It does not
/// borrow the renderer, and threads can share it. Dropping it unrecorded leaves no trace.
#[must_use = "nothing is drawn until the plan is bound and recorded"]
pub struct Plan {
    /// They go back to `home`. Even empty ones would allocate, so none are left in their place.
    pub(super) lists: ManuallyDrop<PlanLists>,
    pub(super) view: ResolvedView,
    pub(super) stats: Stats,
    pub(super) is_timed: bool,
    pub(super) is_bound: bool,
    pub(super) ticket: Arc<Ticket>,
    pub(super) home: SpareLists,
}

impl Plan {
    /// Every image that the plan touches. Uses and supplied images refer to them by index.
    pub fn images(&self) -> &[PlanImage] {
        &self.lists.description.images
    }

    /// Its passes, in the order in which they must run. There is always at least one.
    pub fn passes(
        &self,
    ) -> impl ExactSizeIterator<Item = PlanPass<'_>> + DoubleEndedIterator + Clone {
        self.lists.description.passes.iter().map(|described| PlanPass { plan: self, described })
    }

    /// One of its [passes](Self::passes).
    pub fn pass(&self, index: usize) -> Result<PlanPass<'_>> {
        let passes = &self.lists.description.passes;
        let described =
            passes.get(index).ok_or(Error::NoSuchPass { index, count: passes.len() })?;
        Ok(PlanPass { plan: self, described })
    }

    /// The work in it. The barriers are the library's, and pipelines are counted once it is bound.
    pub fn stats(&self) -> Stats {
        self.stats
    }

    /// Records every pass with the library's barriers, as [`Frame::record`](crate::Frame::record)
    /// does. A plan with a pass of the host's is refused.
    ///
    /// # Safety
    ///
    /// As for [`PlanPass::record`], with a primary buffer.
    pub unsafe fn record(&self, commands: vk::CommandBuffer) -> Result<()> {
        if self.view.inside.is_some() {
            return Err(Error::RecordInsidePass);
        }
        // SAFETY: the caller's promises.
        unsafe { self.recorder(commands, Some(Barriers::Library))?.all() };
        Ok(())
    }

    fn check_bound(&self) -> Result<()> {
        if self.is_bound { Ok(()) } else { self.ticket.check().and(Err(Error::PlanNotBound)) }
    }

    /// The plan counts as recorded from here on.
    ///
    /// # Safety
    ///
    /// As for `PlanPass::record`.
    unsafe fn recorder(
        &self,
        commands: vk::CommandBuffer,
        barriers: Option<Barriers>,
    ) -> Result<Recorder<'_>> {
        self.check_bound()?;
        self.ticket.note_recording(barriers)?;
        let PlanLists { list, schedule, resolved, .. } = &*self.lists;
        // SAFETY: the caller vouches for the buffer, and the ticket for the frame.
        unsafe { Recorder::new(commands, list, schedule, resolved) }.ok_or(Error::PlanNotBound)
    }
}

impl Drop for Plan {
    fn drop(&mut self) {
        self.ticket.note_drop();
        // SAFETY: nothing uses the field after this.
        lock(&self.home).push(unsafe { ManuallyDrop::take(&mut self.lists) });
    }
}

/// One pass of a [`Plan`]. Different passes can be recorded on different threads at once.
#[derive(Clone, Copy)]
pub struct PlanPass<'a> {
    plan: &'a Plan,
    described: &'a DescribedPass,
}

impl<'a> PlanPass<'a> {
    /// A name for people, such as `wave 0 copy`, whose wording may change. Several may have the same.
    pub fn name(&self) -> &'a str {
        self.plan.lists.description.name(self.described)
    }

    /// The same as a C string, for a debug label.
    pub fn c_name(&self) -> &'a CStr {
        self.plan.lists.description.c_name(self.described)
    }

    /// What it does.
    pub fn kind(&self) -> PassKind {
        self.described.kind
    }

    /// Its render area, or the bounds of what it copies, in the pixels of the image that it writes.
    /// It is empty for any other kind.
    pub fn area(&self) -> vk::Rect2D {
        let area = self.described.area;
        if area.is_empty() { vk::Rect2D::default() } else { area.to_vk(IVec2::ZERO) }
    }

    /// The images that it reads and writes, with their states.
    pub fn uses(&self) -> &'a [ImageUse] {
        &self.plan.lists.description.uses[self.described.uses.clone()]
    }

    /// Records it. The host's pass is refused, and takes [`record_contents`](Self::record_contents).
    ///
    /// Its debug labels are closed again. It leaves the same state changed as
    /// [`Frame::record`](crate::Frame::record) does. After an error nothing is recorded.
    ///
    /// # Safety
    ///
    /// - `commands` is a command buffer of the renderer's device, for a graphics queue, being
    ///   recorded and outside a render pass. It is primary if the kind is [`PassKind::Render`].
    /// - Every pass of the plan is recorded, and they run once each, on one queue and in their
    ///   order, or else [`Renderer::abandon_frame`](crate::Renderer::abandon_frame) is called before
    ///   the next frame begins. Plans run in the order in which they were finished. Two that were
    ///   both bound before either was recorded may also be interleaved or swapped, unless they share
    ///   a canvas or an image of the host's.
    /// - Each image is in its [entry state](PlanImage::entry) before the first pass that uses it.
    ///   With [`Barriers::Host`], a barrier orders each of this pass's [uses](Self::uses) after the
    ///   image's earlier ones, and brings it to that state.
    /// - No other thread ends the frame or drops the renderer during the call.
    pub unsafe fn record(&self, commands: vk::CommandBuffer, barriers: Barriers) -> Result<()> {
        if self.kind() == PassKind::Host {
            return Err(self.wrong_kind("record"));
        }
        // SAFETY: the caller's promises.
        unsafe {
            let mut recorder = self.plan.recorder(commands, Some(barriers))?;
            match self.kind() {
                PassKind::Upload => recorder.uploads(barriers),
                PassKind::ResetTimestamps => recorder.reset_timestamps(),
                _ => recorder.ops(self.described.ops.clone(), barriers),
            }
        }
        Ok(())
    }

    /// Begins a pass of the kind [`Render`](PassKind::Render), after its barriers. Its contents and
    /// [`end`](Self::end) follow.
    ///
    /// # Safety
    ///
    /// As for [`record`](Self::record).
    pub unsafe fn begin(
        &self,
        primary: vk::CommandBuffer,
        barriers: Barriers,
        contents: vk::SubpassContents,
    ) -> Result<()> {
        let (ops, pass) = (self.described.ops.clone(), self.render_pass("begin")?);
        // SAFETY: the caller's promises.
        unsafe {
            self.plan.recorder(primary, Some(barriers))?.begin(ops, pass, barriers, contents)
        };
        Ok(())
    }

    /// The inheritance info for a secondary command buffer that holds the contents of a
    /// [`Render`](PassKind::Render) pass. Begin that buffer with `RENDER_PASS_CONTINUE`.
    pub fn inheritance(&self) -> Result<vk::CommandBufferInheritanceInfo<'static>> {
        let (_, pass) = self.render_pass("inheritance")?;
        self.plan.check_bound()?;
        self.plan.ticket.check()?;
        Ok(self.plan.lists.resolved.inheritance(pass))
    }

    /// Records the draws of a pass of the kind [`Render`](PassKind::Render) or
    /// [`Host`](PassKind::Host). It sets all the state that they need.
    ///
    /// # Safety
    ///
    /// As for [`record`](Self::record), but `commands` is inside the render pass, or is a secondary
    /// buffer that continues it.
    pub unsafe fn record_contents(&self, commands: vk::CommandBuffer) -> Result<()> {
        // SAFETY: the caller's promises. The host's pass has no barrier among its operations.
        unsafe {
            if self.kind() == PassKind::Host {
                self.plan.recorder(commands, None)?.ops(self.described.ops.clone(), Barriers::Host);
            } else {
                let (op, pass) = self.render_pass("record_contents")?;
                self.plan.recorder(commands, None)?.contents(op, pass);
            }
        }
        Ok(())
    }

    /// Ends a pass of the kind [`Render`](PassKind::Render).
    ///
    /// # Safety
    ///
    /// As for [`record`](Self::record), but this pass was [begun](Self::begin) in `primary`, and its
    /// contents were recorded or executed there.
    pub unsafe fn end(&self, primary: vk::CommandBuffer) -> Result<()> {
        let (op, _) = self.render_pass("end")?;
        // SAFETY: the caller's promises.
        unsafe { self.plan.recorder(primary, None)?.end(self.described.ops.clone(), op) };
        Ok(())
    }

    /// The places of the library's render pass in `Schedule::ops` and `Schedule::passes`.
    fn render_pass(&self, call: &'static str) -> Result<(usize, usize)> {
        let ops = &self.plan.lists.schedule.ops;
        let found = self.described.ops.clone().find_map(|op| match ops[op] {
            Op::Pass(pass) if self.kind() == PassKind::Render => Some((op, pass)),
            _ => None,
        });
        found.ok_or_else(|| self.wrong_kind(call))
    }

    fn wrong_kind(&self, call: &'static str) -> Error {
        let kind = match self.kind() {
            PassKind::Host => "the host's pass",
            _ => "a pass that is no render pass",
        };
        Error::WrongPassKind { call, kind }
    }
}

impl fmt::Debug for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Plan")
            .field("images", &self.images())
            .field("passes", &self.passes().collect::<Vec<_>>())
            .finish_non_exhaustive()
    }
}

impl fmt::Debug for PlanPass<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PlanPass")
            .field("name", &self.name())
            .field("kind", &self.kind())
            .field("area", &self.area())
            .field("uses", &self.uses())
            .finish()
    }
}
