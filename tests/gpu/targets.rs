//! Viewports, layers, samples, floats and the host's own textures.

use std::rc::Rc;

use ashfx::{
    Cloak, Effect, Error, ImageState, Manga, Shockwave, Sprite, TargetDesc, TextureDesc, View,
    ash::vk::{self, Format, ImageUsageFlags as Usage, SampleCountFlags},
    bytemuck::{bytes_of, pod_read_unaligned},
    glam::{UVec2, Vec2, vec2},
};
use ashfx_host::{Gpu, Image, Owned};
use half::f16;
use support::{
    COLOR, ImageExt, Picture, REST, RGBA8, Rig, SIZE,
    busy::{Busy, camera},
    image, image_info, on_gpu,
    picture::{BLUE, RED},
    read, rect, renderer, run, texture, upload,
};

#[test]
fn the_other_half_of_a_split_screen_is_neither_written_nor_read() {
    on_gpu(|gpu| {
        let halves = Picture::new(SIZE, |x, _| if x < 80 { RED } else { BLUE });
        let mut rig = Rig::new(gpu);
        // The copy is wider than a half, and holds both colours.
        rig.picture(&halves, 0.0, &[&Manga::new(1.0)]);
        for (left, border) in [(0, 80.0), (80, 0.0)] {
            rig.view = rig.view.viewport(rect(left, 0, 80, 96));
            let center = vec2(border, 48.0);
            let cloak =
                Cloak::new(center, Vec2::splat(90.0)).progress(1.0).distortion_strength(1.0);
            assert_eq!(
                rig.picture(&halves, 0.0, &[&cloak, &Shockwave::new(center, 90.0).strength(1.0)]),
                halves
            );
            let inked = rig.picture(&halves, 0.0, &[&Manga::new(1.0)]);
            let [own, other] = [left, 80 - left].map(|x| {
                inked.crop(x as u32, 0, 80, 96).differences(&halves.crop(x as u32, 0, 80, 96), 0)
            });
            assert_eq!((own, other), (80 * 96, 0));
        }
    });
}

#[test]
fn a_viewport_draws_as_a_target_of_its_size_does() {
    on_gpu(|gpu| {
        let background = Picture::busy(UVec2::new(200, 140));
        let inner = background.crop(24, 32, SIZE.x, SIZE.y);
        let [alone, inset] = [(&inner, 0, 0), (&background, 24, 32)].map(|(background, x, y)| {
            let mut rig = Rig::of(gpu, renderer(gpu, 1), image_info(RGBA8, background.size));
            let busy = Busy::new(&mut rig.fx).unwrap();
            rig.view = rig.view.camera(camera()).viewport(rect(x, y, SIZE.x, SIZE.y));
            rig.fill(background);
            rig.frame(0.5, |frame| busy.draw(frame).unwrap());
            rig.read()
        });
        // Interpolation rounds differently at another place, which tips a few thresholds.
        assert!(inset.crop(24, 32, SIZE.x, SIZE.y).differences(&alone, 2) < 15);
        assert_eq!(
            inset.differences(&background, 0),
            inset.crop(24, 32, SIZE.x, SIZE.y).differences(&inner, 0)
        );
        assert!(alone.differences(&inner, 8) > 5000);
    });
}

#[test]
fn one_layer_of_an_array_is_drawn_on() {
    on_gpu(|gpu| {
        let (background, manga) = (Picture::busy(SIZE), Manga::new(1.0));
        let mut rig = Rig::of(gpu, renderer(gpu, 1), image_info(RGBA8, SIZE).array_layers(3));
        // From the same image, since a driver may round differently on one that is no array.
        let on_first_layer = rig.picture(&background, 0.0, &[&manga]);
        assert!(on_first_layer.differences(&background, 16) > 10_000);
        rig.retarget(|desc| desc.layer(1));
        assert_eq!(rig.picture(&background, 0.0, &[&manga]), background);
        assert_eq!(read(&rig.image, 1), on_first_layer);
        assert_eq!(read(&rig.image, 2), background);
    });
}

