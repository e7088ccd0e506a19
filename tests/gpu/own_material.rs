//! A cloak that draws only the refraction, beside a host's pipeline that discards the same part.

use std::rc::Rc;

use ashfx::{
    Camera, Cloak, DepthDesc, ImageState, MeshDesc, MeshId,
    ash::{
        Device,
        vk::{
            self, Format, ImageAspectFlags as Aspects, ImageUsageFlags as Usage,
            SampleCountFlags as Samples, ShaderStageFlags as Stages,
        },
    },
    bytemuck::cast_slice,
    glam::{Mat4, UVec2, Vec3, Vec4, camera::rh, vec3, vec4},
};
use ashfx_host::{Buffer, Gpu, Image, Owned};
use support::{
    COLOR, ImageExt, Picture, REST, RGBA8, Rig, SIZE, image_info, on_modern_gpu, rect, renderer,
    run, upload,
};

use crate::glsl;

const DEPTH: ImageState = ImageState::DEPTH_ATTACHMENT;
const DEPTH_FORMAT: Format = Format::D32_SFLOAT;

const VERTEX: &str = "
layout(push_constant) uniform Push { mat4 to_clip; };
layout(location = 0) in vec3 position;
layout(location = 1) in vec2 vertex_uv;
layout(location = 0) out vec2 uv;
invariant gl_Position;
void main() { uv = vertex_uv; gl_Position = to_clip * vec4(position, 1.0); }";

/// Red, and yellow where it glows. A threshold of `EVEN_PACE` asks for that pace.
const FRAGMENT: &str = "#include <ashfx_dissolve.glsl>
layout(push_constant) uniform Push { mat4 to_clip; float threshold, edge_width, noise_scale, progress; };
layout(binding = 0) uniform sampler2D noise;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
void main() {
    float n = textureLod(noise, uv * noise_scale, 0.0).r;
    float level = progress < 0.0 ? threshold : ashfx_dissolve_threshold(progress, edge_width);
    if (threshold == 9.0) level = ashfx_dissolve_even_threshold(progress, edge_width);
    AshfxDissolve dissolve = ashfx_dissolve(n, level, edge_width);
    if (dissolve.is_gone) discard;
    color = vec4(1.0, dissolve.is_edge, 0.0, 1.0);
}";

/// The squares along each side of the sheet.
const CELLS: u32 = 6;
/// A position and a texture coordinate.
const STRIDE: u32 = size_of::<[f32; 5]>() as u32;
const INDEX_COUNT: u32 = 6 * CELLS * CELLS;

/// A bent sheet, as a skinning pass would leave it in the host's buffer.
fn skinned_sheet(gpu: &Rc<Gpu>) -> [Buffer; 2] {
    let vertex = |i: u32| {
        let uv = UVec2::new(i % (CELLS + 1), i / (CELLS + 1)).as_vec2() / CELLS as f32;
        let rest = vec3(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 0.0);
        let position = rest.lerp(rest.rotate_y(0.9), uv.y);
        [position.x, position.y, position.z, uv.x, uv.y]
    };
    let vertices: Vec<_> = (0..(CELLS + 1).pow(2)).map(vertex).collect();
    let square = |i| [0, CELLS + 1, 1, 1, CELLS + 1, CELLS + 2].map(|step| i + i / CELLS + step);
    let indices: Vec<_> = (0..CELLS * CELLS).flat_map(square).collect();
    let usage = vk::BufferUsageFlags::VERTEX_BUFFER | vk::BufferUsageFlags::INDEX_BUFFER;
    [cast_slice(&vertices), cast_slice(&indices)].map(|it| Buffer::holding(gpu, it, usage).unwrap())
}

