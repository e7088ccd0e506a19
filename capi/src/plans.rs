//! Finishing a frame into a plan, giving that its images, and destroying it.

use ashfx::{TransientDesc, TransientId, ash::vk};

use crate::{
    boundary::{array, exclusive, guard, handle, output},
    error::AshfxResult,
    growable::{init, read},
    held_plan::AshfxPlan,
    renderer::{AshfxRenderer, enter},
    values::{AshfxImageState, AshfxTransientId},
};

/// The top mip level of a 2D image of yours, which can serve as a transient of any plan.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct AshfxTransientDesc {
    struct_size: u32,
    /// Required.
    format: vk::Format,
    /// Required.
    extent: vk::Extent2D,
    /// What it was created with. Required.
    usage: vk::ImageUsageFlags,
    /// Its sample count; 0 stands for 1.
    samples: vk::SampleCountFlags,
    /// The array layer to use.
    layer: u32,
    /// Required.
    image: vk::Image,
}

growable!(AshfxTransientDesc ends with image);

/// Closes the open recording, as `ashfx_record` does, and gives you its plan in place of recording
/// it. Bind and record the plan before the next frame begins, and destroy it. You may hold several.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_finish(
    renderer: *mut AshfxRenderer,
    entry: AshfxImageState,
    exit: AshfxImageState,
    plan: *mut *mut AshfxPlan,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        enter("ashfx_finish", renderer, |state| {
            let plan = output(plan, "plan");
            let frame = state.renderer.close();
            let (plan, frame) = (plan?, frame?);
            let finished = frame.finish(entry.into(), exit.into())?;
            state.stats = finished.stats();
            *plan = Box::into_raw(AshfxPlan::new(finished, &state.spare_plans));
            Ok(())
        })
    }
}

/// Creates or finds every Vulkan object that a plan needs, so that it can be recorded. After a
/// failure the plan is unchanged, and can be bound again.
///
/// `supplied` has an entry for each of the plan's first `count` images: yours for a transient, or 0.
/// The library lends the other transients, and lends them to no other plan until this one is destroyed.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_bind_plan(
    renderer: *mut AshfxRenderer,
    plan: *mut AshfxPlan,
    supplied: *const AshfxTransientId,
    count: u32,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        enter("ashfx_bind_plan", renderer, |state| {
            let plan = exclusive(plan, "plan")?.get_mut()?;
            let given = array(supplied, count as usize, "supplied")?.iter().enumerate();
            let given = given.filter(|&(_, &id)| id != 0);
            state.supplied.clear();
            state.supplied.extend(given.map(|(image, &id)| (image, TransientId::from_bits(id))));
            state.renderer.get()?.bind_plan(plan, &state.supplied)?;
            state.stats = plan.stats();
            Ok(())
        })
    }
}

/// Destroys a plan, on any thread, before or after its renderer. What it recorded need not have
/// finished on the GPU. If it recorded nothing, it leaves no trace.
///
/// # Safety
///
/// No other call on it is under way, and it is not used again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_plan_destroy(plan: *mut AshfxPlan) -> AshfxResult {
    // SAFETY: the caller's promises, and it came from a box.
    guard("ashfx_plan_destroy", || unsafe {
        exclusive(plan, "plan")?.get()?;
        Box::from_raw(plan).release();
        Ok(())
    })
}

/// Fills in the defaults.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_transient_desc_init(
    out: *mut AshfxTransientDesc,
    struct_size: usize,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe { init("ashfx_transient_desc_init", out, struct_size) }
}

/// Registers an image for `ashfx_bind_plan`. The library makes its own views and framebuffers of it.
///
/// # Safety
///
/// The image is bound to memory, has optimal tiling and is as described. It stays alive until it is
/// removed and every plan that was given it has finished. Its memory holds nothing else that is
/// needed from a plan's first use of it to its last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_add_transient(
    renderer: *mut AshfxRenderer,
    desc: *const AshfxTransientDesc,
    transient: *mut AshfxTransientId,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        enter("ashfx_add_transient", renderer, |state| {
            let transient = output(transient, "transient")?;
            let given = read(desc, "desc")?;
            let image = handle(given.image, "image")?;
            let mut desc = TransientDesc::new(image, given.format, given.extent, given.usage);
            if !given.samples.is_empty() {
                desc = desc.samples(given.samples);
            }
            *transient = state.renderer.get()?.add_transient(&desc.layer(given.layer))?.to_bits();
            Ok(())
        })
    }
}

/// Forgets a transient. Its image can be destroyed once the plans that have it have finished.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_remove_transient(
    renderer: *mut AshfxRenderer,
    transient: AshfxTransientId,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        enter("ashfx_remove_transient", renderer, |state| {
            Ok(state.renderer.get()?.remove_transient(TransientId::from_bits(transient))?)
        })
    }
}