#[test]
fn several_targets_and_a_host_draw_share_a_command_buffer() {
    on_gpu(|gpu| {
        let (mut rig, background) = (Rig::new(gpu), Picture::busy(SIZE));
        let wave = Shockwave::new(vec2(80.0, 48.0), 90.0).strength(1.0);
        let (second, stamp) =
            (image(gpu, image_info(RGBA8, SIZE)), image(gpu, image_info(RGBA8, UVec2::splat(20))));
        upload(gpu, &second, background.pixels.as_flattened(), REST);
        upload(gpu, &stamp, Picture::plain(UVec2::splat(20), RED).pixels.as_flattened(), REST);
        let once = rig.picture(&background, 0.0, &[&wave]);
        let stamped = Picture::new(SIZE, |x, y| {
            if (50..70).contains(&x) && (30..50).contains(&y) { RED } else { once.at(x, y) }
        });
        let twice = rig.picture(&stamped, 0.0, &[&wave]);

        rig.fill(&background);
        let written = ImageState::TRANSFER_DST;
        // SAFETY: `run` is recording, and each image is in the state that is declared.
        run(gpu, |commands| unsafe {
            let other = rig.fx.add_target(&second.target_desc()).unwrap();
            let record = |mut frame: ashfx::Frame<'_>, entry, exit| {
                frame.draw(&wave).unwrap();
                frame.record(commands, entry, exit).unwrap();
            };
            record(rig.fx.begin_frame(rig.target, 0.0).unwrap(), REST, written);
            record(rig.fx.continue_frame(other).unwrap(), REST, REST);
            let layer = vk::ImageSubresourceLayers::default().aspect_mask(COLOR).layer_count(1);
            let region = vk::ImageCopy::default()
                .src_subresource(layer)
                .dst_subresource(layer)
                .extent(stamp.info.extent);
            let region = region.dst_offset(vk::Offset3D { x: 50, y: 30, z: 0 });
            gpu.device.cmd_copy_image(
                commands,
                stamp.handle,
                REST.layout(),
                rig.image.handle,
                written.layout(),
                &[region],
            );
            record(rig.fx.continue_frame(rig.target).unwrap(), written, REST);
        });
        assert_eq!((rig.read(), read(&second, 0)), (twice, once));
    });
}

#[test]
fn pixels_outside_the_effects_keep_their_samples() {
    on_gpu(|gpu| {
        let mut rig = Rig::of(
            gpu,
            renderer(gpu, 1),
            image_info(RGBA8, SIZE).samples(SampleCountFlags::TYPE_4),
        );
        let [red, blue] =
            [RED, BLUE].map(|color| texture(&mut rig.fx, &Picture::plain(UVec2::ONE, color)));
        let middle = vec2(80.0, 48.0);
        let ground = Sprite::new(middle, SIZE.as_vec2()).sprite(blue);
        let bar = Sprite::new(middle, vec2(300.0, 6.0)).rotation(0.3);
        rig.draw(
            0.0,
            &[&ground, &bar.sprite(red), &Shockwave::new(middle, 90.0).strength(1.0).width(0.1)],
        );
        assert!(
            rig.read().crop(64, 38, 32, 20).count(|pixel| pixel != RED && pixel != BLUE) > 20,
            "soft edges"
        );
        // The same bar in blue covers exactly the red samples, unless they were resolved.
        rig.draw(0.0, &[&bar.sprite(blue)]);
        let erased = rig.read();
        for inside_or_beside_the_ring in [erased.crop(64, 38, 32, 20), erased.crop(0, 0, 40, 96)] {
            assert_eq!(inside_or_beside_the_ring.count(|pixel| pixel != BLUE), 0);
        }
    });
}

#[test]
fn bright_values_survive_and_a_nan_does_not_spread() {
    on_gpu(|gpu| {
        let mut rig = Rig::of(gpu, renderer(gpu, 1), image_info(Format::R16G16B16A16_SFLOAT, SIZE));
        let mut texels =
            vec![[8.0, 8.0, 8.0, 1.0].map(|value| f16::from_f32(value).to_le_bytes()); 160 * 96];
        texels[48 * 160 + 100][0] = f16::NAN.to_le_bytes();
        let middle = vec2(80.0, 48.0);
        let effects: [&dyn Effect; 2] = [
            &Shockwave::new(middle, 90.0).strength(0.7),
            &Cloak::new(middle, Vec2::splat(96.0)).progress(1.0),
        ];
        for effect in effects {
            upload(gpu, &rig.image, texels.as_flattened().as_flattened(), REST);
            rig.draw(0.0, &[effect]);
            // SAFETY: the target rests in `REST`.
            let bytes = unsafe { rig.image.read(0) }.unwrap();
            let reds = bytes
                .as_chunks::<8>()
                .0
                .iter()
                .map(|texel| f16::from_le_bytes([texel[0], texel[1]]).to_f32());
            // Effects read a NaN as 0.
            let (poisoned, others): (Vec<_>, Vec<_>) =
                reds.partition(|red| red.is_nan() || *red == 0.0);
            assert!(poisoned.len() <= 16, "{} pixels", poisoned.len());
            assert!(others.iter().all(|red| (red - 8.0).abs() < 0.02));
        }
    });
}

