//! `ashfx render`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use ashfx::glam::UVec2;
use ashfx_host::{Gpu, Messages};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use png::ColorType::Grayscale;

use crate::{
    capture::Capture,
    encode::{self, MAX_GIF_FPS},
    files::OutputFile,
    offscreen::Offscreen,
    options::{DeviceOptions, FrameOptions},
};

#[derive(clap::Args)]
pub struct Arguments {
    /// A scene, a clip, or a .frag, .gdshader, .shader, .tscn or .tres file
    scene: PathBuf,
    /// A .png or .gif file. With --frames, a name like frame-%04d.png gives numbered frames
    #[arg(short, long, value_name = "OUT.png")]
    output: PathBuf,
    /// Also write how much effects covered or displaced each pixel, as a grey PNG. With --frames it
    /// is animated, or numbered as the output can be
    #[arg(long, value_name = "OUT.png")]
    reactive_mask: Option<PathBuf>,
    /// Write an animation of this many frames, from the scene's time on
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    frames: Option<u32>,
    /// Its frames a second. A GIF holds at most 50, and covers the same time with fewer frames
    #[arg(long, value_name = "F", default_value_t = 30.0)]
    fps: f64,
    #[command(flatten)]
    frame: FrameOptions,
    #[command(flatten)]
    pub device: DeviceOptions,
}

pub fn run(arguments: &Arguments, mut capture: Option<&mut Capture>) -> Result<()> {
    let Arguments { output, frames, fps, .. } = arguments;
    ensure!((0.01..=1000.0).contains(fps), "--fps is {fps}, but must be from 0.01 to 1000");
    let file_type = FileType::of(output)?;
    let numbering = frames.and_then(|_| Numbering::of(output));
    let file = numbering.is_none().then(|| OutputFile::open(output)).transpose()?;
    let mask_path = arguments.reactive_mask.as_deref();
    let mask_numbering = frames.and(mask_path).and_then(Numbering::of);
    mask_path.map(|path| check_mask_path(path, output)).transpose()?;
    let mask_file =
        mask_path.filter(|_| mask_numbering.is_none()).map(OutputFile::open).transpose()?;

    let messages = Messages::default();
    let gpu = Gpu::new(arguments.device.gpu(&messages))?;
    let mut offscreen =
        Offscreen::new(&gpu, &arguments.scene, &arguments.frame, &arguments.device)?;
    if mask_path.is_some() {
        offscreen.add_mask()?;
    }
    let size = offscreen.scene.size();
    let start = offscreen.scene.time();
    let mut count = frames.unwrap_or(1);
    let mut fps = *fps;
    if file_type == FileType::Gif && numbering.is_none() && count > 1 && fps > MAX_GIF_FPS {
        count = (f64::from(count) * MAX_GIF_FPS / fps).round().max(1.0) as u32;
        fps = MAX_GIF_FPS;
    }
    let bar = progress_bar(count)?;
    let mut mask_bytes = Vec::new();
    let masks = mask_file
        .as_ref()
        .map(|_| encode::png_writer(&mut mask_bytes, Grayscale, size, fps, count));
    let mut masks = masks.transpose()?;
    let mut frames = (0..count).map(|index| {
        bar.set_position(index.into());
        offscreen.scene.set_time(start + f64::from(index) / fps)?;
        let pixels = match &mut capture {
            Some(capture) => capture.first_frame(|| offscreen.render()),
            None => offscreen.render(),
        };
        let mut pixels = messages.check().and(pixels)?;
        if let Some(mask) = offscreen.read_mask()? {
            if let Some(masks) = &mut masks {
                masks.write_image_data(&mask)?;
            } else if let Some(numbering) = &mask_numbering {
                write_mask(&numbering.path(index), size, &mask)?;
            }
        }
        // A GIF is opaque, and shows a clear picture over black.
        if file_type == FileType::Png {
            offscreen.straighten(&mut pixels);
        }
        Ok(pixels)
    });

    let mut bytes = Vec::new();
    if let Some(numbering) = &numbering {
        for index in 0..count {
            let still = OutputFile::open(&numbering.path(index))?;
            still.commit(&file_type.encode(size, fps, frames.by_ref().take(1))?)?;
        }
    } else {
        bytes = file_type.encode(size, fps, &mut frames)?;
    }
    // Leaks are reported at teardown, and must fail the run before the file is replaced.
    drop(frames);
    drop(offscreen);
    drop(gpu);
    messages.check()?;
    masks.map(png::Writer::finish).transpose()?;
    file.map_or(Ok(()), |file| file.commit(&bytes))?;
    mask_file.map_or(Ok(()), |file| file.commit(&mask_bytes))
}

fn check_mask_path(path: &Path, output: &Path) -> Result<()> {
    let name = path.display();
    ensure!(
        matches!(FileType::of(path), Ok(FileType::Png)),
        "{name}: the mask's name must end in .png"
    );
    // Neither file need exist yet.
    let resolved = |path: &Path| {
        let folder = std::path::absolute(path).ok()?.parent()?.canonicalize().ok()?;
        path.canonicalize().ok().or(Some(folder.join(path.file_name()?)))
    };
    let is_same = resolved(path).is_some_and(|path| Some(path) == resolved(output));
    ensure!(!is_same, "{name}: the mask needs another name than the output");
    Ok(())
}

fn write_mask(path: &Path, size: UVec2, mask: &[u8]) -> Result<()> {
    let mut bytes = Vec::new();
    let mut writer = encode::png_writer(&mut bytes, Grayscale, size, 1.0, 1)?;
    writer.write_image_data(mask)?;
    writer.finish()?;
    OutputFile::open(path)?.commit(&bytes)
}

fn progress_bar(frames: u32) -> Result<ProgressBar> {
    let bar = if frames > 1 { ProgressBar::new(frames.into()) } else { ProgressBar::hidden() };
    let style = ProgressStyle::with_template("{wide_bar} frame {pos} of {len}, {eta} left")?;
    Ok(bar.with_style(style).with_finish(ProgressFinish::AndClear))
}

#[derive(Clone, Copy, PartialEq)]
enum FileType {
    Gif,
    Png,
}

impl FileType {
    fn of(path: &Path) -> Result<Self> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("gif") => Ok(Self::Gif),
            Some("png" | "apng") => Ok(Self::Png),
            _ => bail!("{}: the output's name must end in .png or .gif", path.display()),
        }
    }

    fn encode(
        self,
        size: UVec2,
        fps: f64,
        frames: impl ExactSizeIterator<Item = Result<Vec<u8>>>,
    ) -> Result<Vec<u8>> {
        match self {
            Self::Gif => encode::gif(size, fps, frames),
            Self::Png => encode::png(size, fps, frames),
        }
    }
}

/// A file name with `%d` or `%04d` in it.
struct Numbering<'a> {
    pattern: &'a Path,
    before: &'a str,
    digits: usize,
    after: &'a str,
}

impl<'a> Numbering<'a> {
    fn of(pattern: &'a Path) -> Option<Self> {
        let (before, rest) = pattern.file_name()?.to_str()?.rsplit_once('%')?;
        let (digits, after) = match rest.as_bytes() {
            [b'd', ..] => (0, &rest[1..]),
            [b'0', digits @ b'1'..=b'9', b'd', ..] => (usize::from(digits - b'0'), &rest[3..]),
            _ => return None,
        };
        Some(Self { pattern, before, digits, after })
    }

    fn path(&self, index: u32) -> PathBuf {
        let Self { before, digits, after, .. } = self;
        self.pattern.with_file_name(format!("{before}{index:0digits$}{after}"))
    }
}
