//! Recording the passes of a plan, on any threads.

use ashfx::{Barriers, PlanPass, ash::vk};
use bytemuck::CheckedBitPattern;

use crate::{
    boundary::{choice, handle},
    error::{AshfxResult, Failure, Outcome},
    held_plan::{AshfxPlan, with_plan},
};

/// Who records the barriers between the passes of a plan. Use the same value for all its passes.
#[derive(Clone, Copy, CheckedBitPattern)]
#[repr(u32)]
pub enum AshfxBarriers {
    /// Each pass is recorded with the barriers that it needs.
    Library = 0,
    /// You record them. Before each pass, put each image in the state that its `AshfxImageUse`
    /// gives, ordered after the image's earlier uses.
    Host = 1,
}

/// `AshfxBarriers` in the header, before it is checked.
pub type RawBarriers = u32;

fn read_barriers(barriers: RawBarriers) -> Outcome<Barriers> {
    Ok(match choice(barriers, "barriers")? {
        AshfxBarriers::Library => Barriers::Library,
        AshfxBarriers::Host => Barriers::Host,
    })
}

/// Runs the body of the entry point `call`, which records `pass` into `commands`.
///
/// # Safety
///
/// As for `with_plan`.
unsafe fn with_pass(
    call: &str,
    plan: *const AshfxPlan,
    pass: u32,
    commands: vk::CommandBuffer,
    body: impl FnOnce(PlanPass<'_>) -> Outcome,
) -> AshfxResult {
    // SAFETY: the caller's promise.
    unsafe {
        with_plan(call, plan, |held| {
            handle(commands, "commands")?;
            body(held.get()?.pass(pass as usize)?)
        })
    }
}

/// Records one pass of a bound plan, of any kind but `HOST`. Threads may record different passes at
/// once. It leaves the same state changed as `ashfx_record`. After a failure nothing is recorded.
///
/// # Safety
///
/// - `commands` is for a graphics queue, and outside a render pass. For the kind `RENDER` it is primary.
/// - Every pass is recorded, and they run once each, on one queue and in their order, or else
///   `ashfx_abandon_frame` is called before the next frame begins. Plans run in the order in which
///   they were finished. Two that were both bound before either was recorded may be interleaved or
///   swapped, unless they share a canvas or an image of yours.
/// - Each image is in its entry state before the first pass that uses it.
/// - No other thread ends the frame or destroys the renderer during the call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_plan_record_pass(
    plan: *const AshfxPlan,
    pass: u32,
    commands: vk::CommandBuffer,
    barriers: RawBarriers,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        with_pass("ashfx_plan_record_pass", plan, pass, commands, |pass| {
            Ok(pass.record(commands, read_barriers(barriers)?)?)
        })
    }
}

/// Begins a pass of the kind `RENDER`, after its barriers, so that a secondary buffer can hold its
/// contents. Those and `ashfx_plan_end_pass` follow.
///
/// # Safety
///
/// As for `ashfx_plan_record_pass`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_plan_begin_pass(
    plan: *const AshfxPlan,
    pass: u32,
    commands: vk::CommandBuffer,
    barriers: RawBarriers,
    contents: vk::SubpassContents,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        with_pass("ashfx_plan_begin_pass", plan, pass, commands, |pass| {
            let known =
                [vk::SubpassContents::INLINE, vk::SubpassContents::SECONDARY_COMMAND_BUFFERS];
            if !known.contains(&contents) {
                let message = "`contents` must be INLINE or SECONDARY_COMMAND_BUFFERS";
                return Err(Failure::new(AshfxResult::InvalidEnum, message));
            }
            Ok(pass.begin(commands, read_barriers(barriers)?, contents)?)
        })
    }
}

/// Records the draws of a pass of the kind `RENDER` or `HOST`. It sets all the state that they need.
///
/// # Safety
///
/// As for `ashfx_plan_record_pass`, but `commands` is inside the render pass, or is a secondary
/// buffer that continues it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_plan_record_contents(
    plan: *const AshfxPlan,
    pass: u32,
    commands: vk::CommandBuffer,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        with_pass("ashfx_plan_record_contents", plan, pass, commands, |pass| {
            Ok(pass.record_contents(commands)?)
        })
    }
}

/// Ends a pass of the kind `RENDER`.
///
/// # Safety
///
/// The pass was begun in `commands`, and its contents were recorded or executed there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_plan_end_pass(
    plan: *const AshfxPlan,
    pass: u32,
    commands: vk::CommandBuffer,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        with_pass("ashfx_plan_end_pass", plan, pass, commands, |pass| Ok(pass.end(commands)?))
    }
}
