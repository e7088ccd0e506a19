//! Faults of particular drivers, which the library steers round on those drivers alone.

use ash::vk;

const GOOGLE: u32 = 0x1ae0;
const SWIFTSHADER: u32 = 0xc0de;

#[derive(Clone, Copy)]
pub(super) struct Quirks {
    /// Lavapipe has two faulty short cuts for uniforms that it can trace.
    ///
    /// - Mesa 22.3 compiles a shader again with the values that it branches on. Where that changes it
    ///   enough, it does so for every draw and never frees the result (`update_inline_shader_state`).
    /// - Mesa 26 gives a shader that only passes its parameters on to an 8-bit "linear" rasterizer,
    ///   which can read them as 0.
    pub mishandles_uniforms: bool,
    /// SwiftShader resolves a whole 8-bit image by averaging pairs and rounding each up, but a part
    /// of one in floats (`Blitter::fastResolve`). A pixel would depend on the region that it is in.
    pub resolves_whole_images_differently: bool,
}

impl Quirks {
    pub fn of(device: &vk::PhysicalDeviceProperties) -> Self {
        Self {
            mishandles_uniforms: device.vendor_id == vk::VendorId::MESA.as_raw() as u32
                && device.device_type == vk::PhysicalDeviceType::CPU,
            resolves_whole_images_differently: (device.vendor_id, device.device_id)
                == (GOOGLE, SWIFTSHADER),
        }
    }
}
