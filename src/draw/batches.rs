//! The index buffer that all generated strips share, and how a draw takes its part.
//!
//! It has a section for each power of two of segments. A section holds as many strips as make up
//! [`MAX_SEGMENTS`], and a draw of more repeats it as instances.

use crate::limits::MAX_SEGMENTS;

/// The two triangles of a segment. Each joint has two vertices.
const SEGMENT: [u32; 6] = [0, 1, 2, 2, 1, 3];
const SECTION_INDICES: u32 = MAX_SEGMENTS * SEGMENT.len() as u32;

/// One draw of the shared indices.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Batches {
    pub first_index: u32,
    pub index_count: u32,
    /// In each instance.
    pub strips: u32,
    pub instances: u32,
}

impl Batches {
    /// More than any index.
    pub const VERTICES: u32 = 4 * MAX_SEGMENTS;

    /// For at least one strip.
    pub fn new(strips: u32, segments: u32) -> Self {
        let batch = strips_in_batch(strips, segments);
        // The last strip of a batch needs none of the segments that pad it.
        let drawn_segments = (batch - 1) * segments.next_power_of_two() + segments;
        Self {
            first_index: section(segments) * SECTION_INDICES,
            index_count: drawn_segments * SEGMENT.len() as u32,
            strips: batch,
            instances: strips.div_ceil(batch),
        }
    }

    /// The whole buffer.
    pub fn indices() -> impl Iterator<Item = u16> {
        (0..=section(MAX_SEGMENTS)).flat_map(|section| {
            let segments = 1 << section;
            (0..MAX_SEGMENTS).flat_map(move |number| {
                let (strip, segment) = (number / segments, number % segments);
                let first = (strip << strip_shift(segments)) + 2 * segment;
                SEGMENT.map(|corner| (first + corner) as u16)
            })
        })
    }
}

/// The batches are as even as can be, so that the last has few strips to spare.
pub(super) fn strips_in_batch(strips: u32, segments: u32) -> u32 {
    strips.div_ceil(strips.div_ceil(MAX_SEGMENTS >> section(segments)))
}

/// The bits of an index below this are the vertex, and the rest are the strip.
pub(super) fn strip_shift(segments: u32) -> u32 {
    section(segments) + 2
}

fn section(segments: u32) -> u32 {
    segments.next_power_of_two().ilog2()
}