/// The host's pipeline, with its own copy of the default noise.
struct Material {
    pipeline: Owned<vk::Pipeline>,
    layout: Owned<vk::PipelineLayout>,
    set: vk::DescriptorSet,
    _pool: Owned<vk::DescriptorPool>,
    _set_layout: Owned<vk::DescriptorSetLayout>,
    _sampler: Owned<vk::Sampler>,
    _noise_view: Owned<vk::ImageView>,
    _noise: Image,
}

impl Material {
    fn new(gpu: &Rc<Gpu>, samples: Samples) -> anyhow::Result<Self> {
        let device = &gpu.device;
        let info = Image::info(RGBA8, UVec2::splat(Cloak::NOISE_SIZE));
        let noise = Image::new(gpu, info.usage(Usage::SAMPLED | Usage::TRANSFER_DST))?;
        upload(gpu, &noise, &Cloak::default_noise(), ImageState::SHADER_READ);
        let noise_view = noise.view(COLOR)?;
        let ty = vk::DescriptorType::COMBINED_IMAGE_SAMPLER;
        let linear = vk::Filter::LINEAR;
        // SAFETY: each info is whole, and a test waits for its frames before it drops anything.
        unsafe {
            let info = vk::SamplerCreateInfo::default().mag_filter(linear).min_filter(linear);
            let sampler = gpu.own(device.create_sampler(&info, None)?, Device::destroy_sampler);
            let binding = vk::DescriptorSetLayoutBinding::default().descriptor_type(ty);
            let bindings = [binding.descriptor_count(1).stage_flags(Stages::FRAGMENT)];
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            let set_layout = device.create_descriptor_set_layout(&info, None)?;
            let sizes = [vk::DescriptorPoolSize { ty, descriptor_count: 1 }];
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
            let pool = device.create_descriptor_pool(&info, None)?;
            let set_layouts = [set_layout];
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool);
            let set = device.allocate_descriptor_sets(&info.set_layouts(&set_layouts))?[0];
            let images = [vk::DescriptorImageInfo {
                sampler: *sampler,
                image_view: *noise_view,
                image_layout: ImageState::SHADER_READ.layout(),
            }];
            let write = vk::WriteDescriptorSet::default().dst_set(set).descriptor_type(ty);
            device.update_descriptor_sets(&[write.image_info(&images)], &[]);
            let push = [vk::PushConstantRange::default().stage_flags(Stages::ALL).size(80)];
            let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&set_layouts);
            let layout = device.create_pipeline_layout(&info.push_constant_ranges(&push), None)?;
            Ok(Self {
                pipeline: pipeline(gpu, layout, samples),
                layout: gpu.own(layout, Device::destroy_pipeline_layout),
                set,
                _pool: gpu.own(pool, Device::destroy_descriptor_pool),
                _set_layout: gpu.own(set_layout, Device::destroy_descriptor_set_layout),
                _sampler: sampler,
                _noise_view: noise_view,
                _noise: noise,
            })
        }
    }
}

