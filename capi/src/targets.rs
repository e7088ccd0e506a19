//! The host's colour and depth images.

use ashfx::{DepthDesc, TargetDesc, TargetId, ash::vk};

use crate::{
    boundary::{check_flags, handle, has_flag, output},
    error::{AshfxResult, Outcome},
    growable::{init, read},
    renderer::{AshfxRenderer, enter},
    values::{AshfxTargetId, Bool32},
};

/// Your depth buffer. It has its target's sample count and at least its size.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct AshfxDepthDesc {
    struct_size: u32,
    /// A depth or depth-stencil format. Required.
    format: vk::Format,
    /// What it was created with. With `SAMPLED`, cloaked meshes keep what is in front of them out
    /// of their refraction. Required.
    usage: vk::ImageUsageFlags,
    /// The array layer to use.
    layer: u32,
    /// Required.
    image: vk::Image,
}

growable!(AshfxDepthDesc ends with image);

/// The top mip level of one of your 2D images. UNORM formats are taken to hold sRGB-encoded values,
/// unless they are `ASHFX_TARGET_HDR10`, and float formats linear light.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct AshfxTargetDesc {
    struct_size: u32,
    /// Required.
    format: vk::Format,
    /// Required.
    extent: vk::Extent2D,
    /// What it was created with. To be drawn on it needs `COLOR_ATTACHMENT`, and for effects that
    /// read the screen `TRANSFER_SRC`, `SAMPLED` or a view with a source.
    usage: vk::ImageUsageFlags,
    /// Its sample count; 0 stands for 1.
    samples: vk::SampleCountFlags,
    /// The array layer to draw on.
    layer: u32,
    /// Whether the cameras used on this target put depth 1 at the near plane.
    reversed_z: Bool32,
    /// Your depth buffer. If null, 3D effects share one that is cleared for each recording.
    depth: *const AshfxDepthDesc,
    /// Required.
    image: vk::Image,
    /// Any of the `ASHFX_TARGET_` bits.
    flags: u64,
}

growable!(AshfxTargetDesc ends with flags);

/// It holds premultiplied alpha, as a layer that is partly clear does. Distortions then move alpha
/// along with colour.
pub const ASHFX_TARGET_PREMULTIPLIED: u64 = 1;

/// It holds HDR10: PQ, with BT.2020 primaries. Its format must be 10-bit or 16-bit UNORM.
pub const ASHFX_TARGET_HDR10: u64 = 2;

impl AshfxTargetDesc {
    /// # Safety
    ///
    /// `depth` follows the pointer rules.
    unsafe fn to_desc(self) -> Outcome<TargetDesc> {
        check_flags(self.flags, ASHFX_TARGET_PREMULTIPLIED | ASHFX_TARGET_HDR10)?;
        let mut desc =
            TargetDesc::new(handle(self.image, "image")?, self.format, self.extent, self.usage)
                .layer(self.layer)
                .premultiplied(has_flag(self.flags, ASHFX_TARGET_PREMULTIPLIED))
                .hdr10(has_flag(self.flags, ASHFX_TARGET_HDR10))
                .reversed_z(self.reversed_z.get());
        if !self.samples.is_empty() {
            desc = desc.samples(self.samples);
        }
        if !self.depth.is_null() {
            // SAFETY: the caller's promise.
            let depth = unsafe { read(self.depth, "depth") }?;
            let image = handle(depth.image, "depth.image")?;
            desc = desc.depth(DepthDesc::new(image, depth.format, depth.usage).layer(depth.layer));
        }
        Ok(desc)
    }
}

/// Fills in the defaults.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_depth_desc_init(
    out: *mut AshfxDepthDesc,
    struct_size: usize,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe { init("ashfx_depth_desc_init", out, struct_size) }
}

/// Fills in the defaults.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_target_desc_init(
    out: *mut AshfxTargetDesc,
    struct_size: usize,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe { init("ashfx_target_desc_init", out, struct_size) }
}

/// Registers an image to draw on. The library makes its own views and framebuffers of it.
///
/// # Safety
///
/// The images are bound to memory, have optimal tiling and are as described. They stay alive until
/// the target is removed and every recording on it has finished.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_add_target(
    renderer: *mut AshfxRenderer,
    desc: *const AshfxTargetDesc,
    target: *mut AshfxTargetId,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        enter("ashfx_add_target", renderer, |state| {
            let target = output(target, "target")?;
            let desc = read(desc, "desc")?.to_desc()?;
            *target = state.renderer.get()?.add_target(&desc)?.to_bits();
            Ok(())
        })
    }
}

/// Forgets a target. Its images can be destroyed once its recordings have finished.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_remove_target(
    renderer: *mut AshfxRenderer,
    target: AshfxTargetId,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        enter("ashfx_remove_target", renderer, |state| {
            Ok(state.renderer.get()?.remove_target(TargetId::from_bits(target))?)
        })
    }
}
