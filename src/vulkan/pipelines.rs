//! Graphics pipelines: one for each shader and each way that it is drawn.

use std::{borrow::Cow, sync::Arc};

use ash::vk;
use ashfx_shader::{
    bindings::Constants, with_depth_as_stored, with_flat_uniforms, with_opaque_uniforms,
    with_output_at, with_tilt,
};

use super::{
    blending::Blending,
    context::{Context, Owned},
    host_passes::PipelinePass,
    passes::Attachments,
};
use crate::{
    draw::{Cull, Fading, Instance, Raster},
    error::{Error, Result},
    resources::{Encoding, Shader, Surface, TargetDesc, VertexLayout, location, words},
};

/// All that a pipeline depends on besides its shader.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct PipelineKey {
    pub attachments: Attachments,
    pub variant: u32,
    raster: Raster,
    /// False off the target, where depth is neither tested nor sampled.
    reversed_z: bool,
    /// False on a canvas.
    is_premultiplied: bool,
    /// The target's, for all but a canvas.
    encoding: Encoding,
    /// The default for all but meshes.
    vertex_layout: VertexLayout,
}

impl PipelineKey {
    /// For a draw in a recording on `target`.
    #[inline]
    pub fn new(
        shader: &Shader,
        variant: u32,
        attachments: Attachments,
        target: &TargetDesc,
        vertex_layout: VertexLayout,
        mut raster: Raster,
    ) -> Self {
        // A fade's block always has a tilt, if only the identity, so one pipeline serves with and without.
        raster.is_tilted |=
            raster.fading != Fading::Off && shader.surface == Surface::Quads && !shader.reads_tilt;
        let is_on_canvas = matches!(shader.surface, Surface::Canvas(_));
        Self {
            attachments,
            variant,
            raster,
            reversed_z: target.reversed_z && shader.surface.is_target(),
            is_premultiplied: target.is_premultiplied && !is_on_canvas,
            encoding: shader.surface.encoding(target.encoding()),
            vertex_layout,
        }
    }
}

/// The pipelines of one shader.
#[derive(Default)]
pub(super) struct Pipelines(Vec<(PipelineKey, Owned<vk::Pipeline>)>);

impl Pipelines {
    #[inline]
    pub fn find(&self, key: &PipelineKey) -> Option<vk::Pipeline> {
        self.0.iter().find(|(made, _)| made == key).map(|(_, pipeline)| pipeline.handle)
    }

    pub fn add(&mut self, key: PipelineKey, pipeline: Owned<vk::Pipeline>) -> vk::Pipeline {
        self.0.push_mut((key, pipeline)).1.handle
    }

    /// `None` if `is_taken` accepts none of their keys.
    pub fn take_if(&mut self, is_taken: impl Fn(&PipelineKey) -> bool) -> Option<Self> {
        let taken: Vec<_> = self.0.extract_if(.., |(key, _)| is_taken(key)).collect();
        (!taken.is_empty()).then_some(Self(taken))
    }

