//! Users' shaders that need depth, and pipelines that the driver refuses.

use std::{ffi::c_void, fs};

use ashfx::{
    Error, GlslEffect, Reads, Renderer, RendererDesc, Whirlpool,
    ash::{self, vk},
    glam::{Vec2, Vec3},
};
use support::{
    Picture, RGBA8, Rig, SIZE,
    busy::camera,
    image_info, on_gpu,
    picture::{BLUE, RED},
};

#[test]
fn a_shader_that_reads_depth_gets_it_without_asking() {
    on_gpu(|gpu| {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("depth.frag");
        let depth = "texelFetch(sampler2D(ashfx_depth_copy, ashfx_nearest_sampler), ivec2(ashfx_pixel()), 0).r";
        let color = format!("fract({depth}) != 0.0 ? vec4(1, 0, 0, 1) : vec4(0, 0, 1, 1)");
        let source = format!(
            "#version 450\n#include <ashfx.glsl>\nvoid main() {{ ashfx_color = {color}; }}"
        );
        fs::write(&path, source).unwrap();
        let mut rig = Rig::new(gpu);
        rig.view = rig.view.camera(camera());
        let mut effect = GlslEffect::load(&mut rig.fx, path).unwrap();
        let (background, water) = (
            Picture::plain(SIZE, BLUE),
            Whirlpool::new(Vec3::ZERO, Vec2::splat(8.0)).cells(12).scale(0.5),
        );
        let covered = rig.picture(&background, 0.0, &[&water]).count(|pixel| pixel != BLUE);
        assert!(covered > 0);
        for reads in [Reads::Everything, Reads::Nothing] {
            effect.set_reads(reads);
            let drawn = rig.picture(&background, 0.0, &[&water, &effect]);
            assert_eq!(drawn.count(|pixel| pixel == RED), covered, "{reads:?}");
        }
    });
}

extern "system" fn refuse_pipelines(
    _: vk::Device,
    _: vk::PipelineCache,
    _: u32,
    _: *const vk::GraphicsPipelineCreateInfo<'_>,
    _: *const vk::AllocationCallbacks<'_>,
    _: *mut vk::Pipeline,
) -> vk::Result {
    vk::Result::ERROR_UNKNOWN
}

#[test]
fn a_pipeline_that_fails_names_its_shader() {
    on_gpu(|gpu| {
        let handle = gpu.device.handle();
        // SAFETY: the device is the instance's, and the stand-in has the function's signature.
        let device = unsafe {
            let load = |name: &std::ffi::CStr| match name.to_bytes() {
                b"vkCreateGraphicsPipelines" => refuse_pipelines as *const c_void,
                _ => (gpu.instance.raw.get_device_proc_addr(handle, name.as_ptr()))
                    .map_or(std::ptr::null(), |function| function as *const c_void),
            };
            ash::Device::load_with(load, handle)
        };
        // SAFETY: `on_gpu` keeps the device until the test has ended.
        let fx = unsafe {
            Renderer::new(RendererDesc::new(&gpu.instance.raw, gpu.physical.handle, &device, 1))
        };
        let mut rig = Rig::of(gpu, fx.unwrap(), image_info(RGBA8, SIZE));
        let error = rig.fx.prepare(rig.view).unwrap_err();
        assert!(matches!(error, Error::Vulkan { result: vk::Result::ERROR_UNKNOWN, .. }));
        assert!(error.to_string().contains(" for shader `shake`"), "{error}");
    });
}
