//! `height_at` and `flow_at`, held against what is drawn.

use std::rc::Rc;

use ashfx::{
    Camera, DepthDesc, Draw, Effect, Error, ImageState, Painter, ShaderDesc, ShaderId, Shape,
    Whirlpool,
    ash::vk::{
        self, Format, ImageAspectFlags as Aspects, ImageUsageFlags as Usage,
        SampleCountFlags as Samples,
    },
    bytemuck::pod_read_unaligned,
    glam::{Mat4, UVec2, Vec2, Vec3, Vec3Swizzles, Vec4, camera::rh, vec2, vec3},
};
use ashfx_host::{Buffer, Gpu, Image};
use support::{
    ImageExt, Picture, RGBA8, Rig, SIZE, image_info, on_gpu, on_modern_gpu, rect, renderer,
    repository, run,
};

const DEPTH: ImageState = ImageState::DEPTH_ATTACHMENT;
const DEPTH_USAGE: Usage =
    Usage::from_raw(Usage::DEPTH_STENCIL_ATTACHMENT.as_raw() | Usage::TRANSFER_SRC.as_raw());

fn depth_image(gpu: &Rc<Gpu>, samples: Samples) -> Image {
    let info = Image::info(Format::D32_SFLOAT, SIZE).usage(DEPTH_USAGE).samples(samples);
    Image::new(gpu, info).unwrap()
}

/// Records a pass that does nothing but load and store `depth`.
///
/// # Safety
///
/// `commands` is being recorded, and the attachment's images are in its layouts.
unsafe fn empty_pass(
    gpu: &Gpu,
    commands: vk::CommandBuffer,
    depth: vk::RenderingAttachmentInfo<'_>,
) {
    let info = vk::RenderingInfo::default()
        .render_area(rect(0, 0, SIZE.x, SIZE.y))
        .layer_count(1)
        .depth_attachment(&depth);
    // SAFETY: the caller's promise.
    unsafe {
        gpu.device.cmd_begin_rendering(commands, &info);
        gpu.device.cmd_end_rendering(commands);
    }
}

fn attachment(view: vk::ImageView) -> vk::RenderingAttachmentInfo<'static> {
    vk::RenderingAttachmentInfo::default().image_view(view).image_layout(DEPTH.layout())
}

fn clear(gpu: &Gpu, image: &Image, depth: f32) {
    let view = image.view(Aspects::DEPTH).unwrap();
    let value = vk::ClearValue { depth_stencil: vk::ClearDepthStencilValue { depth, stencil: 0 } };
    // SAFETY: `run` is recording, and any image can leave `UNDEFINED`.
    run(gpu, |commands| unsafe {
        image.transition(commands, Aspects::DEPTH, ImageState::UNDEFINED, DEPTH);
        empty_pass(
            gpu,
            commands,
            attachment(*view).load_op(vk::AttachmentLoadOp::CLEAR).clear_value(value),
        );
    });
}

