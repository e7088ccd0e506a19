//! Which cell of a sheet shows at a time, for all the effects that have a `cell`.

use glam::{UVec2, Vec2};

use super::{Accepts, ParameterKind, Past};
use crate::{
    error::{Error, Result, check_count},
    geometry::Rect,
};

/// A clock that is this many seconds short of a frame counts as being on it, as with keyframes.
const ALLOWANCE: f64 = 5e-5;

/// An effect's parameters of these names.
pub(crate) struct Flipbook {
    pub grid: [u32; 2],
    pub frame: f32,
    pub frame_rate: f32,
    pub first_frame: u32,
    pub frame_count: Option<u32>,
    pub frame_loop: bool,
}

/// The [`Flipbook`] of a struct that has its parameters.
macro_rules! flipbook_of {
    ($effect:expr) => {
        $crate::effect::Flipbook {
            grid: $effect.grid,
            frame: $effect.frame,
            frame_rate: $effect.frame_rate,
            first_frame: $effect.first_frame,
            frame_count: $effect.frame_count,
            frame_loop: $effect.frame_loop,
        }
    };
}

impl Flipbook {
    pub const GRID: Accepts = Accepts::within(ParameterKind::Whole, 1.0, 1024.0).slider(1.0, 16.0);
    pub const FRAME: Accepts = Accepts::any(ParameterKind::Number).slider(0.0, 64.0);
    pub const RATE: Accepts = Accepts::any(ParameterKind::Number).slider(0.0, 60.0);
    pub const FIRST: Accepts = Accepts::positive(ParameterKind::Whole).slider(0.0, 64.0);
    pub const COUNT: Accepts = Accepts::within(ParameterKind::Whole, 1.0, 1.0e6).slider(1.0, 64.0);

    /// The part to show at `now`, of `cell` or else of a whole sheet of this size.
    #[inline]
    pub fn cell_at(
        &self,
        now: f64,
        past: &Past<'_>,
        cell: Option<Rect>,
        sheet: impl FnOnce() -> Option<UVec2>,
    ) -> Result<Option<Rect>> {
        if self.grid == [1, 1] {
            return Ok(cell);
        }
        let whole = || sheet().map(|size| Rect::from_corners(Vec2::ZERO, size.as_vec2()));
        let no_size = || Error::invalid("grid", "given a texture of known size, or a `cell`");
        let area = cell.or_else(whole).ok_or_else(no_size)?;
        let [columns, _] = self.grid;
        let frame = self.frame_at(now - self.start(now, past))?;
        let size = area.size() / UVec2::from(self.grid).as_vec2();
        let corner = area.min() + size * UVec2::new(frame % columns, frame / columns).as_vec2();
        Ok(Some(Rect::new(corner.x, corner.y, size.x, size.y)))
    }

    /// It starts whenever its layer does. One that loops runs on through the laps of its clip.
    fn start(&self, now: f64, past: &Past<'_>) -> f64 {
        let mut spans = past.spans(None, now);
        let start = spans.next().map_or(0.0, |[start, _]| start);
        let runs_on = self.frame_loop && spans.next().is_some_and(|[_, end]| end == start);
        if runs_on { 0.0 } else { start }
    }

    fn frame_at(&self, age: f64) -> Result<u32> {
        let cells = self.grid[0] * self.grid[1];
        check_count("first_frame", self.first_frame as usize, cells - 1)?;
        let left = cells - self.first_frame;
        let count = f64::from(self.frame_count.unwrap_or(left));
        check_count("frame_count", count as usize, left)?;
        // The sum allows for the rounding of a `frame` that keyframes gave.
        let played = f64::from(self.frame) + 1e-4 + (age + ALLOWANCE) * f64::from(self.frame_rate);
        let frame = match self.frame_loop {
            true => played.floor().rem_euclid(count),
            false => played.clamp(0.0, count - 1.0),
        };
        Ok(self.first_frame + frame as u32)
    }
}
