//! Making at load time what given clips and effects can need.

use ashfx::{Painter, WarmUp, WarmUpDesc};

use crate::{
    boundary::{array, check_pointer, guard, output, shared},
    checked_renderer::FnEffect,
    draw::AshfxDraw,
    error::AshfxResult,
    frame::{AshfxView, read_view},
    growable::{init, read},
    instances::AshfxInstance,
    loaded_clip::AshfxClip,
    renderer::{AshfxRenderer, enter},
};

/// The pipelines that a warm-up found to be missing. Any number of threads may build them while the
/// renderer draws, unless its pipeline cache is `EXTERNALLY_SYNCHRONIZED`.
pub struct AshfxWarmUp(WarmUp);

/// What to warm up. List everything that can be on screen together in one view.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct AshfxWarmUpDesc {
    struct_size: u32,
    /// How many `clips` there are.
    clip_count: u32,
    /// How many `instances` there are.
    instance_count: u32,
    /// How many `draws` there are.
    draw_count: u32,
    /// Clips. Each is warmed up for any age, place and parameters.
    clips: *const *const AshfxClip,
    /// Instances. Each is warmed up for any numbers, place and tween. Its toggles, choices,
    /// textures, mesh and which options are set stay as given, so list one instance for each look.
    instances: *const *const AshfxInstance,
    /// Draws, as for `ashfx_draw`. Each is warmed up for any place, with every variant of its
    /// shader.
    draws: *const AshfxDraw,
}

growable!(AshfxWarmUpDesc ends with draws);

/// Fills in the defaults.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_warm_up_desc_init(
    out: *mut AshfxWarmUpDesc,
    struct_size: usize,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe { init("ashfx_warm_up_desc_init", out, struct_size) }
}

/// Creates the textures, passes, images and descriptor sets needed to draw `desc` in `view`.
/// `warm_up` gets the list of missing pipelines: build them with `ashfx_warm_up_build`.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_warm_up_create(
    renderer: *mut AshfxRenderer,
    view: *const AshfxView,
    desc: *const AshfxWarmUpDesc,
    warm_up: *mut *mut AshfxWarmUp,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        enter("ashfx_warm_up_create", renderer, |state| {
            let out = output(warm_up, "warm_up")?;
            let given = read(desc, "desc")?;
            let draws = state.draws.read(given.draws, given.draw_count)?;
            let draws: Vec<_> =
                draws.map(|draw| FnEffect(move |it: &mut Painter<'_>| it.draw(draw))).collect();
            let mut desc = draws.iter().fold(WarmUpDesc::new(read_view(view)?), WarmUpDesc::effect);
            for &clip in array(given.clips, given.clip_count as usize, "clips")? {
                desc = desc.clip(&shared(clip, "clips")?.clip);
            }
            for &instance in array(given.instances, given.instance_count as usize, "instances")? {
                desc = desc.instance(shared(instance, "instances")?.effect.clone());
            }
            *out = Box::into_raw(Box::new(AshfxWarmUp(state.renderer.get()?.warm_up(&desc)?)));
            Ok(())
        })
    }
}

/// Builds at most `most` pipelines, which the renderer can use at once. `left`, which may be null,
/// gets how many are not built yet. Pass 0 to get only that count, or `UINT32_MAX` to build all.
///
/// Those of a shader that was removed meanwhile are skipped. Once the renderer is destroyed, building
/// fails with `ASHFX_RESULT_INVALID_HANDLE`.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_warm_up_build(
    warm_up: *const AshfxWarmUp,
    most: u32,
    left: *mut u32,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    guard("ashfx_warm_up_build", || unsafe {
        let left = (!left.is_null()).then(|| output(left, "left")).transpose()?;
        let AshfxWarmUp(warm_up) = shared(warm_up, "warm_up")?;
        let built = warm_up.build(most as usize);
        if let Some(left) = left {
            *left = warm_up.left() as u32;
        }
        Ok(built.map(drop)?)
    })
}

/// Destroys a warm-up, before or after its renderer. What it built stays.
///
/// # Safety
///
/// No thread is building with it, and it is not used again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_warm_up_destroy(warm_up: *mut AshfxWarmUp) -> AshfxResult {
    guard("ashfx_warm_up_destroy", || {
        check_pointer(warm_up, "warm_up")?;
        // SAFETY: it came from a box, and the caller's promises.
        drop(unsafe { Box::from_raw(warm_up) });
        Ok(())
    })
}
