//! `Curve`, `CurveTexture` and `CurveXYZTexture`.

use super::{
    Texture,
    simplify::{around, baked, between},
};
use crate::import::{Object, numbers, table};

/// How far the straight pieces may be from the curve, as a share of its greatest value.
const TOLERANCE: f64 = 0.002;

/// Places from 0 to 1 with their values, and straight lines between. There is at least one.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Curve {
    pub points: Vec<[f64; 2]>,
}

impl Curve {
    pub fn constant(value: f64) -> Self {
        Self { points: vec![[0.0, value]] }
    }

    pub fn at(&self, place: f64) -> f64 {
        let [from, to] = around(&self.points, place, |it| it[0])
            .map(|index| (self.points[index][0], [self.points[index][1]]));
        between(from, to, place)[0]
    }

    pub fn to_toml(&self) -> toml::Value {
        self.points.iter().map(|point| numbers(point)).collect::<Vec<_>>().into()
    }
}

/// One of Godot's points, with the slopes on its two sides.
struct Knot {
    place: f64,
    value: f64,
    left: f64,
    right: f64,
}

/// A `Curve`, or that of a `CurveTexture`. Of a `CurveXYZTexture` it is the x.
pub(crate) fn curve(object: &Object) -> Curve {
    match object.class.as_str() {
        // A particle material fills an empty texture with a level curve.
        "CurveTexture" => object.resource("curve").map_or(Curve::constant(1.0), |it| bake(it)),
        "CurveXYZTexture" => axis(object, "curve_x"),
        "Curve" => bake(object),
        _ => Curve::constant(1.0),
    }
}

/// The three of a `CurveXYZTexture`, or else one curve for all the axes.
pub(crate) fn curves_xyz(object: &Object) -> [Curve; 3] {
    match object.class.as_str() {
        "CurveXYZTexture" => ["curve_x", "curve_y", "curve_z"].map(|name| axis(object, name)),
        _ => [(); 3].map(|()| curve(object)),
    }
}

fn axis(texture: &Object, name: &str) -> Curve {
    texture.resource(name).map_or(Curve::constant(0.0), |it| bake(it))
}

pub(super) fn texture(texture: &Object, size: [f64; 2]) -> Texture {
    let by_axis = |curves: [Curve; 3]| {
        table(["x", "y", "z"].into_iter().zip(curves.iter().map(Curve::to_toml)))
    };
    let curves = match texture.class.as_str() {
        "CurveXYZTexture" => by_axis(curves_xyz(texture)),
        _ if texture.whole("texture_mode", 0) == 1 => {
            by_axis([axis(texture, "curve"), Curve::constant(0.0), Curve::constant(0.0)])
        }
        _ => axis(texture, "curve").to_toml(),
    };
    Texture::whole(table([("curve", curves), ("size", numbers(&size))]), size)
}

fn bake(curve: &Object) -> Curve {
    // Each point is its position, two slopes, and two modes that only the editor needs.
    let knot = |fields: &[crate::import::Value; 5]| {
        let [place, value] = fields[0].vector([0.0; 2]);
        let [left, right] = [1, 2].map(|index| fields[index].number().unwrap_or(0.0));
        Knot { place, value, left, right }
    };
    let mut knots: Vec<_> = curve.list("_data").as_chunks().0.iter().map(knot).collect();
    knots.retain(|it| [it.place, it.value, it.left, it.right].iter().all(|it| it.is_finite()));
    knots.sort_by(|a, b| a.place.total_cmp(&b.place));
    if knots.is_empty() {
        return Curve::constant(0.0);
    }
    let greatest = knots.iter().map(|it| it.value.abs()).fold(1e-3, f64::max);
    let corners = knots.iter().map(|it| it.place);
    let points = baked(corners, |place| [sample(&knots, place)], TOLERANCE * greatest);
    Curve { points: points.into_iter().map(|(place, [value])| [place, value]).collect() }
}

/// Each piece is a cubic Bézier curve whose handles are a third of the way along.
fn sample(knots: &[Knot], place: f64) -> f64 {
    let [from, to] = around(knots, place, |it| it.place).map(|index| &knots[index]);
    let width = to.place - from.place;
    if width <= 0.0 {
        return from.value;
    }
    let (out, into) = (from.value + from.right * width / 3.0, to.value - to.left * width / 3.0);
    let t = (place - from.place) / width;
    let s = 1.0 - t;
    s * s * s * from.value + 3.0 * s * t * (s * out + t * into) + t * t * t * to.value
}
