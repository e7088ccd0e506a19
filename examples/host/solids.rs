//! The host's own lit geometry, which `ashfx` knows of only through the depth buffer.

use std::{f32::consts::TAU, mem::offset_of, rc::Rc};

use anyhow::Result;
use ash::{Device, vk};
use ashfx::{
    Camera, bytemuck,
    glam::{Mat4, Vec2, Vec3},
};
use shaderc::ShaderKind;

use super::{
    Frame, Gpu, Pass,
    bootstrap::{Buffer, Owned},
};

#[derive(Clone, Copy, Default, bytemuck::NoUninit)]
#[repr(C)]
pub struct Vertex {
    pub position: Vec3,
    pub uv: Vec2,
    /// Encoded red, green and blue, then how much it is lit.
    pub paint: [u8; 4],
}

#[derive(Default)]
pub struct MeshData {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
}

impl MeshData {
    /// Adds a sheet of `columns` by `rows` squares, whose vertices `at` makes from 0..=1 squared.
    pub fn add_sheet(&mut self, columns: u32, rows: u32, at: impl Fn(Vec2) -> Vertex) {
        let (first, stride) = (self.vertices.len() as u32, columns + 1);
        let nodes = (0..=rows).flat_map(|row| (0..=columns).map(move |column| (column, row)));
        for (column, row) in nodes {
            self.vertices
                .push(at(Vec2::new(column as f32 / columns as f32, row as f32 / rows as f32)));
            if column > 0 && row > 0 {
                let last = first + row * stride + column;
                self.indices.extend([0, 1, stride, stride, 1, stride + 1].map(|back| last - back));
            }
        }
    }

    /// Adds an outline turned about y. Each point is a radius, a height and the colour, as 0xRRGGBB,
    /// of the band that ends there.
    pub fn add_turned(&mut self, place: Mat4, sides: u32, outline: &[(f32, f32, u32)]) {
        for &[(radius, y, _), (next_radius, next_y, color)] in outline.array_windows() {
            let (from, to) = (Vec3::new(radius, y, 0.0), Vec3::new(next_radius, next_y, 0.0));
            self.add_sheet(sides, 1, |uv| Vertex {
                position: place.transform_point3(from.lerp(to, uv.y).rotate_y(TAU * uv.x.fract())),
                uv,
                paint: (color << 8 | 0xff).to_be_bytes(),
            });
        }
    }
}

/// Interleaved vertices and 32-bit indices. Drop it only when the GPU has finished with it.
pub struct Mesh {
    pub vertices: Buffer,
    pub indices: Buffer,
    pub index_count: u32,
}

impl Mesh {
    pub fn new(gpu: &Rc<Gpu>, data: &MeshData) -> Result<Self> {
        use vk::BufferUsageFlags as Usage;
        Ok(Self {
            vertices: Buffer::holding(
                gpu,
                bytemuck::cast_slice(&data.vertices),
                Usage::VERTEX_BUFFER,
            )?,
            indices: Buffer::holding(
                gpu,
                bytemuck::cast_slice(&data.indices),
                Usage::INDEX_BUFFER,
            )?,
            index_count: data.indices.len() as u32,
        })
    }
}

/// The pipeline that draws meshes.
pub struct Solids {
    pipeline: Owned<vk::Pipeline>,
    layout: Owned<vk::PipelineLayout>,
}

