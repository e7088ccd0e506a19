//! Creating, entering and destroying a renderer.

use std::{
    cell::{Cell, RefCell, RefMut},
    ffi::{c_char, c_void},
};

use ashfx::{Renderer, RendererDesc, ash::vk};

use crate::{
    allocator::{AshfxAllocateFn, AshfxFreeFn, HostAllocator},
    boundary::{guard, guard_and_log, handle, output, shared},
    error::{AshfxResult, Failure, Outcome},
    growable::{init, read},
    loader::{GetInstanceProcAddr, load},
    log::{AshfxLogFn, Log},
    state::State,
    values::Bool32,
};

/// Draws effects into your command buffers. It never submits, waits or starts a thread.
pub struct AshfxRenderer {
    state: RefCell<State>,
    has_panicked: Cell<bool>,
}

impl AshfxRenderer {
    fn borrow(&self) -> Outcome<RefMut<'_, State>> {
        self.state.try_borrow_mut().map_err(|_| {
            Failure::new(AshfxResult::Reentered, "a callback must not call its own renderer")
        })
    }
}

/// Runs the body of the entry point `call` on a renderer.
///
/// # Safety
///
/// `renderer` is null, or is alive and not in use on another thread.
pub(crate) unsafe fn enter(
    call: &str,
    renderer: *mut AshfxRenderer,
    body: impl FnOnce(&mut State) -> Outcome,
) -> AshfxResult {
    // SAFETY: the caller's promise.
    let entered = unsafe { shared(renderer, "renderer") }.and_then(|it| Ok((it, it.borrow()?)));
    let (renderer, mut state) = match entered {
        Ok(entered) => entered,
        Err(failure) => return guard(call, || Err(failure)),
    };
    let result = guard_and_log(call, state.log, || {
        if renderer.has_panicked.get() {
            return Err(Failure::new(AshfxResult::Panic, "an earlier call hit a bug in ashfx"));
        }
        body(&mut state)
    });
    renderer.has_panicked.set(result == AshfxResult::Panic);
    result
}

/// Your Vulkan objects and callbacks. They must outlive the renderer.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct AshfxRendererDesc {
    struct_size: u32,
    /// The most frames that you have unfinished at once, counting the one being recorded. Required.
    frames_in_flight: u32,
    /// Where every Vulkan function is loaded from. Required.
    get_instance_proc_addr: GetInstanceProcAddr,
    /// Created for Vulkan 1.1 or later. Required.
    instance: vk::Instance,
    /// Required.
    physical_device: vk::PhysicalDevice,
    /// It needs no extension and no optional feature. Required.
    device: vk::Device,
    /// Whether the instance has `VK_EXT_debug_utils`, so that commands and objects get names.
    debug_utils: Bool32,
    /// Where device memory comes from. If null, the library allocates it in blocks of 4 MiB.
    allocate_memory: AshfxAllocateFn,
    /// Required with `allocate_memory`.
    free_memory: AshfxFreeFn,
    /// Passed to those two.
    memory_user_data: *mut c_void,
    /// Gets the renderer's failures and warnings. May be null.
    log: AshfxLogFn,
    /// Passed to `log`.
    log_user_data: *mut c_void,
    /// The cache that pipelines are built through. May be null.
    pipeline_cache: vk::PipelineCache,
    /// Whether the device may be given `VK_ATTACHMENT_STORE_OP_NONE`, by Vulkan 1.3 or an extension
    /// that you enabled. A pass that only reads depth then does not store it.
    store_op_none: Bool32,
    /// The features that the device was created with, or null. None is needed. `largePoints` makes
    /// small flat particles cheaper, and `independentBlend` allows an `AshfxHostPass` with other
    /// colour attachments.
    enabled_features: *const vk::PhysicalDeviceFeatures,
}

growable!(AshfxRendererDesc ends with pipeline_cache, enabled_features);

impl AshfxRendererDesc {
    /// # Safety
    ///
    /// As for `ashfx_renderer_create`.
    unsafe fn create(&self) -> Outcome<Renderer> {
        let physical_device = handle(self.physical_device, "physical_device")?;
        let instance = handle(self.instance, "instance")?;
        let device = handle(self.device, "device")?;
        // SAFETY: the caller vouches for the handles and the callbacks.
        unsafe {
            let (instance, device) = load(self.get_instance_proc_addr, instance, device)?;
            let desc =
                RendererDesc::new(&instance, physical_device, &device, self.frames_in_flight)
                    .debug_utils(self.debug_utils.get())
                    .store_op_none(self.store_op_none.get())
                    .enabled_features(self.enabled_features.as_ref().unwrap_or(&Default::default()))
                    .pipeline_cache(self.pipeline_cache);
            Ok(Renderer::new(match (self.allocate_memory, self.free_memory) {
                (None, None) => desc,
                (None, Some(_)) => return Err(Failure::null("allocate_memory")),
                (Some(_), None) => return Err(Failure::null("free_memory")),
                (allocate, free) => {
                    desc.allocator(HostAllocator::new(allocate, free, self.memory_user_data))
                }
            })?)
        }
    }
}

/// The library's version, in the form of `ASHFX_VERSION`.
#[unsafe(no_mangle)]
pub extern "C" fn ashfx_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Fills in the defaults.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_renderer_desc_init(
    out: *mut AshfxRendererDesc,
    struct_size: usize,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe { init("ashfx_renderer_desc_init", out, struct_size) }
}

/// Creates a renderer on your device.
///
/// # Safety
///
/// The handles and callbacks in `desc` are valid, belong together and outlive the renderer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_renderer_create(
    desc: *const AshfxRendererDesc,
    renderer: *mut *mut AshfxRenderer,
) -> AshfxResult {
    const CALL: &str = "ashfx_renderer_create";
    // SAFETY: the caller's promises.
    unsafe {
        let mut checked = None;
        let result = guard(CALL, || {
            checked = Some((output(renderer, "renderer")?, read(desc, "desc")?));
            Ok(())
        });
        let Some((renderer, desc)) = checked else { return result };
        let log = Log::new(desc.log, desc.log_user_data);
        guard_and_log(CALL, log, || {
            let state = RefCell::new(State::new(desc.create()?, log));
            *renderer =
                Box::into_raw(Box::new(AshfxRenderer { state, has_panicked: false.into() }));
            Ok(())
        })
    }
}

/// Destroys a renderer and all that was added to it.
///
/// # Safety
///
/// All its recordings have finished on the GPU, or the device is lost. It is not used again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_renderer_destroy(renderer: *mut AshfxRenderer) -> AshfxResult {
    // SAFETY: the caller's promises; it came from a box, and no call on it is under way.
    guard("ashfx_renderer_destroy", || unsafe {
        drop(shared(renderer, "renderer")?.borrow()?);
        drop(Box::from_raw(renderer));
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn after_a_panic_a_renderer_can_only_be_destroyed() {
        let state = State::new(Renderer::without_device().unwrap(), Log::default()).into();
        let renderer = Box::into_raw(Box::new(AshfxRenderer { state, has_panicked: false.into() }));
        // SAFETY: the renderer is alive until the last call.
        let results = unsafe {
            [
                enter("first", renderer, |_| Ok(())),
                enter("second", renderer, |_| panic!("planted")),
                enter("third", renderer, |_| Ok(())),
                ashfx_renderer_destroy(renderer),
            ]
        };
        assert_eq!(
            results,
            [AshfxResult::Ok, AshfxResult::Panic, AshfxResult::Panic, AshfxResult::Ok]
        );
    }
}
