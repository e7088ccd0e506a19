//! The brushes that paint a trail.

use ashfx::{
    Brush, BrushPoint,
    limits::{MAX_BRUSHES, MAX_TIME},
};
use bytemuck::CheckedBitPattern;

use crate::{
    boundary::{array, choice},
    error::{AshfxResult, Failure, Outcome},
    growable::{init, read_array},
    values::{AshfxVec2, Bool32},
};

/// How a brush moves.
#[derive(Clone, Copy, CheckedBitPattern)]
#[repr(u32)]
pub enum AshfxMotion {
    /// It is at `position` now, and came in a straight line from where it was in the frame before,
    /// unless it was lifted.
    At = 0,
    /// It follows `path`, and rests at its two ends. On a blank canvas it has been painting since
    /// time 0, or for ever if the clock is negative.
    Along = 1,
    /// It paints nothing, and keeps its place in the array.
    Lifted = 2,
}

/// `AshfxMotion` in the header, before it is checked.
pub type RawMotion = u32;

/// Where a brush is at one time.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct AshfxBrushPoint {
    /// On your clock.
    time: f64,
    /// In viewport pixels.
    position: AshfxVec2,
}

/// What paints a trail.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct AshfxBrush {
    struct_size: u32,
    /// Says whether `position` or `path` is used.
    motion: RawMotion,
    /// In viewport pixels.
    position: AshfxVec2,
    /// Whether `radius` takes the place of the trail's `brush_radius`.
    has_radius: Bool32,
    /// In texels.
    radius: f32,
    /// The length of `path`.
    path_count: u32,
    /// In order of time.
    path: *const AshfxBrushPoint,
    /// It is lifted before the first of these times and after the second. By default it never is.
    down: [f64; 2],
}

growable!(AshfxBrush ends with down);

impl Default for AshfxBrush {
    fn default() -> Self {
        // SAFETY: a growable struct is valid whatever its bytes are.
        Self { down: [-MAX_TIME, MAX_TIME], ..unsafe { std::mem::zeroed() } }
    }
}

impl AshfxBrush {
    fn to_brush(self, path: &[BrushPoint]) -> Outcome<Brush<'_>> {
        let brush = match choice(self.motion, "motion")? {
            AshfxMotion::At => Brush::at(self.position.into()),
            AshfxMotion::Along => Brush::along(path),
            AshfxMotion::Lifted => Brush::lifted(),
        };
        let brush = brush.down(self.down[0], self.down[1]);
        Ok(if self.has_radius.get() { brush.radius(self.radius) } else { brush })
    }
}

/// Converts the brushes of a call. It keeps its memory, so that a steady frame does not allocate.
#[derive(Default)]
pub(crate) struct BrushReader {
    brushes: Vec<AshfxBrush>,
    /// All their paths, one after another.
    points: Vec<BrushPoint>,
}

impl BrushReader {
    /// The first `count` of the result are the host's.
    ///
    /// # Safety
    ///
    /// `brushes` and their paths follow the pointer rules.
    pub unsafe fn read(
        &mut self,
        brushes: *const AshfxBrush,
        count: u32,
    ) -> Outcome<[Brush<'_>; MAX_BRUSHES as usize]> {
        if count > MAX_BRUSHES {
            let message = format!("`count` is {count}, but must be from 0 to {MAX_BRUSHES}");
            return Err(Failure::new(AshfxResult::OutOfRange, message));
        }
        // SAFETY: the caller's promise.
        unsafe { read_array(brushes, count, "brushes", &mut self.brushes) }?;
        self.points.clear();
        for brush in &self.brushes {
            // SAFETY: the caller's promise.
            let path = unsafe { array(brush.path, brush.path_count as usize, "path") }?;
            self.points.extend(path.iter().map(|it| BrushPoint::new(it.time, it.position.into())));
        }

        let mut converted = [Brush::lifted(); MAX_BRUSHES as usize];
        let mut rest = self.points.as_slice();
        for (slot, brush) in converted.iter_mut().zip(&self.brushes) {
            let path = rest.split_off(..brush.path_count as usize).unwrap_or_default();
            *slot = brush.to_brush(path)?;
        }
        Ok(converted)
    }
}

/// Fills in the defaults.
#[doc = pointer_rules!()]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ashfx_brush_init(out: *mut AshfxBrush, struct_size: usize) -> AshfxResult {
    // SAFETY: the caller's promises.
    unsafe { init("ashfx_brush_init", out, struct_size) }
}