/// Each pixel's first sample.
fn read_depth(gpu: &Rc<Gpu>, image: &Image) -> Vec<f32> {
    let resolved = depth_image(gpu, Samples::TYPE_1);
    let [from, to] = [image, &resolved].map(|it| it.view(Aspects::DEPTH).unwrap());
    let is_multisampled = image.info.samples != Samples::TYPE_1;
    let source = if is_multisampled { &resolved } else { image };
    let bytes = 4 * SIZE.element_product() as usize;
    let mut buffer = Buffer::new(gpu, bytes, vk::BufferUsageFlags::TRANSFER_DST).unwrap();
    let layer = vk::ImageSubresourceLayers::default().aspect_mask(Aspects::DEPTH).layer_count(1);
    let region =
        vk::BufferImageCopy::default().image_subresource(layer).image_extent(image.info.extent);
    // A resolve counts as a colour write, even of depth.
    let written = ImageState::new(
        DEPTH.layout(),
        vk::PipelineStageFlags::ALL_COMMANDS,
        vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE,
    );
    let copied = ImageState::TRANSFER_SRC;
    // SAFETY: `run` is recording, `image` is in `DEPTH`, and the buffer holds all of it.
    run(gpu, |commands| unsafe {
        if is_multisampled {
            resolved.transition(commands, Aspects::DEPTH, ImageState::UNDEFINED, written);
            let resolve = attachment(*from)
                .resolve_mode(vk::ResolveModeFlags::SAMPLE_ZERO)
                .resolve_image_view(*to)
                .resolve_image_layout(DEPTH.layout());
            empty_pass(gpu, commands, resolve);
        }
        source.transition(commands, Aspects::DEPTH, written, copied);
        gpu.device.cmd_copy_image_to_buffer(
            commands,
            source.handle,
            copied.layout(),
            buffer.handle,
            &[region],
        );
    });
    buffer.bytes().unwrap().as_chunks().0.iter().map(|&it| f32::from_ne_bytes(it)).collect()
}

fn pixels() -> impl Iterator<Item = Vec2> {
    (0..SIZE.y).flat_map(|y| (0..SIZE.x).map(move |x| UVec2::new(x, y).as_vec2()))
}

/// A perspective from 1 unit on, to `far` or without end.
fn projection(far: Option<f32>, reversed_z: bool) -> Mat4 {
    let mut normal = rh::proj::vulkan::perspective(0.9, 160.0 / 96.0, 1.0, far.unwrap_or(2.0));
    if far.is_none() {
        (normal.z_axis.z, normal.w_axis.z) = (-1.0, -1.0);
    }
    let reverse = Mat4::from_cols(Vec4::X, Vec4::Y, -Vec4::Z, Vec4::Z + Vec4::W);
    if reversed_z { reverse * normal } else { normal }
}

#[test]
fn height_at_is_where_the_depth_buffer_has_the_surface() {
    // So few cells that the smooth surface is far from the triangles.
    let water = Whirlpool::new(vec3(2.0, 0.5, -1.0), vec2(24.0, 16.0))
        .cells(13)
        .center(vec2(3.0, 0.5))
        .scale(1.2)
        .depth(3.0);
    let view = rh::view::look_at_mat4(vec3(-1.0, 10.0, 8.0), vec3(3.0, 0.0, 0.0), Vec3::Y);
    on_modern_gpu(|gpu| {
        for (samples, first_sample) in
            [(Samples::TYPE_1, vec2(0.5, 0.5)), (Samples::TYPE_4, vec2(0.375, 0.125))]
        {
            let depth = depth_image(gpu, samples);
            let mut rig = Rig::of(gpu, renderer(gpu, 1), image_info(RGBA8, SIZE).samples(samples));
            for (far, reversed_z, time) in [
                (Some(60.0), false, 0.0),
                (Some(60.0), true, 4.7),
                (None, false, -31.0),
                (None, true, 9.0e8),
            ] {
                let to_clip = projection(far, reversed_z) * view;
                let depth_desc = DepthDesc::new(depth.handle, Format::D32_SFLOAT, DEPTH_USAGE);
                rig.retarget(|desc| desc.depth(depth_desc).reversed_z(reversed_z));
                rig.view = rig.view.camera(Camera::new(to_clip)).depth_states(DEPTH, DEPTH);
                let empty = if reversed_z { 0.0 } else { 1.0 };
                clear(gpu, &depth, empty);
                rig.draw(time, &[&water]);

                let to_world = to_clip.as_dmat4().inverse();
                let drawn: Vec<Vec3> = pixels()
                    .zip(read_depth(gpu, &depth))
                    .filter(|&(_, depth)| depth != empty)
                    .map(|(pixel, depth)| {
                        (2.0 * (pixel + first_sample) / SIZE.as_vec2() - 1.0).extend(depth)
                    })
                    .map(|clip| to_world.project_point3(clip.as_dvec3()).as_vec3())
                    // Rounding can put a point of the very edge beyond the plane.
                    .filter(|point| {
                        (point.xz() - vec2(2.0, -1.0)).abs().cmplt(vec2(11.99, 7.99)).all()
                    })
                    .collect();
                let worst = |water: Whirlpool| {
                    let miss =
                        |point: &Vec3| (water.height_at(point.xz(), time).unwrap() - point.y).abs();
                    drawn.iter().map(miss).fold(0.0, f32::max)
                };
                let case = format!("{samples:?}, far {far:?}, reversed {reversed_z}");
                assert!(drawn.len() > 9000, "{case}: {}", drawn.len());
                assert!(worst(water) < 0.002, "{case}: {}", worst(water));
                assert!(worst(water.extent(Vec2::ZERO)) > 0.1, "{case}");
            }
        }
    });
}

