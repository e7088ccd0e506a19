//! GPU timestamps, written in one frame and read when its slot comes round again.

use std::{
    fmt::{Display, Write},
    ops::Range,
    sync::Arc,
    time::Duration,
};

use ash::vk;

use super::context::{Context, Owned};
use crate::{
    draw::{Names, Owner},
    error::{Error, Result},
};

/// What a [`Timing`] covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TimingKind {
    /// All the canvas steps of one effect, or of one layer of a playback.
    Steps,
    /// One wave. The timings of its copy and its draws follow it, and are part of it.
    Wave,
    /// The copies of a wave.
    Copy,
    /// One effect's draws within a wave. Each layer of a playback has a timing of its own.
    Effect,
    /// One pass for the [reactive mask](crate::View::reactive_mask). Only one that comes before the host's pass is part of a wave.
    Mask,
}

/// The GPU time of one part of a frame, from [`Renderer::timings`](crate::Renderer::timings).
///
/// A GPU overlaps the draws of a pass, so an effect's time is what it added to the pass. A tiled
/// GPU defers them to the pass's end, and there only the times of waves, copies and steps hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Timing<'a> {
    /// What it covers.
    pub kind: TimingKind,
    /// Its label, as in a capture. That of a layer has all its names: `world / explosion / sparks`.
    pub label: &'a str,
    /// The number of its recording in the frame, from 0, among those that drew anything.
    pub recording: u32,
    /// For steps and draws, the number of their effect in the recording, from 0.
    pub effect: Option<u32>,
    /// For those of a playback, the number of their layer in its clip, from 0.
    pub layer: Option<u32>,
    /// How long it took.
    pub duration: Duration,
}

#[derive(Clone)]
struct QuerySpan {
    kind: TimingKind,
    /// Into `labels`.
    label: Range<usize>,
    owner: Owner,
    effect: Option<u32>,
    layer: Option<u32>,
    /// The queries at its start and end.
    queries: [u32; 2],
}

/// The timestamps of one recording.
#[derive(Default)]
pub(super) struct Queries {
    pool: Option<Owned<vk::QueryPool>>,
    capacity: u32,
    /// How many this recording may write; 0 with timing off.
    reserved: u32,
    written: u32,
    spans: Vec<QuerySpan>,
    open: Vec<usize>,
    labels: String,
}

impl Queries {
    /// Makes room for `count` timestamps. Its frame must have finished.
    pub fn reserve(&mut self, context: &Arc<Context>, count: u32) -> Result<()> {
        self.reserved = 0;
        self.written = 0;
        self.spans.clear();
        self.labels.clear();
        if count > self.capacity {
            let capacity = (2 * count).max(64);
            let info = vk::QueryPoolCreateInfo::default()
                .query_type(vk::QueryType::TIMESTAMP)
                .query_count(capacity);
            // SAFETY: the device is valid.
            let pool = unsafe { context.device.create_query_pool(&info, None) };
            self.pool = Some(context.own(pool, "timestamps")?);
            self.capacity = capacity;
        }
        self.reserved = count;
        Ok(())
    }

    pub fn is_timing(&self) -> bool {
        self.reserved > 0
    }

    fn pool(&self) -> Option<vk::QueryPool> {
        self.pool.as_ref().filter(|_| self.is_timing()).map(|pool| pool.handle)
    }

    /// The pool, and how many of its queries to reset.
    pub fn reserved(&self) -> Option<(vk::QueryPool, u32)> {
        self.pool().zip(Some(self.reserved))
    }

    /// Opens a span, and returns the query of its start. Two were reserved for it.
    #[inline]
    pub fn begin(
        &mut self,
        kind: TimingKind,
        names: &Names,
        owner: Owner,
        label: impl Display,
    ) -> Option<u32> {
        let query = self.next_query()?;
        let start = self.labels.len();
        // Writing to a String cannot fail.
        let _ = write!(self.labels, "{label}");
        self.open.push(self.spans.len());
        self.spans.push(QuerySpan {
            kind,
            label: start..self.labels.len(),
            owner,
            effect: names.effect(owner),
            layer: names.layer(owner),
            queries: [query; 2],
        });
        Some(query)
    }

    /// Closes the innermost span, and returns the query of its end.
    #[inline]
    pub fn end(&mut self) -> Option<u32> {
        let (query, span) = (self.next_query()?, self.open.pop()?);
        self.spans[span].queries[1] = query;
        Some(query)
    }