fn pipeline(gpu: &Rc<Gpu>, layout: vk::PipelineLayout, samples: Samples) -> Owned<vk::Pipeline> {
    let [vertex, fragment] = [glsl::vertex(VERTEX), glsl::fragment(FRAGMENT)].map(|code| {
        let info = vk::ShaderModuleCreateInfo::default().code(&code);
        // SAFETY: the code is a compiler's output, and no command uses a module.
        unsafe {
            gpu.own(
                gpu.device.create_shader_module(&info, None).unwrap(),
                Device::destroy_shader_module,
            )
        }
    });
    let stages =
        [(Stages::VERTEX, *vertex), (Stages::FRAGMENT, *fragment)].map(|(stage, module)| {
            vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(c"main")
        });
    let bindings = [vk::VertexInputBindingDescription::default().stride(STRIDE)];
    let attribute = vk::VertexInputAttributeDescription::default();
    let attributes = [
        attribute.format(Format::R32G32B32_SFLOAT),
        attribute.location(1).format(Format::R32G32_SFLOAT).offset(12),
    ];
    let input = vk::PipelineVertexInputStateCreateInfo::default()
        .vertex_binding_descriptions(&bindings)
        .vertex_attribute_descriptions(&attributes);
    let triangles = vk::PipelineInputAssemblyStateCreateInfo::default()
        .topology(vk::PrimitiveTopology::TRIANGLE_LIST);
    let viewports =
        [vk::Viewport::default().width(SIZE.x as f32).height(SIZE.y as f32).max_depth(1.0)];
    let scissors = [rect(0, 0, SIZE.x, SIZE.y)];
    let viewport =
        vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&scissors);
    let two_sided = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
    let samples = vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(samples);
    let depth = vk::PipelineDepthStencilStateCreateInfo::default()
        .depth_test_enable(true)
        .depth_write_enable(true);
    let opaque = [vk::PipelineColorBlendAttachmentState::default()
        .color_write_mask(vk::ColorComponentFlags::RGBA)];
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&opaque);
    let dynamic = vk::PipelineDynamicStateCreateInfo::default()
        .dynamic_states(&[vk::DynamicState::DEPTH_COMPARE_OP]);
    let mut formats = vk::PipelineRenderingCreateInfo::default()
        .color_attachment_formats(&[RGBA8])
        .depth_attachment_format(DEPTH_FORMAT);
    let info = vk::GraphicsPipelineCreateInfo::default()
        .stages(&stages)
        .vertex_input_state(&input)
        .input_assembly_state(&triangles)
        .viewport_state(&viewport)
        .rasterization_state(&two_sided)
        .multisample_state(&samples)
        .depth_stencil_state(&depth)
        .color_blend_state(&blend)
        .dynamic_state(&dynamic)
        .layout(layout)
        .push_next(&mut formats);
    // SAFETY: the state matches the shaders and the layout.
    unsafe {
        let made = gpu.device.create_graphics_pipelines(Default::default(), &[info], None);
        gpu.own(made.unwrap()[0], Device::destroy_pipeline)
    }
}

struct Host {
    rig: Rig,
    material: Material,
    views: [Owned<vk::ImageView>; 2],
    depth: Image,
    far: f32,
    sheet: [Buffer; 2],
    mesh: MeshId,
    to_clip: Mat4,
}

fn model() -> Mat4 {
    Mat4::from_rotation_z(0.3) * Mat4::from_scale(vec3(1.7, 1.0, 1.0))
}

impl Host {
    fn new(gpu: &Rc<Gpu>, samples: Samples, projection: Mat4, reversed_z: bool) -> Self {
        let usage = Usage::SAMPLED | Usage::DEPTH_STENCIL_ATTACHMENT;
        let depth =
            Image::new(gpu, Image::info(DEPTH_FORMAT, SIZE).usage(usage).samples(samples)).unwrap();
        let mut rig = Rig::of(gpu, renderer(gpu, 1), image_info(RGBA8, SIZE).samples(samples));
        let depth_desc = DepthDesc::new(depth.handle, DEPTH_FORMAT, usage);
        rig.retarget(|desc| desc.depth(depth_desc).reversed_z(reversed_z));
        let reverse = Mat4::from_cols(Vec4::X, Vec4::Y, -Vec4::Z, Vec4::Z + Vec4::W);
        let projection = if reversed_z { reverse * projection } else { projection };
        let camera = projection * Mat4::from_translation(Vec3::Z * -3.5);
        rig.view = rig.view.camera(Camera::new(camera)).depth_states(DEPTH, DEPTH);
        let sheet = skinned_sheet(gpu);
        // SAFETY: the host keeps the buffers, which hold the sheet.
        let desc = unsafe {
            MeshDesc::in_buffers(Vec3::NEG_ONE, Vec3::ONE)
                .positions(sheet[0].handle, 0, STRIDE, Format::R32G32B32_SFLOAT)
                .uvs(sheet[0].handle, 12, STRIDE, Format::R32G32_SFLOAT)
                .indices(sheet[1].handle, 0, INDEX_COUNT, vk::IndexType::UINT32)
        };
        Self {
            mesh: rig.fx.add_mesh(&desc).unwrap(),
            material: Material::new(gpu, samples).unwrap(),
            views: [rig.image.view(COLOR).unwrap(), depth.view(Aspects::DEPTH).unwrap()],
            far: if reversed_z { 0.0 } else { 1.0 },
            to_clip: camera * model(),
            rig,
            depth,
            sheet,
        }
    }