#[test]
fn flow_at_carries_a_point_along_with_the_foam_and_with_the_waves() {
    const PIXELS_PER_UNIT: f32 = 10.0;
    let middle = 0.5 * SIZE.as_vec2();
    let scale = PIXELS_PER_UNIT / middle;
    let from_above = Mat4::from_cols(
        scale.x * Vec4::X,
        -0.01 * Vec4::Z,
        scale.y * Vec4::Y,
        Vec4::W + 0.5 * Vec4::Z,
    );
    let black = Whirlpool::new(Vec3::ZERO, Vec2::splat(20.0))
        .water_color(Vec3::ZERO)
        .deep_color(Vec3::ZERO);
    // One funnel is so wide that all in view is foam, and the other is out of view.
    let foam = black.scale(40.0).foam_speed(0.4).foam_tiling(0.8).foam_turns(2);
    on_gpu(|gpu| {
        let (mut rig, background) = (Rig::new(gpu), Picture::busy(SIZE));
        rig.view = rig.view.camera(Camera::new(from_above));
        for (name, water) in [("foam", foam), ("waves", black.center(Vec2::splat(50.0)))] {
            let [before, after] = [1.0, 1.3].map(|time| rig.picture(&background, time, &[&water]));
            let unlike_share = |speed: f32| {
                let (mut unlike, mut compared) = (0, 0);
                for start in pixels() {
                    let mut ground = (start + 0.5 - middle) / PIXELS_PER_UNIT;
                    for step in 0..15 {
                        ground += 0.02
                            * speed
                            * water.flow_at(ground, 1.01 + 0.02 * f64::from(step)).unwrap();
                    }
                    let end = ground * PIXELS_PER_UNIT + middle;
                    if ground.length() > 1.0
                        && end.min_element() >= 0.0
                        && end.cmplt(SIZE.as_vec2()).all()
                    {
                        let red =
                            |picture: &Picture, at: Vec2| picture.at(at.x as u32, at.y as u32)[0];
                        unlike += u32::from(red(&before, start).abs_diff(red(&after, end)) > 6);
                        compared += 1;
                    }
                }
                unlike as f32 / compared as f32
            };
            let [slow, right, fast] = [0.5, 1.0, 1.5].map(unlike_share);
            assert!(
                right < 0.07 && slow.min(fast) > 3.0 * right,
                "{name}: {slow}, {right}, {fast}"
            );
        }
    });
}

struct WholeViewport(ShaderId);

impl Effect for WholeViewport {
    fn draw(&self, painter: &mut Painter<'_>) -> ashfx::Result<()> {
        painter.draw(Draw::new(self.0, Shape::Full))
    }
}

