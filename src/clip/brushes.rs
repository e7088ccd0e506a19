//! The brushes of a trail in a scene or a clip, whose past is known.

use super::keyframes::Keyframes;
use crate::{
    builtin::{Brush, BrushPoint, Trail},
    draw::Painter,
    effect::ParameterKind,
    error::{Result, check_count},
    geometry::Rect,
    limits::MAX_BRUSHES,
};

#[derive(Clone, Debug, Default)]
pub(crate) struct ScriptedBrush {
    pub path: Vec<BrushPoint>,
    pub radius: Option<f64>,
    pub down: Option<[f64; 2]>,
}

impl ScriptedBrush {
    pub fn brush(&self) -> Brush<'_> {
        let brush = Brush::along(&self.path);
        let brush = self.radius.map_or(brush, |radius| brush.radius(radius as f32));
        self.down.map_or(brush, |[start, end]| brush.down(start, end))
    }
}

/// What a trail's steps between two frames need besides its brushes.
#[derive(Clone, Copy, Default)]
pub(crate) struct TrailPast<'a> {
    pub rect: Option<&'a Keyframes>,
    /// The seconds after which all of it begins again.
    pub period: Option<f64>,
}

pub(super) fn draw_trail(
    painter: &mut Painter<'_>,
    trail: Trail<'static>,
    scripted: &[ScriptedBrush],
    TrailPast { rect, period }: TrailPast<'_>,
) -> Result<()> {
    check_count("brushes", scripted.len(), MAX_BRUSHES)?;
    let mut brushes = [Brush::lifted(); MAX_BRUSHES as usize];
    for (brush, scripted) in brushes.iter_mut().zip(scripted) {
        *brush = scripted.brush();
        brush.period = period;
    }
    let trail = trail.brushes(&brushes[..scripted.len()]);
    let Some(keyframes) = rect else { return trail.draw_along(painter, None) };
    let rect_at = |time: f64| {
        let time = period.map_or(time, |period| time.rem_euclid(period));
        let mut numbers = keyframes.at(time, ParameterKind::Rect);
        let [x, y, width, height] = std::array::from_fn(|_| numbers.next().unwrap_or(0.0) as f32);
        Rect::new(x, y, width, height)
    };
    trail.draw_along(painter, Some(&rect_at))
}
