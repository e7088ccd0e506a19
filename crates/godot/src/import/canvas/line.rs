//! `Line2D`, as a ribbon through its points.

use toml::Value as Toml;

use super::{WHITE, set_unless};
use crate::import::{
    Importer, Layer, Node, Result, Value, numbers, table,
    textures::{choice, color, curve, gradient},
};

/// The most `points` of a ribbon.
const MAX_POINTS: usize = 128;

impl Importer {
    pub(super) fn line(&mut self, node: &Node) -> Result<Option<Layer>> {
        let object = &node.object;
        let mut points = object.numbers("points").as_chunks::<2>().0.to_vec();
        if points.len() < 2 {
            return Ok(None);
        }
        let is_closed = object.flag("closed", false) && points.len() > 2;
        points.extend(is_closed.then_some(points[0]));
        if points.len() > MAX_POINTS {
            self.leave_out(node, format!("all but {MAX_POINTS} points of a line"));
            let pick = |index| points[index * (points.len() - 1) / (MAX_POINTS - 1)];
            points = (0..MAX_POINTS).map(pick).collect();
        }
        let mut layer = Layer::new("ribbon");
        layer.set("points", points.iter().map(|it| numbers(it)).collect::<Vec<_>>());

        let width = self.animated(node, "width", Value::Number(10.0), |it| {
            it.number().unwrap_or(0.0).max(0.0).into()
        });
        let taper = object.resource("width_curve").map(|it| {
            let mut taper = curve(it);
            taper.points.iter_mut().for_each(|point| point[1] = point[1].max(0.0));
            taper.to_toml()
        });
        layer.set("width", along(width, taper));
        // A gradient takes the place of the line's own colour.
        let colors = object.resource("gradient").map(|it| gradient(it).to_toml());
        let tint = self.own_color(node, colors.is_none().then_some("default_color"));
        set_unless(&mut layer, "color", along(tint, colors), color(WHITE));

        layer.set("joint", choice(object, "joint_mode", 0, &["miter", "bevel", "round"]));
        for (key, property) in [("start_cap", "begin_cap_mode"), ("end_cap", "end_cap_mode")] {
            let cap = choice(object, property, 0, &["flat", "square", "round"]);
            set_unless(&mut layer, key, if is_closed { "round" } else { cap }.into(), "flat");
        }
        // The modes are none, tiled and stretched.
        let mode = object.whole("texture_mode", 0);
        if let Some(texture) = object.resource("texture").filter(|_| mode != 0)
            && let Some(texture) = self.canvas_texture(node, texture)?
        {
            if mode == 1 {
                let length = object.number("width", 10.0) * texture.size[0] / texture.size[1];
                layer.set("tile_length", length.max(1e-3));
                if texture.value.get("repeat").is_some_and(Toml::is_str) {
                    self.leave_out(node, "the mirroring of a line's tiles");
                }
            }
            layer.set("sprite", texture.value);
        }
        Ok(Some(layer))
    }
}

/// A value or its keyframes, times a curve along the ribbon.
fn along(value: Toml, curve: Option<Toml>) -> Toml {
    match (value, curve) {
        (value, None) => value,
        (Toml::Table(mut keys), Some(curve)) => {
            keys.insert("over_length".into(), curve);
            keys.into()
        }
        (value, Some(curve)) => table([("value", value), ("over_length", curve)]),
    }
}