/// The reds that a shockwave leaves on a plain target, whose pixels are `BYTES` long.
fn reds_after_a_shockwave<const BYTES: usize>(
    gpu: &Rc<Gpu>,
    format: Format,
    plain: &[u8],
    red: fn(&[u8; BYTES]) -> f32,
) -> Vec<f32> {
    let mut rig = Rig::of(gpu, renderer(gpu, 1), image_info(format, SIZE));
    upload(gpu, &rig.image, &plain.repeat(SIZE.element_product() as usize), REST);
    let stats = rig.draw(0.0, &[&Shockwave::new(vec2(80.0, 48.0), 90.0).strength(1.0)]);
    assert!(stats.draws > 0 && stats.copied_pixels > 0);
    // SAFETY: the target rests in `REST`.
    unsafe { rig.image.read(0) }.unwrap().as_chunks().0.iter().map(red).collect()
}

#[test]
fn deep_targets_keep_more_than_a_half_float_holds() {
    on_gpu(|gpu| {
        // The nearest half floats are 12 and 0.25 away.
        let plain = [40_012, 0, 0, u16::MAX];
        let red = |pixel: &[u8; 8]| pod_read_unaligned::<u16>(&pixel[..2]).into();
        let reds = reds_after_a_shockwave(gpu, Format::R16G16B16A16_UNORM, bytes_of(&plain), red);
        assert!(reds.iter().all(|red| (red - 40_012.0).abs() <= 1.0));

        let plain = [1000.25_f32, 0.0, 0.0, 1.0];
        let red = |pixel: &[u8; 16]| pod_read_unaligned(&pixel[..4]);
        let reds = reds_after_a_shockwave(gpu, Format::R32G32B32A32_SFLOAT, bytes_of(&plain), red);
        assert!(reds.iter().all(|red| (red - 1000.25).abs() < 0.01));
    });
}

/// A compute shader of the host's that inverts the colours of one image.
struct Inverter {
    pipeline: Owned<vk::Pipeline>,
    layout: Owned<vk::PipelineLayout>,
    set: vk::DescriptorSet,
    _pool: Owned<vk::DescriptorPool>,
    _set_layout: Owned<vk::DescriptorSetLayout>,
}

impl Inverter {
    const GLSL: &str = "#version 450
        layout(binding = 0, rgba8) uniform image2D target;
        void main() {
            ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
            imageStore(target, pixel, vec4(1.0 - imageLoad(target, pixel).rgb, 1.0));
        }";

    fn new(gpu: &Rc<Gpu>, view: vk::ImageView) -> anyhow::Result<Self> {
        use ash::Device;
        const STORAGE: vk::DescriptorType = vk::DescriptorType::STORAGE_IMAGE;
        const STAGE: vk::ShaderStageFlags = vk::ShaderStageFlags::COMPUTE;
        let kind = shaderc::ShaderKind::Compute;
        let spirv = shaderc::Compiler::new()?.compile_into_spirv(
            Self::GLSL,
            kind,
            "invert",
            "main",
            None,
        )?;
        let device = &gpu.device;
        // SAFETY: the layout is the shader's, and the test waits for each submission.
        unsafe {
            let binding = vk::DescriptorSetLayoutBinding::default().descriptor_type(STORAGE);
            let bindings = [binding.descriptor_count(1).stage_flags(STAGE)];
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            let set_layouts = [device.create_descriptor_set_layout(&info, None)?];
            let sizes = [vk::DescriptorPoolSize { ty: STORAGE, descriptor_count: 1 }];
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
            let pool = device.create_descriptor_pool(&info, None)?;
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool);
            let set = device.allocate_descriptor_sets(&info.set_layouts(&set_layouts))?[0];
            let image = vk::DescriptorImageInfo::default().image_view(view);
            let images = [image.image_layout(vk::ImageLayout::GENERAL)];
            let write = vk::WriteDescriptorSet::default().dst_set(set).descriptor_type(STORAGE);
            device.update_descriptor_sets(&[write.image_info(&images)], &[]);

            let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&set_layouts);
            let layout = device.create_pipeline_layout(&info, None)?;
            let info = vk::ShaderModuleCreateInfo::default().code(spirv.as_binary());
            let module =
                gpu.own(device.create_shader_module(&info, None)?, Device::destroy_shader_module);
            let stage = vk::PipelineShaderStageCreateInfo::default().stage(STAGE).name(c"main");
            let info = vk::ComputePipelineCreateInfo::default()
                .stage(stage.module(*module))
                .layout(layout);
            let made = device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None);
            Ok(Self {
                pipeline: gpu.own(made.unwrap()[0], Device::destroy_pipeline),
                layout: gpu.own(layout, Device::destroy_pipeline_layout),
                set,
                _pool: gpu.own(pool, Device::destroy_descriptor_pool),
                _set_layout: gpu.own(set_layouts[0], Device::destroy_descriptor_set_layout),
            })
        }
    }

    /// # Safety
    ///
    /// `commands` is being recorded, and the image will be in the state `COMPUTE`.
    unsafe fn dispatch(&self, device: &ash::Device, commands: vk::CommandBuffer) {
        let point = vk::PipelineBindPoint::COMPUTE;
        // SAFETY: the caller's promise.
        unsafe {
            device.cmd_bind_pipeline(commands, point, *self.pipeline);
            device.cmd_bind_descriptor_sets(commands, point, *self.layout, 0, &[self.set], &[]);
            device.cmd_dispatch(commands, SIZE.x, SIZE.y, 1);
        }
    }
}

