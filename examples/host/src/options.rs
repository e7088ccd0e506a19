//! The flags that every example takes.

use std::path::PathBuf;

use winit::dpi::PhysicalSize;

#[derive(clap::Parser)]
pub struct Options {
    /// Exit after this many frames, a thirtieth of a second apart on the example's clock
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub frames: Option<u32>,
    /// Save the last frame
    #[arg(long, value_name = "OUT.png")]
    pub screenshot: Option<PathBuf>,
    /// Run under Khronos validation with synchronization checks, and fail on any message
    #[arg(long)]
    pub validate: bool,
    /// The window's size in pixels
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = size)]
    pub size: Option<PhysicalSize<u32>>,
    /// Use a VkRenderPass even where the device has dynamic rendering
    #[arg(long)]
    pub render_pass: bool,
}

fn size(text: &str) -> Result<PhysicalSize<u32>, &'static str> {
    let side = |text: &str| text.parse().ok().filter(|side| (1..=8192).contains(side));
    let sides = text.split_once('x').and_then(|(width, height)| side(width).zip(side(height)));
    sides.map(PhysicalSize::from).ok_or("write it as 1280x720, with sides from 1 to 8192")
}
