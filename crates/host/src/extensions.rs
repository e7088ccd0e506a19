//! The extensions that are enabled wherever they are offered. No Vulkan calls.

use std::ffi::CStr;

use ash::{ext, khr, vk};

/// Whether `name` is among those offered.
pub fn offers(offered: &[vk::ExtensionProperties], name: &CStr) -> bool {
    offered.iter().any(|it| it.extension_name_as_c_str() == Ok(name))
}

/// A loader hides MoltenVK unless it is asked for portability, and one that does not know the
/// extension refuses to be asked.
pub fn for_instance(offered: &[vk::ExtensionProperties]) -> Vec<&'static CStr> {
    let mut names = vec![ext::debug_utils::NAME, khr::portability_enumeration::NAME];
    names.retain(|name| offers(offered, name));
    names
}

/// The flags that go with an instance's `enabled` extensions.
pub fn instance_flags(enabled: &[&CStr]) -> vk::InstanceCreateFlags {
    if enabled.contains(&khr::portability_enumeration::NAME) {
        vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR
    } else {
        vk::InstanceCreateFlags::empty()
    }
}

/// A device that offers the portability subset must have it enabled.
pub fn for_device(offered: &[vk::ExtensionProperties]) -> Vec<&'static CStr> {
    let mut names = vec![khr::portability_subset::NAME];
    names.retain(|name| offers(offered, name));
    names
}

const DYNAMIC_RENDERING: &[&CStr] = &[
    khr::dynamic_rendering::NAME,
    khr::depth_stencil_resolve::NAME,
    khr::create_renderpass2::NAME,
];

/// Those that bring dynamic rendering to Vulkan 1.1, or none if it is not offered.
pub fn for_dynamic_rendering(offered: &[vk::ExtensionProperties]) -> &'static [&'static CStr] {
    if DYNAMIC_RENDERING.iter().all(|name| offers(offered, name)) { DYNAMIC_RENDERING } else { &[] }
}

/// The fewest that bring `VK_ATTACHMENT_STORE_OP_NONE` to Vulkan 1.1, or none if it is not offered.
pub fn for_store_op_none(offered: &[vk::ExtensionProperties]) -> &'static [&'static CStr] {
    // Of the first two, more validation layers know the older.
    const WAYS: [&[&CStr]; 3] =
        [&[ext::load_store_op_none::NAME], &[khr::load_store_op_none::NAME], DYNAMIC_RENDERING];
    WAYS.into_iter().find(|way| way.iter().all(|name| offers(offered, name))).unwrap_or_default()
}
