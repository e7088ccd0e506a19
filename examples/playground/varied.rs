//! Widgets for how a parameter varies: its random range, and its curves or gradients.

use ashfx::{Curve, Gradient, Parameter, ParameterKind, Variation, glam::Vec4};
use egui::Ui;

use crate::{curves, sliders};

/// It takes the place of the parameter's sliders, and returns the new value if those were moved.
pub fn show(
    ui: &mut Ui,
    parameter: &Parameter,
    value: Vec<f64>,
    variation: &mut Variation,
) -> Option<Vec<f64>> {
    let edited = match &mut variation.random {
        Some(ends) => {
            for (index, end) in ends.iter_mut().enumerate() {
                let edited = ui.push_id(index, |ui| sliders::edit(ui, parameter, end.clone()));
                *end = edited.inner.unwrap_or(end.clone());
            }
            None
        }
        None => sliders::edit(ui, parameter, value.clone()),
    };
    factors(ui, parameter, Some(value), variation);
    edited
}

/// Its switches, curves and gradients. With no `value` of its own it cannot be made random.
pub fn factors(
    ui: &mut Ui,
    parameter: &Parameter,
    value: Option<Vec<f64>>,
    variation: &mut Variation,
) {
    ui.horizontal(|ui| switches(ui, parameter, value, variation));
    let has_axes = variation.curves.len() > 1;
    for (axis, curve) in ["x", "y", "z"].into_iter().zip(&mut variation.curves) {
        if has_axes {
            ui.weak(axis);
        }
        *curve = ui.push_id(axis, |ui| curves::curve(ui, curve)).inner.unwrap_or(*curve);
    }
    for (name, gradient) in
        [("gradient", &mut variation.gradient), ("palette", &mut variation.palette)]
    {
        if let Some(gradient) = gradient {
            *gradient =
                ui.push_id(name, |ui| curves::gradient(ui, gradient)).inner.unwrap_or(*gradient);
        }
    }
}

/// Each begins with what changes nothing.
fn switches(
    ui: &mut Ui,
    parameter: &Parameter,
    value: Option<Vec<f64>>,
    variation: &mut Variation,
) {
    let mut switch = |text: &str, is_on: bool| {
        let label = ui.selectable_label(is_on, egui::RichText::new(text.replace('_', " ")).small());
        label.clicked().then_some(!is_on)
    };
    if let Some(value) = value
        && let Some(is_on) = switch("random", variation.random.is_some())
    {
        let value = sliders::rounded(value);
        variation.random = is_on.then(|| [value.clone(), value]);
    }
    let Some(key) = parameter.varies().curve_key() else { return };
    if parameter.kind() == ParameterKind::Rgba {
        let white = Gradient::new([(0.0, Vec4::ONE), (1.0, Vec4::ONE)]).ok();
        for (text, gradient) in
            [(key, &mut variation.gradient), ("palette", &mut variation.palette)]
        {
            if let Some(is_on) = switch(text, gradient.is_some()) {
                *gradient = white.filter(|_| is_on);
            }
        }
        return;
    }
    if let Some(is_on) = switch(key, !variation.curves.is_empty()) {
        let level = Curve::new([(0.0, 1.0), (1.0, 1.0)]).ok();
        variation.curves = level.filter(|_| is_on).into_iter().collect();
    }
    let axes = parameter.kind().components();
    if let Some(&first) = variation.curves.first().filter(|_| axes > 1)
        && let Some(is_on) = switch("by axis", variation.curves.len() > 1)
    {
        variation.curves = vec![first; if is_on { axes } else { 1 }];
    }
}
