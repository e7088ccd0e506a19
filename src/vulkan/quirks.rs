//! Faults of particular drivers, which the library steers round on those drivers alone.

use ash::vk;

const GOOGLE: u32 = 0x1ae0;
const SWIFTSHADER: u32 = 0xc0de;

#[derive(Clone, Copy)]
pub(super) struct Quirks {
    /// Older lavapipes compile a shader again with the values of the uniforms that it branches on.
    /// Where that changes it enough, Mesa 22.3 does so for every draw and never frees the result
    /// (`update_inline_shader_state`). Mesa 26 does not leak.
    pub inlines_uniforms: bool,
    /// SwiftShader resolves a whole 8-bit image by averaging pairs and rounding each up, but a part
    /// of one in floats (`Blitter::fastResolve`). A pixel would depend on the region that it is in.
    pub resolves_whole_images_differently: bool,
}

impl Quirks {
    pub fn of(device: &vk::PhysicalDeviceProperties) -> Self {
        let is_lavapipe = device.vendor_id == vk::VendorId::MESA.as_raw() as u32
            && device.device_type == vk::PhysicalDeviceType::CPU;
        Self {
            // Mesa 22.3 gives its version as 0.0.1.
            inlines_uniforms: is_lavapipe && vk::api_version_major(device.driver_version) < 26,
            resolves_whole_images_differently: (device.vendor_id, device.device_id)
                == (GOOGLE, SWIFTSHADER),
        }
    }
}