    /// It needs nothing else of the renderer's, so any thread can call it.
    ///
    /// # Safety
    ///
    /// `layout` is the library's pipeline layout, and `pass` has the attachments of `key`.
    pub unsafe fn build(
        context: &Arc<Context>,
        shader: &Shader,
        key: PipelineKey,
        layout: vk::PipelineLayout,
        pass: PipelinePass,
    ) -> Result<Owned<vk::Pipeline>> {
        let name = format!("{} variant {}, {}", shader.name, key.variant, key.attachments);
        let name_shader = |error: Error| error.with_shader(&shader.name);
        let (vertex, vertex_name) = match &shader.vertex {
            Some(code) => {
                let tilted = key.raster.is_tilted.then(|| with_tilt(code)).flatten();
                let code = tilted.map_or(Cow::Borrowed(&code[..]), Cow::Owned);
                (code, format!("{} vertex stage", shader.name))
            }
            None => (Cow::Owned(words(spirv!("quad.vert"))), "quad.vert".to_owned()),
        };
        let blending = Blending::new(
            shader,
            key.encoding,
            key.is_premultiplied,
            key.attachments.samples,
            key.raster,
        );
        let fragment = blending.fragment.as_deref().unwrap_or(&shader.fragment);
        let for_depth = with_depth_as_stored(fragment, key.reversed_z);
        let fragment = for_depth.as_deref().unwrap_or(fragment);
        let moved = with_output_at(fragment, pass.output_location());
        let fragment = moved.as_deref().unwrap_or(fragment);
        let [vertex, fragment] = for_driver(context, shader, [vertex, Cow::Borrowed(fragment)]);
        let vertex = module(context, &vertex, &vertex_name).map_err(name_shader)?;
        let fragment = module(context, &fragment, &shader.name).map_err(name_shader)?;

        let constants = Constants {
            is_point: key.raster.is_point.into(),
            ..blending.encoding.constants(key.variant, key.is_premultiplied, key.raster.is_tilted)
        };
        let specialization = vk::SpecializationInfo::default()
            .map_entries(&Constants::ENTRIES)
            .data(bytemuck::bytes_of(&constants));
        let stages =
            [(vk::ShaderStageFlags::VERTEX, &vertex), (vk::ShaderStageFlags::FRAGMENT, &fragment)]
                .map(|(stage, module)| {
                    vk::PipelineShaderStageCreateInfo::default()
                        .stage(stage)
                        .module(module.handle)
                        .name(c"main")
                        .specialization_info(&specialization)
                });

        let (bindings, attributes) = vertex_input(shader, key.vertex_layout);
        let input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&bindings)
            .vertex_attribute_descriptions(&attributes);
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default();
        let assembly = match shader.surface {
            _ if key.raster.is_point => assembly.topology(vk::PrimitiveTopology::POINT_LIST),
            Surface::Meshes | Surface::Generated => {
                assembly.topology(vk::PrimitiveTopology::TRIANGLE_LIST)
            }
            // Strips have no indices to restart at. Metal cannot turn it off, and MoltenVK warns.
            _ => assembly
                .topology(vk::PrimitiveTopology::TRIANGLE_STRIP)
                .primitive_restart_enable(true),
        };
        let viewport =
            vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let rasterization = vk::PipelineRasterizationStateCreateInfo::default()
            .line_width(1.0)
            .cull_mode(match key.raster.cull {
                Cull::None => vk::CullModeFlags::NONE,
                Cull::Back => vk::CullModeFlags::BACK,
                Cull::Front => vk::CullModeFlags::FRONT,
            });
        let multisample = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(key.attachments.samples);
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(key.raster.tests_depth && key.attachments.depth.is_some())
            .depth_write_enable(key.raster.writes_depth)
            .depth_compare_op(match key.reversed_z {
                true => vk::CompareOp::GREATER_OR_EQUAL,
                false => vk::CompareOp::LESS_OR_EQUAL,
            });
        let blend = pass.blend_states(blending.state, context.features.has_independent_blend);
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blend);
        let dynamic = vk::PipelineDynamicStateCreateInfo::default()
            .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);
        let mut rendering = pass.rendering();
        let mut info = vk::GraphicsPipelineCreateInfo::default()
            .stages(&stages)
            .vertex_input_state(&input)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&rasterization)
            .multisample_state(&multisample)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .dynamic_state(&dynamic)
            .layout(layout)
            .render_pass(pass.render_pass)
            .subpass(pass.subpass());
        if let Some(rendering) = &mut rendering {
            info = info.push_next(rendering);
        }
        // SAFETY: the shader was checked against the layout, and the caller vouches for the rest.
        let created = unsafe {
            context.device.create_graphics_pipelines(context.pipeline_cache, &[info], None)
        };
        context.own(created.map(|all| all[0]).map_err(|(_, why)| why), name).map_err(name_shader)
    }
}

/// The vertex and the fragment stage, with the edits that the driver's quirks call for.
fn for_driver<'a>(
    context: &Context,
    shader: &Shader,
    mut stages: [Cow<'a, [u32]>; 2],
) -> [Cow<'a, [u32]>; 2] {
    if context.quirks.mishandles_uniforms {
        stages = stages.map(|code| with_opaque_uniforms(&code).map_or(code, Cow::Owned));
    }
    let has_plain_quad_stage = !shader.surface.is_3d()
        && shader.surface != Surface::Generated
        && !shader.has_own_quad_stage;
    if context.quirks.gathers_uniforms
        && has_plain_quad_stage
        && let Some(flat) = with_flat_uniforms(&stages[0], &stages[1])
    {
        stages = flat.map(Cow::Owned);
    }
    stages
}

fn module(context: &Arc<Context>, code: &[u32], name: &str) -> Result<Owned<vk::ShaderModule>> {
    let info = vk::ShaderModuleCreateInfo::default().code(code);
    // SAFETY: the code is the library's, or the host vouched for it in `add_shader`.
    context.own(unsafe { context.device.create_shader_module(&info, None) }, name)
}

/// Binding 0 holds the instances, 1 to 3 a mesh's attributes, and 4 the instances from the second
/// on, because a mesh's model matrix follows its instance.
fn vertex_input(
    shader: &Shader,
    mesh: VertexLayout,
) -> (Vec<vk::VertexInputBindingDescription>, Vec<vk::VertexInputAttributeDescription>) {
    let binding = |binding, stride, input_rate| vk::VertexInputBindingDescription {
        binding,
        stride,
        input_rate,
    };
    let attribute = |location, binding, format, offset| vk::VertexInputAttributeDescription {
        location,
        binding,
        format,
        offset,
    };
    if shader.surface == Surface::Strips {
        return Default::default();
    }
    let instances =
        |number| binding(number, size_of::<Instance>() as u32, vk::VertexInputRate::INSTANCE);
    let columns = |first: u32, binding| {
        (0..4).map(move |i| attribute(first + i, binding, vk::Format::R32G32B32A32_SFLOAT, 16 * i))
    };
    let mut bindings = vec![instances(0)];
    let mut attributes: Vec<_> = columns(location::TO_CLIP, 0).collect();
    if matches!(shader.surface, Surface::Meshes | Surface::Generated) {
        for (i, (stride, format)) in (0..).zip(mesh.strides.into_iter().zip(mesh.formats)) {
            bindings.push(binding(1 + i, stride, vk::VertexInputRate::VERTEX));
            attributes.push(attribute(location::POSITION + i, 1 + i, format, 0));
        }
        bindings.push(instances(4));
        attributes.extend(columns(location::MODEL, 4));
        attributes.retain(|it| shader.vertex_locations.contains(&it.location));
        bindings.retain(|binding| attributes.iter().any(|it| it.binding == binding.binding));
    }
    (bindings, attributes)
}
