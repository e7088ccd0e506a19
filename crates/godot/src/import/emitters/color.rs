//! A particle's colour, which holds the same numbers as Godot's `COLOR`.

use std::f64::consts::TAU;

use toml::Value as Toml;

use super::{
    Emitter,
    varied::{MAX_POINTS, Varied, lives},
};
use crate::import::{
    Importer, Layer, Value,
    textures::{self, Curve, Gradient},
};

type Color = [f64; 4];
const WHITE: Color = [1.0; 4];

impl Emitter<'_> {
    pub(super) fn set_color(&self, importer: &mut Importer, layer: &mut Layer) {
        let gradient = |name| self.process.resource(name).map(|it| textures::gradient(it));
        let (mut ramp, mut palette) = (gradient("color_ramp"), gradient("color_initial_ramp"));
        let hue = self.varied("hue_variation", 0.0);
        // On a CPU node it is multiplied by a curve that is 0 if there is none.
        let base = if hue.is_zero() || (!self.is_gpu && hue.curve.is_none()) {
            importer.animated_in(self.process, "color", Value::Numbers(WHITE.into()), |color| {
                self.base_color(color.numbers()).to_vec().into()
            })
        } else {
            self.bake_hue(layer, hue, &mut ramp, &mut palette);
            WHITE.to_vec().into()
        };

        let mut table = match base {
            Toml::Table(keys) => keys,
            white if white == Toml::from(WHITE.to_vec()) => toml::Table::new(),
            plain if ramp.is_none() && palette.is_none() => {
                layer.set("color", plain);
                toml::Table::new()
            }
            plain => toml::Table::from_iter([("value".to_owned(), plain)]),
        };
        table.extend(ramp.map(|ramp| ("over_life".into(), ramp.to_toml())));
        table.extend(palette.map(|palette| ("palette".into(), palette.to_toml())));
        if !table.is_empty() {
            layer.set("color", table);
        }
        if let Some(alpha) = self.curve("alpha_curve") {
            layer.set("alpha", Varied::constant(1.0).with_curve(Some(alpha)));
        }
        if let Some(emission) = self.curve("emission_curve") {
            let points = emission.points.iter().map(|&[life, it]| [life, 1.0 + it]).collect();
            layer.set("brightness", Varied::constant(1.0).with_curve(Some(Curve { points })));
        }
    }

    /// A process material's is decoded from sRGB, even in 2D. Ramps and a CPU node's colour are not.
    fn base_color(&self, numbers: &[f64]) -> Color {
        let [r, g, b, a] = numbers.try_into().unwrap_or(WHITE).map(|it| it.max(0.0));
        let decoded = |it: f64| match self.is_gpu {
            true if it < 0.04045 => it / 12.92,
            true => ((it + 0.055) / 1.055).powf(2.4),
            false => it,
        };
        [decoded(r), decoded(g), decoded(b), a.min(1.0)]
    }

    /// Godot's turn of hue is not a clip's, and tints even white. So the gradients take as much of it
    /// as they can, with the base colour.
    fn bake_hue(
        &self,
        layer: &mut Layer,
        hue: Varied,
        ramp: &mut Option<Gradient>,
        palette: &mut Option<Gradient>,
    ) {
        let base = self.base_color(self.process.numbers("color"));
        let baked = |source: Option<&Gradient>, turns_at: &dyn Fn(f64) -> f64, is_even: bool| {
            let places: Vec<f64> = match source {
                Some(source) if !is_even => source.points.iter().map(|it| it.0).collect(),
                _ => lives(MAX_POINTS).collect(),
            };
            let color_at = |place: f64| {
                let own = source.map_or(WHITE, |it| it.at(place));
                turn_hue([0, 1, 2, 3].map(|index| base[index] * own[index]), turns_at(place))
            };
            let points = places.into_iter().map(|place| (place, color_at(place))).collect();
            Some(Gradient { points, is_stepped: source.is_some_and(|it| it.is_stepped) })
        };
        if ramp.is_none() && hue.curve.is_none() {
            *palette = baked(palette.as_ref(), &|pick| hue.low + pick * (hue.high - hue.low), true);
            return;
        }
        *ramp = baked(ramp.as_ref(), &|life| hue.mean_at(life), hue.curve.is_some());
        let degrees = 180.0 * (hue.high - hue.low);
        super::set_unless_zero(
            layer,
            "hue",
            Varied { low: -degrees, high: degrees, curve: hue.curve },
        );
    }
}

/// As Godot does it, which is with the transpose of the usual turn in YIQ.
fn turn_hue([r, g, b, alpha]: Color, turns: f64) -> Color {
    const LUMA: [f64; 3] = [0.299, 0.587, 0.114];
    const ACROSS: [[f64; 3]; 3] =
        [[0.168, -0.328, 1.25], [0.33, 0.035, -1.05], [-0.497, 0.292, -0.203]];
    let (sine, cosine) = (TAU * turns).sin_cos();
    let [red, green, blue] = [0, 1, 2].map(|index| {
        let (fixed, [x, y, z]) = (LUMA[index] * (r + g + b), ACROSS[index]);
        (fixed + cosine * ([r, g, b][index] - fixed) + sine * (x * r + y * g + z * b)).max(0.0)
    });
    [red, green, blue, alpha]
}
