//! RenderDoc captures with no window, through its in-application API.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::{files::OutputFile, interrupt};

const NOT_ON_MACOS: &str = "--capture needs RenderDoc, which does not support macOS";

/// A capture that was asked for.
pub struct Capture {
    file: OutputFile,
    bytes: Option<Vec<u8>>,
}

impl Capture {
    /// Has the Vulkan loader bring RenderDoc's layer into instances that are created from now on.
    ///
    /// # Safety
    ///
    /// No other thread is running, because it sets an environment variable.
    pub unsafe fn request(path: &Path) -> Result<Self> {
        ensure!(!cfg!(target_vendor = "apple"), NOT_ON_MACOS);
        // SAFETY: the caller's promise.
        unsafe { std::env::set_var("ENABLE_VULKAN_RENDERDOC_CAPTURE", "1") };
        Ok(Self { file: OutputFile::open(path)?, bytes: None })
    }

    /// Runs `frame`, and captures it unless an earlier one was.
    pub fn first_frame<T>(&mut self, frame: impl FnOnce() -> Result<T>) -> Result<T> {
        if self.bytes.is_some() {
            return frame();
        }
        // RenderDoc writes to a temporary folder.
        let captured = interrupt::postponed(|| capture(frame))?;
        self.bytes = Some(captured.file);
        Ok(captured.value)
    }

    pub fn save(self) -> Result<()> {
        self.file.commit(&self.bytes.context("no frame was captured")?)
    }
}

/// What a frame returned, and the file that RenderDoc made of it.
struct Captured<T> {
    value: T,
    file: Vec<u8>,
}

#[cfg(not(target_vendor = "apple"))]
fn capture<T>(frame: impl FnOnce() -> Result<T>) -> Result<Captured<T>> {
    use std::ptr::null;

    const MISSING: &str = "--capture needs RenderDoc and its Vulkan layer: install it (the package \
        renderdoccmd, or from renderdoc.org), and run `renderdoccmd vulkanlayer --explain` if it is there";

    let mut api = renderdoc::RenderDoc::<renderdoc::V112>::new().ok().context(MISSING)?;
    let folder = tempfile::tempdir()?;
    api.set_capture_file_path_template(folder.path().join("ashfx"));
    api.start_frame_capture(null(), null());
    let drawn = frame();
    api.end_frame_capture(null(), null());
    let value = drawn?;
    let written = folder.path().read_dir()?.next().context("RenderDoc wrote no capture")??;
    Ok(Captured { value, file: std::fs::read(written.path())? })
}

#[cfg(target_vendor = "apple")]
fn capture<T>(_: impl FnOnce() -> Result<T>) -> Result<Captured<T>> {
    anyhow::bail!(NOT_ON_MACOS)
}
