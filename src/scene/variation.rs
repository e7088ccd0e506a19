//! Random ranges, curves and gradients, from TOML and back.

use glam::{DVec4, Vec4};
use toml::{Table, Value};

use super::{error::Result, toml_file::Node};
use crate::{
    curve::{Curve, Gradient},
    effect::{Parameter, ParameterKind, Variation, Varies},
    error::{Error, as_typed},
};

const AXES: [&str; 3] = ["x", "y", "z"];

/// The keys that a parameter's table may have besides those of its value.
pub(super) fn keys_of(parameter: &Parameter) -> Vec<&'static str> {
    if parameter.varies() == Varies::No {
        return Vec::new();
    }
    let palette = (parameter.kind() == ParameterKind::Rgba).then_some("palette");
    ["value", "random"].into_iter().chain(parameter.varies().curve_key()).chain(palette).collect()
}

/// From the table of a parameter that may vary.
pub(super) fn read(table: Node<'_>, parameter: &Parameter) -> Result<Variation> {
    let mut variation = Variation::default();
    if let Some(node) = table.get("random") {
        const FORM: &str = "[low, high]";
        let [low, high] = node.list(FORM)?.collect::<Vec<_>>()[..] else {
            return Err(node.must_be(FORM));
        };
        let end = |node: Node<'_>| node.named(table.key).value(parameter);
        variation.random = Some([end(low)?, end(high)?]);
    }
    if let Some(node) = parameter.varies().curve_key().and_then(|key| table.get(key)) {
        match parameter.kind() {
            ParameterKind::Rgba => variation.gradient = Some(read_gradient(node)?),
            kind => variation.curves = read_curves(node, kind.components())?,
        }
    }
    variation.palette = table.get("palette").map(read_gradient).transpose()?;
    Ok(variation)
}

/// The points of a curve or a gradient, with their values still to be read.
struct Points<'a> {
    node: Node<'a>,
    points: Vec<(f32, Node<'a>)>,
    is_stepped: bool,
}

impl<'a> Points<'a> {
    fn read(node: Node<'a>, form: &str) -> Result<Self> {
        let mut this = Self { node, points: Vec::new(), is_stepped: false };
        let mut list = node;
        if node.is_table() {
            node.allow(&["points", "stepped"])?;
            list = node.require("points")?.named(node.key);
            this.is_stepped = node.get("stepped").map_or(Ok(false), |it| it.toggle())?;
        }
        for point in list.list(form)? {
            let [place, value] = point.list(form)?.collect::<Vec<_>>()[..] else {
                return Err(point.must_be(form));
            };
            this.points.push((place.number(form)? as f32, value));
        }
        Ok(this)
    }

    fn with_values<T>(&self, value: impl Fn(Node<'a>) -> Result<T>) -> Result<Vec<(f32, T)>> {
        self.points.iter().map(|&(place, node)| Ok((place, value(node)?))).collect()
    }

    /// Gives an error the key, and the line of its point.
    fn blame<T>(&self, result: crate::error::Result<T>) -> Result<T> {
        result.map_err(|cause| {
            let point = match cause {
                Error::BadCurve { point, .. } => self.points.get(point - 1).map(|(_, node)| node),
                _ => None,
            };
            point.unwrap_or(&self.node).error(format!("`{}`: {cause}", self.node.key))
        })
    }
}

/// One curve, or one for each of up to `axes`.
pub(super) fn read_curves(node: Node<'_>, axes: usize) -> Result<Vec<Curve>> {
    if axes > 1 && AXES.iter().any(|axis| node.get(axis).is_some()) {
        node.allow(&AXES[..axes])?;
        let of_axis = |axis| node.get(axis).map_or(Ok(Curve::ONE), |it| Ok(read_curves(it, 1)?[0]));
        return AXES[..axes].iter().copied().map(of_axis).collect();
    }
    let form = match axes {
        1 => "a list of [place, number]",
        _ => "a list of [place, number], or with a number for each axis",
    };
    let points = Points::read(node, form)?;
    let vectors = points.with_values(|value| match value.list(form) {
        Ok(numbers) => numbers.map(|number| number.number(form)).collect(),
        Err(_) => Ok(vec![value.number(form)?]),
    })?;
    if vectors.iter().any(|(_, numbers)| !(1..=axes).contains(&numbers.len())) {
        return Err(node.must_be(form));
    }
    let count = vectors.iter().map(|(_, numbers)| numbers.len()).max().unwrap_or(1);
    let of_axis = |axis: usize| {
        let numbers = vectors.iter().map(|(place, it)| (*place, it[axis % it.len()] as f32));
        let curve = points.blame(Curve::new(numbers))?;
        Ok(if points.is_stepped { curve.stepped() } else { curve })
    };
    (0..count).map(of_axis).collect()
}

pub(super) fn read_gradient(node: Node<'_>) -> Result<Gradient> {
    let points = Points::read(node, "a list of [place, colour]")?;
    let colors = points.with_values(|value| {
        let mut color = value.color()?;
        color.resize(4, 1.0);
        Ok(DVec4::from_slice(&color).as_vec4())
    })?;
    let gradient = points.blame(Gradient::new(colors))?;
    Ok(if points.is_stepped { gradient.stepped() } else { gradient })
}

/// Its keys in its parameter's table. `value` writes one end of a range.
pub(super) fn write(
    variation: &Variation,
    parameter: &Parameter,
    value: impl Fn(&[f64]) -> Value,
) -> Table {
    let Variation { random, curves, gradient, palette } = variation;
    let random = random.as_ref().map(|[low, high]| vec![value(low), value(high)].into());
    let curve = gradient.as_ref().map(write_gradient);
    let curve = curve.or_else(|| write_curves(curves, parameter.kind().components()));
    let keys = [
        (Some("random"), random),
        (parameter.varies().curve_key(), curve),
        (Some("palette"), palette.as_ref().map(write_gradient)),
    ];
    keys.into_iter().filter_map(|(key, value)| Some((key?.into(), value?))).collect()
}

/// `None` if there are none.
pub(super) fn write_curves(curves: &[Curve], axes: usize) -> Option<Value> {
    let write = |curve: &Curve| write_points(curve.points(), curve.is_stepped(), number);
    if curves.len() <= 1 {
        return curves.first().map(write);
    }
    let named = AXES[..axes].iter().zip(curves.iter().cycle());
    Some(named.map(|(&axis, curve)| (axis.into(), write(curve))).collect::<Table>().into())
}

pub(super) fn write_gradient(gradient: &Gradient) -> Value {
    write_points(gradient.points(), gradient.is_stepped(), color)
}

fn write_points<T>(
    points: impl Iterator<Item = (f32, T)>,
    is_stepped: bool,
    value: impl Fn(T) -> Value,
) -> Value {
    let list: Vec<_> = points.map(|(place, it)| vec![number(place), value(it)]).collect();
    if !is_stepped {
        return list.into();
    }
    Table::from_iter([("points".into(), list.into()), ("stepped".into(), true.into())]).into()
}

pub(super) fn number(number: f32) -> Value {
    as_typed(number.into()).into()
}

/// In hex, where that loses nothing.
fn color(color: Vec4) -> Value {
    let bytes = color.to_array().map(|channel| (channel * 255.0).round() as u8);
    if bytes.map(|byte| (f64::from(byte) / 255.0) as f32) != color.to_array() {
        return color.to_array().map(number).to_vec().into();
    }
    let shown = if color.w == 1.0 { &bytes[..3] } else { &bytes };
    shown.iter().fold("#".to_owned(), |text, byte| format!("{text}{byte:02x}")).into()
}
