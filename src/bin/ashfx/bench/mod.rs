//! `ashfx bench`.

mod measure;
mod stopwatch;

use std::{io::Write, path::PathBuf};

use anyhow::Result;
use ashfx_host::{Gpu, Messages};
use indicatif::{ProgressBar, ProgressFinish};
use serde_json::{Value, json};

use self::measure::{BaselineTimes, Figures, Part, measure};
pub use self::{
    measure::{WARM_UP_FRAMES, frame_time, median, time_effects},
    stopwatch::Stopwatch,
};
use crate::{
    capture::Capture,
    options::{DeviceOptions, FrameOptions},
};

/// How many frames are timed, unless the user says.
pub const FRAMES: u32 = 41;

#[derive(clap::Args)]
pub struct Arguments {
    /// The scene files
    #[arg(required = true, value_name = "SCENE")]
    scenes: Vec<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// How many frames to take the medians of
    #[arg(long, value_name = "N", default_value_t = FRAMES, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    frames: u32,
    /// Time only the frame and its recording, without the baselines and the parts
    #[arg(long)]
    frame_only: bool,
    #[command(flatten)]
    frame: FrameOptions,
    #[command(flatten)]
    pub device: DeviceOptions,
}

pub fn run(
    arguments: &Arguments,
    mut capture: Option<&mut Capture>,
    out: &mut impl Write,
) -> Result<()> {
    let messages = Messages::default();
    let gpu = Gpu::new(arguments.device.gpu(&messages))?;
    let frames = arguments.scenes.len() as u64 * u64::from(WARM_UP_FRAMES + arguments.frames);
    let bar = ProgressBar::new(frames).with_finish(ProgressFinish::AndClear);
    let mut rows = Vec::new();
    for path in &arguments.scenes {
        rows.push(measure(&gpu, path, arguments, capture.take(), || bar.inc(1))?);
    }
    let device = gpu.physical.name.clone();
    drop(bar);
    // Leaks are reported at teardown.
    drop(gpu);
    messages.check()?;

    if arguments.json {
        let rows: Value = rows.iter().map(|figures| row_json(&device, figures)).collect();
        return Ok(writeln!(out, "{rows:#}")?);
    }
    writeln!(out, "{device}; medians of {} frames\n", arguments.frames)?;
    Ok(table(&rows, arguments.frame_only, out)?)
}

fn row_json(device: &str, figures: &Figures) -> Value {
    let mut row = json!({
        "scene": figures.scene,
        "device": device,
        "frame_ms": figures.frame_ms,
        "record_us": figures.record_us,
        "new_renderer_ms": figures.new_renderer_ms,
        "built_pipelines": figures.built_pipelines,
    });
    if let Some(BaselineTimes { floor_ms, every_draw_ms, once_ms }) = figures.baselines {
        let part = |Part { label, ms }: &Part| json!({ "label": label, "ms": ms });
        row["floor_ms"] = floor_ms.into();
        row["every_draw_ms"] = every_draw_ms.into();
        row["once_ms"] = once_ms.into();
        row["parts"] = figures.parts.iter().map(part).collect();
    }
    row
}

fn table(rows: &[Figures], is_frame_only: bool, out: &mut impl Write) -> std::io::Result<()> {
    /// A longer label pushes its own figure along, and not the whole table.
    const WIDEST_LABEL: usize = 64;
    let labels = rows.iter().flat_map(|row| &row.parts).map(|part| part_heading(&part.label));
    let width = labels.map(|label| label.chars().count().min(WIDEST_LABEL)).fold(24, usize::max);
    let width = rows.iter().map(|row| row.scene.chars().count()).fold(width, usize::max);
    let baselines =
        if is_frame_only { "" } else { "  floor ms   x floor  every-draw ms   once ms" };
    writeln!(out, "{:width$}  frame ms{baselines}  record us", "scene")?;
    for Figures { scene, frame_ms, record_us, baselines, parts, .. } in rows {
        write!(out, "{scene:width$} {frame_ms:9.3}")?;
        if let Some(BaselineTimes { floor_ms, every_draw_ms, once_ms }) = baselines {
            let ratio = frame_ms / floor_ms;
            write!(out, " {floor_ms:9.3} {ratio:9.3} {every_draw_ms:14.3} {once_ms:9.3}")?;
        }
        writeln!(out, " {record_us:10.1}")?;
        let total: f64 = parts.iter().map(|part| part.ms).sum();
        for Part { label, ms } in parts.iter().filter(|_| total > 0.0) {
            writeln!(out, "{:width$} {:8.0}%", part_heading(label), 100.0 * ms / total)?;
        }
    }
    Ok(())
}

/// A name may have any characters, and its row is still one line.
fn part_heading(label: &str) -> String {
    format!("  {}", label.replace(char::is_control, " "))
}
