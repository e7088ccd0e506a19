//! A clip's keyframes: a ruler, each layer's span with a lane for each parameter that has some, and the chosen key.

use ashfx::{Easing, Layer, Parameter, Parameters, scene::Scene};
use egui::{
    Align2, Color32, DragValue, FontId, Key, Pos2, Rangef, Rect, Response, Sense, Shape, Stroke,
    Ui, pos2, remap, remap_clamp, vec2,
};
use host::ACCENT;

use crate::{
    sliders, spans,
    track::{Track, snapped},
};

const NAME_WIDTH: f32 = 170.0;
const LANE_HEIGHT: f32 = 24.0;
const KEY_RADIUS: f32 = 6.0;
pub const CURVE: Color32 = Color32::from_rgb(90, 150, 190);
const PLAYHEAD: Color32 = Color32::from_rgb(240, 80, 80);
const EASINGS: [(&str, Easing); 9] = [
    ("linear", Easing::Linear),
    ("in", Easing::In),
    ("out", Easing::Out),
    ("in_out", Easing::InOut),
    ("step", Easing::Step),
    ("back", Easing::Back),
    ("back_in", Easing::BackIn),
    ("elastic", Easing::Elastic),
    ("bounce", Easing::Bounce),
];

#[derive(Default)]
pub struct Timeline {
    /// An effect's number and its parameter's name.
    lane: Option<(usize, String)>,
    /// The chosen key of that lane.
    key: Option<usize>,
}

/// What the user did on the timeline in one frame.
#[derive(Default)]
pub struct Outcome {
    pub scrubbed_to: Option<f64>,
    /// What the effect made of an edit.
    pub edit: Option<ashfx::Result<()>>,
}

/// Between seconds and the window.
#[derive(Clone, Copy)]
pub struct Axis {
    columns: Rangef,
    pub duration: f32,
}

impl Axis {
    pub fn x(self, time: f64) -> f32 {
        remap_clamp(time as f32, 0.0..=self.duration, self.columns)
    }

    /// The time that a widget is pressed, dragged or clicked at.
    pub fn pointed(self, response: &Response) -> Option<f64> {
        let x = response.interact_pointer_pos()?.x;
        Some(snapped(remap_clamp(x, self.columns, 0.0..=self.duration).into()))
    }
}

