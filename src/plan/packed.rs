//! An area in one word, so that comparing two takes one subtraction.

use glam::IVec2;

use crate::{geometry::Area, limits::MAX_IMAGE_SIZE};

const FAR: i32 = MAX_IMAGE_SIZE as i32;
const LOW_BITS: u64 = 0x0001_0001_0001_0001;
/// No margin reaches the top bit of its 16.
const TOP_BITS: u64 = LOW_BITS << 15;
const _: () = assert!(FAR <= 1 << 14);

/// The margins that an area leaves in the largest image: left, top, right and bottom, in 16 bits
/// each. The area is not empty, unless it is `NONE`.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct PackedArea(u64);

impl PackedArea {
    /// It touches nothing, lies within everything, and is neutral in a union.
    pub const NONE: Self = Self(FAR as u64 * LOW_BITS);

    #[inline]
    pub fn new(area: &Area) -> Self {
        let pair = |margins: IVec2| u64::from((margins.x | (margins.y << 16)) as u32);
        Self(pair(area.min) | (pair(FAR - area.max) << 32))
    }

    #[inline]
    pub fn unpack(self) -> Area {
        let pair = |bits: u64| IVec2::new((bits as u16).into(), ((bits >> 16) as u16).into());
        Area { min: pair(self.0), max: FAR - pair(self.0 >> 32) }
    }

    /// Whether no margin of `other` is smaller. All four are subtracted at once, and one that is
    /// smaller borrows from its top bit, which clears it.
    #[inline]
    pub fn contains(self, other: Self) -> bool {
        ((other.0 | TOP_BITS) - self.0) & TOP_BITS == TOP_BITS
    }

    /// The smaller of each margin.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        let is_smaller = ((other.0 | TOP_BITS) - self.0) & TOP_BITS;
        // All ones in each margin where that of `self` is no greater.
        let mask = is_smaller - (is_smaller >> 15);
        Self((self.0 & mask) | (other.0 & !mask))
    }

    /// Whether they share a pixel. They do unless a margin of one and the opposite margin of the
    /// other add up to the whole image.
    #[inline]
    pub fn touches(self, other: Self) -> bool {
        const ROOM: u64 = ((FAR as u64 - 1) * LOW_BITS) | TOP_BITS;
        let opposite_margins = other.0.rotate_left(32);
        (ROOM - opposite_margins - self.0) & TOP_BITS == TOP_BITS
    }

    pub fn intersection(self, other: Self) -> Self {
        match self.touches(other) {
            true => Self::new(&self.unpack().intersection(&other.unpack())),
            false => Self::NONE,
        }
    }
}
