//! The options that several commands share.

use ash::vk;
use ashfx::CopyMode;
use ashfx_host::{GpuOptions, Messages};
use clap::{Args, ValueEnum};

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    Rgba8,
    Bgra8,
    Rgba8Srgb,
    Bgra8Srgb,
    Rgb10a2,
    Rgba16f,
    Rg11b10f,
    Hdr10,
}

impl Format {
    /// As the command line has it.
    pub fn name(self) -> String {
        self.to_possible_value().unwrap_or_default().get_name().into()
    }
}

impl From<Format> for vk::Format {
    fn from(format: Format) -> Self {
        match format {
            Format::Rgba8 => Self::R8G8B8A8_UNORM,
            Format::Bgra8 => Self::B8G8R8A8_UNORM,
            Format::Rgba8Srgb => Self::R8G8B8A8_SRGB,
            Format::Bgra8Srgb => Self::B8G8R8A8_SRGB,
            Format::Rgb10a2 | Format::Hdr10 => Self::A2B10G10R10_UNORM_PACK32,
            Format::Rgba16f => Self::R16G16B16A16_SFLOAT,
            Format::Rg11b10f => Self::B10G11R11_UFLOAT_PACK32,
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Samples {
    #[value(name = "1")]
    One = 1,
    #[value(name = "4")]
    Four = 4,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Copying {
    /// Only what each wave of draws can read
    Planned,
    /// The whole viewport before each draw that reads it: slow, and plainly right
    EveryDraw,
    /// The whole viewport before the first such draw: wrong where effects overlap
    Once,
    /// Only what each draw declared, on magenta, to show reads beyond it
    ShowReach,
}

impl From<Copying> for CopyMode {
    fn from(copying: Copying) -> Self {
        match copying {
            Copying::Planned => Self::Planned,
            Copying::EveryDraw => Self::EveryDraw,
            Copying::Once => Self::Once,
            Copying::ShowReach => Self::ShowReach,
        }
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Recording {
    /// In one call, with the library's barriers
    Whole,
    /// Pass by pass, with barriers that the command places from the plan's description
    Passes,
    /// Inside a render pass of the command's, where no draw can read what another wrote
    Inside,
}

#[derive(Args, Clone, Copy)]
pub struct FrameOptions {
    /// The clock in seconds, in place of the scene's
    #[arg(long, value_name = "T", allow_negative_numbers = true)]
    pub time: Option<f64>,
    /// When the screen is copied
    #[arg(long, value_name = "MODE", default_value = "planned")]
    pub copy: Copying,
    /// Read the background from an image of its own, in place of drawing over it
    #[arg(long)]
    pub separate: bool,
    /// How the effects are recorded
    #[arg(long, value_name = "WAY", default_value = "whole")]
    pub record: Recording,
}

#[derive(Args)]
pub struct DeviceOptions {
    /// The target's format
    #[arg(long, default_value = "rgba8")]
    pub format: Format,
    /// Samples per pixel
    #[arg(long, default_value = "1")]
    pub samples: Samples,
    /// Run under Khronos validation with synchronization checks; any message fails the run
    #[arg(long)]
    pub validate: bool,
    /// Write a RenderDoc capture of the first frame
    #[arg(long, value_name = "OUT.rdc")]
    pub capture: Option<std::path::PathBuf>,
    /// Part of the name of the device to use [default: the best there is]
    #[arg(long, value_name = "NAME")]
    pub device: Option<String>,
}

impl DeviceOptions {
    pub fn gpu<'a>(&'a self, messages: &'a Messages) -> GpuOptions<'a> {
        GpuOptions {
            device: self.device.as_deref(),
            validation: self.validate.then_some(messages),
            features: None,
            is_plain: false,
        }
    }
}
