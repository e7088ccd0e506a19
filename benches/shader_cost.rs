//! Prints what a driver's compiler says of each built-in fragment shader. `scripts/shader-cost` runs
//! it on RADV with no GPU, where a renderer cannot be made because images cannot.

use std::{error::Error, fs::File, path::Path};

use ash::{khr::pipeline_executable_properties as executables, vk};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Each fragment stage, its vertex stage, and what its variants are for, from variant 0 on.
const SHADERS: &[(&str, &str, &[&str])] = &[
    ("floor", "quad", &[""]),
    ("sprite", "quad", &["", "cell", "squashed", "any cell", "any texture"]),
    ("shockwave", "quad", SHOCKWAVES),
    ("shockwave_blended", "quad", SHOCKWAVES),
    (
        "cloak_intact",
        "quad",
        &["squashed", "any cell", "any texture", "any texture, glow", "squashed, glow", "", "cell"],
    ),
    ("cloak", "mesh", CLOAKS),
    ("cloak_shimmer", "mesh_surface", &["any texture", "any texture, depth", "", "depth"]),
    ("manga", "quad", &["", "pen", "pen, antialias"]),
    ("whirlpool", "whirlpool", &["open water", "funnel", "open water, coarse", "funnel, coarse"]),
    ("whirlpool_shaded", "whirlpool", &["", "neighbours", "coarse"]),
    ("trail", "quad", &[""]),
    ("trail_water", "quad", &[""]),
    ("trail_fall", "quad", &[""]),
    ("blur", "quad", &["", "tint", "mask", "tint, mask"]),
    ("filter", "quad", &["bilinear", "tent", "short line", "long line"]),
];
const SHOCKWAVES: &[&str] =
    &["", "mask", "depth", "mask, depth", "rim", "mask, rim", "depth, rim", "mask, depth, rim"];
const CLOAKS: &[&str] = &[
    "squashed",
    "squashed, depth",
    "any cell",
    "any cell, depth",
    "any texture",
    "any texture, depth",
    "any texture, glow",
    "any texture, glow, depth",
    "squashed, glow",
    "squashed, glow, depth",
    "",
    "depth",
    "cell",
    "cell, depth",
    "glow",
    "glow, depth",
    "cell, glow",
    "cell, glow, depth",
];

fn main() -> Result<()> {
    let compiler = Compiler::new()?;
    let floor = compiler.cost("floor", "quad", 0)?.cycles as f64;
    println!(
        "{:36} {:>7} {:>7} {:>12} {:>7}",
        "shader", "floors", "cycles", "instructions", "latency"
    );
    let wanted = std::env::args().nth(1).unwrap_or_default();
    for &(fragment, vertex, variants) in SHADERS.iter().filter(|row| row.0.contains(&wanted)) {
        for (variant, purpose) in (0..).zip(variants) {
            let Cost { cycles, instructions, latency } =
                compiler.cost(fragment, vertex, variant)?;
            let (name, floors) = (format!("{fragment} {purpose}"), cycles as f64 / floor);
            println!("{name:36} {floors:7.1} {cycles:7} {instructions:12} {latency:7}");
        }
    }
    Ok(())
}

struct Cost {
    /// RADV's "Inverse Throughput".
    cycles: u64,
    instructions: u64,
    latency: u64,
}

/// Its Vulkan objects last as long as the process.
struct Compiler {
    device: ash::Device,
    executables: executables::Device,
    layout: vk::PipelineLayout,
    pass: vk::RenderPass,
    _entry: ash::Entry,
}

impl Compiler {
    fn new() -> Result<Self> {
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

        let bindings: Vec<_> = (0..28).filter_map(binding).collect();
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
            let physical = *instance.enumerate_physical_devices()?.first().ok_or("no device")?;
            let device = instance.create_device(physical, &device, None)?;
            let sets = [device.create_descriptor_set_layout(&set, None)?];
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

    fn cost(&self, fragment: &str, vertex: &str, variant: u32) -> Result<Cost> {
        let pipeline = self.pipeline(fragment, vertex, variant)?;
        // SAFETY: the pipeline was made to capture statistics, which RADV gives as unsigned numbers.
        unsafe {
            let info = vk::PipelineInfoKHR::default().pipeline(pipeline);
            let stages = self.executables.get_pipeline_executable_properties(&info)?;
            let index = stages.iter().position(|it| it.stages == vk::ShaderStageFlags::FRAGMENT);
            let info = vk::PipelineExecutableInfoKHR::default()
                .pipeline(pipeline)
                .executable_index(index.ok_or("no fragment stage")? as u32);
            let statistics = self.executables.get_pipeline_executable_statistics(&info)?;
            let value = |name| {
                let found = statistics.iter().find(|it| it.name_as_c_str() == Ok(name));
                found.map(|it| it.value.u64).ok_or(format!("the driver reports no {name:?}"))
            };
            Ok(Cost {
                cycles: value(c"Inverse Throughput")?,
                instructions: value(c"Instructions")?,
                latency: value(c"Latency")?,
            })
        }
    }

    fn pipeline(&self, fragment: &str, vertex: &str, variant: u32) -> Result<vk::Pipeline> {
        // `ashfx_variant`. The other constants default to an opaque target of encoded colours.
        let entries = [vk::SpecializationMapEntry { constant_id: 1, offset: 0, size: 4 }];
        let variant = variant.to_ne_bytes();
        let constants = vk::SpecializationInfo::default().map_entries(&entries).data(&variant);
        let stage = vk::PipelineShaderStageCreateInfo::default()
            .name(c"main")
            .specialization_info(&constants);
        let stages = [
            stage
                .stage(vk::ShaderStageFlags::VERTEX)
                .module(self.module(&format!("{vertex}.vert"))?),
            stage
                .stage(vk::ShaderStageFlags::FRAGMENT)
                .module(self.module(&format!("{fragment}.frag"))?),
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

    fn module(&self, name: &str) -> Result<vk::ShaderModule> {
        let path = Path::new(env!("ASHFX_SPIRV_DIR")).join(format!("{name}.spv"));
        let mut file = File::open(&path).map_err(|why| format!("{}: {why}", path.display()))?;
        let code = ash::util::read_spv(&mut file)?;
        let info = vk::ShaderModuleCreateInfo::default().code(&code);
        // SAFETY: the code is a compiler's output.
        Ok(unsafe { self.device.create_shader_module(&info, None) }?)
    }
}

const STAGES: vk::ShaderStageFlags = vk::ShaderStageFlags::ALL_GRAPHICS;

/// What `ashfx.glsl` declares under that number, if anything.
fn binding(number: u32) -> Option<vk::DescriptorSetLayoutBinding<'static>> {
    let kind = match number {
        0 | 10 => vk::DescriptorType::UNIFORM_BUFFER_DYNAMIC,
        1 | 2 | 11 | 12 | 16.. => vk::DescriptorType::SAMPLED_IMAGE,
        3..=7 | 9 | 13 => vk::DescriptorType::SAMPLER,
        _ => return None,
    };
    let binding = vk::DescriptorSetLayoutBinding::default().binding(number).stage_flags(STAGES);
    Some(binding.descriptor_type(kind).descriptor_count(1))
}
