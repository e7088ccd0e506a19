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
    offscreen::{ATTACHMENT, Offscreen},
    options::{FrameOptions, Recording},
};

/// Enough for pipelines to be built, uploads to be done and trails to catch up.
pub const WARM_UP_FRAMES: u32 = 5;

/// One scene's medians over the frames. The names are those of the JSON.
pub struct Figures {
    pub scene: String,
    pub frame_ms: f64,
    pub record_us: f64,
    /// Of one call.
    pub new_renderer_ms: f64,
    /// By all the frames of its effects together, of which the first builds most.
    pub built_pipelines: u32,
    /// `None` with `--frame-only`.
    pub baselines: Option<BaselineTimes>,
    /// The milliseconds under each label, from frames of their own, since timestamps cost time.
    pub parts: Vec<Part>,
}

pub struct BaselineTimes {
    pub floor_ms: f64,
    pub every_draw_ms: f64,
    pub once_ms: f64,
}

pub struct Part {
    pub label: String,
    pub ms: f64,
}

/// What one recording of the effects took.
pub struct Cost {
    pub gpu_ms: f64,
    pub record_us: f64,
    built_pipelines: u32,
}

/// The simplest post-process: one whole copy, and one whole draw that samples it once.
struct Floor(ShaderId);

impl Effect for Floor {
    fn draw(&self, painter: &mut Painter<'_>) -> ashfx::Result<()> {
        painter.draw(Draw::new(self.0, Shape::Full).reads(Reads::Everything))
    }
}

/// What a frame is timed beside. Each has its own renderer, so that every trail takes the same
/// steps in every frame.
struct Baselines {
    every_draw: Offscreen,
    once: Offscreen,
    bare: Offscreen,
    floor: Floor,
    /// The frame with timestamps round its parts.
    timed: Offscreen,
}

impl Baselines {
    fn new(gpu: &Rc<Gpu>, path: &Path, arguments: &Arguments) -> Result<Self> {
        let open = |frame| Offscreen::new(gpu, path, frame, &arguments.device);
        // The baselines are the same however the frame is recorded.
        let whole = FrameOptions { record: Recording::Whole, ..arguments.frame };
        let (mut every_draw, mut once, mut bare) = (open(&whole)?, open(&whole)?, open(&whole)?);
        let mut timed = open(&arguments.frame)?;
        every_draw.renderer.set_copy_mode(CopyMode::EveryDraw);
        once.renderer.set_copy_mode(CopyMode::Once);
        timed.renderer.enable_timing(gpu.queue_family)?;
        let desc = ShaderDesc::new(
            "floor",
            include_bytes!(concat!(env!("ASHFX_SPIRV_DIR"), "/floor.frag.spv")),
        );
        // SAFETY: the SPIR-V is a compiler's output.
        let floor = Floor(unsafe { bare.renderer.add_shader(&desc.blend(Blend::Replace)) }?);
        Ok(Self { every_draw, once, bare, floor, timed })
    }

    fn time(&mut self, stopwatch: &Stopwatch, time: f64) -> Result<BaselineTimes> {
        let floor_ms = time_floor(stopwatch, &mut self.bare, &self.floor)?;
        let every_draw_ms = time_effects(stopwatch, &mut self.every_draw, time)?.gpu_ms;
        let once_ms = time_effects(stopwatch, &mut self.once, time)?.gpu_ms;
        time_effects(stopwatch, &mut self.timed, time)?;
        Ok(BaselineTimes { floor_ms, every_draw_ms, once_ms })
    }
}

