//! `Gradient`, `GradientTexture1D` and `GradientTexture2D`.

use ashfx_shader::limits::MAX_COLOR;

use super::{
    Texture, choice,
    simplify::{MAX_POINTS, Point, around, baked, between},
};
use crate::import::{Object, numbers, table};

/// How far the straight pieces may be from the gradient: half a step of 8 bits.
const TOLERANCE: f64 = 0.002;

const BLACK: [f64; 4] = [0.0, 0.0, 0.0, 1.0];

/// Places from 0 to 1 with their colours, as a clip mixes them. There is at least one.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Gradient {
    pub points: Vec<(f64, [f64; 4])>,
    pub is_stepped: bool,
}

impl Gradient {
    pub fn at(&self, place: f64) -> [f64; 4] {
        let [from, to] = around(&self.points, place, |it| it.0).map(|index| self.points[index]);
        if self.is_stepped { from.1 } else { between(from, to, place) }
    }

    pub fn to_toml(&self) -> toml::Value {
        let point = |&(place, it): &Point<4>| toml::Value::from(vec![place.into(), color(it)]);
        let points = self.points.iter().map(point).collect::<Vec<_>>().into();
        if self.is_stepped { table([("points", points), ("stepped", true.into())]) } else { points }
    }
}

/// A colour, within the range that a clip takes.
pub(crate) fn color(color: [f64; 4]) -> toml::Value {
    numbers(&limited(color, MAX_COLOR.into()))
}

fn limited([red, green, blue, alpha]: [f64; 4], brightest: f64) -> [f64; 4] {
    let within = |it: f64, most: f64| if it > 0.0 { it.min(most) } else { 0.0 };
    [within(red, brightest), within(green, brightest), within(blue, brightest), within(alpha, 1.0)]
}

/// A `Gradient`, or what a particle reads from a gradient texture: its top row.
pub(crate) fn gradient(object: &Object) -> Gradient {
    if object.class == "Gradient" {
        return bake(object, MAX_COLOR.into());
    }
    let Some(colors) = of_texture(object) else {
        return Gradient { points: vec![(0.0, [1.0; 4])], is_stepped: false };
    };
    let fill = Fill::of(object);
    if fill == Fill::LEVEL {
        return colors;
    }
    let points = baked(std::iter::empty(), |x| colors.at(fill.place_at(x)), TOLERANCE);
    Gradient { points, is_stepped: false }
}

/// A texture has 8 bits a channel, unless it asks for more.
fn of_texture(texture: &Object) -> Option<Gradient> {
    let brightest = if texture.flag("use_hdr", false) { MAX_COLOR.into() } else { 1.0 };
    Some(bake(texture.resource("gradient")?, brightest))
}

pub(super) fn texture(texture: &Object, size: [f64; 2]) -> Option<Texture> {
    let mut keys = vec![("gradient", of_texture(texture)?.to_toml()), ("size", numbers(&size))];
    let fill = Fill::of(texture);
    if fill != Fill::LEVEL {
        keys.extend([("fill", fill.shape.into()), ("extend", fill.extend.into())]);
        keys.extend([("from", numbers(&fill.from)), ("to", numbers(&fill.to))]);
    }
    Some(Texture::whole(table(keys), size))
}

/// How a texture lays out its gradient, in a clip's words.
#[derive(PartialEq)]
struct Fill {
    shape: &'static str,
    extend: &'static str,
    from: [f64; 2],
    to: [f64; 2],
}

impl Fill {
    const LEVEL: Self = Self { shape: "linear", extend: "clamp", from: [0.0; 2], to: [1.0, 0.0] };

    fn of(texture: &Object) -> Self {
        Self {
            shape: choice(texture, "fill", 0, &["linear", "radial", "square"]),
            extend: choice(texture, "repeat", 0, &["clamp", "repeat", "mirror"]),
            from: texture.vector("fill_from", Self::LEVEL.from),
            to: texture.vector("fill_to", Self::LEVEL.to),
        }
    }

    /// The gradient's place at `x` in the top row.
    fn place_at(&self, x: f64) -> f64 {
        let [x, y] = [x - self.from[0], -self.from[1]];
        let [across, down] = [self.to[0] - self.from[0], self.to[1] - self.from[1]];
        let place = match self.shape {
            "radial" => x.hypot(y) / across.hypot(down),
            "square" => x.abs().max(y.abs()) / across.abs().max(down.abs()),
            _ => (x * across + y * down) / (across * across + down * down),
        };
        match self.extend {
            _ if !place.is_finite() => 0.0,
            "repeat" => place.rem_euclid(1.0),
            "mirror" => 1.0 - (place.rem_euclid(2.0) - 1.0).abs(),
            _ => place,
        }
    }
}