#[test]
fn the_include_gives_the_same_surface_with_no_bindings() {
    const GLSL: &str = r#"#version 450
        #include "ashfx_whirlpool.glsl"
        layout(location = 0) in vec2 uv;
        layout(location = 0) out vec4 height;
        void main() {
            float scroll = ashfx_whirlpool_scroll(-1.5, 2.5);
            vec2 ground = vec2(16.0, 9.6) * uv - 4.0;
            height = vec4(ashfx_whirlpool_height(ground, 7.0, vec2(2.0, 1.0), 0.2 / 0.8, 3.0, scroll));
        }"#;
    let water =
        Whirlpool::new(vec3(2.0, 7.0, 1.0), Vec2::ZERO).scale(0.8).depth(3.0).wave_speed(-1.5);
    let mut options = shaderc::CompileOptions::new().unwrap();
    options.set_include_callback(|name, _, _, _| {
        let content =
            std::fs::read_to_string(repository("shaders-glsl/include").join(name)).unwrap();
        Ok(shaderc::ResolvedInclude { resolved_name: name.into(), content })
    });
    let (compiler, kind) = (shaderc::Compiler::new().unwrap(), shaderc::ShaderKind::Fragment);
    let text = compiler.compile_into_spirv_assembly(GLSL, kind, "water", "main", Some(&options));
    let text = text.unwrap().as_text();
    assert!(!text.contains("Binding") && !text.contains("SpecId"));
    let spirv = compiler.compile_into_spirv(GLSL, kind, "water", "main", Some(&options)).unwrap();
    on_gpu(|gpu| {
        let mut rig = Rig::of(gpu, renderer(gpu, 1), image_info(Format::R32G32B32A32_SFLOAT, SIZE));
        // SAFETY: it is a compiler's output.
        let shader = unsafe { rig.fx.add_shader(&ShaderDesc::new("water", spirv.as_binary_u8())) };
        rig.draw(0.0, &[&WholeViewport(shader.unwrap())]);
        for (pixel, texel) in pixels().zip(rig.bytes().chunks(16)) {
            let expected = water.height_at(0.1 * (pixel + 0.5) - 4.0, 2.5).unwrap();
            assert!((pod_read_unaligned::<Vec4>(texel).x - expected).abs() < 0.001, "{pixel}");
        }
    });
}

#[test]
fn still_water_sways_between_its_origin_and_the_stated_height() {
    let water = Whirlpool::new(Vec3::ZERO, Vec2::ZERO)
        .depth(0.0)
        .wave_speed(0.0)
        .foam_speed(0.0)
        .spiral_speed(0.0);
    let heights = |time| {
        pixels().map(|ground| water.height_at(1.7 * ground, time).unwrap()).collect::<Vec<_>>()
    };
    let now = heights(0.0);
    assert!(now.iter().all(|height| (0.0..=0.875).contains(height)));
    assert!((now.iter().sum::<f32>() / now.len() as f32 - 0.44).abs() < 0.01);
    assert_ne!(now, heights(1.0));
    assert_eq!(water.flow_at(vec2(9.0, 0.0), 0.0), Ok(Vec2::splat(-0.5)));
}

#[test]
fn a_query_is_finite_or_names_what_is_wrong() {
    let water = Whirlpool::new(Vec3::ZERO, Vec2::splat(10.0));
    for odd in [water, water.scale(0.0), water.foam_tiling(0.0).foam_turns(0), water.cells(1)] {
        for ground in [Vec2::ZERO, Vec2::ONE, Vec2::splat(5.0), Vec2::splat(-1.0e6)] {
            assert!(odd.height_at(ground, 1.0e10).unwrap().is_finite());
            assert!(odd.flow_at(ground, 1.0e10).unwrap().is_finite());
        }
    }
    let names = |error: Error, name: &str| assert!(error.to_string().contains(name), "{error}");
    names(water.height_at(Vec2::NAN, 0.0).unwrap_err(), "`ground`");
    names(water.flow_at(Vec2::ZERO, f64::INFINITY).unwrap_err(), "`time`");
    names(water.cells(0).height_at(Vec2::ZERO, 0.0).unwrap_err(), "`cells`");
}
