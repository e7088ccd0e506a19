//! The brushes of a `kind = "trail"`.

use glam::Vec2;

use super::{Result, keyframes::Keyframes, source::Node};
use crate::{
    builtin::{Brush, BrushPoint, Trail},
    draw::{Effect, Painter},
    effect::ParameterKind,
    error::check_count,
    geometry::Rect,
    limits::MAX_BRUSHES,
};

#[derive(Debug, Default)]
pub(super) struct SceneBrush {
    pub path: Vec<BrushPoint>,
    pub radius: Option<f64>,
    pub down: Option<[f64; 2]>,
}

pub(super) const KEYS: [&str; 2] = ["brush_path", "brushes"];

/// Reads those keys from an effect's table.
pub(super) fn read(table: Node<'_>) -> Result<Vec<SceneBrush>> {
    let mut brushes = Vec::new();
    let mut add = |node: Node<'_>, brush: SceneBrush| {
        node.blame(check_count("brushes", brushes.len() + 1, MAX_BRUSHES))?;
        node.blame(brushes.push_mut(brush).brush().check())
    };
    if let Some(node) = table.get("brush_path") {
        add(node, SceneBrush { path: path(node)?, ..SceneBrush::default() })?;
    }
    let listed = table.get("brushes").map(|list| list.list("a list of tables")).transpose()?;
    for node in listed.into_iter().flatten() {
        node.allow(&["path", "radius", "down"])?;
        let brush = SceneBrush {
            path: path(node.require("path")?)?,
            radius: node.get("radius").map(|it| it.number("a number")).transpose()?,
            down: node.get("down").map(|it| it.numbers("[start, end]")).transpose()?,
        };
        add(node, brush)?;
    }
    Ok(brushes)
}

fn path(node: Node<'_>) -> Result<Vec<BrushPoint>> {
    const FORM: &str = "a list of [time, x, y]";
    let point = |[time, x, y]: [f64; 3]| BrushPoint::new(time, Vec2::new(x as f32, y as f32));
    node.list(FORM)?.map(|item| item.numbers(FORM).map(point)).collect()
}

impl SceneBrush {
    fn brush(&self) -> Brush<'_> {
        let brush = Brush::along(&self.path);
        let brush = self.radius.map_or(brush, |radius| brush.radius(radius as f32));
        self.down.map_or(brush, |[start, end]| brush.down(start, end))
    }
}

/// A trail with what a scene knows of its past, which the steps between two frames need.
pub(super) struct SceneTrail<'a> {
    pub trail: Trail<'static>,
    pub brushes: &'a [SceneBrush],
    pub rect: Option<&'a Keyframes>,
}

impl Effect for SceneTrail<'_> {
    fn draw(&self, painter: &mut Painter<'_>) -> crate::error::Result<()> {
        let mut brushes = [Brush::lifted(); MAX_BRUSHES as usize];
        brushes.iter_mut().zip(self.brushes).for_each(|(slot, given)| *slot = given.brush());
        let trail = self.trail.brushes(&brushes[..self.brushes.len()]);
        match self.rect {
            Some(keyframes) => trail.draw_along(painter, Some(&|time| rect_at(keyframes, time))),
            None => trail.draw(painter),
        }
    }
}

fn rect_at(keyframes: &Keyframes, time: f64) -> Rect {
    let mut numbers = keyframes.at(time, ParameterKind::Rect);
    let [x, y, width, height] = std::array::from_fn(|_| numbers.next().unwrap_or(0.0) as f32);
    Rect::new(x, y, width, height)
}
