//! Asks RADV's compiler what a fragment shader costs. It needs no GPU, and can make no image.

use anyhow::{Context, Result};
use ash::{khr::pipeline_executable_properties as executables, vk};
use ashfx_shader::bindings::TABLE;

const AMD: u32 = 0x1002;

/// The shaders of a pipeline.
pub struct Stages {
    pub vertex: Vec<u32>,
    pub fragment: Vec<u32>,
    pub constant_entries: Vec<vk::SpecializationMapEntry>,
    pub constants: Vec<u8>,
}

#[allow(dead_code, reason = "the estimate of scenes reads only the cycles")]
pub struct Cost {
    /// RADV's "Inverse Throughput": the cycles that one SIMD spends on 64 pixels.
    pub cycles: u64,
    pub instructions: u64,
    pub latency: u64,
}

/// Its Vulkan objects last as long as the process.
pub struct Compiler {
    device: ash::Device,
    executables: executables::Device,
    layout: vk::PipelineLayout,
    pass: vk::RenderPass,
    _entry: ash::Entry,
}

impl Compiler {
    pub fn new() -> Result<Self> {
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_1);
        let instance = vk::InstanceCreateInfo::default().application_info(&application);
        let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
        let extensions = [executables::NAME.as_ptr()];
        let mut feature = vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR::default()
            .pipeline_executable_info(true);
        let device = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&extensions)
            .push_next(&mut feature);

        let bindings: Vec<_> = (0..=TABLE[TABLE.len() - 1].number).map(binding).collect();
        let set = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        // Large enough for the blocks that the library would move to a buffer.
        let push = [vk::PushConstantRange::default().stage_flags(STAGES).size(256)];
        let attachments = [vk::AttachmentDescription::default()
            .format(vk::Format::R8G8B8A8_UNORM)
            .samples(vk::SampleCountFlags::TYPE_1)
            .load_op(vk::AttachmentLoadOp::DONT_CARE)
            .final_layout(vk::ImageLayout::GENERAL)];
        let colors = [vk::AttachmentReference::default().layout(vk::ImageLayout::GENERAL)];
        let subpasses = [vk::SubpassDescription::default().color_attachments(&colors)];
        let pass =
            vk::RenderPassCreateInfo::default().attachments(&attachments).subpasses(&subpasses);

        // SAFETY: this is the system's loader, and each object is made from those before it.
        unsafe {
            let entry = ash::Entry::load()?;
            let instance = entry.create_instance(&instance, None)?;
            let is_amd = |&it: &_| instance.get_physical_device_properties(it).vendor_id == AMD;
            let physical = instance.enumerate_physical_devices()?.into_iter().find(is_amd);
            let physical = physical.context("RADV has no device; run scripts/shader-cost")?;
            let device = instance.create_device(physical, &device, None)?;
            let generated = [14, 15].map(binding);
            let generated = vk::DescriptorSetLayoutCreateInfo::default().bindings(&generated);
            let create = |info| device.create_descriptor_set_layout(info, None);
            let sets = [create(&set)?, create(&generated)?];
            let layout = vk::PipelineLayoutCreateInfo::default()
                .set_layouts(&sets)
                .push_constant_ranges(&push);
            Ok(Self {
                executables: executables::Device::new(&instance, &device),
                layout: device.create_pipeline_layout(&layout, None)?,
                pass: device.create_render_pass(&pass, None)?,
                device,
                _entry: entry,
            })
        }
    }

    pub fn cost(&self, stages: &Stages) -> Result<Cost> {
        let pipeline = self.pipeline(stages)?;
        // SAFETY: the pipeline was made to capture statistics, which RADV gives as unsigned numbers.
        unsafe {
            let info = vk::PipelineInfoKHR::default().pipeline(pipeline);
            let stages = self.executables.get_pipeline_executable_properties(&info)?;
            let index = stages.iter().position(|it| it.stages == vk::ShaderStageFlags::FRAGMENT);
            let info = vk::PipelineExecutableInfoKHR::default()
                .pipeline(pipeline)
                .executable_index(index.context("no fragment stage")? as u32);
            let statistics = self.executables.get_pipeline_executable_statistics(&info)?;
            let value = |name| {
                let found = statistics.iter().find(|it| it.name_as_c_str() == Ok(name));
                found
                    .map(|it| it.value.u64)
                    .with_context(|| format!("the driver reports no {name:?}"))
            };
            Ok(Cost {
                cycles: value(c"Inverse Throughput")?,
                instructions: value(c"Instructions")?,
                latency: value(c"Latency")?,
            })
        }
    }

    fn pipeline(&self, code: &Stages) -> Result<vk::Pipeline> {
        let constants = vk::SpecializationInfo::default()
            .map_entries(&code.constant_entries)
            .data(&code.constants);
        let stage = vk::PipelineShaderStageCreateInfo::default()
            .name(c"main")
            .specialization_info(&constants);
        let stages = [
            stage.stage(vk::ShaderStageFlags::VERTEX).module(self.module(&code.vertex)?),
            stage.stage(vk::ShaderStageFlags::FRAGMENT).module(self.module(&code.fragment)?),
        ];
        let buffers = [vk::VertexInputBindingDescription::default()];
        let attributes: [_; 11] = std::array::from_fn(|location| {
            vk::VertexInputAttributeDescription::default()
                .location(location as u32)
                .format(vk::Format::R32G32B32A32_SFLOAT)
                .offset(16 * location as u32)
        });
        let input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&buffers)
            .vertex_attribute_descriptions(&attributes);
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
            .topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let viewport =
            vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let rasterization = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let multisample = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let blend = [vk::PipelineColorBlendAttachmentState::default()
            .color_write_mask(vk::ColorComponentFlags::RGBA)];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blend);
        let dynamic = vk::PipelineDynamicStateCreateInfo::default()
            .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);
        let info = vk::GraphicsPipelineCreateInfo::default()
            .flags(vk::PipelineCreateFlags::CAPTURE_STATISTICS_KHR)
            .stages(&stages)
            .vertex_input_state(&input)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&rasterization)
            .multisample_state(&multisample)
            .color_blend_state(&blend)
            .dynamic_state(&dynamic)
            .layout(self.layout)
            .render_pass(self.pass);
        // SAFETY: the layout has all that `ashfx.glsl` declares.
        let made = unsafe {
            self.device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None)
        };
        Ok(made.map_err(|(_, why)| why)?[0])
    }

    fn module(&self, code: &[u32]) -> Result<vk::ShaderModule> {
        let info = vk::ShaderModuleCreateInfo::default().code(code);
        // SAFETY: the code is a compiler's output.
        Ok(unsafe { self.device.create_shader_module(&info, None) }?)
    }
}

const STAGES: vk::ShaderStageFlags = vk::ShaderStageFlags::ALL_GRAPHICS;

/// What the library has under that number. The others are samplers until a shader is linked.
fn binding(number: u32) -> vk::DescriptorSetLayoutBinding<'static> {
    let row = TABLE.iter().find(|row| row.number == number);
    let kind = row.map_or(vk::DescriptorType::SAMPLER, |row| row.content.descriptor_type());
    let binding = vk::DescriptorSetLayoutBinding::default().binding(number).stage_flags(STAGES);
    binding.descriptor_type(kind).descriptor_count(1)
}
