//! Copy modes, statistics, timings and the memory report.

use std::ffi::c_char;

use ashfx::{CopyMode, MemoryReport, Renderer, Stats, Timing, TimingKind};
use bytemuck::CheckedBitPattern;

use crate::{
    boundary::{check_pointer, choice, output},
    error::AshfxResult,
    growable::{check_size, write},
    renderer::{AshfxRenderer, enter},
};

/// When the screen is copied. Only the first is meant for shipping.
#[derive(Clone, Copy, CheckedBitPattern)]
#[repr(u32)]
pub enum AshfxCopyMode {
    /// Draws are grouped into waves, each of which is one screen copy and one render pass. A wave
    /// copies only the pixels that its draws can read.
    Planned = 0,
    /// The whole viewport is copied before each draw that reads it: slow, and plainly right.
    EveryDraw = 1,
    /// The whole viewport is copied before the first such draw only: wrong where effects overlap.
    Once = 2,
    /// Each draw sees only the pixels that it declared it reads, and magenta elsewhere, so that a
    /// read beyond them shows.
    ShowReach = 3,
}

/// `AshfxCopyMode` in the header, before it is checked.
pub type RawCopyMode = u32;

/// The work in one recording, apart from texture uploads.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct AshfxStats {
    struct_size: u32,
    /// Draw calls on the target.
    draws: u32,
    /// Effects that drew nothing on the target: off screen, empty or at zero strength.
    culled: u32,
    /// Waves: one render pass on the target each, after at most one copy.
    waves: u32,
    /// Render passes, those of canvas steps and depth copies included.
    passes: u32,
    /// Passes on canvases, such as a trail's.
    steps: u32,
    /// Calls of `vkCmdPipelineBarrier`.
    barriers: u32,
    /// Pixels copied from the target.
    copied_pixels: u64,
    /// Pixels in the render areas of all passes, which a tiled GPU loads and stores.
    pass_pixels: u64,
    /// Pipelines that it had to build, because no earlier recording or warm-up had.
    built_pipelines: u64,
}

growable!(AshfxStats ends with pass_pixels, built_pipelines);

/// The device memory that a renderer has allocated, in bytes. What was removed counts until its
/// frames have finished.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct AshfxMemoryReport {
    struct_size: u32,
    /// How many buffers and images hold it all.
    allocations: u32,
    /// The sum of all kinds.
    total: u64,
    /// Screen copies: one for each target format, as large as its largest viewport.
    screen_copies: u64,
    /// The library's own depth buffers, and the copy of depth.
    depth: u64,
    /// Canvases.
    canvases: u64,
    /// Textures.
    textures: u64,
    /// Meshes, uploads and per-frame data.
    buffers: u64,
}

growable!(AshfxMemoryReport ends with buffers);

/// What a timing covers. Later releases may add kinds.
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum AshfxTimingKind {
    /// A part that has no kind of its own.
    Other = 0,
    /// All the canvas steps of one effect, or of one layer of a playback.
    Steps = 1,
    /// One wave: a screen copy and the render pass after it. The timings of that copy and of its
    /// draws follow this one, and are included in it.
    Wave = 2,
    /// The copies of a wave.
    Copy = 3,
    /// One effect's draws within a wave. Each layer of a playback has a timing of its own.
    Effect = 4,
    /// One pass that writes the reactive mask. It is included in a wave only if it comes before a
    /// pass of yours.
    Mask = 5,
}

/// `AshfxTimingKind` in the header.
pub type RawTimingKind = u32;

/// The GPU time of one part of a frame. An effect's time is what it added to its pass.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct AshfxTiming {
    struct_size: u32,
    /// What it covers.
    kind: RawTimingKind,
    /// The number of its recording in the frame, from 0, among those that drew anything.
    recording: u32,
    /// For steps and draws, the number of their effect in the recording, from 0. Otherwise -1.
    effect: i32,
    /// Its label, as in a capture. A layer's label is its whole path: `world / explosion / sparks`.
    /// It is valid until the renderer's next `ashfx_get_timings`.
    label: *const c_char,
    /// How long it took, in nanoseconds.
    duration_ns: u64,
}

growable!(AshfxTiming ends with duration_ns);

impl AshfxTiming {
    fn new(timing: &Timing<'_>, label: *const c_char) -> Self {
        let kind = match timing.kind {
            TimingKind::Steps => AshfxTimingKind::Steps,
            TimingKind::Wave => AshfxTimingKind::Wave,
            TimingKind::Mask => AshfxTimingKind::Mask,
            TimingKind::Copy => AshfxTimingKind::Copy,
            TimingKind::Effect => AshfxTimingKind::Effect,
            _ => AshfxTimingKind::Other,
        };
        Self {
            struct_size: 0,
            kind: kind as u32,
            recording: timing.recording,
            effect: timing.effect.map_or(-1, u32::cast_signed),
            label,
            duration_ns: timing.duration.as_nanos().try_into().unwrap_or(u64::MAX),
        }
    }
}

