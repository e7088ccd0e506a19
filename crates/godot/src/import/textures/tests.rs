//! Tests of textures and materials.

use std::{path::Path, rc::Rc};

use super::{curve, gradient, uniforms::declared};
use crate::import::{Object, Value, numbers};

fn object<const N: usize>(class: &str, properties: [(&str, Value); N]) -> Object {
    let properties = properties.into_iter().map(|(name, value)| (name.into(), value)).collect();
    Object { class: class.into(), properties, ..Object::default() }
}

/// Of points that are each a place, a value and two slopes.
fn curve_through(points: &[[f64; 4]]) -> Object {
    let fields = |&[x, y, left, right]: &[f64; 4]| {
        [Value::Numbers(vec![x, y])].into_iter().chain([left, right, 0.0, 0.0].map(Value::Number))
    };
    object("Curve", [("_data", Value::List(points.iter().flat_map(fields).collect()))])
}

#[test]
fn a_curve_follows_its_tangents_in_few_points() {
    let square = curve(&curve_through(&[[0.0, 0.0, 0.0, 0.0], [1.0, 1.0, 2.0, 0.0]]));
    assert!(square.points.len() <= 32);
    for place in [0.1, 0.37, 0.8] {
        assert!((square.at(place) - place * place).abs() < 0.002);
    }
    let line = curve(&curve_through(&[[0.0, 0.0, 0.0, 1.0], [1.0, 1.0, 1.0, 0.0]]));
    assert_eq!(line.points, [[0.0, 0.0], [1.0, 1.0]]);
}

#[test]
fn a_curve_keeps_a_jump() {
    let step = curve(&curve_through(&[[0.3, 1.0, 0.0, 0.0], [0.3, 0.0, 0.0, 0.0]]));
    assert_eq!([step.at(0.2999), step.at(0.3001)], [1.0, 0.0]);
}

#[test]
fn a_gradient_is_mixed_in_its_own_colour_space() {
    for (space, middle) in [(0.0, 0.5), (1.0, 0.7354), (2.0, 0.3886)] {
        let grey = object("Gradient", [("interpolation_color_space", Value::Number(space))]);
        assert!((gradient(&grey).at(0.5)[0] - middle).abs() < 0.003, "{space}");
    }
}

#[test]
fn a_gradient_texture_passes_white_only_if_it_asks_to() {
    let colors = Value::Numbers(vec![4.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0]);
    let bright = Value::Resource(Rc::new(object("Gradient", [("colors", colors)])));
    for (is_hdr, red) in [(false, 1.0), (true, 2.0)] {
        let properties = [("gradient", bright.clone()), ("use_hdr", Value::Bool(is_hdr))];
        assert_eq!(gradient(&object("GradientTexture1D", properties)).at(0.5)[0], red);
    }
}

#[test]
fn a_value_takes_the_type_of_its_uniform() {
    let code = "shader_type canvas_item;\n#if 0\nuniform int gone;\n#endif\nuniform int a;\
        uniform bool b; uniform vec3 c : source_color; uniform float d[3]; uniform mat3 e;";
    let uniforms = declared(Path::new("test.gdshader"), code).unwrap();
    let given: [&[f64]; 5] = [
        &[2.5],
        &[1.0],
        &[-1.0, 0.5, 99.0, 1.0],
        &[1.0, 2.0],
        &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0],
    ];
    let converted =
        uniforms.iter().zip(given).map(|(it, x)| it.converted(&Value::Numbers(x.into())));
    let expected = [
        2.0.into(),
        true.into(),
        numbers(&[0.0, 0.5, 16.0]),
        numbers(&[1.0, 2.0, 0.0]),
        numbers(&[1.0, 4.0, 7.0, 2.0, 5.0, 8.0, 3.0, 6.0, 9.0]),
    ];
    assert_eq!(converted.collect::<Vec<_>>(), expected);
}
