//! The checks, and how each is made on an open device.

use std::{
    rc::Rc,
    time::{Duration, Instant},
};

use anyhow::Result;
use ash::vk::SampleCountFlags;
use ashfx::CopyMode;
use ashfx_host::{Gpu, ReferenceMatch, pixel_errors};

use super::{
    bundle::{self, BACKDROP, BENCHMARKS, Benchmark, REFERENCES, Reference, Resolution},
    evidence,
    outcome::{Outcome, Times, Verdict},
    random,
};
use crate::{
    bench::{FRAMES, Stopwatch, WARM_UP_FRAMES, frame_time, median, time_effects},
    info::sample_counts,
    interrupt,
    offscreen::Offscreen,
    options::{Copying, DeviceOptions, Format, FrameOptions, Recording, Samples},
};

/// Only those with 8 or 16 bits a channel: on packed formats `planned` may round differently.
const RANDOM_TARGETS: [(Format, Samples); 5] = [
    (Format::Rgba8, Samples::One),
    (Format::Bgra8, Samples::One),
    (Format::Rgba16f, Samples::One),
    (Format::Rgba8, Samples::Four),
    (Format::Bgra8Srgb, Samples::Four),
];
const SCENES_PER_TARGET: u64 = 8;
/// A benchmark begins no more frames to warm up, or to time, once those have taken this long.
const LONGEST_WARM_UP: Duration = Duration::from_millis(300);
const LONGEST_TIMING: Duration = Duration::from_millis(1000);