/// Chooses when the screen is copied, from the next recording on.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_set_copy_mode(
    renderer: *mut AshfxRenderer,
    mode: RawCopyMode,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        enter("ashfx_set_copy_mode", renderer, |state| {
            state.renderer.get()?.set_copy_mode(match choice(mode, "mode")? {
                AshfxCopyMode::Planned => CopyMode::Planned,
                AshfxCopyMode::EveryDraw => CopyMode::EveryDraw,
                AshfxCopyMode::Once => CopyMode::Once,
                AshfxCopyMode::ShowReach => CopyMode::ShowReach,
            });
            Ok(())
        })
    }
}

/// The work in the latest successful `ashfx_record`, `ashfx_finish` or `ashfx_bind_plan`, or zeros
/// before the first.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_get_stats(
    renderer: *mut AshfxRenderer,
    stats: *mut AshfxStats,
    struct_size: usize,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        enter("ashfx_get_stats", renderer, |state| {
            let Stats {
                draws,
                culled,
                waves,
                passes,
                steps,
                barriers,
                copied_pixels,
                pass_pixels,
                built_pipelines,
                ..
            } = state.stats;
            let value = AshfxStats {
                struct_size: 0,
                draws,
                culled,
                waves,
                passes,
                steps,
                barriers,
                copied_pixels,
                pass_pixels,
                built_pipelines: built_pipelines.into(),
            };
            write(value, stats, struct_size, "stats")
        })
    }
}

/// The device memory that the renderer holds.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_get_memory(
    renderer: *mut AshfxRenderer,
    report: *mut AshfxMemoryReport,
    struct_size: usize,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        enter("ashfx_get_memory", renderer, |state| {
            let memory = state.renderer.get()?.memory();
            let MemoryReport {
                allocations, screen_copies, depth, canvases, textures, buffers, ..
            } = memory;
            let value = AshfxMemoryReport {
                struct_size: 0,
                allocations,
                total: memory.total(),
                screen_copies,
                depth,
                canvases,
                textures,
                buffers,
            };
            write(value, report, struct_size, "report")
        })
    }
}

/// Starts writing GPU timestamps. `queue_family` is the one that recordings are submitted to.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_enable_timing(
    renderer: *mut AshfxRenderer,
    queue_family: u32,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        enter("ashfx_enable_timing", renderer, |state| {
            Ok(state.renderer.get()?.enable_timing(queue_family)?)
        })
    }
}

/// Stops writing GPU timestamps.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_disable_timing(renderer: *mut AshfxRenderer) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        enter("ashfx_disable_timing", renderer, |state| {
            state.renderer.get().map(Renderer::disable_timing)
        })
    }
}

/// The GPU times of the latest finished frame, in the order of recording. `ashfx_begin_frame`
/// fetches them `frames_in_flight` frames late, with no wait.
///
/// It sets `count` to how many there are, and writes no more than `capacity` of them to `timings`,
/// whose elements are `struct_size` bytes each. With a capacity of 0, `timings` may be null.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_get_timings(
    renderer: *mut AshfxRenderer,
    timings: *mut AshfxTiming,
    struct_size: usize,
    capacity: u32,
    count: *mut u32,
) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe {
        enter("ashfx_get_timings", renderer, |state| {
            let count = output(count, "count")?;
            let renderer = state.renderer.get()?;
            check_size::<AshfxTiming>(struct_size)?;
            if capacity > 0 {
                check_pointer(timings.cast::<u32>(), "timings")?;
            }
            // All the labels go first, because the buffer may move while it grows.
            state.labels.clear();
            // As in a capture, a NUL in a name becomes a space.
            let in_c = |byte| if byte == 0 { b' ' } else { byte };
            let labels = renderer.timings().flat_map(|it| it.label.bytes().map(in_c).chain([0]));
            state.labels.extend(labels);
            let mut label = state.labels.as_ptr();
            for (index, timing) in renderer.timings().take(capacity as usize).enumerate() {
                let place = timings.byte_add(index * struct_size);
                write(AshfxTiming::new(&timing, label.cast()), place, struct_size, "timings")?;
                label = label.add(timing.label.len() + 1);
            }
            *count = renderer.timings().count() as u32;
            Ok(())
        })
    }
}