impl Solids {
    pub fn new(gpu: &Rc<Gpu>, pass: &Pass) -> Result<Self> {
        let vertex = compile(gpu, pass, ShaderKind::Vertex, include_str!("solid.vert"))?;
        let fragment = compile(gpu, pass, ShaderKind::Fragment, include_str!("solid.frag"))?;
        let stages =
            [(vk::ShaderStageFlags::VERTEX, &vertex), (vk::ShaderStageFlags::FRAGMENT, &fragment)]
                .map(|(stage, module)| {
                    vk::PipelineShaderStageCreateInfo::default()
                        .stage(stage)
                        .module(**module)
                        .name(c"main")
                });
        let matrices = [vk::PushConstantRange::default()
            .stage_flags(vk::ShaderStageFlags::VERTEX)
            .size(size_of::<[Mat4; 2]>() as u32)];
        let layout = vk::PipelineLayoutCreateInfo::default().push_constant_ranges(&matrices);
        // SAFETY: an example is dropped with the GPU idle.
        let layout = unsafe {
            gpu.own(
                gpu.device.create_pipeline_layout(&layout, None)?,
                Device::destroy_pipeline_layout,
            )
        };

        let bindings =
            [vk::VertexInputBindingDescription::default().stride(size_of::<Vertex>() as u32)];
        let attributes = [
            (0, vk::Format::R32G32B32_SFLOAT, offset_of!(Vertex, position) as u32),
            (1, vk::Format::R8G8B8A8_UNORM, offset_of!(Vertex, paint) as u32),
        ]
        .map(|(location, format, offset)| vk::VertexInputAttributeDescription {
            location,
            binding: 0,
            format,
            offset,
        });
        let input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&bindings)
            .vertex_attribute_descriptions(&attributes);
        let triangles = vk::PipelineInputAssemblyStateCreateInfo::default()
            .topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let viewport =
            vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let two_sided = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let samples = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(true)
            .depth_write_enable(true)
            .depth_compare_op(vk::CompareOp::LESS);
        let opaque = [vk::PipelineColorBlendAttachmentState::default()
            .color_write_mask(vk::ColorComponentFlags::RGBA)];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&opaque);
        let dynamic = vk::PipelineDynamicStateCreateInfo::default()
            .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);
        let mut formats = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(std::slice::from_ref(&pass.color_format))
            .depth_attachment_format(pass.depth_format);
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
            .layout(*layout);
        let info = match &pass.render_pass {
            Some(render_pass) => info.render_pass(**render_pass),
            None => info.push_next(&mut formats),
        };
        // SAFETY: the state matches the shaders and the pass.
        let pipeline = unsafe {
            let made = gpu.device.create_graphics_pipelines(Default::default(), &[info], None);
            gpu.own(made.map_err(|(_, error)| error)?[0], Device::destroy_pipeline)
        };
        Ok(Self { pipeline, layout })
    }

    /// Draws each mesh where its matrix puts it, in a pass of their own.
    pub fn draw<'a>(
        &self,
        frame: &mut Frame<'_>,
        camera: Camera,
        meshes: impl IntoIterator<Item = (&'a Mesh, Mat4)>,
    ) {
        let device = &frame.gpu.device;
        // SAFETY: the pipeline was made for this pass, and a mesh's indices are of its vertices.
        frame.pass(|commands| unsafe {
            device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::GRAPHICS, *self.pipeline);
            for (mesh, to_world) in meshes {
                let matrices = [camera.view_projection() * to_world, to_world];
                let (stage, bytes) = (vk::ShaderStageFlags::VERTEX, bytemuck::bytes_of(&matrices));
                device.cmd_push_constants(commands, *self.layout, stage, 0, bytes);
                device.cmd_bind_vertex_buffers(commands, 0, &[mesh.vertices.handle], &[0]);
                device.cmd_bind_index_buffer(
                    commands,
                    mesh.indices.handle,
                    0,
                    vk::IndexType::UINT32,
                );
                device.cmd_draw_indexed(commands, mesh.index_count, 1, 0, 0, 0);
            }
        });
    }
}

fn compile(
    gpu: &Rc<Gpu>,
    pass: &Pass,
    kind: ShaderKind,
    glsl: &str,
) -> Result<Owned<vk::ShaderModule>> {
    let mut options = shaderc::CompileOptions::new()?;
    options.add_macro_definition("SRGB_TARGET", Some(&pass.is_srgb().to_string()));
    let spirv = shaderc::Compiler::new()?.compile_into_spirv(
        glsl,
        kind,
        "solid",
        "main",
        Some(&options),
    )?;
    let info = vk::ShaderModuleCreateInfo::default().code(spirv.as_binary());
    // SAFETY: the code is a compiler's output, and no command uses a module.
    Ok(unsafe {
        gpu.own(gpu.device.create_shader_module(&info, None)?, Device::destroy_shader_module)
    })
}
