//! Widgets for any effect, made from its parameters' own descriptions.

use ashfx::{Parameter, ParameterKind as Kind, scene::Item};
use egui::{DragValue, Label, RichText, Sense, Slider, SliderClamping, Ui};

use crate::host::ACCENT;

/// Shows all of an item's parameters. If one was edited, it returns what the item made of that.
pub fn show(ui: &mut Ui, item: &mut Item) -> Option<ashfx::Result<()>> {
    let mut edit = None;
    egui::Grid::new("parameters").min_col_width(112.0).show(ui, |ui| {
        for parameter in item.parameters().iter().filter(|it| it.kind() != Kind::Texture) {
            if let Some(value) = row(ui, item, parameter) {
                edit = Some(item.set(parameter.name(), &value));
            }
            ui.end_row();
        }
    });
    edit
}

/// Returns the new value, if there is one.
fn row(ui: &mut Ui, item: &Item, parameter: &Parameter) -> Option<Vec<f64>> {
    let name = parameter.name();
    let mut text = RichText::new(name.strip_prefix("params.").unwrap_or(name));
    let mut help = format!("{}\nDouble-click for the default.", parameter.about());
    if item.is_keyframed(name) {
        text = text.color(ACCENT);
        help.push_str("\nIt has keyframes, which an edit replaces.");
    }
    if ui
        .add(Label::new(text).sense(Sense::CLICK))
        .on_hover_text(help.trim_start())
        .double_clicked()
    {
        return parameter.default_value().map(Vec::from);
    }
    let Some(mut value) = item.get(name) else {
        let quarter = 0.75 * parameter.range().start() + 0.25 * parameter.range().end();
        let is_whole = matches!(parameter.kind(), Kind::Toggle | Kind::Whole);
        let quarter = if is_whole { quarter.round() } else { quarter };
        return ui
            .small_button("set")
            .clicked()
            .then(|| vec![quarter; parameter.kind().components() * parameter.count()]);
    };
    let mut is_edited = false;
    ui.vertical(|ui| {
        for element in value.chunks_mut(parameter.kind().components()) {
            is_edited |= match parameter.kind() {
                _ if !parameter.choices().is_empty() => {
                    choice(ui, parameter.choices(), &mut element[0])
                }
                Kind::Toggle => toggle(ui, &mut element[0]),
                Kind::Rgb | Kind::Rgba => ui.horizontal(|ui| color(ui, element)).inner,
                _ => sliders(ui, parameter, element),
            };
        }
    });
    is_edited.then_some(value)
}

fn choice(ui: &mut Ui, names: &[&str], value: &mut f64) -> bool {
    let before = *value;
    ui.horizontal(|ui| {
        for (number, name) in (0u8..).zip(names) {
            ui.selectable_value(value, number.into(), *name);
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
fn color(ui: &mut Ui, channels: &mut [f64]) -> bool {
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
