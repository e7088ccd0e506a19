//! Reads at the viewport's edge, on devices whose samplers are coarser than this one's.

use std::cell::Cell;

use ashfx::{
    Draw, Effect, Painter, Reads, Renderer, RendererDesc, ShaderDesc, ShaderId, Shape,
    ash::{self, vk},
};
use ashfx_host::Gpu;
use support::{Picture, RGBA8, Rig, SIZE, image_info, on_gpu};

use crate::glsl;

thread_local! {
    static PROPERTIES: Cell<vk::PhysicalDeviceProperties> = Cell::default();
}

/// # Safety
///
/// `properties` can be written.
unsafe extern "system" fn get_properties(
    _: vk::PhysicalDevice,
    properties: *mut vk::PhysicalDeviceProperties,
) {
    // SAFETY: the caller's promise.
    unsafe { properties.write(PROPERTIES.get()) }
}

/// A renderer that is told that the device has so many sub-texel bits.
fn renderer_with_bits(gpu: &Gpu, bits: u32) -> Renderer {
    let mut properties = gpu.physical.properties;
    properties.limits.sub_texel_precision_bits = bits;
    PROPERTIES.set(properties);
    let real = &gpu.instance.raw;
    let functions = ash::InstanceFnV1_0 {
        get_physical_device_properties: get_properties,
        ..real.fp_v1_0().clone()
    };
    let instance = ash::Instance::from_parts_1_3(
        real.handle(),
        functions,
        real.fp_v1_1().clone(),
        real.fp_v1_3().clone(),
    );
    // SAFETY: `on_gpu` keeps the device until the test has ended.
    unsafe { Renderer::new(RendererDesc::new(&instance, gpu.physical.handle, &gpu.device, 1)) }
        .unwrap()
}

const FAR_RIGHT: &str = r#"#include "ashfx.glsl"
    void main() { ashfx_color = ashfx_screen(vec2(1e4, ashfx_pixel().y)); }"#;

struct FarRight(ShaderId);

impl Effect for FarRight {
    fn draw(&self, painter: &mut Painter<'_>) -> ashfx::Result<()> {
        painter.draw(Draw::new(self.0, Shape::Full).reads(Reads::Everything))
    }
}

#[test]
fn a_read_stops_one_of_the_devices_steps_short_of_the_last_centre() {
    let last_column = Picture::new(SIZE, |x, _| [if x + 1 == SIZE.x { 255 } else { 0 }; 4]);
    let code = glsl::fragment(FAR_RIGHT);
    on_gpu(|gpu| {
        for (bits, expected) in [(4, 239), (6, 251)] {
            let mut rig = Rig::of(gpu, renderer_with_bits(gpu, bits), image_info(RGBA8, SIZE));
            let desc = ShaderDesc::new("far right", bytemuck::cast_slice(&code));
            // SAFETY: the SPIR-V is a compiler's output.
            let effect = FarRight(unsafe { rig.fx.add_shader(&desc) }.unwrap());
            let red = rig.picture(&last_column, 0.0, &[&effect]).at(0, 0)[0];
            assert!(red.abs_diff(expected) <= 1, "{red} with {bits} bits");
        }
    });
}
