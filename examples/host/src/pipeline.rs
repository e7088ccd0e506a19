//! A depth-tested pipeline of the host's own, from GLSL.

use std::{fs, mem::offset_of, path::Path, rc::Rc};

use anyhow::Result;
use ash::{Device, vk};
use ashfx::bytemuck::{NoUninit, bytes_of};
use ashfx_host::Owned;
use shaderc::ShaderKind;

use crate::{Gpu, Mesh, Pass, Vertex};

/// In your own build script, this folder is `DEP_ASHFX_INCLUDE`.
const INCLUDES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../shaders-glsl/include");
const BOTH_STAGES: vk::ShaderStageFlags = vk::ShaderStageFlags::from_raw(
    vk::ShaderStageFlags::VERTEX.as_raw() | vk::ShaderStageFlags::FRAGMENT.as_raw(),
);
const GRAPHICS: vk::PipelineBindPoint = vk::PipelineBindPoint::GRAPHICS;

#[derive(Default)]
pub struct PipelineDesc<'a> {
    /// GLSL, which may include the library's headers. `SRGB_TARGET` is defined as a `bool`.
    pub vertex: &'a str,
    pub fragment: &'a str,
    /// How many of a [`Vertex`]'s position, paint and uv the vertex stage takes, in that order.
    pub attributes: usize,
    pub push_size: usize,
    pub set_layouts: &'a [vk::DescriptorSetLayout],
    pub cull: vk::CullModeFlags,
    /// It multiplies the picture and writes no depth, as tinted glass does. Otherwise it is opaque.
    pub is_tint: bool,
}

pub struct Pipeline {
    pipeline: Owned<vk::Pipeline>,
    layout: Owned<vk::PipelineLayout>,
    gpu: Rc<Gpu>,
}

impl Pipeline {
    pub fn new(gpu: &Rc<Gpu>, pass: &Pass, desc: &PipelineDesc<'_>) -> Result<Self> {
        let vertex = compile(gpu, pass, ShaderKind::Vertex, desc.vertex)?;
        let fragment = compile(gpu, pass, ShaderKind::Fragment, desc.fragment)?;
        let stages =
            [(vk::ShaderStageFlags::VERTEX, &vertex), (vk::ShaderStageFlags::FRAGMENT, &fragment)]
                .map(|(stage, module)| {
                    vk::PipelineShaderStageCreateInfo::default()
                        .stage(stage)
                        .module(**module)
                        .name(c"main")
                });
        let push =
            [vk::PushConstantRange::default().stage_flags(BOTH_STAGES).size(desc.push_size as u32)];
        let layout = vk::PipelineLayoutCreateInfo::default()
            .push_constant_ranges(&push)
            .set_layouts(desc.set_layouts);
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
            (2, vk::Format::R32G32_SFLOAT, offset_of!(Vertex, uv) as u32),
        ]
        .map(|(location, format, offset)| vk::VertexInputAttributeDescription {
            location,
            binding: 0,
            format,
            offset,
        });
        let no_input = vk::PipelineVertexInputStateCreateInfo::default();
        let input = match desc.attributes {
            0 => no_input,
            count => no_input
                .vertex_binding_descriptions(&bindings)
                .vertex_attribute_descriptions(&attributes[..count]),
        };
        let triangles = vk::PipelineInputAssemblyStateCreateInfo::default()
            .topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let viewport =
            vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let rasterization = vk::PipelineRasterizationStateCreateInfo::default()
            .cull_mode(desc.cull)
            .line_width(1.0);
        let samples = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(true)
            .depth_write_enable(!desc.is_tint)
            .depth_compare_op(pass.depth_order.nearer_or_equal());
        let blends = [vk::PipelineColorBlendAttachmentState::default()
            .blend_enable(desc.is_tint)
            .dst_color_blend_factor(vk::BlendFactor::SRC_COLOR)
            .dst_alpha_blend_factor(vk::BlendFactor::ONE)
            .color_write_mask(vk::ColorComponentFlags::RGBA)];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends);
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
            .rasterization_state(&rasterization)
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
        Ok(Self { pipeline, layout, gpu: gpu.clone() })
    }

    /// # Safety
    ///
    /// `commands` is inside the pass that this was made for, and `sets` have its first set layouts.
    pub unsafe fn bind(&self, commands: vk::CommandBuffer, sets: &[vk::DescriptorSet]) {
        let device = &self.gpu.device;
        // SAFETY: the caller's promise.
        unsafe {
            device.cmd_bind_pipeline(commands, GRAPHICS, *self.pipeline);
            if !sets.is_empty() {
                device.cmd_bind_descriptor_sets(commands, GRAPHICS, *self.layout, 0, sets, &[]);
            }
        }
    }

    /// # Safety
    ///
    /// `commands` is being recorded, and `constants` is of the `push_size`.
    pub unsafe fn push(&self, commands: vk::CommandBuffer, constants: &impl NoUninit) {
        // SAFETY: the caller's promise.
        unsafe {
            self.gpu.device.cmd_push_constants(
                commands,
                *self.layout,
                BOTH_STAGES,
                0,
                bytes_of(constants),
            )
        }
    }

    /// # Safety
    ///
    /// This is bound in `commands` with its constants, and the mesh outlives the frame.
    pub unsafe fn draw(&self, commands: vk::CommandBuffer, mesh: &Mesh) {
        let device = &self.gpu.device;
        // SAFETY: the caller's promise, and a mesh's indices are of its vertices.
        unsafe {
            device.cmd_bind_vertex_buffers(commands, 0, &[mesh.vertices.handle], &[0]);
            device.cmd_bind_index_buffer(commands, mesh.indices.handle, 0, vk::IndexType::UINT32);
            device.cmd_draw_indexed(commands, mesh.index_count, 1, 0, 0, 0);
        }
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
    options.set_include_callback(|name, _, _, _| {
        let path = Path::new(INCLUDES).join(name);
        let content =
            fs::read_to_string(&path).map_err(|error| format!("{}: {error}", path.display()))?;
        Ok(shaderc::ResolvedInclude { resolved_name: name.into(), content })
    });
    let spirv =
        shaderc::Compiler::new()?.compile_into_spirv(glsl, kind, "host", "main", Some(&options))?;
    let info = vk::ShaderModuleCreateInfo::default().code(spirv.as_binary());
    // SAFETY: the code is a compiler's output, and no command uses a module.
    Ok(unsafe {
        gpu.own(gpu.device.create_shader_module(&info, None)?, Device::destroy_shader_module)
    })
}
