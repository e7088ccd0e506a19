//! What a plan tells of its images and passes.

use std::ffi::c_char;

use ashfx::{ImageRole, PassKind, TextureId, ash::vk};

use crate::{
    boundary::output,
    error::{AshfxResult, Failure, Outcome},
    growable::write,
    held_plan::{AshfxPlan, with_plan},
    values::{AshfxImageState, AshfxImageUse, AshfxTextureId},
};

/// What a plan uses an image for. Later releases may add roles.
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum AshfxImageRole {
    /// A use that this header has no name for.
    Other = 0,
    /// The view's target.
    Target = 1,
    /// Your depth buffer.
    Depth = 2,
    /// Another image of yours that the view names, such as its `source`.
    Lent = 3,
    /// One of the two images of a canvas.
    Canvas = 4,
    /// A texture that is sampled or uploaded.
    Texture = 5,
    /// A temporary image, whose contents only this plan needs. You may supply your own to
    /// `ashfx_bind_plan`.
    Transient = 6,
}

/// `AshfxImageRole` in the header.
pub type RawImageRole = u32;

/// What a pass of a plan does. Later releases may add kinds, which `ashfx_plan_record_pass` records.
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum AshfxPassKind {
    /// Work that has no kind of its own.
    Other = 0,
    /// Copies from staging buffers to new textures.
    Upload = 1,
    /// Resets the queries that later passes write timestamps to.
    ResetTimestamps = 2,
    /// Copies, resolves or clears with transfer commands.
    Copy = 3,
    /// One of the library's render passes.
    Render = 4,
    /// Draws that you record inside a pass of your own, with `ashfx_plan_record_contents`.
    Host = 5,
    /// A pass that is only a barrier: the final transition to the exit states, or the one before
    /// your own pass.
    Barrier = 6,
}

/// `AshfxPassKind` in the header.
pub type RawPassKind = u32;

/// An image that a plan touches.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct AshfxPlanImage {
    struct_size: u32,
    /// What the plan uses it for.
    role: RawImageRole,
    /// A name for people, such as `screen copy`. It lasts as long as the plan.
    name: *const c_char,
    /// Its format.
    format: vk::Format,
    /// Its size. For a transient, this is the minimum.
    extent: vk::Extent2D,
    /// Its sample count.
    samples: vk::SampleCountFlags,
    /// Its usage flags. For a transient, these are the minimum.
    usage: vk::ImageUsageFlags,
    /// The aspects, levels and layer that its barriers name.
    range: vk::ImageSubresourceRange,
    /// Its layout before the plan, and the earlier use that its first barrier must wait for.
    /// Binding may change this and `range` for a transient.
    entry: AshfxImageState,
    /// The state that it must be left in. If that needs a barrier, the last pass lists it as a use.
    /// It is zero for a transient.
    exit: AshfxImageState,
    /// The texture that it is an image of, or 0.
    texture: AshfxTextureId,
    /// The Vulkan image. For a transient it is null until the plan is bound. For a texture that is
    /// a view of yours it is always null, no barrier is needed, and the format, extent and usage
    /// are unknown.
    image: vk::Image,
}

growable!(AshfxPlanImage ends with image);

/// One pass of a plan. Its pointers last as long as the plan.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct AshfxPlanPass {
    struct_size: u32,
    /// What it does.
    kind: RawPassKind,
    /// A name for people, such as `wave 0 copy`, whose wording may change.
    name: *const c_char,
    /// Its render area, or the bounds of what it copies, in the pixels of the image that it writes.
    area: vk::Rect2D,
    /// The length of `uses`.
    use_count: u32,
    /// The images that it reads and writes, each at most once.
    uses: *const AshfxImageUse,
    /// The render pass that a secondary command buffer inherits, with subpass 0. It is null unless
    /// the kind is `RENDER` and the plan is bound.
    render_pass: vk::RenderPass,
    /// The framebuffer that goes with `render_pass`.
    framebuffer: vk::Framebuffer,
}

growable!(AshfxPlanPass ends with framebuffer);

/// How many images and passes a plan has. The passes must run in their order.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_plan_get_counts(
    plan: *const AshfxPlan,
    images: *mut u32,
    passes: *mut u32,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        with_plan("ashfx_plan_get_counts", plan, |held| {
            *output(images, "images")? = held.get()?.images().len() as u32;
            *output(passes, "passes")? = held.get()?.passes().len() as u32;
            Ok(())
        })
    }
}

/// Describes one of a plan's images.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_plan_get_image(
    plan: *const AshfxPlan,
    index: u32,
    image: *mut AshfxPlanImage,
    struct_size: usize,
) -> AshfxResult {
    let describe = |held: &AshfxPlan| {
        let images = held.get()?.images();
        let Some(image) = images.get(index as usize) else {
            let message = format!("there is no image {index}; the plan has {}", images.len());
            return Err(Failure::new(AshfxResult::OutOfRange, message));
        };
        let role = match image.role() {
            ImageRole::Target => AshfxImageRole::Target,
            ImageRole::Depth => AshfxImageRole::Depth,
            ImageRole::Lent => AshfxImageRole::Lent,
            ImageRole::Canvas => AshfxImageRole::Canvas,
            ImageRole::Texture => AshfxImageRole::Texture,
            ImageRole::Transient => AshfxImageRole::Transient,
            _ => AshfxImageRole::Other,
        };
        Ok(AshfxPlanImage {
            struct_size: 0,
            role: role as u32,
            name: held.image_name(index as usize),
            format: image.format(),
            extent: image.extent(),
            samples: image.samples(),
            usage: image.usage(),
            range: image.range(),
            entry: image.entry().into(),
            exit: image.exit().map(Into::into).unwrap_or_default(),
            texture: image.texture().map_or(0, TextureId::to_bits),
            image: image.handle().unwrap_or_default(),
        })
    };
    // SAFETY: the caller's promises.
    unsafe {
        with_plan("ashfx_plan_get_image", plan, |held| {
            write(describe(held)?, image, struct_size, "image")
        })
    }
}

/// Describes one of a plan's passes.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_plan_get_pass(
    plan: *const AshfxPlan,
    index: u32,
    pass: *mut AshfxPlanPass,
    struct_size: usize,
) -> AshfxResult {
    let describe = |held: &AshfxPlan| -> Outcome<_> {
        let pass = held.get()?.pass(index as usize)?;
        let kind = match pass.kind() {
            PassKind::Upload => AshfxPassKind::Upload,
            PassKind::ResetTimestamps => AshfxPassKind::ResetTimestamps,
            PassKind::Copy => AshfxPassKind::Copy,
            PassKind::Render => AshfxPassKind::Render,
            PassKind::Host => AshfxPassKind::Host,
            PassKind::Barrier => AshfxPassKind::Barrier,
            _ => AshfxPassKind::Other,
        };
        let uses = held.uses(index as usize);
        let inherited = pass.inheritance().unwrap_or_default();
        Ok(AshfxPlanPass {
            struct_size: 0,
            kind: kind as u32,
            name: pass.c_name().as_ptr(),
            area: pass.area(),
            use_count: uses.len() as u32,
            uses: uses.as_ptr(),
            render_pass: inherited.render_pass,
            framebuffer: inherited.framebuffer,
        })
    };
    // SAFETY: the caller's promises.
    unsafe {
        with_plan("ashfx_plan_get_pass", plan, |held| {
            write(describe(held)?, pass, struct_size, "pass")
        })
    }
}
