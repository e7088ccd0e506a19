//! Widgets for any effect, made from its parameters' own descriptions.

use ashfx::{Layer, Parameter, ParameterKind as Kind, Parameters};
use egui::{Color32, DragValue, Label, RichText, Sense, Slider, SliderClamping, Ui, vec2};
use host::ACCENT;

use crate::{firing::Firing, timeline::diamond, track::Track, varied};

/// In a clip, an edit of keyframes sets the key at the playhead.
#[derive(Default)]
pub struct Playhead {
    pub has_set_key: bool,
}

/// Shows all of a layer's parameters as they are at `time`. If one was edited, it returns what the layer made of that.
pub fn show(
    ui: &mut Ui,
    layer: &mut Layer,
    time: f64,
    mut playhead: Option<&mut Playhead>,
) -> Option<ashfx::Result<()>> {
    let mut edit = None;
    egui::Grid::new("parameters").min_col_width(112.0).max_col_width(180.0).show(ui, |ui| {
        for parameter in layer.parameters().iter().filter(|it| it.kind() != Kind::Texture) {
            edit = row(ui, layer, parameter, time, playhead.as_deref_mut()).or(edit.take());
            ui.end_row();
        }
    });
    edit
}

/// Shows the parameters that a clip exposes to the game.
pub fn show_arguments(ui: &mut Ui, firing: &mut Firing) {
    egui::Grid::new("arguments").min_col_width(130.0).show(ui, |ui| {
        for parameter in firing.parameters().to_vec() {
            let Some(default) = parameter.default_value() else { continue };
            let value = firing.arguments.get(parameter.name()).map_or(default, Vec::as_slice);
            let reset = name_label(ui, &parameter, None);
            if let Some(value) =
                ui.vertical(|ui| edit(ui, &parameter, value.into())).inner.or(reset)
            {
                firing.arguments.insert(parameter.name().into(), value);
            }
            ui.end_row();
        }
    });
}

fn row(
    ui: &mut Ui,
    layer: &mut Layer,
    parameter: &Parameter,
    time: f64,
    playhead: Option<&mut Playhead>,
) -> Option<ashfx::Result<()>> {
    let (name, is_keyframed) = (parameter.name(), layer.keyframes(parameter.name()).is_some());
    let old_variation = layer.variation(name);
    if let Some(input) = layer.clip_parameter(name).filter(|_| !is_keyframed) {
        ui.weak(name.strip_prefix("params.").unwrap_or(name));
        let shown = ui.vertical(|ui| {
            ui.weak(format!("the clip's {input}"));
            let mut variation = old_variation.clone()?;
            ui.push_id(name, |ui| varied::factors(ui, parameter, None, &mut variation));
            Some(variation).filter(|new| Some(new) != old_variation.as_ref())
        });
        return shown.inner.map(|variation| layer.set_variation(name, &variation));
    }
    let keyframes_note = is_keyframed.then_some(match playhead {
        Some(_) => "An edit sets the key at the playhead.",
        None => "It has keyframes, which an edit replaces.",
    });
    let value = layer.value_at(name, time);
    let head = ui.horizontal(|ui| {
        // Or one long name would push every slider out of the panel.
        ui.set_max_width(112.0);
        let wants_key = playhead.is_some() && value.is_some() && key_button(ui, is_keyframed);
        (wants_key, name_label(ui, parameter, keyframes_note))
    });
    let (wants_key, reset) = head.inner;
    let mut variation = old_variation.clone();
    let edited = match (value.clone(), &mut variation) {
        (Some(value), Some(variation)) => {
            let show = |ui: &mut Ui| varied::show(ui, parameter, value, variation);
            ui.vertical(|ui| ui.push_id(name, show).inner).inner
        }
        (Some(value), None) => ui.vertical(|ui| edit(ui, parameter, value)).inner,
        (None, _) => ui.small_button("set").clicked().then(|| first_value(parameter)),
    };
    if let Some(variation) = variation.filter(|new| Some(new) != old_variation.as_ref()) {
        return Some(layer.set_variation(name, &variation));
    }
    let value = edited.or(reset).or(value.filter(|_| wants_key).map(rounded))?;
    Some(match playhead.filter(|_| is_keyframed || wants_key) {
        Some(playhead) => {
            playhead.has_set_key = true;
            let mut track = Track::of(layer, name);
            track.set(time, value);
            track.write(layer, name, time)
        }
        None => layer.set(name, &value),
    })
}