    /// The material over black and a clear depth buffer. `numbers` are the last of its block.
    fn draw_material(&self, numbers: Vec4) -> Picture {
        self.pass(vk::AttachmentLoadOp::CLEAR, vk::CompareOp::ALWAYS, numbers)
    }

    /// Red for the samples at which the depth buffer holds exactly the sheet's depth.
    fn probe_depth(&self) -> Picture {
        self.pass(vk::AttachmentLoadOp::LOAD, vk::CompareOp::EQUAL, WHOLE)
    }

    fn pass(
        &self,
        depth_load: vk::AttachmentLoadOp,
        test: vk::CompareOp,
        numbers: Vec4,
    ) -> Picture {
        let (device, drawn) = (&self.rig.gpu.device, ImageState::COLOR_ATTACHMENT);
        let attachment = |view: &Owned<vk::ImageView>, state: ImageState| {
            vk::RenderingAttachmentInfo::default().image_view(**view).image_layout(state.layout())
        };
        let color = [attachment(&self.views[0], drawn).load_op(vk::AttachmentLoadOp::CLEAR)];
        let depth_stencil = vk::ClearDepthStencilValue { depth: self.far, stencil: 0 };
        let depth = attachment(&self.views[1], DEPTH)
            .load_op(depth_load)
            .clear_value(vk::ClearValue { depth_stencil });
        let info = vk::RenderingInfo::default()
            .render_area(rect(0, 0, SIZE.x, SIZE.y))
            .layer_count(1)
            .color_attachments(&color)
            .depth_attachment(&depth);
        let before =
            if depth_load == vk::AttachmentLoadOp::LOAD { DEPTH } else { ImageState::UNDEFINED };
        let push = [self.to_clip.as_ref().as_slice(), numbers.as_ref()].concat();
        let (graphics, layout) = (vk::PipelineBindPoint::GRAPHICS, *self.material.layout);
        // SAFETY: `run` is recording, and the images are put in the layouts that are declared.
        run(&self.rig.gpu, |commands| unsafe {
            self.rig.image.transition(commands, COLOR, REST, drawn);
            self.depth.transition(commands, Aspects::DEPTH, before, DEPTH);
            device.cmd_begin_rendering(commands, &info);
            device.cmd_bind_pipeline(commands, graphics, *self.material.pipeline);
            device.cmd_set_depth_compare_op(commands, test);
            device.cmd_bind_descriptor_sets(
                commands,
                graphics,
                layout,
                0,
                &[self.material.set],
                &[],
            );
            device.cmd_push_constants(commands, layout, Stages::ALL, 0, cast_slice(&push));
            device.cmd_bind_vertex_buffers(commands, 0, &[self.sheet[0].handle], &[0]);
            device.cmd_bind_index_buffer(commands, self.sheet[1].handle, 0, vk::IndexType::UINT32);
            device.cmd_draw_indexed(commands, INDEX_COUNT, 1, 0, 0, 0);
            device.cmd_end_rendering(commands);
            self.rig.image.transition(commands, COLOR, drawn, REST);
        });
        self.rig.read()
    }

    fn draw_cloak(&mut self, cloak: &Cloak) -> Picture {
        self.rig.draw(0.0, &[cloak]);
        self.rig.read()
    }
}

