//! `ashfx info`.

use std::io::Write;

use anyhow::Result;
use ash::vk::{self, FormatFeatureFlags as Features};
use ashfx::TargetDesc;
use ashfx_host::{Instance, Messages};
use clap::ValueEnum;

use crate::options::Format;

pub fn run(out: &mut impl Write) -> Result<()> {
    let instance = Instance::new(vk::API_VERSION_1_1, &[], None)?;
    let yes_or_no = |yes| if yes { "yes" } else { "no" };
    for device in instance.devices()? {
        let vk::PhysicalDeviceProperties { api_version: api, device_type, limits, .. } =
            device.properties;
        let queue_family = device.usable_families().next();
        writeln!(out, "{}", device.name)?;
        writeln!(out, "  type:            {device_type:?}")?;
        writeln!(out, "  Vulkan:          {}", version_text(api))?;
        writeln!(out, "  usable:          {}", yes_or_no(queue_family.is_some()))?;
        writeln!(out, "  largest image:   {}", limits.max_image_dimension2_d)?;
        writeln!(out, "  push constants:  {} bytes", limits.max_push_constants_size)?;
        let has_timestamps = queue_family.is_some_and(|family| device.timestamp_bits(family) > 0);
        writeln!(out, "  timestamps:      {}", yes_or_no(has_timestamps))?;
        for &format in Format::value_variants() {
            let name = format!("{}:", format.name());
            let support = match sample_counts(&instance, device.handle, format.into()) {
                counts if counts.contains(vk::SampleCountFlags::TYPE_4) => "1 or 4 samples",
                counts if counts.is_empty() => "no",
                _ => "1 sample",
            };
            writeln!(out, "  {name:<17}{support}")?;
        }
    }
    let can_validate = Instance::new(vk::API_VERSION_1_1, &[], Some(&Messages::default())).is_ok();
    writeln!(out, "debug utils:       {}", yes_or_no(instance.has_debug_utils))?;
    writeln!(out, "validation layer:  {}", yes_or_no(can_validate))?;
    Ok(())
}

pub fn version_text(version: u32) -> String {
    let (major, minor) = (vk::api_version_major(version), vk::api_version_minor(version));
    format!("{major}.{minor}.{}", vk::api_version_patch(version))
}

/// Those that a target of this format can have.
pub fn sample_counts(
    instance: &Instance,
    device: vk::PhysicalDevice,
    format: vk::Format,
) -> vk::SampleCountFlags {
    // SAFETY: the device is one of this instance's.
    let properties = unsafe { instance.raw.get_physical_device_format_properties(device, format) };
    // SAFETY: the same.
    let image = unsafe {
        instance.raw.get_physical_device_image_format_properties(
            device,
            format,
            vk::ImageType::TYPE_2D,
            vk::ImageTiling::OPTIMAL,
            TargetDesc::USAGE,
            vk::ImageCreateFlags::empty(),
        )
    };
    let needed = Features::COLOR_ATTACHMENT_BLEND | Features::SAMPLED_IMAGE_FILTER_LINEAR;
    let image = image.ok().filter(|_| properties.optimal_tiling_features.contains(needed));
    image.map(|it| it.sample_counts).unwrap_or_default()
}