impl Timeline {
    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene, duration: f64) -> Outcome {
        // Or its panel would shrink a little in each frame.
        ui.set_min_height(ui.available_height());
        let columns = Rangef::new(ui.cursor().left() + NAME_WIDTH, ui.max_rect().right() - 20.0);
        let axis = Axis { columns, duration: duration as f32 };
        let (top, time) = (ui.cursor().top(), scene.time().min(duration));
        let mut outcome = Outcome { scrubbed_to: ruler(ui, axis, time), edit: None };
        let mut lanes = Vec::new();
        for (effect, layer) in scene.layers().iter().enumerate() {
            let keyed =
                layer.parameters().into_iter().filter(|it| layer.keyframes(it.name()).is_some());
            lanes.extend(keyed.map(|it| (effect, Track::of(layer, it.name()), it)));
        }

        let mut wants_key = false;
        let height = ui.available_height() - LANE_HEIGHT - 8.0;
        let area = egui::ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0);
        area.max_height(height).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            for number in 0..scene.layers().len() {
                if let Some([start, end]) = spans::show(ui, axis, scene.layers(), number) {
                    outcome.edit = Some(scene.layers_mut()[number].set_during(start, end));
                }
                for (_, track, parameter) in lanes.iter_mut().filter(|it| it.0 == number) {
                    let lane = (number, parameter.name().to_owned());
                    let label = label(&scene.layers()[number], parameter.name());
                    let response = self.lane(ui, axis, &lane, &label, track, &mut outcome);
                    wants_key |= response.double_clicked();
                }
            }
        });
        let x = axis.x(outcome.scrubbed_to.unwrap_or(time));
        ui.painter().vline(x, top..=ui.cursor().top(), Stroke::new(1.5, PLAYHEAD));

        let is_chosen = |effect: usize, parameter: &Parameter| {
            self.lane.as_ref().is_some_and(|it| it.0 == effect && it.1 == parameter.name())
        };
        let Some((effect, track, parameter)) = lanes.iter_mut().find(|it| is_chosen(it.0, &it.2))
        else {
            ui.weak("Click a key or a lane. A diamond beside a slider starts a new lane.");
            return outcome;
        };
        let name = parameter.name();
        if ui.horizontal(|ui| self.key_editor(ui, parameter, track)).inner || wants_key {
            // With the value that it has there, so that nothing jumps.
            let time = snapped(outcome.scrubbed_to.unwrap_or(time));
            let value = scene.layers()[*effect].value_at(name, time);
            self.key = value.map(|value| track.set(time, sliders::rounded(value)));
        }
        let layer = &mut scene.layers_mut()[*effect];
        if *track != Track::of(layer, name) {
            outcome.edit = Some(track.write(layer, name, time));
            outcome.scrubbed_to = self.key.map(|key| track.keys[key].0.clamp(0.0, duration));
        }
        outcome
    }

    fn lane(
        &mut self,
        ui: &mut Ui,
        axis: Axis,
        lane: &(usize, String),
        label: &str,
        track: &mut Track,
        outcome: &mut Outcome,
    ) -> Response {
        let is_chosen = self.lane.as_ref() == Some(lane);
        let (rect, response) = row(ui, axis, LANE_HEIGHT, label, false);
        ui.painter().rect_filled(rect, 2, Color32::from_gray(if is_chosen { 52 } else { 36 }));
        curves(ui, axis, rect.y_range().shrink(3.0), track);
        if let Some(time) = axis.pointed(&response) {
            (self.lane, self.key, outcome.scrubbed_to) = (Some(lane.clone()), None, Some(time));
        }
        for index in 0..track.keys.len() {
            let center = pos2(axis.x(track.keys[index].0), rect.center().y);
            let grip = Rect::from_center_size(center, vec2(2.5 * KEY_RADIUS, LANE_HEIGHT));
            let key = ui.interact(grip, ui.id().with((lane, index)), Sense::CLICK | Sense::DRAG);
            if let Some(time) = axis.pointed(&key) {
                if key.dragged() || key.drag_stopped() {
                    track.shift(index, time);
                }
                (self.lane, self.key) = (Some(lane.clone()), Some(index));
                outcome.scrubbed_to = Some(track.keys[index].0.max(0.0));
            }
            let is_chosen = is_chosen && self.key == Some(index);
            diamond(ui, center, if is_chosen { Color32::WHITE } else { ACCENT });
        }
        response
    }

    /// Returns whether a new key is wanted.
    fn key_editor(&mut self, ui: &mut Ui, parameter: &Parameter, track: &mut Track) -> bool {
        let is_typing = ui.egui_wants_keyboard_input();
        let button = |ui: &mut Ui, text: &str, key: Key| {
            ui.button(text).on_hover_text(key.name()).clicked()
                || (!is_typing && ui.input(|input| input.key_pressed(key)))
        };
        let mut of_lane = Some(track.easing);
        easing_menu(ui, "Between all its keys", &mut of_lane, None);
        track.easing = of_lane.unwrap_or_default();
        let wants_key = button(ui, "Add key", Key::K);
        // A reload may have taken it away.
        self.key = self.key.filter(|&index| index < track.keys.len());
        let Some(index) = self.key else { return wants_key };
        let is_removed = button(ui, "Remove", Key::Delete);
        easing_menu(ui, "From this key to the next", &mut track.easings[index], Some("the same"));
        let mut time = track.keys[index].0;
        if ui.add(DragValue::new(&mut time).speed(0.002).max_decimals(3).suffix(" s")).changed() {
            track.shift(index, time);
        }
        ui.spacing_mut().slider_width = 70.0;
        if let Some(value) = sliders::edit(ui, parameter, track.keys[index].1.clone()) {
            track.keys[index].1 = value;
        }
        if is_removed {
            track.remove(index);
            self.key = None;
        }
        wants_key
    }
}

