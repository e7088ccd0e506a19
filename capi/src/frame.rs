//! Views, frames and recordings.

use std::ffi::c_char;

use ashfx::{
    Camera, Effect, Renderer, TargetId, View, ViewTransform,
    ash::vk,
    glam::{DVec3, Mat4},
};

use crate::{
    boundary::{array, handle, optional_name, output},
    checked_renderer::CheckedRenderer,
    error::{AshfxResult, Outcome},
    growable::{init, read},
    host_pass::{AshfxHostPass, read_host_pass},
    log::AshfxLogLevel,
    renderer::{AshfxRenderer, enter},
    state::State,
    values::{AshfxImageState, AshfxTargetId, AshfxVec2, Bool32},
};

/// Where a recording draws.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct AshfxView {
    struct_size: u32,
    /// Whether `viewport` is used. If not, it is the whole target.
    has_viewport: Bool32,
    /// The part of the target that effects are placed in. Nothing outside it is read or written.
    viewport: vk::Rect2D,
    /// The 16 floats of `projection * view`, column by column, in Vulkan's clip space: y down and
    /// depth from 0 to 1. Only 3D effects need it; it may be null.
    camera: *const f32,
    /// Mirrors the camera's y, for a projection with y up that you draw with a negative viewport
    /// height.
    flip_y: Bool32,
    /// The state of your depth buffer before the recording, which 3D effects need on a target that
    /// has one. While both states are zero, the buffer is left alone.
    depth_entry: AshfxImageState,
    /// Its state after the recording.
    depth_exit: AshfxImageState,
    /// Required.
    target: AshfxTargetId,
    /// The state of `source` before the recording.
    source_entry: AshfxImageState,
    /// Its state after the recording.
    source_exit: AshfxImageState,
    /// The state of `screen_copy` before the recording.
    screen_copy_entry: AshfxImageState,
    /// Its state after the recording.
    screen_copy_exit: AshfxImageState,
    /// If not 0, a target with `SAMPLED` usage and one sample that the picture is taken from. It is
    /// not changed, and may have another format. `target` then needs only `COLOR_ATTACHMENT`.
    source: AshfxTargetId,
    /// If not 0, a target that the screen is copied to, so that the library keeps no copy. It has
    /// the format of `target`, one sample, at least the viewport's size, and `SAMPLED` and
    /// `TRANSFER_DST` usage; with a source, or if `target` lacks `TRANSFER_SRC`, `COLOR_ATTACHMENT`
    /// too.
    screen_copy: AshfxTargetId,
    /// The brightness of paper white, above 0. Default: 1. On a float target it is the value that
    /// white is stored as. On an HDR10 target it is a multiple of 203 nits, and white is capped at
    /// 1000 nits. Other targets ignore it.
    white_level: f64,
    /// The zoom of the 2D camera. Default: 1. A point `p` of a flat effect is drawn at the
    /// viewport's pixel `offset + rotate(rotation) * scale * (p - pivot)`.
    scale: f32,
    /// The 2D camera's clockwise rotation, in radians.
    rotation: f32,
    /// The pixel of the viewport at which `pivot` is drawn.
    offset: AshfxVec2,
    /// Says that there is a 2D camera even while its fields have their default values. Set it if
    /// your camera can pass through those values: with a 2D camera, shockwaves and cloaks distort
    /// in proportion to their own size, not the viewport's.
    has_2d_camera: Bool32,
    /// The point of the 2D world that the camera looks at, and zooms and rotates about. Change this
    /// to move the camera.
    pivot: [f64; 2],
    /// Which way is up in the 3D world. Billboards keep their tops that way when the camera rolls.
    /// With a zero vector they roll with the camera. The default is y.
    up: [f64; 3],
    /// If not null, the draws go inside this pass of yours, and you end the recording with
    /// `ashfx_finish`. The exit states of the target, and of depth if it is attached, are then the
    /// states that your pass needs them in. Draws that read either image see what it held before
    /// your pass.
    inside: *const AshfxHostPass,
    /// The state of `reactive_mask` before the recording. With an undefined layout it is cleared to 0.
    reactive_mask_entry: AshfxImageState,
    /// Its state after the recording.
    reactive_mask_exit: AshfxImageState,
    /// If not 0, a target that receives a reactive mask for TAA and temporal upscalers. Each pixel
    /// is raised to how much effects covered, changed or displaced it, from 0 to 0.9. It has
    /// `COLOR_ATTACHMENT` usage and one sample, lines up with `target`, and is `R8_UNORM`,
    /// `R16_UNORM`, `R16_SFLOAT` or `R32_SFLOAT`.
    reactive_mask: AshfxTargetId,
}