fn bake(gradient: &Object, brightest: f64) -> Gradient {
    let or = |name, default| gradient.get(name).map_or(default, |it| it.numbers());
    let places = or("offsets", &[0.0, 1.0]).iter().copied();
    let colors = or("colors", &[0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0, 1.0]).as_chunks().0;
    let mut stops: Vec<Point<4>> = places.zip(colors.iter().copied()).collect();
    stops.retain(|it| it.0.is_finite());
    stops.sort_by(|a, b| a.0.total_cmp(&b.0));
    if stops.is_empty() {
        stops.push((0.0, BLACK));
    }
    let mode = gradient.whole("interpolation_mode", 0);
    let space = gradient.whole("interpolation_color_space", 0);
    let (is_stepped, is_cubic) = (mode == 1, mode == 2);
    let fits =
        |&(place, it): &Point<4>| (0.0..=1.0).contains(&place) && limited(it, brightest) == it;
    let is_straight = is_stepped || (!is_cubic && space == 0);
    if is_straight && stops.len() <= MAX_POINTS && stops.iter().all(fits) {
        return Gradient { points: stops, is_stepped };
    }
    let at = |place| {
        let [from, to] = around(&stops, place, |it| it.0);
        if from == to || is_stepped {
            return limited(stops[from].1, brightest);
        }
        let [before, start, end, after] =
            [from.saturating_sub(1), from, to, (to + 1).min(stops.len() - 1)]
                .map(|index| into_space(stops[index].1, space));
        let t = (place - stops[from].0) / (stops[to].0 - stops[from].0);
        let mixed = std::array::from_fn(|it| match is_cubic {
            true => catmull_rom([before[it], start[it], end[it], after[it]], t),
            false => start[it] + (end[it] - start[it]) * t,
        });
        limited(out_of_space(mixed, space), brightest)
    };
    Gradient { points: baked(stops.iter().map(|it| it.0), at, TOLERANCE), is_stepped: false }
}

fn catmull_rom([a, b, c, d]: [f64; 4], t: f64) -> f64 {
    b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)))
}

// The colour spaces are 0 for sRGB, 1 for linear light and 2 for Oklab. Oklab is a matrix on the
// cube roots of the cones' responses, and mixing commutes with a matrix, so the roots will do.
const TO_CONES: [[f64; 3]; 3] = [
    [0.412_221_47, 0.536_332_54, 0.051_445_99],
    [0.211_903_50, 0.680_699_55, 0.107_396_96],
    [0.088_302_46, 0.281_718_84, 0.629_978_70],
];
const FROM_CONES: [[f64; 3]; 3] = [
    [4.076_741_66, -3.307_711_59, 0.230_969_93],
    [-1.268_438_00, 2.609_757_40, -0.341_319_40],
    [-0.004_196_09, -0.703_418_61, 1.707_614_70],
];

fn times(matrix: [[f64; 3]; 3], [x, y, z]: [f64; 3]) -> [f64; 3] {
    matrix.map(|row| row[0] * x + row[1] * y + row[2] * z)
}

pub(super) fn to_linear(encoded: f64) -> f64 {
    if encoded < 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) }
}

fn into_space(color @ [red, green, blue, alpha]: [f64; 4], space: i64) -> [f64; 4] {
    let light = [red, green, blue].map(to_linear);
    let [x, y, z] = match space {
        1 => light,
        2 => times(TO_CONES, light).map(f64::cbrt),
        _ => return color,
    };
    [x, y, z, alpha]
}

fn out_of_space(color @ [x, y, z, alpha]: [f64; 4], space: i64) -> [f64; 4] {
    let encode =
        |it: f64| if it < 0.003_130_8 { it * 12.92 } else { 1.055 * it.powf(1.0 / 2.4) - 0.055 };
    let light = match space {
        1 => [x, y, z],
        2 => times(FROM_CONES, [x, y, z].map(|it| it.powi(3))),
        _ => return color,
    };
    let [red, green, blue] = light.map(encode);
    [red, green, blue, alpha]
}