#[derive(Clone, Copy)]
pub enum Check {
    Reference(&'static Reference),
    Random { format: Format, samples: Samples, first_seed: u64 },
    Time(&'static Benchmark, Resolution),
}

impl Check {
    /// Those whose names contain `part`, with the timed ones last.
    pub fn matching(part: &str) -> Vec<Self> {
        let random = RANDOM_TARGETS.into_iter().zip(0..).map(|((format, samples), index)| {
            Self::Random { format, samples, first_seed: index * SCENES_PER_TARGET }
        });
        let timed = BENCHMARKS.iter().flat_map(|it| Resolution::ALL.map(|at| Self::Time(it, at)));
        let all = REFERENCES.iter().map(Self::Reference).chain(random).chain(timed);
        all.filter(|check| check.name().contains(part)).collect()
    }

    pub fn name(self) -> String {
        match self {
            Self::Reference(reference) => format!("reference/{}", reference.name),
            Self::Random { format, samples, .. } => {
                format!("random/{}-x{}", format.name(), samples as u32)
            }
            Self::Time(benchmark, at) => format!("time/{}-{}", benchmark.name, at.name()),
        }
    }

    pub fn is_timed(self) -> bool {
        matches!(self, Self::Time(..))
    }

    pub fn run(self, gpu: &Rc<Gpu>, copy: Copying) -> Result<Outcome> {
        let open = |scene: &str, format, samples| {
            let frame =
                FrameOptions { time: None, copy, separate: false, record: Recording::Whole };
            let target =
                DeviceOptions { format, samples, validate: false, capture: None, device: None };
            load(scene, |path| Offscreen::new(gpu, path, &frame, &target))
        };
        match self {
            Self::Reference(reference) => compare_with_reference(
                open(reference.scene, Format::Rgba8, Samples::One)?,
                reference,
            ),
            Self::Random { format, samples, first_seed } => {
                let offered = sample_counts(&gpu.instance, gpu.physical.handle, format.into());
                if !offered.contains(SampleCountFlags::from_raw(samples as u32)) {
                    return Ok(Outcome::new(Verdict::Skipped, "the device has no such target"));
                }
                let offscreen = open(&random::resolve_probe(), format, samples)?;
                compare_copy_modes(offscreen, copy.into(), samples, first_seed)
            }
            Self::Time(..) if gpu.physical.timestamp_bits(gpu.queue_family) == 0 => {
                Ok(Outcome::new(Verdict::Skipped, "the device has no timestamps"))
            }
            Self::Time(benchmark, resolution) => {
                time(gpu, open(&benchmark.scene(resolution), Format::Rgba8, Samples::One)?)
            }
        }
    }
}

/// Ctrl-C waits until the scene's files are gone again.
fn load<T>(scene: &str, read: impl FnOnce(&std::path::Path) -> Result<T>) -> Result<T> {
    interrupt::postponed(|| bundle::with_files(scene, read))
}

fn compare_with_reference(mut offscreen: Offscreen, reference: &Reference) -> Result<Outcome> {
    let decode = |png| image::load_from_memory(png).map(|it| it.into_rgba8().into_raw());
    let (expected, backdrop) = (decode(reference.expected)?, decode(BACKDROP.1)?);
    let drawn = offscreen.render()?;
    let [a, b, c] = [&drawn, &expected, &backdrop].map(|it| it.as_chunks().0);
    let found = ReferenceMatch::new(reference.name, a, b, c);
    let ReferenceMatch { tolerance, bad, allowed } = found;
    let detail = format!("{bad} pixels are off by over {tolerance}, and {allowed} may be");
    if found.holds() {
        return Ok(Outcome::new(Verdict::Passed, detail));
    }
    let evidence = evidence::files(reference.scene, offscreen.scene.size(), &expected, &drawn)?;
    Ok(Outcome { evidence, ..Outcome::new(Verdict::Failed, detail) })
}

/// `offscreen` holds the resolve probe. One renderer draws all the scenes, to share its pipelines.
fn compare_copy_modes(
    mut offscreen: Offscreen,
    mode: CopyMode,
    samples: Samples,
    first_seed: u64,
) -> Result<Outcome> {
    if let Some(difference) = Difference::find(&mut offscreen, mode)? {
        if matches!(samples, Samples::Four) && difference.largest <= 1 {
            let why = "the device rounds a resolve by its region, so no identity is promised";
            return Ok(Outcome::new(Verdict::Skipped, why));
        }
        return difference.into_fault(
            "the scene of thin sprites",
            &random::resolve_probe(),
            &offscreen,
        );
    }
    for seed in first_seed..first_seed + SCENES_PER_TARGET {
        let scene = random::scene(seed);
        load(&scene, |path| offscreen.replace_scene(path))?;
        if let Some(difference) = Difference::find(&mut offscreen, mode)? {
            return difference.into_fault(&format!("seed {seed}"), &scene, &offscreen);
        }
    }
    Ok(Outcome::new(Verdict::Passed, format!("{SCENES_PER_TARGET} scenes have the same bytes")))
}

/// Two pictures in sRGB, of targets whose bytes differ.
struct Difference {
    expected: Vec<u8>,
    drawn: Vec<u8>,
    pixels: usize,
    largest: u8,
}

impl Difference {
    /// Between `mode` and a whole copy before every draw.
    fn find(offscreen: &mut Offscreen, mode: CopyMode) -> Result<Option<Self>> {
        let mut draw = |mode| {
            offscreen.renderer.set_copy_mode(mode);
            offscreen.render_bytes()
        };
        // In this order, a read of what was not copied finds another scene there.
        let (drawn, expected) = (draw(mode)?, draw(CopyMode::EveryDraw)?);
        if drawn == expected {
            return Ok(None);
        }
        let width = drawn.len() / offscreen.scene.size().element_product() as usize;
        let pixels =
            drawn.chunks(width).zip(expected.chunks(width)).filter(|(a, b)| a != b).count();
        let [drawn, expected] = [drawn, expected].map(|bytes| offscreen.to_srgb8(bytes));
        let largest = pixel_errors(drawn.as_chunks().0, expected.as_chunks().0).fold(0, u8::max);
        Ok(Some(Self { expected, drawn, pixels, largest }))
    }

    fn into_fault(self, name: &str, scene: &str, offscreen: &Offscreen) -> Result<Outcome> {
        let Self { expected, drawn, pixels, largest } = self;
        let detail = format!("{name}: {pixels} pixels differ from every-draw, by up to {largest}");
        let evidence = evidence::files(scene, offscreen.scene.size(), &expected, &drawn)?;
        Ok(Outcome { evidence, ..Outcome::new(Verdict::Failed, detail) })
    }
}

/// As `ashfx bench --frame-only` does, but with fewer frames where they are slow.
fn time(gpu: &Rc<Gpu>, mut offscreen: Offscreen) -> Result<Outcome> {
    let stopwatch = Stopwatch::new(gpu)?;
    let (start, mut index) = (offscreen.scene.time(), 0);
    let mut draw_frames = |most: u32, longest: Duration| -> Result<_> {
        let (began, mut costs) = (Instant::now(), Vec::new());
        while costs.is_empty() || (costs.len() < most as usize && began.elapsed() < longest) {
            costs.push(time_effects(&stopwatch, &mut offscreen, frame_time(start, index))?);
            index += 1;
        }
        Ok(costs)
    };
    draw_frames(WARM_UP_FRAMES, LONGEST_WARM_UP)?;
    let costs = draw_frames(FRAMES, LONGEST_TIMING)?;
    let times = Times {
        frame_ms: median(&costs, |it| it.gpu_ms),
        record_us: median(&costs, |it| it.record_us),
        frames: costs.len() as u64,
    };
    let detail = if costs.len() < FRAMES as usize { "shortened" } else { "" };
    Ok(Outcome { times: Some(times), ..Outcome::new(Verdict::Passed, detail) })
}
