//! The one pipeline layout, made from the table of bindings.

use std::sync::Arc;

use ash::vk::{self, SamplerAddressMode as Address};
use ashfx_shader::bindings::{BOTH_STAGES, Content, GENERATED_SET, SET, Sampling, TABLE};

use super::context::{Context, Owned};
use crate::{error::Result, limits::MAX_PUSH_BYTES};

pub(super) struct Layout {
    pub pipeline: Owned<vk::PipelineLayout>,
    pub set: Owned<vk::DescriptorSetLayout>,
    pub generated_set: Owned<vk::DescriptorSetLayout>,
    /// For each row of the table, its immutable sampler if it has one.
    _samplers: Vec<Option<Owned<vk::Sampler>>>,
    texture_samplers: Vec<(Sampling, Owned<vk::Sampler>)>,
}

impl Layout {
    pub fn new(context: &Arc<Context>) -> Result<Self> {
        let samplers = TABLE.iter().map(|row| match row.content {
            Content::PixelSampler(filter) => {
                let info =
                    sampler_info(filter, Address::CLAMP_TO_EDGE).unnormalized_coordinates(true);
                let name = row.name.trim_start_matches("ashfx_").replace('_', " ");
                // SAFETY: the device is valid, and this sampler needs no feature.
                context.own(unsafe { context.device.create_sampler(&info, None) }, name).map(Some)
            }
            _ => Ok(None),
        });
        let samplers: Vec<_> = samplers.collect::<Result<_>>()?;
        let set = set_layout(context, SET, &samplers)?;
        let generated_set = set_layout(context, GENERATED_SET, &samplers)?;

        let sets = [set.handle, generated_set.handle];
        let push = [vk::PushConstantRange::default().stage_flags(BOTH_STAGES).size(MAX_PUSH_BYTES)];
        let info =
            vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(&push);
        // SAFETY: the set layouts are alive, and the table is within every device's limits.
        let pipeline = unsafe { context.device.create_pipeline_layout(&info, None) };
        let pipeline = context.own(pipeline, "pipeline layout")?;
        Ok(Self {
            pipeline,
            set,
            generated_set,
            _samplers: samplers,
            texture_samplers: texture_samplers(context)?,
        })
    }

    pub fn texture_sampler(&self, sampling: Sampling) -> vk::Sampler {
        // These two choose the image, and not the sampler.
        let sampling = Sampling { is_color: false, decodes: false, ..sampling };
        let found = self.texture_samplers.iter().position(|(made, _)| *made == sampling);
        self.texture_samplers[found.expect("there is one for each way to sample")].1.handle
    }
}

/// `samplers` has the immutable sampler of each row of the table.
fn set_layout(
    context: &Arc<Context>,
    set: u32,
    samplers: &[Option<Owned<vk::Sampler>>],
) -> Result<Owned<vk::DescriptorSetLayout>> {
    let rows = TABLE.iter().zip(samplers).filter(|(row, _)| row.content.set() == set);
    let bindings = rows.map(|(row, sampler)| {
        let binding = vk::DescriptorSetLayoutBinding::default()
            .binding(row.number)
            .descriptor_type(row.content.descriptor_type())
            .descriptor_count(1)
            .stage_flags(row.content.stages());
        match sampler {
            Some(sampler) => binding.immutable_samplers(std::slice::from_ref(&sampler.handle)),
            None => binding,
        }
    });
    let bindings: Vec<_> = bindings.collect();
    let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
    // SAFETY: the device and the immutable samplers are valid.
    context.own(unsafe { context.device.create_descriptor_set_layout(&info, None) }, "set layout")
}

fn texture_samplers(context: &Arc<Context>) -> Result<Vec<(Sampling, Owned<vk::Sampler>)>> {
    let create = |sampling: Sampling| -> Result<_> {
        let filter = if sampling.is_nearest { vk::Filter::NEAREST } else { vk::Filter::LINEAR };
        let address = match sampling {
            Sampling { mirrors: true, .. } => Address::MIRRORED_REPEAT,
            Sampling { repeats: true, .. } => Address::REPEAT,
            _ => Address::CLAMP_TO_EDGE,
        };
        let mut info = sampler_info(filter, address);
        if sampling.has_levels {
            info = info.mipmap_mode(vk::SamplerMipmapMode::LINEAR).max_lod(vk::LOD_CLAMP_NONE);
        }
        let role = if sampling.has_levels { "mipmap" } else { "data" };
        let name = format!("{role} sampler, {filter:?} {address:?}");
        // SAFETY: the device is valid, and these samplers need no feature.
        Ok((sampling, context.own(unsafe { context.device.create_sampler(&info, None) }, name)?))
    };
    let mut samplers = Vec::new();
    for has_levels in [false, true] {
        for (repeats, mirrors) in [(false, false), (true, false), (true, true)] {
            for is_nearest in [false, true] {
                samplers.push(create(Sampling {
                    is_nearest,
                    repeats,
                    mirrors,
                    has_levels,
                    ..Sampling::default()
                })?);
            }
        }
    }
    Ok(samplers)
}

fn sampler_info(filter: vk::Filter, address: Address) -> vk::SamplerCreateInfo<'static> {
    vk::SamplerCreateInfo::default()
        .min_filter(filter)
        .mag_filter(filter)
        .address_mode_u(address)
        .address_mode_v(address)
        .address_mode_w(address)
}
