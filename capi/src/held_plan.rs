//! A plan that the host points to, with what C reads of it.

use std::{
    ffi::c_char,
    ops::Range,
    sync::{Arc, Mutex, PoisonError, Weak},
};

use ashfx::Plan;

use crate::{
    boundary::{guard, shared},
    error::{AshfxResult, Failure, Outcome},
    values::AshfxImageUse,
};

/// The passes of one recording, from `ashfx_finish`. Calls that take it as `const` do not use its
/// renderer, and any number of threads may make them at once.
#[derive(Default)]
pub struct AshfxPlan {
    /// `None` while it is spare.
    plan: Option<Plan>,
    /// Those of all passes, as C has them.
    uses: Vec<AshfxImageUse>,
    uses_of_pass: Vec<Range<usize>>,
    /// The names of the images, each with a NUL.
    names: Vec<u8>,
    name_of_image: Vec<usize>,
    home: Weak<SparePlans>,
}

/// Destroyed plans, whose memory the renderer uses again. Any thread may add one.
pub(crate) type SparePlans = Mutex<Vec<Box<AshfxPlan>>>;

impl AshfxPlan {
    pub(crate) fn new(plan: Plan, home: &Arc<SparePlans>) -> Box<Self> {
        let mut held =
            home.lock().unwrap_or_else(PoisonError::into_inner).pop().unwrap_or_default();
        held.uses.clear();
        held.uses_of_pass.clear();
        for pass in plan.passes() {
            let first = held.uses.len();
            held.uses.extend(pass.uses().iter().map(AshfxImageUse::from));
            held.uses_of_pass.push(first..held.uses.len());
        }
        held.names.clear();
        held.name_of_image.clear();
        for image in plan.images() {
            held.name_of_image.push(held.names.len());
            held.names.extend(image.name().bytes().chain([0]));
        }
        held.plan = Some(plan);
        held.home = Arc::downgrade(home);
        held
    }

    pub(crate) fn get(&self) -> Outcome<&Plan> {
        self.plan.as_ref().ok_or_else(destroyed)
    }

    pub(crate) fn get_mut(&mut self) -> Outcome<&mut Plan> {
        self.plan.as_mut().ok_or_else(destroyed)
    }

    /// Drops its plan, and leaves its memory with the renderer if that is still there.
    pub(crate) fn release(mut self: Box<Self>) {
        self.plan = None;
        if let Some(home) = self.home.upgrade() {
            home.lock().unwrap_or_else(PoisonError::into_inner).push(self);
        }
    }

    /// `pass` is one of the plan's.
    pub(crate) fn uses(&self, pass: usize) -> &[AshfxImageUse] {
        &self.uses[self.uses_of_pass[pass].clone()]
    }

    /// `image` is one of the plan's.
    pub(crate) fn image_name(&self, image: usize) -> *const c_char {
        self.names[self.name_of_image[image]..].as_ptr().cast()
    }
}

fn destroyed() -> Failure {
    Failure::new(AshfxResult::InvalidHandle, "the plan was destroyed")
}

/// Runs the body of the entry point `call` on a plan, which other threads may be using too.
///
/// # Safety
///
/// `plan` is null, or is alive and is not being bound or destroyed.
pub(crate) unsafe fn with_plan(
    call: &str,
    plan: *const AshfxPlan,
    body: impl FnOnce(&AshfxPlan) -> Outcome,
) -> AshfxResult {
    const fn is_shareable<T: Send + Sync>() {}
    is_shareable::<AshfxPlan>();
    // SAFETY: the caller's promise.
    guard(call, || body(unsafe { shared(plan, "plan") }?))
}