growable!(AshfxView ends with offset, pivot, up, reactive_mask);

impl Default for AshfxView {
    fn default() -> Self {
        Self {
            struct_size: 0,
            has_viewport: Bool32::default(),
            viewport: vk::Rect2D::default(),
            camera: std::ptr::null(),
            flip_y: Bool32::default(),
            depth_entry: AshfxImageState::default(),
            depth_exit: AshfxImageState::default(),
            target: AshfxTargetId::default(),
            source_entry: AshfxImageState::default(),
            source_exit: AshfxImageState::default(),
            screen_copy_entry: AshfxImageState::default(),
            screen_copy_exit: AshfxImageState::default(),
            source: AshfxTargetId::default(),
            screen_copy: AshfxTargetId::default(),
            white_level: 1.0,
            scale: 1.0,
            rotation: 0.0,
            offset: AshfxVec2::default(),
            has_2d_camera: Bool32::default(),
            pivot: [0.0; 2],
            up: DVec3::Y.to_array(),
            inside: std::ptr::null(),
            reactive_mask_entry: AshfxImageState::default(),
            reactive_mask_exit: AshfxImageState::default(),
            reactive_mask: AshfxTargetId::default(),
        }
    }
}

/// # Safety
///
/// `view`, its camera and its pass follow the pointer rules.
pub(crate) unsafe fn read_view(view: *const AshfxView) -> Outcome<View> {
    // SAFETY: the caller's promise.
    let given = unsafe { read(view, "view") }?;
    let mut view = View::new(TargetId::from_bits(given.target));
    view = view.white_level(given.white_level as f32);
    if given.has_viewport.get() {
        view = view.viewport(given.viewport);
    }
    if !given.camera.is_null() {
        // SAFETY: the caller's promise.
        let camera =
            Camera::new(Mat4::from_cols_slice(unsafe { array(given.camera, 16, "camera") }?));
        let camera = camera.with_up(DVec3::from(given.up).as_vec3());
        view = view.camera(if given.flip_y.get() { camera.flip_y() } else { camera });
    }
    if [given.depth_entry, given.depth_exit] != [AshfxImageState::default(); 2] {
        view = view.depth_states(given.depth_entry.into(), given.depth_exit.into());
    }
    if !given.inside.is_null() {
        // SAFETY: the caller's promise.
        view = view.inside(unsafe { read_host_pass(given.inside) }?);
    }
    if given.source != 0 {
        let source = TargetId::from_bits(given.source);
        view = view.source(source, given.source_entry.into(), given.source_exit.into());
    }
    if given.screen_copy != 0 {
        let copy = TargetId::from_bits(given.screen_copy);
        view =
            view.screen_copy(copy, given.screen_copy_entry.into(), given.screen_copy_exit.into());
    }
    if given.reactive_mask != 0 {
        let (entry, exit) = (given.reactive_mask_entry.into(), given.reactive_mask_exit.into());
        view = view.reactive_mask(TargetId::from_bits(given.reactive_mask), entry, exit);
    }
    let transform = ViewTransform::IDENTITY.with_scale(given.scale).with_rotation(given.rotation);
    let transform = transform.with_offset(given.offset.into()).with_pivot(given.pivot.into());
    let has_2d_camera = given.has_2d_camera.get() || transform != ViewTransform::IDENTITY;
    Ok(if has_2d_camera { view.transform(transform) } else { view })
}

/// Adds an effect to the open recording.
///
/// # Safety
///
/// `name` is null or a C string.
pub(crate) unsafe fn draw(
    renderer: &mut CheckedRenderer,
    effect: &impl Effect,
    name: *const c_char,
) -> Outcome {
    // SAFETY: the caller's promise.
    let name = unsafe { optional_name(name) }?.unwrap_or_default();
    Ok(renderer.with_frame(|frame| frame.draw_named(name, effect))??)
}

fn discard_forgotten(state: &mut State) {
    if state.renderer.discard() {
        let message = "a recording was dropped: neither ashfx_record nor ashfx_discard closed it";
        state.log.write(AshfxLogLevel::Warning, message);
    }
}

/// Fills in the defaults.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_view_init(out: *mut AshfxView, struct_size: usize) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe { init("ashfx_view_init", out, struct_size) }
}

