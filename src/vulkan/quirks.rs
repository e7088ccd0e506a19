//! Faults of particular drivers, which the library steers round on those drivers alone.

use ash::vk;

const GOOGLE: u32 = 0x1ae0;
const SWIFTSHADER: u32 = 0xc0de;
/// Lavapipe's `driver_version` was always 1 then.
const API_OF_MESA_22_3: u32 = vk::make_api_version(0, 1, 3, 230);

#[derive(Clone, Copy)]
pub(super) struct Quirks {
    /// Lavapipe has two faulty short cuts for uniforms that it can trace.
    ///
    /// - Mesa 22.3 compiles a shader again with the values that it branches on. Where that changes it
    ///   enough, it does so for every draw and never frees the result (`update_inline_shader_state`).
    /// - Mesa 26 gives a shader that only passes its parameters on to an 8-bit "linear" rasterizer,
    ///   which can read them as 0.
    pub mishandles_uniforms: bool,
    /// Lavapipe in Mesa 22.3 loads a fragment stage's uniforms one pixel at a time, but a flat varying
    /// for eight. In Mesa 26 the uniform is the faster.
    pub gathers_uniforms: bool,
    /// SwiftShader resolves a whole 8-bit image by averaging pairs and rounding each up, but a part
    /// of one in floats (`Blitter::fastResolve`). A pixel would depend on the region that it is in.
    pub resolves_whole_images_differently: bool,
}

impl Quirks {
    pub fn of(device: &vk::PhysicalDeviceProperties) -> Self {
        let is_lavapipe = device.vendor_id == vk::VendorId::MESA.as_raw() as u32
            && device.device_type == vk::PhysicalDeviceType::CPU;
        Self {
            mishandles_uniforms: is_lavapipe,
            gathers_uniforms: is_lavapipe && device.api_version <= API_OF_MESA_22_3,
            resolves_whole_images_differently: (device.vendor_id, device.device_id)
                == (GOOGLE, SWIFTSHADER),
        }
    }
}
