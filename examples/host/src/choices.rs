//! What to ask of a driver and a surface, given what they offer. No Vulkan calls.

use std::ffi::CStr;

use ash::{khr, vk};
use ashfx_host::extensions::offers;

/// How the host begins its own passes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PassMethod {
    DynamicRendering,
    RenderPass,
}

pub fn device_extensions(
    offered: &[vk::ExtensionProperties],
    preferred: PassMethod,
) -> Vec<&'static CStr> {
    // On Vulkan 1.1 the first depends on the other two.
    let dynamic_rendering = [
        khr::dynamic_rendering::NAME,
        khr::depth_stencil_resolve::NAME,
        khr::create_renderpass2::NAME,
    ];
    let mut names = vec![khr::swapchain::NAME];
    if preferred == PassMethod::DynamicRendering
        && dynamic_rendering.iter().all(|name| offers(offered, name))
    {
        names.extend(dynamic_rendering);
    }
    names
}

/// The swapchain's size, or `None` while there is nothing to draw on, as in a minimised window.
pub fn extent(surface: &vk::SurfaceCapabilitiesKHR, window: vk::Extent2D) -> Option<vk::Extent2D> {
    let (least, most) = (surface.min_image_extent, surface.max_image_extent);
    // Wayland's surfaces take their size from the swapchain.
    let extent = match surface.current_extent.width {
        u32::MAX => vk::Extent2D {
            width: window.width.max(least.width).min(most.width),
            height: window.height.max(least.height).min(most.height),
        },
        _ => surface.current_extent,
    };
    [window, extent].iter().all(|it| it.width > 0 && it.height > 0).then_some(extent)
}

/// Three, if the surface allows it.
pub fn image_count(surface: &vk::SurfaceCapabilitiesKHR) -> u32 {
    let most = if surface.max_image_count == 0 { u32::MAX } else { surface.max_image_count };
    surface.min_image_count.max(3).min(most)
}

/// The examples rotate nothing, so they leave a turned screen to the compositor wherever it can do it.
pub fn transform(surface: &vk::SurfaceCapabilitiesKHR) -> vk::SurfaceTransformFlagsKHR {
    let none = vk::SurfaceTransformFlagsKHR::IDENTITY;
    if surface.supported_transforms.contains(none) { none } else { surface.current_transform }
}

/// Opaque, or else the first mode that there is.
pub fn composite_alpha(surface: &vk::SurfaceCapabilitiesKHR) -> vk::CompositeAlphaFlagsKHR {
    use vk::CompositeAlphaFlagsKHR as Alpha;
    let modes = [Alpha::OPAQUE, Alpha::PRE_MULTIPLIED, Alpha::POST_MULTIPLIED, Alpha::INHERIT];
    modes
        .into_iter()
        .find(|&mode| surface.supported_composite_alpha.contains(mode))
        .unwrap_or(Alpha::OPAQUE)
}

/// UNORM first, because egui blends encoded values. `ashfx` takes any of them.
pub fn format(offered: &[vk::SurfaceFormatKHR]) -> Option<vk::Format> {
    use vk::Format as F;
    let color_space = vk::ColorSpaceKHR::SRGB_NONLINEAR;
    [F::B8G8R8A8_UNORM, F::R8G8B8A8_UNORM, F::B8G8R8A8_SRGB, F::R8G8B8A8_SRGB]
        .into_iter()
        .find(|&format| offered.contains(&vk::SurfaceFormatKHR { format, color_space }))
}