fn key_button(ui: &mut Ui, is_keyframed: bool) -> bool {
    let (rect, response) = ui.allocate_exact_size(vec2(12.0, 16.0), Sense::CLICK);
    diamond(ui, rect.center(), if is_keyframed { ACCENT } else { Color32::from_gray(80) });
    response.on_hover_text("Add a key at the playhead").clicked()
}

/// Returns the default, if the user asks for it.
fn name_label(
    ui: &mut Ui,
    parameter: &Parameter,
    keyframes_note: Option<&str>,
) -> Option<Vec<f64>> {
    let name = parameter.name();
    let mut text = RichText::new(name.strip_prefix("params.").unwrap_or(name));
    let mut help = format!("{}\nDouble-click for the default.", parameter.about());
    if let Some(note) = keyframes_note {
        text = text.color(ACCENT);
        help = format!("{help}\n{note}");
    }
    let label =
        ui.add(Label::new(text).truncate().sense(Sense::CLICK)).on_hover_text(help.trim_start());
    parameter.default_value().filter(|_| label.double_clicked()).map(Vec::from)
}

/// For a parameter that has neither a value nor a default.
fn first_value(parameter: &Parameter) -> Vec<f64> {
    let quarter = 0.75 * parameter.range().start() + 0.25 * parameter.range().end();
    let is_whole = matches!(parameter.kind(), Kind::Toggle | Kind::Whole);
    let quarter = if is_whole { quarter.round() } else { quarter };
    vec![quarter; parameter.kind().components() * parameter.count()]
}

/// Returns the new value, if there is one.
pub fn edit(ui: &mut Ui, parameter: &Parameter, mut value: Vec<f64>) -> Option<Vec<f64>> {
    let mut is_edited = false;
    for element in value.chunks_mut(parameter.kind().components()) {
        is_edited |= match parameter.kind() {
            _ if parameter.choices().len() > 0 => choice(ui, parameter, &mut element[0]),
            Kind::Toggle => toggle(ui, &mut element[0]),
            Kind::Rgb | Kind::Rgba => ui.horizontal(|ui| color(ui, element)).inner,
            _ => sliders(ui, parameter, element),
        };
    }
    is_edited.then(|| rounded(value))
}

/// To the decimals that a slider shows, so that a saved file stays readable.
pub fn rounded(value: Vec<f64>) -> Vec<f64> {
    value.into_iter().map(|number| (number * 1e4).round() / 1e4).collect()
}

fn choice(ui: &mut Ui, parameter: &Parameter, value: &mut f64) -> bool {
    let before = *value;
    ui.horizontal_wrapped(|ui| {
        for (number, name) in (0u8..).zip(parameter.choices()) {
            ui.selectable_value(value, number.into(), name);
        }
    });
    *value != before
}

fn toggle(ui: &mut Ui, value: &mut f64) -> bool {
    let mut is_on = *value != 0.0;
    let is_edited = ui.checkbox(&mut is_on, "").changed();
    *value = is_on.into();
    is_edited
}

/// A picker, and numbers too, because a channel may be above 1.
pub fn color(ui: &mut Ui, channels: &mut [f64]) -> bool {
    let mut picked = [0, 1, 2].map(|channel| (255.0 * channels[channel]).round() as u8);
    let mut is_edited = ui.color_edit_button_srgb(&mut picked).changed();
    if is_edited {
        channels[..3].copy_from_slice(&picked.map(|channel| f64::from(channel) / 255.0));
    }
    ui.spacing_mut().item_spacing.x = 2.0;
    ui.spacing_mut().interact_size.x = 34.0;
    for channel in channels {
        is_edited |= ui.add(DragValue::new(channel).speed(0.005).max_decimals(2)).changed();
    }
    is_edited
}

fn sliders(ui: &mut Ui, parameter: &Parameter, components: &mut [f64]) -> bool {
    let mut is_edited = false;
    for component in components {
        let slider = Slider::new(component, parameter.range());
        let slider = match parameter.kind() {
            Kind::Whole => slider.integer(),
            Kind::Angle => slider.suffix("°"),
            _ => slider.max_decimals(4),
        };
        // The range is only the useful part: a number beyond it can be typed.
        is_edited |= ui.add(slider.clamping(SliderClamping::Never)).changed();
    }
    is_edited
}
