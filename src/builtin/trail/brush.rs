//! Brushes, and where they are at the time of a step.

use glam::{DVec2, Vec2};

use crate::{
    effect::{BrushPath, BrushPoint, check_brush, check_position},
    error::Result,
    limits::MAX_TIME,
};

/// Where a brush is at `time`, on its way in a straight line.
fn position_between(from: BrushPoint, to: BrushPoint, time: f64) -> DVec2 {
    let share = share_between(from.time, to.time, time);
    from.position.as_dvec2().lerp(to.position.as_dvec2(), share)
}

/// How far `time` is from `start` to `end`, from 0 to 1.
pub(super) fn share_between(start: f64, end: f64, time: f64) -> f64 {
    if end > start { ((time - start) / (end - start)).clamp(0.0, 1.0) } else { 1.0 }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Motion<'a> {
    Lifted,
    At(Vec2),
    Along(&'a [BrushPoint]),
}

/// What paints a [`Trail`](crate::Trail). From frame to frame it is known by its place in the list.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Brush<'a> {
    motion: Motion<'a>,
    radius: Option<f32>,
    down: [f64; 2],
    /// The seconds after which its path and `down` begin again, as in a clip that loops.
    period: Option<f64>,
}

impl<'a> Brush<'a> {
    /// A brush that is at `position` now, in the same units as the trail's `rect`. It came in a straight line from where
    /// it was in the frame before, unless it was lifted.
    pub const fn at(position: Vec2) -> Self {
        Self::new(Motion::At(position))
    }

    /// A brush that follows `path`, which is in order of time, and rests at its two ends. On a
    /// blank canvas it has been painting since time 0, or for ever if the clock is negative.
    pub const fn along(path: &'a [BrushPoint]) -> Self {
        Self::new(Motion::Along(path))
    }

    /// A brush that paints nothing, and keeps its place in the list.
    pub const fn lifted() -> Self {
        Self::new(Motion::Lifted)
    }

    /// Its radius in texels. Default: the trail's `brush_radius`.
    pub const fn radius(self, radius: f32) -> Self {
        Self { radius: Some(radius), ..self }
    }

    /// Lifts it before `start` and after `end` on the host's clock. Default: never.
    pub const fn down(self, start: f64, end: f64) -> Self {
        Self { down: [start, end], ..self }
    }

    const fn new(motion: Motion<'a>) -> Self {
        Self { motion, radius: None, down: [-MAX_TIME, MAX_TIME], period: None }
    }

    /// A brush of a scene or a clip.
    pub(super) fn following(path: &'a BrushPath, period: Option<f64>) -> Self {
        let always_down = Self::along(&path.points);
        let radius = path.radius.map(|radius| radius as f32);
        Self { radius, down: path.down.unwrap_or(always_down.down), period, ..always_down }
    }

    pub(super) fn check(&self) -> Result<()> {
        match self.motion {
            Motion::Lifted => check_brush(&[], self.radius, self.down),
            Motion::At(position) => {
                check_brush(&[], self.radius, self.down).and(check_position("position", position))
            }
            Motion::Along(path) => check_brush(path, self.radius, self.down),
        }
    }
}

/// What is remembered of a brush from frame to frame.
#[derive(Clone, Copy, Default)]
pub(super) struct Stroke {
    last: Option<BrushPoint>,
    radius: Option<f32>,
    has_painted: bool,
}

impl Stroke {
    /// Where `brush`, as given at `now`, paints in the step at `time`, and with which radius.
    pub fn dab(&mut self, brush: &Brush<'_>, now: f64, time: f64) -> Option<(DVec2, Option<f32>)> {
        let time = brush.period.map_or(time, |period| time.rem_euclid(period));
        let dab = match brush.motion {
            _ if time < brush.down[0] || time > brush.down[1] => return None,
            Motion::At(position) => {
                (position_between(self.last?, BrushPoint::new(now, position), time), brush.radius)
            }
            Motion::Along(path) => {
                let next = path.partition_point(|point| point.time <= time);
                let before = path.get(next.saturating_sub(1))?;
                (position_between(*before, *path.get(next).unwrap_or(before), time), brush.radius)
            }
            // A tap between two steps still leaves its mark.
            Motion::Lifted if self.has_painted => return None,
            Motion::Lifted => (self.last?.position.as_dvec2(), self.radius),
        };
        self.has_painted = true;
        Some(dab)
    }

    /// Ends a frame.
    pub fn remember(&mut self, brush: &Brush<'_>, now: f64) {
        match brush.motion {
            Motion::At(position) => {
                self.last = Some(BrushPoint::new(now, position));
                self.radius = brush.radius;
            }
            _ if self.has_painted => *self = Self::default(),
            _ => {}
        }
    }
}