/// Builds now what frames in `view` would otherwise build on first use: the screen copy, the
/// pipelines of every shader added so far and, if it has a camera, those of the 3D effects.
///
/// That is hundreds of pipelines. `ashfx_warm_up_create` takes only those that you can use.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_prepare(
    renderer: *mut AshfxRenderer,
    view: *const AshfxView,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        enter("ashfx_prepare", renderer, |state| {
            Ok(state.renderer.get()?.prepare(read_view(view)?)?)
        })
    }
}

/// Begins a frame at `time` seconds on your clock, and opens its first recording.
///
/// # Safety
///
/// All recorded frames but the latest `frames_in_flight - 1` have finished on the GPU.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_begin_frame(
    renderer: *mut AshfxRenderer,
    view: *const AshfxView,
    time: f64,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        enter("ashfx_begin_frame", renderer, |state| {
            discard_forgotten(state);
            // A bad view must still end the frame before, or `ashfx_abandon_frame` would undo that
            // frame. So begin on a view without a target, which the renderer refuses.
            let view = read_view(view);
            let view_to_begin = *view.as_ref().unwrap_or(&View::new(TargetId::default()));
            let opened = state.renderer.open(|renderer| renderer.begin_frame(view_to_begin, time));
            view.and(opened)
        })
    }
}

/// Opens another recording in the current frame: another view, or more effects after you have
/// drawn something yourself.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_continue_frame(
    renderer: *mut AshfxRenderer,
    view: *const AshfxView,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        enter("ashfx_continue_frame", renderer, |state| {
            discard_forgotten(state);
            let view = read_view(view)?;
            state.renderer.open(|renderer| renderer.continue_frame(view))
        })
    }
}

/// Removes the shakes so far from the open recording, and gives their capped sum. Move your camera
/// by it, and they cost no pass.
///
/// It is how far the picture should move, in pixels, with x right and y down. Add it to the
/// `offset` of a 2D camera. For a 3D one, multiply its matrix from the left by a translation of
/// `2 * shake / size`, where `size` is the viewport's. With `flip_y`, negate that translation's y.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_take_shake(
    renderer: *mut AshfxRenderer,
    shake: *mut AshfxVec2,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        enter("ashfx_take_shake", renderer, |state| {
            let shake = output(shake, "shake")?;
            *shake = state.renderer.with_frame(|frame| frame.take_shake())?.into();
            Ok(())
        })
    }
}

/// Records the open recording's draws into `commands`, taking the target from `entry` to `exit`,
/// and closes it. After a failure it is closed too, and nothing is recorded.
///
/// Afterwards, set your graphics pipeline, descriptor sets, push constants, vertex and index
/// buffers and all dynamic state again.
///
/// # Safety
///
/// - `commands` is a primary command buffer for a graphics queue, outside a render pass.
/// - The target and the other images of the view are in their entry states when these commands run.
/// - Recordings are submitted once each, to one queue, in the order they were made, or else
///   `ashfx_abandon_frame` is called before the next frame begins.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_record(
    renderer: *mut AshfxRenderer,
    commands: vk::CommandBuffer,
    entry: AshfxImageState,
    exit: AshfxImageState,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        enter("ashfx_record", renderer, |state| {
            let frame = state.renderer.close()?;
            state.stats = frame.record(handle(commands, "commands")?, entry.into(), exit.into())?;
            Ok(())
        })
    }
}

/// Closes the open recording without recording it. The frame's earlier recordings stand.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_discard(renderer: *mut AshfxRenderer) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe { enter("ashfx_discard", renderer, |state| state.renderer.close().map(drop)) }
}

/// Says that none of the recordings since `ashfx_begin_frame` will be submitted, and closes an open
/// one. Their uploads are recorded again later, and canvases go back to where they were.
///
/// Do not call it for a frame that was given up before `ashfx_begin_frame`.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_abandon_frame(renderer: *mut AshfxRenderer) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        enter("ashfx_abandon_frame", renderer, |state| {
            state.renderer.discard();
            state.renderer.get().map(Renderer::abandon_frame)
        })
    }
}

/// Says that the GPU has finished every recording, and ends the current frame, closing an open
/// recording. All that was removed is freed at once, with the memory kept from unusually large
/// frames.
///
/// You need it only when you stop recording, as when your window is minimised: with no later
/// frames, nothing else shows that the last `frames_in_flight - 1` have finished.
///
/// # Safety
///
/// Every recording has finished on the GPU, or was abandoned.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_reclaim_memory(renderer: *mut AshfxRenderer) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        enter("ashfx_reclaim_memory", renderer, |state| {
            state.renderer.discard();
            state.renderer.get().map(|renderer| renderer.reclaim_memory())
        })
    }
}
