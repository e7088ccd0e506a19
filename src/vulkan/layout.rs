//! The one pipeline layout, made from the table of bindings.

use std::sync::Arc;

use ash::vk;

use super::context::{Context, Owned};
use crate::{
    error::Result,
    limits::MAX_PUSH_BYTES,
    shader::bindings::{BOTH_STAGES, Content, Sampler, TABLE, Units},
};

pub(super) struct Layout {
    pub pipeline: Owned<vk::PipelineLayout>,
    pub set: Owned<vk::DescriptorSetLayout>,
    /// For each row of the table, its immutable sampler if it has one.
    _samplers: Vec<Option<Owned<vk::Sampler>>>,
}

impl Layout {
    pub fn new(context: &Arc<Context>) -> Result<Self> {
        let samplers = TABLE.iter().map(|row| match row.content {
            Content::Sampler(sampler) => create_sampler(context, row.name, sampler).map(Some),
            _ => Ok(None),
        });
        let samplers: Vec<_> = samplers.collect::<Result<_>>()?;
        let bindings = TABLE.iter().zip(&samplers).map(|(row, sampler)| {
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
        let set = unsafe { context.device.create_descriptor_set_layout(&info, None) };
        let set = context.own(set, "set layout")?;

        let push = [vk::PushConstantRange::default().stage_flags(BOTH_STAGES).size(MAX_PUSH_BYTES)];
        let info = vk::PipelineLayoutCreateInfo::default()
            .set_layouts(std::slice::from_ref(&set.handle))
            .push_constant_ranges(&push);
        // SAFETY: the set layout is alive, and the table is within every device's limits.
        let pipeline = unsafe { context.device.create_pipeline_layout(&info, None) };
        Ok(Self { pipeline: context.own(pipeline, "pipeline layout")?, set, _samplers: samplers })
    }
}

fn create_sampler(
    context: &Arc<Context>,
    glsl_name: &str,
    sampler: Sampler,
) -> Result<Owned<vk::Sampler>> {
    let info = vk::SamplerCreateInfo::default()
        .min_filter(sampler.filter)
        .mag_filter(sampler.filter)
        .address_mode_u(sampler.address)
        .address_mode_v(sampler.address)
        .address_mode_w(sampler.address)
        .unnormalized_coordinates(sampler.units == Units::Pixels);
    let name = glsl_name.trim_start_matches("ashfx_").replace('_', " ");
    // SAFETY: the device is valid, and these samplers need no feature.
    context.own(unsafe { context.device.create_sampler(&info, None) }, name)
}