#[test]
fn compute_shaders_before_and_after_need_no_barrier_of_the_hosts() {
    on_gpu(|gpu| {
        const COMPUTE: ImageState = ImageState::COMPUTE;
        let invert = |picture: &Picture| {
            Picture::new(SIZE, |x, y| {
                let [r, g, b, a] = picture.at(x, y);
                [!r, !g, !b, a]
            })
        };
        let info = image_info(RGBA8, SIZE);
        let mut rig = Rig::of(gpu, renderer(gpu, 1), info.usage(info.usage | Usage::STORAGE));
        let view = rig.image.view(COLOR).unwrap();
        let inverter = Inverter::new(gpu, *view).unwrap();
        let background = Picture::busy(SIZE);
        let manga = Manga::new(1.0);
        let sprite = Sprite::new(vec2(80.0, 48.0), Vec2::splat(60.0));
        // A recording that starts with a copy, one that starts with a pass, and an empty one.
        let recordings: [&[&dyn Effect]; 3] = [&[&manga], &[&sprite], &[]];
        for effects in recordings {
            let expected = invert(&rig.picture(&invert(&background), 0.0, effects));
            upload(gpu, &rig.image, background.pixels.as_flattened(), COMPUTE);
            let mut frame = rig.fx.begin_frame(rig.target, 0.0).unwrap();
            effects.iter().for_each(|effect| frame.draw(*effect).unwrap());
            // SAFETY: `run` is recording, and the target is in the state that is declared.
            run(gpu, |commands| unsafe {
                inverter.dispatch(&gpu.device, commands);
                frame.record(commands, COMPUTE, COMPUTE).unwrap();
                inverter.dispatch(&gpu.device, commands);
                rig.image.transition(commands, COLOR, COMPUTE, REST);
            });
            assert_eq!(rig.read(), expected);
        }
    });
}

#[test]
fn a_target_that_cannot_be_drawn_on_is_refused() {
    on_gpu(|gpu| {
        let image = Image::new(gpu, Image::info(RGBA8, SIZE).usage(Usage::TRANSFER_SRC)).unwrap();
        // SAFETY: the image is as described.
        let error = unsafe { renderer(gpu, 1).add_target(&image.target_desc()) }.unwrap_err();
        assert!(matches!(error, Error::MissingUsage { usage: Usage::COLOR_ATTACHMENT, .. }));
        assert!(error.to_string().contains("VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT"), "{error}");
    });
}

#[test]
fn a_reused_vulkan_handle_is_a_new_target_or_texture() {
    on_gpu(|gpu| {
        let mut rig = Rig::new(gpu);
        let whole = Sprite::new(vec2(80.0, 48.0), SIZE.as_vec2());
        let rounds = [(RGBA8, [200, 100, 50, 255]), (Format::R8G8B8A8_SRGB, [40, 160, 90, 255])];
        for (format, color) in rounds {
            let source = Image::new(
                gpu,
                Image::info(format, UVec2::ONE)
                    .usage(TargetDesc::USAGE | Usage::SAMPLED | Usage::TRANSFER_DST),
            )
            .unwrap();
            upload(gpu, &source, &color, ImageState::SHADER_READ);
            let view = source.view(COLOR).unwrap();
            // SAFETY: the view outlives every recording that draws with it.
            let desc = unsafe { TextureDesc::view(*view, format) };
            let (old_target, old_texture) = (rig.target, rig.fx.add_texture(&desc).unwrap());
            rig.draw(0.0, &[&whole.sprite(old_texture)]);

            // The very same Vulkan handles, registered again.
            rig.fx.remove_texture(old_texture).unwrap();
            rig.retarget(|desc| desc);
            let new_texture = rig.fx.add_texture(&desc).unwrap();
            let drawn = rig.picture(&Picture::busy(SIZE), 0.0, &[&whole.sprite(new_texture)]);
            assert_eq!(drawn.differences(&Picture::plain(SIZE, color), 1), 0);
            assert!(matches!(
                rig.fx.begin_frame(View::new(old_target), 0.0),
                Err(Error::InvalidHandle { .. })
            ));
            rig.frame(0.0, |frame| {
                assert!(matches!(
                    frame.draw(&whole.sprite(old_texture)),
                    Err(Error::InvalidHandle { .. })
                ))
            });
            rig.fx.remove_texture(new_texture).unwrap();
        }
    });
}
