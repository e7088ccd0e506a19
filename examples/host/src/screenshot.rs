//! The window's image, read back and saved.

use std::{path::Path, rc::Rc};

use anyhow::{Context, Result};
use ash::vk;
use ashfx::ImageState;
use ashfx_host::{Buffer, to_srgb8};
use atomic_write_file::AtomicWriteFile;
use image::{RgbImage, codecs::png::PngEncoder};

use crate::{Frame, Gpu};

/// A copy that has been recorded.
pub struct Readback {
    buffer: Buffer,
    extent: vk::Extent2D,
    format: vk::Format,
}

impl Readback {
    pub fn record(gpu: &Rc<Gpu>, frame: &mut Frame<'_>) -> Result<Self> {
        let extent = frame.recording.swapchain.extent;
        let size = extent.width as usize * extent.height as usize * 4;
        let buffer = Buffer::new(gpu, size, vk::BufferUsageFlags::TRANSFER_DST)?;
        frame.transition(ImageState::TRANSFER_SRC);
        let image = frame.recording.image.raw;
        // SAFETY: the image is in that state, and the buffer has its size.
        unsafe { buffer.copy_from_image(frame.commands(), image, 0, extent.into()) };
        Ok(Self { buffer, extent, format: frame.pass.color_format })
    }

    /// Waits for the frame.
    pub fn finish(mut self, gpu: &Gpu) -> Result<RgbImage> {
        gpu.wait_idle()?;
        let rgba = to_srgb8(self.format, self.buffer.bytes()?.to_vec());
        let rgb = rgba.as_chunks().0.iter().flat_map(|&[r, g, b, _]| [r, g, b]);
        RgbImage::from_vec(self.extent.width, self.extent.height, rgb.collect())
            .context("the copy is short")
    }
}

pub fn save(picture: &RgbImage, path: &Path) -> Result<()> {
    let write = || {
        anyhow::ensure!(path.is_file() || !path.exists(), "it is not a regular file");
        let mut file = AtomicWriteFile::open(path)?;
        picture.write_with_encoder(PngEncoder::new(&mut file))?;
        Ok(file.commit()?)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