    fn next_query(&mut self) -> Option<u32> {
        self.is_timing().then(|| {
            self.written += 1;
            self.written - 1
        })
    }
}

/// The device's timestamp counter.
#[derive(Clone, Copy)]
struct Counter {
    valid_bits: u32,
    nanoseconds_per_tick: f64,
}

impl Counter {
    fn between(self, start: u64, end: u64) -> Duration {
        let valid_mask = u64::MAX >> (u64::BITS - self.valid_bits);
        let ticks = end.wrapping_sub(start) & valid_mask;
        Duration::from_nanos((ticks as f64 * self.nanoseconds_per_tick).round() as u64)
    }
}

struct MeasuredSpan {
    span: QuerySpan,
    recording: u32,
    duration: Duration,
}

/// The times of the latest finished frame.
pub(super) struct Timer {
    valid_bits: u32,
    spans: Vec<MeasuredSpan>,
    labels: String,
    ticks: Vec<u64>,
}

impl Timer {
    pub fn new(context: &Context, queue_family: u32) -> Result<Self> {
        // SAFETY: the instance and the physical device are valid.
        let families = unsafe {
            context.instance.get_physical_device_queue_family_properties(context.physical_device)
        };
        let family = families.get(queue_family as usize);
        let family = family.ok_or(Error::invalid("queue_family", "one of the device's"))?;
        if family.timestamp_valid_bits == 0 {
            return Err(Error::UnsupportedDevice { what: "timestamps on this queue family" });
        }
        let valid_bits = family.timestamp_valid_bits.min(64);
        Ok(Self { valid_bits, spans: Vec::new(), labels: String::new(), ticks: Vec::new() })
    }

    /// Reads the recordings of a frame that has finished.
    pub fn read<'a>(
        &mut self,
        context: &Context,
        recordings: impl Iterator<Item = &'a Queries>,
    ) -> Result<()> {
        self.spans.clear();
        self.labels.clear();
        let nanoseconds_per_tick = context.timestamp_period().into();
        let counter = Counter { valid_bits: self.valid_bits, nanoseconds_per_tick };
        for (recording, queries) in (0..).zip(recordings) {
            let Some(pool) = queries.pool().filter(|_| queries.written > 0) else { continue };
            self.ticks.resize(queries.written as usize, 0);
            let flags = vk::QueryResultFlags::TYPE_64;
            // SAFETY: these queries were reset and written, and there is room for them.
            match unsafe { context.device.get_query_pool_results(pool, 0, &mut self.ticks, flags) }
            {
                Err(vk::Result::NOT_READY) => continue,
                result => result.map_err(Error::from_vulkan("vkGetQueryPoolResults"))?,
            }
            let shift = self.labels.len();
            self.labels.push_str(&queries.labels);
            let first = self.spans.len();
            for span in &queries.spans {
                let [start, end] = span.queries.map(|query| self.ticks[query as usize]);
                let label = span.label.start + shift..span.label.end + shift;
                let duration = counter.between(start, end);
                // Effects take turns with their steps, and each still gets one timing.
                if span.kind == TimingKind::Steps
                    && let Some(earlier) = self.spans[first..]
                        .iter_mut()
                        .find(|it| (it.span.kind, it.span.owner) == (span.kind, span.owner))
                {
                    earlier.duration += duration;
                } else {
                    let span = QuerySpan { label, ..*span };
                    self.spans.push(MeasuredSpan { span, recording, duration });
                }
            }
        }
        Ok(())
    }

    pub fn timings(&self) -> impl Iterator<Item = Timing<'_>> {
        self.spans.iter().map(|&MeasuredSpan { ref span, recording, duration }| Timing {
            kind: span.kind,
            label: &self.labels[span.label.clone()],
            recording,
            effect: span.effect,
            layer: span.layer,
            duration,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_wrap_at_the_valid_bits_and_scale_by_the_period() {
        let counter = Counter { valid_bits: 36, nanoseconds_per_tick: 52.5 };
        assert_eq!(counter.between((1 << 36) - 3, 7), Duration::from_nanos(525));
        let counter = Counter { valid_bits: 64, nanoseconds_per_tick: 1.0 };
        assert_eq!(counter.between(u64::MAX, 1), Duration::from_nanos(2));
    }
}
