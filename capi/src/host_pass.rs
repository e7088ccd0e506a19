//! The host's own pass, and the render passes that it may name.

use ashfx::{HostPass, RenderPassId, TargetId, ash::vk};

use crate::{
    boundary::{array, handle, output},
    error::{AshfxResult, Outcome},
    growable::{init, read},
    renderer::{AshfxRenderer, enter},
    values::{AshfxImageState, AshfxRenderPassId, AshfxTargetId, Bool32},
};

/// A pass that you begin and end, for `inside` in a view. One of its colour attachments is the
/// view's target; the others, and stencil, are left as they are. It does not use multiview.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct AshfxHostPass {
    struct_size: u32,
    /// The length of `color_formats`.
    color_count: u32,
    /// The format of each colour attachment, or `VK_FORMAT_UNDEFINED` if it is unused. Required.
    color_formats: *const vk::Format,
    /// Which of them is the target. With others, the renderer needs `independentBlend`.
    color_attachment: u32,
    /// The sample count of the attachments, which is the target's; 0 stands for 1.
    samples: vk::SampleCountFlags,
    /// The format of the depth attachment, if there is one.
    depth_format: vk::Format,
    /// The format of the stencil attachment, if there is one. Only dynamic rendering needs it.
    stencil_format: vk::Format,
    /// Whether depth is attached in `DEPTH_STENCIL_READ_ONLY_OPTIMAL`. Draws can then sample it with
    /// no copy, and cannot write it.
    depth_read_only: Bool32,
    /// The subpass of `render_pass` that all this describes.
    subpass: u32,
    /// The state of `scene_color` before the plan.
    scene_color_entry: AshfxImageState,
    /// Its state after the plan.
    scene_color_exit: AshfxImageState,
    /// The state of `scene_depth` before the plan.
    scene_depth_entry: AshfxImageState,
    /// Its state after the plan.
    scene_depth_exit: AshfxImageState,
    /// If not 0, an image that holds the scene's colour, which draws read instead of a screen copy.
    /// Add it as a target, with `SAMPLED` usage and one sample. Its pixels line up with the
    /// target's, and it is not an attachment of the pass.
    scene_color: AshfxTargetId,
    /// As `scene_color`, for the scene's depth. It has a depth format, or is `R32_SFLOAT`.
    scene_depth: AshfxTargetId,
    /// Your render pass, or 0 for dynamic rendering.
    render_pass: AshfxRenderPassId,
}

growable!(AshfxHostPass ends with render_pass);

/// # Safety
///
/// `pass` and its formats follow the pointer rules.
pub(crate) unsafe fn read_host_pass(pass: *const AshfxHostPass) -> Outcome<HostPass> {
    // SAFETY: the caller's promise.
    let given = unsafe { read(pass, "inside") }?;
    // SAFETY: the same.
    let colors =
        unsafe { array(given.color_formats, given.color_count as usize, "color_formats") }?;
    let pass = match given.render_pass {
        0 => HostPass::dynamic(colors, given.depth_format),
        id => HostPass::subpass(
            RenderPassId::from_bits(id),
            given.subpass,
            colors,
            given.depth_format,
        ),
    };
    let mut pass = pass
        .color_attachment(given.color_attachment)
        .stencil_format(given.stencil_format)
        .depth_read_only(given.depth_read_only.get());
    if !given.samples.is_empty() {
        pass = pass.samples(given.samples);
    }
    if given.scene_color != 0 {
        let image = TargetId::from_bits(given.scene_color);
        pass =
            pass.scene_color(image, given.scene_color_entry.into(), given.scene_color_exit.into());
    }
    if given.scene_depth != 0 {
        let image = TargetId::from_bits(given.scene_depth);
        pass =
            pass.scene_depth(image, given.scene_depth_entry.into(), given.scene_depth_exit.into());
    }
    Ok(pass)
}

/// Fills in the defaults.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_host_pass_init(
    out: *mut AshfxHostPass,
    struct_size: usize,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe { init("ashfx_host_pass_init", out, struct_size) }
}

/// Registers a render pass of yours, for an `AshfxHostPass`. Its pipelines last until it is removed.
///
/// # Safety
///
/// It belongs to the renderer's device, and stays alive until it is replaced or removed and no
/// pipeline is being built for it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_add_render_pass(
    renderer: *mut AshfxRenderer,
    render_pass: vk::RenderPass,
    id: *mut AshfxRenderPassId,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        enter("ashfx_add_render_pass", renderer, |state| {
            let id = output(id, "id")?;
            let render_pass = handle(render_pass, "render_pass")?;
            *id = state.renderer.get()?.add_render_pass(render_pass)?.to_bits();
            Ok(())
        })
    }
}

/// Replaces a registered render pass with a compatible one, and keeps its pipelines. Use it for a
/// pass that you recreate with the swapchain.
///
/// # Safety
///
/// As for `ashfx_add_render_pass`, and the two passes are compatible.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_replace_render_pass(
    renderer: *mut AshfxRenderer,
    id: AshfxRenderPassId,
    render_pass: vk::RenderPass,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        enter("ashfx_replace_render_pass", renderer, |state| {
            let render_pass = handle(render_pass, "render_pass")?;
            Ok(state
                .renderer
                .get()?
                .replace_render_pass(RenderPassId::from_bits(id), render_pass)?)
        })
    }
}

/// Forgets a render pass. Its pipelines go when the frames that used them have finished.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_remove_render_pass(
    renderer: *mut AshfxRenderer,
    id: AshfxRenderPassId,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        enter("ashfx_remove_render_pass", renderer, |state| {
            Ok(state.renderer.get()?.remove_render_pass(RenderPassId::from_bits(id))?)
        })
    }
}
