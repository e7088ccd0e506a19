//! What the host asks of drivers and surfaces of other platforms.

use std::ffi::CStr;

use ash::{ext, khr, vk};
use ashfx_host::extensions;
use host::choices::{
    self,
    PassMethod::{DynamicRendering, RenderPass},
};

fn offer(names: &[&CStr]) -> Vec<vk::ExtensionProperties> {
    names
        .iter()
        .map(|name| vk::ExtensionProperties::default().extension_name(name).unwrap())
        .collect()
}

fn size(width: u32, height: u32) -> vk::Extent2D {
    vk::Extent2D { width, height }
}

fn surface(
    current: vk::Extent2D,
    least: vk::Extent2D,
    most: vk::Extent2D,
) -> vk::SurfaceCapabilitiesKHR {
    vk::SurfaceCapabilitiesKHR::default()
        .current_extent(current)
        .min_image_extent(least)
        .max_image_extent(most)
}

#[test]
fn portability_enumeration_is_enabled_only_where_it_is_advertised() {
    let portability = khr::portability_enumeration::NAME;
    let names = extensions::for_instance(&offer(&[khr::surface::NAME, portability]));
    assert_eq!(names, [portability]);
    assert_eq!(
        extensions::instance_flags(&names),
        vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR
    );

    let names = extensions::for_instance(&offer(&[khr::surface::NAME, ext::debug_utils::NAME]));
    assert_eq!(names, [ext::debug_utils::NAME]);
    assert_eq!(extensions::instance_flags(&names), vk::InstanceCreateFlags::empty());
}

#[test]
fn the_portability_subset_is_enabled_only_where_it_is_advertised() {
    let molten = [khr::swapchain::NAME, khr::portability_subset::NAME];
    assert_eq!(extensions::for_device(&offer(&molten)), molten[1..]);
    assert!(extensions::for_device(&offer(&molten[..1])).is_empty());
}

#[test]
fn dynamic_rendering_is_enabled_with_what_it_depends_on_or_not_at_all() {
    let all = [
        khr::swapchain::NAME,
        khr::dynamic_rendering::NAME,
        khr::depth_stencil_resolve::NAME,
        khr::create_renderpass2::NAME,
    ];
    assert_eq!(choices::device_extensions(&offer(&all), DynamicRendering), all);
    assert_eq!(choices::device_extensions(&offer(&all), RenderPass), all[..1]);
    assert_eq!(choices::device_extensions(&offer(&all[..3]), DynamicRendering), all[..1]);
}

#[test]
fn a_minimised_window_has_no_extent() {
    let (none, some) = (size(0, 0), size(800, 600));
    assert_eq!(choices::extent(&surface(none, none, none), some), None);
    assert_eq!(choices::extent(&surface(size(800, 0), none, some), some), None);
    assert_eq!(choices::extent(&surface(size(u32::MAX, u32::MAX), size(1, 1), some), none), None);
}

#[test]
fn a_fixed_extent_wins_over_a_window_size_that_is_behind() {
    let fixed = size(640, 480);
    assert_eq!(choices::extent(&surface(fixed, fixed, fixed), size(800, 600)), Some(fixed));
}

#[test]
fn a_surface_with_no_fixed_extent_takes_the_windows_within_its_limits() {
    let free = surface(size(u32::MAX, u32::MAX), size(16, 16), size(4096, 4096));
    assert_eq!(choices::extent(&free, size(800, 600)), Some(size(800, 600)));
    assert_eq!(choices::extent(&free, size(9000, 1)), Some(size(4096, 16)));
}

#[test]
fn there_are_three_images_where_the_surface_allows_it() {
    for (least, most, expected) in [(1, 0, 3), (2, 8, 3), (2, 2, 2), (4, 0, 4)] {
        let surface =
            vk::SurfaceCapabilitiesKHR::default().min_image_count(least).max_image_count(most);
        assert_eq!(choices::image_count(&surface), expected, "from {least} to {most}");
    }
}

#[test]
fn a_turned_screen_is_left_to_the_compositor() {
    use vk::SurfaceTransformFlagsKHR as Turn;
    let turned = vk::SurfaceCapabilitiesKHR::default().current_transform(Turn::ROTATE_90);
    let chosen = |supported| choices::transform(&turned.supported_transforms(supported));
    assert_eq!(chosen(Turn::IDENTITY | Turn::ROTATE_90), Turn::IDENTITY);
    assert_eq!(chosen(Turn::ROTATE_90), Turn::ROTATE_90);
}

#[test]
fn the_alpha_mode_and_the_format_are_ones_that_were_offered() {
    use vk::CompositeAlphaFlagsKHR as Alpha;
    let alpha = |modes| {
        choices::composite_alpha(
            &vk::SurfaceCapabilitiesKHR::default().supported_composite_alpha(modes),
        )
    };
    assert_eq!(alpha(Alpha::OPAQUE | Alpha::INHERIT), Alpha::OPAQUE);
    assert_eq!(alpha(Alpha::INHERIT), Alpha::INHERIT);

    let offered =
        [vk::Format::R5G6B5_UNORM_PACK16, vk::Format::R8G8B8A8_SRGB, vk::Format::R8G8B8A8_UNORM]
            .map(|format| vk::SurfaceFormatKHR::default().format(format));
    assert_eq!(choices::format(&offered), Some(vk::Format::R8G8B8A8_UNORM));
    assert_eq!(choices::format(&offered[..2]), Some(vk::Format::R8G8B8A8_SRGB));
    assert_eq!(choices::format(&offered[..1]), None);
}
