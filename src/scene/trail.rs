//! `kind = "trail"`: its canvas and its brushes.

use glam::{UVec2, Vec2};

use super::{Result, source::Node};
use crate::{
    builtin::{Brush, BrushPoint, Trail},
    draw::{Effect, Painter},
    error::{check_count, check_range},
    limits::{MAX_BRUSHES, MAX_CANVAS_SIZE},
};

#[derive(Debug, Default)]
pub(super) struct SceneBrush {
    pub path: Vec<BrushPoint>,
    pub radius: Option<f64>,
    pub down: Option<[f64; 2]>,
}

#[derive(Debug)]
pub(super) struct SceneTrail {
    pub trail: Trail<'static>,
    pub resolution: UVec2,
    pub brushes: Vec<SceneBrush>,
}

impl SceneTrail {
    pub const KEYS: [&str; 3] = ["resolution", "brush_path", "brushes"];

    /// Reads those keys from an effect's table, once the trail has its `rect`.
    pub fn read(&mut self, table: Node<'_>) -> Result<()> {
        self.resolution = match table.get("resolution") {
            Some(node) => node.whole_numbers("[width, height]", 1, MAX_CANVAS_SIZE)?.into(),
            None => {
                let (size, key) = (self.natural_resolution(), table.get("rect").unwrap_or(table));
                key.blame(check_range("rect", size.max_element(), 0, MAX_CANVAS_SIZE))?;
                size
            }
        };
        if let Some(node) = table.get("brush_path") {
            self.add(node, SceneBrush { path: path(node)?, ..SceneBrush::default() })?;
        }
        let Some(list) = table.get("brushes") else { return Ok(()) };
        for node in list.list("a list of tables")? {
            node.allow(&["path", "radius", "down"])?;
            let brush = SceneBrush {
                path: path(node.require("path")?)?,
                radius: node.get("radius").map(|it| it.number("a number")).transpose()?,
                down: node.get("down").map(|it| it.numbers("[start, end]")).transpose()?,
            };
            self.add(node, brush)?;
        }
        Ok(())
    }

    /// One texel for each pixel of `rect`.
    pub fn natural_resolution(&self) -> UVec2 {
        self.trail.rect.size.round().as_uvec2().max(UVec2::ONE)
    }

    fn add(&mut self, node: Node<'_>, brush: SceneBrush) -> Result<()> {
        node.blame(check_count("brushes", self.brushes.len() + 1, MAX_BRUSHES))?;
        node.blame(self.brushes.push_mut(brush).brush().check())
    }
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

impl Effect for SceneTrail {
    fn draw(&self, painter: &mut Painter<'_>) -> crate::error::Result<()> {
        let mut brushes = [Brush::lifted(); MAX_BRUSHES as usize];
        brushes.iter_mut().zip(&self.brushes).for_each(|(slot, given)| *slot = given.brush());
        self.trail.brushes(&brushes[..self.brushes.len()]).draw(painter)
    }
}
