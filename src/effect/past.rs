//! What a scene or a clip knows of the time between two frames, for an effect that paints a canvas.

use glam::Vec2;

use crate::{
    error::{Error, Result, check_range, check_time},
    geometry::Rect,
    limits::MAX_COORDINATE,
};

/// Where a brush is at one time.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BrushPoint {
    /// On the clock that the effect is drawn with.
    pub time: f64,
    /// In the same units as the effect's rectangle.
    pub position: Vec2,
}

impl BrushPoint {
    /// At `position` at `time`.
    pub const fn new(time: f64, position: Vec2) -> Self {
        Self { time, position }
    }
}

/// A brush of a scene or a clip, whose whole way is known.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct BrushPath {
    /// In order of time.
    pub points: Vec<BrushPoint>,
    /// In texels. Without one it has the effect's.
    pub radius: Option<f64>,
    /// It paints from the first time until the second. Without them it always does.
    pub down: Option<[f64; 2]>,
}

impl BrushPath {
    /// One that follows `points`, and always paints.
    pub fn new(points: impl Into<Vec<BrushPoint>>) -> Self {
        Self { points: points.into(), ..Self::default() }
    }

    pub(crate) fn check(&self) -> Result<()> {
        let radius = self.radius.map(|radius| radius as f32);
        check_brush(&self.points, radius, self.down.unwrap_or_default())
    }
}

/// Refuses what no brush may have.
pub(crate) fn check_brush(path: &[BrushPoint], radius: Option<f32>, down: [f64; 2]) -> Result<()> {
    down.into_iter().try_for_each(|time| check_time("down", time))?;
    if let Some(radius) = radius {
        check_range("radius", radius, 0.0, MAX_COORDINATE)?;
    }
    for point in path {
        check_time("brush_path", point.time)?;
        check_position("brush_path", point.position)?;
    }
    if !path.is_sorted_by(|one, next| one.time <= next.time) {
        return Err(Error::invalid("brush_path", "in order of time"));
    }
    Ok(())
}

pub(crate) fn check_position(name: &str, position: Vec2) -> Result<()> {
    check_range(name, position.x, -MAX_COORDINATE, MAX_COORDINATE)?;
    check_range(name, position.y, -MAX_COORDINATE, MAX_COORDINATE)
}

/// What [`Definition::draw_with_past`](crate::Definition::draw_with_past) is told.
#[derive(Clone, Copy, Default)]
#[non_exhaustive]
pub struct Past<'a> {
    /// Its brushes, if it [needs](crate::Needs::brushes) some.
    pub brushes: &'a [BrushPath],
    /// The seconds after which the brushes begin again, in a clip that loops.
    pub period: Option<f64>,
    /// Its [rectangle](crate::ParameterRole::Rect) at any time, where that has keyframes.
    pub rect_at: Option<&'a dyn Fn(f64) -> Rect>,
}

impl std::fmt::Debug for Past<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Past").field("brushes", &self.brushes).finish_non_exhaustive()
    }
}
