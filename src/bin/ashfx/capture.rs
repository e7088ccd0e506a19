//! RenderDoc captures with no window, through its in-application API.

use std::{path::Path, ptr::null};

use anyhow::{Context, Result};
use renderdoc::{RenderDoc, V112};

use crate::{files::OutputFile, interrupt};

const MISSING: &str = "--capture needs RenderDoc and its Vulkan layer: install it (the package \
    renderdoccmd, or from renderdoc.org), and run `renderdoccmd vulkanlayer --explain` if it is there";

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
        // SAFETY: the caller's promise.
        unsafe { std::env::set_var("ENABLE_VULKAN_RENDERDOC_CAPTURE", "1") };
        Ok(Self { file: OutputFile::open(path)?, bytes: None })
    }

    /// Runs `frame`, and captures it unless an earlier one was.
    pub fn first<T>(&mut self, frame: impl FnOnce() -> Result<T>) -> Result<T> {
        if self.bytes.is_some() {
            return frame();
        }
        // RenderDoc writes to a temporary folder.
        interrupt::postponed(|| self.capture(frame))
    }

    fn capture<T>(&mut self, frame: impl FnOnce() -> Result<T>) -> Result<T> {
        let mut api = RenderDoc::<V112>::new().ok().context(MISSING)?;
        let folder = tempfile::tempdir()?;
        api.set_capture_file_path_template(folder.path().join("ashfx"));
        api.start_frame_capture(null(), null());
        let drawn = frame();
        api.end_frame_capture(null(), null());
        let value = drawn?;
        let written = folder.path().read_dir()?.next().context("RenderDoc wrote no capture")??;
        self.bytes = Some(std::fs::read(written.path())?);
        Ok(value)
    }

    pub fn save(self) -> Result<()> {
        self.file.commit(&self.bytes.context("no frame was captured")?)
    }
}