/// `unset` is the name of `None`, where that can be chosen.
fn easing_menu(ui: &mut Ui, help: &str, easing: &mut Option<Easing>, unset: Option<&str>) {
    let named = EASINGS.map(|(name, easing)| (name, Some(easing)));
    let choices = || unset.map(|name| (name, None)).into_iter().chain(named);
    let shown = choices().find(|it| it.1 == *easing).map_or("Bézier", |it| it.0);
    let menu = egui::ComboBox::from_id_salt(help).width(64.0).selected_text(shown);
    let menu = menu.show_ui(ui, |ui| {
        for (name, choice) in choices() {
            ui.selectable_value(easing, choice, name);
        }
    });
    menu.response.on_hover_text(help);
}

fn label(layer: &Layer, name: &str) -> String {
    let factor = layer.clip_parameter(name).map(|it| format!(" × {it}")).unwrap_or_default();
    format!("      {}{factor}", name.strip_prefix("params.").unwrap_or(name))
}

/// A name, and beside it the part that takes the pointer.
pub fn row(ui: &mut Ui, axis: Axis, height: f32, name: &str, is_strong: bool) -> (Rect, Response) {
    let (id, whole) = ui.allocate_space(vec2(ui.available_width(), height));
    let rect = Rect::from_x_y_ranges(axis.columns, whole.y_range());
    let painter = ui.painter_at(whole.with_max_x(rect.left() - KEY_RADIUS - 2.0));
    let color =
        if is_strong { ui.visuals().strong_text_color() } else { ui.visuals().text_color() };
    let font = FontId::proportional(12.0);
    painter.text(whole.left_center(), Align2::LEFT_CENTER, name, font, color);
    (rect, ui.interact(rect, id, Sense::CLICK | Sense::DRAG))
}

/// Returns the time that it is scrubbed to.
fn ruler(ui: &mut Ui, axis: Axis, time: f64) -> Option<f64> {
    let (rect, response) =
        row(ui, axis, LANE_HEIGHT, &format!("{time:.2} of {} s", axis.duration), false);
    // A round number of seconds that leaves room for its label.
    let least = f64::from(axis.duration * 50.0 / rect.width().max(50.0)).max(0.01);
    let power = 10f64.powf(least.log10().floor());
    let step = [1.0, 2.0, 5.0].map(|it| it * power).into_iter().find(|it| *it >= least);
    let step = step.unwrap_or(10.0 * power);
    for tick in 0..=(f64::from(axis.duration) / step + 1e-3) as u32 {
        let (time, color) = (snapped(f64::from(tick) * step), Color32::from_gray(150));
        let foot = pos2(axis.x(time), rect.bottom() - 5.0);
        ui.painter().vline(foot.x, foot.y..=rect.bottom(), Stroke::new(1.0, color));
        ui.painter().text(foot, Align2::CENTER_BOTTOM, time, FontId::proportional(11.0), color);
    }
    axis.pointed(&response)
}

/// A line for each of the value's numbers, from the first key to the last.
fn curves(ui: &Ui, axis: Axis, rows: Rangef, track: &Track) {
    let numbers = track.keys.iter().flat_map(|(_, value)| value).copied();
    let (low, high) = (numbers.clone().fold(f64::MAX, f64::min), numbers.fold(f64::MIN, f64::max));
    let y = |number: f64| match low < high {
        true => remap(number, low..=high, rows.max.into()..=rows.min.into()) as f32,
        false => rows.center(),
    };
    for ([(start, from), (end, to)], own) in track.keys.array_windows().zip(&track.easings) {
        for (from, to) in from.iter().zip(to) {
            let points = (0..=24).map(|step| f64::from(step) / 24.0).map(|share| {
                let number = from + (to - from) * own.unwrap_or(track.easing).apply(share);
                pos2(axis.x(start + (end - start) * share), y(number))
            });
            ui.painter().line(points.collect(), Stroke::new(1.0, CURVE));
        }
    }
}

pub fn diamond(ui: &Ui, center: Pos2, color: Color32) {
    let corners = [vec2(0.0, -1.0), vec2(1.0, 0.0), vec2(0.0, 1.0), vec2(-1.0, 0.0)];
    let corners = corners.map(|it| center + KEY_RADIUS * it).into();
    ui.painter().add(Shape::convex_polygon(corners, color, Stroke::NONE));
}