/// The material's numbers for all of the sheet, and for none of it.
const WHOLE: Vec4 = vec4(-1.0, 0.0, 1.0, -1.0);
const NONE: Vec4 = vec4(2.0, 0.0, 1.0, -1.0);
const EVEN_PACE: f32 = 9.0;

fn channel(picture: &Picture, index: usize) -> Picture {
    Picture::new(picture.size, |x, y| [picture.at(x, y)[index]; 4])
}

fn assert_they_meet(host: &mut Host, progress: f32, even_pace: bool) {
    let cloak =
        Cloak::on_mesh(host.mesh, model()).progress(progress).edge_width(0.06).even_pace(even_pace);
    // What shows through is blue.
    let cloak = cloak.refraction_only(true).tint(Vec3::Z).distortion_strength(0.0);
    let dissolve = cloak.dissolve();
    let numbers = vec4(dissolve.threshold, dissolve.edge_width, dissolve.noise_scale, -1.0);
    let whole = channel(&host.draw_material(WHOLE), 0);

    host.draw_material(NONE);
    let ours = channel(&host.draw_cloak(&cloak), 2);
    assert_eq!(host.probe_depth().count(|pixel| pixel[0] > 0), 0, "it writes no depth");

    let material = host.draw_material(numbers);
    let theirs = channel(&material, 0);
    let from_progress = numbers.with_x(if even_pace { EVEN_PACE } else { 0.0 }).with_w(progress);
    assert_eq!(host.draw_material(from_progress), material, "GLSL maps it as Rust does");
    for ((ours, theirs), whole) in ours.pixels.iter().zip(&theirs.pixels).zip(&whole.pixels) {
        // A resolve rounds each of the two.
        let sum = u32::from(ours[0]) + u32::from(theirs[0]);
        assert!(sum.abs_diff(whole[0].into()) <= 1, "{ours:?} + {theirs:?} is not {whole:?}");
    }
    let is_drawn = |pixel: [u8; 4]| pixel[0] > 0;
    assert_eq!(ours.count(is_drawn) > 300, progress > 0.0);
    assert_eq!(theirs.count(is_drawn) > 300, progress < 1.0);
    assert_eq!(channel(&material, 1).count(is_drawn) > 0, progress > 0.0 && progress < 1.0);

    let both = host.draw_cloak(&cloak);
    for ((after, before), ours) in both.pixels.iter().zip(&material.pixels).zip(&ours.pixels) {
        // With several samples the two can share a pixel, on a triangle's edge. If the material's
        // samples are the nearer, the cloak leaves its own unbent, so as to drag in no foreground.
        let is_left = before[0] > 0 && after[..3] == before[..3];
        assert!(after[2] == ours[0] || is_left, "the material hides {ours:?}");
        assert!(after[2] > 0 || after[..3] == before[..3], "{before:?} was drawn over");
    }
    assert_eq!(channel(&host.probe_depth(), 0), theirs, "only the material is in the depth buffer");
}

#[test]
fn the_refraction_and_the_hosts_material_meet_with_no_gap_and_no_overlap() {
    on_modern_gpu(|gpu| {
        let finite = rh::proj::vulkan::perspective(0.9, 160.0 / 96.0, 0.1, 100.0);
        let infinite =
            Mat4 { z_axis: vec4(0.0, 0.0, -1.0, -1.0), w_axis: Vec4::Z * -0.1, ..finite };
        for samples in [Samples::TYPE_1, Samples::TYPE_4] {
            for (projection, reversed_z) in
                [(finite, false), (finite, true), (infinite, false), (infinite, true)]
            {
                let mut host = Host::new(gpu, samples, projection, reversed_z);
                for progress in [0.0, 0.35, 0.6, 1.0] {
                    println!("{samples:?}, reversed Z {reversed_z}, progress {progress}");
                    assert_they_meet(&mut host, progress, false);
                    assert_they_meet(&mut host, progress, true);
                }
            }
        }
    });
}
