//! Times one scene against its baselines.

use std::{collections::BTreeMap, path::Path, rc::Rc, time::Instant};

use anyhow::Result;
use ashfx::{
    Blend, CopyMode, Draw, Effect, Painter, Reads, ShaderDesc, ShaderId, Shape, TimingKind,
};
use ashfx_host::Gpu;

use super::{Arguments, stopwatch::Stopwatch};
use crate::{
    capture::Capture,
    stage::{ATTACHMENT, Stage},
};

/// Enough for pipelines to be built, uploads to be done and trails to catch up.
pub const WARM_UP_FRAMES: u32 = 5;

/// Medians over the frames.
pub struct Figures {
    pub times: Times,
    /// The milliseconds under each label, from frames of their own, since timestamps cost time.
    pub parts: Vec<Part>,
}

/// What is measured in each frame.
pub struct Times {
    pub frame_ms: f64,
    pub floor_ms: f64,
    pub every_draw_ms: f64,
    pub once_ms: f64,
    pub record_us: f64,
}

pub struct Part {
    pub label: String,
    pub ms: f64,
}

/// What one recording of the effects took.
struct Cost {
    gpu_ms: f64,
    record_us: f64,
}

/// The simplest post-process: one whole copy, and one whole draw that samples it once.
struct Floor(ShaderId);

impl Effect for Floor {
    fn draw(&self, painter: &mut Painter<'_>) -> ashfx::Result<()> {
        painter.draw(Draw::new(self.0, Shape::Full).reads(Reads::Everything))
    }
}

pub fn measure(
    gpu: &Rc<Gpu>,
    path: &Path,
    arguments: &Arguments,
    capture: Option<&mut Capture>,
    on_frame: impl Fn(),
) -> Result<Figures> {
    // A stage each, so that every trail takes the same steps in every frame.
    let stage = || Stage::new(gpu, path, &arguments.frame, &arguments.device);
    if let Some(capture) = capture {
        let mut captured = stage()?;
        capture.first(|| captured.render())?;
    }
    let mut planned = stage()?;
    let mut every_draw = stage()?;
    let mut once = stage()?;
    let mut timed = stage()?;
    let mut bare = stage()?;
    every_draw.renderer.set_copy_mode(CopyMode::EveryDraw);
    once.renderer.set_copy_mode(CopyMode::Once);
    timed.renderer.enable_timing(gpu.queue_family)?;
    let desc = ShaderDesc::new(
        "floor",
        include_bytes!(concat!(env!("ASHFX_SPIRV_DIR"), "/floor.frag.spv")),
    );
    // SAFETY: the SPIR-V is a compiler's output.
    let floor = Floor(unsafe { bare.renderer.add_shader(&desc.blend(Blend::Replace)) }?);

    let stopwatch = Stopwatch::new(gpu)?;
    let start = planned.scene.time();
    let mut samples = Vec::new();
    let mut parts: BTreeMap<String, Vec<f64>> = BTreeMap::new();
    for index in 0..WARM_UP_FRAMES + arguments.frames {
        let time = start + f64::from(index) / 60.0;
        let Cost { gpu_ms: frame_ms, record_us } = time_effects(&stopwatch, &mut planned, time)?;
        let floor_ms = time_floor(&stopwatch, &mut bare, &floor)?;
        let every_draw_ms = time_effects(&stopwatch, &mut every_draw, time)?.gpu_ms;
        let once_ms = time_effects(&stopwatch, &mut once, time)?.gpu_ms;
        time_effects(&stopwatch, &mut timed, time)?;
        if index >= WARM_UP_FRAMES {
            samples.push(Times { frame_ms, floor_ms, every_draw_ms, once_ms, record_us });
            // The recordings before it are the background.
            let effects = 1 + u32::from(arguments.frame.separate);
            for timing in timed
                .renderer
                .timings()
                .filter(|it| it.recording == effects && it.kind != TimingKind::Wave)
            {
                let frames =
                    parts
                        .entry(timing.label.into())
                        .or_insert(vec![0.0; arguments.frames as usize]);
                frames[samples.len() - 1] += timing.duration.as_secs_f64() * 1e3;
            }
        }
        on_frame();
    }
    let median_of = |field: fn(&Times) -> f64| median(samples.iter().map(field).collect());
    let times = Times {
        frame_ms: median_of(|it| it.frame_ms),
        floor_ms: median_of(|it| it.floor_ms),
        every_draw_ms: median_of(|it| it.every_draw_ms),
        once_ms: median_of(|it| it.once_ms),
        record_us: median_of(|it| it.record_us),
    };
    let mut parts: Vec<_> =
        parts.into_iter().map(|(label, frames)| Part { label, ms: median(frames) }).collect();
    parts.sort_by(|one, other| other.ms.total_cmp(&one.ms));
    Ok(Figures { times, parts })
}

fn time_effects(stopwatch: &Stopwatch, stage: &mut Stage, time: f64) -> Result<Cost> {
    stage.scene.set_time(time)?;
    stage.draw_background()?;
    let mut record_us = 0.0;
    let gpu_ms = stopwatch.time(|commands| {
        let start = Instant::now();
        // SAFETY: the stopwatch is recording, and submits at once.
        unsafe { stage.record_effects(commands, ATTACHMENT) }?;
        record_us = start.elapsed().as_secs_f64() * 1e6;
        Ok(())
    })?;
    Ok(Cost { gpu_ms, record_us })
}

fn time_floor(stopwatch: &Stopwatch, stage: &mut Stage, floor: &Floor) -> Result<f64> {
    stage.draw_background()?;
    stage.renderer.set_copy_mode(CopyMode::Planned);
    stopwatch.time(|commands| {
        let mut frame = stage.renderer.continue_frame(stage.scene.view(stage.target))?;
        frame.draw(floor)?;
        // SAFETY: the stopwatch is recording, and the background left the target in this state.
        unsafe { frame.record(commands, ATTACHMENT, ATTACHMENT) }?;
        Ok(())
    })
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[(values.len() - 1) / 2].midpoint(values[values.len() / 2])
}