pub fn measure(
    gpu: &Rc<Gpu>,
    path: &Path,
    arguments: &Arguments,
    capture: Option<&mut Capture>,
    on_frame: impl Fn(),
) -> Result<Figures> {
    let open = || Offscreen::new(gpu, path, &arguments.frame, &arguments.device);
    if let Some(capture) = capture {
        let mut captured = open()?;
        capture.first_frame(|| captured.render())?;
    }
    let mut planned = open()?;
    let baselines = (!arguments.frame_only).then(|| Baselines::new(gpu, path, arguments));
    let mut baselines = baselines.transpose()?;

    let stopwatch = Stopwatch::new(gpu)?;
    // The background comes first, and with `--separate` is recorded on both images.
    let effects_recording = if arguments.frame.separate { 2 } else { 1 };
    let start = planned.scene.time();
    let mut built_pipelines = 0;
    let (mut costs, mut baseline_samples) = (Vec::new(), Vec::new());
    let mut ms_by_label: BTreeMap<String, Vec<f64>> = BTreeMap::new();
    for index in 0..WARM_UP_FRAMES + arguments.frames {
        let time = frame_time(start, index);
        let cost = time_effects(&stopwatch, &mut planned, time)?;
        built_pipelines += cost.built_pipelines;
        let beside = baselines.as_mut().map(|it| it.time(&stopwatch, time)).transpose()?;
        if let Some(sample) = index.checked_sub(WARM_UP_FRAMES) {
            costs.push(cost);
            baseline_samples.extend(beside);
            let timings = baselines.iter().flat_map(|it| it.timed.renderer.timings());
            let timings = timings.filter(|it| it.recording == effects_recording);
            for timing in timings.filter(|it| it.kind != TimingKind::Wave) {
                let zeros = || vec![0.0; arguments.frames as usize];
                let frames = ms_by_label.entry(timing.label.into()).or_insert_with(zeros);
                frames[sample as usize] += timing.duration.as_secs_f64() * 1e3;
            }
        }
        on_frame();
    }
    let part = |(label, frames): (String, Vec<f64>)| Part { label, ms: median(&frames, |&ms| ms) };
    let mut parts: Vec<_> = ms_by_label.into_iter().map(part).collect();
    parts.sort_by(|one, other| other.ms.total_cmp(&one.ms));
    Ok(Figures {
        scene: path.display().to_string(),
        frame_ms: median(&costs, |it| it.gpu_ms),
        record_us: median(&costs, |it| it.record_us),
        new_renderer_ms: planned.new_renderer_ms,
        built_pipelines,
        baselines: baselines.map(|_| BaselineTimes {
            floor_ms: median(&baseline_samples, |it| it.floor_ms),
            every_draw_ms: median(&baseline_samples, |it| it.every_draw_ms),
            once_ms: median(&baseline_samples, |it| it.once_ms),
        }),
        parts,
    })
}

/// The clock advances at 60 Hz.
pub fn frame_time(start: f64, index: u32) -> f64 {
    start + f64::from(index) / 60.0
}

pub fn time_effects(stopwatch: &Stopwatch, offscreen: &mut Offscreen, time: f64) -> Result<Cost> {
    offscreen.scene.set_time(time)?;
    offscreen.draw_background()?;
    let (mut record_us, mut built_pipelines) = (0.0, 0);
    let gpu_ms = stopwatch.time(|commands| {
        let start = Instant::now();
        // SAFETY: the stopwatch is recording, and submits at once.
        built_pipelines =
            unsafe { offscreen.record_effects(commands, ATTACHMENT) }?.built_pipelines;
        record_us = start.elapsed().as_secs_f64() * 1e6;
        Ok(())
    })?;
    Ok(Cost { gpu_ms, record_us, built_pipelines })
}

fn time_floor(stopwatch: &Stopwatch, offscreen: &mut Offscreen, floor: &Floor) -> Result<f64> {
    offscreen.draw_background()?;
    offscreen.renderer.set_copy_mode(CopyMode::Planned);
    stopwatch.time(|commands| {
        let mut frame = offscreen.renderer.continue_frame(offscreen.target_view())?;
        frame.draw(floor)?;
        // SAFETY: the stopwatch is recording, and the background left the target in this state.
        unsafe { frame.record(commands, ATTACHMENT, ATTACHMENT) }?;
        Ok(())
    })
}

/// There is at least one sample.
pub fn median<T>(samples: &[T], field: impl Fn(&T) -> f64) -> f64 {
    let mut values: Vec<_> = samples.iter().map(field).collect();
    values.sort_by(f64::total_cmp);
    values[(values.len() - 1) / 2].midpoint(values[values.len() / 2])
}
